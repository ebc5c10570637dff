#include <fmt/core.h>

#include <cmath>
#include <set>

#include "core/error.hpp"
#include "explain/diagnose/bindings/slots.hpp"
#include "explain/diagnose/measures.hpp"
#include "explain/diagnose/ranges.hpp"
#include "explain/diagnose/variables.hpp"
#include "explain/diagnose/wording.hpp"
#include "scene/draw.hpp"

namespace gt {
namespace {

// The share of the failing pixels that each end of a range may leave out, if no range holds them all.
constexpr double few_failing = 0.012;

constexpr std::string_view shows_prefix = "shows ";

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

class Narrowing {
public:
    explicit Narrowing(const Inquiry& inquiry)
        : inquiry_(&inquiry), variables_(inquiry), textures_(slots_of(inquiry.scene).textures) {
        std::erase_if(textures_, [](const TextureSlot& slot) { return slot.built_in; });
        const std::vector<TextureSlot> all = textures_;
        std::erase_if(textures_, [&](const TextureSlot& slot) {
            return std::ranges::count(all, slot.subject, &TextureSlot::subject) > 1;
        });
    }

    /// Variables and textures are picked on a sample. What is said of them is then measured on every pixel.
    std::vector<Whereabouts> run() const {
        std::vector<Pixel> pixels = inquiry_->spread(true, 600);
        std::ranges::copy(inquiry_->spread(false, 900), std::back_inserter(pixels));
        std::set<std::string> names;
        for (const auto& [probe, value] : variables_.by_probe) names.insert(probe);
        for (const TextureSlot& slot : textures_) names.insert(std::string(shows_prefix) + slot.subject);
        const std::vector<Channel> sampled = values(pixels, names);

        std::vector<Whereabouts> found;
        if (std::optional<Whereabouts> all = everywhere()) found.push_back(*all);
        const std::vector<Channel> whole = values({}, telling(sampled, outcomes(pixels)));
        std::ranges::move(statements(whole, sampled.size()), std::back_inserter(found));
        if (std::optional<Whereabouts> trend = trend_in(sampled, pixels)) found.push_back(*trend);
        return found;
    }

private:
    static std::string source_of(const std::string& channel) {
        return channel.starts_with(shows_prefix) ? channel : channel.substr(0, channel.rfind('.'));
    }

    /// Here and below, `pixels` is empty for a whole frame.
    std::vector<Outcome> outcomes(std::span<const Pixel> pixels) const {
        const Image& reference = inquiry_->reference;
        std::vector<Outcome> all(pixels.empty() ? reference.pixels() : pixels.size(), Outcome::passed);
        for (std::size_t i = 0; i < all.size(); ++i) {
            const std::size_t at = pixels.empty() ? i : reference.index(pixels[i].x, pixels[i].y);
            if (reference.channels[0].values[at] == sky_object) all[i] = Outcome::sky;
            if (inquiry_->fails(at)) all[i] = Outcome::failed;
        }
        return all;
    }

    /// How far the outputs move between a black texture and a white one.
    Channel showing_of(const TextureSlot& slot, std::span<const Pixel> pixels) const {
        const auto filled = [&](double grey) {
            Scene scene = inquiry_->scene;
            slot.filled({grey, grey, grey, grey})(scene);
            return render(scene, {.simd = inquiry_->simd, .pixels = pixels}).frame;
        };
        const Image black = filled(0);
        const Image white = filled(1);
        Channel shows{std::string(shows_prefix) + slot.subject, Plane(black.pixels(), 0.0F)};
        for (std::size_t c = geometry_channels; c < black.channels.size(); ++c) {
            for (std::size_t i = 0; i < black.pixels(); ++i) {
                shows.values[i] = std::fmax(
                    shows.values[i], std::abs(white.channels[c].values[i] - black.channels[c].values[i]));
            }
        }
        return shows;
    }

