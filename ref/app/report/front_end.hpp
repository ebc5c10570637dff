#pragma once

#include <string_view>

#include "core/embedded.hpp"

namespace gt {

/// The files of report/web/: report.html, view.html, and the scripts and styles that they load.
const EmbeddedFiles& front_end_files();

/// Where the pages look for their scripts and styles.
inline constexpr std::string_view front_end_folder = "page";

}  // namespace gt
