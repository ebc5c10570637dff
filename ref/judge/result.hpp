#pragma once

#include <optional>
#include <string>
#include <vector>

#include "judge/compare/parts.hpp"
#include "judge/suite.hpp"
#include "judge/verdict.hpp"

/// What `check` found, without the images: small enough to keep for every scene of a suite.
namespace gt {

enum class GoldenState { same, missing, scene_changed, renderer_changed, shader_equivalent, shader_changed };

/// "same", "missing", "scene-changed" and so on.
std::string_view golden_state_name(GoldenState state);

/// Where a shader's values differ from those of the approved one, by more than rounding.
struct ShaderChange {
    std::int64_t pixels = 0;
    Region region;  // The one that differs most in all.
    Pixel pixel;    // Its worst.

    // The first variable of that pixel to differ. With no line it is a layer: no variable of both shows it.
    std::string variable;
    std::string file;
    int line = 0;
    std::vector<double> value;
    std::vector<double> approved_value;

    /// If the values do not differ: how the rewrite is less well defined or less precise, at that line.
    std::string loss;
};

struct GoldenVerdict {
    GoldenState state = GoldenState::missing;
    bool resized = false;
    std::vector<LayerError> changes;  // The layers that differ, as far as the golden's precision shows.
    bool other_layers = false;        // The frame has gained or lost a channel.
    std::optional<ShaderChange> shader;

    std::vector<PartChange>
        bindings;  // If the scene changed: what differs in its shaders' bindings and state.

    bool passes() const { return state == GoldenState::same || state == GoldenState::shader_equivalent; }
};

/// A line for the user's shell.
struct NextStep {
    std::string label;  // "Inspect", "Diagnose", "Approve" or "Reproduce".
    std::string command;
};

struct SceneResult {
    std::string name;
    std::string file;
    Verdict verdict = Verdict::pass;
    std::string summary;  // One line.
    bool error = false;   // Some input could not be read. The verdict is then fail, and the summary says why.

    std::optional<GoldenVerdict> golden;
    std::optional<CaptureVerdict> capture;
    std::string device;   // As the capture names it.
    std::string profile;  // The one used.

    std::vector<int> draws;  // Of a captured frame: the event numbers of those judged together here.

    std::string diagnosis;  // One sentence; empty if none was made.
    std::vector<std::string> notes;
    std::vector<NextStep> next;
    double seconds = 0;

    /// Adds to the summary, worst first, and makes the verdict at least as bad as `finding`.
    void conclude(Verdict finding, const std::string& words);
};

/// A draw of a captured frame.
struct NotJudged {
    int draw = 0;
    std::vector<std::string> refusals;
};

struct SuiteResult {
    std::vector<SceneResult> scenes;
    Shard shard;
    std::string suite;  // A hash of the names of the scenes of all shards.
    std::vector<std::string>
        asked;  // The options that make up the question; empty in a result of version 1.0.
    std::vector<std::string> stray_goldens;
    std::vector<std::string> stray_captures;
    std::vector<NotJudged> not_judged;
    std::vector<int> missing_shards;  // After merging: which of shard.count were not given.
};

/// The worst scene's; fail if a shard is missing, and no pass if a draw was not judged.
Verdict suite_verdict(const SuiteResult& suite);

}  // namespace gt
