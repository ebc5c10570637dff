#include "shader/program/spirv.hpp"

#include <spirv-tools/libspirv.h>

#include <algorithm>
#include <memory>

#include "core/error.hpp"

namespace gt::shader {
namespace {

class SpirvReader {
public:
    explicit SpirvReader(Spirv& module) : module_(module) {}

    void add(const spv_parsed_instruction_t& parsed) {
        const std::size_t first = 1 + (parsed.type_id != 0 ? 1 : 0) + (parsed.result_id != 0 ? 1 : 0);
        const Statement statement{static_cast<spv::Op>(parsed.opcode),
                                  parsed.type_id,
                                  parsed.result_id,
                                  {parsed.words + first, parsed.words + parsed.num_words},
                                  place_};
        if (annotate(statement) || structure(statement)) return;
        if (block_ == 0) {
            module_.globals.push_back(statement);
            return;
        }
        function_->results.push_back(statement.result);
        home_[statement.result] = block_;
        module_.blocks[block_].body.push_back(statement);
    }

    void find_uses(const spv_parsed_instruction_t& parsed) {
        for (const spv_parsed_operand_t& operand : std::span(parsed.operands, parsed.num_operands)) {
            if (operand.type != SPV_OPERAND_TYPE_ID) continue;
            const Id id = parsed.words[operand.offset];
            const auto home = home_.find(id);
            if (parsed.opcode == spv::OpPhi || (home != home_.end() && home->second != block_))
                module_.used_in_other_blocks.insert(id);
        }
    }

private:
    bool annotate(const Statement& s) {
        const auto text = [&](std::size_t at) {
            return std::string(reinterpret_cast<const char*>(&s.words[at]));
        };
        switch (s.op) {
            case spv::OpString:
                strings_[s.result] = text(0);
                return true;
            case spv::OpLine:
                place_ = {file_index(strings_[s.words[0]]), s.words[1]};
                return true;
            case spv::OpName:
                module_.names[s.words[0]] = text(1);
                return true;
            case spv::OpMemberName:
                module_.member_names[{s.words[0], s.words[1]}] = text(2);
                return true;
            case spv::OpDecorate:
                if (s.words[1] == spv::DecorationRelaxedPrecision) module_.relaxed.insert(s.words[0]);
                if (s.words[1] == spv::DecorationBuiltIn)
                    module_.built_ins[s.words[0]] = static_cast<spv::BuiltIn>(s.words[2]);
                return true;
            case spv::OpMemberDecorate:
                if (s.words[2] == spv::DecorationBuiltIn)
                    module_.member_built_ins[{s.words[0], s.words[1]}] =
                        static_cast<spv::BuiltIn>(s.words[3]);
                return true;
            case spv::OpExtInstImport:
                module_.libraries[s.result] = text(0);
                return true;
            case spv::OpEntryPoint:
                module_.entry = s.words[1];
                return true;
            case spv::OpExecutionMode:
                module_.modes.insert(static_cast<spv::ExecutionMode>(s.words[1]));
                return true;
            default:
                return s.op == spv::OpNoLine || s.op == spv::OpNop;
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
    std::map<Id, Id> home_;  // The block that makes each result.
    Function* function_ = nullptr;
    Id block_ = 0;
    Place place_;
};

}  // namespace

std::string Statement::name() const { return std::string("Op") + spvOpcodeString(op); }

Spirv::Spirv(std::span<const std::uint32_t> words, const std::string& main_file) : files{main_file} {
    const std::unique_ptr<spv_context_t, void (*)(spv_context)> context(
        spvContextCreate(SPV_ENV_UNIVERSAL_1_6), spvContextDestroy);
    SpirvReader reader(*this);
    const auto add = [](void* user, const spv_parsed_instruction_t* parsed) {
        static_cast<SpirvReader*>(user)->find_uses(*parsed);
        static_cast<SpirvReader*>(user)->add(*parsed);
        return SPV_SUCCESS;
    };
    if (spvBinaryParse(context.get(), &reader, words.data(), words.size(), nullptr, add, nullptr) !=
            SPV_SUCCESS ||
        !functions.contains(entry))
        throw InputError(main_file + ": its SPIR-V is damaged");
}

/// glslang adds the parameters' types to a function's name, and "@" to that of an HLSL entry point.
std::string Spirv::name_of(Id id) const {
    const auto found = names.find(id);
    if (found == names.end()) return {};
    const std::string name = found->second.substr(0, found->second.find('('));
    return functions.contains(id) && name.starts_with('@') ? name.substr(1) : name;
}

}  // namespace gt::shader
