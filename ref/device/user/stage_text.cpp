#include "device/user/stage_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <optional>
#include <spirv-tools/optimizer.hpp>

#include "core/error.hpp"
#include "device/uniforms.hpp"
#include "device/user/plain_glsl.hpp"
#include "scene/api_rules.hpp"

namespace gt::gl {
namespace {

using spirv_cross::SPIRType;
using spirv_cross::SPIRVariable;

/// HLSL may keep a sampler in a variable, and GLSL may not. None of these passes touches arithmetic.
std::vector<std::uint32_t> legalised(const ShaderModule& module) {
    if (!rules_of(module.api).samplers_in_variables) return module.spirv;
    spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
    optimizer.SetMessageConsumer([](auto&&...) {});
    optimizer.RegisterPassesFromFlags(
        {"--strip-nonsemantic", "--wrap-opkill", "--eliminate-dead-branches", "--merge-return",
         "--inline-entry-points-exhaustive", "--eliminate-dead-functions", "--private-to-local",
         "--fix-storage-class", "--scalar-replacement=0", "--eliminate-local-single-block",
         "--eliminate-local-single-store", "--copy-propagate-arrays", "--eliminate-dead-code-aggressive"});
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    std::vector<std::uint32_t> words;
    return optimizer.Run(module.spirv.data(), module.spirv.size(), &words, options) ? words : module.spirv;
}

std::uint32_t constant_bits(ScalarType type, double value) {
    if (type == ScalarType::real) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
    return static_cast<std::uint32_t>(static_cast<std::int64_t>(value));
}

bool is_texel_buffer(const SPIRType& type) {
    return (type.basetype == SPIRType::Image || type.basetype == SPIRType::SampledImage) &&
           type.image.dim == spv::DimBuffer;
}

class StageCompiler : public PlainGlsl {
public:
    StageCompiler(std::vector<std::uint32_t> words, const ShaderModule& module, const Bindings& bindings)
        : PlainGlsl(std::move(words)), module_(module), bindings_(bindings) {
        update_active_builtins();
        if (!get_shader_resources(get_active_interface_variables()).storage_images.empty())
            throw spirv_cross::CompilerError("we give a device no storage images");
        text_.reads_window_position = has_active_builtin(spv::BuiltInFragCoord, spv::StorageClassInput);
        text_.writes_depth = has_active_builtin(spv::BuiltInFragDepth, spv::StorageClassOutput);
    }

    StageText describe_source() {
        text_.glsl = module_.driver_source;
        for (const TextureDeclaration& texture : module_.textures) text_.textures[texture.name] = {&texture};
        name_numbers();
        return std::move(text_);
    }

    StageText translate() {
        translating_ = true;
        options.version = 430;
        options.es = false;
        options.emit_uniform_buffer_as_plain_uniforms = true;  // GLSL cannot pack a block as HLSL does.
        options.enable_row_major_load_workaround = false;
        options.vertex.support_nonzero_base_instance = false;
        add_header_line("#define main gt_main");
        // Direct3D's discard lets the pixel run on, for its neighbours' derivatives. OpenGL's need not.
        const bool runs_on = rules_of(module_.api).discard_keeps_helpers;
        text_.defers_discard = runs_on || declares(spv::CapabilityDemoteToHelperInvocation);
        if (text_.defers_discard) add_header_line("bool gt_discarded = false;");
        if (runs_on) add_header_line("#define discard gt_discarded = true");
        if (rules_of(module_.api).whole_pixel_centres && module_.stage == ShaderStage::pixel)
            add_header_line("layout(pixel_center_integer) in vec4 gl_FragCoord;");

        build_dummy_sampler_for_combined_images();
        set_enabled_interface_variables(get_active_interface_variables());
        build_combined_image_samplers();
        name_textures();
        for (const UniformDeclaration& uniform : module_.uniforms) prepare_uniform(uniform);
        for (const VaryingDeclaration& input : module_.inputs) make_global(input.span.variable);
        for (const VaryingDeclaration& output : module_.outputs) make_global(output.span.variable);

        std::map<std::string, int> arrays;
        for (const auto& [name, read] : text_.textures) {
            if (read.texture != nullptr && read.texture->elements > 0) arrays[name] = read.texture->elements;
        }
        text_.glsl = plain_text(arrays) + "#undef main\n#undef discard\n";
        name_numbers();
        for (const VaryingDeclaration& input : module_.inputs) text_.inputs.push_back(scalars_of(input.span));
        for (const VaryingDeclaration& output : module_.outputs)
            text_.outputs.push_back(scalars_of(output.span));
        return std::move(text_);
    }

private:
    using VisitLeaf = std::function<void(const std::string& name, const SPIRType& type, std::size_t outer)>;

