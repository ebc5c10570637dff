#include "explain/lint/profile_rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include "scene/draw.hpp"
#include "shader/program/all_results.hpp"
#include "shader/program/listing.hpp"

namespace gt {
namespace {

using shader::Op;
using shader::Register;

enum class Loops { unrolled, by_uniforms, any };

/// From Microsoft's "Pixel Shader Differences", "Vertex Shader Differences" and "ps_2_0 Registers" with its
/// siblings.
struct ProfileLimits {
    std::string_view name;
    int samplers, constants;
    int interpolators;  // 0 for eight TEXCOORD and two COLOR.
    Loops loops;
    int slots, temporaries;
    bool gradients = false, levels = false;
    bool long_chains = true;  // Of dependent reads.
};

constexpr int unlimited = 1 << 30;

// clang-format off
constexpr auto profile_limits = std::to_array<ProfileLimits>({
    {"ps_2_0", 16,  32,  0, Loops::unrolled,       96, 12, false, false, false},
    {"ps_2_a", 16,  32,  0, Loops::unrolled,      512, 22, true},
    {"ps_2_b", 16,  32,  0, Loops::unrolled,      512, 32, false, false, false},
    {"ps_2_x", 16,  32,  0, Loops::any,           512, 32, true},  // Bytecode does not say which of the last two.
    {"ps_3_0", 16, 224, 10, Loops::any,         32768, 32, true, true},
    {"vs_1_1",  0, 256,  0, Loops::unrolled,      128, 12},
    {"vs_2_0",  0, 256,  0, Loops::by_uniforms,   256, 12},
    {"vs_2_a",  0, 256,  0, Loops::any,           256, 13},
    {"vs_2_x",  0, 256,  0, Loops::any,           256, 32},
    {"vs_3_0",  4, 256, 12, Loops::any,         32768, 32, false, true},
});
// clang-format on

constexpr ProfileLimits later_limits{"",        16,        unlimited, unlimited, Loops::any,
                                     unlimited, unlimited, true,      true};
constexpr int most_arithmetic_slots = 64, most_texture_slots = 32;  // Of ps_2_0.
constexpr int most_vertex_inputs = 16;

/// Null for a profile that we know no limits of. Microsoft's compiler takes ps_1_x for ps_2_0.
const ProfileLimits* limits_of(std::string_view profile) {
    if (profile.starts_with("ps_1_")) profile = "ps_2_0";
    const auto* const found = std::ranges::find(profile_limits, profile, &ProfileLimits::name);
    if (found != profile_limits.end()) return &*found;
    return profile.size() > 3 && (profile[3] == '4' || profile[3] == '5') ? &later_limits : nullptr;
}

/// For each register, whether it depends on an instruction of these kinds.
std::vector<bool> depends_on(const shader::Program& program, std::initializer_list<Op> sources) {
    std::vector<bool> depends(program.instructions.size());
    for (bool again = true; std::exchange(again, false);) {
        for (Register r = 0; r < depends.size(); ++r) {
            const shader::Instruction& in = program.instructions[r];
            depends[r] =
                depends[r] || std::ranges::count(sources, in.op) > 0 ||
                std::ranges::any_of(operands_of(program, in), [&](Register from) { return depends[from]; });
            if (in.op == Op::assign && depends[r] && !depends[in.operands[0]])
                depends[in.operands[0]] = again = true;
        }
    }
    return depends;
}

class ProfileCheck {
public:
    ProfileCheck(const ShaderModule& stage, const ProfileLimits& limits, const std::string& label,
                 std::vector<LintFinding>& findings)
        : stage_(stage), limits_(limits), label_(label), findings_(findings) {}

    void check_counts(const InstructionCounts& counts) {
        const std::string fix = "make the shader shorter, or compile it for a later profile";
        if (limits_.name == "ps_2_0") {
            over(counts.slots - counts.texture_slots, most_arithmetic_slots, "arithmetic slots", fix);
            over(counts.texture_slots, most_texture_slots, "texture slots", fix);
        } else {
            over(counts.slots, limits_.slots, "instruction slots", fix);
        }
        over(counts.temporaries, limits_.temporaries, "temporaries", fix);
    }

