#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>
#include <map>
#include <pugixml.hpp>
#include <sstream>
#include <utility>

#include "app/report/bench_report.hpp"
#include "app/report/withdraw.hpp"
#include "core/file_lock.hpp"
#include "core/files.hpp"
#include "core/output_guard.hpp"
#include "image/picture.hpp"
#include "image/write.hpp"

namespace gt {
namespace {

constexpr const char* bench_style = R"(
:root { color-scheme: light dark; font: 15px/1.4 system-ui, sans-serif; }
body { max-width: 70rem; margin: 2rem auto; padding: 0 1rem; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .3rem .7rem; text-align: right; border-bottom: 1px solid #8885; }
tr :first-child, tr :last-child { text-align: left; }
svg { width: 100%; max-width: 44rem; font-size: 12px; fill: currentColor; }
.grid { stroke: #8885; } .mark { stroke: #d9730d; stroke-width: 2; fill: #d9730d; }
section { display: grid; grid-template-columns: repeat(auto-fill, minmax(15rem, 1fr)); gap: .7rem; }
figure { margin: 0; } img { width: 100%; display: block; }
.scale { display: flex; gap: .4rem; align-items: center; font-size: 12px; } .scale i { flex: 1; height: .6rem; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .2rem 1rem; font-size: 13px; }
dt { font-weight: 600; } dd { margin: 0; }
)";

using Attributes = std::initializer_list<std::pair<const char*, std::string>>;

/// Every element gets a text, if only an empty one, since HTML has no <td/>.
pugi::xml_node add_element(pugi::xml_node parent, const char* name, const std::string& text = "",
                           Attributes attributes = {}) {
    pugi::xml_node node = parent.append_child(name);
    for (const auto& [key, value] : attributes) node.append_attribute(key) = value.c_str();
    if (std::string_view(name) != "img" && std::string_view(name) != "meta") node.text() = text.c_str();
    return node;
}

std::string svg_number(double value) { return fmt::format("{:.1f}", value); }

Estimate plotted_cost(const BenchEntry& entry) {
    const double operations = entry.cost ? entry.cost->mean_operations() : 0;
    return entry.timing ? entry.timing->milliseconds : Estimate{operations, operations, operations};
}

void add_plot(pugi::xml_node body, const BenchResult& result) {
    double most_cost = 1e-9;
    double most_flip = 0.004;
    for (const BenchEntry& entry : result.entries) {
        most_cost = std::max(most_cost, 1.1 * plotted_cost(entry).high);
        most_flip = std::max(most_flip, 1.1 * entry.flip);
    }
    const auto x = [&](double cost) { return svg_number(70 + 540 * cost / most_cost); };
    const auto y = [&](double flip) { return svg_number(310 - 290 * flip / most_flip); };
    const pugi::xml_node svg = add_element(
        body, "svg", "",
        {{"viewBox", "0 0 640 360"}, {"role", "img"}, {"aria-label", "Cost against picture error"}});
    for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0}) {
        const double cost = share * most_cost;
        const double flip = share * most_flip;
        add_element(svg, "path", "",
                    {{"class", "grid"}, {"d", fmt::format("M{} 20V310M70 {}H610", x(cost), y(flip))}});
        add_element(svg, "text", fmt::format("{:.3g}", cost),
                    {{"x", x(cost)}, {"y", "328"}, {"text-anchor", "middle"}});
        add_element(svg, "text", fmt::format("{:.3f}", flip),
                    {{"x", "62"}, {"y", y(flip)}, {"text-anchor", "end"}});
    }
    add_element(svg, "text", result.device.empty() ? "Operations a pixel" : "Milliseconds",
                {{"x", "340"}, {"y", "352"}, {"text-anchor", "middle"}});
    add_element(svg, "text", "Mean FLIP against the first",
                {{"transform", "translate(14 165) rotate(-90)"}, {"text-anchor", "middle"}});
    int number = 0;
    for (const BenchEntry& entry : result.entries) {
        const Estimate cost = plotted_cost(entry);
        add_element(
            svg, "path", "",
            {{"class", "mark"}, {"d", fmt::format("M{} {}H{}", x(cost.low), y(entry.flip), x(cost.high))}});
        add_element(
            add_element(svg, "circle", "",
                        {{"class", "mark"}, {"cx", x(cost.median)}, {"cy", y(entry.flip)}, {"r", "3"}}),
            "title", entry.name);
        add_element(svg, "text", std::to_string(++number),
                    {{"x", x(cost.median)}, {"y", y(entry.flip)}, {"dx", "5"}, {"dy", "-7"}});
    }
}

void explain_columns(pugi::xml_node body, const std::vector<std::string>& headings) {
    static const std::map<std::string, std::string> meanings{
        {"Shader", "The file or technique, and its macros. All are compared with the first."},
        {"ms", "The median time that the device took to shade one frame, in milliseconds."},
        {"Reads", "How many times a pixel reads a texture, on average. The same on every machine."},
        {"Operations", "How many scalar operations a pixel runs, on average. The same on every machine."},
        {"Slots", "How many instruction slots the compiled shader takes."},
        {"Outside", "How many pixels differ from the first shader's by more than a correct device could."},
        {"FLIP", "How visible the difference from the first picture is, on average, from 0 to 1."},
        {"Ratio", "The time over the first shader's, and the range that holds it with 99 % confidence."}};
    const pugi::xml_node list = add_element(body, "dl");
    for (const std::string& heading : headings) {
        add_element(list, "dt", heading);
        add_element(list, "dd", meanings.at(heading));
    }
}

/// The colours of heat_picture, from 0 to `most`.
void add_scale(pugi::xml_node figure, float most) {
    const Plane steps{0, 1, 2, 3, 4, 5, 6, 7, 8};
    const Image ramp = heat_picture(steps, static_cast<int>(steps.size()), 1, steps.back());
    std::string colours;
    for (std::size_t i = 0; i < steps.size(); ++i) {
        const auto code = [&](std::size_t channel) { return 255 * ramp.channels[channel].values[i]; };
        colours += fmt::format(", rgb({:.0f} {:.0f} {:.0f})", code(0), code(1), code(2));
    }
    const pugi::xml_node scale = add_element(figure, "div", "", {{"class", "scale"}});
    add_element(scale, "span", "0");
    add_element(scale, "i", "", {{"style", "background: linear-gradient(to right" + colours + ")"}});
    add_element(scale, "span", fmt::format("{:.{}f}", most, most < 1 ? 2 : 0));
}

/// Returns the files that it has named.
std::map<std::string, Bytes> add_pictures(pugi::xml_node body, const BenchResult& result) {
    std::map<std::string, Bytes> files;
    float most_reads = 1;
    float most_operations = 1;
    float most_flip = 0.01F;
    for (const BenchEntry& entry : result.entries) {
        most_flip = std::max(most_flip, std::ranges::max(entry.flip_by_pixel));
        if (!entry.cost) continue;
        most_reads = std::max(most_reads, std::ranges::max(entry.cost->reads));
        most_operations = std::max(most_operations, std::ranges::max(entry.cost->operations));
    }
    int number = 0;
    for (const BenchEntry& entry : result.entries) {
        add_element(body, "h2", fmt::format("{}. {}", ++number, entry.name));
        const pugi::xml_node section = add_element(body, "section");
        const auto add = [&](const char* kind, const Image& picture, const std::string& caption) {
            const std::string file = fmt::format("{}-{}.png", number, kind);
            files[file] = encode_png(picture);
            const pugi::xml_node figure = add_element(section, "figure");
            add_element(figure, "img", "", {{"src", file}, {"alt", caption}});
            add_element(figure, "figcaption", caption);
            return figure;
        };
        const auto add_heat = [&](const char* kind, const Plane& plane, float most, const char* caption) {
            add_scale(
                add(kind, heat_picture(plane, entry.picture.width, entry.picture.height, most), caption),
                most);
        };
        add("picture", entry.picture, "The picture");
        if (entry.cost) {
            add_heat("reads", entry.cost->reads, most_reads, "Texture reads");
            add_heat("operations", entry.cost->operations, most_operations, "Operations");
        }
        if (number > 1)
            add_heat("difference", entry.flip_by_pixel, most_flip, "Difference from the first, as FLIP");
    }
    return files;
}

}  // namespace

