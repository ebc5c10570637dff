#include <fmt/core.h>

#include <algorithm>

#include "explain/diagnose/bindings/changes.hpp"

namespace gt {
namespace {

/// Makes changes to some samplers together.
class SamplerGroup {
public:
    SamplerGroup(const Slots& slots, SlotGroup group) : slots_(&slots), group_(std::move(group)) {}

    Change change(const char* name, const std::string& how,
                  const std::function<void(SamplerState&)>& alter) const {
        Change made{{.name = name,
                     .symptom = fmt::format("{} is read {}", group_.label, how),
                     .fix = "correct the engine's sampler, or the scene",
                     .subjects = group_.subjects}};
        std::vector<SceneEdit> edits;
        for (const std::size_t i : group_.members) {
            const SamplerSlot& slot = slots_->samplers[i];
            SamplerState state = slot.given;
            alter(state);
            edits.push_back(slot.with(state));
            if (slot.texture) made.textures.push_back(*slot.texture);
        }
        if (made.textures.size() < edits.size()) made.textures.clear();
        made.edit = in_turn(std::move(edits));
        return made;
    }

    Change bias(double levels) const {
        return change("lod-bias", fmt::format("with a level bias of {:+.3g}", levels),
                      [levels](SamplerState& state) { state.lod_bias += levels; });
    }

    Change anisotropy(int most) const {
        return change("anisotropy", fmt::format("with an anisotropy of {}", most),
                      [most](SamplerState& state) { state.anisotropy = most; });
    }

    void add_all(std::vector<Change>& changes) const {
        const SamplerSlot& first = slots_->samplers[group_.members[0]];
        const SamplerState& given = first.given;
        for (std::size_t k = 0; k < address_words.size(); ++k) {
            const auto mode = static_cast<Address>(k);
            const auto has_it = [&](std::size_t i) {
                const SamplerState& state = slots_->samplers[i].given;
                return state.address[0] == mode && state.address[1] == mode;
            };
            if (std::ranges::all_of(group_.members, has_it) || (first.built_in && mode == Address::border))
                continue;
            changes.push_back(change("texture-address",
                                     fmt::format("with the address mode {}", address_words[k]),
                                     [mode](SamplerState& state) { state.address.fill(mode); }));
        }
        for (std::size_t k = 0; k < filter_words.size(); ++k) {
            if (static_cast<Filter>(k) == given.filter) continue;
            changes.push_back(change("texture-filter", fmt::format("with a {} filter", filter_words[k]),
                                     [k](SamplerState& state) { state.filter = static_cast<Filter>(k); }));
        }
        changes.push_back(
            change("texture-no-mips", "with no mips", [](SamplerState& state) { state.mips = false; }));
        changes.back().cause.fix = "generate its mips, and give its sampler a filter that uses them";

        const auto is_of_array = [&](std::size_t i) {
            const std::optional<std::size_t> texture = slots_->samplers[i].texture;
            const TextureShape shape = texture ? slots_->textures[*texture].given.shape : TextureShape::flat;
            return shape == TextureShape::array || shape == TextureShape::cube_array;
        };
        if (std::ranges::any_of(group_.members, is_of_array)) {
            changes.push_back(change("layer-truncated", "with its layer rounded down, not to the nearest",
                                     [](SamplerState& state) { state.truncates_layer = true; }));
            changes.back().cause.fix = "round the layer before the read, since some translators truncate it";
        }

        for (const double sign : {-1.0, 1.0}) {
            Change& slight = changes.emplace_back(bias(0.4 * sign));
            for (const double levels : {0.1, 0.2, 0.25, 0.3, 0.5, 0.6, 0.7, 0.75, 0.8})
                slight.finer.push_back(bias(levels * sign));
            Change& large = changes.emplace_back(bias(1.5 * sign));
            for (const double levels : {0.9, 1.0, 1.1, 1.25, 1.4, 1.6, 1.75, 1.9, 2.0, 2.25, 2.5, 3.0, 4.0})
                large.finer.push_back(bias(levels * sign));
        }
        Change& usual = changes.emplace_back(anisotropy(given.anisotropy == 1 ? 4 : 1));
        for (const int most : {2, 4, 8, 16}) usual.finer.push_back(anisotropy(most));
    }

private:
    const Slots* slots_;
    SlotGroup group_;
};

}  // namespace

std::vector<Change> sampler_changes(const Slots& slots) {
    std::vector<Change> changes;
    for (const SlotGroup& group : groups_of(slots.samplers)) SamplerGroup(slots, group).add_all(changes);
    return changes;
}

std::vector<Change> input_changes(const Slots& slots) {
    std::vector<Change> changes;
    for (const Slot<InputBinding>& slot : slots.inputs) {
        const auto add = [&](const char* name, const std::string& symptom, const SceneEdit& edit) {
            changes.push_back({{.name = name,
                                .symptom = symptom,
                                .fix = "correct what the vertex stage hands on, or `inputs` in the scene",
                                .subjects = {slot.subject}},
                               edit});
        };
        add("input-unbound", slot.label + " is (0, 0, 0, 1)", slot.with({}));
        for (const auto& [a, b] : {std::pair{0, 1}, {0, 2}, {1, 2}}) {
            InputBinding binding = slot.given;
            std::swap(binding.swizzle[a], binding.swizzle[b]);
            add("input-swizzled", fmt::format("{}'s {} and {} are swapped", slot.label, "xyz"[a], "xyz"[b]),
                slot.with(binding));
        }
        for (const Slot<InputBinding>* other = slots.inputs.data(); other != &slot; ++other) {
            add("inputs-swapped", fmt::format("{} and {} are swapped", other->label, slot.label),
                [&slot, other](Scene& scene) {
                    slot.set(scene, other->given);
                    other->set(scene, slot.given);
                });
            changes.back().cause.subjects = {other->subject, slot.subject};
        }
    }
    return changes;
}

}  // namespace gt
