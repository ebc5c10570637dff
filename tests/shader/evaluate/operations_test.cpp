#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include "shader/evaluate/evaluator.hpp"
#include "shader/program/builder.hpp"
#include "shader/program/operations.hpp"
#include "shader/program/schedule.hpp"
#include "support/dice.hpp"

// Each row of the two tables of operations, against what devices compute in 32 and in 16 bits.
namespace gt::test {
namespace {

using shader::Op;
using Operands = std::array<double, 3>;

struct DeviceNumbers {
    const char* name;
    int digits, least_exponent;
    bool truncates;  // And flushes denormals.

    friend std::ostream& operator<<(std::ostream& out, const DeviceNumbers& numbers) {
        return out << numbers.name;
    }

    double operator()(double x) const {
        if (x == 0 || !std::isfinite(x)) return x;
        if (truncates && std::ilogb(x) < least_exponent) return 0;
        const double step = std::ldexp(1.0, std::max(std::ilogb(x), least_exponent) + 1 - digits);
        const double held = step * (truncates ? std::trunc(x / step) : std::nearbyint(x / step));
        return std::ilogb(held) > 1 - least_exponent ? x * INFINITY : held;
    }
};

constexpr DeviceNumbers float32{"float32", 24, -126, false};
constexpr std::array devices{float32, DeviceNumbers{"truncated_float32", 24, -126, true},
                             DeviceNumbers{"half", 11, -14, false},
                             DeviceNumbers{"truncated_half", 11, -14, true}};

/// Before its last rounding: in one step, and in each way that compilers spell it out.
std::vector<double> ways_to_compute(Op op, std::uint32_t index, const Operands& in, const DeviceNumbers& r) {
    const auto [a, b, c] = in;
    std::vector<double> ways;
    shader::with_operation<double>(op, index, [&](const auto& f) { ways.push_back(f(in[0], in[1], in[2])); });
    if (op == Op::divide) ways.push_back(a * r(1 / b));
    if (op == Op::inverse_sqrt) ways.push_back(1 / r(std::sqrt(a)));
    if (op == Op::power) ways.push_back(std::exp2(r(b * r(std::log2(a)))));
    if (op == Op::smooth) ways.insert(ways.end(), {r(a * a) * r(3 - 2 * a), a * r(a * r(3 - 2 * a))});
    if (op == Op::mix)
        ways.insert(ways.end(), {a + r(r(b - a) * c), a + r(b - a) * c, r(a * r(1 - c)) + r(b * c),
                                 r(a - a * c) + b * c});
    return ways;
}

/// One operation on three inputs, and that less its first operand, which tests the form beside the range.
class OneOperation {
public:
    OneOperation(Op op, std::uint32_t index, const DeviceNumbers& numbers)
        : op_(op), index_(index), numbers_(numbers), dice_(static_cast<std::uint32_t>(op), index) {
        program_.files = {"test"};
        program_.inputs = {{.component = 0}, {.component = 1}, {.component = 2}};
        shader::Builder builder(program_, true);
        std::array<shader::Register, 3> in{};
        const std::size_t arity =
            op == Op::discrete ? shader::discrete_functions[index].arity : operation(op).arity;
        for (std::uint32_t i = 0; i < arity; ++i) in[i] = builder.make(Op::input, 0, 0, 0, i);
        builder.relaxed = numbers.digits < 24;
        const shader::Register result = builder.make(op, in[0], in[1], in[2], index);
        program_.results = {{result, builder.make(Op::subtract, result, in[0])}};
        shader::schedule(program_);
        evaluation_ = {.program = &program_,
                       .bounds = true,
                       .functions = {.halves_round_to_nearest = !numbers.truncates}};
        work_.pixels = work_.lanes = shader::lane_group;
        work_.inputs.resize(program_.inputs.size());
    }

    void try_boxes() {
        const auto evaluator = shader::make_evaluator(evaluation_, "scalar");
        int narrow = 0;
        for (int round = 0; round < 60; ++round) {
            std::array<std::array<Interval<double>, 3>, shader::lane_group> boxes;
            for (std::size_t lane = 0; lane < boxes.size(); ++lane) fill(lane, boxes[lane]);
            const std::vector<shader::ResultRows>& bounds = evaluator->run(work_).results;
            for (std::size_t lane = 0; lane < boxes.size(); ++lane) {
                const Interval<double> alone(bounds[0].low[lane], bounds[0].high[lane]);
                narrow += alone.hi - alone.lo < 0.05 * (1 + std::abs(alone.lo)) ? 1 : 0;
                for (int sample = 0; sample < 4 && std::isfinite(alone.lo); ++sample)
                    ASSERT_NO_FATAL_FAILURE(
                        try_point(boxes[lane], alone, {bounds[1].low[lane], bounds[1].high[lane]}));
            }
        }
        EXPECT_GT(narrow, 50) << "bounds that are always wide would hold anything";
    }

private:
    bool takes_integers() const {
        return op_ == Op::discrete &&
               kind_of(static_cast<shader::Discrete>(index_)) != shader::DiscreteKind::of_real;
    }

