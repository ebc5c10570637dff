#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "core/error.hpp"
#include "device/gpu.hpp"
#include "explain/diagnose/diagnose.hpp"
#include "explain/diagnose/diagnose_gbuffer.hpp"
#include "judge/profile.hpp"
#include "load/load_scene.hpp"
#include "random_scene.hpp"
#include "support/spoil_capture.hpp"
#include "table.hpp"
#include "trial.hpp"

namespace gt::trials {
namespace {

constexpr std::string_view usage =
    "usage: groundtruth_trials SEED SCENES [EVERY]\n"
    "Captures correct and faulty frames of random scenes through OpenGL, diagnoses each (or every "
    "EVERY-th),\n"
    "and prints how often the answer is right. Misses go to standard error.\n";

bool planted(const Trial& trial, const std::string& name) {
    return std::ranges::count(trial.causes, name) > 0;
}

bool blames_wrongly(const Trial& trial, const Diagnosis& diagnosis) {
    return diagnosis.finding == Finding::fault &&
           std::ranges::any_of(diagnosis.causes, [&](const Cause& cause) {
               return cause.role == Cause::Role::found && !planted(trial, cause.name);
           });
}

/// A fitted value must be within 2 %. Of two causes, one may hide the other, so naming one is right
/// if nothing is left outside.
bool is_right(const Trial& trial, const Diagnosis& diagnosis) {
    if (trial.group == Group::correct) return diagnosis.finding == Finding::no_fault;
    if (trial.group == Group::foreign) return diagnosis.finding != Finding::fault;
    if (diagnosis.causes.empty() || !planted(trial, diagnosis.causes[0].name)) return false;
    const Cause& first = diagnosis.causes[0];
    if (trial.group == Group::pair) return first.explained == 1 && !blames_wrongly(trial, diagnosis);
    return trial.value.empty() ||
           std::ranges::equal(first.fitted[0].in_capture, trial.value,
                              [](double a, double b) { return abs(a - b) <= 0.02 * b; });
}

class Trials {
public:
    const std::string& device() const { return gpu_.name(); }

    void run(const std::string& label, const Scene& scene, const Trial& trial) {
        Image capture = gpu_.capture(trial.drawn);
        if (trial.spoil) trial.spoil(capture);
        const Diagnosis diagnosis = diagnose(scene, capture, profile_for_device(device()).tolerances);
        const bool shows = trial.group == Group::correct || diagnosis.outside > 0U;
        Table& table = trial.group == Group::fault ? faults_ : others_;
        record(table[trial.row], label, trial, diagnosis, shows, is_right(trial, diagnosis));
        if (scene.meshes.empty()) return;

        // With every blend's height pages empty there is no blend at all, and several causes fit that.
        const bool separable =
            std::ranges::any_of(std::array{"none", "landscape-normal-tangent", "mesh-normal-tangent",
                                           "colour-pages-empty", "height-pages-empty", "gamma-encoded"},
                                [&](const char* name) { return trial.row == name; });
        if (!separable) return;
        run_without_scene(with_object_, label + " with no scene", trial, capture, shows);
        run_without_scene(without_object_, label + " with no scene or object", trial,
                          test::without_layers(capture, {"object"}), shows);
    }

    /// Returns whether the targets were met.
    bool report() {
        fmt::print("{}\n{}\n{}\n{}\n", faults_.text("Fault"), others_.text("Other cause"),
                   with_object_.text("No scene"), without_object_.text("No scene, no `object`"));
        const Tally all = faults_.total();
        const Tally correct = others_["none"];
        fmt::print("First cause right: {} of {}. Wrong `fault`: {}. Correct captures blamed: {} of {}.\n",
                   all.right, all.shows, all.wrong, correct.made - correct.right, correct.made);
        return all.right * 100 >= all.shows * 95 && all.wrong * 100 < all.shows &&
               correct.right == correct.made;
    }

private:
    static void record(Tally& tally, const std::string& label, const Trial& trial, const Diagnosis& diagnosis,
                       bool shows, bool right) {
        const bool wrong = blames_wrongly(trial, diagnosis);
        tally.add(diagnosis, shows, right, wrong);
        if (!wrong && (right || !shows)) return;
        std::string truth;
        for (const std::string& cause : trial.causes) truth += " " + cause;
        for (const double value : trial.value) truth += fmt::format(" {:.4g}", value);
        fmt::print(stderr, "miss: {}, {}:{}\n{}", label, trial.row, truth, diagnosis_text(diagnosis));
    }

    static void run_without_scene(Table& table, const std::string& label, const Trial& trial,
                                  const Image& capture, bool shows) {
        const Diagnosis diagnosis = diagnose_gbuffer(capture);
        const bool no_blend = trial.row == "height-pages-empty" && !diagnosis.causes.empty() &&
                              diagnosis.causes[0].name == "no-blend";
        record(table[trial.row], label, trial, diagnosis, shows, no_blend || is_right(trial, diagnosis));
    }

    Gpu gpu_;
    Table faults_, others_, with_object_, without_object_;
};

int run_trials(std::uint32_t seed, std::uint32_t scenes, std::uint32_t every) {
    Trials trials;
    fmt::print("{}; profile {}; seed {}; {} scenes\n\n", trials.device(),
               profile_for_device(trials.device()).name, seed, scenes);
    for (std::uint32_t number = 0; number < scenes; ++number) {
        Dice dice(seed, number);
        const Scene scene =
            parse_scene(random_scene(static_cast<SceneKind>(number % 3), dice), "trial.toml").scene;
        const std::vector<Trial> plan = plan_trials(scene, dice);
        for (std::size_t i = 0; i < plan.size(); i += every)
            trials.run(fmt::format("scene {}", number), scene, plan[i]);
    }
    return trials.report() ? 0 : 1;
}

}  // namespace
}  // namespace gt::trials

int main(int argc, char** argv) {
    try {
        std::vector<std::uint32_t> numbers;
        for (int i = 1; i < argc; ++i) numbers.push_back(static_cast<std::uint32_t>(std::stoul(argv[i])));
        if (numbers.size() == 2) numbers.push_back(1);
        if (numbers.size() == 3 && numbers[2] > 0)
            return gt::trials::run_trials(numbers[0], numbers[1], numbers[2]);
    } catch (const gt::DeviceError& error) {
        fmt::print(stderr, "error: {}\n", error.what());
        return 3;
    } catch (const std::exception& error) {
        fmt::print(stderr, "error: {}\n", error.what());
    }
    fmt::print(stderr, "{}", gt::trials::usage);
    return 2;
}
