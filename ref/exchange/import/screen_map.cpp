#include "exchange/import/screen_map.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "exchange/import/dumped_targets.hpp"
#include "image/frame.hpp"

namespace gt {
namespace {

std::vector<std::uint32_t> runs_of(const std::vector<bool>& flags) {
    std::vector<std::uint32_t> runs{0};
    for (const bool flag : flags) {
        if (flag != (runs.size() % 2 == 0)) runs.push_back(0);
        ++runs.back();
    }
    return runs;
}

bool has_shape_of(const TargetBox& box, const Image& whole, int width, int height) {
    return std::abs((box[2] - box[0]) * whole.width * height / ((box[3] - box[1]) * whole.height * width) -
                    1) < 0.03;
}

/// The ranks of the greys on a grid over the box. No curve that a tone map applies changes them.
std::vector<double> grey_ranks(const Image& picture, const TargetBox& box) {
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

/// The box, or the same upside down, as the picture is more like what `shown` holds there.
TargetBox turned_to_fit(const Image& picture, const Image& shown, const TargetBox& box) {
    const TargetBox turned{box[0], box[3], box[2], box[1]};
    const std::vector<double> own = grey_ranks(picture, {0, 0, 1, 1});
    return rank_distance(own, grey_ranks(shown, box)) <= rank_distance(own, grey_ranks(shown, turned))
               ? box
               : turned;
}

/// `inner` is in shares of `outer`.
TargetBox box_within(TargetBox inner, const TargetBox& outer) {
    for (std::size_t k = 0; k < 4; ++k) inner[k] = std::lerp(outer[k % 2], outer[k % 2 + 2], inner[k]);
    return inner;
}

/// The second is upright, and so is the result.
TargetBox overlap(const TargetBox& any, TargetBox upright) {
    for (std::size_t k = 0; k < 2; ++k) {
        upright[k] = std::max(upright[k], std::min(any[k], any[k + 2]));
        upright[k + 2] = std::min(upright[k + 2], std::max(any[k], any[k + 2]));
    }
    return upright;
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
    std::set<std::int64_t> sources;
    for (const Json& elements : draw.at("shader").at("textures")) {
        for (const Json& texture : elements) {
            if (!texture.contains("drawn")) continue;
            drawn.touch.copies = true;
            const std::int64_t source = texture.at("drawn");
            if (source != id && targets_.contains(source)) sources.insert(source);
        }
    }
    if (!sources.empty()) add_copy(draw, id, sources);
}

void ScreenMap::add_copy(const Json& draw, std::int64_t id, const std::set<std::int64_t>& sources) {
    const Target& target = targets_.at(id);
    const TargetBox seen = covered_box(draw, {target.width, target.height});
    if (seen[0] >= seen[2] || seen[1] >= seen[3]) return;
    try {
        const Scene scene = copies_.make({&draw, 1}).loaded.scene;
        for (const std::int64_t number : sources) {
            Target& source = targets_.at(number);
            if (const auto whole = copied_area(scene, draw, seen, number, {source.width, source.height}))
                source.copies.push_back({id, *whole, seen});
        }
    } catch (const InputError&) {  // The reference cannot draw it.
        const Image result = frame_.picture(target.picture);
        for (const std::int64_t number : sources) {
            Target& source = targets_.at(number);
            if (has_shape_of(seen, result, source.width, source.height))
                source.copies.push_back(
                    {id, turned_to_fit(frame_.picture(source.picture), result, seen), seen});
        }
    }
}

/// Of the targets that can be placed. Those with the shortest way to the screen are placed first.
std::map<std::int64_t, ScreenMap::Place> ScreenMap::places_on(const Image& shown) const {
    const std::int64_t screen_id = frame_.head().at("screen").at("id");
    std::map<std::int64_t, Place> placed{{screen_id, {}}};
    const auto follow_copies = [&](std::int64_t start) {
        std::vector<std::int64_t> reached{start};
        for (std::size_t next = 0; next < reached.size(); ++next) {
            const Place outer = placed.at(reached[next]);
            for (const auto& [id, target] : targets_) {
                const auto copy = std::ranges::find(target.copies.rbegin(), target.copies.rend(),
                                                    reached[next], &Place::on);
                if (copy == target.copies.rend() || placed.contains(id)) continue;
                placed[id] = {screen_id, box_within(copy->whole, outer.whole),
                              overlap(box_within(copy->seen, outer.whole), outer.seen)};
                reached.push_back(id);
            }
        }
    };
    follow_copies(screen_id);
    // A blit or a resolve is no draw. The last target to be drawn is the likeliest to have been shown so.
    for (std::size_t i = drawn_.size(); i-- > 0;) {
        const auto& last = drawn_[i];
        const Target& target = targets_.at(last.target);
        if (placed.contains(last.target) || !has_shape_of({0, 0, 1, 1}, shown, target.width, target.height))
            continue;
        placed[last.target] = {screen_id, turned_to_fit(frame_.picture(target.picture), shown, {0, 0, 1, 1})};
        follow_copies(last.target);
    }
    return placed;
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
    const std::map<std::int64_t, Place> placed = places_on(shown);

    std::vector<Touch> all;
    for (const auto& [touch, id] : drawn_) {
        if (!placed.contains(id) || touch.runs.size() < 2) continue;
        Touch& moved = all.emplace_back(touch);
        if (id == screen_id) continue;
        std::vector<bool> own;
        for (std::size_t i = 0; i < touch.runs.size(); ++i) own.insert(own.end(), touch.runs[i], i % 2 == 1);
        const Image target{targets_.at(id).width, targets_.at(id).height};
        own.resize(target.pixels());
        const Place& place = placed.at(id);
        // The row or column of the target that one of the screen's shows, or -1.
        const auto shown_at = [&](std::size_t k, int at, int side, int own_side) {
            const double centre = (at + 0.5) / side;
            const double share = (centre - place.whole[k]) / (place.whole[k + 2] - place.whole[k]);
            const bool inside =
                centre > place.seen[k] && centre < place.seen[k + 2] && share >= 0 && share < 1;
            return inside ? static_cast<int>(share * own_side) : -1;
        };
        std::vector<bool> seen(shown.pixels());
        for (int y = 0; y < shown.height; ++y) {
            const int row = shown_at(1, y, shown.height, target.height);
            for (int x = 0; row >= 0 && x < shown.width; ++x) {
                const int column = shown_at(0, x, shown.width, target.width);
                seen[shown.index(x, y)] = column >= 0 && own[target.index(column, row)];
            }
        }
        moved.runs = runs_of(seen);
    }
    return all;
}

}  // namespace gt
