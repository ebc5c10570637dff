#include "shader/compile/hlsl/parser.hpp"

namespace gt::hlsl {

const Statement& Parser::statement() {
    using enum Statement::Kind;
    const Nesting nesting(depth_, unit_, token());
    const Expression* unrolled = attributes();
    const std::string_view word = peek();
    if (word == "{") return this->block();
    const bool is_loop = word == "for" || word == "while" || word == "do";
    const bool is_label = word == "case" || word == "default";
    const bool is_jump = word == "return" || word == "break" || word == "continue" || word == "discard";
    if (!is_loop && !is_label && !is_jump && word != "if" && word != "switch")
        return simple_statement(Where::local);

    Statement& made = unit_.statements.emplace_back(Statement{.kind = jump, .at = &next()});
    if (is_loop) {
        this->loop(made, unrolled);
    } else if (is_label) {
        made.kind = label;
        if (word == "case") made.values.push_back(&conditional());
        expect(":");
    } else if (is_jump) {
        if (word == "return" && peek() != ";") made.values.push_back(&this->expression());
        expect(";");
    } else if (word == "switch") {
        made.kind = choice;
        made.values.push_back(bracketed());
        made.body = this->block().body;
    } else {
        this->branch(made);
    }
    return made;
}

const Statement& Parser::scoped_statement() {
    const Entered entered(*this);
    return statement();
}

const Statement& Parser::block() {
    Statement& made =
        unit_.statements.emplace_back(Statement{.kind = Statement::Kind::block, .at = &expect("{")});
    const Entered entered(*this);
    while (!accept("}")) {
        if (peek().empty()) expected("'}'");
        made.body.push_back(&statement());
    }
    return made;
}

/// A declaration, an expression or nothing, and its semicolon.
const Statement& Parser::simple_statement(Where where) {
    Statement& made =
        unit_.statements.emplace_back(Statement{.kind = Statement::Kind::expression, .at = &token()});
    if (accept(";")) return made;
    if (at_type()) read_ahead_ = &type();
    const bool declares =
        read_ahead_ != nullptr ? peek() != "(" : at_modifier() || (token().is_name() && token(1).is_name());
    if (declares) {
        made.kind = Statement::Kind::declaration;
        made.variables = declaration(where);
    } else {
        made.values.push_back(&expression());
        expect(";");
    }
    return made;
}

void Parser::branch(Statement& made) {
    made.kind = Statement::Kind::branch;
    do {
        made.values.push_back(bracketed());
        made.body.push_back(&scoped_statement());
        if (!accept("else")) return;
        if (peek() == "[" && token(2) == "]" && token(3) == "if") attributes();
    } while (accept("if"));
    made.body.push_back(&scoped_statement());
}

/// A `for` loop's variable lives on in the enclosing block ("HLSL errors and warnings", 3078).
void Parser::loop(Statement& made, const Expression* unrolled) {
    made.kind = Statement::Kind::loop;
    made.values = {nullptr, nullptr, unrolled};
    made.body = {nullptr, nullptr};
    if (*made.at == "for") {
        expect("(");
        made.body[0] = &simple_statement(Where::loop);
        if (peek() != ";") made.values[0] = &expression();
        expect(";");
        if (peek() != ")") made.values[1] = &expression();
        expect(")");
    } else if (*made.at == "while") {
        made.values[0] = bracketed();
    }
    made.body[1] = &scoped_statement();
    if (*made.at == "do") {
        expect("while");
        made.values[0] = bracketed();
        expect(";");
    }
}

const Expression* Parser::bracketed() {
    expect("(");
    const Expression& inner = expression();
    expect(")");
    return &inner;
}

}  // namespace gt::hlsl
