#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <spirv/unified1/spirv.hpp>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

/// SPIR-V as a list of instructions, to read and to edit.
namespace gt::compile {

using Id = std::uint32_t;
using Words = std::vector<std::uint32_t>;

struct Instruction {
    spv::Op op = spv::OpNop;  // OpNop is left out when the code is written.
    Id type = 0;
    Id result = 0;
    Words operands;

    std::string text(std::size_t from) const;
    void set_text(std::size_t from, std::string_view text);
};

struct SpirvCode {
    /// The words must come from the compiler, or have passed `validate`.
    explicit SpirvCode(std::span<const std::uint32_t> words);
    Words words() const;

    Id new_id() { return header[3]++; }

    /// A type or a constant, which is added if there is none like it.
    Id declare(spv::Op op, Id type, const Words& operands);

    /// Replaces any decoration of that kind.
    void decorate(Id target, spv::Decoration decoration, std::uint32_t value);
    void undecorate(Id target, spv::Decoration decoration);

    Words header;
    std::vector<Instruction> globals;
    std::vector<Instruction> functions;
};

/// Definitions, names and decorations by id, as they were when it was made.
class SpirvIndex {
public:
    static constexpr int whole = -1;  // In place of a member's index.

    explicit SpirvIndex(const SpirvCode& code);

    /// OpNop if the id is not defined.
    const Instruction& operator[](Id id) const;
    const Instruction& pointee(const Instruction& variable) const {
        return (*this)[(*this)[variable.type].operands.at(1)];
    }

    std::string name(Id id, int member = whole) const;

    /// Its first operand, or 0 if it has none.
    std::optional<std::uint32_t> decoration(Id id, spv::Decoration kind, int member = whole) const;

    /// In capitals and with its index; empty if there is none.
    std::string semantic(Id id) const;

    /// The scalars of a constant; empty if it is not one.
    std::vector<double> values(Id constant) const;

    /// Through members, elements and columns, and at most one past limits::shader_scalars.
    std::size_t scalars(Id type) const;
    std::size_t length(const Instruction& array) const;

private:
    std::map<Id, Instruction> definitions_;
    std::map<Id, std::size_t> scalars_;
    std::map<std::pair<Id, int>, std::string> names_;
    std::map<std::tuple<Id, int, std::uint32_t>, std::uint32_t> decorations_;
    std::map<Id, std::string> semantics_;
};

/// In capitals, with the index 0 if it was left out.
std::string canonical_semantic(std::string_view semantic);

/// What SPIRV-Tools finds wrong; empty if the words are valid. Samplers may be held in variables.
std::string fault_in(std::span<const std::uint32_t> words, std::size_t* instruction = nullptr);

}  // namespace gt::compile
