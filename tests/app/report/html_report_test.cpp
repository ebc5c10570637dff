#include "app/report/html_report.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "support/folders.hpp"

namespace gt {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

/// Two layers, of one channel each.
Image two_layer_image(int side = 8) {
    Image image{side, side};
    for (const char* name : {"fade", "roughness"}) std::ranges::fill(image.add(name).values, 0.5F);
    return image;
}

ReportEntry failing_entry(const std::string& name, const Image& image) {
    return {.name = name,
            .status = EntryStatus::fail,
            .images = {.expected = {"Golden", &image}, .actual = {"Capture", &image}},
            .first_layer = "roughness"};
}

int planes_in(const fs::path& folder) {
    return static_cast<int>(std::ranges::count_if(fs::directory_iterator(folder), [](const auto& file) {
        return to_utf8(file.path().filename()).starts_with("plane");
    }));
}

TEST(HtmlReport, WritesEachEntryAsItIsAdded) {
    const test::TempFolder folder;
    const Image image = two_layer_image();
    HtmlReport report(folder.path(), "check");
    report.add(failing_entry("cliff", image));

    EXPECT_EQ(planes_in(folder / "entries/0"), 4);
    EXPECT_THAT(read_text(folder / "entries.js"), HasSubstr("cliff"));
    EXPECT_THAT(read_text(folder / "entries.js"), Not(HasSubstr("finishReport")));
    EXPECT_TRUE(fs::exists(report.finish()));
    EXPECT_THAT(read_text(folder / "entries.js"), HasSubstr("finishReport"));
}

TEST(HtmlReport, APassKeepsPixelsOnlyIfAsked) {
    const test::TempFolder folder;
    const Image image = two_layer_image();
    ReportEntry entry = failing_entry("cliff", image);
    entry.status = EntryStatus::pass;
    HtmlReport report(folder.path(), "check");
    report.add(entry);
    entry.keep_pixels = true;
    report.add(entry);

    EXPECT_EQ(planes_in(folder / "entries/0"), 0);
    EXPECT_TRUE(fs::exists(folder / "entries/0/preview.jpg"));
    EXPECT_EQ(planes_in(folder / "entries/1"), 4);
}

TEST(HtmlReport, PastItsBudgetKeepsTheFirstLayerToDifferAndThenOnlyPreviews) {
    const test::TempFolder folder;
    const Image image = two_layer_image();
    HtmlReport report(folder.path(), "check", {.every_layer = 1, .first_layer = 1});
    report.add(failing_entry("first", image));
    report.add(failing_entry("second", image));

    const std::string first = read_text(folder / "entries/0/entry.js");
    EXPECT_THAT(first, HasSubstr(R"("name":"roughness")"));
    EXPECT_THAT(first, HasSubstr("1 of this entry's 2 layers"));
    EXPECT_EQ(planes_in(folder / "entries/1"), 0);
    EXPECT_THAT(read_text(folder / "entries/1/entry.js"), HasSubstr("0 of this entry's 2 layers"));
    EXPECT_TRUE(fs::exists(folder / "entries/1/preview1.jpg"));
}

TEST(HtmlReport, ImagesOfTwoSizesShowAsPreviews) {
    const test::TempFolder folder;
    const Image small = two_layer_image(1);
    const Image large = two_layer_image(641);
    ReportEntry entry = failing_entry("resized", small);
    entry.images.actual.image = &large;
    HtmlReport(folder.path(), "diff").add(entry);

    EXPECT_EQ(planes_in(folder / "entries/0"), 0);
    EXPECT_THAT(read_text(folder / "entries/0/entry.js"), HasSubstr("Capture, 641"));
}

TEST(HtmlReport, ReplacesAnEarlierReportAndKeepsOtherFiles) {
    const test::TempFolder folder;
    HtmlReport(folder.path(), "check").add({.name = "earlier"});
    write_text(folder / "notes.txt", "mine");
    HtmlReport(folder.path(), "check").finish();

    EXPECT_FALSE(fs::exists(folder / "entries/0"));
    EXPECT_THAT(read_text(folder / "entries.js"), Not(HasSubstr("earlier")));
    EXPECT_EQ(read_text(folder / "notes.txt"), "mine");
}

TEST(HtmlReport, RefusesToOverwriteWhatIsNotAReport) {
    for (const char* file : {"index.html", "entries/diary.txt"}) {
        const test::TempFolder folder;
        write_text(folder / file, "mine");
        EXPECT_THAT([&] { HtmlReport(folder.path(), "check").finish(); },
                    ThrowsMessage<InputError>(HasSubstr("not part of a report")));
        EXPECT_EQ(read_text(folder / file), "mine");
    }
}

TEST(HtmlReport, MergingRenumbersEntries) {
    const test::TempFolder folder;
    const Image image = two_layer_image();
    HtmlReport merged(folder / "all", "report");
    for (const char* name : {"one", "two \xC3\xA9 );"}) {
        HtmlReport shard(folder / "shard", "check");
        ReportEntry entry = failing_entry(name, image);
        entry.notes = {"about " + entry.name};
        shard.add(entry);
        shard.finish();
        merged.merge(folder / "shard");
    }

    EXPECT_THAT(read_text(folder / "all/entries.js"), HasSubstr(R"("two \u00e9 );)"));
    EXPECT_THAT(read_text(folder / "all/entries/0/entry.js"), HasSubstr("about one"));
    EXPECT_THAT(read_text(folder / "all/entries/1/entry.js"), HasSubstr("about two"));
    EXPECT_EQ(planes_in(folder / "all/entries/1"), 4);
}

TEST(HtmlReport, MergingRefusesADamagedOrLaterReport) {
    const test::TempFolder folder;
    HtmlReport merged(folder / "all", "report");
    const auto merging = [&](const std::string& list) {
        write_text(folder / "shard/entries.js", list);
        return [&] { merged.merge(folder / "shard"); };
    };
    const std::string header = "beginReport({\"format\":1});\r\n";
    EXPECT_THAT(merging("beginReport({\"format\":2});\n"), ThrowsMessage<InputError>(HasSubstr("format 1")));
    EXPECT_THAT(merging(header + "addEntry({\"na"), ThrowsMessage<InputError>(HasSubstr("entries.js:2")));
    EXPECT_THAT(merging(header + "addEntry({});\n"), ThrowsMessage<InputError>(HasSubstr("entries/0")));
}

}  // namespace
}  // namespace gt
