#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "explain/wiring/finding.hpp"
#include "explain/wiring/flow.hpp"

namespace gt::wiring {

/// A live RVT sample.
struct Sample {
    Spot spot;
    const unreal::Node* node = nullptr;
    const unreal::Asset* owner = nullptr;
    std::set<std::string> outputs;  // Those in use.
};

/// A Divide of the height above the pages by a parameter.
struct FadeDivision {
    Spot divide, divisor;
    const unreal::Node* parameter = nullptr;
};

/// What a material draws into pages.
struct PageOutput {
    Spot spot;
    std::set<std::string> pins;  // Those wired.
    Space normal = Space::unknown;
    std::optional<Spot> normal_source;
    std::optional<Finding> flat_normal;  // A fault only if another material reads it.
};

/// All that a graph tells under one setting of its switches, so that instances with the same ones share it.
struct Survey {
    std::vector<Finding> findings;
    std::map<Space, std::vector<Finding>> normal_findings;  // By the space of the pages' normal.
    std::vector<Sample> samples;
    std::vector<FadeDivision> divisions;
    std::optional<PageOutput> output;
    std::set<std::string> named_pages;  // The RVT of every sample, live or not.
    bool is_landscape = false;
    bool has_layer_stack = false;
    std::vector<unreal::Found> missing;  // Functions.

    bool reads(const std::string& output_name) const;
};

/// `material.base` may be a function, whose inputs are then unknown. Throws InputError on a cycle.
Survey survey(unreal::Project& project, const unreal::Material& material);

/// Follows everything that a material's pins, or a function's outputs, depend on.
void follow_outputs(unreal::Circuit& circuit);

/// Faults on the way to a pin that takes a normal in `wanted` space, or in either if that is unknown.
/// `strict` counts a normal map that goes to a world-space pin as it is, which flat water does on purpose.
std::vector<Finding> check_normal(unreal::Circuit& circuit, Space pages, const unreal::Link& link,
                                  Space wanted, bool strict);

/// `circuit` draws pages, and `place` is an RVT output in it.
PageOutput check_output(unreal::Circuit& circuit, unreal::Place place, std::vector<Finding>& findings);

/// The rules that depend on an instance's RVTs and scalars. Adds the RVTs that are not found to `missing`.
std::vector<Finding> check_parameters(unreal::Project& project, const unreal::Material& material,
                                      const Survey& survey, std::vector<unreal::Found>& missing);

}  // namespace gt::wiring
