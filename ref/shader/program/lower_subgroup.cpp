#include <limits>

#include "shader/program/lowering.hpp"

// The exact value is that of a pixel alone in its subgroup. For bounds, each operation names what another
// pixel might bring, and evaluate/any_grouping.cpp tries whether that matters.
namespace gt::shader {
namespace {

struct Reduction {
    spv::Op op;
    Stranger stranger;  // One that changes the result.
    double identity;
    bool idempotent = true;
};

constexpr double endless = std::numeric_limits<double>::infinity();

// clang-format off
constexpr auto reductions = std::to_array<Reduction>({
    {spv::OpGroupNonUniformIAdd,       Stranger::higher,      0, false},
    {spv::OpGroupNonUniformFAdd,       Stranger::higher_real, 0, false},
    {spv::OpGroupNonUniformIMul,       Stranger::higher,      1, false},
    {spv::OpGroupNonUniformFMul,       Stranger::higher_real, 1, false},
    {spv::OpGroupNonUniformBitwiseXor, Stranger::other_bits,  0, false},
    {spv::OpGroupNonUniformLogicalXor, Stranger::opposite,    0, false},
    {spv::OpGroupNonUniformSMin,       Stranger::lower,       0x1p31 - 1},
    {spv::OpGroupNonUniformUMin,       Stranger::lower,       -1},
    {spv::OpGroupNonUniformFMin,       Stranger::lower_real,  endless},
    {spv::OpGroupNonUniformSMax,       Stranger::higher,      -0x1p31},
    {spv::OpGroupNonUniformUMax,       Stranger::higher,      0},
    {spv::OpGroupNonUniformFMax,       Stranger::higher_real, -endless},
    {spv::OpGroupNonUniformBitwiseAnd, Stranger::other_bits,  -1},
    {spv::OpGroupNonUniformBitwiseOr,  Stranger::other_bits,  0},
    {spv::OpGroupNonUniformLogicalAnd, Stranger::opposite,    1},
    {spv::OpGroupNonUniformAll,        Stranger::opposite,    1},
    {spv::OpGroupNonUniformLogicalOr,  Stranger::opposite,    0},
    {spv::OpGroupNonUniformAny,        Stranger::opposite,    0},
});
// clang-format on

Scalar stranger(Scalar own, Stranger kind) {
    return {own.builder,
            own.builder->make(Op::stranger, own.r, always, always, static_cast<std::uint32_t>(kind))};
}

Scalar any_stranger(Scalar own, ScalarType type) {
    if (own.builder->is_uniform(own.r)) return own;
    return stranger(own, type == ScalarType::real   ? Stranger::higher_real
                         : type == ScalarType::flag ? Stranger::opposite
                                                    : Stranger::other_bits);
}

Scalar reduced(const Reduction& reduction, Scalar own) {
    if (reduction.idempotent && own.builder->is_uniform(own.r)) return own;
    const Scalar other = stranger(own, reduction.stranger);
    if (other.r == own.r || !reduction.idempotent) return other;
    switch (reduction.op) {
        case spv::OpGroupNonUniformUMin:
            return select(unsigned_less(other, own), other, own);
        case spv::OpGroupNonUniformBitwiseAnd:
            return own.apply(Discrete::bit_and, other);
        case spv::OpGroupNonUniformBitwiseOr:
            return own.apply(Discrete::bit_or, other);
        default:
            if (reduction.stranger != Stranger::opposite) return other;
            return reduction.identity > 0 ? own && other : own || other;
    }
}

}  // namespace

Value Lowering::subgroup_input(spv::BuiltIn built_in) {
    if (built_in == spv::BuiltInSubgroupSize) return {stranger(constant(1), Stranger::higher).r};
    if (built_in == spv::BuiltInSubgroupLocalInvocationId) return {stranger(constant(0), Stranger::higher).r};
    return {};
}

bool Lowering::lower_subgroup(const Statement& s) {
    if (s.op < spv::OpGroupNonUniformElect || s.op > spv::OpGroupNonUniformLogicalXor) return false;
    const auto* const reduction = std::ranges::find(reductions, s.op, &Reduction::op);
    const bool scans = s.op >= spv::OpGroupNonUniformIAdd || s.op == spv::OpGroupNonUniformBallotBitCount;
    const std::uint32_t scan = scans ? s.operands[1] : std::uint32_t{spv::GroupOperationReduce};
    const bool before_it = scan == spv::GroupOperationExclusiveScan;
    const Id operand = s.operands[s.op == spv::OpGroupNonUniformElect ? 0 : scans ? 2 : 1];
    Scalars result = scalars(operand);
    const ScalarType type = type_of(operand).scalar;
    bool uniform = scan == spv::GroupOperationReduce;

    if (reduction != reductions.end()) {
        for (Scalar& x : result)
            x = before_it ? stranger(constant(reduction->identity), reduction->stranger)
                          : reduced(*reduction, x);
    } else if (s.op == spv::OpGroupNonUniformElect) {
        result = {stranger(constant(1), Stranger::opposite)};
        uniform = false;
    } else if (s.op == spv::OpGroupNonUniformAllEqual) {
        Scalar equal = constant(1);
        for (const Scalar x : result) equal = equal && x.apply(Op::equal, any_stranger(x, type));
        result = {equal};
    } else if (s.op == spv::OpGroupNonUniformBallot) {
        result.resize(4, constant(0));
        for (Scalar& word : result) word = stranger(word, Stranger::other_bits);
    } else if (s.op == spv::OpGroupNonUniformBallotBitCount) {
        result = {stranger(result[0].apply(Discrete::bit_and, before_it ? 0 : 1), Stranger::higher)};
    } else if (s.op == spv::OpGroupNonUniformBallotFindLSB || s.op == spv::OpGroupNonUniformBallotFindMSB) {
        result = {stranger(constant(0), Stranger::higher)};
    } else if (s.op == spv::OpGroupNonUniformInverseBallot ||
               s.op == spv::OpGroupNonUniformBallotBitExtract) {
        result = {stranger(result[0].apply(Discrete::bit_and, 1), Stranger::opposite)};
        uniform = false;
    } else {  // A broadcast or a shuffle.
        for (Scalar& x : result) x = any_stranger(x, type);
        uniform = s.op == spv::OpGroupNonUniformBroadcast || s.op == spv::OpGroupNonUniformBroadcastFirst;
    }
    for (const Scalar x : result) {
        if (uniform && options_.for_bounds) builder_.mark_uniform(x.r);
    }
    define(s.result, result);
    return true;
}

}  // namespace gt::shader
