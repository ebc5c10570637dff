#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "explain/diagnose/measures.hpp"
#include "explain/diagnose/variables.hpp"
#include "explain/diagnose/wording.hpp"
#include "scene/frame_layout.hpp"

namespace gt {
namespace {

// A statement must hold for no more than this of the passing pixels.
constexpr double most_passing = 0.5;

/// Over the channels that shaders write. NaN is left out.
double error_at(const Inquiry& inquiry, std::size_t pixel, bool relative = false) {
    double worst = 0;
    for (const Channel& ours : std::span(inquiry.reference.channels).subspan(geometry_channels)) {
        const Channel* theirs = inquiry.capture.find(ours.name);
        if (theirs == nullptr) continue;
        const double size = relative ? max(abs(double{ours.values[pixel]}), 0.125) : 1;
        worst = std::fmax(worst, abs(double{theirs->values[pixel]} - ours.values[pixel]) / size);
    }
    return worst;
}

/// To three digits, away from the failing pixels.
double outwards(double value, bool down) {
    if (value == 0 || std::isinf(value)) return value;
    const double step = std::pow(10, std::floor(std::log10(abs(value))) - 2);
    return down ? min(value, step * std::floor(value / step)) : max(value, step * std::ceil(value / step));
}

class Narrowing {
public:
    explicit Narrowing(const Inquiry& inquiry) : inquiry_(&inquiry), variables_(inquiry) {}

    /// Variables are picked on a sample. What is said of their ranges is then measured on every pixel.
    std::vector<Whereabouts> run() const {
        std::vector<Pixel> pixels = inquiry_->spread(true, 600);
        std::ranges::copy(inquiry_->spread(false, 900), std::back_inserter(pixels));
        const Image sampled = values(pixels, variables_.probes([](const TraceValue&) { return true; }));
        std::vector<std::string> probes;
        for (const Whereabouts& where : ranges(sampled, pixels)) {
            const std::string probe = probe_of(where.channel);
            if (probes.size() < 8 && variables_.by_probe.contains(probe) &&
                std::ranges::count(probes, probe) == 0)
                probes.push_back(probe);
        }
        std::vector<Whereabouts> found = ranges(values({}, probes), {});
        found.resize(std::min<std::size_t>(found.size(), 3));
        if (std::optional<Whereabouts> trend = trend_in(sampled, pixels)) found.push_back(*trend);
        return found;
    }

private:
    static std::string probe_of(const std::string& channel) { return channel.substr(0, channel.rfind('.')); }

    Image values(std::span<const Pixel> pixels, const std::vector<std::string>& probes) const {
        const Scene& scene = inquiry_->scene;
        return render(scene, {.simd = inquiry_->simd,
                              .pixels = pixels,
                              .probes = probes,
                              .weights = scene.terrain.shader.empty()})
            .frame;
    }

    /// Empty for a channel that is not worth naming.
    std::string words_for(const std::string& channel) const {
        const std::string component = channel.substr(channel.rfind('.') + 1);
        if (channel == "fade" || channel == "depth") return "the " + channel;
        const auto found = variables_.by_probe.find(probe_of(channel));
        if (found == variables_.by_probe.end())
            return channel.starts_with("weight.") ? fmt::format("layer {}'s weight", component) : "";
        const TraceValue& value = found->second;
        if (value.name == "branch") return "the condition at " + source_place(value.file, value.line);
        return fmt::format("{}{} at {}", value.name, value.values.size() > 1 ? "[" + component + "]" : "",
                           source_place(value.file, value.line));
    }

    std::string range_text(const Whereabouts& where) const {
        const std::string words = words_for(where.channel);
        const bool above = std::isinf(where.high);
        if (where.channel == "object") {
            const auto mesh =
                std::ranges::find(inquiry_->scene.meshes, static_cast<int>(where.low), &Mesh::object);
            return mesh == inquiry_->scene.meshes.end() ? "on the terrain" : "on " + mesh->name;
        }
        if (where.channel.starts_with("branch:"))
            return fmt::format("where the branch at {} is {}", words.substr(words.rfind(" at ") + 4),
                               above ? "taken" : "not taken");
        if (above && where.channel.starts_with("weight."))
            return fmt::format("where layer {} has weight ({:.3g} or more)", where.channel.substr(7),
                               where.low);
        return fmt::format("where {} is {:.3g} or {}", words, above ? where.low : where.high,
                           above ? "more" : "less");
    }

