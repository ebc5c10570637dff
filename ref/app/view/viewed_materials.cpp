#include "app/view/viewed_materials.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "app/report/graph_json.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "explain/wiring/scene_materials.hpp"
#include "explain/wiring/wires.hpp"
#include "unreal/node_classes.hpp"
#include "unreal/translate/translate.hpp"

namespace gt {
namespace {

/// Those that the graph has, in use or not, as they stand.
std::map<std::string, bool> static_switches(const SceneMaterial& drawn) {
    std::map<std::string, bool> switches;
    for (const auto& [owner, node] : all_nodes(*drawn.project, drawn.material)) {
        if (parameter_kind(*node) != unreal::ParameterKind::static_switch) continue;
        // Two of one name may differ in their defaults. Then it shows as off, and can be thrown on for both.
        bool& on = switches.try_emplace(node->properties.text("ParameterName"), true).first->second;
        on = on && drawn.material.value_of(*node) == unreal::Value(true);
    }
    return switches;
}

Json scopes_json(const SceneMaterial& drawn, wiring::Space pages) {
    constexpr std::array<std::string_view, 4> space_names{"", "tangent", "world", "mixed"};
    nlohmann::json scopes = nlohmann::json::object();  // An ordered one would search its keys one by one.
    const auto node_at = [&](const std::string& path) -> nlohmann::json& {
        const std::size_t cut = path.rfind('/') + 1;
        return scopes[path.substr(0, cut)][path.substr(cut)];
    };
    for (const auto& [path, pins] : wiring::live_wires(*drawn.project, drawn.material, pages)) {
        nlohmann::json& wires = node_at(path)["wires"] = nlohmann::json::object();
        for (const auto& [pin, space] : pins) wires[pin] = space_names.at(static_cast<std::size_t>(space));
    }
    for (const auto& [number, line] : drawn.modules.back()->sources.at(0).nodes) {
        if (line.node.empty()) continue;
        node_at(line.node)["lines"].push_back({{"line", number},
                                               {"variable", fmt::format("{}:{}", line.variable, number)},
                                               {"title", line.title}});
    }
    return scopes;
}

void add_graphs(const SceneMaterial& drawn, Json& graphs) {
    for (std::vector<const unreal::Asset*> open{drawn.material.base}; !open.empty();) {
        const unreal::Asset& asset = *open.back();
        open.pop_back();
        if (graphs.contains(to_utf8(asset.file))) continue;
        graphs[to_utf8(asset.file)] = graph_json(asset, [&](const unreal::Node& call) -> std::string {
            const unreal::Asset* function =
                drawn.project->find(call.properties.reference("MaterialFunction"), asset).asset;
            if (function == nullptr || function->graph.nodes.empty()) return "";
            open.push_back(function);
            return to_utf8(function->file);
        });
    }
}

}  // namespace

std::string materials_json(const LoadedScene& loaded) {
    Json json{{"materials", Json::array()}, {"graphs", Json::object()}};
    const std::vector<wiring::Verdict> verdicts = wiring::lint_scene_materials(loaded.materials);
    for (std::size_t i = 0; i < verdicts.size(); ++i) {
        const SceneMaterial& drawn = *loaded.materials[i];
        Json material{{"file", to_utf8(drawn.material.asset->file)},
                      {"name", drawn.material.asset->name},
                      {"table", drawn.table},
                      {"graph", to_utf8(drawn.material.base->file)},
                      {"switches", Json::array()},
                      {"settings", Json::object()},
                      {"scopes", scopes_json(drawn, verdicts[i].pages)}};
        for (const auto& [name, on] : static_switches(drawn))
            material["switches"].push_back({{"name", name}, {"on", on}});
        for (const unreal::Parameter& parameter : drawn.material.overrides)
            material["settings"].emplace(parameter.name, unreal::value_text(parameter.value));
        json["materials"].push_back(std::move(material));
        add_graphs(drawn, json["graphs"]);
    }
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::vector<std::string> switch_overrides(const LoadedScene& loaded, std::string_view switches) {
    const Json tables = Json::parse(switches, nullptr, false);
    if (!tables.is_object())
        throw InputError("the switches must be a JSON object, with an object for each material's table");
    std::vector<std::string> overrides;
    for (const auto& table : tables.items()) {
        const auto drawn = std::ranges::find_if(loaded.materials,
                                                [&](const auto& each) { return each->table == table.key(); });
        const auto known =
            drawn == loaded.materials.end() ? std::map<std::string, bool>{} : static_switches(**drawn);
        for (const auto& thrown : table.value().items()) {
            if (!known.contains(thrown.key()) || !thrown.value().is_boolean())
                throw InputError(fmt::format("{} has no static switch \"{}\" to set to true or false",
                                             table.key(), thrown.key()));
            overrides.push_back(fmt::format("{}.shader.uniforms.{}={}", table.key(), thrown.key(),
                                            thrown.value().get<bool>()));
        }
    }
    return overrides;
}

}  // namespace gt
