#include "explain/diagnose/wording.hpp"

#include <fmt/core.h>

namespace gt {

std::string number_list(std::span<const double> numbers, int digits) {
    std::string text;
    for (const double number : numbers) {
        text += fmt::format("{}{:.{}g}", text.empty() ? "" : ", ", number + 0.0, digits);  // No "-0".
    }
    return numbers.size() == 1 ? text : "(" + text + ")";
}

std::string share_text(double share) {
    if (share > 0 && share < 0.01) return "under 1%";
    if (share > 0.99 && share < 1) return "over 99%";
    return fmt::format("{:.0f}%", 100 * share);
}

std::string as_sentence(std::string text) {
    if (!text.empty() && text[0] >= 'a' && text[0] <= 'z') text[0] = static_cast<char>(text[0] - 'a' + 'A');
    return text + ".";
}

std::string found_clause(const std::vector<Cause>& causes) {
    std::string text;
    for (const Cause& cause : causes) {
        if (cause.role != Cause::Role::found) continue;
        text += fmt::format("{}{}: {}", text.empty() ? "" : "; also, ", cause.symptom, cause.fix);
    }
    return text;
}

std::string cause_title(const Cause& cause) {
    return cause.subjects.empty() ? cause.name
                                  : fmt::format("{} ({})", cause.name, word_list(cause.subjects));
}

std::vector<std::string> names_with_role(const std::vector<Cause>& causes, Cause::Role role) {
    std::vector<std::string> names;
    for (const Cause& cause : causes) {
        if (cause.role == role) names.push_back(cause.name);
    }
    return names;
}

}  // namespace gt
