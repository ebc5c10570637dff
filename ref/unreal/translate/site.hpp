#pragma once

#include "unreal/translate/walk.hpp"

namespace gt::unreal {

/// One step being translated, whose inputs have been.
class Site {
public:
    Site(Walk& its_walk, const Step& its_step);

    /// Each counts towards what the step depends on.
    Term take(const Link& link);
    std::optional<Term> input(std::string_view pin);  // By plain_name.
    Term depend(Term value);

    /// A line on the way to the node's own.
    Term helper(const std::string& name, Term value);

    void assume(const std::string& name, const std::string& formula);

    /// What the user's HLSL gives for it; or else a value that frames show as `shown`, and bounds as all of
    /// `range`, or of the user's own.
    Term unknown(const Term& shown, Range range = {}, const std::string& why = {});

    /// The function that it calls, or else its class.
    std::string subject() const;
    std::string output() const;

    /// The attribute, or the output, where a node gives several values.
    std::string part() const;

    const Asset& owner() const;

    Walk& walk;
    Script& script;
    const Step& step;
    const Node& node;
    const Properties& own;
    std::set<int> remarks, textures;
    std::string fade;  // Of the first input that has one.
};

/// The value of a step whose kind is `compute`.
Term computed(Site& site);

/// Each is for a family of classes, and gives nothing for any other.
std::optional<Term> by_formula(Site& site);
std::optional<Term> parameter_value(Site& site);
std::optional<Term> vector_value(Site& site);
std::optional<Term> texture_value(Site& site);
std::optional<Term> page_value(Site& site);
std::optional<Term> layer_value(Site& site);
std::optional<Term> custom_value(Site& site);

/// A call of the user's function for this node, if there is one; and what its first line should be.
std::optional<Term> supplied_value(Site& site);
std::string signature_for(Site& site, int width);

Term texture_coordinates(Site& site, double index);

/// "Time" or "VertexColor".
Term run_time_value(Site& site, const std::string& name);

/// False for an input that only a layer which is not painted needs.
bool is_on_painted_layer(const Script& script, const Step& step, const Link& input);

}  // namespace gt::unreal
