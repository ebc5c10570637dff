#include "unreal/translate/listing.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"

namespace gt::unreal {

void Listing::add(std::string_view text, const NodeLine& node) {
    text_ += text;
    text_ += '\n';
    for (auto left = std::ranges::count(text, '\n'); left >= 0; --left) {
        ++lines_;
        if (!node.stage.empty()) nodes_[lines_] = node;
    }
}

void Listing::append(const Listing& other) {
    text_ += other.text_;
    for (const auto& [line, node] : other.nodes_) nodes_[lines_ + line] = node;
    lines_ += other.lines_;
}

std::string Names::take(const std::string& name, std::string_view separator) {
    int& uses = taken_[lower_case(name)];
    if (uses++ == 0) return name;
    for (;; ++uses) {
        std::string numbered = fmt::format("{}{}{}", name, separator, uses);
        if (taken_.emplace(lower_case(numbered), 1).second) return numbered;
    }
}

}  // namespace gt::unreal
