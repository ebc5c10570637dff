#include "exchange/import/dumped_targets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "exchange/capture/stored_targets.hpp"
#include "image/frame.hpp"
#include "image/transfer.hpp"
#include "scene/scene.hpp"
#include "scene/target_storage.hpp"

namespace gt {
namespace {

bool same_bits(float a, float b) {
    return std::bit_cast<std::uint32_t>(a) == std::bit_cast<std::uint32_t>(b);
}

void mark_differences(const Image& a, const Image& b, std::vector<bool>& marks) {
    if (a.pixels() != marks.size() || b.pixels() != marks.size() || a.channels.size() != b.channels.size())
        throw InputError("the draw's targets differ in size");
    for (std::size_t c = 0; c < a.channels.size(); ++c) {
        const float* const first = a.channels[c].values.data();
        const float* const second = b.channels[c].values.data();
        for (std::size_t i = 0, count = marks.size(); i < count; ++i) {
            if (!same_bits(first[i], second[i])) marks[i] = true;
        }
    }
}

class TargetReader {
public:
    TargetReader(const DumpedFrame& frame, const Json& first, const Json& last)
        : frame_(frame), first_(first.at("targets")), last_(last.at("targets")) {
        const Json& any = first_.front();
        const Image band = frame.picture(Json::array({any.at("before").at(0).back()}));
        const int height = any.at("size").at(1);
        if (height < 1 || height > limits::image_side) throw InputError("the draw's target has no size");
        out.before = out.after = {band.width, height};
        out.changed.resize(out.before.pixels());
        if (any.at("before").size() > 1) out.mixed.resize(out.before.pixels());
        out.after.attributes[std::string(device_attribute)] = frame.device();
    }

    void add_output(const DumpedOutput& output, const std::string& held) {
        const auto [before, after] = pictures(std::to_string(output.target));
        for (const char letter : std::string_view("RGBA").substr(0, output.components)) {
            const std::string channel(1, letter);
            const std::string name =
                output.target == 0 ? channel : fmt::format("{}.{}", output.layer(), letter);
            if (held.find(letter) != std::string::npos && before.find(channel) != nullptr) {
                add_channel(*before.find(channel), *after.find(channel), name);
            } else if (letter == 'A') {  // Blending takes it as 1.
                std::ranges::fill(out.before.add(name).values, 1.0F);
            }
        }
    }

    void add_depth(bool judged) {
        if (!first_.contains("depth")) return;
        out.depth = mean_depth(first_.at("depth").at("before"));
        const Plane after = mean_depth(last_.at("depth").at("after"));
        for (std::size_t i = 0; i < after.size(); ++i) {
            const bool same = same_bits(after[i], out.depth[i]);
            if (judged && !same) out.changed[i] = true;
            out.kept_depth = out.kept_depth || (same && out.changed[i]);
        }
        if (judged) out.after.add(std::string(DrawTarget::depth_channel)).values = after;
    }

    void add_stencil(bool judged) {
        if (!first_.contains("stencil")) return;
        auto [before, after] =
            judged ? pictures("stencil") : std::pair{sample(first_.at("stencil").at("before")), Image{}};
        const auto codes = [](Image& picture) {
            for (float& value : picture.channels.at(0).values) value = std::round(255 * value);
            return picture.channels[0].values;
        };
        out.stencil = codes(before);
        if (judged) out.after.add(std::string(DrawTarget::stencil_channel)).values = codes(after);
    }

    DumpedTargets out;

private:
    /// The first, with the pixels marked in which the others are not the same.
    Image sample(const Json& samples) {
        Image first = frame_.picture(samples.at(0));
        if (first.pixels() != out.changed.size()) throw InputError("the draw's targets differ in size");
        for (const Json& other : samples) {
            if (other != samples.at(0)) mark_differences(first, frame_.picture(other), out.mixed);
        }
        return first;
    }

    std::pair<Image, Image> pictures(const std::string& key) {
        std::pair both{sample(first_.at(key).at("before")), sample(last_.at(key).at("after"))};
        mark_differences(both.first, both.second, out.changed);
        return both;
    }

    /// The standard patterns of samples are centred on the pixel, so a plane's mean is its depth there.
    Plane mean_depth(const Json& samples) const {
        std::vector<double> sums(out.changed.size());
        for (const Json& bands : samples) {
            const Plane depths = std::move(frame_.picture(bands).channels.at(0).values);
            if (depths.size() != sums.size()) throw InputError("the draw's targets differ in size");
            for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += depths[i];
        }
        Plane means(sums.size());
        const auto count = static_cast<double>(samples.size());
        for (std::size_t i = 0; i < sums.size(); ++i) means[i] = static_cast<float>(sums[i] / count);
        return means;
    }

    void add_channel(const Channel& before, const Channel& after, const std::string& name) {
        const Encoding storage{after.precision, after.name == "A" ? Transfer::linear : after.transfer};
        record_storage(out.after, name, storage);
        Plane& old_values = out.before.add(name).values;
        Plane& new_values = out.after.add(name).values;
        const auto decoded = [&](float value) {
            return storage.curve == Transfer::linear
                       ? value
                       : static_cast<float>(nearest_stored(decode_value(storage, value), storage));
        };
        for (std::size_t i = 0; i < new_values.size(); ++i) {
            // A target that was never cleared may hold anything.
            old_values[i] = std::isfinite(before.values[i]) ? decoded(before.values[i]) : 0;
            new_values[i] =
                same_bits(before.values[i], after.values[i]) ? old_values[i] : decoded(after.values[i]);
        }
    }

