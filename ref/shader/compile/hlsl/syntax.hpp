#pragma once

#include <exception>

#include "core/error.hpp"
#include "shader/compile/effect.hpp"
#include "shader/compile/hlsl/types.hpp"

/// The tree of an HLSL file. Each name points at its declaration; types and values are left to the
/// translator.
namespace gt::hlsl {

/// Valid HLSL that we do not evaluate.
struct Refusal : InputError {
    using InputError::InputError;
};

struct Expression;
struct Function;
using Overloads = std::vector<const Function*>;

struct TypeSyntax {
    const Token* at = nullptr;
    std::optional<Type> built_in;
    const Structure* structure = nullptr;
    const Variable* alias = nullptr;  // A typedef, or the type of a cast to an array.

    // Between < and >.
    const TypeSyntax* element = nullptr;
    std::vector<const Expression*> sides;
};

struct Expression {
    enum class Kind : std::uint8_t {
        literal,
        text,
        variable,
        self,
        member,
        index,
        call,
        method,  // Its object is the first operand.
        construct,
        cast,
        prefix,
        postfix,
        binary,
        assign,
        conditional,  // "a ? b : c ? d : e" is one, of five operands.
        list
    };
    Kind kind = Kind::literal;
    const Token* at = nullptr;  // The operator, or the name of the member or function.
    std::vector<const Expression*> operands;
    const TypeSyntax* type = nullptr;
    const Variable* variable = nullptr;
    const Overloads* functions = nullptr;  // Of a call; null if only an intrinsic has that name.
    std::size_t visible = 0;               // How many of them come before the call.
    Base base = Base::real;
    double value = 0;
};

struct Modifiers {
    bool is_static = false, constant = false, uniform = false, in = false, out = false;
    bool group_shared = false;
    bool flat = false, screen = false;
    bool row_major = false, column_major = false;
};

/// Also a parameter, a member, a typedef and a function's result.
struct Variable {
    const Token* at = nullptr;
    std::string name;  // With its namespaces.
    Modifiers modifiers;
    const TypeSyntax* type = nullptr;
    std::vector<const Expression*> sizes;  // Null for [].
    std::string semantic;                  // In capitals, with its index.
    std::string registers;                 // Its register(...) and packoffset(...), without spaces.
    const Variable* block = nullptr;       // The heading of its cbuffer.
    const Expression* initial = nullptr;
    std::exception_ptr fault;  // What its use throws.
};

struct Statement {
    enum class Kind : std::uint8_t {
        block,
        declaration,
        expression,
        branch,  // A value and a body for each `if` of a chain, and a last body for `else`.
        loop,  // Values: its test, step and [unroll] count, any of them null. Bodies: its start and its own.
        choice,
        label,  // With no value, `default`.
        jump
    };
    Kind kind = Kind::block;
    const Token* at = nullptr;
    std::vector<const Expression*> values;
    std::vector<const Statement*> body;
    std::vector<const Variable*> variables;
};

struct Function {
    Variable result;  // With the function's name.
    std::vector<const Variable*> parameters;
    const Structure* owner = nullptr;  // Of a method that is not static.
    const Overloads* overloads = nullptr;
    const Statement* body = nullptr;
    bool defined = false;
    std::exception_ptr
        fault;  // It need not compile unless it is called. If its heading is at fault, it has no type.
};

struct Structure {
    const Token* at = nullptr;
    std::string name;
    bool is_interface = false;
    const Structure* base = nullptr;
    std::vector<const Variable*> members;  // Less the base's.
    std::map<std::string, const Overloads*, std::less<>> methods;

    bool inherits(const Structure* other) const {
        const Structure* above = base;
        while (above != nullptr && above != other) above = above->base;
        return above != nullptr;
    }
};

/// The function of a stage, as a technique or the scene names it.
struct EntryCall {
    const Token* at = nullptr;  // Null if the scene does.
    StageCall written;
    std::vector<const Expression*> arguments;
    std::exception_ptr fault;
};

/// One file, with its includes. The nodes point at one another and at the tokens, so it stays where it is.
struct Unit {
    Unit(ShaderSource given, const std::filesystem::path& file, const Defines& defines);
    Unit(const Unit&) = delete;
    Unit& operator=(const Unit&) = delete;

    /// "FILE:LINE"
    std::string place(const Token& at) const;

    /// "FILE:LINE:COLUMN: cause", the line, and a mark under the token.
    std::string message(const Token& at, std::string_view cause) const;
    [[noreturn]] void fail(const Token& at, std::string_view cause) const;
    [[noreturn]] void refuse(const Token& at, std::string_view what) const;
    [[noreturn]] void refuse_model_6(const Token& at) const;

    ShaderSource source;
    compile::Sources sources;
    compile::Tokens tokens;  // The last is empty.

    std::deque<Expression> expressions;
    std::deque<Statement> statements;
    std::deque<TypeSyntax> types;
    std::deque<Variable> variables;
    std::deque<Structure> structures;
    std::deque<Function> functions;
    std::deque<Overloads> overloads;

    std::vector<const Variable*> globals;
    std::set<const Variable*> assigned;  // Those that =, ++ or their like write to.
    std::vector<EffectTechnique> techniques;
    std::deque<EntryCall> calls;     // By StageCall::index.
    CompiledShader declared;         // The states, textures and blocks that all its passes share.
    bool has_system_values = false;  // An SV_ semantic in a struct.
    bool has_old_reads = false, has_new_reads = false;  // tex2D and its like; Sample and its like.
};

/// Fills in the tree from the tokens. A fault in a function or in a technique's call is kept with it.
void parse(Unit& unit);

/// Counts one level of a recursion over the user's text, and refuses what would overflow the stack.
class Nesting {
public:
    Nesting(std::size_t& depth, const Unit& unit, const Token& at);
    ~Nesting() { --depth_; }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;

private:
    std::size_t& depth_;
};

}  // namespace gt::hlsl
