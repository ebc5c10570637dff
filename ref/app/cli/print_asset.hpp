#pragma once

#include <filesystem>

#include "app/cli/context.hpp"

namespace gt::cli {

/// `inspect` of a .uasset. Git runs it on assets of every class, and on copies outside their project.
void print_asset(const std::filesystem::path& file, const Context& context);

}  // namespace gt::cli
