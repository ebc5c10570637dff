#include "unreal/translate/translate.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "unreal/node_classes.hpp"
#include "unreal/translate/walk.hpp"

namespace gt::unreal {
namespace {

/// An instance's override, or else the material's own.
Properties final_settings(Project& project, const Material& material) {
    Properties settings = material.base->graph.result()->properties;
    settings.values.emplace("OpacityMaskClipValue", 0.3333);
    for (const std::string key : {"BlendMode", "ShadingModel", "TwoSided", "OpacityMaskClipValue"}) {
        for (const Asset* at = material.asset; at != material.base;
             at = project.find(at->parent, *at).asset) {
            if (!at->settings.flag("BasePropertyOverrides.bOverride_" + key)) continue;
            const auto value = at->settings.values.find("BasePropertyOverrides." + key);
            if (value != at->settings.values.end()) {
                settings.values[key] = value->second;
            } else {
                settings.values[key] = key == "OpacityMaskClipValue" ? Value(0.3333) : Value(false);
            }
            break;
        }
    }
    return settings;
}

class Translator {
public:
    Translator(Project& project, const Material& material, const Setup& setup)
        : script_(project, material, setup),
          walk_(script_, setup.drawing),
          settings_(final_settings(project, material)) {}

    Translation run() {
        const bool pages = script_.setup.drawing == Drawing::pages;
        script_.out.two_sided = settings_.flag("TwoSided") && !script_.setup.landscape;
        write_inputs();
        pages ? write_pages() : write_surface();
        script_.out.missing = walk_.circuit().missing();
        for (const auto& [owner, node] : all_nodes(script_.project, script_.material)) {
            const std::string& name = node->properties.text("ParameterName");
            if (parameter_kind(*node) == ParameterKind::static_switch &&
                script_.disagreement(ParameterKind::static_switch, name))
                script_.remark(
                    {.name = fmt::format("each switch named \"{}\"", name), .text = "its own default"});
        }
        return finish();
    }

private:
    std::string define(const std::string& name, const std::string& code, int width,
                       const std::string& stage) {
        return script_.assign({code, width}, {.stage = stage, .variable = name}).code;
    }

    void give(const std::string& layer, const Term& value) {
        const auto location = static_cast<int>(script_.out.outputs.size());
        script_.out.outputs[location] = layer;
        targets_ += fmt::format("    {} {} : SV_Target{};\n", type_of(value.width), layer, location);
        stores_ += fmt::format("    targets.{} = {};\n", layer, value.code);
    }

    void leave_out(const std::string& what) {
        script_.remark({.kind = Remark::Kind::left_out, .name = what});
    }

    /// A landscape's frame is that of the built-in one.
    void write_inputs() {
        const bool landscape = script_.setup.landscape;
        define("world_position", "pixel.position", 3, "inputs");
        define("vertex_normal", landscape ? "normalize(pixel.normal)" : "pixel.normal", 3, "inputs");
        define("tangent",
               landscape ? "normalize(float3(vertex_normal.z, 0.0, -vertex_normal.x))" : "pixel.tangent", 3,
               "inputs");
        define("bitangent", landscape ? "cross(vertex_normal, tangent)" : "pixel.bitangent", 3, "inputs");
        define("uv", landscape ? "world_position.xy / scene_quad_size" : "pixel.uv", 2, "inputs");
        define("side", script_.out.two_sided ? "pixel.front ? 1.0 : -1.0" : "1.0", 1, "");
    }

    /// A pin of the material. All but the emissive colour are clamped, as Epic documents.
    Term pin(const std::string& attribute) {
        Term value = walk_.result(attribute);
        script_.reaches(value, attribute);
        if (attribute == "EmissiveColor") value.code = fmt::format("max({}, 0.0)", value.code);
        if (attribute != "EmissiveColor" && attribute != "OpacityMask")
            value.code = fmt::format("saturate({})", value.code);
        return script_.assign(value, walk_.line_of({0, script_.material.base->graph.result()}, attribute));
    }

    void write_surface() {
        const Term colour = pin("BaseColor");
        const Term normal = walk_.world_normal();
        script_.reaches(normal, "Normal");
        const Term roughness = pin("Roughness");
        give("lit", {write_light(colour.code, normal.code, roughness.code), 3});
        give("albedo", colour);
        give("normal", normal);
        give("roughness", roughness);
        if (!script_.setup.landscape)
            give("fade", {define("fade", colour.fade.empty() ? "0.0" : colour.fade, 1, "surface")});

        // Last, so that no texture is read after it.
        const std::string& mode = settings_.text("BlendMode");
        if (mode == "BLEND_Masked") {
            const std::string mask = pin("OpacityMask").code;
            script_.body.add(fmt::format("    clip({} - {});", mask,
                                         literal(settings_.number("OpacityMaskClipValue")).code));
        } else if (!mode.empty() && mode != "BLEND_Opaque") {
            leave_out("translucency");
        }

        Circuit& circuit = walk_.circuit();
        for (const std::string moves :
             {"WorldPositionOffset", "PixelDepthOffset", "Displacement", "WorldDisplacement"}) {
            const auto link = circuit.result(moves);
            if (link && circuit.steps()[circuit.origin(link->step)].kind == StepKind::compute &&
                is_set(link->step))
                leave_out(moves);
        }
    }

    /// Whether anything feeds it but unset attributes, and the alphas that mix those.
    bool is_set(int first) {
        std::set<int> seen;
        for (std::vector open{first}; !open.empty();) {
            const Step& step = walk_.circuit().steps()[open.back()];
            open.pop_back();
            if (step.attribute.empty()) return true;
            for (const Link& link : step.inputs) {
                const bool carries = !walk_.circuit().steps()[link.step].attribute.empty();
                if ((carries || step.kind == StepKind::pass) && seen.insert(link.step).second)
                    open.push_back(link.step);
            }
        }
        return false;
    }

