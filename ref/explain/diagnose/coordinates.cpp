#include <fmt/core.h>

#include <cmath>

#include "core/lists.hpp"
#include "explain/diagnose/measures.hpp"
#include "explain/diagnose/variables.hpp"
#include "explain/diagnose/wording.hpp"
#include "scene/draw.hpp"

namespace gt {
namespace {

/// Something that may serve as a texture coordinate.
struct Coordinates {
    std::string subject;
    std::function<Vec2d(const Image& frame, std::size_t point)> at;
    std::string probe;   // What a frame must hold for it; may be empty.
    std::string weight;  // The channel that says where it matters; empty if everywhere.
};

Vec2d ground_at(Space space, const Image& frame, std::size_t i) {
    const std::size_t x = first_channel("position");
    return {frame.channels[x].values[i], frame.channels[x + (space == Space::faf ? 2 : 1)].values[i]};
}

Coordinates over_ground(const Scene& scene, std::string subject, Vec2d repeat) {
    return {std::move(subject), [space = scene.space, repeat](const Image& frame, std::size_t i) {
                const Vec2d at = ground_at(space, frame, i);
                return Vec2d{at.x / repeat.x, at.y / repeat.y};
            }};
}

/// A trace has the coordinates of each read under its texture's name and this.
constexpr std::string_view read_suffix = ".coordinate";

bool is_read_coordinate(const TraceValue& value) { return value.name.ends_with(read_suffix); }

Coordinates of_probe(const std::string& name, const std::string& probe) {
    return {name.substr(0, name.rfind(read_suffix)),
            [u = probe + ".0", v = probe + ".1"](const Image& frame, std::size_t i) {
                const Channel* second = frame.find(v);
                return second == nullptr ? Vec2d{} : Vec2d{frame.find(u)->values[i], second->values[i]};
            },
            probe};
}

/// Those of the layers, and each variable that is `wanted`.
std::vector<Coordinates> coordinates_in(const Inquiry& inquiry, bool (*wanted)(const TraceValue&)) {
    std::vector<Coordinates> all;
    for (const Layer& layer : kernel_layers(inquiry.scene)) {
        const std::size_t j = all.size();
        all.push_back(over_ground(inquiry.scene, fmt::format("layer {}", j), {layer.scale, layer.scale}));
        all.back().probe = "weight";
        all.back().weight = fmt::format("weight.{}", j);
    }
    const Variables variables(inquiry);
    for (const auto& [probe, value] : variables.by_probe) {
        if (wanted(value)) all.push_back(of_probe(value.name, probe));
    }
    return all;
}

std::vector<std::string> probes_for(const std::vector<Coordinates>& all) {
    std::vector<std::string> probes;
    for (const Coordinates& coordinates : all) {
        if (!coordinates.probe.empty()) add_once(probes, coordinates.probe);
    }
    return probes;
}

/// The frame, then the same half a pixel to either side along x, and along y.
using ShiftedFrames = std::array<Image, 5>;

double to_nearest(double value) { return as_half(value, false) - value; }
double towards_zero(double value) { return as_half(value, true) - value; }

/// Less its mean, which is half a step.
double towards_zero_centred(double value) {
    return towards_zero(value) + std::copysign(half_step_at(value) / 2, value);
}

/// Rounding moves a read as a small shift of the pixel would. Correlates what that shift does with the error.
/// 0 if it does far less, or there are so few pixels that they may agree by chance.
double rounding_match(const Inquiry& inquiry, const Coordinates& coordinates, double (*rounding)(double),
                      const ShiftedFrames& frames, std::span<const Pixel> pixels) {
    const Channel* weight = frames[0].find(coordinates.weight);
    Correlation correlation;
    int counted = 0;
    double moves = 0;
    double errors = 0;
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        if (weight != nullptr && weight->values[i] < 0.7) continue;
        const Vec2d at = coordinates.at(frames[0], i);
        const Vec2d moved{rounding(at.x), rounding(at.y)};
        const Vec2d dx = coordinates.at(frames[1], i) - coordinates.at(frames[2], i);
        const Vec2d dy = coordinates.at(frames[3], i) - coordinates.at(frames[4], i);
        const double area = dx.x * dy.y - dx.y * dy.x;
        const Vec2d shift{(moved.x * dy.y - moved.y * dy.x) / area, (dx.x * moved.y - dx.y * moved.x) / area};
        if (!(abs(shift.x) < 2 && abs(shift.y) < 2)) continue;
        ++counted;
        for (std::size_t c = geometry_channels; c < inquiry.tester.channel_count(); ++c) {
            if (!inquiry.tester.has(c)) continue;
            const double value = frames[0].channels[c].values[i];
            const double predicted =
                2 * abs(shift.x) * (frames[shift.x > 0 ? 1 : 2].channels[c].values[i] - value) +
                2 * abs(shift.y) * (frames[shift.y > 0 ? 3 : 4].channels[c].values[i] - value);
            const double error = inquiry.tester.captured_value({}, c, pixels[i]) - value;
            if (!std::isfinite(predicted + error)) continue;
            correlation.add(softened(predicted), softened(error));
            moves += abs(predicted);
            errors += abs(error);
        }
    }
    return counted >= 150 && moves > 0.2 * errors ? correlation.value() : 0;
}

/// Tight bounds also fail pixels that have hardly moved, which would dilute a correlation.
std::vector<Pixel> most_wrong(const Inquiry& inquiry, std::size_t count) {
    std::vector<Pixel> pixels = inquiry.spread(true, 3 * count);
    std::ranges::stable_sort(pixels, std::greater{}, [&](Pixel pixel) {
        double sum = 0;
        for (std::size_t c = geometry_channels; c < inquiry.tester.channel_count(); ++c) {
            if (!inquiry.tester.has(c)) continue;
            const double error =
                inquiry.tester.captured_value({}, c, pixel) -
                inquiry.reference.channels[c].values[inquiry.reference.index(pixel.x, pixel.y)];
            if (std::isfinite(error)) sum += abs(error);
        }
        return sum;
    });
    pixels.resize(std::min(count, pixels.size()));
    return pixels;
}

}  // namespace

