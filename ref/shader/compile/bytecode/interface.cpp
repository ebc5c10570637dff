#include "shader/compile/bytecode/interface.hpp"

#include <fmt/core.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <limits>
#include <utility>

namespace gt::bytecode {
namespace {

using compile::Id;
using compile::Instruction;
using compile::Words;

std::uint32_t number_at(std::string_view text, std::size_t at) {
    std::uint32_t number = 0;
    if (at < text.size()) std::from_chars(&text[at], text.data() + text.size(), number);
    return number;
}

struct Register {
    std::uint32_t slot = 0, space = 0;

    std::string name(std::string_view kind) const {
        return fmt::format("{}{}{}", kind, slot, space == 0 ? "" : fmt::format("_space{}", space));
    }
};

/// vkd3d names a variable "t3" or "cb0_2". From model 5.1 on the first number is an id, and the listing has
/// the register: "dcl_sampler s0[3:3], space=1".
Register register_named(const std::string& name, std::string_view listing) {
    const std::string prefix = ' ' + name.substr(0, name.find('_')) + '[';
    for (std::size_t at = listing.find(prefix); at != std::string_view::npos;
         at = listing.find(prefix, at + 1)) {
        const std::string_view rest = listing.substr(at, listing.find('\n', at) - at);
        if (const std::size_t space = rest.find("space="); space != std::string_view::npos)
            return {number_at(rest, prefix.size()), number_at(rest, space + 6)};
    }
    return {number_at(name, name.find_last_not_of("0123456789") + 1)};
}

class Restoration {
public:
    Restoration(const Records& records, compile::SpirvCode& code, compile::Stage& stage,
                CompiledShader& compiled)
        : records_(records),
          code_(code),
          index_(code),
          stage_(stage),
          compiled_(compiled),
          nine_(records.format == Records::Format::direct3d9) {}

    void run(std::string_view listing) {
        for (const Instruction& in : std::vector(code_.globals)) {
            const std::string name = index_.name(in.result);
            if (in.op != spv::OpVariable) continue;
            if (in.operands[0] == spv::StorageClassUniform && name.starts_with("cb")) {
                fill_buffer(in, register_named(name, listing));
            } else if (in.operands[0] == spv::StorageClassUniformConstant &&
                       (name.starts_with('t') || name.starts_with('s'))) {
                name_resource(in.result, name[0], register_named(name, listing));
            } else if (in.operands[0] == spv::StorageClassInput && is_clamped_colour(in.result)) {
                clamped_.push_back(in.result);
            }
        }
        rewrite_functions();
    }

private:
    Id real() { return code_.declare(spv::OpTypeFloat, 0, {32}); }
    Id whole(std::uint32_t value) {
        return code_.declare(spv::OpConstant, code_.declare(spv::OpTypeInt, 0, {32, 0}), {value});
    }
    Id pointer(spv::StorageClass storage, Id type) {
        return code_.declare(spv::OpTypePointer, 0, {storage, type});
    }

    Id real_constant(Id type, float value) {
        const Id scalar = code_.declare(spv::OpConstant, real(), {std::bit_cast<std::uint32_t>(value)});
        if (index_[type].op != spv::OpTypeVector) return scalar;
        return code_.declare(spv::OpConstantComposite, type, Words(index_[type].operands[1], scalar));
    }

    Id emit(std::vector<Instruction>& to, spv::Op op, Id type, Words operands) {
        return to.emplace_back(Instruction{op, type, code_.new_id(), std::move(operands)}).result;
    }

    Id library() {
        const auto found = std::ranges::find(code_.globals, spv::OpExtInstImport, &Instruction::op);
        if (found != code_.globals.end()) return found->result;
        Instruction import{.op = spv::OpExtInstImport, .result = code_.new_id()};
        import.set_text(0, "GLSL.std.450");
        return code_.globals
            .insert(std::ranges::find(code_.globals, spv::OpMemoryModel, &Instruction::op), import)
            ->result;
    }

    void set_name(Id id, const std::string& name) {
        Instruction naming{.op = spv::OpName, .operands = {id}};
        naming.set_text(1, name);
        code_.globals.insert(std::ranges::find(code_.globals, spv::OpName, &Instruction::op), naming);
        std::erase_if(code_.globals, [&](const Instruction& in) {
            return in.op == spv::OpName && in.operands[0] == id && in.operands != naming.operands;
        });
    }

    void name_resource(Id variable, char kind, const Register& place) {
        std::string name = place.name(std::string(1, kind));
        for (const Resource& resource : records_.resources) {
            if (resource.kind != kind || resource.space != place.space ||
                place.slot - resource.slot >= resource.count)
                continue;
            name = resource.count > 1 ? fmt::format("{}[{}]", resource.name, place.slot - resource.slot)
                                      : resource.name;
            compiled_.placements[resource.name] =
                Register{resource.slot, resource.space}.name(std::string(1, kind));
        }
        set_name(variable, name);
    }

