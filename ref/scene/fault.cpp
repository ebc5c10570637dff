#include "scene/fault.hpp"

#include <fmt/format.h>

#include <array>

#include "core/error.hpp"
#include "core/text.hpp"

namespace gt {
namespace {

constexpr auto fault_names = std::to_array<std::string_view>({
    "weight-floor-unity",
    "lower-height-from-alpha",
    "mask-sum-not-rescaled",
    "weights-not-remultiplied",
    "transition-not-clamped",
    "transition-high",
    "mask-half-range",
    "mask-channels-swapped",
    "mask-half-texel",
    "lod-bias",
    "atlas-mip-seams",
    "biplanar-normal-not-coarsened",
    "biplanar-implicit-gradients",
    "macrotexture-mode",
    "landscape-normal-tangent",
    "mesh-normal-tangent",
    "output-normal-tangent",
    "normal-not-renormalised",
    "normal-green-flipped",
    "noise-ungated",
    "noise-from-texture",
    "fade-not-saturated",
    "colour-pages-empty",
    "normal-pages-empty",
    "height-pages-empty",
    "volume-misses-mesh",
    "volume-too-shallow",
    "page-border-missing",
    "pages-coarse",
    "colour-srgb-twice",
});
static_assert(fault_names.size() == static_cast<std::size_t>(Fault::colour_srgb_twice) + 1);

constexpr auto catalogue = [] {
    std::array<Fault, fault_names.size()> faults{};
    for (std::size_t i = 0; i < faults.size(); ++i) faults[i] = static_cast<Fault>(i);
    return faults;
}();

}  // namespace

std::span<const Fault> all_faults() { return catalogue; }

std::string_view fault_name(Fault fault) { return fault_names[static_cast<std::size_t>(fault)]; }

Fault parse_fault(std::string_view name) {
    for (const Fault fault : catalogue) {
        if (fault_name(fault) == lower_case(name)) return fault;
    }
    throw InputError(fmt::format("unknown fault \"{}\"; did you mean \"{}\"? The faults are: {}", name,
                                 nearest_word(name, fault_names), fmt::join(fault_names, ", ")));
}

}  // namespace gt
