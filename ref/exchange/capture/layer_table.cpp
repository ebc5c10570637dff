#include "exchange/capture/layer_table.hpp"

#include "core/files.hpp"
#include "core/text.hpp"
#include "core/toml/setting.hpp"
#include "exchange/capture/layer_names.hpp"
#include "exchange/capture/target_format.hpp"
#include "image/frame.hpp"

namespace gt {
namespace {

std::vector<ChannelPick> read_channel_picks(const Setting& setting, std::size_t count) {
    std::vector<ChannelPick> picks;
    for (const Setting& entry : setting.entries()) {
        const auto choice = entry.choice<std::size_t>(
            {"r", "g", "b", "a", "x", "y", "z", "-r", "-g", "-b", "-a", "-x", "-y", "-z"}, 0);
        picks.push_back({"RGBAXYZ"[choice % 7], choice >= 7});
    }
    if (count == 4 ? picks.size() != 3 && picks.size() != 4 : picks.size() != count) {
        setting.refuse(count == 1   ? R"(one channel, such as "a")"
                       : count == 3 ? R"(three channels, such as ["r", "b", "-g"])"
                                    : "a list of " + std::to_string(count) + " channels");
    }
    return picks;
}

LayerRule read_rule(const Setting& setting, const FrameLayer& layer) {
    if (setting.is(DocumentNode::Kind::boolean)) return {.skip = !setting.flag(true)};
    if (setting.is(DocumentNode::Kind::text)) return {.from = setting.text()};
    setting.allow({"from", "channels", "curve", "scale", "offset", "rounding", "gbuffer"});
    LayerRule rule;
    if (setting["from"]) rule.from = setting["from"].text();
    if (setting["channels"]) rule.channels = read_channel_picks(setting["channels"], layer.channels.size());
    if (setting["curve"])
        rule.curve = setting["curve"].choice({"linear", "srgb", "gamma2.2"}, Transfer::linear);
    if (setting["scale"]) rule.scale = setting["scale"].number(1);
    if (rule.scale == 0.0) setting["scale"].refuse("a number other than 0");
    if (setting["offset"]) rule.offset = setting["offset"].number(0);
    rule.rounded_down = setting["rounding"].choice({"nearest", "down"}, false);
    if (setting["gbuffer"]) rule.gbuffer = setting["gbuffer"].choice(target_formats, 0);
    return rule;
}

}  // namespace

const LayerRule& LayerTable::rule(std::string_view layer) const {
    static const LayerRule none;
    const auto found = rules.find(layer);
    return found == rules.end() ? none : found->second;
}

LayerTable read_layer_table(const std::filesystem::path& path, const FrameLayout& layout) {
    LayerTable table{.layout = layout, .file = to_utf8(path)};
    const DocumentNode document = parse_document(read_text(path), table.file);
    const Setting root(document, table.file);
    // One table may serve a folder of scenes, of which not all have each of the frame's own layers.
    std::vector<std::string_view> keys{"format", "engine", "flip_vertically", "sky_depth"};
    for (const BuiltInLayer& layer : built_in_layers) keys.push_back(layer.name);
    for (const FrameLayer& layer : layout.layers()) {
        if (built_in_layout().find(layer.name) == nullptr) keys.emplace_back(layer.name);
    }
    root.allow(keys);
    root["format"].whole(1, 1, 1);
    table.engine = root["engine"].flag(true);
    table.flip_vertically = root["flip_vertically"].flag(false);
    table.sky_depth = root["sky_depth"].positive(table.sky_depth);
    for (const FrameLayer& layer : layout.layers()) {
        if (const Setting setting = root[layer.name])
            table.rules.emplace(layer.name, read_rule(setting, layer));
    }
    return table;
}

bool is_named(std::string_view name, std::string_view from) {
    // `from` keeps its digits: it may pick a frame, or a resource by its number.
    if (!from.empty() && lower_case(name).ends_with(lower_case(from))) return true;
    const std::string wanted = name_key(std::string(from) + ".");
    return !wanted.empty() && name_key(name).ends_with(wanted);
}

}  // namespace gt
