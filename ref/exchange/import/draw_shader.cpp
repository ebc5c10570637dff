#include "exchange/import/draw_shader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/toml/toml_string.hpp"
#include "load/shader/guess.hpp"
#include "load/shader/read_draws.hpp"
#include "scene/api_rules.hpp"
#include "shader/program/lower.hpp"

namespace gt {
namespace {

std::string first_line(const InputError& error) {
    const std::string text = error.what();
    return text.substr(0, text.find('\n'));
}

/// The dump knows a Vulkan shader's variables by their number in its SPIR-V, and OpenGL's by name.
const Json* dumped_value(const Json& table, const std::string& name, std::uint32_t variable, bool by_number) {
    for (const std::string& key :
         {by_number ? std::to_string(variable) : name, name.substr(name.find('.') + 1)}) {
        if (table.contains(key)) return &table.at(key);
        if (by_number) break;
    }
    return nullptr;
}

/// `numbers` are in SPIR-V's order. A scene writes a matrix by the rows of the shader's own language.
Json as_scene_writes(const Json& numbers, const UniformDeclaration& uniform, Api api) {
    const auto rows = static_cast<std::size_t>(uniform.rows);
    const auto columns = static_cast<std::size_t>(uniform.columns);
    Json elements = Json::array();
    for (std::size_t first = 0; first < numbers.size(); first += rows * columns) {
        Json matrix = Json::array();
        for (std::size_t r = 0; r < rows; ++r) {
            Json row = Json::array();
            for (std::size_t c = 0; c < columns; ++c)
                row.push_back(
                    numbers.at(first + (rules_of(api).matrices_by_rows ? r * columns + c : c * rows + r)));
            matrix.push_back(columns == 1 ? row.at(0) : row);
        }
        elements.push_back(rows == 1 ? matrix.at(0) : matrix);
    }
    return elements.size() == 1 ? elements.at(0) : elements;
}

class ShaderTables {
public:
    ShaderTables(const Json& shader, const ShaderModule& module, const std::string& assets, DrawShader& out)
        : shader_(shader), module_(module), assets_(assets), by_number_(shader.at("by_number")), out_(out) {}

    void write(const Json& draw) {
        add("\n[draw.shader]\n");
        add_key("file", asset(shader_.at("file")));
        if (shader_.contains("entry")) add_key("entry", shader_.at("entry"));
        check_inputs(draw.at("attributes"));
        write_outputs(draw.at("targets"));
        add("\n[draw.shader.textures]\n");
        for (const TextureDeclaration& texture : module_.textures) write_texture(texture, "textures");
        if (!module_.samplers.empty()) add("\n[draw.shader.samplers]\n");
        for (const TextureDeclaration& sampler : module_.samplers) write_texture(sampler, "samplers");
        add("\n[draw.shader.uniforms]\n");
        // An engine's arrays of lights run to thousands of lines, so they come last.
        for (const bool in_array : {false, true}) {
            for (const UniformDeclaration& uniform : module_.uniforms) {
                if (uniform.used && (uniform.name.find('[') != std::string::npos) == in_array)
                    write_uniform(uniform);
            }
        }
        if (out_.refusals.empty()) check_program();
    }

private:
    void add(std::string_view text) { out_.toml += text; }
    void add_key(const std::string& key, const Json& value, std::string_view remark = "") {
        add(fmt::format("{} = {}{}\n", toml_key(key), toml_value(value), remark));
    }
    Json asset(const Json& file) {
        out_.files.insert(file.get<std::string>());
        return assets_ + '/' + file.get<std::string>();
    }

    /// Lowers the shader with the draw's numbers, which decide its branches and may decide its alpha.
    void check_program() {
        try {
            const shader::Program program = shader::lower(module_, numbers_, {.wanted = wanted_});
            for (const std::size_t output : must_be_opaque_) {
                const std::vector<shader::Register>& result = program.results[output];
                const shader::Instruction* alpha =
                    result.size() == 4 ? &program.instructions[result[3]] : nullptr;
                if (alpha == nullptr || alpha->op != shader::Op::constant || alpha->value != 1)
                    out_.refusals.emplace_back("blending, with an alpha that is not always 1");
            }
        } catch (const InputError& error) {
            out_.refusals.push_back(first_line(error));
        }
    }

    void check_inputs(const Json& listed) {
        std::vector<DrawAttribute> attributes;
        for (const Json& entry : listed)
            attributes.push_back({entry.at("name"), entry.value("location", -1)});
        for (const VaryingDeclaration& input : module_.inputs) {
            if (input.used && feeding_attribute(attributes, input) == nullptr)
                out_.refusals.push_back(fmt::format("no vertex stage gives the input {}", input.name));
        }
    }

    void write_outputs(const Json& targets) {
        Json layers = Json::object();
        for (const VaryingDeclaration& output : module_.outputs) {
            const int target =
                by_number_ ? output.location : shader_.at("outputs").value(output.name, output.location);
            if (!output.used || !targets.contains(std::to_string(target))) continue;
            if (output.type != ScalarType::real) out_.refusals.push_back("an integer output, " + output.name);
            const std::string layer = target == 0 ? "lit" : fmt::format("out{}", target);
            layers[output.name] = layer;
            out_.outputs.push_back({target, layer, output.span.count});
            if (targets.at(std::to_string(target)).at("needs_opaque") == true)
                must_be_opaque_.push_back(wanted_.size());
            wanted_.push_back({.index = static_cast<std::size_t>(&output - module_.outputs.data())});
        }
        if (layers.empty()) out_.refusals.emplace_back("it writes no colour");
        add_key("outputs", layers);
    }

