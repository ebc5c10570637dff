#include "shader/compile/hlsl/types.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "core/text.hpp"
#include "shader/compile/hlsl/syntax.hpp"

namespace gt::hlsl {
namespace {

using TypeKind = Type::Kind;

/// Messages use the first name of each.
constexpr auto base_names =
    std::to_array<std::pair<std::string_view, Base>>({{"bool", Base::flag},
                                                      {"int", Base::integer},
                                                      {"uint", Base::natural},
                                                      {"half", Base::half},
                                                      {"float", Base::real},
                                                      {"double", Base::wide},
                                                      {"min16int", Base::short_integer},
                                                      {"min16uint", Base::short_natural},
                                                      {"min16float", Base::short_real},
                                                      {"min12int", Base::short_integer},
                                                      {"min10float", Base::short_real},
                                                      {"dword", Base::natural},

                                                      {"int32_t", Base::integer},
                                                      {"uint32_t", Base::natural},
                                                      {"float32_t", Base::real}});

struct ObjectName {
    std::string_view name;
    TypeKind kind;
    Shape shape = Shape::flat;
    bool arrayed = false;
};

// clang-format off
constexpr auto object_names = std::to_array<ObjectName>({
    {"Texture1D",        TypeKind::texture, Shape::line},
    {"Texture1DArray",   TypeKind::texture, Shape::line, true},
    {"Texture2D",        TypeKind::texture, Shape::flat},
    {"Texture2DArray",   TypeKind::texture, Shape::flat, true},
    {"Texture3D",        TypeKind::texture, Shape::volume},
    {"TextureCube",      TypeKind::texture, Shape::cube},
    {"TextureCubeArray", TypeKind::texture, Shape::cube, true},
    {"texture1D",        TypeKind::texture, Shape::line},
    {"texture2D",        TypeKind::texture, Shape::flat},
    {"texture3D",        TypeKind::texture, Shape::volume},
    {"textureCUBE",      TypeKind::texture, Shape::cube},
    {"sampler",          TypeKind::sampler, Shape::flat},
    {"sampler1D",        TypeKind::sampler, Shape::flat},  // Direct3D 9 has no textures of one dimension.
    {"sampler2D",        TypeKind::sampler, Shape::flat},
    {"sampler3D",        TypeKind::sampler, Shape::volume},
    {"samplerCUBE",      TypeKind::sampler, Shape::cube},
    {"SamplerState",     TypeKind::sampler, Shape::separate},
    {"SamplerComparisonState", TypeKind::sampler, Shape::separate},
    {"Buffer", TypeKind::buffer},            {"RWBuffer", TypeKind::buffer},
    {"StructuredBuffer", TypeKind::buffer},  {"RWStructuredBuffer", TypeKind::buffer},
    {"ByteAddressBuffer", TypeKind::buffer}, {"RWByteAddressBuffer", TypeKind::buffer},
    {"ConstantBuffer", TypeKind::constant_buffer}, {"TextureBuffer", TypeKind::constant_buffer},
    {"void", TypeKind::none},
});
// clang-format on

/// In any letter case.
constexpr auto effect_names = std::to_array<std::string_view>(
    {"string", "texture", "vertexshader", "pixelshader", "geometryshader", "hullshader", "domainshader",
     "computeshader", "blendstate", "depthstencilstate", "rasterizerstate", "rendertargetview",
     "depthstencilview", "vertexfragment", "pixelfragment"});

/// Each with all that start so.
constexpr auto refused_names = std::to_array<std::string_view>(
    {"Texture2DMS", "RWTexture", "RasterizerOrdered", "AppendStructuredBuffer", "ConsumeStructuredBuffer",
     "InputPatch", "OutputPatch", "PointStream", "LineStream", "TriangleStream", "SubpassInput"});

std::optional<Type> number_type(std::string_view word) {
    const std::string any_case = lower_case(word);  // These four may be in any.
    if (any_case == "float" || any_case == "dword") word = any_case;
    if (any_case == "vector") word = "float4";
    if (any_case == "matrix") word = "float4x4";
    for (const auto& [name, base] : base_names) {
        if (!word.starts_with(name)) continue;
        const std::string_view size = word.substr(name.size());
        const auto side = [&](std::size_t i) { return static_cast<std::size_t>(size[i] - '0'); };
        const auto is_side = [&](std::size_t i) { return size[i] >= '1' && size[i] <= '4'; };
        if (size.empty()) return Type{.kind = TypeKind::scalar, .base = base};
        if (size.size() == 1 && is_side(0))
            return Type{.kind = TypeKind::vector, .base = base, .columns = side(0)};
        if (size.size() == 3 && is_side(0) && size[1] == 'x' && is_side(2))
            return Type{.kind = TypeKind::matrix, .base = base, .rows = side(0), .columns = side(2)};
    }
    return std::nullopt;
}

bool is_line(const Type& type) { return type.rows == 1 || type.columns == 1; }
bool holds(const Type& large, const Type& small) {
    return large.rows >= small.rows && large.columns >= small.columns;
}

bool object_converts(const Type& from, const Type& to) {
    if (from.kind != to.kind) return false;
    if (from.kind == TypeKind::sampler) return from.open || to.open || from.shape == to.shape;
    return is_same(from, to);
}

/// Whether `fits` holds of each leaf of `to` and the leaf of `from` in its place.
bool leaves_fit(const Type& from, const Type& to, bool (*fits)(const Type&, const Type&)) {
    const std::vector<const Type*> given = leaves_of(from);
    const std::vector<const Type*> wanted = leaves_of(to);
    return given.size() >= wanted.size() &&
           std::equal(wanted.begin(), wanted.end(), given.begin(), [&](const Type* b, const Type* a) {
               return a->is_number() && b->is_number() ? fits(*a, *b) : object_converts(*a, *b);
           });
}

void add_leaves(const Type& type, std::vector<const Type*>& leaves) {
    if (type.kind == TypeKind::vector || type.kind == TypeKind::matrix || type.is_aggregate()) {
        for (std::size_t i = 0; i < type.length; ++i) add_leaves(type.part(i), leaves);
    } else if (type.kind != TypeKind::none) {
        leaves.push_back(&type);
    }
}

int bits_of(Base base) {
    constexpr std::array bits{32, 16, 32, 16, 32, 16, 16, 32, 64};
    return bits[static_cast<std::size_t>(base)];
}

}  // namespace

std::optional<Type> built_in_type(std::string_view word) {
    if (std::optional<Type> number = number_type(word)) return number;
    Type type{.name = std::string(word), .has_objects = true};
    if (const auto found = std::ranges::find(object_names, word, &ObjectName::name);
        found != object_names.end()) {
        type.kind = found->kind;
        type.shape = found->shape;
        type.arrayed = found->arrayed;
        type.open = word == "sampler" || word == "SamplerState";
    } else if (std::ranges::count(effect_names, lower_case(word)) > 0) {
        type.kind = TypeKind::effect;
    } else if (std::ranges::any_of(refused_names,
                                   [&](std::string_view start) { return word.starts_with(start); })) {
        type.kind = TypeKind::refused;
    } else {
        return std::nullopt;
    }
    return type;
}

const Type& Types::number(TypeKind kind, Base base, std::size_t rows, std::size_t columns) {
    const Type*& known = numbers_[{kind, base, rows, columns}];
    if (known != nullptr) return *known;
    Type type{.kind = kind, .base = base, .rows = rows, .columns = columns};
    type.count = type.weight = rows * columns;
    type.name = std::ranges::find(base_names, base, &std::pair<std::string_view, Base>::second)->first;
    if (kind == TypeKind::vector) {
        type.name += std::to_string(columns);
        type.element = &scalar(base);
        type.length = columns;
    } else if (kind == TypeKind::matrix) {
        type.name += fmt::format("{}x{}", rows, columns);
        type.element = &vector(base, columns);
        type.length = rows;
    }
    return *(known = &all_.emplace_back(std::move(type)));
}

const Type& Types::array(const Type& element, std::size_t length) {
    const Type*& known = arrays_[{&element, length}];
    if (known != nullptr) return *known;
    std::string name = element.name;
    name.insert(std::min(name.find('['), name.size()), fmt::format("[{}]", length));
    return *(known = &all_.emplace_back(Type{.kind = TypeKind::array,
                                             .name = std::move(name),
                                             .base = element.base,
                                             .element = &element,
                                             .length = length,
                                             .count = element.count * length,
                                             .weight = element.weight * length,
                                             .depth = element.depth + 1,
                                             .has_objects = element.has_objects}));
}

const Type& Types::add(Type type) {
    if (type.kind == TypeKind::structure) {
        type.length = type.members.size();
        type.count = type.weight = 0;
        for (Type::Member& member : type.members) {
            member.first = type.count;
            type.count += member.type->count;
            type.weight += member.type->weight;
            type.depth = std::max(type.depth, member.type->depth + 1);
            type.has_objects = type.has_objects || member.type->has_objects;
        }
        type.weight = std::max<std::size_t>(type.weight, 1);
    }
    return all_.emplace_back(std::move(type));
}

std::vector<const Type*> leaves_of(const Type& type) {
    std::vector<const Type*> leaves;
    add_leaves(type, leaves);
    return leaves;
}

bool is_same(const Type& a, const Type& b) {
    if (&a == &b) return true;
    if (a.kind != b.kind || a.is_number() || a.kind == TypeKind::structure) return false;
    if (a.kind == TypeKind::sampler) return a.open ? b.open : !b.open && a.name == b.name;
    if (a.element == nullptr || b.element == nullptr) return a.name == b.name;
    if (a.kind == TypeKind::texture)
        return a.shape == b.shape && a.arrayed == b.arrayed &&
               stored(a.element->base) == stored(b.element->base);
    return a.length == b.length && is_same(*a.element, *b.element);
}

std::pair<std::size_t, std::size_t> packed_bytes(const Type& type, bool row_major, std::size_t offset) {
    const auto next_register = [](std::size_t at) { return (at + 15) / 16 * 16; };
    std::size_t end = next_register(offset);
    if (type.is_number()) {
        const std::size_t registers = type.kind != TypeKind::matrix ? 1
                                      : row_major                   ? type.rows
                                                                    : type.columns;
        const std::size_t size = 16 * (registers - 1) + 4 * type.count / registers;
        const std::size_t start = offset % 16 + size > 16 ? end : offset;
        return {start, start + size};
    }
    if (type.kind == TypeKind::array && type.length > 0) {
        const std::size_t each = packed_bytes(*type.element, row_major, 0).second;
        end += next_register(each) * (type.length - 1) + each;
    }
    for (const Type::Member& member : type.members)
        end = packed_bytes(*member.type, member.variable->modifiers.row_major, end).second;
    return type.is_aggregate() ? std::pair(next_register(offset), end) : std::pair(offset, offset);
}

bool converts_implicitly(const Type& from, const Type& to) {
    if (&from == &to) return true;
    if (from.is_number() != to.is_number()) return false;
    if (!from.is_number()) {
        const bool inherits = from.kind == TypeKind::structure && from.structure->inherits(to.structure);
        const auto alike = [](const Type& a, const Type& b) { return stored(a.base) == stored(b.base); };
        return (from.count == to.count || inherits) && leaves_fit(from, to, alike);
    }
    if (from.count == 1 || to.count == 1) return true;
    if (from.kind == to.kind) return holds(from, to);
    return from.count == to.count || (is_line(from) && is_line(to) && from.count > to.count);
}

bool converts_by_cast(const Type& from, const Type& to) {
    if (from.is_number() && from.count == 1) return !to.has_objects || to.kind == TypeKind::structure;
    if (from.kind == TypeKind::matrix && to.kind == TypeKind::matrix) return holds(from, to);
    return leaves_fit(from, to, [](const Type& /*a*/, const Type& /*b*/) { return true; });
}

const Type* common_shape(const Type& a, const Type& b) {
    if (a.count == 1) return &b;
    if (b.count == 1) return &a;
    const bool first_fits = converts_implicitly(b, a);
    return first_fits ? &a : converts_implicitly(a, b) ? &b : nullptr;
}

/// The first five are Microsoft's order, as vkd3d's tests record it. The rest only settle ties.
Misfit misfit(const Type& argument, const Type& parameter) {
    const auto cost = [](bool differs) { return differs ? 1 : 0; };
    if (!argument.is_number()) {
        const bool other_texel = argument.kind == TypeKind::texture && argument.element != parameter.element;
        return {0,
                0,
                cost(!is_same(argument, parameter)),
                0,
                0,
                cost(other_texel),
                cost(argument.name != parameter.name)};
    }
    const Base from = argument.base;
    const Base to = parameter.base;
    return {cost(argument.count > parameter.count),
            cost(is_real(from) != is_real(to) || (from == Base::flag) != (to == Base::flag)),
            cost(from != to),
            cost(bits_of(from) > bits_of(to)),
            cost(argument.count < parameter.count),
            cost(argument.kind != parameter.kind) +
                std::max(static_cast<int>(argument.count) - static_cast<int>(parameter.count), 0),
            std::abs(bits_of(from) - bits_of(to)) + cost(from == Base::flag && to != Base::integer)};
}

}  // namespace gt::hlsl
