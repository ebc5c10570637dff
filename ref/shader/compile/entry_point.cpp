#include "shader/compile/entry_point.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "shader/compile/spirv_code.hpp"

namespace gt::compile {
namespace {

bool is_definition_of(const Declaration& declaration, std::string_view function) {
    return !function.empty() && declaration.function == function && declaration.tokens.back() == "}";
}

std::string listed(const std::vector<std::string>& names) {
    return names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", "));
}

/// A `uniform` parameter becomes a local variable that holds the technique's argument, or else a global.
Tokens with_arguments(TokenSpan function, const ShaderCall& call, const Sources& sources) {
    const std::size_t open = find_outside(function, "(");
    const std::size_t close = closing(function, open);
    const std::size_t body = find_outside(function, "{");
    Tokens globals;
    Tokens locals;
    Tokens head(function.begin(), function.begin() + static_cast<std::ptrdiff_t>(open) + 1);
    std::size_t taken = 0;
    for (const TokenSpan parameter : split(inside(function, open), ",")) {
        const std::size_t equals = find_outside(parameter, "=");
        if (std::ranges::count(parameter, "uniform", &Token::text) == 0) {
            if (head.size() > open + 1) append(head, tokens_at(parameter[0], ","));
            append(head, parameter);
            continue;
        }
        const bool given = taken < call.arguments.size();
        if (!given && !call.profile.empty() && equals == parameter.size())
            sources.fail(parameter[0].file, parameter[0].line,
                         "the technique gives no argument for this uniform parameter");
        Tokens& to = given || equals < parameter.size() ? locals : globals;
        for (const Token& token : parameter.first(find_outside(parameter, ":="))) {
            if (token != "uniform" && token != "in" && token != "const") to.push_back(token);
        }
        if (given) append(to, tokens_at(parameter[0], "="));
        append(to, given ? TokenSpan(call.arguments[taken++]) : parameter.subspan(equals));
        append(to, tokens_at(parameter[0], ";"));
    }
    if (taken < call.arguments.size())
        sources.fail(function[0].file, function[0].line,
                     "the technique gives this function more arguments than it has uniform parameters");
    append(globals, head);
    append(globals, function.subspan(close, body + 1 - close));
    append(globals, locals);
    append(globals, function.subspan(body + 1));
    return globals;
}

/// Less the functions that the entry point does not call, which need not compile for its stage.
Tokens reachable_code(const Effect& effect, const std::string& entry) {
    std::multimap<std::string, const Declaration*> by_name;
    for (const Declaration& declaration : effect.declarations)
        by_name.emplace(declaration.function, &declaration);
    std::set<std::string> reached{"", entry};
    for (std::vector<std::string> pending{"", entry}; !pending.empty();) {
        const auto [first, last] = by_name.equal_range(pending.back());
        pending.pop_back();
        for (auto named = first; named != last; ++named) {
            const Tokens& tokens = named->second->tokens;
            for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
                if (tokens[i + 1] == "(" && reached.insert(tokens[i].text).second)
                    pending.push_back(tokens[i].text);
            }
        }
    }
    Tokens code;
    bool after_function = true;
    for (const Declaration& declaration : effect.declarations) {
        if (!reached.contains(declaration.function) || declaration.tokens.empty()) continue;
        // glslang lays an initialiser's calls to the function before it, and might find a recursion.
        if (after_function && declaration.function.empty() &&
            std::ranges::count(declaration.tokens, "static", &Token::text) > 0) {
            append(code,
                   tokens_at(declaration.tokens[0], fmt::format("void gt_globals{}() {{}}", code.size())));
            after_function = false;
        }
        after_function = after_function || !declaration.function.empty();
        append(code, declaration.tokens);
    }
    return code;
}

}  // namespace

