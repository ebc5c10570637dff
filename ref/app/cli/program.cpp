#include "app/cli/program.hpp"

#include <oneapi/tbb/global_control.h>

#include <algorithm>
#include <cstdio>

#include "app/cli/interrupt_watch.hpp"
#include "app/cli/parse.hpp"
#include "core/error.hpp"
#include "core/error_message.hpp"
#include "core/json.hpp"
#include "core/output_guard.hpp"
#include "core/text.hpp"

namespace gt::cli {
namespace {

Status give_up(const Context& context, Status status, std::string_view message) {
    const auto kept = static_cast<std::int64_t>(drop_replacements());
    print_error(message);
    if (kept > 0) note("the run did not finish, so it has not replaced " + counted(kept, "earlier file"));
    context.say_json(json_text({{"error", message}, {"status", static_cast<int>(status)}}));
    return status;
}

Status run_command(Command& command, Context& context) {
    const InterruptWatch watch([&] {
        if (command.runs_until_stopped()) return;
        give_up(context, Status::bad_input, "interrupted; no file was left half written");
    });
    std::optional<tbb::global_control> limit;
    if (context.threads > 0) limit.emplace(tbb::global_control::max_allowed_parallelism, context.threads);
    const Status status = command.run(context);
    commit_replacements();
    clear_progress();
    if (std::ferror(stdout) != 0) throw InputError("cannot write to standard output");
    return status;
}

}  // namespace

int run_program(int argc, const char* const* argv, const std::vector<CommandEntry>& commands) {
    Context context{.program = argc > 0 ? argv[0] : "groundtruth"};
    // Known before parsing, so that a usage error is JSON too.
    context.json = std::any_of(argv, argv + argc, [](std::string_view word) { return word == "--json"; });
    const OutputGuard guard;
    Status status = Status::good;
    try {
        const std::unique_ptr<Command> command = parse_command_line(argc, argv, commands, context);
        if (command) status = run_command(*command, context);
    } catch (const DeviceError& error) {
        status = give_up(context, Status::no_device, error.what());
    } catch (const std::exception& error) {
        status = give_up(context, Status::bad_input, error_message(error));
    }
    return static_cast<int>(status);
}

}  // namespace gt::cli
