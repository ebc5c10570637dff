#include "device/user/shader_draws.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

#include "core/error.hpp"
#include "device/shader_source.hpp"
#include "device/user/fixed_stages.hpp"
#include "scene/frame_layout.hpp"
#include "scene/scene_values.hpp"

namespace gt::gl {
namespace {

bool is_upright(const ShaderPass& pass) { return is_bottom_up(pass.pixel->api); }

std::size_t locations_of(const ShaderPass& pass) {
    std::size_t count = 1;
    for (const VaryingDeclaration& output : pass.pixel->outputs)
        count = std::max(count, static_cast<std::size_t>(output.location) + (output.span.count + 3) / 4);
    return count;
}

std::size_t most_locations(const Scene& scene) {
    std::size_t most = scene.terrain.shader.empty() ? 1 : locations_of(scene.terrain.shader.back());
    for (const Mesh& mesh : scene.meshes) {
        if (!mesh.shader.empty()) most = std::max(most, locations_of(mesh.shader.back()));
    }
    return most;
}

const Camera& camera_if_able(const Context& context, const Scene& scene) {
    if (epoxy_gl_version() < 43 || !context.depth_from_zero()) {
        throw DeviceError(fmt::format(
            "a shader scene needs OpenGL 4.3 with clip control, and the device is {}", context.name()));
    }
    return scene.camera;
}

/// The conventions of a pass's API while it lasts, and the frame's afterwards.
class Conventions {
public:
    Conventions(const ShaderPass& pass, bool own_clip_space, bool reversed_depth, Cull cull, GLenum front) {
        glGetIntegerv(GL_FRONT_FACE, &front_);
        glFrontFace(front);
        cull != Cull::none ? glEnable(GL_CULL_FACE) : glDisable(GL_CULL_FACE);
        glCullFace(cull == Cull::front ? GL_FRONT : GL_BACK);
        glProvokingVertex(is_upright(pass) ? GL_LAST_VERTEX_CONVENTION : GL_FIRST_VERTEX_CONVENTION);
        if (own_clip_space && is_upright(pass)) glClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
        glDepthFunc(reversed_depth ? GL_GEQUAL : GL_LEQUAL);
        glClearDepth(reversed_depth ? 0 : 1);
    }
    ~Conventions() {
        glFrontFace(static_cast<GLenum>(front_));
        glCullFace(GL_BACK);
        glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
        glDepthFunc(GL_GEQUAL);
        glClearDepth(0);
    }
    Conventions(const Conventions&) = delete;
    Conventions& operator=(const Conventions&) = delete;

private:
    GLint front_ = 0;
};

GLenum front_face(const Camera& camera, bool upright) {
    return (dot(cross(camera.right, camera.up), camera.forward) > 0) != upright ? GL_CCW : GL_CW;
}

/// From a vertex stage's clip position, as we rasterize it, to the point that the camera sees there, less the
/// camera's position. By rows.
Uniform clip_to_offset(const Camera& camera, double depth_range, bool upright) {
    const double shift = camera.d3d9_pixel_centre ? 1 : 0;
    const Vec3d per_x = camera.right * camera.half_extent.x;
    const Vec3d per_row = camera.up * -camera.half_extent.y;
    Vec3d per_z;
    Vec3d per_w = (per_x * (1.0 / camera.width) + per_row * (1.0 / camera.height)) * -shift;
    if (camera.orthographic) {
        per_z = camera.forward * (upright ? depth_range / 2 : depth_range);
        per_w = per_w + camera.forward * (camera.near_plane + (upright ? depth_range / 2 : 0));
    } else {
        per_w = per_w + camera.forward;
    }
    Uniform matrix;
    for (int axis = 0; axis < 3; ++axis) {
        for (const double value :
             {per_x[axis], upright ? -per_row[axis] : per_row[axis], per_z[axis], per_w[axis]})
            matrix.numbers.push_back(static_cast<float>(value));
    }
    matrix.numbers.resize(16);
    return matrix;
}

}  // namespace

ShaderDraws::ShaderDraws(Context& context, const Scene& scene, const View& view, const Object& depth,
                         const Target* ground)
    : context_(context),
      camera_(camera_if_able(context, scene)),
      depth_range_(orthographic_depth_range(scene)),
      layout_(frame_layout(scene)),
      frame_view_(view),
      frame_depth_(depth),
      ground_(ground),
      depth_(blank_texture(GL_DEPTH32F_STENCIL8, camera_.width, camera_.height)),
      outputs_(camera_.width, camera_.height, std::vector<GLenum>(most_locations(scene), GL_RGBA32F),
               &depth_),
      places_(camera_.width, camera_.height, {GL_RGBA32F}, &depth_),
      locations_(most_locations(scene)) {
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
}

ShaderDraws::Pass ShaderDraws::link(const ShaderPass& pass, const PassSite& site) {
    LinkedPass linked(pass, site);
    const std::string& note = linked.translation_note();
    if (!note.empty() && std::ranges::count(notes_, note) == 0) notes_.push_back(note);

    const bool reversed_depth = !pass.vertex && !linked.reads_window_position() && pass.state.is_opaque();
    View view = is_upright(pass) ? frame_view_.turned_over() : frame_view_;
    if (!reversed_depth) view = view.with_rising_depth(camera_, depth_range_);
    return {std::move(linked), pass, view, reversed_depth};
}

std::size_t ShaderDraws::add(const Scene& scene, const Mesh* mesh) {
    Drawn& drawn =
        objects_.emplace_back(Drawn{Triangles(scene, mesh), mesh == nullptr ? terrain_object : mesh->object,
                                    mesh != nullptr && mesh->two_sided ? Cull::none : Cull::back});
    const ShaderPasses& passes = mesh == nullptr ? scene.terrain.shader : mesh->shader;
    for (const ShaderPass& pass : passes) {
        PassSite site{scene, mesh, drawn.triangles, textures_};
        if (&pass == &passes.back() && !pass.state.is_opaque()) {
            if (pass.state.uses_second_source())
                throw InputError("the device blends with a second source only in a scene of draws");
            site.place_location = static_cast<int>(locations_);
            if (!held_)
                held_.emplace(camera_.width, camera_.height,
                              std::vector(locations_ + 1, TargetStorage::single), 24);
        }
        if (pass.name != pages_pass || &pass == &passes.back()) drawn.passes.push_back(link(pass, site));
    }
    for (const auto& [location, layer] : passes.back().outputs) {
        drawn.channels[location] = output_channels(layout_, passes.back(), location);
        if (drawn.channels[location].empty()) {
            drawn.channels.erase(location);
        } else {
            merged_.try_emplace(location, camera_.width, camera_.height, std::vector<GLenum>{GL_RGBA32F},
                                &frame_depth_);
        }
    }
    drawn.vertices = vertex_buffer(scene, mesh, {InputSource::position});
    drawn.vertex_array = drawn.triangles.vertex_array();
    feed_attribute(0, drawn.vertices);
    return objects_.size() - 1;
}

Uniforms ShaderDraws::add_pages(const Scene& scene, int side) {
    const ShaderPasses& passes = scene.terrain.shader;
    const auto named = std::ranges::find(passes, pages_pass, &ShaderPass::name);
    const ShaderPass& pass = named == passes.end() ? passes.back() : *named;
    ShaderPass opaque = pass;
    opaque.state = {};
    page_pass_ = link(opaque, {scene, nullptr, objects_.front().triangles, textures_});
    const Object& depth = page_depth_.emplace(blank_texture(GL_DEPTH_COMPONENT32F, side, side));
    const Target& page =
        page_.emplace(side, side, std::vector<GLenum>(locations_of(pass), GL_RGBA32F), &depth);

    const BoundTexture zero = textures_.bind({});
    Uniforms uniforms{{"shader_depth", BoundTexture{depth.id()}},
                      {"shader_albedo", zero},
                      {"shader_normal", zero},
                      {"shader_roughness", zero}};
    for (const auto& [location, layer] : pass.outputs) {
        const auto index = static_cast<std::size_t>(location);
        if (index < locations_of(pass)) uniforms["shader_" + layer] = page.texture(index);
    }
    return uniforms;
}

Target& ShaderDraws::target_of(const ShaderPass& pass) {
    return named_
        .try_emplace({pass.name, pass.storage}, camera_.width, camera_.height,
                     std::vector{format_of(pass.storage)}, &depth_)
        .first->second;
}

/// A pass reads copies of what was drawn for it, since it may need them the other way up.
void ShaderDraws::bind_inputs(const Drawn& drawn, const Pass& pass) {
    std::map<GLuint, GLuint> copied;
    const auto& units = pass.linked.units();
    for (GLuint unit = 0; unit < units.size(); ++unit) {
        const TextureBinding& binding = units[unit].binding;
        if (units[unit].bound.texture != 0) continue;
        const auto writer = std::ranges::find_if(
            drawn.passes, [&](const Pass& other) { return other.source.name == binding.pass; });
        const Target* from = binding.ground ? ground_ : nullptr;
        if (!binding.ground && writer != drawn.passes.end()) from = &target_of(writer->source);
        if (from == nullptr) throw InputError("a shader reads a pass or a ground buffer that nothing draws");

        const GLenum format = binding.ground ? GL_RGBA32F : format_of(writer->source.storage);
        const Target& copy =
            copies_.try_emplace({format, copied.size()}, camera_.width, camera_.height, std::vector{format})
                .first->second;
        const bool drawn_upright = !binding.ground && is_upright(writer->source);
        from->copy_to(copy, binding.ground ? static_cast<std::size_t>(*binding.ground) : 0,
                      drawn_upright != is_upright(pass.source));
        copied[unit] = copy.texture(0).texture;
    }
    pass.linked.use(pass.view);
    for (const auto& [unit, texture] : copied) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, texture);
        set_swizzle(GL_TEXTURE_2D, units[unit].binding.swizzle);
    }
}

