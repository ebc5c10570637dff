#include "judge/trace_difference.hpp"

#include <gmock/gmock.h>

#include <cmath>

namespace gt::test {
namespace {

/// One assignment a line, in `main`.
std::vector<TraceValue> steps(const std::vector<std::pair<std::string, double>>& assignments) {
    std::vector<TraceValue> trace;
    for (const auto& [name, value] : assignments) {
        trace.push_back({.stage = "main", .name = name, .values = {value}});
        trace.back().line = static_cast<int>(trace.size());
    }
    return trace;
}

/// 0 if there is no difference.
int first_line(const std::vector<TraceValue>& before, const std::vector<TraceValue>& after) {
    const auto difference = first_difference(before, after);
    return difference ? difference->after.line : 0;
}

TEST(TraceDifference, NanAndRoundingAreNone) {
    EXPECT_EQ(first_line(steps({{"a", NAN}, {"b", 0.3}}), steps({{"a", NAN}, {"b", 0.1 + 0.2}})), 0);
    EXPECT_EQ(first_line(steps({{"a", NAN}}), steps({{"a", 1}})), 1);
    EXPECT_EQ(first_line(steps({{"a", INFINITY}}), steps({{"a", 1}})), 1);
}

TEST(TraceDifference, FindsOneTurnOfALoopUnderANewName) {
    EXPECT_EQ(first_line(steps({{"w", 1}, {"sum", 1}, {"w", 2}, {"sum", 3}}),
                         steps({{"k", 5}, {"sum", 5}, {"k", 2}, {"sum", 7}})),
              1);
}

TEST(TraceDifference, PassesOverNewVariablesAndASumInAnotherOrder) {
    EXPECT_EQ(first_line(steps({{"sum", 1}, {"sum", 3}, {"fog", 0.5}, {"out", 1.5}}),
                         steps({{"extra", 9}, {"sum", 2}, {"sum", 3}, {"fog", 0.6}, {"out", 1.8}})),
              4);
}

TEST(TraceDifference, PrefersAChangeToAnEarlierRounding) {
    EXPECT_EQ(first_line(steps({{"a", 1}, {"b", 2}}), steps({{"a", 1.000001}, {"b", 3}})), 2);
    EXPECT_EQ(first_line(steps({{"a", 1}, {"b", 2}}), steps({{"a", 1.000001}, {"b", 2}})), 1);
}

}  // namespace
}  // namespace gt::test
