#pragma once

#include <memory>
#include <string>
#include <vector>

#include "device/context.hpp"
#include "device/textures.hpp"
#include "device/user/pass_text.hpp"
#include "device/user/resources.hpp"
#include "device/user/triangles.hpp"

namespace gt::gl {

/// Where a pass is drawn from, and what it shares with others.
struct PassSite {
    Context& context;
    const Scene& scene;
    const Draw& draw;
    Triangles& triangles;
    Textures& textures;

    /// If set, the pass writes each fragment's offset from the camera and its object to this location.
    std::optional<int> place_location;
};

/// One pass, compiled by the driver and given its uniforms, textures and vertices.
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

    /// Whether our view places its vertices.
    bool follows_view() const { return placing_.contains("offset_to_clip"); }

    /// By the number of the texture unit.
    const std::vector<Unit>& units() const { return units_; }
    const std::map<GLint, const Object*>& attributes() const { return attributes_; }

    /// Makes it current with all that it reads. `placing` has the uniforms of place.vert and place.frag.
    void use(const Uniforms& placing);

private:
    void link(const ShaderPass& pass, const PassText& text, bool is_translation, const Bindings& bindings,
              const PassSite& site);
    void bind_textures(const PassText& text, const Bindings& bindings, const PassSite& site);

    SharedProgram* shared_ = nullptr;
    std::shared_ptr<NumberTable> numbers_;                        // Also tells whose numbers the program has.
    std::vector<std::pair<GLint, std::vector<GLint>>> samplers_;  // The units at each location.
    std::map<std::string, std::pair<GLint, GLenum>> placing_;  // The location and type of those that it has.
    std::map<GLint, const Object*> attributes_;
    std::vector<BoundBuffer> buffers_;
    std::vector<Unit> units_;
    bool reads_window_position_ = false;
    std::string translation_note_;
};

}  // namespace gt::gl
