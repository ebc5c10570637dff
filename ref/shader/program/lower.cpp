#include "shader/program/lower.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "core/text.hpp"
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
      spirv_(compile::SpirvCode(module.spirv),
             module.sources.empty() ? "the shader" : module.sources[0].name),
      builder_(program, options.for_bounds),
      relaxes_(options.for_bounds &&
               (options.portable ? !rules_.halves_are_a_hint
                                 : options.device.half_precision && (!options.device.half_precision_only_es ||
                                                                     (spirv_.embedded && rules_.has_es)))),
      cells_taken_(watched(options.wanted.size())),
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
    for (Cell cell = 0; cell < cells_taken_; ++cell)
        state_.cells.set(cell, cell == way_out ? Cells::empty : zero);
    for (const Statement& statement : spirv_.globals) declare(statement);

    open(the_end);
    if (run_function(spirv_.entry)) arrive(the_end);
    if (!close()) builder_.fail("the shader never ends");
    builder_.place = last_return_;
    program_.may_discard = state_.cells[discarded] != zero;
    for (std::size_t i = 0; i < options_.wanted.size(); ++i) {
        for (const Register r : program_.results.emplace_back(result_for(i))) builder_.locate(r);
    }
    if (options_.lines) program_.lines = spirv_.lines();
}

Value Lowering::result_for(std::size_t wanted) {
    const auto part = [&](const ScalarSpan& span) {
        Value result = held(
            {cells_.at(span.variable).first + static_cast<Cell>(span.first), static_cast<Cell>(span.count)});
        std::ranges::replace(result, Cells::empty, builder_.constant(0));  // It always discards.
        return result;
    };
    const Wanted& what = options_.wanted[wanted];
    switch (what.kind) {
        case Wanted::Kind::output:
            return part(module_.outputs[what.index].span);
        case Wanted::Kind::position:
            if (!position_) builder_.fail("the vertex stage must write gl_Position, or POSITION in HLSL");
            return part({position_->variable, position_->first, 4});
        case Wanted::Kind::discarded:
            return held({discarded, 1});
        default:
            return held({watched(wanted), static_cast<Cell>(watched_sizes_[wanted])});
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
    if (options_.lines && s.runs() && !calls_.empty()) note_line();
    if (lower_without_arithmetic(s)) return;
    builder_.relaxed = computes_in_halves(s);
    if (s.op == spv::OpExtInst) {
        lower_library(s);
    } else if (!lower_arithmetic(s) && !lower_matrix(s)) {
        refuse("the instruction " + s.name());
    }
    builder_.relaxed = false;
}

bool Lowering::lower_without_arithmetic(const Statement& s) {
    switch (s.op) {
        case spv::OpFunctionCall:
            call(s);
            return true;
        case spv::OpDemoteToHelperInvocation:
            note(Note::Kind::branch, "discard", {always});
            state_.cells.set(discarded, always);
            return true;
        case spv::OpIsHelperInvocationEXT:
            define(s.result, held({discarded, 1}));
            return true;
        case spv::OpExpectKHR:
            define(s.result, value(s.operands[0]));
            return true;
        case spv::OpPhi:
        case spv::OpAssumeTrueKHR:
            return true;
        default:
            return lower_memory(s) || lower_composite(s) || lower_derivative(s) || lower_texture(s) ||
                   lower_conversion(s) || lower_subgroup(s);
    }
}

Lowering::Extent Lowering::make_room(Id id, std::size_t scalars) {
    if (scalars > Cells::count - cells_taken_)
        builder_.fail(
            fmt::format("all variables together may hold at most {}", counted(Cells::count, "number")));
    const Extent cells{cells_taken_, static_cast<Cell>(scalars)};
    cells_taken_ += cells.count;
    return cells_[id] = cells;
}

Value Lowering::held(Extent cells) const {
    Value result(cells.count);
    for (Cell i = 0; i < cells.count; ++i) result[i] = state_.cells[cells.first + i];
    return result;
}

void Lowering::hold(Id id, const Value& held) {
    const auto known = cells_.find(id);
    const Extent cells = known == cells_.end() ? make_room(id, held.size()) : known->second;
    for (Cell i = 0; i < cells.count; ++i) state_.cells.set(cells.first + i, held.at(i));
}

/// A value that outlives its block is kept as a variable is, since each way out of a loop may bring another.
const Value& Lowering::value(Id id) {
    if (pointers_.contains(id)) refuse("a pointer that is used as a value");
    if (const auto kept = cells_.find(id); kept != cells_.end()) {
        const Value now = held(kept->second);
        if (std::ranges::count(now, Cells::empty) == 0) values_[id].assign(now.begin(), now.end());
    }
    return values_.at(id);
}

Scalars Lowering::scalars(Id id) {
    Scalars result;
    for (const Register r : value(id)) result.push_back(scalar(r));
    return result;
}

void Lowering::define(Id id, Value result) {
    builder_.relaxed = false;
    narrow(id, type_of(id), result);
    if (cells_.contains(id)) hold(id, result);
    values_[id] = std::move(result);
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
        watched_sizes_[i] =
            std::min<std::size_t>(most_watched_scalars, std::max(watched_sizes_[i], kept.size()));
        kept.resize(most_watched_scalars, builder_.constant(0));
        for (Cell k = 0; k < most_watched_scalars; ++k) state_.cells.set(watched(i) + k, kept[k]);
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

void Lowering::note_line() {
    const bool noted = last_line_ < builder_.size() && builder_[last_line_].op == Op::note &&
                       program_.notes[builder_[last_line_].index].kind == Note::Kind::line &&
                       builder_[last_line_].place == builder_.place &&
                       builder_[last_line_].guard == builder_.guard;
    if (noted || builder_.place.line == 0) return;
    program_.notes.push_back({Note::Kind::line});
    last_line_ =
        builder_.append(Op::note, always, always, static_cast<std::uint32_t>(program_.notes.size() - 1));
}

Program lower(const ShaderModule& module, const Bindings& bindings, const LowerOptions& options) {
    Program program;
    Lowering lowering(module, bindings, options, program);
    try {
        lowering.run();
    } catch (const std::out_of_range&) {
        // Valid SPIR-V may use an id in a way that no table here has.
        lowering.refuse("this use of a type or a value");
    }
    schedule(program);
    return program;
}

}  // namespace gt::shader
