#include "groundtruth/scene.hpp"

#include <fmt/format.h>

#include "app/api/data.hpp"
#include "core/toml/toml_string.hpp"

namespace groundtruth {
namespace {

gt::LoadOptions inner_options(const LoadOptions& options) {
    return {.overrides = options.overrides, .game_data = options.game_data};
}

/// Each part in quotes, so that whatever a key holds stays a key.
std::string dotted_key(std::string_view key) {
    const std::size_t dot = key.find('.');
    const std::string first = gt::toml_string(key.substr(0, dot));
    return dot == std::string_view::npos ? first : first + '.' + dotted_key(key.substr(dot + 1));
}

}  // namespace

Scene Scene::load(const std::filesystem::path& file, const LoadOptions& options) {
    return with_public_errors(
        [&] { return Scene(std::make_shared<Data>(Data{gt::load_scene(file, inner_options(options))})); });
}

Scene Scene::parse(std::string_view toml, const std::filesystem::path& folder, const LoadOptions& options) {
    return with_public_errors([&] {
        return Scene(
            std::make_shared<Data>(Data{gt::parse_scene(toml, folder / "scene", inner_options(options))}));
    });
}

Scene Scene::with_fault(std::string_view name) const {
    auto faulty = std::make_shared<Data>(*data_);
    faulty->scene.faults.add(with_public_errors([&] { return gt::parse_fault(name); }));
    return Scene(std::move(faulty));
}

int Scene::width() const { return data_->scene.camera.width; }

int Scene::height() const { return data_->scene.camera.height; }

const std::vector<std::string>& Scene::notes() const { return data_->notes; }

SceneBuilder& SceneBuilder::table(std::string_view name) {
    text_ += fmt::format("[{}]\n", dotted_key(name));
    return *this;
}

SceneBuilder& SceneBuilder::add(std::string_view name) {
    text_ += fmt::format("[[{}]]\n", dotted_key(name));
    return *this;
}

SceneBuilder& SceneBuilder::set(std::string_view key, double number) {
    return assign(key, fmt::format("{}", number));
}

SceneBuilder& SceneBuilder::set(std::string_view key, const std::vector<double>& numbers) {
    return assign(key, fmt::format("[{}]", fmt::join(numbers, ", ")));
}

SceneBuilder& SceneBuilder::set(std::string_view key, std::initializer_list<double> numbers) {
    return set(key, std::vector(numbers));
}

SceneBuilder& SceneBuilder::set(std::string_view key, std::string_view text) {
    return assign(key, gt::toml_string(text));
}

SceneBuilder& SceneBuilder::set_texts(std::string_view key, const std::vector<std::string>& texts) {
    std::string list;
    for (const std::string& text : texts) list += (list.empty() ? "" : ", ") + gt::toml_string(text);
    return assign(key, '[' + list + ']');
}

SceneBuilder& SceneBuilder::set_flag(std::string_view key, bool value) {
    return assign(key, value ? "true" : "false");
}

SceneBuilder& SceneBuilder::assign(std::string_view key, const std::string& value) {
    text_ += fmt::format("{} = {}\n", dotted_key(key), value);
    return *this;
}

}  // namespace groundtruth
