#include "shader/compile/macro_growth.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "shader/compile/tokens.hpp"

namespace gt::compile {
namespace {

/// A count of tokens, and then how many copies of each argument come with them.
using Growth = std::vector<double>;

struct Macro {
    std::vector<std::string> parameters;
    Tokens body;
};

class GrowthEstimate {
public:
    explicit GrowthEstimate(Sources& sources) : sources_(sources) {
        read(sources_.root(), "");
        for (std::size_t i = 0; i < std::min(sources_.files().size(), limits::shader_includes); ++i) {
            read(sources_.files()[i].code, sources_.files()[i].alias);
        }
        for (const Tokens& code : code_) of(code, {}, 0);
    }

private:
    void read(std::string text, const std::string& alias) {
        for (auto at = text.find("\\\n"); at != std::string::npos; at = text.find("\\\n", at))
            text.replace(at, 2, " \r");
        Tokens& code = code_.emplace_back();
        int joined = 0;
        for (Token& token : tokens_of(text)) {
            token = {token.text, alias.empty() ? sources_.main().alias : alias, token.line + joined};
            if (token.text[0] != '#') {
                code.push_back(std::move(token));
                continue;
            }
            joined += static_cast<int>(std::ranges::count(token.text, '\r'));
            std::ranges::replace(token.text, '#', ' ');
            const Tokens words = tokens_at(token, token.text);
            if (words.size() > 2 && words[0] == "define") define(token.text, words);
            if (words.size() > 1 && words[0] == "include") follow(token.text, alias);
            if (words.size() > 1 && (words[0] == "if" || words[0] == "elif")) append(code, words);
        }
    }

    void define(const std::string& line, TokenSpan words) {
        Macro macro;
        std::size_t body = 2;
        if (words[2] == "(" && line[line.find('(') - 1] > ' ') {
            for (const TokenSpan parameter : split(inside(words, 2), ","))
                macro.parameters.push_back(parameter[0].text);
            body = std::min(closing(words, 2) + 1, words.size());
        }
        append(macro.body, words.subspan(body));
        macros_[words[1].text].push_back(std::move(macro));
    }

    void follow(const std::string& line, const std::string& alias) {
        const std::size_t open = line.find_first_of("\"<") + 1;
        try {
            sources_.find(line.substr(open, line.find_first_of("\">", open) - open), alias);
        } catch (const InputError&) {
            return;  // The compiler reports it, unless it lies under a false #if.
        }
    }

    /// The most that any definition gives. A macro is not expanded inside itself.
    Growth of_macro(const std::string& name, std::size_t depth) {
        if (const auto [known, is_new] = growths_.try_emplace(name, Growth{1}); !is_new) return known->second;
        Growth most{1};
        for (const Macro& macro : macros_[name]) {
            const Growth growth = of(macro.body, macro.parameters, depth + 1);
            most.resize(std::max(most.size(), growth.size()));
            for (std::size_t k = 0; k < growth.size(); ++k) most[k] = std::max(most[k], growth[k]);
        }
        return growths_[name] = most;
    }

    Growth of(TokenSpan tokens, const std::vector<std::string>& parameters, std::size_t depth) {
        Growth total(1 + parameters.size());
        for (std::size_t i = 0; i < tokens.size(); ++i) {
            const Token& token = tokens[i];
            if (depth > limits::shader_nesting)
                sources_.fail(token.file, token.line,
                              fmt::format("macros are nested more than {} deep", limits::shader_nesting));
            const auto parameter = std::ranges::find(parameters, token.text);
            if (parameter != parameters.end()) {
                ++total[1 + (parameter - parameters.begin())];
                continue;
            }
            const Growth own = macros_.contains(token.text) ? of_macro(token.text, depth) : Growth{1};
            total[0] += own[0];
            if (own.size() > 1 && i + 1 < tokens.size() && tokens[i + 1] == "(") {
                const std::vector<TokenSpan> arguments = split(inside(tokens, i + 1), ",");
                for (std::size_t a = 0; a < arguments.size(); ++a) {
                    const Growth argument = of(arguments[a], parameters, depth + 1);
                    for (std::size_t k = 0; k < total.size(); ++k)
                        total[k] += argument[k] * std::max(a + 1 < own.size() ? own[a + 1] : 0, 1.0);
                }
                i = closing(tokens, i + 1);
            }
            if (std::ranges::max(total) > limits::shader_tokens) {
                sources_.fail(token.file, token.line,
                              fmt::format("with its macros expanded, the shader passes {} tokens",
                                          limits::shader_tokens));
            }
        }
        return total;
    }

    Sources& sources_;
    std::deque<Tokens> code_;
    std::map<std::string, std::vector<Macro>> macros_;
    std::map<std::string, Growth> growths_;
};

}  // namespace

void check_macro_growth(const ShaderSource& source, const std::filesystem::path& file,
                        const Defines& defines) {
    Sources sources(source, file, defines);
    const GrowthEstimate estimate(sources);
}

}  // namespace gt::compile
