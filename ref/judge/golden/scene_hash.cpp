#include "judge/golden/scene_hash.hpp"

#include <bit>
#include <map>
#include <type_traits>

#include <algorithm>
#include "core/hash.hpp"
#include "image/frame.hpp"
#include "judge/golden/bare_spirv.hpp"
#include "judge/golden/pass_members.hpp"

namespace gt {
namespace {

/// Each struct is unpacked by a structured binding, so that a new member stops the build until it is hashed.
class SceneHasher {
public:
    bool with_shaders = true;

    template <class... Values>
    void all(const Values&... values) {
        (add(values), ...);
    }
    std::uint64_t value() const { return hash_.value(); }

private:
    /// For a member newer than format 1's goldens, whose hashes must hold while it has its usual value.
    template <class... Values>
    void named_if(bool unusual, std::string_view name, const Values&... values) {
        if (!unusual) return;
        hash_.add_text(name);
        all(values...);
    }

    /// Likewise for a list, which is usually empty.
    void named_list(std::string_view name, const auto& list) {
        named_if(!list.empty() && (with_shaders || name != "shader"), name, list);
    }

    template <class Whole>
        requires std::is_integral_v<Whole> || std::is_enum_v<Whole>
    void add(Whole number) {
        hash_.add_word(static_cast<std::uint64_t>(number));
    }
    void add(double number) { hash_.add_word(std::bit_cast<std::uint64_t>(number + 0.0)); }  // -0 as 0.
    void add(const std::string& text) { hash_.add_text(text); }
    void add(const Vec2d& v) { all(v.x, v.y); }

    template <class Axes>
    void add(const Vec3<double, Axes>& v) {
        all(v.x, v.y, v.z);
    }

    template <class List>
        requires requires(const List& list) { list.begin(); }
    void add(const List& list) {
        add(list.size());
        for (const auto& item : list) add(item);
    }

    template <class Value>
    void add(const std::optional<Value>& value) {
        add(value.has_value());
        if (value) add(*value);
    }

    template <class Key, class Value>
    void add(const std::pair<Key, Value>& entry) {
        all(entry.first, entry.second);
    }

    template <PassPart Part>
    void add(const Part& part) {
        const auto visit = [this](std::string_view /*name*/, const auto& member) { this->add(member); };
        each_member(part, visit);
        if constexpr (std::is_same_v<Part, ShaderModule>) add(without_places(part.spirv));
    }

    /// What is shared is read once, and counts the same as a copy.
    template <class Value>
    void add(const std::shared_ptr<const Value>& pointer) {
        add(hash_of_shared(pointer));
    }

    template <class Value>
    std::uint64_t hash_of_shared(const std::shared_ptr<const Value>& pointer) {
        const auto [known, is_new] = shared_.try_emplace(pointer.get(), 0);
        if (is_new && pointer) {
            SceneHasher alone;
            alone.add(*pointer);
            known->second = alone.value();
        }
        return known->second;
    }

    void add(const Texture& texture) {
        all(texture.texels.levels.size(), texture.width(), texture.height());
        if (texture.is_constant()) {
            add(texture.low);
        } else {
            all(texture.texels.format, texture.srgb);
            hash_.add_bytes(texture.texels.bytes);
        }
    }

    void add(const TextureChannel& source) { all(source.texture, source.channel); }

    void add(const Camera& camera) {
        const auto& [width, height, position, right, up, forward, orthographic, half_extent, near_plane,
                     d3d9] = camera;
        all(width, height, position, right, up, forward, orthographic, half_extent, near_plane, d3d9);
    }

    void add(const Fog& fog) {
        const auto& [colour, start, end] = fog;
        all(colour, start, end);
    }

    void add(const Light& light) {
        const auto& [direction, colour, intensity, ambient, shadow_fill, sky, fog] = light;
        all(direction, colour, intensity, ambient, shadow_fill, sky, fog);
    }

    void add(const Heightfield& ground) {
        const auto& [columns, rows, extent, heights, normals] = ground;
        // Format 2 hashes no ground as one flat cell.
        all(std::max(columns, 2), std::max(rows, 2), extent, std::max<std::size_t>(heights.size(), 4));
        for (const double height : heights) add(height);
        for (std::size_t i = heights.size(); i < 4; ++i) add(0.0);
        named_if(normals != VertexNormals::central, "vertex_normals", normals);
    }

    void add(const Layer& layer) {
        const auto& [albedo, normal, green_up, roughness, scale, normal_scale, weight, blend] = layer;
        all(albedo, normal, green_up, roughness, scale, normal_scale, weight, blend);
    }

    void add(const Water& water) {
        const auto& [elevation, abyss, depth, ramp] = water;
        all(elevation, abyss, depth, ramp);
    }

    void add(const Terrain& terrain) {
        const auto& [technique, ground, shader, layers, masks, map_normal, atlas, info, transition, contrast,
                     rotation, sharpness, exact_normal_buffers, water, samplers] = terrain;
        hash_.add_text(technique.name);
        if (!shader.empty()) {  // What it uses of the rest is bound to it.
            add(ground);
            named_list("shader", shader);
            return;
        }
        all(ground, layers, masks, map_normal, atlas, info, transition, contrast, rotation, sharpness,
            exact_normal_buffers, water);  // No scene file sets `samplers`, here or on a mesh.
    }

