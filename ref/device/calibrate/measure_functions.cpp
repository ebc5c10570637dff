#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <numbers>

#include "core/error.hpp"
#include "core/math/functions.hpp"
#include "device/calibrate/measure.hpp"

namespace gt::gl {
namespace {

constexpr int function_probes = 1 << 15;

/// The greatest `error(x, y, result)` over arguments that `draw` picks. `expression` reads them as p.x and
/// p.y.
template <class Draw, class Error>
double worst_error(Bench& bench, const char* expression, Draw draw, Error error) {
    std::vector<Float4> arguments(function_probes);
    for (Float4& p : arguments) p = {static_cast<float>(draw()), static_cast<float>(draw())};
    const std::vector<Float4> results = bench.compute(arguments, expression);
    double worst = 0;
    for (std::size_t n = 0; n < results.size(); ++n) {
        const double seen = error(double{arguments[n][0]}, double{arguments[n][1]}, results[n]);
        if (std::isnan(seen)) throw DeviceError(std::string("the OpenGL device gives NaN for ") + expression);
        worst = max(worst, seen);
    }
    return worst;
}

double float_steps(double result, double exact) { return abs(result / exact - 1) * 0x1p23; }

/// As many in each octave, of either sign.
double any_size(Bench& bench, double least_octave, double most_octave) {
    return (bench.random() < 0.5 ? -1 : 1) * std::exp2(bench.random(least_octave, most_octave));
}

double measure_inverse_trig(Bench& bench) {
    const double of_sines = worst_error(
        bench, "vec4(asin(p.x), acos(p.x), 0, 0)",
        [&] { return bench.random() < 0.75 ? bench.random(-1, 1) : 1 - abs(any_size(bench, -24, 0)); },
        [](double x, double, const Float4& r) {
            return max(abs(r[0] - std::asin(x)), abs(r[1] - std::acos(x)));
        });
    const double of_tangents = worst_error(
        bench, "vec4(atan(p.x), atan(p.y, p.x), 0, 0)", [&] { return any_size(bench, -8, 8); },
        [](double x, double y, const Float4& r) {
            return max(abs(r[0] - std::atan(x)), abs(r[1] - std::atan2(y, x)));
        });
    return max(of_sines, of_tangents);
}

/// The expression of a mediump x, at each of `half_argument`'s values.
constexpr int half_probes = 1024;
double half_argument(std::size_t n) { return 1 + static_cast<double>(n) / half_probes; }

std::vector<Float4> in_mediump(Context& context, std::string_view version, std::string_view expression) {
    const Target target(half_probes, 1, GL_RGBA32F);
    target.bind();
    const ShaderText vertex{"mediump.vert", fmt::format(R"(#version {}
        void main() {{ gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }})",
                                                        version)};
    const ShaderText fragment{"mediump.frag", fmt::format(R"(#version {}
        out highp vec4 result;
        void main() {{ mediump float x = 1.0 + floor(gl_FragCoord.x) / {}.0; result = {}; }})",
                                                          version, half_probes, expression)};
    context.program(vertex, fragment).use({});
    context.draw_fullscreen();
    return target.read();
}

/// A compiler may keep a lone product in 32 bits, so this takes several steps.
bool computes_in_half(Context& context, std::string_view version) {
    const std::vector<Float4> results = in_mediump(context, version, "vec4(x * x * x + x)");
    for (std::size_t n = 0; n < results.size(); ++n) {
        const double x = half_argument(n);
        if (float_steps(results[n][0], x * x * x + x) > 16) return true;
    }
    return false;
}

/// Products, a denormal one too, and functions, each of which must be the nearest half to the exact result. A
/// maximum keeps each step from being the only one.
bool rounds_halves_to_nearest(Context& context) {
    const std::vector<Float4> results =
        in_mediump(context, "300 es",
                   "max(vec4(x * max(x, 1.5), (x - 1.0) * 0.00390625 * (x - 1.0), log2(x), sin(x)), -x)");
    for (std::size_t n = 0; n < results.size(); ++n) {
        const double x = half_argument(n);
        const std::array exact{x * max(x, 1.5), (x - 1) * (x - 1) / 256, std::log2(x), std::sin(x)};
        for (std::size_t i = 0; i < exact.size(); ++i) {
            // The denormal product may be rounded twice, in whichever order.
            const double allowed = i == 1 ? 0x1p-24 + 0x1p-11 * exact[i]
                                          : std::ldexp(0.501, std::ilogb(max(exact[i], 0x1p-14)) - 10);
            if (!(abs(results[n][i] - exact[i]) <= allowed)) return false;
        }
    }
    return true;
}

