#include "device/user/recorded_draws.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "device/user/fixed_stages.hpp"
#include "scene/frame_layout.hpp"

namespace gt::gl {
namespace {

std::vector<std::vector<std::size_t>> channels_by_location(const Scene& scene, const FrameLayout& layout) {
    const ShaderPass& first = scene.meshes[0].shader.back();
    const bool in_order = needs_order(scene);
    std::vector<std::vector<std::size_t>> channels(1);
    std::map<int, std::string> layers;
    for (const Mesh& mesh : scene.meshes) {
        const ShaderPass& pass = mesh.shader.back();
        bool fits = is_bottom_up(pass.pixel->api) == is_bottom_up(first.pixel->api) &&
                    (in_order || pass.outputs == first.outputs);
        for (const auto& [location, layer] : pass.outputs) {
            fits = fits && layers.emplace(location, layer).first->second == layer;
            channels.resize(std::max<std::size_t>(channels.size(), location + 1));
            channels[location] = std::max(channels[location], output_channels(layout, pass, location));
        }
        if (!fits)
            throw InputError(
                "the device needs all the draws of a scene to have the same outputs and the same API");
    }
    return channels;
}

std::vector<TargetStorage> storage_by_location(const Scene& scene, std::size_t locations) {
    std::vector<TargetStorage> storage(locations, TargetStorage::single);
    for (std::size_t i = 0; needs_order(scene) && i < locations; ++i)
        storage[i] = draw_target(scene)->storage_at(i);
    return storage;
}

}  // namespace

RecordedDraws::RecordedDraws(const Context& context, const Scene& scene)
    : scene_(scene),
      layout_(frame_layout(scene)),
      upright_(is_bottom_up(scene.meshes[0].shader.back().pixel->api)),
      channels_(channels_by_location(scene, layout_)),
      targets_(scene.camera.width, scene.camera.height, storage_by_location(scene, channels_.size()),
               needs_order(scene) ? draw_target(scene)->depth_bits : 32) {
    if (epoxy_gl_version() < 43 || !context.depth_from_zero())
        throw DeviceError("a scene of draws needs OpenGL 4.3 with clip control, and the device is " +
                          context.name());
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    for (const Mesh& mesh : scene_.meshes) {
        const PassSite site{scene_, &mesh, triangles_.emplace_back(scene_, &mesh), textures_};
        const std::string& note = passes_.emplace_back(mesh.shader.back(), site).translation_note();
        if (!note.empty() && std::ranges::count(notes_, note) == 0) notes_.push_back(note);
    }
}

void RecordedDraws::restore_targets() const {
    const DrawTarget& target = *draw_target(scene_);
    const Plane zero(static_cast<std::size_t>(scene_.camera.width) * scene_.camera.height, 0.0F);
    targets_.store_tests(target.depth_before.empty()
                             ? Plane(zero.size(), static_cast<float>(target.depth_at(0)))
                             : target.depth_before,
                         target.stencil_before.empty() ? zero : target.stencil_before, upright_);
    for (std::size_t location = 0; location < channels_.size(); ++location) {
        std::array<const Plane*, 4> planes{};
        for (std::size_t c = 0; c < channels_[location].size(); ++c) {
            const Channel* before = target.before.find(layout_.channels()[channels_[location][c]]);
            planes[c] = before != nullptr ? &before->values : &zero;
        }
        targets_.store(location, planes, upright_);
    }
}

/// A viewport has no negative height here: vertex_buffer turns clip y over instead.
void RecordedDraws::set_window(const Draw& draw) const {
    const int rows = scene_.camera.height;
    const auto [x, y, width, height] = draw.viewport;
    const double first_row = upright_ ? rows - max(y, y + height) : min(y, y + height);
    glViewportIndexedf(0, static_cast<float>(x), static_cast<float>(first_row), static_cast<float>(width),
                       static_cast<float>(abs(height)));
    const auto [left, top, right, bottom] = draw.scissor;
    glScissor(left, upright_ ? rows - bottom : top, std::max(right - left, 0), std::max(bottom - top, 0));
    glFrontFace(upright_ != draw.inside_out ? GL_CCW : GL_CW);
    glCullFace(draw.inside_out ? GL_FRONT : GL_BACK);
}

void RecordedDraws::draw(Stopwatch& watch) const {
    const DrawTarget& target = *draw_target(scene_);
    restore_targets();
    targets_.bind();
    glEnable(GL_SCISSOR_TEST);
    glClipControl(GL_LOWER_LEFT, target.clip_from_zero ? GL_ZERO_TO_ONE : GL_NEGATIVE_ONE_TO_ONE);
    glDepthRange(target.depth_range.x, target.depth_range.y);
    glProvokingVertex(upright_ ? GL_LAST_VERTEX_CONVENTION : GL_FIRST_VERTEX_CONVENTION);
    watch.time([&] {
        for (std::size_t i = 0; i < passes_.size(); ++i) {
            set_window(*scene_.meshes[i].draw);
            scene_.meshes[i].two_sided ? glDisable(GL_CULL_FACE) : glEnable(GL_CULL_FACE);
            const ShaderPass& pass = scene_.meshes[i].shader.back();
            const FixedStages stages(
                with_unwritten_masked(pass, layout_), target.usual_depth_test(),
                pass.state.depth_write && (pass.state.depth_test || target.depth_test != DepthTest::none));
            if (channels_.size() > 1)
                draw_to_attachments(pass.state.uses_second_source() ? 1 : channels_.size());
            passes_[i].use(View({}, {}));
            triangles_[i].draw(nullptr);
        }
    });
    glDisable(GL_SCISSOR_TEST);
    glCullFace(GL_BACK);
    glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    glDepthRange(0, 1);
    glFinish();
    check_errors("drawing");
}

Image RecordedDraws::read() const {
    const DrawTarget& target = *draw_target(scene_);
    Image frame{scene_.camera.width, scene_.camera.height};
    for (std::size_t location = 0; location < channels_.size(); ++location) {
        std::array<Plane, 4> planes = targets_.read(location, upright_);
        const std::size_t stored = has_alpha(target.storage_at(location)) ? 4 : 3;
        for (std::size_t c = 0; c < std::min(channels_[location].size(), stored); ++c)
            frame.add(layout_.channels()[channels_[location][c]]).values = std::move(planes[c]);
    }
    Plane depth;
    Plane stencil;
    if (target.shows_depth || target.shows_stencil) targets_.read_tests(depth, stencil, upright_);
    if (target.shows_depth) frame.add(std::string(DrawTarget::depth_channel)).values = std::move(depth);
    if (target.shows_stencil) frame.add(std::string(DrawTarget::stencil_channel)).values = std::move(stencil);
    return frame;
}

}  // namespace gt::gl
