#pragma once

#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "unreal/project.hpp"

namespace gt::unreal {

/// A material, or an instance with its ancestors.
struct Material {
    const Asset* asset = nullptr;  // The one asked for.
    const Asset* base = nullptr;   // The one with the graph.

    /// The first of a kind and name wins, letter case aside: put the user's own in front.
    std::vector<Parameter> overrides;

    /// Null if no instance sets it.
    const Value* override_of(ParameterKind kind, std::string_view name) const;

    /// A parameter node's override, else its default. A texture or RVT node, parameter or not, gives its
    /// Reference; a StaticBool its bool.
    Value value_of(const Node& node) const;
};

/// An instance's graph is in the engine, and so out of reach. With no parent it draws the engine's default.
struct ParentIsEpics : InputError {
    using InputError::InputError;
};

/// Throws InputError if it is no material or instance, if a parent is missing, or if parents form a cycle.
Material resolve_material(Project& project, const Asset& asset);

}  // namespace gt::unreal
