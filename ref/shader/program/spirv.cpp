#include "shader/program/spirv.hpp"

#include <spirv-tools/libspirv.h>

#include <algorithm>
#include <unordered_map>

#include "core/error.hpp"
#include "shader/compile/low_precision.hpp"

namespace gt::shader {
namespace {

/// Sorts a module's instructions into its tables, functions and blocks.
class BlockCutter {
public:
    explicit BlockCutter(Spirv& module) : module_(module) {}

    void add(compile::Instruction& instruction) {
        if (annotate(instruction)) return;
        Statement statement{std::move(instruction), place_};
        find_writes(statement);
        find_uses(statement);
        if (structure(statement)) return;
        if (block_ == 0) return module_.globals.push_back(std::move(statement));
        if (statement.result != 0) {
            function_->results.push_back({statement.result, statement.type, statement.op == spv::OpVariable});
            home_[statement.result] = block_;
        }
        module_.blocks[block_].body.push_back(std::move(statement));
    }

private:
    /// A literal that equals an id counts as a use, which only keeps that value for longer.
    void find_uses(const Statement& s) {
        if (s.op == spv::OpPhi) module_.used_in_other_blocks.insert(s.result);
        for (const Id id : s.operands) {
            const auto home = home_.find(id);
            if (s.op == spv::OpPhi || (home != home_.end() && home->second != block_))
                module_.used_in_other_blocks.insert(id);
        }
    }

    /// Counts any use of a pointer but a load as a write.
    void find_writes(const Statement& s) {
        if (s.op == spv::OpVariable) roots_[s.result] = s.result;
        if (block_ == 0 || s.op == spv::OpLoad) return;
        for (const Id id : s.operands) {
            const auto root = roots_.find(id);
            if (root == roots_.end()) continue;
            const Id variable = root->second;
            if (s.op == spv::OpAccessChain) {
                roots_[s.result] = variable;
            } else {
                const bool whole = s.op == spv::OpStore && s.operands[0] == variable;
                const auto [entry, first] =
                    module_.only_value.try_emplace(variable, whole ? s.operands[1] : 0);
                if (!first) entry->second = 0;
            }
        }
    }

    bool annotate(const compile::Instruction& in) {
        const compile::Words& words = in.operands;
        switch (in.op) {
            case spv::OpLine:
                place_ = {file_index(words[0]), words[1]};
                return true;
            case spv::OpSource:
                module_.embedded = module_.embedded || words[0] == spv::SourceLanguageESSL;
                return true;
            case spv::OpModuleProcessed:
                if (const std::string said = in.text(0); said.starts_with(compile::lowp_remark))
                    module_.low_precision.insert(said.substr(compile::lowp_remark.size()));
                return true;
            case spv::OpEntryPoint:
                module_.entry = words[1];
                return true;
            case spv::OpExecutionMode:
                module_.modes.insert(static_cast<spv::ExecutionMode>(words[1]));
                return true;
            default:
                return in.op == spv::OpNoLine || in.op == spv::OpNop || in.op == spv::OpString ||
                       in.op == spv::OpExtInstImport;
        }
    }

    bool structure(const Statement& s) {
        switch (s.op) {
            case spv::OpFunction:
                function_ = &module_.functions[s.result];
                return true;
            case spv::OpFunctionParameter:
                function_->parameters.push_back(s.result);
                return true;
            case spv::OpLabel:
                block_ = s.result;
                if (function_->first_block == 0) function_->first_block = block_;
                return true;
            case spv::OpLoopMerge:
                module_.blocks[block_].next_iteration = s.operands[1];
                module_.blocks[block_].place = s.place;
                [[fallthrough]];
            case spv::OpSelectionMerge:
                module_.blocks[block_].merge = s.operands[0];
                return true;
            case spv::OpSwitch:
                for (std::size_t i = 2; i + 1 < s.operands.size(); i += 2)
                    module_.blocks[block_].cases.emplace_back(s.operands[i], s.operands[i + 1]);
                [[fallthrough]];
            case spv::OpBranch:
            case spv::OpBranchConditional:
            case spv::OpReturn:
            case spv::OpReturnValue:
            case spv::OpKill:
            case spv::OpTerminateInvocation:
            case spv::OpUnreachable:
                module_.blocks[block_].exit = s;
                return true;
            default:
                return s.op == spv::OpFunctionEnd;
        }
    }

    std::uint32_t file_index(Id string) {
        const auto [entry, added] = files_.try_emplace(string, 0);
        const std::string name = added ? module_.index[string].text(0) : "";
        if (name.empty()) return entry->second;
        std::vector<std::string>& files = module_.files;
        entry->second = static_cast<std::uint32_t>(std::ranges::find(files, name) - files.begin());
        if (entry->second == files.size()) files.push_back(name);
        return entry->second;
    }

    Spirv& module_;
    std::map<Id, std::uint32_t> files_;
    std::unordered_map<Id, Id> roots_;  // The variable that each pointer leads into.
    std::unordered_map<Id, Id> home_;   // The block that makes each result.
    Function* function_ = nullptr;
    Id block_ = 0;
    Place place_;
};

}  // namespace

std::string Statement::name() const { return std::string("Op") + spvOpcodeString(op); }

bool Statement::runs() const {
    // A branch or a plain return may have the line of whatever came before it.
    return op != spv::OpVariable && op != spv::OpPhi && op != spv::OpUndef && op != spv::OpBranch &&
           op != spv::OpReturn && op != spv::OpUnreachable && place.line > 0;
}

std::vector<Place> Spirv::lines() const {
    std::set<Place> all;
    for (const auto& [label, block] : blocks) {
        for (const Statement& statement : block.body) {
            if (statement.runs()) all.insert(statement.place);
        }
        if (block.exit.runs()) all.insert(block.exit.place);
    }
    return {all.begin(), all.end()};
}

Spirv::Spirv(compile::SpirvCode code, const std::string& main_file) : index(code), files{main_file} {
    BlockCutter cutter(*this);
    for (auto* section : {&code.globals, &code.functions}) {
        for (compile::Instruction& instruction : *section) cutter.add(instruction);
    }
    if (!functions.contains(entry)) throw InputError(main_file + ": its SPIR-V is damaged");
}

std::optional<spv::BuiltIn> Spirv::built_in(Id id, int member) const {
    const std::optional<std::uint32_t> number = index.decoration(id, spv::DecorationBuiltIn, member);
    return number ? std::optional(static_cast<spv::BuiltIn>(*number)) : std::nullopt;
}

/// glslang adds the parameters' types to a function's name, and "@" to that of an HLSL entry point.
std::string Spirv::name_of(Id id) const {
    std::string name = index.name(id);
    name.resize(std::min(name.size(), name.find('(')));
    return functions.contains(id) && name.starts_with('@') ? name.substr(1) : name;
}

}  // namespace gt::shader
