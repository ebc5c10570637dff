#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "shader/compile/hlsl/translator.hpp"

namespace gt::hlsl {
namespace {

/// Sets a flag until the end of its scope.
class Raised {
public:
    Raised(bool& flag, bool value) : flag_(flag), before_(std::exchange(flag, flag || value)) {}
    ~Raised() { flag_ = before_; }
    Raised(const Raised&) = delete;
    Raised& operator=(const Raised&) = delete;

private:
    bool& flag_;
    bool before_;
};

bool is_unsized(const Variable& variable) { return !variable.sizes.empty() && variable.sizes[0] == nullptr; }

const Type& without_arrays(const Type& type) {
    return type.kind == Type::Kind::array ? without_arrays(*type.element) : type;
}

}  // namespace

/// Of an array with no size, the type of an element.
const Type& Translator::type_of(const Variable& variable) {
    const Type* type = &type_of(*variable.type, variable.at);
    for (std::size_t i = variable.sizes.size(); i-- > (is_unsized(variable) ? 1 : 0);) {
        if (variable.sizes[i] == nullptr)
            unit_.fail(*variable.at, "expected a size for each dimension after the first");
        const std::size_t length = whole_constant(*variable.sizes[i], 1, limits::shader_scalars);
        out_.at = variable.at;
        type = &array_of(*type, length);
    }
    return *type;
}

const Type& Translator::type_of(const TypeSyntax& syntax, const Token* origin) {
    const Nesting nesting(depth_, unit_, *syntax.at);
    out_.spend(1);
    if (syntax.structure != nullptr) return structure_type(*syntax.structure);
    if (syntax.alias != nullptr) {
        if (is_unsized(*syntax.alias)) unit_.fail(*syntax.at, "expected a size for this array");
        Variable alias = *syntax.alias;
        alias.at = origin;
        return type_of(alias);
    }
    const Type& named = *syntax.built_in;
    if (named.kind == Type::Kind::none) return out_.types.none();
    if (!named.is_number()) return object_type(syntax, origin);
    if (syntax.element == nullptr) return out_.types.like(named, named.base);
    const Type& scalar = type_of(*syntax.element, origin);
    const bool matrix = named.kind == Type::Kind::matrix;
    if (scalar.kind != Type::Kind::scalar || syntax.sides.size() != (matrix ? 2 : 1))
        unit_.fail(*syntax.at, matrix ? "expected a form such as matrix<float, 4, 4>"
                                      : "expected a form such as vector<float, 4>");
    const std::size_t rows = matrix ? whole_constant(*syntax.sides[0], 1, 4) : 1;
    return out_.types.number(named.kind, scalar.base, rows, whole_constant(*syntax.sides.back(), 1, 4));
}

const Type& Translator::object_type(const TypeSyntax& syntax, const Token* origin) {
    using enum Type::Kind;
    Type type = *syntax.built_in;
    if (type.kind == sampler && type.open) {
        const bool only_new_reads = unit_.has_new_reads && !unit_.has_old_reads;
        type.origin = origin;
        type.shape = out_.samplers.shape_of(origin, only_new_reads ? Shape::separate : type.shape);
    }
    if (type.kind != texture && type.kind != buffer && type.kind != constant_buffer)
        return out_.types.add(std::move(type));
    type.element = syntax.element != nullptr              ? &type_of(*syntax.element, origin)
                   : type.name.ends_with("AddressBuffer") ? &out_.types.scalar(Base::natural)
                                                          : &out_.types.vector(Base::real, 4);
    const Type& element = *type.element;
    if (type.kind == texture ? !element.is_number() || element.count > 4 || element.base == Base::flag
                             : element.has_objects || element.count == 0) {
        unit_.fail(*syntax.at,
                   fmt::format("expected {} between < and >, and found {}",
                               type.kind == texture ? "one to four numbers" : "numbers", element.name));
    }
    return type.kind == constant_buffer ? element : out_.types.add(std::move(type));
}

const Type& Translator::structure_type(const Structure& structure) {
    const Nesting nesting(depth_, unit_, *structure.at);
    if (const auto known = structures_.find(&structure); known != structures_.end()) return *known->second;
    Type type{.kind = structure.is_interface ? Type::Kind::refused : Type::Kind::structure,
              .name = structure.name,
              .structure = &structure,
              .has_objects = structure.is_interface};
    if (structure.base != nullptr) type.members = structure_type(*structure.base).members;
    for (const Variable* member : structure.members) {
        const bool sized = member->type->structure != &structure && !is_unsized(*member);
        type.members.push_back({sized ? &type_of(*member) : &out_.types.none(), member});
        if (type.members.back().type->kind == Type::Kind::none)
            unit_.fail(*member->at, "expected a member of a known size");
    }
    out_.at = structure.at;
    out_.spend(type.members.size());
    if (type.members.size() >= limits::shader_declarations)
        out_.fail(fmt::format("a struct must have fewer than {} members", limits::shader_declarations));
    const Type& made = out_.types.add(std::move(type));
    array_of(made, 1);  // For its limits.
    return *(structures_[&structure] = &made);
}

const Type& Translator::array_of(const Type& element, std::size_t length) {
    if (element.kind == Type::Kind::none) out_.fail("expected a type other than void");
    if (element.weight * length > limits::shader_scalars)
        out_.fail(fmt::format("a variable may hold at most {} numbers", limits::shader_scalars));
    if (element.depth >= limits::shader_nesting)
        out_.fail(fmt::format("arrays and structs are nested more than {} deep", limits::shader_nesting));
    return out_.types.array(element, length);
}

/// As an int.
std::optional<double> Translator::constant_of(const Expression& expression) {
    const Raised folding(out_.folds_all, true);
    const Raised reading(out_.reads_initialisers, true);
    Scalar number;
    out_.check_only([&] { number = scalar_of(expression, Base::integer); });
    return number.is_constant() ? std::optional(number.value) : std::nullopt;
}

std::size_t Translator::whole_constant(const Expression& expression, std::size_t least, std::size_t most) {
    const std::optional<double> number = constant_of(expression);
    if (!number || *number < static_cast<double>(least) || *number > static_cast<double>(most)) {
        unit_.fail(*expression.at, fmt::format("expected a constant from {} to {}{}", least, most,
                                               number ? fmt::format(", and found {}", *number) : ""));
    }
    return static_cast<std::size_t>(*number);
}

/// An array with no size takes as many elements as its list fills.
Value Translator::initial_value(const Variable& variable) {
    const Type& type = type_of(variable);
    if (!is_unsized(variable)) return value_for(type, *variable.initial);
    Scalars components;
    std::vector<const Type*> leaves;
    flatten(*variable.initial, components, leaves);
    out_.at = variable.at;
    if (components.empty() || type.count == 0 || components.size() % type.count != 0)
        out_.fail(fmt::format("expected a multiple of {} components for an array of {}, and found {}",
                              type.count, type.name, components.size()));
    const Type& array = array_of(type, components.size() / type.count);
    return from_components(array, std::move(components), leaves);
}

/// A list in braces is flat: its own braces and its entries' types say nothing ("Variable Syntax").
Value Translator::value_for(const Type& type, const Expression& expression) {
    const Token* const at = out_.at;
    if (expression.kind != Expression::Kind::list) {
        Value value = value_of(expression);
        out_.at = at;
        if (value.type != &type) note_whole_use(*value.type);
        return converted(out_, std::move(value), type);
    }
    Scalars components;
    std::vector<const Type*> leaves;
    flatten(expression, components, leaves);
    out_.at = expression.at;
    if (components.size() != type.count) {
        const std::string cause = fmt::format("expected {} components for {}, and found {}", type.count,
                                              type.name, components.size());
        if (components.size() > type.count || type.has_objects) out_.fail(cause);
        out_.tolerate(cause);
        const bool spread = components.size() == 1 && type.is_number();
        components.resize(type.count, spread ? Scalar(components[0]) : Scalar{&out_, Base::integer});
        leaves.resize(type.count, &out_.types.scalar(Base::integer));
    }
    Value value = from_components(type, std::move(components), leaves);
    out_.at = at;
    return value;
}

void Translator::flatten(const Expression& list, Scalars& components, std::vector<const Type*>& leaves) {
    if (list.kind == Expression::Kind::list) {
        for (const Expression* entry : list.operands) flatten(*entry, components, leaves);
        return;
    }
    const Value value = value_of(list);
    note_whole_use(*value.type);
    components.insert(components.end(), value.parts.begin(), value.parts.end());
    for (const Type* leaf : leaves_of(*value.type)) leaves.push_back(leaf);
}

Value Translator::from_components(const Type& type, Scalars components,
                                  const std::vector<const Type*>& leaves) {
    out_.spend(type.weight);
    const std::vector<const Type*> wanted = leaves_of(type);
    for (std::size_t i = 0; i < wanted.size(); ++i)
        components[i] = converted(out_, {leaves[i], {components[i]}}, *wanted[i]).parts[0];
    components.resize(wanted.size());
    return {&type, std::move(components)};
}

/// What we do not evaluate is refused only where it is used.
void Translator::declare_globals() {
    std::map<const Variable*, std::size_t> block_ends;
    for (const Variable* variable : unit_.globals) {
        out_.at = variable->at;
        try {
            if (variable->fault) std::rethrow_exception(variable->fault);
            if (variable->modifiers.group_shared) out_.refuse("groupshared memory");
            globals_[variable] = variable->modifiers.is_static ? declare_variable(*variable, true)
                                                               : declare_uniform(*variable);
            if (!variable->modifiers.is_static)
                place(*variable, *globals_[variable].type, block_ends[variable->block]);
        } catch (const Refusal&) {
            refused_[variable] = std::current_exception();
        }
    }
}

/// We bind by name, but an engine may not.
void Translator::place(const Variable& variable, const Type& type, std::size_t& block_end) {
    std::vector<std::string> words{variable.registers, variable.semantic};
    if (variable.modifiers.row_major && without_arrays(type).kind == Type::Kind::matrix)
        words.emplace_back("row_major");
    if (variable.block != nullptr) {
        out_.spend(type.weight);
        std::size_t start = 0;
        std::tie(start, block_end) = packed_bytes(type, variable.modifiers.row_major, block_end);
        const bool offset_given = variable.registers.find("packoffset") != std::string::npos;
        words.insert(words.end(), {variable.block->name + (offset_given ? "" : fmt::format("+{}", start)),
                                   variable.block->registers});
    }
    std::erase(words, "");
    if (!words.empty()) stage_->placements[variable.name] = fmt::format("{}", fmt::join(words, " "));
}

Location Translator::declare_uniform(const Variable& variable) {
    const Type* type = &type_of(variable);
    Value initial;
    if (variable.initial != nullptr && !type->has_objects) {
        const Raised folding(out_.folds_all, true);
        const Raised reading(out_.reads_initialisers, true);
        out_.check_only([&] { initial = initial_value(variable); });
        type = initial.type;
    } else if (is_unsized(variable)) {
        if (!type->has_objects) out_.fail("expected a size or an initialiser for this array");
        if (type->is_aggregate()) out_.refuse(fmt::format("an array of {} that has no length", type->name));
        type = &out_.types.array(*type, 0);
    }
    out_.at = variable.at;
    if (type->kind == Type::Kind::none) out_.fail("expected a type other than void");
    const std::span<const Scalar> known =
        initial.is_constant() ? keep(initial.parts) : std::span<const Scalar>{};
    const std::optional<Type>& named = variable.type->built_in;
    if (!named || named->kind != Type::Kind::constant_buffer || type->kind != Type::Kind::structure)
        return uniform_variable(*type, variable.name, known);

    // As those of a cbuffer, its members go by their own names too.
    stage_->blocks.insert(variable.name);
    std::vector<Location>& members = splits_.emplace_back();
    for (const Type::Member& member : type->members) {
        const std::string& name = member.variable->name;
        const bool taken = uniform_names_.contains(name);
        members.push_back(uniform_variable(*member.type, taken ? variable.name + '.' + name : name, {}));
    }
    return {.type = type,
            .storage = spv::StorageClassUniformConstant,
            .held = type,
            .split = members,
            .read_only = "a uniform"};
}

Location Translator::uniform_variable(const Type& type, const std::string& name,
                                      std::span<const Scalar> initial) {
    Location location{.type = &type, .storage = spv::StorageClassUniformConstant, .held = &type};
    if (type.kind == Type::Kind::buffer) {
        const Id pointer = out_.variable(type, spv::StorageClassStorageBuffer, name);
        location.storage = spv::StorageClassStorageBuffer;
        location.known = keep({{&out_, Base::real, pointer}});
    } else if (type.has_objects && (without_arrays(type).kind == Type::Kind::structure ||
                                    without_arrays(type).depth + 1 < type.depth)) {
        std::vector<Location>& parts = splits_.emplace_back();
        for (std::size_t i = 0; i < type.length; ++i) {
            const bool member = type.kind == Type::Kind::structure;
            parts.push_back(uniform_variable(
                type.part(i), name + (member ? '.' + type.members[i].variable->name : fmt::format("[{}]", i)),
                {}));
        }
        location.split = parts;
    } else if (type.count > 0 || type.has_objects) {
        out_.type(type);
        if (!uniform_names_.insert(name).second) return uniform_variable(type, name + '_', initial);
        if (uniform_names_.size() > 4 * limits::shader_declarations)
            out_.fail(fmt::format("{:.100} takes the shader past {} uniforms, textures and inputs", name,
                                  limits::shader_declarations));
        location = new_variable(out_, type, spv::StorageClassUniformConstant, name);
        location.known = initial;
        for (const Scalar& x : initial)
            stage_->initial[name].push_back(is_real(x.base) ? static_cast<float>(x.value) : x.value);
    }
    location.read_only = "a uniform";
    return location;
}

/// A static one starts as 0, and is given its value once.
Location Translator::declare_variable(const Variable& variable, bool global) {
    const Modifiers& modifiers = variable.modifiers;
    const bool lasts = global || (modifiers.is_static && !modifiers.constant);
    const Raised folding(out_.folds_all, modifiers.constant || global);
    out_.at = variable.at;
    Value initial;
    if (variable.initial != nullptr) initial = initial_value(variable);
    const Type& type = initial.type != nullptr ? *initial.type : type_of(variable);
    out_.at = variable.at;
    if (type.kind == Type::Kind::none) out_.fail("expected a type other than void");
    if (initial.type == nullptr && is_unsized(variable))
        out_.fail("expected a size or an initialiser for this array");
    if (type.kind == Type::Kind::effect) return {.type = &type, .held = &type};  // Refused where it is read.
    if (type.kind == Type::Kind::buffer) {
        if (initial.type == nullptr) out_.refuse("a buffer variable that is set later");
        return {.type = &type,
                .storage = spv::StorageClassStorageBuffer,
                .held = &type,
                .known = keep(initial.parts),
                .read_only = "a buffer"};
    }
    if (initial.type == nullptr && modifiers.is_static && !type.has_objects) initial = zero_value(out_, type);
    const bool constant = initial.type != nullptr && initial.is_constant();
    Location location = new_variable(out_, type, lasts ? spv::StorageClassPrivate : spv::StorageClassFunction,
                                     variable.name, lasts && constant ? packed(out_, initial) : 0);
    if (lasts && !global && !constant && initial.type != nullptr) {
        const Type& flag = out_.types.scalar(Base::flag);
        const Location unset =
            new_variable(out_, flag, spv::StorageClassPrivate, "", out_.constant(Base::flag, 1));
        out_.when(load(out_, unset).parts[0].id(), [&] { store(out_, location, initial); });
        store(out_, unset, zero_value(out_, flag));
    } else if (initial.type != nullptr && !(lasts && constant)) {
        store(out_, location, initial);
    }
    if (modifiers.constant) location.read_only = "a constant";
    if (modifiers.constant && constant) location.known = keep(std::move(initial.parts));
    return location;
}

/// Direct3D 9's compiler lets a shader write to a uniform, which changes only its own copy. This goes in
/// front of all else that the function does.
void Translator::copy_assigned_uniforms() {
    Writer::Body rest = std::exchange(out_.body, {.open = true});
    for (const Variable* variable : unit_.globals) {
        out_.at = variable->at;
        if (copies_.contains(variable)) store(out_, copies_[variable], load(out_, globals_.at(variable)));
    }
    rest.blocks.insert(rest.blocks.begin(), out_.body.blocks.begin(), out_.body.blocks.end());
    out_.body = std::move(rest);
}

Location Translator::variable_named(const Expression& use) {
    const Variable* variable = use.variable;
    if (const auto local = locals_.find(variable); local != locals_.end()) {
        mentioned_.insert(variable);
        return local->second;
    }
    if (const auto global = globals_.find(variable); global != globals_.end()) {
        const Location& own = global->second;
        const bool copied = out_.model.direct3d9 && !out_.reads_initialisers &&
                            unit_.assigned.contains(variable) &&
                            own.storage == spv::StorageClassUniformConstant && !own.type->has_objects &&
                            !variable->modifiers.constant;
        if (!copied) return own;
        if (!copies_.contains(variable))
            copies_[variable] = new_variable(out_, *own.type, spv::StorageClassPrivate, variable->name);
        return copies_[variable];
    }
    if (const auto refused = refused_.find(variable); refused != refused_.end())
        std::rethrow_exception(refused->second);
    out_.fail(fmt::format("'{}' cannot be used here; expected a global variable that is declared earlier",
                          variable->name));
}

}  // namespace gt::hlsl
