#include "judge/trace_difference.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

namespace gt {
namespace {

using Trace = std::span<const TraceValue>;

/// `tolerance` is a share of the greater value or, near 0 where terms have cancelled, of 0.01.
bool agree(const TraceValue& a, const TraceValue& b, double tolerance) {
    return std::ranges::equal(a.values, b.values, [&](double x, double y) {
        if (x == y || (std::isnan(x) && std::isnan(y))) return true;
        const double gap = std::abs(x - y);
        return std::isfinite(gap) && gap <= tolerance * std::max({std::abs(x), std::abs(y), 0.01});
    });
}

/// How many steps from the start the two take alike, but for new names.
std::size_t steps_in_common(Trace before, Trace after) {
    std::set<std::string_view> old_names;
    for (const TraceValue& value : before) old_names.insert(value.name);
    std::map<std::string_view, std::string_view> renamed;
    std::size_t i = 0;
    for (; i < std::min(before.size(), after.size()); ++i) {
        const std::string_view was = before[i].name;
        const std::string_view is = after[i].name;
        if (before[i].values.size() != after[i].values.size()) break;
        if (was != is && (old_names.contains(is) || renamed.try_emplace(is, was).first->second != was)) break;
    }
    return i;
}

/// A variable's values in order, by its stage and name. An empty stage stands for all.
using Histories = std::map<std::pair<std::string_view, std::string_view>, std::vector<const TraceValue*>>;

Histories histories_of(Trace trace) {
    Histories histories;
    for (const TraceValue& value : trace) {
        histories[{value.stage, value.name}].push_back(&value);
        if (value.line > 0) histories[{"", value.name}].push_back(&value);
    }
    return histories;
}

/// A variable counts only if it ends up different: a sum taken in another order differs only on the way. Its
/// place is its first value that it never had before, or else its last.
std::optional<TraceDifference> first_by_name(Trace before, Trace after, double tolerance) {
    const Histories old = histories_of(before);
    const TraceValue* earliest = nullptr;
    const TraceValue* counterpart = nullptr;
    for (const auto& [key, now] : histories_of(after)) {
        if (key.first.empty()) continue;
        auto found = old.find(key);
        if (found == old.end()) found = old.find({"", key.second});  // It has moved to another function.
        if (found == old.end()) continue;
        const std::vector<const TraceValue*>& then = found->second;
        if (now.back()->values.size() != then.back()->values.size() ||
            agree(*now.back(), *then.back(), tolerance))
            continue;
        const auto is_known = [&](const TraceValue* value) {
            return std::ranges::any_of(then,
                                       [&](const TraceValue* was) { return agree(*was, *value, tolerance); });
        };
        const auto step = std::find_if_not(now.begin(), now.end() - 1, is_known);
        if (earliest != nullptr && earliest < *step) continue;
        earliest = *step;
        const auto index = static_cast<std::size_t>(step - now.begin());
        counterpart = index + 1 < std::min(now.size(), then.size()) ? then[index] : then.back();
    }
    if (earliest == nullptr) return std::nullopt;
    return TraceDifference{*counterpart, *earliest};
}

}  // namespace

std::optional<TraceDifference> first_difference(Trace before, Trace after) {
    const bool same_steps = before.size() == after.size() && steps_in_common(before, after) == after.size();
    // A literal written another way moves values by a few of float32's steps, so look past that first.
    for (const double tolerance : {0x1p-16, 0x1p-23}) {
        for (std::size_t i = 0; same_steps && i < after.size(); ++i) {
            if (!agree(before[i], after[i], tolerance)) return TraceDifference{before[i], after[i]};
        }
        if (auto difference = first_by_name(before, after, tolerance)) return difference;
    }
    return std::nullopt;
}

}  // namespace gt
