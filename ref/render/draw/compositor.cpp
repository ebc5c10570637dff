#include "render/draw/compositor.hpp"

#include <algorithm>
#include <limits>

#include "image/frame.hpp"

namespace gt {
namespace {

constexpr double without_bound = std::numeric_limits<double>::infinity();

/// A component that is missing reads as (0, 0, 0, 1).
ColourRange colour_at(std::span<const Interval<double>> values, const std::array<std::size_t, 4>& rows) {
    ColourRange colour{0, 0, 0, 1};
    for (std::size_t c = 0; c < 4; ++c) {
        if (rows[c] != no_shaded_row) colour[c] = values[rows[c]];
    }
    return colour;
}

std::size_t rows_needed(const Merging& merging, std::size_t channels) {
    std::size_t rows = channels;
    const auto include = [&](std::size_t row) {
        rows = row == no_shaded_row ? rows : std::max(rows, row + 1);
    };
    for (const MergedOutput& output : merging.outputs) std::ranges::for_each(output.source, include);
    std::ranges::for_each(merging.second_source, include);
    include(merging.alpha);
    return rows;
}

bool writes_colour(const Merging& merging) {
    return merging.replaces_all || std::ranges::any_of(merging.outputs, [&](const MergedOutput& output) {
               return std::ranges::count(merging.state.outputs.at(output.location).write_mask, true) > 0;
           });
}

}  // namespace

std::size_t Compositor::pixel_of(const Fragment& fragment) const {
    return static_cast<std::size_t>(fragment.y - tile_.rect.top) * tile_.rect.width() + fragment.x -
           tile_.rect.left;
}

std::size_t Compositor::index_of(const Fragment& fragment) const {
    const auto key = [](const Fragment& f) {
        return (static_cast<std::uint64_t>(f.y) << 16U | static_cast<std::uint64_t>(f.x)) << 32U | f.triangle;
    };
    return static_cast<std::size_t>(
        std::ranges::lower_bound(coverings_, key(fragment), {},
                                 [&](const Covering& c) { return key(c.fragment); }) -
        coverings_.begin());
}

std::vector<Fragment> Compositor::live_fragments() const {
    std::vector<Fragment> live;
    for (std::size_t i = 0; i < coverings_.size(); ++i) {
        if (chances_[i] != Chance::no && !coverings_[i].unbounded) live.push_back(coverings_[i].fragment);
    }
    return live;
}

void Compositor::shade(const Shader& shader, std::size_t rows) {
    shaded_.assign(rows * coverings_.size(), {-without_bound, without_bound});
    shader.shade(live_fragments(), [&](std::span<const Fragment> fragments, const Shaded& shaded) {
        const auto& high = device_ != nullptr ? shaded.high : shaded.low;
        for (std::size_t i = 0; i < fragments.size(); ++i) {
            Range* const values = &shaded_[rows * index_of(fragments[i])];
            for (std::size_t row = 0; row < rows; ++row) values[row] = {shaded.low[row][i], high[row][i]};
        }
    });
}

/// Both sides are taken to 8 bits (OpenGL 4.6 compatibility, 17.3.4), though a device may compare them as
/// they are.
void Compositor::test_alpha(const Merging& merging, std::size_t rows) {
    const Encoding code = encoding_of(TargetStorage::unorm8, 3);
    const double reference = nearest_stored(merging.state.alpha_reference, code);
    for (std::size_t i = 0; i < coverings_.size(); ++i) {
        if (chances_[i] == Chance::no) continue;
        const Range alpha = merging.alpha == no_shaded_row ? 1 : shaded_[rows * i + merging.alpha];
        Range compared = as_written(alpha, code, device_);
        if (device_ != nullptr) compared = hull(compared, clamp(alpha, 0, 1));
        chances_[i] = std::min(chances_[i], chance_of(merging.state.alpha_test, compared, reference));
    }
}

bool Compositor::surely_passes(std::size_t group) const {
    return coverings_[group].sure &&
           std::ranges::all_of(std::span(chances_).subspan(group, coverings_[group].group),
                               [](Chance chance) { return chance == Chance::surely; });
}

/// Without blending, a fragment that surely passes hides all those of its draw before it.
void Compositor::skip_overwritten(const Merging& merging) {
    if (merging.state.blends()) return;
    std::size_t from = 0;
    for (std::size_t group = 0; group < coverings_.size(); group += coverings_[group].group) {
        if (pixel_of(coverings_[from].fragment) != pixel_of(coverings_[group].fragment)) from = group;
        if (!surely_passes(group)) continue;
        for (; from < group; ++from) chances_[from] = Chance::no;
    }
}

void Compositor::merge(std::size_t group, const Merging& merging, std::span<const Blender> blenders,
                       std::size_t rows) {
    const std::size_t pixel = pixel_of(coverings_[group].fragment);
    const std::span<Range> before = values_.subspan(pixel * channels(), channels());
    Held& held = held_[pixel];
    // A draw that writes no colour gives the geometry's layers only where none that does has passed.
    const bool colours = writes_colour(merging);
    if (!colours && held.coloured && device_ == nullptr) return;
    bool replaces = surely_passes(group) && (colours || !held.coloured);
    merged_.assign(before.begin(), before.end());
    if (!held.triangle) held.triangle = coverings_[group].fragment.triangle;

    for (std::size_t i = group; i < group + coverings_[group].group; ++i) {
        if (chances_[i] == Chance::no) continue;
        const std::span<const Range> shaded = std::span(shaded_).subspan(rows * i, rows);
        const auto put = [&](std::size_t channel, const Range& value) {
            merged_[channel] = replaces ? value : hull(merged_[channel], value);
        };
        put(0, merging.object);
        const std::size_t copied = merging.replaces_all ? channels() : geometry_channels;
        for (std::size_t c = 1; c < copied; ++c) put(c, shaded[c]);
        for (const std::size_t c : merging.copied) put(c, shaded[c]);
        for (std::size_t k = 0; k < blenders.size(); ++k) {
            const MergedOutput& output = merging.outputs[k];
            const ColourRange colour =
                blenders[k](colour_at(shaded, output.source), colour_at(shaded, merging.second_source),
                            colour_at(before, output.target));
            for (std::size_t c = 0; c < 4; ++c) {
                if (output.target[c] != no_shaded_row && merging.state.outputs[output.location].write_mask[c])
                    put(output.target[c], colour[c]);
            }
        }
        replaces = false;
        held.triangle = coverings_[i].fragment.triangle;
        held.coloured = held.coloured || colours;
    }
    std::ranges::copy(merged_, before.begin());
}

void Compositor::draw(std::span<const ScreenTriangle> triangles, std::uint32_t first, const Merging& merging,
                      const Shader& shader) {
    const DepthStencilTest tests(merging.state, merging.tests, projection_, triangles);
    const std::size_t rows = rows_needed(merging, channels());
    const bool tests_alpha = merging.state.alpha_test != Comparison::always;
    std::vector<Blender> blenders;
    for (const MergedOutput& output : merging.outputs)
        blenders.emplace_back(merging.state, output.location, output.storage, device_);

    while (first < triangles.size()) {
        first = cover_in_order(tile_, merging.scissor, projection_, triangles, first, coverings_);
        chances_.assign(coverings_.size(), Chance::surely);
        if (shader.find_discarded) {
            shader.find_discarded(live_fragments(), [&](const Fragment& fragment, bool surely) {
                chances_[index_of(fragment)] = surely ? Chance::no : Chance::maybe;
            });
            for (std::size_t i = 0; i < coverings_.size(); ++i) {
                if (coverings_[i].unbounded) chances_[i] = Chance::maybe;
            }
        }
        if (tests_alpha) {
            shade(shader, rows);
            test_alpha(merging, rows);
        }
        for (std::size_t group = 0; group < coverings_.size(); group += coverings_[group].group) {
            const std::size_t size = coverings_[group].group;
            tests.run(std::span(coverings_).subspan(group, size), std::span(chances_).subspan(group, size),
                      held_[pixel_of(coverings_[group].fragment)].tests);
        }
        skip_overwritten(merging);
        if (!tests_alpha) shade(shader, rows);
        for (std::size_t group = 0; group < coverings_.size(); group += coverings_[group].group)
            merge(group, merging, blenders, rows);
    }
}

}  // namespace gt
