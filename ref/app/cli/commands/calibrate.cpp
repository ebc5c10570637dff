#include <fmt/core.h>

#include "app/cli/command.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "core/shell.hpp"
#include "core/text.hpp"
#include "device/gpu.hpp"
#include "judge/profile.hpp"

namespace gt::cli {
namespace {

class CalibrateCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.summary("Measure this machine's OpenGL device on probe patterns, and write its profile");
        arguments.example("calibrate --out profiles/my-gpu.toml");
        arguments.add("--out", out_, "The profile to write; its name is the file's (default: device.toml)")
            .value_name("FILE");
    }

    Status run(Context& context) override {
        refuse_to_replace_other_than_profile(out_);
        // The profile is for the captures of the user's own programs, which get llvmpipe as it comes.
        Gpu gpu(Llvmpipe::as_it_comes);
        context.say(fmt::format("device: {}", gpu.name()));
        progress("calibrating")(0);
        const Calibration calibration = gpu.calibrate();
        const Profile profile{.name = lower_case(to_utf8(out_.stem())),
                              .description = "Measured by calibrate on " + gpu.name(),
                              .devices = {gpu.name().substr(0, gpu.name().rfind(", OpenGL"))},
                              .tolerances = calibration.tolerances,
                              .sources = calibration.sources};
        write_profile(out_, profile);

        const std::string file = to_utf8(out_);
        context.say(fmt::format(
            "wrote {}\n  next: {}", file,
            shell_line({"groundtruth", "check", "SCENE", "--captures", "DIR", "--profile", file})));
        context.say_json(
            json_text({{"format", 1}, {"device", gpu.name()}, {"profile", profile.name}, {"file", file}}));
        return Status::good;
    }

private:
    std::filesystem::path out_ = "device.toml";
};

}  // namespace

std::unique_ptr<Command> calibrate_command() { return std::make_unique<CalibrateCommand>(); }

}  // namespace gt::cli
