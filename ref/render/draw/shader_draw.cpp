#include "render/draw/shader_draw.hpp"

#include <algorithm>

#include "render/draw/survey.hpp"
#include "scene/api_rules.hpp"
#include "scene/scene_values.hpp"

namespace gt {

ShaderDraw::ShaderDraw(DrawContext context, const Draw& draw, const ShaderPass& pass,
                       std::vector<Output> outputs, bool on_pages)
    : context_(std::move(context)),
      pass_(pass),
      bindings_(bindings_of(*context_.scene, pass)),
      rows_run_up_(rules_of(pass.pixel->api).rows_run_up && !on_pages),
      on_pages_(on_pages),
      outputs_(std::move(outputs)),
      vertices_(context_, draw, pass, bindings_),
      pixels_(context_, *pass.pixel, bindings_, lowering(context_.bounds), context_.inner) {
    if (context_.bounds && context_.survey != nullptr)
        exact_.emplace(context_, *pass.pixel, bindings_, lowering(false));
    if (!pixels_.program().may_discard) return;
    discards_.emplace(context_, *pass.pixel, bindings_,
                      shader::LowerOptions{.wanted = {{shader::Wanted::Kind::discarded}},
                                           .for_bounds = context_.bounds,
                                           .rows_run_up = rows_run_up_});
}

shader::LowerOptions ShaderDraw::lowering(bool for_bounds) const {
    shader::LowerOptions options{
        .for_bounds = for_bounds, .traced = context_.traced && !on_pages_, .rows_run_up = rows_run_up_};
    for (const Output& output : outputs_) options.wanted.push_back(output.wanted);
    return options;
}

std::size_t ShaderDraw::rows() const {
    std::size_t count = 0;
    for (const Output& output : outputs_) {
        for (const std::size_t row : output.rows) count = row == no_row ? count : std::max(count, row + 1);
    }
    return count;
}

void ShaderDraw::shade(const Patch& patch, std::span<const Fragment> fragments, Shaded& shaded,
                       const Step& begin, const Step& end, Recorder* recorder) const {
    std::vector<std::size_t> rows;
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
        for (std::size_t c = 0; c < size_of(i); ++c)
            rows.push_back(c < outputs_[i].rows.size() ? outputs_[i].rows[c] : no_row);
    }
    pixels_.worker().evaluation.trace = nullptr;
    if (recorder != nullptr && context_.traced) {
        pixels_.worker().evaluation.trace = [&](const shader::Note& note, shader::Place place,
                                                std::span<const double> values) {
            constexpr std::array<std::string_view, 3> kinds{"variable", "texture", "branch"};
            recorder->stage(pass_.name.empty() ? note.function : pass_.name + ": " + note.function);
            recorder->locate(pixels_.program().files[place.file], static_cast<int>(place.line),
                             kinds[static_cast<std::size_t>(note.kind)]);
            recorder->record(note.name, values, {});
        };
    }

    Quads quads(context_, pass_, vertices_, patch, fragments, rows_run_up_);
    for (std::span<const Fragment> batch = quads.next(); !batch.empty(); batch = quads.next()) {
        begin(batch);
        const shader::Outcome& outcome = quads.load(pixels_).run();
        for (std::size_t i = 0; i < rows.size(); ++i) {
            if (rows[i] == no_row) continue;
            std::copy_n(outcome.results[i].low.begin(), batch.size(), shaded.low[rows[i]].begin());
            if (context_.bounds)
                std::copy_n(outcome.results[i].high.begin(), batch.size(), shaded.high[rows[i]].begin());
        }
        for (std::size_t i = 0; i < outcome.inner.size(); ++i) {
            if (rows[i] == no_row) continue;
            std::copy_n(outcome.inner[i].low.begin(), batch.size(), shaded.inner->low[rows[i]].begin());
            std::copy_n(outcome.inner[i].high.begin(), batch.size(), shaded.inner->high[rows[i]].begin());
        }
        if (exact_) {
            context_.survey->add_uncertainties(pixels_, rows, quads.load(*exact_).run(), batch, on_pages_);
        } else if (context_.survey != nullptr && !on_pages_) {
            context_.survey->add_cost(outcome, batch);
        }
        end(batch);
    }
}

void ShaderDraw::find_discarded(const Patch& patch, std::span<const Fragment> fragments,
                                const std::function<void(const Fragment&, bool)>& visit) const {
    Quads quads(context_, pass_, vertices_, patch, fragments, rows_run_up_);
    for (std::span<const Fragment> batch = quads.next(); !batch.empty(); batch = quads.next()) {
        const shader::ResultRows& discarded = quads.load(*discards_).run().results[0];
        for (std::size_t i = 0; i < batch.size(); ++i) {
            if ((context_.bounds ? discarded.high[i] : discarded.low[i]) > 0)
                visit(batch[i], discarded.low[i] > 0);
        }
    }
}

}  // namespace gt
