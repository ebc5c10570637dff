#include "mutate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <regex>
#include <set>

namespace gt::trials {
namespace {

/// Those of the main file that an OpLine names.
std::set<int> lines_with_code(const ShaderModule& module) {
    constexpr std::uint32_t op_string = 7;
    constexpr std::uint32_t op_line = 8;
    const std::vector<std::uint32_t>& words = module.spirv;
    std::uint32_t main_file = 0;
    std::set<int> lines;
    for (std::size_t i = 5; i < words.size(); i += words[i] >> 16U) {
        const std::uint32_t opcode = words[i] & 0xFFFFU;
        if (opcode == op_string && module.sources.at(0).name == reinterpret_cast<const char*>(&words[i + 2]))
            main_file = words[i + 1];
        if (opcode == op_line && words[i + 1] == main_file) lines.insert(static_cast<int>(words[i + 2]));
    }
    return lines;
}

std::string other_swizzle(std::string swizzle) {
    if (swizzle.size() > 1) {
        std::swap(swizzle[0], swizzle[1]);
        return swizzle;
    }
    return {std::string_view("yxyzgrgb")[std::string_view("xyzwrgba").find(swizzle[0])]};
}

struct MutationRule {
    std::regex place;  // Its first group is replaced.
    std::function<std::string(const std::string&)> change;
};

const std::vector<MutationRule>& mutation_rules() {
    static const std::vector<MutationRule> rules{
        {std::regex(R"([^\w.](\d+\.\d*|\.\d+))"),
         [](const std::string& number) {
             return std::stod(number) == 0 ? number : fmt::format("{:f}", 1.1 * std::stod(number));
         }},
        {std::regex(R"([\w)\]]\.([xyzw]{1,4}|[rgba]{1,4})\b)"), other_swizzle},
        {std::regex(R"([\w)\]] *([-+*/<>]) *[\w(=])"),
         [](const std::string& sign) {
             return std::string{std::string_view("+-+*><")[std::string_view("-+*/<>").find(sign)]};
         }},
        {std::regex(R"(^\s*([\w.\[\]]+ *[-+*/]?=[^=][^;]*;))"),
         [](const std::string&) { return std::string(";"); }}};
    return rules;
}

}  // namespace

std::vector<Mutation> mutations_of(const ShaderModule& module, const std::string& text) {
    const std::set<int> live = lines_with_code(module);
    const std::regex loop(R"(\b(for|while)\b)");  // A mutant must end.
    std::vector<Mutation> mutations;
    int number = 1;
    for (std::size_t start = 0; start < text.size(); ++number) {
        const std::size_t end = std::min(text.find('\n', start), text.size());
        std::string line = text.substr(start, end - start);
        line = line.substr(0, line.find("//"));
        for (const auto& [place, change] : mutation_rules()) {
            if (!live.contains(number) || std::regex_search(line, loop)) break;
            for (std::sregex_iterator match(line.begin(), line.end(), place), none; match != none; ++match) {
                const Mutation mutation{number, start + static_cast<std::size_t>(match->position(1)),
                                        match->str(1), change(match->str(1))};
                if (mutation.after != mutation.before) mutations.push_back(mutation);
            }
        }
        start = end + 1;
    }
    return mutations;
}

}  // namespace gt::trials