void ShaderDraws::draw_pass(const Drawn& drawn, const Pass& pass, const Target& target, Stopwatch& watch) {
    const bool placed = pass.source.vertex != nullptr;
    bind_inputs(drawn, pass);
    const Conventions conventions(pass.source, placed, pass.reversed_depth,
                                  pass.source.state.cull.value_or(drawn.cull),
                                  front_face(camera_, is_upright(pass.source)));
    target.bind();
    glFramebufferTexture(GL_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, depth_.id(), 0);
    glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    std::optional<FixedStages> stages;
    if (const RenderState& state = pass.source.state; !state.is_opaque())
        stages.emplace(state, Comparison::less_equal, state.depth_write);
    watch.time([&] { drawn.triangles.draw(placed ? nullptr : &pass.view); });
    if (&target == &outputs_) find_places(drawn, pass);
}

/// With the pass still current. Its own program gives the clip positions, so that the depths are equal.
void ShaderDraws::find_places(const Drawn& drawn, const Pass& pass) const {
    const bool placed = pass.source.vertex != nullptr;
    if (placed) {
        glEnable(GL_RASTERIZER_DISCARD);
        glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, drawn.vertices.id());
        glBeginTransformFeedback(GL_POINTS);
        glDrawArrays(GL_POINTS, 0, drawn.triangles.vertex_count());
        glEndTransformFeedback();
        glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 0);
        glDisable(GL_RASTERIZER_DISCARD);
    }
    Uniforms uniforms = pass.view.uniforms();
    uniforms["clip_to_offset"] = clip_to_offset(camera_, depth_range_, is_upright(pass.source));
    uniforms["orthographic"] = camera_.orthographic;
    context_
        .program(embedded_shader("place.vert", {{"FROM_CLIP", placed ? "1" : "0"}}),
                 embedded_shader("place.frag"))
        .use({&uniforms});
    places_.bind_cleared();
    glDepthFunc(GL_EQUAL);
    glBindVertexArray(drawn.vertex_array.id());
    drawn.triangles.draw(placed ? nullptr : &pass.view);
}

