#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "core/error.hpp"
#include "image/write.hpp"
#include "load/load_scene.hpp"
#include "support/folders.hpp"

namespace gt::test {

/// Six lines. Keys that follow belong to its one layer.
inline const std::string flat_terrain =
    "[terrain]\n"
    "technique = 'Terrain400'\n"
    "heightmap = 0\n"
    "extent = [64, 32]\n"
    "\n"
    "[[terrain.layer]]\n";

/// Loads scenes from text, beside files that the test writes.
class SmallScene : public testing::Test {
protected:
    LoadedScene parse(const std::string& toml, const std::vector<std::string>& overrides = {}) const {
        return parse_scene(toml, folder / "small.toml", {.overrides = overrides});
    }

    /// The flat terrain with some keys changed.
    Scene with(const std::vector<std::string>& overrides) const {
        return parse(flat_terrain, overrides).scene;
    }

    std::string refusal(const std::string& toml, const std::vector<std::string>& overrides = {}) const {
        try {
            parse(toml, overrides);
        } catch (const InputError& error) {
            return error.what();
        }
        return "accepted";
    }

    /// Writes a DDS of one level.
    void write_texture(const std::string& name, int width, const std::vector<Texel>& values,
                       TexelFormat format = TexelFormat::rgba8) const {
        write_dds(folder / path_from_utf8(name),
                  encode_texels(format, width, static_cast<int>(values.size()) / width, values));
    }

    TempFolder folder;
};

template <class Space>
testing::AssertionResult close_to(const Vec3<double, Space>& actual, const Vec3d& expected,
                                  double error = 1e-12) {
    if (length(relabel<World>(actual) - expected) <= error) return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << "it is (" << actual.x << ", " << actual.y << ", " << actual.z << ")";
}

inline Vec3d face_normal(const MeshGeometry& geometry, const std::array<std::uint32_t, 3>& triangle) {
    const Vec3d a = geometry.vertices[triangle[0]].position;
    return normalize(
        cross(geometry.vertices[triangle[1]].position - a, geometry.vertices[triangle[2]].position - a));
}

}  // namespace gt::test
