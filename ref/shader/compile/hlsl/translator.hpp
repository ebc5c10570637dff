#pragma once

#include <unordered_map>

#include "shader/compile/hlsl/intrinsics.hpp"
#include "shader/compile/reflect.hpp"

namespace gt::hlsl {

/// Checks the types of what an entry point reaches, and writes it as SPIR-V. Each object serves once.
class Translator {
public:
    Translator(const Unit& unit, const Model& model, SamplerShapes& shapes)
        : unit_(unit), out_(unit, model, shapes) {}

    /// The stage's module has all but its lists of uniforms and textures, its sources and its words.
    compile::SpirvCode stage(const Function& entry, const EntryCall& call, compile::Stage& made);

    /// Of every function, and not only of those that something calls.
    std::vector<std::string> faults();

private:
    /// An expression's result. A location is read only when its value is wanted. A cast that converts has
    /// both.
    struct Operand {
        Value value;
        std::optional<Location> location;

        const Type& type() const { return location ? *location->type : *value.type; }
    };
    struct Signature {
        const Type* result = nullptr;
        std::vector<const Type*> parameters;
        Id id = 0;  // Once it is called.
        std::set<const Function*> callees;
    };
    struct Jumps {
        Id on_break = 0, on_continue = 0;
    };
    /// An input or an output, or a part of one.
    struct Varying {
        std::string name, semantic;
        Modifiers modifiers;
        bool used = true;
    };

    // translate_declarations.cpp
    const Type& type_of(const Variable& variable);
    const Type& type_of(const TypeSyntax& syntax, const Token* origin);
    const Type& object_type(const TypeSyntax& syntax, const Token* origin);
    const Type& structure_type(const Structure& structure);
    const Type& array_of(const Type& element, std::size_t length);
    std::optional<double> constant_of(const Expression& expression);
    std::size_t whole_constant(const Expression& expression, std::size_t least, std::size_t most);
    Value initial_value(const Variable& variable);
    Value value_for(const Type& type, const Expression& expression);
    void flatten(const Expression& list, Scalars& components, std::vector<const Type*>& leaves);
    Value from_components(const Type& type, Scalars components, const std::vector<const Type*>& leaves);
    void declare_globals();
    void place(const Variable& variable, const Type& type, std::size_t& block_end);
    Location declare_uniform(const Variable& variable);
    Location uniform_variable(const Type& type, const std::string& name, std::span<const Scalar> initial);
    Location declare_variable(const Variable& variable, bool global);
    void copy_assigned_uniforms();
    Location variable_named(const Expression& use);
    std::span<const Scalar> keep(Scalars constants) { return constants_.emplace_back(std::move(constants)); }

    // translate_expressions.cpp
    Operand evaluate(const Expression& expression);
    Value value_of(const Expression& expression) { return value_of(evaluate(expression)); }
    Value value_of(const Operand& operand) {
        return operand.value.type == nullptr ? load(out_, *operand.location) : operand.value;
    }
    Scalar scalar_of(const Expression& expression, std::optional<Base> base);
    Location location_of(Operand operand);
    Operand member(const Expression& expression);
    Operand index(const Expression& expression);
    Operand cast_of(const Expression& expression);
    Operand cast_operand(const Operand& operand, const Type& to);
    Value construct(const Expression& expression);
    Value unary(const Expression& expression);
    Operand binary(const Expression& expression);
    Value conditional(const Expression& expression);
    Value choose_value(const Value& condition, Value a, Value b);
    Value assignment(const Expression& expression);
    Value assign(const Operand& target, Value value);
    void note_whole_use(const Type& type);

    // translate_calls.cpp
    Signature& signature(const Function& function);
    const Function* definition(const Function& declared);
    const Function* best_overload(std::span<const Function* const> candidates,
                                  std::span<const Value> arguments);
    Value call(const Expression& expression);
    Value call_built_in(const Value* object, std::span<const Operand> targets, std::vector<Value> arguments);
    Value call_function(const Function& declared, const Operand* object, std::span<const Operand> targets,
                        std::vector<Value> arguments);
    Id function_id(const Function& function);
    void translate_called();
    void translate_function(const Function& function);
    void refuse_recursion();
    [[noreturn]] void fail_call(std::span<const Function* const> candidates, std::span<const Value> arguments,
                                std::string_view problem);

    // translate_statements.cpp
    void statement(const Statement& s);
    void statements(std::span<const Statement* const> all);
    void branch(const Statement& s);
    void loop(const Statement& s);
    void choice(const Statement& s);
    void jump(const Statement& s);
    Id condition(const Expression& expression);

    // translate_entry.cpp
    Value uniform_argument(const Variable& parameter, const Type& type, const EntryCall& call,
                           std::size_t index);
    void each_vector(
        const Type& type, Varying& varying, std::size_t first,
        const std::function<void(const Type&, const Varying&, const std::vector<std::size_t>&)>& visit);
    Value read_inputs(const Variable& parameter, const Type& type);
    Value read_input(const Type& type, const Varying& varying);
    void write_outputs(const Variable& declared, const std::string& name, const Value& value);
    void write_output(Value value, const Varying& varying);
    Location built_in(spv::BuiltIn kind, const Type& type, spv::StorageClass storage, std::string_view name);

    const Unit& unit_;
    Writer out_;
    compile::Stage* stage_ = nullptr;
    std::size_t depth_ = 0;
    std::deque<Scalars> constants_;
    std::deque<std::vector<Location>> splits_;
    std::set<std::string> uniform_names_;
    std::unordered_map<const Structure*, const Type*> structures_;
    std::unordered_map<const Variable*, Location> globals_, locals_;
    std::unordered_map<const Variable*, Location> copies_;  // Of the uniforms that the file writes to.
    std::unordered_map<const Variable*, std::exception_ptr> refused_;
    std::unordered_map<const Function*, Signature> signatures_;
    std::vector<const Function*> called_;  // In the order of their first calls.
    std::size_t translated_ = 0;
    std::map<spv::BuiltIn, Location> built_ins_;
    std::set<const Variable*> mentioned_;  // Parameters and members.

    // Of the function being written.
    const Function* function_ = nullptr;
    std::optional<Location> self_;
    Jumps jumps_;
    bool returns_ = false;
};

}  // namespace gt::hlsl
