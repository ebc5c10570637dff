#include "unreal/package/read_graph.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "unreal/node_classes.hpp"

namespace gt::unreal {
namespace {

constexpr std::string_view expression_prefix = "MaterialExpression";

/// Removes a coordinate from the properties, since layout is no part of what a node does.
int take_coordinate(Properties& properties, const std::string& key) {
    const double value = properties.number(key);
    properties.values.erase(key);
    return std::abs(value) < 1e8 ? static_cast<int>(value) : 0;
}

std::string label_of(const Node& node, const Pin& pin) {
    const std::size_t bracket = pin.name.find('[');
    if (bracket == std::string::npos) return pin.name;
    const auto index = static_cast<int>(std::strtol(pin.name.substr(bracket + 1, 6).c_str(), nullptr, 10));
    const std::string entry = pin.name.substr(0, pin.name.find(']') + 1);
    if (node.type == "SetMaterialAttributes") {
        return index == 0 ? "MaterialAttributes"
                          : attribute_name(node.properties.text(element("AttributeSetTypes", index - 1)));
    }
    if (node.type == "LandscapeLayerBlend") {
        return (pin.name.ends_with("HeightInput") ? "Height " : "Layer ") +
               node.properties.text(entry + ".LayerName");
    }
    for (const char* member : {".InputName", ".Name"})
        if (node.properties.has(entry + member)) return node.properties.text(entry + member);
    return node.type == "MaterialFunctionCall" && !pin.label.empty() ? pin.label : pin.name;
}

Node make_node(std::string name, std::string type, Object object) {
    Node node{.name = std::move(name),
              .type = std::move(type),
              .pins = std::move(object.pins),
              .properties = std::move(object.properties)};
    const std::string layout = node.type == result_node ? "Editor" : "MaterialExpressionEditor";
    node.x = take_coordinate(node.properties, layout + "X");
    node.y = take_coordinate(node.properties, layout + "Y");
    if (const auto declaration = object.exports.find("Declaration"); declaration != object.exports.end())
        node.pins.push_back({.name = "Input", .wire = {.node = declaration->second}});
    // The rest repeat what the wires and the ids say.
    for (const auto& [key, index] : object.exports) node.properties.values.erase(key);
    for (Pin& pin : node.pins) pin.label = label_of(node, pin);
    fill_defaults(node.type, node.properties);
    return node;
}

Comment make_comment(Properties properties) {
    return {properties.text("Text"), take_coordinate(properties, "MaterialExpressionEditorX"),
            take_coordinate(properties, "MaterialExpressionEditorY"), take_coordinate(properties, "SizeX"),
            take_coordinate(properties, "SizeY")};
}

/// "Add_2" comes before "Add_10".
auto name_order(std::string_view name) {
    const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
    return std::tuple(stem, name.size(), name);
}

}  // namespace

Graph read_graph(const Package& package, ObjectReader& reader, std::optional<Object> material) {
    Graph graph;
    std::vector<int> expressions;
    for (int i = 0; i < std::ssize(package.exports); ++i) {
        const Export& object = package.exports[i];
        if (object.class_name == "MaterialExpressionComment") {
            graph.comments.push_back(make_comment(reader.read(object).properties));
        } else if (object.class_name.find(expression_prefix) != std::string::npos) {
            expressions.push_back(i);
        }
    }
    if (std::ssize(expressions) > limit::nodes)
        throw Damage(fmt::format("it has {} nodes; the limit is {}", expressions.size(), limit::nodes));
    std::ranges::stable_sort(expressions, {}, [&](int i) { return name_order(package.exports[i].name); });

    std::vector<int> node_of_export(package.exports.size(), -1);
    std::map<std::string_view, int> uses;  // Names are unique only under one outer.
    for (const int i : expressions) {
        const Export& object = package.exports[i];
        const int use = ++uses[object.name];
        std::string type = object.class_name;
        if (type.starts_with(expression_prefix) &&
            type != fmt::format("{}{}", expression_prefix, result_node))
            type.erase(0, expression_prefix.size());
        node_of_export[i] = static_cast<int>(graph.nodes.size());
        graph.nodes.push_back(make_node(use == 1 ? object.name : fmt::format("{}#{}", object.name, use),
                                        std::move(type), reader.read(object)));
    }
    if (material)
        graph.nodes.push_back(
            make_node(std::string(result_node), std::string(result_node), std::move(*material)));
    for (Node& node : graph.nodes) {
        for (Pin& pin : node.pins) {
            if (pin.wire.node >= 0) pin.wire.node = node_of_export[pin.wire.node];
            if (pin.wire.node < 0) pin.wire = {};
        }
    }
    return graph;
}

}  // namespace gt::unreal
