#include "render/draw/line_tally.hpp"

#include <utility>

namespace gt {

std::function<void(shader::Place)> LineTally::watch(const ShaderModule& module,
                                                    const shader::Program& program) {
    const std::scoped_lock lock(mutex_);
    std::map<std::pair<std::uint32_t, std::uint32_t>, Entry*> own;
    const std::map<int, NodeLine>& nodes = module.sources.at(0).nodes;
    for (const auto [file, line] : program.lines) {
        // Of a graph's translation, only the lines that stand for its nodes are the user's.
        const auto node = nodes.find(static_cast<int>(line));
        if (!nodes.empty() && (node == nodes.end() || node->second.node.empty())) continue;
        Entry& entry = entries_[{program.files[file], static_cast<int>(line)}];
        if (!nodes.empty()) entry.node = node->second.node;
        own[{file, line}] = &entry;
    }
    for (const shader::Instruction& instruction : program.instructions) {
        const auto entry = own.find({instruction.place.file, instruction.place.line});
        if (instruction.op == shader::Op::note && entry != own.end() &&
            !std::exchange(entry->second->awaited, true))
            ++awaited_;
    }
    return [this, own = std::move(own)](shader::Place place) {
        const auto entry = own.find({place.file, place.line});
        if (entry != own.end() && !entry->second->ran && !entry->second->ran.exchange(true)) --awaited_;
    };
}

std::vector<CodeLine> LineTally::lines() const {
    std::vector<CodeLine> all;
    all.reserve(entries_.size());
    for (const auto& [place, entry] : entries_)
        all.push_back({place.first, place.second, entry.node, entry.ran});
    return all;
}

}  // namespace gt
