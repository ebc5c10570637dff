#include "shader/compile/glslang.hpp"

#include <fmt/core.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <algorithm>
#include <exception>
#include <sstream>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/limits.hpp"

namespace gt::compile {
namespace {

constexpr const char* root_name = "@root@";

class SourceIncluder : public glslang::TShader::Includer {
public:
    explicit SourceIncluder(Sources& sources) : sources_(sources) {}

    IncludeResult* includeSystem(const char* name, const char* includer, std::size_t depth) override {
        return includeLocal(name, includer, depth);
    }

    /// A result with no name is an error, whose text glslang gives with the line of the #include.
    IncludeResult* includeLocal(const char* name, const char* includer, std::size_t depth) override {
        try {
            if (depth > limits::nesting)
                throw InputError(fmt::format("includes are nested more than {} deep", limits::nesting));
            if (++count_ > limits::shader_includes)
                throw InputError(fmt::format("there are more than {} includes", limits::shader_includes));
            const Sources::File* file =
                sources_.find(name, includer == std::string_view(root_name) ? "" : includer);
            if (file == nullptr) throw InputError("there is no such file; name its folder in `include`");
            const bool skipped = !seen_.insert(file).second && file->once;
            const std::size_t size = skipped ? 0 : file->code.size();
            bytes_ += size;
            if (bytes_ > 4 * limits::shader_source_bytes)
                throw InputError("the file is included too many times");
            return &results_.emplace_back(file->alias, file->code.data(), size, nullptr);
        } catch (const InputError& error) {
            const std::string& message = messages_.emplace_back(error.what());
            return &results_.emplace_back("", message.data(), message.size(), nullptr);
        }
    }

    void releaseInclude(IncludeResult* /*result*/) override {}

private:
    Sources& sources_;
    std::deque<IncludeResult> results_;
    std::deque<std::string> messages_;
    std::set<const Sources::File*> seen_;
    std::size_t count_ = 0;
    std::size_t bytes_ = 0;
};

/// glslang words a message as "ERROR: FILE:12: what" or as "FILE(12): error at column 3, what".
[[noreturn]] void refuse(const std::string& log, const Sources& sources) {
    constexpr int most_lines = 8;
    std::string message;
    std::istringstream lines(log);
    int count = 0;
    for (std::string line; count < most_lines && std::getline(lines, line);) {
        if (line.starts_with("ERROR: ")) line.erase(0, std::string_view("ERROR: ").size());
        if (const std::size_t close = line.find("): error at column");
            close != std::string::npos && line.find('(') < close) {
            line.erase(close, 1);
            line[line.rfind('(', close)] = ':';
        }
        const auto says = [&](std::string_view words) { return line.find(words) != std::string::npos; };
        if (line.empty() || line.starts_with("WARNING") || says("compilation errors.") ||
            says("compilation terminated"))
            continue;
        if (count > 0 &&
            (line.starts_with(root_name) || says("syntax error") || says("'declaration' : Expected")))
            continue;
        if (line.starts_with(root_name)) line.erase(0, line.find(' ') + 1);
        if (!line.starts_with('@')) line = fmt::format("{}: {}", sources.main().alias, line);
        message += (count++ == 0 ? "" : "\n") + line.substr(0, line.find_last_not_of(' ') + 1);
    }
    throw InputError(
        sources.with_names(message.empty() ? sources.main().alias + ": it does not compile" : message));
}

/// One run of the compiler over one text.
struct Job {
    Job(const std::string& root, Language language, ShaderStage stage, Sources& sources)
        : text(root.c_str()),
          kind(stage == ShaderStage::vertex ? EShLangVertex : EShLangFragment),
          shader(kind),
          includer(sources) {
        [[maybe_unused]] static const bool started = glslang::InitializeProcess();
        resources.maxDrawBuffers = 8;  // As every device has.
        resources.maxTextureCoords = 8;
        resources.maxLights = 8;
        shader.setStringsWithLengthsAndNames(&text, nullptr, &root_name, 1);
        if (language == Language::glsl)
            return;  // Read by its own version's rules, which SPIR-V's would narrow.
        const bool hlsl = language == Language::hlsl;
        shader.setEnvInput(hlsl ? glslang::EShSourceHlsl : glslang::EShSourceGlsl, kind,
                           glslang::EShClientVulkan, version);
        shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1);
        shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3);
        shader.setAutoMapBindings(true);
        shader.setAutoMapLocations(true);
        rules |= EShMsgSpvRules | EShMsgVulkanRules;
        if (!hlsl) return;
        shader.setEnvTargetHlslFunctionality1();  // Keeps the semantics.
        shader.setDxPositionW(true);
        shader.setNanMinMaxClamp(true);
        // It would take a function that only an initialiser calls for uncalled.
        rules |= EShMsgReadHlsl | EShMsgHlslDX9Compatible | EShMsgKeepUncalled;
    }

    EShMessages messages() const { return static_cast<EShMessages>(rules); }

    static constexpr int version = 100;
    const char* text;
    EShLanguage kind;
    glslang::TShader shader;
    SourceIncluder includer;
    TBuiltInResource resources = *GetDefaultResources();
    unsigned rules = EShMsgSuppressWarnings | EShMsgRelaxedErrors;
};

