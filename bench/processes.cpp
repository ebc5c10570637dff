#include <fmt/core.h>

#include <array>
#include <cstdlib>
#include <sstream>
#include <string>

#include "cases.hpp"
#include "core/files.hpp"
#include "image/write.hpp"
#include "render/render.hpp"
#include "support/folders.hpp"
#include "unreal/writer/recipe.hpp"

/// Whole runs of the program, start-up and files included.
namespace gt::bench {
namespace {

/// Runs in `folder` through a POSIX shell. Status 1, "they differ", is a good answer.
bool ran(const test::TempFolder& folder, const std::string& command) {
    const std::filesystem::path before = std::filesystem::current_path();
    std::filesystem::current_path(folder.path());
    const int status =
        std::system(fmt::format("PATH=./bin:$PATH; {} >log 2>&1; [ $? -le 1 ]", command).c_str());
    std::filesystem::current_path(before);
    return status == 0;
}

void time_command(benchmark::State& state, const test::TempFolder& folder, const std::string& command) {
    for ([[maybe_unused]] const auto round : state) {
        if (!ran(folder, command)) {
            state.SkipWithError(read_text(folder / "log").c_str());
            break;
        }
    }
}

/// A link keeps the build folder's name out of the commands.
void link_program(const test::TempFolder& folder) {
    std::filesystem::create_directory_symlink(test::build_folder(), folder / "bin");
}

/// The mountain's lit colour at two transitions, as 8-bit PNG and half-float EXR.
struct ImagePair : test::TempFolder {
    ImagePair() {
        link_program(*this);
        Scene scene = showcase("mountain");
        for (const std::string name : {"a", "b"}) {
            Image lit = render(scene).frame;
            std::erase_if(lit.channels, [](const Channel& channel) { return channel.name.size() > 1; });
            write_png(*this / (name + ".png"), lit);
            write_exr(*this / (name + ".exr"), lit, {.half = true});
            scene.terrain.transition *= 2;
        }
    }
};

void time_suite(benchmark::State& state, int scenes) {
    const test::TempFolder folder;
    link_program(folder);
    const std::string scene = read_text(test::source_folder() / "scenes/blend-on.toml");
    for (int i = 0; i < scenes; ++i) write_text(folder / fmt::format("scenes/{}.toml", i), scene);
    ran(folder, "groundtruth approve scenes --golden golden");
    time_command(state, folder, "groundtruth check scenes --golden golden --threads 2");
}

/// Of a correct capture at 1080p, from start to exit.
void time_check(benchmark::State& state, const std::string& example) {
    const test::TempFolder folder;
    link_program(folder);
    std::filesystem::create_directory_symlink(test::source_folder() / "examples/shaders", folder / "shaders");
    const std::string scene = fmt::format("shaders/{}.toml --set 'camera.size=[1920,1080]'", example);
    // The benchmarks' own llvmpipe is as it comes, which a capture's is not.
    ran(folder, fmt::format("env -u GALLIVM_PERF groundtruth capture {} --out captures", scene));
    time_command(state, folder,
                 fmt::format("(groundtruth check {} --captures captures --threads 2 || exit 2)", scene));
}

/// One project. Of each ten assets, two are materials of 125 nodes that read an RVT, five are instances with
/// switches of their own, one is a function and two are textures.
void time_lint(benchmark::State& state, int assets) {
    const test::TempFolder folder;
    link_program(folder);
    test::Recipe recipe;
    recipe.save(folder / "Content");
    test::Draft& material = recipe.cliff;
    for (test::Out colour = std::get<test::Out>(material.fields["BaseColor"]); material.nodes.size() < 125;) {
        const test::Out factor = material.scalar(fmt::format("Factor {}", material.nodes.size()), 1);
        material.fields["BaseColor"] = colour = material.add("Multiply", {{"A", colour}, {"B", factor}});
    }
    for (int i = 0; i < assets; ++i) {
        const std::string path = fmt::format("/Game/Set{}/Asset{}", i / 100, i);
        const int kind = i % 10;
        if (kind < 2) material.path = path;
        test::Draft draft = kind < 2   ? material
                            : kind < 7 ? instance_of(material, path)
                            : kind < 8 ? recipe.fade
                                       : recipe.textures[0];
        draft.path = path;
        if (kind >= 2 && kind < 7) {
            draft.override_parameter("bUseLandscapeBlend", true);
            draft.override_parameter(fmt::format("Switch {}", kind), true);
        }
        draft.save(folder / "Content");
    }
    time_command(state, folder, "env time -o peak -q -f %M groundtruth lint Content --threads 2");
    if (std::filesystem::exists(folder / "peak"))
        state.counters["peak_MB"] = std::stod(read_text(folder / "peak")) / 1024;
}

/// `words` come before the capture's path. The memory is that of the largest process.
void time_on_frame(benchmark::State& state, const std::string& words, const std::filesystem::path& capture) {
    const test::TempFolder folder;
    link_program(folder);
    std::filesystem::create_symlink(capture, folder / "frame.rdc");
    time_command(state, folder,
                 fmt::format("env time -o used -q -f '%U %S %M' groundtruth {} frame.rdc", words));
    if (!std::filesystem::exists(folder / "used")) return;
    std::istringstream used(read_text(folder / "used"));
    std::array<double, 3> figures{};
    used >> figures[0] >> figures[1] >> figures[2];
    state.counters["cpu_seconds"] = figures[0] + figures[1];
    state.counters["peak_MB"] = figures[2] / 1024;
}

}  // namespace

/// GROUNDTRUTH_BENCH_FRAME names a RenderDoc capture to list and check.
void register_process_cases() {
    for (const std::string example : {"terrain400t", "canyon"})
        register_timed("Process/check_" + example,
                       [example](benchmark::State& state) { time_check(state, example); });
    const auto on_pair = [](const std::string& name, const std::string& command) {
        register_timed(name, [command](benchmark::State& state) {
            static const ImagePair pair;
            time_command(state, pair, command);
        });
    };
    on_pair("Process/diff_flip_png", "groundtruth diff a.png b.png --flip");
    on_pair("Process/imagemagick_png", "compare -metric RMSE a.png b.png null:");
    on_pair("Process/diff_exr", "groundtruth diff a.exr b.exr");
    on_pair("Process/imagemagick_exr", "compare -metric RMSE a.exr b.exr null:");
    register_timed("Process/lint_500_assets", [](benchmark::State& state) { time_lint(state, 500); });
    register_timed("Process/lint_5000_assets", [](benchmark::State& state) { time_lint(state, 5000); });
    if (const char* const frame = std::getenv("GROUNDTRUTH_BENCH_FRAME")) {
        const std::filesystem::path capture = absolute(path_from_utf8(frame));
        register_timed("Process/frame_list",
                       [=](benchmark::State& state) { time_on_frame(state, "import", capture); });
        register_timed("Process/frame_check",
                       [=](benchmark::State& state) { time_on_frame(state, "check --threads 2", capture); });
    }
    register_timed("Scaling/scenes/1", [](benchmark::State& state) { time_suite(state, 4); });
    register_timed("Scaling/scenes/10", [](benchmark::State& state) { time_suite(state, 40); });
}

}  // namespace gt::bench
