#include "shader/compile/spirv_code.hpp"

#include <algorithm>
#include <bit>
#include <spirv-tools/libspirv.hpp>

#include "shader/compile/compile.hpp"

namespace gt::compile {
namespace {

constexpr std::size_t header_words = 5;

double scalar_value(const Instruction& constant, const Instruction& type) {
    const Words& bits = constant.operands;
    if (type.op != spv::OpTypeFloat) {
        return type.operands[1] != 0 ? static_cast<double>(static_cast<std::int32_t>(bits[0])) : bits[0];
    }
    if (bits.size() == 1) return std::bit_cast<float>(bits[0]);
    return std::bit_cast<double>(std::uint64_t{bits[1]} << 32 | bits[0]);
}

}  // namespace

std::string Instruction::text(std::size_t from) const {
    std::string letters;
    for (std::size_t i = 4 * from; i < 4 * operands.size(); ++i) {
        const auto c = static_cast<char>(operands[i / 4] >> (8 * (i % 4)));
        if (c == 0) break;
        letters += c;
    }
    return letters;
}

void Instruction::set_text(std::size_t from, std::string_view text) {
    operands.resize(from);
    operands.resize(from + text.size() / 4 + 1);
    for (std::size_t i = 0; i < text.size(); ++i) {
        operands[from + i / 4] |= std::uint32_t{static_cast<unsigned char>(text[i])} << (8 * (i % 4));
    }
}

SpirvCode::SpirvCode(std::span<const std::uint32_t> words)
    : header(words.begin(), words.begin() + header_words) {
    for (std::size_t at = header_words; at < words.size(); at += words[at] >> spv::WordCountShift) {
        Instruction instruction{.op = static_cast<spv::Op>(words[at] & spv::OpCodeMask)};
        bool has_result = false;
        bool has_type = false;
        spv::HasResultAndType(instruction.op, &has_result, &has_type);
        const auto all = words.subspan(at, words[at] >> spv::WordCountShift);
        auto next = all.begin() + 1;
        if (has_type) instruction.type = *next++;
        if (has_result) instruction.result = *next++;
        instruction.operands.assign(next, all.end());
        (instruction.op == spv::OpFunction || !functions.empty() ? functions : globals)
            .push_back(std::move(instruction));
    }
}

Words SpirvCode::words() const {
    Words all = header;
    for (const auto* section : {&globals, &functions}) {
        for (const Instruction& instruction : *section) {
            if (instruction.op == spv::OpNop) continue;
            const std::size_t start = all.size();
            all.push_back(instruction.op);
            if (instruction.type != 0) all.push_back(instruction.type);
            if (instruction.result != 0) all.push_back(instruction.result);
            all.insert(all.end(), instruction.operands.begin(), instruction.operands.end());
            all[start] |= static_cast<std::uint32_t>(all.size() - start) << spv::WordCountShift;
        }
    }
    return all;
}

Id SpirvCode::declare(spv::Op op, Id type, const Words& operands) {
    const auto found = std::ranges::find_if(globals, [&](const Instruction& known) {
        return known.op == op && known.type == type && known.operands == operands;
    });
    if (found != globals.end()) return found->result;
    globals.push_back({op, type, new_id(), operands});
    return globals.back().result;
}

void SpirvCode::undecorate(Id target, spv::Decoration decoration) {
    std::erase_if(globals, [&](const Instruction& known) {
        return known.op == spv::OpDecorate && known.operands[0] == target && known.operands[1] == decoration;
    });
}

void SpirvCode::decorate(Id target, spv::Decoration decoration, std::uint32_t value) {
    undecorate(target, decoration);
    const auto types = std::ranges::find_if(globals, [](const Instruction& known) {
        return known.op >= spv::OpTypeVoid && known.op <= spv::OpTypeForwardPointer;
    });
    globals.insert(types, {.op = spv::OpDecorate, .operands = {target, decoration, value}});
}

SpirvIndex::SpirvIndex(const SpirvCode& code) {
    for (const Instruction& in : code.functions) {
        if (in.result != 0) definitions_[in.result] = in;
    }
    for (const Instruction& in : code.globals) {
        const Words& w = in.operands;
        if (in.result != 0) definitions_[in.result] = in;
        std::size_t count = 0;
        if (in.op == spv::OpName) {
            names_[{w[0], whole}] = in.text(1);
        } else if (in.op == spv::OpMemberName) {
            names_[{w[0], static_cast<int>(w[1])}] = in.text(2);
        } else if (in.op == spv::OpDecorate) {
            decorations_[{w[0], whole, w[1]}] = w.size() > 2 ? w[2] : 0;
        } else if (in.op == spv::OpMemberDecorate) {
            decorations_[{w[0], static_cast<int>(w[1]), w[2]}] = w.size() > 3 ? w[3] : 0;
        } else if (in.op == spv::OpDecorateString && w[1] == spv::DecorationUserSemantic) {
            semantics_[w[0]] = canonical_semantic(in.text(2));
        } else if (in.op == spv::OpTypeBool || in.op == spv::OpTypeInt || in.op == spv::OpTypeFloat) {
            count = 1;
        } else if (in.op == spv::OpTypeVector || in.op == spv::OpTypeMatrix || in.op == spv::OpTypeArray) {
            count = scalars(w[0]) * (in.op == spv::OpTypeArray ? length(in) : w[1]);
        } else if (in.op == spv::OpTypeStruct) {
            for (const Id member : w) count += scalars(member);
        }
        if (count > 0) scalars_[in.result] = std::min(count, limits::shader_scalars + 1);
    }
}

const Instruction& SpirvIndex::operator[](Id id) const {
    static const Instruction none;
    const auto found = definitions_.find(id);
    return found == definitions_.end() ? none : found->second;
}

std::string SpirvIndex::name(Id id, int member) const {
    const auto found = names_.find({id, member});
    return found == names_.end() ? "" : found->second;
}

std::optional<std::uint32_t> SpirvIndex::decoration(Id id, spv::Decoration kind, int member) const {
    const auto found = decorations_.find({id, member, kind});
    return found == decorations_.end() ? std::nullopt : std::optional(found->second);
}

std::string SpirvIndex::semantic(Id id) const {
    const auto found = semantics_.find(id);
    return found == semantics_.end() ? "" : found->second;
}

std::vector<double> SpirvIndex::values(Id constant) const {
    std::vector<double> all;
    if (scalars((*this)[constant].type) > limits::shader_scalars) return all;
    for (Words pending{constant}; !pending.empty();) {
        const Instruction& in = (*this)[pending.back()];
        pending.pop_back();
        if (in.op == spv::OpConstantComposite) {
            if (scalars(in.type) > 0) pending.insert(pending.end(), in.operands.rbegin(), in.operands.rend());
        } else if (in.op == spv::OpConstant || in.op == spv::OpSpecConstant) {
            all.push_back(scalar_value(in, (*this)[in.type]));
        } else if (in.op == spv::OpConstantTrue || in.op == spv::OpSpecConstantTrue) {
            all.push_back(1);
        } else if (in.op == spv::OpConstantFalse || in.op == spv::OpSpecConstantFalse ||
                   in.op == spv::OpConstantNull) {
            all.resize(all.size() + scalars(in.type));
        } else {
            return {};
        }
    }
    return all;
}

std::size_t SpirvIndex::scalars(Id type) const {
    const auto found = scalars_.find(type);
    return found == scalars_.end() ? 0 : found->second;
}

std::size_t SpirvIndex::length(const Instruction& array) const {
    const Instruction& size = (*this)[array.operands[1]];
    return size.op == spv::OpConstant || size.op == spv::OpSpecConstant ? size.operands[0] : 0;
}

std::string canonical_semantic(std::string_view semantic) {
    std::string result(semantic);
    for (char& c : result) {
        if (c >= 'a' && c <= 'z') c = static_cast<char>(c - 'a' + 'A');
    }
    return result.empty() || (result.back() >= '0' && result.back() <= '9') ? result : result + '0';
}

std::string fault_in(std::span<const std::uint32_t> words, std::size_t* instruction) {
    std::string fault;
    spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
    tools.SetMessageConsumer(
        [&](spv_message_level_t level, const char*, const spv_position_t& place, const char* message) {
            if (level > SPV_MSG_ERROR || !fault.empty()) return;
            fault = message;
            if (instruction != nullptr) *instruction = place.index;
        });
    spvtools::ValidatorOptions options;
    options.SetBeforeHlslLegalization(true);
    options.SetFriendlyNames(false);   // Making them takes time with the square of their number.
    options.SetSkipBlockLayout(true);  // Uniforms are bound by name.
    if (tools.Validate(words.data(), words.size(), options)) return "";
    return fault.empty() ? "it cannot be read" : fault.substr(0, fault.find_last_not_of(" \n") + 1);
}

}  // namespace gt::compile
