#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <mutex>

#include "render/bins.hpp"
#include "texture/texture_query.hpp"

namespace gt {

/// An earlier pass's target, or the ground buffers. A tile is drawn when it is first read, from any thread.
/// Where only some pixels of a frame are wanted, those near them are drawn, and the rest only if it is read.
class ScreenBuffer {
public:
    using Range = Interval<double>;

    /// Is given the tile's pixels row by row, each with all its channels. Unless `whole`, only those that the
    /// bins want are needed.
    using Painter = std::function<void(std::size_t tile, bool whole, std::span<Range> values)>;

    /// The bins want the pixels that are likely to be read, and must outlive this.
    ScreenBuffer(const Bins& bins, Pixel size, std::size_t channels, bool wide, Painter painter);

    Range value(Pixel pixel, std::size_t channel) const;

    /// Four channels from `first` on, as a texture. It lasts as long as the buffer.
    const TexelSource* as_texture(std::size_t first, bool rows_run_up);

private:
    struct Stored {
        std::atomic<bool> drawn = false;
        std::mutex drawing;
        std::vector<std::array<float, 2>> values;
    };

    class View final : public TexelSource {
    public:
        View(const ScreenBuffer& buffer, std::size_t first, bool rows_run_up)
            : buffer_(buffer), first_(first), rows_run_up_(rows_run_up) {}
        Pixel size() const override { return buffer_.size_; }
        bool is_wide() const override { return buffer_.wide_; }
        std::array<Range, 4> texel(int x, int y) const override;

    private:
        const ScreenBuffer& buffer_;
        std::size_t first_;
        bool rows_run_up_;
    };

    const std::array<float, 2>* stored(Pixel pixel) const;

    const Bins& bins_;
    Pixel size_;
    std::size_t channels_;
    bool wide_;
    Painter painter_;
    mutable std::vector<Stored> tiles_, whole_tiles_;
    std::deque<View> views_;
};

}  // namespace gt
