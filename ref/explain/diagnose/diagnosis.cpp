#include "explain/diagnose/diagnosis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "explain/diagnose/advice.hpp"
#include "explain/diagnose/wording.hpp"

namespace gt {
namespace {

std::string darkness_line(const Darkness& darkness) {
    const std::array<std::pair<const char*, double>, 5> shares{{{"colour", darkness.colour},
                                                                {"normal", darkness.normal},
                                                                {"roughness", darkness.roughness},
                                                                {"occlusion", darkness.occlusion},
                                                                {"other lighting", darkness.lighting}}};
    // Shares of a small difference between large opposite effects would run to hundreds of per cent.
    const bool opposed = std::ranges::any_of(shares, [](const auto& entry) { return entry.second < -0.2; });
    std::vector<std::string> parts;
    for (const auto& [name, share] : shares) {
        parts.push_back(
            opposed ? fmt::format("{} {:+}", name, std::lround(100 * share * (darkness.brightness - 1)))
                    : fmt::format("{} {}%", name, std::lround(100 * share)));
    }
    return fmt::format("The base is {:.0f}% as bright as {}. {}: {}.", 100 * darkness.brightness,
                       darkness.against, opposed ? "In percentage points" : "Shares of the difference",
                       word_list(parts));
}

}  // namespace

std::string_view finding_name(Finding finding) {
    constexpr std::array<std::string_view, 5> names{"fault", "no-fault", "ambiguous", "unexplained",
                                                    "inconclusive"};
    return names[static_cast<std::size_t>(finding)];
}

bool is_same_cause(const Cause& a, const Cause& b) {
    const auto kind = [](const Cause& cause) -> const std::string& {
        return cause.fitted.empty() || !cause.subjects.empty() ? cause.name : cause.fitted[0].key;
    };
    const auto holds = [](const Cause& group, const Cause& part) {
        return std::ranges::all_of(
            part.subjects, [&](const std::string& s) { return std::ranges::count(group.subjects, s) > 0; });
    };
    return kind(a) == kind(b) && (holds(a, b) || holds(b, a));
}

void add_undone_gamma(Diagnosis& diagnosis) {
    Cause cause = cause_of(Slip::gamma_encoded);
    std::vector<Cause>& causes = diagnosis.causes;
    diagnosis.evidence.emplace_back(
        "The normals are of unit length only once a gamma curve is undone, as it was here.");
    if (std::ranges::count(names_with_role(causes, Cause::Role::found), cause.name) > 0) return;
    if (diagnosis.finding == Finding::no_fault) {
        diagnosis.evidence.push_back("With that done: " + diagnosis.answer);
        diagnosis.finding = Finding::fault;
    }
    std::erase_if(causes, [&](const Cause& other) { return other.name == cause.name; });
    cause.role = Cause::Role::found;
    cause.explained = causes.empty() ? 1 : causes.front().explained;
    causes.insert(std::ranges::find_if(causes, [&](const Cause& other) { return other.role != cause.role; }),
                  cause);
    if (diagnosis.finding == Finding::fault) diagnosis.answer = as_sentence(found_clause(causes));
}

std::vector<std::string> diagnosis_details(const Diagnosis& diagnosis) {
    std::vector<std::string> lines = diagnosis.evidence;
    for (const Whereabouts& where : diagnosis.where) lines.push_back("Where: " + where.text + ".");
    if (diagnosis.darkness) lines.push_back(darkness_line(*diagnosis.darkness));
    for (const Cause& cause : diagnosis.causes) {
        if (cause.role != Cause::Role::rival) continue;
        lines.push_back(fmt::format("If it is {} ({}): {}.", cause.name, cause.symptom, cause.fix));
    }
    const auto runner_up = std::ranges::find(diagnosis.causes, Cause::Role::runner_up, &Cause::role);
    if (runner_up != diagnosis.causes.end() &&
        (runner_up != diagnosis.causes.begin() || runner_up->explained > 0)) {
        lines.push_back(fmt::format("{}: {}, which explains {}.",
                                    runner_up == diagnosis.causes.begin() ? "Closest" : "Runner-up",
                                    cause_title(*runner_up), share_text(runner_up->explained)));
    }
    for (const std::string& warning : diagnosis.warnings) lines.push_back("Warning: " + warning);
    for (const std::string& assumption : diagnosis.assumptions) lines.push_back("Assumed: " + assumption);
    return lines;
}

std::string diagnosis_text(const Diagnosis& diagnosis) {
    std::string text = fmt::format("{}: {}\n", finding_name(diagnosis.finding), diagnosis.answer);
    for (const std::string& line : diagnosis_details(diagnosis)) text += "  " + line + "\n";
    return text;
}

}  // namespace gt
