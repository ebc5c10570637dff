#include "render/rvt/page_reader.hpp"

#include <algorithm>

#include "texture/bilinear.hpp"

namespace gt {

/// From the centre of the border's first texel.
template <class Value>
template <class Coordinate>
Vec2<Coordinate> PageReader<Value>::texel_position(const PageId& id, const Vec2<Coordinate>& uv) const {
    const Volume& volume = texture_.grid().volume();
    const Vec2d resolution = texture_.grid().resolution(id.level);
    const auto along = [&](const Coordinate& x, double texels, int page) {
        const Coordinate inside = clamp(x * texels - 1.0 * page * volume.tile_size, 0, volume.tile_size);
        return give_or_take(inside + (volume.border - 0.5), texture_.device().texel_offset);
    };
    return {along(uv.x, resolution.x, id.column), along(uv.y, resolution.y, id.row)};
}

template <class Value>
template <std::size_t N>
std::array<Value, N> PageReader<Value>::filter(const PageLookup<Value>& lookup,
                                               const std::array<double, N>& errors) {
    const PageGrid& grid = texture_.grid();
    const auto corners_in = [&](const PageId& id) {
        if (id != last_id_) {
            last_page_ = &texture_.page(id);
            last_id_ = id;
        }
        return [this, last = grid.page_side() - 1](double x, double y) {
            const auto texel = [&](int i, int j) {
                return &texture_.template texel<N>(*last_page_, std::clamp(static_cast<int>(x) + i, 0, last),
                                                   std::clamp(static_cast<int>(y) + j, 0, last));
            };
            return [texels = std::array{texel(0, 0), texel(1, 0), texel(0, 1), texel(1, 1)}](
                       int corner, std::size_t c) { return (*texels[corner])[c]; };
        };
    };

    const Interval<double> levels = max(grid.levels(lookup.lod), texture_.finest_level());
    if constexpr (is_interval<Value>) {
        std::array<Value, N> result;
        result.fill({1.0, 0.0});  // Empty: the hull with any stored value is that value.
        for (int level = static_cast<int>(levels.lo); level <= static_cast<int>(levels.hi); ++level) {
            const Vec2d resolution = grid.resolution(level);
            const double width = max((lookup.uv.x.hi - lookup.uv.x.lo) * resolution.x,
                                     (lookup.uv.y.hi - lookup.uv.y.lo) * resolution.y);
            if (!(width < widest_filter_box)) {
                result.fill({0.0, 1.0});
                break;
            }
            grid.for_each_page(level, lookup.uv, [&](const PageId& id) {
                const auto ranges = bilinear_range<N>(texel_position(id, lookup.uv), corners_in(id));
                for (std::size_t c = 0; c < N; ++c)
                    result[c] =
                        hull(result[c], ranges[c].with_error(errors[c], texture_.device().filter_relative));
            });
        }
        return result;
    } else {
        const PageId id = grid.page_at(static_cast<int>(levels.lo), lookup.uv.x, lookup.uv.y);
        return bilinear<N>(texel_position(id, lookup.uv), corners_in(id));
    }
}

template <class Value>
Value PageReader<Value>::height(const PageLookup<Value>& lookup) {
    const Volume& volume = texture_.grid().volume();
    const Tolerances& device = texture_.device();
    const Value height = volume.origin.z + filter<1>(lookup, {device.filter_wide})[0] * volume.size.z;
    return give_or_take(height, device.float_ulps * float_unit * (abs(volume.origin.z) + volume.size.z));
}

template <class Value>
std::array<Value, surface_channels> PageReader<Value>::surface(const PageLookup<Value>& lookup) {
    const Tolerances& device = texture_.device();
    const Volume& volume = texture_.grid().volume();
    const bool exact = volume.storage == PageStorage::exact;
    const bool srgb = !exact && !holds_ycocg(volume);
    const double other = exact ? device.filter_wide : device.filter_unorm8;
    const double colour = srgb ? device.filter_srgb : other;
    auto values = filter<surface_channels>(lookup, {colour, colour, colour, other, other, other, other});
    for (std::size_t c = 0; c < 3 && srgb; ++c) values[c] = give_or_take(values[c], device.srgb_decode);
    if (holds_ycocg(volume)) std::ranges::copy(rgb_of_ycocg(values[0], values[1], values[2]), values.begin());
    for (const std::size_t c : {3, 4}) values[c] = values[c] * (127.5 / volume.normal_zero);
    if (volume.content == PageContent::roughness) values[6] = 1.0;
    return values;
}

template <class Value>
void PageReader<Value>::trace(const PageLookup<double>& lookup, const Probe& probe) {
    const PageGrid& grid = texture_.grid();
    const double wanted = grid.levels(lookup.lod).lo;
    const PageId id =
        grid.page_at(static_cast<int>(max(wanted, texture_.finest_level().lo)), lookup.uv.x, lookup.uv.y);
    const Vec2d at = texel_position(id, lookup.uv);
    probe("wanted_level", wanted);
    probe("page_level", id.level);
    probe("page", Vec2d{1.0 * id.column, 1.0 * id.row});
    probe("page_texel", at);

    const auto nearest = [&](double x) {
        // NOLINTNEXTLINE(bugprone-incorrect-roundings): what is negative is clamped.
        return std::clamp(static_cast<int>(x + 0.5), 0, grid.page_side() - 1);
    };
    auto& page = texture_.page(id);
    const auto& texel = texture_.template texel<surface_channels>(page, nearest(at.x), nearest(at.y));
    const double height = middle(texture_.template texel<1>(page, nearest(at.x), nearest(at.y))[0]);
    const bool exact = grid.volume().storage == PageStorage::exact;
    const auto code = [exact](double value, double top) { return exact ? value : floor(value * top + 0.5); };
    const Rgb<double> stored{middle(texel[0]), middle(texel[1]), middle(texel[2])};
    const bool ycocg = holds_ycocg(grid.volume());
    const auto [r, g, b] = rgb_of_ycocg(stored.x, stored.y, stored.z);
    const Rgb<double> colour = ycocg ? Rgb<double>{r, g, b} : stored;
    const Vec2d normal{middle(texel[3]), middle(texel[4])};
    const double normal_scale = 255 / grid.volume().normal_zero;
    probe("stored_colour",
          each(stored, [&](double c) { return code(exact || ycocg ? c : linear_to_srgb(c), 255); }));
    probe("stored_normal", Vec2d{code(normal.x, 255), code(normal.y, 255)});
    probe("stored_roughness", code(middle(texel[5]), 255));
    probe("stored_height", code(height, 65535));
    probe("decoded_colour", colour);
    probe("decoded_normal_xy", Vec2d{normal_scale * normal.x - 1, normal_scale * normal.y - 1});
    probe("decoded_height", grid.volume().origin.z + height * grid.volume().size.z);
}

template class PageReader<double>;
template class PageReader<Interval<double>>;

}  // namespace gt