    /// A wrong swizzle shows only where the components differ. "NAME.0-2" is the gap between two of them.
    void add_gaps(const std::string& probe, std::vector<Channel>& channels) const {
        const std::size_t size = variables_.by_probe.at(probe).values.size();
        const auto first = static_cast<std::size_t>(
            std::ranges::find(channels, probe + ".0", &Channel::name) - channels.begin());
        if (size > 4 || first + size > channels.size()) return;
        for (std::size_t b = 1; b < size; ++b) {
            for (std::size_t a = 0; a < b; ++a) {
                Channel gap{fmt::format("{}.{}-{}", probe, a, b), channels[first + a].values};
                std::ranges::transform(gap.values, channels[first + b].values, gap.values.begin(),
                                       [](float x, float y) { return std::abs(x - y); });
                channels.push_back(std::move(gap));
            }
        }
    }

    /// Those of the frame that are worth naming, and of the variables and textures in `names`.
    std::vector<Channel> values(std::span<const Pixel> pixels, const std::set<std::string>& names) const {
        const Scene& scene = inquiry_->scene;
        std::vector<std::string> probes(names.begin(), names.end());
        std::erase_if(probes, [&](const std::string& name) { return !variables_.by_probe.contains(name); });
        std::vector<Channel> channels =
            render(scene, {.simd = inquiry_->simd, .pixels = pixels, .probes = probes, .weights = true})
                .frame.channels;
        std::erase_if(channels, [&](const Channel& channel) { return words_for(channel.name).empty(); });
        for (const std::string& probe : probes) add_gaps(probe, channels);
        for (const TextureSlot& slot : textures_) {
            if (!names.contains(std::string(shows_prefix) + slot.subject)) continue;
            try {
                channels.push_back(showing_of(slot, pixels));
            } catch (const InputError&) {
                continue;  // Such as a loop that a texture ends.
            }
        }
        return channels;
    }

    /// The few variables and textures that part the sample best.
    static std::set<std::string> telling(std::span<const Channel> channels,
                                         std::span<const Outcome> outcomes) {
        std::set<std::string> names;
        for (const double spared : {0.0, few_failing}) {
            const std::vector<Whereabouts> singles = single_ranges(channels, outcomes, spared);
            for (const Whereabouts& single :
                 std::span(singles).first(std::min<std::size_t>(singles.size(), 4))) {
                for (const auto& range : with_more_ranges(single, channels, outcomes, spared).ranges)
                    names.insert(source_of(range.channel));
            }
        }
        return names;
    }

    std::optional<Whereabouts> everywhere() const {
        const std::vector<Outcome> all = outcomes({});
        const auto failing = static_cast<double>(std::ranges::count(all, Outcome::failed));
        const double share =
            failing / (failing + static_cast<double>(std::ranges::count(all, Outcome::passed)));
        if (share < 0.9) return std::nullopt;
        return Whereabouts{
            fmt::format("it fails nearly everywhere ({} of the drawn pixels), so look at what "
                        "every pixel depends on",
                        share_text(share))};
    }

    /// The narrowest that holds all the failing pixels, a far narrower one that holds nearly all, and others.
    std::vector<Whereabouts> statements(std::span<const Channel> channels, std::size_t tried) const {
        const std::vector<Outcome> all = outcomes({});
        // Among many variables, some part a few pixels by chance. Neighbours are alike, so two count as one.
        const double by_chance =
            std::pow(0.05 / static_cast<double>(tried), 2.0 / static_cast<double>(inquiry_->verdict.outside));
        double widest = min(most_passing, by_chance);
        std::vector<Whereabouts> found;
        std::vector<Whereabouts> others;
        for (const double spared : {0.0, few_failing}) {
            const std::vector<Whereabouts> singles = single_ranges(channels, all, spared);
            if (singles.empty()) continue;
            for (std::size_t i = 1; spared == 0 && i < singles.size(); ++i) {
                if (singles[i].passing <= widest) others.push_back(singles[i]);
            }
            const Whereabouts best = with_more_ranges(singles[0], channels, all, spared);
            if (best.passing > widest || best.failing < 0.95) continue;
            found.push_back(best);
            widest = best.passing / 2 - 0.05;
        }
        for (const Whereabouts& other : others) {
            const auto names_it = [&](const Whereabouts& where) {
                return source_of(where.ranges[0].channel) == source_of(other.ranges[0].channel);
            };
            if (found.size() < 3 && std::ranges::none_of(found, names_it)) found.push_back(other);
        }
        for (Whereabouts& where : found) {
            std::vector<std::string> parts;
            for (const Whereabouts::Range& range : where.ranges) parts.push_back(range_text(range));
            where.text =
                where.failing == 1
                    ? fmt::format("it fails only {} ({} of the passing pixels lie there)", word_list(parts),
                                  share_text(where.passing))
                    : fmt::format("{} of the failing pixels lie {} ({} of the passing ones do)",
                                  share_text(where.failing), word_list(parts), share_text(where.passing));
        }
        return found;
    }