    /// The two stages share a program, so their names must differ.
    std::string rename(std::uint32_t id) {
        std::string name = fmt::format("gt_{}{}", module_.stage == ShaderStage::vertex ? 'v' : 'p', id);
        set_name(id, name);
        for (const auto decoration : {spv::DecorationBinding, spv::DecorationLocation})
            unset_decoration(id, decoration);
        return name;
    }

    void name_textures() {
        const auto declared = [](const std::vector<TextureDeclaration>& list, std::uint32_t id) {
            const auto found = std::ranges::find(list, id, &TextureDeclaration::variable);
            return found == list.end() ? nullptr : &*found;
        };
        for (const TextureDeclaration& texture : module_.textures)
            text_.textures[rename(texture.variable)] = {&texture};
        for (const auto& pair : get_combined_image_samplers()) {
            text_.textures[rename(pair.combined_id)] = {declared(module_.textures, pair.image_id),
                                                        declared(module_.samplers, pair.sampler_id)};
        }
    }

    const std::vector<double>& numbers_of(const UniformDeclaration& uniform) const {
        static const std::vector<double> left_to_the_driver;
        const auto bound = bindings_.numbers.find(uniform.name);
        if (bound != bindings_.numbers.end()) return bound->second;
        return translating_ ? uniform.initial : left_to_the_driver;
    }

    void prepare_uniform(const UniformDeclaration& uniform) {
        const std::uint32_t id = uniform.span.variable;
        if (auto* constant = maybe_get<spirv_cross::SPIRConstant>(id)) {
            if (!numbers_of(uniform).empty())
                constant->m.c[0].r[0].u32 = constant_bits(uniform.type, numbers_of(uniform)[0]);
        } else if (const auto* variable = maybe_get<SPIRVariable>(id)) {
            rename(id);
            const SPIRType& type = get_variable_data_type(*variable);
            if (type.basetype == SPIRType::Struct) rename(type.self);
        }
    }

    void make_global(std::uint32_t id) {
        auto* variable = maybe_get<SPIRVariable>(id);
        if (variable == nullptr || variable->storage == spv::StorageClassPrivate) return;
        variable->storage = spv::StorageClassPrivate;
        global_variables.push_back(id);
        active_interface_variables.insert(id);
        rename(id);
        for (const auto decoration :
             {spv::DecorationFlat, spv::DecorationNoPerspective, spv::DecorationSample,
              spv::DecorationCentroid, spv::DecorationInvariant}) {
            unset_decoration(id, decoration);
        }
        // A compatibility profile's gl_PerVertex holds the position beside outputs that we pass on.
        const SPIRType& type = get_variable_data_type(*variable);
        if (type.basetype == SPIRType::Struct) rename(type.self);
        unset_decoration(type.self, spv::DecorationBlock);
        for (std::uint32_t i = 0; i < type.member_types.size(); ++i) {
            set_member_name(type.self, i, fmt::format("m{}", i));
            if (has_member_decoration(type.self, i, spv::DecorationBuiltIn) &&
                get_member_decoration(type.self, i, spv::DecorationBuiltIn) == spv::BuiltInPosition) {
                text_.clip_position = fmt::format("{}.m{}", get_name(id), i);
            }
            unset_member_decoration(type.self, i, spv::DecorationBuiltIn);
        }
    }

    std::size_t elements_of(const SPIRType& type) const {
        return type.array.empty() ? 1 : to_array_size_literal(type);
    }

    /// A leaf is a scalar, a vector, a matrix or an array of one. A buffer's last array goes on while
    /// `more` says so. `outer` is given at the level of a buffer's members, whose arrays are all named [0].
    void walk(const SPIRType& type, const std::string& name, const VisitLeaf& visit,
              const std::function<bool()>& more, bool in_buffer = false, std::size_t outer = 0) {
        if (type.array.size() > 1 || (!type.array.empty() && type.basetype == SPIRType::Struct)) {
            const std::size_t count = elements_of(type);
            for (std::size_t i = 0; count == 0 ? i == 0 || more() : i < count; ++i) {
                walk(get<SPIRType>(type.parent_type), element(name, in_buffer ? 0 : i), visit, more, false,
                     in_buffer ? i : outer);
            }
        } else if (type.basetype == SPIRType::Struct) {
            const bool is_block = has_decoration(type.self, spv::DecorationBlock) ||
                                  has_decoration(type.self, spv::DecorationBufferBlock);
            for (std::uint32_t i = 0; i < type.member_types.size(); ++i) {
                walk(get<SPIRType>(type.member_types[i]),
                     (name.empty() ? "" : name + '.') + to_member_name(type, i), visit, more,
                     in_buffer && is_block, outer);
            }
        } else if (type.basetype != SPIRType::SampledImage || is_texel_buffer(type)) {
            visit(name, type, outer);
        }
    }

