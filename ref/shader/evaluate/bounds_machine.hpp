#pragma once

#include <algorithm>
#include <cmath>
#include <map>

#include "shader/evaluate/bounded_functions.hpp"
#include "shader/evaluate/bounded_means.hpp"
#include "shader/evaluate/machine.hpp"

namespace gt::shader {

/// Every value that a correct device may give for a program.
template <class P>
class BoundsMachine final : public Machine<Interval<P>> {
    using Base = Machine<Interval<P>>;
    using Base::code_, Base::evaluation_, Base::program_, Base::width, Base::work_;
    using Range = Interval<P>;

public:
    explicit BoundsMachine(const Evaluation& evaluation) : Base(evaluation), slots_(program_.slots * stride) {
        for (std::size_t i = 0; i < formats_.size(); ++i)
            formats_[i] =
                format_of(static_cast<Precision>(i), evaluation.functions, evaluation.half_range_only);
        for (Register r = 0; r < code_.size(); ++r) {
            if (code_[r].op != Op::constant) continue;
            const Step<P> step = next_step(r);
            for (std::size_t i = 0; i < stride; ++i) step.set(lanes(r)[i], code_[r].value);
        }
    }

private:
    static constexpr std::size_t stride = 4 * most_pixels(true) / width;

    /// The two symbols that a quad's lanes share: where the device's pixel lies.
    static constexpr Symbol shift_x = 0, shift_y = 1;

    /// A loop that may or may not have ended for this long is taken to be undefined.
    static constexpr double most_unsure_iterations = 300;

    struct Texels {
        std::array<Range, 4> channels;
        P blame;
    };

    Bounded<P>* lanes(Register r) { return &slots_[code_[r].slot * stride]; }

    Step<P> next_step(Register r) {
        const std::span<const Register> known = evaluation_.known_causes;
        // The greatest blame wins, so a known cause gets one under 1.
        const double blame = std::ranges::count(known, r) > 0 ? (r + 1.0) * known_scale : r + 2.0;
        return {++steps_ << Step<P>::index_bits | r, blame,
                &formats_[static_cast<std::size_t>(code_[r].precision)]};
    }
    static constexpr double known_scale = 0x1p-21;
    static Register blamed(double blame) {
        return static_cast<Register>(blame > 1 ? blame - 2 : blame / known_scale - 1);
    }

    void start() override {}

    void execute(const Instruction& instruction, Register r, std::size_t packs) override {
        const Step<P> step = next_step(r);
        if (instruction.op == Op::derivative) return differentiate(step, instruction, lanes(r), packs);
        if (instruction.op == Op::loop) return unsure_iterations_[r].fill(0);
        Bounded<P>* const out = lanes(instruction.op == Op::assign ? instruction.operands[0] : r);
        const Bounded<P>* const a = lanes(instruction.operands[instruction.op == Op::assign ? 1 : 0]);
        const Bounded<P>* const b = lanes(instruction.operands[1]);
        const Bounded<P>* const c = lanes(instruction.operands[2]);
        for (std::size_t i = 0; i < packs; ++i) {
            out[i].blame = max(a[i].blame, max(b[i].blame, c[i].blame));
            calculate(step, instruction, i, out[i], a[i], b[i], c[i]);
        }
    }

