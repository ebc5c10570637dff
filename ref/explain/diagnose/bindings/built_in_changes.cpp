#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/lists.hpp"
#include "explain/diagnose/advice.hpp"
#include "explain/diagnose/bindings/changes.hpp"
#include "scene/draw.hpp"

namespace gt {
namespace {

TexturePtr with_alpha_of(const TexturePtr& texture, const TexturePtr& other) {
    if (texture->is_constant() && !other->is_constant()) {
        return painted(
            other, [&](Texel& texel, int, int, int) { std::copy_n(texture->low.begin(), 3, texel.begin()); });
    }
    return painted(texture, [&](Texel& texel, int level, int x, int y) {
        if (other->is_constant()) {
            texel[3] = other->low[3];
            return;
        }
        const MipLevel& own = texture->texels.levels[level];
        const std::vector<MipLevel>& levels = other->texels.levels;
        const auto like =
            std::ranges::find_if(levels, [&](const MipLevel& l) { return l.width <= own.width; });
        texel[3] = texel_at(other->texels, static_cast<int>(like - levels.begin()),
                            x * like->width / own.width, y * like->height / own.height)[3];
    });
}

void add_layer_pair(std::size_t i, std::size_t j, const std::vector<std::size_t>& textures,
                    std::vector<Change>& changes) {
    // Their paint stays. Their tiling may go with them or not.
    for (const bool scales : {false, true}) {
        const auto edit = [=](Scene& scene) {
            Layer& a = scene.terrain.layers[i];
            Layer& b = scene.terrain.layers[j];
            std::swap(a, b);
            std::swap(a.weight, b.weight);
            std::swap(a.blend, b.blend);
            if (scales) return;
            std::swap(a.scale, b.scale);
            std::swap(a.normal_scale, b.normal_scale);
        };
        changes.push_back({swap_cause(fmt::format("layer {}", i), fmt::format("layer {}", j),
                                      fmt::format("layers {} and {}", i, j)),
                           edit, textures});
    }
}

void add_borrowed_height(std::size_t i, std::size_t j, const std::vector<std::size_t>& textures,
                         std::vector<Change>& changes) {
    const Cause cause{.name = "layer-height-swapped",
                      .symptom = fmt::format("layer {} is blended by layer {}'s height", i, j),
                      .fix = "give it its own height",
                      .subjects = {fmt::format("layer {}", i), fmt::format("layer {}", j)}};
    const auto borrow = [=](TexturePtr Layer::*map) {
        return [=](Scene& scene) {
            std::vector<Layer>& layers = scene.terrain.layers;
            layers[i].*map = with_alpha_of(layers[i].*map, layers[j].*map);
        };
    };
    changes.push_back({cause,
                       borrow(&Layer::albedo),
                       textures,
                       {{cause, in_turn({borrow(&Layer::albedo), borrow(&Layer::normal)})}}});
}

Change green_change(const std::vector<std::size_t>& layers, const std::string& owner,
                    std::vector<std::size_t> textures) {
    Change change{
        {.name = "texture-green-flipped",
         .symptom = owner + "'s green is flipped",
         .fix = "flip the normal maps' green or the bitangent, or correct normal_green in the scene"},
        [layers](Scene& scene) {
            for (const std::size_t j : layers)
                scene.terrain.layers[j].green_up = !scene.terrain.layers[j].green_up;
        },
        std::move(textures)};
    for (const std::size_t j : layers) change.cause.subjects.push_back(fmt::format("layer {}", j));
    return change;
}

void add_layer_changes(const Scene& scene, const Slots& slots, bool thorough, std::vector<Change>& changes) {
    const auto textures_of = [&](std::initializer_list<std::size_t> layers) {
        std::vector<std::size_t> textures;
        for (std::size_t t = 0; t < slots.textures.size(); ++t) {
            for (const std::size_t j : layers) {
                if (slots.textures[t].subject == fmt::format("layer {}", j)) textures.push_back(t);
            }
        }
        return textures;
    };
    std::vector<std::size_t> all(kernel_layers(scene).size());
    std::iota(all.begin(), all.end(), 0);
    if (!all.empty()) changes.push_back(green_change(all, "the landscape", {}));
    for (const std::size_t i : all) {
        if (all.size() > 1)
            changes.push_back(green_change({i}, fmt::format("layer {}", i), textures_of({i})));
        for (const std::size_t j : all) {
            if (i < j) add_layer_pair(i, j, textures_of({i, j}), changes);
            if (i != j && thorough) add_borrowed_height(i, j, textures_of({i}), changes);
        }
    }
}

/// What a technique's name decides.
void add_technique_changes(const Technique& given, std::vector<Change>& changes) {
    Change range{cause_of(Fault::mask_half_range, {"mask 0", "mask 1"}), [](Scene& scene) {
                     scene.terrain.technique.half_range = !scene.terrain.technique.half_range;
                 }};
    if (given.half_range) {
        range.cause.symptom = "the whole of each mask's range is used";
        range.cause.fix = "read the masks as sat(2m - 1), as this technique does";
    }
    changes.push_back(range);
    for (const int step : {1, 2}) {
        const int mode = (given.macrotexture_mode + step) % 3;
        changes.push_back({cause_of(Fault::macrotexture_mode, {"macrotexture_mode"}),
                           [mode](Scene& scene) { scene.terrain.technique.macrotexture_mode = mode; }});
        changes.back().cause.symptom += fmt::format(" ({})", mode);
    }
}

/// Of each mesh, and of all.
void add_mesh_greens(const Scene& scene, const Slots& slots, std::vector<Change>& changes) {
    const auto add = [&](const std::vector<std::string>& names) {
        Change change{cause_of(Fault::normal_green_flipped, names), [names](Scene& edited) {
                          for (Mesh& mesh : edited.meshes)
                              mesh.green_up = mesh.green_up != (std::ranges::count(names, mesh.name) > 0);
                      }};
        for (std::size_t t = 0; t < slots.textures.size(); ++t) {
            if (std::ranges::count(names, slots.textures[t].subject) > 0) change.textures.push_back(t);
        }
        changes.push_back(std::move(change));
    };
    std::vector<std::string> all;
    for (const int index : kernel_meshes(scene)) {
        const Mesh& mesh = scene.meshes[index];
        if (std::ranges::count(all, mesh.name) > 0) continue;
        all.push_back(mesh.name);
        add({mesh.name});
    }
    if (all.size() > 1) add(all);
}

}  // namespace

std::vector<Change> built_in_changes(const Scene& scene, const Slots& slots, bool thorough) {
    std::vector<Change> changes;
    add_mesh_greens(scene, slots, changes);
    add_layer_changes(scene, slots, thorough, changes);
    // A technique is how the masks are read.
    if (contains(slots.textures, "mask", &TextureSlot::kind))
        add_technique_changes(scene.terrain.technique, changes);
    return changes;
}

}  // namespace gt
