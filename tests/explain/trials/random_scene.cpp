#include "random_scene.hpp"

#include <fmt/core.h>

#include "load/load_scene.hpp"

namespace gt::trials {
namespace {

using GroundPoint = Vec3<double, Ground>;

class SceneWriter {
public:
    SceneWriter(SceneKind kind, Dice& dice)
        : dice_(&dice), landscape_(kind == SceneKind::landscape_with_meshes), unit_(landscape_ ? 100 : 1) {
        text_ = fmt::format("format = 1\nspace = \"{}\"\n", landscape_ ? "unreal" : "faf");
        const bool meshes = kind != SceneKind::terrain400;
        write_terrain(meshes);
        const int layers = meshes ? 2 + dice.below(3) : 4 + dice.below(5);
        for (int layer = 0; layer < layers; ++layer) write_layer(layer);
        const Heightfield ground = parse_scene(text_, "trial.toml").scene.terrain.ground;

        const Vec2d middle{unit_ * dice.between(14, 18), unit_ * dice.between(14, 18)};
        const double bearing = dice.between(0, 360);
        if (meshes) {
            write_volume();
            write_mesh(middle, 1);
            const Vec2d aside{-sin_degrees(bearing) * 5 * unit_, cos_degrees(bearing) * 5 * unit_};
            if (dice.chance(0.5)) write_mesh(middle + aside, 0.7);
        }
        write_camera(ground, middle, bearing);
        write_sun();
    }

    const std::string& text() const { return text_; }

private:
    static constexpr double side = 32;  // Metres.

    void key(std::string_view name, double value) { text_ += fmt::format("{} = {:.4g}\n", name, value); }
    void word(std::string_view name, std::string_view value) {
        text_ += fmt::format("{} = \"{}\"\n", name, value);
    }
    void point(std::string_view name, const GroundPoint& p) {
        const Vec3d world = to_world(landscape_ ? Space::unreal : Space::faf, p);
        text_ += fmt::format("{} = [{:.6g}, {:.6g}, {:.6g}]\n", name, world.x, world.y, world.z);
    }
    void generated(std::string_view name, std::string_view generator, std::string_view more) {
        text_ += fmt::format("{} = {{ generate = \"{}\", seed = {}, {} }}\n", name, generator,
                             dice_->below(10000), more);
    }

    /// Side projections show only on the steep land of scenes without meshes, so most of those use them.
    std::string faf_technique(bool meshes) {
        const int mode = dice_->below(3);
        return fmt::format("Terrain40{}{}", mode, dice_->chance(meshes ? 0.3 : 0.75) ? "T" : "");
    }

    void write_terrain(bool meshes) {
        text_ += "[terrain]\n";
        word("technique", landscape_ ? "LandscapeLayerBlend" : faf_technique(meshes));
        const double towards = dice_->between(0, 360);
        const double tilt = dice_->between(0.5, 3);
        const char* land =
            meshes ? dice_->one_of({"hills", "slope", "dunes"}) : dice_->one_of({"hills", "mesas", "dunes"});
        generated("heightmap", land,
                  fmt::format("size = 49, features = {}, bumps = 0.03, tilt = [{:.3f}, {:.3f}]",
                              meshes ? 1 : 2, tilt * cos_degrees(towards), tilt * sin_degrees(towards)));
        text_ += fmt::format("extent = [{0}, {0}]\nheight_range = [0, {1:.4g}]\n", side * unit_,
                             unit_ * (meshes ? dice_->between(5, 16) : dice_->between(18, 36)));
        if (!landscape_) key("transition", dice_->one_of({0.0, 0.0, 0.03, 0.05, 0.1, 0.2, 0.3, 0.5}));
    }

    void write_layer(int layer) {
        text_ += "[[terrain.layer]]\n";
        generated("material",
                  dice_->one_of({"dirt", "grass", "sand", "rock", "sandstone", "gravel", "mud", "snow"}),
                  "size = 64");
        key("scale", unit_ * dice_->between(3, 10));
        if (layer == 0) return;
        generated(
            "weight", "paint",
            fmt::format("size = 32, features = 3, softness = 0.3, cover = {:.2f}", dice_->between(0.3, 0.6)));
        word("blend", landscape_ ? dice_->one_of({"alpha", "alpha", "height"}) : "weight");
    }

    void write_volume() {
        text_ += "[[volume]]\n";
        key("tile_count", dice_->one_of({8, 16}));
        key("tile_size", dice_->one_of({32, 64}));
        key("border", dice_->one_of({2, 4}));
        word("storage", dice_->one_of({"unorm8", "unorm8", "exact", "bc"}));
    }

    void write_mesh(Vec2d place, double scale) {
        text_ += fmt::format("[[mesh]]\nposition = [{:.5g}, {:.5g}]\n", place.x, place.y);
        const Vec3d size{dice_->between(3.5, 6), dice_->between(2.5, 5), dice_->between(3.5, 6)};
        generated("file", dice_->one_of({"rock", "rock", "cliff", "overhang"}),
                  fmt::format("size = [{:.2f}, {:.2f}, {:.2f}], detail = 10", size.x, size.y, size.z));
        generated("material", dice_->one_of({"rock", "sandstone", "gravel"}), "size = 64");
        key("scale", scale);
        text_ += fmt::format("rotation = {{ pitch = 0, yaw = {}, roll = 0 }}\n", dice_->below(360));
        text_ += fmt::format("occlusion = {}\n[mesh.blend]\n", dice_->chance(0.3));
        key("fade_start", unit_ * dice_->between(0.03, 0.2));
        key("fade_range", unit_ * dice_->between(0.8, 2.2));
        key("noise_tile", dice_->between(0.4, 2) / unit_);
        key("noise_strength", dice_->between(0.4, 1));
    }

    void write_camera(const Heightfield& ground, Vec2d middle, double bearing) {
        const double distance = unit_ * dice_->between(9, 14);
        const Vec2d foot = middle + Vec2d{distance * cos_degrees(bearing), distance * sin_degrees(bearing)};
        const double floor = max(ground.height_at(foot), ground.height_at(middle));
        text_ += "[camera]\nsize = [224, 126]\n";
        point("position", {foot.x, foot.y, floor + unit_ * dice_->between(2, 8)});
        point("look_at", {middle.x, middle.y, ground.height_at(middle) + unit_});
        key("fov_horizontal", dice_->between(45, 70));
    }

    void write_sun() {
        const double bearing = dice_->between(0, 360);
        const double height = dice_->between(12, 65);
        text_ += "[sun]\n";
        point("direction", {cos_degrees(bearing) * cos_degrees(height),
                            sin_degrees(bearing) * cos_degrees(height), sin_degrees(height)});
    }

    Dice* dice_;
    bool landscape_;
    double unit_;  // World units in a metre.
    std::string text_;
};

}  // namespace

std::string random_scene(SceneKind kind, Dice& dice) { return SceneWriter(kind, dice).text(); }

}  // namespace gt::trials
