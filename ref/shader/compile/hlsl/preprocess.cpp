#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "core/files.hpp"
#include "shader/compile/glslang.hpp"
#include "shader/compile/hlsl/lexer.hpp"

// GLSL's preprocessor is C's, less strings, some of HLSL's numbers and names that start with GL_. So glslang
// gets a name in place of each such token, and the token is put back afterwards.
namespace gt::hlsl {
namespace {

class StandIns {
public:
    std::string hide(std::string_view code) {
        std::string hidden;
        while (!code.empty()) {
            std::size_t end = code.find('\n');
            while (end != std::string_view::npos && end > 0 && code[end - 1] == '\\')
                end = code.find('\n', end + 1);
            const std::string_view line = code.substr(0, std::min(end, code.size() - 1) + 1);
            hide_line(line, hidden);
            code.remove_prefix(line.size());
        }
        return hidden;
    }

    /// Pasting may have made one name of several.
    std::string restore(std::string text) const {
        for (auto at = text.find(mark); at != std::string::npos; at = text.find(mark, at)) {
            std::size_t index = hidden_.size();
            const char* end =
                std::from_chars(text.data() + at + mark.size(), text.data() + text.size(), index).ptr;
            if (index >= hidden_.size()) break;
            text.replace(at, static_cast<std::size_t>(end + 1 - &text[at]), hidden_[index]);
            at += hidden_[index].size();
        }
        return text;
    }

    /// These stand around the operand of a macro's #.
    static constexpr std::string_view quote = "gtQuote", unquote = "gtUnquote";

private:
    void hide_line(std::string_view line, std::string& out) {
        const std::vector<std::string_view> tokens = split_tokens(line);
        const std::string_view directive = tokens.size() > 1 && tokens[0] == "#" ? tokens[1] : "";
        const bool as_written = directive == "include" || directive == "line" || directive == "pragma";
        const char* done = line.data();
        for (std::size_t i = 0; i < tokens.size() && !as_written; ++i) {
            const std::string_view token = tokens[i];
            const bool whole =
                token.find_first_not_of("0123456789abcdefABCDEFxXuU") == std::string_view::npos &&
                (token.starts_with("0x") ||
                 token.find_first_not_of("0123456789uU") == std::string_view::npos);
            const bool number = (token[0] >= '0' && token[0] <= '9') || (token[0] == '.' && token.size() > 1);
            const bool foreign =
                token[0] == '"' || token[0] == '\'' || (token[0] & 0x80) != 0 || token.starts_with("GL_");
            out.append(done, token.data());
            if (token == "#" && directive == "define" && i > 0 && i + 1 < tokens.size()) {
                out += fmt::format(" {} {} {} ", quote, tokens[++i], unquote);
            } else if (foreign ||
                       (number && (directive.empty() || !whole))) {  // An #if needs its whole numbers.
                const auto [known, is_new] = indices_.try_emplace(std::string(token), hidden_.size());
                if (is_new) hidden_.emplace_back(token);
                out += fmt::format("{}{}x", mark, known->second);
                if (token[0] == '"' && token.size() > 1) out += ' ';
                for (auto breaks = std::ranges::count(token, '\n'); breaks > 0; --breaks) out += "\\\n";
            } else {
                out += token;
            }
            done = tokens[i].data() + tokens[i].size();
        }
        out.append(done, line.data() + line.size());
    }

    static constexpr std::string_view mark = "gtHidden";
    std::vector<std::string> hidden_;
    std::map<std::string, std::size_t> indices_;
};

/// The preprocessor's first message, in the form of our own.
std::string with_line_quoted(const compile::Sources& sources, const std::string& message) {
    for (const compile::Sources::File& file : sources.files()) {
        const std::string start = to_utf8(file.path) + ':';
        if (!message.starts_with(start)) continue;
        int line = 0;
        const char* const end = message.data() + std::min(message.find('\n'), message.size());
        const std::string_view rest(std::from_chars(message.data() + start.size(), end, line).ptr, end);
        const std::size_t column = sources.written_line(file.alias, line).find_first_not_of(" \t");
        if (rest.starts_with(": ") && column != std::string_view::npos)
            return sources.message(file.alias, line, column, rest.substr(2));
    }
    return message;
}

}  // namespace

void preprocess(Unit& unit) {
    StandIns stand_ins;
    compile::Tokens tokens;
    try {
        tokens = compile::preprocess_as_c(unit.sources,
                                          [&](std::string_view code) { return stand_ins.hide(code); });
    } catch (const InputError& error) {
        throw InputError(with_line_quoted(unit.sources, stand_ins.restore(error.what())));
    }
    compile::Tokens restored;
    bool quoting = false;
    for (Token& token : tokens) {
        token.text = stand_ins.restore(std::move(token.text));
        if (!quoting) {
            quoting = token == StandIns::quote;
            restored.push_back({quoting ? "\"" : std::move(token.text), std::move(token.file), token.line});
        } else {
            quoting = token != StandIns::unquote;
            std::erase(token.text, '"');
            restored.back().text += quoting ? token.text : "\"";
        }
    }
    take_tokens(unit, restored);
}

}  // namespace gt::hlsl
