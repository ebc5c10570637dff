#include "shader/program/means.hpp"

#include <map>

namespace gt::shader {
namespace {

class MeanFinder {
public:
    explicit MeanFinder(Builder& builder) : builder_(builder) {}

    std::optional<WeightedMean> find(Register sum, Register weight) {
        constexpr std::size_t most_tried = 1024;
        if (const auto known = tried_.find({sum, weight}); known != tried_.end()) return known->second;
        if (tried_.size() >= most_tried) return std::nullopt;
        std::optional<WeightedMean>& found = tried_[{sum, weight}];
        found = of_one_term(sum, weight);
        if (!found) found = of_two_parts(sum, weight);
        if (!found) found = scaled(sum, weight);
        return found;
    }

private:
    WeightedMean plain(double value) { return {builder_.constant(value), 0}; }

    std::optional<WeightedMean> of_one_term(Register sum, Register weight) {
        const auto [x, y, unused] = builder_[sum].operands;
        if (builder_.constant_of(sum) == 0.0) return plain(0);
        if (sum == weight) return plain(1);
        if (builder_[sum].op == Op::multiply && (x == weight || y == weight))
            return WeightedMean{x == weight ? y : x, 1};
        return std::nullopt;
    }

    WeightedMean weighed(const WeightedMean& a, const WeightedMean& b, Register share_of_b) {
        return {builder_.make(Op::weigh, a.range, b.range, share_of_b), a.steps + b.steps + 1};
    }

    std::optional<WeightedMean> of_two_parts(Register sum, Register weight) {
        const Instruction above = builder_[sum];
        const Instruction below = builder_[weight];
        const auto [x, y, z] = above.operands;
        const auto [u, v, w] = below.operands;
        if (below.op == Op::select && above.op == Op::select && x == u) {
            const auto if_so = find(y, v);
            const auto if_not = if_so ? find(z, w) : std::nullopt;
            if (!if_so || !if_not) return std::nullopt;
            WeightedMean either = weighed(*if_not, *if_so, u);
            either.steps = std::max(if_so->steps, if_not->steps);
            return either;
        }
        for (const auto& [first, second] : {std::pair(u, v), std::pair(v, u)}) {
            // A floor under the divisor only draws the quotient towards 0.
            if (below.op == Op::max && builder_.constant_of(second) > 0.0) {
                const auto mean = find(sum, first);
                if (!mean) continue;
                const Register missing =
                    builder_.make(Op::max, builder_.make(Op::subtract, second, first), builder_.constant(0));
                return weighed(*mean, plain(0), builder_.make(Op::share, missing, first));
            }
            if (below.op != Op::add) continue;
            auto a = above.op == Op::add ? find(x, first) : std::nullopt;
            auto b = a ? find(y, second) : std::nullopt;
            if (!b) a = find(sum, first);
            if (a) return weighed(*a, b.value_or(plain(0)), builder_.make(Op::share, second, first));
        }
        return std::nullopt;
    }

    std::optional<WeightedMean> scaled(Register sum, Register weight) {
        if (builder_[sum].op != Op::multiply) return std::nullopt;
        const auto [x, y, unused] = builder_[sum].operands;
        for (const auto& [part, factor] : {std::pair(x, y), std::pair(y, x)}) {
            if (const auto mean = find(part, weight))
                return WeightedMean{builder_.make(Op::multiply, mean->range, factor), mean->steps + 1};
        }
        return std::nullopt;
    }

    Builder& builder_;
    std::map<std::pair<Register, Register>, std::optional<WeightedMean>> tried_;
};

}  // namespace

std::optional<WeightedMean> as_weighted_mean(Builder& builder, Register dividend, Register divisor) {
    const Op op = builder[divisor].op;
    if (op != Op::add && op != Op::max && op != Op::select) return std::nullopt;
    const bool relaxed = std::exchange(builder.relaxed, false);
    const std::optional<WeightedMean> mean = MeanFinder(builder).find(dividend, divisor);
    builder.relaxed = relaxed;
    return mean;
}

}  // namespace gt::shader
