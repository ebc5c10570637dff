#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "scene/shader_module.hpp"
#include "unreal/circuit.hpp"

/// A material graph as HLSL, with a line for each node.
namespace gt::unreal {

/// Of an unknown value. Where nothing is known it is far past any colour or length, and its square is still a
/// float.
struct Range {
    double low = -1e15, high = 1e15;
    bool operator==(const Range&) const = default;
};

/// What the scene says.
struct Setup {
    Drawing drawing = Drawing::surface;
    bool landscape = false;  // Else it is on a mesh.
    bool fog = false;
    bool orthographic = false;
    bool unit_normal = true;

    /// The landscape's layers, by plain_name. The others weigh 0 and are left out. All of them, if not given.
    std::optional<std::set<std::string>> painted;

    /// What the user knows of unknown values, by the plain_name of a class or a function.
    std::map<std::string, Range> ranges;

    /// The user's HLSL, which goes in front, and whose functions stand for what we cannot compute.
    std::string prelude;

    /// Of a pixel shader, for trying a Custom node's code. Empty if it compiles.
    std::function<std::string(const std::string& hlsl)> compile_error;
};

/// A parameter, or a value that Unreal sets at run time.
struct Uniform {
    std::string name;  // As Unreal has it.
    std::string variable;
    std::vector<double> value;
};

struct TextureSlot {
    enum class Use { colour, normal, masks, layer_weight };

    std::string name;  // The parameter's or the layer's, else the asset's.
    std::string variable;
    std::string path;              // Unreal's; may be empty.
    const Asset* asset = nullptr;  // If the project has it.
    Use use = Use::colour;
    bool srgb = false;
    std::set<std::string> pins;  // The results that it reaches.
};

/// Something that the result rests on, and that a user must be told.
struct Remark {
    enum class Kind {
        unknown,  // `text` is why, or empty where only Unreal has the formula.
        assumed,  // `text` is the formula.
        left_out
    };
    Kind kind = Kind::assumed;
    std::string name;
    std::string text;
    Range range;
    std::string signature;  // Of the HLSL function that would supply it, where a formula is what we lack.
    std::set<std::string> pins;  // The results that it reaches, such as "BaseColor".
};

/// The inputs of `main` are TEXCOORD0 to 4: position, normal, tangent, bitangent and uv.
struct Translation {
    std::string hlsl;
    std::map<int, NodeLine> lines;
    std::map<int, std::string> outputs;  // Each location's layer.
    std::vector<Uniform> uniforms;
    std::vector<TextureSlot> textures;
    std::vector<Remark> remarks;
    std::vector<std::string> missing;  // As Circuit::missing.
    bool two_sided = false;

    /// For each node that mixes layers: their names, with the one to paint first in front.
    std::vector<std::vector<std::string>> layer_groups;
};

/// Throws InputError for a cycle or a graph past the limits. What cannot be computed is an unknown value.
Translation translate(Project& project, const Material& material, const Setup& setup);

/// Every node of the material and of the functions that it calls, live or not.
std::vector<std::pair<const Asset*, const Node*>> all_nodes(Project& project, const Material& material);

/// Those of all_nodes with their defaults, a name once for each node; collections' entries; and the values
/// that Unreal takes from the game or the mesh.
std::vector<Parameter> settable_parameters(Project& project, const Material& material);

/// The textures and layers of all_nodes, a name once for each node, without variables.
std::vector<TextureSlot> all_textures(Project& project, const Material& material);

/// In lower case, without ASCII's spaces and punctuation: how names of pins, layers and functions are
/// compared.
std::string plain_name(std::string_view name);

}  // namespace gt::unreal
