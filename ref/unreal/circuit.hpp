#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "unreal/material.hpp"

namespace gt::unreal {

/// The material's own graph (scope 0), or one call of a function.
struct Scope {
    const Asset* asset = nullptr;
    int parent = -1;
    const Node* call = nullptr;  // In the parent's graph.
};

/// A pin, and the step that feeds it.
struct Link {
    const Pin* pin = nullptr;  // Take `pin->wire.mask` of the step's value. Null for a call's result.
    int step = -1;
};

enum class StepKind : std::uint8_t {
    /// The node's own formula over its wired pins. If `attribute` is set, this is BlendMaterialAttributes, a
    /// landscape layer node or the like, and its inputs that carry attributes give that one. A
    /// MaterialFunctionCall is of a function that we do not have: Epic's, or one of `missing`.
    compute,
    /// Its one input, unchanged: a reroute, a decided switch, a call, a function's input or output, or an
    /// attribute on its way through. A FunctionInput casts it to "InputType".
    pass,
    /// Nothing is wired on the way that was taken. With `attribute` set it has that attribute's default. A
    /// FunctionInput has its "PreviewValue". Anything else would not compile in Unreal.
    unset,
};

/// One value that one node gives in one scope.
struct Step {
    StepKind kind = StepKind::compute;
    int scope = 0;
    const Node* node = nullptr;
    int output = 0;            // 0 unless the output has an output_name; the others differ by mask alone.
    std::string attribute;     // Where the output carries material attributes: the one that this step is.
    std::vector<Link> inputs;  // Wired pins only. Each is an earlier step.

    /// By the pin's name, else its label. Null if unwired.
    const Link* input(std::string_view pin) const;
};

/// A node in a scope.
struct Place {
    int scope = 0;
    const Node* node = nullptr;
};

enum class Drawing : std::uint8_t { surface, pages };  // Decides RuntimeVirtualTextureReplace.

/// A material as it runs: functions opened, static switches decided, attributes taken apart. It grows as pins
/// are followed, so it holds only live nodes. Following throws InputError on a cycle, or past the limits.
class Circuit {
public:
    Circuit(Project& project, Material material, Drawing drawing);

    /// What feeds the material's "BaseColor", "Normal" and so on, through "MaterialAttributes" if it uses
    /// them. Nothing if that pin is unwired.
    std::optional<Link> result(std::string_view attribute);

    /// What feeds a pin of any node. Give `attribute` if the pin takes material attributes.
    std::optional<Link> follow(Place place, std::string_view pin, std::string_view attribute = {});

    /// The nodes of a type, live or not, in the material and in every function that it calls: for
    /// "RuntimeVirtualTextureOutput", to which no wire leads.
    std::vector<Place> find_all(std::string_view type);

    /// The first step up from `step` that is not a pass.
    int origin(int step) const;

    /// The calls down to a node, and its name:
    /// "MaterialExpressionMaterialFunctionCall_2/MaterialExpressionAdd_0".
    std::string node_path(Place place) const;

    const Material& material() const { return material_; }
    const std::deque<Step>& steps() const { return steps_; }
    const std::vector<Scope>& scopes() const { return scopes_; }

    /// A message for each of the project's own functions that was needed and not found.
    const std::vector<std::string>& missing() const { return missing_; }

private:
    struct Request {
        int scope = 0;
        const Node* node = nullptr;
        int output = 0;
        std::string attribute;
        auto key() const { return std::tuple(scope, node, output, attribute); }
    };
    struct Plan;
    class Planner;

    int step_for(const Request& request);
    std::optional<int> enter(Place call);
    [[noreturn]] void fail(Place place, std::string_view problem) const;

    Project& project_;
    Material material_;
    Drawing drawing_;
    int recursion_ = 0;
    std::deque<Step> steps_;
    std::vector<Scope> scopes_;
    std::vector<std::string> missing_;
    std::map<std::tuple<int, const Node*, int, std::string>, int> known_;
    std::map<std::pair<int, const Node*>, std::optional<int>> calls_;
};

}  // namespace gt::unreal
