#include "render/draw/quads.hpp"

#include <algorithm>

#include "render/draw/recorded.hpp"
#include "render/interpolator.hpp"
#include "scene/api_rules.hpp"
#include "texture/inner_range.hpp"

namespace gt {
namespace {

constexpr std::uint8_t no_lane = 255;
constexpr std::uint32_t no_row = ~0U;

double plane_at(const Attributes& fields, std::size_t plane, const Vec2d& at) {
    return fields[plane] + fields[plane + 1] * at.x + fields[plane + 2] * at.y;
}

bool is_smooth(const VaryingDeclaration& input) {
    return input.type == ScalarType::real && input.interpolation != Interpolation::flat &&
           input.interpolation != Interpolation::screen;
}

Vec2d from_origin(const Attributes& fields, const Fragment& pixel) {
    return {pixel.x + 0.5 - fields[field::origin], pixel.y + 0.5 - fields[field::origin + 1]};
}

/// A value moves with the vertices by the total size of its barycentrics. That is far above what `spread`
/// allows for where a quad's other pixels lie outside a thin triangle; this says how many times.
double leverage(const ScreenTriangle& triangle, const Fragment& pixel) {
    double total = 0;
    for (const Edge& edge : edges_at(triangle, pixel.x, pixel.y))
        total += abs(static_cast<double>(edge.value));
    const double allowed =
        static_cast<double>(triangle.area) * (1 + 2 * (triangle.stretch.x + triangle.stretch.y));
    return total > allowed && allowed > 0 ? total / allowed : 1;
}

}  // namespace

Quads::Quads(const DrawContext& context, const ShaderPass& pass, const VertexStage& vertices,
             const Patch& patch, std::span<const Fragment> fragments, bool rows_run_up)
    : context_(context),
      pass_(pass),
      vertices_(vertices),
      patch_(patch),
      rows_run_up_(rows_run_up),
      odd_rows_(rows_run_up ? patch.projection->camera().height % 2 : 0),
      rows_(patch.triangles.size(), {no_row}) {
    // Quads keep the order of the cover's strips, whose pixels read much the same texels and take the same
    // branches.
    std::vector<std::pair<std::uint64_t, Fragment>> ordered;
    ordered.reserve(fragments.size());
    std::vector<std::uint32_t> corners;
    for (const Fragment& f : fragments) {
        const Pixel quad = quad_of(f);
        const std::uint64_t place = ((quad.y / 16 * 8192U + quad.x / 2) * 16 + quad.y % 16) * 2 + quad.x % 2;
        ordered.emplace_back(((place << 32U | f.triangle) * 2 + (f.y + odd_rows_) % 2) * 2 + f.x % 2, f);
        if (rows_[f.triangle][0] != no_row) continue;
        rows_[f.triangle] = patch.geometry->vertex_indices(patch.triangles[f.triangle]->id);
        corners.insert(corners.end(), rows_[f.triangle].begin(), rows_[f.triangle].end());
    }
    std::stable_sort(ordered.begin(), ordered.end(),
                     [](const auto& a, const auto& b) { return a.first < b.first; });
    for (std::size_t i = 0; i < ordered.size(); ++i) {
        if (i == 0 || ordered[i].first != ordered[i - 1].first) fragments_.push_back(ordered[i].second);
    }

    std::ranges::sort(corners);
    corners.erase(std::unique(corners.begin(), corners.end()), corners.end());
    vertices.fill_table(corners, table_);
    for (std::array<std::uint32_t, 3>& triangle : rows_) {
        for (std::uint32_t& vertex : triangle)
            vertex = static_cast<std::uint32_t>(std::ranges::lower_bound(corners, vertex) - corners.begin());
    }
}

void Quads::add_lane(std::size_t quad, std::size_t corner) {
    Fragment pixel = quads_[quad].first;
    pixel.x = static_cast<std::int16_t>(pixel.x + static_cast<int>(corner % 2));
    pixel.y = static_cast<std::int16_t>(pixel.y + static_cast<int>(corner / 2));
    const Attributes& fields = patch_.attributes[pixel.triangle];
    const Vec2d at = from_origin(fields, pixel);
    const double q = plane_at(fields, field::q, at);
    const double w = 1 / q;
    const Vec2d here{plane_at(fields, field::u, at) * w, plane_at(fields, field::v, at) * w};
    const auto along = [&](std::size_t axis) {
        return Vec2d{(fields[field::u + axis] - here.x * fields[field::q + axis]) * w,
                     (fields[field::v + axis] - here.y * fields[field::q + axis]) * w};
    };
    quads_[quad].lanes[corner] = static_cast<std::uint8_t>(lanes_.size());
    lanes_.push_back({pixel,
                      static_cast<std::uint8_t>(quad),
                      static_cast<std::uint8_t>(corner),
                      q,
                      {here, along(1), along(2)},
                      fields[field::reach] + fields[field::reach_per_q] * q});
}

/// Taken at the quad's first pixel, whichever are wanted. The reach grows with 1 / w, which changes by r over
/// the quad.
void Quads::find_errors(std::size_t quad) {
    const Fragment& first = quads_[quad].first;
    const PixelError<double> error =
        Interpolator<Interval<double>>({&first, 1}, patch_.attributes, field::position,
                                       context_.device.float_ulps)
            .error();
    const Attributes& fields = patch_.attributes[first.triangle];
    const double r =
        (abs(fields[field::q + 1]) + abs(fields[field::q + 2])) / lanes_[quads_[quad].lanes[0]].q;
    for (const std::uint8_t index : quads_[quad].lanes) {
        Lane& lane = lanes_[index];
        lane.reach = error.reach * (1 + r);
        lane.stretch = 0.5 * (error.stretch.x + error.stretch.y);
        lane.relative = error.relative * (1 + r);
        lane.beyond = lane.reach * (leverage(*patch_.triangles[first.triangle], lane.pixel) - 1);
    }
}

std::span<const Fragment> Quads::next() {
    const std::size_t first = done_;
    quads_.clear();
    lanes_.clear();
    const std::size_t most = shader::most_pixels(context_.bounds);
    constexpr std::size_t most_helpers = 96;
    static_assert(shader::most_pixels(false) + most_helpers < no_lane);
    for (; done_ < fragments_.size() && lanes_.size() < most &&
           4 * quads_.size() + 3 <= lanes_.size() + most_helpers;
         ++done_) {
        const Fragment& f = fragments_[done_];
        const Pixel quad = quad_of(f);
        const Fragment corner{static_cast<std::int16_t>(2 * quad.x),
                              static_cast<std::int16_t>(2 * quad.y - odd_rows_), f.triangle};
        if (quads_.empty() || quads_.back().first.x != corner.x || quads_.back().first.y != corner.y ||
            quads_.back().first.triangle != f.triangle)
            quads_.push_back({corner, {no_lane, no_lane, no_lane, no_lane}});
        add_lane(quads_.size() - 1, static_cast<std::size_t>(2 * (f.y - corner.y) + f.x - corner.x));
    }
    if (done_ == first) return {};

    const std::size_t wanted = lanes_.size();
    lanes_.resize(pixels_ = whole_groups(wanted));
    for (std::size_t quad = 0; quad < quads_.size(); ++quad) {
        for (std::size_t corner = 0; corner < 4; ++corner) {
            if (quads_[quad].lanes[corner] == no_lane) add_lane(quad, corner);
        }
        if (context_.bounds && !context_.arithmetic_only) find_errors(quad);
    }
    std::fill_n(lanes_.begin() + static_cast<std::ptrdiff_t>(wanted), pixels_ - wanted, lanes_[wanted - 1]);
    lanes_.resize(whole_groups(lanes_.size()), Lane(lanes_.back()));
    return std::span(fragments_).subspan(first, done_ - first);
}

void Quads::interpolate(const shader::Input& input, std::span<double> values) const {
    const VertexValue* const column = &table_[vertices_.column_of(input)];
    const std::size_t stride = vertices_.columns();
    for (std::size_t i = 0; i < values.size(); ++i) {
        const auto [a, b, c] = rows_[lanes_[i].pixel.triangle];
        const double first = column[a * stride].value;
        const Vec2d& at = lanes_[i].weights.at;
        values[i] =
            first + ((column[b * stride].value - first) * at.x + (column[c * stride].value - first) * at.y);
    }
}

void Quads::find_least_errors(const shader::Input& input, shader::InputRows& rows) const {
    const VertexValue* const column = &table_[vertices_.column_of(input)];
    const std::size_t stride = vertices_.columns();
    const double relative = inner_share * context_.device.float_ulps * float_unit;
    for (std::size_t i = 0; i < pixels_; ++i) {
        const Lane& lane = lanes_[i];
        const auto [a, b, c] = rows_[lane.pixel.triangle];
        const Vec2d steps{column[b * stride].value - column[a * stride].value,
                          column[c * stride].value - column[a * stride].value};
        rows.shift_x[i] = (steps.x * lane.weights.along_x.x + steps.y * lane.weights.along_x.y) * lane.reach;
        rows.shift_y[i] = (steps.x * lane.weights.along_y.x + steps.y * lane.weights.along_y.y) * lane.reach;
        rows.apart[i] = relative * abs(rows.value[i]);
    }
}

Quads::Interpolated Quads::varying(const shader::Input& input, const Lane& lane) const {
    const std::array<std::uint32_t, 3>& rows = rows_[lane.pixel.triangle];
    const auto corner = [&](std::size_t k) {
        return table_[rows[k] * vertices_.columns() + vertices_.column_of(input)];
    };
    const VaryingDeclaration& declared = pass_.pixel->inputs[input.declaration];
    if (declared.interpolation == Interpolation::flat || declared.type != ScalarType::real) {
        const auto [value, error] = corner(rules_of(pass_.pixel->api).last_vertex_provokes ? 2 : 0);
        return {value, 0, 0,
                error + (declared.type == ScalarType::real && static_cast<float>(value) != value
                             ? 2 * float_unit * abs(value)
                             : 0)};
    }

    Weights weights = lane.weights;
    if (declared.interpolation == Interpolation::screen) {
        // A corner's share of the screen is its share in space times its own w over the pixel's.
        const Attributes& fields = patch_.attributes[lane.pixel.triangle];
        const auto [a, b, c] =
            patch_.geometry->project(patch_.triangles[lane.pixel.triangle]->id, *patch_.projection);
        weights = {{weights.at.x * lane.q * b.clip.w, weights.at.y * lane.q * c.clip.w},
                   {fields[field::u + 1] * b.clip.w, fields[field::v + 1] * c.clip.w},
                   {fields[field::u + 2] * b.clip.w, fields[field::v + 2] * c.clip.w}};
    }
    const VertexValue first = corner(0);
    const Vec2d steps{corner(1).value - first.value, corner(2).value - first.value};
    const auto step = [&](const Vec2d& k) { return steps.x * k.x + steps.y * k.y; };
    const double value = first.value + step(weights.at);
    if (!context_.bounds && !context_.inner) return {value};
    const double of_corners = abs(1 - weights.at.x - weights.at.y) * first.error +
                              abs(weights.at.x) * corner(1).error + abs(weights.at.y) * corner(2).error;
    const double size = max(abs(value), abs(first.value) + abs(steps.x) + abs(steps.y));
    return {value, step(weights.along_x), step(weights.along_y), of_corners + lane.relative * size};
}

Quads::Interpolated Quads::on_screen(const InputBinding& binding, std::size_t component,
                                     const Lane& lane) const {
    const Camera& camera = patch_.projection->camera();
    const double row = rows_run_up_ ? camera.height - lane.pixel.y - 0.5 : lane.pixel.y + 0.5;
    const std::array whole{(lane.pixel.x + 0.5) / camera.width, row / camera.height, binding.constant[2],
                           binding.constant[3]};
    // A device may interpolate it from the vertices.
    return {whole[binding.swizzle[component % 4]], 1.0 / camera.width, 1.0 / camera.height, lane.relative};
}

Quads::Interpolated Quads::built_in(shader::Input::Kind kind, const Lane& lane) const {
    using enum shader::Input::Kind;
    const Camera& camera = patch_.projection->camera();
    const ScreenTriangle& triangle = *patch_.triangles[lane.pixel.triangle];
    const Attributes& fields = patch_.attributes[lane.pixel.triangle];
    const double q_error = lane.q * (2 * lane.relative + (camera.orthographic ? 0 : triangle.error * lane.q));

    switch (kind) {
        case column:
            return {lane.pixel.x + 0.5};
        case row_from_top:
            return {lane.pixel.y + 0.5};
        case row_from_bottom:
            return {camera.height - lane.pixel.y - 0.5};
        case inverse_w:
            return {lane.q, fields[field::q + 1], fields[field::q + 2], q_error};
        case window_depth: {
            const auto& [v0, v1, v2] = triangle.vertices;
            const ScreenPlane nearness = triangle.plane(v0.nearness, v1.nearness, v2.nearness);
            const Vec2d at = from_origin(fields, lane.pixel);
            const auto [start, scale] = depth_line(*context_.scene, vertices_.depth_range());
            const double error =
                triangle.nearness_error * lane.q + (camera.orthographic ? 2 * triangle.error : q_error);
            return {start + scale * nearness.at(at.x, at.y), scale * nearness.dx, scale * nearness.dy,
                    abs(scale) * error + 2 * lane.relative};
        }
        default: {
            const bool front = faces_front(triangle, *patch_.projection);
            return {front != vertices_.draw().clip->inside_out ? 1.0 : 0.0};
        }
    }
}

Stage::Worker& Quads::load(const Stage& stage) const {
    Stage::Worker& worker = stage.worker();
    shader::Lanework& work = worker.work;
    work.pixels = pixels_;
    work.lanes = lanes_.size();
    for (std::size_t i = 0; i < lanes_.size(); ++i) {
        work.quad[i] = quads_[lanes_[i].quad].lanes;
        work.corner[i] = lanes_[i].corner;
    }
    for (std::size_t k = 0; k < work.inputs.size(); ++k) {
        const shader::Input& input = stage.program().inputs[k];
        const bool declared = input.kind == shader::Input::Kind::varying;
        const auto bound = declared && !pass_.vertex
                               ? pass_.inputs.find(pass_.pixel->inputs[input.declaration].name)
                               : pass_.inputs.end();
        const bool screen = bound != pass_.inputs.end() && bound->second.source == InputSource::screen;
        shader::InputRows& rows = work.inputs[k];
        const std::size_t count = input.in_helpers ? work.lanes : work.pixels;
        if (declared && !screen && !stage.gives_bounds() &&
            is_smooth(pass_.pixel->inputs[input.declaration])) {
            interpolate(input, std::span(rows.value).first(count));
            if (stage.gives_inner()) find_least_errors(input, rows);
            continue;
        }
        for (std::size_t i = 0; i < count; ++i) {
            const Lane& lane = lanes_[i];
            const Interpolated at = screen     ? on_screen(bound->second, input.component, lane)
                                    : declared ? varying(input, lane)
                                               : built_in(input.kind, lane);
            rows.value[i] = at.value;
            // All inputs move with the pixel together, for an inner range as for bounds.
            rows.shift_x[i] = at.along_x * lane.reach;
            rows.shift_y[i] = at.along_y * lane.reach;
            rows.apart[i] = 0;
            if (!stage.gives_bounds()) continue;
            const double slope = abs(at.along_x) + abs(at.along_y);
            rows.error[i] = at.error + slope * (lane.reach + lane.beyond);
            rows.apart[i] = at.error + slope * max(lane.stretch, lane.beyond);
        }
    }
    return worker;
}

}  // namespace gt
