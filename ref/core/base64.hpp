#pragma once

#include <optional>

#include "core/files.hpp"

namespace gt {

/// RFC 4648, on one line.
std::string to_base64(std::span<const std::uint8_t> bytes);

/// Nothing if the text before the padding holds another character.
std::optional<Bytes> from_base64(std::string_view text);

}  // namespace gt