    void check_source() {
        program_ = shader::lower(stage_, {}, {.wanted = shader::all_results(stage_), .symbolic = true});
        check_samplers();
        if (&limits_ == &later_limits) return;
        check_constants();
        check_interpolators();
        check_features();
        if (!limits_.long_chains) check_chains();
        if (limits_.loops != Loops::any) check_loops();
    }

private:
    void add(std::optional<shader::Place> place, const std::string& message, const std::string& fix,
             double size = 1, const std::string& unit = "uses") {
        const bool placed = place && place->line > 0;
        const std::string file = placed ? program_.files[place->file] : stage_.sources.at(0).name;
        const std::string stage = stage_.stage == ShaderStage::pixel ? "pixel" : "vertex";
        findings_.push_back({.rule = "over-profile-limit",
                             .place = placed ? program_.where(*place) : file,
                             .message = fmt::format("the {} shader{} {}", stage,
                                                    label_.empty() ? "" : " of " + label_, message),
                             .size = size,
                             .unit = unit,
                             .fix = fix,
                             .file = file,
                             .line = placed ? static_cast<int>(place->line) : 0});
    }

    void over(std::int64_t count, int limit, const std::string& unit, const std::string& fix,
              std::optional<shader::Place> place = {}) {
        if (count > limit)
            add(place, fmt::format("needs {} {}, and {} has {}", count, unit, stage_.profile, limit), fix,
                static_cast<double>(count), unit);
    }

    /// Tells the first instruction of a kind.
    void forbid(const std::function<bool(const shader::Instruction&)>& matches, std::string_view what,
                const std::string& fix) {
        const auto found = std::ranges::find_if(program_.instructions, matches);
        if (found != program_.instructions.end())
            add(found->place, fmt::format("uses {}, which {} does not have", what, stage_.profile), fix);
    }

    void check_samplers() {
        std::set<std::string> samplers;
        std::optional<shader::Place> first_over;
        for (const shader::Instruction& in : program_.instructions) {
            if (in.op != Op::read || program_.reads[in.index].kind == shader::Read::Kind::fetch) continue;
            const shader::SampledTexture& texture = program_.textures[program_.reads[in.index].texture];
            samplers.insert(texture.sampler.empty() || &limits_ != &later_limits
                                ? texture.name + ' ' + texture.sampler
                                : texture.sampler);
            if (!first_over && std::ssize(samplers) > limits_.samplers) first_over = in.place;
        }
        over(std::ssize(samplers), limits_.samplers, "samplers",
             "read fewer: pack textures into channels or an atlas, or split the pass", first_over);
    }

    /// Each element of a uniform has registers of its own: one for each row that is read, or for each column.
    void check_constants() {
        std::set<std::string> live;
        for (const shader::Instruction& in : program_.instructions) {
            if (in.op == Op::symbol) live.insert(program_.symbols[in.index]);
        }
        std::int64_t registers = 0;
        for (const UniformDeclaration& uniform : stage_.uniforms) {
            const int each = uniform.rows * uniform.columns;
            for (int element = 0; uniform.type == ScalarType::real && element < uniform.elements; ++element) {
                std::set<int> rows;
                std::set<int> columns;
                for (int i = 0; i < each; ++i) {
                    if (!live.contains(fmt::format("{}.{}", uniform.name, element * each + i))) continue;
                    rows.insert(i / uniform.columns);
                    columns.insert(i % uniform.columns);
                }
                registers += std::min(std::ssize(rows), std::ssize(columns));
            }
        }
        over(registers, limits_.constants, "constant registers",
             "pack scalars into vectors, or make fixed values static const");
    }

    void check_interpolators() {
        std::set<std::string> inputs;
        for (const shader::Instruction& in : program_.instructions) {
            if (in.op == Op::input && program_.inputs[in.index].kind == shader::Input::Kind::varying)
                inputs.insert(stage_.inputs[program_.inputs[in.index].declaration].semantic);
        }
        std::set<std::string> carried = inputs;
        if (stage_.stage == ShaderStage::vertex) {
            over(std::ssize(inputs), most_vertex_inputs, "inputs", "pack values into fewer attributes");
            carried = {"POSITION0"};
            for (const VaryingDeclaration& output : stage_.outputs) carried.insert(output.semantic);
        }
        const std::string fix = "pack values into fewer interpolators";
        if (limits_.interpolators > 0)
            return over(std::ssize(carried), limits_.interpolators, "interpolators", fix);
        for (const auto& [kind, count] : {std::pair<std::string_view, int>{"TEXCOORD", 8}, {"COLOR", 2}}) {
            for (const std::string& semantic : carried) {
                const std::string_view index =
                    std::string_view(semantic).substr(std::min(kind.size(), semantic.size()));
                if (semantic.starts_with(kind) && (index.size() > 1 || index >= std::to_string(count)))
                    add({},
                        fmt::format("uses the interpolator {}, and {} has them only up to {}{}", semantic,
                                    stage_.profile, kind, count - 1),
                        fix);
            }
        }
    }

