#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "texture/binding.hpp"

/// The fixed stages around a pixel stage. The numbers of these enums are part of a golden.
namespace gt {

enum class Cull { none, back, front };

/// `second` is the second output of dual-source blending.
enum class BlendFactor {
    zero,
    one,
    source,
    one_minus_source,
    source_alpha,
    one_minus_source_alpha,
    destination,
    one_minus_destination,
    destination_alpha,
    one_minus_destination_alpha,
    constant,
    one_minus_constant,
    constant_alpha,
    one_minus_constant_alpha,
    second,
    one_minus_second,
    second_alpha,
    one_minus_second_alpha,
    source_alpha_saturate
};
enum class BlendOperation { add, subtract, reverse_subtract, min, max };
enum class StencilOperation {
    keep,
    zero,
    replace,
    increment_clamp,
    decrement_clamp,
    invert,
    increment_wrap,
    decrement_wrap
};

/// The words of scene files, in the enums' order. They are Vulkan's.
inline constexpr auto cull_names = std::to_array<std::string_view>({"none", "back", "front"});
inline constexpr auto address_words = std::to_array<std::string_view>({"wrap", "clamp", "mirror", "border"});
inline constexpr auto filter_words = std::to_array<std::string_view>({"point", "bilinear", "trilinear"});
inline constexpr auto comparison_names = std::to_array<std::string_view>(
    {"never", "less", "equal", "less_equal", "greater", "not_equal", "greater_equal", "always"});
inline constexpr auto blend_factor_names = std::to_array<std::string_view>(
    {"zero", "one", "src_color", "one_minus_src_color", "src_alpha", "one_minus_src_alpha", "dst_color",
     "one_minus_dst_color", "dst_alpha", "one_minus_dst_alpha", "constant_color", "one_minus_constant_color",
     "constant_alpha", "one_minus_constant_alpha", "src1_color", "one_minus_src1_color", "src1_alpha",
     "one_minus_src1_alpha", "src_alpha_saturate"});
inline constexpr auto blend_operation_names =
    std::to_array<std::string_view>({"add", "subtract", "reverse_subtract", "min", "max"});
inline constexpr auto stencil_operation_names =
    std::to_array<std::string_view>({"keep", "zero", "replace", "increment_clamp", "decrement_clamp",
                                     "invert", "increment_wrap", "decrement_wrap"});

/// The default is no blending.
struct BlendEquation {
    BlendFactor source = BlendFactor::one;
    BlendFactor destination = BlendFactor::zero;
    BlendOperation operation = BlendOperation::add;

    bool operator==(const BlendEquation&) const = default;
};

/// How the output at one location reaches its target.
struct OutputState {
    BlendEquation colour, alpha;
    std::array<bool, 4> write_mask{true, true, true, true};

    bool blends() const { return colour != BlendEquation{} || alpha != BlendEquation{}; }
    bool operator==(const OutputState&) const = default;
};

/// A fragment passes where `(reference & read_mask) TEST (stored & read_mask)`. The default does nothing.
struct StencilFace {
    Comparison test = Comparison::always;
    int reference = 0, read_mask = 255, write_mask = 255;
    StencilOperation fail{}, depth_fail{}, pass{};

    bool operator==(const StencilFace&) const = default;
};

/// Adds constant * (a step of the depth buffer) + slope * (the triangle's steepest change of depth
/// in a pixel) to a window depth. A `clamp` that is not 0 limits the sum.
struct DepthBias {
    double constant = 0, slope = 0, clamp = 0;

    bool operator==(const DepthBias&) const = default;
};

inline constexpr std::size_t most_outputs = 8;

struct RenderState {
    std::optional<Cull> cull;  // Else as the geometry says.

    /// A fragment passes where `its window depth TEST the stored one`. Else the scene's own rule holds.
    std::optional<Comparison> depth_test;
    bool depth_write = true;
    DepthBias depth_bias;

    StencilFace stencil_front, stencil_back;

    /// A fragment is kept where `the alpha at location 0 TEST alpha_reference`.
    Comparison alpha_test = Comparison::always;
    double alpha_reference = 0;

    std::array<OutputState, most_outputs> outputs;  // By location.
    std::array<double, 4> blend_constant{};

    /// Direct3D 9's SRGBWriteEnable: the target holds the colour with the sRGB curve on it.
    bool srgb_write = false;

    bool blends() const;
    bool uses_stencil() const { return stencil_front != StencilFace{} || stencil_back != StencilFace{}; }
    bool uses_second_source() const;

    /// The nearest fragment replaces all that a pixel holds, so the order of fragments does not matter.
    bool is_opaque() const;
    bool is_opaque_but_for_its_mask() const;

    bool operator==(const RenderState&) const = default;
};

/// Each setting as a scene file would name and spell it, always in the same order: for comparing two states.
std::vector<std::pair<std::string, std::string>> settings_of(const RenderState& state);

}  // namespace gt
