#include "exchange/import/screen_map.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "exchange/import/dumped_targets.hpp"
#include "image/frame.hpp"

namespace gt {
namespace {

using Box = std::array<double, 4>;  // Left, top, right and bottom.

std::vector<std::uint32_t> runs_of(const std::vector<bool>& flags) {
    std::vector<std::uint32_t> runs{0};
    for (const bool flag : flags) {
        if (flag != (runs.size() % 2 == 0)) runs.push_back(0);
        ++runs.back();
    }
    return runs;
}

bool has_shape_of(const Box& box, const Image& whole, int width, int height) {
    return std::abs((box[2] - box[0]) * whole.width * height / ((box[3] - box[1]) * whole.height * width) -
                    1) < 0.03;
}

/// The ranks of the greys on a grid over the box. No curve that a tone map applies changes them.
std::vector<double> grey_ranks(const Image& picture, const Box& box) {
    constexpr int side = 24;
    std::vector<float> greys;
    for (int i = 0; i < side * side; ++i) {
        const auto place = [&](std::size_t axis, int step, int size) {
            return std::clamp(
                static_cast<int>((box[axis] + (box[axis + 2] - box[axis]) * (step + 0.5) / side) * size), 0,
                size - 1);
        };
        const Plane& green = picture.channels.at(picture.channels.size() > 1 ? 1 : 0).values;
        greys.push_back(
            green[picture.index(place(0, i % side, picture.width), place(1, i / side, picture.height))]);
    }
    std::vector<double> ranks;
    ranks.reserve(greys.size());
    for (const float grey : greys)
        ranks.push_back(
            static_cast<double>(std::ranges::count_if(greys, [&](float other) { return other < grey; })));
    return ranks;
}

double rank_distance(const std::vector<double>& a, const std::vector<double>& b) {
    return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0, std::plus(),
                                 [](double x, double y) { return std::abs(x - y); });
}

}  // namespace

const Json* colour_target(const Json& draw) {
    const Json& targets = draw.at("targets");
    const bool has_one =
        !targets.empty() && targets.begin().key() != "depth" && targets.begin().key() != "stencil";
    return has_one && targets.front().contains("after") ? &targets.front() : nullptr;
}

bool ScreenMap::Touch::holds(std::size_t pixel) const {
    std::size_t end = 0;
    for (std::size_t i = 0; i < runs.size(); ++i) {
        end += runs[i];
        if (pixel < end) return i % 2 == 1;
    }
    return false;
}

void ScreenMap::add(std::span<const Json> run, const Image& drawn) {
    const Json* colour = colour_target(run[0]);
    if (colour == nullptr || colour->at("level") != 0 || colour->at("layer") != 0) return;
    const std::vector<bool> changed = changed_pixels(frame_, *colour);
    const Channel* objects = run.size() > 1 ? drawn.find("object") : nullptr;
    for (std::size_t k = 0; k < run.size(); ++k) {
        std::vector<bool> own = changed;
        for (std::size_t i = 0; objects != nullptr && i < own.size(); ++i)
            own[i] = own[i] && objects->values[i] == static_cast<float>(first_mesh_object + k);
        add_draw(run[k], own);
    }
}

void ScreenMap::add_draw(const Json& draw, const std::vector<bool>& changed) {
    const Json* colour = colour_target(draw);
    const std::int64_t id = colour->at("id");
    Target& target = targets_[id];
    target.width = colour->at("size").at(0);
    target.height = colour->at("size").at(1);
    target.picture = colour->at("after").at(0);
    Drawn& drawn = drawn_.emplace_back(Drawn{{.draw = draw.at("draw"), .runs = runs_of(changed)}, id});
    if (draw.at("triangles") > 2 || draw.at("targets").contains("depth") || !draw.contains("shader")) return;
    const Box box = draw.value("box", Box{0, 0, 1, 1});
    const Box seen{std::max(box[0], 0.0), std::max(box[1], 0.0), std::min(box[2], 1.0),
                   std::min(box[3], 1.0)};
    for (const Json& elements : draw.at("shader").at("textures")) {
        for (const Json& texture : elements) {
            if (!texture.contains("drawn")) continue;
            drawn.touch.copies = true;
            const auto source = targets_.find(texture.at("drawn"));
            if (source == targets_.end() || source->first == id ||
                !has_shape_of(seen, {target.width, target.height}, source->second.width,
                              source->second.height))
                continue;
            source->second.copied_to = id;
            source->second.box = seen;
        }
    }
}

