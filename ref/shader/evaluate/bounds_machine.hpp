#pragma once

#include <algorithm>
#include <cmath>
#include <map>

#include "shader/evaluate/bounded_functions.hpp"
#include "shader/evaluate/bounded_means.hpp"
#include "shader/evaluate/machine.hpp"
#include "shader/evaluate/passing.hpp"

namespace gt::shader {

/// Every value that a correct device may give for a program.
template <class P>
class BoundsMachine final : public Machine<Interval<P>> {
    using Base = Machine<Interval<P>>;
    using Base::code_, Base::evaluation_, Base::program_, Base::width, Base::work_;
    using Range = Interval<P>;

public:
    explicit BoundsMachine(const Evaluation& evaluation)
        : Base(evaluation), passing_(find_passing(program_)), slots_(program_.slots * stride) {
        for (std::size_t i = 0; i < formats_.size(); ++i)
            formats_[i] =
                format_of(static_cast<Precision>(i), evaluation.functions, evaluation.half_range_only);
        for (const Instruction& instruction : code_) blocks_.push_back(&slots_[instruction.slot * stride]);
        for (Register r = 0; r < code_.size(); ++r) {
            if (code_[r].op != Op::constant) continue;
            const Step<P> step = next_step(r);
            for (std::size_t i = 0; i < stride; ++i)
                step.set(blocks(r)[i], [&](std::size_t) { return code_[r].value; });
        }
    }

private:
    static constexpr std::size_t packs_a_block = block_packs<P>;
    static constexpr std::size_t stride = 4 * most_pixels(true) / block_lanes;
    static_assert(lane_group % block_lanes == 0);

    /// The two symbols that a quad's lanes share: where the device's pixel lies.
    static constexpr Symbol shift_x = 0, shift_y = 1;

    /// A loop that may or may not have ended for this long is taken to be undefined.
    static constexpr double most_unsure_iterations = 300;

    struct Texels {
        std::array<Range, 4> channels;
        P blame;
    };

    BoundedBlock<P>* blocks(Register r) { return blocks_[r]; }
    Bounded<P>& lanes(Register r, std::size_t pack) {
        return blocks(r)[pack / packs_a_block][pack % packs_a_block];
    }

    Step<P> next_step(Register r) {
        const std::span<const Register> known = evaluation_.known_causes;
        // The greatest blame wins, so a known cause gets one under 1.
        const double blame = std::ranges::count(known, r) > 0 ? (r + 1.0) * known_scale : r + 2.0;
        return {++steps_ << Step<P>::index_bits | r, blame,
                &formats_[static_cast<std::size_t>(code_[r].precision)], passing_[r]};
    }
    static constexpr double known_scale = 0x1p-21;
    static Register blamed(double blame) {
        return static_cast<Register>(blame > 1 ? blame - 2 : blame / known_scale - 1);
    }

    void start() override {}

    void execute(const Instruction& instruction, Register r, std::size_t packs) override {
        const Step<P> step = next_step(r);
        const Op op = instruction.op;
        if (op == Op::derivative) return differentiate(step, instruction, blocks(r), packs);
        if (op == Op::loop) return unsure_iterations_[r].fill(0);
        if (op == Op::read) return read(instruction, packs);
        BoundedBlock<P>* const out = blocks(op == Op::assign ? instruction.operands[0] : r);
        const BoundedBlock<P>* const a = blocks(instruction.operands[op == Op::assign ? 1 : 0]);
        const BoundedBlock<P>* const b = blocks(instruction.operands[1]);
        const BoundedBlock<P>* const c = blocks(instruction.operands[2]);
        for (std::size_t k = 0; k < packs / packs_a_block; ++k) {
            const bool defined = a[k].defined && b[k].defined && c[k].defined;
            for (std::size_t i = 0; !(defined && out[k].defined) && i < packs_a_block; ++i)
                out[k][i].blame = max(a[k][i].blame, max(b[k][i].blame, c[k][i].blame));
            out[k].defined = defined;
            calculate(step, instruction, k * packs_a_block, out[k], a[k], b[k], c[k]);
        }
    }

