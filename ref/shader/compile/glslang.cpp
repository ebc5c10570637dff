#include "shader/compile/glslang.hpp"

#include <fmt/core.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <glslang/SPIRV/Logger.h>

#include <algorithm>
#include <array>
#include <exception>
#include <sstream>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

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
            const Sources::File* file = sources_.find(name, depth == 1 ? "" : includer);
            if (file == nullptr) {
                throw InputError(
                    fmt::format("there is no such file as {}; name its folder with --include, or in the "
                                "scene's `include`",
                                name));
            }
            const bool skipped = !seen_.insert(file).second && file->once;
            const std::size_t size = skipped ? 0 : file->code.size();
            bytes_ += size;
            if (bytes_ > 4 * limits::shader_source_bytes)
                throw InputError("the file is included too many times");
            if (!respelled || skipped)
                return &results_.emplace_back(file->alias, file->code.data(), size, nullptr);
            const std::string& code = texts_.emplace_back(respelled(file->code));
            return &results_.emplace_back(file->alias, code.data(), code.size(), nullptr);
        } catch (const InputError& error) {
            const std::string& message = texts_.emplace_back(error.what());
            return &results_.emplace_back("", message.data(), message.size(), nullptr);
        }
    }

    void releaseInclude(IncludeResult* /*result*/) override {}

    Respelling respelled;

private:
    Sources& sources_;
    std::deque<IncludeResult> results_;
    std::deque<std::string> texts_;
    std::set<const Sources::File*> seen_;
    std::size_t count_ = 0;
    std::size_t bytes_ = 0;
};

/// A token as its author typed it, from its name in glslang's grammar.
std::string typed_token(std::string_view name) {
    constexpr auto tokens =
        std::to_array<std::array<std::string_view, 2>>({{"SEMICOLON", "';'"},
                                                        {"COMMA", "','"},
                                                        {"COLON", "':'"},
                                                        {"DOT", "'.'"},
                                                        {"EQUAL", "'='"},
                                                        {"LEFT_PAREN", "'('"},
                                                        {"RIGHT_PAREN", "')'"},
                                                        {"LEFT_BRACE", "'{'"},
                                                        {"RIGHT_BRACE", "'}'"},
                                                        {"LEFT_BRACKET", "'['"},
                                                        {"RIGHT_BRACKET", "']'"},
                                                        {"LEFT_ANGLE", "'<'"},
                                                        {"RIGHT_ANGLE", "'>'"},
                                                        {"PLUS", "'+'"},
                                                        {"DASH", "'-'"},
                                                        {"STAR", "'*'"},
                                                        {"SLASH", "'/'"},
                                                        {"IDENTIFIER", "a name"},
                                                        {"TYPE_NAME", "a type"},
                                                        {"FLOATCONSTANT", "a number"},
                                                        {"INTCONSTANT", "a number"},
                                                        {"$end", "the file's end"},
                                                        {"end of file", "the file's end"}});
    const auto known = std::ranges::find(tokens, name, [](const auto& row) { return row[0]; });
    return known != tokens.end() ? std::string((*known)[1]) : fmt::format("'{}'", lower_case(name));
}

/// Rewords what glslang says of the commonest mistakes.
std::string in_authors_words(const std::string& line) {
    if (line.find("there is no such file") != std::string::npos)
        return line.substr(0, line.find(" for header name"));
    if (line.find("'gl_Position' : undeclared") != std::string::npos)
        return line +
               "; if this is a vertex stage, give it with --vertex or the scene's `vertex`, beside the pixel "
               "stage";
    constexpr std::string_view unexpected = ", unexpected ";
    constexpr std::string_view expecting = ", expecting ";
    constexpr std::string_view either = " or ";
    const std::size_t start = line.find(unexpected);
    if (start == std::string::npos) return line;
    const std::string_view rest = trimmed(std::string_view(line).substr(start + unexpected.size()));
    const std::size_t split = rest.find(expecting);
    const std::string error =
        fmt::format("{} at {}", line.substr(0, start), typed_token(rest.substr(0, split)));
    if (split == std::string_view::npos) return error + "; look there, and just before it";
    std::vector<std::string> wanted;
    for (std::string_view list = rest.substr(split + expecting.size()); !list.empty();) {
        const std::string_view name = list.substr(0, list.find(either));
        wanted.push_back(typed_token(name));
        list.remove_prefix(std::min(name.size() + either.size(), list.size()));
    }
    return fmt::format("{}; expected {} before it, perhaps on an earlier line", error,
                       word_list(wanted, "or"));
}

