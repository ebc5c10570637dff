#include <fmt/core.h>

#include <algorithm>

#include "shader/compile/hlsl/intrinsics.hpp"

namespace gt::hlsl {
namespace {

std::size_t axes_of(Shape shape) { return shape == Shape::line ? 1 : shape == Shape::flat ? 2 : 3; }

/// The operands that follow a read's own. They must be added in the order of their bits.
struct ImageOperands {
    Words words{0};

    void add(spv::ImageOperandsMask kind, const Words& ids) {
        words[0] |= kind;
        words.insert(words.end(), ids.begin(), ids.end());
    }
    Words after(Words own) const {
        if (words[0] != 0) own.insert(own.end(), words.begin(), words.end());
        return own;
    }
};

/// One call of a texture's method, whose arguments are taken in turn.
class Method {
public:
    Method(const Value& texture, Call& call)
        : call_(call),
          out_(call.out),
          type_(*texture.type),
          texture_(texture.parts[0].id()),
          axes_(axes_of(type_.shape)),
          base_(stored(type_.element->base)) {}

    Value run() {
        const std::string_view name = call_.name;
        if (name == "Load") return fetch();
        if (name == "GetDimensions") return dimensions();
        if (name == "CalculateLevelOfDetail" || name == "CalculateLevelOfDetailUnclamped")
            return level_of_detail();
        if (name.starts_with("Gather")) return gather();
        for (const std::string_view kind : {"", "Bias", "Level", "Grad", "Cmp", "CmpLevelZero"}) {
            if (name.starts_with("Sample") && name.substr(6) == kind) return sample(kind);
        }
        if (name.starts_with("SampleCmp") && name.size() > 9 && name.substr(9).find_first_of("LBG") == 0)
            out_.unit.refuse_model_6(*out_.at);
        return unknown();
    }

    Value texel(Id four) const {
        const Scalars channels = unpacked(out_, four, base_, 4);
        return filled(out_, channels, *type_.element);
    }

    std::size_t coordinates() const { return axes_ + (type_.arrayed ? 1 : 0); }

private:
    [[noreturn]] Value unknown() const {
        out_.fail(fmt::format(
            "{} has no method '{}'; expected Sample, SampleLevel, SampleGrad, SampleBias, SampleCmp, "
            "Gather, Load, GetDimensions or one of their forms",
            type_.name, call_.name));
    }

    Id take(Base base, std::size_t size) { return packed(call_.numbers(next_++, base, size)); }

    Id take_sampler(bool compares) {
        const Value& sampler = call_.arguments[next_++];
        if (sampler.type->kind != Type::Kind::sampler || !out_.samplers.use(*sampler.type, Shape::separate))
            out_.fail(
                fmt::format("expected a SamplerState that nothing reads by tex2D or its like, and found {}",
                            sampler.type->name));
        const Id image = out_.image_type(type_.shape, type_.arrayed, base_, compares);
        return out_.emit(spv::OpSampledImage, out_.declare(spv::OpTypeSampledImage, 0, {image}),
                         {texture_, sampler.parts[0].id()});
    }

    void take_offset(ImageOperands& operands) {
        if (next_ == call_.arguments.size() || type_.shape == Shape::cube) return;
        const Scalars offset = call_.numbers(next_++, Base::integer, axes_);
        const bool constant = std::ranges::all_of(offset, &Scalar::is_constant);
        if (!constant) out_.require(spv::CapabilityImageGatherExtended);
        operands.add(constant ? spv::ImageOperandsConstOffsetMask : spv::ImageOperandsOffsetMask,
                     {packed(offset)});
    }

    void finish() const {
        if (next_ < call_.arguments.size()) out_.refuse("a read with a least level or a status");
    }

    void need_reals(bool compares) const {
        if (compares && base_ != Base::real)
            out_.fail(fmt::format("expected a texture of floats, and found {}", type_.name));
        if (compares && type_.shape == Shape::volume) unknown();
    }

    Value sample(std::string_view kind) {
        const bool compares = kind.starts_with("Cmp");
        const bool implicit = kind.empty() || kind == "Bias" || kind == "Cmp";
        const std::size_t least = kind.empty() ? 2 : kind == "Grad" ? 4 : 3;
        call_.need(least, least + 3);
        need_reals(compares);
        if (implicit) out_.need_pixel_stage(call_.name);
        Words own{take_sampler(compares)};
        own.push_back(take(Base::real, coordinates()));
        if (compares) own.push_back(take(Base::real, 1));
        ImageOperands operands;
        if (kind == "Bias") operands.add(spv::ImageOperandsBiasMask, {take(Base::real, 1)});
        if (kind == "Level") operands.add(spv::ImageOperandsLodMask, {take(Base::real, 1)});
        if (kind == "CmpLevelZero") operands.add(spv::ImageOperandsLodMask, {out_.constant(Base::real, 0)});
        if (kind == "Grad")
            operands.add(spv::ImageOperandsGradMask, {take(Base::real, axes_), take(Base::real, axes_)});
        take_offset(operands);
        finish();
        if (!compares) {
            return texel(out_.emit(implicit ? spv::OpImageSampleImplicitLod : spv::OpImageSampleExplicitLod,
                                   out_.type(base_, 4), operands.after(own)));
        }
        const spv::Op op = implicit ? spv::OpImageSampleDrefImplicitLod : spv::OpImageSampleDrefExplicitLod;
        return scalar_value({&out_, Base::real, out_.emit(op, out_.type(Base::real), operands.after(own))});
    }

