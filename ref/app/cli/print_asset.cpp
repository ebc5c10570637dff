#include "app/cli/print_asset.hpp"

#include <fmt/core.h>

#include "core/files.hpp"
#include "core/hash.hpp"
#include "core/json.hpp"
#include "unreal/asset_text.hpp"

namespace gt::cli {

void print_asset(const std::filesystem::path& file, const Context& context) {
    const unreal::Asset asset = unreal::read_asset(file);
    Json out{{"file", to_utf8(file)},
             {"name", asset.name},
             {"class", asset.class_name},
             {"engine", asset.engine()},
             {"nodes", asset.graph.expression_count()},
             {"parts", Json::array()}};
    if (asset.kind == unreal::AssetKind::other) {
        ContentHash hash;  // Or git would show no change at all.
        hash.add_bytes(read_file(file));
        context.say(fmt::format("{} {}\n  not a material; its bytes hash to {}", asset.class_name, asset.name,
                                hash_text(hash.value())));
    } else {
        context.say(unreal::asset_text(asset));
        for (const unreal::AssetPart& part : unreal::asset_parts(asset)) {
            Json entry{{"name", part.name},
                       {"title", part.title},
                       {"wires", Json::object()},
                       {"values", Json::object()}};
            for (const unreal::Fact& fact : part.facts)
                entry[fact.is_wire ? "wires" : "values"][fact.subject] = fact.text;
            out["parts"].push_back(std::move(entry));
        }
    }
    context.say_json(json_text(out));
}

}  // namespace gt::cli
