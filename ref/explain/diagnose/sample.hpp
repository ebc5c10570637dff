#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "image/image.hpp"

namespace gt {

struct Judgement;

/// The last three are of meshes. The foot is the lowest tenth of the fade band: a far thinner band lies in
/// it.
enum class Zone : std::uint8_t { sky, terrain, foot, band, top };

struct SamplePoint {
    double weight = 1;  // How many of the frame's pixels it stands for.
    int object = 0;
    bool failed = false;  // Against the scene as given.
};

struct Sample {
    std::vector<Pixel> pixels;
    std::vector<SamplePoint> points;

    void add(Pixel pixel, const SamplePoint& point) {
        pixels.push_back(pixel);
        points.push_back(point);
    }

    /// At most `count` of the points that `indices` lists, evenly spread.
    Sample pick(std::span<const std::size_t> indices, std::size_t count) const;
    Sample thinned(std::size_t count) const;
    Sample those(const std::function<bool(const SamplePoint&)>& wanted) const;
};

/// The frame's pixels, grouped by zone and by the first layer to fail. Drawing alike from every group
/// keeps a small symptom from drowning in a large one, or in the pixels that pass.
class PixelGroups {
public:
    /// `reference` must outlive this.
    PixelGroups(const Image& reference, const Judgement& judgement);

    /// About `each` pixels of every group, or all of a smaller one. Each seed draws others.
    Sample draw(std::size_t each, std::uint32_t seed) const;

    /// The band's count includes the foot's.
    std::size_t failing(Zone zone) const;

private:
    std::size_t group_of(std::size_t pixel) const;

    const Image* reference_;
    const Channel* fade_;                      // Null if the frame has none.
    std::vector<std::uint8_t> first_failing_;  // For each pixel, its group within its zone.
    std::vector<std::size_t> sizes_;
};

}  // namespace gt
