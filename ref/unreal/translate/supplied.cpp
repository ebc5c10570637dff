#include "unreal/translate/supplied.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "core/files.hpp"
#include "unreal/translate/site.hpp"

namespace gt::unreal {
namespace {

/// Words, numbers and single marks, without comments and directives.
std::vector<std::string> words_of(std::string_view text) {
    constexpr std::string_view in_word = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.";
    std::vector<std::string> words;
    while (!text.empty()) {
        std::size_t length = std::max<std::size_t>(text.find_first_not_of(in_word), 1);
        if (text.starts_with("//") || text.starts_with('#')) {
            length = text.find('\n');
        } else if (text.starts_with("/*")) {
            length = std::min(text.find("*/", 2), text.size()) + 2;
        } else if (text[0] > ' ') {
            words.emplace_back(text.substr(0, length));
        }
        text.remove_prefix(std::min(length, text.size()));
    }
    return words;
}

/// 0 unless it is a number or a vector of them.
int width_of_type(std::string_view type) {
    for (const std::string_view scalar : {"float", "half", "MaterialFloat", "int", "bool"}) {
        if (type == scalar) return 1;
        if (type.starts_with(scalar) && type.size() == scalar.size() + 1 && type.back() >= '1' &&
            type.back() <= '4')
            return type.back() - '0';
    }
    return 0;
}

/// From after the opening bracket.
std::vector<Supplied::Argument> arguments_at(std::span<const std::string> words) {
    std::vector<Supplied::Argument> arguments(1);
    bool in_default = false;
    int depth = 0;
    for (const std::string& word : words) {
        depth += word == "(" ? 1 : word == ")" ? -1 : 0;
        if (depth < 0) break;
        Supplied::Argument& last = arguments.back();
        if (depth == 0 && (word == "," || word == "=")) {
            in_default = word == "=";
            if (!in_default) arguments.emplace_back();
        } else if (in_default) {
            last.fallback += word;
        } else {
            last.type = std::exchange(last.name, word);
        }
    }
    std::erase_if(arguments, [](const Supplied::Argument& argument) { return argument.type.empty(); });
    return arguments;
}

std::string function_name(const Site& site) {
    const std::string name = identifier(site.subject() + (site.part().empty() ? "" : "_" + site.part()));
    return name.empty() || name[0] <= '9' ? "_" + name : name;
}

std::optional<Term> argument_for(Site& site, const Supplied::Argument& argument) {
    if (argument.type == "SamplerState") return Term{.code = "own_sampler", .texture = 0};
    if (auto wired = site.input(argument.name)) return wired;
    const std::string name = plain_name(argument.name);
    for (const auto& [key, value] : site.own.values) {
        if (plain_name(key) == name) return literal(numbers_of(value), 4);
    }
    if (name == "worldposition" || name == "position") return Term{"world_position", 3};
    if (name == "vertexnormalws") return Term{"vertex_normal", 3};
    if (name == "camerapositionws") return Term{"scene_camera_position", 3};
    if (name == "pixeldepth") return Term{"CAMERA_DEPTH"};
    if (name == "texcoord") return texture_coordinates(site, 0);
    if (name == "time") return run_time_value(site, "Time");
    return std::nullopt;
}

}  // namespace

std::vector<Supplied> supplied_functions(std::string_view hlsl) {
    const std::vector<std::string> words = words_of(hlsl);
    std::vector<Supplied> functions;
    int depth = 0;
    for (std::size_t i = 0; i + 2 < words.size(); ++i) {
        depth += words[i] == "{" ? 1 : words[i] == "}" ? -1 : 0;
        if (depth == 0 && words[i + 2] == "(" && width_of_type(words[i]) > 0)
            functions.push_back(
                {words[i + 1], width_of_type(words[i]), arguments_at(std::span(words).subspan(i + 3))});
    }
    return functions;
}

std::optional<Term> supplied_value(Site& site) {
    const std::string wanted = plain_name(function_name(site));
    const auto function = std::ranges::find_if(
        site.script.supplied, [&](const Supplied& one) { return plain_name(one.name) == wanted; });
    if (function == site.script.supplied.end()) return std::nullopt;
    std::vector<std::string> values;
    for (const Supplied::Argument& argument : function->arguments) {
        const std::optional<Term> value = argument_for(site, argument);
        const int width = width_of_type(argument.type);
        if (value && value->is_texture() == (width == 0)) {
            values.push_back(width == 0 ? value->code
                                        : fmt::format("({}){}", argument.type, cast(*value, width).code));
        } else if (!argument.fallback.empty()) {
            values.push_back(argument.fallback);
        } else {
            throw InputError(fmt::format(
                "{}: the prelude's {} takes {} {}, which {} of {} does not give; name it as a wired pin, or "
                "give it a "
                "default. That node would fit {}",
                to_utf8(site.script.material.asset->file), function->name, argument.type, argument.name,
                site.node.name, site.owner().name, signature_for(site, function->width)));
        }
    }
    return Term{fmt::format("{}({})", function->name, fmt::join(values, ", ")), function->width};
}

std::string signature_for(Site& site, int width) {
    std::vector<std::string> arguments;
    bool reads = false;
    for (const Link& link : site.step.inputs) {
        if (link.pin == nullptr || !is_on_painted_layer(site.script, site.step, link)) continue;
        const Term value = site.walk.value_of(link);
        reads = reads || value.is_texture();
        arguments.push_back(fmt::format("{} {}", value.is_texture() ? "Texture2D" : type_of(value.width),
                                        identifier(link.pin->label)));
    }
    if (reads) arguments.emplace_back("SamplerState Sampler");
    return fmt::format("{} {}({})", type_of(width), function_name(site), fmt::join(arguments, ", "));
}

}  // namespace gt::unreal
