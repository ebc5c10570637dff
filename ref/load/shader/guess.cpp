#include "load/shader/guess.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "core/toml/toml_string.hpp"
#include "load/shader/bind.hpp"

namespace gt {
namespace {

/// A name in lower case, to search for words.
struct Hint {
    explicit Hint(std::string_view name) : text(lower_case(name)), ends_in_n(text.ends_with("_n")) {
        std::erase(text, '_');
    }

    /// `words` are separated by spaces.
    bool has(std::string_view words) const {
        for (std::size_t at = 0; at < words.size();) {
            const std::size_t end = std::min(words.find(' ', at), words.size());
            if (text.find(words.substr(at, end - at)) != std::string::npos) return true;
            at = end + 1;
        }
        return false;
    }

    std::string text;
    bool ends_in_n;  // As in "rock_n".
};

std::string list_of(const std::vector<std::string>& entries) {
    return fmt::format("[{}]", fmt::join(entries, ", "));
}

/// The last of `values` is repeated.
std::string vector_of(std::size_t count, std::vector<double> values) {
    values.resize(count, double{values.back()});
    return count == 1 ? fmt::format("{}", values[0]) : fmt::format("[{}]", fmt::join(values, ", "));
}

std::string guess_input(const VaryingDeclaration& input) {
    const std::string_view member = std::string_view(input.name).substr(input.name.rfind('.') + 1);
    const Hint name(
        fmt::format("{} {}", member, input.semantic.starts_with("TEXCOORD") ? "" : input.semantic));
    const std::size_t count = input.span.count;
    if (input.type != ScalarType::real) return "0";
    if (count == 1) return name.has("depth dist") ? "0" : "1";
    if (name.has("color colour tint"))
        return vector_of(count, {name.has("col") && count == 4 && input.semantic == "COLOR0" ? 0.5 : 1});
    if (count == 2) return name.has("screen") ? "\"screen\"" : "\"uv\"";
    if (name.has("bitan binorm")) return "\"bitangent\"";
    if (name.has("tang")) return "\"tangent\"";
    if (name.has("norm nrm")) return "\"normal\"";
    if (name.has("light sun half"))
        return name.has("vec dir") ? vector_of(count, {0.48, 0.8, 0.36, 0}) : vector_of(count, {1});
    if (name.has("view eye cam") && !name.has("pos")) return "\"view\"";
    return name.has("uv tex") && !name.has("vertex") ? "\"uv\"" : "\"position\"";
}

/// All of it, without spaces.
std::string packed_source(const CompiledShader& shader) {
    std::string code;
    for (const ShaderModule* stage : {shader.vertex.get(), shader.pixel.get()}) {
        if (stage == nullptr) continue;
        for (const SourceFile& file : stage->sources) code += file.text;
    }
    std::erase_if(code, [](char c) { return c == ' ' || c == '\t' || c == '\n'; });
    return code;
}

/// Whether the source only ever puts the vector on the left of this matrix.
bool takes_rows(const CompiledShader& shader, const std::string& name) {
    const std::string code = packed_source(shader);
    const auto found = [&](const std::string& text) { return code.find(text) != std::string::npos; };
    return (found("," + name + ")") || found("*" + name)) && !found("mul(" + name + ",") &&
           !found(name + "*");
}

std::string guess_matrix(const CompiledShader& shader, const UniformDeclaration& uniform) {
    const Hint name(uniform.name);
    const bool view = name.has("view mvp wvp") || name.text == "vp";
    const bool projection = name.has("proj mvp wvp") || name.text == "vp";
    std::string value = view && projection ? "view_projection"
                        : view             ? "view"
                        : projection       ? "projection"
                                           : "model";
    if (value != "model" && name.has("inv toworld")) value = "inverse_" + value;
    if (name.has("scrtoview screentoview")) value = "screen_to_view";
    if (name.has("shadow light")) value = "model";
    if (uniform.elements == 1)
        return fmt::format("\"${}{}\"", value, takes_rows(shader, uniform.name) ? "_transposed" : "");
    std::vector<std::string> rows;
    for (int i = 0; i < uniform.rows; ++i) {
        std::vector<double> row(4);
        row[i] = 1;
        rows.push_back(vector_of(uniform.columns, row));
    }
    return list_of(rows);
}

std::vector<double> guess_numbers(const Hint& name, Vec2d extent) {
    if (name.has("alphatest")) return {0, 0, 0, 1};
    if (name.has("offset bias time emissive")) return {0};
    if (name.has("contrast")) return {0.5};
    if (name.has("gamma")) return {1};
    if (name.has("exponent power shininess")) return {32};
    if (name.has("texgen") || (name.has("inv") && name.has("size extent")))
        return {1 / extent.x, 1 / extent.y};
    if (name.has("fog") && !name.has("col"))
        return {name.has("dens") ? 0.5 / extent.x : name.has("start near") ? extent.x : 8 * extent.x, 1};

    if (name.has("ambient")) return {0.35};
    if (name.has("spec") && name.has("col")) return {0.1};
    if (name.has("texscales tilerate")) return {8 / extent.x};
    if (name.has("tile tiling repeat") || (name.has("scale") && name.has("tex uv detail layer"))) return {8};
    if (name.has("rough transition blend threshold")) return {0.5};
    return {1};
}

std::string guess_uniform(const CompiledShader& shader, const UniformDeclaration& uniform, Vec2d extent) {
    const Hint name(uniform.name);
    const auto columns = static_cast<std::size_t>(uniform.columns);
    if (uniform.span.count == 0 || uniform.span.count > 64) return "0";
    std::string one = vector_of(columns, guess_numbers(name, extent));
    const bool on = name.has("count enabled") && !name.has("shadow");
    if (uniform.type != ScalarType::real)
        one = uniform.type == ScalarType::flag && columns == 1 ? fmt::format("{}", on)
                                                               : vector_of(columns, {on ? 1.0 : 0.0});
    if (uniform.rows > 1) one = guess_matrix(shader, uniform);
    if (uniform.elements > 1)
        return name.has("light") ? "0"
                                 : list_of(std::vector(static_cast<std::size_t>(uniform.elements), one));
    if (uniform.rows > 1 || uniform.type != ScalarType::real || name.has("col ambient diffuse specular"))
        return one;
    if (columns >= 3 && name.has("cam eye viewpos")) return "\"$camera_position\"";
    if (columns >= 3 && name.has("sun light") &&
        packed_source(shader).find("-" + uniform.name) != std::string::npos) {
        return vector_of(columns, {-0.48, -0.8, -0.36, 0});
    }
    if (columns >= 3 && name.has("sun light")) return "\"$sun_direction\"";
    if (columns == 2 && name.has("resolution screen viewport")) return "\"$size\"";
    if (columns <= 2 && name.has("extent mapsize worldsize terrainsize")) return "\"$extent\"";
    return one;
}

/// `next` picks a material where the name suggests none.
std::string guess_image(const Hint& name, std::size_t& next) {
    constexpr auto materials =
        std::to_array<std::string_view>({"grass", "rock", "sand", "dirt", "gravel", "snow"});
    if (name.has("shadow")) return "1";
    if (name.has("mask splatmap weight blend alpha control distr") || name.text.ends_with("splat") ||
        name.text.ends_with("splattex")) {
        return fmt::format("{{ generate = \"paint\", seed = {} }}", ++next);
    }

    if (name.has("height")) return "{ terrain = \"height\" }";
    const auto* const named =
        std::ranges::find_if(materials, [&](std::string_view kind) { return name.has(kind); });
    const std::string_view material =
        named != materials.end() ? *named : materials[next++ % materials.size()];
    const bool normal = name.has("norm nrm bump") || name.ends_in_n;
    const char* part = normal                                            ? ", part = \"normal\""
                       : name.has("rough") || name.text.ends_with("orm") ? ", part = \"orm\""
                                                                         : "";
    return fmt::format("{{ generate = \"{}\"{} }}", material, part);
}

std::string guess_texture(const TextureDeclaration& texture, const Hint& name, std::size_t& next) {
    const auto one = [&]() -> std::string {
        if (texture.type != ScalarType::real) return "0";
        if (texture.shape == TextureShape::flat) return guess_image(name, next);
        if (texture.shape == TextureShape::cube || texture.shape == TextureShape::cube_array)
            return "[0.45, 0.6, 0.8]";
        std::vector<std::string> slices(6);
        for (std::string& slice : slices) slice = guess_image(name, next);
        return slices[0] == "1" ? "1" : list_of(slices);
    };
    std::vector<std::string> elements(static_cast<std::size_t>(texture.elements));
    std::ranges::generate(elements, one);
    return elements.empty() ? one() : list_of(elements);
}

std::string type_words(ScalarType type, std::size_t count) {
    constexpr std::array names{"float", "int", "uint", "bool"};
    return fmt::format("{}{}", names[static_cast<std::size_t>(type)], count > 1 ? std::to_string(count) : "");
}

}  // namespace

std::string toml_key(const std::string& name) {
    return lower_case(name).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos
               ? name
               : toml_string(name);
}

Unbound find_unbound(const CompiledShader& shader, const ShaderPass& pass) {
    Unbound unbound;
    for (const VaryingDeclaration& input : (shader.vertex ? shader.vertex : shader.pixel)->inputs) {
        if (input.used && !pass.inputs.contains(input.name)) unbound.inputs.push_back(&input);
    }
    std::set<std::string> listed;
    for (const auto* uniform : declarations(shader, &ShaderModule::uniforms)) {
        const bool set = !uniform->initial.empty() || pass.bindings.numbers.contains(uniform->name) ||
                         pass.scene_values.contains(uniform->name);
        if (uniform->used && !set && listed.insert(uniform->name).second) unbound.uniforms.push_back(uniform);
    }
    for (const auto* texture : declarations(shader, &ShaderModule::textures)) {
        bool set = texture->elements > 0 || pass.bindings.textures.contains(texture->name);
        for (int i = 0; i < texture->elements; ++i)
            set = set && pass.bindings.textures.contains(fmt::format("{}[{}]", texture->name, i));
        if (texture->used && !set && listed.insert(texture_key(shader, *texture)).second)
            unbound.textures.push_back(texture);
    }
    return unbound;
}

std::string guessed_tables(const CompiledShader& shader, const Unbound& unbound, std::string_view table,
                           Vec2d extent) {
    std::string toml;
    const auto start = [&](const auto& list, std::string_view name) {
        if (!list.empty()) toml += fmt::format("\n[{}.{}]\n", table, name);
    };
    const auto add = [&](const std::string& name, const std::string& value, const std::string& type) {
        toml += fmt::format("{} = {}  # guess: {}\n", toml_key(name), value, type);
    };
    start(unbound.inputs, "inputs");
    for (const auto* input : unbound.inputs) {
        add(input->name, guess_input(*input),
            type_words(input->type, input->span.count) +
                (input->semantic.empty() ? "" : " : " + input->semantic));
    }
    start(unbound.uniforms, "uniforms");
    for (const auto* uniform : unbound.uniforms) {
        std::string type = type_words(uniform->type, uniform->columns);
        if (uniform->rows > 1) type = fmt::format("{} rows of {}", uniform->rows, type);
        if (uniform->elements != 1)
            type += uniform->elements > 1 ? fmt::format(" [{}]", uniform->elements) : " []";
        add(uniform->name, guess_uniform(shader, *uniform, extent), type);
    }
    start(unbound.textures, "textures");
    std::size_t next = 0;
    for (const auto* texture : unbound.textures) {
        constexpr std::array shapes{"2D", "2D array", "3D", "cube", "cube array"};
        const std::string key = texture_key(shader, *texture);
        add(key, guess_texture(*texture, Hint(key), next), shapes[static_cast<std::size_t>(texture->shape)]);
    }
    return toml;
}

}  // namespace gt
