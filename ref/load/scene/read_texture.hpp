#pragma once

#include "load/assets.hpp"
#include "load/generate/generate_paint.hpp"
#include "scene/scene.hpp"

namespace gt {

/// What a texture is for. It decides sRGB decoding, a constant's missing alpha, and what a generator gives.
enum class Slot { colour, normal, orm, roughness, height, weight, mask0, mask1, info, data };

/// Reads the four ways to give a texture: a path, a file table, a constant and a generator.
class TextureReader {
public:
    /// Generators that follow the terrain read the scene's ground and sun, which must be final.
    TextureReader(Assets& assets, const Scene& scene) : assets_(assets), scene_(scene) {}

    /// Each returns `fallback` if the setting is not given.
    TexturePtr texture(const Setting& setting, Slot slot, TexturePtr fallback = nullptr);
    TextureChannel channel(const Setting& setting, Slot slot, TextureChannel fallback = {});

    /// All the images of a path or a file table.
    FileSlices slices(const Setting& setting, const TextureReading& reading);

    const Scene& scene() const { return scene_; }
    Assets& assets() { return assets_; }
    bool srgb_colours() const { return scene_.terrain.technique.family == Family::landscape; }

private:
    template <class Read>
    auto with_file(const Setting& setting, TextureReading reading, const Read& read);
    TexturePtr from_file(const Setting& setting, Slot slot);
    TexturePtr from_material(const Setting& setting, Slot slot);
    TexturePtr from_terrain(const Setting& setting, Slot slot);

    Assets& assets_;
    const Scene& scene_;
    OnceCache<Relief> relief_;
};

/// 0 to 3, from "r", "g", "b" or "a".
int read_channel_name(const Setting& name, int fallback);

/// Whether a normal map is OpenGL-style, from "down" or "up".
bool read_green_up(const Setting& name, bool fallback);

/// Refuses a scene whose generators pass limits::generated_texels, before any of them runs.
void check_generated_texels(const Setting& root);

}  // namespace gt