    void add(const Volume& volume) {
        const auto& [origin, size, yaw, tile_count, tile_size, border, pool, storage, clamp, stochastic,
                     content, normal_zero, rounded_grid, anisotropy, noise] = volume;
        all(origin, size, yaw, tile_count, tile_size, border, pool, storage, clamp, stochastic);
        const Volume usual;
        named_if(content != usual.content, "content", content);
        named_if(normal_zero != usual.normal_zero, "normal_zero", normal_zero);
        named_if(rounded_grid, "rounded_grid");
        named_if(anisotropy != usual.level_anisotropy, "level_anisotropy", anisotropy);
        named_if(noise != usual.level_noise, "level_noise", noise);
    }

    void add(const TextureMapping& mapping) {
        const auto& [along_u, along_v, offset, address] = mapping;
        all(along_u, along_v, offset, address);
    }

    void add(const MeshVertex& vertex) {
        const auto& [position, normal, tangent, bitangent, uv] = vertex;
        all(position, normal, tangent, bitangent, uv);
    }

    void add(const MeshGeometry& geometry) {
        const auto& [vertices, triangles] = geometry;
        all(vertices, triangles);
    }

    void add(const Blend& blend) {
        const auto& [enabled, start, range, tint, tile, strength, unknown, ground_only, smoothstep] = blend;
        all(enabled, start, range, tint, tile, strength, unknown, ground_only, smoothstep);
    }

    void add(const Plane& values) {
        hash_.add_bytes(
            {reinterpret_cast<const std::uint8_t*>(values.data()), values.size() * sizeof(float)});
    }

    void add(const DrawTarget& target) {
        const auto& [before, test, depth_before, range, from_zero, bits, stencil, storage, shows_depth,
                     shows_stencil, shows_places] = target;  // The last follows from the draws.
        for (const Channel& channel : before.channels) all(channel.name, channel.values);
        all(test, depth_before, range, from_zero, bits);
        named_list("stencil_before", stencil);
        named_list("storage", storage);
        named_if(shows_depth || shows_stencil, "layers", shows_depth, shows_stencil);
    }

    /// Format 2 hashes a recorded draw as a mesh with blank textures, and its vertices with their target.
    void add(const RecordedDraw& draw, int object, const std::shared_ptr<const DrawTarget>& target) {
        const auto& [name, geometry, vertices, two_sided, shader] = draw;
        const TexturePtr blank = constant_texture({});
        SceneHasher placing;
        const auto& [columns, rows, viewport, scissor, inside_out] = *vertices;
        placing.all(hash_of_shared(target), columns, rows, viewport, scissor, inside_out);
        SceneHasher of_blank;
        of_blank.add(*blank);
        all(object, geometry, two_sided, of_blank.value(), of_blank.value(), false, of_blank.value(), 1.0,
            false, Blend{});
        named_list("shader", shader);
        named_if(true, "draw", placing.value());
    }

    void add(const Mesh& mesh) {
        const auto& [name, object, geometry, two_sided, shader, colour, normal, green_up, orm, roughness,
                     occlusion, blend, mappings, normal_strength, samplers] = mesh;
        all(object, geometry, two_sided, colour, normal, green_up, orm, roughness, occlusion, blend);
        named_if(!mappings.base_color.is_plain(), "base_color", mappings.base_color);
        named_if(!mappings.normal.is_plain(), "normal", mappings.normal);
        named_if(!mappings.orm.is_plain(), "orm", mappings.orm);
        named_if(normal_strength != 1, "normal_strength", normal_strength);
        named_list("shader", shader);
    }

    void add(const Scene& scene) {
        const auto& [name, space, camera, light, terrain, volumes, meshes, filter, anisotropy, faults,
                     recorded, target] = scene;
        all(space, camera, light);
        all(terrain, volumes, meshes.size() + recorded.size());
        for (const Mesh& mesh : meshes) add(mesh);
        for (std::size_t i = 0; i < recorded.size(); ++i)
            add(recorded[i], first_mesh_object + static_cast<int>(i), target);
        all(filter, anisotropy);
        for (const Fault fault : all_faults()) {
            if (faults.has(fault)) hash_.add_text(fault_name(fault));
        }
    }

    ContentHash hash_;
    std::map<const void*, std::uint64_t> shared_;
};

template <class Value>
std::uint64_t hash_of(const Value& value, bool with_shaders = true) {
    SceneHasher hasher;
    hasher.with_shaders = with_shaders;
    hasher.all(value);
    return hasher.value();
}

}  // namespace

std::uint64_t scene_hash(const Scene& scene) { return hash_of(scene); }
std::uint64_t hash_without_shaders(const Scene& scene) { return hash_of(scene, false); }
std::uint64_t texture_hash(const TexturePtr& texture) { return hash_of(texture); }
std::uint64_t passes_hash(const std::vector<ShaderPasses>& passes) { return hash_of(passes); }

std::vector<std::uint64_t> code_hashes(const std::vector<ShaderPasses>& passes) {
    std::map<std::vector<ShaderModulePtr>, std::uint64_t> known;  // Many meshes may have one shader.
    std::vector<std::uint64_t> hashes;
    for (const ShaderPasses& of_one : passes) {
        std::vector<ShaderModulePtr> stages;
        for (const ShaderPass& pass : of_one) stages.insert(stages.end(), {pass.vertex, pass.pixel});
        if (!known.contains(stages)) known[stages] = hash_of(stages);
        hashes.push_back(known[stages]);
    }
    return hashes;
}

}  // namespace gt
