#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "device/context.hpp"
#include "device/target.hpp"
#include "device/textures.hpp"
#include "image/texels/texel_layout.hpp"

namespace gt::gl {

using Float4 = std::array<float, 4>;

/// One sample to take. Probes 4n to 4n + 3 are the pixels of one quad, row by row.
struct Probe {
    float u = 0;
    float v = 0;
    float level = 0;     // Or the bias.
    Float4 gradients{};  // du/dx, dv/dx, du/dy, dv/dy.
};

/// How the shader samples. `implicit` and `biased` take their derivatives from the quad.
enum class Lookup { implicit, biased, gradients, level };

/// Runs probes on the device.
class Bench {
public:
    Bench(Context& context, unsigned seed) : context_(&context), seed_(seed) {}

    Context& context() const { return *context_; }

    /// Uniform in [low, high).
    double random(double low = 0, double high = 1);

    std::vector<Float4> sample(const std::vector<Probe>& probes, Lookup lookup, const Object& texture,
                               const Object& sampler) const;

    /// The value of a vec4 in GLSL for each of `arguments`, which it reads as `p`.
    std::vector<Float4> compute(const std::vector<Float4>& arguments, const char* expression) const {
        return run(arguments, arguments, expression, {}, GL_RGBA32F);
    }

    /// What a target of that format holds after the values are drawn to it, with no curve undone.
    std::vector<Float4> write(const std::vector<Float4>& values, GLenum format) const;

    /// Draws triangles from corners (x, y, w) in pixels. A covered pixel has its interpolated
    /// place in x and y, and an alpha of 1.
    std::vector<Float4> rasterize(const std::vector<Float4>& corners, int width, int height) const;

private:
    std::vector<Float4> run(const std::vector<Float4>& places, const std::vector<Float4>& gradients,
                            const char* expression, BoundTexture pattern, GLenum format) const;

    Context* context_;
    std::uint32_t seed_;
    std::uint32_t drawn_ = 0;
};

/// A whole mip chain, each texel of each level from `value(level, x, y)`.
template <class Function>
Texels make_pattern(TexelFormat format, int width, int height, Function value) {
    Texels chain{format};
    for (int level = 0; level == 0 || (std::max(width, height) >> level) > 0; ++level) {
        append_level(chain, std::max(width >> level, 1), std::max(height >> level, 1),
                     [&](int x, int y) { return value(level, x, y); });
    }
    return chain;
}

/// A probe at the centre of each texel of one level, row by row.
std::vector<Probe> texel_centres(const Texels& texels, int level);

}  // namespace gt::gl
