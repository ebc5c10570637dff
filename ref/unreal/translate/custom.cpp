#include <fmt/format.h>

#include <algorithm>

#include "unreal/translate/site.hpp"

namespace gt::unreal {
namespace {

int width_of_output(const std::string& type) {
    if (type.empty()) return 1;
    return type.starts_with("CMOT_Float") ? std::clamp(type.back() - '0', 1, 4) : open_width;
}

/// A Custom node as a function: its inputs, and then its additional outputs.
struct CustomCall {
    std::vector<std::string> parameters;
    std::vector<std::string> arguments;
    std::vector<std::string> trial_arguments;
    std::string trial_variables;
    std::vector<Term> outputs;
};

CustomCall custom_call(Site& site) {
    const Properties& own = site.own;
    CustomCall call;
    for (int i = 0; i < own.count("Inputs"); ++i) {
        const std::string& name = own.text(element("Inputs", i, "InputName"));
        const std::optional<Term> value = site.input(element("Inputs", i, "Input"));
        if (!value || name.empty() || name == "None") continue;
        if (value->is_texture()) {
            call.parameters.push_back(fmt::format("Texture2D {0}, SamplerState {0}Sampler", name));
            call.arguments.push_back(value->code + ", own_sampler");
            call.trial_arguments.emplace_back("trial_texture, trial_sampler");
            continue;
        }
        call.parameters.push_back(fmt::format("{} {}", type_of(value->width), name));
        call.arguments.push_back(value->code);
        call.trial_arguments.push_back(cast({"at.x"}, value->width).code);
    }
    for (int i = 0; i < own.count("AdditionalOutputs"); ++i) {
        const int width = width_of_output(own.text(element("AdditionalOutputs", i, "OutputType")));
        call.parameters.push_back(fmt::format("inout {} {}", type_of(width),
                                              own.text(element("AdditionalOutputs", i, "OutputName"))));
        call.outputs.push_back(site.script.assign(literal({}, width), {.variable = "custom_output"}));
        call.arguments.push_back(call.outputs.back().code);
        call.trial_arguments.push_back(fmt::format("extra{}", i));
        call.trial_variables += fmt::format("{} extra{} = 0;", type_of(width), i);
    }
    return call;
}

/// From its opening bracket.
std::string custom_definition(const Properties& own, const CustomCall& call) {
    std::string code = own.text("Code");
    std::erase(code, '\r');
    if (code.find("return") == std::string::npos) code = fmt::format("return {}\n;", code);
    for (int i = 0; i < own.count("AdditionalDefines"); ++i) {
        const std::string& name = own.text(element("AdditionalDefines", i, "DefineName"));
        code = fmt::format("#define {0} {1}\n{2}\n#undef {0}", name,
                           own.text(element("AdditionalDefines", i, "DefineValue")), code);
    }
    return fmt::format("({}) {{\n{}\n}}", fmt::join(call.parameters, ", "), code);
}

}  // namespace

std::optional<Term> custom_value(Site& site) {
    if (site.node.type != "Custom") return std::nullopt;
    const int width = width_of_output(site.own.text("OutputType"));
    if (width == open_width || !site.step.attribute.empty()) return std::nullopt;
    const CustomCall call = custom_call(site);
    if (site.step.output > std::ssize(call.outputs)) return std::nullopt;
    const std::string definition = custom_definition(site.own, call);
    Script& script = site.script;
    const auto [entry, is_new] = script.customs.try_emplace(type_of(width) + definition);
    auto& [name, error] = entry->second;
    if (is_new) {
        name = script.names.take("custom_code");
        const std::string text = fmt::format("{} {}{}", type_of(width), name, definition);
        error = script.setup.compile_error(
            fmt::format("{}{}\nTexture2D trial_texture;\nSamplerState trial_sampler;\n"
                        "{} main(float4 at : TEXCOORD0) : SV_Target {{ {} return {}({}); }}\n",
                        material_library().at("custom.hlsl"), text, type_of(width), call.trial_variables,
                        name, fmt::join(call.trial_arguments, ", ")));
        const Place place{site.step.scope, &site.node};
        if (error.empty()) {
            script.functions.add(text, {.stage = site.owner().name,
                                        .node = site.walk.circuit().node_path(place),
                                        .title = site.subject()});
        }
    }
    const Term* extra = site.step.output > 0 ? &call.outputs[site.step.output - 1] : nullptr;
    if (!error.empty()) {
        return site.unknown(literal({}, extra != nullptr ? extra->width : width), {},
                            "its code does not compile without Unreal: " + error);
    }
    Term result{fmt::format("{}({})", name, fmt::join(call.arguments, ", ")), width};
    if (extra == nullptr) return result;
    site.helper("result", result);
    return *extra;
}

}  // namespace gt::unreal