    /// `first` is the block's first pack.
    void calculate(const Step<P>& step, const Instruction& instruction, std::size_t first,
                   BoundedBlock<P>& out, const BoundedBlock<P>& a, const BoundedBlock<P>& b,
                   const BoundedBlock<P>& c) {
        const Op op = instruction.op;
        const auto set = [&](const auto& f) {
            step.set(out, [&](std::size_t i) { return f(a[i].range, b[i].range); });
        };
        const auto to_whole = [&](double reach) {
            set([=](Range x, Range) { return Range(-floor(reach - x.lo), floor(x.hi + reach)); });
        };
        // clang-format off
        switch (op) {
            case Op::add:          return add(step, out, a, 1, b);
            case Op::subtract:     return add(step, out, a, -1, b);
            case Op::multiply:     return multiply(step, out, a, b);
            case Op::square:       return square(step, out, a);
            case Op::divide:       return divide(step, out, scratch_, a, b, c);
            case Op::reciprocal:   return reciprocal(step, out, a);
            case Op::sqrt:         return root(step, out, a, false);
            case Op::inverse_sqrt: return root(step, out, a, true);
            case Op::exp2:         return exponential(step, out, a);
            case Op::log2:         return logarithm(step, out, a);
            case Op::power:        return power(step, out, a, b);
            case Op::sin:          return wave(step, out, a, false);
            case Op::cos:          return wave(step, out, a, true);
            case Op::asin:         return arc_sine(step, out, a);
            case Op::atan2:        return arc_tangent(step, out, a, b);
            case Op::mix:          return mix(step, out, scratch_, a, b, c);
            case Op::smooth:       return smooth(step, out, a);
            case Op::abs:          return absolute(step, out, a);
            case Op::min:          return extreme(step, out, scratch_.terms, a, b, -1);
            case Op::max:          return extreme(step, out, scratch_.terms, a, b, 1);
            case Op::floor:        return set([](Range x, Range) { return floor(x); });
            case Op::truncate:     return set([](Range x, Range) { return Range(truncate(x.lo), truncate(x.hi)); });
            case Op::round_even:   return set([](Range x, Range) { return Range(round_even(x.lo), round_even(x.hi)); });
            case Op::round_tie:    return to_whole(0.5);
            case Op::round_code:   return to_whole(0.6);
            case Op::fract:        return fract(step, out, a);
            case Op::less:
            case Op::less_equal:
            case Op::equal:        return compare(step, out, scratch_.terms, op, a, b);
            case Op::select:       return choose(step, out, scratch_.terms, a, b, c);
            case Op::round_float:  return round_to(step, out, a);
            case Op::share:        return share(step, out, a, b);
            case Op::weigh:        return weigh(step, out, a, b, c);
            case Op::mean:         return within_mean(step, out, a, b, c, instruction.index);
            case Op::stranger:     return copy(step, out, a);
            case Op::require:      return require(step, out, a, b);
            case Op::possibly:     return set([](Range x, Range) { return flag<P>(!(x.hi < 1.0)); });
            case Op::unknown:      return set([](Range x, Range y) { return hull(x, y); });
            case Op::symbol:
            case Op::undefined:    return step.set_where(out, [](std::size_t) { return std::pair(Range(0.0), !never<P>()); });
            case Op::carry:
            case Op::assign:
                for (std::size_t i = 0; i < packs_a_block; ++i) out[i].blame = a[i].blame;
                return copy(step, out, a);
            case Op::negate:
                copy(step, out, a, -1);
                out.additions = a.additions;
                for (std::size_t i = 0; i < packs_a_block; ++i) out[i].magnitude = a[i].magnitude;
                return;
            case Op::input:        return input(step, work_->inputs[instruction.index], first, out);
            case Op::channel:      return channel(step, instruction, first, out);
            case Op::unit_range:   return unit_range(step, out, a);
            case Op::look_up:
            case Op::discrete:     return whole_function(step, instruction, out, a, b);
            case Op::guard:
                for (std::size_t i = 0; i < packs_a_block; ++i)
                    out[i].blame = max(a[i].blame, select(a[i].range.hi < 1.0, P(0.0), b[i].blame));
                return set([](Range x, Range y) { return min(x, y); });
            // These do not go a block at a time.
            case Op::constant: case Op::derivative: case Op::read: case Op::loop: case Op::repeat: case Op::note: return;
        }
        // clang-format on
    }

