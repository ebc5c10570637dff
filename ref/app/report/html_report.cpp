#include "app/report/html_report.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <fstream>
#include <utility>

#include "app/report/front_end.hpp"
#include "app/report/html_entry.hpp"
#include "core/error.hpp"
#include "core/files.hpp"

// The folder holds index.html, page/, entries.js and entries/N/. entries.js has one call a line: beginReport,
// addEntry for each N from 0, and finishReport.
namespace gt {
namespace {

namespace fs = std::filesystem;

constexpr int report_format = 1;
constexpr std::string_view page_file = "index.html";
constexpr std::string_view list_file = "entries.js";
constexpr std::string_view entries_folder = "entries";

void throw_if_failed(const std::error_code& error, const fs::path& path, std::string_view action) {
    if (error) throw InputError(fmt::format("{}: cannot {}: {}", to_utf8(path), action, error.message()));
}

void append_line(const fs::path& file, const std::string& line) {
    without_interruption([&] {
        std::ofstream out(file, std::ios::binary | std::ios::app);
        out << line;
        out.close();
        if (!out) throw_if_failed({errno, std::generic_category()}, file, "write");
    });
}

/// The argument of a line that script_call wrote for `function`; not an object if it is any other line.
Json argument_of(std::string_view line, const std::string& function) {
    const std::size_t end = line.rfind(");");
    if (!line.starts_with(function + "({") || end == std::string_view::npos) return nullptr;
    const std::size_t start = function.size() + 1;
    const auto flat = [](int depth, Json::parse_event_t, Json&) { return depth <= 2; };
    return Json::parse(line.substr(start, end - start), flat, false);
}

void refuse_to_overwrite_others(const fs::path& folder) {
    for (const std::string_view name : {page_file, list_file, entries_folder, front_end_folder}) {
        std::error_code ignored;
        if (fs::exists(folder / name, ignored)) {
            throw InputError(
                fmt::format("{} is not part of a report and would be overwritten; give "
                            "--report a folder of its own",
                            to_utf8(folder / name)));
        }
    }
}

}  // namespace

bool HtmlReport::exists_in(const fs::path& folder) {
    std::ifstream in(folder / list_file, std::ios::binary);
    std::string line;
    return std::getline(in, line) && argument_of(line, "beginReport").is_object();
}

HtmlReport::HtmlReport(fs::path folder, const std::string& title, PixelBudget budget)
    : folder_(std::move(folder)), budget_(budget) {
    if (!exists_in(folder_)) refuse_to_overwrite_others(folder_);
    write_text(folder_ / list_file,
               script_call("beginReport", {{"format", report_format}, {"title", title}}));
    std::error_code error;
    fs::remove_all(folder_ / entries_folder, error);
    throw_if_failed(error, folder_ / entries_folder, "remove the earlier report's entries");

    for (const auto& [name, contents] : front_end_files()) {
        if (name == "report.html") write_text(folder_ / page_file, contents);
        if (!name.ends_with(".html")) write_text(folder_ / front_end_folder / name, contents);
    }
}

fs::path HtmlReport::next_entry_folder() const { return folder_ / entries_folder / std::to_string(entries_); }

void HtmlReport::list_entry(const std::string& line) {
    append_line(folder_ / list_file, line);
    ++entries_;
}

void HtmlReport::add(const ReportEntry& entry) {
    list_entry(script_call("addEntry", write_entry(next_entry_folder(), entry, budget_, pixel_bytes_)));
}

void HtmlReport::merge(const fs::path& other) {
    const fs::path list = other / list_file;
    std::ifstream in(list, std::ios::binary);
    std::string line;
    std::getline(in, line);
    const Json header = argument_of(line, "beginReport");
    if (!header.is_object() || header.value("format", Json()) != report_format) {
        throw InputError(fmt::format("{}: not a report of format {}", to_utf8(list), report_format));
    }
    for (int n = 0; std::getline(in, line) && !line.starts_with("finishReport("); ++n) {
        const Json row = argument_of(line, "addEntry");
        if (!row.is_object()) throw InputError(fmt::format("{}:{}: not an entry", to_utf8(list), n + 2));
        const fs::path from = other / entries_folder / std::to_string(n);
        std::error_code error;
        for (const fs::directory_entry& file : fs::directory_iterator(from, error)) {
            // A link in a downloaded shard would publish whatever it points to on this machine.
            if (file.is_symlink()) continue;
            write_file(next_entry_folder() / file.path().filename(), read_file(file.path()));
        }
        throw_if_failed(error, from, "read");
        list_entry(script_call("addEntry", row));
    }
}

fs::path HtmlReport::finish(const std::vector<std::string>& notes, const std::vector<std::string>& missing) {
    append_line(folder_ / list_file, script_call("finishReport", {{"notes", notes}, {"missing", missing}}));
    return folder_ / page_file;
}

}  // namespace gt
