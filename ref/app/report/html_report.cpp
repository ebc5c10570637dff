#include "app/report/html_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <utility>

#include "app/report/front_end.hpp"
#include "app/report/html_entry.hpp"
#include "app/report/shards.hpp"
#include "app/report/withdraw.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/folder_entries.hpp"
#include "core/output_guard.hpp"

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

/// The argument of a line that script_call wrote for `function`; not an object if it is any other line.
Json argument_of(std::string_view line, const std::string& function) {
    const std::size_t end = line.rfind(");");
    if (!line.starts_with(function + "({") || end == std::string_view::npos) return nullptr;
    const std::size_t start = function.size() + 1;
    const auto flat = [](int depth, Json::parse_event_t, Json&) { return depth <= 2; };
    return Json::parse(line.substr(start, end - start), flat, false);
}

/// By the names that write_entry gives.
bool is_entry_file(const fs::path& file) {
    std::string name = to_utf8(file.filename());
    std::erase_if(name, [](char c) { return c >= '0' && c <= '9'; });
    return name == "entry.js" || name == "plane.js" || name == "preview.jpg" || name == "also.jpg";
}

[[noreturn]] void refuse_other(const fs::path& file) {
    refuse_to_write(
        fmt::format("{} is not part of a report and would be overwritten; give --report a folder of its own",
                    to_utf8(file)));
}

/// Refuses if one of the places that a report takes holds anything but an earlier report.
void refuse_to_overwrite_others(const fs::path& folder) {
    std::error_code absent;
    if (!HtmlReport::exists_in(folder)) {
        for (const std::string_view name : {page_file, list_file, entries_folder, front_end_folder}) {
            if (fs::exists(folder / name, absent) && !fs::is_empty(folder / name, absent))
                refuse_other(folder / name);
        }
    }
    if (fs::exists(folder / page_file, absent) &&
        !is_marked(folder / page_file, "<title>groundtruth</title>"))
        refuse_other(folder / page_file);
    for (const fs::directory_entry& entry :
         fs::recursive_directory_iterator(folder / entries_folder, absent)) {
        refuse_if_input(entry);
        if (!entry.is_directory() && !is_entry_file(entry) && !is_litter(entry)) refuse_other(entry);
    }
}

void replace_own(const fs::path& file, std::string_view text) {
    claim_output(file);
    write_text(file, text);
}

}  // namespace

bool HtmlReport::exists_in(const fs::path& folder) { return is_marked(folder / list_file, "beginReport({"); }

HtmlReport::HtmlReport(fs::path folder, const std::string& title, PixelBudget budget)
    : folder_(std::move(folder)), turn_(wait_for_report_folder(folder_)), budget_(budget) {
    refuse_to_overwrite_others(folder_);
    withdraw_result(folder_);
    replace_own(folder_ / list_file,
                script_call("beginReport", {{"format", report_format}, {"title", title}}));

    std::error_code error;
    fs::remove_all(folder_ / entries_folder, error);
    throw_if_failed(error, folder_ / entries_folder, "remove the earlier report's entries");

    for (const auto& [name, contents] : front_end_files()) {
        if (name == "report.html") replace_own(folder_ / page_file, contents);
        if (!name.ends_with(".html")) replace_own(folder_ / front_end_folder / name, contents);
    }
}

fs::path HtmlReport::next_entry_folder() const { return folder_ / entries_folder / std::to_string(entries_); }

void HtmlReport::list_entry(const std::string& line) {
    append_text(folder_ / list_file, line);
    ++entries_;
}

void HtmlReport::add(const ReportEntry& entry) {
    list_entry(script_call("addEntry", write_entry(next_entry_folder(), entry, budget_, pixel_bytes_)));
}

void HtmlReport::merge(const fs::path& other) {
    const fs::path list = other / list_file;
    std::ifstream in = open_input(list);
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
            if (file.is_symlink() || !is_entry_file(file)) continue;
            write_file(next_entry_folder() / file.path().filename(), read_file(file.path()));
        }
        throw_if_failed(error, from, "read");
        list_entry(script_call("addEntry", row));
    }
}

fs::path HtmlReport::finish(const std::vector<std::string>& notes, const std::vector<std::string>& missing) {
    append_text(folder_ / list_file, script_call("finishReport", {{"notes", notes}, {"missing", missing}}));
    turn_.reset();
    return folder_ / page_file;
}

}  // namespace gt
