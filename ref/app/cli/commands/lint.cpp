#include "explain/lint/lint.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "app/cli/lint_assets.hpp"
#include "app/cli/shared_options.hpp"
#include "core/error.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "explain/lint/lint_file.hpp"
#include "image/convert.hpp"
#include "image/write.hpp"
#include "judge/suite.hpp"
#include "load/shader/whole_file.hpp"
#include "load/with_shaders.hpp"

namespace gt::cli {
namespace {

Json map_json(const MapRecord& map) {
    return {{"version", map.version},       {"width", map.width},           {"height", map.height},
            {"height_min", map.height_min}, {"height_max", map.height_max}, {"technique", map.technique}};
}

class LintCommand final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.summary(
            "Find faults in a scene's or a map's assets, set-up and shaders, in a shader file or in Unreal "
            "materials");
        arguments.example("lint effects/terrain.fx");
        arguments.example("lint MyGame/Content");
        arguments.example("lint my_map/my_map.scmap --game path/to/gamedata --out findings");
        arguments
            .add("SCENE", scenes_,
                 "Scene, shader, effect, .scmap, .uasset or .uproject files, or folders of them")
            .required();
        declare_text_options(arguments, hints_);
        arguments.add("--writer", assets_.writer, "The Unreal material that fills the RVTs, if several might")
            .value_name("ASSET");
        declare_shaders(arguments, shaders_);
        arguments
            .add("--out", out_, "Write the findings' pictures here, and a map's masks if they were converted")
            .value_name("DIR");
    }

    Status run(Context& context) override {
        assets_.take_from(scenes_);
        const bool all_judged = lint_shader_files(context);
        const std::vector<SceneFile> files =
            scenes_.empty() ? std::vector<SceneFile>{} : find_scenes(scenes_);
        Json scenes = Json::array();
        Json assets = Json::array();
        bool unreadable = !assets_.empty() && !lint_assets(assets_, context, findings_, assets);
        for (const SceneFile& file : files) {
            try {
                scenes.push_back(lint_scene(context, file));
            } catch (const InputError& error) {
                if (files.size() == 1 && assets.empty()) throw;
                print_error(error.what());
                scenes.push_back({{"name", file.name}, {"error", error.what()}});
                unreadable = true;
            }
        }
        Json result{{"findings", findings_}, {"scenes", scenes}};
        if (!files_.empty()) result["files"] = files_;
        if (!assets.empty()) result["assets"] = assets;
        if (files.size() == 1 && scenes[0].contains("map")) result["map"] = scenes[0]["map"];
        context.say_json(json_text(result));
        if (unreadable || (!all_judged && findings_.empty())) return Status::bad_input;
        return findings_.empty() ? Status::good : Status::differs;
    }

private:
    /// Takes them out of the paths. False if some part of one could not be judged.
    bool lint_shader_files(const Context& context) {
        bool all_judged = true;
        for (const std::filesystem::path& path : scenes_) {
            if (!is_shader_file(path)) continue;
            hints_.file = path;
            const FileLint result = lint_file(hints_, context.load_options());
            const std::string name = to_utf8(path.filename());
            report(context, name, result.findings);
            for (const std::string& text : result.refusals) print_error(text);
            for (const std::string& text : result.notes) note(fmt::format("{}: {}", name, text));
            context.say(
                fmt::format("{}{}: {}{}", result.findings.empty() ? "" : "\n", name,
                            result.techniques > 0
                                ? counted(static_cast<std::int64_t>(result.techniques), "technique") + ", "
                                : "",
                            !result.findings.empty()  ? counted(std::ssize(result.findings), "finding")
                            : result.refusals.empty() ? "clean"
                                                      : "not all judged"));
            files_.push_back({{"file", to_utf8(path)},
                              {"techniques", result.techniques},
                              {"not_judged", result.refusals},
                              {"notes", result.notes}});
            all_judged = all_judged && result.refusals.empty();
        }
        if (files_.empty() && hints_.adds_text())
            throw InputError(
                "--prelude, --include and --define are for a shader file; a scene has keys for them");
        std::erase_if(scenes_, is_shader_file);
        return all_judged;
    }

