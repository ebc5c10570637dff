#include "shader/compile/hlsl/scalar.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "shader/compile/hlsl/operators.hpp"
#include "shader/compile/later_models.hpp"

namespace gt::hlsl {
namespace {

double wrapped(std::int64_t whole, Base base) {
    if (base == Base::flag) return whole != 0 ? 1 : 0;
    const auto bits = static_cast<std::uint32_t>(whole);
    return is_natural(base) ? static_cast<double>(bits) : static_cast<std::int32_t>(bits);
}

double as_float(double x) { return static_cast<float>(x); }

/// We hold a double in 32 bits. Direct3D 9 does so too; later, only a float's round trip is exact.
void need_narrow(const Scalar& x, Base base) {
    if (base == Base::wide && !x.out->model.direct3d9) x.out->refuse("64-bit numbers; only 32-bit ones");
}

/// A NaN or an infinity is left to the evaluator, which names its line.
bool may_fold(const Scalar& like, double result) {
    return like.out->folds_all || std::isfinite(as_float(result));
}

std::optional<double> fold_exactly(GLSLstd450 function, double x, double y, double z) {
    const auto between = [](double v, double low, double high) { return std::fmin(std::fmax(v, low), high); };
    // clang-format off
    switch (function) {
        case GLSLstd450FAbs:       return std::abs(x);
        case GLSLstd450SAbs:       return wrapped(static_cast<std::int64_t>(std::abs(x)), Base::integer);
        case GLSLstd450Floor:      return std::floor(x);
        case GLSLstd450Ceil:       return std::ceil(x);
        case GLSLstd450Trunc:      return std::trunc(x);
        case GLSLstd450RoundEven:  return std::nearbyint(x);
        case GLSLstd450Fract:      return x - std::floor(x);
        case GLSLstd450Radians:    return x * (std::numbers::pi / 180);
        case GLSLstd450Degrees:    return x * (180 / std::numbers::pi);
        case GLSLstd450NMin:
        case GLSLstd450SMin:
        case GLSLstd450UMin:       return std::fmin(x, y);
        case GLSLstd450NMax:
        case GLSLstd450SMax:
        case GLSLstd450UMax:       return std::fmax(x, y);
        case GLSLstd450NClamp:     return between(x, y, z);
        case GLSLstd450FMix:       return x + z * (y - x);
        case GLSLstd450Step:       return y < x ? 0 : 1;
        case GLSLstd450SmoothStep: z = between((z - x) / (y - x), 0, 1); return z * z * (3 - 2 * z);
        case GLSLstd450FindILsb:   return x == 0 ? 0xFFFFFFFF : std::countr_zero(static_cast<std::uint32_t>(x));
        default:                   return std::nullopt;
    }
    // clang-format on
}

std::optional<double> fold_closely(GLSLstd450 function, double x, double y) {
    // clang-format off
    switch (function) {
        case GLSLstd450Sin:         return std::sin(x);
        case GLSLstd450Cos:         return std::cos(x);
        case GLSLstd450Tan:         return std::tan(x);
        case GLSLstd450Asin:        return std::asin(x);
        case GLSLstd450Acos:        return std::acos(x);
        case GLSLstd450Atan:        return std::atan(x);
        case GLSLstd450Atan2:       return std::atan2(x, y);
        case GLSLstd450Sinh:        return std::sinh(x);
        case GLSLstd450Cosh:        return std::cosh(x);
        case GLSLstd450Tanh:        return std::tanh(x);
        case GLSLstd450Pow:         return std::pow(x, y);
        case GLSLstd450Exp:         return std::exp(x);
        case GLSLstd450Exp2:        return std::exp2(x);
        case GLSLstd450Log:         return std::log(x);
        case GLSLstd450Log2:        return std::log2(x);
        case GLSLstd450Sqrt:        return std::sqrt(x);
        case GLSLstd450InverseSqrt: return 1 / std::sqrt(x);
        default:                    return std::nullopt;
    }
    // clang-format on
}

std::optional<Scalar> fold(const Operator& op, Scalar a, Scalar b, Base base) {
    if (!a.is_constant() || !b.is_constant()) return std::nullopt;
    if (!is_real(a.base)) {
        if (b.value == 0 && (op.symbol == "/" || op.symbol == "%")) return std::nullopt;
        const std::int64_t whole =
            op.fold_whole(static_cast<std::int64_t>(a.value), static_cast<std::int64_t>(b.value));
        return Scalar{a.out, base, 0, wrapped(whole, base)};
    }
    const bool rounds = base == Base::flag && a.base != Base::wide;
    const double real =
        rounds ? op.fold_real(as_float(a.value), as_float(b.value)) : op.fold_real(a.value, b.value);
    return may_fold(a, real) ? std::optional(Scalar{a.out, base, 0, real}) : std::nullopt;
}

Scalar emit_operator(const Operator& op, Scalar a, Scalar b) {
    const Base base = op.kind == Operator::Kind::comparison ? Base::flag : a.base;
    if (const std::optional<Scalar> folded = fold(op, a, b, base)) return *folded;
    need_narrow(a, a.base);
    return a.emit(is_real(a.base)      ? op.on_reals
                  : is_natural(a.base) ? op.on_naturals
                                       : op.on_integers,
                  base, {a.id(), b.id()});
}

double converted_constant(const Scalar& x, Base to) {
    if (to == Base::flag) return x.value != 0 ? 1 : 0;
    if (is_real(to)) return is_real(x.base) || to == Base::wide ? x.value : as_float(x.value);
    if (!is_real(x.base)) return wrapped(static_cast<std::int64_t>(x.value), to);
    // As "ftoi (sm4 - asm)" and "ftou (sm4 - asm)" do.
    if (std::isnan(x.value)) return 0;
    return std::trunc(is_natural(to) ? std::clamp(x.value, 0.0, 0x1p32 - 1)
                                     : std::clamp(x.value, -0x1p31, 0x1p31 - 1)) +
           0.0;
}

}  // namespace

Scalar Scalar::emit(spv::Op op, Base type, Words operands) const {
    const Id made = op == spv::OpExtInst ? out->emit_library(operands[0], out->type(type),
                                                             {operands.begin() + 1, operands.end()})
                                         : out->emit(op, out->type(type), std::move(operands));
    if (is_relaxed(type, out->model)) out->decorate(made, spv::DecorationRelaxedPrecision);
    return {out, type, made};
}

/// From Direct3D 10 on, half is float. Before, it asks for partial precision.
bool is_relaxed(Base base, const Model& model) {
    return base == Base::short_integer || base == Base::short_natural || base == Base::short_real ||
           (base == Base::half && model.direct3d9);
}

Base common_base(Base a, bool a_constant, Base b, bool b_constant) {
    if (a > b) return common_base(b, b_constant, a, a_constant);
    return b == Base::real && b_constant && !a_constant && is_real(a) ? a : b;
}

Scalar converted(Scalar x, Base to) {
    if (x.base == to) return x;
    if (x.is_constant()) return {x.out, to, 0, converted_constant(x, to)};
    if (to == Base::flag) return compare({x.out, stored(x.base), x.result}, "!=", 0);
    if (x.base == Base::flag)
        return x.emit(spv::OpSelect, to, {x.id(), x.out->constant(to, 1), x.out->constant(to, 0)});
    if (stored(x.base) == stored(to))
        return is_relaxed(to, x.out->model) ? x.emit(spv::OpCopyObject, to, {x.id()})
                                            : Scalar{x.out, to, x.result};
    need_narrow(x, std::max(x.base, to));
    if (is_real(to))
        return x.emit(is_natural(x.base) ? spv::OpConvertUToF : spv::OpConvertSToF, to, {x.id()});
    if (!is_real(x.base)) return x.emit(spv::OpBitcast, to, {x.id()});
    if (!is_natural(to)) return x.emit(spv::OpConvertFToS, to, {x.id()});
    return x.emit(spv::OpConvertFToU, to, {library(GLSLstd450NMax, {x, x.number(0)}).id()});
}

Scalar same_bits(Scalar x, Base as) {
    x = converted(x, x.base == Base::flag ? Base::integer : stored(x.base));
    if (is_real(x.base) == is_real(as)) return converted(x, as);
    if (!x.is_constant()) return x.emit(spv::OpBitcast, as, {x.id()});
    if (!is_real(as))
        return {x.out, as, 0, wrapped(std::bit_cast<std::uint32_t>(static_cast<float>(x.value)), as)};
    const auto real = std::bit_cast<float>(static_cast<std::uint32_t>(static_cast<std::int64_t>(x.value)));
    return std::isnan(real) && !x.out->folds_all ? x.emit(spv::OpBitcast, as, {x.id()})
                                                 : Scalar{x.out, as, 0, real};
}

Scalar operate(std::string_view symbol, Scalar a, Scalar b) {
    const Operator& op = *find_operator(symbol);
    if (op.kind == Operator::Kind::shift) b = operate("&", b, b.number(31));
    if (!is_natural(a.base) || (symbol != "/" && symbol != "%")) return emit_operator(op, a, b);
    // By 0, both give all ones ("udiv (sm4 - asm)").
    const Scalar by_zero = compare(b, "==", 0);
    return choose(by_zero, a.number(0xFFFFFFFF), emit_operator(op, a, choose(by_zero, b.number(1), b)));
}

Scalar operator-(Scalar x) {
    if (x.is_constant())
        return x.number(is_real(x.base) ? -x.value : wrapped(-static_cast<std::int64_t>(x.value), x.base));
    return x.emit(is_real(x.base) ? spv::OpFNegate : spv::OpSNegate, x.base, {x.id()});
}

Scalar operator!(Scalar flag) {
    return flag.is_constant() ? flag.number(1 - flag.value)
                              : flag.emit(spv::OpLogicalNot, Base::flag, {flag.id()});
}

Scalar choose(Scalar flag, Scalar a, Scalar b) {
    if (flag.is_constant()) return flag.value != 0 ? a : b;
    return {a.out, a.base, a.out->emit(spv::OpSelect, a.out->type(a.base), {flag.id(), a.id(), b.id()})};
}

Scalar library(GLSLstd450 function, std::initializer_list<Scalar> arguments) {
    const auto at = [&](std::size_t i) { return arguments.begin()[std::min(i, arguments.size() - 1)]; };
    const Scalar x = at(0);
    if (std::ranges::all_of(arguments, &Scalar::is_constant)) {
        std::optional<double> folded = fold_exactly(function, x.value, at(1).value, at(2).value);
        // Elsewhere the evaluator bounds these, since a compiler may fold them with the error of its own
        // formulas.
        if (!folded && x.out->folds_all) folded = fold_closely(function, x.value, at(1).value);
        if (folded && may_fold(x, *folded)) return x.number(*folded);
    }
    need_narrow(x, x.base);
    Words operands{function};
    for (const Scalar& argument : arguments) operands.push_back(argument.id());
    return x.emit(spv::OpExtInst, x.base, std::move(operands));
}

Scalar of_direct3d9(Scalar x) {
    if (!x.is_constant()) x.out->name(x.result, direct3d9_mark);
    return x;
}

Id packed(std::span<const Scalar> components) {
    if (components.size() == 1) return components[0].id();
    Words ids;
    for (const Scalar& component : components) ids.push_back(component.id());
    Writer& out = *components[0].out;
    const Id type = out.type(components[0].base, components.size());
    return std::ranges::all_of(components, &Scalar::is_constant)
               ? out.declare(spv::OpConstantComposite, type, ids)
               : out.emit(spv::OpCompositeConstruct, type, ids);
}

Scalars unpacked(Writer& out, Id vector, Base base, std::size_t size) {
    Scalars components;
    for (std::uint32_t i = 0; i < size; ++i)
        components.push_back(
            {&out, base,
             size == 1 ? vector : out.emit(spv::OpCompositeExtract, out.type(base), {vector, i})});
    return components;
}

}  // namespace gt::hlsl
