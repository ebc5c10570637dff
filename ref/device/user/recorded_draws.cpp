#include "device/user/recorded_draws.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "scene/frame_layout.hpp"

namespace gt::gl {
namespace {

std::vector<std::vector<std::size_t>> channels_by_location(const Scene& scene, const FrameLayout& layout) {
    const ShaderPass& first = scene.meshes[0].shader.back();
    for (const Mesh& mesh : scene.meshes) {
        const ShaderPass& pass = mesh.shader.back();
        if (pass.outputs != first.outputs || is_bottom_up(pass.pixel->api) != is_bottom_up(first.pixel->api))
            throw InputError(
                "the device needs all the draws of a scene to have the same outputs and the same API");
    }
    std::vector<std::vector<std::size_t>> channels(first.outputs.empty() ? 1
                                                                         : first.outputs.rbegin()->first + 1);
    for (const auto& [location, layer] : first.outputs)
        channels[location] = output_channels(layout, first, location);
    return channels;
}

}  // namespace

RecordedDraws::RecordedDraws(const Context& context, const Scene& scene)
    : scene_(scene),
      layout_(frame_layout(scene)),
      upright_(is_bottom_up(scene.meshes[0].shader.back().pixel->api)),
      channels_(channels_by_location(scene, layout_)),
      depth_(blank_texture(GL_DEPTH_COMPONENT32F, scene.camera.width, scene.camera.height)),
      outputs_(scene.camera.width, scene.camera.height, std::vector<GLenum>(channels_.size(), GL_RGBA32F),
               &depth_) {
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

std::size_t RecordedDraws::stored_at(int x, int y) const {
    return static_cast<std::size_t>(upright_ ? scene_.camera.height - 1 - y : y) * scene_.camera.width + x;
}

void RecordedDraws::restore_targets() const {
    const DrawTarget& target = *draw_target(scene_);
    const int width = scene_.camera.width;
    const int height = scene_.camera.height;
    const auto upload = [&](GLuint texture, GLenum layout, const std::vector<const float*>& planes,
                            float missing) {
        std::vector<float> values(planes.size() * width * height);
        for (int i = 0; i < width * height; ++i) {
            for (std::size_t c = 0; c < planes.size(); ++c)
                values[stored_at(i % width, i / width) * planes.size() + c] =
                    planes[c] != nullptr ? planes[c][i] : missing;
        }
        glBindTexture(GL_TEXTURE_2D, texture);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, layout, GL_FLOAT, values.data());
    };
    upload(depth_.id(), GL_DEPTH_COMPONENT,
           {target.depth_before.empty() ? nullptr : target.depth_before.data()},
           target.depth_test == DepthTest::less ? 1 : 0);
    for (std::size_t location = 0; location < channels_.size(); ++location) {
        std::vector<const float*> planes(4);
        for (std::size_t c = 0; c < channels_[location].size(); ++c) {
            if (const Channel* before = target.before.find(layout_.channels()[channels_[location][c]]))
                planes[c] = before->values.data();
        }
        upload(outputs_.texture(location).texture, GL_RGBA, planes, 0);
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
    outputs_.bind();
    glEnable(GL_SCISSOR_TEST);
    glClipControl(GL_LOWER_LEFT, target.clip_from_zero ? GL_ZERO_TO_ONE : GL_NEGATIVE_ONE_TO_ONE);
    glDepthRange(target.depth_range.x, target.depth_range.y);
    glDepthFunc(std::array<GLenum, 3>{GL_ALWAYS, GL_LEQUAL, GL_GEQUAL}.at(
        static_cast<std::size_t>(target.depth_test)));
    glProvokingVertex(upright_ ? GL_LAST_VERTEX_CONVENTION : GL_FIRST_VERTEX_CONVENTION);
    watch.time([&] {
        for (std::size_t i = 0; i < passes_.size(); ++i) {
            set_window(*scene_.meshes[i].draw);
            scene_.meshes[i].two_sided ? glDisable(GL_CULL_FACE) : glEnable(GL_CULL_FACE);
            passes_[i].use(View({}, {}));
            triangles_[i].draw(nullptr);
        }
    });
    glDisable(GL_SCISSOR_TEST);
    glCullFace(GL_BACK);
    glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    glDepthRange(0, 1);
    glDepthFunc(GL_GEQUAL);
    glFinish();
    check_errors("drawing");
}

Image RecordedDraws::read() const {
    Image frame{scene_.camera.width, scene_.camera.height};
    for (std::size_t location = 0; location < channels_.size(); ++location) {
        const auto stored = outputs_.read(location);
        for (std::size_t c = 0; c < channels_[location].size(); ++c) {
            Plane& values = frame.add(layout_.channels()[channels_[location][c]]).values;
            for (int i = 0; i < frame.width * frame.height; ++i)
                values[i] = stored[stored_at(i % frame.width, i / frame.width)][c];
        }
    }
    return frame;
}

}  // namespace gt::gl
