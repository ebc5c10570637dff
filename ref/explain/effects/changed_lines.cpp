#include "explain/effects/changed_lines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "core/text.hpp"
#include "shader/program/compare.hpp"
#include "shader/program/listing.hpp"

namespace gt {
namespace {

/// Each line of a stage's files, without the space around it.
class SourceLines {
public:
    explicit SourceLines(const ShaderModule& module) {
        for (const SourceFile& file : module.sources) {
            std::vector<std::string_view>& lines = files_[file.name];
            for (std::string_view rest = file.text; !rest.empty();)
                all_.insert(lines.emplace_back(trimmed(take_line(rest))));
        }
    }

    std::string_view at(const std::string& file, std::size_t line) const {
        const auto found = files_.find(file);
        return found != files_.end() && line - 1 < found->second.size() ? found->second[line - 1] : "";
    }

    bool has(std::string_view line) const { return all_.contains(line); }

    /// What stands here for a line of `other`: the nearest that starts alike, and that `other` lacks. May be
    /// empty.
    std::string_view counterpart(std::string_view text, std::int64_t line, const SourceLines& other) const {
        const std::string_view start = text.substr(0, std::min(text.find('='), text.find_first_of(" (", 6)));
        std::string_view best;
        std::optional<std::int64_t> nearest;
        for (const auto& [name, lines] : files_) {
            for (std::int64_t i = 0; i < std::ssize(lines); ++i) {
                if (!lines[i].starts_with(start) || other.has(lines[i]) ||
                    (nearest && *nearest <= std::abs(i + 1 - line)))
                    continue;
                nearest = std::abs(i + 1 - line);
                best = lines[i];
            }
        }
        return best;
    }

private:
    std::map<std::string, std::vector<std::string_view>> files_;
    std::set<std::string_view> all_;
};

/// The first instruction on each line that computes something of the side's own.
std::vector<const shader::Instruction*> novelties(const StageResult& side, const StageResult& other) {
    std::set<std::pair<std::uint32_t, std::uint32_t>> places;
    std::vector<const shader::Instruction*> found;
    for (const shader::Register r : first_novelties(side.program, other.program)) {
        const shader::Instruction& in = side.program.instructions[r];
        if (places.emplace(in.place.file, in.place.line).second) found.push_back(&in);
    }
    return found;
}

/// With the constants and uniforms that it takes.
std::string what_it_does(const shader::Program& program, const shader::Instruction& in) {
    std::string text = label_of(program, in);
    if (in.op == shader::Op::read) return text;
    for (const shader::Register from : operands_of(program, in)) {
        const shader::Instruction& operand = program.instructions[from];
        if (operand.op == shader::Op::constant) text += fmt::format(" {}", static_cast<float>(operand.value));
        if (operand.op == shader::Op::symbol) text += ' ' + program.symbols[operand.index];
    }
    return text;
}

constexpr std::size_t most_lines_told = 4, longest_line_told = 160;

/// Adds those of one side's novel lines that the other side's text lacks.
void add_edited_lines(const StageResult& side, const StageResult& other, bool is_new,
                      std::vector<PartChange>& changes) {
    const SourceLines own(side.stage.module);
    const SourceLines others(other.stage.module);
    for (const shader::Instruction* in : novelties(side, other)) {
        const std::string_view line = own.at(side.program.files[in->place.file], in->place.line);
        const std::string text(line.substr(0, longest_line_told));
        if (changes.size() == most_lines_told) return;
        if (line.empty() || others.has(line) || std::ranges::count(changes, text, &PartChange::old_value) > 0)
            continue;
        const std::string across(others.counterpart(line, in->place.line, own).substr(0, longest_line_told));
        changes.push_back({ChangeKind::program, side.stage.describe(in->place), is_new ? across : text,
                           is_new ? text : across});
    }
}

}  // namespace

std::vector<PartChange> changed_lines(const StageResult& before, const StageResult& after) {
    std::vector<PartChange> changes;
    add_edited_lines(after, before, true, changes);
    add_edited_lines(before, after, false, changes);
    if (!changes.empty()) return changes;

    // The text there is the same, so a macro, a constant or an argument changed.
    const auto was = novelties(before, after);
    const auto is = novelties(after, before);
    if (was.empty() && is.empty()) return changes;
    changes.push_back({ChangeKind::program,
                       is.empty() ? before.stage.describe(was[0]->place) : after.stage.describe(is[0]->place),
                       was.empty() ? "" : what_it_does(before.program, *was[0]),
                       is.empty() ? "" : what_it_does(after.program, *is[0])});
    if (changes[0].old_value == changes[0].new_value) changes[0].new_value += ", of other operands";
    return changes;
}

}  // namespace gt
