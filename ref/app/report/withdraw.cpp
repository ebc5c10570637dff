#include "app/report/withdraw.hpp"

#include <fstream>
#include <string>
#include <string_view>

#include "app/report/html_report.hpp"
#include "app/report/shards.hpp"

namespace gt {
namespace {

void withdraw_if_marked(const std::filesystem::path& file, std::string_view mark) {
    if (std::error_code absent; !std::filesystem::is_regular_file(file, absent)) return;
    std::string head(256, ' ');
    std::ifstream(file, std::ios::binary).read(head.data(), std::ssize(head));
    if (head.find(mark) == std::string::npos) return;
    if (std::filesystem::is_symlink(file)) {
        std::filesystem::resize_file(file, 0);
    } else {
        std::filesystem::remove(file);
    }
}

}  // namespace

void withdraw_report(const std::filesystem::path& folder) {
    if (folder.empty()) return;
    withdraw_if_marked(folder / result_file_name, R"("suite": )");
    if (HtmlReport::exists_in(folder)) const HtmlReport unfinished(folder, "groundtruth");
}

void withdraw_bench_page(const std::filesystem::path& folder) {
    if (!folder.empty()) withdraw_if_marked(folder / "index.html", "<title>groundtruth bench: ");
}

void withdraw_summary(const std::filesystem::path& file) {
    withdraw_if_marked(file, R"(<testsuites name="groundtruth")");
    withdraw_if_marked(file, "## groundtruth: ");
}

}  // namespace gt