    [[gnu::flatten]] void channel(const Step<P>& step, const Instruction& instruction, std::size_t first,
                                  BoundedBlock<P>& out) const {
        const bool whole =
            program_.textures[program_.reads[code_[instruction.operands[0]].index].texture].integer;
        std::array<ConditionOf<P>, packs_a_block> exact;
        step.set(out, [&](std::size_t i) {
            const Range& range = texels_[first + i].channels[instruction.index % 4];
            out[i].blame = texels_[first + i].blame;
            out.defined = out.defined && !any(out[i].blame > 0.0);
            exact[i] = whole ? !never<P>() : !(range.lo < range.hi);
            const Range rounded = step.rounded(range, P(float_step)).range;
            if (!any(exact[i])) return rounded;
            if (!whole) exact[i] = exact[i] && fits_float(range.lo);
            const Range flushed = instruction.index < 4
                                      ? hull(range, Range(select(abs(range.lo) < 0x1p-126, P(0.0), range.lo)))
                                      : range;
            return by_lanes(exact[i], flushed, rounded);
        });
        // A denormal is kept or flushed, and nothing between.
        for (std::size_t i = 0; i < packs_a_block; ++i) {
            const Range& held = out[i].range;
            if (any(exact[i])) set_gap(out, i, {held.lo, select(exact[i], held.hi, held.lo)}, P(0.0));
        }
    }

    static void require(const Step<P>& step, BoundedBlock<P>& out, const BoundedBlock<P>& a,
                        const BoundedBlock<P>& holds) {
        copy_where(step, out, a, 1,
                   [&](std::size_t i) { return std::pair(a[i].range, !(holds[i].range.lo > 0.0)); });
    }

    /// A square, two sums, the inverse root and a product.
    static void unit_range(const Step<P>& step, BoundedBlock<P>& out, const BoundedBlock<P>& a) {
        const NumberFormat& format = *step.format;
        // Halves lose more of a short vector, whose squares are denormal.
        const double most = format.half ? 2 : 1 + (4 + format.functions.divide_steps) * format.step;
        copy_where(step, out, a, 1,
                   [&](std::size_t i) { return std::pair(clamp(a[i].range, -most, most), never<P>()); });
    }

    [[gnu::noinline]] void whole_function(const Step<P>& step, const Instruction& instruction,
                                          BoundedBlock<P>& out, const BoundedBlock<P>& a,
                                          const BoundedBlock<P>& b) const {
        const auto function = [&](const Interval<double>& x, const Interval<double>& y) {
            const auto which = static_cast<Discrete>(instruction.index);
            const std::optional<Interval<double>> result =
                instruction.op == Op::look_up
                    ? look_up(program_.look_ups[instruction.index], x)
                    : discrete(which, kind_of(which) == DiscreteKind::of_real ? x : whole_numbers(x),
                               whole_numbers(y));
            return result.value_or(Interval<double>(-1e100, 1e100));
        };
        std::array<Range, packs_a_block> gaps;
        step.set(out, [&](std::size_t i) {
            const std::array<Pieces, width> pieces = of_each_pair(a, b, i, function);
            if (a.gapped || b.gapped) gaps[i] = widest_gaps<P>(pieces);
            Lanes<Range> range;
            for (std::size_t k = 0; k < width; ++k) {
                range[k] = pieces[k][0];
                for (const Interval<double>& piece : pieces[k]) range[k] = hull(range[k], piece);
            }
            return join<Range>(range);
        });
        for (std::size_t i = 0; (a.gapped || b.gapped) && i < packs_a_block; ++i)
            set_gap(out, i, gaps[i], P(0.0));
    }

