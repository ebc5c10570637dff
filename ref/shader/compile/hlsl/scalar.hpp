#pragma once

#include <spirv/unified1/GLSL.std.450.h>

#include <span>

#include "shader/compile/hlsl/writer.hpp"

/// Arithmetic on single numbers, which writes its instructions. Constants are folded instead, in double
/// precision as Microsoft's compiler does, and rounded where an instruction takes them.
namespace gt::hlsl {

/// Also a texture, a sampler or the pointer to a buffer, of which only the id counts.
struct Scalar {
    Writer* out = nullptr;
    Base base = Base::real;
    Id result = 0;  // 0 for a constant.
    double value = 0;

    bool is_constant() const { return result == 0; }
    Id id() const { return is_constant() ? out->constant(base, value) : result; }

    /// A constant of this one's type.
    Scalar number(double constant) const { return {out, base, 0, constant}; }

    /// The result of an instruction that gives `type`.
    Scalar emit(spv::Op op, Base type, Words operands) const;
};

using Scalars = std::vector<Scalar>;

/// Whether a device may compute it in 16 bits.
bool is_relaxed(Base base, const Model& model);

/// The type that an operation on both has. A constant adapts to a `half`.
Base common_base(Base a, bool a_constant, Base b, bool b_constant);

Scalar converted(Scalar x, Base to);
Scalar same_bits(Scalar x, Base as);

/// A binary operator of HLSL, on operands of one type.
Scalar operate(std::string_view symbol, Scalar a, Scalar b);

Scalar operator-(Scalar x);
Scalar operator!(Scalar flag);
inline Scalar operator+(Scalar a, Scalar b) { return operate("+", a, b); }
inline Scalar operator-(Scalar a, Scalar b) { return operate("-", a, b); }
inline Scalar operator*(Scalar a, Scalar b) { return operate("*", a, b); }
inline Scalar operator/(Scalar a, Scalar b) { return operate("/", a, b); }
inline Scalar compare(Scalar a, std::string_view symbol, double b) { return operate(symbol, a, a.number(b)); }
Scalar choose(Scalar flag, Scalar a, Scalar b);

/// A function of GLSL.std.450, whose result has the type of its first argument.
Scalar library(GLSLstd450 function, std::initializer_list<Scalar> arguments);

/// Names an instruction that only Direct3D 9 has. Later models take its last operand in its place.
Scalar of_direct3d9(Scalar x);

/// The id of a vector, or of the one scalar.
Id packed(std::span<const Scalar> components);
Scalars unpacked(Writer& out, Id vector, Base base, std::size_t size);

}  // namespace gt::hlsl
