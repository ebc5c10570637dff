#include "witness/source.hpp"

#include <fmt/core.h>

#include <cctype>

#include "core/embedded.hpp"

namespace gt {
const EmbeddedFiles& embedded_shaders();
}

namespace gt::witness {
namespace {

std::string expand_includes(std::string_view name) {
    constexpr std::string_view directive = "#include \"";
    std::string text(embedded_shaders().at(name));
    for (std::size_t at = text.find(directive); at != std::string::npos; at = text.find(directive, at)) {
        const std::size_t first = at + directive.size();
        const std::size_t quote = text.find('"', first);
        text.replace(at, quote + 1 - at, embedded_shaders().at(text.substr(first, quote - first)));
    }
    return text;
}

}  // namespace

std::vector<Define> fault_defines(Faults planted) {
    std::vector<Define> defines;
    for (const Fault fault : all_faults()) {
        std::string name = "FAULT_";
        for (const char c : fault_name(fault)) name += c == '-' ? '_' : static_cast<char>(std::toupper(c));
        defines.push_back({name + "(statement)", planted.has(fault) ? "statement" : ""});
    }
    return defines;
}

std::vector<Define> scene_defines(const Scene& scene) {
    std::vector<Define> defines = fault_defines(applied_faults(scene));
    const auto define = [&](const char* name, auto value) {
        defines.push_back({name, std::to_string(static_cast<int>(value))});
    };
    const Terrain& terrain = scene.terrain;
    define("TERRAIN400", Family::terrain400);
    define("LANDSCAPE", Family::landscape);
    define("FAMILY", terrain.technique.family);
    define("PROJECTED", terrain.technique.projected);
    define("LAYERS", terrain.layers.size());
    define("WATER", terrain.water.has_value());
    define("ABSORBING_WATER", scene.light.intensity > 2.1);  // Decided here, where 2.1 is not rounded.
    define("VOLUMES", scene.volumes.size());
    std::string each_layer;
    for (std::size_t j = 0; j < terrain.layers.size(); ++j) each_layer += fmt::format("M({}) ", j);
    defines.push_back({"EACH_LAYER(M)", each_layer});
    return defines;
}

std::string text_of(std::string_view name, const std::vector<Define>& defines) {
    const std::string body = expand_includes(name);
    std::string head = "#version 330 core\n";
    for (const Define& define : defines) {
        if (body.find(define.name.substr(0, define.name.find('('))) != std::string::npos) {
            head += fmt::format("#define {} {}\n", define.name, define.value);
        }
    }
    return head + body;
}

}  // namespace gt::witness
