#include "shader/program/lower.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "shader/program/limits.hpp"
#include "shader/program/lowering.hpp"
#include "shader/program/schedule.hpp"

namespace gt::shader {

Lowering::Lowering(const ShaderModule& module, const Bindings& bindings, const LowerOptions& options,
                   Program& program)
    : module_(module),
      rules_(rules_of(module.api)),
      bindings_(bindings),
      options_(options),
      program_(program),
      spirv_(module.spirv, module.sources.empty() ? "the shader" : module.sources[0].name),
      builder_(program, options.for_bounds),
      watched_sizes_(options.wanted.size()) {
    program.files = spirv_.files;
    for (const UniformDeclaration& uniform : module.uniforms)
        uniforms_[uniform.span.variable].push_back(&uniform);
    for (const SourceFile& source : module.sources) {
        const auto file =
            static_cast<std::uint32_t>(std::ranges::find(program.files, source.name) - program.files.begin());
        for (const auto& [line, node] : source.nodes) {
            const Place place{file, static_cast<std::uint32_t>(line)};
            node_lines_[place] = &node;
            if (!node.node.empty())
                program.nodes[place] = fmt::format("\"{}\" ({})", node.title, node.variable);
        }
    }
}

void Lowering::run() {
    const Register zero = builder_.constant(0);
    state_.set(discarded, {zero});
    for (std::size_t i = 0; i < options_.wanted.size(); ++i) {
        if (options_.wanted[i].kind == Wanted::Kind::variable)
            state_.set(first_watched - static_cast<Id>(i), Value(most_watched_scalars, zero));
    }
    for (const Statement& statement : spirv_.globals) declare(statement);

    open(discarded);
    run_function(spirv_.entry);
    if (!close()) builder_.fail("the shader never ends");
    program_.may_discard = (*state_.variables.at(discarded))[0] != zero;
    for (std::size_t i = 0; i < options_.wanted.size(); ++i)
        program_.results.push_back(result_for(i, state_));
}

Value Lowering::result_for(std::size_t wanted, const State& last) {
    const auto part = [&](const ScalarSpan& span) {
        const auto found = last.variables.find(span.variable);
        if (found == last.variables.end())
            return Value(span.count, builder_.constant(0));  // It always discards.
        const auto first = found->second->begin() + static_cast<std::ptrdiff_t>(span.first);
        return Value(first, first + static_cast<std::ptrdiff_t>(span.count));
    };
    const Wanted& what = options_.wanted[wanted];
    switch (what.kind) {
        case Wanted::Kind::output:
            return part(module_.outputs[what.index].span);
        case Wanted::Kind::position:
            if (!position_) builder_.fail("the vertex stage must write gl_Position, or POSITION in HLSL");
            return part({position_->variable, position_->first, 4});
        case Wanted::Kind::discarded:
            return part({discarded, 0, 1});
        default:
            return part({first_watched - static_cast<Id>(wanted), 0, watched_sizes_[wanted]});
    }
}

void Lowering::execute(const Statement& s) {
    builder_.place = s.place;
    builder_.guard = state_.guard;
    if (++statements_run_ > 8 * limits::shader_operations)
        builder_.fail("with its calls inlined and its loops unrolled, the shader is too long to evaluate");
    if (s.type != 0) {
        if (!types_.at(s.type).refused.empty()) refuse(types_.at(s.type).refused);
        value_types_[s.result] = s.type;
    }
    builder_.relaxed = options_.half_precision && spirv_.relaxed.contains(s.result) &&
                       types_.at(s.type).scalar == ScalarType::real;

    if (s.op == spv::OpFunctionCall) {
        call(s);
    } else if (s.op == spv::OpExtInst) {
        lower_library(s);
    } else if (s.op == spv::OpDemoteToHelperInvocation) {
        state_.set(discarded, {always});
    } else if (s.op != spv::OpPhi && !lower_memory(s) && !lower_composite(s) && !lower_arithmetic(s) &&
               !lower_matrix(s) && !lower_derivative(s) && !lower_texture(s)) {
        refuse("the instruction " + s.name());
    }
    builder_.relaxed = false;
}

/// A value that outlives its block is kept as a variable is, since each way out of a loop may bring another.
const Value& Lowering::value(Id id) const {
    if (const auto kept = state_.variables.find(id);
        kept != state_.variables.end() && !pointers_.contains(id))
        return *kept->second;
    const auto found = values_.find(id);
    if (found == values_.end()) refuse("a pointer that is used as a value");
    return found->second;
}

Scalars Lowering::scalars(Id id) {
    Scalars result;
    for (const Register r : value(id)) result.push_back(scalar(r));
    return result;
}

void Lowering::define(Id id, Value result) {
    if (builder_.relaxed) {
        for (Register& r : result) r = builder_.make(Op::round_half, r);
    }
    if (!calls_.empty() && spirv_.used_in_other_blocks.contains(id)) {
        state_.set(id, std::move(result));
    } else {
        values_[id] = std::move(result);
    }
}

void Lowering::define(Id id, const Scalars& result) {
    Value registers(result.size());
    std::ranges::transform(result, registers.begin(), &Scalar::r);
    define(id, std::move(registers));
}

void Lowering::refuse(std::string_view what) const {
    builder_.fail(fmt::format("we do not evaluate {}", what));
}

void Lowering::note(Note::Kind kind, const std::string& name, const Value& values, bool natural) {
    const std::string on_line = fmt::format("{}:{}", name, builder_.place.line);
    const auto line = node_lines_.find(builder_.place);
    const auto is_asked = [&](const std::string& probe) {
        return probe == name || probe == on_line ||
               (line != node_lines_.end() && line->second->variable == name &&
                std::ranges::count(line->second->probes, probe) > 0);
    };
    for (std::size_t i = 0; i < options_.wanted.size(); ++i) {
        const Wanted& wanted = options_.wanted[i];
        if (wanted.kind != Wanted::Kind::variable || !is_asked(wanted.name)) continue;
        Value kept = values;
        for (Register& r : kept) r = natural ? builder_.make(Discrete::as_unsigned, r) : r;
        watched_sizes_[i] = std::min(most_watched_scalars, std::max(watched_sizes_[i], kept.size()));
        kept.resize(most_watched_scalars, builder_.constant(0));
        state_.set(first_watched - static_cast<Id>(i), std::move(kept));
    }
    // HLSL copies a struct at each call, which would show each member again.
    Value& shown = members_shown_[name];
    if (!options_.traced || (kind == Note::Kind::variable && name.find('.') != std::string::npos &&
                             std::exchange(shown, values) == values))
        return;
    program_.notes.push_back(
        {kind, calls_.empty() ? "inputs" : spirv_.name_of(calls_.back()), name, values, natural});
    builder_.append(Op::note, always, always, static_cast<std::uint32_t>(program_.notes.size() - 1));
}

Program lower(const ShaderModule& module, const Bindings& bindings, const LowerOptions& options) {
    Program program;
    Lowering(module, bindings, options, program).run();
    schedule(program);
    return program;
}

}  // namespace gt::shader
