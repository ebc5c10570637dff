#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

/// The little we read of a user's shader before a compiler does. Every line keeps its number.
namespace gt::gl {

/// Throws InputError for UTF-16, and for brackets nested so deep that a compiler's stack would overflow.
std::string read_shader(const std::filesystem::path& file);

/// Comments become spaces. Some drivers refuse an accent even inside one.
std::string without_comments(std::string_view text);

/// Whether "name(" stands outside all braces and comments.
bool defines_function(std::string_view text, std::string_view name);

/// The NAME of each "in TYPE NAME;".
std::vector<std::string> glsl_inputs(std::string_view text);

/// Blanks what only Direct3D's effect framework reads: techniques, `texture` variables and
/// `= sampler_state {...}`.
std::string without_effect_syntax(std::string_view text);

}  // namespace gt::gl
