#include <fmt/core.h>

#include <algorithm>

#include "explain/wiring/survey.hpp"

namespace gt::wiring {
namespace {

/// A sample, with the RVT that an instance gives it.
struct BoundSample {
    const Sample* sample = nullptr;
    const unreal::Asset* pages = nullptr;

    const std::string& node_content() const { return sample->node->properties.text("MaterialType"); }
    const std::string& content() const {
        return pages ? pages->settings.text("MaterialType") : node_content();
    }
    std::string pages_name() const { return pages ? pages->name : "its RVT"; }

    /// Whether it takes an output that its RVT does not store.
    bool lacks(const std::string& output) const {
        return sample->outputs.contains(output) && content().find(output) == std::string::npos;
    }
    bool reads_height_from_colour() const {
        return lacks("WorldHeight") && content().starts_with("BaseColor");
    }
    bool reads_colour_from_height() const {
        return (lacks("BaseColor") || lacks("Normal")) && content() == "WorldHeight";
    }
};

Finding swapped(const BoundSample& height, const BoundSample& colour) {
    const bool nodes_are_right = height.node_content() != height.content();
    return {
        "virtual-textures-swapped",
        {height.sample->spot, colour.sample->spot},
        fmt::format(
            "It reads height from {}, which holds colour, and {} reads colour from {}, which holds height. "
            "Neither the fade nor the colour that it fades to follows the ground",
            height.pages_name(), colour.sample->spot.text(), colour.pages_name()),
        nodes_are_right ? "exchange the virtual textures of the two samples"
                        : "exchange the wires that leave the two samples"};
}

std::optional<Finding> wrong_content(const BoundSample& bound) {
    if (bound.content() != bound.node_content()) {
        return Finding{
            "content-mismatch",
            {bound.sample->spot},
            fmt::format("Its Virtual Texture Content is {}, and that of {} is {}. Unreal needs the two to "
                        "match, so what it reads may be blank or of the wrong colour",
                        bound.node_content(), bound.pages_name(), bound.content()),
            fmt::format("set the node's Virtual Texture Content to {}, or give it an RVT that holds {}",
                        bound.content(), bound.node_content())};
    }
    for (const char* output : {"BaseColor", "Normal", "WorldHeight"}) {
        if (!bound.lacks(output)) continue;
        return Finding{
            "output-not-stored",
            {bound.sample->spot},
            fmt::format("Its {} is wired, but {} holds only {}. That wire has one value everywhere, "
                        "whatever the ground is like",
                        output, bound.pages_name(), bound.content()),
            fmt::format("take {} from a sample of an RVT that holds it", output)};
    }
    return std::nullopt;
}

Finding without_asset(const Sample& sample) {
    const std::string& parameter = sample.node->properties.text("ParameterName");
    return {"sample-without-asset",
            {sample.spot},
            "It has no virtual texture, so it reads nothing of the ground, and a blend with it is blank",
            parameter.empty()
                ? "choose its Virtual Texture in the node's details"
                : fmt::format("set the parameter \"{}\", in the node or in an instance", parameter)};
}

Finding divided_by_zero(const FadeDivision& division) {
    return {
        "fade-divided-by-zero",
        {division.divide, division.divisor},
        fmt::format("It divides the height above the ground by \"{}\", which is 0. The fade is a hard line, "
                    "and on that line it has no value",
                    division.divisor.title),
        fmt::format("set \"{}\" to the thickness of the fade, such as 100", division.divisor.title)};
}

}  // namespace

std::vector<Finding> check_parameters(unreal::Project& project, const unreal::Material& material,
                                      const Survey& survey, std::vector<unreal::Found>& missing) {
    const bool is_function =
        material.base->kind == unreal::AssetKind::function;  // Its callers set parameters.
    std::vector<Finding> findings;
    std::vector<BoundSample> samples;
    for (const Sample& sample : survey.samples) {
        const unreal::Value value = material.value_of(*sample.node);
        const auto* named = std::get_if<unreal::Reference>(&value);
        if (!named || named->path.empty()) {
            if (is_function) samples.push_back({&sample});
            if (!is_function) findings.push_back(without_asset(sample));
            continue;
        }
        const bool is_own = named->path == sample.node->properties.reference("VirtualTexture");
        unreal::Found found = project.find(named->path, is_own ? *sample.owner : *material.asset);
        const bool is_pages =
            found.asset != nullptr && found.asset->kind == unreal::AssetKind::virtual_texture;
        samples.push_back({&sample, is_pages ? found.asset : nullptr});
        if (found.asset || found.is_epics) continue;
        found.problem = fmt::format("the RVT of {}: {}", sample.spot.text(), found.problem);
        missing.push_back(std::move(found));
    }

    const auto height = std::ranges::find_if(samples, &BoundSample::reads_height_from_colour);
    const auto colour = std::ranges::find_if(samples, &BoundSample::reads_colour_from_height);
    const bool is_swapped = height != samples.end() && colour != samples.end();
    if (is_swapped) findings.push_back(swapped(*height, *colour));
    for (auto sample = samples.begin(); sample != samples.end(); ++sample) {
        if (is_swapped && (sample == height || sample == colour)) continue;
        if (auto finding = wrong_content(*sample)) findings.push_back(std::move(*finding));
    }
    for (const FadeDivision& division : survey.divisions)
        if (!is_function && material.value_of(*division.parameter) == unreal::Value(0.0))
            findings.push_back(divided_by_zero(division));
    return findings;
}

}  // namespace gt::wiring