void measure_halves(Context& context, FunctionTolerances& device) {
    const bool has_es = epoxy_has_gl_extension("GL_ARB_ES3_compatibility");
    const bool on_desktop = computes_in_half(context, "330");
    device.half_precision = !has_es || on_desktop || computes_in_half(context, "300 es");
    device.half_precision_only_es = device.half_precision && !on_desktop;
    device.halves_round_to_nearest = has_es && device.half_precision && rounds_halves_to_nearest(context);
}

void measure_undefined(Bench& bench, FunctionTolerances& device) {
    // The edges are p.y + 1 and p.y. Each formula is good to a few roundings of numbers under 2.
    const auto follows = [&](const char* expression, const auto& formula) {
        return worst_error(
                   bench, expression, [&] { return bench.random(-1, 1); },
                   [&](double x, double y, const Float4& r) {
                       return abs(r[0] - formula(x, y)) < 0x1p-19 ? 0.0 : 1.0;
                   }) == 0;
    };
    const auto falling = [](double x, double y) { return smoothstep(saturate(y + 1 - x)); };
    device.reversed_smoothstep =
        follows("vec4(smoothstep(p.y + 1.0, p.y, p.x))", falling) &&
        follows("vec4(smoothstep(1.0, 0.0, p.x))", [&](double x, double) { return falling(x, 0); });
    device.reversed_clamp = follows("vec4(clamp(p.x, p.y + 1.0, p.y))", [](double, double y) { return y; }) &&
                            follows("vec4(clamp(p.x, 0.5, 0.25))", [](double, double) { return 0.25; });

    // Arguments come from a texture of floats.
    std::vector<Float4> texels(23);
    for (std::size_t bit = 0; bit < texels.size(); ++bit) texels[bit][0] = std::bit_cast<float>(1U << bit);
    const std::vector<Float4> words = bench.compute(texels, "vec4(floatBitsToUint(p.x))");
    device.keeps_denormal_texels = true;
    for (std::size_t bit = 0; bit < texels.size(); ++bit)
        device.keeps_denormal_texels =
            device.keeps_denormal_texels && words[bit][0] == static_cast<float>(1U << bit);
}

}  // namespace

FunctionTolerances measure_functions(Bench& bench) {
    FunctionTolerances worst;
    worst.divide_steps = worst_error(
        bench, "vec4(p.x / p.y, 1.0 / p.x, inversesqrt(abs(p.y)), sqrt(abs(p.x)))",
        [&] { return any_size(bench, -30, 30); },
        [](double x, double y, const Float4& r) {
            return std::max({float_steps(r[0], x / y), float_steps(r[1], 1 / x),
                             float_steps(r[2], 1 / std::sqrt(abs(y))),
                             float_steps(r[3], std::sqrt(abs(x))) / 2});
        });
    worst.exp2_steps = worst_error(
        bench, "vec4(exp2(p.x))", [&] { return any_size(bench, -12, 6); },
        [](double x, double, const Float4& r) { return float_steps(r[0], std::exp2(x)) - 2 * abs(x); });
    worst.log2_error = worst_error(
        bench, "vec4(log2(p.x))", [&] { return std::exp2(any_size(bench, -6, 6)); },
        [](double x, double, const Float4& r) {
            return abs(r[0] - std::log2(x)) / max(abs(std::log2(x)), 1.0);
        });
    worst.sin_cos_error = worst_error(
        bench, "vec4(sin(p.x), cos(p.x), 0, 0)", [&] { return any_size(bench, -4, 16); },
        [](double x, double, const Float4& r) {
            return max(abs(r[0] - std::sin(x)), abs(r[1] - std::cos(x))) /
                   max(abs(x) / (100 * std::numbers::pi), 1.0);
        });
    worst.inverse_trig_error = measure_inverse_trig(bench);
    measure_halves(bench.context(), worst);
    measure_undefined(bench, worst);
    return worst;
}

}  // namespace gt::gl
