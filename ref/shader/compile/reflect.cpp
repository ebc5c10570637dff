#include "shader/compile/reflect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "core/error.hpp"
#include "scene/api_rules.hpp"

namespace gt::compile {
namespace {

/// Indices of members and elements, from a variable inwards.
using Path = std::vector<std::int64_t>;
constexpr std::int64_t any_index = -1;

/// For each global variable, the parts of it that the entry point's code reads or writes.
std::map<Id, std::set<Path>> find_uses(const SpirvCode& code, const SpirvIndex& index) {
    std::map<Id, std::size_t> starts;
    for (std::size_t i = 0; i < code.functions.size(); ++i) {
        if (code.functions[i].op == spv::OpFunction) starts[code.functions[i].result] = i;
    }
    std::map<Id, std::pair<Id, Path>> pointers;
    Words pending;
    for (const Instruction& in : code.globals) {
        if (in.op == spv::OpVariable) pointers[in.result] = {in.result, {}};
        if (in.op == spv::OpEntryPoint) pending.push_back(in.operands[1]);
    }
    std::map<Id, std::set<Path>> uses;
    const auto use = [&](const Instruction& in, std::size_t from, std::size_t to) {
        for (std::size_t i = from; i < std::min(to, in.operands.size()); ++i) {
            const auto pointer = pointers.find(in.operands[i]);
            if (pointer != pointers.end()) uses[pointer->second.first].insert(pointer->second.second);
        }
    };
    while (!pending.empty()) {
        const auto start = starts.extract(pending.back());
        pending.pop_back();
        if (start.empty()) continue;
        for (std::size_t i = start.mapped(); code.functions[i].op != spv::OpFunctionEnd; ++i) {
            const Instruction& in = code.functions[i];
            const bool chain = in.op == spv::OpAccessChain || in.op == spv::OpInBoundsAccessChain;
            if (chain && pointers.contains(in.operands[0])) {
                auto& pointer = pointers[in.result] = pointers[in.operands[0]];
                for (const Id step : std::span(in.operands).subspan(1)) {
                    pointer.second.push_back(index[step].op == spv::OpConstant ? index[step].operands[0]
                                                                               : any_index);
                }
            }
            if (in.op == spv::OpFunctionCall) pending.push_back(in.operands[0]);
            if (in.op == spv::OpLoad || in.op == spv::OpArrayLength || in.op == spv::OpCopyObject)
                use(in, 0, 1);
            if (in.op == spv::OpStore || in.op == spv::OpCopyMemory) use(in, 0, 2);
            if (in.op == spv::OpFunctionCall) use(in, 1, in.operands.size());
            if (in.op == spv::OpExtInst) use(in, 2, in.operands.size());
        }
    }
    return uses;
}

/// 0 if `text` does not start with one.
int leading_number(std::string_view text) {
    int number = 0;
    text = text.substr(0, 6);
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number;
}

std::string later_semantic(const std::string& semantic, int steps) {
    if (semantic.empty()) return semantic;
    const std::size_t digits = semantic.find_last_not_of("0123456789") + 1;
    return fmt::format("{}{}", semantic.substr(0, digits), leading_number(semantic.substr(digits)) + steps);
}

/// A part of a variable.
struct Part {
    Id variable = 0;
    Id type = 0;
    std::string name;
    Path path;
    std::size_t first = 0;
};

class Reflection {
public:
    Reflection(const SpirvCode& code, const std::string& file, Stage& stage)
        : index_(code), uses_(find_uses(code, index_)), file_(file), stage_(stage), module_(stage.module) {
        for (const Instruction& in : code.globals) {
            if (in.op == spv::OpVariable) add_variable(in);
            if (const auto id = index_.decoration(in.result, spv::DecorationSpecId)) {
                add_numbers({in.result, in.type, named(in.result, fmt::format("constant{}", *id))},
                            index_.values(in.result));
                module_.uniforms.back().used = true;
            }
        }
        // Members of two blocks may share a name.
        std::map<std::string, int> counts;
        for (const UniformDeclaration& uniform : module_.uniforms) ++counts[uniform.name];
        for (UniformDeclaration& uniform : module_.uniforms) {
            if (counts[uniform.name] > 1) uniform.name = name_of(uniform.span.variable) + "." + uniform.name;
        }
    }

private:
    std::string named(Id id, const std::string& otherwise) const {
        const std::string name = index_.name(id);
        return name.empty() ? otherwise : name;
    }

