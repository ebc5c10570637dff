#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "shader/program/lowering.hpp"
#include "texture/separate_sampler.hpp"

namespace gt::shader {
namespace {

constexpr bool is_projective(spv::Op op) {
    return op >= spv::OpImageSampleProjImplicitLod && op <= spv::OpImageSampleProjDrefExplicitLod;
}

constexpr bool compares_depth(spv::Op op) {
    return op == spv::OpImageSampleDrefImplicitLod || op == spv::OpImageSampleDrefExplicitLod ||
           op == spv::OpImageSampleProjDrefImplicitLod || op == spv::OpImageSampleProjDrefExplicitLod ||
           op == spv::OpImageDrefGather;
}

Read::Kind read_kind(spv::Op op) {
    if (op == spv::OpImageFetch || op == spv::OpImageRead) return Read::Kind::fetch;
    if (op == spv::OpImageQueryLod) return Read::Kind::query_lod;
    return op == spv::OpImageGather || op == spv::OpImageDrefGather ? Read::Kind::gather
                                                                    : Read::Kind::gradients;
}

std::size_t axes_of(const Type& image) {
    if (image.dimensions == spv::Dim1D) return 1;
    return image.dimensions == spv::Dim3D || image.dimensions == spv::DimCube ? 3 : 2;
}

}  // namespace

std::uint32_t Lowering::sampled_texture(int texture, int sampler) {
    const auto [entry, added] = sampled_textures_.try_emplace({texture, sampler}, program_.textures.size());
    if (!added) return entry->second;
    const auto& [name, declaration, table] = handles_.at(texture);
    SampledTexture sampled{name,
                           {.shape = declaration->shape},
                           declaration->type != ScalarType::real,
                           sampler < 0 ? "" : handles_[sampler].name};
    if (const auto bound = bindings_.textures.find(name); bound != bindings_.textures.end())
        sampled.binding = bound->second;
    if (const auto state = bindings_.samplers.find(sampled.sampler); state != bindings_.samplers.end())
        sampled.binding.sampler = through_separate_sampler(sampled.binding.sampler, state->second);
    program_.textures.push_back(std::move(sampled));
    return entry->second;
}

/// A texture that is chosen while the shader runs is each of its choices, under a branch.
Value Lowering::for_each_texture(Register texture, Register sampler,
                                 const std::function<Value(std::uint32_t)>& use) {
    const std::optional<double> known_texture = builder_.constant_of(texture);
    const std::optional<double> known_sampler = builder_.constant_of(sampler);
    if (known_texture >= 0.0 && known_sampler)
        return use(sampled_texture(static_cast<int>(*known_texture), static_cast<int>(*known_sampler)));

    const Instruction choice = builder_[known_texture ? sampler : texture];
    const auto with = [&](Register chosen) {
        return known_texture ? for_each_texture(texture, chosen, use)
                             : for_each_texture(chosen, sampler, use);
    };
    if (choice.op == Op::require) {
        Value result = with(choice.operands[0]);
        for (Register& r : result) r = builder_.require(r, choice.operands[1], Hazard::index_range);
        return result;
    }
    if (choice.op != Op::select)
        refuse("a read of a texture variable that is not set, or that a loop changes");
    const Register outer = builder_.guard;
    const Register condition = choice.operands[0];
    const Register otherwise = builder_.negation(condition);
    builder_.guard = builder_.narrowed(outer, condition);
    Value result = with(choice.operands[1]);
    builder_.guard = builder_.narrowed(outer, otherwise);
    const Value other = with(choice.operands[2]);
    builder_.guard = outer;
    for (std::size_t i = 0; i < result.size(); ++i)
        result[i] = builder_.select(condition, result[i], other[i]);
    return result;
}

Value Lowering::emit_read(const Read& read) {
    const auto [entry, added] = reads_.try_emplace(read, program_.reads.size());
    if (added) program_.reads.push_back(read);
    const Register made = builder_.make(Op::read, always, always, always, entry->second);
    Value channels;
    for (std::uint32_t c = 0; c < 4; ++c)
        channels.push_back(builder_.make(Op::channel, made, always, always, c));
    for (std::uint32_t c = 4; options_.for_bounds && c < 8; ++c)
        builder_.make(Op::channel, made, always, always, c);
    return channels;
}

/// The same value, from texels that no arithmetic has touched.
Register Lowering::unflushed(Register value, int depth) {
    const Instruction made = builder_[value];
    if (!options_.for_bounds || !options_.device.keeps_denormal_texels) return value;
    if (made.op == Op::channel && made.index < 4) return value + 4;
    if (made.op != Op::select || depth > 3) return value;
    const Register if_so = unflushed(made.operands[1], depth + 1);
    return builder_.select(made.operands[0], if_so, unflushed(made.operands[2], depth + 1));
}

/// A texel buffer is a table of four numbers for each texel.
Value Lowering::read_buffer(const Statement& s) {
    const std::optional<double> handle = builder_.constant_of(value(s.operands[0])[0]);
    if (!(handle >= 0.0) || handles_.at(static_cast<std::size_t>(*handle)).declaration != nullptr)
        refuse("an array of texel buffers, or one that is chosen while the shader runs");
    const NamedTexture& buffer = handles_.at(static_cast<std::size_t>(*handle));
    if (program_.tables[buffer.table].size() < 4) program_.tables[buffer.table].resize(4);
    const std::size_t texels = program_.tables[buffer.table].size() / 4;
    if (s.op == spv::OpImageQuerySize)
        return {options_.symbolic ? symbol(buffer.name + ".size")
                                  : builder_.constant(static_cast<double>(texels))};
    const Register index = value(s.operands[1])[0];
    Value texel;
    for (std::size_t c = 0; c < types_.at(s.type).scalars; ++c) {
        // To compare two programs, any function of the buffer's name and the index will do.
        texel.push_back(options_.symbolic ? builder_.make(Discrete::bit_xor,
                                                          symbol(fmt::format("{}.{}", buffer.name, c)), index)
                                          : look_up(index, {buffer.table, c, 4, texels}));
    }
    note(Note::Kind::texture, buffer.name, texel);
    return texel;
}

/// Also takes the implicit gradients, under the instruction's own guard and not that of a choice of texture.
void Lowering::set_coordinate(Read& read, const Statement& s, const Type& image) {
    const Scalars given = scalars(s.operands[1]);
    const std::size_t axes = axes_of(image);
    const auto projected = [&](Scalar x) { return is_projective(s.op) ? x / given[axes] : x; };
    if (axes == 1 && read.kind != Read::Kind::fetch) read.operands[Read::at + 1] = builder_.constant(0.5);
    for (std::size_t i = 0; i < axes; ++i) read.operands[Read::at + i] = projected(given[i]).r;
    for (std::size_t i = 0; image.dimensions == spv::DimSubpassData && i < 2; ++i) {
        const Scalar pixel = scalar(built_in_input(spv::BuiltInFragCoord)[i]).apply(Op::floor);
        read.operands[Read::at + i] = (pixel + given[i]).r;
    }
    if (image.arrayed && given.size() > axes) read.operands[Read::at + 3] = given[axes].r;
    if (read.compares) read.operands[Read::reference] = projected(scalars(s.operands[2])[0]).r;

    // SPIR-V lists each sampling instruction with an implicit level, and then with an explicit one.
    const bool implicit =
        read.kind == Read::Kind::query_lod ||
        (read.kind == Read::Kind::gradients && (s.op - spv::OpImageSampleImplicitLod) % 2 == 0);
    for (std::size_t i = 0; implicit && i < axes; ++i) {
        read.operands[Read::ddx + i] = derivative(read.operands[Read::at + i], Derivative::x).r;
        read.operands[Read::ddy + i] = derivative(read.operands[Read::at + i], Derivative::y).r;
    }
}

/// Gives the offsets of a gather that has four.
Value Lowering::set_image_operands(Read& read, std::span<const std::uint32_t> words) {
    if (words.empty()) return {};
    unsigned mask = words[0];
    const auto has = [&](unsigned bit) { return (std::exchange(mask, mask & ~bit) & bit) != 0; };
    const auto take = [&](std::size_t first) {
        words = words.subspan(1);
        std::ranges::copy(value(words[0]), std::span(read.operands).subspan(first).begin());
    };
    if (has(spv::ImageOperandsBiasMask)) {
        take(Read::lod);
        // llvmpipe's anisotropic filter goes astray under a bias as it does under such gradients.
        read.explicit_gradients = options_.for_bounds;
    }
    if (has(spv::ImageOperandsLodMask)) {
        take(Read::lod);
        if (read.kind == Read::Kind::gradients) read.kind = Read::Kind::level;
    }
    if (has(spv::ImageOperandsGradMask)) {
        take(Read::ddx);
        take(Read::ddy);
        read.explicit_gradients = true;
    }
    if (has(spv::ImageOperandsConstOffsetMask | spv::ImageOperandsOffsetMask)) {
        take(Read::offset);
        read.has_offset = true;
    }
    const bool four_offsets = has(spv::ImageOperandsConstOffsetsMask);
    if ((mask & (spv::ImageOperandsSampleMask | spv::ImageOperandsMinLodMask)) != 0)
        refuse("a read with a sample number or a least level");
    return four_offsets ? value(words[1]) : Value{};
}

/// Anything that a pixel of the quad has in the register.
Register Lowering::anywhere_in_quad(Register value) {
    if (builder_.constant_of(value)) return value;
    const Scalar across = derivative(value, Derivative::fine_x);
    const Scalar spread = across.apply(Op::abs) + derivative(value, Derivative::fine_y).apply(Op::abs) +
                          derivative(across.r, Derivative::fine_y).apply(Op::abs);
    return builder_.append(Op::unknown, (scalar(value) - spread).r, (scalar(value) + spread).r);
}

/// What the device makes of the read, if its sampler is anisotropic. See FunctionTolerances::reads_by_quad.
Read Lowering::under_anisotropy(Read read, const Type& image) {
    const bool named = read.kind == Read::Kind::level;
    // A bias that varies may put a quad on two levels.
    const bool followed =
        named || (read.explicit_gradients && builder_.constant_of(read.operands[Read::lod]));
    if (!followed || !options_.for_bounds || !options_.device.reads_by_quad ||
        module_.stage != ShaderStage::pixel)
        return read;
    read.explicit_gradients = named;
    read.operands[Read::lod] = anywhere_in_quad(read.operands[Read::lod]);
    for (std::size_t i = 0; i < axes_of(image); ++i) {
        read.operands[Read::ddx + i] = derivative(read.operands[Read::at + i], Derivative::x).r;
        read.operands[Read::ddy + i] = derivative(read.operands[Read::at + i], Derivative::y).r;
    }
    return read;
}

Value Lowering::lower_read(Read read, const Value& four_offsets, const Type& image) {
    const SampledTexture texture = program_.textures[read.texture];
    const auto shown = std::span(read.operands).first(axes_of(image));
    Value coordinate(shown.begin(), shown.end());
    if (image.arrayed) coordinate.push_back(read.operands[Read::at + 3]);

    if (image.dimensions == spv::DimRect && read.kind != Read::Kind::fetch) {
        const Value size = texture_size(image, read.texture, builder_.constant(0));
        for (const std::size_t first : {Read::at, Read::ddx, Read::ddy}) {
            for (std::size_t i = 0; i < 2; ++i)
                read.operands[first + i] = builder_.make(Op::divide, read.operands[first + i], size[i]);
        }
    }
    // Where it wraps, fract changes no texel, and its bounds at a seam would span the whole texture.
    for (std::size_t i = 0; options_.for_bounds && image.dimensions != spv::DimCube && i < 3; ++i) {
        const Instruction& made = builder_[read.operands[Read::at + i]];
        if (made.op == Op::fract && texture.binding.sampler.address[i] == Address::wrap)
            read.operands[Read::at + i] = made.operands[0];
    }

    Value result = four_offsets.empty() ? emit_read(read) : Value{};
    for (std::size_t i = 0; i < four_offsets.size(); i += 2) {
        read.has_offset = true;
        std::ranges::copy(std::span(four_offsets).subspan(i, 2),
                          std::span(read.operands).subspan(Read::offset).begin());
        result.push_back(emit_read(read)[3]);  // The texel at the cell's first corner.
    }
    if (read.kind == Read::Kind::query_lod) return result;

    note(Note::Kind::texture, texture.name + ".coordinate", coordinate);
    if (read.kind == Read::Kind::gradients) {
        Read query = read;
        query.kind = Read::Kind::query_lod;
        note(Note::Kind::texture, texture.name + ".level", {emit_read(query)[0]});
    } else {
        note(Note::Kind::texture, texture.name + ".level", {read.operands[Read::lod]});
    }
    note(Note::Kind::texture, texture.name,
         read.compares && read.kind != Read::Kind::gather ? Value{result[0]} : result);
    return result;
}

/// The size along each axis, then the layers if it has any, and last the number of levels.
Value Lowering::texture_size(const Type& image, std::uint32_t texture, Register level) {
    const TextureBinding& binding = program_.textures[texture].binding;
    const bool screen_sized = binding.slices.empty() && (!binding.pass.empty() || binding.ground);
    const auto slices = static_cast<int>(binding.slices.size());
    std::vector<int> sides{screen_sized ? options_.frame_size.x
                           : slices > 0 ? binding.slices[0]->width()
                                        : 1,
                           screen_sized ? options_.frame_size.y
                           : slices > 0 ? binding.slices[0]->height()
                                        : 1,
                           slices};
    sides.resize(image.dimensions == spv::DimCube ? 2 : axes_of(image));
    const auto levels = static_cast<std::size_t>(level_count(binding));

    Value size;
    for (const int side : sides) {
        std::vector<double>& table = program_.tables.emplace_back();
        for (std::size_t i = 0; i < levels; ++i) table.push_back(std::max(side >> i, 1));
        size.push_back(look_up(level, {program_.tables.size() - 1, 0, 1, levels}));
    }
    const int layers = image.dimensions == spv::DimCube ? slices / 6 : slices;
    if (image.arrayed) size.push_back(builder_.constant(layers));
    size.push_back(builder_.constant(static_cast<double>(levels)));
    for (std::size_t i = 0; options_.symbolic && i < size.size(); ++i) {
        const Scalar whole = scalar(symbol(fmt::format("{}.size.{}", program_.textures[texture].name, i)));
        size[i] = i < sides.size() ? whole.apply(Discrete::shift_right, scalar(level)).r : whole.r;
    }
    return size;
}

bool Lowering::lower_texture(const Statement& s) {
    if (s.op == spv::OpSampledImage || s.op == spv::OpImage) {
        define(s.result, Value{value(s.operands[0])[0], value(s.operands.back())[1]});
        return true;
    }
    const bool reads =
        (s.op >= spv::OpImageSampleImplicitLod && s.op <= spv::OpImageRead) || s.op == spv::OpImageQueryLod;
    if (!reads && s.op != spv::OpImageQuerySizeLod && s.op != spv::OpImageQuerySize &&
        s.op != spv::OpImageQueryLevels)
        return false;
    const Type& image = type_of(s.operands[0]);
    if (image.dimensions == spv::DimBuffer) {
        define(s.result, read_buffer(s));
        return true;
    }

    Read read{.kind = read_kind(s.op), .compares = compares_depth(s.op)};
    Value four_offsets;
    if (reads) {
        read.operands.fill(builder_.constant(0));
        set_coordinate(read, s, image);
        if (s.op == spv::OpImageGather) {
            const std::optional<double> component = builder_.constant_of(value(s.operands[2])[0]);
            if (!(component >= 0.0 && component <= 3.0))
                refuse("a gather whose component is not a constant from 0 to 3");
            read.component = static_cast<int>(*component);
        }
        four_offsets = set_image_operands(
            read, std::span(s.operands).subspan(read.compares || s.op == spv::OpImageGather ? 3 : 2));
    }
    const Read anisotropic = under_anisotropy(read, image);
    const Value handles = value(s.operands[0]);
    Value result = for_each_texture(handles[0], handles[1], [&](std::uint32_t texture) {
        Read own = program_.textures[texture].binding.sampler.anisotropy > 1 ? anisotropic : read;
        own.texture = texture;
        if (reads) return lower_read(own, four_offsets, image);
        const Value size = texture_size(
            image, texture, s.operands.size() > 1 ? value(s.operands[1])[0] : builder_.constant(0));
        return s.op == spv::OpImageQueryLevels ? Value{size.back()} : size;
    });
    const Type& type = types_.at(s.type);
    result.resize(type.scalars);
    for (Register& r : result) {
        if (type.scalar == ScalarType::real && is_short(s.result, type))
            r = builder_.rounded(r, Precision::converted_half);
    }
    define(s.result, std::move(result));
    return true;
}

}  // namespace gt::shader
