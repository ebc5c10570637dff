#include "render/draw/survey.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "render/draw/uncertainty_wording.hpp"

namespace gt {
namespace {

bool is_handed_on(const shader::Program& program, shader::Register cause) {
    const shader::Instruction& instruction = program.instructions[cause];
    if (instruction.op != shader::Op::channel) return instruction.op == shader::Op::input;
    const shader::Read& read = program.reads[program.instructions[instruction.operands[0]].index];
    return program.textures[read.texture].binding.slices.empty();
}

}  // namespace

Survey::Survey(const Camera& camera, double widest, LineTally* lines)
    : size_{camera.width, camera.height}, widest_(widest), lines_(lines) {}

/// A value holds one cause, so the batch is run until no run brings out another.
std::vector<Survey::Finding> Survey::findings(const Stage& stage, std::size_t lanes, double widest) {
    Stage::Worker& worker = stage.worker();
    std::vector<Finding> found;
    std::vector<shader::Register> known;
    for (bool first = true, more = true; more; first = false) {
        const std::vector<shader::Register> earlier = known;
        worker.evaluation.known_causes = earlier;
        const shader::Outcome& outcome = worker.run();
        worker.evaluation.known_causes = {};
        for (std::size_t result = 0; result < outcome.results.size(); ++result) {
            const shader::ResultRows& rows = outcome.results[result];
            for (std::size_t lane = 0; lane < lanes; ++lane) {
                const double half_width = 0.5 * (rows.high[lane] - rows.low[lane]);
                const bool undefined = !std::isfinite(half_width);
                if (undefined || (first && half_width > widest))
                    found.push_back({rows.cause[lane], undefined, result, lane});
                if (undefined && std::ranges::count(known, rows.cause[lane]) == 0)
                    known.push_back(rows.cause[lane]);
            }
        }
        more = known.size() > earlier.size();
    }
    return found;
}

Uncertainty& Survey::uncertainty_for(const shader::Program& program, const Finding& finding,
                                     bool not_finite) {
    Uncertainty unsure = describe_uncertainty(program, finding.cause, finding.undefined);
    if (not_finite && unsure.kind == Uncertainty::Kind::undefined)
        unsure.kind = Uncertainty::Kind::not_finite;
    Uncertainty& kept =
        uncertainties_.try_emplace({unsure.file, unsure.line, unsure.kind, unsure.what}, unsure)
            .first->second;
    if (finding.undefined)
        origins_.try_emplace(&kept, Origin{&program, is_handed_on(program, finding.cause)});
    return kept;
}

/// A line that only reads an undefined value gives its pixels to a line of another stage that makes one.
void Survey::blame_makers() {
    const auto origin_of = [&](const Uncertainty& unsure) {
        const auto found = origins_.find(&unsure);
        return found != origins_.end() ? found->second : Origin{nullptr, false};
    };
    std::erase_if(uncertainties_, [&](const auto& entry) {
        const Uncertainty& reader = entry.second;
        if (!origin_of(reader).handed_on) return false;
        const auto maker = std::ranges::find_if(uncertainties_, [&](const auto& other) {
            const auto [program, handed_on] = origin_of(other.second);
            return program != nullptr && program != origin_of(reader).program && !handed_on;
        });
        if (maker == uncertainties_.end()) return false;
        std::vector<bool>& marked = maker->second.marked;
        marked.resize(std::max(marked.size(), reader.marked.size()));
        for (std::size_t i = 0; i < reader.marked.size(); ++i) marked[i] = marked[i] || reader.marked[i];
        maker->second.kind = std::min(maker->second.kind, reader.kind);
        return true;
    });
}

void Survey::add_uncertainties(const Stage& stage, std::span<const std::size_t> rows,
                               const shader::Outcome& exact, std::span<const Fragment> batch, bool on_pages) {
    const std::vector<Finding> found = findings(stage, batch.size(), widest_);
    const std::scoped_lock lock(mutex_);
    std::map<std::tuple<shader::Register, bool, bool>, Uncertainty*> seen;
    for (const Finding& finding : found) {
        if (rows[finding.result] == ~std::size_t{0}) continue;
        const bool not_finite =
            !std::isfinite(static_cast<float>(exact.results[finding.result].low[finding.lane]));
        Uncertainty*& unsure = seen[{finding.cause, finding.undefined, not_finite}];
        if (unsure == nullptr) unsure = &uncertainty_for(stage.program(), finding, not_finite);
        if (on_pages) {
            unsure->in_pages = true;
            continue;
        }
        const Fragment& pixel = batch[finding.lane];
        unsure->marked.resize(static_cast<std::size_t>(size_.x) * size_.y);
        unsure->marked[static_cast<std::size_t>(pixel.y) * size_.x + pixel.x] = true;
    }
}

void Survey::add_vertices(const Stage& stage, std::size_t count) {
    if (!stage.gives_bounds()) return;
    const std::vector<Finding> found = findings(stage, count, std::numeric_limits<double>::infinity());
    const std::scoped_lock lock(mutex_);
    for (const Finding& finding : found) uncertainty_for(stage.program(), finding, false).in_vertices = true;
}

void Survey::add_cost(const shader::Outcome& outcome, std::span<const Fragment> batch) {
    if (lines_ != nullptr) return;  // A tally of lines has no use for two planes of the frame's size.
    const std::scoped_lock lock(mutex_);
    if (cost_.reads.empty())
        cost_.reads = cost_.operations = Plane(static_cast<std::size_t>(size_.x) * size_.y, 0.0F);
    for (std::size_t lane = 0; lane < batch.size(); ++lane) {
        const std::size_t at = static_cast<std::size_t>(batch[lane].y) * size_.x + batch[lane].x;
        cost_.reads[at] += static_cast<float>(outcome.reads[lane]);
        cost_.operations[at] += static_cast<float>(outcome.operations[lane]);
    }
}

std::vector<Uncertainty> Survey::uncertainties() {
    blame_makers();
    std::vector<Uncertainty> all;
    for (auto& [key, unsure] : uncertainties_) {
        unsure.pixels = std::count(unsure.marked.begin(), unsure.marked.end(), true);
        // The middle one is more likely to lie inside the area than the first.
        std::int64_t before = unsure.pixels / 2;
        for (std::size_t i = 0; i < unsure.marked.size() && before >= 0; ++i) {
            if (unsure.marked[i] && before-- == 0)
                unsure.example = {static_cast<int>(i % size_.x), static_cast<int>(i / size_.x)};
        }
        all.push_back(std::move(unsure));
    }
    std::ranges::stable_sort(all, std::greater{}, &Uncertainty::pixels);
    return all;
}

}  // namespace gt
