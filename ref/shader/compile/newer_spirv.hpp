#pragma once

#include "shader/compile/spirv_code.hpp"

namespace gt::compile {

/// The validator may be older than a user's compiler. This takes out what newer SPIR-V says that changes no
/// result within our bounds. The words need not be valid.
Words without_newer_remarks(const Words& words);

/// Those that the module declares, with commas between.
std::string extensions_of(const Words& words);

}  // namespace gt::compile
