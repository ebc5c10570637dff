#include "shader/compile/effect_tokens.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"

namespace gt::compile {
namespace {

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

/// Empty past the end.
const std::string& text_at(TokenSpan tokens, std::size_t i) {
    static const std::string none;
    return i < tokens.size() ? tokens[i].text : none;
}

TokenSpan between(TokenSpan tokens, std::size_t from, std::size_t to) {
    to = std::min(to, tokens.size());
    return from < to ? tokens.subspan(from, to - from) : TokenSpan{};
}

/// The index after the angle brackets that open at `at`, if any do.
std::size_t after_angles(TokenSpan tokens, std::size_t at) {
    if (text_at(tokens, at) != "<") return at;
    int depth = 0;
    do {
        depth += tokens[at] == "<" ? 1 : tokens[at] == ">" ? -1 : tokens[at] == ">>" ? -2 : 0;
    } while (++at < tokens.size() && depth > 0);
    return at;
}

/// One declarator of a global variable.
struct Variable {
    TokenSpan name;  // With the sizes of its arrays.
    TokenSpan initial;
    std::optional<TokenSpan> state;
};

class EffectParser {
public:
    explicit EffectParser(const Sources& sources) : sources_(sources) {}

    Effect parse(TokenSpan tokens) && {
        while (!tokens.empty()) tokens = between(tokens, declaration(tokens), tokens.size());
        return std::move(effect_);
    }

private:
    void keep(TokenSpan tokens, std::string function = "") {
        effect_.declarations.push_back({std::move(function), {tokens.begin(), tokens.end()}});
    }

    /// Each of these takes one declaration from the front, and gives its length.
    std::size_t declaration(TokenSpan tokens) {
        const std::string& first = tokens[0].text;
        if (first[0] == '#' || first == ";") return 1;
        if (is_among(lower_case(first), {"technique", "technique10", "technique11"}))
            return technique(tokens);
        const std::size_t stop = find_outside(tokens, "(=:;{");
        if (first == "cbuffer" || first == "tbuffer") return buffer(tokens);
        if (text_at(tokens, stop) == "(" && stop > 1 && first != "typedef") {
            const std::size_t body = find_outside(tokens, "{;", stop);
            const std::size_t end = text_at(tokens, body) == "{" ? closing(tokens, body) : body;
            const bool closed = end < tokens.size() && tokens[stop - 1].is_name() &&
                                closing(tokens, stop) < end &&
                                (tokens[end] == "}") == (text_at(tokens, body) == "{");
            keep(between(tokens, 0, end + 1), closed ? tokens[stop - 1].text : "");
            return end + 1;
        }
        if (!is_among(first, {"struct", "class", "interface", "typedef", "namespace"})) {
            Tokens uniforms;
            if (const std::size_t length = variables(tokens, uniforms)) {
                keep(uniforms);
                return length;
            }
        }
        const std::size_t end = first == "namespace" ? closing(tokens, stop) : find_outside(tokens, ";");
        keep(between(tokens, 0, end + 1));
        return end + 1;
    }

    std::size_t buffer(TokenSpan tokens) {
        const std::size_t open = find_outside(tokens, "{");
        const std::size_t close = closing(tokens, open);
        if (close == tokens.size())
            sources_.fail(tokens[0].file, tokens[0].line, "this buffer has no { or no }");
        // A tbuffer holds the same numbers, by other means.
        Tokens kept =
            tokens_at(tokens[0], fmt::format("cbuffer {} {{", tokens[1].is_name() ? tokens[1].text : ""));
        for (TokenSpan members = inside(tokens, open); !members.empty();) {
            std::size_t length = variables(members, kept);
            if (length == 0) {
                length = find_outside(members, ";") + 1;
                append(kept, between(members, 0, length));
            }
            members = between(members, length, members.size());
        }
        append(kept, tokens_at(tokens[close], "};"));
        keep(kept);
        return close + 1;
    }

