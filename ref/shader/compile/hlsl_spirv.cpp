#include <fmt/core.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "core/error.hpp"
#include "shader/compile/hlsl_meaning.hpp"

namespace gt::compile {
namespace {

/// Rewrites the functions of a module, one instruction at a time.
class Rewriter {
public:
    explicit Rewriter(SpirvCode& code) : code_(code), index_(code) {}

    void mend() {
        bool ours = false;
        std::set<Id> unnamed;
        for (Instruction in : std::exchange(code_.functions, {})) {
            if (in.op == spv::OpFunction) ours = index_.name(in.result).starts_with("gt_");
            if (ours) unnamed.insert(in.result);
            if (ours && in.op == spv::OpLine) continue;  // The caller's line stands.
            if (in.op == spv::OpFMod) in.op = spv::OpFRem;
            if (in.op == spv::OpSMod) in.op = spv::OpSRem;
            if (in.op >= spv::OpShiftRightLogical && in.op <= spv::OpShiftLeftLogical) {
                const Id type = index_[in.operands[1]].type;
                in.operands[1] = emit(spv::OpBitwiseAnd, type, {in.operands[1], constant(type, 31)});
            }
            if (in.op == spv::OpExtInst) mend_call(in);
            code_.functions.push_back(std::move(in));
        }
        std::erase_if(code_.globals, [&](const Instruction& in) {
            return in.op == spv::OpName && unnamed.contains(in.operands[0]);
        });
    }

    /// Each load of `variable` reads the built-in variable in its place.
    void read_built_in(Id variable, spv::BuiltIn kind) {
        const Id real = code_.declare(spv::OpTypeFloat, 0, {32});
        const Id type = kind == spv::BuiltInFragCoord ? code_.declare(spv::OpTypeVector, 0, {real, 4})
                                                      : code_.declare(spv::OpTypeBool, 0, {});
        remove_variable(code_, variable);
        const Id source = built_in(kind, type);
        for (Instruction in : std::exchange(code_.functions, {})) {
            if (in.op == spv::OpLoad && in.operands[0] == variable) {
                const Id value = emit(spv::OpLoad, type, {source});
                const std::size_t count = index_.scalars(in.type);
                if (in.type == type) {
                    in = {spv::OpCopyObject, in.type, in.result, {value}};
                } else if (kind == spv::BuiltInFrontFacing) {
                    in = {spv::OpSelect,
                          in.type,
                          in.result,
                          {value, constant(real, 1.0F), constant(real, -1.0F)}};
                } else {
                    in = {count == 1 ? spv::OpCompositeExtract : spv::OpVectorShuffle, in.type, in.result,
                          Words(count == 1 ? 1 : 2, value)};
                    for (std::uint32_t i = 0; i < count; ++i) in.operands.push_back(i);
                }
            }
            code_.functions.push_back(std::move(in));
        }
    }

private:
    Id emit(spv::Op op, Id type, Words operands) {
        code_.functions.push_back({op, type, code_.new_id(), std::move(operands)});
        return code_.functions.back().result;
    }

    /// In every component.
    template <class Number>
    Id constant(Id type, Number value) {
        if (index_[type].op != spv::OpTypeVector)
            return code_.declare(spv::OpConstant, type, {std::bit_cast<std::uint32_t>(value)});
        return code_.declare(spv::OpConstantComposite, type,
                             Words(index_[type].operands[1], constant(index_[type].operands[0], value)));
    }

    Id built_in(spv::BuiltIn kind, Id type) {
        for (const Instruction& in : code_.globals) {
            if (in.op == spv::OpDecorate && in.operands[1] == spv::DecorationBuiltIn &&
                in.operands[2] == kind)
                return in.operands[0];
        }
        const Id pointer = code_.declare(spv::OpTypePointer, 0, {spv::StorageClassInput, type});
        const Id variable = code_.new_id();
        code_.globals.push_back({spv::OpVariable, pointer, variable, {spv::StorageClassInput}});
        code_.decorate(variable, spv::DecorationBuiltIn, kind);
        std::ranges::find(code_.globals, spv::OpEntryPoint, &Instruction::op)->operands.push_back(variable);
        return variable;
    }

    /// A constant, or a vector made of one.
    std::optional<double> uniform_value(Id id) const {
        const Instruction& in = index_[id];
        const bool spread = in.op == spv::OpCompositeConstruct &&
                            std::ranges::count(in.operands, in.operands[0]) == std::ssize(in.operands);
        const std::vector<double> values = index_.values(spread ? in.operands[0] : id);
        if (values.empty() || std::ranges::count(values, values[0]) != std::ssize(values))
            return std::nullopt;
        return values[0];
    }

    bool are_in_order(Id low, Id high) const {
        const auto a = uniform_value(low);
        const auto b = uniform_value(high);
        return a && b && *a < *b;
    }

