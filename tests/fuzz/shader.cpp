// libFuzzer entry point for what we read of a shader ourselves: lines, includes, macros, tokens and effects.
// glslang is left out, since it is not ours to mend.

#include <cstddef>
#include <cstdint>
#include <string>

#include "core/error.hpp"
#include "shader/compile/effect_tokens.hpp"
#include "shader/compile/entry_point.hpp"
#include "shader/compile/hlsl_meaning.hpp"
#include "shader/compile/macro_growth.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace gt::compile;
    const std::string text(data, data + size);
    // A name that could lead to a file on this machine is left to the tests.
    if (text.find("include") != std::string::npos && text.find_first_of("/\\") != std::string::npos)
        return -1;
    const gt::ShaderSource source{.file = "no-such-folder/fuzz.fx",
                                  .texts = {{"no-such-folder/fuzz.fx", text}}};
    try {
        check_macro_growth(source, source.file, {});
        Sources sources(source, source.file, {});
        sources.find(sources.main().alias, "");
        sources.find("fuzz.fx", sources.main().alias);
        sources.with_includes(sources.root());
        sources.switches();
        const Tokens tokens = tokens_of(sources.main().code);
        sources.drop_float_consts();
        check_depth(tokens, sources);
        const Effect effect = parse_effect(tokens, sources);
        for (const std::string& function : pixel_functions(effect)) {
            text_of(with_microsofts_intrinsics(entry_code(effect, {.function = function}, sources), {},
                                               gt::Api::direct3d9));
        }
        for (const EffectTechnique& technique : effect.techniques) {
            for (const EffectPass& pass : technique.passes) entry_code(effect, pass.pixel, sources);
        }
    } catch (const gt::InputError&) {
        // A refusal is a correct answer.
    }
    return 0;
}