/// glslang words a message as "ERROR: FILE:12: what".
[[noreturn]] void refuse(const std::string& log, const Sources& sources) {
    constexpr int most_lines = 8;
    std::string message;
    std::istringstream lines(log);
    int count = 0;
    for (std::string line; count < most_lines && std::getline(lines, line);) {
        if (line.starts_with("ERROR: ")) line.erase(0, std::string_view("ERROR: ").size());
        const auto says = [&](std::string_view words) { return line.find(words) != std::string::npos; };
        if (line.empty() || line.starts_with("WARNING") || says("compilation errors.") ||
            says("compilation terminated"))
            continue;
        if (const std::size_t no_token = line.find("'' :  "); no_token != std::string::npos)
            line.erase(no_token, 6);
        if (count > 0 && (line.starts_with(root_name) || says("syntax error"))) continue;
        if (line.starts_with(root_name)) line.erase(0, line.find(' ') + 1);
        if (!line.starts_with('@')) line = fmt::format("{}: {}", sources.main().alias, line);
        message +=
            (count++ == 0 ? "" : "\n") + in_authors_words(line.substr(0, line.find_last_not_of(' ') + 1));
    }
    throw InputError(
        sources.with_names(message.empty() ? sources.main().alias + ": it does not compile" : message));
}

/// One run of the compiler over one text.
struct Job {
    Job(const std::string& root, Language language, ShaderStage stage, Sources& sources)
        : texts{" ", root.c_str()},
          names{sources.main().alias.c_str(), root_name},
          kind(stage == ShaderStage::vertex ? EShLangVertex : EShLangFragment),
          shader(kind),
          includer(sources) {
        [[maybe_unused]] static const bool started = glslang::InitializeProcess();
        resources.maxDrawBuffers = 8;  // As every device has.
        resources.maxTextureCoords = 8;
        resources.maxLights = 8;
        shader.setStringsWithLengthsAndNames(&texts[1], nullptr, &names[1], 1);
        if (language == Language::glsl)
            return;  // Read by its own version's rules, which SPIR-V's would narrow.
        shader.setEnvInput(glslang::EShSourceGlsl, kind, glslang::EShClientVulkan, version);
        shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1);
        shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3);
        shader.setAutoMapBindings(true);
        shader.setAutoMapLocations(true);
        rules |= EShMsgSpvRules | EShMsgVulkanRules;
    }

    /// The SPIR-V takes the name of the first text, so a blank one with the main file's goes in front.
    void name_source() {
        shader.setStringsWithLengthsAndNames(texts.data(), nullptr, names.data(), 2);
        rules |= EShMsgDebugInfo;
    }

    EShMessages messages() const { return static_cast<EShMessages>(rules); }

    static constexpr int version = 100;
    std::array<const char*, 2> texts, names;
    EShLanguage kind;
    glslang::TShader shader;
    SourceIncluder includer;
    TBuiltInResource resources = *GetDefaultResources();
    unsigned rules = EShMsgSuppressWarnings | EShMsgRelaxedErrors;
};

/// glslang parses these but cannot write them as SPIR-V, and may crash on them.
void refuse_untranslatable(TokenSpan tokens, const Sources& sources) {
    const bool later_embedded =
        !tokens.empty() && tokens[0].text.starts_with("#version 3") && tokens[0].text.ends_with("es");
    std::set<std::string_view> defined;
    for (std::size_t i = 1; i + 1 < tokens.size(); ++i) {
        const std::string& word = tokens[i].text;
        const bool noise = word.size() == 6 && word.starts_with("noise") && word[5] >= '1' && word[5] <= '4';
        const bool old_read = word.starts_with("texture2D") || word.starts_with("texture3D") ||
                              word.starts_with("textureCube") || word.starts_with("shadow2D");
        if (tokens[i + 1] != "(" || !(noise || (old_read && later_embedded) || word == "textureVideoWEBGL"))
            continue;
        if (tokens[i - 1].is_name() && tokens[i - 1] != "return" && tokens[i - 1] != "else")
            defined.insert(word);
        if (!defined.contains(word))
            sources.fail(tokens[i].file, tokens[i].line, "we do not evaluate " + (noise ? "noise" : word));
    }
}

