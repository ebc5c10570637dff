#include "shader/compile/functions.hpp"

#include <fmt/core.h>

#include "shader/compile/glslang.hpp"
#include "shader/compile/hlsl/lexer.hpp"
#include "shader/compile/macro_growth.hpp"

namespace gt {

std::set<std::string, std::less<>> functions_named_in(const ShaderSource& source) {
    compile::check_macro_growth(source, source.file, source.defines);
    hlsl::Unit unit(source, source.file, source.defines);
    compile::Sources& sources = unit.sources;
    compile::Tokens& tokens = unit.tokens;
    if (const Language language = source.language.value_or(language_of(source.file));
        language == Language::hlsl) {
        hlsl::preprocess(unit);
    } else {
        const std::string head = fmt::format("#version {}\n#extension GL_GOOGLE_include_directive : enable\n",
                                             sources.version().empty() ? "110" : sources.version());
        tokens = compile::preprocess(head + sources.root(), language, ShaderStage::pixel, sources);
    }
    std::set<std::string, std::less<>> names;
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
        if (tokens[i].is_name() && tokens[i + 1] == "(") names.insert(tokens[i].text);
    }
    return names;
}

}  // namespace gt
