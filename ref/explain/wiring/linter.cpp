#include "explain/wiring/linter.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"

namespace gt::wiring {
namespace {

std::string names_of(const std::vector<const Member*>& members) {
    std::vector<std::string> names;
    names.reserve(members.size());
    for (const Member* member : members) names.push_back(member->asset().name);
    return word_list(names, "and", 4);
}

/// A function that is called twice has its fault once.
bool is_same_fault(const Finding& a, const Finding& b) { return a.rule == b.rule && a.place() == b.place(); }

bool has_fault(const std::vector<Finding>& findings, const Finding& wanted) {
    return std::ranges::any_of(findings, [&](const Finding& other) { return is_same_fault(other, wanted); });
}

void add_findings(Verdict& verdict, const std::vector<Finding>& findings) {
    for (const Finding& finding : findings)
        if (!has_fault(verdict.findings, finding)) verdict.findings.push_back(finding);
}

/// A level draws with an instance, where there is one.
std::vector<const Member*> without_parents(std::vector<const Member*> members) {
    std::set<const unreal::Asset*> parents;
    for (const Member* member : members)
        if (member->material.asset != member->material.base) parents.insert(member->material.base);
    std::erase_if(members, [&](const Member* member) { return parents.contains(member->material.asset); });
    return members;
}

Finding tangent_pages(const PageOutput& output, const std::vector<const Member*>& readers) {
    std::vector<const Member*> relying;  // Right with these pages, and wrong once they are mended.
    std::ranges::copy_if(readers, std::back_inserter(relying), [](const Member* reader) {
        return reader->survey->normal_findings.at(Space::world).size() >
               reader->survey->normal_findings.at(Space::tangent).size();
    });
    return {
        "page-normal-tangent",
        {output.spot, output.normal_source.value_or(output.spot)},
        fmt::format(
            "Its Normal is in tangent space, and is read by {}. The pages hold no slope, so on a hillside a "
            "mesh's base is lit unlike the ground beside it: too dark or too bright",
            names_of(readers)),
        fmt::format("put a TransformVector (Tangent to World) on the wire into its pin Normal{}",
                    relying.empty()
                        ? ""
                        : fmt::format(". Then put a TransformVector (World to Tangent) on the sample's "
                                      "Normal in {}",
                                      names_of(relying)))};
}

}  // namespace

Linter::Linter(unreal::Project& project, const std::filesystem::path& writer)
    : project_(project), surveyor_(project) {
    if (writer.empty()) return;
    writer_ = surveyor_.member(unreal::resolve_material(project, project.open(writer)));
    if (!writer_->survey->output) {
        throw InputError(fmt::format(
            "{}: it has no Runtime Virtual Texture Output; give the landscape's material", to_utf8(writer)));
    }
}

Linter::Linter(unreal::Project& project, const std::vector<unreal::Material>& readers,
               const unreal::Material* landscape)
    : project_(project), surveyor_(project) {
    std::vector<Member> members;
    members.reserve(readers.size());
    for (const unreal::Material& reader : readers) members.push_back(surveyor_.member(reader));
    if (landscape) writer_ = surveyor_.member(*landscape);
    fixed_pairing_.emplace(project, std::move(members), writer_ ? &*writer_ : nullptr);
}

const Pairing& Linter::pairing(const unreal::Asset& asset) {
    if (fixed_pairing_) return *fixed_pairing_;
    return *pairings_.get(to_utf8(project_.folder_of(asset.file)), [&] {
        return std::make_shared<Pairing>(project_, surveyor_.members_beside(asset),
                                         writer_ ? &*writer_ : nullptr);
    });
}

Verdict Linter::lint(const unreal::Asset& asset) {
    return lint(asset.kind == unreal::AssetKind::function ? unreal::Material{&asset, &asset}
                                                          : unreal::resolve_material(project_, asset));
}

Verdict Linter::lint(const unreal::Material& material) {
    const unreal::Asset& asset = *material.asset;
    const Member member = surveyor_.member(material);
    const Survey& survey = *member.survey;
    Verdict verdict;
    if (asset.kind != unreal::AssetKind::function) judge_normal(member, verdict);
    add_findings(verdict, survey.findings);
    if (survey.output) judge_output(member, *survey.output, verdict);

    std::vector<unreal::Found> missing = survey.missing;
    std::vector<Finding> findings = check_parameters(project_, member.material, survey, missing);
    if (asset.kind == unreal::AssetKind::material) drop_what_instances_set(member, findings);
    add_findings(verdict, findings);
    for (const unreal::Found& found : missing)
        (found.may_be_epics ? verdict.notes : verdict.errors).push_back(found.problem);
    if (survey.has_layer_stack)
        verdict.notes.emplace_back("a stack of material layers is not opened; its result is unknown");
    return verdict;
}

void Linter::judge_normal(const Member& member, Verdict& verdict) {
    const auto& by_pages = member.survey->normal_findings;
    if (!member.survey->reads("Normal")) return add_findings(verdict, by_pages.at(Space::unknown));

    const std::vector<const Member*> writers =
        without_parents(pairing(member.asset()).writers_of(member, "Normal"));
    std::set<Space> spaces;
    for (const Member* writer : writers)
        if (writer->survey->output && writer->survey->output->pins.contains("Normal"))
            spaces.insert(writer->survey->output->normal);
    if (writers.empty()) {
        verdict.pages = Space::world;
        verdict.notes.emplace_back(
            "no material was found that writes its RVT, so the pages' normal is taken as "
            "world-space, as Epic advises; give the landscape's material with --writer");
    } else if (spaces.size() > 1) {
        verdict.notes.push_back(
            fmt::format("the pages' normal was not followed, since {} write it in different "
                        "spaces; give the one in the level with --writer",
                        names_of(writers)));
    } else if (spaces.contains(Space::world) || spaces.contains(Space::tangent)) {
        verdict.pages = *spaces.begin();
    } else if (!spaces.empty()) {
        verdict.notes.push_back(fmt::format(
            "the pages' normal was not followed, since its space in {} is unknown", names_of(writers)));
    }
    std::vector<Finding> findings = by_pages.at(verdict.pages);
    // Another's tangent pages are that material's fault. Only what would outlast the cure is this one's.
    if (verdict.pages == Space::tangent && writers[0] != &member)
        std::erase_if(findings,
                      [&](const Finding& finding) { return !has_fault(by_pages.at(Space::world), finding); });
    add_findings(verdict, findings);
}

void Linter::judge_output(const Member& member, const PageOutput& output, Verdict& verdict) {
    const Pairing& pairs = pairing(member.asset());
    if (const auto readers = pairs.readers_of(member, "Normal"); !readers.empty()) {
        if (output.flat_normal) {
            verdict.findings.push_back(*output.flat_normal);
        } else if (output.normal == Space::tangent) {
            verdict.findings.push_back(tangent_pages(output, readers));
        }
    }
    for (const char* pin : {"BaseColor", "Normal", "WorldHeight"}) {
        const auto readers = pairs.readers_of(member, pin);
        if (readers.empty() || pairs.is_written(pin)) continue;
        verdict.findings.push_back(
            {"output-unwired",
             {output.spot},
             fmt::format(
                 "Its {} is not wired, and is read by {}. There it has one value everywhere, whatever the "
                 "ground is like",
                 pin, names_of(readers)),
             pin == std::string_view("WorldHeight")
                 ? "wire the Z (or B) of an Absolute World Position into WorldHeight"
             : pin == std::string_view("Normal") ? "wire the surface's normal, in world space, into Normal"
                                                 : "wire the surface's colour into BaseColor"});
    }
}

/// A master may leave a parameter to its instances. That is a fault only if one of them leaves it too.
void Linter::drop_what_instances_set(const Member& member, std::vector<Finding>& findings) {
    const auto is_unset = [](const Finding& finding) {
        return finding.rule == "sample-without-asset" || finding.rule == "fade-divided-by-zero";
    };
    if (std::ranges::none_of(findings, is_unset)) return;
    const std::vector<const Member*> instances = pairing(member.asset()).instances_of(member.asset());
    std::vector<Finding> theirs;
    std::vector<unreal::Found> ignored;
    for (const Member* instance : instances)
        std::ranges::move(check_parameters(project_, instance->material, *instance->survey, ignored),
                          std::back_inserter(theirs));
    std::erase_if(findings, [&](const Finding& finding) {
        return is_unset(finding) && !instances.empty() && !has_fault(theirs, finding);
    });
}

}  // namespace gt::wiring