    std::string name_of(Id variable) const {
        const auto number = [&](spv::Decoration kind) {
            return index_.decoration(variable, kind).value_or(0);
        };
        if (index_.decoration(variable, spv::DecorationBinding)) {
            return named(variable, fmt::format("set{}_binding{}", number(spv::DecorationDescriptorSet),
                                               number(spv::DecorationBinding)));
        }
        if (!index_.decoration(variable, spv::DecorationLocation))
            return named(variable, fmt::format("id{}", variable));
        return named(variable, fmt::format("location{}", number(spv::DecorationLocation)));
    }

    bool is_used(const Part& part) const {
        const auto found = uses_.find(part.variable);
        return found != uses_.end() && std::ranges::any_of(found->second, [&](const Path& use) {
                   const auto [in_use, in_part] = std::ranges::mismatch(
                       use, part.path, [](auto a, auto b) { return a == b || a == any_index; });
                   return in_use == use.end() || in_part == part.path.end();
               });
    }

    /// The members, elements or columns of a part.
    std::vector<Part> parts_of(const Part& whole) {
        const Instruction& type = index_[whole.type];
        const bool members = type.op == spv::OpTypeStruct;
        const std::size_t count = members                       ? type.operands.size()
                                  : type.op == spv::OpTypeArray ? index_.length(type)
                                                                : type.operands[1];
        parts_ += count;
        if (parts_ > 4 * limits::shader_declarations || whole.path.size() > limits::shader_nesting) {
            throw InputError(fmt::format("{}: {:.100} takes the shader past {} uniforms, textures and inputs",
                                         file_, whole.name, limits::shader_declarations));
        }
        std::vector<Part> parts(count, whole);
        std::size_t first = whole.first;
        for (std::size_t i = 0; i < count; ++i) {
            Part& part = parts[i];
            part.type = type.operands[members ? i : 0];
            part.path.push_back(static_cast<std::int64_t>(i));
            part.first = std::exchange(first, first + index_.scalars(part.type));
            const std::string member = index_.name(whole.type, static_cast<int>(i));
            if (members && !part.name.empty()) part.name += '.';
            part.name += !members         ? fmt::format("[{}]", i)
                         : member.empty() ? fmt::format("member{}", i)
                                          : member;
        }
        return parts;
    }

    const Instruction& without_arrays(Id id) const {
        while (index_[id].op == spv::OpTypeArray || index_[id].op == spv::OpTypeRuntimeArray)
            id = index_[id].operands[0];
        return index_[id];
    }

    ScalarType scalar_type(Id id) const {
        const Instruction* type = &without_arrays(id);
        while (type->op == spv::OpTypeVector || type->op == spv::OpTypeMatrix)
            type = &index_[type->operands[0]];
        if (type->op == spv::OpTypeInt)
            return type->operands[1] != 0 ? ScalarType::integer : ScalarType::natural;
        return type->op == spv::OpTypeBool ? ScalarType::flag : ScalarType::real;
    }

    void add_variable(const Instruction& variable) {
        const Instruction& type = index_.pointee(variable);
        Part whole{variable.result, type.result, name_of(variable.result)};
        const auto storage = variable.operands[0];
        if (storage == spv::StorageClassPrivate) return;
        if (index_.scalars(type.result) > limits::shader_scalars) {
            throw InputError(
                fmt::format("{}: {} holds more than {} numbers", file_, whole.name, limits::shader_scalars));
        }
        const bool block = index_.decoration(type.result, spv::DecorationBlock) ||
                           index_.decoration(type.result, spv::DecorationBufferBlock);
        const bool named_members = block && !index_.name(type.result, 0).empty();
        if (storage == spv::StorageClassInput || storage == spv::StorageClassOutput) {
            if (index_.decoration(variable.result, spv::DecorationBuiltIn)) return;
            if (named_members) whole.name.clear();
            // glslang makes a variable of each element of an array in a struct, all with the array's
            // semantic.
            const int element =
                whole.name.ends_with(']') ? leading_number(whole.name.substr(whole.name.rfind('[') + 1)) : 0;
            VaryingDeclaration next{.semantic = later_semantic(index_.semantic(variable.result), element)};
            decorate(next, variable.result, SpirvIndex::whole);
            add_varyings(whole, next, storage == spv::StorageClassInput ? module_.inputs : module_.outputs);
            return;
        }
        if (named_members) {
            stage_.blocks.insert({whole.name, index_.name(type.result)});
            // HLSL's StructuredBuffer is a block around one member, "@data".
            if (index_.name(type.result, 0) != "@data") whole.name.clear();
        }
        add_uniforms(whole, variable.operands.size() > 1 ? index_.values(variable.operands[1])
                                                         : std::vector<double>{});
    }

