#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "shader/compile/bytecode/fields.hpp"

/// Tokens are as in Microsoft's "Direct3D Shader Codes", and the table as in "D3DXSHADER_CONSTANTTABLE".
namespace gt::bytecode {
namespace {

// clang-format off
enum Opcode : std::uint32_t {
    op_exp = 14, op_log, op_lit, op_lrp = 18, op_frc, op_m4x4, op_m4x3, op_m3x4, op_m3x3, op_m3x2, op_call, op_callnz,
    op_loop, op_endloop = 29, op_label, op_dcl, op_pow, op_crs, op_sgn, op_nrm = 36, op_sincos, op_rep, op_endrep, op_if,
    op_if_comp, op_break_comp = 45, op_defb = 47, op_defi, op_texkill = 65, op_texld, op_def = 81, op_dp2add = 90, op_dsx,
    op_dsy, op_texldd, op_texldl = 95, op_breakp, op_phase = 0xFFFD, op_comment, op_end
};
// clang-format on

constexpr std::uint32_t temporary_register = 0, input_register = 1, output_register = 6,
                        sampler_register = 10;

std::uint32_t register_kind(std::uint32_t token) { return (token >> 28U & 7U) | (token >> 8U & 0x18U); }
std::uint32_t register_number(std::uint32_t token) { return token & 0x7FFU; }

/// From "ps_2_0 Instructions" and its siblings, but that Microsoft's compiler counts lrp as 1 in ps_2_0.
int slots_of(std::uint32_t token, std::string_view profile, bool on_cube) {
    const bool first_vertex = profile.starts_with("vs_1");
    const bool plain_reads = profile == "ps_2_0" || profile.starts_with("ps_1");
    // clang-format off
    switch (token & 0xFFFFU) {
        case op_dcl: case op_def: case op_defb: case op_defi: case op_label: case op_phase: return 0;
        case op_crs: case op_dp2add: case op_m3x2: case op_dsx: case op_dsy: case op_call: case op_endloop:
        case op_endrep: return 2;
        case op_nrm: case op_pow: case op_m3x3: case op_m4x3: case op_texldd: case op_sgn: case op_if: case op_if_comp:
        case op_callnz: case op_break_comp: case op_breakp: case op_loop: case op_rep: return 3;
        case op_m3x4: case op_m4x4: return 4;
        case op_sincos: return 8;
        case op_lrp: return plain_reads ? 1 : 2;
        case op_lit: return first_vertex ? 1 : 3;
        case op_frc: return first_vertex ? 3 : 1;
        case op_exp: case op_log: return first_vertex ? 10 : 1;
        case op_texkill: return plain_reads ? 1 : 2;
        case op_texldl: return on_cube ? 5 : 2;
        case op_texld: {
            const bool projected = (token >> 16U & 1U) != 0;
            const bool biased = (token >> 17U & 1U) != 0;
            return plain_reads ? 1 : biased ? 6 : on_cube ? 4 : projected ? 3 : 1;
        }
        default: return 1;
    }
    // clang-format on
}

void read_constant_table(const Fields& table, Records& records) {
    ConstantReader reader(table, records.constants);
    for (const std::size_t at : table.entries(table.word(16), table.word(12), 20)) {
        constexpr std::uint32_t bools = 0;
        constexpr std::uint32_t samplers = 3;
        std::string name = table.text(table.word(at));
        const std::uint32_t set = table.half(at + 4);
        const std::uint32_t first = table.half(at + 6);
        const std::uint32_t count = table.half(at + 8);
        if (name.starts_with('$')) name.erase(0, 1);  // An entry point's own argument.
        if (set == samplers) {
            records.resources.push_back({name.substr(name.find('+') + 1), 't', first, 0, count});
        } else if (set < samplers) {
            reader.add({.name = name, .buffer = 2 - set}, table.word(at + 12),
                       set == bools ? ConstantReader::Packing::register_a_number
                                    : ConstantReader::Packing::registers,
                       std::int64_t{4} * first, std::int64_t{4} * (first + count), table.word(at + 16));
        }
    }
}

void declare_varying(const Fields& file, std::uint32_t usage, std::uint32_t target,
                     std::vector<Varying>& all) {
    constexpr std::array usages{"POSITION", "BLENDWEIGHT", "BLENDINDICES", "NORMAL",     "PSIZE",
                                "TEXCOORD", "TANGENT",     "BINORMAL",     "TESSFACTOR", "POSITIONT",
                                "COLOR",    "FOG",         "DEPTH",        "SAMPLE"};
    if ((usage & 31U) >= usages.size()) file.fail("it declares an unknown semantic; the file is damaged");
    all.push_back({fmt::format("{}{}", usages.at(usage & 31U), usage >> 16U & 15U), register_number(target),
                   target >> 16U & 15U});
}

/// Below model 3, vkd3d gives each interpolator a fixed location.
std::vector<Varying> fixed_interpolators() {
    std::vector<Varying> all{{"COLOR0", 8}, {"COLOR1", 9}, {"FOG0", 11}};
    for (std::uint32_t i = 0; i < 8; ++i) all.push_back({fmt::format("TEXCOORD{}", i), i});
    return all;
}

/// Model 1 stores no length, but marks each operand by its top bit.
std::size_t operand_count(const Fields& file, std::size_t at, std::uint32_t model) {
    const std::uint32_t token = file.word(at);
    if ((token & 0xFFFFU) == op_comment) return token >> 16U & 0x7FFFU;
    if (model > 1) return token >> 24U & 15U;
    if ((token & 0xFFFFU) == op_def) return 5;
    std::size_t count = 0;
    while (file.word(at + 4 + 4 * count) >> 31U != 0) ++count;
    return count;
}

}  // namespace

Records read_direct3d9(const Fields& file) {
    const bool pixel = file.half(2) == 0xFFFF;
    const std::uint32_t model = file.half(0) >> 8U;
    const std::uint32_t minor = file.half(0) & 255U;
    Records records{.format = Records::Format::direct3d9,
                    .stage = pixel ? ShaderStage::pixel : ShaderStage::vertex,
                    .profile = fmt::format("{}s_{}_{}", pixel ? 'p' : 'v', model,
                                           model == 2 && minor != 0 ? "x" : std::to_string(minor))};
    if (model < 3) (pixel ? records.inputs : records.outputs) = fixed_interpolators();
    for (std::uint32_t i = 0; pixel && i < 4; ++i) records.outputs.push_back({fmt::format("COLOR{}", i), i});

    InstructionCounts& counts = records.counts.emplace();
    std::set<std::uint32_t> cubes;
    bool has_table = false;
    for (std::size_t at = 4; file.half(at) != op_end;) {
        const std::uint32_t token = file.word(at);
        const std::uint32_t opcode = token & 0xFFFFU;
        const Fields operands = file.part(at + 4, 4 * operand_count(file, at, model), "an instruction");
        at += 4 + operands.size();
        if (opcode == op_comment) {
            if (operands.size() >= 4 && operands.has_tag(0, "CTAB") && !std::exchange(has_table, true))
                read_constant_table(file.part(at - operands.size() + 4, operands.size() - 4, "its CTAB"),
                                    records);
        } else if (opcode == op_dcl) {
            const std::uint32_t target = operands.word(4);
            const std::uint32_t kind = register_kind(target);
            if (kind == sampler_register && (operands.word(0) >> 27U & 15U) == 3)
                cubes.insert(register_number(target));
            if (kind == input_register && (model == 3 || !pixel))
                declare_varying(file, operands.word(0), target, records.inputs);
            if (kind == output_register && model == 3)
                declare_varying(file, operands.word(0), target, records.outputs);
        } else if (opcode != op_def && opcode != op_defi && opcode != op_defb) {
            bool on_cube = false;
            for (std::size_t i = 0; i < operands.size(); i += 4) {
                const std::uint32_t operand = operands.word(i);
                if (register_kind(operand) == temporary_register)
                    counts.temporaries =
                        std::max(counts.temporaries, static_cast<int>(register_number(operand)) + 1);
                on_cube = on_cube || (register_kind(operand) == sampler_register &&
                                      cubes.contains(register_number(operand)));
            }
            const int slots = slots_of(token, records.profile, on_cube);
            counts.slots += slots;
            if (opcode == op_texld || opcode == op_texkill) counts.texture_slots += slots;
        }
    }
    return records;
}

}  // namespace gt::bytecode
