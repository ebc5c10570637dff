#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "exchange/import/copied_area.hpp"

namespace gt {

/// Which draws changed each pixel of the picture that a frame ends with. An engine draws into targets of its
/// own and copies them to the screen, perhaps scaled, moved, cropped or upside down. Each is placed by the
/// draw that copies it. Failing that it is placed by its shape, and turned whichever way looks more like the
/// screen.
class ScreenMap {
public:
    explicit ScreenMap(const DumpedFrame& frame)
        : frame_(frame), copies_(frame, frame.scratch() / "copies.toml", {}) {}

    /// In the frame's order. The pixels that a run of several draws changed are shared out by `drawn`, the
    /// reference's frame of it, if that has any channels.
    void add(std::span<const Json> run, const Image& drawn);

    struct Touch {
        int draw = 0;
        bool copies = false;  // It puts another target on this one, as a tone map does.
        std::vector<std::uint32_t>
            runs;  // Lengths along the screen's rows: untouched, touched, untouched, ...

        bool holds(std::size_t pixel) const;
    };

    /// No channels if the frame shows nothing.
    Image screen() const;
    std::vector<Touch> touches() const;

private:
    /// Where a target lies on another, and the part of that other which shows it.
    struct Place {
        std::int64_t on = 0;
        TargetBox whole{0, 0, 1, 1}, seen{0, 0, 1, 1};
    };
    struct Target {  // NOLINT(bugprone-exception-escape): destroying a Json allocates.
        int width = 0, height = 0;
        Json picture;  // As its last draw left it.
        std::vector<Place> copies;
    };
    struct Drawn {
        Touch touch;  // With runs of its own target.
        std::int64_t target = 0;
    };

    void add_draw(const Json& draw, const std::vector<bool>& changed);
    void add_copy(const Json& draw, std::int64_t id, const std::set<std::int64_t>& sources);
    std::map<std::int64_t, Place> places_on(const Image& shown) const;

    const DumpedFrame& frame_;
    FrameScenes copies_;
    std::map<std::int64_t, Target> targets_;
    std::vector<Drawn> drawn_;
};

/// The record's first colour target, or null.
const Json* colour_target(const Json& draw);

}  // namespace gt