    /// Empty for a channel that is not worth naming.
    std::string words_for(const std::string& channel) const {
        const std::string component = channel.substr(channel.rfind('.') + 1);
        if (channel == "fade" || channel == "depth" || channel == "object") return "the " + channel;
        if (channel.starts_with(shows_prefix))
            return channel.substr(shows_prefix.size()) + "'s part in the result";
        const auto found = variables_.by_probe.find(source_of(channel));
        if (found == variables_.by_probe.end())
            return channel.starts_with("weight.") ? fmt::format("layer {}'s weight", component) : "";
        const TraceValue& value = found->second;
        if (value.name == "branch") return "the condition at " + source_place(value.file, value.line);
        if (component.size() == 3 && component[1] == '-')
            return fmt::format("the gap between {0}[{1}] and {0}[{2}] at {3}", value.name, component[0],
                               component[2], source_place(value.file, value.line));
        return fmt::format("{}{} at {}", value.name, value.values.size() > 1 ? "[" + component + "]" : "",
                           source_place(value.file, value.line));
    }

    std::string range_text(const Whereabouts::Range& range) const {
        const std::string words = words_for(range.channel);
        const bool above = std::isinf(range.high);
        if (range.channel == "object") {
            for (const Draw& draw : draws_of(inquiry_->scene)) {
                if (draw.object == static_cast<int>(range.low)) return fmt::format("on {}", draw.label);
            }
            return "in the sky";
        }
        if (range.channel.starts_with("branch:"))
            return fmt::format("where the branch at {} is {}", words.substr(words.rfind(" at ") + 4),
                               above ? "taken" : "not taken");
        if (above && range.channel.starts_with("weight."))
            return fmt::format("where layer {} has weight ({:.3g} or more)", range.channel.substr(7),
                               range.low);
        if (!above && !std::isinf(range.low))
            return fmt::format("where {} is from {:.3g} to {:.3g}", words, range.low, range.high);
        return fmt::format("where {} is {:.3g} or {}", words, above ? range.low : range.high,
                           above ? "more" : "less");
    }

    std::optional<Whereabouts> trend_in(std::span<const Channel> channels,
                                        std::span<const Pixel> pixels) const {
        std::vector<double> errors;
        for (const Pixel pixel : pixels)
            errors.push_back(error_at(*inquiry_, inquiry_->reference.index(pixel.x, pixel.y)));
        double strongest = 0.5;
        std::optional<Whereabouts> trend;
        for (const Channel& channel : channels) {
            Correlation correlation;
            for (std::size_t i = 0; i < errors.size(); ++i) correlation.add(channel.values[i], errors[i]);
            const double r = correlation.value();
            if (abs(r) <= strongest || channel.name == "object") continue;
            strongest = abs(r);
            trend = {fmt::format("the error grows as {} {} (correlation {:.2f})", words_for(channel.name),
                                 r > 0 ? "rises" : "falls", r)};
        }
        return trend;
    }

    const Inquiry* inquiry_;
    Variables variables_;
    std::vector<TextureSlot> textures_;  // Of users' shaders.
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
