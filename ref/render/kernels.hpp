#pragma once

#include <functional>
#include <span>
#include <vector>

#include "image/frame.hpp"
#include "render/attributes.hpp"
#include "render/raster/cover.hpp"
#include "render/rvt/page_reader.hpp"
#include "scene/draw.hpp"

/// The boundary between code built once and the shaders, which are built for each instruction set.
namespace gt {

struct Materials;
struct RenderOptions;

enum class Pass {
    frame,         // Gives the frame's channels.
    geometry,      // Gives its object, depth and position, for a user's shader to add the rest.
    ground,        // Gives a mesh's ground buffers: ground_channels.
    page_height,   // Gives the terrain's height.
    page_surface,  // Gives the height, then surface_channels.
    feedback       // Gives each mesh pixel's page lookups to a callback.
};

/// Four for each GroundBuffer.
inline constexpr std::size_t ground_channels = 12;

inline constexpr std::size_t batch_size = 128;

/// Each channel's values for a batch of fragments. Exact passes fill only `low`.
struct Shaded {
    struct alignas(64) Row : std::array<double, batch_size> {};
    std::vector<Row> low;
    std::vector<Row> high;
    Shaded* inner =
        nullptr;  // Beside exact values, where asked for: ranges that their bounds are known to hold.
};

/// Fragments of one material. Value is double or Interval<double>.
template <class Value>
struct ShadeJob {
    const Materials* materials = nullptr;
    Pass pass = Pass::frame;
    const Draw* draw = nullptr;
    std::size_t weights = 0;  // The channel of weight.0, or 0 if the frame has none.
    std::span<const Fragment> fragments;
    std::span<const Attributes> attributes;
    std::span<const PageGrid> grids;
    std::span<PageReader<Value>> readers;

    /// `sure` is false where the pixel may use another volume, or none.
    std::function<void(const Fragment&, std::size_t volume, const PageLookup<Value>&, bool sure)> feedback;
    Recorder* recorder = nullptr;  // For the scalar exact kernel only.
};

struct Kernels {
    std::string_view name;
    void (*exact)(const ShadeJob<double>&, Shaded&);
    void (*bounds)(const ShadeJob<Interval<double>>&, Shaded&);

    void shade(const ShadeJob<double>& job, Shaded& out) const { exact(job, out); }
    void shade(const ShadeJob<Interval<double>>& job, Shaded& out) const { bounds(job, out); }
};

const Kernels& kernels_scalar();
const Kernels& kernels_avx2();
const Kernels& kernels_avx512();

/// Those that this CPU can run, slowest first. The first is scalar and runs anywhere.
std::span<const Kernels* const> available_kernels();

const Kernels& chosen_kernels(const RenderOptions& options);

}  // namespace gt
