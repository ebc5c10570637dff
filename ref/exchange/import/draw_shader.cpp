#include "exchange/import/draw_shader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "core/files.hpp"
#include "core/hash.hpp"
#include "core/toml/toml_string.hpp"
#include "exchange/import/readable_spirv.hpp"
#include "load/shader/guess.hpp"
#include "scene/api_rules.hpp"
#include "shader/compile/block_bytes.hpp"

namespace gt {
namespace {

constexpr std::string_view empty_pixel_stage = "#version 330\nvoid main() {}\n";

/// The same in Vulkan's GLSL, which its constant shows.
constexpr std::string_view empty_vulkan_pixel_stage =
    "#version 450\nlayout(constant_id = 0) const int unused = 0;\nvoid main() {}\n";

/// `numbers` are in SPIR-V's order. A scene writes a matrix by the rows of the shader's own language.
Json as_scene_writes(const std::vector<double>& numbers, const UniformDeclaration& uniform, Api api) {
    const auto rows = static_cast<std::size_t>(uniform.rows);
    const auto columns = static_cast<std::size_t>(uniform.columns);
    Json elements = Json::array();
    for (std::size_t first = 0; first < numbers.size(); first += rows * columns) {
        Json matrix = Json::array();
        for (std::size_t r = 0; r < rows; ++r) {
            Json row = Json::array();
            for (std::size_t c = 0; c < columns; ++c) {
                const double number =
                    numbers.at(first + (rules_of(api).matrices_by_rows ? r * columns + c : c * rows + r));
                row.push_back(uniform.type == ScalarType::real ? Json(number) : Json(std::llround(number)));
            }
            matrix.push_back(columns == 1 ? row.at(0) : row);
        }
        elements.push_back(rows == 1 ? matrix.at(0) : matrix);
    }
    return elements.size() == 1 ? elements.at(0) : elements;
}

class ShaderTables {
public:
    ShaderTables(const Json& stage, DumpedShaders& shaders, DumpedStage& out)
        : stage_(stage),
          shaders_(shaders),
          module_(*out.shader.pixel),
          by_number_(stage.at("by_number")),
          out_(out) {}

    void write(const std::string& table) {
        const auto begin = [&](const char* name) { out_.tables += fmt::format("\n[{}{}]\n", table, name); };
        begin("textures");
        for (const TextureDeclaration& texture : module_.textures) write_texture(texture, "textures");
        if (!module_.samplers.empty()) begin("samplers");
        for (const TextureDeclaration& sampler : module_.samplers) write_texture(sampler, "samplers");
        for (const auto& buffer : stage_.at("buffers").items()) read_buffer(buffer.key(), buffer.value());
        if (!buffers_.empty()) begin("buffers");
        out_.tables += toml_lines(buffers_);
        begin("uniforms");
        // An engine's arrays of lights run to thousands of lines, so they come last.
        for (const bool in_array : {false, true}) {
            for (const UniformDeclaration& uniform : module_.uniforms) {
                if (uniform.used && (uniform.name.find('[') != std::string::npos) == in_array)
                    write_uniform(uniform);
            }
        }
    }

private:
    void add_key(const std::string& key, const Json& value, std::string_view remark = "") {
        out_.tables += fmt::format("{} = {}{}\n", toml_key(key), toml_value(value), remark);
    }

    /// The dump knows a Vulkan shader's variables by their number in its SPIR-V, and OpenGL's by name.
    const Json* dumped(const char* kind, const std::string& name, std::uint32_t variable) const {
        const Json& table = stage_.at(kind);
        for (const std::string& key :
             {by_number_ ? std::to_string(variable) : name, name.substr(name.find('.') + 1)}) {
            if (table.contains(key)) return &table.at(key);
            if (by_number_) break;
        }
        return nullptr;
    }

    bool is_refused(const std::string& name, const Json& entry) {
        if (!entry.contains("refusal")) return false;
        out_.refusals.push_back(fmt::format("{}: {}", name, entry.at("refusal").get<std::string>()));
        return true;
    }

