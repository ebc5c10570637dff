#pragma once

#include <map>
#include <memory>
#include <vector>

#include "shader/program/builder.hpp"
#include "shader/program/spirv.hpp"

namespace gt::shader {

/// The scalars of a SPIR-V value, through its members, elements and columns.
using Value = std::vector<Register>;

/// One way through the program: where it is taken, and what each variable then holds.
struct State {
    Register guard = always;
    std::map<Id, std::shared_ptr<const Value>> variables;

    void set(Id id, Value value) { variables[id] = std::make_shared<const Value>(std::move(value)); }
};

/// Joins ways that exclude each other. Each `select` tests only the conditions in which they differ, so that
/// a condition they share, which a device may decide either way, does not mix them in the bounds.
/// A variable that one way lacks does not matter there.
State join_ways(Builder& builder, std::vector<State> states);

}  // namespace gt::shader
