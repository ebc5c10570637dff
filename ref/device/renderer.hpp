#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "device/context.hpp"
#include "device/geometry.hpp"
#include "device/gpu.hpp"
#include "device/shader_source.hpp"
#include "device/target.hpp"
#include "device/textures.hpp"
#include "device/user_shader.hpp"
#include "device/virtual_texture.hpp"

namespace gt::gl {

/// One scene on the device, and the order of its passes. The context must be current when it is made.
class Renderer {
public:
    Renderer(std::shared_ptr<Context> context, const Scene& scene, const CaptureOptions& options);
    ~Renderer() { context_->make_current(); }
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;

    void draw();
    Image read() const;
    int pages_drawn() const { return pages_drawn_; }
    const std::vector<std::string>& built_in_passes() const { return built_in_passes_; }

private:
    struct Pass {
        const Program* program;
        Target target;
    };

    /// A shader with the material's static switch off and on. A variant that no mesh needs is null.
    struct Switched {
        const Program* pure = nullptr;
        const Program* blending = nullptr;
    };

    struct DrawnMesh {
        Geometry geometry;
        Uniforms uniforms;
        bool two_sided;
        bool blends;
    };

    void add_meshes(const Scene& scene);
    void add_volumes(const Scene& scene);
    void add_user_passes(const UserShaders& shaders);
    void add_terrain_passes(const Terrain& terrain);
    void add_mesh_passes();
    const Program& compile(std::string_view fragment, bool blend = false);
    Switched compile_switched(std::string_view fragment);
    Target screen_target(const std::vector<GLenum>& formats) const;
    const Pass* user_pass(UserPass pass) const;

    void draw_terrain(const Program& program) const;
    void draw_meshes(const Switched& shader) const;
    void draw_terrain_passes() const;
    void fill_pages();
    void draw_pages(const VirtualTexture& volume, const std::vector<Page>& pages) const;
    void draw_mesh_passes() const;

    std::shared_ptr<Context> context_;
    Camera camera_;
    Rgb<double> sky_;
    bool skip_page_borders_;
    std::vector<Define> defines_;

    Textures textures_;
    Geometry terrain_;
    std::vector<DrawnMesh> meshes_;
    std::vector<VirtualTexture> volumes_;  // None unless a mesh blends.
    View view_;
    Uniforms shared_uniforms_;
    Uniforms terrain_uniforms_;

    Object depth_;
    Target frame_;
    std::optional<Pass> normals_;  // With the next, the game's two normal buffers.
    std::optional<Pass> combine_;
    const Program* terrain_program_ = nullptr;
    std::optional<Target> feedback_;
    Switched feedback_shader_;
    const Program* page_program_ = nullptr;
    Switched mesh_shader_;

    std::map<UserPass, Pass> user_passes_;
    std::vector<std::string> built_in_passes_;
    std::optional<Target> mesh_inputs_;  // What a user's mesh material reads of the ground.
    Switched mesh_inputs_shader_;

    int pages_drawn_ = 0;
};

}  // namespace gt::gl
