#pragma once

#include <array>
#include <cstdint>

namespace gt {

/// The sixteen RGBA texels of a 16-byte block. BC7 is defined bit for bit (D3D11.3 19.5.2).
std::array<std::array<std::uint8_t, 4>, 16> decode_bc7(const std::uint8_t* block);

/// The same of a BC6H block: red, green and blue, as the bits of halves.
std::array<std::array<std::uint16_t, 3>, 16> decode_bc6h(const std::uint8_t* block, bool is_signed);

}  // namespace gt