std::optional<Cause> find_half_coordinates(const Inquiry& inquiry) {
    const Scene& scene = inquiry.scene;
    std::vector<Coordinates> all = coordinates_in(inquiry, [](const TraceValue& value) {
        return value.values.size() == 2 || is_read_coordinate(value);
    });
    const std::vector<std::string> probes = probes_for(all);
    for (const ShaderPass& pass : scene.terrain.shader) {
        for (const auto& [name, input] : pass.inputs) {
            if (input.source == InputSource::position) all.push_back(over_ground(scene, name, {1, 1}));
            if (input.source == InputSource::uv)
                all.push_back(over_ground(scene, name, scene.terrain.ground.extent));
        }
    }
    // Last, so that a tie goes to the shader's own name for one of them.
    all.push_back(over_ground(scene, "position", {1, 1}));
    all.push_back(over_ground(scene, "uv", scene.terrain.ground.extent));
    const std::vector<Pixel> pixels = most_wrong(inquiry, 1500);
    constexpr std::array<Pixel, 5> shifts{{{0, 0}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}}};
    ShiftedFrames frames;
    for (std::size_t k = 0; k < frames.size(); ++k)
        frames[k] = inquiry.tester.expected({.scene = scene, .shift = shifts[k]}, pixels, probes);

    // The nearest half lies to either side as if by chance, so no other cause follows it. The half towards 0
    // is on average a plain shift, which many do, so that must match more closely, and about its mean too.
    double best = 0;
    Cause cause{.name = "half-precision", .fix = "keep texture coordinates in 32 bits"};
    for (const Coordinates& coordinates : all) {
        const auto match_of = [&](double (*rounding)(double)) {
            return rounding_match(inquiry, coordinates, rounding, frames, pixels);
        };
        const double truncated = match_of(towards_zero);
        const bool is_truncated = truncated > 0.7 && match_of(towards_zero_centred) > 0.25;
        const double match = max(match_of(to_nearest), is_truncated ? truncated : 0);
        if (match < 0.4 || (match <= best && coordinates.weight.empty())) continue;
        if (coordinates.weight.empty()) cause.subjects.clear();
        cause.subjects.push_back(coordinates.subject);
        best = max(best, match);
    }
    if (cause.subjects.empty()) return std::nullopt;
    cause.explained = best * best;
    // No bounds stand behind it, and errors along a few layer borders have reached 0.57 by chance.
    cause.role = cause.explained > 0.5 ? Cause::Role::found : Cause::Role::rival;
    cause.symptom = fmt::format(
        "the coordinates of {} went through half floats, whose rounding the errors follow (correlation "
        "{:.2f})",
        word_list(cause.subjects), best);
    return cause;
}

