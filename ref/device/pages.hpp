#pragma once

#include <deque>
#include <span>
#include <vector>

#include "device/user/linked_pass.hpp"
#include "device/virtual_texture.hpp"

namespace gt::gl {

/// Opaque draws come first, and of those, draws that read the pages last: our meshes, and then users', which
/// may leave holes through which ours show.
enum class Turn { before_pages, our_readers, other_readers, in_order };

/// A draw on the device.
struct Uploaded {
    Draw draw;
    Turn turn = Turn::before_pages;
    bool writes_places = false;  // Its last pass does, so no further draw is needed for them.
    Triangles triangles;
    std::vector<std::pair<const ShaderPass*, LinkedPass>> passes;  // Those on screen.

    Uploaded(const Scene& scene, const Draw& of) : draw(of), triangles(scene, draw) {}
};

/// A scene's runtime virtual textures, and the ground buffers through which draws read them.
class Pages {
public:
    /// `site` is that of the draw that writes them.
    explicit Pages(const PassSite& site);

    const LinkedPass& writer() const { return writer_; }

    /// Draws the pages that these ask for where they pass the depth test, starting with none. Returns how
    /// many.
    int fill(std::span<Uploaded* const> readers, const View& view, const Target& depth, bool reversed_depth);

    /// What the Sample and Noise nodes give these, into a target for each GroundBuffer.
    void sample(std::span<Uploaded* const> readers, const View& view, const Target& depth,
                bool reversed_depth, const std::vector<Target*>& ground);

private:
    void draw_readers(std::string_view file, std::span<Uploaded* const> readers, const View& view,
                      bool reversed_depth);
    void draw_page(const VirtualTexture& volume, const Page& page, int slot);

    PassSite site_;
    ShaderPass pass_;
    LinkedPass writer_;
    std::vector<witness::Define> defines_;
    std::vector<VirtualTexture> volumes_;
    const Program* encoder_ = nullptr;
    Uniforms uniforms_;
    std::deque<Target> drawn_;  // The writer's depth, and then its outputs.
    std::vector<Target*> outputs_;
};

}  // namespace gt::gl
