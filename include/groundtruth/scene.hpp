#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "groundtruth/export.hpp"

namespace groundtruth {

struct LoadOptions {
    std::vector<std::string> overrides;            // KEY=VALUE, as for --set.
    std::vector<std::filesystem::path> game_data;  // As for --game.
};

/// A loaded scene. It never changes, so copies are cheap and threads may share one.
class GROUNDTRUTH_API Scene {
public:
    /// A scene file or a bare .scmap.
    static Scene load(const std::filesystem::path& file, const LoadOptions& options = {});

    /// The text of a scene file that would lie in `folder`.
    static Scene parse(std::string_view toml, const std::filesystem::path& folder = {},
                       const LoadOptions& options = {});

    /// The same scene, drawn with one of the known faults, such as "mask-half-texel".
    Scene with_fault(std::string_view name) const;

    int width() const;
    int height() const;

    /// What the loader assumed or made up.
    const std::vector<std::string>& notes() const;

    struct Data;
    const Data& data() const { return *data_; }

private:
    explicit Scene(std::shared_ptr<const Data> data) : data_(std::move(data)) {}
    std::shared_ptr<const Data> data_;
};

/// Builds a scene in code, with the tables and keys of a scene file and in the same order:
///   SceneBuilder().table("terrain").set("extent", {64, 64}).add("terrain.layer").set("albedo", "sand.png")
class GROUNDTRUTH_API SceneBuilder {
public:
    /// The keys that follow belong to this table, as after [camera] or [mesh.blend].
    SceneBuilder& table(std::string_view name);

    /// The keys that follow belong to a new entry of this list, as after [[terrain.layer]].
    SceneBuilder& add(std::string_view name);

    /// A key may have dots, as in "heightmap.generate".
    SceneBuilder& set(std::string_view key, double number);
    SceneBuilder& set(std::string_view key, const std::vector<double>& numbers);
    SceneBuilder& set(std::string_view key, std::initializer_list<double> numbers);
    SceneBuilder& set(std::string_view key, std::string_view text);
    SceneBuilder& set_texts(std::string_view key, const std::vector<std::string>& texts);
    SceneBuilder& set_flag(std::string_view key, bool value);

    /// Saved as a file, this is a scene for the command line too.
    const std::string& text() const { return text_; }

    Scene build(const std::filesystem::path& folder = {}, const LoadOptions& options = {}) const {
        return Scene::parse(text_, folder, options);
    }

private:
    SceneBuilder& assign(std::string_view key, const std::string& value);
    std::string text_ = "format = 1\n";
};

}  // namespace groundtruth
