#include <algorithm>

#include "device/calibrate/footprint.hpp"
#include "device/calibrate/measure.hpp"
#include "texture/ewa_filter.hpp"
#include "texture/sampler.hpp"

namespace gt::gl {
namespace {

using Bound = Interval<double>;

constexpr int anisotropic_quads = 1024;

// A filter that needs more than these is another filter.
constexpr double most_lod_error = 0.05;
constexpr double most_weight_error = 0.05;

// In 256ths. The box filter keeps its step in 64ths, so it is off by two at the least.
constexpr int least_step_error = 2;
constexpr int most_step_error = 6;

/// What the device made of random footprints on one texture.
struct Trial {
    TexturePtr texture;
    int anisotropy = 1;
    std::vector<Probe> probes;
    std::vector<Float4> values, levels;
    std::vector<Float4> explicit_values;  // With the quad's other pixels elsewhere.

    /// Quad n's first pixel, with the differences that the device saw.
    gt::Footprint<Bound> footprint(std::size_t n, const Tolerances& device) const {
        const auto place = [&](std::size_t corner) {
            const Probe& probe = probes[4 * n + corner];
            return Vec2<Bound>{give_or_take(Bound(probe.u), float_unit),
                               give_or_take(Bound(probe.v), float_unit)};
        };
        return {place(0), quad_gradients<Bound>({place(0), place(1), place(2), place(3)}), device};
    }

