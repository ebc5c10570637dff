#include "device/calibrate/bench.hpp"

#include "core/math/pcg3d.hpp"

namespace gt::gl {
namespace {

constexpr std::size_t bench_width = 256;

/// Where the nth value goes so that four in a row make a quad.
std::size_t quad_order(std::size_t n) {
    const std::size_t quad = n / 4;
    const std::size_t x = 2 * (quad % (bench_width / 2)) + n % 2;
    const std::size_t y = 2 * (quad / (bench_width / 2)) + n / 2 % 2;
    return y * bench_width + x;
}

std::size_t bench_rows(std::size_t count) { return 2 * ((count + 2 * bench_width - 1) / (2 * bench_width)); }

/// The last value fills up the last quad.
Target upload_quads(const std::vector<Float4>& values) {
    const std::size_t rows = bench_rows(values.size());
    std::vector<Float4> pixels(rows * bench_width, values.back());
    for (std::size_t n = 0; n < values.size(); ++n) pixels[quad_order(n)] = values[n];
    Target texture(bench_width, static_cast<int>(rows), GL_RGBA32F);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, bench_width, static_cast<int>(rows), GL_RGBA, GL_FLOAT,
                    pixels.data());
    return texture;
}

}  // namespace

double Bench::random(double low, double high) {
    return low + (high - low) * 0x1p-32 * pcg3d({drawn_++, seed_, 0})[0];
}

std::vector<Float4> Bench::run(const std::vector<Float4>& places, const std::vector<Float4>& gradients,
                               const char* expression, BoundTexture pattern, GLenum format) const {
    const Target place_texture = upload_quads(places);
    const Target gradient_texture = upload_quads(gradients);
    const Uniforms uniforms{{"places", BoundTexture{place_texture.texture()}},
                            {"gradients", BoundTexture{gradient_texture.texture()}},
                            {"pattern", pattern}};
    const Target target(bench_width, static_cast<int>(bench_rows(places.size())), format);
    target.bind();
    context_
        ->program(embedded_shader("fullscreen.vert"),
                  embedded_shader("probe_sample.frag", {{"PROBE", expression}}))
        .use({&uniforms});
    context_->draw_fullscreen();

    const std::vector<Float4> pixels = target.read();
    std::vector<Float4> results(places.size());
    for (std::size_t n = 0; n < results.size(); ++n) results[n] = pixels[quad_order(n)];
    return results;
}

std::vector<Float4> Bench::sample(const std::vector<Probe>& probes, Lookup lookup, const Object& texture,
                                  const Object& sampler) const {
    constexpr std::array<const char*, 4> expressions{"texture(pattern, p.xy)", "texture(pattern, p.xy, p.z)",
                                                     "textureGrad(pattern, p.xy, g.xy, g.zw)",
                                                     "textureLod(pattern, p.xy, p.z)"};
    std::vector<Float4> places;
    std::vector<Float4> gradients;
    for (const Probe& probe : probes) {
        places.push_back({probe.u, probe.v, probe.level, 0});
        gradients.push_back(probe.gradients);
    }
    return run(places, gradients, expressions.at(static_cast<std::size_t>(lookup)),
               {texture.id(), sampler.id()}, GL_RGBA32F);
}

std::vector<Float4> Bench::write(const std::vector<Float4>& values, GLenum format) const {
    return run(values, values, "p", {}, format);
}

std::vector<Float4> Bench::rasterize(const std::vector<Float4>& corners, int width, int height) const {
    const Object array(Kind::vertex_array);
    const Object buffer(Kind::buffer);
    glBindVertexArray(array.id());
    glBindBuffer(GL_ARRAY_BUFFER, buffer.id());
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(corners.size() * sizeof(Float4)), corners.data(),
                 GL_STATIC_DRAW);
    glEnableVertexAttribArray(0);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, nullptr);
    glDisable(GL_CULL_FACE);

    const Uniforms uniforms{{"screen_size", Vec2d{1.0 * width, 1.0 * height}}};
    const Target target(width, height, GL_RGBA32F);
    target.clear();
    context_->program(embedded_shader("probe_triangle.vert"), embedded_shader("probe_triangle.frag"))
        .use({&uniforms});
    glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(corners.size()));
    return target.read();
}

std::vector<Probe> texel_centres(const Texels& texels, int level) {
    const MipLevel& mip = texels.levels[static_cast<std::size_t>(level)];
    std::vector<Probe> probes;
    for (int y = 0; y < mip.height; ++y) {
        for (int x = 0; x < mip.width; ++x) {
            probes.push_back({static_cast<float>((x + 0.5) / mip.width),
                              static_cast<float>((y + 0.5) / mip.height), static_cast<float>(level)});
        }
    }
    return probes;
}

}  // namespace gt::gl
