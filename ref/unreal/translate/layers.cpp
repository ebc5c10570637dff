#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "unreal/translate/site.hpp"

namespace gt::unreal {
namespace {

std::string weight_of(Script& script, const std::string& layer) {
    if (!script.is_painted(layer)) return "0.0";
    const int slot =
        script.texture("layer " + plain_name(layer), {.name = layer, .use = TextureSlot::Use::layer_weight});
    const std::string& texture = script.out.textures[slot].variable;
    return script
        .once("weight" + texture.substr(texture.find('_')),
              {texture + ".Sample(own_sampler, world_position.xy / scene_extent).r"}, "inputs")
        .code;
}

void add_group(Script& script, const std::vector<std::string>& layers) {
    if (!layers.empty() && std::ranges::count(script.out.layer_groups, layers) == 0)
        script.out.layer_groups.push_back(layers);
}

/// A layer that paints itself by slope comes first, then the one that the editor's preview shows most of.
std::vector<std::string> by_preference(const Properties& own) {
    std::vector<std::pair<double, std::string>> ranked;
    for (int i = 0; i < own.count("Layers"); ++i) {
        const std::string& name = own.text(element("Layers", i, "LayerName"));
        const bool is_automatic = plain_name(name).find("auto") != std::string::npos;
        const bool is_on_top = own.text(element("Layers", i, "BlendType")) == "LB_AlphaBlend";
        const double preview = own.number(element("Layers", i, "PreviewWeight")) > 0 ? 1 : 0;
        ranked.emplace_back((is_on_top ? 2 : 0) - (is_automatic ? 4 : 0) - preview, name);
    }
    std::ranges::stable_sort(ranked, {}, &std::pair<double, std::string>::first);
    std::vector<std::string> names(ranked.size());
    std::ranges::transform(ranked, names.begin(), &std::pair<double, std::string>::second);
    return names;
}

/// As docs/rvt-blend.md has it.
Term layer_blend(Site& site) {
    const Properties& own = site.own;
    add_group(site.script, by_preference(own));
    std::vector<int> painted;
    std::vector<Term> values;
    for (int i = 0; i < own.count("Layers"); ++i) {
        if (!site.script.is_painted(own.text(element("Layers", i, "LayerName")))) continue;
        const Vector constant = own.vector(element("Layers", i, "ConstLayerInput"));
        const bool is_grey = constant[0] == constant[1] && constant[0] == constant[2];
        painted.push_back(i);
        values.push_back(site.input(element("Layers", i, "LayerInput"))
                             .value_or(site.step.attribute.empty() ? literal(constant, is_grey ? 1 : 3)
                                                                   : attribute_default(site.step.attribute)));
    }
    const int width = common_width(values);
    std::string sum = literal({}, width).code;
    std::string total = "0.0";
    bool has_heights = false;
    std::vector<std::string> on_top;
    for (std::size_t k = 0; k < painted.size(); ++k) {
        const auto key = [&](std::string_view member) { return element("Layers", painted[k], member); };
        std::string factor = weight_of(site.script, own.text(key("LayerName")));
        const std::string value = cast(values[k], width).code;
        if (own.text(key("BlendType")) == "LB_AlphaBlend") {
            on_top.push_back(fmt::format("{}, {}", value, cast({factor}, width).code));
            continue;
        }
        if (own.text(key("BlendType")) == "LB_HeightBlend") {
            const Term height =
                site.input(key("HeightInput")).value_or(literal(own.number(key("ConstHeightInput"))));
            factor = fmt::format("clamp(2.0 * {} - 1.0 + {}, 1e-4, 1.0)", factor, cast(height, 1).code);
            site.assume("a height layer's factor", "clamp(2 * weight - 1 + height, 1e-4, 1)");
            has_heights = true;
        }
        sum += fmt::format(" + {} * {}", factor, value);
        total += " + " + factor;
    }
    if (has_heights) sum = fmt::format("({}) / ({})", sum, total);
    for (const std::string& layer : on_top) sum = fmt::format("lerp({}, {})", sum, layer);
    return expression(sum, width);
}

Term layer_weight(Site& site, const std::string& layer) {
    const Vector constant = site.own.vector("ConstBase");
    if (site.step.input("Base") == nullptr) add_group(site.script, {layer});
    std::vector terms{site.input("Base").value_or(literal(constant, constant == Vector{} ? 1 : 3))};
    if (!site.script.is_painted(layer)) return terms[0];
    terms.push_back(site.input("Layer").value_or(literal(0.0)));
    const int width = common_width(terms);
    site.assume("LandscapeLayerWeight", "Base + weight * Layer");
    return expression(fmt::format("{} + {} * {}", cast(terms[0], width).code, weight_of(site.script, layer),
                                  cast(terms[1], width).code),
                      width);
}

Term layer_coordinates(Site& site) {
    const Properties& own = site.own;
    const std::string& plane = own.text("MappingType");
    const std::string& custom = own.text("CustomUVType");
    const double scale = own.number("MappingScale");
    Term at = expression(fmt::format("TURNED(world_position.{} / scene_quad_size, {}) / {} + {}",
                                     plane == "TCMT_XZ"   ? "xz"
                                     : plane == "TCMT_YZ" ? "yz"
                                                          : "xy",
                                     literal(-own.number("MappingRotation") * std::numbers::pi / 180).code,
                                     literal(scale == 0 ? 1 : scale).code,
                                     literal({own.number("MappingPanU"), own.number("MappingPanV")}, 2).code),
                         2);
    if (!custom.empty() && custom != "LCCT_None") return site.unknown(at, {}, "it uses a custom UV type");
    site.assume("LandscapeLayerCoords",
                "the position in heightmap cells, turned, over MappingScale, plus the pan");
    return at;
}

}  // namespace

bool is_on_painted_layer(const Script& script, const Step& step, const Link& input) {
    const Node& node = *step.node;
    if (step.kind != StepKind::compute || !node.type.starts_with("LandscapeLayer")) return true;
    const std::string& pin = input.pin->name;
    if (node.type == "LandscapeLayerBlend")
        return script.is_painted(node.properties.text(pin.substr(0, pin.find('.')) + ".LayerName"));
    return pin == "Base" ||
           script.is_painted(node.properties.text("ParameterName")) == (pin != "LayerNotUsed");
}

std::optional<Term> layer_value(Site& site) {
    const std::string& type = site.node.type;
    const std::string& layer = site.own.text("ParameterName");
    if (type == "LandscapeLayerBlend") return layer_blend(site);
    if (type == "LandscapeLayerWeight") return layer_weight(site, layer);
    if (type == "LandscapeLayerCoords") return layer_coordinates(site);
    if (type == "LandscapeLayerSample") return Term{weight_of(site.script, layer)};
    if (type != "LandscapeLayerSwitch") return std::nullopt;
    const Term unwired = site.step.attribute.empty() ? literal(0.0) : attribute_default(site.step.attribute);
    return site.input(site.script.is_painted(layer) ? "LayerUsed" : "LayerNotUsed").value_or(unwired);
}

}  // namespace gt::unreal