    std::array<Bound, 4> bounds(std::size_t n, const Tolerances& device) const {
        return Sampler({texture.get(), &device}, {1, 1}, anisotropy).sample(footprint(n, device), rgba);
    }
};

Trial try_footprints(Bench& bench, TexelFormat format, int width, int height, int anisotropy) {
    // Devices trade taps against level, so these levels must be true means of one another.
    std::vector<Texel> noise(static_cast<std::size_t>(width) * height);
    for (Texel& value : noise)
        value = {bench.random(), bench.random(), bench.random(), floor(bench.random(0, 2))};
    Trial trial{make_texture("noise", encode_texels(format, width, height, noise), false), anisotropy};
    for (int n = 0; n < anisotropic_quads; ++n) {
        Footprint::random(bench, -1, 5)
            .append_quad(trial.probes, {bench.random(), bench.random()}, {1.0 * width, 1.0 * height});
    }
    const Object texture = upload_texels(trial.texture->texels, false);
    const Object sampler = make_sampler(Filter::trilinear, GL_REPEAT, anisotropy);
    trial.values = bench.sample(trial.probes, Lookup::implicit, texture, sampler);
    trial.levels = bench.sample(trial.probes, Lookup::implicit, level_ruler(width, height), sampler);

    std::vector<Probe> together = trial.probes;
    for (std::size_t i = 0; i < together.size(); ++i) together[i] = trial.probes[i - i % 4];
    trial.explicit_values = bench.sample(together, Lookup::gradients, texture, sampler);
    return trial;
}

double lod_error(const std::vector<Trial>& trials, AnisotropicFilter filter) {
    double worst = 0;
    for (const Trial& trial : trials) {
        const Vec2d size{1.0 * trial.texture->width(), 1.0 * trial.texture->height()};
        for (std::size_t n = 0; n < anisotropic_quads; ++n) {
            const Gradients<Bound> gradients = trial.footprint(n, {}).gradients.scaled(size);
            const bool ewa = filter == AnisotropicFilter::ewa;
            const Bound lod = clamp(ewa ? ewa_lod(gradients) : BoxFootprint(gradients).lod(trial.anisotropy),
                                    0, static_cast<double>(trial.texture->texels.levels.size() - 1));
            const double level = trial.levels[4 * n][0];
            worst = std::max({worst, level - lod.hi, lod.lo - level - (ewa ? 1 : 0)});
        }
    }
    return worst;
}

struct Misfit {
    double weights = 0;  // The least that holds every value.
    double width = 0;    // The bounds' mean width, with that.
};

/// Bounds widen in proportion to `weights` until they reach the texels' limits, which 1 gives.
Misfit misfit(const std::vector<Trial>& trials, Tolerances device) {
    Misfit found;
    for (const Trial& trial : trials) {
        for (std::size_t n = 0; n < anisotropic_quads; ++n) {
            device.anisotropy.weights = 0;
            const auto tight = trial.bounds(n, device);
            const auto holds = [&](std::size_t c) {
                return abs(trial.values[4 * n][c] - middle(tight[c])) <= (tight[c].hi - tight[c].lo) / 2;
            };
            device.anisotropy.weights = 1;
            const auto texels =
                holds(0) && holds(1) && holds(2) && holds(3) ? tight : trial.bounds(n, device);
            for (std::size_t c = 0; c < 4; ++c) {
                const double value = trial.values[4 * n][c];
                const double span = texels[c].hi - texels[c].lo;
                const double excess = max(tight[c].lo - value, value - tight[c].hi) - 2 * float_unit;
                if (excess > 0) found.weights = max(found.weights, excess / max(span, excess));
                found.width += tight[c].hi - tight[c].lo;
            }
        }
    }
    // The noise spans nearly 1 under any footprint.
    found.width =
        found.width / static_cast<double>(4 * trials.size() * anisotropic_quads) + 2 * found.weights;
    return found;
}

AnisotropyTolerances fit_filter(const std::vector<Trial>& trials, Tolerances device) {
    for (const AnisotropicFilter filter : {AnisotropicFilter::box, AnisotropicFilter::ewa}) {
        device.anisotropy = {.filter = filter, .lod_levels = lod_error(trials, filter)};
        if (device.anisotropy.lod_levels > most_lod_error) continue;
        AnisotropyTolerances best = device.anisotropy;
        double narrowest = 1e300;
        for (int steps = least_step_error; steps <= most_step_error; ++steps) {
            device.anisotropy.step = filter == AnisotropicFilter::box ? steps / 256.0 : 0;
            const Misfit found = misfit(trials, device);
            if (found.width >= narrowest) break;
            narrowest = found.width;
            best.step = device.anisotropy.step;
            best.weights = found.weights;
            if (found.weights == 0) break;
        }
        if (best.weights <= most_weight_error) return best;
    }
    return {};
}

double share_needed(const Trial& trial, Tolerances device) {
    double worst = 0;
    for (std::size_t n = 0; n < anisotropic_quads; ++n) {
        device.anisotropy_share = 0;
        const auto mean = trial.bounds(n, device);
        device.anisotropy_share = 1;
        const auto reach = trial.bounds(n, device);
        for (std::size_t c = 0; c < 4; ++c) {
            const double under = mean[c].lo - trial.values[4 * n][c] - 2 * float_unit;
            const double over = trial.values[4 * n][c] - mean[c].hi - 2 * float_unit;
            if (under > 0) worst = max(worst, under / max(mean[c].lo - reach[c].lo, under));
            if (over > 0) worst = max(worst, over / max(reach[c].hi - mean[c].hi, over));
        }
    }
    return worst;
}

/// Explicit gradients are rounded otherwise than differences, which moves a few values; a device that ignores
/// them moves most.
bool follows_explicit_gradients(const Trial& trial) {
    int moved = 0;
    for (std::size_t n = 0; n < anisotropic_quads; ++n)
        moved += abs(trial.values[4 * n][0] - trial.explicit_values[4 * n][0]) > 4.0 / 255 ? 1 : 0;
    return moved < anisotropic_quads / 20;
}

}  // namespace

AnisotropyFit measure_anisotropy(Bench& bench, const Tolerances& allowed) {
    std::vector<Trial> trials;
    for (const int anisotropy : {2, 4, 8, 16}) {
        trials.push_back(try_footprints(bench, TexelFormat::rgba8, 128, 128, anisotropy));
        trials.push_back(try_footprints(bench, TexelFormat::rgba32f, 128, 64, anisotropy));
        trials.push_back(try_footprints(bench, TexelFormat::rgba8, 100, 60, anisotropy));
    }
    AnisotropyFit fit{fit_filter(trials, allowed)};
    fit.named.explicit_gradients = std::ranges::all_of(trials, follows_explicit_gradients);
    for (const Trial& trial : trials) {
        if (fit.share < 1) fit.share = max(fit.share, share_needed(trial, allowed));
    }
    return fit;
}

}  // namespace gt::gl