    void mend_call(Instruction& in) {
        const Words w = in.operands;
        const Instruction& type = index_[in.type];
        const Instruction& scalar = type.op == spv::OpTypeVector ? index_[type.operands[0]] : type;
        const bool integer = scalar.op == spv::OpTypeInt;
        const auto clamp_by = [&](std::uint32_t lower, std::uint32_t raise) {
            if (!are_in_order(w[3], w[4]))
                in.operands = {w[0], lower, emit(spv::OpExtInst, in.type, {w[0], raise, w[2], w[3]}), w[4]};
        };
        // SPIR-V leaves clamp and smoothstep undefined for limits out of order, where HLSL has its formulas.
        if (w[1] == GLSLstd450NClamp) clamp_by(GLSLstd450NMin, GLSLstd450NMax);
        if (w[1] == GLSLstd450SClamp) clamp_by(GLSLstd450SMin, GLSLstd450SMax);
        if (w[1] == GLSLstd450UClamp) clamp_by(GLSLstd450UMin, GLSLstd450UMax);
        if (w[1] == GLSLstd450SmoothStep && !are_in_order(w[2], w[3]) && scalar.operands[0] == 32) {
            const Id along = emit(spv::OpFSub, in.type, {w[4], w[2]});
            const Id width = emit(spv::OpFSub, in.type, {w[3], w[2]});
            in.operands = {w[0], w[1], constant(in.type, 0.0F), constant(in.type, 1.0F),
                           emit(spv::OpFDiv, in.type, {along, width})};
        }
        if (w[1] == GLSLstd450Round) in.operands[1] = GLSLstd450RoundEven;
        if (w[1] == GLSLstd450Fma && integer)
            in = {spv::OpIAdd, in.type, in.result, {emit(spv::OpIMul, in.type, {w[2], w[3]}), w[4]}};
        if (w[1] == GLSLstd450SAbs && integer && scalar.operands[1] == 0)
            in = {spv::OpCopyObject, in.type, in.result, {w[2]}};
    }

    SpirvCode& code_;
    SpirvIndex index_;
};

}  // namespace

void mend_instructions(SpirvCode& code) { Rewriter(code).mend(); }

void connect_semantics(SpirvCode& code, ShaderStage stage, const std::string& file) {
    const SpirvIndex index(code);
    const auto make_built_in = [&](Id variable, spv::BuiltIn kind) {
        code.undecorate(variable, spv::DecorationLocation);
        code.decorate(variable, spv::DecorationBuiltIn, kind);
    };
    for (const Instruction& in : std::vector(code.globals)) {
        if (in.op != spv::OpVariable) continue;
        const std::string semantic = index.semantic(in.result);
        const bool input = in.operands[0] == spv::StorageClassInput;
        const bool output = in.operands[0] == spv::StorageClassOutput;
        const bool built_in = index.decoration(in.result, spv::DecorationBuiltIn).has_value();
        if (stage == ShaderStage::vertex) {
            if (output && semantic == "POSITION0") make_built_in(in.result, spv::BuiltInPosition);
        } else if (input && (semantic == "VPOS0" || semantic == "POSITION0" ||
                             (semantic == "SV_POSITION0" && index.scalars(index.pointee(in).result) != 4))) {
            Rewriter(code).read_built_in(in.result, spv::BuiltInFragCoord);
        } else if (input && semantic == "VFACE0") {
            Rewriter(code).read_built_in(in.result, spv::BuiltInFrontFacing);
        } else if (output && !built_in && semantic == "DEPTH0") {
            make_built_in(in.result, spv::BuiltInFragDepth);
        } else if (output && !built_in) {
            const std::string kind = semantic.substr(0, semantic.size() - 1);
            if (kind != "COLOR" && kind != "SV_TARGET") {
                throw InputError(fmt::format(
                    "{}: each output of a pixel stage needs the semantic COLORn or SV_Targetn, and {} has {}",
                    file, index.name(in.result) == "@entryPointOutput" ? "its result" : index.name(in.result),
                    semantic.empty() ? "none" : semantic));
            }
            code.decorate(in.result, spv::DecorationLocation,
                          static_cast<std::uint32_t>(semantic.back() - '0'));
        }
    }
}

void remove_variable(SpirvCode& code, Id variable) {
    std::erase_if(code.globals, [&](const Instruction& in) {
        const bool about = in.op == spv::OpName || in.op == spv::OpDecorate || in.op == spv::OpDecorateString;
        return in.result == variable || (about && in.operands[0] == variable);
    });
    std::erase_if(code.functions,
                  [&](const Instruction& in) { return in.op == spv::OpStore && in.operands[0] == variable; });
    Instruction& entry = *std::ranges::find(code.globals, spv::OpEntryPoint, &Instruction::op);
    Words& w = entry.operands;
    w.erase(std::remove(w.begin() + 3 + std::ssize(entry.text(2)) / 4, w.end(), variable), w.end());
}

}  // namespace gt::compile