    Interval<double> any_range(std::size_t operand) {
        if (op_ == Op::select && operand == 0) return dice_.one_of<Interval<double>>({0.0, 1.0, {0, 1}});
        if (takes_integers()) {
            const double size = dice_.one_of({8.0, 32.0, 7e4, 0x1p31 - 100});
            const double low = std::floor(dice_.between(-0.5 * size, size));
            return {low, low + dice_.one_of({0, 0, 0, 1, 3, 40})};
        }
        const double size = dice_.one_of({1.0, 1.0, 1.0, 6.0, 300.0, 0x1p-7, 0x1p-15, 0x1p-64});
        const double centre =
            dice_.chance(0.2) ? dice_.one_of({0.0, 1.0, -1.0, 0.5}) : size * dice_.between(-1, 1);
        const double reach = dice_.chance(0.4) ? 0 : std::ldexp(size, -dice_.below(20));
        const Interval<double> range(float32(centre - (dice_.chance(0.3) ? 0 : reach)),
                                     float32(centre + reach));
        return op_ == Op::smooth ? saturate(range) : range;
    }

    void fill(std::size_t lane, std::array<Interval<double>, 3>& box) {
        for (std::size_t i = 0; i < box.size(); ++i) box[i] = any_range(i);
        for (std::size_t k = 0; k < work_.inputs.size(); ++k) {
            const Interval<double>& range = box[program_.inputs[k].component];
            work_.inputs[k].value[lane] = middle(range);
            work_.inputs[k].error[lane] = work_.inputs[k].apart[lane] = 0.5 * (range.hi - range.lo);
        }
    }

    void try_point(const std::array<Interval<double>, 3>& box, const Interval<double>& alone,
                   const Interval<double>& less) {
        const bool whole = takes_integers();
        Operands in{};
        for (std::size_t i = 0; i < in.size(); ++i) {
            const double x = clamp(mix(box[i].lo, box[i].hi, dice_.between(-0.3, 1.3)), box[i].lo, box[i].hi);
            in[i] = whole || (op_ == Op::select && i == 0) ? std::round(x) : float32(x);
            if (numbers_.digits < 24 && op_ != Op::select) in[i] = numbers_(in[i]);
        }
        const bool rounds = operation(op_).kind == shader::OpKind::rounded || op_ == Op::fract;
        for (const double unrounded : ways_to_compute(op_, index_, in, numbers_)) {
            const double result = rounds ? numbers_(unrounded) : unrounded;
            const auto inside = [](double x, const Interval<double>& range) {
                return x >= range.lo && x <= range.hi;
            };
            const std::string where = testing::PrintToString(in);
            ASSERT_TRUE(inside(result, alone))
                << where << " gives " << result << ", not " << alone.lo << " to " << alone.hi;
            for (const double fused_or_not : {unrounded, result}) {
                const double rest = numbers_(fused_or_not - in[0]);
                ASSERT_TRUE(whole || std::isinf(less.lo) || inside(rest, less))
                    << where << " less its first operand gives " << rest << ", not " << less.lo << " to "
                    << less.hi;
            }
        }
    }

    Op op_;
    std::uint32_t index_;
    DeviceNumbers numbers_;
    trials::Dice dice_;
    shader::Program program_;
    shader::Evaluation evaluation_;
    shader::Lanework work_;
};

class TableOfOperations : public testing::TestWithParam<DeviceNumbers> {};

TEST_P(TableOfOperations, BoundsHoldWhatDevicesCompute) {
    for (const shader::Operation& row : shader::operations) {
        if (!is_arithmetic(row.op) || row.op == Op::discrete) continue;
        SCOPED_TRACE(row.name);
        OneOperation(row.op, 0, GetParam()).try_boxes();
    }
}

INSTANTIATE_TEST_SUITE_P(In, TableOfOperations, testing::ValuesIn(devices),
                         testing::PrintToStringParamName());

TEST(TableOfDiscreteFunctions, BoundsHoldEachResult) {
    for (const shader::DiscreteFunction& row : shader::discrete_functions) {
        SCOPED_TRACE(row.name);
        OneOperation(Op::discrete, static_cast<std::uint32_t>(row.function), float32).try_boxes();
    }
}

}  // namespace
}  // namespace gt::test
