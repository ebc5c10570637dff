#include "exchange/import/import.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "app/cli/command.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "core/scratch_folder.hpp"
#include "core/system.hpp"
#include "core/text.hpp"

namespace gt::cli {
namespace {

/// A name in a capture may hold anything, and a terminal acts on control characters.
std::string without_controls(std::string text) {
    std::ranges::replace_if(
        text, [](unsigned char c) { return c < ' ' || c == 127; }, ' ');
    return text;
}

class ImportCommand final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.summary("List the draws of a RenderDoc capture, or make a scene and a capture of some");
        arguments.example("import frame.rdc");
        arguments.example("import frame.rdc --draw 212-240 --out terrain");
        arguments.add("FRAME", frame_, "An OpenGL or Vulkan capture, or a folder that dump_frame.py wrote")
            .required();
        arguments.add("--draw", draws_, "An event number, or a range FIRST-LAST").value_name("N");
        arguments.add("--out", out_, "Gets NAME.toml, its assets and captures/NAME.exr").value_name("DIR");
        arguments.add("--name", name_, "The scene's (default: the capture's, with the draw's number)")
            .value_name("NAME");
    }

    Status run(Context& context) override {
        if (!exists(frame_)) throw InputError("there is no file " + to_utf8(frame_));
        const bool dumped = is_directory(frame_);
        if (dumped && !draws_.empty())
            throw InputError("a folder holds the draws that dump_frame.py was given; leave out --draw");
        if (!draws_.empty() && out_.empty()) throw InputError("--draw needs --out DIR, for the scene");
        const ScratchFolder scratch;
        const std::filesystem::path dump = dumped ? frame_ : replay(scratch);
        if (dumped ? out_.empty() : draws_.empty()) {
            list(context, list_draws(dump));
            return Status::good;
        }
        if (name_.empty())
            name_ =
                to_utf8(dumped ? canonical(frame_).filename() : frame_.stem()) + (dumped ? "" : '-' + draws_);
        const ImportedScene imported = import_draws(dump, name_, out_, scratch / "scene");
        for (const std::string& text : imported.notes) note(text);
        context.say(fmt::format("{}: {}, as {} drew it\n  next: {}", to_utf8(imported.scene),
                                counted(std::ssize(imported.draws), "draw"),
                                without_controls(imported.device),
                                context.command_line({"check", to_utf8(imported.scene), "--captures",
                                                      to_utf8(imported.capture.parent_path())})));
        context.say_json(json_text({{"format", 1},
                                    {"scene", to_utf8(imported.scene)},
                                    {"capture", to_utf8(imported.capture)},
                                    {"device", imported.device},
                                    {"imported", imported.draws},
                                    {"notes", imported.notes}}));
        return Status::good;
    }

private:
    /// Runs the script in the first Python that has RenderDoc. Once it has, the script makes the dump's
    /// folder.
    std::filesystem::path replay(const ScratchFolder& scratch) const {
        std::filesystem::path dump = scratch / "dump";
        write_text(scratch / "dump_frame.py", dump_frame_script());
        const char* const chosen = std::getenv("GROUNDTRUTH_PYTHON");
        for (const std::string& python : chosen != nullptr
                                             ? std::vector<std::string>{chosen}
                                             : std::vector<std::string>{"/usr/bin/python3", "python3"}) {
            run_and_wait(
                {python, to_utf8(scratch / "dump_frame.py"), to_utf8(frame_), to_utf8(dump), draws_});
            if (exists(dump / "frame.json")) return dump;
            if (exists(dump))
                throw InputError(
                    to_utf8(frame_) +
                    ": RenderDoc crashed on this capture; it may be damaged, or from another device");
        }
        throw InputError(
            "import needs RenderDoc's Python module. On Debian and Ubuntu, install python3-renderdoc; or set "
            "GROUNDTRUTH_PYTHON to a Python that has it; or run dump_frame.py inside RenderDoc, as "
            "docs/renderdoc.md says");
    }

    void list(const Context& context, const FrameListing& listing) const {
        context.say(without_controls(fmt::format("{}, replayed on {}: {}", listing.api, listing.device,
                                                 counted(std::ssize(listing.draws), "draw"))));
        context.say(" draw  triangles     pixels");
        Json draws = Json::array();
        const ListedDraw* best = nullptr;
        for (const ListedDraw& draw : listing.draws) {
            const bool supported = draw.refusals.empty();
            if (supported && (best == nullptr || draw.triangles > best->triangles)) best = &draw;
            context.say(
                without_controls(fmt::format("{:>5} {:>10} {:>10}  {}", draw.draw, grouped(draw.triangles),
                                             grouped(draw.pixels), draw.name)));
            if (!draw.textures.empty())
                context.say(
                    without_controls(fmt::format("{:29}reads {}", "", fmt::join(draw.textures, ", "))));
            if (!supported)
                context.say(without_controls(
                    fmt::format("{:29}cannot be judged: {}", "", fmt::join(draw.refusals, "; "))));
            draws.push_back({{"draw", draw.draw},
                             {"name", draw.name},
                             {"triangles", draw.triangles},
                             {"pixels", draw.pixels},
                             {"textures", draw.textures},
                             {"supported", supported},
                             {"refusals", draw.refusals}});
        }
        if (best != nullptr && !is_directory(frame_))
            context.say("next: " +
                        context.command_line({"import", to_utf8(frame_), "--draw", std::to_string(best->draw),
                                              "--out", out_.empty() ? "imported" : to_utf8(out_)}));
        context.say_json(
            json_text({{"format", 1}, {"api", listing.api}, {"device", listing.device}, {"draws", draws}}));
    }

    std::filesystem::path frame_, out_;
    std::string draws_, name_;
};

}  // namespace

std::unique_ptr<Command> import_command() { return std::make_unique<ImportCommand>(); }

}  // namespace gt::cli
