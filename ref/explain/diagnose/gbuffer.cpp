#include "explain/diagnose/gbuffer.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "explain/diagnose/measures.hpp"
#include "explain/diagnose/wording.hpp"
#include "image/frame.hpp"

namespace gt {
namespace {

/// One layer of a capture as vectors; false if a channel is missing.
class LayerReader {
public:
    LayerReader(const Image* image, std::string_view name) {
        const BuiltInLayer& layer = *std::ranges::find(built_in_layers, name, &BuiltInLayer::name);
        for (const std::string_view channel : layer.channels()) {
            channels_.push_back(image == nullptr ? nullptr : image->find(channel));
        }
    }

    explicit operator bool() const { return std::ranges::count(channels_, nullptr) == 0; }
    bool full_precision() const {
        const auto fine = [](const Precision& precision) { return precision.bits >= Precision().bits; };
        return fine(channels_[0]->precision) &&
               std::ranges::all_of(channels_[0]->history, fine, &Encoding::precision);
    }

    template <class Space = World>
    Vec3<double, Space> at(std::size_t index) const {
        Vec3<double, Space> v;
        int axis = 0;
        for (const Channel* channel : channels_) v[axis++] = channel->values[index];
        return v;
    }

private:
    std::vector<const Channel*> channels_;
};

void require_gbuffers(const Image& capture, const GBufferOptions& options) {
    std::vector<std::string> missing;
    for (const char* layer : {"normal", "albedo"}) {
        if (!LayerReader(&capture, layer)) missing.emplace_back(layer);
    }
    const bool has_position(LayerReader(&capture, "position"));
    if (!has_position && !LayerReader(&capture, "depth"))
        missing.insert(missing.end(), {"position", "depth"});
    if (!missing.empty()) {
        throw InputError(fmt::format(
            "with no scene, a capture needs normal, albedo, and position or depth; this one has no {}",
            word_list(missing, "or")));
    }
    if (!has_position && !options.camera) {
        throw InputError(
            "the capture has depth but no position and no camera; give the camera with --set "
            "camera.position=[X,Y,Z] --set camera.look_at=[X,Y,Z] --set camera.fov_horizontal=DEGREES");
    }
    if (const Image* off = options.blend_off) {
        if (off->width != capture.width || off->height != capture.height) {
            throw InputError(
                fmt::format("the blend-off capture is {} x {}; it must be {} x {} like the other", off->width,
                            off->height, capture.width, capture.height));
        }
        if (!LayerReader(off, "normal") || !LayerReader(off, "albedo")) {
            throw InputError("the blend-off capture needs both normal and albedo");
        }
    }
}

Vec3d unproject(const Camera& camera, const Image& capture, Pixel pixel, double depth) {
    const double x = (2 * (pixel.x + 0.5) / capture.width - 1) * camera.half_extent.x;
    const double y = (1 - 2 * (pixel.y + 0.5) / capture.height) * camera.half_extent.y;
    const Vec3d across = camera.right * x + camera.up * y;
    return camera.position + camera.forward * depth + across * (camera.orthographic ? 1.0 : depth);
}

/// The step in position along one screen axis, taken on the side that runs straighter, so that it crosses
/// neither a crease nor a silhouette.
GroundVec straighter_step(const GBuffer& gbuffer, Pixel at, Pixel axis) {
    const GBufferPoint& here = gbuffer.points[gbuffer.index(at.x, at.y)];
    GroundVec step;
    double least_bend = std::numeric_limits<double>::infinity();
    for (const int side : {1, -1}) {
        const GBufferPoint* next = gbuffer.surface(at.x + side * axis.x, at.y + side * axis.y);
        const GBufferPoint* last = gbuffer.surface(at.x + 2 * side * axis.x, at.y + 2 * side * axis.y);
        if (next == nullptr || last == nullptr || next->object != here.object) continue;
        const double bend = length(last->position - next->position * 2.0 + here.position);
        if (bend < least_bend) {
            least_bend = bend;
            step = (next->position - here.position) * static_cast<double>(side);
        }
    }
    return step;
}

/// Facets all face the camera or all face away, by the handedness of the axes.
void find_facets(GBuffer& gbuffer) {
    for (int y = 0; y < gbuffer.height; ++y) {
        for (int x = 0; x < gbuffer.width; ++x) {
            if (gbuffer.surface(x, y) == nullptr) continue;
            const GroundVec across = straighter_step(gbuffer, {x, y}, {1, 0});
            const GroundVec down = straighter_step(gbuffer, {x, y}, {0, 1});
            GBufferPoint& point = gbuffer.points[gbuffer.index(x, y)];
            point.facet = normalize(cross(across, down));
            point.size = min(length(across), length(down));
        }
    }
}

/// Turns every vector so that z is up and facets point out of the ground.
void stand_upright(GBuffer& gbuffer, std::optional<Space> space, bool has_objects) {
    GroundVec lie;
    for (const GBufferPoint& point : gbuffer.points) {
        if (point.object == terrain_object || !has_objects) lie = lie + point.facet;
    }
    if (!space) {
        space = abs(lie.y) > abs(lie.z) ? Space::faf : Space::unreal;
        gbuffer.assumptions.push_back(
            fmt::format("{} is up, as the ground faces that way.", space == Space::faf ? "y" : "z"));
    }
    const auto upright = [&](const GroundVec& v) { return to_ground(*space, relabel<World>(v)); };
    const double outward = upright(lie).z < 0 ? -1 : 1;
    for (GBufferPoint& point : gbuffer.points) {
        point.position = upright(point.position);
        point.normal = upright(point.normal);
        point.normal_off = upright(point.normal_off);
        point.facet = upright(point.facet) * outward;
    }
}

/// The blend leaves the ground alone, so captures that differ nearly everywhere are not of one view.
void drop_mismatched_blend_off(GBuffer& gbuffer) {
    const auto differing = std::ranges::count(gbuffer.points, true, &GBufferPoint::blend_shows);
    const auto sky = std::ranges::count(gbuffer.points, sky_object, &GBufferPoint::object);
    if (differing * 10 <= (std::ssize(gbuffer.points) - sky) * 9) return;
    for (GBufferPoint& point : gbuffer.points) point.blend_shows = false;
    gbuffer.has_blend_off = false;
    gbuffer.assumptions.emplace_back("the blend-off capture is of no use, as it differs nearly everywhere.");
}

int thinning(const Image& capture, bool precise) {
    // A half float steps by up to 1/1024 of the depth. At 60 degrees, a 240th of the width is 5 such steps.
    const int most_across = precise ? 1280 : 240;
    return (std::max(capture.width, capture.height) + most_across - 1) / most_across;
}

}  // namespace

GBuffer read_gbuffer(const Image& capture, const GBufferOptions& options) {
    require_gbuffers(capture, options);
    const LayerReader object(&capture, "object");
    const LayerReader position(&capture, "position");
    const LayerReader depth(&capture, "depth");
    const LayerReader normal(&capture, "normal");
    const LayerReader albedo(&capture, "albedo");
    const LayerReader lit(&capture, "lit");
    const LayerReader normal_off(options.blend_off, "normal");
    const LayerReader albedo_off(options.blend_off, "albedo");

    // Half-float depth is finer than half-float positions, which are rounded far from the origin.
    const bool from_depth = depth && options.camera && !(position && position.full_precision());
    const int stride = thinning(capture, (from_depth ? depth : position).full_precision());
    GBuffer gbuffer{.width = (capture.width + stride - 1) / stride,
                    .height = (capture.height + stride - 1) / stride,
                    .has_lit = static_cast<bool>(lit),
                    .has_blend_off = options.blend_off != nullptr};
    if (from_depth)
        gbuffer.assumptions.emplace_back("depth is measured along the camera's axis, in world units.");

    const auto read_point = [&](Pixel pixel) -> GBufferPoint {
        const std::size_t i = capture.index(pixel.x, pixel.y);
        GBufferPoint point{.normal = normal.at<Ground>(i), .albedo = albedo.at<Colour>(i)};
        point.position = from_depth
                             ? relabel<Ground>(unproject(*options.camera, capture, pixel, depth.at(i).x))
                             : position.at<Ground>(i);
        const double id = object ? std::round(object.at(i).x) : terrain_object;
        const bool cleared = from_depth ? depth.at(i).x <= 0 : length(point.position) == 0;
        const bool placed = length(point.position) < limits::coordinate;
        if (cleared || !placed || !(id > sky_object && id < limits::coordinate)) return {};
        if (!std::isfinite(length(point.normal) + length(point.albedo))) {
            ++gbuffer.not_finite;
            return {};
        }
        point.object = static_cast<int>(id);
        if (lit) point.lit = relative_luminance(lit.at<Colour>(i));
        if (gbuffer.has_blend_off) {
            constexpr double two_codes = 2.0 / 255;  // Of an 8-bit colour; a normal's are twice as long.
            point.normal_off = normal_off.at<Ground>(i);
            point.blend_shows = length(point.albedo - albedo_off.at<Colour>(i)) > two_codes ||
                                length(point.normal - point.normal_off) > 2 * two_codes;
        }
        return point;
    };
    gbuffer.points.reserve(gbuffer.index(0, gbuffer.height));
    for (int y = 0; y < capture.height; y += stride) {
        for (int x = 0; x < capture.width; x += stride) gbuffer.points.push_back(read_point({x, y}));
    }

    drop_mismatched_blend_off(gbuffer);
    find_facets(gbuffer);
    stand_upright(gbuffer, options.space, static_cast<bool>(object));
    if (!object) find_objects(gbuffer);
    return gbuffer;
}

}  // namespace gt
