#pragma once

#include <gmock/gmock.h>

#include "core/error.hpp"
#include "load/load_scene.hpp"
#include "support/folders.hpp"
#include "support/test_map.hpp"

namespace gt::test {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;

/// The message of the InputError that `action` throws.
inline std::string refusal(const std::function<void()>& action) {
    try {
        action();
    } catch (const InputError& error) {
        return error.what();
    }
    return "(accepted)";
}

/// A map in a folder of its own, with a lower albedo and an atlas, so that nothing is missing.
class MapFolder : public testing::Test {
public:
    MapFolder() {
        map.albedos[0] = {own("lower.dds", filled({0.2, 0.4, 0.6, 0})), 4};
        map.albedos[upper_slot] = {own("atlas.dds", filled({0.8, 0.6, 0.8, 0.6})), 10000};
    }

    /// Writes a texture into the map's folder, and returns the path that the map would store.
    std::string own(const std::string& name, const Texels& texels) const {
        write_dds(folder / "env/layers" / name, texels);
        return "/maps/Test.v0001/env/layers/" + name;
    }

    LoadedScene load(std::vector<std::string> overrides = {}) const {
        write_file(file, map_bytes(map));
        return load_scene(file, {std::move(overrides), game});
    }

    TempFolder temp;
    std::filesystem::path folder = temp / "Test.v0001";
    std::filesystem::path file = folder / "test.scmap";
    std::vector<std::filesystem::path> game;
    TestMap map;
};

}  // namespace gt::test
