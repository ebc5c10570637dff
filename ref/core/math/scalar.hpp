#pragma once

#include <cmath>

/// The operations that kernels use, on `double`. This is the definition: packs give the same bits,
/// and intervals contain its result.
namespace gt {

// The second operand wins a tie or a NaN, as in the SSE and AVX instructions.
inline double min(double a, double b) { return a < b ? a : b; }
inline double max(double a, double b) { return a > b ? a : b; }
inline double abs(double x) { return std::fabs(x); }
inline double sqrt(double x) { return std::sqrt(x); }
inline double floor(double x) { return std::floor(x); }
inline double select(bool condition, double a, double b) { return condition ? a : b; }
inline bool any(bool condition) { return condition; }

// The C library's versions of these differ between CPUs in the last bit. SLEEF's do not.
double log2(double x);
double exp2(double x);
double sin_degrees(double angle);
double cos_degrees(double angle);
double atan2_degrees(double y, double x);

}  // namespace gt
