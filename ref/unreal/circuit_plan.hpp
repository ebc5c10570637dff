#pragma once

#include "unreal/circuit.hpp"

namespace gt::unreal {

struct Circuit::Plan {
    struct Input {
        const Pin* pin = nullptr;
        Request source;
    };
    StepKind kind = StepKind::compute;
    std::vector<Input> inputs;
    std::string attribute;  // Whose default an unset step has, if that was not asked for by name.
};

/// Decides what one node needs in order to give one value.
class Circuit::Planner {
public:
    explicit Planner(Circuit& circuit) : circuit_(circuit) {}

    Plan plan(const Request& request);
    Request source_of(int scope, const Pin& pin, std::string_view attribute) const;

private:
    Plan pass(int scope, const Pin* pin, std::string_view attribute) const;
    Plan compute(const Request& request);
    std::optional<Plan> through_switch(const Request& request);
    std::optional<Plan> through_attributes(const Request& request) const;
    std::optional<Plan> into_function(const Request& request);
    Plan out_of_function(const Request& request) const;
    std::optional<bool> decide(const Request& request);
    bool carries_attributes(Request request);

    Circuit& circuit_;
};

}  // namespace gt::unreal
