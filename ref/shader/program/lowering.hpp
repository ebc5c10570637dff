#pragma once

#include <functional>
#include <optional>
#include <span>
#include <unordered_map>

#include "scene/api_rules.hpp"
#include "shader/program/formulas.hpp"
#include "shader/program/lower.hpp"
#include "shader/program/spirv.hpp"
#include "shader/program/state.hpp"

/// Runs a module's SPIR-V on registers in place of numbers, and so writes its flat program.
/// Each family of instructions has a file: lower_flow.cpp, lower_memory.cpp and so on.
namespace gt::shader {

struct Type {
    spv::Op kind = spv::OpTypeVoid;
    std::size_t scalars = 0;  // A texture or sampler has two: the number of each, or -1.
    Id element = 0;           // Of a vector, matrix, array or pointer; the image of a sampled image.
    std::size_t length = 0;
    std::vector<Id> members;
    std::vector<std::size_t> starts;  // Of each member.
    unsigned bits = 32;               // Of each number.
    ScalarType scalar = ScalarType::real;
    spv::Dim dimensions = spv::Dim2D;
    bool arrayed = false;
    bool opaque = false;  // It is or holds a texture or sampler.
    std::string refused;  // What it is, if we do not evaluate it.
};

struct Pointer {
    struct Index {
        Register value;
        std::size_t stride, count;
    };
    Id variable = 0;
    Id type = 0;
    std::size_t first = 0;
    std::vector<Index> indices;         // Those that differ from pixel to pixel.
    std::string name;                   // Empty for a compiler's temporary.
    std::size_t components_before = 0;  // If it points into a vector: that vector's place and type.
    Id vector_type = 0;
};

/// Old GLSL's built-in varyings are declared as any other.
bool is_declared(const std::vector<VaryingDeclaration>& varyings, const Pointer& pointer);

class Lowering {
public:
    Lowering(const ShaderModule& module, const Bindings& bindings, const LowerOptions& options,
             Program& program);
    void run();
    [[noreturn]] void refuse(std::string_view what) const;

private:
    // The cells of variables that SPIR-V does not have. The wanted variables' come last.
    static constexpr Cell discarded = 0, way_out = 1, first_watched = 2, most_watched_scalars = 16;
    static constexpr Id the_end = ~0U;  // The outermost target.

    struct Extent {
        Cell first = 0, count = 0;
    };

    /// A label that ways may reach while the construct that leads to it is still being lowered.
    struct Target {
        Id label = 0;
        Register guard = always;
        std::vector<State> arrivals;
        bool bypassed = false;  // Some way left the construct for an outer target.
    };

    // lower.cpp
    void execute(const Statement& s);
    bool lower_without_arithmetic(const Statement& s);
    const Value& value(Id id);
    Extent make_room(Id id, std::size_t scalars);
    Value held(Extent cells) const;
    void hold(Id id, const Value& held);
    static Cell watched(std::size_t wanted) {
        return first_watched + static_cast<Cell>(wanted) * most_watched_scalars;
    }
    Scalars scalars(Id id);
    Scalar scalar(Register r) { return {&builder_, r}; }
    Scalar constant(double x) { return scalar(builder_.constant(x)); }
    const Type& type_of(Id value_id) const { return types_.at(value_types_.at(value_id)); }
    void define(Id id, Value result);
    void define(Id id, const Scalars& result);
    void note(Note::Kind kind, const std::string& name, const Value& values, bool natural = false);
    void note_line();
    Value result_for(std::size_t wanted);

    // lower_precision.cpp
    bool is_short(Id id, const Type& type) const;
    bool computes_in_halves(const Statement& s);
    void narrow(Id id, const Type& type, Value& numbers);
    void require_short_shift(const Statement& s, Scalars& counts);
    void require_low_range(Id variable, const Type& type, Value& numbers);
    bool lower_conversion(const Statement& s);

    // lower_subgroup.cpp
    bool lower_subgroup(const Statement& s);
    Value subgroup_input(spv::BuiltIn built_in);

    // lower_globals.cpp
    void declare(const Statement& s);
    Type make_type(const Statement& s);
    void declare_variable(const Statement& s);
    bool declare_table(const Statement& s, const Pointer& pointer);
    const Type& type_of_scalar(Id type, std::size_t index) const;
    std::vector<double> bound_numbers(Id variable, Id type) const;
    Value input_value(Id variable, const Type& type);
    Value built_in_input(spv::BuiltIn built_in);
    Value opaque_value(Id variable, Id type);
    Register input(const Input& what);
    Register symbol(const std::string& name);
    Value symbols_of(Id variable, std::size_t scalars);
    Value undefined_value(std::size_t scalars, const std::string& name = {});