    /// A flag is a number here, and a matrix that SPIR-V has no type for is an array of rows.
    std::pair<Id, Id> scalar_and_type(const Constant& constant) {
        const bool is_real = constant.type == ScalarType::real;
        const Id scalar =
            is_real ? real()
                    : code_.declare(spv::OpTypeInt, 0, {32, constant.type == ScalarType::natural ? 0U : 1U});
        const auto rows = static_cast<std::uint32_t>(constant.rows);
        Id type =
            constant.columns == 1
                ? scalar
                : code_.declare(spv::OpTypeVector, 0, {scalar, static_cast<std::uint32_t>(constant.columns)});
        if (rows > 1) {
            type = is_real && constant.columns > 1 ? code_.declare(spv::OpTypeMatrix, 0, {type, rows})
                                                   : code_.declare(spv::OpTypeArray, 0, {type, whole(rows)});
        }
        if (constant.elements > 0)
            type = code_.declare(spv::OpTypeArray, 0,
                                 {type, whole(static_cast<std::uint32_t>(constant.elements))});
        return {scalar, type};
    }

    /// Direct3D 9's integer registers hold a loop's count, start and step; it has all other numbers as
    /// floats.
    void copy_constant(const Constant& constant, Id buffer, std::size_t words) {
        const auto [scalar, type] = scalar_and_type(constant);
        Id& variable = uniforms_[constant.name];
        if (variable == 0) {
            const Id of = pointer(spv::StorageClassUniformConstant, type);
            variable = emit(code_.globals, spv::OpVariable, of, {spv::StorageClassUniformConstant});
            set_name(variable, constant.name);
            if (!constant.initial.empty()) stage_.initial[constant.name] = constant.initial;
        }
        compiled_.placements[constant.name] +=
            fmt::format("buffer {}, word {}; ", constant.buffer, constant.cells.at(0));
        const auto store = [&](std::int64_t cell, Id value) {
            const auto word = static_cast<std::uint32_t>(cell);
            const Id to = emit(prologue_, spv::OpAccessChain, pointer(spv::StorageClassPrivate, real()),
                               {buffer, whole(0), whole(word / 4), whole(word % 4)});
            prologue_.push_back({.op = spv::OpStore, .operands = {to, value}});
        };
        const auto columns = static_cast<std::uint32_t>(constant.columns);
        const auto each = static_cast<std::uint32_t>(constant.rows) * columns;
        for (std::uint32_t i = 0; constant.used && i < constant.cells.size(); ++i) {
            const std::int64_t cell = constant.cells[i];
            if (cell < 0 || static_cast<std::size_t>(cell) >= words) continue;
            Words path{variable};
            if (constant.elements > 0) path.push_back(whole(i / each));
            if (constant.rows > 1) path.push_back(whole(i % each / columns));
            if (columns > 1) path.push_back(whole(i % columns));
            const Id from = path.size() == 1 ? variable
                                             : emit(prologue_, spv::OpAccessChain,
                                                    pointer(spv::StorageClassUniformConstant, scalar), path);
            const Id value = emit(prologue_, spv::OpLoad, scalar, {from});
            const bool loops = nine_ && constant.buffer == 1;
            store(cell, scalar == real()
                            ? value
                            : emit(prologue_, nine_ && !loops ? spv::OpConvertSToF : spv::OpBitcast, real(),
                                   {value}));
            if (loops && columns == 1) store(cell + 2, emit(prologue_, spv::OpBitcast, real(), {whole(1)}));
        }
    }

    /// The buffer becomes a variable of the shader's own, which is filled from the uniforms on entry.
    void fill_buffer(const Instruction& variable, const Register& place) {
        const Id block = index_.pointee(variable).result;
        const std::size_t words = index_.scalars(block);
        code_.undecorate(variable.result, spv::DecorationBinding);
        code_.undecorate(variable.result, spv::DecorationDescriptorSet);
        code_.undecorate(block, spv::DecorationBlock);
        std::erase_if(code_.globals, [&](const Instruction& in) { return in.result == variable.result; });
        const Id zero = code_.declare(spv::OpConstantNull, block, {});
        const Id type = pointer(spv::StorageClassPrivate, block);
        code_.globals.push_back({spv::OpVariable, type, variable.result, {spv::StorageClassPrivate, zero}});
        set_name(variable.result, "@registers");  // Traces leave out such names.
        private_.insert(variable.result);

        bool named = false;
        for (const Constant& constant : records_.constants) {
            if (constant.buffer != place.slot || constant.space != place.space) continue;
            copy_constant(constant, variable.result, words);
            named = true;
        }
        if (named) return;
        Constant registers{.name = nine_ ? std::array{"c", "i", "b"}.at(place.slot % 3) : place.name("cb"),
                           .type = nine_ && place.slot > 0 ? ScalarType::integer : ScalarType::real,
                           .columns = 4,
                           .elements = static_cast<int>(words / 4),
                           .buffer = place.slot};
        for (std::size_t i = 0; i < words; ++i) registers.cells.push_back(static_cast<std::int64_t>(i));
        copy_constant(registers, variable.result, words);
    }