    void add_uniforms(Part part, std::span<const double> initial) {
        if (part.name.ends_with(".@data")) part.name.resize(part.name.rfind('.'));
        if (const auto own = stage_.initial.find(part.name); own != stage_.initial.end())
            initial = own->second;
        const Instruction& type = index_[part.type];
        const spv::Op element = without_arrays(part.type).op;
        const bool opaque = element == spv::OpTypeImage || element == spv::OpTypeSampledImage ||
                            element == spv::OpTypeSampler;
        const Instruction& image = type.op == spv::OpTypeSampledImage ? index_[type.operands[0]] : type;
        if (image.op == spv::OpTypeImage && image.operands[1] == spv::DimBuffer) {
            // A texel buffer is a list of texels, as long as what is bound.
            module_.uniforms.push_back(
                {part.name, {part.variable, 0, 0}, scalar_type(image.operands[0]), 1, 4, 0, is_used(part)});
        } else if (opaque) {
            add_texture(part);
        } else if (element == spv::OpTypeStruct && type.op != spv::OpTypeRuntimeArray) {
            for (const Part& inner : parts_of(part)) {
                const std::size_t skipped = inner.first - part.first;
                const std::size_t count = index_.scalars(inner.type);
                add_uniforms(inner, skipped + count <= initial.size() ? initial.subspan(skipped, count)
                                                                      : initial.first(0));
            }
        } else if (index_.scalars(without_arrays(part.type).result) > 0) {
            add_numbers(part, initial);
        }
    }

    void add_numbers(const Part& part, std::span<const double> initial) {
        const Instruction& element = without_arrays(part.type);
        const auto each = static_cast<int>(index_.scalars(element.result));
        UniformDeclaration uniform{
            .name = part.name,
            .span = {part.variable, part.first, index_.scalars(part.type)},
            .type = scalar_type(part.type),
            .columns = each,
            .elements = static_cast<int>(index_.scalars(part.type)) / std::max(each, 1),
            .used = is_used(part)};
        if (initial.size() == uniform.span.count) uniform.initial.assign(initial.begin(), initial.end());
        if (element.op == spv::OpTypeMatrix) {
            uniform.columns = static_cast<int>(element.operands[1]);
            uniform.rows = each / uniform.columns;
            if (rules_of(module_.api).matrices_by_rows) std::swap(uniform.rows, uniform.columns);
        }
        module_.uniforms.push_back(std::move(uniform));
    }

    void add_texture(const Part& part) {
        TextureDeclaration texture{.name = part.name, .variable = part.variable, .used = is_used(part)};
        const Instruction& type = index_[part.type];
        if (type.op == spv::OpTypeArray)
            texture.elements = static_cast<int>(std::min(index_.length(type), limits::shader_declarations));
        if (type.op == spv::OpTypeRuntimeArray) texture.elements = 1;  // Until a scene gives it a length.
        const Instruction& element = without_arrays(part.type);
        if (texture.used && &element != &type &&
            (texture.elements == 0 || type.operands[0] != element.result)) {
            throw InputError(fmt::format("{}: {} must be an array of one dimension", file_, part.name));
        }
        if (element.op == spv::OpTypeSampler) {
            module_.samplers.push_back(std::move(texture));
            return;
        }
        const Words& image =
            (element.op == spv::OpTypeImage ? element : index_[element.operands[0]]).operands;
        const bool arrayed = image[3] != 0;
        texture.type = scalar_type(image[0]);
        texture.shape = arrayed ? TextureShape::array : TextureShape::flat;
        if (image[1] == spv::Dim3D) texture.shape = TextureShape::volume;
        if (image[1] == spv::DimCube) texture.shape = arrayed ? TextureShape::cube_array : TextureShape::cube;
        module_.textures.push_back(std::move(texture));
    }

    void decorate(VaryingDeclaration& varying, Id id, int member) const {
        if (const auto location = index_.decoration(id, spv::DecorationLocation, member)) {
            varying.location =
                static_cast<int>(std::min<std::size_t>(*location, limits::shader_declarations));
        }
        if (index_.decoration(id, spv::DecorationFlat, member)) varying.interpolation = Interpolation::flat;
        if (index_.decoration(id, spv::DecorationNoPerspective, member))
            varying.interpolation = Interpolation::screen;
    }

