#include "shader/compile/functions.hpp"

#include <fmt/core.h>

#include "shader/compile/glslang.hpp"

namespace gt {

std::set<std::string, std::less<>> functions_named_in(const ShaderSource& source) {
    compile::Sources sources(source, source.file, source.defines);
    const Language language = source.language.value_or(language_of(source.file));
    std::string head;
    if (language != Language::hlsl) {
        head = fmt::format("#version {}\n#extension GL_GOOGLE_include_directive : enable\n",
                           sources.version().empty() ? "110" : sources.version());
    }
    const compile::Tokens tokens =
        compile::preprocess(head + sources.root(), language, ShaderStage::pixel, sources);
    std::set<std::string, std::less<>> names;
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
        if (tokens[i].is_name() && tokens[i + 1] == "(") names.insert(tokens[i].text);
    }
    return names;
}

}  // namespace gt
