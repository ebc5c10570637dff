#include "core/math/trigonometry.hpp"

#include <sleef.h>

namespace gt {

double sine(double angle) { return Sleef_cinz_sind1_u35purec(angle); }
double cosine(double angle) { return Sleef_cinz_cosd1_u35purec(angle); }
double arc_sine(double x) { return Sleef_cinz_asind1_u35purec(x); }
double arc_tangent(double y, double x) { return Sleef_cinz_atan2d1_u35purec(y, x); }

}  // namespace gt