    const DumpedFrame& frame_;
    const Json& first_;
    const Json& last_;
};

/// A vertex in the window, before the division: x w, y w, the distance inside the near and far planes, and w.
using WindowVertex = std::array<double, 5>;

/// What is left of the triangle between the near and far planes, in pixels.
std::vector<Vec2d> window_polygon(std::vector<WindowVertex> polygon) {
    for (const std::size_t plane : {2, 3}) {
        std::vector<WindowVertex> kept;
        for (std::size_t i = 0; i < polygon.size(); ++i) {
            const WindowVertex& a = polygon[i];
            const WindowVertex& b = polygon[(i + 1) % polygon.size()];
            if (a[plane] >= 0) kept.push_back(a);
            if ((a[plane] >= 0) == (b[plane] >= 0)) continue;
            WindowVertex& cut = kept.emplace_back();
            for (std::size_t c = 0; c < cut.size(); ++c)
                cut[c] = a[c] + (b[c] - a[c]) * a[plane] / (a[plane] - b[plane]);
        }
        polygon = std::move(kept);
    }
    std::vector<Vec2d> corners;
    for (const WindowVertex& v : polygon) corners.push_back({v[0] / v[4], v[1] / v[4]});
    return corners;
}

void mark_segment(Vec2d a, Vec2d b, int width, std::vector<bool>& pixels) {
    constexpr double margin =
        1.0 / 32;  // Eight times a vertex's snap. No standard sample is nearer a pixel's edge.
    if (!std::isfinite(a.x + a.y + b.x + b.y)) return;
    if (a.y > b.y) std::swap(a, b);
    const auto within = [](double place, std::size_t size) {
        return static_cast<std::size_t>(std::clamp(place, 0.0, static_cast<double>(size)));
    };
    const auto columns = static_cast<std::size_t>(width);
    const auto x_at = [&](double y, double flat) {
        return b.y > a.y ? a.x + (b.x - a.x) * std::clamp((y - a.y) / (b.y - a.y), 0.0, 1.0) : flat;
    };
    for (std::size_t y = within(a.y - margin, pixels.size() / columns);
         y < within(b.y + margin + 1, pixels.size() / columns); ++y) {
        const auto top = static_cast<double>(y);
        const auto [left, right] = std::minmax({x_at(top - margin, a.x), x_at(top + 1 + margin, b.x)});
        for (std::size_t x = within(left - margin, columns); x < within(right + margin + 1, columns); ++x)
            pixels[y * columns + x] = true;
    }
}

}  // namespace

void DumpedTargets::leave_out(std::size_t pixel, bool nearer_is_less) {
    depth[pixel] = nearer_is_less ? -1 : 2;
    changed[pixel] = false;
    for (Channel& channel : after.channels) {
        const Channel* held = before.find(channel.name);
        channel.values[pixel] = held != nullptr                             ? held->values[pixel]
                                : channel.name == DrawTarget::depth_channel ? depth[pixel]
                                                                            : stencil[pixel];
    }
}

DumpedTargets read_dumped_targets(const DumpedFrame& frame, const Json& first, const Json& last,
                                  std::span<const DumpedOutput> outputs,
                                  std::span<const std::string> layers) {
    TargetReader reader(frame, first, last);
    for (const DumpedOutput& output : outputs)
        reader.add_output(output, first.at("outputs").at(std::to_string(output.target)).at("channels"));
    reader.add_depth(std::ranges::count(layers, "window_depth") > 0);
    reader.add_stencil(std::ranges::count(layers, "stencil") > 0);
    return std::move(reader.out);
}

std::vector<bool> changed_pixels(const DumpedFrame& frame, const Json& target) {
    const Image before = frame.picture(target.at("before").at(0));
    std::vector<bool> changed(before.pixels());
    mark_differences(before, frame.picture(target.at("after").at(0)), changed);
    return changed;
}

void mark_edges(const DumpedVertices& vertices, const Json& draw, int width, std::vector<bool>& pixels) {
    const Json& state = draw.at("state");
    const auto view = state.at("viewport").get<std::array<double, 4>>();
    const bool from_zero = draw.at("depth").at("clip_from_zero");
    const bool culls = state.at("cull") != "none";
    const bool keeps_anticlockwise = (state.at("front") == "ccw") == (state.at("cull") == "back");
    for (std::size_t first = 0; first < vertices.corners.size(); first += 3) {
        std::vector<WindowVertex> triangle;
        for (std::size_t k = 0; k < 3; ++k) {
            const auto [x, y, z, w] = vertices.position(vertices.corners[first + k]);
            triangle.push_back({view[0] * w + view[2] * (x + w) / 2, view[1] * w + view[3] * (y + w) / 2,
                                from_zero ? z : z + w, w - z, w});
        }
        const std::vector<Vec2d> corners = window_polygon(std::move(triangle));
        const auto next = [&](std::size_t i) { return corners[(i + 1) % corners.size()]; };
        double area = 0;  // Twice it, and positive if anticlockwise as seen, with rows running down.
        for (std::size_t i = 0; i < corners.size(); ++i)
            area += next(i).x * corners[i].y - corners[i].x * next(i).y;
        if (culls && (keeps_anticlockwise ? area < -1 : area > 1)) continue;
        for (std::size_t i = 0; i < corners.size(); ++i) mark_segment(corners[i], next(i), width, pixels);
    }
}

}  // namespace gt
