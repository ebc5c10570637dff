#include "explain/wiring/pairing.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"

namespace gt::wiring {
namespace {

using unreal::Asset;
using unreal::AssetKind;

std::ptrdiff_t shared_folders(const Asset& one, const Asset& other) {
    const std::filesystem::path a = std::filesystem::absolute(one.file).lexically_normal().parent_path();
    const std::filesystem::path b = std::filesystem::absolute(other.file).lexically_normal().parent_path();
    return std::distance(a.begin(), std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first);
}

bool writes(const Member& member, const std::string& output) {
    return member.survey->output && member.survey->output->pins.contains(output);
}

/// A landscape, or a heightfield mesh, has the tangents of the ground that wrote the pages.
bool is_the_ground(const Member& reader) {
    const unreal::Node* result = reader.material.base->graph.result();
    return reader.survey->is_landscape ||
           (result != nullptr && result->properties.flag("bUsedWithVirtualHeightfieldMesh"));
}

}  // namespace

Member Surveyor::member(unreal::Material material) {
    Member member{std::move(material)};
    std::string key = fmt::format("{}", static_cast<const void*>(member.material.base));
    for (const unreal::Parameter& parameter : member.material.overrides)
        if (parameter.kind == unreal::ParameterKind::static_switch)
            key += fmt::format("\n{}={}", parameter.name, unreal::value_text(parameter.value));
    member.survey =
        surveys_.get(key, [&] { return std::make_shared<Survey>(survey(project_, member.material)); });
    return member;
}

std::vector<Member> Surveyor::members_beside(const Asset& asset) {
    const std::vector<std::filesystem::path> files = project_.files_beside(asset);
    std::vector<Member> members(files.size());
    for_each_index(static_cast<int>(files.size()), [&](int i) {
        try {
            const Asset& other = project_.open_as_stored(files[i]);
            if (other.kind == AssetKind::material || other.kind == AssetKind::instance)
                members[i] = member(unreal::resolve_material(project_, other));
        } catch (const InputError&) {  // Told if that file is linted itself.
            members[i] = {};
        }
    });
    std::erase_if(members, [](const Member& each) { return !each.survey; });
    return members;
}

Pairing::Pairing(unreal::Project& project, std::vector<Member> members, const Member* chosen)
    : project_(project), members_(std::move(members)) {
    if (chosen) members_.push_back(*chosen);
    for (const Member& member : members_) {
        if (member.material.asset != member.material.base) instances_.emplace(member.material.base, &member);
        if (!member.survey->output || (chosen && &member != &members_.back())) continue;
        writers_.push_back(&member);
        if (chosen || !member.survey->is_landscape) continue;
        std::set<std::string> paths = member.survey->named_pages;
        for (const unreal::Parameter& parameter : member.material.overrides)
            if (parameter.kind == unreal::ParameterKind::virtual_texture)
                paths.insert(std::get<unreal::Reference>(parameter.value).path);
        for (const std::string& path : paths)
            if (const Asset* pages = project.find(path, member.asset()).asset)
                read_back_.emplace(pages, &member);
    }

    std::set<std::tuple<const Asset*, std::string, const Asset*>> paired;
    for (const Member& reader : members_) {
        for (const char* output : {"BaseColor", "Normal", "WorldHeight"}) {
            if (!reader.survey->reads(output) || is_the_ground(reader)) continue;
            for (const Member* writer : writers_of(reader, output)) {
                const Asset* base = writer->material.base;
                if (base != reader.material.base && paired.emplace(base, output, reader.material.base).second)
                    readers_[{base, output}].push_back(&reader);
            }
        }
    }
}

const Asset* Pairing::pages_of(const Member& reader, const std::string& output) const {
    for (const Sample& sample : reader.survey->samples) {
        const unreal::Value value = reader.material.value_of(*sample.node);
        if (const auto* named = std::get_if<unreal::Reference>(&value);
            named && sample.outputs.contains(output))
            return project_.find(named->path, reader.asset()).asset;
    }
    return nullptr;
}

std::vector<const Member*> Pairing::nearest_writers(const Asset* pages, const Asset& reader) const {
    std::vector<const Member*> best;
    for (auto [entry, end] = read_back_.equal_range(pages); entry != end; ++entry)
        best.push_back(entry->second);
    if (!best.empty()) return best;

    // A landscape that reads back another RVT of this content fills that one.
    std::set<const Member*> taken;
    for (const auto& [other, writer] : read_back_)
        if (pages && other->settings.text("MaterialType") == pages->settings.text("MaterialType"))
            taken.insert(writer);
    std::map<const Asset*, std::pair<bool, std::ptrdiff_t>>
        ranks;  // An instance and its material go together.
    std::pair<bool, std::ptrdiff_t> top;
    for (const Member* writer : writers_) {
        if (taken.contains(writer)) continue;
        auto& rank = ranks[writer->material.base];
        rank = std::max(
            rank, {writer->survey->is_landscape, shared_folders(writer->asset(), pages ? *pages : reader)});
        top = std::max(top, rank);
    }
    std::ranges::copy_if(writers_, std::back_inserter(best), [&](const Member* writer) {
        return !taken.contains(writer) && ranks[writer->material.base] == top;
    });
    return best;
}

std::vector<const Member*> Pairing::writers_of(const Member& reader, const std::string& output) const {
    if (writes(reader, output)) return {&reader};
    return nearest_writers(pages_of(reader, output), reader.asset());
}

std::vector<const Member*> Pairing::readers_of(const Member& writer, const std::string& output) const {
    const auto found = readers_.find({writer.material.base, output});
    return found == readers_.end() ? std::vector<const Member*>{} : found->second;
}

bool Pairing::is_written(const std::string& output) const {
    return std::ranges::any_of(writers_, [&](const Member* writer) { return writes(*writer, output); });
}

std::vector<const Member*> Pairing::instances_of(const Asset& material) const {
    std::vector<const Member*> instances;
    for (auto [entry, end] = instances_.equal_range(&material); entry != end; ++entry)
        instances.push_back(entry->second);
    return instances;
}

}  // namespace gt::wiring
