#include "explain/diagnose/fit.hpp"

#include <gmock/gmock.h>

#include <algorithm>

namespace gt {
namespace {

/// y = x / a + b at twenty points, with one wild one, in thousandths.
std::vector<double> line_residuals(const std::vector<double>& p, double slope) {
    std::vector<double> residuals;
    for (int x = 0; x < 20; ++x)
        residuals.push_back(1000 * (x / p[0] + p[1] - (x * slope + 2) + (x == 7 ? 0.05 : 0)));
    return residuals;
}

/// The bounds are one unit either side, and the wild point is beyond mending.
FitModel model_of(const std::function<GroupValues(const GroupValues&)>& residuals) {
    return {residuals, [=](const GroupValues& values) {
                std::vector<double> outside;
                for (const std::vector<double>& group : residuals(values)) {
                    outside.push_back(static_cast<double>(
                        std::ranges::count_if(group, [](double r) { return r * r > 1; })));
                }
                return outside;
            }};
}

TEST(FitParameters, FindsEachGroupsRoundValueAndLeavesTheRestAlone) {
    const FitModel model = model_of([](const GroupValues& values) {
        return GroupValues{line_residuals(values[0], 1 / 2.5), line_residuals(values[1], 1 / 37.0)};
    });
    EXPECT_EQ(fit_parameters({{.positive = true}, {}}, {{10, 2}, {10, 2}}, model),
              (GroupValues{{2.5, 2}, {37, 2}}));
}

TEST(FitParameters, ASlightChangeCountsAloneButNotBesideALargeOne) {
    const FitModel model = model_of([](const GroupValues& values) {
        return GroupValues{{1000 * (values[0][0] - 5), 1000 * (values[0][1] - 1.01)}};
    });
    EXPECT_EQ(fit_parameters({{}, {}}, {{5, 1}}, model), (GroupValues{{5, 1.01}}));
    EXPECT_EQ(fit_parameters({{}, {}}, {{2, 1}}, model), (GroupValues{{5, 1}}));
}

TEST(FitParameters, KeepsAValueThatTheBoundsAllow) {
    const GroupValues start{{0.123456}};
    const FitModel model =
        model_of([](const GroupValues& values) { return GroupValues{{values[0][0] - 0.9}}; });
    EXPECT_EQ(fit_parameters({{.scan = {1}}}, start, model), start);
}

}  // namespace
}  // namespace gt