    /// Default Lit as docs/rvt-blend.md has it, with the material's own metallic and specular.
    std::string write_light(const std::string& colour, const std::string& n, const std::string& roughness) {
        const std::string& model = settings_.text("ShadingModel");
        const auto line = [&](const std::string& name, int width, const std::string& code) {
            return define(name, code, width, "light");
        };
        std::string lit = pin("EmissiveColor").code;
        if (model != "MSM_Unlit") {
            if (!model.empty() && model != "MSM_DefaultLit") leave_out("the shading model " + model);
            const std::string metallic = pin("Metallic").code;
            const std::string specular = pin("Specular").code;
            const std::string occlusion = pin("AmbientOcclusion").code;
            line("view", 3, "CAMERA_VECTOR");
            line("halfway", 3, "normalize(view + scene_sun_direction)");
            line("n_dot_l", 1, fmt::format("saturate(dot({}, scene_sun_direction))", n));
            line("n_dot_v", 1, fmt::format("saturate(dot({}, view))", n));
            line("n_dot_h", 1, fmt::format("saturate(dot({}, halfway))", n));
            line("v_dot_h", 1, "saturate(dot(view, halfway))");
            line("rough", 1, fmt::format("max({}, 0.04)", roughness));
            line("alpha2", 1, "(rough * rough) * (rough * rough)");
            line("lobe", 1, "lerp(1.0, alpha2, n_dot_h * n_dot_h)");
            line("shadowing", 1, "(rough + 1.0) * (rough + 1.0) / 8.0");
            line("fresnel", 3,
                 fmt::format("lerp(lerp((float3)(0.08 * {}), {}, (float3){}), (float3)1.0, "
                             "(float3)exp2((-5.55473 * v_dot_h - 6.98316) * v_dot_h))",
                             specular, colour, metallic));
            line("specular", 3,
                 "fresnel * (alpha2 / (12.5663706144 * (lobe * lobe) * lerp(n_dot_v, 1.0, shadowing) * "
                 "lerp(n_dot_l, 1.0, shadowing)))");
            line("direct", 3,
                 fmt::format(
                     "({} * ((1.0 - {}) * 0.318309886184) + specular) * (scene_sun_irradiance * n_dot_l)",
                     colour, metallic));
            line("ambient", 3, fmt::format("{} * (scene_ambient * {})", colour, occlusion));
            lit += " + direct + ambient";
        }
        if (script_.setup.fog) {
            line("fog_clearness", 1,
                 "saturate((scene_fog_range.y - CAMERA_DEPTH) / (scene_fog_range.y - scene_fog_range.x))");
            lit = fmt::format("lerp(scene_fog_color, {}, (float3)fog_clearness)", lit);
        }
        return line("lit_colour", 3, lit);
    }

    void write_pages() {
        const std::optional<Place>& output = walk_.page_output();
        const auto written = [&](const std::string& name, const Term& usual) {
            const std::optional<Term> value = walk_.written(name);
            if (!value) return usual;
            script_.reaches(*value, name);
            return script_.assign(cast(*value, usual.width), walk_.line_of(*output, name));
        };
        if (!output)
            script_.remark(
                {.name = "with no Runtime Virtual Texture Output, each channel of a page", .text = "0"});
        give("albedo", written("BaseColor", attribute_default("BaseColor")));
        give("normal", written("Normal", output ? attribute_default("Normal") : literal({-1, -1, -1}, 3)));
        give("roughness", written("Roughness", literal(output ? 0.5 : 0)));
        const auto height = output ? walk_.circuit().follow(*output, "WorldHeight") : std::nullopt;
        if (output && !height) script_.remark({.name = "an unwired World Height", .text = "0"});
        // The rasterizer has the landscape's own height already.
        if (!height || !walk_.is_position(*height, "b"))
            give("page_height", written("WorldHeight", literal(output ? 0 : Range{}.low)));
        if (output && output->node->wired("Opacity") != nullptr) leave_out("the pages' Opacity");
    }

    Translation finish() {
        Listing all;
        all.add(material_library().at("custom.hlsl"));
        all.append(script_.functions);
        all.add(material_library().at("library.hlsl"));
        all.add(script_.setup.orthographic
                    ? "#define CAMERA_VECTOR (-scene_view[2].xyz)"
                    : "#define CAMERA_VECTOR normalize(scene_camera_position - world_position)");
        all.append(script_.declarations);
        all.add(fmt::format(R"(
struct Pixel {{
    float4 screen : SV_Position;
    float3 position : TEXCOORD0;
    float3 normal : TEXCOORD1;
    float3 tangent : TEXCOORD2;
    float3 bitangent : TEXCOORD3;
    float2 uv : TEXCOORD4;
{}}};

struct Targets {{
{}}};

Targets main(Pixel pixel) {{)",
                            script_.out.two_sided ? "    bool front : SV_IsFrontFace;\n" : "", targets_));
        all.append(script_.body);
        all.add(fmt::format("    Targets targets;\n{}    return targets;\n}}", stores_));
        script_.out.hlsl = all.text();
        script_.out.lines = all.nodes();
        return std::move(script_.out);
    }

    Script script_;
    Walk walk_;
    Properties settings_;
    std::string targets_, stores_;
};

}  // namespace

Translation translate(Project& project, const Material& material, const Setup& setup) {
    return Translator(project, material, setup).run();
}

}  // namespace gt::unreal