/// The words of the declarations of global outputs, in order.
std::vector<std::string_view> output_declarations(TokenSpan tokens) {
    std::vector<std::string_view> words;
    bool output = false;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i] == "(" || tokens[i] == "{" || tokens[i] == "[") {
            i = closing(tokens, i);
            continue;
        }
        output = tokens[i] != ";" && (output || tokens[i] == "out");
        if (output) words.emplace_back(tokens[i].text);
    }
    return words;
}

/// Outputs with no location take the free ones in the order declared, as drivers assign them.
void locate_outputs(TokenSpan tokens, SpirvCode& code) {
    const std::vector<std::string_view> declared = output_declarations(tokens);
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

/// C lets a macro be defined again, which glslang calls an error and then does.
Tokens preprocess_as_c(Sources& sources, const Respelling& respelled) {
    std::string root =
        "#version 450\n#extension GL_GOOGLE_include_directive : enable\n" + respelled(sources.root());
    Job job(root, Language::glsl, ShaderStage::pixel, sources);
    job.includer.respelled = respelled;
    job.rules |= EShMsgCascadingErrors;
    std::string code;
    job.shader.preprocess(&job.resources, Job::version, ENoProfile, false, false, job.messages(), &code,
                          job.includer);
    std::istringstream log(job.shader.getInfoLog());
    for (std::string line; std::getline(log, line);) {
        if (line.starts_with("ERROR: ") && line.find("Macro redefined") == std::string::npos &&
            line.find("compilation errors.") == std::string::npos)
            refuse(line, sources);
    }
    return tokens_of(code);
}

SpirvCode translate(const std::string& root, Language language, ShaderStage stage, Sources& sources) {
    const Tokens tokens =
        preprocess(root, language, stage, sources);  // First: glslang runs one job at a time.
    Job job(root, language, stage, sources);
    job.name_source();
    if (!job.shader.parse(&job.resources, Job::version, false, job.messages(), job.includer))
        refuse(job.shader.getInfoLog(), sources);
    glslang::TProgram program;
    program.addShader(&job.shader);
    if (!program.link(job.messages()) || (language != Language::glsl && !program.mapIO()))
        refuse(program.getInfoLog(), sources);
    refuse_untranslatable(tokens, sources);

    glslang::SpvOptions options;
    options.generateDebugInfo = true;
    spv::SpvBuildLogger log;
    Words words;
    glslang::GlslangToSpv(*program.getIntermediate(job.kind), words, &log, &options);
    if (const std::string said = log.getAllMessages();
        said.find("Missing functionality") != std::string::npos || said.find("error") != std::string::npos) {
        refuse(said, sources);
    }
    SpirvCode code(words);
    code.header[1] = glslang::EShTargetSpv_1_3;  // OpenGL's own GLSL had no target.
    for (Instruction& in : code.globals) {
        if (in.op == spv::OpModuleProcessed || in.op == spv::OpSourceContinued) in = {};
        if (in.op == spv::OpSource) in.operands.resize(std::min<std::size_t>(in.operands.size(), 3));
        if (in.op == spv::OpString)
            in.set_text(0, sources.with_names(in.text(0) == root_name ? sources.main().alias : in.text(0)));
    }
    if (language == Language::glsl && stage == ShaderStage::pixel) locate_outputs(tokens, code);
    return code;
}

void record_sources(const Sources& sources, Stage& stage) {
    for (const Sources::File& file : sources.files()) {
        stage.module.sources.push_back({to_utf8(file.path), file.written});
        stage.files.insert(file.path);
    }
}

}  // namespace gt::compile
