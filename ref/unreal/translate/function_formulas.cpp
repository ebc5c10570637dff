#include "unreal/translate/formula.hpp"

namespace gt::unreal {

/// Projects do not hold the graphs of Epic's functions. A row with no standing only takes vectors apart or
/// puts them together, as its pins say. An unknown one has a stand-in of our own, and the range that its
/// purpose implies.
std::span<const Formula> function_formulas() {
    constexpr int any = shared_width;
    using enum Standing;
    static const std::vector<Operand> projected{{"TextureObject", texture_object},
                                                {"TextureSize", 3, "64.0"},
                                                {"WorldPosition", 3, "world_position"},
                                                {"WorldSpace", 1, "0.0"}};
    static const std::vector<Operand> sloped{{"Blend Sharpness", 1, "2.0"}, {"Blend Bias", 1, "-1.0"}};
    static const std::vector<Operand> appended{{"R", 1}, {"G", 1}, {"B", 1, "0.0"}, {"A", 1, "0.0"}};
    // clang-format off
    static const std::vector<Formula> formulas{
        {"MakeFloat2", "", {{"X", 1}, {"Y", 1}}, "float2($0, $1)", 2},
        {"MakeFloat3", "", {{"X", 1}, {"Y", 1}, {"Z", 1}}, "float3($0, $1, $2)", 3},
        {"MakeFloat4", "", {{"X", 1}, {"Y", 1}, {"Z", 1}, {"A", 1}}, "float4($0, $1, $2, $3)", 4},
        {"AppendMany", "RG", appended, "float2($0, $1)", 2},
        {"AppendMany", "RGB", appended, "float3($0, $1, $2)", 3},
        {"AppendMany", "RGBA", appended, "float4($0, $1, $2, $3)", 4},
        {"BreakOutFloat2Components", "R", {{"Float2", 2}}, "$0.r", 1},
        {"BreakOutFloat2Components", "G", {{"Float2", 2}}, "$0.g", 1},
        {"BreakOutFloat3Components", "R", {{"Float3", 3}}, "$0.r", 1},
        {"BreakOutFloat3Components", "G", {{"Float3", 3}}, "$0.g", 1},
        {"BreakOutFloat3Components", "B", {{"Float3", 3}}, "$0.b", 1},
        {"BreakOutFloat4Components", "R", {{"Float4", 4}}, "$0.r", 1},
        {"BreakOutFloat4Components", "G", {{"Float4", 4}}, "$0.g", 1},
        {"BreakOutFloat4Components", "B", {{"Float4", 4}}, "$0.b", 1},
        {"BreakOutFloat4Components", "A", {{"Float4", 4}}, "$0.a", 1},
        {"SplitComponents", "RGB", {{"Color", 3}}, "$0", 3},
        {"SplitComponents", "R", {{"Color", 3}}, "$0.r", 1},
        {"SplitComponents", "G", {{"Color", 3}}, "$0.g", 1},
        {"SplitComponents", "B", {{"Color", 3}}, "$0.b", 1},
        {"Swizzle", "YX", {{"XY", 2}}, "$0.yx", 2},
        {"Swizzle", "YXZ", {{"XYZ", 3}}, "$0.yxz", 3},
        {"VectorLength", "V2 Length", {{"Vector 2", 2}}, "length($0)", 1},
        {"VectorLength", "V3 Length", {{"Vector 3", 3}}, "length($0)", 1},

        // Derived: effect.hatenablog.com, 2018-06-18; and thread 115323 of Epic's forum.
        {"CheapContrast", "", {{"In", 1}, {"Contrast", 1}}, "saturate(lerp(-$1, 1.0 + $1, $0))", 1, assumed},
        {"CheapContrast_RGB", "", {{"In", 3}, {"Contrast", 1}}, "saturate($0 * (1.0 + 2.0 * $1) - $1)", 3, assumed},
        {"BlendAngleCorrectedNormals", "", {{"BaseNormal", 3}, {"AdditionalNormal", 3}},
         "REORIENTED($0 + float3(0, 0, 1), $1 * float3(-1, -1, 1))", 3, assumed, {},
         "t (t.u) - u t.z, with t = BaseNormal + (0, 0, 1) and u = AdditionalNormal * (-1, -1, 1)"},
        {"FlattenNormal", "", {{"Normal", 3}, {"Flatness", 1}}, "lerp($0, float3(0, 0, 1), $1)", 3, assumed},
        {"LinearGradient", "UGradient", {{"UV Channel", 2, "@uv"}}, "$0.x", 1, assumed},
        {"LinearGradient", "VGradient", {{"UV Channel", 2, "@uv"}}, "$0.y", 1, assumed},
        {"RemapValueRange", "", {{"Input"}, {"Input Low"}, {"Input High"}, {"Target Low"}, {"Target High"}},
         "lerp($3, $4, ($0 - $1) / ($2 - $1))", any, assumed},
        {"MatLayerBlend_Standard", "", {{"Base Material"}, {"Top Material"}, {"Alpha", 1}}, "lerp($0, $1, $2)", any, assumed},
        {"MatLayerBlend_OverrideBaseColor", "BaseColor", {{"Material"}, {"NewBaseColor", 3}, {"Mask", 1}}, "lerp($0, $1, $2)", 3, assumed},
        {"MatLayerBlend_OverrideBaseColor", "", {{"Material"}}, "$0"},
        {"MatLayerBlend_RoughnessOverride", "Roughness", {{"Material"}, {"NewRoughness", 1}, {"Mask", 1}}, "lerp($0, $1, $2)", any, assumed},
        {"MatLayerBlend_RoughnessOverride", "", {{"Material"}}, "$0"},
        {"MatLayerBlend_OverrideOpacityMask", "OpacityMask", {{"NewOpacityMask", 1}}, "$0", 1, unknown},
        {"MatLayerBlend_OverrideOpacityMask", "", {{"Material"}}, "$0"},
        {"MatLayerBlend_ReplaceNormals", "Normal", {{"Normal", 3}}, "$0", 3, assumed},
        {"MatLayerBlend_ReplaceNormals", "", {{"Material"}}, "$0"},

        {"WorldAlignedTexture", "XY Texture", projected, "SIDES($0, $2 / $1)", 4, unknown, {0, 1}},
        {"WorldAlignedTexture", "Z Texture", projected, "PLANAR($0, ($2 / $1).xy)", 4, unknown, {0, 1}},
        {"WorldAlignedTexture", "", projected, "TRIPLANAR($0, $2 / $1)", 4, unknown, {0, 1}},
        {"WorldAlignedNormal", "", projected, "$3 > 0.0 ? vertex_normal : NORMAL_OF(2.0 * TRIPLANAR($0, $2 / $1).xy - 1.0)",
         3, unknown, {-1, 1}},
        {"WorldAlignedBlend", "", sloped, "saturate($0 * (0.5 * vertex_normal.z + 0.5) + $1 - 0.5 * $0 + 0.5)", 1, unknown},
        {"SlopeMask", "", {{"SlopAngle", 3, "float3(0, 0, 1)"}, {"FalloffPower", 1, "1.0"}, {"CheapContrast", 1, "0.0"}},
         "CONTRAST(pow(max(dot(vertex_normal, $0), 1e-6), $1), $2)", 1, unknown, {0, 1}},
        {"CameraDepthFade", "", {{"Fade Length", 1, "512.0"}, {"Fade Offset", 1, "0.0"}},
         "saturate((CAMERA_DEPTH - $1) / $0)", 1, unknown, {0, 1}},
        {"DitherTemporalAA", "", {{"Alpha Threshold", 1, "1.0"}}, "$0", 1, unknown},
        {"RadialGradientExponential", "", {{"UVs", 2, "@uv"}}, "saturate(1.0 - 2.0 * length($0 - 0.5))", 1, unknown, {0, 1}},
        {"HueShift", "", {{"Texture", 3, "0.5"}}, "$0", 3, unknown},
        {"Blend_Overlay", "", {{"Base", 3}, {"Blend", 3}},
         "lerp(2.0 * $0 * $1, 1.0 - 2.0 * (1.0 - $0) * (1.0 - $1), step(0.5, $0))", 3, unknown},
        {"TextureVariation", "DDX", {{"UVs", 2, "@uv"}}, "ddx($0)", 2, unknown},
        {"TextureVariation", "DDY", {{"UVs", 2, "@uv"}}, "ddy($0)", 2, unknown},
        {"TextureVariation", "", {{"UVs", 2, "@uv"}}, "$0", 2, unknown},
        {"ParallaxOcclusionMapping", "Parallax UVs", {{"UVs", 2, "@uv"}}, "$0", 2, unknown},
        {"MF_PhongToMetalRoughness", "BaseColor", {{"DiffuseColor", 3, "0.5"}}, "$0", 3, unknown, {0, 1}},
        {"MF_PhongToMetalRoughness", "Metallic", {}, "0.0", 1, unknown, {0, 1}},
        {"MF_PhongToMetalRoughness", "", {}, "0.5", 1, unknown, {0, 1}},
    };
    // clang-format on
    return formulas;
}

}  // namespace gt::unreal
