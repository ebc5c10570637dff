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
#include "device/user/recorded_draws.hpp"
#include "device/user/shader_draws.hpp"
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

    /// Returns the time on the stopwatch.
    double draw(Stopwatch watch);
    Image read() const;
    std::vector<std::string> notes() const {
        if (recorded_) return recorded_->notes();
        return shaders_ ? shaders_->notes() : std::vector<std::string>{};
    }
    int pages_drawn() const { return pages_drawn_; }
    const std::vector<std::string>& built_in_passes() const { return built_in_passes_; }
    const ShaderPasses& replaced_passes() const { return replaced_passes_; }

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
        bool built_in;  // Else it is here only for its pages and its ground buffers.
    };

    void add_meshes(const Scene& scene);
    void add_volumes(const Scene& scene);
    void add_user_passes(const UserShaders& shaders);
    void add_terrain_passes(const Terrain& terrain);
    void add_mesh_passes();
    void add_shader_objects(const Scene& scene);
    int page_side() const;
    const Program& compile(std::string_view fragment, bool blend = false);
    Switched compile_switched(std::string_view fragment);
    Target screen_target(const std::vector<GLenum>& formats) const;
    const Pass* user_pass(UserPass pass) const;

    void draw_terrain(const Program& program) const;
    void draw_meshes(const Switched& shader, bool only_built_in = false) const;
    void draw_terrain_passes() const;
    void fill_pages();
    void draw_pages(const VirtualTexture& volume, const std::vector<Page>& pages);
    void draw_mesh_passes(Stopwatch& watch);
    Image read_opaque() const;
    void copy_depth(const Object& from, const Object& to) const;

    std::shared_ptr<Context> context_;
    Camera camera_;
    FrameLayout layout_;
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
    ShaderPasses replaced_passes_;
    std::optional<Target> mesh_inputs_;  // What a user's mesh material reads of the ground.
    Switched mesh_inputs_shader_;

    std::optional<ShaderDraws> shaders_;
    std::optional<RecordedDraws> recorded_;  // If set, it draws the whole scene.
    std::vector<std::size_t> before_pages_;  // Its objects that do not read the ground, and those that do.
    std::vector<std::size_t> after_pages_;
    std::optional<Object> saved_depth_;

    std::optional<Image> finished_;  // The frame, if objects that are not opaque were drawn over it.

    int pages_drawn_ = 0;
};

}  // namespace gt::gl
