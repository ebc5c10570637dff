#include <fmt/core.h>

#include "app/cli/capture_request.hpp"
#include "app/cli/one_scene.hpp"
#include "app/cli/shared_options.hpp"
#include "app/view/view_server.hpp"

namespace gt::cli {
namespace {

class ViewCommand final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.summary("Explore a scene in the browser: layers, traces and faults");
        arguments.example("view scenes/cliffs.toml --capture captures/cliffs.exr");
        arguments
            .add("SCENE", scene_,
                 "A scene file, or an Unreal material or function; the page follows edits to it")
            .required();
        declare_shaders(arguments, shaders_);
        capture_.declare(arguments);
        arguments.add("--port", port_, "The port on 127.0.0.1 (default: any that is free)").range(0, 65535);
    }

    Status run(Context& context) override {
        scene_ = one_scene(scene_);
        ViewSession session({.scene = scene_,
                             .load = context.load_options(),
                             .capture = capture_.path,
                             .layer_table = capture_.layer_table,
                             .profile = capture_.profile,
                             .simd = context.simd,
                             .shaders = shaders_});
        serve_viewer(session, port_, [&](int port) {
            const std::string url = fmt::format("http://127.0.0.1:{}/", port);
            context.say(fmt::format("Open {} in a browser. Ctrl-C stops the viewer.", url));
            context.say_json(fmt::format(R"({{"url": "{}"}})", url));
        });
        return Status::good;
    }

    bool runs_until_stopped() const override { return true; }

private:
    std::filesystem::path scene_;
    std::vector<std::filesystem::path> shaders_;
    CaptureRequest capture_;
    int port_ = 0;
};

}  // namespace

std::unique_ptr<Command> view_command() { return std::make_unique<ViewCommand>(); }

}  // namespace gt::cli
