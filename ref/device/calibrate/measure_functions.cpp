#include <cmath>
#include <numbers>

#include "core/error.hpp"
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

/// Only OpenGL ES's language gives mediump a meaning. A square is then off by up to 2^-10, and not 2^-23.
bool computes_in_half(Context& context) {
    if (!epoxy_has_gl_extension("GL_ARB_ES3_compatibility")) return true;
    constexpr int count = 256;
    const Target target(count, 1, GL_RGBA32F);
    target.bind();
    const ShaderText vertex{"mediump.vert", R"(#version 300 es
        void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); })"};
    const ShaderText fragment{"mediump.frag", R"(#version 300 es
        out highp vec4 result;
        void main() { mediump float x = 1.0 + gl_FragCoord.x / 256.0; result = vec4(x * x); })"};
    context.program(vertex, fragment).use({});
    context.draw_fullscreen();
    const std::vector<Float4> squares = target.read();
    for (std::size_t n = 0; n < squares.size(); ++n) {
        const double x = 1 + (static_cast<double>(n) + 0.5) / count;
        if (float_steps(squares[n][0], x * x) > 16) return true;
    }
    return false;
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
    worst.half_precision = computes_in_half(bench.context());
    return worst;
}

}  // namespace gt::gl