    void write_texture(const TextureDeclaration& declared, const char* table) {
        const bool sampler = table == std::string_view("samplers");
        const Json* bound = dumped(table, declared.name, declared.variable);
        const Json* first = nullptr;
        for (int i = 0; declared.used && i < std::max(declared.elements, 1); ++i) {
            const std::string name =
                declared.elements > 0 && !sampler ? fmt::format("{}[{}]", declared.name, i) : declared.name;
            if (bound == nullptr || i >= std::ssize(*bound) || bound->at(i).is_null()) {
                if (!sampler) add_key(name, 0, "  # Not read on the device.");
                continue;
            }
            Json entry = bound->at(i);
            if (is_refused(name, entry)) continue;
            if (!sampler) {
                out_.textures.push_back(fmt::format("{} ({})", name, entry.at("about").get<std::string>()));
                entry.erase("about");
                entry.erase("drawn");
                for (Json& file : entry.at("file")) file = shaders_.asset(file);
                if (entry.at("file").size() == 1) entry["file"] = Json(entry.at("file").at(0));
                add_key(name, entry);
            } else if (first == nullptr) {
                add_key(name, *(first = &bound->at(i)));
            } else if (entry != *first) {
                out_.refusals.push_back(name + ": an array of different samplers");
            }
        }
    }

    /// A uniform block is written out by its members, so that they can be read and changed.
    void read_buffer(const std::string& key, const Json& elements) {
        const auto own = std::ranges::find_if(module_.uniforms, [&](const UniformDeclaration& uniform) {
            return uniform.used && key == (by_number_ ? std::to_string(uniform.span.variable) : uniform.name);
        });
        if (by_number_ && own == module_.uniforms.end()) return;
        const Json& entry = elements.back();
        const std::string block = entry.value("block", key);
        if (elements.size() > 1) return out_.refusals.push_back(block + " is an array of buffers");
        if (is_refused(block, entry)) return;
        const std::string storage = entry.value("storage", "");
        const Bytes bytes = storage.empty() ? read_file(shaders_.frame().file(entry.at("file")))
                                            : Bytes(std::size_t{1} << 16U);
        auto numbers = storage == "texels" ? std::nullopt : numbers_in_block(module_, block, bytes);
        if (storage == "texels" && own != module_.uniforms.end()) numbers.emplace()[own->name];
        if (!numbers) return;
        if (storage.empty()) return in_blocks_.merge(*numbers);
        for (const auto& member : *numbers) in_files_.insert(member.first);
        if (entry.contains("file"))
            buffers_[storage == "texels" ? own->name : block] = shaders_.asset(entry.at("file"));
    }

    /// Empty if the device does not have it.
    std::vector<double> numbers_of(const UniformDeclaration& uniform) const {
        if (const auto member = in_blocks_.find(uniform.name); member != in_blocks_.end())
            return member->second;
        const Json* all = dumped("numbers", uniform.name, uniform.span.variable);
        if (all == nullptr) return {};
        std::vector<double> numbers(
            uniform.span.count);  // OpenGL leaves out the end of an array that is never read.
        for (std::size_t i = 0; i < std::min(numbers.size(), all->size()); ++i) {
            const Json& number = all->at(i);
            numbers[i] = number.is_string() ? std::strtod(number.get<std::string>().c_str(), nullptr)
                                            : number.get<double>();
        }
        return numbers;
    }

    /// RenderDoc's zeros for an array of one struct come under a name without the [0].
    bool was_lost(std::string name) const {
        const std::size_t size = name.size();
        for (std::size_t at = 0; (at = name.find("[0].")) != std::string::npos;) name.erase(at, 3);
        return name.size() < size && stage_.at("numbers").contains(name);
    }

    void write_uniform(const UniformDeclaration& uniform) {
        if (in_files_.contains(uniform.name)) return;
        const std::vector<double> numbers = numbers_of(uniform);
        if (numbers.empty()) {
            if (was_lost(uniform.name) || uniform.span.count == 0 ||
                (by_number_ && uniform.initial.empty())) {
                out_.refusals.push_back("RenderDoc does not give the value of " + uniform.name);
            } else if (uniform.initial.empty()) {
                add_key(uniform.name, 0, "  # Not read on the device.");
            }
            return;
        }
        out_.numbers.numbers[uniform.name] = numbers;
        const bool zeros = numbers.size() > 16 && std::ranges::count(numbers, 0.0) == std::ssize(numbers);
        add_key(uniform.name, zeros ? Json(0) : as_scene_writes(numbers, uniform, module_.api));
    }