    [[gnu::flatten]] void calculate(const Step<P>& step, const Instruction& instruction, std::size_t pack,
                                    Bounded<P>& out, const Bounded<P>& a, const Bounded<P>& b,
                                    const Bounded<P>& c) {
        const Op op = instruction.op;
        const Range& x = a.range;
        // clang-format off
        switch (op) {
            case Op::add:          add(step, out, a, 1, b); break;
            case Op::subtract:     add(step, out, a, -1, b); break;
            case Op::multiply:     multiply(step, out, a, b); break;
            case Op::square:       square(step, out, a); break;
            case Op::divide:       divide(step, out, scratch_, a, b, c); break;
            case Op::reciprocal:   reciprocal(step, out, a); break;
            case Op::sqrt:         root(step, out, a, false); break;
            case Op::inverse_sqrt: root(step, out, a, true); break;
            case Op::exp2:         exponential(step, out, a); break;
            case Op::log2:         logarithm(step, out, a); break;
            case Op::power:        power(step, out, a, b); break;
            case Op::sin:          wave(step, out, a, false); break;
            case Op::cos:          wave(step, out, a, true); break;
            case Op::asin:         arc_sine(step, out, a); break;
            case Op::atan2:        arc_tangent(step, out, a, b); break;
            case Op::mix:          mix(step, out, scratch_, a, b, c); break;
            case Op::smooth:       smooth(step, out, a); break;
            case Op::abs:          absolute(step, out, a); break;
            case Op::min:          extreme(step, out, a, b, -1); break;
            case Op::max:          extreme(step, out, a, b, 1); break;
            case Op::floor:        step.set(out, floor(x)); break;
            case Op::truncate:     step.set(out, {truncate(x.lo), truncate(x.hi)}); break;
            case Op::round_even:   step.set(out, {round_even(x.lo), round_even(x.hi)}); break;
            case Op::round_tie:    step.set(out, {-floor(0.5 - x.lo), floor(x.hi + 0.5)}); break;
            case Op::round_code:   step.set(out, {-floor(0.6 - x.lo), floor(x.hi + 0.6)}); break;
            case Op::fract:        fract(step, out, a); break;
            case Op::less:
            case Op::less_equal:
            case Op::equal:        compare(step, out, op, a, b); break;
            case Op::select:       choose(step, out, a, b, c); break;
            case Op::round_float:  round_to(step, out, a); break;
            case Op::share:        share(step, out, a, b); break;
            case Op::weigh:        weigh(step, out, a, b, c); break;
            case Op::mean:         within_mean(step, out, a, b, c, instruction.index); break;
            case Op::stranger:     copy(step, out, a, 1, x); break;
            case Op::require:      copy(step, out, a, 1, x, !(b.range.lo > 0.0)); break;
            case Op::possibly:     step.set(out, Range(flag<P>(!(x.hi < 1.0)))); break;
            case Op::unknown:      step.set(out, hull(x, b.range)); break;
            case Op::symbol:
            case Op::undefined:    step.set(out, 0.0, !Step<P>::never()); break;
            case Op::carry:
            case Op::assign:       out.blame = a.blame; copy(step, out, a, 1, x); break;
            case Op::negate:
                copy(step, out, a, -1, -x);
                out.additions = a.additions;
                out.magnitude = a.magnitude;
                break;
            case Op::input:        input(step, work_->inputs[instruction.index], pack, out); break;
            case Op::read:         read(instruction, pack); break;
            case Op::channel:      channel(step, instruction, pack, out); break;
            case Op::unit_range:   unit_range(step, out, a); break;
            case Op::look_up:
            case Op::discrete:     whole_function(step, instruction, out, a, b); break;
            case Op::guard:
                out.blame = max(a.blame, select(x.hi < 1.0, P(0.0), b.blame));
                step.set(out, min(x, b.range));
                break;
            // These do not go a pack at a time.
            case Op::constant: case Op::derivative: case Op::loop: case Op::repeat: case Op::note: break;
        }
        // clang-format on
    }

    [[gnu::noinline]] void channel(const Step<P>& step, const Instruction& instruction, std::size_t pack,
                                   Bounded<P>& out) const {
        const Range& range = texels_[pack].channels[instruction.index % 4];
        const bool whole =
            program_.textures[program_.reads[code_[instruction.operands[0]].index].texture].integer;
        const auto exact = whole ? !Step<P>::never() : !(range.lo < range.hi) && fits_float(range.lo);
        out.blame = texels_[pack].blame;
        const Range flushed = instruction.index < 4
                                  ? hull(range, Range(select(abs(range.lo) < 0x1p-126, P(0.0), range.lo)))
                                  : range;
        const Range held = select({exact, !exact}, flushed, step.rounded(range, P(float_step)));
        step.set(out, held);
        // A denormal is kept or flushed, and nothing between.
        const auto parted = exact && held.lo < held.hi;
        if (any(parted)) set_gap(out, {held.lo, select(parted, held.hi, held.lo)}, P(0.0));
    }

    /// A square, two sums, the inverse root and a product.
    [[gnu::noinline]] static void unit_range(const Step<P>& step, Bounded<P>& out, const Bounded<P>& a) {
        const NumberFormat& format = *step.format;
        // Halves lose more of a short vector, whose squares are denormal.
        const double most = format.half ? 2 : 1 + (4 + format.functions.divide_steps) * format.step;
        copy(step, out, a, 1, clamp(a.range, -most, most));
    }

    [[gnu::noinline]] void whole_function(const Step<P>& step, const Instruction& instruction,
                                          Bounded<P>& out, const Bounded<P>& a, const Bounded<P>& b) const {
        by_lane(step, out, a, b, [&](const Interval<double>& x, const Interval<double>& y) {
            if (instruction.op == Op::look_up) return look_up(program_.look_ups[instruction.index], x);
            const auto function = static_cast<Discrete>(instruction.index);
            return discrete(function, kind_of(function) == DiscreteKind::of_real ? x : whole_numbers(x),
                            whole_numbers(y));
        });
    }

    static Interval<double> whole_numbers(const Interval<double>& x) {
        return {min(-floor(-x.lo), floor(x.hi)), floor(x.hi)};
    }

