#include <fmt/core.h>

#include <cmath>

#include "device/calibrate/measure.hpp"
#include "device/gpu.hpp"

namespace gt {
namespace gl {
namespace {

/// A sampled maximum falls short of the true one, so it gains a fifth: what Direct3D allows over ideal
/// rounding, 0.6 of a step for 0.5 (D3D11.3 3.2.4.1).
constexpr double sampling_margin = 1.2;

/// The level of detail may be kept with 8 fractional bits (D3D11.3 7.18.16.1).
constexpr double lod_step = 1.0 / 256;

/// Filtering in float32 rounds a conversion and three interpolations of two steps each. Their worst case
/// together is too rare to sample, so it is the least that a filter's error may be.
constexpr double float_filter_error = 8 * 0x1p-24;

/// To three significant digits.
double rounded_up(double value) {
    if (value <= 0) return 0;
    const double scale = std::pow(10.0, 2 - std::floor(std::log10(value)));
    return std::ceil(value * scale - 1e-6) / scale;
}

class Calibrator {
public:
    Calibrator(Context& context, unsigned seed) : bench_(context, seed) {}

    /// In this order, since later steps leave out what earlier ones allow.
    Calibration run() {
        geometry();
        level_of_detail();
        decoding();
        filtering();
        anisotropy();
        writes();
        functions();
        return result_;
    }

private:
    void record(const char* name, double Tolerances::*member, double worst, std::string_view probes) {
        result_.measured.*member = worst;
        result_.tolerances.*member = rounded_up(worst * sampling_margin);
        result_.sources[name] = fmt::format("Measured {:.3g} at worst, plus a fifth: {}.", worst, probes);
    }

    void geometry() {
        const double coverage = measure_coverage(bench_);
        const double interpolation = measure_interpolation(bench_);
        record("snap_pixels", &Tolerances::snap_pixels, max(coverage, interpolation),
               fmt::format("edges near pixel centres ({:.3g}) and interpolated positions ({:.3g})", coverage,
                           interpolation));
        result_.measured.float_ulps = result_.tolerances.float_ulps = 4;
        result_.sources["float_ulps"] =
            "Derived: four float32 roundings at the size of the largest coordinate, 2^-24 of it each "
            "(D3D11.3 "
            "3.1.3.1): the vertex, its offset from the camera, the pixel's position, and its texture "
            "coordinate.";
    }

    void level_of_detail() {
        const LodError error = measure_lod(bench_);
        result_.measured.lod_formula = result_.tolerances.lod_formula = error.formula;
        result_.sources["lod_formula"] = "Measured: of the three, it leaves the narrowest range of errors.";

        const double margin = 0.5 * (sampling_margin - 1) * (error.below + error.above) + lod_step;
        const auto side = [&](const char* name, double Tolerances::*member, double worst) {
            result_.measured.*member = worst;
            result_.tolerances.*member = rounded_up(worst + margin);
            result_.sources[name] = fmt::format(
                "Measured {:.3g} at worst, plus a tenth of the whole range and 1/256 (D3D11.3 7.18.16.1): "
                "random "
                "footprints on four texture sizes, with implicit, biased, explicit-gradient and "
                "explicit-level reads.",
                worst);
        };
        side("lod_below", &Tolerances::lod_below, error.below);
        side("lod_above", &Tolerances::lod_above, error.above);
    }

    void decoding() {
        record("srgb_decode", &Tolerances::srgb_decode, measure_srgb_decode(bench_), "all 256 codes");
        const ErrorLines errors = measure_blocks(bench_, result_.tolerances);
        const std::size_t fit = ErrorLines::best_slope({&errors, 1});
        constexpr std::string_view probes = "a line fitted over the errors of random BC1 to BC5 blocks";
        record("block_absolute", &Tolerances::block_absolute, errors.absolute(fit), probes);
        record("block_relative", &Tolerances::block_relative, ErrorLines::slope(fit), probes);
    }

    void record_filter(const char* name, double Tolerances::*member, double worst, std::string_view probes) {
        record(name, member, worst, probes);
        if (result_.tolerances.*member >= float_filter_error) return;
        result_.tolerances.*member = rounded_up(float_filter_error);
        result_.sources[name] =
            fmt::format("Derived: eight float32 roundings. Measured {:.3g} at worst: {}.", worst, probes);
    }

    void filtering() {
        using enum TexelFormat;
        record("texel_offset", &Tolerances::texel_offset, measure_texel_offset(bench_),
               "point and linear reads of one-texel stripes, 8-bit and float");
        const std::array errors{
            measure_filter(bench_, {rgba8, bc1, bc2, bc3, bc4, bc5}, false, result_.tolerances),
            measure_filter(bench_, {rgba8, bc1, bc3}, true, result_.tolerances),
            measure_filter(bench_, {rgba16, rgba32f}, false, result_.tolerances)};
        const std::size_t fit = ErrorLines::best_slope(errors);
        record("filter_relative", &Tolerances::filter_relative, ErrorLines::slope(fit),
               "a line fitted over the errors beyond texel_offset, at the device's own level and decoded "
               "texels");
        record_filter("filter_unorm8", &Tolerances::filter_unorm8, errors[0].absolute(fit),
                      "what filter_relative leaves, on 8-bit and BC1 to BC5 noise");
        record_filter("filter_srgb", &Tolerances::filter_srgb, errors[1].absolute(fit),
                      "what filter_relative leaves, on sRGB 8-bit, BC1 and BC3 noise");
        record_filter("filter_wide", &Tolerances::filter_wide, errors[2].absolute(fit),
                      "what filter_relative leaves, on 16-bit and float noise");
    }