    /// One declaration for each vector. `next` counts locations and semantics on.
    void add_varyings(const Part& part, VaryingDeclaration& next, std::vector<VaryingDeclaration>& all) {
        const spv::Op op = index_[part.type].op;
        if (op == spv::OpTypeStruct || op == spv::OpTypeArray || op == spv::OpTypeMatrix) {
            const Interpolation outer = next.interpolation;
            for (const Part& inner : parts_of(part)) {
                const auto member = static_cast<int>(inner.path.back());
                if (index_.decoration(part.type, spv::DecorationBuiltIn, member)) continue;
                next.interpolation = outer;
                decorate(next, part.type, member);
                add_varyings(inner, next, all);
            }
            return;
        }
        next.name = part.name;
        next.span = {part.variable, part.first, index_.scalars(part.type)};
        next.type = scalar_type(part.type);
        next.used = is_used(part);
        all.push_back(next);
        if (next.location >= 0) ++next.location;
        next.semantic = later_semantic(next.semantic, 1);
    }

    SpirvIndex index_;
    std::map<Id, std::set<Path>> uses_;
    const std::string& file_;
    Stage& stage_;
    ShaderModule& module_;
    std::size_t parts_ = 0;
};

/// "FILE:LINE" of the instruction that is so many from the start.
std::optional<std::string> place_of(const SpirvCode& code, std::size_t instruction) {
    for (std::size_t i =
             std::min(instruction - std::min(instruction, code.globals.size()), code.functions.size());
         i-- > 0;) {
        const Instruction& in = code.functions[i];
        if (in.op == spv::OpLine)
            return fmt::format("{}:{}", SpirvIndex(code)[in.operands[0]].text(0), in.operands[1]);
    }
    return std::nullopt;
}

/// OpenGL's GLSL has loose flags, and built-in and other members in one gl_PerVertex. SPIR-V has neither.
Words without_opengl_liberties(SpirvCode code) {
    for (Instruction& in : code.globals) {
        const bool stored = in.op == spv::OpVariable || in.op == spv::OpTypePointer;
        if (stored && in.operands[0] == spv::StorageClassUniformConstant)
            in.operands[0] = spv::StorageClassPrivate;
        if (in.op == spv::OpMemberDecorate && in.operands[2] == spv::DecorationBuiltIn) in = {};
        if (in.op == spv::OpDecorate &&
            (in.operands[1] == spv::DecorationLocation || in.operands[1] == spv::DecorationBinding ||
             in.operands[1] == spv::DecorationDescriptorSet))
            in = {};
    }
    return code.words();
}

/// Each function as one block. glslang's faults are in its types, and the validator's time grows with the
/// cube of a chain of branches.
SpirvCode without_flow(SpirvCode code) {
    std::erase_if(code.globals,
                  [](const Instruction& in) { return in.op == spv::OpName; });  // Some are labels'.
    std::vector<Instruction> straight;
    bool started = false;
    for (Instruction& in : code.functions) {
        if (in.op == spv::OpFunctionEnd && std::exchange(started, false))
            straight.push_back({spv::OpUnreachable});
        if (in.op == spv::OpPhi) in = {spv::OpUndef, in.type, in.result};
        const bool steers =
            (in.op >= spv::OpLoopMerge && in.op <= spv::OpUnreachable) || in.op == spv::OpTerminateInvocation;
        if (!steers || (in.op == spv::OpLabel && !std::exchange(started, true)))
            straight.push_back(std::move(in));
    }
    code.functions = std::move(straight);
    return code;
}

}  // namespace

std::string fault_in_module(const ShaderModule& module) {
    return fault_in(without_opengl_liberties(SpirvCode(module.spirv)));
}

void describe(const SpirvCode& code, const std::string& file, Stage& stage) {
    stage.module.spirv = code.words();
    const Reflection reflection(code, file, stage);
}

void reflect(const SpirvCode& code, const std::string& file, Stage& stage) {
    const SpirvCode straight = without_flow(code);
    const Words checked =
        stage.module.api == Api::opengl ? without_opengl_liberties(straight) : straight.words();
    std::size_t instruction = 0;
    if (const std::string fault = fault_in(checked, &instruction); !fault.empty()) {
        throw InputError(
            fmt::format("{}: we cannot evaluate this, since glslang makes invalid SPIR-V of it: {}",
                        place_of(SpirvCode(checked), instruction).value_or(file), fault));
    }
    describe(code, file, stage);
}

}  // namespace gt::compile
