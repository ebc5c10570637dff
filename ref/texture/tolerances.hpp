#pragma once

namespace gt {

/// The footprint length whose log2 is the level of detail (D3D11.3 7.18.11).
enum class LodFormula {
    longer_derivative,
    ellipse,  // The major axis of the footprint's ellipse.
    either    // Anything between the two.
};

/// The error of a device's library functions. A step is 2^-23 of the result. Each default is the wider of
/// Vulkan's
/// ("Precision and Operation of SPIR-V Instructions") and Direct3D's (D3D11.3 22.10).
struct FunctionTolerances {
    double divide_steps = 4;               // Division and the inverse square root; twice this for sqrt.
    double exp2_steps = 4;                 // And 2 more for each unit of the argument.
    double log2_error = 0x1p-21;           // Times the greater of 1 and the result's size.
    double sin_cos_error = 0.0008;         // Within 100 pi of 0, and in proportion beyond.
    double inverse_trig_error = 0.001;     // In radians: 4,096 steps at pi / 2, rounded up.
    bool half_precision = false;           // mediump, half and min16float may be computed in 16 bits.
    bool half_precision_only_es = false;   // But not outside OpenGL ES's language.
    bool halves_round_to_nearest = false;  // Each step once, and denormals are kept.

    // What a specification leaves open, and the device does as everyone expects.
    bool reversed_smoothstep = false;  // It follows the formula.
    bool reversed_clamp = false;
    bool keeps_denormal_texels = false;  // For a shader that takes their bits.

    /// The anisotropic filter takes one quad at a time, and the differences of its coordinate as the
    /// footprint, whatever gradients or level the shader names. It misreads only a quad that spans two
    /// levels.
    bool reads_by_quad = false;
};

/// How a device filters a footprint that is longer than it is wide.
enum class AnisotropicFilter {
    unknown,  // Any weighting of the texels under the footprint.
    box,      // Taps a texel apart along the major axis, as on NVIDIA.
    ewa       // A Gaussian over the ellipse, on one level, as in llvmpipe up to Mesa 24.
};

/// A named filter, and how far a device's may lie from it.
struct AnisotropyTolerances {
    AnisotropicFilter filter = AnisotropicFilter::unknown;
    double lod_levels = 0;  // Error of the log2 of the footprint's axes.
    double step = 0;        // Error on each axis of the step between two taps, as a share of its length.
    double weights = 0;     // What those leave, as a share of greatest - least texel read.
    bool explicit_gradients = true;  // False if a read with explicit gradients may give any texel.
};

/// What a correct device may do differently from the reference. A profile file holds one, with the
/// derivation or measurement of each number. The defaults rasterize and sample with no error.
struct Tolerances {
    double snap_pixels = 0;  // A vertex's distance from its exact screen position, on each axis.
    double float_ulps = 0;   // Transform and interpolation error, in 2^-24 of the largest coordinate.

    LodFormula lod_formula = LodFormula::longer_derivative;
    double lod_below = 0;  // Levels under the formula's value.
    double lod_above = 0;

    double texel_offset = 0;     // Error of the filter's position, in texels of the level read.
    double filter_unorm8 = 0;    // Filter arithmetic on 8-bit and block formats; 1 is white.
    double filter_srgb = 0;      // The same on sRGB colour, in linear light.
    double filter_wide = 0;      // The same on 16-bit and float formats.
    double filter_relative = 0;  // Error of the weights: adds this share of greatest - least texel read.
    double srgb_decode = 0;      // Error of a decoded sRGB texel, in linear light.
    double block_absolute = 0;   // A block texel is off by at most absolute + relative * endpoint gap.
    double block_relative = 0;

    /// How far a sample of an unknown anisotropic filter may lie from the mean of our taps, as a share of the
    /// way to the least or greatest texel under the footprint. 1 allows any weighting of those texels.
    double anisotropy_share = 0;

    double unorm_write_codes = 0.5;  // A written code is at most this far from the scaled value.
    double srgb_write_codes = 0.5;

    FunctionTolerances functions;
    AnisotropyTolerances anisotropy;
};

}  // namespace gt
