#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "shader/compile/hlsl/translator.hpp"

namespace gt::hlsl {
namespace {

/// "xy", "rgb", "_11_23" or "_m00_m12". Empty if it is none of these, or names what the type lacks.
std::vector<std::size_t> swizzled_leaves(const Type& type, std::string_view letters) {
    std::vector<std::size_t> leaves;
    const bool from_zero = letters.starts_with("_m");
    const std::string_view names =
        std::string_view("xyzw").find(letters[0]) != std::string_view::npos ? "xyzw" : "rgba";
    const std::size_t step = type.kind != Type::Kind::matrix ? 1 : from_zero ? 4 : 3;
    for (; letters.size() >= step && leaves.size() < 4; letters.remove_prefix(step)) {
        const auto digit = [&](std::size_t back) {
            return static_cast<std::size_t>(letters[step - back] - (from_zero ? '0' : '1'));
        };
        const std::size_t row = step == 1 ? 0 : digit(2);
        const std::size_t column = step == 1 ? names.find(letters[0]) : digit(1);
        if (row >= type.rows || column >= type.columns ||
            (step > 1 && !letters.starts_with(from_zero ? "_m" : "_")))
            return {};
        leaves.push_back(row * type.columns + column);
    }
    return letters.empty() ? leaves : std::vector<std::size_t>{};
}

/// Direct3D 9's compiler holds such a sum as a float, and later ones wrap it.
bool passes_32_bits(const Expression& sum) {
    const auto is_plain = [](const Expression* e) {
        return e->kind == Expression::Kind::literal && !is_real(e->base) &&
               e->at->text.find_first_not_of("0123456789") == std::string::npos;
    };
    return *sum.at == "+" && std::ranges::all_of(sum.operands, is_plain) &&
           sum.operands[0]->value + sum.operands[1]->value >= 0x1p32;
}

}  // namespace

Translator::Operand Translator::evaluate(const Expression& expression) {
    using Kind = Expression::Kind;
    const Nesting nesting(depth_, unit_, *expression.at);
    out_.at = expression.at;
    out_.spend(1);
    switch (expression.kind) {
        case Kind::literal:
            return {scalar_value({&out_, expression.base, 0, expression.value})};
        case Kind::text:
            return {{&out_.types.add({.kind = Type::Kind::effect, .name = "string", .has_objects = true}),
                     {{&out_}}}};
        case Kind::variable:
            return {.location = variable_named(expression)};
        case Kind::self:
            if (!self_)
                out_.fail(fmt::format("'{}' needs an object; expected it in a method that is not static",
                                      expression.at->text));
            return {.location = self_};
        case Kind::member:
            return member(expression);
        case Kind::index:
            return index(expression);
        case Kind::call:
        case Kind::method:
            return {call(expression)};
        case Kind::construct:
            return {construct(expression)};
        case Kind::cast:
            return cast_of(expression);
        case Kind::prefix:
        case Kind::postfix:
            return {unary(expression)};
        case Kind::binary:
            return binary(expression);
        case Kind::assign:
            return {assignment(expression)};
        case Kind::conditional:
            return {conditional(expression)};
        case Kind::list:
            break;
    }
    out_.fail("expected a value; a list in braces may only initialise a variable");
}

/// With no `base`, as an int or a uint. A conversion would hide NonUniformResourceIndex.
Scalar Translator::scalar_of(const Expression& expression, std::optional<Base> base) {
    const Value value = value_of(expression);
    out_.at = expression.at;
    if (!value.type->is_number() || value.type->count != 1)
        out_.fail(fmt::format("expected one number, and found {}", value.type->name));
    return converted(value.parts[0],
                     base.value_or(value.type->base == Base::natural ? Base::natural : Base::integer));
}

Location Translator::location_of(Operand operand) {
    if (operand.location && operand.value.type == nullptr) return std::move(*operand.location);
    return {.type = &operand.type(),
            .held = &operand.type(),
            .known = keep(std::move(operand.value.parts)),
            .read_only = "a result"};
}

Translator::Operand Translator::member(const Expression& expression) {
    Operand whole = evaluate(*expression.operands[0]);
    out_.at = expression.at;
    const std::string& name = expression.at->text;
    const Type& type = whole.type();
    if (type.is_number()) {
        const std::vector<std::size_t> leaves = swizzled_leaves(type, name);
        if (leaves.empty()) {
            out_.fail(fmt::format(
                "'{}' is no swizzle of {}; expected one to four of {}", name, type.name,
                type.kind == Type::Kind::matrix
                    ? fmt::format("_11 to _{}{}", type.rows, type.columns)
                    : fmt::format("{:.{}} or of {:.{}}", "xyzw", type.columns, "rgba", type.columns)));
        }
        const Type& result =
            leaves.size() == 1 ? out_.types.scalar(type.base) : out_.types.vector(type.base, leaves.size());
        return {.location = picked(location_of(std::move(whole)), leaves, result)};
    }
    if (type.kind == Type::Kind::refused) out_.refuse(fmt::format("a value of the type {}", type.name));
    if (type.kind == Type::Kind::array && name == "Length")
        return {scalar_value({&out_, Base::natural, 0, static_cast<double>(type.length)})};
    std::vector<std::string_view> names;
    for (std::size_t i = type.members.size(); i-- > 0;) {
        const Variable* variable = type.members[i].variable;
        names.emplace_back(variable->name);
        if (variable->name != name) continue;
        mentioned_.insert(variable);
        return {.location = part_of(out_, location_of(std::move(whole)),
                                    {&out_, Base::integer, 0, static_cast<double>(i)})};
    }
    out_.fail(fmt::format(
        "'{}' is no member of {}{}", name, type.name,
        names.empty() ? "" : fmt::format("; expected one such as '{}'", nearest_word(name, names))));
}

Translator::Operand Translator::index(const Expression& expression) {
    const Expression& left = *expression.operands[0];
    const bool of_level = left.kind == Expression::Kind::index &&
                          left.operands[0]->kind == Expression::Kind::member &&
                          *left.operands[0]->at == "mips";
    if (of_level) {
        Operand owner;
        out_.check_only([&] { owner = evaluate(*left.operands[0]->operands[0]); });
        if (owner.type().kind == Type::Kind::texture) {
            const Value texture = value_of(*left.operands[0]->operands[0]);
            const Scalar level = scalar_of(*left.operands[1], Base::integer);
            return {fetch_texel(out_, texture, value_of(*expression.operands[1]), level)};
        }
    }
    Operand whole = evaluate(left);
    const Type& type = whole.type();
    if (type.kind == Type::Kind::texture) {
        const Value at = value_of(*expression.operands[1]);
        out_.at = expression.at;
        return {fetch_texel(out_, value_of(whole), at, {&out_, Base::integer})};
    }
    const Scalar at = scalar_of(*expression.operands[1], std::nullopt);
    out_.at = expression.at;
    if (type.kind == Type::Kind::buffer) return {.location = buffer_element(out_, value_of(whole), at)};
    if (type.kind == Type::Kind::refused) out_.refuse(fmt::format("a value of the type {}", type.name));
    if (type.kind == Type::Kind::scalar && at.is_constant() && at.value == 0) return whole;
    if (type.element == nullptr)
        out_.fail(fmt::format("expected an array, a vector or a matrix before '[', and found {}", type.name));
    if (at.is_constant() &&
        (at.value < 0 || (type.length > 0 && at.value >= static_cast<double>(type.length))))
        out_.fail(fmt::format("expected an index from 0 to {} for {}, and found {}", type.length - 1,
                              type.name, at.value));
    return {.location = part_of(out_, location_of(std::move(whole)), at)};
}

Translator::Operand Translator::cast_of(const Expression& expression) {
    const Operand operand = evaluate(*expression.operands[0]);
    const Type& to = type_of(*expression.type, expression.at);
    out_.at = expression.at;
    return cast_operand(operand, to);
}

/// A cast that spreads no component may be assigned to.
Translator::Operand Translator::cast_operand(const Operand& operand, const Type& to) {
    const Type& from = operand.type();
    if (&from == &to) return operand;
    if (to.kind == Type::Kind::none) return {{&to}};
    note_whole_use(from);
    out_.spend(from.weight + to.weight);
    if (!operand.location || operand.location->pointer == 0 || from.has_objects || to.has_objects ||
        from.count < to.count || to.count == 0 || !converts_by_cast(from, to))
        return {cast(out_, value_of(operand), to)};
    const std::vector<std::size_t> kept = leaves_kept(from, to);
    const std::vector<const Type*> given = leaves_of(from);
    const bool converts = operand.value.type != nullptr ||
                          !std::ranges::equal(kept, leaves_of(to), [&](std::size_t i, const Type* leaf) {
                              return given[i] == leaf;
                          });
    return {converts ? cast(out_, value_of(operand), to) : Value{}, picked(*operand.location, kept, to)};
}

Value Translator::construct(const Expression& expression) {
    const Type& type = type_of(*expression.type, expression.at);
    Scalars components;
    std::vector<const Type*> leaves;
    std::size_t before_last = 0;
    Value last;
    for (const Expression* argument : expression.operands) {
        before_last = components.size();
        last = value_of(*argument);
        note_whole_use(*last.type);
        components.insert(components.end(), last.parts.begin(), last.parts.end());
        for (const Type* leaf : leaves_of(*last.type)) leaves.push_back(leaf);
    }
    out_.at = expression.at;
    if (components.size() != type.count || type.count == 0) {
        const std::string cause = fmt::format("expected {} for {}, and found {}",
                                              counted(static_cast<std::int64_t>(type.count), "component"),
                                              type.name, components.size());
        const bool alone = expression.operands.size() == 1 && converts_by_cast(*last.type, type);
        if (type.count == 0 || (!alone && (components.size() < type.count || before_last >= type.count)))
            out_.fail(cause);
        out_.tolerate(cause);
        if (alone) return cast(out_, std::move(last), type);
    }
    return from_components(type, std::move(components), leaves);
}

Value Translator::unary(const Expression& expression) {
    const Operand operand = evaluate(*expression.operands[0]);
    out_.at = expression.at;
    const std::string& sign = expression.at->text;
    const Value before = value_of(operand);
    const Type& type = common_type(out_, {&before, 1});
    if (sign == "++" || sign == "--") {
        const Value after =
            assign(operand, operate(out_, sign.substr(1), before, scalar_value({&out_, type.base, 0, 1})));
        return expression.kind == Expression::Kind::prefix ? after : before;
    }
    if (sign == "~" && is_real(type.base))
        out_.fail(fmt::format("expected a whole number after '~', and found {}", type.name));
    const Base base = sign == "!" ? Base::flag : type.base == Base::flag ? Base::integer : type.base;
    Value result{&out_.types.like(type, base)};
    for (const Scalar& part : before.parts) {
        const Scalar x = converted(part, base);
        result.parts.push_back(sign == "!"   ? !x
                               : sign == "-" ? -x
                               : sign == "~" ? operate("^", x, -x.number(1))
                                             : x);
    }
    return result;
}

/// A long sum leans left, so that side is walked by a loop.
Translator::Operand Translator::binary(const Expression& expression) {
    std::vector<const Expression*> chain{&expression};
    while (chain.back()->operands[0]->kind == Expression::Kind::binary)
        chain.push_back(chain.back()->operands[0]);
    Operand left = evaluate(*chain.back()->operands[0]);
    for (; !chain.empty(); chain.pop_back()) {
        const Expression& link = *chain.back();
        const Token& sign = *link.at;
        if (sign == ",") {
            left = evaluate(*link.operands[1]);
            continue;
        }
        Value a = value_of(left);
        Value b = value_of(*link.operands[1]);
        out_.at = &sign;
        if (passes_32_bits(link))
            out_.refuse(
                "a sum of literals that passes 32 bits, since shader models differ on it; write them with u "
                "or as floats");
        left = {operate(out_, sign.text, std::move(a), std::move(b))};
    }
    return left;
}

/// Every operand is evaluated.
Value Translator::conditional(const Expression& expression) {
    std::vector<Value> values;
    for (const Expression* operand : expression.operands) values.push_back(value_of(*operand));
    Value result = std::move(values.back());
    for (std::size_t i = values.size() - 1; i > 0; i -= 2) {
        out_.at = i == 2 ? expression.at : expression.operands[i - 2]->at;
        result = choose_value(values[i - 2], std::move(values[i - 1]), std::move(result));
    }
    return result;
}

Value Translator::choose_value(const Value& condition, Value a, Value b) {
    const Type& tested = common_type(out_, {&condition, 1});
    const Type* type = a.type;
    if (type->is_number()) {
        type = &common_type(out_, std::array{a, b});
        const Value shape{type, a.parts};
        if (tested.count > 1)
            type = &out_.types.like(common_type(out_, std::array{shape, condition}), type->base);
    } else if (tested.count > 1 || type->kind == Type::Kind::buffer) {
        out_.fail(
            fmt::format("expected one flag to choose between two numbers, structs, arrays or textures, and "
                        "found {} for {}",
                        tested.name, type->name));
    }
    a = converted(out_, std::move(a), *type);
    b = converted(out_, std::move(b), *type);
    const Scalars flags =
        cast(out_, condition, out_.types.like(tested.count > 1 ? *type : tested, Base::flag)).parts;
    if (flags.size() == 1 && flags[0].is_constant()) return flags[0].value != 0 ? a : b;
    if (type->has_objects) {
        const Location chosen = new_variable(out_, *type, spv::StorageClassFunction, "");
        store(out_, chosen, b);
        out_.when(flags[0].id(), [&] { store(out_, chosen, a); });
        return load(out_, chosen);
    }
    Value result{type};
    for (std::size_t i = 0; i < type->count; ++i)
        result.parts.push_back(choose(flags[i % flags.size()], a.parts[i], b.parts[i]));
    return result;
}

/// "a *= b" is "a = a * b": it converts last.
Value Translator::assignment(const Expression& expression) {
    const Operand target = evaluate(*expression.operands[0]);
    const std::string_view sign = expression.at->text;
    out_.at = expression.at;
    if (sign == "=") return assign(target, value_for(target.type(), *expression.operands[1]));
    Value before = value_of(target);
    Value change = value_of(*expression.operands[1]);
    out_.at = expression.at;
    return assign(target,
                  operate(out_, sign.substr(0, sign.size() - 1), std::move(before), std::move(change)));
}

Value Translator::assign(const Operand& target, Value value) {
    const std::string_view read_only = target.location ? target.location->read_only : "a result";
    if (read_only == "a copy") out_.refuse("a write through a variable index of a swizzle or a cast");
    if (!read_only.empty()) {
        out_.fail(fmt::format("expected a variable to write to, and found {}{}", read_only,
                              read_only == "a uniform" ? "; declare it static, or write to a copy" : ""));
    }
    const Location& location = *target.location;
    if (location.storage == spv::StorageClassStorageBuffer)
        out_.refuse("a write to a buffer; buffers are read-only");
    if (std::set(location.picks.begin(), location.picks.end()).size() != location.picks.size())
        out_.fail("expected a swizzle that names no component twice, since it is written to");
    value = converted(out_, std::move(value), *location.type);
    store(out_, location, value);
    return value;
}

/// Its members are read without being named.
void Translator::note_whole_use(const Type& type) {
    if (type.kind == Type::Kind::array) note_whole_use(*type.element);
    for (const Type::Member& member : type.members) {
        out_.spend(1);
        mentioned_.insert(member.variable);
        note_whole_use(*member.type);
    }
}

}  // namespace gt::hlsl
