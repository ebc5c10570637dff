#pragma once

#include <functional>
#include <unordered_map>

#include "shader/compile/hlsl/samplers.hpp"
#include "shader/compile/hlsl/syntax.hpp"
#include "shader/compile/spirv_code.hpp"

namespace gt::hlsl {

using compile::Id;
using compile::Words;

/// What a stage is compiled for.
struct Model {
    ShaderStage stage = ShaderStage::pixel;
    bool direct3d9 = false;       // Shader models 1 to 3.
    bool clamps_colours = false;  // Those below 3.
    bool position_is_varying =
        false;            // POSITION is a name like any other, and only SV_Position is the position.
    bool strict = false;  // What Microsoft's compiler rejects is an error, even if its meaning is plain.
};

/// Writes one module of SPIR-V, with the line of each instruction.
class Writer {
public:
    /// One function's instructions. Those about a result, such as its name, stand beside it until the end.
    struct Body {
        std::vector<compile::Instruction> heading, variables, blocks;
        const Token* line = nullptr;  // Of the last OpLine.
        bool open = false;            // Its last block has not ended.
    };

    Writer(const Unit& given_unit, const Model& given_model, SamplerShapes& shapes);

    const Unit& unit;
    const Model model;
    SamplerShapes& samplers;
    Types types;
    Body body;
    const Token* at;  // What is being translated, for lines and messages.

    /// Where a constant is declared, every function of constants is worked out, and an infinite result is
    /// kept.
    bool folds_all = false;
    bool reads_initialisers = false;  // In place of the uniforms, where only a constant will do.

    [[noreturn]] void fail(std::string_view cause) const { unit.fail(*at, cause); }
    [[noreturn]] void refuse(std::string_view what) const { unit.refuse(*at, what); }
    void tolerate(std::string_view cause) const;
    void join_samplers(const Type& a, const Type& b);
    void need_pixel_stage(std::string_view what) const;

    /// Counts work, and refuses a shader that would take too much.
    void spend(std::size_t scalars);

    Id new_id() { return next_id_++; }
    Id type(const Type& of);
    Id type(Base base, std::size_t size = 1) { return type(types.vector(base, size)); }
    Id image_type(Shape shape, bool arrayed, Base base, bool depth = false);
    Id pointer_type(spv::StorageClass storage, const Type& to) {
        return declare(spv::OpTypePointer, 0, {storage, type(to)});
    }
    Id constant(Base base, double value);

    /// A type or a constant, which is added if there is none like it.
    Id declare(spv::Op op, Id of_type, const Words& operands);

    Id variable(const Type& held, spv::StorageClass storage, std::string_view text, Id initial = 0);
    void name(Id target, std::string_view text);
    void decorate(Id target, spv::Decoration decoration, const Words& values = {});
    void require(spv::Capability capability) { capabilities_.insert(capability); }
    void require(spv::ExecutionMode mode) { modes_.insert(mode); }

    /// Gives the result, if there is a type.
    Id emit(spv::Op op, Id of_type, Words operands);
    Id emit_library(std::uint32_t function, Id of_type, Words operands);

    void start_block(Id label);

    /// Does nothing if the block has ended.
    void end_block(spv::Op op, Words operands = {});

    /// `then` runs where `condition` holds.
    void when(Id condition, const std::function<void()>& then);

    /// Keeps none of the instructions that `translate` writes.
    void check_only(const std::function<void()>& translate);

    /// Starts `body` afresh, and gives the ids of the parameters.
    Words start_function(Id id, const Type& result, const Words& parameter_types);
    void end_function();

    compile::SpirvCode finish(Id entry) &&;

private:
    Id make_type(const Type& of);
    std::pair<std::uint32_t, std::uint32_t> lay_out(const Type& of);
    void lay_out_member(Id structure, std::uint32_t index, const Type& member, std::uint32_t offset);
    void annotate(compile::Instruction note);
    Id file_id(const std::string& alias);

    Id next_id_ = 1;
    Id library_ = new_id();
    std::size_t spent_ = 0;
    std::set<spv::Capability> capabilities_{spv::CapabilityShader};
    std::set<spv::ExecutionMode> modes_;
    std::map<std::string, Id> files_;
    std::vector<compile::Instruction> names_, decorations_, globals_, functions_;
    Words interface_;
    Id last_global_ = 0;
    std::unordered_map<const Type*, Id> type_ids_;
    std::map<Id, std::pair<std::uint32_t, std::uint32_t>> layouts_;
    std::map<std::tuple<spv::Op, Id, Words>, Id> declared_;
};

}  // namespace gt::hlsl
