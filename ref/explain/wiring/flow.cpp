#include "explain/wiring/flow.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "unreal/node_classes.hpp"

namespace gt::wiring {
namespace {

using unreal::Link;
using unreal::Step;
using unreal::StepKind;

/// A call of a function that we do not have goes by the function's name.
std::string class_of(const unreal::Node& node) {
    return node.type == "MaterialFunctionCall"
               ? unreal::asset_name(node.properties.reference("MaterialFunction"))
               : node.type;
}

Traits masked(const Traits& whole, std::string_view mask) {
    if (mask.empty()) return whole;
    // A normal map's strength is set by scaling its x and y, and appending a z again.
    const bool is_whole = mask.starts_with("rgb") || (mask == "rg" && whole.space == Space::tangent);
    Traits part = is_whole ? whole : Traits{};
    for (std::size_t i = 0; i < 4; ++i)
        part.channels[i] = whole.channels[std::string_view("rgba").find(mask[std::min(i, mask.size() - 1)])];
    return part;
}

bool works_by_channel(std::string_view type) {
    static const std::set<std::string_view> types{
        "Abs",      "Add",   "Clamp",    "Divide",   "LinearInterpolate", "Max", "Min", "Multiply",
        "OneMinus", "Power", "Saturate", "Subtract", "VertexInterpolator"};
    return types.contains(type);
}

/// What a node brings in besides its inputs.
unsigned own_dependence(const Step& step) {
    const std::string& type = step.node->type;
    if (type.starts_with("Constant")) return 0;
    if (type == "ScalarParameter" || type == "VectorParameter" || type == "CollectionParameter")
        return on::parameter;
    if (type == "Noise" || type == "VectorNoise") return on::noise | on::pixel;
    if (type == "MaterialFunctionCall" || type == "Custom" || type == "FunctionInput" ||
        type == "MaterialAttributeLayers" || type.find("Position") != std::string::npos ||
        type == "ObjectBounds")
        return on::unknown | on::pixel;
    const bool is_formula = works_by_channel(type) || type == "ComponentMask" || type == "AppendVector" ||
                            type == "Normalize" || type == "BlendMaterialAttributes";
    return is_formula ? 0 : on::pixel;
}

}  // namespace

Space transform_space(const unreal::Node& node, std::string_view key) {
    const std::string& name = node.properties.text(key);
    return name.ends_with("_Tangent") ? Space::tangent
           : name.ends_with("_World") ? Space::world
                                      : Space::unknown;
}

Traits Flow::at(const Link& link) {
    while (std::ssize(traits_) <= link.step) traits_.push_back(of(static_cast<int>(traits_.size())));
    return arriving(link);
}

Traits Flow::arriving(const Link& link) const {
    return masked(traits_[link.step], link.pin ? std::string_view(link.pin->wire.mask) : "");
}

std::vector<Link> Flow::carriers(const Step& step) const {
    static const std::map<std::string_view, std::vector<std::string_view>> classes{
        {"Add", {"A", "B"}},
        {"AppendVector", {"A"}},
        {"BlendAngleCorrectedNormals", {"BaseNormal"}},
        {"BlendMaterialAttributes", {"A", "B"}},
        {"ComponentMask", {"Input"}},
        {"DeriveNormalZ", {"InXY"}},
        {"Divide", {"A"}},
        {"FlattenNormal", {"Normal"}},
        {"If", {"AGreaterThanB", "AEqualsB", "ALessThanB"}},
        {"LandscapeLayerSwitch", {"LayerUsed", "LayerNotUsed"}},
        {"LandscapeLayerWeight", {"Base", "Layer"}},
        {"LinearInterpolate", {"A", "B"}},
        {"Multiply", {"A", "B"}},
        {"Normalize", {"VectorInput"}},
        {"VertexInterpolator", {"Input"}}};
    if (step.kind == StepKind::pass) return step.inputs;
    std::vector<Link> links;
    const unreal::Node& node = *step.node;
    if (node.type == "LandscapeLayerBlend") {
        std::ranges::copy_if(step.inputs, std::back_inserter(links),
                             [](const Link& link) { return link.pin->name.ends_with(".LayerInput"); });
    }
    const auto known = classes.find(class_of(node));
    if (known == classes.end()) return links;

    // A mix may be set to take one side alone.
    const Link* alpha = step.input("Alpha");
    const unreal::Node* share = alpha ? circuit_.steps()[circuit_.origin(alpha->step)].node : nullptr;
    const double fixed = share && share->type == "Constant"           ? share->properties.number("R")
                         : !share && node.type == "LinearInterpolate" ? node.properties.number("ConstAlpha")
                                                                      : 0.5;
    const std::string& mode = node.properties.text("PixelAttributeBlendType");
    const std::string_view unused = fixed == 0 || mode == "UseA"   ? "B"
                                    : fixed == 1 || mode == "UseB" ? "A"
                                                                   : "";
    for (const std::string_view pin : known->second)
        if (const Link* link = step.input(pin); link && pin != unused) links.push_back(*link);
    return links;
}

bool Flow::is_normal_map(const Step& step) const {
    if (!step.node->type.starts_with("TextureSample")) return false;
    const unreal::Node* typed = step.node;
    if (const Link* object = step.input("TextureObject")) {
        const unreal::Node* source = circuit_.steps()[circuit_.origin(object->step)].node;
        if (source->properties.has("SamplerType")) typed = source;
    }
    return typed->properties.text("SamplerType").ends_with("Normal");
}

Traits Flow::of(int index) const {
    const Step& step = circuit_.steps()[index];
    if (step.kind == StepKind::unset) return {};
    if (step.kind == StepKind::pass) {
        const std::string& cast = step.node->properties.text("InputType");
        return masked(arriving(step.inputs[0]), cast == "FunctionInput_Scalar"    ? "r"
                                                : cast == "FunctionInput_Vector2" ? "rg"
                                                                                  : "");
    }
    if (const Link* input = step.input("Input"); input && step.node->type == "ComponentMask")
        return masked(arriving(*input), channels_flagged(step.node->properties));
    Traits traits;
    add_channels(step, traits);
    add_space(index, traits);
    return traits;
}

void Flow::add_channels(const Step& step, Traits& traits) const {
    if (step.node->type == "WorldPosition") {
        traits.channels = {on::world_xy | on::pixel, on::world_xy | on::pixel, on::world_z | on::pixel,
                           on::pixel};
        return;
    }
    unsigned shared = own_dependence(step);
    if (is_page_sample(*step.node)) {
        const bool is_height = unreal::output_name(*circuit_.scopes()[step.scope].asset, *step.node,
                                                   step.output) == "WorldHeight";
        shared |= on::pages | (is_height ? on::page_height : 0);
    }
    const bool by_channel = works_by_channel(step.node->type);
    for (const Link& link : step.inputs) {
        const Traits input = arriving(link);
        for (std::size_t i = 0; i < 4; ++i) (by_channel ? traits.channels[i] : shared) |= input.channels[i];
    }
    for (unsigned& channel : traits.channels) channel |= shared;
}

void Flow::add_space(int index, Traits& traits) const {
    const Step& step = circuit_.steps()[index];
    const unreal::Node& node = *step.node;
    traits.source = index;
    if (node.type == "VertexNormalWS" || node.type == "PixelNormalWS") {
        traits.space = Space::world;
    } else if (node.type == "Transform") {
        traits.space = transform_space(node, "TransformType");
    } else if (is_normal_map(step)) {
        traits.space = Space::tangent;
        traits.projected = traits.depends(on::world_xy | on::unknown);
    } else if (is_page_sample(node)) {
        traits.is_pages =
            unreal::output_name(*circuit_.scopes()[step.scope].asset, node, step.output) == "Normal";
        if (traits.is_pages) traits.space = pages_;
    }

    std::vector<Traits> sides;
    bool has_unknown_factor = false;
    for (const Link& link : carriers(step)) {
        const Traits side = arriving(link);
        if (side.space != Space::unknown) sides.push_back(side);
        if (side.space == Space::unknown && side.depends(on::unknown)) has_unknown_factor = true;
    }
    if (node.type == "Multiply" && (sides.size() > 1 || has_unknown_factor))
        return;  // No longer that normal.
    if (std::ranges::any_of(sides, [](const Traits& side) { return side.space == Space::world; }))
        std::erase_if(sides, [](const Traits& side) { return side.projected; });
    if (sides.empty()) return;
    traits.space = sides[0].space;
    traits.source = sides[0].source;
    traits.projected = true;
    for (const Traits& side : sides) {
        if (side.space != traits.space) traits.space = Space::mixed;
        if (side.is_pages) traits.source = side.source;
        traits.is_pages = traits.is_pages || side.is_pages;
        traits.projected = traits.projected && side.projected;
        traits.unnormalised = std::max(traits.unnormalised, side.unnormalised);
    }
    if (traits.is_pages && step.input("Alpha") != nullptr && carriers(step).size() > 1)
        traits.unnormalised = index;
    if (node.type == "Normalize") traits.unnormalised = -1;
}

}  // namespace gt::wiring
