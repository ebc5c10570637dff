#include <fmt/core.h>

#include <algorithm>

#include "explain/diagnose/bindings/changes.hpp"
#include "explain/diagnose/wording.hpp"
#include "image/texels/texel_layout.hpp"

namespace gt {
namespace {

using Repaint = std::function<TexturePtr(const TexturePtr&)>;

/// The new textures are made only when the edit is applied.
SceneEdit repainting(const TextureSlot& slot, Repaint repaint) {
    return [&slot, repaint = std::move(repaint)](Scene& scene) {
        TextureBinding binding = slot.given;
        for (TexturePtr& slice : binding.slices) slice = repaint(slice);
        slot.set(scene, binding);
    };
}

SceneEdit green_flipped(const TextureSlot& slot) {
    return repainting(slot, [green = std::min(slot.given.swizzle[1], 3)](const TexturePtr& old) {
        return painted(old, [&](Texel& texel, int, int, int) { texel[green] = 1 - texel[green]; });
    });
}

/// A built-in material has no swizzle, so its texels are put in that order.
SceneEdit read_in_order(const TextureSlot& slot, std::string_view order) {
    TextureBinding binding = slot.given;
    for (std::size_t c = 0; c < 4; ++c)
        binding.swizzle[c] = slot.given.swizzle[std::string_view("RGBA").find(order[c])];
    if (!slot.built_in) return slot.with(binding);
    return repainting(slot, [from = binding.swizzle](const TexturePtr& old) {
        return painted(old, [&](Texel& t, int, int, int) {
            t = {t[from[0]], t[from[1]], t[from[2]], t[from[3]]};
        });
    });
}

/// Makes changes to some textures together.
class TextureGroup {
public:
    TextureGroup(const Slots& slots, SlotGroup group) : slots_(&slots), group_(std::move(group)) {}

    void add_all(std::vector<Change>& changes) const {
        const TextureSlot& first = slots_->textures[group_.members[0]];
        const bool alone = group_.members.size() == 1;
        const auto is_constant = [&](std::size_t t) { return slots_->textures[t].is_constant(); };
        if (!std::ranges::all_of(group_.members, is_constant)) changes.push_back(curve(first));
        // Layers and meshes have a switch for their green.
        if (!first.built_in || first.kind == "map") {
            changes.push_back(change("texture-green-flipped", " has its green flipped",
                                     "flip it on import, or in the shader", green_flipped));
        }
        // The first four are those of file formats and of packed normals.
        constexpr std::array orders{"BGRA", "ARGB", "ABGR", "AGBR", "GRBA", "RBGA", "RABG", "RGAB", "GBAR"};
        for (const char* order : std::span(orders).first(alone && !first.built_in ? orders.size() : 4)) {
            changes.push_back(change(
                first.kind == "mask" ? "mask-channels-swapped" : "texture-channels-swapped",
                fmt::format(" is read as {}", order), "upload it in the order RGBA, or correct the swizzle",
                [&](const TextureSlot& slot) { return read_in_order(slot, order); }));
        }
        // After those, so that a tie goes to the order: a mask with empty channels can read as a constant.
        for (const Texel& value : {Texel{0, 0, 0, 1}, {0, 0, 0, 0}, {1, 1, 1, 1}, {0.5, 0.5, 1, 1}}) {
            changes.push_back(change("texture-unbound", " reads as the constant " + number_list(value),
                                     "bind it, and check its name and slot",
                                     [&](const TextureSlot& slot) { return slot.filled(value); }));
        }
        if (alone) add_slice_swaps(first, changes);
    }

private:
    Change change(const char* name, const std::string& what, std::string fix,
                  const std::function<SceneEdit(const TextureSlot&)>& edit_of) const {
        std::vector<SceneEdit> edits;
        for (const std::size_t t : group_.members) edits.push_back(edit_of(slots_->textures[t]));
        return {{.name = name,
                 .symptom = group_.label + what,
                 .fix = std::move(fix),
                 .subjects = group_.subjects},
                in_turn(std::move(edits)),
                group_.members};
    }

    Change curve(const TextureSlot& first) const {
        const bool decoded = first.given.slices[0]->srgb;
        const auto form = [&](bool new_mips) {
            return change(
                "texture-srgb", decoded ? " is not decoded as sRGB" : " is decoded as sRGB",
                fmt::format("switch its sRGB flag {}, or correct the scene", decoded ? "on" : "off"),
                [=](const TextureSlot& slot) {
                    return repainting(slot,
                                      [=](const TexturePtr& old) { return with_other_curve(old, new_mips); });
                });
        };
        Change made = form(false);
        made.finer = {form(true)};
        return made;
    }

    void add_slice_swaps(const TextureSlot& slot, std::vector<Change>& changes) const {
        constexpr std::size_t most_slices = 8;
        for (std::size_t b = 1; b < std::min(slot.given.slices.size(), most_slices); ++b) {
            for (std::size_t a = 0; a < b; ++a) {
                TextureBinding binding = slot.given;
                std::swap(binding.slices[a], binding.slices[b]);
                changes.push_back(
                    change("textures-swapped", fmt::format("'s slices {} and {} are swapped", a, b),
                           "correct their order", [&](const TextureSlot&) { return slot.with(binding); }));
            }
        }
    }

    const Slots* slots_;
    SlotGroup group_;
};

}  // namespace

TexturePtr painted(const TexturePtr& texture, const std::function<void(Texel&, int, int, int)>& paint) {
    if (texture->is_constant()) {
        Texel value = texture->low;
        paint(value, 0, 0, 0);
        return constant_texture(value);
    }
    const Texels& old = texture->texels;
    Texels texels{.format = is_block_format(old.format) ? TexelFormat::rgba8 : old.format};
    for (int level = 0; level < texture->stored_levels; ++level) {
        append_level(texels, old.levels[level].width, old.levels[level].height, [&](int x, int y) {
            Texel value = texel_at(old, level, x, y);
            paint(value, level, x, y);
            return value;
        });
    }
    return make_texture(texture->name, std::move(texels), texture->srgb, texture->chain);
}

Cause swap_cause(const std::string& a, const std::string& b, const std::string& labels) {
    return {.name = "textures-swapped",
            .symptom = labels + " are swapped",
            .fix = "bind each to the other's slot",
            .subjects = {a, b}};
}

std::vector<Change> texture_changes(const Slots& slots) {
    std::vector<Change> changes;
    for (const SlotGroup& group : groups_of(slots.textures)) TextureGroup(slots, group).add_all(changes);
    for (std::size_t t = 0; t < slots.textures.size(); ++t) {
        const TextureSlot& slot = slots.textures[t];
        for (std::size_t u = 0; u < t; ++u) {
            const TextureSlot& other = slots.textures[u];
            if (other.kind != slot.kind || other.given.slices == slot.given.slices) continue;
            const Cause cause = swap_cause(other.subject, slot.subject, other.label + " and " + slot.label);
            Change change{cause, in_turn({slot.with(other.given), other.with(slot.given)}), {u, t}};
            const auto own = std::ranges::find(slots.samplers, std::optional(t), &SamplerSlot::texture);
            const auto its = std::ranges::find(slots.samplers, std::optional(u), &SamplerSlot::texture);
            if (own != slots.samplers.end() && its != slots.samplers.end())
                change.finer = {
                    {cause, in_turn({change.edit, own->with(its->given), its->with(own->given)})}};
            changes.push_back(std::move(change));
        }
    }
    return changes;
}

}  // namespace gt