/// Finds what glslang parses but cannot write as SPIR-V, some of which would crash it.
class Untranslatable : public glslang::TIntermTraverser {
public:
    bool visitAggregate(glslang::TVisit /*visit*/, glslang::TIntermAggregate* node) override {
        const std::string_view name = node->getName();
        if (node->getOp() == glslang::EOpFunctionCall && !node->isUserDefined())
            note(*node, name.substr(0, name.find('(')));
        return node->getOp() != glslang::EOpLinkerObjects;
    }
    bool visitUnary(glslang::TVisit /*visit*/, glslang::TIntermUnary* node) override {
        if (node->getOp() == glslang::EOpNoise) note(*node, "noise");
        return true;
    }

    std::string message;

private:
    void note(const TIntermNode& node, std::string_view name) {
        if (message.empty())
            message = fmt::format("{}:{}: we do not evaluate {}", node.getLoc().getFilenameStr(),
                                  node.getLoc().line, name);
    }
};

/// glslang takes HLSL's * of two matrices for their product, as it does mul. Only for mul does it swap the
/// operands.
class ComponentProducts : public glslang::TIntermTraverser {
public:
    bool visitBinary(glslang::TVisit /*visit*/, glslang::TIntermBinary* node) override {
        const auto place = [](const TIntermNode* operand) {
            return std::pair(operand->getLoc().line, operand->getLoc().column);
        };
        const bool product = node->getOp() == glslang::EOpMatrixTimesMatrix;
        if (product && place(node->getLeft()).first > 0 && place(node->getLeft()) < place(node->getRight()))
            node->setOp(glslang::EOpMul);
        return true;
    }
};

/// Outputs with no location take the free ones in the order declared, as drivers assign them.
void locate_outputs(const glslang::TIntermediate& tree, SpirvCode& code) {
    std::vector<std::string> declared;
    for (const TIntermNode* node : tree.findLinkerObjects()->getSequence()) {
        if (const auto* symbol = node->getAsSymbolNode()) declared.emplace_back(symbol->getName().c_str());
    }
    const SpirvIndex index(code);
    std::set<std::uint32_t> taken;
    Words unplaced;
    for (const Instruction& in : code.globals) {
        if (in.op != spv::OpVariable || in.operands[0] != spv::StorageClassOutput ||
            index.decoration(in.result, spv::DecorationBuiltIn))
            continue;
        if (const auto location = index.decoration(in.result, spv::DecorationLocation)) {
            taken.insert(*location);
        } else {
            unplaced.push_back(in.result);
        }
    }
    std::ranges::stable_sort(unplaced, {},
                             [&](Id id) { return std::ranges::find(declared, index.name(id)); });
    std::uint32_t next = 0;
    for (const Id id : unplaced) {
        while (taken.contains(next)) ++next;
        code.decorate(id, spv::DecorationLocation, next);
        const Instruction& type = index.pointee(index[id]);
        next += type.op == spv::OpTypeArray ? static_cast<std::uint32_t>(index.length(type)) : 1;
    }
}

}  // namespace

Tokens preprocess(const std::string& root, Language language, ShaderStage stage, Sources& sources) {
    Job job(root, language, stage, sources);
    std::string code;
    if (!job.shader.preprocess(&job.resources, Job::version, ENoProfile, false, false, job.messages(), &code,
                               job.includer)) {
        refuse(job.shader.getInfoLog(), sources);
    }
    Tokens tokens = tokens_of(code);
    check_depth(tokens, sources);
    return tokens;
}

SpirvCode translate(const std::string& root, Language language, ShaderStage stage, const std::string& entry,
                    Sources& sources) {
    Job job(root, language, stage, sources);
    if (language == Language::hlsl) job.shader.setEntryPoint(entry.c_str());
    if (!job.shader.parse(&job.resources, Job::version, false, job.messages(), job.includer))
        refuse(job.shader.getInfoLog(), sources);
    glslang::TProgram program;
    program.addShader(&job.shader);
    if (!program.link(job.messages()) || (language != Language::glsl && !program.mapIO()))
        refuse(program.getInfoLog(), sources);

    glslang::TIntermediate& tree = *program.getIntermediate(job.kind);
    ComponentProducts products;
    if (language == Language::hlsl) tree.getTreeRoot()->traverse(&products);
    Untranslatable untranslatable;
    tree.getTreeRoot()->traverse(&untranslatable);
    if (!untranslatable.message.empty()) refuse(untranslatable.message, sources);
    if (language == Language::glsl) {
        glslang::SpvVersion target;
        target.spv = glslang::EShTargetSpv_1_3;
        tree.setSpv(target);
    }
    tree.setSourceFile(sources.main().alias.c_str());
    glslang::SpvOptions options;
    options.generateDebugInfo = true;
    spv::SpvBuildLogger log;
    Words words;
    glslang::GlslangToSpv(tree, words, &log, &options);
    if (const std::string said = log.getAllMessages();
        said.find("Missing functionality") != std::string::npos || said.find("error") != std::string::npos) {
        refuse(said, sources);
    }
    SpirvCode code(words);
    for (Instruction& in : code.globals) {
        if (in.op == spv::OpModuleProcessed) in = {};
        if (in.op == spv::OpSource) in.operands.resize(std::min<std::size_t>(in.operands.size(), 3));
        if (in.op == spv::OpString)
            in.set_text(0, sources.with_names(in.text(0) == root_name ? sources.main().alias : in.text(0)));
    }
    if (language == Language::glsl && stage == ShaderStage::pixel) locate_outputs(tree, code);
    return code;
}

void record_sources(const Sources& sources, Stage& stage) {
    for (const Sources::File& file : sources.files()) {
        stage.module.sources.push_back({to_utf8(file.path), file.written});
        stage.files.insert(file.path);
    }
}

}  // namespace gt::compile
