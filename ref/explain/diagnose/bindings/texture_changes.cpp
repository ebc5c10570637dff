#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "explain/diagnose/bindings/changes.hpp"
#include "explain/diagnose/wording.hpp"

namespace gt {
namespace {

using Repaint = std::function<TexturePtr(const TexturePtr&)>;

Cause texture_cause(const char* name, const std::string& subject, std::string symptom, std::string fix) {
    return {.name = name, .symptom = std::move(symptom), .fix = std::move(fix), .subjects = {subject}};
}

/// With `paint(texel, level, x, y)` applied to the levels of its file. Blocks become 8-bit texels.
TexturePtr painted(const TexturePtr& texture, const std::function<void(Texel&, int, int, int)>& paint) {
    if (texture->is_constant()) {
        Texel value = texture->low;
        paint(value, 0, 0, 0);
        return constant_texture(value);
    }
    const Texels& old = texture->texels;
    Texels texels{.format = is_block_format(old.format) ? TexelFormat::rgba8 : old.format};
    for (int level = 0; level < texture->stored_levels; ++level) {
        const int width = old.levels[level].width;
        texels.levels.push_back({width, old.levels[level].height, texels.bytes.size()});
        std::vector<Texel> row(width);
        for (int y = 0; y < old.levels[level].height; ++y) {
            for (int x = 0; x < width; ++x) paint(row[x] = texel_at(old, level, x, y), level, x, y);
            const Texels encoded = encode_texels(texels.format, width, 1, row);
            texels.bytes.insert(texels.bytes.end(), encoded.bytes.begin(), encoded.bytes.end());
        }
    }
    return make_texture(texture->name, std::move(texels), texture->srgb);
}

/// An engine may make the mips before it is told of the curve, or after.
TexturePtr with_other_curve(const TexturePtr& texture, bool new_mips) {
    if (texture->is_constant()) return texture;
    Texels texels = texture->texels;
    const auto stored = static_cast<std::size_t>(texture->stored_levels);
    if (new_mips && stored < texels.levels.size()) {
        texels.bytes.resize(texels.levels[stored].offset);
        texels.levels.resize(stored);
    }
    return make_texture(texture->name, std::move(texels), !texture->srgb);
}

/// The new textures are made only when the edit is applied.
SceneEdit repainting(const TextureSlot& slot, Repaint repaint) {
    return [&slot, repaint = std::move(repaint)](Scene& scene) {
        TextureBinding binding = slot.given;
        for (TexturePtr& slice : binding.slices) slice = repaint(slice);
        slot.set(scene, binding);
    };
}

SceneEdit in_turn(std::vector<SceneEdit> edits) {
    return [edits = std::move(edits)](Scene& scene) {
        for (const SceneEdit& edit : edits) edit(scene);
    };
}

Change curve_change(const Slots& slots, const std::vector<std::size_t>& which, const std::string& label) {
    const bool decoded = slots.textures[which[0]].given.slices[0]->srgb;
    Change change{
        {.name = "texture-srgb",
         .symptom = fmt::format("{} is {} as sRGB", label, decoded ? "not decoded" : "decoded"),
         .fix = fmt::format("switch its sRGB flag {}, or correct the scene", decoded ? "on" : "off")},
        {},
        which};
    std::array<std::vector<SceneEdit>, 2> edits;
    for (const std::size_t t : which) {
        change.cause.subjects.push_back(slots.textures[t].subject);
        for (const bool new_mips : {false, true}) {
            edits[new_mips ? 1 : 0].push_back(repainting(
                slots.textures[t], [=](const TexturePtr& old) { return with_other_curve(old, new_mips); }));
        }
    }
    change.edit = in_turn(edits[0]);
    change.finer = {{change.cause, in_turn(edits[1])}};
    return change;
}

void add_own_changes(const TextureSlot& slot, std::size_t index, std::vector<Change>& changes) {
    const auto add = [&](const char* name, const std::string& what, const char* fix, SceneEdit edit) {
        changes.push_back(
            {texture_cause(name, slot.subject, slot.label + what, fix), std::move(edit), {index}});
    };
    for (const Texel& value : {Texel{0, 0, 0, 1}, {0, 0, 0, 0}, {1, 1, 1, 1}, {0.5, 0.5, 1, 1}}) {
        add("texture-unbound", " reads as the constant " + number_list(value),
            "bind it, and check its name and slot",
            repainting(slot, [value](const TexturePtr&) { return constant_texture(value); }));
    }
    if (slot.built_in) return;
    add("texture-green-flipped", "'s green is flipped", "flip it on import, or in the shader",
        repainting(slot, [green = slot.given.swizzle[1]](const TexturePtr& old) {
            return painted(old, [&](Texel& texel, int, int, int) { texel[green] = 1 - texel[green]; });
        }));
    for (const std::string_view order :
         {"BGRA", "GRBA", "RBGA", "AGBR", "RABG", "RGAB", "ARGB", "ABGR", "GBAR"}) {
        TextureBinding binding = slot.given;
        for (std::size_t c = 0; c < 4; ++c)
            binding.swizzle[c] = slot.given.swizzle[std::string_view("RGBA").find(order[c])];
        add("texture-channels-swapped", fmt::format("'s channels are read as {}", order),
            "upload it in the order RGBA, or correct the swizzle", slot.with(binding));
    }
    constexpr std::size_t most_slices = 8;
    for (std::size_t b = 1; b < std::min(slot.given.slices.size(), most_slices); ++b) {
        for (std::size_t a = 0; a < b; ++a) {
            TextureBinding binding = slot.given;
            std::swap(binding.slices[a], binding.slices[b]);
            add("textures-swapped", fmt::format("'s slices {} and {} are swapped", a, b),
                "correct their order", slot.with(binding));
        }
    }
}

Cause swap_cause(const std::string& a, const std::string& b, const std::string& labels) {
    return {.name = "textures-swapped",
            .symptom = labels + " are swapped",
            .fix = "bind each to the other's slot",
            .subjects = {a, b}};
}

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

}  // namespace

std::vector<Change> texture_changes(const Slots& slots) {
    std::vector<Change> changes;
    std::map<std::string, std::vector<std::size_t>>
        families;  // An array of samplers, or all layers' albedos.
    for (std::size_t t = 0; t < slots.textures.size(); ++t) {
        const TextureSlot& slot = slots.textures[t];
        changes.push_back(curve_change(slots, {t}, slot.label));
        add_own_changes(slot, t, changes);
        if (slot.subject.starts_with("layer ")) families["layer's " + slot.kind].push_back(t);
        if (slot.subject.ends_with(']'))
            families["texture of " + slot.subject.substr(0, slot.subject.rfind('['))].push_back(t);
        for (std::size_t u = 0; u < t; ++u) {
            const TextureSlot& other = slots.textures[u];
            if (other.kind != slot.kind || other.given.slices == slot.given.slices) continue;
            const Cause cause = swap_cause(other.subject, slot.subject, other.label + " and " + slot.label);
            Change change{cause, in_turn({slot.with(other.given), other.with(slot.given)}), {u, t}};
            const auto own = std::ranges::find(slots.samplers, slot.subject, &Slot<SamplerState>::subject);
            const auto its = std::ranges::find(slots.samplers, other.subject, &Slot<SamplerState>::subject);
            if (own != slots.samplers.end() && its != slots.samplers.end())
                change.finer = {
                    {cause, in_turn({change.edit, own->with(its->given), its->with(own->given)})}};
            changes.push_back(std::move(change));
        }
    }
    for (const auto& [name, members] : families) {
        if (members.size() > 1) changes.push_back(curve_change(slots, members, "every " + name));
    }
    return changes;
}

std::vector<Change> layer_changes(const Scene& scene, const Slots& slots, bool thorough) {
    std::vector<Change> changes;
    if (!scene.terrain.shader.empty()) return changes;
    const auto textures_of = [&](std::initializer_list<std::size_t> layers) {
        std::vector<std::size_t> textures;
        for (std::size_t t = 0; t < slots.textures.size(); ++t) {
            for (const std::size_t j : layers) {
                if (slots.textures[t].subject == fmt::format("layer {}", j)) textures.push_back(t);
            }
        }
        return textures;
    };
    std::vector<std::size_t> all(scene.terrain.layers.size());
    std::iota(all.begin(), all.end(), 0);
    changes.push_back(green_change(all, "the landscape", {}));
    for (const std::size_t i : all) {
        if (all.size() > 1)
            changes.push_back(green_change({i}, fmt::format("layer {}", i), textures_of({i})));
        for (const std::size_t j : all) {
            if (i < j) add_layer_pair(i, j, textures_of({i, j}), changes);
            if (i != j && thorough) add_borrowed_height(i, j, textures_of({i}), changes);
        }
    }
    for (const int anisotropy : {1, 2, 4, 8, 16}) {
        if (anisotropy == scene.anisotropy) continue;
        changes.push_back({{.name = "anisotropy",
                            .symptom = fmt::format("textures are read with an anisotropy of {}", anisotropy),
                            .fix = "set it alike in the engine and in the scene's [sampler]"},
                           [anisotropy](Scene& edited) { edited.anisotropy = anisotropy; }});
    }
    return changes;
}

}  // namespace gt
