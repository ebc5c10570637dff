#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "unreal/graph.hpp"

namespace gt::unreal {

enum class AssetKind : std::uint8_t {
    material,
    instance,
    function,  // Material layers and blends too.
    collection,
    virtual_texture,
    texture,
    redirector,
    other
};

enum class ParameterKind : std::uint8_t { scalar, vector, texture, virtual_texture, static_switch, mask };

/// An instance's override, or an entry of a parameter collection.
struct Parameter {
    ParameterKind kind = ParameterKind::scalar;
    std::string name;
    Value value;     // By kind: double, Vector, Reference, Reference, bool, Vector of 0 and 1.
    std::string id;  // In a collection: what a CollectionParameter's "ParameterId" matches.
};

/// What one `.uasset` holds.
struct Asset {
    std::filesystem::path file;
    std::string name;        // "MI_Cliff"
    std::string class_name;  // "MaterialInstanceConstant"
    std::string package;     // "/Game/Rocks/MI_Cliff". Stored from 5.1, else empty.
    AssetKind kind = AssetKind::other;
    int engine_major = 0, engine_minor = 0;  // Inferred from the format where the file says 0.0.

    Graph graph;                        // Of a material or a function.
    std::vector<Parameter> parameters;  // Of an instance or a collection, by kind and name.
    std::string parent;                 // An instance's parent, or a redirector's target.

    /// With defaults filled in. A texture: "SRGB", "CompressionSettings", "AddressX", "AddressY",
    /// "bFlipGreenChannel", "Source.SizeX". An RVT: "MaterialType", "TileCount", "TileSize",
    /// "TileBorderSize". An instance: "BasePropertyOverrides.BlendMode" and the like.
    Properties settings;

    /// "5.5"
    std::string engine() const;
};

/// Whether the name ends in `.uasset`, in any letter case.
bool is_asset_path(const std::filesystem::path& path);

/// Reads only the header of an asset of another class, and no pixels of a texture. Throws InputError, naming
/// the file and what to do, if it is cooked, a Git LFS pointer, of another version, or damaged.
Asset read_asset(const std::filesystem::path& file);
Asset parse_asset(std::span<const std::uint8_t> bytes, const std::filesystem::path& file);

/// From the header alone, which can be read in older versions too. False if it cannot.
bool holds_texture(const std::filesystem::path& file);

}  // namespace gt::unreal
