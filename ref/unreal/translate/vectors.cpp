#include <fmt/format.h>

#include <algorithm>

#include "unreal/node_classes.hpp"
#include "unreal/translate/site.hpp"

namespace gt::unreal {
namespace {

/// How a vector gets to world space and back, and where that space's origin is.
struct Frame {
    std::string_view name, to_world, from_world, origin;
};

const Frame* frame_named(const std::string& enumerator) {
    static constexpr auto frames = std::to_array<Frame>({
        {"World", "", "", "0.0"},
        {"Tangent", "TANGENT_TO_WORLD", "WORLD_TO_TANGENT", "0.0"},
        {"Local", "LOCAL_TO_WORLD", "WORLD_TO_LOCAL", "scene_pivot"},
        {"Instance", "LOCAL_TO_WORLD", "WORLD_TO_LOCAL", "scene_pivot"},
        {"View", "CAMERA_TO_WORLD", "WORLD_TO_CAMERA", "scene_camera_position"},
        {"Camera", "CAMERA_TO_WORLD", "WORLD_TO_CAMERA", "scene_camera_position"},
        {"TranslatedWorld", "", "", "scene_camera_position"},
    });
    const std::string name = enumerator.empty() ? "Local" : enumerator.substr(enumerator.find('_') + 1);
    const auto* const found = std::ranges::find(frames, name, &Frame::name);
    return found == frames.end() ? nullptr : &*found;
}

std::optional<Term> transformed(Site& site, const Term& input) {
    const Frame* from = frame_named(site.own.text("TransformSourceType"));
    const Frame* to = frame_named(site.own.text("TransformType"));
    if (from == nullptr || to == nullptr) return std::nullopt;
    if (from == to) return cast(input, 3);
    std::string world = fmt::format("{}({})", from->to_world, cast(input, 3).code);
    if (site.node.type == "TransformPosition") world += fmt::format(" + ({} - {})", from->origin, to->origin);
    return Term{fmt::format("{}({})", to->from_world, world), 3};
}

std::optional<Term> appended(Site& site) {
    const std::optional<Term> a = site.input("A");
    const std::optional<Term> b = site.input("B");
    if (!a || !b || a->is_texture() || b->is_texture()) return std::nullopt;
    if (a->width == open_width || b->width == open_width) {
        const Term first = a->width == open_width ? cast(*a, std::max(3 - b->components(), 1)) : *a;
        const Term second = cast(*b, std::clamp(4 - first.width, 1, b->components()));
        const int width = first.width + second.width;
        if (width > 4) return std::nullopt;
        const Term shown{fmt::format("{}({}, {})", type_of(width), first.code, second.code), width};
        // Where the first's length is unknown, so is the place of the second.
        if (a->width != open_width) return cast(shown, open_width);
        return site.unknown(cast(shown, open_width), {}, "the length of its first input is unknown");
    }
    const int width = a->width + b->width;
    if (width > 4) return std::nullopt;
    return Term{fmt::format("{}({}, {})", type_of(width), a->code, b->code), width};
}

/// The Make and Break nodes of 5.6.
std::optional<Term> converted(Site& site) {
    const Properties& own = site.own;
    const std::string& type = own.text(element("ConvertOutputs", site.step.output, "Type"));
    const int width = type == "Scalar" ? 1 : type.size() == 7 ? type.back() - '0' : 0;
    if (width < 1 || width > 4) return std::nullopt;
    std::vector<std::string> parts;
    for (int c = 0; c < width; ++c)
        parts.push_back(
            literal(own.vector(element("ConvertOutputs", site.step.output, "DefaultValue"))[c]).code);
    for (int i = 0; i < own.count("ConvertMappings"); ++i) {
        const auto index = [&](std::string_view member) {
            return static_cast<int>(
                std::clamp(own.number(element("ConvertMappings", i, member)), 0.0, 1024.0));
        };
        if (index("OutputIndex") != site.step.output || index("OutputComponentIndex") >= width) continue;
        const Term input =
            site.input(element("ConvertInputs", index("InputIndex"), "ExpressionInput"))
                .value_or(
                    literal(own.vector(element("ConvertInputs", index("InputIndex"), "DefaultValue")), 4));
        parts[index("OutputComponentIndex")] =
            masked(cast(input, 4), std::string(1, "rgba"[index("InputComponentIndex") % 4])).code;
    }
    return Term{fmt::format("{}({})", type_of(width), fmt::join(parts, ", ")), width};
}

}  // namespace

std::optional<Term> vector_value(Site& site) {
    const std::string& type = site.node.type;
    if (type == "AppendVector") return appended(site);
    if (type == "Convert") return converted(site);
    if (type != "ComponentMask" && type != "Transform" && type != "TransformPosition") return std::nullopt;
    const std::optional<Term> input = site.input("Input");
    if (!input) return std::nullopt;
    return type == "ComponentMask" ? masked(*input, channels_flagged(site.own)) : transformed(site, *input);
}

}  // namespace gt::unreal