    /// With four offsets, each component is that of its own gather.
    Value gather() {
        const bool compares = call_.name.starts_with("GatherCmp");
        constexpr auto channels = std::to_array<std::string_view>({"", "Red", "Green", "Blue", "Alpha"});
        const auto found = std::ranges::find(channels, call_.name.substr(compares ? 9 : 6));
        if (found == channels.end() || type_.shape == Shape::line || type_.shape == Shape::volume) unknown();
        const auto channel = static_cast<double>(std::max<std::ptrdiff_t>(found - channels.begin() - 1, 0));
        if (compares && channel > 0) out_.refuse("a comparison of any channel but red");
        const std::size_t least = compares ? 3 : 2;
        call_.need(least, least + 5);
        need_reals(compares);
        Words own{take_sampler(compares)};
        own.push_back(take(Base::real, coordinates()));
        own.push_back(compares ? take(Base::real, 1) : out_.constant(Base::integer, channel));
        Value result{&out_.types.vector(base_, 4)};
        const std::size_t gathers = call_.arguments.size() >= least + 4 ? 4 : 1;
        for (std::size_t i = 0; i < gathers; ++i) {
            ImageOperands operands;
            take_offset(operands);
            const Id four = out_.emit(compares ? spv::OpImageDrefGather : spv::OpImageGather,
                                      out_.type(base_, 4), operands.after(own));
            const Scalars texels = unpacked(out_, four, base_, 4);
            if (i == 0) result.parts = texels;
            result.parts[i] = texels[i];
        }
        finish();
        return result;
    }

    Value fetch() {
        if (type_.shape == Shape::cube) unknown();
        call_.need(1, 3);
        const Scalars at = call_.numbers(next_++, Base::integer, coordinates() + 1);
        ImageOperands operands;
        operands.add(spv::ImageOperandsLodMask, {at.back().id()});
        take_offset(operands);
        finish();
        const Id position = packed(std::span(at).first(coordinates()));
        return texel(out_.emit(spv::OpImageFetch, out_.type(base_, 4), operands.after({texture_, position})));
    }

    /// It gives the number of levels if it is given a level.
    Value dimensions() {
        const std::size_t sides = (type_.shape == Shape::cube ? 2 : axes_) + (type_.arrayed ? 1 : 0);
        const bool of_level = call_.arguments.size() > sides;
        call_.need(of_level ? sides + 2 : sides, of_level ? sides + 2 : sides);
        out_.require(spv::CapabilityImageQuery);
        const Id level = of_level ? take(Base::integer, 1) : out_.constant(Base::integer, 0);
        const Id size =
            out_.emit(spv::OpImageQuerySizeLod, out_.type(Base::integer, sides), {texture_, level});
        for (const Scalar& side : unpacked(out_, size, Base::integer, sides))
            call_.written.emplace_back(next_++, scalar_value(side));
        if (of_level) {
            const Id levels = out_.emit(spv::OpImageQueryLevels, out_.type(Base::integer), {texture_});
            call_.written.emplace_back(next_, scalar_value({&out_, Base::integer, levels}));
        }
        return {&out_.types.none()};
    }

    Value level_of_detail() {
        call_.need(2, 2);
        out_.need_pixel_stage(call_.name);
        out_.require(spv::CapabilityImageQuery);
        const Id sampled = take_sampler(false);
        const Id both =
            out_.emit(spv::OpImageQueryLod, out_.type(Base::real, 2), {sampled, take(Base::real, axes_)});
        return scalar_value(unpacked(out_, both, Base::real, 2)[call_.name.ends_with("Unclamped") ? 1 : 0]);
    }