    Scalars scalars_of(const ScalarSpan& span) {
        const auto* variable = maybe_get<SPIRVariable>(span.variable);
        if (variable == nullptr) return {};
        Scalars all;
        const auto add = [&](const std::string& name, const SPIRType& type, std::size_t /*outer*/) {
            for (std::size_t n = 0; n < elements_of(type) * type.columns * type.vecsize; ++n) {
                std::string scalar =
                    type.array.empty() ? name : element(name, n / type.vecsize / type.columns);
                if (type.columns > 1) scalar = element(scalar, n / type.vecsize % type.columns);
                all.push_back(type.vecsize > 1 ? element(scalar, n % type.vecsize) : scalar);
            }
        };
        walk(get_variable_data_type(*variable), to_name(span.variable), add, [] { return false; });
        all.resize(span.first + span.count);
        return {all.begin() + static_cast<std::ptrdiff_t>(span.first), all.end()};
    }

    void name_numbers() {
        std::map<std::uint32_t, std::vector<std::optional<double>>> variables;
        for (const UniformDeclaration& uniform : module_.uniforms) {
            const std::vector<double>& numbers = numbers_of(uniform);
            const std::size_t count =
                uniform.span.count == 0 ? numbers.size() : std::min(numbers.size(), uniform.span.count);
            auto& scalars = variables[uniform.span.variable];
            scalars.resize(std::max(scalars.size(), uniform.span.first + count));
            std::copy_n(numbers.begin(), count,
                        scalars.begin() + static_cast<std::ptrdiff_t>(uniform.span.first));
        }
        for (const auto& [id, scalars] : variables) {
            if (const auto* variable = maybe_get<SPIRVariable>(id)) name_numbers(*variable, scalars);
        }
    }

    void name_numbers(const SPIRVariable& variable, const std::vector<std::optional<double>>& scalars) {
        const SPIRType& whole = get_variable_data_type(variable);
        const bool is_buffer = variable.storage == spv::StorageClassStorageBuffer ||
                               has_decoration(whole.self, spv::DecorationBufferBlock);
        // A block's members go by the block's name and not the instance's, and by neither if there is none.
        std::string root = get_name(variable.self);
        if (!root.empty() &&
            (is_buffer || (!translating_ && has_decoration(whole.self, spv::DecorationBlock))))
            root = get_remapped_declared_block_name(variable.self);

        std::size_t next = 0;
        const auto add = [&](const std::string& name, const SPIRType& type, std::size_t outer) {
            std::size_t count = is_texel_buffer(type) ? 0 : elements_of(type) * type.columns * type.vecsize;
            if (count == 0 && next < scalars.size()) count = scalars.size() - next;
            NamedNumbers numbers{.outer = outer};
            for (std::size_t i = 0; i < count && next + i < scalars.size(); ++i) {
                if (const auto& scalar = scalars[next + i]) {
                    numbers.values.resize(count);
                    numbers.values[i] = *scalar;
                }
            }
            next += count;
            text_.numbers.emplace(name, std::move(numbers));
        };
        walk(
            whole, root, add, [&] { return next < scalars.size(); }, is_buffer);
    }

    const ShaderModule& module_;
    const Bindings& bindings_;
    bool translating_ = false;
    StageText text_;
};

template <class Make>
StageText or_refuse(const ShaderModule& module, Make make) {
    try {
        return make();
    } catch (const spirv_cross::CompilerError& error) {
        throw InputError(
            fmt::format("{}: the device cannot draw it, since it has no form in OpenGL's GLSL: {}",
                        module.sources.empty() ? "shader" : module.sources[0].name, error.what()));
    }
}

}  // namespace

StageText as_written(const ShaderModule& module, const Bindings& bindings) {
    return or_refuse(module, [&] { return StageCompiler(module.spirv, module, bindings).describe_source(); });
}

StageText translated(const ShaderModule& module, const Bindings& bindings) {
    return or_refuse(module, [&] { return StageCompiler(legalised(module), module, bindings).translate(); });
}

}  // namespace gt::gl