    /// Reads a declarator and moves `at` past it. Registers, semantics and annotations mean nothing to us.
    static Variable declarator(TokenSpan tokens, std::size_t& at) {
        const std::size_t start = at++;
        while (text_at(tokens, at) == "[") at = closing(tokens, at) + 1;
        Variable variable{.name = between(tokens, start, at)};
        for (at = after_angles(tokens, at); text_at(tokens, at) == ":"; at = after_angles(tokens, at)) {
            at += 2;
            if (text_at(tokens, at) == "(") at = closing(tokens, at) + 1;
        }
        if (text_at(tokens, at) == "=" && lower_case(text_at(tokens, at + 1)) == "sampler_state") at += 2;
        if (text_at(tokens, at) == "{") {
            variable.state = inside(tokens, at);
            at = closing(tokens, at) + 1;
        } else if (text_at(tokens, at) == "=") {
            const std::size_t end = find_outside(tokens, ",;", at);
            variable.initial = between(tokens, at + 1, end);
            at = end;
        }
        return variable;
    }

    /// Gives 0 if this is no declaration of variables.
    std::size_t variables(TokenSpan tokens, Tokens& uniforms) {
        std::size_t at = 0;
        for (; is_among(text_at(tokens, at), {"uniform", "extern", "shared", "const", "volatile", "precise",
                                              "row_major", "column_major", "static", "groupshared"});
             ++at) {
            if (tokens[at] == "static" || tokens[at] == "groupshared") return 0;
        }
        const bool constant = std::ranges::count(tokens.first(at), "const", &Token::text) > 0;
        const std::size_t start = at;
        if (is_among(text_at(tokens, at), {"unsigned", "snorm", "unorm"})) ++at;
        at = after_angles(tokens, at + 1);
        const TokenSpan type = between(tokens, start, at);
        std::vector<Variable> all;
        do {
            if (at >= tokens.size() || !tokens[at].is_name()) return 0;
            all.push_back(declarator(tokens, at));
        } while (text_at(tokens, at++) == ",");
        if (text_at(tokens, at - 1) != ";") return 0;
        for (const Variable& variable : all) add(type, variable, constant, uniforms);
        return at;
    }

    void add(TokenSpan type, const Variable& variable, bool constant, Tokens& uniforms) {
        const Token& name = variable.name[0];
        const std::string kind = lower_case(type[0].text);
        if (kind == "texture" || type[0].text.starts_with("texture")) {
            effect_.textures.insert(name.text);
        } else if (kind == "vertexshader" || kind == "pixelshader") {
            calls_[name.text] = call(variable.initial);
        } else if (constant && !variable.initial.empty() && variable.name.size() == 1 &&
                   (kind == "int" || kind == "uint")) {
            Tokens kept = tokens_at(
                name, fmt::format("static const {} {} =", kind, name.text));  // It may size an array.
            append(kept, variable.initial);
            append(kept, tokens_at(name, ";"));
            keep(kept);
        } else if (!is_among(kind, {"string", "blendstate", "depthstencilstate", "rasterizerstate"})) {
            Tokens sizes(variable.name.begin() + 1, variable.name.end());
            if (text_at(sizes, 1) == "]")
                sizes.insert(
                    sizes.begin() + 1,
                    {std::to_string(split(inside(variable.initial, 0), ",").size()), name.file, name.line});
            const auto declare = [&](Tokens& to, std::string_view qualifiers, std::string_view prefix,
                                     std::string_view end) {
                append(to, tokens_at(name, qualifiers));
                append(to, type);
                append(to, tokens_at(name, std::string(prefix) + name.text));
                append(to, sizes);
                append(to, tokens_at(name, end));
            };
            declare(uniforms, "", "", ";");
            if (variable.state) effect_.sampler_states[name.text] = states(*variable.state, name);
            if (variable.initial.empty() || kind.starts_with("sampler")) return;
            Tokens kept;
            declare(kept, "static", initial_prefix, "=");
            Tokens value = tokens_at(name, "((");
            append(value, type);
            append(value, tokens_at(name, ")("));
            const std::size_t start = kept.size();
            for (const Token& token : variable.initial) {
                const auto other = initial_values_.find(token.text);
                append(kept, other != initial_values_.end() && kept.back() != "." ? TokenSpan(other->second)
                                                                                  : TokenSpan(&token, 1));
            }
            append(value, TokenSpan(kept).subspan(start));
            append(value, tokens_at(name, "))"));
            if (constexpr std::size_t longest = 64; value.size() <= longest && kept[start] != "{")
                initial_values_[name.text] = value;
            append(kept, tokens_at(name, ";"));
            keep(kept);
        }
    }

