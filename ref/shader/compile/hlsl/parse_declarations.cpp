#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "shader/compile/hlsl/parser.hpp"
#include "shader/compile/spirv_code.hpp"

namespace gt::hlsl {
namespace {

/// Those with no flag change nothing that we compute.
constexpr auto modifier_words =
    std::to_array<std::pair<std::string_view, bool Modifiers::*>>({{"static", &Modifiers::is_static},
                                                                   {"const", &Modifiers::constant},
                                                                   {"uniform", &Modifiers::uniform},
                                                                   {"in", &Modifiers::in},
                                                                   {"out", &Modifiers::out},
                                                                   {"inout", &Modifiers::out},
                                                                   {"groupshared", &Modifiers::group_shared},
                                                                   {"nointerpolation", &Modifiers::flat},
                                                                   {"noperspective", &Modifiers::screen},
                                                                   {"row_major", &Modifiers::row_major},
                                                                   {"column_major", &Modifiers::column_major},
                                                                   {"extern", nullptr},
                                                                   {"shared", nullptr},
                                                                   {"volatile", nullptr},
                                                                   {"precise", nullptr},
                                                                   {"inline", nullptr},
                                                                   {"export", nullptr},
                                                                   {"linear", nullptr},
                                                                   {"centroid", nullptr},
                                                                   {"sample", nullptr},
                                                                   {"snorm", nullptr},
                                                                   {"unorm", nullptr},
                                                                   {"globallycoherent", nullptr},
                                                                   {"point", nullptr},
                                                                   {"line", nullptr},
                                                                   {"lineadj", nullptr},
                                                                   {"triangle", nullptr},
                                                                   {"triangleadj", nullptr}});

auto find_modifier(std::string_view word) {
    return std::ranges::find(modifier_words, word, &std::pair<std::string_view, bool Modifiers::*>::first);
}

bool starts_structure(std::string_view word) {
    return word == "struct" || word == "class" || word == "interface";
}

}  // namespace

/// Up to a closing brace or the end of the file.
void Parser::declarations(Where where) {
    const Nesting nesting(depth_, unit_, token());
    while (!peek().empty() && peek() != "}") {
        if (accept(";")) continue;
        attributes();
        const std::string word = where == Where::global ? lower_case(peek()) : "";
        if (word == "technique" || word == "technique10" || word == "technique11") {
            technique("");
        } else if (word == "fxgroup") {
            next();
            const Token& name = expect_name("the group's name");
            annotations(name);
            for (expect("{"); !accept("}"); accept(";")) technique(name.text + '|');
        } else if (word == "namespace") {
            name_space();
        } else {
            declaration_or_broken_function(where);
        }
    }
}

/// Engines remove the functions that a stage does not call, so even the heading of one may be at fault.
void Parser::declaration_or_broken_function(Where where) {
    const std::size_t start = at_;
    try {
        declaration(where);
    } catch (const InputError&) {
        const compile::Tokens& tokens = unit_.tokens;
        const std::size_t open = compile::find_outside(tokens, "(=:;{", start);
        if (open == tokens.size() || tokens[open] != "(" || open < start + 2 || !tokens[open - 1].is_name() ||
            tokens[start] == "template")
            throw;
        const std::size_t body = compile::find_outside(tokens, "{;", open);
        const bool defined = body < tokens.size() && tokens[body] == "{";
        if (!defined || compile::closing(tokens, body) == tokens.size()) throw;
        add_function(
            {.result = {.at = &tokens[open - 1]}, .defined = true, .fault = std::current_exception()});
        at_ = body;
        read_ahead_ = nullptr;
        skip_brackets();
    }
}

std::vector<const Variable*> Parser::declaration(Where where) {
    const bool local = where == Where::local || where == Where::loop;
    const Modifiers given = read_ahead_ == nullptr ? modifiers() : Modifiers{};
    if (where == Where::global && (peek() == "cbuffer" || peek() == "tbuffer")) {
        buffer();
        return {};
    }
    if (read_ahead_ == nullptr && accept("typedef")) {
        type_definition();
        return {};
    }
    const TypeSyntax& syntax = read_ahead_ != nullptr ? *std::exchange(read_ahead_, nullptr) : type();
    if (syntax.structure != nullptr && accept(";")) return {};
    if (!local && (token(1) == "(" || token(1) == "::")) {
        function(given, syntax);
        return {};
    }
    std::vector<const Variable*> all;
    do {
        Variable& variable = declarator(given, syntax);
        const bool member = where == Where::member && !given.is_static;
        if (where == Where::global) variable.block = block_;
        if (!local && !member) variable.name.insert(0, scope_->prefix);
        if ((member || !effect_initialiser(variable)) && accept("=")) variable.initial = &assignment();
        declare(*variable.at, {.variable = &variable, .member = member, .replaceable = where == Where::loop});
        (local ? all : member ? scope_->structure->members : unit_.globals).push_back(&variable);
        if (member && variable.semantic.starts_with("SV_")) unit_.has_system_values = true;
    } while (accept(","));
    expect(";");
    return all;
}

/// Its members are uniforms like any other. A tbuffer holds the same numbers, by other means.
void Parser::buffer() {
    next();
    Variable& heading = unit_.variables.emplace_back(Variable{.at = &token()});
    if (token().is_name()) unit_.declared.blocks.insert(heading.name = next().text);
    suffixes(heading);
    expect("{");
    const Variable* outer = std::exchange(block_, &heading);
    declarations(Where::global);
    block_ = outer;
    expect("}");
}

void Parser::name_space() {
    next();
    const Token& name = expect_name("the namespace's name");
    Scope*& inner = scope_->names[name.text].inner;
    if (inner == nullptr)
        inner = &scopes_.emplace_back(Scope{.outer = scope_, .prefix = scope_->prefix + name.text + "::"});
    const Entered entered(*this, *inner);
    expect("{");
    declarations(Where::global);
    expect("}");
}

void Parser::type_definition() {
    const Modifiers given = modifiers();
    const TypeSyntax& syntax = type();
    do {
        const Variable& alias = declarator(given, syntax);
        declare(*alias.at, {.type = &unit_.types.emplace_back(TypeSyntax{.at = alias.at, .alias = &alias})});
    } while (accept(","));
    expect(";");
}

/// Only [unroll(n)] changes a result. Gives its n, or null.
const Expression* Parser::attributes() {
    const Expression* unrolled = nullptr;
    while (peek() == "[") {
        if (lower_case(token(1).text) != "unroll" || token(2) != "(" || token(3) == ")") {
            skip_brackets();
            continue;
        }
        next();
        next();
        unrolled = bracketed();
        expect("]");
    }
    return unrolled;
}

/// Several of these words are also good names.
bool Parser::at_modifier() const {
    return (find_modifier(peek()) != modifier_words.end() && token(1).is_name()) ||
           (peek() == "layout" && token(1) == "(" &&
            token(compile::closing(unit_.tokens, at_ + 1) + 1 - at_).is_name());
}

Modifiers Parser::modifiers() {
    Modifiers given;
    while (at_modifier()) {
        const std::string& word = next().text;
        if (word == "layout") {
            skip_brackets();
        } else if (const auto flag = find_modifier(word)->second) {
            given.*flag = true;
        }
        given.in = given.in || word == "inout";
    }
    return given;
}

bool Parser::at_type() const {
    std::size_t length = 0;
    if (const Named* found = look_up(&length)) return found->type != nullptr && found->variable == nullptr;
    return starts_structure(peek()) || peek() == "unsigned" || (token().is_name() && built_in_type(peek()));
}

const TypeSyntax& Parser::type() {
    const Nesting nesting(depth_, unit_, token());
    if (starts_structure(peek())) return structure();
    std::size_t length = 0;
    const Named* found = look_up(&length, [](const Named& meaning) { return meaning.type != nullptr; });
    if (found != nullptr && found->type != nullptr) {
        for (std::size_t i = 0; i <= length; ++i) next();
        return *found->type;
    }
    const bool is_unsigned = accept("unsigned");
    if (is_unsigned && !built_in_type(peek()))
        return unit_.types.emplace_back(TypeSyntax{.at = &token(), .built_in = built_in_type("uint")});
    const Token& name = expect_name("a type");
    TypeSyntax& syntax =
        unit_.types.emplace_back(TypeSyntax{.at = &name, .built_in = built_in_type(name.text)});
    if (!syntax.built_in) undeclared(name, "type");
    if (is_unsigned) syntax.built_in->base = Base::natural;
    const bool sized = name == "vector" || name == "matrix";
    if ((sized || (!syntax.built_in->is_number() && syntax.built_in->kind != Type::Kind::effect)) &&
        accept("<"))
        type_arguments(syntax);
    return syntax;
}

void Parser::type_arguments(TypeSyntax& syntax) {
    constexpr int above_shifts = 9;
    modifiers();
    syntax.element = &type();
    while (accept(",")) syntax.sides.push_back(&binary(above_shifts));
    if (!accept_closing_angle()) expected("'>'");
}

const TypeSyntax& Parser::structure() {
    const Token& keyword = next();
    if (token().is_name() && token(1) != "{" && token(1) != ":") return type();
    const Token* name = token().is_name() ? &next() : nullptr;
    Structure& made = unit_.structures.emplace_back(Structure{.at = name != nullptr ? name : &keyword,
                                                              .name = name != nullptr ? name->text : "struct",
                                                              .is_interface = keyword == "interface"});
    Scope& inner = scopes_.emplace_back(
        Scope{.outer = scope_, .prefix = scope_->prefix + made.name + "::", .structure = &made});
    for (bool more = accept(":"); more; more = accept(",")) {
        std::size_t length = 0;
        const Named* base = look_up(&length);
        if (type().structure == nullptr || base == nullptr || base->inner == nullptr)
            unit_.fail(unit_.tokens[at_ - 1], "expected a struct, class or interface to inherit from");
        if (base->inner->structure->is_interface) continue;
        made.base = base->inner->structure;
        inner.base = base->inner;
    }
    const TypeSyntax& syntax = unit_.types.emplace_back(TypeSyntax{.at = made.at, .structure = &made});
    if (name != nullptr) declare(*name, {.type = &syntax, .inner = &inner});

    const Entered entered(*this, inner);
    auto outer_bodies = std::exchange(waiting_bodies_, {});
    expect("{");
    declarations(Where::member);
    const std::size_t end = at_;
    for (const auto& [method, start] : std::exchange(waiting_bodies_, std::move(outer_bodies))) {
        at_ = start;
        function_body(*method);
    }
    at_ = end;
    expect("}");
    return syntax;
}

Variable& Parser::declarator(const Modifiers& given, const TypeSyntax& syntax) {
    const Token& name = expect_name("a name");
    Variable& variable = unit_.variables.emplace_back(
        Variable{.at = &name, .name = name.text, .modifiers = given, .type = &syntax});
    if (!given.row_major && !given.column_major)
        variable.modifiers.row_major =
            row_major_ || (syntax.alias != nullptr && syntax.alias->modifiers.row_major);
    array_sizes(variable);
    suffixes(variable);
    return variable;
}

void Parser::array_sizes(Variable& variable) {
    while (accept("[")) {
        variable.sizes.push_back(peek() == "]" ? nullptr : &expression());
        expect("]");
    }
}

void Parser::suffixes(Variable& variable) {
    while (peek() == "<" || peek() == ":") {
        if (!accept(":")) {
            annotations(*variable.at);
            continue;
        }
        const Token& word = expect_name("a semantic, register(...) or packoffset(...)");
        if (accept("(")) {
            variable.registers += lower_case(fmt::format("{}({})", word.text, text_until(")")));
            expect(")");
            continue;
        }
        constexpr std::string_view centroid = "_centroid";
        const bool suffixed = lower_case(word.text).ends_with(centroid);
        variable.semantic = compile::canonical_semantic(
            word.text.substr(0, word.text.size() - (suffixed ? centroid.size() : 0)));
    }
}

void Parser::function(const Modifiers& given, const TypeSyntax& result) {
    Scope* home = scope_;
    while (token(1) == "::") {
        const auto found = home->names.find(token().text);
        if (found == home->names.end() || found->second.inner == nullptr) undeclared(token(), "type");
        home = found->second.inner;
        next();
        next();
    }
    const bool inside_struct = home == scope_ && home->structure != nullptr;
    const Entered entered(*this, *home);
    Function heading{
        .result = {.at = &expect_name("the function's name"), .modifiers = given, .type = &result}};
    heading.result.modifiers.row_major = given.row_major || (row_major_ && !given.column_major);
    if (!given.is_static) heading.owner = home->structure;
    parameters(heading);
    array_sizes(heading.result);
    if (home->structure != nullptr) accept("const");
    suffixes(heading.result);
    heading.defined = peek() == "{";
    if (!heading.defined && peek() != ";") expected("'{' or ';'");

    Function& added = add_function(std::move(heading));
    if (!inside_struct) added.owner = added.overloads->front()->owner;
    if (!added.defined) {
        next();
    } else if (inside_struct) {
        waiting_bodies_.emplace_back(&added, at_);
        skip_brackets();
    } else {
        function_body(added);
    }
}

void Parser::parameters(Function& added) {
    expect("(");
    if (peek() == "void" && token(1) == ")") next();
    if (accept(")")) return;
    do {
        attributes();
        Modifiers given = modifiers();
        given.in = given.in || !given.out;
        const TypeSyntax& syntax = type();
        const bool unnamed = peek() == "," || peek() == ")";
        Variable& parameter =
            unnamed
                ? unit_.variables.emplace_back(Variable{.at = syntax.at, .modifiers = given, .type = &syntax})
                : declarator(given, syntax);
        if (accept("=")) parameter.initial = &assignment();
        added.parameters.push_back(&parameter);
    } while (accept(","));
    if (!accept(")")) expected("',' or ')'");
}

Function& Parser::add_function(Function heading) {
    Function& added = unit_.functions.emplace_back(std::move(heading));
    const std::string& name = added.result.at->text;
    added.result.name = scope_->prefix + name;
    Overloads*& overloads = scope_->names[name].functions;
    if (overloads == nullptr) overloads = &unit_.overloads.emplace_back();
    overloads->push_back(&added);
    added.overloads = overloads;
    if (scope_->structure != nullptr) scope_->structure->methods[name] = overloads;
    return added;
}

void Parser::function_body(Function& added) {
    const std::size_t start = at_;
    try {
        const Entered entered(*this);
        for (const Variable* parameter : added.parameters) {
            if (!parameter->name.empty()) declare(*parameter->at, {.variable = parameter});
        }
        added.body = &block();
    } catch (const InputError&) {
        if (compile::closing(unit_.tokens, start) == unit_.tokens.size()) throw;
        added.fault = std::current_exception();
        at_ = start;
        read_ahead_ = nullptr;
        skip_brackets();
    }
}

}  // namespace gt::hlsl
