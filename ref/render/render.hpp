#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "image/image.hpp"
#include "scene/scene.hpp"
#include "texture/tolerances.hpp"

/// Scene to frame, or to the range that a correct device may produce. Work runs on oneTBB's threads.
namespace gt {

struct RenderOptions {
    bool simd = true;
    std::size_t widest_kernels = 2;  // With SIMD, the most to use if the CPU has it: 1 AVX2, 2 AVX-512.

    /// If not empty, only these pixels are shaded, and images are pixels.size() x 1, in this order.
    std::span<const Pixel> pixels;

    /// Names from a trace to add to a frame as channels "NAME.0", "NAME.1", ..., one for each number the
    /// name holds, 0 where a pixel does not compute it. "weight" gives the eight final layer weights.
    /// A shader's variable may be named NAME:LINE, for its value on that line. Bounds take those of a last
    /// pass only. NAME:0 is a kernel's value, even where a shader has a variable of that name.
    std::vector<std::string> probes;

    /// Adds a built-in terrain's layer weights to a frame or to bounds, as a layer that can be judged.
    bool weights = false;

    bool hash = false;

    /// Bounds allow for a shader's arithmetic alone: coverage, inputs and derivatives are the reference's
    /// own.
    bool arithmetic_only = false;

    /// Called with the share done, from one thread at a time. It may throw to stop the work.
    std::function<void(double)> progress;
};

struct Rendered {
    Image frame;                   // The channels of the scene's frame_layout, then the probes.
    std::uint64_t exact_hash = 0;  // Of the doubles behind them, less weights and probes, if asked for.
    int pages_requested = 0;
};

Rendered render(const Scene& scene, const RenderOptions& options = {});

/// The same, in the memory of an earlier frame, if it has this size and these channels.
Rendered render(const Scene& scene, const RenderOptions& options, Image frame);

/// Both hold the frame's channels. A pixel that nothing can be said of has infinite bounds.
/// They leave out the rounding of the capture's own file format.
struct Bounds {
    Image low;
    Image high;
};

/// Whether FrameTiles can give them: every draw is a user's, and the bounds hold the exact value.
bool has_inner_ranges(const Scene& scene, const Tolerances& device);

template <class Value>
class Pipeline;

/// A frame a tile at a time, for any number of threads.
class FrameTiles {
public:
    /// With `inner`, it also finds inner ranges: those that the bounds for that device are known to hold.
    FrameTiles(const Scene& scene, const RenderOptions& options, const Tolerances* inner = nullptr);

    /// The tile that holds this pixel. Valid until this thread's next call.
    const Image& at(Pixel pixel, Bounds* inner = nullptr) const;

private:
    std::shared_ptr<Pipeline<double>> pipeline_;
};

Bounds render_bounds(const Scene& scene, const Tolerances& tolerances, const RenderOptions& options = {});

/// The only pixels of a tile whose bounds are wanted, by their indices in it.
using ChoosePixels = std::function<std::span<const int>(Pixel corner)>;

/// The whole frame's bounds a tile at a time, in little memory; `corner` is the tile's top-left pixel.
/// `visit` is called from several threads at once.
void stream_bounds(const Scene& scene, const Tolerances& tolerances, const RenderOptions& options,
                   const std::function<void(Pixel corner, const Bounds& tile)>& visit,
                   const ChoosePixels& choose = {});

/// One named intermediate of a pixel.
struct TraceValue {
    std::string stage;  // "geometry", "masks", "albedo pass", "pages", "fade", "light", ...
    std::string name;
    std::vector<double> values;
    std::string space;  // "world", "ground", "tangent" or "colour" for vectors; else empty.

    // In a user's shader, whose stages are its functions.
    std::string file;
    int line = 0;
    std::string kind;  // "variable", "texture" or "branch".

    // In a material graph: the calls down to a node and its own name, joined by "/"; and its title.
    std::string node, title;
};

/// Every intermediate of one pixel in the order computed, from the kernels that render it.
/// The last stage, "result", holds the frame's layers under their names.
std::vector<TraceValue> trace_pixel(const Scene& scene, Pixel pixel);

/// Lights one surface point as a frame does, less the map's shadow and water. For what-if questions.
struct LitPoint {
    Vec3d position, normal;
    Rgb<double> albedo;
    double roughness = 1;
    double occlusion = 1;
};
Rgb<double> light_point(const Scene& scene, const LitPoint& point);

}  // namespace gt
