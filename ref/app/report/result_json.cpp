#include "app/report/result_json.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <stdexcept>

#include "app/report/result_text.hpp"
#include "core/error.hpp"
#include "core/error_message.hpp"
#include "core/json.hpp"
#include "core/limits.hpp"

namespace gt {
namespace {

// Each describe() lists a struct's keys once, for both the writer and the reader. An `added` key is
// missing from the results of version 1.0.

void describe(auto& key, Pixel& pixel) {
    key("x", pixel.x);
    key("y", pixel.y);
}

void describe(auto& key, LayerError& error) {
    key("layer", error.layer);
    key("differing", error.differing);
    key("max_error", error.max);
    key("mean_error", error.mean);
    key("median_error", error.median);
}

void describe(auto& key, LayerVerdict& layer) {
    describe(key, layer.error);
    key("outside", layer.outside);
    key("not_finite", layer.not_finite);
    key("undecided", layer.undecided);
    key.added("undecided_under_test", layer.undecided_under_test);
    key("median_half_width", layer.median_half_width);
    key("margin", layer.margin);
}

void describe(auto& key, Offender& offender) {
    describe(key, offender.pixel);
    key("channel", offender.channel);
    key("captured", offender.captured);
    key("low", offender.low);
    key("high", offender.high);
}

void describe(auto& key, Region& region) {
    describe(key, region.corner);
    key("width", region.width);
    key("height", region.height);
    key("pixels", region.pixels);
}

void describe(auto& key, CaptureVerdict& capture) {
    key("verdict", capture.verdict);
    key("outside", capture.outside);
    key("undecided", capture.undecided);
    key.added("undecided_under_test", capture.undecided_under_test);
    key.added("pixels_under_test", capture.pixels_under_test);
    key.added("doubt", capture.doubt);
    key("margin", capture.margin);
    key("layers", capture.layers);
    if (capture.verdict != Verdict::fail) return;
    key("first_layer", capture.first_layer);
    key("worst_region", capture.worst_region);
    key("worst_pixels", capture.worst);
}

void describe(auto& key, ShaderChange& change) {
    key("pixels", change.pixels);
    key("region", change.region);
    key("pixel", change.pixel);
    key("variable", change.variable);
    key("file", change.file);
    key("line", change.line);
    key("value", change.value);
    key("approved_value", change.approved_value);
    key.added("loss", change.loss);
}

void describe(auto& key, PartChange& change) {
    key("kind", change.kind);
    key("subject", change.subject);
    key("old", change.old_value);
    key("new", change.new_value);
}

void describe(auto& key, GoldenVerdict& golden) {
    key("state", golden.state);
    key("resized", golden.resized);
    key("changes", golden.changes);
    key.added("other_layers", golden.other_layers);
    key.added("shader", golden.shader);
    key.added("bindings", golden.bindings);
}

void describe(auto& key, NextStep& step) {
    key("label", step.label);
    key("command", step.command);
}

void describe(auto& key, SceneResult& scene) {
    key("name", scene.name);
    key("verdict", scene.verdict);
    key.derived("outside", scene.capture ? scene.capture->outside : 0);
    key.derived("undecided", scene.capture ? scene.capture->undecided : 0);
    key.derived("undecided_under_test", scene.capture ? scene.capture->undecided_under_test : 0);
    key("summary", scene.summary);
    key("error", scene.error);
    key("file", scene.file);
    key.added("draws", scene.draws);
    key("device", scene.device);
    key("profile", scene.profile);
    key("golden", scene.golden);
    key("capture", scene.capture);
    key("diagnosis", scene.diagnosis);
    key("notes", scene.notes);
    key("next", scene.next);
    key("seconds", scene.seconds);
}

void describe(auto& key, NotJudged& draw) {
    key("draw", draw.draw);
    key("refusals", draw.refusals);
}

void describe(auto& key, Shard& shard) {
    key("index", shard.index);
    key("count", shard.count);
}

void describe(auto& key, SuiteResult& suite) {
    key.derived("format", 1);
    key.derived("verdict", verdict_name(suite_verdict(suite)));
    key("suite", suite.suite);
    key.added("asked", suite.asked);
    key("shard", suite.shard);
    key("missing_shards", suite.missing_shards);
    key("stray_goldens", suite.stray_goldens);
    key("stray_captures", suite.stray_captures);
    key.derived("notes", suite_notes(suite));
    key("scenes", suite.scenes);
    key.added("not_judged", suite.not_judged);
}

template <class Value>
concept JsonScalar = std::is_arithmetic_v<Value> || std::is_same_v<Value, std::string>;

struct ResultWriter {
    Json object = Json::object();

