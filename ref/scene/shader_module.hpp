#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "texture/binding.hpp"

/// One compiled stage of a user's shader, and what it declares.
namespace gt {

enum class ShaderStage { vertex, pixel };

/// Whose conventions a shader follows.
enum class Api { opengl, vulkan, direct3d9, direct3d11 };

enum class ScalarType { real, integer, natural, flag };

/// Scalars of a SPIR-V variable or specialisation constant, counted through its members, elements and
/// columns.
struct ScalarSpan {
    std::uint32_t variable = 0;
    std::size_t first = 0;
    std::size_t count = 0;  // 0 for a buffer's last array, which is as long as what is bound.
};

/// A loose uniform or a block's member. Structs are taken apart: "lights[1].colour".
struct UniformDeclaration {
    std::string name;
    ScalarSpan span;
    ScalarType type = ScalarType::real;
    int rows = 1;  // As the source's language writes a matrix; a vector is one row.
    int columns = 1;
    int elements = 1;
    bool used = false;            // Some code that the entry point calls reads it.
    std::vector<double> initial;  // Its own initialiser, if it has one.
};

/// A texture, or a separate sampler.
struct TextureDeclaration {
    std::string name;
    std::uint32_t variable = 0;
    TextureShape shape = TextureShape::flat;
    ScalarType type = ScalarType::real;
    int elements = 0;  // Of an array of samplers; else 0.
    bool used = false;
};

enum class Interpolation { perspective, screen, flat };

/// An input or output that is not built in.
struct VaryingDeclaration {
    std::string name;
    std::string semantic;  // HLSL's, in capitals and with its index: "TEXCOORD0".
    int location = -1;     // -1 if the source gives none. A pixel stage's output always has one.
    ScalarSpan span;
    ScalarType type = ScalarType::real;
    Interpolation interpolation = Interpolation::perspective;
    bool used = false;
};

/// A line of a material graph's translation.
struct NodeLine {
    std::string stage;     // The material or function that the node is in.
    std::string node;      // The calls down to it and its own name, joined by "/". Empty for our own work.
    std::string title;     // As the editor shows it.
    std::string variable;  // Holds the node's value.
    std::vector<std::string> probes;  // Other names for that.
};

struct SourceFile {
    std::string name;  // As OpLine names it.
    std::string text;
    std::map<int, NodeLine> nodes;  // If it is a graph's translation. Traces leave out its other lines.
};

/// A function of this name is given a stand-in and a range as three numbers, and returns them. For bounds,
/// the first then becomes anything in that range.
inline constexpr std::string_view unknown_function = "groundtruth_unknown";

/// What Direct3D bytecode takes of its profile.
struct InstructionCounts {
    int slots = 0;
    int texture_slots = 0;  // Those among them that ps_2_0 counts apart.
    int temporaries = 0;
};

struct ShaderModule {
    ShaderStage stage = ShaderStage::pixel;
    Api api = Api::opengl;

    /// Valid, with one entry point, names and lines, and no optimisation. Each instruction means what SPIR-V
    /// says, whatever the source's language.
    std::vector<std::uint32_t> spirv;

    /// For OpenGL's own GLSL: the source as written, with its defines, prelude and includes in place.
    std::string driver_source;
    std::vector<SourceFile> sources;  // The main file first.

    std::vector<UniformDeclaration> uniforms;
    std::vector<TextureDeclaration> textures;
    std::vector<TextureDeclaration> samplers;
    std::vector<VaryingDeclaration> inputs;
    std::vector<VaryingDeclaration> outputs;

    std::string profile;  // Direct3D's, if a technique or bytecode names one: "ps_2_a".
    std::optional<InstructionCounts> counts;
};

using ShaderModulePtr = std::shared_ptr<const ShaderModule>;

}  // namespace gt
