#include "device/user/pass_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <regex>

#include "core/error.hpp"
#include "scene/api_rules.hpp"

namespace gt::gl {
namespace {

/// What we add to one stage: declarations, and statements on either side of the user's code.
struct Glue {
    std::string head, before, after;

    std::string around(std::string_view call) const {
        return fmt::format("{}void main() {{\n{}{}{}}}\n", head, before, call, after);
    }
};

std::string type_name(ScalarType type, std::size_t count) {
    constexpr std::array<std::string_view, 4> scalars{"float", "int", "uint", "bool"};
    constexpr std::array<std::string_view, 4> vectors{"vec", "ivec", "uvec", "bvec"};
    const auto index = static_cast<std::size_t>(type);
    return count == 1 ? std::string(scalars.at(index)) : fmt::format("{}{}", vectors.at(index), count);
}

std::string_view qualifier_of(const VaryingDeclaration& input) {
    if (input.interpolation == Interpolation::flat || input.type != ScalarType::real) return "flat ";
    return input.interpolation == Interpolation::screen ? "noperspective " : "";
}

std::string padding(std::size_t component) { return component % 4 == 3 ? "1.0" : "0.0"; }

/// GLSL for a component that needs no attribute.
std::optional<std::string> own_component(const InputBinding& binding, std::size_t component) {
    if (component >= 4) return padding(component);
    if (binding.source == InputSource::recorded) return std::nullopt;
    const int from = binding.swizzle.at(component);
    if (binding.source == InputSource::screen && from < 2)
        return fmt::format("((floor(gl_FragCoord[{0}]) + 0.5) / gt_screen_size[{0}])", from);
    const int size = binding.source == InputSource::uv || binding.source == InputSource::screen ? 2 : 3;
    if (binding.source != InputSource::constant && from < size) return std::nullopt;
    return fmt::format("{:.8e}", static_cast<float>(binding.constant.at(static_cast<std::size_t>(from))));
}

class Joiner {
public:
    Joiner(const ShaderPass& pass, const ClipVertices& clip) : pass_(pass), clip_(clip) {}

    PassText written(const Bindings& bindings, std::optional<int> place_location) {
        text_.pixel = as_written(*pass_.pixel, bindings);
        if (pass_.vertex) {
            text_.vertex = as_written(*pass_.vertex, bindings);
            for (const VaryingDeclaration& input : pass_.vertex->inputs)
                text_.attributes[input.name] = pass_.binding_of(input);
            return std::move(text_);
        }
        // Desktop versions link with each other, and an ES version only with itself.
        static const std::regex es_version(R"(#[ \t]*version[ \t]+(100|3[012]0[ \t]+es))");
        std::smatch es;
        std::regex_search(text_.pixel.glsl, es, es_version);
        if (es.str(1) == "100") keywords_ = {"attribute", "varying"};
        for (const VaryingDeclaration& input : pass_.pixel->inputs) {
            if (input.used) write_input(input);
        }
        place_vertices();
        if (place_location) {
            write_place(*place_location);
            std::string& glsl = text_.pixel.glsl;
            glsl.insert(glsl.find('\n', glsl.find("#version")), "\n#define main gt_main");
            glsl += "\n#undef main\n" + pixel_.around("gt_main();\n");
        }
        text_.vertex.glsl = (es.empty() ? "#version 430" : es.str()) + '\n' + vertex_.around("");
        return std::move(text_);
    }

    PassText translation(const Bindings& bindings, std::optional<int> place_location) {
        text_.pixel = translated(*pass_.pixel, bindings);
        text_.vertex = pass_.vertex ? translated(*pass_.vertex, bindings) : StageText{"#version 430\n"};
        pixel_.head = "uniform vec2 gt_screen_size;\n";
        if (pass_.vertex) feed_vertex_stage();
        for (std::size_t i = 0; i < pass_.pixel->inputs.size(); ++i) {
            if (pass_.pixel->inputs[i].used) link_input(i);
        }
        for (std::size_t i = 0; i < pass_.pixel->outputs.size(); ++i) write_output(i);
        if (text_.pixel.defers_discard) pixel_.after += "if (gt_discarded) discard;\n";
        apply_state();
        if (!pass_.vertex) place_vertices();
        if (place_location) write_place(*place_location);
        text_.vertex.glsl += vertex_.around(pass_.vertex ? "gt_main();\n" : "");
        text_.pixel.glsl += pixel_.around("gt_main();\n");
        return std::move(text_);
    }

private:
    /// As place.vert does, to the last bit.
    void place_vertices() {
        if (!clip_.rows.empty()) {
            text_.attributes["gt_position"] = {InputSource::recorded};
            vertex_.head += fmt::format("{} vec4 gt_position;\n", keywords_[0]);
            // A viewport has no negative height here, so clip y is turned over instead.
            const bool turned = (clip_.viewport[3] < 0) != rules_of(pass_.pixel->api).rows_run_up;
            vertex_.after += fmt::format("gl_Position = gt_position * vec4(1, {}, 1, 1);\n", turned ? -1 : 1);
            return;
        }
        text_.attributes["gt_position"] = {InputSource::position};
        vertex_.head += fmt::format(
            "uniform vec3 gt_placing_origin;\nuniform mat4 gt_placing_offset_to_clip;\n{} vec3 gt_position;\n"
            "invariant gl_Position;\n",
            keywords_[0]);
        vertex_.after +=
            "gl_Position = gt_placing_offset_to_clip * vec4(gt_position - gt_placing_origin, 1.0);\n";
    }