Image ScreenMap::screen() const {
    const Json& head = frame_.head();
    if (!head.contains("screen")) return {};
    Image shown = frame_.picture(head.at("screen").at("after").at(0));
    std::erase_if(shown.channels, [](const Channel& channel) { return channel.name == "A"; });
    for (Channel& channel : shown.channels) {
        if (channel.precision.kind == Precision::Kind::unorm)
            channel.transfer = Transfer::srgb;  // As a display takes it.
    }
    return shown;
}

std::vector<ScreenMap::Touch> ScreenMap::touches() const {
    const Image shown = screen();
    if (shown.channels.empty()) return {};
    const std::int64_t screen_id = frame_.head().at("screen").at("id");
    const auto box_on_screen = [&](std::int64_t id) -> std::optional<Box> {
        Box box{0, 0, 1, 1};
        for (std::size_t step = 0;
             id != screen_id && targets_.at(id).copied_to != 0 && step < targets_.size(); ++step) {
            const Box& outer = targets_.at(id).box;
            for (std::size_t k = 0; k < 4; ++k)
                box[k] = outer[k % 2] + box[k] * (outer[k % 2 + 2] - outer[k % 2]);
            id = targets_.at(id).copied_to;
        }
        if (id == screen_id ||
            has_shape_of({0, 0, 1, 1}, shown, targets_.at(id).width, targets_.at(id).height))
            return box;
        return std::nullopt;
    };
    std::map<std::int64_t, Box> placed;  // With the top below the bottom, if it is upside down.
    for (const auto& [id, target] : targets_) {
        const std::optional<Box> box = box_on_screen(id);
        if (!box) continue;
        const Box turned{(*box)[0], (*box)[3], (*box)[2], (*box)[1]};
        const std::vector<double> own = grey_ranks(frame_.picture(target.picture), {0, 0, 1, 1});
        const bool upright = id == screen_id || rank_distance(own, grey_ranks(shown, *box)) <=
                                                    rank_distance(own, grey_ranks(shown, turned));
        placed[id] = upright ? *box : turned;
    }

    std::vector<Touch> all;
    for (const auto& [touch, id] : drawn_) {
        if (!placed.contains(id) || touch.runs.size() < 2) continue;
        Touch& moved = all.emplace_back(touch);
        if (id == screen_id) continue;
        std::vector<bool> own;
        for (std::size_t i = 0; i < touch.runs.size(); ++i) own.insert(own.end(), touch.runs[i], i % 2 == 1);
        const Image target{targets_.at(id).width, targets_.at(id).height};
        own.resize(target.pixels());
        const Box& box = placed.at(id);
        std::vector<bool> seen(shown.pixels());
        for (int y = 0; y < shown.height; ++y) {
            const double v = ((y + 0.5) / shown.height - box[1]) / (box[3] - box[1]);
            for (int x = 0; v >= 0 && v < 1 && x < shown.width; ++x) {
                const double u = ((x + 0.5) / shown.width - box[0]) / (box[2] - box[0]);
                if (u >= 0 && u < 1)
                    seen[shown.index(x, y)] = own[target.index(static_cast<int>(u * target.width),
                                                               static_cast<int>(v * target.height))];
            }
        }
        moved.runs = runs_of(seen);
    }
    return all;
}

}  // namespace gt
