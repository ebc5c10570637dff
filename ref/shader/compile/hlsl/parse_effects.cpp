#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "core/text.hpp"
#include "shader/compile/hlsl/parser.hpp"

namespace gt::hlsl {
namespace {

/// Through typedefs. Null for a struct.
const TypeSyntax* built_in_under(const TypeSyntax* syntax) {
    while (syntax->alias != nullptr) syntax = syntax->alias->type;
    return syntax->built_in ? syntax : nullptr;
}

}  // namespace

/// Takes what follows the declarator of an object that the effect framework sets up. False for any other.
bool Parser::effect_initialiser(Variable& variable) {
    const TypeSyntax* syntax = built_in_under(variable.type);
    if (syntax == nullptr) return false;
    const Type::Kind kind = syntax->built_in->kind;
    const std::string word = lower_case(syntax->at->text);
    if (word == "texture" || syntax->at->text.starts_with("texture"))
        unit_.declared.effect_textures.insert(variable.name);
    if (kind == Type::Kind::sampler) {
        const std::size_t first = peek() == "=" ? 1 : 0;
        const std::size_t inner = token(first) == "{" ? first + 1 : first;
        if (peek() != "{" && (first == 0 || lower_case(token(inner).text) != "sampler_state")) return false;
        accept("=");
        sampler_states(variable);
        return true;
    }
    if (kind != Type::Kind::effect) return false;
    const bool has_value = accept("=");
    if (word.ends_with("state") && peek() == "{") {
        const bool list = token(1) == "{" && accept("{");
        for (int i = 0; peek() == "{"; ++i) {
            unit_.declared.state_objects[list ? fmt::format("{}[{}]", variable.name, i) : variable.name] =
                states(*variable.at);
            if (!list || !accept(",")) break;
        }
        if (list) expect("}");
    } else if (has_value && word.ends_with("shader")) {
        const bool list = accept("{");
        do {
            if (peek() != "}") shaders_[&variable].push_back(shader());
        } while (list && accept(","));
        if (list) expect("}");
    } else if (has_value) {
        text_until(",;");
    }
    return true;
}

/// The elements of an array share one state.
void Parser::sampler_states(Variable& variable) {
    variable.modifiers.is_static = false;
    const bool list = peek() == "{" && (token(1) == "{" || lower_case(token(1).text) == "sampler_state");
    if (list) next();
    do {
        if (list && peek() == "}") break;
        if (lower_case(peek()) == "sampler_state") next();
        const StateBlock block = states(*variable.at);
        if (unit_.declared.sampler_states.try_emplace(variable.name, block).first->second.values ==
            block.values)
            continue;
        variable.fault = std::make_exception_ptr(Refusal(unit_.message(
            *variable.at,
            "we do not evaluate an array of samplers whose states differ; declare each on its own")));
    } while (list && accept(","));
    if (list) expect("}");
}

void Parser::technique(const std::string& group) {
    if (!lower_case(peek()).starts_with("technique")) expected("a technique");
    const Token& keyword = next();
    EffectTechnique& added = unit_.techniques.emplace_back();
    if (token().is_name()) added.name = group + next().text;
    added.annotations = annotations(keyword);
    expect("{");
    while (!accept("}")) {
        if (!accept(";")) pass(added);
    }
}

void Parser::pass(EffectTechnique& to) {
    if (lower_case(peek()) != "pass") expected("'pass' or '}'");
    const Token& keyword = next();
    EffectPass& added = to.passes.emplace_back();
    if (token().is_name()) added.name = next().text;
    added.annotations = annotations(keyword);
    added.state = states(keyword, &added);
}

StateBlock Parser::annotations(const Token& owner) {
    StateBlock block{.place = unit_.place(owner)};
    if (!accept("<")) return block;
    while (!accept_closing_angle()) {
        if (!accept(";")) state(block, true);
    }
    return block;
}

StateBlock Parser::states(const Token& owner, EffectPass* in_pass) {
    StateBlock block{.place = unit_.place(owner)};
    expect("{");
    while (!accept("}")) {
        if (accept(";")) continue;
        std::string stage = lower_case(peek());
        if (stage.starts_with("set")) stage.erase(0, 3);
        if (in_pass == nullptr || !stage.ends_with("shader")) {
            state(block, false);
            continue;
        }
        next();
        if (peek() != "(") expect("=");
        const StageCall call = shader();
        if (stage == "vertexshader") {
            in_pass->vertex = call;
        } else if (stage == "pixelshader") {
            in_pass->pixel = call;
        } else {
            in_pass->other_stages = in_pass->other_stages || call.index >= 0;
        }
        if (peek() != "}") expect(";");
    }
    return block;
}

/// "Name[0] = value", "SetName(values)" or, as an annotation, "type Name = value".
void Parser::state(StateBlock& to, bool annotation) {
    if (annotation && token(1) == "<") {
        next();
        text_until(">");
        accept_closing_angle();
    }
    while (annotation && token().is_name() && token(1).is_name()) next();
    const Token& name = expect_name(annotation ? "an annotation or '>'" : "a state or '}'");
    std::string key = lower_case(name.text);
    if (peek() == "[") key += text_until("=;");
    if (annotation && peek() != "=") return;
    if (peek() != "(") expect("=");

    std::string value;
    const std::string_view ends = annotation ? ";>" : ";";
    if (accept("<")) {
        value = text_until(">");
        accept_closing_angle();
    } else if (peek() == "(" &&
               token(compile::closing(unit_.tokens, at_) + 1 - at_).text.find_first_of(";}>") == 0) {
        next();
        value = text_until(")");
        expect(")");
    } else {
        value = text_until(ends);
    }
    if (value.empty() && !annotation) expected("a value");
    if (peek() != ";" && !peek().starts_with(annotation ? '>' : '}')) expected("';'");
    std::erase(value, '"');
    to.values[key] = std::move(value);
    to.places[key] = unit_.place(name);
}

/// Up to one of these characters outside brackets, a bracket that closes, or an = that shows a missing
/// semicolon.
std::string Parser::text_until(std::string_view ends) {
    std::string text;
    for (int depth = 0; !peek().empty(); text += next().text) {
        const char first = peek()[0];
        if (depth == 0 && (ends.find(first) != std::string_view::npos || peek() == "=")) break;
        if (first == '(' || first == '[' || first == '{') ++depth;
        if ((first == ')' || first == ']' || first == '}') && --depth < 0) break;
    }
    return text;
}

/// What is given for a stage. A fault in it breaks only the passes that use it.
StageCall Parser::shader() {
    const std::size_t start = at_;
    text_until(",;");
    const std::size_t end = at_;
    at_ = start;
    EntryCall call{.at = &token()};
    try {
        while (peek() == "(" || peek() == "<") next();
        shader_call(call);
    } catch (const InputError&) {
        call.fault = std::current_exception();
        if (call.written.function.empty()) call.written.function = token().text.empty() ? "?" : token().text;
        read_ahead_ = nullptr;
    }
    at_ = end;
    taken_ = 0;
    if (call.written.function.empty() || call.written.index >= 0) return call.written;
    call.written.place = unit_.place(*call.at);
    call.written.index = static_cast<int>(unit_.calls.size());
    return unit_.calls.emplace_back(std::move(call)).written;
}

void Parser::shader_call(EntryCall& call) {
    const std::string word = lower_case(peek());
    if (word == "null" || word == "0") return;
    if (word == "asm") unit_.refuse(token(), "shaders in assembly");
    if (word == "constructgswithso") unit_.refuse(token(), "stream output");
    if (word != "compile" && word != "compileshader") {
        std::size_t length = 0;
        const Named* found = look_up(&length);
        const auto shaders = shaders_.find(found != nullptr ? found->variable : nullptr);
        if (shaders == shaders_.end()) expected("'compile', 'CompileShader', 'NULL' or a shader's variable");
        std::size_t index = 0;
        if (token(length + 1) == "[") {
            const std::string& text = token(length + 2).text;
            if (std::from_chars(text.data(), text.data() + text.size(), index).ec != std::errc{} ||
                token(length + 3) != "]")
                unit_.refuse(token(),
                             "a shader that a variable picks from an array; name its function with `entry`");
        }
        if (index >= shaders->second.size())
            unit_.fail(token(), fmt::format("expected an index below {}", shaders->second.size()));
        call.written = shaders->second[index];
        return;
    }
    next();
    if (word == "compileshader") expect("(");
    call.at = &expect_name("a profile, such as ps_3_0");
    call.written.profile = lower_case(call.at->text);
    if (word == "compileshader") expect(",");
    do {
        call.written.function += expect_name("a function").text;
        if (peek() == "::") call.written.function += "::";
    } while (accept("::"));
    expect("(");
    while (!accept(")")) {
        if (!call.arguments.empty()) expect(",");
        const std::size_t first = at_;
        call.arguments.push_back(&assignment());
        std::string& text = call.written.arguments.emplace_back();
        for (std::size_t i = first; i < at_; ++i) text += unit_.tokens[i].text;
    }
}

}  // namespace gt::hlsl
