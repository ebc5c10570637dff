#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "shader/compile/spirv_code.hpp"
#include "shader/program/program.hpp"

/// A valid SPIR-V module, cut into its functions and blocks.
namespace gt::shader {

using compile::Id;

struct Statement {
    spv::Op op = spv::OpNop;
    Id type = 0;
    Id result = 0;
    std::vector<std::uint32_t> words;  // What follows those two.
    Place place;

    std::string name() const;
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
    Spirv(std::span<const std::uint32_t> words, const std::string& main_file);

    std::string name_of(Id id) const;

    std::vector<Statement> globals;  // Types, constants and variables, in order.
    std::map<Id, Function> functions;
    std::map<Id, Block> blocks;
    Id entry = 0;
    bool embedded = false;  // Its source is GLSL ES.
    std::set<spv::ExecutionMode> modes;
    std::map<Id, std::string> libraries;

    std::set<Id> used_in_other_blocks;
    std::set<Id> relaxed;
    std::map<Id, std::string> names;
    std::map<std::pair<Id, std::uint32_t>, std::string> member_names;
    std::map<Id, spv::BuiltIn> built_ins;
    std::map<std::pair<Id, std::uint32_t>, spv::BuiltIn> member_built_ins;
    std::vector<std::string> files;
};

}  // namespace gt::shader
