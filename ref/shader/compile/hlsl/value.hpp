#pragma once

#include "shader/compile/hlsl/scalar.hpp"

/// Values of any type, as the flat lists of scalars that HLSL takes them for, and the places that hold them.
namespace gt::hlsl {

struct Value {
    const Type* type = nullptr;
    Scalars parts;  // A matrix goes row by row.
    Id whole = 0;   // If an instruction has already given it in one piece.

    bool is_constant() const;
};

Value scalar_value(Scalar x);
Value zero_value(Writer& out, const Type& type);
Id packed(Writer& out, const Value& value);
Value unpacked(Writer& out, Id id, const Type& type);

/// Without a cast. Fails if HLSL does not allow it.
Value converted(Writer& out, Value value, const Type& to);
Value cast(Writer& out, Value value, const Type& to);

/// The leaves of `from` that a cast gives to those of `to`.
std::vector<std::size_t> leaves_kept(const Type& from, const Type& to);

/// Of the first components, each converted to its place's type.
Value filled(Writer& out, const Scalars& components, const Type& type);

/// The type that an operation on these numbers has. Fails if they do not fit together.
const Type& common_type(Writer& out, std::span<const Value> values);

Value operate(Writer& out, std::string_view symbol, Value a, Value b);

/// A variable or a part of one. A constant has only `known`.
struct Location {
    const Type* type = nullptr;
    Id pointer = 0;
    spv::StorageClass storage = spv::StorageClassFunction;
    const Type* held = nullptr;       // What the pointer points at. Its type, unless there are `picks`.
    std::vector<std::size_t> picks;   // Of a swizzle or a cast: the leaves of `held` that it names.
    std::span<const Scalar> known;    // The value of a constant or the pointer to a buffer. In a constant
                                      // expression, also a uniform's initialiser.
    std::span<const Location> split;  // In place of a pointer, for a struct whose members are variables.
    std::string_view read_only;       // What it is, if so.
};

Location new_variable(Writer& out, const Type& type, spv::StorageClass storage, std::string_view name,
                      Id initial = 0);

/// A member, an element, a row or a component.
Location part_of(Writer& out, const Location& whole, Scalar index);

/// Some leaves, as a `type`.
Location picked(const Location& whole, const std::vector<std::size_t>& leaves, const Type& type);

Value load(Writer& out, const Location& from);

/// The value must have the location's type.
void store(Writer& out, const Location& to, const Value& value);

}  // namespace gt::hlsl
