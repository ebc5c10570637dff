#include <fmt/core.h>

#include <algorithm>

#include "unreal/node_classes.hpp"
#include "unreal/translate/site.hpp"

namespace gt::unreal {
namespace {

/// An output of a Runtime Virtual Texture Sample.
struct PageChannel {
    std::string_view output;
    std::string_view content;  // A word of each content type that holds it.
    int width = 1;
    std::string_view buffer, components;  // Where a mesh finds it; empty if our pages do not store it.
    Vector usual{};                       // Shown where there is nothing to read.
    Range range{0, 1};
};

constexpr auto page_channels = std::to_array<PageChannel>({
    {"BaseColor", "BaseColor", 3, "ground_albedo", "rgb"},
    {"Roughness", "Normal", 1, "ground_albedo", "a", {0.5}},
    {"Normal", "Normal", 3, "ground_normal", "rgb", {0, 0, 1}, {-1, 1}},
    {"WorldHeight", "WorldHeight", 1, "ground_normal", "a", {}, {}},
    {"Specular", "Specular", 1, "", "", {0.5}},
    {"Mask", "Mask", 1, "", "", {1}},
    {"Displacement", "Displacement", 1, "", ""},
    {"Mask4", "Mask4", 4, "", ""},
});

Term from_volumes(Script& script, const PageChannel& channel) {
    const auto read = [&](std::string_view buffer) {
        return script.once(fmt::format("{}_here", buffer), {fmt::format("GROUND({})", buffer), 4}).code;
    };
    const std::string inside = script.once("in_volume", {read("ground_state") + ".x"}, "inputs").code;
    return expression(
        fmt::format("{} > 0.5 ? {}.{} : UNKNOWN{}({}, {}, {})", inside, read(channel.buffer),
                    channel.components, channel.width, literal(channel.usual, channel.width).code,
                    literal(channel.range.low).code, literal(channel.range.high).code),
        channel.width);
}

/// A landscape is the volumes' only writer, so it finds there what it writes.
std::optional<Term> read_back(Site& site, const PageChannel& channel) {
    const std::optional<Term> written = site.walk.pages().written(channel.output);
    if (!written) return std::nullopt;
    site.assume("a landscape's own pages", "what it writes at that pixel, with no blur or rounding");
    const std::string value = cast(site.depend(*written), channel.width).code;
    if (channel.output == "WorldHeight") return Term{value};
    if (channel.output != "Normal") return Term{fmt::format("saturate({})", value), channel.width};
    return expression(
        fmt::format("NORMAL_OF(clamp({0}.xy, -1.0, 1.0)) * float3(1, 1, {0}.z < 0.0 ? -1 : 1)", value), 3);
}

/// Empty if it reads what its asset holds, at the pixel's own place.
std::string doubt_of(Site& site) {
    const Value value = site.script.material.value_of(site.node);
    const auto* reference = std::get_if<Reference>(&value);
    if (reference == nullptr || reference->path.empty()) return "it has no virtual texture";
    const Asset* asset = site.script.project.find(reference->path, site.owner()).asset;
    if (asset != nullptr && asset->settings.text("MaterialType") != site.own.text("MaterialType"))
        return fmt::format("its content type is not that of {}", asset->name);
    const Link* moved = site.step.input("WorldPosition");
    if ((moved != nullptr && !site.walk.is_position(*moved, "")) || site.step.input("Coordinates") != nullptr)
        return "it reads away from the pixel, which we do not";
    const std::string& mode = site.own.text("MipValueMode");
    return mode.empty() || mode == "RVTMVM_None" ? "" : "it picks its own level, which we do not";
}

}  // namespace

std::optional<Term> page_value(Site& site) {
    if (site.own.text("Property") == "MEVP_RuntimeVirtualTextureOutputLevel" && site.step.output == 0 &&
        site.walk.drawing() == Drawing::pages) {
        site.assume("the RVT's output level", "that of the first volume's page");
        return Term{"PAGE_LEVEL"};
    }
    if (!is_page_sample(site.node)) return std::nullopt;
    const auto* const channel = std::ranges::find(page_channels, site.output(), &PageChannel::output);
    if (channel == page_channels.end()) return std::nullopt;
    const auto unknown = [&](const std::string& why) {
        return site.unknown(literal(channel->usual, channel->width), channel->range, why);
    };
    if (site.own.text("MaterialType").find(channel->content) == std::string::npos)
        return unknown("its content type does not hold that");
    if (site.walk.drawing() == Drawing::pages) return unknown("it is read while the pages are drawn");
    const bool landscape = site.script.setup.landscape;
    if (!landscape && channel->buffer.empty()) return unknown("our pages do not store it");
    std::optional<Term> value = landscape ? read_back(site, *channel) : from_volumes(site.script, *channel);
    if (!value) return unknown("the landscape does not write it");
    if (channel->output == "BaseColor") site.fade = "1.0";
    const std::string doubt = doubt_of(site);
    return doubt.empty() ? *value : site.unknown(*value, channel->range, doubt);
}

}  // namespace gt::unreal
