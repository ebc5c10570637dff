#include <fmt/core.h>

#include <cstdlib>

#include "cases.hpp"
#include "core/files.hpp"
#include "shader/compile/effect.hpp"
#include "support/folders.hpp"

namespace gt::bench {
namespace {

/// Reading the file, and both stages of every pass.
void time_effect(benchmark::State& state, const std::filesystem::path& file) {
    ShaderSource source{.file = file};
    if (const auto compat = file.parent_path() / "d3d9states.compat"; exists(compat))
        source.prelude = {compat};
    for ([[maybe_unused]] auto turn : state) {
        const Effect effect(source);
        for (const EffectTechnique& technique : effect.techniques()) {
            for (const EffectPass& pass : technique.passes) benchmark::DoNotOptimize(effect.compile(pass));
        }
        state.counters["techniques"] = static_cast<double>(effect.techniques().size());
    }
}

/// So many functions, each called once, and an eighth as long a chain of `else if`.
void time_growth(benchmark::State& state, bool hlsl, int functions) {
    std::string text = hlsl ? "float x;\n" : "#version 330\nuniform float x; out vec4 c;\n";
    std::string body = "float v = x;\n";
    for (int i = 0; i < functions; ++i) {
        text += fmt::format("float step{0}(float v) {{ return 0.5 * v + {0}.0; }}\n", i);
        body += fmt::format("v = step{}(v);\n", i);
    }
    for (int i = 0; i < functions / 8; ++i) body += fmt::format("if (x < {0}.0) v += {0}.5; else\n", i);
    text += hlsl ? fmt::format("float4 main() : COLOR {{ {} v = 0; return v; }}", body)
                 : fmt::format("void main() {{ {} v = 0.0; c = vec4(v); }}", body);
    for ([[maybe_unused]] auto turn : state)
        benchmark::DoNotOptimize(compile_text(text, hlsl ? "a.hlsl" : "a.frag"));
}

}  // namespace

/// GROUNDTRUTH_BENCH_EFFECT names an effect to time in place of ours, such as the game's terrain.fx.
void register_compile_cases() {
    const char* const given = std::getenv("GROUNDTRUTH_BENCH_EFFECT");
    const std::filesystem::path file = given != nullptr
                                           ? path_from_utf8(given)
                                           : test::source_folder() / "tests/fixtures/effects/terrain.fx";
    register_timed("compile/effect", [file](benchmark::State& state) { time_effect(state, file); });
    for (const bool hlsl : {false, true}) {
        for (const int functions : {400, 4000}) {
            register_timed(fmt::format("compile/{}/{}", hlsl ? "hlsl" : "glsl", functions),
                           [=](benchmark::State& state) { time_growth(state, hlsl, functions); });
        }
    }
}

}  // namespace gt::bench
