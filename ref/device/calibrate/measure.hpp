#pragma once

#include "device/calibrate/bench.hpp"
#include "device/calibrate/error_lines.hpp"
#include "texture/tolerances.hpp"

/// Each returns the worst it saw, with no margin. One that takes a Tolerances leaves out the error that its
/// members already allow, so that nothing is counted twice.
namespace gt::gl {

/// In pixels: how far an edge may be from a pixel centre and still be on the wrong side of it.
double measure_coverage(Bench& bench);

/// In pixels: how far from the centre an attribute is interpolated, clipped triangles included.
double measure_interpolation(Bench& bench);

struct LodError {
    LodFormula formula = LodFormula::longer_derivative;  // The one that leaves the narrowest range.
    double below = 0;
    double above = 0;
};
LodError measure_lod(Bench& bench);

/// Each level holds its own number, so a sample of it tells the level of detail that the device used.
Object level_ruler(int width, int height);

double measure_texel_offset(Bench& bench);

/// Against the span of the texels read.
ErrorLines measure_filter(Bench& bench, std::initializer_list<TexelFormat> formats, bool srgb,
                          const Tolerances& allowed);

struct AnisotropyFit {
    AnisotropyTolerances named;  // The known filter that fits, if one does.
    double share = 0;            // For Tolerances::anisotropy_share.
};
AnisotropyFit measure_anisotropy(Bench& bench, const Tolerances& allowed);

double measure_srgb_decode(Bench& bench);

/// Against the gap between the endpoints.
ErrorLines measure_blocks(Bench& bench, const Tolerances& allowed);

/// In codes of GL_RGBA8, GL_R16 or GL_SRGB8_ALPHA8.
double measure_write(Bench& bench, GLenum format);

FunctionTolerances measure_functions(Bench& bench);

}  // namespace gt::gl
