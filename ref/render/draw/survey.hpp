#pragma once

#include <map>
#include <mutex>

#include "render/draw/line_tally.hpp"
#include "render/draw/stage.hpp"
#include "render/raster/cover.hpp"
#include "render/shader_survey.hpp"

namespace gt {

/// Watches users' shaders run, from any thread: what their bounds leave in doubt, or what their exact values
/// cost.
class Survey {
public:
    Survey(const Camera& camera, double widest, LineTally* lines = nullptr);

    /// Null unless that is what the survey is for.
    LineTally* lines() const { return lines_; }

    /// The stage's worker holds the batch, and is run again. `rows` says which of its results are drawn.
    void add_uncertainties(const Stage& stage, std::span<const std::size_t> rows,
                           const shader::Outcome& exact, std::span<const Fragment> batch, bool on_pages);
    void add_vertices(const Stage& stage, std::size_t count);
    void add_cost(const shader::Outcome& outcome, std::span<const Fragment> batch);

    /// The most pixels first.
    std::vector<Uncertainty> uncertainties();
    ShaderCost cost() { return std::move(cost_); }

private:
    struct Finding {
        shader::Register cause;
        bool undefined;
        std::size_t result, lane;
    };
    static std::vector<Finding> findings(const Stage& stage, std::size_t lanes, double widest);
    Uncertainty& uncertainty_for(const shader::Program& program, const Finding& finding, bool not_finite);

    void blame_makers();

    /// Where an undefined result was found, and whether it only came in from an earlier stage or pass.
    struct Origin {
        const shader::Program* program;
        bool handed_on;
    };

    Pixel size_;
    double widest_;
    LineTally* lines_;
    std::mutex mutex_;
    std::map<std::tuple<std::string, int, Uncertainty::Kind, std::string>, Uncertainty> uncertainties_;
    std::map<const Uncertainty*, Origin> origins_;
    ShaderCost cost_;
};

}  // namespace gt
