#pragma once

/// llvmpipe filters 8-bit textures in fixed point, which makes its bounds up to nine times as wide as they
/// need be. The flags of GALLIVM_PERF turn that off (Mesa's lp_bld_perf_flags).
namespace gt {

/// Sets GALLIVM_PERF for this process and those that it starts, unless the user has set it.
void ask_llvmpipe_to_filter_in_float();

/// Whether LIBGL_ALWAYS_SOFTWARE is on, as Mesa reads it, or GALLIUM_DRIVER names a driver.
bool is_software_device_asked_for();

}  // namespace gt