    Call& call_;
    Writer& out_;
    const Type& type_;
    Id texture_;
    std::size_t axes_;
    Base base_;
    std::size_t next_ = 0;
};

}  // namespace

/// tex1D reads the middle row of a 2D texture.
Value read_sampler(Call& call) {
    Writer& out = call.out;
    const Shape named = call.name[3] == '1'   ? Shape::line
                        : call.name[3] == '2' ? Shape::flat
                        : call.name[3] == '3' ? Shape::volume
                                              : Shape::cube;
    const std::string_view kind = call.name.substr(named == Shape::cube ? 7 : 5);
    const bool gradients = kind == "grad" || (kind.empty() && call.arguments.size() > 2);
    call.need(gradients ? 4 : 2, gradients ? 4 : 2);
    const Value& sampler = call.arguments[0];
    if (sampler.type->kind != Type::Kind::sampler ||
        !out.samplers.use(*sampler.type, std::max(named, Shape::flat)))
        out.fail(fmt::format("expected a sampler that only {} and its forms read, and found {}",
                             call.name.substr(0, call.name.size() - kind.size()), sampler.type->name));
    const auto widened = [&](Scalars v, double row) {
        v.resize(axes_of(named));
        if (named == Shape::line) v.push_back(v[0].number(row));
        return packed(v);
    };
    Scalars at = call.numbers(1, Base::real, kind.empty() || gradients ? axes_of(named) : 4);
    for (std::size_t i = 0; kind == "proj" && i < axes_of(named); ++i) at[i] = at[i] / at[3];
    ImageOperands operands;
    if (kind == "bias" || kind == "lod")
        operands.add(kind == "bias" ? spv::ImageOperandsBiasMask : spv::ImageOperandsLodMask, {at[3].id()});
    if (gradients) {
        operands.add(spv::ImageOperandsGradMask, {widened(call.numbers(2, Base::real, axes_of(named)), 0),
                                                  widened(call.numbers(3, Base::real, axes_of(named)), 0)});
    }
    const bool implicit = !gradients && kind != "lod";
    if (implicit) out.need_pixel_stage(call.name);
    const Type& colour = out.types.vector(Base::real, 4);
    const Words words = operands.after({sampler.parts[0].id(), widened(at, 0.5)});
    return unpacked(out,
                    out.emit(implicit ? spv::OpImageSampleImplicitLod : spv::OpImageSampleExplicitLod,
                             out.type(colour), words),
                    colour);
}

Value call_texture_method(const Value& texture, Call& call) { return Method(texture, call).run(); }

Value fetch_texel(Writer& out, const Value& texture, const Value& at, Scalar level) {
    Call call{out, "Load"};
    const std::size_t size = Method(texture, call).coordinates();
    Value position = converted(out, at, out.types.vector(Base::integer, size));
    position.parts.push_back(converted(level, Base::integer));
    call.arguments.push_back({&out.types.vector(Base::integer, size + 1), std::move(position.parts)});
    return call_texture_method(texture, call);
}

Location buffer_element(Writer& out, const Value& buffer, Scalar index) {
    const Type& element = *buffer.type->element;
    constexpr spv::StorageClass storage = spv::StorageClassStorageBuffer;
    const Words chain{buffer.parts[0].id(), out.constant(Base::integer, 0),
                      converted(index, Base::integer).id()};
    return {.type = &element,
            .pointer = out.emit(spv::OpAccessChain, out.pointer_type(storage, element), chain),
            .storage = storage,
            .held = &element};
}

Value call_buffer_method(const Value& buffer, Call& call) {
    Writer& out = call.out;
    const Type& type = *buffer.type;
    const bool bytes = type.name.ends_with("ByteAddressBuffer");
    if (call.name == "GetDimensions") {
        const std::size_t given = type.name.find("Structured") != std::string::npos ? 2 : 1;
        call.need(given, given);
        const Scalar length{&out, Base::natural,
                            out.emit(spv::OpArrayLength, out.type(Base::natural), {buffer.parts[0].id(), 0})};
        call.written.emplace_back(0, scalar_value(bytes ? length * length.number(4) : length));
        if (given == 2)
            call.written.emplace_back(
                1, scalar_value(length.number(4 * static_cast<double>(type.element->count))));
        return {&out.types.none()};
    }
    const bool several = bytes && (call.name == "Load2" || call.name == "Load3" || call.name == "Load4");
    if (call.name != "Load" && !several) {
        if (type.name.starts_with("RW"))
            out.refuse(fmt::format("{} of a buffer; buffers are read-only", call.name));
        out.fail(fmt::format("{} has no method '{}'; expected Load or GetDimensions", type.name, call.name));
    }
    call.need(1, 2);
    if (call.arguments.size() > 1) out.refuse("a read with a status");
    const Scalar index = call.numbers(0, Base::natural, 1)[0];
    if (!bytes) return load(out, buffer_element(out, buffer, index));
    const Scalar first = operate(">>", index, index.number(2));
    Value words{several ? &out.types.vector(Base::natural, static_cast<std::size_t>(call.name[4] - '0'))
                        : type.element};
    for (std::size_t i = 0; i < words.type->count; ++i)
        words.parts.push_back(
            load(out, buffer_element(out, buffer, first + first.number(static_cast<double>(i)))).parts[0]);
    return words;
}

}  // namespace gt::hlsl
