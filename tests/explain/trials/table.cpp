#include "table.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gt::trials {

void Tally::add(const Diagnosis& diagnosis, bool showing, bool is_right, bool is_wrong) {
    const auto count = [&](bool condition) { return showing && condition ? 1 : 0; };
    add({1, count(true), count(is_right), count(diagnosis.finding == Finding::fault),
         count(diagnosis.finding == Finding::ambiguous), count(diagnosis.finding == Finding::unexplained),
         is_wrong ? 1 : 0});
}

void Tally::add(const Tally& other) {
    for (int Tally::*count : {&Tally::made, &Tally::shows, &Tally::right, &Tally::fault, &Tally::ambiguous,
                              &Tally::unexplained, &Tally::wrong}) {
        this->*count += other.*count;
    }
}

Tally& Table::operator[](const std::string& row) {
    const auto found = std::ranges::find(rows_, row, &std::pair<std::string, Tally>::first);
    return found != rows_.end() ? found->second : rows_.emplace_back(row, Tally()).second;
}

Tally Table::total() const {
    Tally sum;
    for (const auto& [name, tally] : rows_) sum.add(tally);
    return sum;
}

std::string Table::text(const std::string& heading) const {
    std::string text = fmt::format(
        "| {} | Captures | Shows | Right | `fault` | `ambiguous` | `unexplained` | Wrong `fault` |\n"
        "| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: |\n",
        heading);
    const auto add_row = [&](const std::string& name, const Tally& t) {
        text += fmt::format("| {} | {} | {} | {} | {} | {} | {} | {} |\n", name, t.made, t.shows, t.right,
                            t.fault, t.ambiguous, t.unexplained, t.wrong);
    };
    for (const auto& [name, tally] : rows_) add_row(name, tally);
    add_row("**All**", total());
    return text;
}

}  // namespace gt::trials
