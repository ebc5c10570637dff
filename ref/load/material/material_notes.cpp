#include "load/material/material_notes.hpp"

#include <fmt/format.h>

namespace gt {
namespace {

using unreal::Remark;

std::string unknown_note(const std::string& name, const Remark& remark) {
    const std::string range = remark.range == unreal::Range{}
                                  ? "any value"
                                  : fmt::format("{:.4g} to {:.4g}", remark.range.low, remark.range.high);
    return fmt::format("{}: {} is unknown ({}), and reaches {}{}{}{}{}", name, remark.name, range,
                       fmt::join(remark.pins, ", "), remark.text.empty() ? "" : ": ", remark.text,
                       remark.signature.empty() ? "" : ". Frames show a stand-in; a `prelude` may define ",
                       remark.signature);
}

/// The pins that are no layer of a frame show only in its lit colour.
std::string shown_as(const std::string& pin) {
    const bool lights =
        pin == "EmissiveColor" || pin == "Metallic" || pin == "Specular" || pin == "AmbientOcclusion";
    return lights ? "the light" : pin;
}

}  // namespace

std::vector<std::string> material_notes(const std::string& name,
                                        std::span<const unreal::Translation> translations) {
    std::vector<std::string> notes;
    std::set<std::string> assumed;
    std::set<std::string> left_out;
    std::map<std::pair<std::string, std::string>, Remark> unknown;
    for (const unreal::Translation& translation : translations) {
        for (const std::string& missing : translation.missing)
            notes.push_back(fmt::format("{}: {}", name, missing));
        const bool draws_pages = &translation != &translations.back();
        for (const Remark& remark : translation.remarks) {
            if (remark.kind == Remark::Kind::assumed)
                assumed.insert(fmt::format("{} is {}", remark.name, remark.text));
            if (remark.kind == Remark::Kind::left_out) left_out.insert(remark.name);
            if (remark.kind != Remark::Kind::unknown || remark.pins.empty()) continue;
            const auto [entry, is_new] = unknown.try_emplace({remark.name, remark.text}, remark);
            if (is_new) entry->second.pins.clear();
            for (const std::string& pin : remark.pins)
                entry->second.pins.insert(draws_pages ? "the pages" : shown_as(pin));
        }
    }
    for (const auto& [key, remark] : unknown) notes.push_back(unknown_note(name, remark));
    if (!assumed.empty()) notes.push_back(fmt::format("{}: assumed: {}", name, fmt::join(assumed, "; ")));
    if (!left_out.empty())
        notes.push_back(fmt::format("{}: not applied: {}", name, fmt::join(left_out, ", ")));
    return notes;
}

}  // namespace gt
