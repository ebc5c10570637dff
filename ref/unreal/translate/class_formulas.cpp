#include "unreal/translate/formula.hpp"

/// From Epic's reference of material expressions. `assumed` marks what that leaves open.
namespace gt::unreal {
namespace {

std::vector<Formula> arithmetic_formulas() {
    using enum Standing;
    constexpr int any = shared_width;
    const std::vector<Operand> one{{"Input"}};
    const std::vector<Operand> two{{"A"}, {"B"}};
    const std::vector<Operand> two_or_constants{{"A", any, ".ConstA"}, {"B", any, ".ConstB"}};
    const std::vector<Operand> periodic{{"Input"}, {"", 1, ".Period"}};
    const std::vector<Operand> clamped{{"Input"}, {"Min", any, ".MinDefault"}, {"Max", any, ".MaxDefault"}};
    // clang-format off
    return {
        {"Constant", "", {{"", 1, ".R"}}, "$0", 1},
        {"Constant2Vector", "", {{"", 2, ".R,G"}}, "$0", 2},
        {"Constant3Vector", "", {{"", 3, ".Constant"}}, "$0", 3},
        {"Constant4Vector", "", {{"", 4, ".Constant"}}, "$0", 4},

        {"Add", "", two_or_constants, "$0 + $1"},
        {"Subtract", "", two_or_constants, "$0 - $1"},
        {"Multiply", "", two_or_constants, "$0 * $1"},
        {"Divide", "", two_or_constants, "$0 / $1"},
        {"Min", "", two_or_constants, "min($0, $1)"},
        {"Max", "", two_or_constants, "max($0, $1)"},
        {"Fmod", "", two, "fmod($0, $1)"},
        {"OneMinus", "", one, "1.0 - $0"},
        {"Saturate", "", one, "saturate($0)"},
        {"Abs", "", one, "abs($0)"},
        {"Sign", "", one, "step(0.0, $0) - step($0, 0.0)"},
        {"Floor", "", one, "floor($0)"},
        {"Ceil", "", one, "ceil($0)"},
        {"Round", "", one, "round($0)"},
        {"Truncate", "", one, "trunc($0)"},
        {"Frac", "", one, "frac($0)"},
        {"SquareRoot", "", one, "sqrt($0)"},
        {"Exponential", "", one, "exp($0)"},
        {"Exponential2", "", one, "exp2($0)"},
        {"Logarithm", "", one, "log($0)"},
        {"Logarithm2", "", {{"X"}}, "log2($0)"},
        {"Logarithm10", "", {{"X"}}, "log10($0)"},
        {"Power", "", {{"Base"}, {"Exponent", any, ".ConstExponent"}}, "POWER($0, $1)"},
        {"Sine", "", periodic, "sin(ANGLE($0, $1))", any, assumed, {}, "sin(2 pi Input / Period)"},
        {"Cosine", "", periodic, "cos(ANGLE($0, $1))", any, assumed, {}, "cos(2 pi Input / Period)"},
        {"Tangent", "", periodic, "tan(ANGLE($0, $1))", any, assumed, {}, "tan(2 pi Input / Period)"},
        {"Arcsine", "", one, "asin($0)"},
        {"Arccosine", "", one, "acos($0)"},
        {"Arctangent", "", one, "atan($0)"},
        {"Arctangent2", "", {{"Y"}, {"X"}}, "atan2($0, $1)"},
        {"ArcsineFast", "", one, "asin($0)", any, unknown, {-1.6, 1.6}},
        {"ArccosineFast", "", one, "acos($0)", any, unknown, {0, 3.2}},
        {"ArctangentFast", "", one, "atan($0)", any, unknown, {-1.6, 1.6}},
        {"Arctangent2Fast", "", {{"Y"}, {"X"}}, "atan2($0, $1)", any, unknown, {-3.2, 3.2}},
        {"ConstantBiasScale", "", {{"Input"}, {"", 1, ".Bias"}, {"", 1, ".Scale"}}, "($0 + $1) * $2"},
        {"Clamp", "ClampMode=CMODE_ClampMin", clamped, "max($0, $1)"},
        {"Clamp", "ClampMode=CMODE_ClampMax", clamped, "min($0, $2)"},
        {"Clamp", "", clamped, "min(max($0, $1), $2)"},
        {"Step", "", {{"Y", any, ".ConstY"}, {"X", any, ".ConstX"}}, "step($0, $1)"},
        {"SmoothStep", "", {{"Min", any, ".ConstMin"}, {"Max", any, ".ConstMax"}, {"Value", any, ".ConstValue"}},
         "smoothstep($0, $1, $2)"},
        {"LinearInterpolate", "", {{"A", any, ".ConstA"}, {"B", any, ".ConstB"}, {"Alpha", any, ".ConstAlpha"}},
         "lerp($0, $1, $2)"},
        {"InverseLinearInterpolate", "", {{"A", any, ".ConstA"}, {"B"}, {"Value"}}, "($2 - $0) / ($1 - $0)", any, assumed},
        {"BlendMaterialAttributes", "PixelAttributeBlendType=UseA", {{"A"}}, "$0"},
        {"BlendMaterialAttributes", "PixelAttributeBlendType=UseB", {{"B"}}, "$0"},
        {"BlendMaterialAttributes", "", {{"A"}, {"B"}, {"Alpha", 1}}, "lerp($0, $1, $2)"},
        {"If", "AEqualsB",
         {{"A", 1}, {"B", 1, ".ConstB"}, {"AGreaterThanB"}, {"ALessThanB"}, {"AEqualsB"}, {"", 1, ".EqualsThreshold"}},
         "abs($0 - $1) > $5 ? ($0 >= $1 ? $2 : $3) : $4"},
        {"If", "", {{"A", 1}, {"B", 1, ".ConstB"}, {"AGreaterThanB"}, {"ALessThanB"}}, "$0 >= $1 ? $2 : $3"},
    };
    // clang-format on
}

std::vector<Formula> vector_formulas() {
    using enum Standing;
    const std::vector<Operand> one{{"Input"}};
    const std::vector<Operand> two{{"A"}, {"B"}};
    // clang-format off
    return {
        {"DotProduct", "", two, "dot($0, $1)", 1},
        {"CrossProduct", "", {{"A", 3}, {"B", 3}}, "cross($0, $1)", 3},
        {"Distance", "", two, "length($0 - $1)", 1},
        {"Length", "", one, "length($0)", 1},
        {"Normalize", "", {{"VectorInput"}}, "normalize($0)"},
        {"DeriveNormalZ", "", {{"InXY", 2}}, "NORMAL_OF($0)", 3},
        {"DDX", "", {{"Value"}}, "ddx($0)"},
        {"DDY", "", {{"Value"}}, "ddy($0)"},
        {"Desaturation", "", {{"Input", 3}, {"Fraction", 1, "1.0"}, {"", 3, ".LuminanceFactors"}},
         "lerp($0, (float3)dot($0, $2), (float3)$1)", 3},
        {"SphereMask", "Hardness", {{"A"}, {"B"}, {"Radius", 1, ".AttenuationRadius"}, {"Hardness", 1}},
         "saturate((1.0 - length($0 - $1) / max($2, 1e-5)) / max(1.0 - $3, 1e-5))", 1, assumed},
        {"SphereMask", "", {{"A"}, {"B"}, {"Radius", 1, ".AttenuationRadius"}, {"", 1, ".HardnessPercent"}},
         "saturate((1.0 - length($0 - $1) / max($2, 1e-5)) / max(1.0 - 0.01 * $3, 1e-5))", 1, assumed},
        {"RotateAboutAxis", "",
         {{"NormalizedRotationAxis", 3}, {"RotationAngle", 1}, {"PivotPoint", 3}, {"Position", 3}, {"", 1, ".Period"}},
         "SWUNG($3 - $2, $0, ANGLE($1, $4))", 3, assumed, {}, "the offset of a turn by 2 pi RotationAngle / Period"},
        {"Fresnel", "",
         {{"Normal", 3, "@normal"}, {"ExponentIn", 1, ".Exponent"}, {"BaseReflectFractionIn", 1, ".BaseReflectFraction"}},
         "lerp($2, 1.0, POWER(abs(1.0 - max(dot($0, CAMERA_VECTOR), 0.0)), $1))", 1, assumed, {},
         "lerp(BaseReflectFraction, 1, (1 - max(n.v, 0))^Exponent)"},
    };
    // clang-format on
}

/// Of time, place and the camera.
std::vector<Formula> surroundings_formulas() {
    using enum Standing;
    constexpr int any = shared_width;
    const std::vector<Operand> one{{"Input"}};
    const std::vector<Operand> panned{
        {"Coordinate", 2, "@uv"}, {"Time", 1, "@time"}, {"Speed", 2, ".SpeedX,SpeedY"}};
    // clang-format off
    return {
        {"Panner", "bFractionalPart=true", panned, "$0 + frac($1 * $2)", 2},
        {"Panner", "", panned, "$0 + $1 * $2", 2},
        {"Rotator", "", {{"Coordinate", 2, "@uv"}, {"Time", 1, "@time"}, {"", 2, ".CenterX,CenterY"}, {"", 1, ".Speed"}},
         "TURNED($0 - $2, $1 * $3) + $2", 2, assumed, {}, "a turn about its centre by Time * Speed radians"},
        {"BumpOffset", "",
         {{"Coordinate", 2, "@uv"}, {"Height", 1}, {"HeightRatioInput", 1, ".HeightRatio"}, {"", 1, ".ReferencePlane"}},
         "$0 + WORLD_TO_TANGENT(CAMERA_VECTOR).xy * $2 * ($1 - $3)", 2, assumed, {},
         "Coordinate + the tangent view vector * HeightRatio * (Height - ReferencePlane)"},
        {"Time", "bOverride_Period=true", {{"", 1, "@time"}, {"", 1, ".Period"}}, "$1 > 0.0 ? fmod($0, max($1, 1e-30)) : 0.0", 1},
        {"Time", "", {{"", 1, "@time"}}, "$0", 1},

        {"WorldPosition", "WorldPositionShaderOffset=WPT_CameraRelative", {}, "world_position - scene_camera_position", 3},
        {"WorldPosition", "WorldPositionShaderOffset=WPT_CameraRelativeNoOffsets", {}, "world_position - scene_camera_position", 3},
        {"WorldPosition", "", {}, "world_position", 3},
        {"LocalPosition", "", {}, "WORLD_TO_LOCAL(world_position - scene_pivot)", 3},
        {"PreSkinnedPosition", "", {}, "WORLD_TO_LOCAL(world_position - scene_pivot)", 3},
        {"PreSkinnedNormal", "", {}, "normalize(ALONG(vertex_normal, scene_axis_x, scene_axis_y, scene_axis_z))", 3},
        {"VertexNormalWS", "", {}, "vertex_normal", 3},
        {"VertexTangentWS", "", {}, "tangent", 3},
        {"PixelNormalWS", "", {{"", 3, "@normal"}}, "$0", 3},
        {"TwoSidedSign", "", {}, "side", 1},
        {"VertexInterpolator", "", one, "$0", any, assumed, {}, "its input, computed for each pixel"},
        {"ActorPositionWS", "", {}, "scene_pivot", 3},
        {"ObjectPositionWS", "", {}, "scene_bounds_centre", 3},
        {"ObjectBounds", "", {}, "scene_bounds_extent", 3, assumed, {}, "half the mesh's bounding box"},
        {"ObjectRadius", "", {}, "length(scene_bounds_extent)", 1, assumed, {}, "half its bounding box's diagonal"},
        {"ObjectOrientation", "", {}, "normalize(scene_axis_z)", 3},
        {"CameraPositionWS", "", {}, "scene_camera_position", 3},
        {"CameraVectorWS", "", {}, "CAMERA_VECTOR", 3},
        {"ReflectionVectorWS", "", {{"CustomWorldNormal", 3, "@normal"}}, "reflect(-CAMERA_VECTOR, $0)", 3},
        {"PixelDepth", "", {}, "CAMERA_DEPTH", 1},
        {"ScreenPosition", "", {}, "pixel.screen.xy / CAMERA_SIZE", 2},
        {"ViewSize", "", {}, "CAMERA_SIZE", 2},
        {"ViewProperty", "Property=MEVP_ViewSize", {}, "CAMERA_SIZE", 2},
        {"ViewProperty", "Property=MEVP_WorldSpaceViewPosition", {}, "scene_camera_position", 3},
        {"ViewProperty", "Property=MEVP_WorldSpaceCameraPosition", {}, "scene_camera_position", 3},
        {"ViewProperty", "Property=MEVP_RuntimeVirtualTextureOutputLevel", {}, "0.0", 1, unknown, {0, 32}},
        {"LandscapeVisibilityMask", "", {}, "1.0", 1, assumed, {}, "1, with no holes painted"},

        {"PerInstanceRandom", "", {}, "0.5", 1, unknown, {0, 1}},
        {"PerInstanceFadeAmount", "", {}, "1.0", 1, unknown, {0, 1}},
        {"ParticleColor", "", {}, "(float4)1.0", 4, unknown},
        {"DistanceToNearestSurface", "", {}, "1000.0", 1, unknown},
        {"DepthFade", "", {{"InOpacity", 1, "1.0"}}, "$0", 1, unknown},
    };
    // clang-format on
}

}  // namespace

std::span<const Formula> class_formulas() {
    static const std::vector<Formula> formulas = [] {
        std::vector<Formula> all = arithmetic_formulas();
        for (const std::vector<Formula>& more : {vector_formulas(), surroundings_formulas()})
            all.insert(all.end(), more.begin(), more.end());
        return all;
    }();
    return formulas;
}

}  // namespace gt::unreal
