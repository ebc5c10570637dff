#include <gmock/gmock.h>

#include <limits>

#include "app/report/parts_report.hpp"
#include "core/json.hpp"

namespace gt {
namespace {

using testing::HasSubstr;
using testing::Not;

PartsDiff three_techniques() {
    return {.old_file = "old.fx",
            .new_file = "new.fx",
            .noun = "technique",
            .parts = {{.name = "Low"},
                      {.name = "High",
                       .state = PartState::changed,
                       .changes = {{ChangeKind::state, "ColorWriteEnable", "RED|GREEN", "<b>"}}},
                      {.name = "Ultra", .state = PartState::added}}};
}

TEST(Parts, RepeatedKeysPairInOrderAndTheRemovedComeLast) {
    const std::vector<std::string> before{"a", "b", "a", "c"};
    const std::vector<std::string> after{"a", "d", "a"};
    std::string told;
    for (const auto& [from, to] : match_parts(before, after))
        told += (from ? std::to_string(*from) : "-") + (to ? std::to_string(*to) : "-") + " ";
    EXPECT_EQ(told, "00 -1 22 1- 3- ");
}

TEST(Parts, OnlyWhatReachesAPixelIsADifference) {
    PartsDiff diff{.parts = {{.state = PartState::added, .reaches_pixels = false}, {}}};
    EXPECT_FALSE(diff.differs());
    diff.parts[1].state = PartState::removed;
    EXPECT_TRUE(diff.differs());
}

TEST(Parts, APixelThatBecomesNanHasChangedAndOneThatStaysNanHasNot) {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    Image before{4, 1};
    Image after{4, 1};
    before.add("R").values = {nan, 1, 1, 1};
    after.add("R").values = {nan, nan, 1.25F, 2};
    EXPECT_EQ(picture_change(before, after, 0.5).pixels, 2);
}

TEST(Parts, TextNamesWhatChangedAndCountsTheRest) {
    EXPECT_EQ(parts_text(three_techniques()),
              "changed High\n  state ColorWriteEnable: RED|GREEN -> <b>\nadded Ultra\n"
              "1 technique changed, 1 added, 1 the same");
}

TEST(Parts, JsonListsEveryPart) {
    const Json parts = Json::parse(parts_json(three_techniques()))["parts"];
    EXPECT_EQ(parts[0].dump(), R"({"name":"Low","state":"same","changes":[]})");
    EXPECT_EQ(parts[1]["changes"].dump(),
              R"([{"kind":"state","subject":"ColorWriteEnable","old":"RED|GREEN","new":"<b>"}])");
}

TEST(Parts, ValuesStayTextInMarkdown) {
    const std::string table = parts_markdown(three_techniques());
    EXPECT_THAT(table, HasSubstr(R"(| High | changed | state ColorWriteEnable: RED\|GREEN -\> \<b\> |)"));
    EXPECT_THAT(table, Not(HasSubstr("<b>")));
}

}  // namespace
}  // namespace gt
