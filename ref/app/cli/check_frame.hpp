#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "app/cli/check_request.hpp"
#include "app/report/html_report.hpp"

namespace gt::cli {

struct FrameRequest {
    std::filesystem::path frame;  // A RenderDoc capture, or a folder that dump_frame.py wrote.
    std::string draws;            // Empty for all.
    Shard shard;
    CheckRequest check;
    std::filesystem::path pictures;
};

/// Judges each draw against what the device drew of it, and says each result as it comes.
SuiteResult check_frame(const Context& context, const FrameRequest& request,
                        std::optional<HtmlReport>& report);

/// A name in a capture may hold anything, and a terminal acts on control characters.
std::string without_controls(std::string text);

}  // namespace gt::cli
