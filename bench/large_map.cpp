#include <benchmark/benchmark.h>

#include <filesystem>
#include <fstream>
#include <string>

#include "load/load_scene.hpp"
#include "render/render.hpp"
#include "support/folders.hpp"
#include "support/test_map.hpp"

/// The largest map that Terrain400's author tried: 20 km, with 4096 x 4096 masks and an 8K map normal.
namespace gt {
namespace {

constexpr double large_map_budget_gb = 1.5;

/// Linux's high-water mark of resident memory; 0 on other systems.
double peak_resident_gb() {
    std::ifstream status("/proc/self/status");
    double kib = 0;
    for (std::string word; status >> word;) {
        if (word == "VmHWM:") status >> kib;
    }
    return kib * 1024 / 1e9;
}

void forget_peak_resident() { std::ofstream("/proc/self/clear_refs") << 5; }

double triangle_wave(double x) { return 4 * abs(x - floor(x) - 0.5) - 1; }
double triangle_slope(double x) { return x - floor(x) < 0.5 ? -4 : 4; }

/// One period of 128 x 128 texels, compressed once and repeated: the content has no bearing on memory.
Texels repeated_normal(TexelFormat format, int side) {
    constexpr int period = 128;  // 16 cells.
    std::vector<Texel> values;
    for (int y = 0; y < period; ++y) {
        for (int x = 0; x < period; ++x) {
            const Vec3d n = normalize(
                Vec3d{-triangle_slope(1.0 * x / period) / 4, 1, -triangle_slope(1.0 * y / period) / 8});
            values.push_back({(n.z + 1) / 2, (n.z + 1) / 2, (n.z + 1) / 2, (n.x + 1) / 2});
        }
    }
    const Texels tile = encode_texels(format, period, period, values);
    const std::size_t block = is_block_format(format) ? 4 : 1;
    const std::size_t rows = period / block;
    const std::size_t row_bytes = tile.bytes.size() / rows;
    Texels texels{format, {{side, side, 0}}, {}};
    for (std::size_t row = 0; row < static_cast<std::size_t>(side) / block; ++row) {
        const auto part = std::span(tile.bytes).subspan(row % rows * row_bytes, row_bytes);
        for (int x = 0; x < side; x += period)
            texels.bytes.insert(texels.bytes.end(), part.begin(), part.end());
    }
    return texels;
}

void write_large_map(const std::filesystem::path& folder, TexelFormat normal_format) {
    const auto own = [&](const std::string& name, const Texels& texels, double scale) {
        write_dds(folder / name, texels);
        return ScmapSlot{"/maps/large/" + name, scale};
    };
    test::TestMap map{.width = 1024, .height = 1024, .technique = "Terrain402T"};
    map.ground = [](double x, double z) {
        return 20 + 4 * triangle_wave(x / 16) + 2 * triangle_wave(z / 16);
    };
    for (std::size_t j = 0; j < max_layers; ++j) {
        const auto hue = static_cast<double>(j) / max_layers;
        const auto height = [&](double u, double v) {
            return abs(triangle_wave(4 * u + hue) * triangle_wave(4 * v));
        };
        const Texels albedo = test::painted(1024, 1024, [&](double u, double v) {
            return Texel{hue, 1 - hue, u, height(u, v)};
        });
        const Texels normal = test::painted(1024, 1024, [&](double u, double v) {
            return Texel{0.5, 0.5, 1, height(u, v)};
        });
        map.albedos[j] = own("albedo" + std::to_string(j) + ".dds", albedo, 16);
        map.normals[j] = own("normal" + std::to_string(j) + ".dds", normal, 16);
    }
    map.albedos[upper_slot] = own("atlas.dds", test::filled({0.7, 0.5, 0.7, 0.5}, 2048), 1025);
    map.normals[stratum7_slot] = own("mapNormal.dds", repeated_normal(normal_format, 8192), 1025);
    map.masks[0] = test::painted(4096, 4096, [](double u, double v) {
        return Texel{u / 4, v / 4, (1 - u) / 4, (1 - v) / 4};
    });
    map.masks[1] = test::painted(4096, 4096, [](double u, double v) {
        return Texel{u * v / 4, u / 8, (1 - u) / 8, 0.5};
    });
    write_file(folder / "large.scmap", test::map_bytes(map));
}

/// From the files to the frame. The peak covers both loading and rendering.
void large_map(benchmark::State& state, TexelFormat normal_format) {
    const test::TempFolder temp;
    write_large_map(temp / "large", normal_format);
    forget_peak_resident();
    for ([[maybe_unused]] auto _ : state) {
        const LoadedScene loaded =
            load_scene(temp / "large/large.scmap",
                       {.overrides = {"camera.size=[3840,2160]", "camera.position=[512,520,900]",
                                      "camera.look_at=[512,20,560]"}});
        Rendered rendered = render(loaded.scene);
        benchmark::DoNotOptimize(rendered);
    }
    state.counters["peak_GB"] = peak_resident_gb();
    if (peak_resident_gb() > large_map_budget_gb) state.SkipWithError("the peak is over 1.5 GB");
}

BENCHMARK_CAPTURE(large_map, dxt5_normal, TexelFormat::bc3)
    ->Iterations(1)
    ->UseRealTime()
    ->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(large_map, uncompressed_normal, TexelFormat::rgba8)
    ->Iterations(1)
    ->UseRealTime()
    ->Unit(benchmark::kSecond);

}  // namespace
}  // namespace gt
