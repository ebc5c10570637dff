#include "device/renderer.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>

#include "device/parameters.hpp"
#include "image/frame.hpp"
#include "scene/frame_layout.hpp"

namespace gt::gl {
namespace {

/// The outputs of frame.glsl.
constexpr std::array<std::array<std::string_view, 4>, 4> frame_outputs{{
    {"R", "G", "B", "object"},
    {"albedo.R", "albedo.G", "albedo.B", "roughness"},
    {"normal.X", "normal.Y", "normal.Z", "fade"},
    {"position.X", "position.Y", "position.Z", "depth"},
}};

struct UserOutputs {
    UserPass pass;
    const char* macro;
    const char* sampler;  // By which our own pass reads them.
    std::size_t count;
};

constexpr std::array<UserOutputs, 4> user_outputs{
    {{UserPass::terrain_normals, "USER_NORMALS", "user_normals", 1},
     {UserPass::terrain_albedo, "USER_ALBEDO", "user_albedo", 1},
     {UserPass::page_writer, "USER_PAGE", "user_page", 2},
     {UserPass::mesh_material, "USER_MESH", "user_mesh", 3}}};

std::vector<GLenum> float_formats(std::size_t count) { return std::vector<GLenum>(count, GL_RGBA32F); }

Box scene_box(const Scene& scene, Box terrain) {
    for (const Mesh& mesh : scene.meshes) {
        for (const MeshVertex& vertex : mesh.geometry->vertices) terrain.add(vertex.position);
    }
    return terrain;
}

void cull_back_faces(bool cull) { cull ? glEnable(GL_CULL_FACE) : glDisable(GL_CULL_FACE); }

}  // namespace

Renderer::Renderer(std::shared_ptr<Context> context, const Scene& scene, const CaptureOptions& options)
    : context_(std::move(context)),
      camera_(scene.camera),
      layout_(frame_layout(scene)),
      sky_(scene.light.sky),
      skip_page_borders_(scene.faults.has(Fault::page_border_missing)),
      defines_(scene_defines(scene)),
      terrain_(scene.terrain.ground, scene.space),
      view_(View::of_camera(camera_, scene_box(scene, terrain_.box()), context_->depth_from_zero())),
      shared_uniforms_(to_uniforms(scene_bindings(scene), textures_)),
      terrain_uniforms_(to_uniforms(terrain_bindings(scene), textures_)),
      depth_(blank_texture(GL_DEPTH_COMPONENT32F, camera_.width, camera_.height)),
      frame_(screen_target(float_formats(frame_outputs.size()))) {
    if (draw_target(scene) != nullptr) {
        recorded_.emplace(*context_, scene);
        return;
    }
    shared_uniforms_.merge(view_.uniforms());
    add_meshes(scene);
    add_volumes(scene);
    add_user_passes(load_user_shaders(options.shaders, !meshes_.empty(), !volumes_.empty()));
    add_terrain_passes(scene.terrain);
    add_mesh_passes();
    add_shader_objects(scene);
    if (shaders_ && options.shaders.empty()) built_in_passes_.clear();
    check_errors("preparing the scene");
}

void Renderer::add_meshes(const Scene& scene) {
    // Last first: of two at the same depth the later drawn shows, and that should be the earlier listed.
    for (auto mesh = scene.meshes.rbegin(); mesh != scene.meshes.rend(); ++mesh) {
        const bool built_in = mesh->shader.empty();
        if (!built_in && !mesh->blend.enabled) continue;
        meshes_.push_back({Geometry(*mesh->geometry), to_uniforms(mesh_bindings(scene, *mesh), textures_),
                           mesh->two_sided, mesh->blend.enabled && !scene.volumes.empty(), built_in});
    }
}

void Renderer::add_volumes(const Scene& scene) {
    if (std::ranges::none_of(meshes_, &DrawnMesh::blends)) return;
    for (const Volume& volume : placed_volumes(scene)) {
        const std::size_t i = volumes_.size();
        const auto& [u, v] = volumes_.emplace_back(volume, scene.space, static_cast<int>(i)).coordinates();
        shared_uniforms_[element("volume_u", i)] = view_.relative(u);
        shared_uniforms_[element("volume_v", i)] = view_.relative(v);
    }
}

int Renderer::page_side() const {
    int side = 0;
    for (const VirtualTexture& volume : volumes_) side = std::max(side, volume.page_side());
    return side;
}

void Renderer::add_user_passes(const UserShaders& shaders) {
    for (const auto& [pass, macro, sampler, count] : user_outputs) {
        defines_.push_back({macro, shaders.contains(pass) ? "1" : "0"});
        if (!shaders.contains(pass)) {
            if (is_run(pass, !meshes_.empty(), !volumes_.empty()))
                built_in_passes_.emplace_back(name_of(pass));
            continue;
        }
        replaced_passes_.push_back(shaders.at(pass).pass);
        const Program& program = context_->program(embedded_shader("geometry.vert"), shaders.at(pass).text);
        Target target = pass == UserPass::page_writer ? Target(page_side(), page_side(), float_formats(count))
                                                      : screen_target(float_formats(count));
        for (std::size_t i = 0; i < count; ++i) {
            shared_uniforms_[count == 1 ? sampler : element(sampler, i)] = target.texture(i);
        }
        user_passes_.emplace(pass, Pass{&program, std::move(target)});
    }
}

void Renderer::add_terrain_passes(const Terrain& terrain) {
    if (!volumes_.empty()) page_program_ = &compile("page.frag");
    if (!terrain.shader.empty()) return;
    if (terrain.technique.family == Family::landscape) {
        terrain_program_ = &compile("landscape.frag");
        return;
    }
    const GLenum format = terrain.exact_normal_buffers ? GL_RGBA32F : GL_RGBA8;
    normals_ = {&compile("faf_normals.frag"), screen_target({format})};
    combine_ = {&context_->program(embedded_shader("fullscreen.vert"), embedded_shader("faf_combine.frag")),
                Target(camera_.width, camera_.height, {format})};
    terrain_uniforms_["buffer1"] = normals_->target.texture(0);
    terrain_uniforms_["buffer2"] = combine_->target.texture(0);
    terrain_program_ = &compile("faf_albedo.frag");
}

void Renderer::add_mesh_passes() {
    if (!volumes_.empty()) {
        feedback_ = screen_target({GL_R32UI});
        feedback_shader_ = compile_switched("feedback.frag");
    }
    const bool user_material = user_pass(UserPass::mesh_material) != nullptr;
    if (std::ranges::any_of(meshes_, &DrawnMesh::built_in))
        mesh_shader_ = user_material ? Switched{&compile("mesh.frag")} : compile_switched("mesh.frag");
    if (!user_material && std::ranges::all_of(meshes_, &DrawnMesh::built_in)) return;
    mesh_inputs_ = screen_target(float_formats(3));
    mesh_inputs_shader_ = compile_switched("mesh_inputs.frag");
    shared_uniforms_["ground_albedo"] = mesh_inputs_->texture(0);
    shared_uniforms_["ground_normal"] = mesh_inputs_->texture(1);
    shared_uniforms_["ground_state"] = mesh_inputs_->texture(2);
}

void Renderer::add_shader_objects(const Scene& scene) {
    const auto shaders = [&]() -> ShaderDraws& {
        return shaders_ ? *shaders_
                        : shaders_.emplace(*context_, scene, view_, depth_,
                                           mesh_inputs_ ? &*mesh_inputs_ : nullptr);
    };
    if (!scene.terrain.shader.empty()) {
        before_pages_.push_back(shaders().add(scene, nullptr));
        if (!volumes_.empty()) terrain_uniforms_.merge(shaders().add_pages(scene, page_side()));
    }
    for (auto mesh = scene.meshes.rbegin(); mesh != scene.meshes.rend(); ++mesh) {
        if (!mesh->shader.empty())
            (mesh->blend.enabled ? after_pages_ : before_pages_).push_back(shaders().add(scene, &*mesh));
    }
    if (!after_pages_.empty())
        saved_depth_ = blank_texture(GL_DEPTH_COMPONENT32F, camera_.width, camera_.height);
}

const Program& Renderer::compile(std::string_view fragment, bool blend) {
    std::vector<Define> defines = defines_;
    defines.push_back({"BLEND", blend ? "1" : "0"});
    return context_->program(embedded_shader("geometry.vert"), embedded_shader(fragment, defines));
}

Renderer::Switched Renderer::compile_switched(std::string_view fragment) {
    Switched shader;
    if (!std::ranges::all_of(meshes_, &DrawnMesh::blends)) shader.pure = &compile(fragment);
    if (!volumes_.empty()) shader.blending = &compile(fragment, true);
    return shader;
}

Target Renderer::screen_target(const std::vector<GLenum>& formats) const {
    return {camera_.width, camera_.height, formats, &depth_};
}

const Renderer::Pass* Renderer::user_pass(UserPass pass) const {
    const auto found = user_passes_.find(pass);
    return found == user_passes_.end() ? nullptr : &found->second;
}

double Renderer::draw(Stopwatch watch) {
    context_->make_current();
    if (recorded_) {
        recorded_->draw(watch);
        return watch.milliseconds();
    }
    glDisable(GL_SCISSOR_TEST);
    glFrontFace(dot(cross(camera_.right, camera_.up), camera_.forward) > 0 ? GL_CCW : GL_CW);
    frame_.bind_cleared();
    glClear(GL_DEPTH_BUFFER_BIT);
    glClearBufferfv(GL_COLOR, 0, Uniform{sky_.x, sky_.y, sky_.z, sky_object}.numbers.data());

    if (terrain_program_ != nullptr) watch.time([&] { draw_terrain_passes(); });
    if (shaders_) shaders_->draw(before_pages_, frame_, watch);
    if (saved_depth_) copy_depth(depth_, *saved_depth_);
    fill_pages();
    draw_mesh_passes(watch);
    if (shaders_ && shaders_->has_ordered()) shaders_->draw_in_order(finished_.emplace(read_opaque()), watch);
    glFinish();
    check_errors("drawing");
    return watch.milliseconds();
}

void Renderer::copy_depth(const Object& from, const Object& to) const {
    glCopyImageSubData(from.id(), GL_TEXTURE_2D, 0, 0, 0, 0, to.id(), GL_TEXTURE_2D, 0, 0, 0, 0,
                       camera_.width, camera_.height, 1);
}

void Renderer::draw_terrain(const Program& program) const {
    cull_back_faces(true);
    program.use({&terrain_uniforms_, &shared_uniforms_});
    terrain_.draw(view_);
}

void Renderer::draw_meshes(const Switched& shader, bool only_built_in) const {
    for (const DrawnMesh& mesh : meshes_) {
        if (only_built_in && !mesh.built_in) continue;
        cull_back_faces(!mesh.two_sided);
        if (!mesh.blends || shader.blending == nullptr) {
            shader.pure->use({&mesh.uniforms, &shared_uniforms_});
            mesh.geometry.draw(view_);
            continue;
        }
        for (const VirtualTexture& volume : volumes_) {
            shader.blending->use({&mesh.uniforms, &volume.uniforms(), &shared_uniforms_});
            mesh.geometry.draw(view_);
        }
    }
}

void Renderer::draw_terrain_passes() const {
    for (const UserPass which : {UserPass::terrain_normals, UserPass::terrain_albedo}) {
        if (const Pass* pass = user_pass(which)) {
            pass->target.bind_cleared();
            draw_terrain(*pass->program);
        }
    }
    if (normals_ && combine_) {
        normals_->target.bind_cleared();
        draw_terrain(*normals_->program);
        combine_->target.bind();
        combine_->program->use({&terrain_uniforms_});
        context_->draw_fullscreen();
    }
    frame_.bind();
    draw_terrain(*terrain_program_);
}

void Renderer::fill_pages() {
    if (!feedback_) return;
    feedback_->bind();
    constexpr std::array<GLuint, 4> no_request{~0U};
    glClearBufferuiv(GL_COLOR, 0, no_request.data());
    draw_meshes(feedback_shader_);

    const std::vector<std::uint32_t> requests = feedback_->read_integers();
    pages_drawn_ = 0;
    for (VirtualTexture& volume : volumes_) {
        const std::vector<Page> pages = volume.admit(requests);
        draw_pages(volume, pages);
        pages_drawn_ += static_cast<int>(pages.size());
    }
}

void Renderer::draw_pages(const VirtualTexture& volume, const std::vector<Page>& pages) {
    cull_back_faces(false);
    const Pass* writer = user_pass(UserPass::page_writer);
    int slot = 0;
    for (const Page& page : pages) {
        const View view = volume.view_of(page);
        const Uniforms placement = view.uniforms();
        const auto draw_with = [&](const Program& program) {
            program.use({&placement, &volume.uniforms(), &terrain_uniforms_, &shared_uniforms_});
            terrain_.draw(view);
        };
        if (writer != nullptr) {
            writer->target.bind_cleared();
            glViewport(0, 0, volume.page_side(), volume.page_side());
            draw_with(*writer->program);
        }
        if (shaders_) shaders_->draw_page(view, volume.page_side());
        volume.pool().begin_page(slot++, skip_page_borders_ ? volume.border() : 0);
        draw_with(*page_program_);
        glDisable(GL_SCISSOR_TEST);
    }
    volume.pool().finish();
}

void Renderer::draw_mesh_passes(Stopwatch& watch) {
    if (mesh_inputs_) {
        mesh_inputs_->bind_cleared();
        watch.time([&] { draw_meshes(mesh_inputs_shader_); });
    }
    if (shaders_ && saved_depth_) {
        // A user's shader may discard, or move, what our own passes have left in the depth buffer.
        copy_depth(*saved_depth_, depth_);
        shaders_->draw(after_pages_, frame_, watch);
    }
    if (std::ranges::none_of(meshes_, &DrawnMesh::built_in)) return;
    watch.time([&] {
        if (const Pass* material = user_pass(UserPass::mesh_material)) {
            material->target.bind_cleared();
            draw_meshes({material->program}, true);
        }
        frame_.bind();
        draw_meshes(mesh_shader_, true);
    });
}

Image Renderer::read() const { return finished_ ? *finished_ : read_opaque(); }

Image Renderer::read_opaque() const {
    context_->make_current();
    Image frame = recorded_ ? recorded_->read() : Image{camera_.width, camera_.height};
    frame.attributes[std::string(device_attribute)] = context_->name();
    if (recorded_) return frame;
    for (const std::string& name : layout_.channels()) frame.add(name);
    tbb::parallel_for(std::size_t{0}, frame.channels.size(),
                      [&](std::size_t c) { std::ranges::fill(frame.channels[c].values, 0.0F); });
    for (std::size_t i = 0; i < frame_outputs.size(); ++i) {
        frame_.read(i, [&](std::size_t first, auto row) {
            for (std::size_t c = 0; c < 4; ++c) {
                if (Channel* channel = frame.find(frame_outputs[i][c]))
                    std::ranges::transform(row, &channel->values[first],
                                           [c](const auto& pixel) { return pixel[c]; });
            }
        });
    }
    if (shaders_) shaders_->read(frame);
    return frame;
}

}  // namespace gt::gl