    StateBlock states(TokenSpan tokens, const Token& owner) const {
        StateBlock block{.place = fmt::format("{}:{}", sources_.with_names(owner.file), owner.line)};
        for (const TokenSpan statement : split(tokens, ";")) {
            const std::size_t equals = find_outside(statement, "=");
            if (equals == 0 || equals + 1 >= statement.size()) continue;
            TokenSpan value = statement.subspan(equals + 1);
            if (value.size() > 2 &&
                (value[0] == "<" || (value[0] == "(" && closing(value, 0) + 1 == value.size())))
                value = between(value, 1, value.size() - 1);
            std::string key;
            for (const Token& token : statement.first(equals))
                key = (token.is_name() ? "" : key) + lower_case(token.text);
            block.places[key] = fmt::format("{}:{}", sources_.with_names(value[0].file), value[0].line);
            std::string& text = block.values[key] = "";
            for (const Token& token : value) text += token.text;
            std::erase(text, '"');
        }
        return block;
    }

    ShaderCall call(TokenSpan tokens) const {
        for (std::size_t i = 0; i < tokens.size(); ++i) {
            if (const auto named = calls_.find(tokens[i].text); named != calls_.end()) return named->second;
            if (tokens[i] == "asm")
                sources_.fail(tokens[i].file, tokens[i].line, "we do not read shaders in assembly");
            const bool old = tokens[i] == "compile";
            if (!old && tokens[i] != "CompileShader") continue;
            const std::size_t name = i + (old ? 2 : 4);
            ShaderCall found{text_at(tokens, i + (old ? 1 : 2)), text_at(tokens, name)};
            for (const TokenSpan argument : split(inside(tokens, name + 1), ","))
                found.arguments.emplace_back(argument.begin(), argument.end());
            return found;
        }
        return {};
    }

    /// "KEYWORD [name] [<annotations>] {". Gives the index of the brace.
    std::size_t heading(TokenSpan tokens, std::string& name, StateBlock& annotations) const {
        const bool named = tokens.size() > 1 && tokens[1].is_name();
        if (named) name = tokens[1].text;
        const std::size_t open = after_angles(tokens, named ? 2 : 1);
        annotations = states(between(tokens, named ? 3 : 2, open - 1), tokens[0]);
        if (text_at(tokens, open) != "{" || closing(tokens, open) == tokens.size()) {
            sources_.fail(tokens[0].file, tokens[0].line,
                          fmt::format("this {} has no {{ or no }}", tokens[0].text));
        }
        return open;
    }

    std::size_t technique(TokenSpan tokens) {
        EffectTechnique& added = effect_.techniques.emplace_back();
        const std::size_t open = heading(tokens, added.name, added.annotations);
        for (TokenSpan rest = inside(tokens, open); !rest.empty(); rest = between(rest, 1, rest.size())) {
            if (lower_case(rest[0].text) != "pass") continue;
            EffectPass& pass = added.passes.emplace_back();
            const std::size_t body = heading(rest, pass.name, pass.state);
            pass.state = states(inside(rest, body), rest[0]);
            for (const TokenSpan statement : split(inside(rest, body), ";")) {
                std::string target = lower_case(statement[0].text);
                if (target.starts_with("set")) target.erase(0, 3);
                if (target == "vertexshader") pass.vertex = call(statement);
                if (target == "pixelshader") pass.pixel = call(statement);
                if (is_among(target, {"geometryshader", "hullshader", "domainshader"}) &&
                    !call(statement).function.empty())
                    pass.other_stages = true;
            }
            rest = rest.subspan(closing(rest, body));
        }
        return closing(tokens, open) + 1;
    }

    const Sources& sources_;
    Effect effect_;
    std::map<std::string, ShaderCall> calls_;
    std::map<std::string, Tokens> initial_values_;  // As expressions, for the initialisers that follow.
};

}  // namespace

Effect parse_effect(TokenSpan tokens, const Sources& sources) { return EffectParser(sources).parse(tokens); }

}  // namespace gt::compile
