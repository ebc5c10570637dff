#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/cli/command.hpp"
#include "exchange/capture/capture.hpp"
#include "texture/tolerances.hpp"

namespace gt::cli {

/// The options of a command that takes one capture.
struct CaptureRequest {
    std::filesystem::path path;
    std::filesystem::path layer_table;
    std::string profile;

    /// Returns --capture.
    Argument declare(Arguments& arguments);

    /// The options as they were given, for a command line.
    std::vector<std::string> words() const;

    /// The tolerances of the profile asked for, or of the capture's device. Adds which to its assumptions.
    Tolerances tolerances_for(Capture& capture) const;
};

}  // namespace gt::cli
