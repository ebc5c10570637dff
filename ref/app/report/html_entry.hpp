#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "app/report/html_report.hpp"
#include "core/json.hpp"

namespace gt {

/// One line of script that calls `function` with `data`. It is ASCII, so no guess at its encoding can matter.
std::string script_call(std::string_view function, const Json& data);

/// Writes an entry's details, previews and pixels into `folder`, and returns its row of the report's list.
/// `pixel_bytes` is what the report holds so far, and grows.
Json write_entry(const std::filesystem::path& folder, const ReportEntry& entry, const PixelBudget& budget,
                 std::uintmax_t& pixel_bytes);

}  // namespace gt
