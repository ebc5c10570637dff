#include "core/math/scalar.hpp"

#include <sleef.h>

#include <numbers>

namespace gt {

double log2(double x) { return Sleef_cinz_log2d1_u35purec(x); }
double exp2(double x) { return Sleef_cinz_exp2d1_u35purec(x); }
double sin_degrees(double angle) { return Sleef_cinz_sinpid1_u05purec(angle / 180.0); }
double cos_degrees(double angle) { return Sleef_cinz_cospid1_u05purec(angle / 180.0); }

double atan2_degrees(double y, double x) {
    return Sleef_cinz_atan2d1_u10purec(y, x) * (180.0 / std::numbers::pi);
}

}  // namespace gt
