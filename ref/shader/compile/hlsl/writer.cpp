#include "shader/compile/hlsl/writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <unordered_set>
#include <utility>

namespace gt::hlsl {
namespace {

using compile::Instruction;

Instruction with_text(spv::Op op, Id result, Words operands, std::string_view text) {
    Instruction made{op, 0, result, std::move(operands)};
    made.set_text(made.operands.size(), text.substr(0, 4096));
    return made;
}

std::uint32_t rounded_up(std::uint32_t size, std::uint32_t step) { return (size + step - 1) / step * step; }

bool is_spirv_matrix(const Type& type) {
    return type.kind == Type::Kind::matrix && is_real(type.base) && type.rows > 1 && type.columns > 1;
}

/// Each value is taken apart as it is made, and most parts are never used.
void drop_unused_parts(std::vector<Instruction>& code) {
    std::unordered_set<Id> used;
    for (std::size_t i = code.size(); i-- > 0;) {
        Instruction& in = code[i];
        if (in.op == spv::OpCompositeExtract && !used.contains(in.result)) {
            in = {};
        } else {
            used.insert(in.operands.begin(), in.operands.end());
        }
    }
}

}  // namespace

Writer::Writer(const Unit& given_unit, const Model& given_model, SamplerShapes& shapes)
    : unit(given_unit), model(given_model), samplers(shapes), at(&unit.tokens.back()) {}

void Writer::tolerate(std::string_view cause) const {
    if (model.strict) fail(cause);
}

void Writer::join_samplers(const Type& a, const Type& b) {
    if (!samplers.join(a, b))
        fail("this sampler is read in two ways, such as by tex2D and by texCUBE; expected one");
}

void Writer::need_pixel_stage(std::string_view what) const {
    if (model.stage != ShaderStage::pixel)
        fail(fmt::format("{} needs a pixel stage, and a vertex stage calls it", what));
}

void Writer::spend(std::size_t scalars) {
    spent_ += scalars;
    if (spent_ > 16 * limits::shader_scalars)
        fail("with its arrays and structs written out, the shader is too long to evaluate");
}

Id Writer::type(const Type& of) {
    if (const auto known = type_ids_.find(&of); known != type_ids_.end()) return known->second;
    const Id made = make_type(of);
    return type_ids_[&of] = made;
}

/// A matrix's rows are SPIR-V's columns. One that SPIR-V does not have is an array of them.
Id Writer::make_type(const Type& of) {
    using enum Type::Kind;
    const auto length = static_cast<std::uint32_t>(of.length);
    switch (of.kind) {
        case none:
            return declare(spv::OpTypeVoid, 0, {});
        case scalar:
            if (of.base == Base::flag) return declare(spv::OpTypeBool, 0, {});
            if (is_real(of.base)) return declare(spv::OpTypeFloat, 0, {32});
            return declare(spv::OpTypeInt, 0, {32, is_natural(of.base) ? 0U : 1U});
        case vector:
            return length == 1 ? type(*of.element)
                               : declare(spv::OpTypeVector, 0, {type(*of.element), length});
        case matrix:
        case array:
            if (of.element->kind == buffer) refuse("an array of buffers");
            if (is_spirv_matrix(of)) return declare(spv::OpTypeMatrix, 0, {type(*of.element), length});
            if (length == 0) require(spv::CapabilityRuntimeDescriptorArray);
            if (length == 0) return declare(spv::OpTypeRuntimeArray, 0, {type(*of.element)});
            return declare(spv::OpTypeArray, 0, {type(*of.element), constant(Base::natural, length)});
        case texture:
            return image_type(of.shape, of.arrayed, of.element->base);
        case sampler:
            if (of.shape == Shape::separate) return declare(spv::OpTypeSampler, 0, {});
            return declare(spv::OpTypeSampledImage, 0, {image_type(of.shape, false, Base::real)});
        case structure:
        case buffer:
            break;
        default:
            refuse(fmt::format("a value of the type {}", of.name));
    }
    Words members;
    for (const Type::Member& member : of.members) {
        if (member.type->kind == buffer) refuse("a buffer in a struct");
        members.push_back(type(*member.type));
    }
    if (of.kind == buffer) {
        members.push_back(declare(spv::OpTypeRuntimeArray, 0, {type(*of.element)}));
        if (const auto known = declared_.find({spv::OpTypeStruct, 0, members}); known != declared_.end())
            return known->second;
        const auto [size, alignment] = lay_out(*of.element);
        decorations_.push_back(
            {spv::OpDecorate, 0, 0, {members[0], spv::DecorationArrayStride, rounded_up(size, alignment)}});
        const Id block = declare(spv::OpTypeStruct, 0, members);
        decorations_.push_back({spv::OpDecorate, 0, 0, {block, spv::DecorationBlock}});
        names_.push_back(with_text(spv::OpMemberName, 0, {block, 0}, "@data"));
        lay_out_member(block, 0, *of.element, 0);
        return block;
    }
    const Id id = globals_.emplace_back(Instruction{spv::OpTypeStruct, 0, new_id(), members}).result;
    names_.push_back(with_text(spv::OpName, 0, {id}, of.name));
    for (std::uint32_t i = 0; i < length; ++i)
        names_.push_back(with_text(spv::OpMemberName, 0, {id, i}, of.members[i].variable->name));
    return id;
}

/// The size and alignment of a buffer's element by std430, which the device needs. We bind it by its numbers.
std::pair<std::uint32_t, std::uint32_t> Writer::lay_out(const Type& of) {
    const auto length = static_cast<std::uint32_t>(of.length);
    if (of.kind == Type::Kind::scalar) return {4, 4};
    if (of.kind == Type::Kind::vector) return {4 * length, 4 * std::bit_ceil(length)};
    const Id id = type(of);
    if (const auto known = layouts_.find(id); known != layouts_.end()) return known->second;
    if (of.kind != Type::Kind::structure) {
        const auto [size, alignment] = lay_out(*of.element);
        const std::uint32_t stride = rounded_up(size, alignment);
        if (!is_spirv_matrix(of))
            decorations_.push_back({spv::OpDecorate, 0, 0, {id, spv::DecorationArrayStride, stride}});
        return layouts_[id] = {stride * length, alignment};
    }
    std::uint32_t end = 0;
    std::uint32_t widest = 4;
    for (std::uint32_t i = 0; i < length; ++i) {
        const auto [size, alignment] = lay_out(of.part(i));
        lay_out_member(id, i, of.part(i), rounded_up(end, alignment));
        end = rounded_up(end, alignment) + size;
        widest = std::max(widest, alignment);
    }
    return layouts_[id] = {std::max(rounded_up(end, widest), 4U), widest};
}

void Writer::lay_out_member(Id structure, std::uint32_t index, const Type& member, std::uint32_t offset) {
    const auto add = [&](Words words) {
        words.insert(words.begin(), {structure, index});
        decorations_.push_back({spv::OpMemberDecorate, 0, 0, std::move(words)});
    };
    add({spv::DecorationOffset, offset});
    const Type* inner = &member;
    while (inner->kind == Type::Kind::array) inner = inner->element;
    if (!is_spirv_matrix(*inner)) return;
    add({spv::DecorationColMajor});
    add({spv::DecorationMatrixStride, lay_out(*inner).second});
}

Id Writer::image_type(Shape shape, bool arrayed, Base base, bool depth) {
    constexpr std::array dimensions{spv::Dim1D, spv::Dim2D, spv::Dim3D, spv::DimCube};
    if (shape == Shape::line) require(spv::CapabilitySampled1D);
    if (shape == Shape::cube && arrayed) require(spv::CapabilitySampledCubeArray);
    return declare(spv::OpTypeImage, 0,
                   {type(base), dimensions.at(static_cast<std::size_t>(shape)), depth ? 1U : 0U,
                    arrayed ? 1U : 0U, 0, 1, spv::ImageFormatUnknown});
}

Id Writer::constant(Base base, double value) {
    if (base == Base::flag)
        return declare(value != 0 ? spv::OpConstantTrue : spv::OpConstantFalse, type(base), {});
    return declare(spv::OpConstant, type(base),
                   {is_real(base) ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                                  : static_cast<std::uint32_t>(static_cast<std::int64_t>(value))});
}

Id Writer::declare(spv::Op op, Id of_type, const Words& operands) {
    Id& known = declared_[{op, of_type, operands}];
    if (known == 0) known = globals_.emplace_back(Instruction{op, of_type, new_id(), operands}).result;
    return known;
}

Id Writer::variable(const Type& held, spv::StorageClass storage, std::string_view text, Id initial) {
    spend(held.weight / 16 + 4);
    Instruction made{spv::OpVariable, pointer_type(storage, held), new_id(), {storage}};
    const Id id = made.result;
    if (initial != 0) made.operands.push_back(initial);
    if (storage == spv::StorageClassInput || storage == spv::StorageClassOutput) interface_.push_back(id);
    if (storage != spv::StorageClassFunction) last_global_ = id;
    (storage == spv::StorageClassFunction ? body.variables : globals_).push_back(std::move(made));
    if (!text.empty()) name(id, text);
    return id;
}

void Writer::annotate(Instruction note) {
    if (note.operands[0] == last_global_) {
        (note.op == spv::OpName ? names_ : decorations_).push_back(std::move(note));
    } else {
        const bool of_variable = !body.variables.empty() && body.variables.back().result == note.operands[0];
        (of_variable ? body.variables : body.blocks).push_back(std::move(note));
    }
}

void Writer::name(Id target, std::string_view text) { annotate(with_text(spv::OpName, 0, {target}, text)); }

void Writer::decorate(Id target, spv::Decoration decoration, const Words& values) {
    Instruction note{spv::OpDecorate, 0, 0, {target, decoration}};
    note.operands.insert(note.operands.end(), values.begin(), values.end());
    annotate(std::move(note));
}

Id Writer::file_id(const std::string& alias) {
    Id& id = files_[alias];
    if (id == 0) id = new_id();
    return id;
}

Id Writer::emit(spv::Op op, Id of_type, Words operands) {
    spend(8);
    if (operands.size() > limits::shader_parts)
        refuse(fmt::format("an instruction of more than {} parts", limits::shader_parts));
    if (body.line == nullptr || body.line->line != at->line || body.line->file != at->file)
        body.blocks.push_back(
            {spv::OpLine, 0, 0, {file_id(at->file), static_cast<std::uint32_t>(at->line), 0}});
    body.line = at;
    return body.blocks
        .emplace_back(Instruction{op, of_type, of_type != 0 ? new_id() : 0, std::move(operands)})
        .result;
}

Id Writer::emit_library(std::uint32_t function, Id of_type, Words operands) {
    operands.insert(operands.begin(), {library_, function});
    return emit(spv::OpExtInst, of_type, std::move(operands));
}

void Writer::start_block(Id label) {
    end_block(spv::OpBranch, {label});
    body.blocks.push_back({spv::OpLabel, 0, label});
    body.line = nullptr;
    body.open = true;
}

void Writer::end_block(spv::Op op, Words operands) {
    if (body.open) emit(op, 0, std::move(operands));
    body.open = false;
}

void Writer::when(Id condition, const std::function<void()>& then) {
    const Id inside = new_id();
    const Id after = new_id();
    emit(spv::OpSelectionMerge, 0, {after, spv::SelectionControlMaskNone});
    end_block(spv::OpBranchConditional, {condition, inside, after});
    start_block(inside);
    then();
    start_block(after);
}

void Writer::check_only(const std::function<void()>& translate) {
    const std::size_t size = body.blocks.size();
    const bool open = std::exchange(body.open, true);
    translate();
    body.blocks.resize(size);
    body.open = open;
    body.line = nullptr;
}

Words Writer::start_function(Id id, const Type& result, const Words& parameter_types) {
    if (parameter_types.size() > limits::shader_parameters)
        refuse(fmt::format("a function of more than {} parameters", limits::shader_parameters));
    Words signature = parameter_types;
    signature.insert(signature.begin(), type(result));
    body = {.open = true};
    body.heading.push_back({spv::OpFunction,
                            signature[0],
                            id,
                            {spv::FunctionControlMaskNone, declare(spv::OpTypeFunction, 0, signature)}});
    Words parameters;
    for (const Id parameter : parameter_types)
        parameters.push_back(
            body.heading.emplace_back(Instruction{spv::OpFunctionParameter, parameter, new_id()}).result);
    body.heading.push_back({spv::OpLabel, 0, new_id()});
    return parameters;
}

void Writer::end_function() {
    drop_unused_parts(body.blocks);
    for (auto* part : {&body.heading, &body.variables, &body.blocks}) {
        for (Instruction& in : *part) {
            if (in.op != spv::OpNop)
                (in.op == spv::OpName       ? names_
                 : in.op == spv::OpDecorate ? decorations_
                                            : functions_)
                    .push_back(std::move(in));
        }
    }
    functions_.push_back({spv::OpFunctionEnd});
    body = {};
}

compile::SpirvCode Writer::finish(Id entry) && {
    const bool pixel = model.stage == ShaderStage::pixel;
    if (pixel) require(spv::ExecutionModeOriginUpperLeft);
    const Id main_file = file_id(unit.sources.main().alias);
    constexpr std::uint32_t version_1_3 = 0x10300;
    compile::SpirvCode code(Words{spv::MagicNumber, version_1_3, 0, next_id_, 0});
    std::vector<Instruction>& out = code.globals;
    for (const spv::Capability capability : capabilities_)
        out.push_back({spv::OpCapability, 0, 0, {capability}});
    if (capabilities_.contains(spv::CapabilityShaderNonUniform) ||
        capabilities_.contains(spv::CapabilityRuntimeDescriptorArray))
        out.push_back(with_text(spv::OpExtension, 0, {}, "SPV_EXT_descriptor_indexing"));
    out.push_back(with_text(spv::OpExtInstImport, library_, {}, "GLSL.std.450"));
    out.push_back({spv::OpMemoryModel, 0, 0, {spv::AddressingModelLogical, spv::MemoryModelGLSL450}});
    out.push_back(with_text(spv::OpEntryPoint, 0,
                            {pixel ? spv::ExecutionModelFragment : spv::ExecutionModelVertex, entry},
                            "main"));
    out.back().operands.insert(out.back().operands.end(), interface_.begin(), interface_.end());
    for (const spv::ExecutionMode mode : modes_) out.push_back({spv::OpExecutionMode, 0, 0, {entry, mode}});
    for (const auto& [alias, id] : files_)
        out.push_back(with_text(spv::OpString, id, {}, unit.sources.with_names(alias)));
    out.push_back({spv::OpSource, 0, 0, {spv::SourceLanguageHLSL, model.direct3d9 ? 300U : 500U, main_file}});
    for (auto* section : {&names_, &decorations_, &globals_})
        std::ranges::move(*section, std::back_inserter(out));
    code.functions = std::move(functions_);
    return code;
}

}  // namespace gt::hlsl