std::vector<std::string> pixel_functions(const Effect& effect) {
    const auto has_semantic = [](TokenSpan tokens, std::string_view start) {
        return std::ranges::adjacent_find(tokens, [&](const Token& a, const Token& b) {
                   return a == ":" && canonical_semantic(b.text).starts_with(start);
               }) != tokens.end();
    };
    const auto gives_colour = [&](TokenSpan tokens) {
        return (has_semantic(tokens, "COLOR") || has_semantic(tokens, "SV_TARGET")) &&
               !has_semantic(tokens, "POSITION") && !has_semantic(tokens, "SV_POSITION");
    };
    std::set<std::string> structs;
    std::vector<std::string> names;
    for (const Declaration& declaration : effect.declarations) {
        const TokenSpan tokens = declaration.tokens;
        if (tokens.size() > 1 && tokens[0] == "struct" && gives_colour(tokens))
            structs.insert(tokens[1].text);
        if (declaration.function.empty() || tokens.back() != "}") continue;
        const std::size_t open = find_outside(tokens, "(");
        const std::size_t close = closing(tokens, open);
        Tokens outputs(tokens.begin() + static_cast<std::ptrdiff_t>(close),
                       tokens.begin() + static_cast<std::ptrdiff_t>(find_outside(tokens, "{")));
        for (const TokenSpan parameter : split(inside(tokens, open), ",")) {
            if (parameter[0] == "out") append(outputs, parameter);
        }
        if (gives_colour(outputs) || structs.contains(tokens[open - 2].text))
            names.push_back(declaration.function);
    }
    return names;
}

std::vector<std::string> technique_names(const Effect& effect) {
    std::vector<std::string> names;
    names.reserve(effect.techniques.size());
    for (const EffectTechnique& technique : effect.techniques) names.push_back(technique.name);
    return names;
}

const EffectTechnique* find_technique(const Effect& effect, const std::string& wanted,
                                      const Sources& sources) {
    if (wanted.empty()) {
        const bool has_main = std::ranges::count(effect.declarations, "main", &Declaration::function) > 0;
        return effect.techniques.size() == 1 && !has_main ? effect.techniques.data() : nullptr;
    }
    auto found = std::ranges::find(effect.techniques, wanted, &EffectTechnique::name);
    if (found == effect.techniques.end())
        found = std::ranges::find(effect.techniques, lower_case(wanted),
                                  [](const auto& t) { return lower_case(t.name); });
    if (found != effect.techniques.end()) return &*found;
    throw InputError(fmt::format("{}: there is no technique {}; it has {}", to_utf8(sources.main().path),
                                 wanted, listed(technique_names(effect))));
}

const EffectPass& find_pass(const EffectTechnique& technique, const std::string& wanted) {
    std::vector<std::string> names;
    for (const EffectPass& pass : technique.passes) {
        const std::string index = std::to_string(names.size());
        names.push_back(pass.name.empty() ? index : pass.name);
        if (wanted.empty() ? technique.passes.size() != 1 : wanted != pass.name && wanted != index) continue;
        if (pass.pixel.function.empty())
            throw InputError(pass.state.place + ": this pass has no pixel shader");
        if (pass.other_stages)
            throw InputError(pass.state.place +
                             ": this pass has a geometry or tessellation stage, which we do not run; name "
                             "its functions with `entry` and `vertex_entry`");
        return pass;
    }
    throw InputError(fmt::format("{}: set technique_pass to one of the passes of {}: {}",
                                 technique.annotations.place, technique.name, listed(names)));
}

Tokens entry_code(Effect effect, const ShaderCall& call, const Sources& sources) {
    const std::string file = to_utf8(sources.main().path);
    const auto entry = std::ranges::find_if(
        effect.declarations, [&](const auto& d) { return is_definition_of(d, call.function); });
    if (entry == effect.declarations.end()) {
        throw InputError(fmt::format(
            "{}: there is no function {}. Functions that give a colour, for `entry`: {}. Techniques: {}",
            file, call.function, listed(pixel_functions(effect)), listed(technique_names(effect))));
    }
    entry->tokens = with_arguments(entry->tokens, call, sources);
    std::erase_if(effect.declarations, [&](const Declaration& d) {
        return d.function == call.function && d.tokens.back() == ";";
    });

    return reachable_code(effect, call.function);
}

}  // namespace gt::compile