    /// Below ps_3_0 ("Input Color Register").
    bool is_clamped_colour(Id input) const {
        const auto location = index_.decoration(input, spv::DecorationLocation);
        return nine_ && records_.stage == ShaderStage::pixel && records_.profile[3] < '3' && location >= 8U &&
               location <= 9U;
    }

    /// "rsq - ps" and "log - ps" take their argument's size, and the logarithm of 0 is the least float.
    void add_with_direct3d9_meaning(Instruction in, std::vector<Instruction>& to) {
        const bool colour = in.op == spv::OpLoad && std::ranges::count(clamped_, in.operands[0]) > 0;
        const std::uint32_t function = in.op == spv::OpExtInst ? in.operands[1] : 0;
        if (function == GLSLstd450InverseSqrt || function == GLSLstd450Log2)
            in.operands[2] = emit(to, spv::OpExtInst, in.type, {library(), GLSLstd450FAbs, in.operands[2]});
        if (!colour && function != GLSLstd450Log2) return to.push_back(std::move(in));
        const Id raw = emit(to, in.op, in.type, in.operands);
        in.op = spv::OpExtInst;
        in.operands = colour ? Words{library(), GLSLstd450FClamp, raw, real_constant(in.type, 0),
                                     real_constant(in.type, 1)}
                             : Words{library(), GLSLstd450FMax, raw,
                                     real_constant(in.type, std::numeric_limits<float>::lowest())};
        to.push_back(std::move(in));
    }

    void rewrite_functions() {
        const Id entry = std::ranges::find(code_.globals, spv::OpEntryPoint, &Instruction::op)->operands[1];
        std::vector<Instruction> rewritten;
        bool at_entry = false;
        for (Instruction& in : code_.functions) {
            const bool heading = in.op == spv::OpLine || in.op == spv::OpLabel || in.op == spv::OpVariable;
            if (!heading && std::exchange(at_entry, in.op == spv::OpFunction && in.result == entry))
                rewritten.insert(rewritten.end(), prologue_.begin(), prologue_.end());
            if (in.op == spv::OpAccessChain || in.op == spv::OpInBoundsAccessChain) {
                if (private_.contains(in.operands[0])) {
                    in.type = pointer(spv::StorageClassPrivate, index_[in.type].operands[1]);
                    private_.insert(in.result);
                }
                if (std::ranges::count(clamped_, in.operands[0]) > 0) clamped_.push_back(in.result);
            }
            if (in.op == spv::OpCopyMemory && std::ranges::count(clamped_, in.operands[1]) > 0) {
                const Id value = code_.new_id();
                add_with_direct3d9_meaning(
                    {spv::OpLoad, index_.pointee(index_[in.operands[1]]).result, value, {in.operands[1]}},
                    rewritten);
                in = {.op = spv::OpStore, .operands = {in.operands[0], value}};
            }
            nine_ ? add_with_direct3d9_meaning(std::move(in), rewritten) : rewritten.push_back(std::move(in));
        }
        code_.functions = std::move(rewritten);
    }

    const Records& records_;
    compile::SpirvCode& code_;
    const compile::SpirvIndex index_;  // Of the code as vkd3d made it.
    compile::Stage& stage_;
    CompiledShader& compiled_;
    bool nine_;
    std::map<std::string, Id> uniforms_;
    std::vector<Instruction> prologue_;
    std::set<Id> private_;     // Pointers into what were buffers.
    std::vector<Id> clamped_;  // And into colour inputs.
};

}  // namespace

void restore_interface(const Records& records, std::string_view listing, compile::SpirvCode& code,
                       compile::Stage& stage, CompiledShader& compiled) {
    Restoration(records, code, stage, compiled).run(listing);
}

void name_varyings(const Records& records, const compile::SpirvCode& code, ShaderModule& module) {
    const compile::SpirvIndex index(code);
    for (const bool input : {true, false}) {
        std::vector<VaryingDeclaration>& declared = input ? module.inputs : module.outputs;
        for (VaryingDeclaration whole : std::exchange(declared, {})) {
            const int location = whole.location;
            if (input || module.stage == ShaderStage::vertex) whole.location = -1;
            const std::uint32_t start =
                index.decoration(whole.span.variable, spv::DecorationComponent).value_or(0) & 3U;
            const std::size_t before = declared.size();
            for (const Varying& known : input ? records.inputs : records.outputs) {
                const std::uint32_t mask = known.mask >> start & ((1U << whole.span.count) - 1);
                if (std::cmp_not_equal(known.location, location) || mask == 0) continue;
                VaryingDeclaration& part = declared.emplace_back(whole);
                part.name = part.semantic = known.semantic;
                part.span.first += std::countr_zero(mask);
                part.span.count = std::bit_width(mask) - std::countr_zero(mask);
            }
            if (declared.size() == before) declared.push_back(whole);
        }
    }
}

}  // namespace gt::bytecode
