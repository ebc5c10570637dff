#pragma once

#include <string>
#include <vector>

namespace gt {

/// The words as a line to paste into this system's shell (sh, or PowerShell on Windows), quoted as needed.
std::string shell_line(const std::vector<std::string>& words);

/// What stands between two commands on one line.
std::string shell_then();

}  // namespace gt
