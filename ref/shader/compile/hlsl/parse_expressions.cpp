#include <fmt/core.h>

#include <utility>

#include "shader/compile/hlsl/intrinsics.hpp"
#include "shader/compile/hlsl/lexer.hpp"
#include "shader/compile/hlsl/operators.hpp"
#include "shader/compile/hlsl/parser.hpp"

namespace gt::hlsl {

Expression& Parser::node(Expression::Kind kind, const Token& at, std::vector<const Expression*> operands) {
    if (kind == Expression::Kind::assign || (!operands.empty() && (at == "++" || at == "--"))) {
        const Expression* target = operands[0];
        while (target->kind == Expression::Kind::member || target->kind == Expression::Kind::index)
            target = target->operands[0];
        unit_.assigned.insert(target->variable);
    }
    return unit_.expressions.emplace_back(
        Expression{.kind = kind, .at = &at, .operands = std::move(operands)});
}

const Expression& Parser::expression() {
    const Expression* left = &assignment();
    while (peek() == ",") {
        const Token& comma = next();
        left = &node(Expression::Kind::binary, comma, {left, &assignment()});
    }
    return *left;
}

const Expression& Parser::assignment() {
    const Nesting nesting(depth_, unit_, token());
    if (peek() == "{") {
        Expression& list = node(Expression::Kind::list, next());
        arguments(list.operands, "}");
        return list;
    }
    return assigned(conditional());
}

/// With the assignment to it, if one follows.
const Expression& Parser::assigned(const Expression& left) {
    if (!peek().ends_with('=') || peek().starts_with('"') || find_operator(peek()) != nullptr) return left;
    const Token& sign = next();
    return node(Expression::Kind::assign, sign, {&left, &assignment()});
}

const Expression& Parser::conditional() {
    const Expression& first = binary(0);
    if (peek() != "?") return first;
    Expression& made = node(Expression::Kind::conditional, token(), {&first});
    while (accept("?")) {
        made.operands.push_back(&expression());
        expect(":");
        made.operands.push_back(&assigned(binary(0)));
    }
    return made;
}

const Expression& Parser::binary(int least_precedence) {
    const Expression* left = &unary();
    for (const Operator* op = find_operator(peek()); op != nullptr && op->precedence >= least_precedence;
         op = find_operator(peek())) {
        const Nesting nesting(depth_, unit_, token());
        const Token& sign = next();
        left = &node(Expression::Kind::binary, sign, {left, &binary(op->precedence + 1)});
    }
    return *left;
}

const Expression& Parser::unary() {
    const std::string_view sign = peek();
    if (read_ahead_ != nullptr) return postfix(primary());
    if (sign == "(") return cast_or_brackets();
    if (sign != "-" && sign != "+" && sign != "!" && sign != "~" && sign != "++" && sign != "--")
        return postfix(primary());
    const Nesting nesting(depth_, unit_, token());
    const Token& at = next();
    if (sign != "-" || peek() != "2147483648") return node(Expression::Kind::prefix, at, {&unary()});
    Expression& least = node(Expression::Kind::literal, next());
    least.base = Base::integer;
    least.value = -0x1p31;
    return least;
}

const Expression& Parser::cast_or_brackets() {
    const Token& open = next();
    modifiers();
    if (at_type()) read_ahead_ = &type();
    if (read_ahead_ == nullptr || peek() == "(") {
        const Expression& inner = expression();
        expect(")");
        return postfix(inner);
    }
    const Nesting nesting(depth_, unit_, open);
    Variable& target =
        unit_.variables.emplace_back(Variable{.at = &open, .type = std::exchange(read_ahead_, nullptr)});
    array_sizes(target);
    expect(")");
    Expression& cast = node(Expression::Kind::cast, open, {&unary()});
    cast.type = &unit_.types.emplace_back(TypeSyntax{.at = &open, .alias = &target});
    return cast;
}

const Expression& Parser::postfix(const Expression& start) {
    for (const Expression* left = &start;;) {
        if (peek() == "++" || peek() == "--") {
            left = &node(Expression::Kind::postfix, next(), {left});
        } else if (peek() == "[") {
            const Token& open = next();
            left = &node(Expression::Kind::index, open, {left, &expression()});
            expect("]");
        } else if (accept(".")) {
            Expression& made = node(Expression::Kind::member, expect_name("a member or a swizzle"), {left});
            if (*made.at == "Load" && peek() == "<" && token(2) == ">" && token(3) == "(")
                unit_.refuse_model_6(*made.at);
            if (accept("(")) {
                made.kind = Expression::Kind::method;
                arguments(made.operands, ")");
                unit_.has_new_reads = unit_.has_new_reads || made.at->text.starts_with("Sample");
            }
            left = &made;
        } else {
            return *left;
        }
    }
}

const Expression& Parser::primary() {
    if (read_ahead_ != nullptr || at_type()) {
        const TypeSyntax& syntax = read_ahead_ != nullptr ? *std::exchange(read_ahead_, nullptr) : type();
        Expression& made = node(Expression::Kind::construct, expect("("));
        made.type = &syntax;
        arguments(made.operands, ")");
        return made;
    }
    const std::string_view word = peek();
    if (word == "true" || word == "false") {
        Expression& flag = node(Expression::Kind::literal, next());
        flag.base = Base::flag;
        flag.value = word == "true" ? 1 : 0;
        return flag;
    }
    if (token().is_name() || word == "::") return named();
    if (word.starts_with('"')) return node(Expression::Kind::text, next());
    if (word == "." || word.find_first_of("0123456789.") != 0) expected("a value");
    return unit_.expressions.emplace_back(read_number(unit_, next()));
}

const Expression& Parser::named() {
    std::size_t length = 0;
    const Named* found = look_up(&length);
    // A variable may have a function's name.
    if (token(length + 1) == "(")
        found = look_up(&length, [](const Named& meaning) { return meaning.functions != nullptr; });
    for (std::size_t i = 0; i < length; ++i) next();
    const Token& name = expect_name("a name");
    const auto self = [&] { return &node(Expression::Kind::self, name); };
    if (!accept("(")) {
        if (found == nullptr && name == "this") return *self();
        if (found == nullptr && name == "NULL")
            return unit_.expressions.emplace_back(Expression{.at = &name, .base = Base::integer});
        if (found == nullptr || found->variable == nullptr) undeclared(name, "variable");
        if (found->member) return node(Expression::Kind::member, name, {self()});
        Expression& made = node(Expression::Kind::variable, name);
        made.variable = found->variable;
        return made;
    }
    Expression& call = node(Expression::Kind::call, name);
    if (found != nullptr && found->functions != nullptr) {
        call.functions = found->functions;
        call.visible = found->functions->size();
    } else if (!is_intrinsic(name.text)) {
        undeclared(name, "function");
    }
    if (call.functions != nullptr && call.functions->front()->owner != nullptr) {
        call.kind = Expression::Kind::method;
        call.operands.push_back(self());
    }
    unit_.has_old_reads = unit_.has_old_reads || (call.functions == nullptr && name.text.starts_with("tex"));
    arguments(call.operands, ")");
    return call;
}

/// A list in braces may end in a comma.
void Parser::arguments(std::vector<const Expression*>& to, std::string_view end) {
    if (accept(end)) return;
    do {
        if (end == "}" && peek() == end) break;
        to.push_back(&assignment());
    } while (accept(","));
    if (!accept(end)) expected(fmt::format("',' or '{}'", end));
}

}  // namespace gt::hlsl
