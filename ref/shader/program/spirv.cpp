#include "shader/program/spirv.hpp"

#include <spirv-tools/libspirv.h>

#include <algorithm>
#include <unordered_map>

#include "core/error.hpp"

namespace gt::shader {
namespace {

/// Sorts a module's instructions into its tables, functions and blocks.
class BlockCutter {
public:
    explicit BlockCutter(Spirv& module) : module_(module) {}

    void add(compile::Instruction& instruction) {
        if (annotate(instruction)) return;
        Statement statement{instruction.op, instruction.type, instruction.result,
                            std::move(instruction.operands), place_};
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
        for (const Id id : s.words) {
            const auto home = home_.find(id);
            if (s.op == spv::OpPhi || (home != home_.end() && home->second != block_))
                module_.used_in_other_blocks.insert(id);
        }
    }

    bool annotate(const compile::Instruction& in) {
        const compile::Words& words = in.operands;
        switch (in.op) {
            case spv::OpString:
                strings_[in.result] = in.text(0);
                return true;
            case spv::OpLine:
                place_ = {file_index(strings_[words[0]]), words[1]};
                return true;
            case spv::OpSource:
                module_.embedded = module_.embedded || words[0] == spv::SourceLanguageESSL;
                return true;
            case spv::OpName:
                module_.names[words[0]] = in.text(1);
                return true;
            case spv::OpMemberName:
                module_.member_names[{words[0], words[1]}] = in.text(2);
                return true;
            case spv::OpDecorate:
                if (words[1] == spv::DecorationRelaxedPrecision) module_.relaxed.insert(words[0]);
                if (words[1] == spv::DecorationBuiltIn)
                    module_.built_ins[words[0]] = static_cast<spv::BuiltIn>(words[2]);
                return true;
            case spv::OpMemberDecorate:
                if (words[2] == spv::DecorationBuiltIn)
                    module_.member_built_ins[{words[0], words[1]}] = static_cast<spv::BuiltIn>(words[3]);
                return true;
            case spv::OpExtInstImport:
                module_.libraries[in.result] = in.text(0);
                return true;
            case spv::OpEntryPoint:
                module_.entry = words[1];
                return true;
            case spv::OpExecutionMode:
                module_.modes.insert(static_cast<spv::ExecutionMode>(words[1]));
                return true;
            default:
                return in.op == spv::OpNoLine || in.op == spv::OpNop;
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
                module_.blocks[block_].next_iteration = s.words[1];
                module_.blocks[block_].place = s.place;
                [[fallthrough]];
            case spv::OpSelectionMerge:
                module_.blocks[block_].merge = s.words[0];
                return true;
            case spv::OpSwitch:
                for (std::size_t i = 2; i + 1 < s.words.size(); i += 2)
                    module_.blocks[block_].cases.emplace_back(s.words[i], s.words[i + 1]);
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

    std::uint32_t file_index(const std::string& name) {
        std::vector<std::string>& files = module_.files;
        if (name.empty()) return 0;
        if (std::ranges::count(files, name) == 0) files.push_back(name);
        return static_cast<std::uint32_t>(std::ranges::find(files, name) - files.begin());
    }

    Spirv& module_;
    std::map<Id, std::string> strings_;
    std::unordered_map<Id, Id> home_;  // The block that makes each result.
    Function* function_ = nullptr;
    Id block_ = 0;
    Place place_;
};

}  // namespace

std::string Statement::name() const { return std::string("Op") + spvOpcodeString(op); }

Spirv::Spirv(std::span<const std::uint32_t> words, const std::string& main_file) : files{main_file} {
    compile::SpirvCode code(words);
    BlockCutter cutter(*this);
    for (auto* section : {&code.globals, &code.functions}) {
        for (compile::Instruction& instruction : *section) cutter.add(instruction);
    }
    if (!functions.contains(entry)) throw InputError(main_file + ": its SPIR-V is damaged");
}

/// glslang adds the parameters' types to a function's name, and "@" to that of an HLSL entry point.
std::string Spirv::name_of(Id id) const {
    const auto found = names.find(id);
    if (found == names.end()) return {};
    const std::string name = found->second.substr(0, found->second.find('('));
    return functions.contains(id) && name.starts_with('@') ? name.substr(1) : name;
}

}  // namespace gt::shader
