#include <algorithm>

#include "device/calibrate/footprint.hpp"
#include "device/calibrate/measure.hpp"

namespace gt::gl {
namespace {

constexpr int lod_footprints = 16384;

/// The errors seen if the device is held to each formula.
class LodTally {
public:
    /// The device's level was from `least` to `most`, where the formulas give `longer` and `ellipse`.
    void add(double least, double most, double longer, double ellipse) {
        const std::array<Vec2d, 3> expected{{{longer, longer}, {ellipse, ellipse}, {longer, ellipse}}};
        for (std::size_t i = 0; i < errors_.size(); ++i) {
            errors_[i].below = max(errors_[i].below, expected[i].x - most);
            errors_[i].above = max(errors_[i].above, least - expected[i].y);
        }
        gap_sum_ += ellipse - longer;
        ++count_;
    }

    LodError narrowest() const {
        return std::ranges::min(errors_, {}, [&](const LodError& error) {
            return error.below + error.above + (error.formula == LodFormula::either ? gap_sum_ / count_ : 0);
        });
    }

private:
    std::array<LodError, 3> errors_{
        {{LodFormula::longer_derivative}, {LodFormula::ellipse}, {LodFormula::either}}};
    double gap_sum_ = 0;
    double count_ = 0;
};

void tally_lookups(Bench& bench, Vec2d size, const Object& ruler, Lookup lookup, Filter filter,
                   LodTally& tally) {
    const double last = floor(log2(max(size.x, size.y)));
    std::vector<Footprint> footprints;
    std::vector<Probe> probes;
    for (int n = 0; n < lod_footprints; ++n) {
        double given = 0;
        if (lookup == Lookup::biased) given = bench.random(-3, 3);  // Direct3D 9's range.
        if (lookup == Lookup::level) given = bench.random(0, last);
        footprints.push_back(Footprint::random(bench, -2, last));
        footprints.back().append_quad(probes, {}, size, given);
    }
    const std::vector<Float4> levels = bench.sample(probes, lookup, ruler, make_sampler(filter, GL_REPEAT));

    const double rounding = filter == Filter::trilinear ? 0 : 0.5;
    for (std::size_t n = 0; n < footprints.size(); ++n) {
        const auto expected = [&](double length) {
            return clamp((lookup == Lookup::level ? 0 : log2(length)) + probes[4 * n].level, 0, last);
        };
        const double longer = expected(footprints[n].longer_derivative());
        const double ellipse = expected(footprints[n].major());
        for (std::size_t i = 4 * n; i < 4 * n + 4; ++i) {
            tally.add(levels[i][0] - rounding, levels[i][0] + rounding, longer, ellipse);
        }
    }
}

}  // namespace

Object level_ruler(int width, int height) {
    const auto number = [](int level, int /*x*/, int /*y*/) { return Texel{1.0 * level}; };
    return upload_texels(make_pattern(TexelFormat::rgba32f, width, height, number), false);
}

LodError measure_lod(Bench& bench) {
    LodTally tally;
    for (const Vec2d size : {Vec2d{256, 256}, Vec2d{512, 64}, Vec2d{200, 120}, Vec2d{257, 257}}) {
        const Object ruler = level_ruler(static_cast<int>(size.x), static_cast<int>(size.y));
        for (const Lookup lookup : {Lookup::implicit, Lookup::biased, Lookup::gradients, Lookup::level}) {
            tally_lookups(bench, size, ruler, lookup, Filter::trilinear, tally);
        }
        tally_lookups(bench, size, ruler, Lookup::implicit, Filter::bilinear, tally);
    }
    return tally.narrowest();
}

}  // namespace gt::gl