    void check_features() {
        const auto read_of = [&](const shader::Instruction& in) {
            return in.op == Op::read ? &program_.reads[in.index] : nullptr;
        };
        if (!limits_.gradients) {
            // An ordinary read takes derivatives too, which only it uses.
            std::set<Register> used;
            for (const auto& result : program_.results) used.insert(result.begin(), result.end());
            for (const shader::Instruction& in : program_.instructions) {
                std::vector<Register> operands = operands_of(program_, in);
                if (in.op == Op::read) operands.resize(shader::Read::ddx);
                used.insert(operands.begin(), operands.end());
            }
            const std::string fix = "compile it for ps_2_a or ps_3_0";
            forbid(
                [&](const auto& in) {
                    return in.op == Op::derivative &&
                           used.contains(static_cast<Register>(&in - program_.instructions.data()));
                },
                "ddx, ddy or fwidth", fix);
            forbid([&](const auto& in) { return read_of(in) && read_of(in)->explicit_gradients; },
                   "a read with gradients, such as tex2Dgrad", fix);
        }
        if (limits_.levels || stage_.stage == ShaderStage::vertex) return;
        const std::string fix = "compile it for ps_3_0";
        forbid([&](const auto& in) { return read_of(in) && read_of(in)->kind == shader::Read::Kind::level; },
               "a read at a given level, such as tex2Dlod", fix);
        forbid(
            [&](const auto& in) {
                return in.op == Op::input && program_.inputs[in.index].kind != shader::Input::Kind::varying;
            },
            "VPOS or VFACE", fix);
    }

    /// The first read of a chain may be of order 0, and the profile allows order 3 ("texld - ps_2_0 and up").
    void check_chains() {
        constexpr int longest = 4;
        std::vector<int> chain(program_.instructions.size());
        for (Register r = 0; r < chain.size(); ++r) {
            const shader::Instruction& in = program_.instructions[r];
            for (const Register from : operands_of(program_, in)) chain[r] = std::max(chain[r], chain[from]);
            if (in.op != Op::read || ++chain[r] <= longest) continue;
            add(in.place,
                fmt::format("has a chain of {} dependent reads, and {} allows {}", chain[r], stage_.profile,
                            longest),
                "shorten the chain, or compile it for ps_2_a or ps_3_0", chain[r], "reads");
            return;
        }
    }

    /// A loop that constants end is unrolled, however long.
    void check_loops() {
        const std::vector<bool> varies = limits_.loops == Loops::unrolled
                                             ? depends_on(program_, {Op::input, Op::read, Op::symbol})
                                             : depends_on(program_, {Op::input, Op::read});
        forbid([&](const auto& in) { return in.op == Op::repeat && varies[in.operands[1]]; },
               "dynamic flow: a loop that cannot be unrolled",
               "give the loop a constant count, or compile it for shader model 3");
    }

    const ShaderModule& stage_;
    const ProfileLimits& limits_;
    const std::string& label_;
    std::vector<LintFinding>& findings_;
    shader::Program program_;
};

}  // namespace

void lint_profile(const ShaderModule& stage, const std::string& label, std::vector<LintFinding>& findings) {
    const ProfileLimits* limits = limits_of(stage.profile);
    if (limits == nullptr) return;
    ProfileCheck check(stage, *limits, label, findings);
    stage.counts ? check.check_counts(*stage.counts) : check.check_source();
}

void lint_profiles(const Scene& scene, std::vector<LintFinding>& findings) {
    std::set<ShaderModulePtr> seen{nullptr};
    const auto check = [&](const ShaderPasses& passes) {
        for (const ShaderPass& pass : passes) {
            for (const ShaderModulePtr& stage : {pass.vertex, pass.pixel}) {
                if (seen.insert(stage).second) lint_profile(*stage, "", findings);
            }
        }
    };
    for (const Draw& draw : draws_of(scene)) check(passes_of(scene, draw.owner));
}

bool slots_are_unchecked(const ShaderModule& stage) {
    const ProfileLimits* limits = limits_of(stage.profile);
    return limits != nullptr && limits != &later_limits && !stage.counts;
}

}  // namespace gt
