#pragma once

#include "shader/compile/hlsl/intrinsics.hpp"

/// The intrinsics that are more than one instruction.
namespace gt::hlsl::formula {

// Of each component. The arguments have one type, and those that a function lacks repeat its last.
Scalar absolute(Scalar x, Scalar y, Scalar z);
Scalar least(Scalar x, Scalar y, Scalar z);
Scalar greatest(Scalar x, Scalar y, Scalar z);
Scalar clamp(Scalar x, Scalar low, Scalar high);
Scalar smoothstep(Scalar from, Scalar to, Scalar x);
Scalar sign(Scalar x, Scalar y, Scalar z);
Scalar to_half_bits(Scalar x, Scalar y, Scalar z);
Scalar from_half_bits(Scalar x, Scalar y, Scalar z);

/// Direct3D 9's pow, rsq and log drop their argument's sign ("pow - ps", "rsq - ps", "log - ps").
Scalar unsigned_by_model(Scalar x);

/// `scale` is the result for 2.
Scalar logarithm(GLSLstd450 function, Scalar x, double scale);

// Of whole values, which have one type unless the table gives them as they are.
Value any_or_all(Call& call);
Value clip(Call& call);
Value colour_to_bytes(Call& call);
Value cross(Call& call);
Value determinant(Call& call);
Value distance(Call& call);
Value distance_vector(Call& call);
Value dot(Call& call);
Value face_forward(Call& call);
Value length(Call& call);
Value lit(Call& call);
Value multiply(Call& call);
Value normalize(Call& call);
Value reflect(Call& call);
Value refract(Call& call);
Value sine_and_cosine(Call& call);
Value split_exponent(Call& call);
Value split_whole(Call& call);
Value transpose(Call& call);

}  // namespace gt::hlsl::formula
