#include "app/report/parts_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "app/report/markdown.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "core/unicode.hpp"
#include "image/picture.hpp"
#include "image/write.hpp"

namespace gt {
namespace {

std::string part_heading(const Part& part) {
    return part.title.empty() || part.title == part.name ? part.name
                                                         : fmt::format("{} ({})", part.title, part.name);
}

std::string picture_text(const PictureChange& picture) {
    std::string text = fmt::format("{} of {} changed", grouped(picture.pixels),
                                   counted(static_cast<std::int64_t>(picture.new_frame.pixels()), "pixel"));
    for (Figure figure : picture.figures) {
        std::ranges::replace(figure.name, '_', ' ');
        text += fmt::format("; {} {:.4g} -> {:.4g}", figure.name, figure.old_value, figure.new_value);
    }
    return text;
}

std::vector<std::string> part_lines(const Part& part) {
    std::vector<std::string> lines;
    if (!part.error.empty()) lines.push_back(part.error);
    for (const PartChange& change : part.changes)
        lines.push_back(change_heading(change) + ": " + change_values(change));
    if (part.picture) lines.push_back(picture_text(*part.picture));
    if (!part.reaches_pixels && part.state != PartState::same)
        lines.emplace_back("no pixel depends on this change");
    lines.insert(lines.end(), part.notes.begin(), part.notes.end());
    return lines;
}

bool part_fails(const Part& part) { return part.state != PartState::same && part.reaches_pixels; }

void add_picture_json(Json& out, const std::optional<PictureChange>& picture) {
    if (!picture) return;
    out["pixels_changed"] = picture->pixels;
    for (const Figure& figure : picture->figures)
        out[figure.name] = {{"old", figure.old_value}, {"new", figure.new_value}};
}

void show_picture(ReportEntry& entry, const std::optional<PictureChange>& picture) {
    if (!picture) return;
    entry.images = {{"Old", &picture->old_frame}, {"New", &picture->new_frame}};
    entry.keep_pixels = true;
    entry.facts.push_back({"Picture", picture_text(*picture)});
}

}  // namespace

std::string change_heading(const PartChange& change) {
    return fmt::format("{} {}", change_kind_name(change.kind), change.subject);
}

std::string change_values(const PartChange& change) {
    std::string text = change.old_value.empty() && change.new_value.empty()
                           ? "differs"
                           : fmt::format("{} -> {}", change.old_value.empty() ? "none" : change.old_value,
                                         change.new_value.empty() ? "none" : change.new_value);
    if (change.explains)
        text += fmt::format("; alone, it explains {:.0f}% of the change", std::floor(100 * *change.explains));
    return text;
}

std::string parts_tally(const PartsDiff& diff) {
    std::vector<std::string> counts;
    for (const PartState state :
         {PartState::broken, PartState::changed, PartState::added, PartState::removed, PartState::same}) {
        const std::int64_t count = std::ranges::count(diff.parts, state, &Part::state);
        if (count == 0) continue;
        counts.push_back(fmt::format("{} {}", counts.empty() ? counted(count, diff.noun) : grouped(count),
                                     state == PartState::same ? "the same" : part_state_name(state)));
    }
    return counts.empty() ? fmt::format("no {} in either", diff.noun)
                          : fmt::format("{}", fmt::join(counts, ", "));
}

std::string parts_text(const PartsDiff& diff) {
    std::string text;
    for (const Part& part : diff.parts) {
        if (part.state == PartState::same) continue;
        text += fmt::format("{} {}\n", part_state_name(part.state), part_heading(part));
        for (const std::string& line : part_lines(part)) text += fmt::format("  {}\n", line);
    }
    for (const std::string& note : diff.notes) text += note + "\n";
    if (diff.picture) text += "In all, " + picture_text(*diff.picture) + "\n";
    return text + parts_tally(diff);
}

std::string parts_json(const PartsDiff& diff) {
    Json out{{"format", 1},
             {"verdict", diff.differs() ? "fail" : "pass"},
             {"old", diff.old_file},
             {"new", diff.new_file},
             {"summary", parts_tally(diff)},
             {"parts", Json::array()},
             {"notes", diff.notes}};
    add_picture_json(out, diff.picture);
    for (const Part& part : diff.parts) {
        Json listed{{"name", part.name}, {"state", part_state_name(part.state)}, {"changes", Json::array()}};
        for (const PartChange& change : part.changes) {
            Json& item = listed["changes"].emplace_back(Json{{"kind", change_kind_name(change.kind)},
                                                             {"subject", change.subject},
                                                             {"old", change.old_value},
                                                             {"new", change.new_value}});
            if (change.explains) item["explains"] = *change.explains;
        }
        if (!part.title.empty()) listed["title"] = part.title;
        if (!part.error.empty()) listed["error"] = part.error;
        if (!part.reaches_pixels) listed["reaches_pixels"] = false;
        if (!part.notes.empty()) listed["notes"] = part.notes;
        add_picture_json(listed, part.picture);
        out["parts"].push_back(std::move(listed));
    }
    return json_text(out);
}

std::string parts_markdown(const PartsDiff& diff) {
    std::string rows;
    std::vector<std::string> same;
    for (const Part& part : diff.parts) {
        if (part.state == PartState::same) {
            same.push_back(markdown_literal(part.name));
            continue;
        }
        std::vector<std::string> lines = part_lines(part);
        for (std::string& line : lines) line = markdown_literal(line);
        rows += fmt::format("| {} | {} | {} |\n", markdown_literal(part_heading(part)),
                            part_state_name(part.state), fmt::join(lines, "<br>"));
    }
    std::string text = fmt::format("## groundtruth: {}\n\nFrom {} to {}.\n", parts_tally(diff),
                                   markdown_literal(diff.old_file), markdown_literal(diff.new_file));
    if (diff.picture) text += fmt::format("\n{}.\n", markdown_literal(picture_text(*diff.picture)));
    if (!rows.empty())
        text += fmt::format("\n| The {} | Is | What differs |\n| --- | --- | --- |\n{}", diff.noun, rows);
    for (const std::string& note : diff.notes) text += fmt::format("\n{}\n", markdown_literal(note));
    if (!same.empty())
        text += fmt::format("\n<details><summary>The same</summary>\n\n{}\n\n</details>\n",
                            fmt::join(same, ", "));
    return valid_utf8(text);
}

SuiteResult parts_as_suite(const PartsDiff& diff) {
    SuiteResult suite;
    for (const Part& part : diff.parts) {
        suite.scenes.push_back({.name = part.name,
                                .file = diff.new_file,
                                .verdict = part_fails(part) ? Verdict::fail : Verdict::pass,
                                .summary = std::string(part_state_name(part.state)),
                                .notes = part_lines(part)});
    }
    return suite;
}

std::vector<std::filesystem::path> write_parts_pictures(const std::filesystem::path& folder,
                                                        const PartsDiff& diff) {
    std::vector<std::filesystem::path> files;
    const auto write = [&](std::string name, const std::optional<PictureChange>& picture) {
        if (!picture) return;
        std::ranges::replace_if(
            name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
        write_png(files.emplace_back(folder / (name + ".old.png")), frame_picture(picture->old_frame));
        write_png(files.emplace_back(folder / (name + ".new.png")), frame_picture(picture->new_frame));
    };
    write("frame", diff.picture);
    for (const Part& part : diff.parts) write(part.name, part.picture);
    return files;
}

void add_parts_entries(HtmlReport& report, const PartsDiff& diff) {
    ReportEntry whole{.name = diff.new_file,
                      .status = diff.differs() ? EntryStatus::fail : EntryStatus::pass,
                      .status_label = diff.differs() ? "changed" : "same",
                      .summary = parts_tally(diff),
                      .facts = {{"Old", diff.old_file}, {"New", diff.new_file}},
                      .notes = diff.notes};
    for (const Part& part : diff.parts) {
        if (part.state == PartState::same) continue;
        std::string text(part_state_name(part.state));
        if (!diff.graph.empty()) text += fmt::format("\n{}", fmt::join(part_lines(part), "\n"));
        whole.changes.push_back({part_heading(part), text});
    }
    whole.graph = diff.graph;
    show_picture(whole, diff.picture);
    report.add(whole);
    if (!diff.graph.empty()) return;  // Nodes are read together, in their graph.

    for (const Part& part : diff.parts) {
        if (part.state == PartState::same) continue;
        const std::vector<std::string> lines = part_lines(part);
        ReportEntry entry{.name = part_heading(part),
                          .status = part.state == PartState::broken ? EntryStatus::error
                                    : part_fails(part)              ? EntryStatus::fail
                                                                    : EntryStatus::pass,
                          .status_label = std::string(part_state_name(part.state)),
                          .summary = lines.empty() ? "" : lines.front(),
                          .notes = part.notes};
        for (const PartChange& change : part.changes)
            entry.changes.push_back({change_heading(change), change_values(change)});
        show_picture(entry, part.picture);
        report.add(entry);
    }
}

}  // namespace gt
