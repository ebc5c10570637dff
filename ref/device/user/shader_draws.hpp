#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "device/context.hpp"
#include "device/stopwatch.hpp"
#include "device/target.hpp"
#include "device/user/held_targets.hpp"
#include "device/user/linked_pass.hpp"
#include "image/frame.hpp"
#include "image/image.hpp"

namespace gt::gl {

/// The objects of a scene that users' shaders draw.
///
/// A shader's text is left alone, so it cannot write the frame's position, and its rows may run from the
/// bottom. Each object is therefore drawn apart, the way up that its API has it; then once more by us, to
/// find where its pixels are; and only then put into the frame, by depth.
class ShaderDraws {
public:
    /// `view` and `depth` are the frame's. `ground` holds the three ground buffers, if a mesh reads them.
    ShaderDraws(Context& context, const Scene& scene, const View& view, const Object& depth,
                const Target* ground);

    /// `mesh` is null for the terrain. Returns the object's index.
    std::size_t add(const Scene& scene, const Mesh* mesh);

    /// Has the terrain's shader draw pages of at most this side. Returns what page.frag reads of them.
    Uniforms add_pages(const Scene& scene, int side);

    /// In `frame`, an object's pixels have the object number -1 - index, until `read` replaces it.
    void draw(const std::vector<std::size_t>& indices, const Target& frame, Stopwatch& watch);
    void draw_page(const View& view, int side);

    /// Fills in the pixels of our objects.
    void read(Image& frame) const;

    /// `draw` leaves out the objects that are not opaque. This draws them over the finished frame, in the
    /// scene's order.
    void draw_in_order(Image& frame, Stopwatch& watch);
    bool has_ordered() const { return held_.has_value(); }

    const std::vector<std::string>& notes() const { return notes_; }

private:
    struct Pass {
        LinkedPass linked;
        ShaderPass source;
        View view;
        bool reversed_depth;  // As the frame's is, which is finer.
    };

    struct Drawn {
        Triangles triangles;
        int object;
        Cull cull;  // Unless a pass says.
        std::vector<Pass> passes;
        Object vertices{Kind::buffer};  // Positions in the world, or in clip space from a vertex stage.
        Object vertex_array{Kind::vertex_array};
        std::map<int, std::vector<std::size_t>> channels;  // The frame's, by location.
    };

    Pass link(const ShaderPass& pass, const PassSite& site);
    Target& target_of(const ShaderPass& pass);
    void bind_inputs(const Drawn& drawn, const Pass& pass);
    void draw_pass(const Drawn& drawn, const Pass& pass, const Target& target, Stopwatch& watch);
    void draw_earlier_passes(const Drawn& drawn, Stopwatch& watch);
    void draw_over(const Drawn& drawn, const HeldTargets& held, Image& frame, Stopwatch& watch);
    void find_places(const Drawn& drawn, const Pass& pass) const;
    void merge(std::size_t index, const Target& frame);

    Context& context_;
    Camera camera_;
    double depth_range_;
    FrameLayout layout_;
    View frame_view_;
    const Object& frame_depth_;
    const Target* ground_;

    Textures textures_;
    std::deque<Drawn> objects_;
    std::vector<std::string> notes_;

    // Of the object being drawn.
    Object depth_;
    Target outputs_;
    Target places_;
    std::map<std::pair<std::string, TargetStorage>, Target> named_;
    std::map<std::pair<GLenum, std::size_t>, Target> copies_;

    std::map<int, Target> merged_;  // By location, the outputs of whichever object shows.

    std::size_t locations_;
    std::optional<HeldTargets>
        held_;  // For the objects that are not opaque: their outputs, and then their places.

    std::optional<Pass> page_pass_;
    std::optional<Object> page_depth_;
    std::optional<Target> page_;
};

}  // namespace gt::gl
