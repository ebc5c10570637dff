#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "shader/compile/spirv_code.hpp"
#include "shader/program/program.hpp"

/// A valid SPIR-V module, cut into its functions and blocks.
namespace gt::shader {

using compile::Id;

struct Statement : compile::Instruction {
    Place place;

    std::string name() const;

    /// It does something, on the line that it is given.
    bool runs() const;
};

struct Block {
    std::vector<Statement> body;
    Statement exit;
    std::vector<std::pair<Id, Id>> cases;  // Of a switch: each literal and its label.
    Id merge = 0;                          // If it heads a branch or a loop.
    Id next_iteration = 0;                 // If it heads a loop: its continue target.
    Place place;                           // Of a loop's head.
};

struct Function {
    struct Result {
        Id id, type;
        bool is_variable;
    };
    std::vector<Id> parameters;
    Id first_block = 0;
    std::vector<Result> results;  // Of all its statements.
};

struct Spirv {
    Spirv(compile::SpirvCode code, const std::string& main_file);

    std::string name_of(Id id) const;
    bool has(Id id, spv::Decoration decoration) const { return index.decoration(id, decoration).has_value(); }
    std::optional<spv::BuiltIn> built_in(Id id, int member = compile::SpirvIndex::whole) const;

    /// Those that have a statement that runs, in order.
    std::vector<Place> lines() const;

    compile::SpirvIndex index;

    std::vector<Statement> globals;  // Types, constants and variables, in order.
    std::map<Id, Function> functions;
    std::map<Id, Block> blocks;
    Id entry = 0;
    bool embedded = false;  // Its source is GLSL ES.
    std::set<spv::ExecutionMode> modes;
    std::set<std::string, std::less<>> low_precision;  // The names of GLSL's lowp variables.

    std::unordered_set<Id> used_in_other_blocks;
    std::unordered_map<Id, Id> only_value;  // Of a variable, if just one statement may write to it; else 0.
    std::vector<std::string> files;
};

}  // namespace gt::shader