    /// `pixels` is empty for a whole frame.
    Whereabouts range_of(const Channel& channel, const Image& frame, std::span<const Pixel> pixels) const {
        constexpr double infinity = std::numeric_limits<double>::infinity();
        const auto fails = [&](std::size_t i) {
            return inquiry_->fails(pixels.empty() ? i : inquiry_->reference.index(pixels[i].x, pixels[i].y));
        };
        double low = infinity;
        double high = -infinity;
        for (std::size_t i = 0; i < frame.pixels(); ++i) {
            if (!fails(i)) continue;
            if (!std::isfinite(channel.values[i])) return {};
            low = min(low, double{channel.values[i]});
            high = max(high, double{channel.values[i]});
        }
        low = outwards(low, true);
        high = outwards(high, false);
        double passing = 0;
        double under = 0;
        double over = 0;
        for (std::size_t i = 0; i < frame.pixels(); ++i) {
            if (fails(i) || frame.channels[0].values[i] == sky_object) continue;
            passing += 1;
            under += channel.values[i] < low ? 1 : 0;
            over += channel.values[i] > high ? 1 : 0;
        }
        passing = max(passing, 1.0);
        if (channel.name == "object")
            return {{}, channel.name, low, high, low == high && low > 0 ? (under + over) / passing : 0};
        return under >= over ? Whereabouts{{}, channel.name, low, infinity, under / passing}
                             : Whereabouts{{}, channel.name, -infinity, high, over / passing};
    }

    /// The narrowest first, and one for each variable. A branch or an object goes before a number that is
    /// hardly narrower.
    std::vector<Whereabouts> ranges(const Image& frame, std::span<const Pixel> pixels) const {
        std::vector<Whereabouts> all;
        for (const Channel& channel : frame.channels) {
            if (channel.name != "object" && words_for(channel.name).empty()) continue;
            Whereabouts where = range_of(channel, frame, pixels);
            if (1 - where.passing_excluded > most_passing) continue;
            where.text = fmt::format("it fails only {} ({} of the passing pixels lie there)",
                                     range_text(where), share_text(1 - where.passing_excluded));
            all.push_back(std::move(where));
        }
        std::ranges::stable_sort(all, std::greater{}, [](const Whereabouts& where) {
            return where.passing_excluded +
                   (where.channel.starts_with("branch:") || where.channel == "object" ? 0.1 : 0);
        });
        return all;
    }

    std::optional<Whereabouts> trend_in(const Image& frame, std::span<const Pixel> pixels) const {
        std::vector<double> errors;
        for (const Pixel pixel : pixels)
            errors.push_back(error_at(*inquiry_, inquiry_->reference.index(pixel.x, pixel.y)));
        double strongest = 0.5;
        std::optional<Whereabouts> trend;
        for (const Channel& channel : frame.channels) {
            Correlation correlation;
            for (std::size_t i = 0; i < errors.size(); ++i) correlation.add(channel.values[i], errors[i]);
            const double r = correlation.value();
            if (abs(r) <= strongest || words_for(channel.name).empty()) continue;
            strongest = abs(r);
            trend = {fmt::format("the error grows as {} {} (correlation {:.2f})", words_for(channel.name),
                                 r > 0 ? "rises" : "falls", r)};
        }
        return trend;
    }

    const Inquiry* inquiry_;
    Variables variables_;
};

}  // namespace

std::vector<Whereabouts> narrow_down(const Inquiry& inquiry) { return Narrowing(inquiry).run(); }

std::optional<std::string> rounding_note(const Inquiry& inquiry) {
    if (layer_number(inquiry.verdict.first_layer) < geometry_layers) return std::nullopt;
    std::vector<double> errors;
    std::vector<double> relative;
    for (const Pixel pixel : inquiry.spread(true, 2000)) {
        errors.push_back(error_at(inquiry, inquiry.reference.index(pixel.x, pixel.y)));
        relative.push_back(error_at(inquiry, inquiry.reference.index(pixel.x, pixel.y), true));
    }
    // A whole step of the format, since some round down. The device's own error comes on top.
    const double most = quantile(errors, 0.95);
    const bool half = quantile(relative, 0.95) <= 0x1p-9;
    if (most == 0 || (!half && most > 1.5 / 255)) return std::nullopt;
    return fmt::format(
        "The errors are the size of a rounding to {} (95% are under {:.2g}): if the frame passed through "
        "such a "
        "target, say so with `gbuffer` in a layer table.",
        half ? "half floats" : "8 bits", most);
}

}  // namespace gt