    Json lint_scene(const Context& context, const SceneFile& file) {
        const LoadedScene loaded =
            with_shaders(load_scene(file.path, context.load_options()), shaders_, context.load_options());
        Json entry{{"name", file.name}};
        if (const auto& map = loaded.map) {  // Its notes would repeat the findings.
            entry["map"] = map_json(*map);
            context.say(fmt::format("{}: version {}, {} x {} cells, heights {:g} to {:g}, {}", file.name,
                                    map->version, map->width, map->height, map->height_min, map->height_max,
                                    map->technique));
            if (map->converted && !out_.empty()) write_masks(context, file.name, loaded.scene.terrain);
        } else {
            for (const std::string& text : loaded.notes) note(fmt::format("{}: {}", file.name, text));
        }

        const std::vector<LintFinding> findings = lint(loaded);
        report(context, file.name, findings);
        const bool unseen =
            out_.empty() && std::ranges::any_of(findings, [](const LintFinding& f) { return !!f.picture; });
        context.say(findings.empty()
                        ? fmt::format("{}: clean", file.name)
                        : fmt::format("\n{}: {}{}", file.name, counted(std::ssize(findings), "finding"),
                                      unseen ? "; add --out DIR for pictures" : ""));
        return entry;
    }

    void report(const Context& context, const std::string& scene, const std::vector<LintFinding>& findings) {
        std::map<std::string, int> pictures;
        for (std::size_t i = 0; i < findings.size(); ++i) {
            const LintFinding& finding = findings[i];
            const auto like = [&](std::size_t other) {
                return other < findings.size() && findings[other].rule == finding.rule;
            };
            Json entry{{"scene", scene},         {"rule", finding.rule},
                       {"place", finding.place}, {"message", finding.message},
                       {"size", finding.size},   {"unit", finding.unit},
                       {"fix", finding.fix}};
            if (!finding.file.empty()) entry.update({{"file", finding.file}, {"line", finding.line}});
            for (const std::string& path : finding.nodes)
                entry["nodes"].push_back(path.substr(path.rfind('/') + 1));
            if (finding.pixel) entry["pixel"] = {finding.pixel->x, finding.pixel->y};
            std::string text = fmt::format("{}{}: {}\n  {}.", like(i - 1) || findings_.empty() ? "" : "\n",
                                           finding.rule, finding.place, finding.message);
            if (finding.picture && !out_.empty()) {
                const auto path = out_ / path_from_utf8(fmt::format("{}.{}.{}.png", scene, finding.rule,
                                                                    ++pictures[finding.rule]));
                write_png(path, finding.picture());
                entry["picture"] = to_utf8(path);
                text += "\n  picture: " + to_utf8(path);
            }
            if (!like(i + 1) || findings[i + 1].fix != finding.fix) text += "\n  fix: " + finding.fix;
            context.say(text);
            findings_.push_back(std::move(entry));
        }
    }

    void write_masks(const Context& context, const std::string& scene, const Terrain& terrain) const {
        for (std::size_t i = 0; i < terrain.masks.size(); ++i) {
            if (terrain.masks[i]->is_constant()) continue;
            const auto path = out_ / path_from_utf8(fmt::format("{}.mask{}.png", scene, i));
            write_png(path, image_from_texels(terrain.masks[i]->texels));
            context.say("wrote the converted weights to " + to_utf8(path));
        }
    }

    std::vector<std::filesystem::path> scenes_;
    AssetRequest assets_;
    std::vector<std::filesystem::path> shaders_;
    std::filesystem::path out_;
    ShaderHints hints_;
    Json files_ = Json::array();
    Json findings_ = Json::array();
};

}  // namespace

std::unique_ptr<Command> lint_command() { return std::make_unique<LintCommand>(); }

}  // namespace gt::cli
