#pragma once

#include "shader/compile/hlsl/value.hpp"

/// HLSL's own functions and its objects' methods, by "Intrinsic Functions" and "Texture Object" in
/// Microsoft's reference.
namespace gt::hlsl {

struct Call {
    Writer& out;
    std::string_view name;
    std::vector<Value> arguments;                        // With those that it only writes.
    std::vector<std::pair<std::size_t, Value>> written;  // By the argument's index.

    /// An argument as a vector, or as a scalar if `size` is 1.
    Scalars numbers(std::size_t index, Base base, std::size_t size) const;

    /// Fails unless there are so many arguments.
    void need(std::size_t least, std::size_t most) const;
};

bool is_intrinsic(std::string_view name);
std::vector<std::string_view> intrinsic_names();

/// Whether the intrinsic of that name is evaluated, and would take these numbers.
bool intrinsic_takes(std::string_view name, std::span<const Value> arguments);

Value call_intrinsic(Call& call);

/// tex2D and its like.
Value read_sampler(Call& call);

Value call_texture_method(const Value& texture, Call& call);
Value call_buffer_method(const Value& buffer, Call& call);

/// "texture[at]" and "texture.mips[level][at]"
Value fetch_texel(Writer& out, const Value& texture, const Value& at, Scalar level);
Location buffer_element(Writer& out, const Value& buffer, Scalar index);

}  // namespace gt::hlsl
