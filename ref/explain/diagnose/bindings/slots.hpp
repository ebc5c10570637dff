#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/lists.hpp"
#include "scene/scene.hpp"

/// All that an engine hands to a material, built in or the user's, as things that can be read and set.
namespace gt {

using SceneEdit = std::function<void(Scene&)>;

SceneEdit in_turn(std::vector<SceneEdit> edits);

template <class Value>
struct Slot {
    std::string subject;  // As in Cause.
    std::string label;    // For sentences: the subject, or "layer 2's albedo".
    Value given;
    std::function<void(Scene&, const Value&)> set;
    std::vector<std::string> families;  // Labels of those that one slip may befall together.
    bool built_in = false;

    SceneEdit with(Value value) const {
        return [assign = set, value = std::move(value)](Scene& scene) { assign(scene, value); };
    }
};

/// Setting one leaves its sampler alone.
struct TextureSlot : Slot<TextureBinding> {
    std::string kind;  // Only those of one kind can be mistaken for each other.

    SceneEdit filled(const Texel& value) const;
    bool is_constant() const { return std::ranges::all_of(given.slices, &Texture::is_constant); }
};

struct SamplerSlot : Slot<SamplerState> {
    std::optional<std::size_t> texture;  // In Slots::textures, if it is a texture's own.
};

struct NumberSlot : Slot<std::vector<double>> {
    std::string key;
    ScalarType type = ScalarType::real;
    std::size_t rows = 1, columns = 1;  // Of each element.
};

struct Slots {
    std::vector<TextureSlot> textures;
    std::vector<SamplerSlot> samplers;
    std::vector<NumberSlot> numbers;
    std::vector<Slot<InputBinding>> inputs;
};

/// A name is one slot in all the passes and meshes that one file draws with one value for it.
Slots slots_of(const Scene& scene);

struct SlotGroup {
    std::string label;
    std::vector<std::size_t> members;
    std::vector<std::string> subjects;
};

/// Each slot alone, and then each family.
template <class AnySlot>
std::vector<SlotGroup> groups_of(const std::vector<AnySlot>& slots) {
    std::vector<SlotGroup> groups;
    std::map<std::string, SlotGroup> families;
    for (std::size_t i = 0; i < slots.size(); ++i) {
        groups.push_back({slots[i].label, {i}, {slots[i].subject}});
        for (const std::string& label : slots[i].families) {
            SlotGroup& family = families.try_emplace(label, SlotGroup{label}).first->second;
            family.members.push_back(i);
            add_once(family.subjects, slots[i].subject);
        }
    }
    for (const auto& [label, family] : families) {
        if (std::ranges::count(groups, family.members, &SlotGroup::members) == 0) groups.push_back(family);
    }
    return groups;
}

}  // namespace gt
