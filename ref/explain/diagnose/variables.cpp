#include "explain/diagnose/variables.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/text.hpp"
#include "render/shader_survey.hpp"

namespace gt {
namespace {

/// The line that leaves the most of these pixels undefined.
std::optional<Uncertainty> uncertainty_over(const Inquiry& inquiry, const Scene& scene,
                                            const std::vector<Pixel>& lost) {
    std::optional<Uncertainty> best;
    std::ptrdiff_t most = 0;
    for (Uncertainty& unsure : find_uncertainties(scene, inquiry.tolerances, 1, {.simd = inquiry.simd})) {
        if (unsure.kind != Uncertainty::Kind::not_finite && unsure.kind != Uncertainty::Kind::undefined)
            continue;
        const std::ptrdiff_t count =
            unsure.marked.empty() ? 1 : std::ranges::count_if(lost, [&](Pixel p) -> bool {
                return unsure.marked[inquiry.capture.index(p.x, p.y)];
            });
        if (count <= most) continue;
        most = count;
        best = std::move(unsure);
    }
    return best;
}

}  // namespace

Variables::Variables(const Inquiry& inquiry) {
    constexpr std::size_t most_variables = 300;
    constexpr std::size_t most_components = 8;

    for (const Pixel pixel : inquiry.spread(true, 3)) {
        for (const TraceValue& value : trace_pixel(inquiry.scene, pixel)) {
            if (value.line > 0 && value.values.size() <= most_components && by_probe.size() < most_variables)
                by_probe.emplace(fmt::format("{}:{}", value.name, value.line), value);
        }
    }
}

std::string source_place(const std::string& file, int line) {
    return fmt::format("{}:{}", file.substr(file.find_last_of("/\\") + 1), line);
}

std::optional<Cause> find_not_finite(const Inquiry& inquiry, const Scene& scene) {
    const Image& capture = inquiry.capture;
    const Channel* fade = inquiry.reference.find("fade");
    std::vector<Pixel> lost;
    std::array<std::size_t, 3> zones{};  // The terrain; meshes where they read the pages; the rest.
    for (int y = 0; y < capture.height; ++y) {
        for (int x = 0; x < capture.width; ++x) {
            const std::size_t i = capture.index(x, y);
            const float object = inquiry.reference.channels[0].values[i];
            const auto is_lost = [&](const Channel& c) { return !std::isfinite(c.values[i]); };
            if ((object == sky_object && !inquiry.fails(i)) ||
                std::ranges::none_of(capture.channels, is_lost))
                continue;
            lost.push_back({x, y});
            const bool in_band = fade != nullptr && fade->values[i] > 0;
            ++zones[object == terrain_object ? 0 : 2 - static_cast<int>(in_band)];
        }
    }
    if (lost.empty()) return std::nullopt;
    const auto [left, right] = std::ranges::minmax(lost, {}, &Pixel::x);
    Cause cause{.name = "not-finite",
                .explained = min(1.0, static_cast<double>(lost.size()) /
                                          max(static_cast<double>(inquiry.verdict.outside), 1.0)),
                .symptom = fmt::format("the capture holds NaN or infinity in {} from {},{} to {},{}",
                                       counted(std::ssize(lost), "pixel"), left.x, lost.front().y, right.x,
                                       lost.back().y),
                .fix = "look for a root or a power of a negative, a division by 0 or a Normalize of 0"};
    if (zones[1] + zones[2] == 0) cause.symptom += ", on the terrain";
    if (zones[0] == 0) cause.symptom += zones[2] == 0 ? ", in the fade band of meshes" : ", on meshes";
    const bool reaches_band = zones[1] > 0 || inquiry.groups.failing(Zone::band) > 0;
    if (!scene.volumes.empty() && reaches_band && zones[0] > 0) {
        cause.symptom += ", and the meshes' bases get it from the landscape, through the pages";
        cause.fix += " in the landscape's page writer";
    } else if (!scene.volumes.empty() && zones[1] > 0) {
        cause.symptom +=
            " that read the RVT, so it came through the pages unless their own material makes it";
        cause.fix += ", first in the landscape's page writer";
    }
    if (const auto unsure = uncertainty_over(inquiry, scene, lost)) {
        cause.symptom += fmt::format(", which {} can produce ({})", source_place(unsure->file, unsure->line),
                                     unsure->what);
        cause.fix = unsure->advice;
        cause.file = unsure->file;
        cause.line = unsure->line;
    } else if (std::ranges::any_of(trace_pixel(scene, lost.front()),
                                   [](const TraceValue& v) { return v.line > 0; })) {
        cause.symptom += ", which no line of the shader can produce there with the scene's bindings";
    }
    return cause;
}

}  // namespace gt