    void operator()(const char* name, auto& value) { object[name] = write(value); }
    void added(const char* name, auto& value) { (*this)(name, value); }
    void derived(const char* name, const auto& value) { object[name] = value; }

    static Json write(Verdict& verdict) { return verdict_name(verdict); }
    static Json write(ChangeKind& kind) { return change_kind_name(kind); }
    static Json write(GoldenState& state) { return golden_state_name(state); }

    template <class Value>
    static Json write(std::optional<Value>& value) {
        return value ? write(*value) : Json();
    }
    template <class Value>
    static Json write(std::vector<Value>& values) {
        Json list = Json::array();
        for (Value& value : values) list.push_back(write(value));
        return list;
    }
    template <class Value>
    static Json write(Value& value) {
        if constexpr (JsonScalar<Value>) {
            return value;
        } else {
            ResultWriter writer;
            describe(writer, value);
            return std::move(writer.object);
        }
    }
};

struct ResultReader {
    const Json& object;

    void operator()(const char* name, auto& value) const { read(object.at(name), value); }
    void added(const char* name, auto& value) const {
        if (object.contains(name)) (*this)(name, value);
    }
    void derived(const char* /*name*/, const auto& /*value*/) const {}

    template <class Enum>
    static Enum named(const Json& json, Enum last, std::string_view (*name_of)(Enum)) {
        const auto word = json.get<std::string>();
        for (int i = 0; i <= static_cast<int>(last); ++i) {
            if (name_of(static_cast<Enum>(i)) == word) return static_cast<Enum>(i);
        }
        throw std::invalid_argument(fmt::format("unknown verdict '{}'", word));
    }
    static void read(const Json& json, Verdict& verdict) {
        verdict = named(json, Verdict::fail, verdict_name);
    }
    static void read(const Json& json, GoldenState& state) {
        state = named(json, GoldenState::shader_changed, golden_state_name);
    }
    static void read(const Json& json, ChangeKind& kind) {
        kind = named(json, ChangeKind::value, change_kind_name);
    }
    static void read(const Json& json, double& number) {
        number = json.is_null() ? std::numeric_limits<double>::quiet_NaN() : json.get<double>();
    }

    template <class Value>
    static void read(const Json& json, std::optional<Value>& value) {
        if (!json.is_null()) read(json, value.emplace());
    }
    template <class Value>
    static void read(const Json& json, std::vector<Value>& values) {
        for (const Json& item : json.get_ref<const Json::array_t&>()) read(item, values.emplace_back());
    }
    template <class Value>
    static void read(const Json& json, Value& value) {
        if constexpr (JsonScalar<Value>) {
            json.get_to(value);
        } else {
            const ResultReader reader{json};
            describe(reader, value);
        }
    }
};

bool refuse_deep_nesting(int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > limits::nesting) throw std::invalid_argument("it is nested too deeply");
    return true;
}

}  // namespace

std::string result_json(const SuiteResult& suite) {
    SuiteResult copy = suite;
    return json_text(ResultWriter::write(copy));
}

SuiteResult parse_result(std::string_view json, const std::string& file) {
    try {
        const Json root = Json::parse(json, refuse_deep_nesting);
        if (root.contains("error")) throw std::invalid_argument("its run ended with " + root["error"].dump());
        if (root.at("format") != 1) throw std::invalid_argument("this version reads only format 1");
        SuiteResult suite;
        ResultReader::read(root, suite);
        parse_shard(fmt::format("{}/{}", suite.shard.index, suite.shard.count));
        return suite;
    } catch (const std::exception& error) {
        throw InputError(fmt::format("{}: not a result of 'check --json' in UTF-8: {}", file,
                                     without_exception_name(error)));
    }
}

}  // namespace gt
