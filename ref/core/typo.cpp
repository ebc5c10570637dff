#include "core/typo.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "core/files.hpp"
#include "core/folder_entries.hpp"
#include "core/text.hpp"

namespace gt {

std::string_view likely_word(std::string_view word, std::span<const std::string_view> known) {
    const std::string_view nearest = nearest_word(word, known);
    const std::string a = lower_case(word);
    const std::string b = lower_case(nearest);
    const std::ptrdiff_t head = std::ranges::mismatch(a, b).in1 - a.begin();
    const std::ptrdiff_t tail =
        std::mismatch(a.rbegin(), a.rend() - head, b.rbegin(), b.rend() - head).first - a.rbegin();
    // Two letters in one place cover a swap, and a letter too many or too few.
    const std::ptrdiff_t differing = std::max(std::ssize(a), std::ssize(b)) - head - tail;
    return differing <= 2 && differing < head + tail ? nearest : std::string_view();
}

std::string absent_path_advice(const std::filesystem::path& path) {
    std::filesystem::path meant;
    std::error_code error;
    for (const std::filesystem::path& part : path) {
        if (exists(meant / part, error)) {
            meant /= part;
            continue;
        }
        const std::filesystem::path folder = meant.empty() ? "." : meant;
        std::vector<std::string> names;
        for (const auto& entry : entries_if_readable(folder)) names.push_back(to_utf8(entry.filename()));
        const std::vector<std::string_view> known(names.begin(), names.end());
        const std::string_view likely = likely_word(to_utf8(part), known);
        if (likely.empty()) {
            return fmt::format("check the path, since {} holds no {}",
                               meant.empty() ? "the current folder" : to_utf8(meant), to_utf8(part));
        }
        meant /= path_from_utf8(likely);
    }
    return meant == path ? "check the path" : fmt::format("did you mean {}?", to_utf8(meant));
}

}  // namespace gt
