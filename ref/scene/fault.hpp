#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

namespace gt {

/// Known ways to wire the shaders wrongly. Each shader's page in docs/ defines its own.
enum class Fault {
    weight_floor_unity,
    lower_height_from_alpha,
    mask_sum_not_rescaled,
    weights_not_remultiplied,
    transition_not_clamped,
    transition_high,
    mask_half_range,
    mask_channels_swapped,
    mask_half_texel,
    lod_bias,
    atlas_mip_seams,
    biplanar_normal_not_coarsened,
    biplanar_implicit_gradients,
    macrotexture_mode,

    landscape_normal_tangent,
    mesh_normal_tangent,
    output_normal_tangent,
    normal_not_renormalised,
    normal_green_flipped,
    noise_ungated,
    noise_from_texture,
    fade_not_saturated,
    colour_pages_empty,
    normal_pages_empty,
    height_pages_empty,
    volume_misses_mesh,
    volume_too_shallow,
    page_border_missing,
    pages_coarse,
    colour_srgb_twice,
};

std::span<const Fault> all_faults();
std::string_view fault_name(Fault fault);

/// Ignores letter case. Throws InputError, with the nearest name, for an unknown one.
Fault parse_fault(std::string_view name);

class Faults {
public:
    Faults(std::initializer_list<Fault> faults = {}) {
        for (const Fault fault : faults) add(fault);
    }

    bool has(Fault fault) const { return (bits_ & bit(fault)) != 0; }
    bool empty() const { return bits_ == 0; }
    void add(Fault fault) { bits_ |= bit(fault); }

private:
    static std::uint64_t bit(Fault fault) { return std::uint64_t{1} << static_cast<unsigned>(fault); }
    std::uint64_t bits_ = 0;
};

}  // namespace gt
