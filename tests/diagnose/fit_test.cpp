#include "diagnose/fit.hpp"

#include <gmock/gmock.h>

namespace gt {
namespace {

/// y = x / a + b at twenty points, with one wild one, in thousandths.
std::vector<double> line_residuals(const std::vector<double>& p, double slope) {
    std::vector<double> residuals;
    for (int x = 0; x < 20; ++x)
        residuals.push_back(1000 * (x / p[0] + p[1] - (x * slope + 2) + (x == 7 ? 0.05 : 0)));
    return residuals;
}

TEST(FitParameters, FindsEachGroupsRoundValueAndLeavesTheRestAlone) {
    const GroupValues found =
        fit_parameters({{.positive = true}, {}}, {{10, 2}, {10, 2}}, [](const GroupValues& values) {
            return GroupValues{line_residuals(values[0], 1 / 2.5), line_residuals(values[1], 1 / 37.0)};
        });
    EXPECT_EQ(found, (GroupValues{{2.5, 2}, {37, 2}}));
}

TEST(FitParameters, KeepsAParameterThatChangesNothing) {
    const GroupValues start{{0.123456}};
    EXPECT_EQ(fit_parameters({{.scan = {1}}}, start,
                             [](const GroupValues&) {
                                 return GroupValues{{3, -4}};
                             }),
              start);
}

}  // namespace
}  // namespace gt
