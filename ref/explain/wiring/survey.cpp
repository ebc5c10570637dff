#include "explain/wiring/survey.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "unreal/node_classes.hpp"

namespace gt::wiring {
namespace {

using unreal::Circuit;
using unreal::Link;
using unreal::Step;
using unreal::StepKind;

constexpr auto surface_attributes = std::to_array<std::string_view>(
    {"BaseColor", "Metallic", "Specular", "Roughness", "Normal", "EmissiveColor", "Opacity", "OpacityMask",
     "WorldPositionOffset", "AmbientOcclusion", "PixelDepthOffset", "Displacement"});

/// Up through the nodes that keep a value within 0 and 1. Also says whether one of them clamps.
std::pair<int, bool> before_clamps(const Circuit& circuit, int index) {
    for (bool clamped = false;;) {
        index = circuit.origin(index);
        const Step& step = circuit.steps()[index];
        const bool clamps = step.node->type == "Saturate" || step.node->type == "Clamp";
        const Link* input = step.input("Input");
        if (!input || (!clamps && step.node->type != "OneMinus")) return {index, clamped};
        clamped = clamped || clamps;
        index = input->step;
    }
}

std::optional<Finding> ungated_noise(const Circuit& circuit, Flow& flow, const Link& alpha) {
    const int index = before_clamps(circuit, alpha.step).first;
    const Step& sum = circuit.steps()[index];
    if (sum.node->type != "Add" || sum.inputs.size() != 2) return std::nullopt;
    for (const int side : {0, 1}) {
        const Link& fade = sum.inputs[side];
        const Link& noise = sum.inputs[1 - side];
        if (!flow.at(fade).depends(on::page_height) || !before_clamps(circuit, fade.step).second ||
            !flow.at(noise).depends(on::noise) || flow.at(noise).depends(on::page_height))
            continue;
        return Finding{
            "noise-ungated",
            {Spot(circuit, index)},
            "It adds noise to the finished fade at every height, so patches of ground show all the way "
            "up the mesh, and patches of mesh at the contact",
            fmt::format("multiply the wire into its pin {} by 4 * mask * (1 - mask), where mask is the wire "
                        "into its pin {}",
                        noise.pin->label, fade.pin->label)};
    }
    return std::nullopt;
}

void read_steps(const Circuit& circuit, Survey& survey) {
    Flow flow(circuit, Space::unknown);
    std::map<const unreal::Node*, std::size_t> sample_of;
    for (int index = 0; index < std::ssize(circuit.steps()); ++index) {
        const Step& step = circuit.steps()[index];
        const unreal::Node& node = *step.node;
        if (step.kind != StepKind::compute) continue;
        survey.is_landscape = survey.is_landscape || node.type.starts_with("Landscape");
        survey.has_layer_stack = survey.has_layer_stack || node.type == "MaterialAttributeLayers";
        if (is_page_sample(node)) {
            const unreal::Asset* owner = circuit.scopes()[step.scope].asset;
            const auto [entry, is_new] = sample_of.emplace(&node, survey.samples.size());
            if (is_new) survey.samples.push_back({Spot(circuit, index), &node, owner});
            survey.samples[entry->second].outputs.insert(unreal::output_name(*owner, node, step.output));
        }
        if (survey.samples.empty()) continue;
        const Link* above = step.input("A");
        const Link* below = step.input("B");
        if (node.type == "Divide" && above != nullptr && below != nullptr &&
            flow.at(*above).depends(on::page_height)) {
            const int divisor = circuit.origin(below->step);
            if (const unreal::Node* source = circuit.steps()[divisor].node; source->type == "ScalarParameter")
                survey.divisions.push_back({Spot(circuit, index), Spot(circuit, divisor), source});
        }
        if (const Link* alpha = step.input("Alpha"))
            if (auto finding = ungated_noise(circuit, flow, *alpha))
                survey.findings.push_back(std::move(*finding));
    }
}

/// The wires that light the surface: the material's Normal, and that of each Substrate slab.
std::vector<Link> normal_links(Circuit& circuit) {
    const unreal::Node* result = circuit.material().base->graph.result();
    std::vector<Link> links;
    if (!result || result->properties.text("ShadingModel") == "MSM_Unlit") return links;
    if (const std::string& domain = result->properties.text("MaterialDomain");
        !domain.empty() && domain != "MD_Surface")
        return links;
    for (const Step& step : circuit.steps()) {
        if (const Link* normal = step.input("Normal");
            normal && (step.node->type.starts_with("Substrate") || step.node->type.starts_with("Strata")))
            links.push_back(*normal);
    }
    if (const auto normal = circuit.result("Normal"); normal && links.empty()) links.push_back(*normal);
    return links;
}

void add_missing(const Circuit& circuit, unreal::Project& project, Survey& survey) {
    for (const Step& step : circuit.steps()) {
        if (step.kind != StepKind::compute || step.node->type != "MaterialFunctionCall") continue;
        const unreal::Asset& caller = *circuit.scopes()[step.scope].asset;
        unreal::Found found = project.find(step.node->properties.reference("MaterialFunction"), caller);
        if (found.asset || found.is_epics) continue;
        found.problem = fmt::format("a function that {} calls: {}", caller.name, found.problem);
        if (std::ranges::find(survey.missing, found.problem, &unreal::Found::problem) == survey.missing.end())
            survey.missing.push_back(std::move(found));
    }
}

}  // namespace

bool Survey::reads(const std::string& output_name) const {
    return std::ranges::any_of(samples,
                               [&](const Sample& sample) { return sample.outputs.contains(output_name); });
}

void follow_outputs(Circuit& circuit) {
    const unreal::Graph& graph = circuit.material().base->graph;
    for (const std::string_view attribute : surface_attributes) circuit.result(attribute);
    if (graph.result()) circuit.follow({0, graph.result()}, "FrontMaterial");
    for (const unreal::Node& node : graph.nodes) {
        if (node.type != "FunctionOutput" && node.type != "MaterialLayerOutput") continue;
        circuit.follow({0, &node}, "A");
        for (const std::string_view attribute : surface_attributes)
            circuit.follow({0, &node}, "A", attribute);
    }
}

Survey survey(unreal::Project& project, const unreal::Material& material) {
    Survey survey;
    Circuit circuit(project, material, unreal::Drawing::surface);
    const unreal::Node* result = material.base->graph.result();
    bool has_samples = false;
    for (const char* type : {"RuntimeVirtualTextureSample", "RuntimeVirtualTextureSampleParameter"}) {
        for (const unreal::Place place : circuit.find_all(type)) {
            has_samples = true;
            if (const std::string& path = place.node->properties.reference("VirtualTexture"); !path.empty())
                survey.named_pages.insert(path);
        }
    }
    if (!result && !has_samples) return survey;
    follow_outputs(circuit);
    read_steps(circuit, survey);
    add_missing(circuit, project, survey);
    if (!result) return survey;

    const Space wanted = result->properties.flag("bTangentSpaceNormal") ? Space::tangent : Space::world;
    const std::vector<Link> normals = normal_links(circuit);
    for (const Space pages : {Space::unknown, Space::world, Space::tangent}) {
        std::vector<Finding>& findings = survey.normal_findings[pages];
        if (pages != Space::unknown && !survey.reads("Normal")) {
            findings = survey.normal_findings[Space::unknown];
            continue;
        }
        for (const Link& link : normals)
            std::ranges::move(check_normal(circuit, pages, link, wanted, has_samples),
                              std::back_inserter(findings));
    }

    if (circuit.find_all("RuntimeVirtualTextureOutput").empty()) return survey;
    Circuit pages(project, material, unreal::Drawing::pages);
    survey.output = check_output(pages, pages.find_all("RuntimeVirtualTextureOutput")[0], survey.findings);
    // Failing all else, the way that it reads its own pages back tells what it put there.
    const bool fits_world = survey.normal_findings[Space::world].empty();
    if (survey.output->normal == Space::unknown &&
        fits_world != survey.normal_findings[Space::tangent].empty())
        survey.output->normal = fits_world ? Space::world : Space::tangent;
    add_missing(pages, project, survey);
    survey.is_landscape = survey.is_landscape || std::ranges::any_of(pages.steps(), [](const Step& step) {
                              return step.node->type.starts_with("Landscape");
                          });
    return survey;
}

}  // namespace gt::wiring
