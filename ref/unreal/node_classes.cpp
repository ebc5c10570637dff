#include "unreal/node_classes.hpp"

#include <fmt/core.h>

#include <map>

namespace gt::unreal {
namespace {

using namespace std::string_literals;

/// Only what differs from the rule: a class is titled by its name, and a property that is not stored is 0.
/// The defaults are derived: public files never store these values, and do store others. Some are assumed:
/// ConstA of Subtract and Divide, ConstB of Min, the RVT's sizes, and those of rare classes.
struct NodeClass {
    std::string_view title;
    std::vector<std::pair<std::string, Value>> defaults;
};

const NodeClass* class_of(std::string_view type) {
    static const std::map<std::string_view, NodeClass> classes{
        {"Add", {"", {{"ConstA", 0.0}, {"ConstB", 1.0}}}},
        {"AppendVector", {"Append"}},
        {"BlendMaterialAttributes", {"", {{"PixelAttributeBlendType", "Blend"s}}}},
        {"BumpOffset", {"", {{"HeightRatio", double{0.05F}}, {"ReferencePlane", 0.5}}}},
        {"CameraPositionWS", {"Camera Position"}},
        {"CameraVectorWS", {"Camera Vector"}},
        {"Clamp", {"", {{"MinDefault", 0.0}, {"MaxDefault", 1.0}}}},
        {"Constant", {"", {{"R", 0.0}}}},
        {"Constant2Vector", {"", {{"R", 0.0}, {"G", 0.0}}}},
        {"Constant3Vector", {"", {{"Constant", Vector{}}}}},
        {"Constant4Vector", {"", {{"Constant", Vector{}}}}},
        {"ConstantBiasScale", {"", {{"Bias", 1.0}, {"Scale", 0.5}}}},
        {"Cosine", {"", {{"Period", 1.0}}}},
        {"CrossProduct", {"Cross"}},
        {"Custom", {"", {{"OutputType", "CMOT_Float3"s}, {"Description", "Custom"s}}}},
        {"Desaturation", {"", {{"LuminanceFactors", Vector{0.3F, 0.59F, 0.11F, 0}}}}},
        {"Divide", {"", {{"ConstA", 1.0}, {"ConstB", 2.0}}}},
        {"DotProduct", {"Dot"}},
        {"Fresnel", {"", {{"Exponent", 5.0}, {"BaseReflectFraction", double{0.04F}}}}},
        {"FunctionInput",
         {"",
          {{"InputName", "In"s},
           {"InputType", "FunctionInput_Vector3"s},
           {"PreviewValue", Vector{0, 0, 0, 1}}}}},
        {"FunctionOutput", {"", {{"OutputName", "Result"s}}}},
        {"If", {"", {{"EqualsThreshold", double{0.00001F}}}}},
        {"LandscapeLayerBlend", {"Landscape Layer Blend"}},
        {"LandscapeLayerCoords", {"LandscapeCoords"}},
        {"LinearInterpolate", {"Lerp", {{"ConstA", 0.0}, {"ConstB", 1.0}, {"ConstAlpha", 0.5}}}},
        {"Material", {"", {{"bTangentSpaceNormal", true}, {"bUseMaterialAttributes", false}}}},
        {"MaterialLayerOutput", {"", {{"OutputName", "Result"s}}}},
        {"Max", {"", {{"ConstA", 0.0}, {"ConstB", 1.0}}}},
        {"Min", {"", {{"ConstA", 0.0}, {"ConstB", 1.0}}}},
        {"Multiply", {"", {{"ConstA", 0.0}, {"ConstB", 1.0}}}},
        {"Noise",
         {"",
          {{"Scale", 1.0},
           {"OutputMin", -1.0},
           {"OutputMax", 1.0},
           {"Levels", 6.0},
           {"LevelScale", 2.0},
           {"bTurbulence", true}}}},
        {"OneMinus", {"1-x"}},
        {"Power", {"", {{"ConstExponent", 2.0}}}},
        {"RotateAboutAxis", {"", {{"Period", 1.0}}}},
        {"Rotator", {"", {{"CenterX", 0.5}, {"CenterY", 0.5}, {"Speed", 0.25}}}},
        {"RuntimeVirtualTexture",
         {"",
          {{"MaterialType", "BaseColor_Normal_Specular"s},
           {"TileCount", 8.0},
           {"TileSize", 2.0},
           {"TileBorderSize", 2.0}}}},
        {"RuntimeVirtualTextureOutput", {"Runtime Virtual Texture Output"}},
        {"RuntimeVirtualTextureSample", {"Runtime Virtual Texture Sample", {{"MaterialType", "BaseColor"s}}}},
        {"RuntimeVirtualTextureSampleParameter", {"", {{"MaterialType", "BaseColor"s}}}},
        {"ScalarParameter", {"", {{"DefaultValue", 0.0}}}},
        {"Sine", {"", {{"Period", 1.0}}}},
        {"SmoothStep", {"", {{"ConstMin", 0.0}, {"ConstMax", 1.0}}}},
        {"SphereMask", {"", {{"AttenuationRadius", 256.0}, {"HardnessPercent", 100.0}}}},
        {"SquareRoot", {"Sqrt"}},
        {"StaticBool", {"Static Bool", {{"Value", false}}}},
        {"StaticBoolParameter", {"", {{"DefaultValue", false}}}},
        {"StaticSwitch", {"Switch"}},
        {"StaticSwitchParameter", {"", {{"DefaultValue", false}}}},
        {"Step", {"", {{"ConstY", 0.0}, {"ConstX", 1.0}}}},
        {"Subtract", {"", {{"ConstA", 1.0}, {"ConstB", 1.0}}}},
        {"Tangent", {"", {{"Period", 1.0}}}},
        {"Texture2D",
         {"",
          {{"SRGB", true},
           {"AddressX", "TA_Wrap"s},
           {"AddressY", "TA_Wrap"s},
           {"CompressionSettings", "TC_Default"s}}}},
        {"TextureCoordinate", {"", {{"UTiling", 1.0}, {"VTiling", 1.0}}}},
        {"TextureObject", {"Texture Object"}},
        {"TextureSample", {"Texture Sample"}},
        {"Transform",
         {"", {{"TransformSourceType", "TRANSFORMSOURCE_Tangent"s}, {"TransformType", "TRANSFORM_World"s}}}},
        {"VectorParameter", {"", {{"DefaultValue", Vector{}}}}},
        {"VertexColor", {"Vertex Color"}},
        {"WorldPosition", {"Absolute World Position"}},
    };
    const auto found = classes.find(type);
    return found == classes.end() ? nullptr : &found->second;
}

bool is_texture_node(std::string_view type) {
    return type.starts_with("TextureSample") || type.starts_with("TextureObject");
}

std::string after_underscore(const std::string& enumerator) {
    return enumerator.substr(enumerator.find('_') + 1);
}

std::string numbers_title(const Vector& values, int count) {
    std::string title;
    for (int i = 0; i < count; ++i) title += fmt::format("{}{:.3g}", i == 0 ? "" : ",", values[i]);
    return title;
}

/// The outputs of BreakMaterialAttributes. 4.25 inserted two, and 5.0 removed two.
std::vector<std::string> broken_attributes(const Asset& owner) {
    std::vector<std::string> names{"BaseColor",
                                   "Metallic",
                                   "Specular",
                                   "Roughness",
                                   "Anisotropy",
                                   "EmissiveColor",
                                   "Opacity",
                                   "OpacityMask",
                                   "Normal",
                                   "Tangent",
                                   "WorldPositionOffset",
                                   "WorldDisplacement",
                                   "TessellationMultiplier",
                                   "SubsurfaceColor",
                                   "ClearCoat",
                                   "ClearCoatRoughness",
                                   "AmbientOcclusion",
                                   "Refraction"};
    for (int i = 0; i < 8; ++i) names.push_back(element("CustomizedUVs", i));
    names.insert(names.end(), {"PixelDepthOffset", "ShadingModel", "Displacement"});
    const auto drop = [&](std::string_view a, std::string_view b) {
        std::erase_if(names, [&](const std::string& name) { return name == a || name == b; });
    };
    if (owner.engine_major >= 5) drop("WorldDisplacement", "TessellationMultiplier");
    if (owner.engine_major == 4 && owner.engine_minor < 25) drop("Anisotropy", "Tangent");
    return names;
}

}  // namespace

std::string node_title(const Node& node) {
    const Properties& own = node.properties;
    const std::string& type = node.type;
    if (type == "LandscapeLayerSample") return fmt::format("Sample '{}'", own.text("ParameterName"));
    if (type == "LandscapeLayerWeight") return fmt::format("Layer '{}'", own.text("ParameterName"));
    if (!own.text("ParameterName").empty()) return own.text("ParameterName");
    if (type == "MaterialFunctionCall") {
        const std::string& function = own.reference("MaterialFunction");
        return function.empty() ? "Unspecified Function" : asset_name(function);
    }
    if (type == "FunctionInput")
        return fmt::format("Input {} ({})", own.text("InputName"), after_underscore(own.text("InputType")));
    if (type == "FunctionOutput" || type == "MaterialLayerOutput") return "Output " + own.text("OutputName");
    if (type == "NamedRerouteDeclaration" && own.has("Name")) return own.text("Name");
    if (type == "Transform") {
        return fmt::format("TransformVector ({} to {})", after_underscore(own.text("TransformSourceType")),
                           after_underscore(own.text("TransformType")));
    }
    if (type == "ComponentMask") {
        std::string title = "Mask (";
        for (const char* channel : {"R", "G", "B", "A"})
            if (own.flag(channel)) title += fmt::format(" {}", channel);
        return title + " )";
    }
    if (type == "TextureCoordinate") return fmt::format("TexCoord[{}]", own.number("CoordinateIndex"));
    if (type == "Custom") return own.text("Description");
    if (type == "Constant") return numbers_title({own.number("R")}, 1);
    if (type == "Constant2Vector") return numbers_title({own.number("R"), own.number("G")}, 2);
    if (type == "Constant3Vector") return numbers_title(own.vector("Constant"), 3);
    if (type == "Constant4Vector") return numbers_title(own.vector("Constant"), 4);
    const NodeClass* known = class_of(type);
    return known && !known->title.empty() ? std::string(known->title) : type;
}

std::string output_name(const Asset& owner, const Node& node, int output) {
    const auto pick = [&](const std::vector<std::string>& names) {
        return output < std::ssize(names) ? names[output] : fmt::format("output {}", output);
    };
    if (is_page_sample(node))
        return pick(
            {"BaseColor", "Specular", "Roughness", "Normal", "WorldHeight", "Mask", "Displacement", "Mask4"});
    if (node.type == "BreakMaterialAttributes") return pick(broken_attributes(owner));
    if (node.type == "GetMaterialAttributes") {
        return output == 0 ? "MaterialAttributes"
                           : attribute_name(node.properties.text(element("AttributeGetTypes", output - 1)));
    }
    if (node.type == "MaterialFunctionCall") {
        const std::string& name =
            node.properties.text(element("FunctionOutputs", output, "Output.OutputName"));
        return name.empty() || name == "None" ? "Result" : name;
    }
    if (node.type == "Custom" && output > 0)
        return node.properties.text(element("AdditionalOutputs", output - 1, "OutputName"));
    return {};
}

std::string attribute_name(std::string_view guid) {
    static const std::map<std::string_view, std::string_view> names{
        {"69B8D336", "BaseColor"},        {"57C3A161", "Metallic"},
        {"9FDAB399", "Specular"},         {"D1DD967C", "Roughness"},
        {"0FA2821A", "Normal"},           {"B769B54D", "EmissiveColor"},
        {"B8F50FBA", "Opacity"},          {"679FFB17", "OpacityMask"},
        {"E8EBD0AD", "AmbientOcclusion"}, {"F905F895", "WorldPositionOffset"},
        {"199A7166", "Displacement"}};
    const std::string_view start = guid.substr(0, 8);
    const auto found = names.find(start);
    return std::string(found == names.end() ? start : found->second);
}

bool is_page_sample(const Node& node) { return node.type.starts_with("RuntimeVirtualTextureSample"); }

std::string channels_flagged(const Properties& own) {
    std::string channels;
    for (std::size_t c = 0; c < 4; ++c) {
        if (own.flag(std::string(1, "RGBA"[c]))) channels += "rgba"[c];
    }
    return channels;
}

std::optional<ParameterKind> parameter_kind(const Node& node) {
    const std::string& type = node.type;
    if (type == "ScalarParameter" || type == "CurveAtlasRowParameter") return ParameterKind::scalar;
    if (type == "VectorParameter" || type == "ChannelMaskParameter") return ParameterKind::vector;
    if (type == "StaticSwitchParameter" || type == "StaticBoolParameter") return ParameterKind::static_switch;
    if (type == "StaticComponentMaskParameter") return ParameterKind::mask;
    if (type == "RuntimeVirtualTextureSampleParameter") return ParameterKind::virtual_texture;
    if (is_texture_node(type) && type.find("Parameter") != std::string::npos) return ParameterKind::texture;
    return std::nullopt;
}

void fill_defaults(std::string_view type, Properties& properties) {
    if (is_texture_node(type)) properties.values.emplace("SamplerType", "SAMPLERTYPE_Color"s);
    if (const NodeClass* known = class_of(type))
        properties.values.insert(known->defaults.begin(), known->defaults.end());
}

}  // namespace gt::unreal
