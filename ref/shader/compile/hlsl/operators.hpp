#pragma once

#include <cstdint>
#include <spirv/unified1/spirv.hpp>
#include <string_view>

namespace gt::hlsl {

/// A binary operator, from parsing to folding. Both operands are always evaluated, those of && and || too.
struct Operator {
    enum class Kind : std::uint8_t { arithmetic, bits, shift, comparison, logic };

    std::string_view symbol;
    int precedence;  // The greater binds first.
    Kind kind;
    spv::Op on_reals, on_integers, on_naturals;
    std::int64_t (*fold_whole)(std::int64_t, std::int64_t);
    double (*fold_real)(double, double) = nullptr;
};

/// Null if there is none.
const Operator* find_operator(std::string_view symbol);

}  // namespace gt::hlsl
