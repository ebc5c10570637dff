#include "app/report/withdraw.hpp"

#include <string>
#include <string_view>

#include "app/report/html_report.hpp"
#include "app/report/shards.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/folder_entries.hpp"
#include "core/output_guard.hpp"

namespace gt {
namespace {

constexpr std::string_view bench_mark = "<title>groundtruth bench: ";

}  // namespace

std::unique_ptr<FileLock> wait_for_report_folder(const std::filesystem::path& folder) {
    std::error_code cause = make_output_folder(folder);
    try {
        if (!cause) return std::make_unique<FileLock>(folder / ".report.lock");
    } catch (const std::filesystem::filesystem_error& error) {
        cause = error.code();
    }
    throw InputError(to_utf8(folder) + ": cannot write: " + cause.message());
}

void withdraw_result(const std::filesystem::path& folder) {
    const std::filesystem::path file = folder / result_file_name;
    if (is_marked(file, R"("format": )") && is_marked(file, R"("verdict": )") &&
        is_marked(file, R"("suite": )"))
        remove_output(file);
}

void withdraw_report(const std::filesystem::path& folder) {
    if (folder.empty()) return;
    withdraw_result(folder);
    if (HtmlReport::exists_in(folder)) const HtmlReport unfinished(folder, "groundtruth");
}

void withdraw_bench_page(const std::filesystem::path& folder) {
    if (folder.empty() || !is_marked(folder / "index.html", bench_mark)) return;
    const std::unique_ptr<FileLock> turn = wait_for_report_folder(folder);
    remove_bench_page(folder);
}

void remove_bench_page(const std::filesystem::path& folder) {
    const std::filesystem::path page = folder / "index.html";
    if (!is_marked(page, bench_mark)) return;
    std::string text;
    reading_earlier_output([&] { text = read_text(page); });
    for (const std::filesystem::path& file : folder_entries(folder)) {
        if (text.find("<img src=\"" + to_utf8(file.filename()) + '"') != std::string::npos)
            remove_output(file);
    }
    remove_output(page);
}

void withdraw_summary(const std::filesystem::path& file) {
    if (is_marked(file, R"(<testsuites name="groundtruth")") || is_marked(file, "## groundtruth: "))
        remove_output(file);
}

}  // namespace gt
