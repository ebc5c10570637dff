#pragma once

/// In radians, with the same bits on every CPU.
namespace gt {

double sine(double angle);
double cosine(double angle);
double arc_sine(double x);
double arc_tangent(double y, double x);

}  // namespace gt