    void write_texture(const TextureDeclaration& declared, const char* table) {
        for (int i = 0; declared.used && i < std::max(declared.elements, 1); ++i) {
            const bool sampler = table == std::string_view("samplers");
            const std::string name =
                declared.elements > 0 && !sampler ? fmt::format("{}[{}]", declared.name, i) : declared.name;
            const Json* bound = dumped_value(shader_.at(table), declared.name, declared.variable, by_number_);
            if (bound == nullptr || i >= std::ssize(*bound) || bound->at(i).is_null()) {
                if (i == 0 || !sampler)
                    add_key(name, sampler ? Json::object() : Json(0), "  # Not read on the device.");
                continue;
            }
            Json entry = bound->at(i);
            if (entry.contains("refusal")) {
                out_.refusals.push_back(fmt::format("{}: {}", name, entry.at("refusal").get<std::string>()));
            } else if (!sampler) {
                out_.textures.push_back(fmt::format("{} ({})", name, entry.at("about").get<std::string>()));
                entry.erase("about");
                for (Json& file : entry.at("file")) file = asset(file);
                if (entry.at("file").size() == 1) entry["file"] = Json(entry.at("file").at(0));
                add_key(name, entry);
            } else if (i == 0) {
                add_key(name, entry);
            } else if (entry != bound->at(0)) {
                out_.refusals.push_back(name + ": an array of different samplers");
            }
        }
    }

    void write_uniform(const UniformDeclaration& uniform) {
        const Json* all =
            dumped_value(shader_.at("numbers"), uniform.name, uniform.span.variable, by_number_);
        if (uniform.span.count == 0 || (all == nullptr && by_number_)) {
            out_.refusals.push_back(uniform.name + " is in a storage buffer or an array of blocks");
            return;
        }
        if (all == nullptr) {
            if (uniform.initial.empty()) add_key(uniform.name, 0, "  # Not read on the device.");
            return;
        }
        // OpenGL leaves out the end of an array that is never read.
        Json numbers = Json::array();
        for (std::size_t i = by_number_ ? uniform.span.first : 0; numbers.size() < uniform.span.count; ++i)
            numbers.push_back(i < all->size() || by_number_ ? all->at(i) : Json(0));
        if (std::ranges::any_of(numbers, &Json::is_null)) {
            out_.refusals.push_back(uniform.name + " holds NaN or infinity");
            return;
        }
        numbers_.numbers[uniform.name] = numbers.get<std::vector<double>>();
        if (numbers.size() > 16 &&
            std::ranges::all_of(numbers, [](const Json& number) { return number == 0; })) {
            add_key(uniform.name, 0);
        } else {
            add_key(uniform.name, as_scene_writes(numbers, uniform, module_.api));
        }
    }

    const Json& shader_;
    const ShaderModule& module_;
    const std::string& assets_;
    bool by_number_;
    DrawShader& out_;
    Bindings numbers_;
    std::vector<shader::Wanted> wanted_;
    std::vector<std::size_t> must_be_opaque_;  // Among those.
};

}  // namespace

std::filesystem::path dumped_file(const std::filesystem::path& dump, const Json& name) {
    const auto text = name.get<std::string>();
    if (text.starts_with('.') ||
        text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-.") != std::string::npos)
        throw InputError(
            fmt::format("frame.json names the file {}, which is not one of its own", toml_string(text)));
    return dump / text;
}

std::string toml_value(const Json& value) {
    if (value.is_string()) return toml_string(value.get<std::string>());
    // The fewest digits that give the same float32 back.
    if (value.is_number_float()) return fmt::format("{}", value.get<float>());
    if (!value.is_structured()) return value.dump();
    std::vector<std::string> parts;
    for (const auto& entry : value.items())
        parts.push_back((value.is_object() ? toml_key(entry.key()) + " = " : "") + toml_value(entry.value()));
    return value.is_object() ? fmt::format("{{ {} }}", fmt::join(parts, ", "))
                             : fmt::format("[{}]", fmt::join(parts, ", "));
}

const DumpedShaders::Compiled& DumpedShaders::compiled(const Json& shader) {
    const std::filesystem::path file = dumped_file(dump_, shader.at("file"));
    const std::string entry = shader.value("entry", "");
    const auto [known, is_new] = compiled_.try_emplace(to_utf8(file) + ' ' + entry);
    if (!is_new) return known->second;
    try {
        const Bytes bytes = read_file(file);
        known->second.module =
            compile_shader({.file = file.filename(),
                            .entry = entry,
                            .texts = {{file.filename(), std::string(bytes.begin(), bytes.end())}}})
                .pixel;
    } catch (const InputError& error) {
        known->second.refusal = first_line(error);
    }
    return known->second;
}

DrawShader DumpedShaders::of(const Json& draw, const std::string& assets) {
    DrawShader out{.refusals = draw.at("refusals").get<std::vector<std::string>>()};
    if (!draw.contains("shader")) return out;
    const auto& [module, refusal] = compiled(draw.at("shader"));
    if (module) {
        ShaderTables(draw.at("shader"), *module, assets, out).write(draw);
    } else {
        out.refusals.push_back(refusal);
    }
    return out;
}

}  // namespace gt
