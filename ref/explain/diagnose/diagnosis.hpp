#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// What `diagnose` answers.
namespace gt {

enum class Finding { fault, no_fault, ambiguous, unexplained, inconclusive };

/// "fault", "no-fault", "ambiguous", "unexplained" or "inconclusive".
std::string_view finding_name(Finding finding);

/// A parameter whose value in the capture is not the scene's.
struct FittedValue {
    std::string key;   // The scene file's: "fade_range", "tint", "transition", ...
    std::string mesh;  // Empty for the terrain.
    std::vector<double> in_scene, in_capture;
    bool open_ended = false;  // Values much further from the scene's fit as well.
};

struct Cause {
    enum class Role {
        found,     // Part of the answer.
        rival,     // One of several that fit alike.
        runner_up  // Tried, and does not fit.
    };

    std::string name;  // A fault's, a capture mistake's, a wrong binding's or a pattern's.
    Role role = Role::runner_up;

    /// With a scene: 1 less the pixels still outside their bounds under this cause, over those outside
    /// without it, and at least 0. Causes found together share one figure. With no scene: how much of the
    /// cause's signature the capture shows, 0 to 1.
    double explained = 0;

    std::string symptom;
    std::string fix;
    std::vector<FittedValue> fitted;

    std::vector<std::string> subjects;  // What is at fault, by the shader's names, or as "layer N".
    std::string file;                   // For a cause that lies in a shader's code.
    int line = 0;
};

/// A cause that befalls one thing is no rival to the same on a group that holds it. Nor are two values of
/// one key.
bool is_same_cause(const Cause& a, const Cause& b);

/// Something that the failing pixels have in common and the passing ones lack.
struct Whereabouts {
    std::string text;  // Starts in lower case and has no full stop.

    struct Range {
        /// Of a frame or its probes; "NAME.0-2", the gap between two of those; or "shows NAME", the most that
        /// a texture moves an output.
        std::string channel;
        double low = 0, high = 0;
    };
    std::vector<Range> ranges;        // Those that the text names, if any.
    double failing = 0, passing = 0;  // The shares of those pixels, sky aside, that lie in all of the ranges.
};

/// How bright the meshes' bases are beside what they are compared with. The shares sum to 1; one that is
/// negative works against the others.
struct Darkness {
    std::string against;    // "the reference" or "the same meshes with the blend off".
    double brightness = 1;  // Ratio of mean lit luminance.
    double colour = 0, normal = 0, roughness = 0, occlusion = 0;
    double lighting = 0;  // What the capture's lit layer shows beyond those four: shadows, other lights.
};

struct Diagnosis {
    Finding finding = Finding::unexplained;
    std::string answer;         // One sentence, with the fix.
    std::vector<Cause> causes;  // Best first; empty for no_fault.
    std::vector<std::string> evidence;
    std::vector<Whereabouts> where;  // If no cause is proved.
    bool hint = false;               // It rests on a screenshot, and no bounds stand behind it.
    std::string deciding_capture;    // For ambiguous: what to capture or look at next.
    std::optional<Darkness> darkness;
    std::vector<std::string> warnings;
    std::vector<std::string> assumptions;
    std::optional<std::size_t> outside;  // With a scene: pixels outside the bounds of a correct shader.
};

/// For a capture whose reader found a gamma curve on the normals and undid it before they were diagnosed.
void add_undone_gamma(Diagnosis& diagnosis);

/// All that follows the answer, for people: evidence, darkness, runner-up, warnings, assumptions.
std::vector<std::string> diagnosis_details(const Diagnosis& diagnosis);

std::string diagnosis_text(const Diagnosis& diagnosis);

/// One object, as `diagnose --json` prints it: docs/reference/json.md.
std::string diagnosis_json(const Diagnosis& diagnosis);

}  // namespace gt