    static Interval<double> whole_numbers(const Interval<double>& x) {
        return {min(-floor(-x.lo), floor(x.hi)), floor(x.hi)};
    }

    std::optional<Interval<double>> look_up(const LookUp& elements, const Interval<double>& index) const {
        const auto [first, last] = whole_numbers(index);
        if (first < 0 || last >= static_cast<double>(elements.count)) return std::nullopt;
        std::optional<Interval<double>> all;
        for (auto i = static_cast<std::size_t>(first); i <= static_cast<std::size_t>(last); ++i) {
            const double element = program_.tables[elements.table][elements.first + i * elements.stride];
            if (!std::isfinite(element)) return std::nullopt;
            all = hull(all.value_or(element), element);
        }
        return all;
    }

    static void input(const Step<P>& step, const InputRows& rows, std::size_t first, BoundedBlock<P>& out) {
        out.terms.clear(3);
        TermSums sums{};
        for (const Symbol symbol : {shift_x, shift_y}) {
            FloatRow& terms = out.terms.rows[out.terms.size];
            for (std::size_t i = 0; i < packs_a_block; ++i)
                store(&terms[i * width],
                      Base::load(symbol == shift_x ? rows.shift_x : rows.shift_y, first + i));
            for (std::size_t k = 0; k < block_lanes; ++k) sums.kept[k] += std::abs(terms[k]);
            out.terms.symbols[out.terms.size++] = symbol;
        }
        for (std::size_t i = 0; i < packs_a_block; ++i) {
            out[i].centre = Base::load(rows.value, first + i);
            out[i].range = give_or_take(Range(out[i].centre), Base::load(rows.error, first + i));
            out[i].loose = Base::load(rows.apart, first + i);
            out[i].magnitude = 0.0;
        }
        step.finish(out, sums, 0);
    }

    [[gnu::noinline]] void read(const Instruction& instruction, std::size_t packs) {
        const Read& what = program_.reads[instruction.index];
        Base::prepare(what, [&](std::size_t i) { return lanes(what.operands[i], 0).range; });
        Few<Register, Base::read_operands> may_be_undefined;
        for (const Register r : what.operands) {
            if (code_[r].op != Op::constant || !(abs(code_[r].value) < 0x1p127))
                may_be_undefined.push_back(r);
        }
        for (std::size_t pack = 0; pack < packs; ++pack) {
            Texels& texels = texels_[pack];
            texels.blame = 0.0;
            for (const Register r : may_be_undefined) texels.blame = max(texels.blame, lanes(r, pack).blame);
            const Bounded<P>& guard = lanes(instruction.in_all_lanes ? always : instruction.guard, pack);
            if (evaluation_.causes) find_coarse(instruction, pack);
            read_pack(what, pack, (guard.range.hi > 0.0 || guard.blame > 0.0) && !(texels.blame > 0.0));
        }
    }

    /// A coordinate that has a gap is read on each side of it.
    void read_pack(const Read& what, std::size_t pack, const ConditionOf<P>& needed) {
        const std::size_t i = pack % packs_a_block;
        const std::array at{&blocks(what.operands[Read::at])[pack / packs_a_block],
                            &blocks(what.operands[Read::at + 1])[pack / packs_a_block]};
        std::array<Range, 4>& channels = texels_[pack].channels;
        for (unsigned sides = 0; sides < (at[0]->gapped || at[1]->gapped ? 4 : 1); ++sides) {
            auto here = needed;
            for (unsigned axis = 0; axis < 2; ++axis) {
                if ((sides >> axis & 1U) != 0) here = here && has_gap(*at[axis], i);
            }
            if (sides > 0 && !any(here)) continue;
            const std::array<Range, 4> read =
                Base::sample(what, Base::query_of(lane_bits(here), [&](std::size_t k) {
                                 return k < 2 ? piece_of(*at[k], i, (sides >> k & 1U) != 0)
                                              : lanes(what.operands[k], pack).range;
                             }));
            for (std::size_t c = 0; c < 4; ++c)
                channels[c] = sides == 0 ? read[c] : by_lanes(here, hull(channels[c], read[c]), channels[c]);
        }
    }

