#pragma once

#include <memory>
#include <vector>

#include "app/cli/command.hpp"

namespace gt::cli {

struct CommandEntry {
    const char* name;
    std::unique_ptr<Command> (*make)();
};

/// Parses the command line, runs the command it names, and turns what that throws into an exit status.
int run_program(int argc, const char* const* argv, const std::vector<CommandEntry>& commands);

}  // namespace gt::cli
