#include "unreal/writer/draft.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gt::test {
namespace {

using unreal::element;

/// Stands in for a random one: the same name gives the same GUID.
std::string guid_of(std::string_view name) {
    std::uint64_t hash = 14695981039346656037U;  // FNV-1a.
    for (const unsigned char c : name) hash = (hash ^ c) * 1099511628211U;
    return fmt::format("{:016X}{:016X}", hash, ~hash);
}

std::string attribute_guid(const std::string& attribute) {
    static const std::map<std::string, std::string> starts{
        {"BaseColor", "69B8D336"},     {"Metallic", "57C3A161"},         {"Specular", "9FDAB399"},
        {"Roughness", "D1DD967C"},     {"Normal", "0FA2821A"},           {"Opacity", "B8F50FBA"},
        {"EmissiveColor", "B769B54D"}, {"AmbientOcclusion", "E8EBD0AD"}, {"OpacityMask", "679FFB17"}};
    return starts.at(attribute) + std::string(24, '0');
}

}  // namespace

unreal::Reference reference_to(const std::string& path) { return {path + "." + unreal::asset_name(path)}; }

Draft instance_of(const Draft& parent, const std::string& path) {
    return {"MaterialInstanceConstant", path, {{"Parent", parent.reference()}}};
}

unreal::Reference Draft::reference() const { return reference_to(path); }

Out Draft::add(const std::string& type, Fields values) {
    const auto last =
        std::find_if(nodes.rbegin(), nodes.rend(), [&](const auto& n) { return n.type == type; });
    const int number = last == nodes.rend() ? 0 : std::stoi(last->name.substr(last->name.rfind('_') + 1)) + 1;
    nodes.push_back({type, fmt::format("MaterialExpression{}_{}", type, number), std::move(values)});
    return {static_cast<int>(nodes.size()) - 1};
}

Out Draft::scalar(const std::string& parameter, double value) {
    return add("ScalarParameter", {{"ParameterName", parameter}, {"DefaultValue", value}});
}

Out Draft::input(const std::string& name, const std::string& type) {
    return add("FunctionInput",
               {{"InputName", name}, {"InputType", "FunctionInput_" + type}, {"Id", guid_of("in " + name)}});
}

void Draft::output(const std::string& name, const Out& value) {
    add("FunctionOutput", {{"OutputName", name}, {"A", value}, {"Id", guid_of("out " + name)}});
}

Out Draft::call(const Draft& function, const std::map<std::string, Out>& arguments) {
    std::vector<std::string> outputs;
    for (const Expression& node : function.nodes)
        if (node.type == "FunctionOutput")
            outputs.push_back(std::get<std::string>(node.fields.at("OutputName")));
    return call(function.path, arguments, outputs);
}

Out Draft::call(const std::string& function, const std::map<std::string, Out>& arguments,
                const std::vector<std::string>& outputs) {
    Fields values{{"MaterialFunction", reference_to(function)}};
    for (int i = 0; const auto& [name, wire] : arguments) {
        values[element("FunctionInputs", i, "ExpressionInputId")] = guid_of("in " + name);
        values[element("FunctionInputs", i, "Input")] = wire;
        values[element("FunctionInputs", i++, "InputLabel")] = name;
    }
    for (int i = 0; const std::string& name : outputs) {
        values[element("FunctionOutputs", i, "ExpressionOutputId")] = guid_of("out " + name);
        values[element("FunctionOutputs", i++, "Output.OutputName")] = name;
    }
    return add("MaterialFunctionCall", std::move(values));
}

Out Draft::set_attributes(const Out& base, const std::map<std::string, Out>& values) {
    Fields pins{{"Inputs[0]", base}};
    for (int i = 0; const auto& [attribute, wire] : values) {
        pins[element("AttributeSetTypes", i)] = attribute_guid(attribute);
        pins[element("Inputs", ++i)] = wire;
    }
    return add("SetMaterialAttributes", std::move(pins));
}

Out Draft::get_attributes(const Out& from, const std::vector<std::string>& attributes) {
    Fields values{{"MaterialAttributes", from}};
    for (int i = 0; const std::string& attribute : attributes)
        values[element("AttributeGetTypes", i++)] = attribute_guid(attribute);
    return add("GetMaterialAttributes", std::move(values));
}

void Draft::override_parameter(const std::string& name, const Field& value, const std::string& kind) {
    const bool is_switch = std::holds_alternative<bool>(value);
    const std::string list = is_switch ? "StaticParameters.StaticSwitchParameters"
                             : std::holds_alternative<double>(value)         ? "ScalarParameterValues"
                             : std::holds_alternative<unreal::Vector>(value) ? "VectorParameterValues"
                                                                             : kind + "ParameterValues";
    int i = 0;
    while (fields.contains(element(list, i, "ParameterInfo.Name"))) ++i;
    fields[element(list, i, "ParameterInfo.Name")] = name;
    fields[element(list, i, is_switch ? "Value" : "ParameterValue")] = value;
    if (is_switch) fields[element(list, i, "bOverride")] = true;
}

std::filesystem::path Draft::save(const std::filesystem::path& content, Engine engine) const {
    std::filesystem::path file = content / path_from_utf8(path.substr(path.find('/', 1) + 1) + ".uasset");
    write_file(file, bytes(engine));
    return file;
}

}  // namespace gt::test
