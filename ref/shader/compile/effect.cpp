#include "shader/compile/effect.hpp"

#include "shader/compile/hlsl/lexer.hpp"
#include "shader/compile/hlsl/stages.hpp"
#include "shader/compile/macro_growth.hpp"

namespace gt {

Effect::Effect(const ShaderSource& source) : unit_(hlsl::read_unit(source, source.file, source.defines)) {}

const std::vector<EffectTechnique>& Effect::techniques() const { return unit_->techniques; }

std::vector<std::string> Effect::pixel_functions() const {
    return hlsl::entry_points(*unit_, ShaderStage::pixel);
}

std::vector<std::string> Effect::vertex_functions() const {
    return hlsl::entry_points(*unit_, ShaderStage::vertex);
}

CompiledShader Effect::compile(const EffectPass& pass) const { return hlsl::compile_pass(*unit_, pass); }

std::vector<std::string> Effect::faults() const { return hlsl::faults_of(*unit_); }

Outline outline_of(const ShaderSource& source) {
    compile::check_macro_growth(source, source.file, source.defines);
    hlsl::Unit unit(source, source.file, source.defines);
    Outline outline;
    try {
        hlsl::preprocess(unit);
        hlsl::parse(unit);
    } catch (const InputError&) {
        // A switch may be what it lacks.
    }
    for (const EffectTechnique& technique : unit.techniques) outline.techniques.push_back(technique.name);
    outline.functions = hlsl::entry_points(unit, ShaderStage::pixel);
    outline.switches = unit.sources.switches();
    return outline;
}

}  // namespace gt
