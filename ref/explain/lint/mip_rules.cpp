#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "explain/lint/rules.hpp"
#include "explain/lint/sketch.hpp"

namespace gt {
namespace {

/// The game's own mips are blurred on purpose, so only each level's mean is held to level 0's. Averaging in
/// linear light in place of stored values moves the mean of ordinary terrain textures by well under this.
constexpr double tolerated_drift = 0.15;

Texel level_mean(const Texture& texture, int level) { return cell_means(texture, 1, 1, level)(0, 0); }

/// The stored levels side by side, colour above alpha, with a red bar over `marked`.
Image chain_picture(const Texture& texture, int marked) {
    const double levels = texture.stored_levels;
    return sketch({levels, 2}, [&](Vec2d uv) {
        const auto level = static_cast<int>(uv.x * levels);
        if (level == marked && uv.y < 0.1) return fault_red;
        const MipLevel& size = texture.texels.levels[static_cast<std::size_t>(level)];
        const Texel texel =
            texel_at(texture.texels, level, static_cast<int>((uv.x * levels - level) * size.width),
                     static_cast<int>(2 * uv.y * size.height) % size.height);
        return uv.y < 0.5 ? Rgb<double>{texel[0], texel[1], texel[2]}
                          : Rgb<double>{texel[3], texel[3], texel[3]};
    });
}

void mip_chain(const TexturePtr& texture, Findings& findings) {
    const std::string fix = "Save the texture again with a whole chain of mips made from its top level";
    const Texel top = level_mean(*texture, 0);
    for (int level = 1; level < texture->stored_levels; ++level) {
        const Texel mean = level_mean(*texture, level);
        std::size_t worst = 0;
        for (std::size_t c = 1; c < 4; ++c) {
            if (abs(mean[c] - top[c]) > abs(mean[worst] - top[worst])) worst = c;
        }
        if (abs(mean[worst] - top[worst]) <= tolerated_drift) continue;
        findings.push_back(
            {.rule = "broken-mip-chain",
             .place = fmt::format("{}, level {}", texture->name, level),
             .message = fmt::format("Channel {} averages {:.2f} here but {:.2f} at level 0, so the surface "
                                    "will change with distance",
                                    "RGBA"[worst], mean[worst], top[worst]),
             .size = abs(mean[worst] - top[worst]),
             .unit = "drift of the mean",
             .fix = fix,
             .picture = [texture, level] { return chain_picture(*texture, level); }});
        return;
    }

    const MipLevel& last = texture->texels.levels[static_cast<std::size_t>(texture->stored_levels - 1)];
    if (std::min(last.width, last.height) <= 4) return;  // Many tools stop at one compressed block.
    const auto missing = static_cast<int>(texture->texels.levels.size()) - texture->stored_levels;
    findings.push_back(
        {.rule = "broken-mip-chain",
         .place = fmt::format("{}, level {}", texture->name, texture->stored_levels),
         .message = fmt::format("The chain stops at {} x {}; the last {} levels are left to each loader "
                                "to make up or go without",
                                last.width, last.height, missing),
         .size = static_cast<double>(missing),
         .unit = "missing levels",
         .fix = fix});
}

}  // namespace

void lint_mips(const Scene& scene, Findings& findings) {
    const Terrain& terrain = scene.terrain;
    std::vector<TexturePtr> textures{terrain.masks[0], terrain.masks[1], terrain.map_normal, terrain.atlas,
                                     terrain.info};
    for (const Layer& layer : terrain.layers) {
        textures.insert(textures.end(),
                        {layer.albedo, layer.normal, layer.roughness.texture, layer.weight.texture});
    }
    for (const Mesh& mesh : scene.meshes)
        textures.insert(textures.end(), {mesh.base_color, mesh.normal, mesh.orm});

    std::set<const Texture*> seen;
    for (const TexturePtr& texture : textures) {
        if (texture && texture->stored_levels > 1 && seen.insert(texture.get()).second)
            mip_chain(texture, findings);
    }
}

}  // namespace gt