    /// Where a float's steps are over 1/32 texel, they are the cause of what the read adds.
    void find_coarse(const Instruction& instruction, std::size_t pack) {
        const Read& what = program_.reads[instruction.index];
        const std::array<int, 4> texels = evaluation_.samplers[what.texture].size(0);
        P steps = 0.0;
        for (std::size_t axis = 0; what.kind != Read::Kind::fetch && axis < 2; ++axis)
            steps = max(steps,
                        lanes(what.operands[Read::at + axis], pack).magnitude * (float_step * texels[axis]));
        store(&coarse_[static_cast<Register>(&instruction - code_.data())][pack * width],
              flag<P>(steps > 1.0 / 32));
    }

    Register widening(Register maker, std::size_t lane) {
        const Register read = code_[maker].operands[0];
        return code_[maker].op == Op::channel && coarse_[read][lane] > 0 ? read : maker;
    }

    /// A device may take either row or column of the quad (D3D11.3 22.5.2), and under a branch all four
    /// pixels must come this way. Where they lie cancels, and the rest of their errors add.
    [[gnu::noinline, gnu::flatten]] void differentiate(const Step<P>& step, const Instruction& instruction,
                                                       BoundedBlock<P>* out, std::size_t packs) {
        const auto kind = static_cast<Derivative>(instruction.index);
        // NOLINTNEXTLINE(readability-isolate-declaration)
        Row centre, along_x, along_y, rest, low, high, blame, sure;
        ConditionOf<P> in_doubt = never<P>();
        for (std::size_t i = 0; i < work_->lanes / width; ++i) {
            const Terms& terms = blocks(instruction.operands[0])[i / packs_a_block].terms;
            const Bounded<P>& a = lanes(instruction.operands[0], i);
            std::array<P, 2> shared{0.0, 0.0};
            for (std::size_t k = 0; k < terms.size && terms.symbols[k] <= shift_y; ++k)
                shared[terms.symbols[k]] = pack_of<P>(terms.rows[k], i % packs_a_block);
            const std::size_t at = i * width;
            store(&centre[at], a.centre);
            store(&along_x[at], shared[0]);
            store(&along_y[at], shared[1]);
            store(&rest[at], max(a.radius - abs(shared[0]) - abs(shared[1]), P(0.0)) + a.loose);
            store(&low[at], a.range.lo);
            store(&high[at], a.range.hi);
            store(&blame[at], a.blame);
            store(&sure[at], lanes(instruction.guard, i).range.lo);
            in_doubt = in_doubt || a.blame > 0.0 || !(lanes(instruction.guard, i).range.lo > 0.0);
        }

        std::array<double, most_lanes + 4> least, most;  // NOLINT(readability-isolate-declaration)
        Base::for_each_run(kind, packs * width, [&](std::size_t lane) {
            const auto on_line = [&](std::size_t line) {
                const auto [from, to] = Base::neighbours(lane, kind, line);
                return narrowed(Interval<double>(low[to] - high[from], high[to] - low[from]),
                                centre[to] - centre[from],
                                abs(along_x[to] - along_x[from]) + abs(along_y[to] - along_y[from]) +
                                    rest[to] + rest[from]);
            };
            const Interval<double> range = hull(on_line(0), on_line(evaluation_.either_line ? 1 : 0));
            std::fill_n(&least[lane], 4, range.lo);
            std::fill_n(&most[lane], 4, range.hi);
        });
        Row inherited, together;  // NOLINT(readability-isolate-declaration)
        for (std::size_t lane = 0; any(in_doubt) && lane < packs * width; ++lane) {
            const auto [a, b, c, d] = work_->quad[lane];
            inherited[lane] = max(max(blame[a], blame[b]), max(blame[c], blame[d]));
            together[lane] = min(min(sure[a], sure[b]), min(sure[c], sure[d]));
        }
        for (std::size_t first = 0; first < packs; first += packs_a_block) {
            BoundedBlock<P>& block = out[first / packs_a_block];
            block.defined = !any(in_doubt);
            step.set_where(block, [&](std::size_t i) {
                const Range difference(LaneTraits<P>::load(&least[(first + i) * width]),
                                       LaneTraits<P>::load(&most[(first + i) * width]));
                const auto exact = !(difference.lo < difference.hi) && fits_float(difference.lo);
                const auto parts = any(in_doubt) ? !(Base::load(together, first + i) > 0.0) : never<P>();
                block[i].blame =
                    any(in_doubt) ? select(parts, P(0.0), Base::load(inherited, first + i)) : P(0.0);
                return std::pair(step.rounded(difference, step.share(exact)).range, parts);
            });
        }
    }

