#pragma once

#include <functional>
#include <string>
#include <vector>

#include "scene/scene.hpp"

/// All that an engine hands to a material, built in or the user's, as things that can be read and set.
namespace gt {

using SceneEdit = std::function<void(Scene&)>;

template <class Value>
struct Slot {
    std::string subject;  // As in Cause.
    std::string label;    // For sentences: the subject, or "layer 2's albedo".
    Value given;
    std::function<void(Scene&, const Value&)> set;

    SceneEdit with(Value value) const {
        return [assign = set, value = std::move(value)](Scene& scene) { assign(scene, value); };
    }
};

/// Setting one leaves its sampler alone.
struct TextureSlot : Slot<TextureBinding> {
    std::string kind;  // Only those of one kind can be mistaken for each other.
    bool built_in = false;
};

struct NumberSlot : Slot<std::vector<double>> {
    std::string key;
    ScalarType type = ScalarType::real;
    std::size_t rows = 1, columns = 1;  // Of each element.
};

struct Slots {
    std::vector<TextureSlot> textures;
    std::vector<Slot<SamplerState>> samplers;  // A texture's own has its subject.
    std::vector<NumberSlot> numbers;
    std::vector<Slot<InputBinding>> inputs;
};

/// A name is one slot in all the passes and meshes that are drawn by one file.
Slots slots_of(const Scene& scene);

}  // namespace gt
