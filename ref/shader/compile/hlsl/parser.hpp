#pragma once

#include "shader/compile/hlsl/syntax.hpp"

namespace gt::hlsl {

/// Recursive descent. It binds names as it goes, since only they tell a cast from a bracket.
class Parser {
public:
    explicit Parser(Unit& unit) : unit_(unit), scope_(&scopes_.emplace_back()) {}
    void file();

private:
    struct Scope;
    struct Named {
        const Variable* variable = nullptr;
        const TypeSyntax* type = nullptr;
        Overloads* functions = nullptr;
        Scope* inner = nullptr;  // Of a namespace or a struct.
        bool member = false;
        bool replaceable = false;  // A `for` loop's variable.
    };
    struct Scope {
        Scope* outer = nullptr;
        const Scope* base = nullptr;  // Of a struct that inherits.
        std::string prefix;
        Structure* structure = nullptr;
        std::map<std::string, Named, std::less<>> names;
    };
    class Entered {
    public:
        Entered(Parser& parser, Scope& scope);
        explicit Entered(Parser& parser);  // A new scope.
        ~Entered() { parser_.scope_ = outer_; }
        Entered(const Entered&) = delete;
        Entered& operator=(const Entered&) = delete;

    private:
        Parser& parser_;
        Scope* outer_;
    };
    enum class Where : std::uint8_t { global, member, local, loop };

    // parser.cpp
    const Token& token(std::size_t ahead = 0) const;
    std::string_view peek() const { return std::string_view(token().text).substr(taken_); }
    const Token& next();
    void pragmas();
    bool accept(std::string_view text);
    const Token& expect(std::string_view text);
    const Token& expect_name(std::string_view what);
    bool accept_closing_angle();
    void skip_brackets();
    [[noreturn]] void expected(std::string_view what) const;
    [[noreturn]] void undeclared(const Token& name, std::string_view what) const;
    const Named* look_up(std::size_t* length, bool (*wanted)(const Named&) = nullptr) const;
    void declare(const Token& name, const Named& named);

    // parse_declarations.cpp
    void declarations(Where where);
    void declaration_or_broken_function(Where where);
    std::vector<const Variable*> declaration(Where where);
    void buffer();
    void name_space();
    void type_definition();
    const Expression* attributes();
    bool at_modifier() const;
    Modifiers modifiers();
    bool at_type() const;
    const TypeSyntax& type();
    void type_arguments(TypeSyntax& syntax);
    const TypeSyntax& structure();
    Variable& declarator(const Modifiers& given, const TypeSyntax& syntax);
    void array_sizes(Variable& variable);
    void suffixes(Variable& variable);
    void function(const Modifiers& given, const TypeSyntax& result);
    void parameters(Function& added);
    Function& add_function(Function heading);
    void function_body(Function& added);

    // parse_statements.cpp
    const Statement& statement();
    const Statement& scoped_statement();
    const Statement& block();
    const Statement& simple_statement(Where where);
    void branch(Statement& made);
    void loop(Statement& made, const Expression* unrolled);
    const Expression* bracketed();

    // parse_expressions.cpp
    Expression& node(Expression::Kind kind, const Token& at, std::vector<const Expression*> operands = {});
    const Expression& expression();
    const Expression& assignment();
    const Expression& assigned(const Expression& left);
    const Expression& conditional();
    const Expression& binary(int least_precedence);
    const Expression& unary();
    const Expression& cast_or_brackets();
    const Expression& postfix(const Expression& start);
    const Expression& primary();
    const Expression& named();
    void arguments(std::vector<const Expression*>& to, std::string_view end);

    // parse_effects.cpp
    bool effect_initialiser(Variable& variable);
    void sampler_states(Variable& variable);
    void technique(const std::string& group);
    void pass(EffectTechnique& to);
    StateBlock annotations(const Token& owner);
    StateBlock states(const Token& owner, EffectPass* in_pass = nullptr);
    void state(StateBlock& to, bool annotation);
    std::string text_until(std::string_view ends);
    StageCall shader();
    void shader_call(EntryCall& call);

    Unit& unit_;
    std::size_t at_ = 0;
    std::size_t taken_ = 0;  // Characters of the token, such as the first of >>.
    std::size_t depth_ = 0;
    std::deque<Scope> scopes_;
    Scope* scope_;
    const Variable* block_ = nullptr;
    bool row_major_ = false;                  // By #pragma pack_matrix.
    const TypeSyntax* read_ahead_ = nullptr;  // A type that turned out to start a constructor.
    std::vector<std::pair<Function*, std::size_t>>
        waiting_bodies_;  // Of methods, until their struct is whole.
    std::map<const Variable*, std::vector<StageCall>> shaders_;
};

}  // namespace gt::hlsl
