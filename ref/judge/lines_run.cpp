#include "judge/lines_run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"

namespace gt {
namespace {

/// "FILE:8", or "FILE:11-13" for lines with none between them that ran; or a graph's nodes.
std::vector<std::string> stretches_not_run(std::span<const CodeLine> lines) {
    std::vector<std::string> stretches;
    for (auto first = lines.begin();
         (first = std::ranges::find(first, lines.end(), false, &CodeLine::ran)) != lines.end();) {
        const auto end = std::find_if(first + 1, lines.end(), [&](const CodeLine& next) {
            return next.ran || next.file != first->file || next.node != first->node;
        });
        const std::string last = end - first > 1 ? fmt::format("-{}", end[-1].line) : "";
        stretches.push_back(first->node.empty() ? fmt::format("{}:{}{}", first->file, first->line, last)
                                                : first->node);
        first = end;
    }
    return stretches;
}

}  // namespace

std::string lines_run_text(std::span<const CodeLine> lines) {
    constexpr std::size_t most_named = 40;
    if (lines.empty()) return {};
    const auto ran = std::ranges::count(lines, true, &CodeLine::ran);
    std::string share = fmt::format("{}% of the shader's code ran ({} of {})", 100 * ran / std::ssize(lines),
                                    grouped(ran), counted(std::ssize(lines), "line"));
    const std::vector<std::string> stretches = stretches_not_run(lines);
    if (stretches.empty()) return share;
    const auto named = std::span(stretches).first(std::min(stretches.size(), most_named));
    return fmt::format(
        "{}. No pixel ran {}{}, so a fault there would pass", share, fmt::join(named, ", "),
        named.size() < stretches.size() ? fmt::format(" and {} more", stretches.size() - named.size()) : "");
}

}  // namespace gt