    const Json& stage_;
    DumpedShaders& shaders_;
    const ShaderModule& module_;
    bool by_number_;
    DumpedStage& out_;
    std::map<std::string, std::vector<double>> in_blocks_;
    std::set<std::string> in_files_;
    Json buffers_ = Json::object();
};

std::span<const std::uint8_t> bytes_of_text(std::string_view text) {
    return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

}  // namespace

std::string first_line_of(const std::exception& error) {
    const std::string text = error.what();
    return text.substr(0, text.find('\n'));
}

std::string toml_value(const Json& value) {
    if (value.is_string()) return toml_string(value.get<std::string>());
    if (value.is_number_float()) {
        // The fewest digits that give the same float32 back. TOML would read some as integers past its range.
        const auto number = value.get<float>();
        return std::abs(number) < 1e15F ? fmt::format("{}", number) : fmt::format("{:.8e}", number);
    }
    if (!value.is_structured()) return value.dump();
    std::vector<std::string> parts;
    for (const auto& entry : value.items())
        parts.push_back((value.is_object() ? toml_key(entry.key()) + " = " : "") + toml_value(entry.value()));
    return value.is_object() ? fmt::format("{{ {} }}", fmt::join(parts, ", "))
                             : fmt::format("[{}]", fmt::join(parts, ", "));
}

std::string toml_lines(const Json& table) {
    std::string text;
    for (const auto& entry : table.items())
        text += fmt::format("{} = {}\n", toml_key(entry.key()), toml_value(entry.value()));
    return text;
}

std::string DumpedShaders::asset(const Json& name) {
    const std::filesystem::path file = frame_.file(name);
    if (!exists(assets_ / file.filename())) write_file(assets_ / file.filename(), read_file(file));
    return to_utf8(assets_.filename()) + '/' + to_utf8(file.filename());
}

std::string DumpedShaders::asset(std::string_view stem, std::string_view extension,
                                 std::span<const std::uint8_t> bytes) {
    ContentHash hash;
    hash.add_bytes(bytes);
    const std::string name = fmt::format("{}-{:.12}.{}", stem, hash_text(hash.value()), extension);
    if (!exists(assets_ / name)) write_file(assets_ / name, bytes);
    return to_utf8(assets_.filename()) + '/' + name;
}

DumpedStage DumpedShaders::compiled(const Json& stage, ShaderStage kind) {
    DumpedStage out;
    if (stage.is_null()) {
        out.file = asset("shader", "frag", bytes_of_text(empty_pixel_stage));
        out.shader.pixel = compile_text(empty_pixel_stage);
        return out;
    }
    const std::filesystem::path file = frame_.file(stage.at("file")).filename();
    const bool spirv = stage.at("by_number");
    const std::string entry = stage.value("entry", "");
    Bytes bytes = read_file(frame_.file(stage.at("file")));
    if (spirv) {
        const std::string shown = "as-" + to_utf8(file.stem()) + ".glsl";
        if (const std::optional<ReadableSpirv> readable = make_readable(bytes, entry, shown)) {
            bytes = readable->spirv;
            if (kind == ShaderStage::pixel) write_text(assets_ / shown, readable->glsl);
        }
    }
    ShaderSource source{
        .file = file, .entry = entry, .texts = {{file, std::string(bytes.begin(), bytes.end())}}};
    if (kind == ShaderStage::pixel) {
        write_file(assets_ / file, bytes);
        out.file = asset(stage.at("file"));
    } else {
        source.vertex = std::exchange(source.file, "empty.frag");
        source.vertex_entry = std::exchange(source.entry, "");
        source.texts[source.file] = spirv ? empty_vulkan_pixel_stage : empty_pixel_stage;
    }
    try {
        out.shader = compile_shader(source);
        if (out.shader.vertex) out.shader.pixel = std::exchange(out.shader.vertex, nullptr);
    } catch (const InputError& error) {
        out.refusals.push_back(first_line_of(error));
    }
    return out;
}

DumpedStage DumpedShaders::of(const Json& stage, ShaderStage kind, const std::string& table) {
    const std::string key =
        stage.is_null() ? "" : stage.at("file").get<std::string>() + ' ' + stage.value("entry", "");
    auto known = compiled_.find(key);
    if (known == compiled_.end()) known = compiled_.emplace(key, compiled(stage, kind)).first;
    DumpedStage out = known->second;
    if (out.shader.pixel && !stage.is_null()) ShaderTables(stage, *this, out).write(table);
    return out;
}

}  // namespace gt
