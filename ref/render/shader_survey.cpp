#include "render/shader_survey.hpp"

#include <fmt/core.h>

#include <numeric>
#include "core/text.hpp"
#include "render/draw/survey.hpp"
#include "render/pipeline.hpp"
#include "render/tiles.hpp"

namespace gt {
namespace {

template <class Value>
void draw_for_survey(const Scene& scene, const Tolerances& tolerances, const RenderOptions& options,
                     Survey& survey) {
    if (user_passes(scene).empty()) return;
    Pipeline<Value> pipeline(scene, tolerances, options, {.survey = &survey});
    for_each_tile(pipeline.bins(), options, [&](std::size_t tile, std::span<const std::size_t> /*places*/) {
        if (survey.lines() != nullptr && survey.lines()->is_settled()) return;
        pipeline.shade(pipeline.cover(tile).fragments, [](auto, const auto&) {});
    });
}

}  // namespace

std::string Uncertainty::extent() const {
    if (pixels == 0) return in_pages ? "in the pages" : "at some vertices";
    return fmt::format("at {}, such as {},{}", counted(pixels, "pixel"), example.x, example.y);
}

std::vector<Uncertainty> find_uncertainties(const Scene& scene, const Tolerances& tolerances, double widest,
                                            const RenderOptions& options) {
    Survey survey(scene.camera, widest);
    draw_for_survey<Interval<double>>(scene, tolerances, options, survey);
    return survey.uncertainties();
}

double ShaderCost::mean_of(const Plane& counts) const {
    double pixels = 0;
    for (std::size_t i = 0; i < operations.size(); ++i) pixels += operations[i] > 0 || reads[i] > 0 ? 1 : 0;
    return std::accumulate(counts.begin(), counts.end(), 0.0) / std::max(pixels, 1.0);
}

ShaderCost shader_cost(const Scene& scene, const RenderOptions& options) {
    Survey survey(scene.camera, 0);
    draw_for_survey<double>(scene, {}, options, survey);
    return survey.cost();
}

std::vector<CodeLine> code_lines(const Scene& scene, const RenderOptions& options) {
    LineTally tally;
    Survey survey(scene.camera, 0, &tally);
    draw_for_survey<double>(scene, {}, options, survey);
    return tally.lines();
}

}  // namespace gt