void write_bench_page(const BenchResult& result, const std::filesystem::path& folder) {
    const std::filesystem::path file = folder / "index.html";
    const std::unique_ptr<FileLock> turn = wait_for_report_folder(folder);
    remove_bench_page(folder);
    refuse_if_taken(file, "is not a page that bench wrote; give another folder");

    pugi::xml_document page;
    const pugi::xml_node html = add_element(page.root(), "html", "", {{"lang", "en"}});
    const pugi::xml_node head = add_element(html, "head");
    add_element(head, "meta", "", {{"charset", "utf-8"}});
    add_element(head, "meta", "", {{"name", "viewport"}, {"content", "width=device-width"}});
    add_element(head, "title", "groundtruth bench: " + result.scene);
    add_element(head, "style", bench_style);

    const pugi::xml_node body = add_element(html, "body");
    add_element(body, "h1", result.scene);
    add_element(body, "p", result.device);
    const pugi::xml_node table = add_element(body, "table");
    int number = 0;
    for (auto cells : bench_rows(result)) {
        if (number > 0) cells[0] = fmt::format("{}. {}", number, cells[0]);
        const pugi::xml_node row = add_element(table, "tr");
        for (const std::string& cell : cells) add_element(row, number == 0 ? "th" : "td", cell);
        ++number;
    }
    for (const std::string& remark : bench_remarks(result)) add_element(body, "p", remark);
    explain_columns(body, bench_rows(result).front());
    add_plot(body, result);
    const std::map<std::string, Bytes> pictures = add_pictures(body, result);
    for (const auto& [name, bytes] : pictures)
        refuse_if_taken(folder / name, "is not a picture that bench wrote; give another folder");

    std::ostringstream text;
    text << "<!doctype html>\n";
    page.save(text, "", pugi::format_raw | pugi::format_no_declaration);
    write_text(file, text.str());  // First, since it is by the page that we know the pictures for ours.
    for (const auto& [name, bytes] : pictures) write_file(folder / name, bytes);
}

}  // namespace gt
