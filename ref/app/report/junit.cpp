#include "app/report/junit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

#include "app/report/result_text.hpp"
#include "core/unicode.hpp"

namespace gt {
namespace {

/// pugixml escapes markup, but XML 1.0 (section 2.2) has no way at all to hold these.
std::string xml_characters(const std::string& bytes) {
    std::string text = valid_utf8(bytes);
    std::ranges::replace_if(
        text, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; }, '?');
    for (const std::string_view banned : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}) {
        for (auto at = text.find(banned); at != std::string::npos; at = text.find(banned, at))
            text[at + 2] = '\xBD';
    }
    return text;
}

void set_attribute(pugi::xml_node node, const char* name, const std::string& text) {
    node.append_attribute(name) = xml_characters(text).c_str();
}

pugi::xml_node add_case(pugi::xml_node suite, const std::string& name, double seconds) {
    const pugi::xml_node test = suite.append_child("testcase");
    set_attribute(test, "name", name);
    set_attribute(test, "classname", "groundtruth");
    set_attribute(test, "time", fmt::format("{:.3f}", seconds));
    return test;
}

void add_scene_case(pugi::xml_node suite, const SceneResult& scene) {
    pugi::xml_node test = add_case(suite, scene.name, scene.seconds);
    set_attribute(test, "file", scene.file);
    const bool passed = scene.verdict == Verdict::pass;
    const char* problem = scene.error ? "error" : "failure";
    const pugi::xml_node body = test.append_child(passed ? "system-out" : problem);
    if (!passed) {
        set_attribute(body, "message", scene.summary);
        set_attribute(body, "type", std::string(verdict_name(scene.verdict)));
    }
    body.text() = xml_characters(scene_text(scene)).c_str();
}

}  // namespace

std::string junit_xml(const SuiteResult& suite) {
    pugi::xml_document document;
    pugi::xml_node all = document.append_child("testsuites");
    pugi::xml_node tests = all.append_child("testsuite");
    double seconds = 0;
    for (const SceneResult& scene : suite.scenes) {
        add_scene_case(tests, scene);
        seconds += scene.seconds;
    }
    for (const NotJudged& draw : suite.not_judged) {
        const pugi::xml_node failure =
            add_case(tests, fmt::format("draw-{}", draw.draw), 0).append_child("failure");
        set_attribute(failure, "message", fmt::format("not judged: {}", fmt::join(draw.refusals, "; ")));
        set_attribute(failure, "type", "inconclusive");
    }
    for (const int shard : suite.missing_shards) {
        pugi::xml_node test = add_case(tests, fmt::format("shard {}/{}", shard, suite.shard.count), 0);
        set_attribute(test.append_child("failure"), "message", "this shard's result is missing");
    }
    tests.append_child("system-out").text() = xml_characters(suite_text(suite)).c_str();

    const Tally count = tally(suite);
    const std::ptrdiff_t absent = std::ssize(suite.missing_shards) + std::ssize(suite.not_judged);
    for (const pugi::xml_node node : {all, tests}) {
        set_attribute(node, "name", "groundtruth");
        set_attribute(node, "tests", std::to_string(std::ssize(suite.scenes) + absent));
        set_attribute(node, "failures", std::to_string(count.failed + count.inconclusive + absent));
        set_attribute(node, "errors", std::to_string(count.errors));
        set_attribute(node, "time", fmt::format("{:.3f}", seconds));
    }
    std::ostringstream out;
    document.save(out, "  ");
    return out.str();
}

}  // namespace gt
