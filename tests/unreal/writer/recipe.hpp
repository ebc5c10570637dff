#pragma once

#include <cstdint>

#include "unreal/writer/draft.hpp"

/// The published recipe of docs/rvt-blend.md, as assets.
namespace gt::test {

/// Each is the built-in fault of the same name, made in the graph.
enum class Mistake : std::uint8_t {
    none,
    landscape_normal_tangent,
    mesh_normal_tangent,
    output_normal_tangent,
    normal_not_renormalised,
    noise_ungated,
    colour_pages_empty,  // A stomped wire: the output's pin gets a constant 0.
};

/// The outputs of an RVT sample.
enum Page : std::uint8_t { page_colour, page_specular, page_roughness, page_normal, page_height };

struct Recipe {
    explicit Recipe(Mistake mistake = Mistake::none);

    /// Textures "Sand Albedo", "Sand Normal", "Sand Roughness" and the scalar "Sand Scale"; one layer,
    /// "Sand".
    Draft landscape{"Material", "/Game/M_Landscape"};

    /// Scalars "RVT_FadeStart", "RVT_FadeRange", "RVT_BlendNoiseTile" and "RVT_BlendNoiseStrength".
    Draft fade{"MaterialFunction", "/Game/MF_HeightFade"};

    /// Textures "Base Color", "Normal" and "ORM"; "RVT_Tint", "Roughness Value"; the switches "Occlusion" and
    /// "bUseLandscapeBlend", which are off.
    Draft cliff{"Material", "/Game/M_Cliff"};

    /// Switches the blend on.
    Draft instance;

    Draft surface_pages{"RuntimeVirtualTexture", "/Game/RVT_Surface"};
    Draft height_pages{"RuntimeVirtualTexture", "/Game/RVT_Height"};
    std::vector<Draft> textures;  // Settings, without pixels.

    void save(const std::filesystem::path& content, Engine engine = {}) const;

private:
    Out sample(Draft& material, const std::string& parameter, const std::string& asset,
               const Out& coordinates = {});
    void draft_landscape(Mistake mistake);
    void draft_fade(Mistake mistake);
    void draft_cliff(Mistake mistake);
};

/// sound/Content, and dark-base/Content with the landscape's normal left in tangent space.
void write_examples(const std::filesystem::path& folder);

}  // namespace gt::test
