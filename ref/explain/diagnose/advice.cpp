#include "explain/diagnose/advice.hpp"

#include <fmt/core.h>

#include <array>

namespace gt {
namespace {

// In the order of Fault.
constexpr auto advice_for_faults = std::to_array<Advice>({
    {"layers that should have lost the height blend do not bleed in as they should",
     "make the weight floor 0.01 * transition, not 1e-6"},
    {"the lower layer competes with its texture's height", "give the lower layer a constant height of 0.5"},
    {"the blend is wrong where the masks sum above 1", "divide the seven masks by max(their sum, 1)"},
    {"layers show where their masks are faint or empty",
     "multiply each height-blended weight by its mask weight again before normalising"},
    {"a transition under 0.001 is used as it is", "use max(transition, 0.001)"},
    {"transitions between layers are a tenth too soft",
     "look for a stray factor on the transition (SpecularColor.r)"},
    {"the lower half of each mask's range is ignored", "read the masks as they are, without sat(2m - 1)"},
    {"layers follow each other's masks", "read the masks as RGBA, not BGRA"},
    {"the masks are half a texel out of place", "remove the half-texel offset from the mask coordinate"},
    {"layer textures are half a mip level too blurred", "remove the LOD bias from the layer samplers"},
    {"roughness is read from the atlas's mips, with seams where a layer repeats",
     "read the roughness atlas at level 0"},
    {"the projections follow fine detail of the map normal",
     "choose and weight them from the map normal read with a LOD bias of +2"},
    {"there are seams where the projection changes",
     "take derivatives before choosing the projection and sample with explicit gradients"},
    {"the macrotexture is applied in another technique's mode",
     "match the mode to the technique's last digit: 0 none, 1 mix, 2 multiply"},

    {"the base's normals ignore the slope of the ground",
     "add a Tangent to World transform before the landscape's RVT output"},
    {"the mesh's own normals point up whichever way it faces",
     "add a Tangent to World transform on the mesh's normal map, before the lerp; or switch on Tangent Space "
     "Normal "
     "and add a World to Tangent transform on the RVT's normal"},
    {"the mesh's world-space normal is turned by its tangent frame a second time",
     "add a World to Tangent transform on the RVT's normal, before the lerp; or, if the mesh's own normal is "
     "in "
     "world space too, switch off Tangent Space Normal. lint on the material's .uasset says which"},
    {"normals in the fade band are shorter than 1", "add a Normalize after the normal lerp"},
    {"the bumps of the mesh's normal map are upside down",
     "flip the map's green channel, or correct normal_green in the scene"},
    {"the noise reaches outside the fade band", "multiply the noise by 4 * mask * (1 - mask)"},
    {"the noise in the fade band is flat and tiles",
     "take it from a Noise node at the world position, not from a texture sample"},
    {"the fade overshoots 0 and 1 inside the band", "add a Saturate after the noise is added"},
    {"the base fades to black because the RVT's colour pages are empty",
     "wire Base Color into the landscape's RVT output, and check that nothing multiplies it by black or "
     "makes NaN of it, which a page stores as 0"},
    {"the base's normals all point one way because the RVT's normal pages are empty",
     "wire Normal and Roughness into the landscape's RVT output, and check that nothing makes NaN of them, "
     "which a page stores as 0"},
    {"the fade ignores the ground because the height RVT is empty",
     "wire the world position's Z into the RVT output's World Height, and add the height RVT to the "
     "landscape and to a volume"},
    {"the blend is missing where the RVT volume does not reach",
     "move or enlarge the volumes to cover the mesh's footprint"},
    {"the base is black where the ground lies outside the RVT volume's height range",
     "lower the volumes and raise their Z scale until they hold all of the ground"},
    {"the base has dark lines along the edges of RVT pages",
     "draw each page's border too, and give the RVT a tile border of at least 2"},
    {"the base is blurred by RVT pages two levels too coarse",
     "remove the mip bias, or enlarge the page pool, and flush the RVT before capturing"},
    {"the base is too dark because the RVT's colour is sRGB-decoded twice",
     "remove the sRGB to linear conversion after the RVT sample"},
});
static_assert(advice_for_faults.size() == static_cast<std::size_t>(Fault::colour_srgb_twice) + 1);

struct NamedAdvice {
    std::string_view name;
    Advice advice;
};

// In the order of Slip.
constexpr auto advice_for_slips = std::to_array<NamedAdvice>({
    {"flipped-vertically", {"the capture is upside down", "save it with row 0 at the top"}},
    {"red-blue-swapped", {"the capture's red and blue are swapped", "save it as RGB, not BGR"}},
    {"gamma-encoded",
     {"the capture carries a gamma curve", "capture to a linear target, with sRGB and tone mapping off"}},
    {"half-pixel-offset",
     {"the capture is half a pixel out of place",
      "switch off temporal anti-aliasing and any half-pixel shift, or for Direct3D 9 give the scene's "
      "camera that pixel centre"}},
    {"no-blend",
     {"the mesh does not blend into the ground at all",
      "switch on bUseLandscapeBlend, and check that a volume holds the RVT assets and covers the mesh"}},
    {"occlusion-switch",
     {"the mesh's Occlusion switch is not as the scene has it",
      "set the two alike; baked occlusion is not faded, so it darkens a base"}},
    {"tint-placement",
     {"the tint is on the other side of the colour lerp",
      "move it, or tell the scene whether it tints the result or only the ground"}},
    {"fade-curve",
     {"the fade's ramp has another curve", "add or remove the SmoothStep, in the material or in the scene"}},
    {"fade-inverted",
     {"the fade is inverted: the mesh is its own at the foot and ground at the top",
      "add the OneMinus after the mask's Saturate, or swap the lerp's inputs"}},
    {"page-height-offset",
     {"the height in the RVT's pages is not the ground's",
      "wire the absolute world position's Z into World Height, with no offset"}},
    {"other-noise",
     {"the fade band differs only as another noise would make it",
      R"(if the engine has its own noise, set noise = "unknown" in [mesh.blend])"}},
    {"normal-not-blended",
     {"the base takes the ground's colour but keeps the mesh's normal",
      "lerp the normal by the same fade as the colour"}},
    {"fade-start-mistyped", {"the fade starts at another height", "correct RVT_FadeStart, or the scene"}},
    {"fade-range-mistyped", {"the fade band has another thickness", "correct RVT_FadeRange, or the scene"}},
    {"noise-strength-mistyped",
     {"the noise has another strength", "correct RVT_BlendNoiseStrength, or the scene"}},
    {"tint-mistyped", {"the mesh is tinted", "correct RVT_Tint; any tint but white leaves a seam"}},
    {"roughness-value-mistyped",
     {"the mesh's roughness is scaled", "correct the material's Roughness Value, or the scene"}},
    {"transition-mistyped",
     {"transitions between layers have another width", "correct SpecularColor.r, or the scene"}},
});
static_assert(advice_for_slips.size() == static_cast<std::size_t>(Slip::transition_mistyped) + 1);

Cause advised_cause(std::string_view name, const Advice& advice) {
    return {
        .name = std::string(name), .symptom = std::string(advice.symptom), .fix = std::string(advice.fix)};
}

}  // namespace

Advice fault_advice(Fault fault) { return advice_for_faults[static_cast<std::size_t>(fault)]; }

Cause cause_of(Fault fault, std::vector<std::string> subjects) {
    Cause cause = advised_cause(fault_name(fault), fault_advice(fault));
    cause.subjects = std::move(subjects);
    return cause;
}

Cause cause_of(Slip slip) {
    const NamedAdvice& entry = advice_for_slips[static_cast<std::size_t>(slip)];
    return advised_cause(entry.name, entry.advice);
}

std::string ignored_slope_symptom(double slope_degrees, bool colour_is_right) {
    const std::string degrees = fmt::format("{:.0f}", slope_degrees);
    const bool vowel = degrees.starts_with('8') || degrees == "11" || degrees == "18";
    return fmt::format("the base's normals ignore {} {} degree slope{}", vowel ? "an" : "a", degrees,
                       colour_is_right ? " while its colour is right" : "");
}

}  // namespace gt
