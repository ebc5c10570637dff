#include "shader/compile/newer_spirv.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace gt::compile {
namespace {

constexpr std::size_t header_size = 5;

// By number, since our headers may lack them too.
constexpr std::uint32_t forward_extended_instruction = 4433;  // SPV_KHR_relaxed_extended_instruction.
constexpr std::uint32_t last_known_language = 7;              // Slang and WGSL came later.
constexpr std::array<std::uint32_t, 2> idle_capabilities{
    5087,  // QuadControlKHR
    6029,  // FloatControls2
};
constexpr std::array<std::uint32_t, 4> idle_modes{
    5088,  // QuadDerivativesKHR
    5089,  // RequireFullQuadsKHR
    6023,  // MaximallyReconvergesKHR
    6028,  // FPFastMathDefault
};

/// Calls visit(opcode, operands) for each whole instruction, and returns what follows the last.
template <class Visit>
std::span<const std::uint32_t> for_each_instruction(const Words& words, const Visit& visit) {
    auto rest = std::span(words).subspan(std::min(header_size, words.size()));
    while (!rest.empty()) {
        const std::size_t count = rest[0] >> spv::WordCountShift;
        if (count == 0 || count > rest.size()) break;
        visit(rest[0] & spv::OpCodeMask, rest.subspan(1, count - 1));
        rest = rest.subspan(count);
    }
    return rest;
}

std::string text_at(std::span<const std::uint32_t> operands, std::size_t from) {
    return Instruction{.operands = {operands.begin(), operands.end()}}.text(from);
}

}  // namespace

Words without_newer_remarks(const Words& words) {
    bool looks_ahead = false;
    for_each_instruction(words, [&](std::uint32_t op, auto) {
        looks_ahead = looks_ahead || op == forward_extended_instruction;
    });
    std::set<Id> remarks;  // Sets of instructions that mean nothing, which go as a whole if one of them must.
    Words kept(words.begin(),
               words.begin() + static_cast<std::ptrdiff_t>(std::min(header_size, words.size())));
    const auto rest =
        for_each_instruction(words, [&](std::uint32_t op, std::span<const std::uint32_t> operands) {
            const auto at = [&](std::size_t i) { return i < operands.size() ? operands[i] : 0; };
            if (looks_ahead && op == spv::OpExtInstImport && text_at(operands, 1).starts_with("NonSemantic."))
                remarks.insert(at(0));
            const bool mode = op == spv::OpExecutionMode || op == spv::OpExecutionModeId;
            if ((op == spv::OpCapability && std::ranges::count(idle_capabilities, at(0)) > 0) ||
                (mode && std::ranges::count(idle_modes, at(1)) > 0) ||
                (op == spv::OpDecorate && at(1) == spv::DecorationFPFastMathMode) ||
                ((op == spv::OpExtInst || op == forward_extended_instruction) && remarks.contains(at(2))))
                return;
            kept.push_back(static_cast<std::uint32_t>(operands.size() + 1) << spv::WordCountShift | op);
            const std::size_t first = kept.size();
            kept.insert(kept.end(), operands.begin(), operands.end());
            if (op == spv::OpSource && at(0) > last_known_language) kept[first] = spv::SourceLanguageUnknown;
        });
    kept.insert(kept.end(), rest.begin(), rest.end());
    return kept;
}

std::string extensions_of(const Words& words) {
    std::string names;
    for_each_instruction(words, [&](std::uint32_t op, std::span<const std::uint32_t> operands) {
        if (op == spv::OpExtension) names += (names.empty() ? "" : ", ") + text_at(operands, 0);
    });
    return names;
}

}  // namespace gt::compile
