#include "unreal/writer/recipe.hpp"

namespace gt::test {

Recipe::Recipe(Mistake mistake) {
    surface_pages.fields["MaterialType"] = "BaseColor_Normal_Roughness";
    height_pages.fields["MaterialType"] = "WorldHeight";
    draft_landscape(mistake);
    draft_fade(mistake);
    draft_cliff(mistake);
    instance = instance_of(cliff, "/Game/MI_Cliff");
    instance.override_parameter("bUseLandscapeBlend", true);
}

/// The asset's suffix says what it holds: _D colour, _N a normal, else data.
Out Recipe::sample(Draft& material, const std::string& parameter, const std::string& asset,
                   const Out& coordinates) {
    Draft& texture = textures.emplace_back(Draft{"Texture2D", "/Game/Textures/" + asset});
    Fields node{{"ParameterName", parameter}, {"Texture", texture.reference()}, {"Coordinates", coordinates}};
    if (!asset.ends_with("_D")) {
        const bool is_normal = asset.ends_with("_N");
        texture.fields = {{"SRGB", false}, {"CompressionSettings", is_normal ? "TC_Normalmap" : "TC_Masks"}};
        node["SamplerType"] = is_normal ? "SAMPLERTYPE_Normal" : "SAMPLERTYPE_Masks";
    }
    return material.add("TextureSampleParameter2D", std::move(node));
}

void Recipe::draft_landscape(Mistake mistake) {
    Draft& m = landscape;
    const Out position = m.add("WorldPosition");
    const Out ground = m.add("ComponentMask", {{"Input", position}, {"R", true}, {"G", true}});
    const Out uv = m.add("Divide", {{"A", ground}, {"B", m.scalar("Sand Scale", 500)}});
    const auto layers = [&](const Out& sand) {
        return m.add("LandscapeLayerBlend", {{"Layers[0].LayerName", "Sand"},
                                             {"Layers[0].BlendType", "LB_WeightBlend"},
                                             {"Layers[0].LayerInput", sand}});
    };
    const Out colour = layers(sample(m, "Sand Albedo", "T_Sand_D", uv).take("rgb"));
    const Out roughness = layers(sample(m, "Sand Roughness", "T_Sand_R", uv).at(1).take("r"));
    const Out normal =
        m.add("Normalize", {{"VectorInput", layers(sample(m, "Sand Normal", "T_Sand_N", uv).take("rgb"))}});
    const Out world_normal = m.add("Transform", {{"Input", normal}});
    const Out height = m.add("ComponentMask", {{"Input", position}, {"B", true}});
    const Out page_albedo = mistake == Mistake::colour_pages_empty ? m.add("Constant3Vector") : colour;
    m.add("RuntimeVirtualTextureOutput",
          {{"BaseColor", page_albedo},
           {"Roughness", roughness},
           {"Normal", mistake == Mistake::landscape_normal_tangent ? normal : world_normal},
           {"WorldHeight", height},
           {"MaterialExpressionEditorX", 0},
           {"MaterialExpressionEditorY", 288}});
    m.fields = {{"BaseColor", colour}, {"Roughness", roughness}, {"Normal", normal}};
}

void Recipe::draft_fade(Mistake mistake) {
    Draft& m = fade;
    const Out position = m.add("WorldPosition");
    const Out z = m.add("ComponentMask", {{"Input", position}, {"B", true}});
    const Out pages = m.add("RuntimeVirtualTextureSample",
                            {{"VirtualTexture", height_pages.reference()}, {"MaterialType", "WorldHeight"}});
    const Out above = m.add("Subtract", {{"A", z}, {"B", pages.at(page_height)}});
    const Out past = m.add("Subtract", {{"A", above}, {"B", m.scalar("RVT_FadeStart", 5)}});
    const Out ramp = m.add("Divide", {{"A", past}, {"B", m.scalar("RVT_FadeRange", 200)}});
    const Out rock = m.add("Saturate", {{"Input", ramp}});
    const Out mask = m.add("OneMinus", {{"Input", rock}});

    const Out where = m.add("Multiply", {{"A", position}, {"B", m.scalar("RVT_BlendNoiseTile", 0.005)}});
    const Out noise = m.add("Noise", {{"Position", where}, {"Levels", 1}, {"bTurbulence", false}});
    const Out dither = m.add("Multiply", {{"A", noise}, {"B", m.scalar("RVT_BlendNoiseStrength", 0.6)}});
    const Out hump = m.add("Multiply", {{"A", mask}, {"B", rock}});
    const Out gate = m.add("Multiply", {{"A", hump}, {"ConstB", 4.0}});
    const Out gated = m.add("Multiply", {{"A", dither}, {"B", gate}});
    const Out sum = m.add("Add", {{"A", mask}, {"B", mistake == Mistake::noise_ungated ? dither : gated}});
    m.output("Fade", m.add("Saturate", {{"Input", sum}}));
}

void Recipe::draft_cliff(Mistake mistake) {
    Draft& m = cliff;
    const Out colour = sample(m, "Base Color", "T_Cliff_D").take("rgb");
    const Out orm = sample(m, "ORM", "T_Cliff_ORM");
    const Out roughness =
        m.add("Multiply", {{"A", orm.at(2).take("g")}, {"B", m.scalar("Roughness Value", 1)}});
    const Out detail = sample(m, "Normal", "T_Cliff_N").take("rgb");
    const Out turned = m.add("Transform", {{"Input", detail}});
    const Out normal =
        m.add("Normalize", {{"VectorInput", mistake == Mistake::mesh_normal_tangent ? detail : turned}});
    const Out pages = m.add("RuntimeVirtualTextureSample", {{"VirtualTexture", surface_pages.reference()},
                                                            {"MaterialType", "BaseColor_Normal_Roughness"}});
    const Out share = m.call(fade, {});
    const auto blended = [&](const Out& own, Page page) {
        return m.add("LinearInterpolate", {{"A", own}, {"B", pages.at(page)}, {"Alpha", share}});
    };
    const auto either = [&](const std::string& name, const Out& on, const Out& off) {
        return m.add("StaticSwitchParameter", {{"ParameterName", name}, {"A", on}, {"B", off}});
    };
    const Out mixed_colour = blended(colour, page_colour);
    const Out tint = m.add("VectorParameter",
                           {{"ParameterName", "RVT_Tint"}, {"DefaultValue", unreal::Vector{1, 1, 1, 1}}});
    const Out tinted = m.add("Multiply", {{"A", mixed_colour}, {"B", tint.take("rgb")}});
    const Out mixed_roughness = blended(roughness, page_roughness);
    const Out mixed_normal = blended(normal, page_normal);
    const Out unit = m.add("Normalize", {{"VectorInput", mixed_normal}});
    const std::string blend = "bUseLandscapeBlend";
    m.fields["BaseColor"] = either(blend, tinted, colour);
    m.fields["Roughness"] = either(blend, mixed_roughness, roughness);
    m.fields["Normal"] =
        either(blend, mistake == Mistake::normal_not_renormalised ? mixed_normal : unit, normal);
    m.fields["AmbientOcclusion"] = either("Occlusion", orm.at(1).take("r"), m.add("Constant", {{"R", 1.0}}));
    if (mistake != Mistake::output_normal_tangent) m.fields["bTangentSpaceNormal"] = false;
}

void Recipe::save(const std::filesystem::path& content, Engine engine) const {
    for (const Draft* draft : {&landscape, &fade, &cliff, &instance, &surface_pages, &height_pages})
        draft->save(content, engine);
    for (const Draft& texture : textures) texture.save(content, engine);
}

void write_examples(const std::filesystem::path& folder) {
    Recipe().save(folder / "sound/Content");
    Recipe(Mistake::landscape_normal_tangent).save(folder / "dark-base/Content");
}

}  // namespace gt::test
