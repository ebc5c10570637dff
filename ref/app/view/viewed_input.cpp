#include "app/view/viewed_input.hpp"

#include <algorithm>

#include "app/report/page_json.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "explain/diagnose/diagnose.hpp"
#include "explain/lint/lint.hpp"
#include "scene/draw.hpp"
#include "unreal/asset.hpp"

namespace gt {
namespace {

/// SPIR-V may name any file as its source, so only one that the scene itself read is read again.
void read_again(ViewedSource& source, const LoadedScene& loaded) {
    const std::filesystem::path path = path_from_utf8(source.name);
    if (source.text.empty() || unreal::is_asset_path(path) || !is_among(path, loaded.files)) return;
    try {
        std::string text = read_text(path);
        std::erase(text, '\r');
        source.stale = text != source.text;
        source.text = std::move(text);
    } catch (const InputError&) {
        source.stale = true;  // The scene's own error gives the cause.
    }
}

void add_sources(std::span<const ShaderPass> passes, std::vector<ViewedSource>& all) {
    for (std::size_t n = passes.size(); n-- > 0;) {  // The page opens the first: the last pass's.
        for (const ShaderModulePtr& stage : {passes[n].pixel, passes[n].vertex}) {
            if (!stage) continue;
            for (const SourceFile& file : stage->sources) {
                if (std::ranges::count(all, file.name, &ViewedSource::name) == 0)
                    all.push_back({file.name, file.text});
            }
        }
    }
}

}  // namespace

std::vector<ViewedSource> ViewedInput::sources(bool from_disk) const {
    std::vector<ViewedSource> all;
    for (const Draw& draw : draws_of(loaded.scene)) add_sources(draw.user_passes, all);
    for (ViewedSource& source : all) {
        if (from_disk) read_again(source, loaded);
    }
    return all;
}

std::string ViewedInput::findings_json() const {
    const std::scoped_lock lock(finding_);
    if (!findings_.empty()) return findings_;
    Json json{{"lint", Json::array()}};
    for (const LintFinding& finding : lint(loaded)) {
        Json entry{{"rule", finding.rule}, {"place", finding.place}, {"message", finding.message},
                   {"fix", finding.fix},   {"file", finding.file},   {"line", finding.line}};
        if (finding.pixel) entry["pixel"] = {{"x", finding.pixel->x}, {"y", finding.pixel->y}};
        entry["paths"] = finding.nodes;
        json["lint"].push_back(entry);
    }
    if (capture)
        json["diagnosis"] =
            diagnosis_for_page(diagnose(judging ? *judging : loaded.scene, *capture, tolerances,
                                        {.simd = simd, .rewritten = judging ? &loaded.scene : nullptr}));
    findings_ = json_text(json);
    return findings_;
}

}  // namespace gt