    /// GLSL, for the vertex stage, of one component of an input of the first stage.
    std::string fed_component(const VaryingDeclaration& input, std::size_t component) {
        const InputBinding binding = pass_.binding_of(input);
        if (const auto own = own_component(binding, component)) return *own;
        const std::string name = fmt::format("gt_in{}_{}", input.span.variable, input.span.first);
        if (text_.attributes.emplace(name, binding).second)
            vertex_.head += fmt::format("{} vec4 {};\n", keywords_[0], name);
        return fmt::format("{}[{}]", name, component);
    }

    void write_input(const VaryingDeclaration& input) {
        const std::string type = type_name(input.type, input.span.count);
        if (input.location >= 0) vertex_.head += fmt::format("layout(location = {}) ", input.location);
        vertex_.head += fmt::format("{}{} {} {};\n", qualifier_of(input), keywords_[1], type, input.name);
        std::vector<std::string> components;
        for (std::size_t c = 0; c < input.span.count; ++c) components.push_back(fed_component(input, c));
        vertex_.after += fmt::format("{} = {}({});\n", input.name, type, fmt::join(components, ", "));
    }

    void feed_vertex_stage() {
        const bool y_up = rules_of(pass_.vertex->api).clip_y_against_rows;
        vertex_.after +=
            fmt::format("gl_Position = {} * vec4(1, {}, 1, 1);\n", text_.vertex.clip_position, y_up ? -1 : 1);
        for (std::size_t i = 0; i < pass_.vertex->inputs.size(); ++i) {
            const VaryingDeclaration& input = pass_.vertex->inputs[i];
            const Scalars& scalars = text_.vertex.inputs[i];
            for (std::size_t c = 0; c < scalars.size(); ++c) {
                vertex_.before += fmt::format("{} = {}({});\n", scalars[c], type_name(input.type, 1),
                                              fed_component(input, c));
            }
        }
    }

    /// Scalars cross from stage to stage in fours, whatever types the two sides give them.
    void link_input(std::size_t index) {
        const VaryingDeclaration& input = pass_.pixel->inputs[index];
        const Scalars& scalars = text_.pixel.inputs[index];
        const std::string type = type_name(input.type, 1);
        const VaryingDeclaration* output = pass_.vertex ? feeding_output(*pass_.vertex, input) : nullptr;
        const Scalars fed =
            output == nullptr
                ? Scalars{}
                : text_.vertex.outputs[static_cast<std::size_t>(output - pass_.vertex->outputs.data())];
        const std::string carrier =
            type_name(input.type == ScalarType::flag ? ScalarType::integer : input.type, 4);
        for (std::size_t c = 0; c < scalars.size(); ++c) {
            const std::string link = fmt::format("gt_link{}_{}", index, c / 4);
            if (c % 4 == 0) {
                vertex_.head += fmt::format("{}out {} {};\n", qualifier_of(input), carrier, link);
                pixel_.head += fmt::format("{}in {} {};\n", qualifier_of(input), carrier, link);
                vertex_.after += fmt::format("{} = {}(0);\n", link, carrier);
            }
            std::optional<std::string> value;
            if (!pass_.vertex) value = own_component(pass_.binding_of(input), c);
            if (pass_.vertex && c >= fed.size()) value = padding(c);
            if (!value) {
                value = fmt::format("{}[{}]", link, c % 4);
                vertex_.after += fmt::format("{} = {}({}).x;\n", *value, carrier,
                                             pass_.vertex ? fed[c] : fed_component(input, c));
            }
            pixel_.before += fmt::format("{} = {}({});\n", scalars[c], type, *value);
        }
    }