    // lower_flow.cpp
    void flow(Id label, bool heads_iteration = false);
    bool arrive(Id label);
    void take_edge(Id from, Id to);
    bool branch(Id label, const Block& block);
    void leave(const Statement& exit);
    void call(const Statement& s);
    Extent room_for_locals(Id id);
    bool run_function(Id id);
    void open(Id label);
    bool close();

    // lower_loop.cpp
    bool lower_loop(Id head);
    bool iterate(Id head);
    bool unroll(Id head);
    void lower_running_loop(Id head);
    struct RunningLoop;
    bool try_running_loop(Id head, RunningLoop& loop);
    void finish_running_loop(const RunningLoop& loop, const std::optional<State>& again,
                             std::vector<Target> exits);

    // lower_memory.cpp
    bool lower_memory(const Statement& s);
    bool lower_composite(const Statement& s);
    void step_into(Pointer& pointer, Register index);
    std::pair<std::size_t, Id> part_of(Id type, std::span<const std::uint32_t> indices) const;
    Value load(const Pointer& pointer);
    Register load_scalar(Id variable, std::size_t at, std::span<const Pointer::Index> indices);
    Register pick(Register index, std::size_t count, const std::function<Register(std::size_t)>& element);
    Register in_range(Register value, Register index, std::size_t count);
    Register look_up(Register index, const LookUp& elements);
    void store(const Pointer& pointer, Value stored);
    void lower_access_chain(const Statement& s, Pointer pointer);
    void note_variable(const Pointer& pointer);
    void guard_built_in(const Pointer& pointer);

    // lower_arithmetic.cpp, lower_library.cpp and lower_texture.cpp
    bool lower_arithmetic(const Statement& s);
    bool lower_matrix(const Statement& s);
    bool lower_derivative(const Statement& s);
    Scalar derivative(Register of, Derivative kind);
    void lower_library(const Statement& s);
    std::optional<Scalars> split_number(const Statement& s, std::uint32_t function);
    bool lower_texture(const Statement& s);
    Value for_each_texture(Register texture, Register sampler,
                           const std::function<Value(std::uint32_t)>& use);
    std::uint32_t sampled_texture(int texture, int sampler);
    Value set_image_operands(Read& read, std::span<const std::uint32_t> words);
    Register anywhere_in_quad(Register value);
    Read under_anisotropy(Read read, const Type& image);
    Value lower_read(Read read, const Value& four_offsets, const Type& image);
    Value emit_read(const Read& read);
    void set_coordinate(Read& read, const Statement& s, const Type& image);
    Value read_buffer(const Statement& s);
    Register unflushed(Register value, int depth = 0);
    Value texture_size(const Type& image, std::uint32_t texture, Register level);

    const ShaderModule& module_;
    const ApiRules rules_;
    const Bindings& bindings_;
    const LowerOptions& options_;
    Program& program_;
    Spirv spirv_;
    Builder builder_;

    const bool relaxes_;  // Its relaxed precision may mean 16 bits.

    State state_;
    std::unordered_map<Id, Extent>
        cells_;  // Of variables, functions' results, and values that outlive a block.
    std::unordered_map<Id, Extent> locals_;  // By function.
    Cell cells_taken_;
    std::vector<Target> targets_;
    std::vector<Id> calls_;
    std::set<Id> running_loops_;  // Those that could not be unrolled.
    std::size_t statements_run_ = 0;
    std::size_t longest_indexed_ = 0;  // Of the arrays that the loop being unrolled has reached into.
    Place last_return_;
    Register last_line_ = always;  // Its note.

    std::unordered_map<Id, Type> types_;
    std::unordered_map<Id, Id> value_types_;
    std::unordered_map<Id, Value> values_;
    std::unordered_map<Id, Pointer> pointers_;
    std::map<Id, std::size_t> tables_;  // A uniform's or a constant array's, in Program::tables.
    std::unordered_map<Id, std::vector<const UniformDeclaration*>> uniforms_;  // By their variable.
    std::map<std::string, std::uint32_t> symbols_;
    std::vector<std::size_t> watched_sizes_;
    std::map<std::string, Value> members_shown_;
    std::map<Place, const NodeLine*> node_lines_;
    std::optional<Pointer> position_;

    struct NamedTexture {
        std::string name;
        const TextureDeclaration* declaration = nullptr;
        std::size_t table = 0;  // Of a texel buffer, which has no declaration.
    };
    // Textures and samplers, by their numbers. None is 0 or 1, a choice between which would pass for a flag.
    std::vector<NamedTexture> handles_{2};
    std::map<std::pair<int, int>, std::uint32_t> sampled_textures_;
    std::map<Read, std::uint32_t> reads_;
};

}  // namespace gt::shader
