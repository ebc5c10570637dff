#include "app/report/markdown.hpp"

#include <fmt/core.h>

#include "app/report/result_text.hpp"
#include "core/unicode.hpp"

namespace gt {
namespace {

/// Indented, since no text can close such a block early.
std::string code_block(std::string_view text) {
    std::string block = "    ";
    for (const char c : text) block += c == '\n' || c == '\r' ? std::string("\n    ") : std::string(1, c);
    return block + "\n";
}

}  // namespace

/// A backslash makes any ASCII punctuation literal (CommonMark 2.4), the bars of a table included.
std::string markdown_literal(std::string_view text) {
    std::string literal;
    for (const char c : text) {
        if (std::string_view(R"(\`*_[]<>&|~$@#!)").find(c) != std::string_view::npos) literal += '\\';
        literal += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    }
    return literal;
}

std::string markdown_summary(const SuiteResult& suite) {
    std::string problems;
    std::string details;
    std::string passed;
    std::string notes;  // Of passes; the details hold the others'.
    for (const Verdict verdict : {Verdict::fail, Verdict::inconclusive, Verdict::pass}) {
        for (const SceneResult& scene : suite.scenes) {
            if (scene.verdict != verdict) continue;
            (verdict == Verdict::pass ? passed : problems) +=
                fmt::format("| {} | {} | {} |\n", markdown_literal(scene.name), status_word(scene),
                            markdown_literal(scene.summary));
            if (verdict != Verdict::pass) {
                details += "\n" + code_block(scene_text(scene));
                continue;
            }
            for (const std::string& note : scene.notes)
                notes +=
                    fmt::format("- Note on {}: {}\n", markdown_literal(scene.name), markdown_literal(note));
        }
    }
    constexpr std::string_view head = "\n| Scene | Verdict | Summary |\n| --- | --- | --- |\n";
    std::string text = fmt::format("## groundtruth: {}\n", tally_text(suite));
    for (const std::string& line : suite_notes(suite)) text += fmt::format("\n{}\n", markdown_literal(line));
    if (!problems.empty()) {
        text += fmt::format("{}{}\n<details><summary>Details</summary>\n{}\n</details>\n", head, problems,
                            details);
    }
    if (!notes.empty()) text += "\n" + notes;
    if (!passed.empty())
        text += fmt::format("\n<details><summary>Passed</summary>\n{}{}\n</details>\n", head, passed);
    return valid_utf8(text);
}

}  // namespace gt
