#include <oneapi/tbb/global_control.h>

#include "cases.hpp"
#include "core/error.hpp"
#include "device/gpu.hpp"
#include "judge/profile.hpp"
#include "load/load_scene.hpp"
#include "render/pipeline.hpp"
#include "render/render.hpp"
#include "support/folders.hpp"

namespace gt::bench {
namespace {

constexpr auto thread_limit = tbb::global_control::max_allowed_parallelism;

/// The mountain with its masks squeezed into [0.03, 0.13], so that no layer can be skipped anywhere.
Scene with_all_layers(Scene scene) {
    for (std::size_t k = 0; k < 2; ++k) {
        Texels texels = scene.terrain.masks[k]->texels;
        for (std::size_t i = 0; i < texels.bytes.size(); ++i) {
            if (k == 0 || i % 4 != 3) texels.bytes[i] = static_cast<std::uint8_t>(8 + texels.bytes[i] / 10);
        }
        scene.terrain.masks[k] = make_texture("mask", std::move(texels), false);
    }
    return scene;
}

Scene frame_scene(const std::string& name) {
    if (name == "all_layers") return with_all_layers(showcase("mountain"));
    return showcase(name == "terrain" ? "mountain" : name);
}

Scene example_shader(const std::string& name) {
    return load_scene(test::source_folder() / "examples/shaders" / (name + ".toml"),
                      {.overrides = {"camera.size=[1920,1080]"}})
        .scene;
}

void count_pixels(benchmark::State& state, const Scene& scene) {
    state.counters["pixels"] = benchmark::Counter(1.0 * scene.camera.width * scene.camera.height,
                                                  benchmark::Counter::kIsIterationInvariantRate);
}

void time_opengl(benchmark::State& state, const Scene& scene) {
    try {
        Gpu gpu(Llvmpipe::as_it_comes);
        PreparedScene prepared = gpu.prepare(scene);
        prepared.draw();  // The driver finishes compiling here.
        for ([[maybe_unused]] const auto round : state) prepared.draw();
        state.SetLabel(gpu.name());
        count_pixels(state, scene);
    } catch (const DeviceError& error) {
        state.SkipWithError(error.what());
    }
}

/// A tile at a time, as `check` does it.
void time_bounds(benchmark::State& state, const Scene& scene) {
    const tbb::global_control limit(thread_limit, 2);
    const Tolerances device = load_profile("llvmpipe").tolerances;
    for ([[maybe_unused]] const auto round : state) {
        stream_bounds(scene, device, {},
                      [](Pixel /*corner*/, const Bounds& tile) { benchmark::DoNotOptimize(&tile); });
    }
    count_pixels(state, scene);
}

/// Binning, set-up and coverage, on one thread.
void time_rasterizer(benchmark::State& state) {
    const tbb::global_control limit(thread_limit, 1);
    const Scene scene = showcase("mountain");
    for ([[maybe_unused]] const auto round : state) {
        Pipeline<double> pipeline(scene, {}, {.simd = false});
        for (std::size_t tile = 0; tile < pipeline.bins().size(); ++tile)
            benchmark::DoNotOptimize(&pipeline.cover(tile));
    }
    count_pixels(state, scene);
}

/// One whole page from the middle of the cliffs' volume, with its heights, on one thread.
void time_page_writes(benchmark::State& state) {
    Scene scene = showcase("cliffs");
    scene.volumes[0].pool = std::numeric_limits<int>::max();
    const PageGrid grid(scene.volumes[0]);
    const Pixel any_pixel;
    for ([[maybe_unused]] const auto round : state) {
        state.PauseTiming();
        Pipeline<double> pipeline(scene, {}, {.pixels = {&any_pixel, 1}});
        state.ResumeTiming();
        VirtualTexture<double>& texture = pipeline.virtual_texture(0);
        auto& page = texture.page(grid.page_at(0, 0.5, 0.5));
        for (int y = 0; y < grid.page_side(); y += block_side) {
            for (int x = 0; x < grid.page_side(); x += block_side) {
                texture.texel<1>(page, x, y);
                texture.texel<surface_channels>(page, x, y);
            }
        }
    }
    state.counters["texels"] =
        benchmark::Counter(square(1.0 * grid.page_side()), benchmark::Counter::kIsIterationInvariantRate);
}

}  // namespace

Scene showcase(const std::string& name) {
    return load_scene(test::source_folder() / "scenes" / (name + ".toml"),
                      {.overrides = {"camera.size=[1920,1080]"}})
        .scene;
}

void time_render(benchmark::State& state, const Scene& scene, std::size_t threads,
                 const RenderOptions& options) {
    const tbb::global_control limit(thread_limit, threads);
    Rendered rendered =
        render(scene, options);  // Like OpenGL's render targets, the frame's memory is made once.
    for ([[maybe_unused]] const auto round : state)
        rendered = render(scene, options, std::move(rendered.frame));
    state.SetLabel(std::string(chosen_kernels(options).name));
    count_pixels(state, scene);
}

void register_frame_cases() {
    for (const std::string name : {"terrain", "all_layers", "cliffs"}) {
        register_timed("Frame/reference/" + name,
                       [name](benchmark::State& state) { time_render(state, frame_scene(name)); });
        register_timed("Frame/opengl/" + name,
                       [name](benchmark::State& state) { time_opengl(state, frame_scene(name)); });
        register_timed("Frame/bounds/" + name,
                       [name](benchmark::State& state) { time_bounds(state, frame_scene(name)); });
    }
    register_timed("Shader/reference/terrain",
                   [](benchmark::State& state) { time_render(state, example_shader("terrain400t")); });
    register_timed("Shader/opengl/terrain",
                   [](benchmark::State& state) { time_opengl(state, example_shader("terrain400t")); });
    register_timed("Shader/bounds/terrain",
                   [](benchmark::State& state) { time_bounds(state, example_shader("terrain400t")); });
    register_timed("Shader/opengl/canyon",
                   [](benchmark::State& state) { time_opengl(state, example_shader("canyon")); });
    register_timed("Frame/one_thread/terrain",
                   [](benchmark::State& state) { time_render(state, frame_scene("terrain"), 1); });
    register_timed("Rasterizer/terrain", time_rasterizer);
    register_timed("Pages/write", time_page_writes);
}

}  // namespace gt::bench
