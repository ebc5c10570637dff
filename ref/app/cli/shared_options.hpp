#pragma once

#include "app/cli/command.hpp"
#include "load/shader/starter_scene.hpp"
#include "scene/scene.hpp"

/// Options that several commands take alike.
namespace gt::cli {

/// What an engine adds to a shader's text.
inline void declare_text_options(Arguments& arguments, ShaderHints& hints) {
    arguments.add("--prelude", hints.prelude, "Text to compile ahead of a shader file; may be repeated")
        .value_name("FILE");
    arguments.add("--include", hints.include, "A folder to search for #include; may be repeated")
        .value_name("DIR");
    arguments.add("--define", hints.defines, "A macro for a shader file; may be repeated")
        .value_name("NAME[=VALUE]");
}

inline void declare_shaders(Arguments& arguments, std::vector<std::filesystem::path>& files) {
    arguments
        .add("--shader", files, "Your GLSL or HLSL, in place of the program of its name; may be repeated")
        .value_name("FILE");
}

/// Those of --fault. Returns the ones whose code the scene runs, and notes the others.
inline std::vector<std::string_view> plant_faults(Scene& scene, const std::vector<std::string>& names) {
    std::vector<std::string_view> planted;
    for (const std::string& name : names) {
        const Fault fault = parse_fault(name);
        if (fault_applies(scene, fault)) {
            scene.faults.add(fault);
            planted.push_back(fault_name(fault));
        } else {
            note(scene.name + " does not run the code that " + std::string(fault_name(fault)) + " changes");
        }
    }
    return planted;
}

}  // namespace gt::cli
