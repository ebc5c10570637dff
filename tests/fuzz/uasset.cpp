#include <cstddef>
#include <cstdint>

#include "core/error.hpp"
#include "explain/wiring/linter.hpp"
#include "explain/wiring/wires.hpp"
#include "unreal/asset_text.hpp"
#include "unreal/live_graph.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace gt;
    try {
        const unreal::Asset asset = unreal::parse_asset({data, size}, "absent/Content/fuzz.uasset");
        unreal::asset_text(asset);
        unreal::live_graph(asset);
        unreal::Project project;
        const unreal::Material material = asset.kind == unreal::AssetKind::function
                                              ? unreal::Material{&asset, &asset}
                                              : resolve_material(project, asset);
        wiring::Linter(project, {}, &material).lint(material);
        wiring::live_wires(project, material, wiring::Space::world);
    } catch (const InputError&) {
        return 0;  // A refusal is a right answer.
    }
    return 0;
}