void ShaderDraws::merge(std::size_t index, const Target& frame) {
    const Drawn& drawn = objects_[index];
    const Program& program =
        context_.program(embedded_shader("fullscreen.vert"), embedded_shader("merge.frag"));
    Uniforms uniforms = frame_view_.uniforms();
    uniforms["forward"] = camera_.forward;
    uniforms["places"] = places_.texture(0);
    uniforms["upright"] = is_upright(drawn.passes.back().source);
    const auto merge_into = [&](const Target& target, std::size_t location, double object) {
        uniforms["values"] = outputs_.texture(location);
        uniforms["object"] = object;
        target.bind();
        program.use({&uniforms});
        context_.draw_fullscreen();
    };
    merge_into(frame, 0, -1 - static_cast<double>(index));
    for (const auto& [location, channels] : drawn.channels)
        merge_into(merged_.at(location), static_cast<std::size_t>(location), 0);
}

void ShaderDraws::draw_earlier_passes(const Drawn& drawn, Stopwatch& watch) {
    const auto earlier = std::span(drawn.passes).first(drawn.passes.size() - 1);
    for (const Pass& pass : earlier) target_of(pass.source).bind_cleared();
    for (const Pass& pass : earlier) draw_pass(drawn, pass, target_of(pass.source), watch);
}

void ShaderDraws::draw(const std::vector<std::size_t>& indices, const Target& frame, Stopwatch& watch) {
    for (const std::size_t index : indices) {
        const Drawn& drawn = objects_[index];
        if (!drawn.passes.back().source.state.is_opaque()) continue;
        draw_earlier_passes(drawn, watch);
        draw_pass(drawn, drawn.passes.back(), outputs_, watch);
        merge(index, frame);
    }
}

