#include "app/report/bench_report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/report/markdown.hpp"
#include "core/json.hpp"
#include "core/text.hpp"

namespace gt {
namespace {

std::string ratio_text(const Timing& timing) {
    const char* meaning = timing.ratio.low > 1 ? "slower" : "faster";
    return fmt::format("{:.2f} ({:.2f} to {:.2f}), {}", timing.ratio.median, timing.ratio.low,
                       timing.ratio.high, timing.differs() ? meaning : "no measurable difference");
}

Json estimate_json(const Estimate& estimate) {
    return {{"median", estimate.median}, {"low", estimate.low}, {"high", estimate.high}};
}

}  // namespace

Verdict bench_verdict(const BenchResult& result) {
    Verdict verdict = Verdict::pass;
    for (const BenchEntry& entry : result.entries) {
        if (!entry.over_limits.empty()) return Verdict::fail;
        if (!entry.doubt.empty()) verdict = Verdict::inconclusive;
    }
    return verdict;
}

std::vector<std::vector<std::string>> bench_rows(const BenchResult& result) {
    std::vector<std::vector<std::string>> rows{
        {"Shader", "ms", "Reads", "Operations", "Outside", "FLIP", "Ratio"}};
    for (const BenchEntry& entry : result.entries) {
        const bool compared = rows.size() > 1;
        rows.push_back(
            {entry.name, entry.timing ? fmt::format("{:.3f}", entry.timing->milliseconds.median) : "-",
             entry.cost ? fmt::format("{:.1f}", entry.cost->mean_reads()) : "-",
             entry.cost ? fmt::format("{:.0f}", entry.cost->mean_operations()) : "-", grouped(entry.outside),
             fmt::format("{:.4f}", entry.flip), entry.timing && compared ? ratio_text(*entry.timing) : "-"});
    }
    return rows;
}

std::vector<std::string> bench_remarks(const BenchResult& result) {
    std::vector<std::string> remarks;
    remarks.reserve(result.notes.size());
    for (const std::string& note : result.notes) remarks.push_back("note: " + note);
    for (const BenchEntry& entry : result.entries) {
        if (entry.slots)
            remarks.push_back(
                fmt::format("{} takes {}", entry.name, counted(*entry.slots, "instruction slot")));
        for (const std::string& limit : entry.over_limits)
            remarks.push_back(fmt::format("FAIL {}: {}", entry.name, limit));
        if (!entry.doubt.empty())
            remarks.push_back(fmt::format("INCONCLUSIVE {}: {}", entry.name, entry.doubt));
    }
    return remarks;
}

std::string bench_text(const BenchResult& result) {
    const auto rows = bench_rows(result);
    std::vector<std::size_t> widths(rows[0].size());
    for (const auto& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
    }
    std::string text =
        result.device.empty() ? "" : fmt::format("device: {}; {} rounds\n", result.device, result.rounds);
    for (const auto& row : rows) {
        text += fmt::format("{:<{}}", row[0], widths[0]);
        for (std::size_t i = 1; i + 1 < row.size(); ++i) text += fmt::format("  {:>{}}", row[i], widths[i]);
        text += fmt::format("  {}\n", row.back());
    }
    for (const std::string& remark : bench_remarks(result)) text += remark + '\n';
    return text;
}

std::string bench_markdown(const BenchResult& result) {
    std::string text = fmt::format("## groundtruth: bench of {}\n\n", markdown_literal(result.scene));
    if (!result.device.empty()) text += markdown_literal(result.device) + "\n\n";
    auto rows = bench_rows(result);
    for (auto& row : rows) {
        row[0] = markdown_literal(row[0]);
        text += fmt::format("| {} |\n", fmt::join(row, " | "));
        if (&row == rows.data()) text += "| --- | --: | --: | --: | --: | --: | --- |\n";
    }
    for (const std::string& remark : bench_remarks(result))
        text += fmt::format("\n{}\n", markdown_literal(remark));
    return text;
}

std::string bench_json(const BenchResult& result) {
    Json shaders = Json::array();
    for (const BenchEntry& entry : result.entries) {
        shaders.push_back(
            {{"name", entry.name},
             {"file", entry.file},
             {"defines", entry.defines},
             {"milliseconds", entry.timing ? estimate_json(entry.timing->milliseconds) : Json()},
             {"ratio", entry.timing ? estimate_json(entry.timing->ratio) : Json()},
             {"texture_reads", entry.cost ? Json(entry.cost->mean_reads()) : Json()},
             {"operations", entry.cost ? Json(entry.cost->mean_operations()) : Json()},
             {"slots", entry.slots ? Json(*entry.slots) : Json()},
             {"outside", entry.outside},
             {"flip", entry.flip},
             {"over_limits", entry.over_limits},
             {"doubt", entry.doubt}});
    }
    return json_text({{"format", 1},
                      {"verdict", verdict_name(bench_verdict(result))},
                      {"scene", result.scene},
                      {"device", result.device},
                      {"rounds", result.rounds},
                      {"shaders", shaders},
                      {"notes", result.notes}});
}

}  // namespace gt
