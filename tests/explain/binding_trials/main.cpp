#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>
#include <utility>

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
    "Draws each shader scene COUNT times through OpenGL at 128 x 72, with one wrong binding or one mutation\n"
    "of its code, diagnoses each capture, and counts the outcomes. Of mutations, only those count that show "
    "and\n"
    "that no cause describes. Misses go to standard error. The status is 1 if a target is missed.\n";

using Counts = std::map<std::string, int>;

class BindingTrials {
public:
    void plant_bindings(const std::filesystem::path& file, int count, Dice& dice) {
        const Scene scene = load_scene(file, small_).scene;
        for (int made = 0; made < count;) {
            const std::optional<PlantedBinding> planted = plant_binding(scene, dice);
            if (!planted) continue;
            ++made;
            const Diagnosis diagnosis = diagnose(scene, gpu_.capture(planted->drawn), tolerances_);
            if (!shows(diagnosis)) continue;
            const bool right = !diagnosis.causes.empty() && diagnosis.causes[0].name == planted->cause &&
                               std::ranges::is_permutation(diagnosis.causes[0].subjects, planted->subjects);
            note("first cause and subject right", right);
            note("right, or a rival of the first",
                 right || std::ranges::any_of(diagnosis.causes, [&](const Cause& cause) {
                     return cause.role == Cause::Role::rival && cause.name == planted->cause &&
                            std::ranges::is_permutation(cause.subjects, planted->subjects);
                 }));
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
        const auto try_out = [&](const Mutation& mutation) {
            write_text(folder / name,
                       std::string(text).replace(mutation.at, mutation.before.size(), mutation.after));
            try {
                const Scene mutant = load_scene(file, options).scene;
                const Image capture = gpu_.capture(mutant);
                const Diagnosis diagnosis = diagnose(scene, capture, tolerances_);
                if (shows(diagnosis)) judge_mutant(scene, mutant, mutation, capture, diagnosis);
            } catch (const InputError&) {
                note("does not compile", true);
            }
        };
        // A mutation that is drawn again counts again, with the same outcome.
        std::map<int, Counts> outcomes;
        Counts total = std::exchange(counts_, {});
        for (int made = 0, tries = 0; made < count && tries < 6 * count; ++tries) {
            const auto [outcome, is_new] =
                outcomes.try_emplace(dice.below(static_cast<int>(mutations.size())));
            if (is_new) {
                try_out(mutations.at(outcome->first));
                outcome->second = std::exchange(counts_, {});
                total["undescribed, distinct"] += outcome->second["undescribed"];
            }
            for (const auto& [what, times] : outcome->second) total[what] += times;
            made += outcome->second["undescribed"];
        }
        counts_ = total;
    }

    void report() const {
        fmt::print("{}\n", gpu_.name());
        for (const auto& [what, count] : counts_) fmt::print("{}\t{}\n", count, what);
    }

    /// The targets of docs/evidence.md. A run in which nothing showed has met none.
    bool meets_targets(bool bindings) {
        if (bindings) {
            return counts_["shows"] > 0 && counts_["wrong fault"] == 0 &&
                   counts_["first cause and subject right"] >= 0.9 * counts_["shows"];
        }
        return counts_["undescribed"] > 0 && counts_["undescribed: where: false"] == 0 &&
               counts_["undescribed: fault"] <= 0.01 * counts_["undescribed"];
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

    /// A variable, the gap between two of its components, or how far a texture moves the outputs between
    /// black and white.
    static Plane values_of(const Scene& scene, const std::string& channel) {
        if (!channel.starts_with("shows ")) {
            const std::string probe = channel.substr(0, channel.rfind('.'));
            const Image frame = render(scene, {.probes = {probe}, .weights = true}).frame;
            if (const Channel* plain = frame.find(channel)) return plain->values;
            Plane gap = frame.find(channel.substr(0, channel.size() - 2))->values;
            const Plane& other = frame.find(probe + '.' + channel.back())->values;
            for (std::size_t i = 0; i < gap.size(); ++i) gap[i] = std::abs(gap[i] - other[i]);
            return gap;
        }
        std::vector<Image> frames;
        for (const double grey : {0.0, 1.0}) {
            Scene filled = scene;
            for (ShaderPass& pass : passes_of(filled)) {
                const auto found = pass.bindings.textures.find(channel.substr(6));
                if (found != pass.bindings.textures.end())
                    std::ranges::fill(found->second.slices, constant_texture({grey, grey, grey, grey}));
            }
            frames.push_back(render(filled).frame);
        }
        Plane most(frames[0].pixels(), 0.0F);
        for (std::size_t c = geometry_channels; c < frames[0].channels.size(); ++c) {
            for (std::size_t i = 0; i < most.size(); ++i)
                most[i] = std::fmax(
                    most[i], std::abs(frames[0].channels[c].values[i] - frames[1].channels[c].values[i]));
        }
        return most;
    }

    /// Measures the best statement afresh, on the pixels that `check` fails, and says what kind it is.
    std::string kind_of_statement(const Scene& scene, const Image& capture,
                                  const Diagnosis& diagnosis) const {
        auto where =
            std::ranges::find_if(diagnosis.where, [](const Whereabouts& w) { return !w.ranges.empty(); });
        if (where == diagnosis.where.end()) where = diagnosis.where.begin();
        if (diagnosis.where.empty()) return "none";
        const bool everywhere = where->text.starts_with("it fails nearly everywhere");
        if (where->ranges.empty() && !everywhere) return "none but a trend or a pattern";

        const Image frame = render(scene).frame;
        const std::vector<PixelMask> outside = judge(scene, frame, capture, tolerances_).outside;
        std::vector<bool> there(frame.pixels(), true);
        for (const Whereabouts::Range& range : where->ranges) {
            const Plane values = values_of(scene, range.channel);
            for (std::size_t i = 0; i < there.size(); ++i)
                there[i] = there[i] && values[i] >= range.low && values[i] <= range.high;
        }
        std::array<double, 2> all{};  // Passing, failing.
        std::array<double, 2> held{};
        for (std::size_t i = 0; i < there.size(); ++i) {
            const bool fails =
                std::ranges::any_of(outside, [&](const PixelMask& mask) { return mask[i] != 0; });
            if (!fails && frame.channels[0].values[i] == sky_object) continue;
            all[fails ? 1 : 0] += 1;
            held[fails ? 1 : 0] += there[i] ? 1 : 0;
        }
        if (everywhere) return all[1] >= 0.9 * (all[0] + all[1]) ? "true, nearly everywhere" : "false";
        if (held[1] < max(where->failing - 1e-9, 0.95) * all[1] || held[0] > 0.5 * all[0]) return "false";
        return held[1] == all[1] ? "true, of every failing pixel" : "true, of 95 % of them";
    }

    void judge_mutant(const Scene& scene, const Scene& mutant, const Mutation& mutation, const Image& capture,
                      const Diagnosis& diagnosis) {
        // A cause describes the mutation if it gives NaN, or still fits with no tolerances for a device.
        const std::string first = diagnosis.causes.empty() ? "" : diagnosis.causes[0].name;
        bool described = first == "not-finite";
        if (!described && diagnosis.finding != Finding::unexplained) {
            const Diagnosis exact = diagnose(scene, render(mutant).frame, {});
            described = std::ranges::any_of(exact.causes, [&](const Cause& cause) {
                return cause.name == first && cause.role != Cause::Role::runner_up && cause.explained == 1;
            });
        }
        if (described) return;
        note("undescribed", true);
        note("undescribed: fault", diagnosis.finding == Finding::fault);
        const std::string kind = kind_of_statement(scene, capture, diagnosis);
        note("undescribed: where: " + kind, true);
        if (diagnosis.finding == Finding::fault || !kind.starts_with("true"))
            miss(scene,
                 fmt::format("line {}: {} to {}: {}", mutation.line, mutation.before, mutation.after, kind),
                 diagnosis);
        if (++undescribed_ % 5 != 0) return;
        const Diagnosis traced = diagnose(scene, capture, tolerances_, {.rewritten = &mutant});
        note("every fifth with --shader", true);
        note("every fifth with --shader: the line is the mutation's",
             !traced.causes.empty() && traced.causes[0].line == mutation.line);
    }

    Gpu gpu_;
    Tolerances tolerances_ = profile_for_device(gpu_.name()).tolerances;
    LoadOptions small_{.overrides = {"camera.size=[128,72]"}};
    Counts counts_;
    int undescribed_ = 0;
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
            return trials.meets_targets(words[1] == "bindings") ? 0 : 1;
        }
    } catch (const gt::DeviceError& error) {
        fmt::print(stderr, "error: {}\n", error.what());
        return 3;
    } catch (const std::exception& error) {
        fmt::print(stderr, "error: {}\n", error.what());
    }
    fmt::print(stderr, "{}", gt::trials::binding_usage);
    return 2;
}
