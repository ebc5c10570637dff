#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "shader/compile/tokens.hpp"

/// HLSL's types, and which of them convert to which.
namespace gt::hlsl {

using compile::Token;
struct Structure;
struct Variable;

/// Of two operands, the later one gives the type of the operation. The short ones are min16int and its like.
enum class Base : std::uint8_t {
    flag,
    short_integer,
    integer,
    short_natural,
    natural,
    short_real,
    half,
    real,
    wide
};

constexpr bool is_real(Base base) { return base >= Base::short_real; }
constexpr bool is_natural(Base base) { return base == Base::short_natural || base == Base::natural; }

/// The 32-bit type that holds it.
constexpr Base stored(Base base) {
    if (base == Base::flag) return base;
    return is_real(base) ? Base::real : is_natural(base) ? Base::natural : Base::integer;
}

/// What a texture or a sampler of Direct3D 9 reads. A later sampler is `separate` from any texture.
enum class Shape : std::uint8_t { line, flat, volume, cube, separate };

struct Type {
    enum class Kind : std::uint8_t {
        none,
        scalar,
        vector,
        matrix,
        array,
        structure,
        texture,
        sampler,
        buffer,
        constant_buffer,
        effect,  // What only the effect framework reads: strings, shaders, state objects, untyped textures.
        refused
    };
    struct Member {
        const Type* type = nullptr;
        const Variable* variable = nullptr;
        std::size_t first = 0;  // Among the struct's leaves.
    };

    Kind kind = Kind::none;
    std::string name;
    Base base = Base::real;
    std::size_t rows = 1, columns = 1;  // A vector is one row.

    const Type* element =
        nullptr;             // A vector's scalar, a matrix's row, an array's or buffer's element, a texel.
    std::size_t length = 0;  // In elements or members. 0 for textures that are as many as are bound.
    std::vector<Member> members;
    const Structure* structure = nullptr;

    std::size_t count = 1;   // Of leaves: scalars and objects.
    std::size_t weight = 1;  // The same, but an empty struct counts as one.
    std::size_t depth = 0;
    bool has_objects = false;

    Shape shape = Shape::flat;
    bool arrayed = false;
    bool open = false;              // A sampler whose shape follows from its use.
    const Token* origin = nullptr;  // Where that sampler is declared.

    bool is_number() const { return kind == Kind::scalar || kind == Kind::vector || kind == Kind::matrix; }
    bool is_aggregate() const { return kind == Kind::array || kind == Kind::structure; }
    const Type& part(std::size_t i) const { return kind == Kind::structure ? *members[i].type : *element; }
    std::size_t start_of(std::size_t i) const {
        return kind == Kind::structure ? members[i].first : i * element->count;
    }
};

/// The kind and shape of the type that this word names, if HLSL has one.
std::optional<Type> built_in_type(std::string_view word);

/// Owns the types of one translation. There is one of each number type and of each array.
class Types {
public:
    const Type& number(Type::Kind kind, Base base, std::size_t rows, std::size_t columns);
    const Type& scalar(Base base) { return number(Type::Kind::scalar, base, 1, 1); }
    const Type& vector(Base base, std::size_t size) { return number(Type::Kind::vector, base, 1, size); }
    const Type& like(const Type& shape, Base base) {
        return number(shape.kind, base, shape.rows, shape.columns);
    }
    const Type& array(const Type& element, std::size_t length);
    const Type& none() const { return none_; }

    /// An object, or a struct whose members have their types.
    const Type& add(Type type);

private:
    Type none_{.name = "void", .count = 0};
    std::deque<Type> all_;
    std::map<std::tuple<Type::Kind, Base, std::size_t, std::size_t>, const Type*> numbers_;
    std::map<std::pair<const Type*, std::size_t>, const Type*> arrays_;
};

std::vector<const Type*> leaves_of(const Type& type);

/// Whether the source spells one type by both.
bool is_same(const Type& a, const Type& b);

/// Where a cbuffer's member starts and ends, if the one before ends at `offset` ("Packing Rules for Constant
/// Variables").
std::pair<std::size_t, std::size_t> packed_bytes(const Type& type, bool row_major, std::size_t offset);

bool converts_implicitly(const Type& from, const Type& to);
bool converts_by_cast(const Type& from, const Type& to);

/// The one of two number types whose shape an operation on them has; null if they do not fit together.
const Type* common_shape(const Type& a, const Type& b);

/// How badly an argument fits a parameter. An earlier entry outweighs all later ones, and the first says that
/// components are dropped.
using Misfit = std::array<int, 7>;
Misfit misfit(const Type& argument, const Type& parameter);

}  // namespace gt::hlsl