    void write_output(std::size_t index) {
        Scalars scalars = text_.pixel.outputs[index];
        while (scalars.size() % 4 != 0) scalars.push_back(padding(scalars.size()));
        if (&pass_.pixel->outputs[index] == second_source(pass_)) {
            pixel_.head += "layout(location = 0, index = 1) out vec4 gt_second;\n";
            pixel_.after += fmt::format("gt_second = vec4({});\n", fmt::join(scalars, ", "));
            return;
        }
        int location = pass_.pixel->outputs[index].location;
        for (auto first = scalars.begin(); first != scalars.end(); first += 4, ++location) {
            pixel_.head += fmt::format("layout(location = {0}) out vec4 gt_out{0};\n", location);
            pixel_.after +=
                fmt::format("gt_out{} = vec4({});\n", location, fmt::join(first, first + 4, ", "));
        }
    }

    /// The stages that OpenGL's core profile lacks.
    void apply_state() {
        const RenderState& state = pass_.state;
        const bool has_colour =
            std::ranges::count(pass_.pixel->outputs, 0, &VaryingDeclaration::location) > 0;
        if (state.alpha_test != Comparison::always) {
            constexpr std::array tests{"false", "a < b", "a == b", "a <= b", "a > b", "a != b", "a >= b"};
            pixel_.after += fmt::format(
                "{{ int a = int(clamp({}, 0.0, 1.0) * 255.0 + 0.5), b = {}; if (!({})) discard; }}\n",
                has_colour ? "gt_out0.a" : "1.0", std::lround(state.alpha_reference * 255),
                tests.at(static_cast<std::size_t>(state.alpha_test)));
        }
        for (const VaryingDeclaration& output : pass_.pixel->outputs) {
            if (!state.srgb_write || &output == second_source(pass_)) continue;
            pixel_.after += fmt::format(
                "{{ vec3 c = clamp(gt_out{0}.rgb, 0.0, 1.0); gt_out{0}.rgb = mix(12.92 * c, "
                "1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, greaterThan(c, vec3(0.0031308))); }}\n",
                output.location);
        }
    }

    /// As place.vert and place.frag do.
    void write_place(int location) {
        vertex_.head +=
            "out vec3 gt_offset;\nuniform mat4 gt_placing_clip_to_offset;\nuniform bool "
            "gt_placing_orthographic;\n";
        vertex_.after +=
            pass_.vertex
                ? "gt_offset = (gt_placing_clip_to_offset * (gt_placing_orthographic ? gl_Position / "
                  "gl_Position.w : gl_Position)).xyz;\n"
                : "gt_offset = gt_position - gt_placing_origin;\n";
        pixel_.head += fmt::format(
            "in vec3 gt_offset;\nuniform float gt_placing_object;\nlayout(location = {}) out vec4 "
            "gt_place;\n",
            location);
        pixel_.after += "gt_place = vec4(gt_offset, gt_placing_object);\n";
    }

    const ShaderPass& pass_;
    const ClipVertices& clip_;
    std::array<std::string_view, 2> keywords_{"in", "out"};
    PassText text_;
    Glue vertex_, pixel_;
};

}  // namespace

PassText pass_as_written(const ShaderPass& pass, const Bindings& bindings, const ClipVertices& clip,
                         std::optional<int> place_location) {
    const auto need = [](bool holds, const char* otherwise) {
        if (!holds) throw InputError(otherwise);
    };
    need(!pass.vertex || !pass.vertex->driver_source.empty(), "its vertex stage is not OpenGL's GLSL");
    need(pass.state.alpha_test == Comparison::always && !pass.state.srgb_write &&
             !pass.state.uses_second_source(),
         "its state has an alpha test, an sRGB write or a second source");
    for (const VaryingDeclaration& output : pass.pixel->outputs)
        need(output.type == ScalarType::real, "an output is not a float");
    for (const VaryingDeclaration& input : (pass.vertex ? pass.vertex : pass.pixel)->inputs) {
        if (!input.used) continue;
        need(input.span.count <= 4, "an input is an array or a matrix");
        need(!pass.vertex || input.type == ScalarType::real, "an attribute is not a float");
        need(pass.binding_of(input).source != InputSource::screen, "an input is the place on screen");
    }
    // A driver would link these, and leave them undefined.
    static const std::regex fixed_function(R"(\bgl_(TexCoord|Color|SecondaryColor|FogFragCoord)\b)");
    need(pass.vertex || !std::regex_search(pass.pixel->driver_source, fixed_function),
         "it reads fixed-function inputs");
    static const std::regex input_block(R"(\bin\s+\w+\s*\{)");
    const auto follows_another = [](const VaryingDeclaration& input) { return input.span.first > 0; };
    need(pass.vertex || (!std::regex_search(pass.pixel->driver_source, input_block) &&
                         std::ranges::none_of(pass.pixel->inputs, follows_another)),
         "its inputs are members of a block");
    return Joiner(pass, clip).written(bindings, place_location);
}

PassText pass_translated(const ShaderPass& pass, const Bindings& bindings, const ClipVertices& clip,
                         std::optional<int> place_location) {
    return Joiner(pass, clip).translation(bindings, place_location);
}

}  // namespace gt::gl