    template <class Function>
    static void by_lane(const Step<P>& step, Bounded<P>& out, const Bounded<P>& a, const Bounded<P>& b,
                        const Function& function) {
        std::array<Pieces, width> pieces;
        Lanes<Range> range;
        for_each_pair(a, b, function, [&](std::size_t lane, const std::optional<Interval<double>>& result) {
            const Interval<double> piece = result.value_or(Interval<double>(-1e100, 1e100));
            range[lane] = pieces[lane].size() == 0 ? piece : hull(range[lane], piece);
            pieces[lane].push_back(piece);
        });
        step.set(out, join<Range>(range));
        if (a.gapped || b.gapped) set_gap(out, widest_gaps<P>(pieces), P(0.0));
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

    [[gnu::noinline]] static void input(const Step<P>& step, const InputRows& rows, std::size_t pack,
                                        Bounded<P>& out) {
        out.clear(3);
        out.append(shift_x, Base::load(rows.shift_x, pack));
        out.append(shift_y, Base::load(rows.shift_y, pack));
        out.centre = Base::load(rows.value, pack);
        out.loose = Base::load(rows.apart, pack);
        step.finish(out, give_or_take(Range(out.centre), Base::load(rows.error, pack)));
    }

    [[gnu::noinline]] void read(const Instruction& instruction, std::size_t pack) {
        const Read& what = program_.reads[instruction.index];
        if (pack == 0) Base::prepare(what, [&](std::size_t i) { return lanes(what.operands[i])->range; });
        Texels& texels = texels_[pack];
        texels.blame = 0.0;
        for (const Register r : what.operands) {
            if (code_[r].op != Op::constant || !(abs(code_[r].value) < 0x1p127))
                texels.blame = max(texels.blame, lanes(r)[pack].blame);
        }
        const Bounded<P>& guard = lanes(instruction.in_all_lanes ? always : instruction.guard)[pack];
        const auto needed = (guard.range.hi > 0.0 || guard.blame > 0.0) && !(texels.blame > 0.0);

        if (evaluation_.causes) find_coarse(instruction, pack);

        // A coordinate that has a gap is read on each side of it.
        const std::array at{&lanes(what.operands[Read::at])[pack], &lanes(what.operands[Read::at + 1])[pack]};
        for (unsigned sides = 0; sides < 4; ++sides) {
            auto here = needed;
            for (unsigned axis = 0; axis < 2; ++axis) {
                if ((sides >> axis & 1U) != 0)
                    here = at[axis]->gapped ? here && at[axis]->gap.lo < at[axis]->gap.hi : Step<P>::never();
            }
            if (sides > 0 && !any(here)) continue;
            const std::array pieces{piece_of(*at[0], (sides & 1U) != 0), piece_of(*at[1], (sides & 2U) != 0)};
            const std::array<Range, 4> read =
                Base::sample(what, Base::query_of(lane_bits(here), [&](std::size_t i) -> const Range& {
                    return i < 2 ? pieces[i] : lanes(what.operands[i])[pack].range;
                }));
            for (std::size_t c = 0; c < 4; ++c)
                texels.channels[c] =
                    sides == 0 ? read[c]
                               : select({here, !here}, hull(texels.channels[c], read[c]), texels.channels[c]);
        }
    }

    /// Where a float's steps are over 1/32 texel, they are the cause of what the read adds.
    void find_coarse(const Instruction& instruction, std::size_t pack) {
        const Read& what = program_.reads[instruction.index];
        const std::array<int, 4> texels = evaluation_.samplers[what.texture].size(0);
        P steps = 0.0;
        for (std::size_t axis = 0; what.kind != Read::Kind::fetch && axis < 2; ++axis)
            steps = max(steps,
                        lanes(what.operands[Read::at + axis])[pack].magnitude * (float_step * texels[axis]));
        store(&coarse_[static_cast<Register>(&instruction - code_.data())][pack * width],
              flag<P>(steps > 1.0 / 32));
    }

    Register widening(Register maker, std::size_t lane) {
        const Register read = code_[maker].operands[0];
        return code_[maker].op == Op::channel && coarse_[read][lane] > 0 ? read : maker;
    }

    /// A device may take either row or column of the quad (D3D11.3 22.5.2), and under a branch all four
    /// pixels must come this way. Where they lie cancels, and the rest of their errors add.
    void differentiate(const Step<P>& step, const Instruction& instruction, Bounded<P>* out,
                       std::size_t packs) {
        const auto kind = static_cast<Derivative>(instruction.index);
        const bool fine = kind == Derivative::fine_x || kind == Derivative::fine_y;
        // NOLINTNEXTLINE(readability-isolate-declaration)
        Row centre, along_x, along_y, rest, low, high, blame, sure;
        for (std::size_t i = 0; i < work_->lanes / width; ++i) {
            const Bounded<P>& a = lanes(instruction.operands[0])[i];
            std::array<P, 2> shared{0.0, 0.0};
            for (std::size_t k = 0; k < a.size && a.symbols[k] <= shift_y; ++k)
                shared[a.symbols[k]] = a.terms[k];
            const std::size_t at = i * width;
            store(&centre[at], a.centre);
            store(&along_x[at], shared[0]);
            store(&along_y[at], shared[1]);
            store(&rest[at], max(a.radius - abs(shared[0]) - abs(shared[1]), P(0.0)) + a.loose);
            store(&low[at], a.range.lo);
            store(&high[at], a.range.hi);
            store(&blame[at], a.blame);
            store(&sure[at], lanes(instruction.guard)[i].range.lo);
        }
        for (std::size_t i = 0; i < packs; ++i) {
            Lanes<Range> range;
            Lanes<P> inherited;
            Lanes<P> together;
            for (std::size_t k = 0; k < width; ++k) {
                const std::size_t lane = i * width + k;
                if (k > 0 && !fine && work_->quad[lane] == work_->quad[lane - 1]) {
                    range[k] = range[k - 1];
                    inherited[k] = inherited[k - 1];
                    together[k] = together[k - 1];
                    continue;
                }
                const auto on_line = [&](std::size_t line) {
                    const auto [from, to] = Base::neighbours(lane, kind, line);
                    return narrowed(Interval<double>(low[to] - high[from], high[to] - low[from]),
                                    centre[to] - centre[from],
                                    abs(along_x[to] - along_x[from]) + abs(along_y[to] - along_y[from]) +
                                        rest[to] + rest[from]);
                };
                range[k] = hull(on_line(0), on_line(evaluation_.either_line ? 1 : 0));
                const auto [a, b, c, d] = work_->quad[lane];
                inherited[k] = max(max(blame[a], blame[b]), max(blame[c], blame[d]));
                together[k] = min(min(sure[a], sure[b]), min(sure[c], sure[d]));
            }
            const auto difference = join<Range>(range);
            const auto exact = !(difference.lo < difference.hi) && fits_float(difference.lo);
            const auto parts = !(join<P>(together) > 0.0);
            out[i].blame = select(parts, P(0.0), join<P>(inherited));
            step.set(out[i], step.rounded(difference, step.share(exact)), parts);
        }
    }

    bool may_hold(Register flag, std::size_t packs) override {
        return std::any_of(lanes(flag), lanes(flag) + packs,
                           [](const Bounded<P>& x) { return any(x.range.hi > 0.0 || x.blame > 0.0); });
    }

    /// A lane that is given up on goes round once more, which takes its blame to all that the loop gives.
    bool repeats(const Instruction& repeat, std::size_t packs) override {
        Row& unsure = unsure_iterations_[repeat.operands[0]];
        const Step<P> step = next_step(repeat.operands[0]);
        bool again = false;
        for (std::size_t i = 0; i < packs; ++i) {
            Bounded<P>& running = lanes(repeat.operands[1])[i];
            const auto may_run = !(running.range.hi < 1.0);
            const P count = Base::load(unsure, i) + flag<P>(may_run && !(running.range.lo > 0.0));
            store(&unsure[i * width], count);
            again = again || any(may_run);
            step.set(running, Range(running.range), may_run && count > most_unsure_iterations);
        }
        return again;
    }

    void give(Register r, std::size_t row) override {
        ResultRows& rows = Base::outcome_.results[row];
        constexpr double infinity = std::numeric_limits<double>::infinity();
        for (std::size_t i = 0; i < work_->pixels / width; ++i) {
            const Bounded<P>& x = lanes(r)[i];
            store(&rows.low[i * width], select(x.blame > 0.0, P(-infinity), x.range.lo));
            store(&rows.high[i * width], select(x.blame > 0.0, P(infinity), x.range.hi));
            if (!evaluation_.causes) continue;
            P greatest = x.loose;
            P cause = static_cast<double>(r);
            for (std::size_t k = 0; k < x.size; ++k) {
                const auto maker = static_cast<Register>(x.symbols[k] % (1U << Step<P>::index_bits));
                cause = select(abs(x.terms[k]) > greatest, P(x.symbols[k] <= shift_y ? r : maker), cause);
                greatest = max(greatest, abs(x.terms[k]));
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
    std::vector<Bounded<P>> slots_;
    Bounded<P> scratch_;
    std::array<Texels, stride> texels_;
    std::map<Register, Row> unsure_iterations_;  // For each loop.
    std::map<Register, Row> coarse_;             // For each read.
};

}  // namespace gt::shader
