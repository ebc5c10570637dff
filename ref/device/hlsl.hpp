#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace gt::gl {

/// An HLSL global NAME becomes the uniform "hlsl_globals0.NAME", or "hlsl_globals0.hlsl_unreadN" if unread.
inline constexpr std::string_view hlsl_globals_prefix = "hlsl_globals";
inline constexpr std::string_view hlsl_unread_prefix = "hlsl_unread";

/// One Direct3D 9 style pixel shader of a file as GLSL 3.30 that links with geometry.vert.
/// `outputs` gives the components needed of each. Throws InputError at the file and line of a mistake.
std::string hlsl_to_glsl(const std::filesystem::path& file, std::string_view text, std::string_view entry,
                         std::span<const unsigned> outputs);

}  // namespace gt::gl
