#include "unreal/asset.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <memory>

#include "core/error.hpp"
#include "core/text.hpp"
#include "unreal/node_classes.hpp"
#include "unreal/package/read_graph.hpp"

namespace gt::unreal {
namespace {

AssetKind kind_of_class(std::string_view name) {
    if (name == "Material") return AssetKind::material;
    if (name == "MaterialInstanceConstant" || name == "LandscapeMaterialInstanceConstant")
        return AssetKind::instance;
    if (name.starts_with("MaterialFunction") && !name.ends_with("EditorOnlyData")) return AssetKind::function;
    if (name == "MaterialParameterCollection") return AssetKind::collection;
    if (name == "RuntimeVirtualTexture") return AssetKind::virtual_texture;
    if (name == "Texture2D" || name == "TextureCube" || name == "Texture2DArray" || name == "VolumeTexture")
        return AssetKind::texture;
    return name == "ObjectRedirector" ? AssetKind::redirector : AssetKind::other;
}

/// The object without an outer. A renamed asset may leave redirectors beside it, and a Blueprint has its
/// class.
const Export* main_export(const Package& package, const std::string& stem) {
    const Export* best = nullptr;
    const auto rank = [&](const Export& object) {
        return std::pair(object.class_name != "ObjectRedirector",
                         lower_case(object.name) == lower_case(stem));
    };
    for (const Export& object : package.exports) {
        if (object.outer != 0 || object.class_name == "MetaData" ||
            object.class_name.ends_with("EditorOnlyData") ||
            object.class_name.starts_with("MaterialExpression"))
            continue;
        if (best == nullptr || rank(object) > rank(*best)) best = &object;
    }
    return best;
}

/// From 5.1 the pins, and for one release the switches, are in an object of their own.
void merge_editor_data(const Package& package, ObjectReader& reader, Object& object) {
    const auto found = object.exports.find("EditorOnlyData");
    if (found == object.exports.end()) return;
    Object editor = reader.read(package.exports[found->second]);
    object.properties.values.erase("EditorOnlyData");
    object.properties.values.merge(editor.properties.values);
    object.exports.merge(editor.exports);
    object.pins.insert(object.pins.end(), editor.pins.begin(), editor.pins.end());
}

struct ParameterList {
    std::string_view array;
    ParameterKind kind;
};

constexpr std::array<ParameterList, 10> parameter_lists{{
    {"ScalarParameterValues", ParameterKind::scalar},
    {"VectorParameterValues", ParameterKind::vector},
    {"TextureParameterValues", ParameterKind::texture},
    {"RuntimeVirtualTextureParameterValues", ParameterKind::virtual_texture},
    {"StaticParameters.StaticSwitchParameters", ParameterKind::static_switch},
    {"StaticParametersRuntime.StaticSwitchParameters", ParameterKind::static_switch},
    {"StaticSwitchParameterValues", ParameterKind::static_switch},
    {"StaticParameters.StaticComponentMaskParameters", ParameterKind::mask},
    {"ScalarParameters", ParameterKind::scalar},
    {"VectorParameters", ParameterKind::vector},
}};

std::optional<Parameter> parameter_at(const Properties& from, const std::string& entry, ParameterKind kind) {
    Parameter parameter{
        .kind = kind, .name = from.text(entry + ".ParameterInfo.Name"), .id = from.text(entry + ".Id")};
    if (parameter.name.empty()) parameter.name = from.text(entry + ".ParameterName");
    // A layer's parameter is not the material's own of that name.
    if (const std::string& owner = from.text(entry + ".ParameterInfo.Association");
        !owner.empty() && owner != "GlobalParameter")
        parameter.name =
            fmt::format("{}[{}].{}", owner, from.number(entry + ".ParameterInfo.Index"), parameter.name);
    const std::string value =
        entry + (from.has(entry + ".DefaultValue") ? ".DefaultValue" : ".ParameterValue");
    const auto channel = [&](const char* name) { return from.flag(entry + name) ? 1.0 : 0.0; };
    switch (kind) {
        case ParameterKind::scalar:
            parameter.value = from.number(value);
            break;
        case ParameterKind::vector:
            parameter.value = from.vector(value);
            break;
        case ParameterKind::texture:
        case ParameterKind::virtual_texture:
            parameter.value = Reference{from.reference(value)};
            break;
        case ParameterKind::static_switch:
            parameter.value = from.flag(entry + ".Value");
            break;
        case ParameterKind::mask:
            parameter.value = Vector{channel(".R"), channel(".G"), channel(".B"), channel(".A")};
            break;
    }
    const bool is_static = kind == ParameterKind::static_switch || kind == ParameterKind::mask;
    if (is_static && !from.flag(entry + ".bOverride")) return std::nullopt;
    return parameter;
}

/// Moves them out of the properties.
std::vector<Parameter> take_parameters(Properties& from) {
    std::vector<Parameter> parameters;
    for (const auto& [array, kind] : parameter_lists) {
        for (int i = 0; i < from.count(array); ++i)
            if (auto parameter = parameter_at(from, element(array, i), kind))
                parameters.push_back(std::move(*parameter));
        std::erase_if(from.values,
                      [name = array](const auto& entry) { return entry.first.starts_with(name); });
    }
    std::ranges::stable_sort(parameters, {}, [](const Parameter& p) { return std::tie(p.kind, p.name); });
    return parameters;
}

/// An instance stores its parent's values beside those that it overrides.
void drop_inherited(Properties& settings) {
    const std::string group = "BasePropertyOverrides.";
    const Properties all = settings;
    std::erase_if(settings.values, [&](const auto& entry) {
        if (!entry.first.starts_with(group)) return false;
        const std::string member = entry.first.substr(group.size());
        return member.starts_with("bOverride_") ? !all.flag(entry.first)
                                                : !all.flag(group + "bOverride_" + member);
    });
}

void read_contents(const Package& package, const Export& main, Asset& asset) {
    package.require_known_version();
    package.require_whole();
    ObjectReader reader(package);
    Object object = reader.read(main);
    merge_editor_data(package, reader, object);
    if (asset.kind == AssetKind::material) {
        asset.graph = read_graph(package, reader, std::move(object));
        return;
    }
    if (asset.kind == AssetKind::function) asset.graph = read_graph(package, reader, std::nullopt);
    asset.parent =
        asset.kind == AssetKind::redirector ? object.redirection : object.properties.reference("Parent");
    object.properties.values.erase("Parent");
    asset.parameters = take_parameters(object.properties);
    asset.settings = std::move(object.properties);
    drop_inherited(asset.settings);
    fill_defaults(asset.kind == AssetKind::texture ? "Texture2D" : asset.class_name, asset.settings);
}

Asset asset_from(PackageFile source, const std::filesystem::path& file) {
    try {
        const Package package(std::move(source));
        Asset asset{.file = file,
                    .name = to_utf8(file.stem()),
                    .package = package.own_path,
                    .engine_major = package.engine_major,
                    .engine_minor = package.engine_minor};
        if (const Export* main = main_export(package, asset.name)) {
            asset.name = main->name;
            asset.class_name = main->class_name;
            asset.kind = kind_of_class(main->class_name);
            if (asset.kind != AssetKind::other) read_contents(package, *main, asset);
        }
        return asset;
    } catch (const Damage& damage) {
        throw InputError(
            fmt::format("{}: truncated or damaged: {}. Restore it from version control, or save it "
                        "again in the editor",
                        to_utf8(file), damage.what()));
    }
}

PackageFile package_file(const std::filesystem::path& file) {
    std::error_code error;
    const auto size = static_cast<std::int64_t>(std::filesystem::file_size(file, error));
    if (error) throw InputError(fmt::format("{}: cannot read: {}", to_utf8(file), error.message()));
    const auto read = [file, in = std::make_shared<std::ifstream>(file, std::ios::binary)](
                          std::int64_t offset, std::int64_t count) {
        Bytes bytes(count);
        if (!in->seekg(offset).read(reinterpret_cast<char*>(bytes.data()), count))
            throw InputError(
                fmt::format("{}: cannot read: {}", to_utf8(file), std::generic_category().message(errno)));
        return bytes;
    };
    return {to_utf8(file), size, read};
}

}  // namespace

std::string Asset::engine() const { return fmt::format("{}.{}", engine_major, engine_minor); }

bool is_asset_path(const std::filesystem::path& path) { return extension_of(path) == ".uasset"; }

Asset read_asset(const std::filesystem::path& file) { return asset_from(package_file(file), file); }

bool holds_texture(const std::filesystem::path& file) {
    try {
        const Package package(package_file(file));
        const Export* main = main_export(package, to_utf8(file.stem()));
        return main != nullptr && kind_of_class(main->class_name) == AssetKind::texture;
    } catch (const std::runtime_error&) {
        return false;
    }
}

Asset parse_asset(std::span<const std::uint8_t> bytes, const std::filesystem::path& file) {
    const auto read = [&](std::int64_t offset, std::int64_t count) {
        return Bytes(bytes.begin() + offset, bytes.begin() + offset + count);
    };
    return asset_from({to_utf8(file), std::ssize(bytes), read}, file);
}

}  // namespace gt::unreal
