#include "shader/compile/low_precision.hpp"

#include <algorithm>
#include <map>

namespace gt::compile {

void remark_on_lowp(TokenSpan tokens, SpirvCode& code) {
    std::map<std::string, bool> low;
    bool by_default = false;
    for (std::size_t i = 2; i + 2 < tokens.size(); ++i) {
        if (tokens[i] != "float" && tokens[i] != "vec2" && tokens[i] != "vec3" && tokens[i] != "vec4")
            continue;
        const Token& before = tokens[i - 1];
        const bool is_low = before == "lowp" || (by_default && before != "mediump" && before != "highp");
        if (tokens[i - 2] == "precision") by_default = is_low;
        for (std::size_t name = i + 1; name + 1 < tokens.size() && tokens[name].is_name() &&
                                       tokens[name + 1].text.find_first_of("=,;[)") == 0;) {
            low.try_emplace(tokens[name].text, true).first->second &= is_low;
            name = find_outside(tokens, ",;)", name) + 1;
            if (name > tokens.size() || tokens[name - 1] != ",") break;
        }
    }
    std::vector<Instruction> remarks;
    for (const auto& [name, is_low] : low) {
        if (is_low)
            remarks.emplace_back(Instruction{spv::OpModuleProcessed})
                .set_text(0, std::string(lowp_remark) + name);
    }
    const auto after_names = std::ranges::find_if(code.globals, [](const Instruction& in) {
        return in.op == spv::OpDecorate || in.op == spv::OpMemberDecorate || in.op == spv::OpTypeVoid;
    });
    code.globals.insert(after_names, remarks.begin(), remarks.end());
}

}  // namespace gt::compile
