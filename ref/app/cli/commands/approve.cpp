#include <fmt/core.h>

#include <algorithm>

#include "app/cli/command.hpp"
#include "app/report/result_text.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "judge/check_scene.hpp"
#include "judge/golden/approve.hpp"
#include "judge/golden/golden.hpp"

namespace gt::cli {
namespace {

class ApproveCommand final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.summary("Make the reference's frames the goldens, and show what changed");
        arguments.example("approve scenes --golden golden --filter 'cliff*'");
        arguments.add("SCENE", scenes_, "Scene files, maps, or folders of them").required();
        arguments.add("--golden", golden_, "Where the goldens are kept").value_name("DIR").required();
        arguments.add("--filter", filters_, "Only scenes whose name holds this, or matches it with * and ?")
            .value_name("PATTERN");
    }

    Status run(Context& context) override {
        const std::vector<SceneFile> files = filter_scenes(find_scenes(scenes_), filters_);
        refuse_any_loss(context, files);
        Json scenes = Json::array();
        for (const SceneFile& file : files) {
            const auto show = progress(file.name, scenes.size(), files.size());
            const LoadedScene loaded = context.load(file.path);
            refuse_stand_ins(loaded);
            const std::filesystem::path golden = golden_ / path_from_utf8(file.name);
            const Approval approval = approve(golden, loaded.scene, {.simd = context.simd, .progress = show});

            std::string text = fmt::format("{} {}: {}", approval.change, file.name, approval.summary);
            Json layers = Json::array();
            for (const LayerError& layer : approval.layers) {
                text += "\n  " + layer_error_text(layer);
                layers.push_back(
                    {{"layer", layer.layer}, {"differing", layer.differing}, {"max_error", layer.max}});
            }
            context.say(text);
            scenes.push_back({{"name", file.name},
                              {"golden", to_utf8(golden)},
                              {"change", approval.change},
                              {"summary", approval.summary},
                              {"changes", layers}});
        }
        context.say_json(json_text({{"scenes", scenes}}));
        return Status::good;
    }

private:
    /// A golden is replaced at once, so what the later scenes read has to be known before the first is.
    void refuse_any_loss(const Context& context, const std::vector<SceneFile>& files) const {
        const auto place = [&](const SceneFile& file) { return golden_ / path_from_utf8(file.name); };
        if (files.size() > 1 &&
            std::ranges::any_of(files, [&](const SceneFile& file) { return exists(place(file)); })) {
            for (const SceneFile& file : files) load_scene(file.path, context.load_options());
        }
        for (const SceneFile& file : files) refuse_to_replace_others(place(file));
    }

    std::vector<std::filesystem::path> scenes_;
    std::filesystem::path golden_;
    std::vector<std::string> filters_;
};

}  // namespace

std::unique_ptr<Command> approve_command() { return std::make_unique<ApproveCommand>(); }

}  // namespace gt::cli
