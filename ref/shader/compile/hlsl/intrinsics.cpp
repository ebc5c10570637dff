#include "shader/compile/hlsl/intrinsics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "core/text.hpp"
#include "shader/compile/hlsl/formulas.hpp"

namespace gt::hlsl {
namespace {

/// What the arguments are converted to, in the shape that they have in common.
enum class Takes : std::uint8_t {
    reals,
    numbers,  // Any but flags.
    whole,
    naturals,
    flags,
    bits,      // Their own type.
    as_given,  // Numbers, each in its own shape too.
    anything
};

using OfComponents = Scalar (*)(Scalar, Scalar, Scalar);
using OfValues = Value (*)(Call&);

struct Intrinsic {
    std::string_view name;
    std::size_t inputs = 0;
    Takes takes = Takes::anything;
    OfComponents of_components = nullptr;
    OfValues of_values = nullptr;  // With neither, we do not evaluate it.
    std::size_t outputs = 0;       // The arguments that follow the inputs.
};

template <GLSLstd450 function>
Scalar of_one(Scalar x, Scalar /*y*/, Scalar /*z*/) {
    return library(function, {x});
}

template <GLSLstd450 function>
Scalar of_two(Scalar x, Scalar y, Scalar /*z*/) {
    return library(function, {x, y});
}

template <GLSLstd450 function>
Scalar of_size(Scalar x, Scalar /*y*/, Scalar /*z*/) {
    return library(function, {formula::unsigned_by_model(x)});
}

template <spv::Op op, Base result>
Scalar instruction(Scalar x, Scalar /*y*/, Scalar /*z*/) {
    return x.emit(op, result, {x.id()});
}

template <Base result>
Scalar reread(Scalar x, Scalar /*y*/, Scalar /*z*/) {
    if (x.base == Base::wide && !x.out->model.direct3d9) x.out->refuse("64-bit numbers; only 32-bit ones");
    return same_bits(x, result);
}

template <spv::Op op>
Scalar derivative(Scalar x, Scalar /*y*/, Scalar /*z*/) {
    x.out->need_pixel_stage("a derivative");
    if (op >= spv::OpDPdxFine) x.out->require(spv::CapabilityDerivativeControl);
    return x.emit(op, x.base, {x.id()});
}

Scalar is_finite(Scalar x, Scalar /*y*/, Scalar /*z*/) {
    const Scalar is_nan = x.emit(spv::OpIsNan, Base::flag, {x.id()});
    return !operate("||", is_nan, x.emit(spv::OpIsInf, Base::flag, {x.id()}));
}

Scalar highest_bit(Scalar x, Scalar /*y*/, Scalar /*z*/) {
    return library(is_natural(x.base) ? GLSLstd450FindUMsb : GLSLstd450FindSMsb, {x});
}

Scalar non_uniform(Scalar x, Scalar /*y*/, Scalar /*z*/) {
    const Scalar marked = x.emit(spv::OpCopyObject, x.base, {x.id()});
    x.out->require(spv::CapabilityShaderNonUniform);
    x.out->decorate(marked.result, spv::DecorationNonUniform);
    return marked;
}

Value no_effect(Call& call) { return {&call.out.types.none()}; }

constexpr auto make_intrinsics() {
    using enum Takes;
    using namespace formula;
    using S = Scalar;
    using std::numbers::ln10, std::numbers::ln2;
    // clang-format off
    return std::to_array<Intrinsic>({
        {"abs",          1, numbers,  absolute},
        {"acos",         1, reals,    of_one<GLSLstd450Acos>},
        {"all",          1, flags,    nullptr, any_or_all},
        {"any",          1, flags,    nullptr, any_or_all},
        {"asfloat",      1, bits,     reread<Base::real>},
        {"asin",         1, reals,    of_one<GLSLstd450Asin>},
        {"asint",        1, bits,     reread<Base::integer>},
        {"asuint",       1, bits,     reread<Base::natural>},
        {"atan",         1, reals,    of_one<GLSLstd450Atan>},
        {"atan2",        2, reals,    of_two<GLSLstd450Atan2>},
        {"ceil",         1, reals,    of_one<GLSLstd450Ceil>},
        {"clamp",        3, numbers,  formula::clamp},
        {"clip",         1, reals,    nullptr, clip},
        {"cos",          1, reals,    of_one<GLSLstd450Cos>},
        {"cosh",         1, reals,    of_one<GLSLstd450Cosh>},
        {"countbits",    1, naturals, instruction<spv::OpBitCount, Base::natural>},
        {"cross",        2, reals,    nullptr, formula::cross},
        {"D3DCOLORtoUBYTE4", 1, reals, nullptr, colour_to_bytes},
        {"ddx",          1, reals,    derivative<spv::OpDPdx>},
        {"ddx_coarse",   1, reals,    derivative<spv::OpDPdxCoarse>},
        {"ddx_fine",     1, reals,    derivative<spv::OpDPdxFine>},
        {"ddy",          1, reals,    derivative<spv::OpDPdy>},
        {"ddy_coarse",   1, reals,    derivative<spv::OpDPdyCoarse>},
        {"ddy_fine",     1, reals,    derivative<spv::OpDPdyFine>},
        {"degrees",      1, reals,    of_one<GLSLstd450Degrees>},
        {"determinant",  1, reals,    nullptr, determinant},
        {"distance",     2, reals,    nullptr, formula::distance},
        {"dot",          2, numbers,  nullptr, formula::dot},
        {"dst",          2, numbers,  nullptr, distance_vector},
        {"exp",          1, reals,    of_one<GLSLstd450Exp>},
        {"exp2",         1, reals,    of_one<GLSLstd450Exp2>},
        {"f16tof32",     1, naturals, from_half_bits},
        {"f32tof16",     1, reals,    to_half_bits},
        {"faceforward",  3, reals,    nullptr, face_forward},
        {"firstbithigh", 1, whole,    highest_bit},
        {"firstbitlow",  1, naturals, of_one<GLSLstd450FindILsb>},
        {"floor",        1, reals,    of_one<GLSLstd450Floor>},
        {"fma",          3, reals,    [](S x, S y, S z) { return x * y + z; }},
        {"fmod",         2, reals,    [](S x, S y, S) { return operate("%", x, y); }},
        {"frac",         1, reals,    of_one<GLSLstd450Fract>},
        {"frexp",        1, reals,    nullptr, split_exponent, 1},
        {"fwidth",       1, reals,    derivative<spv::OpFwidth>},
        {"isfinite",     1, reals,    is_finite},
        {"isinf",        1, reals,    instruction<spv::OpIsInf, Base::flag>},
        {"isnan",        1, reals,    instruction<spv::OpIsNan, Base::flag>},
        {"ldexp",        2, reals,    [](S x, S y, S) { return x * library(GLSLstd450Exp2, {y}); }},
        {"length",       1, reals,    nullptr, formula::length},
        {"lerp",         3, reals,    [](S x, S y, S z) { return library(GLSLstd450FMix, {x, y, z}); }},
        {"lit",          3, as_given, nullptr, lit},
        {"log",          1, reals,    [](S x, S, S) { return logarithm(GLSLstd450Log, x, ln2); }},
        {"log10",        1, reals,    [](S x, S, S) { return logarithm(GLSLstd450Log2, x, ln2 / ln10); }},
        {"log2",         1, reals,    [](S x, S, S) { return logarithm(GLSLstd450Log2, x, 1); }},
        {"mad",          3, numbers,  [](S x, S y, S z) { return x * y + z; }},
        {"max",          2, numbers,  greatest},
        {"min",          2, numbers,  least},
        {"modf",         1, reals,    nullptr, split_whole, 1},
        {"mul",          2, as_given, nullptr, multiply},
        {"NonUniformResourceIndex", 1, numbers, non_uniform},
        {"normalize",    1, reals,    nullptr, formula::normalize},
        {"pow",          2, reals,    [](S x, S y, S) { return library(GLSLstd450Pow, {unsigned_by_model(x), y}); }},
        {"radians",      1, reals,    of_one<GLSLstd450Radians>},
        {"rcp",          1, reals,    [](S x, S, S) { return x.number(1) / x; }},
        {"reflect",      2, reals,    nullptr, formula::reflect},
        {"refract",      3, as_given, nullptr, refract},
        {"reversebits",  1, naturals, instruction<spv::OpBitReverse, Base::natural>},
        {"round",        1, reals,    of_one<GLSLstd450RoundEven>},
        {"rsqrt",        1, reals,    of_size<GLSLstd450InverseSqrt>},
        {"saturate",     1, reals,    [](S x, S, S) { return formula::clamp(x, x.number(0), x.number(1)); }},
        {"sign",         1, numbers,  formula::sign},
        {"sin",          1, reals,    of_one<GLSLstd450Sin>},
        {"sincos",       1, reals,    nullptr, sine_and_cosine, 2},
        {"sinh",         1, reals,    of_one<GLSLstd450Sinh>},
        {"smoothstep",   3, reals,    formula::smoothstep},
        {"sqrt",         1, reals,    of_size<GLSLstd450Sqrt>},
        {"step",         2, reals,    of_two<GLSLstd450Step>},
        {"tan",          1, reals,    of_one<GLSLstd450Tan>},
        {"tanh",         1, reals,    of_one<GLSLstd450Tanh>},
        {"transpose",    1, as_given, nullptr, formula::transpose},
        {"trunc",        1, reals,    of_one<GLSLstd450Trunc>},
    });
    // clang-format on
}

constexpr auto sampler_reads = std::to_array<std::string_view>(
    {"tex1D",     "tex1Dbias", "tex1Dgrad",   "tex1Dlod",    "tex1Dproj",  "tex2D",      "tex2Dbias",
     "tex2Dgrad", "tex2Dlod",  "tex2Dproj",   "tex3D",       "tex3Dbias",  "tex3Dgrad",  "tex3Dlod",
     "tex3Dproj", "texCUBE",   "texCUBEbias", "texCUBEgrad", "texCUBElod", "texCUBEproj"});

constexpr auto refused_intrinsics = std::to_array<std::string_view>({"abort",
                                                                     "AllMemoryBarrier",
                                                                     "AllMemoryBarrierWithGroupSync",
                                                                     "asdouble",
                                                                     "CheckAccessFullyMapped",
                                                                     "DeviceMemoryBarrier",
                                                                     "DeviceMemoryBarrierWithGroupSync",
                                                                     "EvaluateAttributeAtCentroid",
                                                                     "EvaluateAttributeAtSample",
                                                                     "EvaluateAttributeCentroid",
                                                                     "EvaluateAttributeSnapped",
                                                                     "GetRenderTargetSampleCount",
                                                                     "GetRenderTargetSamplePosition",
                                                                     "GroupMemoryBarrier",
                                                                     "GroupMemoryBarrierWithGroupSync",
                                                                     "InterlockedAdd",
                                                                     "InterlockedAnd",
                                                                     "InterlockedCompareExchange",
                                                                     "InterlockedCompareStore",
                                                                     "InterlockedExchange",
                                                                     "InterlockedMax",
                                                                     "InterlockedMin",
                                                                     "InterlockedOr",
                                                                     "InterlockedXor",
                                                                     "msad4",
                                                                     "noise",
                                                                     "Process2DQuadTessFactorsAvg",
                                                                     "Process2DQuadTessFactorsMax",
                                                                     "Process2DQuadTessFactorsMin",
                                                                     "ProcessIsolineTessFactors",
                                                                     "ProcessQuadTessFactorsAvg",
                                                                     "ProcessQuadTessFactorsMax",
                                                                     "ProcessQuadTessFactorsMin",
                                                                     "ProcessTriTessFactorsAvg",
                                                                     "ProcessTriTessFactorsMax",
                                                                     "ProcessTriTessFactorsMin"});

std::vector<Intrinsic> all_intrinsics() {
    constexpr auto of_numbers = make_intrinsics();
    std::vector<Intrinsic> all(of_numbers.begin(), of_numbers.end());
    for (const std::string_view name : sampler_reads)
        all.push_back({.name = name, .of_values = read_sampler});
    for (const std::string_view name : {"errorf", "printf"})
        all.push_back({.name = name, .of_values = no_effect});
    for (const std::string_view name : refused_intrinsics) all.push_back({name});
    return all;
}

const Intrinsic* find_intrinsic(std::string_view name) {
    static const std::vector<Intrinsic> intrinsics = all_intrinsics();
    const auto found = std::ranges::find(intrinsics, name, &Intrinsic::name);
    return found == intrinsics.end() ? nullptr : &*found;
}

Base base_for(Takes takes, Base common) {
    switch (takes) {
        case Takes::reals:
            return is_real(common) ? common : Base::real;
        case Takes::numbers:
            return common == Base::flag ? Base::integer : common;
        case Takes::whole:
            return is_natural(common) ? Base::natural : Base::integer;
        case Takes::naturals:
            return Base::natural;
        case Takes::flags:
            return Base::flag;
        default:
            return common;
    }
}

}  // namespace

Scalars Call::numbers(std::size_t index, Base base, std::size_t size) const {
    return converted(out, arguments[index], out.types.vector(base, size)).parts;
}

void Call::need(std::size_t least, std::size_t most) const {
    if (arguments.size() >= least && arguments.size() <= most) return;
    out.fail(fmt::format("expected {}{} for {}, and found {}",
                         least == most ? "" : fmt::format("{} to ", least),
                         counted(static_cast<std::int64_t>(most), "argument"), name, arguments.size()));
}

bool is_intrinsic(std::string_view name) { return find_intrinsic(name) != nullptr; }

std::vector<std::string_view> intrinsic_names() {
    std::vector<std::string_view> names;
    for (const Intrinsic& intrinsic : all_intrinsics()) names.push_back(intrinsic.name);
    return names;
}

bool intrinsic_takes(std::string_view name, std::span<const Value> arguments) {
    const Intrinsic* found = find_intrinsic(name);
    return found != nullptr && found->takes != Takes::anything &&
           found->inputs + found->outputs == arguments.size() &&
           std::ranges::all_of(arguments, [](const Value& value) { return value.type->is_number(); });
}

Value call_intrinsic(Call& call) {
    Writer& out = call.out;
    const Intrinsic& intrinsic = *find_intrinsic(call.name);
    if (intrinsic.of_components == nullptr && intrinsic.of_values == nullptr) out.refuse(call.name);
    if (intrinsic.takes == Takes::anything) return intrinsic.of_values(call);
    if (call.name == "asuint" && call.arguments.size() == 3) out.refuse("64-bit numbers; only 32-bit ones");
    call.need(intrinsic.inputs + intrinsic.outputs, intrinsic.inputs + intrinsic.outputs);

    const std::span inputs(call.arguments.data(), intrinsic.inputs);
    if (intrinsic.takes == Takes::as_given) {
        for (const Value& input : inputs) common_type(out, {&input, 1});
        return intrinsic.of_values(call);
    }
    const Type& common = common_type(out, inputs);
    // An operator spreads a float1, but to an intrinsic it is the shortest vector.
    const auto shortest = std::ranges::find_if(
        inputs, [](const Value& v) { return v.type->count == 1 && v.type->kind != Type::Kind::scalar; });
    const Type& type = out.types.like(shortest != inputs.end() ? *shortest->type : common,
                                      base_for(intrinsic.takes, common.base));
    for (Value& input : inputs) input = cast(out, std::move(input), type);
    if (intrinsic.of_values != nullptr) return intrinsic.of_values(call);
    Value result;
    for (std::size_t i = 0; i < type.count; ++i) {
        const auto at = [&](std::size_t k) { return inputs[std::min(k, inputs.size() - 1)].parts[i]; };
        result.parts.push_back(intrinsic.of_components(at(0), at(1), at(2)));
    }
    result.type = &out.types.like(type, result.parts[0].base);
    return result;
}

}  // namespace gt::hlsl