std::optional<Cause> find_mip_seams(const Inquiry& inquiry) {
    const Scene& scene = inquiry.scene;
    std::vector<Pixel> pixels = inquiry.spread(true, 400);
    const std::size_t failing = pixels.size();
    std::ranges::copy(inquiry.spread(false, 400), std::back_inserter(pixels));
    if (failing < 20 || pixels.size() == failing) return std::nullopt;
    // Rows pair up from the bottom under OpenGL, which is another pairing only in a frame of odd height.
    std::vector<Pixel> around;
    const int rows = 2 + scene.camera.height % 2;
    for (const Pixel pixel : pixels) {
        const int top = rows == 2 ? pixel.y / 2 * 2 : pixel.y - 1;
        for (int k = 0; k < 2 * rows; ++k) {
            around.push_back({std::min(pixel.x / 2 * 2 + k % 2, scene.camera.width - 1),
                              std::clamp(top + k / 2, 0, scene.camera.height - 1)});
        }
    }
    std::vector<Coordinates> all = coordinates_in(inquiry, is_read_coordinate);
    std::vector<std::string> probes = probes_for(all);
    std::erase(probes, "weight");
    const Image frame = inquiry.tester.expected({.scene = scene}, around, probes);
    const auto on_border = [&](const Coordinates& coordinates, std::size_t point) {
        const std::size_t first = point * 2 * rows;
        const Vec2d a = coordinates.at(frame, first);
        for (int k = 1; k < 2 * rows; ++k) {
            const Vec2d b = coordinates.at(frame, first + k);
            // With a whole tile or more to a pixel, as in a fetch, there is no border to speak of.
            const bool near = max(abs(a.x - b.x), abs(a.y - b.y)) < 1 && (b.x != 0 || b.y != 0);
            if (near && (std::floor(a.x) != std::floor(b.x) || std::floor(a.y) != std::floor(b.y)))
                return true;
        }
        return false;
    };
    // Takes the texture whose borders best part what is left from the passing pixels, until nothing is left.
    Cause cause{.name = "mip-seams",
                .role = Cause::Role::rival,
                .fix = "let the sampler wrap, or read with the gradients from before the fract"};
    std::vector<bool> held(pixels.size());
    const auto share = [&](bool failed, const auto& test) {
        double count = 0;
        for (std::size_t i = failed ? 0 : failing; i < (failed ? failing : pixels.size()); ++i)
            count += test(i) ? 1 : 0;
        return count / static_cast<double>(failed ? failing : pixels.size() - failing);
    };
    const auto is_held = [&](std::size_t i) -> bool { return held[i]; };
    while (!all.empty()) {
        const auto next = std::ranges::max_element(all, {}, [&](const Coordinates& c) {
            const auto is_new = [&](std::size_t i) { return !held[i] && on_border(c, i); };
            return share(true, is_new) / (share(false, is_new) + 0.05);
        });
        if (share(true, is_held) > 0.99) break;
        for (std::size_t i = 0; i < held.size(); ++i) held[i] = held[i] || on_border(*next, i);
        add_once(cause.subjects, next->subject);
        all.erase(next);
    }
    cause.explained = min(share(true, is_held), 0.98);  // No bounds stand behind it.
    if (share(true, is_held) < 0.97 || share(false, is_held) > 0.5) return std::nullopt;
    cause.symptom = fmt::format(
        "it fails only at tile borders of {}, where {} of the failing pixels lie and {} of the passing ones",
        word_list(cause.subjects), share_text(share(true, is_held)), share_text(share(false, is_held)));
    return cause;
}

}  // namespace gt
