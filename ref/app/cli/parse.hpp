#pragma once

#include "app/cli/program.hpp"

namespace gt::cli {

/// The command to run, its arguments read; null once --help or --version has been answered.
std::unique_ptr<Command> parse_command_line(int argc, const char* const* argv,
                                            const std::vector<CommandEntry>& entries, Context& context);

}  // namespace gt::cli
