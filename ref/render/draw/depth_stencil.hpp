#pragma once

#include "render/draw/recorded.hpp"
#include "render/raster/cover_in_order.hpp"
#include "scene/render_state.hpp"

/// The depth and stencil tests, on fragments that a device may or may not give.
namespace gt {

enum class Chance : std::uint8_t { no, maybe, surely };

/// Of `a TEST b`, for any values in the two ranges.
Chance chance_of(Comparison test, const Interval<double>& a, const Interval<double>& b);

/// What a pixel's depth and stencil may be.
struct DepthStencil {
    Interval<double> depth;
    Interval<double> stencil;

    /// A device gives the same triangle the same depth each time, whatever its error. So a depth that is
    /// surely from known triangles keeps a hash of them, and the bias that they had. Else the hash is 0.
    std::uint64_t surface = 0;
    DepthBias bias;
};

/// One draw's tests.
class DepthStencilTest {
public:
    struct Setup {
        Comparison depth_test = Comparison::less;
        bool depth_write = true;
        bool open_ties = false;  // The scene does not say which of two equal depths wins.
        DepthLine line;
        int depth_bits = 24;
        bool inside_out = false;
        std::uint64_t placing = 0;  // Differs between draws whose vertices a device computes in other ways.
    };

    DepthStencilTest(const RenderState& state, const Setup& setup, const Projection& projection,
                     std::span<const ScreenTriangle> triangles)
        : state_(state), setup_(setup), projection_(projection), triangles_(triangles) {}

    /// Tests one group of coverings, and updates the pixel. `chances` holds whether each survives the shader
    /// and the alpha test, and is left with whether it passes, supposing that it covers the pixel.
    void run(std::span<const Covering> group, std::span<Chance> chances, DepthStencil& pixel) const;

private:
    using Range = Interval<double>;

    Range bias_of(const DepthBias& bias, const ScreenTriangle& triangle) const;
    Range depth_of(const Covering& covering) const;
    std::uint64_t surface_of(std::span<const Covering> group) const;
    Chance test_depth(const Covering& covering, const Range& depth, bool same_surface,
                      const DepthStencil& pixel) const;
    Chance test_stencil(const Covering& covering, Chance depth_passes, const Range& before,
                        Range& after) const;

    const RenderState& state_;
    Setup setup_;
    const Projection& projection_;
    std::span<const ScreenTriangle> triangles_;
};

}  // namespace gt
