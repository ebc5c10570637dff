#include <fmt/core.h>

#include <algorithm>

#include "explain/diagnose/bindings/changes.hpp"

namespace gt {
namespace {

/// Makes changes to some samplers together.
class SamplerGroup {
public:
    SamplerGroup(const Slots& slots, std::span<const Slot<SamplerState>> members) : members_(members) {
        if (members.size() > 1) return;
        const auto texture = std::ranges::find(slots.textures, members[0].subject, &TextureSlot::subject);
        if (texture != slots.textures.end())
            textures_ = {static_cast<std::size_t>(texture - slots.textures.begin())};
    }

    Change change(const char* name, const std::string& how,
                  const std::function<void(SamplerState&)>& alter) const {
        Change made{{.name = name,
                     .symptom = fmt::format("{} is read {}",
                                            members_.size() > 1 ? "every texture" : members_[0].label, how),
                     .fix = "correct the engine's sampler, or the scene"},
                    [members = members_, alter](Scene& scene) {
                        for (const Slot<SamplerState>& slot : members) {
                            SamplerState state = slot.given;
                            alter(state);
                            slot.set(scene, state);
                        }
                    },
                    textures_};
        for (const Slot<SamplerState>& slot : members_) made.cause.subjects.push_back(slot.subject);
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
        const SamplerState& given = members_[0].given;
        for (const auto& [address, word] : {std::pair{Address::wrap, "wrap"},
                                            {Address::clamp, "clamp"},
                                            {Address::mirror, "mirror"},
                                            {Address::border, "border"}}) {
            if (members_.size() == 1 && address == given.address[0] && address == given.address[1]) continue;
            changes.push_back(change("texture-address", fmt::format("with the address mode {}", word),
                                     [mode = address](SamplerState& state) { state.address.fill(mode); }));
        }
        for (const auto& [filter, word] : {std::pair{Filter::point, "point"},
                                           {Filter::bilinear, "bilinear"},
                                           {Filter::trilinear, "trilinear"}}) {
            if (filter == given.filter) continue;
            changes.push_back(change("texture-filter", fmt::format("with a {} filter", word),
                                     [mode = filter](SamplerState& state) { state.filter = mode; }));
        }
        changes.push_back(
            change("texture-no-mips", "with no mips", [](SamplerState& state) { state.mips = false; }));
        changes.back().cause.fix = "generate its mips, and give its sampler a filter that uses them";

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
    std::span<const Slot<SamplerState>> members_;
    std::vector<std::size_t> textures_;
};

}  // namespace

std::vector<Change> sampler_changes(const Slots& slots) {
    std::vector<Change> changes;
    for (const Slot<SamplerState>& slot : slots.samplers) SamplerGroup(slots, {&slot, 1}).add_all(changes);
    if (slots.samplers.size() > 1) SamplerGroup(slots, slots.samplers).add_all(changes);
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
