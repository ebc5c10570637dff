#include "device/user/fixed_stages.hpp"

#include "core/error.hpp"
#include "scene/api_rules.hpp"

namespace gt::gl {
namespace {

/// OpenGL numbers them in the same order.
GLenum gl_value(Comparison test) { return GL_NEVER + static_cast<GLenum>(test); }

GLenum gl_value(BlendFactor factor) {
    return std::array<GLenum, blend_factor_names.size()>{GL_ZERO,
                                                         GL_ONE,
                                                         GL_SRC_COLOR,
                                                         GL_ONE_MINUS_SRC_COLOR,
                                                         GL_SRC_ALPHA,
                                                         GL_ONE_MINUS_SRC_ALPHA,
                                                         GL_DST_COLOR,
                                                         GL_ONE_MINUS_DST_COLOR,
                                                         GL_DST_ALPHA,
                                                         GL_ONE_MINUS_DST_ALPHA,
                                                         GL_CONSTANT_COLOR,
                                                         GL_ONE_MINUS_CONSTANT_COLOR,
                                                         GL_CONSTANT_ALPHA,
                                                         GL_ONE_MINUS_CONSTANT_ALPHA,
                                                         GL_SRC1_COLOR,
                                                         GL_ONE_MINUS_SRC1_COLOR,
                                                         GL_SRC1_ALPHA,
                                                         GL_ONE_MINUS_SRC1_ALPHA,
                                                         GL_SRC_ALPHA_SATURATE}
        .at(static_cast<std::size_t>(factor));
}

GLenum gl_value(BlendOperation operation) {
    return std::to_array<GLenum>({GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT, GL_MIN, GL_MAX})
        .at(static_cast<std::size_t>(operation));
}

GLenum gl_value(StencilOperation operation) {
    return std::to_array<GLenum>(
               {GL_KEEP, GL_ZERO, GL_REPLACE, GL_INCR, GL_DECR, GL_INVERT, GL_INCR_WRAP, GL_DECR_WRAP})
        .at(static_cast<std::size_t>(operation));
}

void set_stencil_face(GLenum side, const StencilFace& face) {
    glStencilFuncSeparate(side, gl_value(face.test), face.reference, static_cast<GLuint>(face.read_mask));
    glStencilOpSeparate(side, gl_value(face.fail), gl_value(face.depth_fail), gl_value(face.pass));
    glStencilMaskSeparate(side, static_cast<GLuint>(face.write_mask));
}

void set_depth_bias(const DepthBias& bias) {
    const auto slope = static_cast<float>(bias.slope);
    const auto constant = static_cast<float>(bias.constant);
    if (bias.clamp == 0) {
        glPolygonOffset(slope, constant);
    } else if (epoxy_has_gl_extension("GL_EXT_polygon_offset_clamp")) {
        glPolygonOffsetClampEXT(slope, constant, static_cast<float>(bias.clamp));
    } else {
        throw DeviceError("a clamped depth bias needs GL_EXT_polygon_offset_clamp, which the device lacks");
    }
    glEnable(GL_POLYGON_OFFSET_FILL);
}

void set_output_state(GLuint location, const OutputState& output) {
    const auto writes = [&](std::size_t c) { return static_cast<GLboolean>(output.write_mask[c]); };
    glColorMaski(location, writes(0), writes(1), writes(2), writes(3));
    if (!output.blends()) return;
    glEnablei(GL_BLEND, location);
    glBlendEquationSeparatei(location, gl_value(output.colour.operation), gl_value(output.alpha.operation));
    glBlendFuncSeparatei(location, gl_value(output.colour.source), gl_value(output.colour.destination),
                         gl_value(output.alpha.source), gl_value(output.alpha.destination));
}

void set_window(const ClipVertices& clip, int rows, bool upright) {
    const auto [x, y, width, height] = clip.viewport;
    const double first_row = upright ? rows - max(y, y + height) : min(y, y + height);
    if (width > 0)
        glViewportIndexedf(0, static_cast<float>(x), static_cast<float>(first_row), static_cast<float>(width),
                           static_cast<float>(abs(height)));
    const auto [left, top, right, bottom] = clip.scissor;
    glEnable(GL_SCISSOR_TEST);
    glScissor(left, upright ? rows - bottom : top, std::max(right - left, 0), std::max(bottom - top, 0));
}

void set_faces(const Camera& camera, const Draw& draw, Cull cull, bool upright) {
    const bool inside_out = draw.clip->inside_out;
    const bool left_handed = dot(cross(camera.right, camera.up), camera.forward) > 0;
    glFrontFace((left_handed != upright) != inside_out ? GL_CCW : GL_CW);
    if (cull != Cull::none) glEnable(GL_CULL_FACE);
    glCullFace((cull == Cull::front) != inside_out ? GL_FRONT : GL_BACK);
}

}  // namespace

RenderState with_unwritten_masked(const ShaderPass& pass, const FrameLayout& layout) {
    RenderState state = pass.state;
    for (std::size_t location = 0; location < most_outputs; ++location) {
        std::array<bool, 4>& mask = state.outputs[location].write_mask;
        std::fill(mask.begin() + std::ssize(output_channels(layout, pass, static_cast<int>(location))),
                  mask.end(), false);
    }
    return state;
}

FixedStages::FixedStages(const Scene& scene, const Draw& draw, const ShaderPass& pass,
                         const RenderState& state, bool reversed_depth) {
    const DrawTarget& target = *scene.target;
    const ApiRules rules = rules_of(pass.pixel->api);
    if (state.depth_bias != DepthBias{}) set_depth_bias(state.depth_bias);
    set_window(*draw.clip, scene.camera.height, rules.rows_run_up);
    set_faces(scene.camera, draw, state.cull.value_or(draw.cull), rules.rows_run_up);
    glProvokingVertex(rules.last_vertex_provokes ? GL_LAST_VERTEX_CONVENTION : GL_FIRST_VERTEX_CONVENTION);
    from_minus_w_ = !target.clip_from_zero || (pass.vertex && rules.clip_z_from_minus_w);
    if (from_minus_w_) glClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    glDepthRange(target.depth_range.x, target.depth_range.y);
    glDepthFunc(reversed_depth ? GL_GEQUAL : gl_value(state.depth_test.value_or(target.usual_depth_test())));
    glDepthMask(static_cast<GLboolean>(state.depth_write &&
                                       (state.depth_test || target.depth_test != DepthTest::none)));
    if (state.uses_stencil()) {
        glEnable(GL_STENCIL_TEST);
        set_stencil_face(GL_FRONT, state.stencil_front);
        set_stencil_face(GL_BACK, state.stencil_back);
    }
    const auto constant = [&](std::size_t c) { return static_cast<float>(state.blend_constant[c]); };
    glBlendColor(constant(0), constant(1), constant(2), constant(3));
    // Only one target can be blended with a second source.
    for (GLuint i = 0; i < (state.uses_second_source() ? 1 : most_outputs); ++i)
        set_output_state(i, state.outputs[i]);
}

FixedStages::~FixedStages() {
    if (from_minus_w_) glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    glDepthRange(0, 1);
    for (const GLenum stage :
         {GL_POLYGON_OFFSET_FILL, GL_SCISSOR_TEST, GL_CULL_FACE, GL_STENCIL_TEST, GL_BLEND})
        glDisable(stage);
    glDepthFunc(GL_GEQUAL);
    glDepthMask(GL_TRUE);

    glStencilMask(~0U);

    glBlendFunc(GL_ONE, GL_ZERO);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

}  // namespace gt::gl