void ShaderDraws::draw_over(const Drawn& drawn, const HeldTargets& held, Image& frame, Stopwatch& watch) {
    const Pass& pass = drawn.passes.back();
    const bool upright = is_upright(pass.source);
    const bool placed = pass.source.vertex != nullptr;
    for (const auto& [location, channels] : drawn.channels) {
        std::array<const Plane*, 4> planes{};
        for (std::size_t c = 0; c < channels.size(); ++c) planes[c] = &frame.channels[channels[c]].values;
        held.store(location, planes, upright);
    }
    const Plane nowhere(frame.channels[0].values.size(), 0.0F);
    held.store(locations_, {&nowhere, &nowhere, &nowhere, &nowhere}, upright);

    RenderState state = with_unwritten_masked(pass.source, layout_);
    const bool colours = std::ranges::any_of(state.outputs, [](const OutputState& output) {
        return std::ranges::count(output.write_mask, true) > 0;
    });
    state.outputs.at(locations_) = {};
    bind_inputs(drawn, pass);
    pass.linked.set_unprojection(clip_to_offset(camera_, depth_range_, upright), camera_.orthographic);
    const Conventions conventions(pass.source, placed, false, state.cull.value_or(drawn.cull),
                                  front_face(camera_, upright));
    const FixedStages stages(state, Comparison::less_equal, state.depth_write);
    held.bind();
    watch.time([&] { drawn.triangles.draw(placed ? nullptr : &pass.view); });

    for (const auto& [location, channels] : drawn.channels) {
        std::array<Plane, 4> planes = held.read(location, upright);
        for (std::size_t c = 0; c < channels.size(); ++c)
            frame.channels[channels[c]].values = std::move(planes[c]);
    }
    const std::array<Plane, 4> places = held.read(locations_, upright);
    for (std::size_t i = 0; i < nowhere.size(); ++i) {
        if (places[3][i] == 0 || (!colours && frame.channels[0].values[i] != sky_object)) continue;
        const Vec3d offset{places[0][i], places[1][i], places[2][i]};
        const Vec3d position = camera_.position + offset;
        const std::array<double, geometry_channels> geometry{1.0 * drawn.object, dot(offset, camera_.forward),
                                                             position.x, position.y, position.z};
        for (std::size_t c = 0; c < geometry.size(); ++c)
            frame.channels[c].values[i] = static_cast<float>(geometry[c]);
    }
}

void ShaderDraws::draw_in_order(Image& frame, Stopwatch& watch) {
    if (!held_) return;
    Plane depth = frame.find("depth")->values;
    Plane stencil(depth.size(), 0.0F);
    for (std::size_t i = 0; i < depth.size(); ++i) {
        const double window =
            (depth[i] - camera_.near_plane) / (camera_.orthographic ? depth_range_ : depth[i]);
        depth[i] = frame.channels[0].values[i] == sky_object ? 1 : static_cast<float>(window);
    }
    std::vector<const Drawn*> ordered;
    for (const Drawn& drawn : objects_) {
        if (!drawn.passes.back().source.state.is_opaque()) ordered.push_back(&drawn);
    }
    std::ranges::reverse(ordered);  // Meshes were added last first.
    std::ranges::stable_sort(ordered, {}, &Drawn::object);
    for (const Drawn* drawn : ordered) {
        const bool upright = is_upright(drawn->passes.back().source);
        draw_earlier_passes(*drawn, watch);
        held_->store_tests(depth, stencil, upright);
        draw_over(*drawn, *held_, frame, watch);
        held_->read_tests(depth, stencil, upright);
    }
}

void ShaderDraws::draw_page(const View& view, int side) {
    if (!page_pass_ || !page_) return;
    page_pass_->linked.use(view);
    const Conventions conventions(page_pass_->source, false, true, Cull::none, GL_CCW);
    page_->bind_cleared();
    glClear(GL_DEPTH_BUFFER_BIT);
    glViewport(0, 0, side, side);
    objects_.front().triangles.draw(&view);
}

void ShaderDraws::read(Image& frame) const {
    Plane& objects = frame.find("object")->values;
    const auto owner = [&](std::size_t pixel) -> const Drawn& {
        return objects_.at(static_cast<std::size_t>(-1 - objects[pixel]));
    };
    for (const auto& [location, target] : merged_) {
        target.read(0, [&, output = location](std::size_t first, auto row) {
            for (std::size_t i = first; i < first + row.size(); ++i) {
                if (objects[i] >= 0) continue;
                const auto channels = owner(i).channels.find(output);
                for (std::size_t c = 0; channels != owner(i).channels.end() && c < channels->second.size();
                     ++c)
                    frame.channels[channels->second[c]].values[i] = row[i - first][c];
            }
        });
    }
    for (std::size_t i = 0; i < objects.size(); ++i) {
        if (objects[i] < 0) objects[i] = static_cast<float>(owner(i).object);
    }
}

}  // namespace gt::gl