    void named_filter(const AnisotropyTolerances& worst) {
        AnisotropyTolerances& allowed = result_.tolerances.anisotropy;
        result_.measured.anisotropy = allowed = worst;
        result_.sources["anisotropy_gradients"] =
            "Measured: explicit gradients unlike the quad's own differences.";
        if (worst.filter == AnisotropicFilter::unknown) {
            for (const char* key : {"filter", "lod", "step", "weights"})
                result_.sources[fmt::format("anisotropy_{}", key)] = "Measured: no known filter fits.";
            return;
        }
        allowed.lod_levels = rounded_up(worst.lod_levels * sampling_margin + lod_step);
        allowed.step = rounded_up(worst.step * sampling_margin);
        allowed.weights = rounded_up(worst.weights * sampling_margin);
        result_.sources["anisotropy_filter"] = "Measured: it fits random footprints on noise, at 2x to 16x.";
        result_.sources["anisotropy_lod"] = fmt::format(
            "Measured {:.3g} at worst, plus a fifth and 1/256: random footprints on numbered levels.",
            worst.lod_levels);
        result_.sources["anisotropy_step"] = fmt::format(
            "Measured {:.3g}, plus a fifth: the multiple of 1/256, from 2 for a box, that gives the "
            "narrowest bounds.",
            worst.step);
        result_.sources["anisotropy_weights"] = fmt::format(
            "Measured {:.3g} at worst, plus a fifth: what the others leave, on 8-bit and float noise.",
            worst.weights);
    }

    void anisotropy() {
        if (!epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic")) {
            result_.measured.anisotropy_share = result_.tolerances.anisotropy_share = 1;
            for (const char* key : {"share", "filter", "lod", "step", "weights", "gradients"})
                result_.sources[fmt::format("anisotropy_{}", key)] =
                    "Not measured: the device has no anisotropic filter.";
            return;
        }
        const auto [named, worst] = measure_anisotropy(bench_, result_.tolerances);
        named_filter(named);
        record("anisotropy_share", &Tolerances::anisotropy_share, worst,
               "random footprints on noise, at 2x to 16x");
        if (worst <= 0.5) return;
        // The ratio has a long tail: on one GPU, three seeds gave from 0.74 to over 0.83.
        result_.tolerances.anisotropy_share = 1;
        result_.sources["anisotropy_share"] = fmt::format(
            "Measured {:.3g} at worst, and above a half it is taken as 1: random footprints on noise, at 2x "
            "to 16x.",
            worst);
    }

    void writes() {
        const double narrow = measure_write(bench_, GL_RGBA8);
        record("unorm_write_codes", &Tolerances::unorm_write_codes,
               max(narrow, measure_write(bench_, GL_R16)), "random values drawn to 8-bit and 16-bit targets");
        record("srgb_write_codes", &Tolerances::srgb_write_codes, measure_write(bench_, GL_SRGB8_ALPHA8),
               "random values drawn to an sRGB target");
    }

    void functions() {
        const FunctionTolerances worst = measure_functions(bench_);
        result_.measured.functions = result_.tolerances.functions = worst;
        const auto widen = [&](const char* name, double FunctionTolerances::*member,
                               std::string_view probes) {
            result_.tolerances.functions.*member = rounded_up(worst.*member * sampling_margin);
            result_.sources[name] =
                fmt::format("Measured {:.3g} at worst, plus a fifth: {}.", worst.*member, probes);
        };
        widen("divide_steps", &FunctionTolerances::divide_steps, "quotients and roots over 60 octaves");
        widen("exp2_steps", &FunctionTolerances::exp2_steps, "arguments from -64 to 64");
        widen("log2_error", &FunctionTolerances::log2_error,
              "arguments over 128 octaves, most of them near 1");
        widen("sin_cos_error", &FunctionTolerances::sin_cos_error, "angles of up to 65,536 radians");
        widen("inverse_trig_error", &FunctionTolerances::inverse_trig_error,
              "asin, acos, and atan of one and two arguments");
        result_.sources["half_precision"] = "Measured: a mediump cubic in a shader of OpenGL ES.";
        result_.sources["half_precision_only_es"] = "Measured: the same cubic in desktop GLSL.";
        result_.sources["halves_round_to_nearest"] = "Measured: mediump products, logarithms and sines.";
        result_.sources["reversed_smoothstep"] = result_.sources["reversed_clamp"] =
            "Measured: random and constant ends.";
        result_.sources["keeps_denormal_texels"] = "Measured: each bit of a denormal in a texture of floats.";
        result_.sources["reads_by_quad"] = "Not measured.";
    }

    Bench bench_;
    Calibration result_;
};

}  // namespace
}  // namespace gl

Calibration Gpu::calibrate(unsigned seed) {
    context_->make_current();
    return gl::Calibrator(*context_, seed).run();
}

}  // namespace gt
