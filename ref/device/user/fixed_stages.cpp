#include "device/user/fixed_stages.hpp"

#include "core/error.hpp"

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

FixedStages::FixedStages(const RenderState& state, Comparison usual_test, bool writes_depth) {
    if (state.depth_bias != DepthBias{}) set_depth_bias(state.depth_bias);
    glDepthFunc(gl_value(state.depth_test.value_or(usual_test)));
    glDepthMask(static_cast<GLboolean>(writes_depth));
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
    glDisable(GL_POLYGON_OFFSET_FILL);
    glDepthFunc(GL_GEQUAL);
    glDepthMask(GL_TRUE);
    glDisable(GL_STENCIL_TEST);
    glStencilMask(~0U);
    glDisable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ZERO);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

}  // namespace gt::gl
