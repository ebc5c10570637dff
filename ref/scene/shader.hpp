#pragma once

#include <array>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "scene/bindings.hpp"
#include "scene/render_state.hpp"
#include "scene/shader_module.hpp"
#include "scene/target_storage.hpp"

/// A user's shader in place of a built-in material.
namespace gt {

/// In world space. `screen` is the pixel's centre over the frame's size, from the shader's own origin, and
/// feeds only a pixel stage. `recorded` is a vertex's whole row of numbers in ClipVertices.
/// `offset` is the position less the camera's.
enum class InputSource { constant, position, normal, tangent, bitangent, uv, view, screen, recorded, offset };

/// Component i of an input is component swizzle[i] of its source, whose missing components are those of
/// `constant`.
struct InputBinding {
    InputSource source = InputSource::constant;
    std::array<int, 4> swizzle{0, 1, 2, 3};
    std::array<double, 4> constant{0, 0, 0, 1};
};

/// A uniform that follows the scene's camera, light or terrain.
struct SceneValue {
    enum class Kind {
        camera_position,
        sun_direction,
        size,
        extent,
        model,
        view,
        projection,
        view_projection,
        inverse_view,
        inverse_projection,
        inverse_view_projection,
        screen_to_view,  // From the pixel stage's window coordinates and depth.
        camera_forward
    };
    Kind kind = Kind::model;
    bool transposed = false;
};

/// The pass of this name is drawn to RVT pages, and not on screen.
inline constexpr std::string_view pages_pass = "pages";

/// An output of that pass may also be one of these, as those of `page_writer` are.
inline constexpr std::string_view albedo_and_roughness = "albedo, roughness",
                                  normal_and_height = "normal, height";

struct ShaderPass {
    /// An earlier pass draws only its own geometry, and writes location 0 to the target of this name, which
    /// starts as 0. Passes of one name share a target.
    std::string name;
    TargetStorage storage = TargetStorage::single;
    RenderState state;

    ShaderModulePtr vertex;  // Null if the scene's camera places the geometry.
    ShaderModulePtr pixel;

    /// By the name of each input of the first stage. One that is missing is (0, 0, 0, 1).
    std::map<std::string, InputBinding, std::less<>> inputs;

    /// By location, the layer that each output of the last pass, or of the pages' pass, gives.
    std::map<int, std::string> outputs;

    Bindings bindings;  // Of both stages. What is missing has its initialiser, or else reads as 0.
    std::map<std::string, SceneValue, std::less<>> scene_values;

    bool ours = false;  // It is a part of a built-in material, and so is not traced, linted or counted.

    const InputBinding& binding_of(const VaryingDeclaration& input) const;
};

/// In drawing order; the last draws the frame. Empty for a built-in material.
using ShaderPasses = std::vector<ShaderPass>;

/// Samplers of a built-in material that are not as it has them, by the names of scene/built_in_bindings. No
/// scene file sets them: a diagnosis does, to try a wrong one.
using SamplerOverrides = std::map<std::string, SamplerState, std::less<>>;

/// The targets that an earlier pass writes, by location: its name, and then "NAME[1]" and so on for as long
/// as a pass reads them.
std::vector<std::string> targets_of(std::span<const ShaderPass> passes, const ShaderPass& pass);

/// The vertex stage's output that feeds a pixel stage's input, by semantic, location or name. Null if none
/// does.
const VaryingDeclaration* feeding_output(const ShaderModule& vertex, const VaryingDeclaration& input);

/// The output that dual-source blending reads: the one of index 1, or else that at location 1. Null if the
/// pass does not blend so, or has neither.
const VaryingDeclaration* second_source(const ShaderPass& pass);

/// With sRGB decoding switched. An engine may make the mips before it is told of the curve, or after.
TexturePtr with_other_curve(const TexturePtr& texture, bool new_mips);

}  // namespace gt