    bool may_hold(Register flag, std::size_t packs) override {
        for (std::size_t i = 0; i < packs; ++i) {
            if (any(lanes(flag, i).range.hi > 0.0 || lanes(flag, i).blame > 0.0)) return true;
        }
        return false;
    }

    /// A lane that is given up on goes round once more, which takes its blame to all that the loop gives.
    bool repeats(const Instruction& repeat, std::size_t packs) override {
        Row& unsure = unsure_iterations_[repeat.operands[0]];
        const Step<P> step = next_step(repeat.operands[0]);
        bool again = false;
        for (std::size_t first = 0; first < packs; first += packs_a_block) {
            BoundedBlock<P>& block = blocks(repeat.operands[1])[first / packs_a_block];
            step.set_where(block, [&](std::size_t i) {
                const Range running = block[i].range;
                const auto may_run = !(running.hi < 1.0);
                const P count = Base::load(unsure, first + i) + flag<P>(may_run && !(running.lo > 0.0));
                store(&unsure[(first + i) * width], count);
                again = again || any(may_run);
                return std::pair(running, may_run && count > most_unsure_iterations);
            });
        }
        return again;
    }

    void give(Register r, std::size_t row) override {
        ResultRows& rows = Base::outcome_.results[row];
        constexpr double infinity = std::numeric_limits<double>::infinity();
        for (std::size_t i = 0; i < work_->pixels / width; ++i) {
            const Bounded<P>& x = lanes(r, i);
            store(&rows.low[i * width], select(x.blame > 0.0, P(-infinity), x.range.lo));
            store(&rows.high[i * width], select(x.blame > 0.0, P(infinity), x.range.hi));
            if (!evaluation_.causes) continue;
            P greatest = x.loose;
            P cause = static_cast<double>(r);
            const Terms& terms = blocks(r)[i / packs_a_block].terms;
            for (std::size_t k = 0; k < terms.size; ++k) {
                const auto maker = static_cast<Register>(terms.symbols[k] % (1U << Step<P>::index_bits));
                const P size = abs(pack_of<P>(terms.rows[k], i % packs_a_block));
                cause = select(size > greatest, P(terms.symbols[k] <= shift_y ? r : maker), cause);
                greatest = max(greatest, size);
            }
            const Lanes<P> widest = split(cause);
            const Lanes<P> blame = split(x.blame);
            for (std::size_t k = 0; k < width; ++k)
                rows.cause[i * width + k] = blame[k] > 0
                                                ? blamed(blame[k])
                                                : widening(static_cast<Register>(widest[k]), i * width + k);
        }
    }

    Symbol steps_ = 0;
    std::array<NumberFormat, 3> formats_;  // By Precision.
    std::vector<bool> passing_;            // For each register.
    std::vector<BoundedBlock<P>> slots_;
    std::vector<BoundedBlock<P>*> blocks_;  // For each register.
    BoundedBlock<P> scratch_;
    std::array<Texels, stride * packs_a_block> texels_;
    std::map<Register, Row> unsure_iterations_;  // For each loop.
    std::map<Register, Row> coarse_;             // For each read.
};

}  // namespace gt::shader
