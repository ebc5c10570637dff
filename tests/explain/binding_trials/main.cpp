#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <map>

#include "core/error.hpp"
#include "core/files.hpp"
#include "device/gpu.hpp"
#include "explain/diagnose/diagnose.hpp"
#include "judge/judge.hpp"
#include "judge/profile.hpp"
#include "load/load_scene.hpp"
#include "plant.hpp"
#include "render/render.hpp"
#include "shader/trials/mutate.hpp"
#include "support/folders.hpp"

namespace gt::trials {
namespace {

constexpr std::string_view binding_usage =
    "usage: groundtruth_binding_trials bindings|mutants SEED COUNT SCENE...\n"
    "Draws each shader scene COUNT times through OpenGL at 256 x 144, with one wrong binding or one mutation "
    "of\n"
    "its code, diagnoses each capture, and counts the outcomes. Misses go to standard error.\n";

class BindingTrials {
public:
    void plant_bindings(const std::filesystem::path& file, int count, Dice& dice) {
        const Scene scene = load_scene(file, small_).scene;
        for (int made = 0; made < count;) {
            const std::optional<PlantedBinding> planted = plant_binding(scene, dice);
            if (!planted) continue;
            ++made;
            const Diagnosis diagnosis = diagnose(scene, gpu_.capture(planted->drawn), latitude_);
            if (!shows(diagnosis)) continue;
            const bool right = !diagnosis.causes.empty() && diagnosis.causes[0].name == planted->cause &&
                               std::ranges::is_permutation(diagnosis.causes[0].subjects, planted->subjects);
            note("first cause and subject right", right);
            note("wrong fault", !right && diagnosis.finding == Finding::fault);
            note("shows: " + planted->cause, true);
            note("right: " + planted->cause, right);
            if (!right)
                miss(scene,
                     fmt::format("{} {} {}", planted->cause, fmt::join(planted->subjects, " "),
                                 planted->detail),
                     diagnosis);
        }
    }

    void plant_mutants(const std::filesystem::path& file, int count, Dice& dice) {
        const LoadedScene loaded = load_scene(file, small_);
        const Scene& scene = loaded.scene;
        const ShaderModule& module =
            *(scene.terrain.shader.empty() ? scene.meshes.at(0).shader : scene.terrain.shader).back().pixel;
        const std::filesystem::path name = path_from_utf8(module.sources.at(0).name).filename();
        const std::string text =
            read_text(*std::ranges::find(loaded.files, name, &std::filesystem::path::filename));
        const std::vector<Mutation> mutations = mutations_of(module, text);
        const test::TempFolder folder;
        LoadOptions options = small_;
        options.swap = ShaderSwap{folder / name};
        for (int made = 0, tries = 0; made < count && tries < 20 * count; ++tries) {
            const Mutation& mutation = mutations.at(dice.below(static_cast<int>(mutations.size())));
            write_text(folder / name,
                       std::string(text).replace(mutation.at, mutation.before.size(), mutation.after));
            try {
                const Scene mutant = load_scene(file, options).scene;
                const Image capture = gpu_.capture(mutant);
                const Diagnosis diagnosis = diagnose(scene, capture, latitude_);
                ++made;
                if (shows(diagnosis)) judge_mutant(scene, mutant, mutation, capture, diagnosis);
            } catch (const InputError&) {
                continue;  // It does not compile.
            }
        }
    }

    void report() const {
        fmt::print("{}\n", gpu_.name());
        for (const auto& [what, count] : counts_) fmt::print("{}\t{}\n", count, what);
    }

private:
    void note(const std::string& what, bool holds) { counts_[what] += holds ? 1 : 0; }

    bool shows(const Diagnosis& diagnosis) {
        note("captures", true);
        note("shows", diagnosis.outside > 0U);
        if (diagnosis.outside > 0U) note(std::string(finding_name(diagnosis.finding)), true);
        return diagnosis.outside > 0U;
    }

    static void miss(const Scene& scene, const std::string& truth, const Diagnosis& diagnosis) {
        fmt::print(stderr, "miss: {}: {}\n{}", scene.name, truth, diagnosis_text(diagnosis));
    }

    /// Renders the range's variable afresh, and holds it against the pixels that `check` fails.
    bool is_true(const Scene& scene, const Image& capture, const Whereabouts& where) const {
        const std::string probe = where.channel.substr(0, where.channel.rfind('.'));
        const Image frame = render(scene, {.probes = {probe}, .weights = true}).frame;
        const Plane& values = frame.find(where.channel)->values;
        for (const PixelMask& outside : judge(scene, render(scene).frame, capture, latitude_).outside) {
            for (std::size_t i = 0; i < outside.size(); ++i) {
                if (outside[i] != 0 && !(values[i] >= where.low && values[i] <= where.high)) return false;
            }
        }
        return true;
    }

    void judge_mutant(const Scene& scene, const Scene& mutant, const Mutation& mutation, const Image& capture,
                      const Diagnosis& diagnosis) {
        const std::string truth =
            fmt::format("line {}: {} to {}", mutation.line, mutation.before, mutation.after);
        const Diagnosis traced = diagnose(scene, capture, latitude_, {.rewritten = &mutant});
        note("with --shader, the line is the mutation's",
             !traced.causes.empty() && traced.causes[0].line == mutation.line);

        // A cause describes the mutation if it gives NaN, or still fits with no latitude for a device.
        const std::string first = diagnosis.causes.empty() ? "" : diagnosis.causes[0].name;
        bool described = first == "not-finite";
        if (!described && diagnosis.finding != Finding::unexplained) {
            const Diagnosis exact = diagnose(scene, render(mutant).frame, {});
            described = std::ranges::any_of(exact.causes, [&](const Cause& cause) {
                return cause.name == first && cause.role != Cause::Role::runner_up && cause.explained == 1;
            });
        }
        note("undescribed", !described);
        if (described) return;
        const auto range = std::ranges::find_if(
            diagnosis.where, [](const Whereabouts& where) { return !where.channel.empty(); });
        const bool ranged = range != diagnosis.where.end();
        const bool holds = ranged && is_true(scene, capture, *range);
        note("undescribed: fault", diagnosis.finding == Finding::fault);
        note("undescribed: a range, true", holds);
        note("undescribed: a range, false", ranged && !holds);
        note("undescribed: only another statement of where", !ranged && !diagnosis.where.empty());
        if (diagnosis.finding == Finding::fault || diagnosis.where.empty()) miss(scene, truth, diagnosis);
    }

    Gpu gpu_;
    Latitude latitude_ = profile_for_device(gpu_.name()).latitude;
    LoadOptions small_{.overrides = {"camera.size=[256,144]"}};
    std::map<std::string, int> counts_;
};

}  // namespace
}  // namespace gt::trials

int main(int argc, char** argv) {
    const std::vector<std::string> words(argv, argv + argc);
    try {
        if (words.size() > 4 && (words[1] == "bindings" || words[1] == "mutants")) {
            gt::trials::BindingTrials trials;
            for (std::uint32_t i = 4; i < words.size(); ++i) {
                gt::trials::Dice dice(static_cast<std::uint32_t>(std::stoul(words[2])), i);
                if (words[1] == "bindings") trials.plant_bindings(words[i], std::stoi(words[3]), dice);
                if (words[1] == "mutants") trials.plant_mutants(words[i], std::stoi(words[3]), dice);
            }
            trials.report();
            return 0;
        }
    } catch (const std::exception& error) {
        fmt::print(stderr, "error: {}\n", error.what());
    }
    fmt::print(stderr, "{}", gt::trials::binding_usage);
    return 2;
}
