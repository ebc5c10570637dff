#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "shader/program/builder.hpp"

namespace gt::shader {

/// The scalars of a SPIR-V value, through its members, elements and columns.
using Value = std::vector<Register>;

/// The place of one scalar of a variable.
using Cell = std::uint32_t;

/// What each cell holds. Copies share the parts of a tree in which they agree, so a branch costs only what it
/// changes, however many variables there are.
class Cells {
public:
    static constexpr Cell count = 1U << 24U;
    static constexpr Register empty = ~Register{0};

    Register operator[](Cell cell) const;
    void set(Cell cell, Register value);
    void clear(Cell first, Cell end);

    /// Calls visit(cell, ours, theirs) for each cell that is not empty here and that differs in `other`.
    void compare(const Cells& other, const std::function<void(Cell, Register, Register)>& visit) const;

private:
    struct Node;
    std::shared_ptr<Node> root_;
};

/// One way through the program: where it is taken, and what each variable then holds.
struct State {
    Register guard = always;
    Cells cells;
};

/// Joins ways that exclude each other. Each `select` tests only the conditions in which they differ, so that
/// a condition they share, which a device may decide either way, does not mix them in the bounds.
/// A cell that is empty on one way does not matter there.
State join_ways(Builder& builder, std::vector<State> states);

}  // namespace gt::shader
