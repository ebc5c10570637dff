#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "unreal/properties.hpp"

namespace gt::unreal {

/// Where a pin's value comes from.
struct Wire {
    int node = -1;  // In the same graph; -1 if the pin is unwired.
    int output = 0;
    std::string mask;  // The channels taken, as "rgb" or "b"; empty for the whole value.
};

struct Pin {
    std::string name;   // As stored: "A", "Inputs[1]", "Layers[0].LayerInput", "FunctionInputs[2].Input".
    std::string label;  // As the editor shows it: a function's input, a layer's name, an attribute.
    Wire wire;
};

struct Node {
    std::string name;  // The export's: "MaterialExpressionAdd_3".
    std::string type;  // Its class without "MaterialExpression": "Add".
    int x = 0, y = 0;
    std::vector<Pin> pins;  // A named reroute's usage has the pin "Input", wired to its declaration.
    Properties properties;  // With the class's defaults filled in, and without layout or bookkeeping.

    /// Null unless it is wired.
    const Pin* wired(std::string_view pin) const;
};

/// A comment box.
struct Comment {
    std::string text;
    int x = 0, y = 0, width = 0, height = 0;
};

/// The type and name of the node that stands for the material itself. Its pins are "BaseColor", "Normal",
/// "MaterialAttributes" and so on. Its properties are the material's, such as "bTangentSpaceNormal", and
/// "Roughness.Constant" where an unwired pin has a constant.
inline constexpr std::string_view result_node = "Material";

struct Graph {
    std::vector<Node> nodes;  // By name. A material's last is the result node.
    std::vector<Comment> comments;

    /// Null in a function.
    const Node* result() const;

    /// Without the result node.
    int expression_count() const;
};

}  // namespace gt::unreal
