#pragma once

#include <functional>
#include <optional>

#include "render/draw/blend.hpp"
#include "render/draw/merging.hpp"
#include "render/kernels.hpp"

namespace gt {

/// Draws into one tile a draw at a time, and takes each pixel's fragments in order, as a device must.
class Compositor {
public:
    using Range = Interval<double>;
    using Sink = std::function<void(std::span<const Fragment>, const Shaded&)>;

    /// A draw's pixel stage. Each may visit the fragments in any order.
    struct Shader {
        std::function<void(std::span<const Fragment>,
                           const std::function<void(const Fragment&, bool surely)>&)>
            find_discarded;  // Empty if it never discards.
        std::function<void(std::span<const Fragment>, const Sink&)> shade;
    };

    struct Held {
        DepthStencil tests;
        std::optional<std::uint32_t> triangle;  // The last to pass, or else any that covers the pixel.
        bool coloured = false;
    };

    /// `values` holds the tile's pixels row by row, each with all its channels, and `held` an entry for each.
    /// With no `device`, all is exact.
    Compositor(const Tile& tile, const Projection& projection, const Tolerances* device,
               std::span<Range> values, std::span<Held> held)
        : tile_(tile), projection_(projection), device_(device), values_(values), held_(held) {}

    /// Draws the triangles from `first` on.
    void draw(std::span<const ScreenTriangle> triangles, std::uint32_t first, const Merging& merging,
              const Shader& shader);

private:
    std::size_t channels() const { return values_.size() / held_.size(); }
    std::size_t pixel_of(const Fragment& fragment) const;
    std::size_t index_of(const Fragment& fragment) const;
    std::vector<Fragment> live_fragments() const;
    void shade(const Shader& shader, std::size_t rows);
    void test_alpha(const Merging& merging, std::size_t rows);
    void skip_overwritten(const Merging& merging);
    bool surely_passes(std::size_t group) const;
    void merge(std::size_t group, const Merging& merging, std::span<const Blender> blenders,
               std::size_t rows);

    const Tile& tile_;
    const Projection& projection_;
    const Tolerances* device_;
    std::span<Range> values_;
    std::span<Held> held_;

    // Of the triangles in hand.
    std::vector<Covering> coverings_;
    std::vector<Chance> chances_;
    std::vector<Range> shaded_;  // Each covering's rows.
    std::vector<Range> merged_;  // One pixel's channels.
};

}  // namespace gt
