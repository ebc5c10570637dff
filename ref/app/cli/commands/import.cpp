#include "exchange/import/import.hpp"

#include <fmt/format.h>

#include "app/cli/check_frame.hpp"
#include "app/cli/command.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "judge/profile.hpp"

namespace gt::cli {
namespace {

class ImportCommand final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.summary("List the draws of a RenderDoc capture, or make a scene and a capture of some");
        arguments.example("import frame.rdc");
        arguments.example("import frame.rdc --draw 212-240 --out terrain");
        arguments.example("import frame.rdc --pixel 320,400 --out terrain");
        arguments.add("FRAME", frame_, "An OpenGL or Vulkan capture, or a folder that dump_frame.py wrote")
            .required();
        arguments.add("--draw", draws_, "An event number, or a range FIRST-LAST").value_name("N");
        arguments.add("--pixel", pixel_,
                      "Take the draw that shows at this pixel of the frame, from its top left");
        arguments.add("--out", out_, "Gets NAME.toml, its assets and captures/NAME.exr").value_name("DIR");
        arguments.add("--name", name_, "The scene's (default: the capture's, with the draw's number)")
            .value_name("NAME");
    }

    Status run(Context& context) override {
        const bool dumped = is_directory(frame_);
        if (!draws_.empty() && pixel_.x >= 0)
            throw InputError("--pixel picks a draw; give it or --draw, not both");
        if (!draws_.empty() && out_.empty()) throw InputError("--draw needs --out DIR, for the scene");
        if (pixel_.x >= 0) {
            const DumpedFrame whole(frame_, {.job = DumpRequest::Job::runs});
            const std::vector<int> touching = draws_at(whole, pixel_, load_profile("generic").tolerances);
            draws_ = std::to_string(touching.front());
            context.say(fmt::format("draw {} shows at {},{}", draws_, pixel_.x, pixel_.y));
            if (touching.size() > 1)
                context.say(
                    fmt::format("  also drawn there: {}", fmt::join(std::span(touching).subspan(1), ", ")));
        }
        const bool lists = out_.empty() || (draws_.empty() && !dumped);
        const DumpedFrame frame(frame_, {lists ? DumpRequest::Job::list : DumpRequest::Job::each, draws_});
        if (lists) {
            list(context, frame);
            return Status::good;
        }
        if (draws_.empty() && frame.head().value("chosen", "").empty())
            throw InputError(
                "this folder holds a whole frame; name the draws to take with --draw or --pixel");
        if (name_.empty())
            name_ = to_utf8(dumped ? canonical(frame_).filename() : frame_.stem()) +
                    (draws_.empty() ? "" : '-' + draws_);
        const ImportedScene imported =
            import_draws(frame, frame.draws(), name_, out_, load_profile("generic").tolerances);
        for (const std::string& text : imported.notes) note(text);
        context.say(fmt::format("{}: {}, as {} drew it\n  next: {}", to_utf8(imported.scene),
                                counted(std::ssize(frame.draws()), "draw"), without_controls(frame.device()),
                                context.command_line({"check", to_utf8(imported.scene), "--captures",
                                                      to_utf8(imported.capture.parent_path())})));
        context.say_json(json_text({{"format", 1},
                                    {"scene", to_utf8(imported.scene)},
                                    {"capture", to_utf8(imported.capture)},
                                    {"device", frame.device()},
                                    {"imported", frame.draws()},
                                    {"notes", imported.notes}}));
        return Status::good;
    }

private:
    void list(const Context& context, const DumpedFrame& frame) const {
        const std::vector<ListedDraw> listed = list_draws(frame);
        const std::string api = frame.head().value("api", "");
        context.say(without_controls(
            fmt::format("{}, replayed on {}: {}", api, frame.device(), counted(std::ssize(listed), "draw"))));
        context.say(" draw  triangles     pixels");
        Json draws = Json::array();
        const ListedDraw* best = nullptr;
        for (const ListedDraw& draw : listed) {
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
        if (best != nullptr)
            context.say("next: " +
                        context.command_line({"import", to_utf8(frame_), "--draw", std::to_string(best->draw),
                                              "--out", out_.empty() ? "imported" : to_utf8(out_)}));
        context.say_json(
            json_text({{"format", 1}, {"api", api}, {"device", frame.device()}, {"draws", draws}}));
    }

    std::filesystem::path frame_, out_;
    std::string draws_, name_;
    Pixel pixel_{-1, -1};
};

}  // namespace

std::unique_ptr<Command> import_command() { return std::make_unique<ImportCommand>(); }

}  // namespace gt::cli
