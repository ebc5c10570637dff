#pragma once

#include <cstdint>
#include <string>

#include "image/image.hpp"

namespace gt {

/// A channel's values, bit for bit, as text that a script can hold. web/report_data.js unpacks it.
///
/// Each value is one 32-bit word. The words' lowest bytes come first, then their second bytes, and so on,
/// each less the same byte of the word before; that is compressed (RFC 1950) and written in base64.
struct PackedPlane {
    std::uint32_t codes = 0;  // If not 0, a value is its word over this; else the word is the float's bits.
    std::string text;
};

PackedPlane pack_plane(const Channel& channel);

/// 255 for a channel stored in 8 bits, and so on; 0 for any but unsigned integers of up to 16 bits.
std::uint32_t largest_code(const Channel& channel);

}  // namespace gt
