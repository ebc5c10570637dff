#pragma once

#include <string>
#include <vector>

#include "device/textures.hpp"
#include "device/user/pass_text.hpp"
#include "device/user/resources.hpp"
#include "device/user/triangles.hpp"

namespace gt::gl {

/// Where a pass is drawn from, and what it may share with others.
struct PassSite {
    const Scene& scene;
    const Mesh* mesh;  // Null for the terrain.
    const Triangles& triangles;
    Textures& textures;

    /// Where the pass also writes each pixel's place, as place.frag does.
    std::optional<int> place_location;
};

/// One pass of a user's shader, compiled by the driver and given its uniforms, textures and vertices.
class LinkedPass {
public:
    struct Unit {
        BoundTexture bound;  // The caller binds an earlier pass's target or a ground buffer.
        TextureBinding binding;
    };

    /// From the user's own text if the driver takes it, and else from a translation.
    LinkedPass(const ShaderPass& pass, const PassSite& site);

    /// Why a shader in OpenGL's own GLSL had to be translated; else empty.
    const std::string& translation_note() const { return translation_note_; }

    bool reads_window_position() const { return reads_window_position_; }

    /// By the number of the texture unit.
    const std::vector<Unit>& units() const { return units_; }

    /// Makes it current with all that it reads. `view` places the vertices if the pass does not.
    void use(const View& view) const;

    /// With the pass current, for one that writes its place.
    void set_unprojection(const Uniform& clip_to_offset, bool orthographic) const;

private:
    void link(const ShaderPass& pass, const PassText& text, bool is_translation, const Bindings& bindings,
              const PassSite& site);
    void bind_textures(const PassText& text, const Bindings& bindings, const PassSite& site);
    void bind_attributes(const PassText& text, const PassSite& site);

    Object program_{Kind::program};
    Object vertex_array_;
    std::vector<Object> attributes_;
    std::vector<BoundBuffer> buffers_;
    std::vector<Unit> units_;
    bool reads_window_position_ = false;
    std::string translation_note_;
};

}  // namespace gt::gl
