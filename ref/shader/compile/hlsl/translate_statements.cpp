#include <fmt/core.h>

#include <utility>

#include "shader/compile/hlsl/translator.hpp"

namespace gt::hlsl {

void Translator::statement(const Statement& s) {
    using Kind = Statement::Kind;
    const Nesting nesting(depth_, unit_, *s.at);
    out_.at = s.at;
    switch (s.kind) {
        case Kind::block:
            return statements(s.body);
        case Kind::declaration:
            for (const Variable* variable : s.variables)
                locals_[variable] = declare_variable(*variable, false);
            return;
        case Kind::expression:
            for (const Expression* expression : s.values) evaluate(*expression);
            return;
        case Kind::branch:
            return branch(s);
        case Kind::loop:
            return loop(s);
        case Kind::choice:
            return choice(s);
        case Kind::label:
            out_.fail(fmt::format("expected '{}' directly inside a switch", s.at->text));
        case Kind::jump:
            return jump(s);
    }
}

void Translator::statements(std::span<const Statement* const> all) {
    for (const Statement* s : all) {
        if (out_.body.open) {
            statement(*s);
        } else {
            out_.check_only([&] { statement(*s); });
        }
    }
}

Id Translator::condition(const Expression& expression) { return scalar_of(expression, Base::flag).id(); }

void Translator::branch(const Statement& s) {
    Words merges;
    for (std::size_t i = 0; i < s.values.size(); ++i) {
        const Id tested = condition(*s.values[i]);
        const Id then = out_.new_id();
        const Id after = merges.emplace_back(out_.new_id());
        const Id otherwise = i + 1 < s.body.size() ? out_.new_id() : after;
        out_.emit(spv::OpSelectionMerge, 0, {after, spv::SelectionControlMaskNone});
        out_.end_block(spv::OpBranchConditional, {tested, then, otherwise});
        out_.start_block(then);
        statement(*s.body[i]);
        out_.end_block(spv::OpBranch, {after});
        if (otherwise != after) out_.start_block(otherwise);
    }
    if (s.body.size() > s.values.size()) statement(*s.body.back());
    for (; !merges.empty(); merges.pop_back()) out_.start_block(merges.back());
}

/// [unroll(n)] also ends the loop after n iterations ("for Statement").
void Translator::loop(const Statement& s) {
    const Expression* test = s.values[0];
    const bool tests_last = *s.at == "do";
    if (s.body[0] != nullptr) statement(*s.body[0]);
    const double most = s.values[2] != nullptr ? constant_of(*s.values[2]).value_or(0) : 0;
    out_.at = s.at;
    Location count;
    if (most > 0) {
        count = new_variable(out_, out_.types.scalar(Base::integer), spv::StorageClassFunction, "");
        store(out_, count, zero_value(out_, *count.type));
    }
    const Id head = out_.new_id();
    const Id first = out_.new_id();
    const Jumps own{.on_break = out_.new_id(), .on_continue = out_.new_id()};
    const auto go_on_if = [&](Id to) {
        Scalar holds = test != nullptr ? scalar_of(*test, Base::flag) : Scalar{&out_, Base::flag, 0, 1};
        if (most > 0) holds = operate("&&", holds, compare(load(out_, count).parts[0], "<", most));
        out_.end_block(spv::OpBranchConditional, {holds.id(), to, own.on_break});
    };
    out_.start_block(head);
    out_.emit(spv::OpLoopMerge, 0, {own.on_break, own.on_continue, spv::LoopControlMaskNone});
    out_.start_block(first);
    if (!tests_last && (test != nullptr || most > 0)) {
        const Id inside = out_.new_id();
        go_on_if(inside);
        out_.start_block(inside);
    }
    const Jumps outer = std::exchange(jumps_, own);
    statement(*s.body[1]);
    jumps_ = outer;

    out_.start_block(own.on_continue);
    out_.at = s.at;
    if (most > 0)
        store(out_, count, operate(out_, "+", load(out_, count), scalar_value({&out_, Base::integer, 0, 1})));
    if (s.values[1] != nullptr) evaluate(*s.values[1]);
    if (tests_last) go_on_if(head);
    out_.end_block(spv::OpBranch, {head});
    out_.start_block(own.on_break);
}

void Translator::choice(const Statement& s) {
    const Id tested = scalar_of(*s.values[0], Base::integer).id();
    const Id after = out_.new_id();
    Words targets{tested, after};
    std::map<std::size_t, Id> starts;  // By the index of a run of labels.
    std::set<std::optional<double>> seen;
    for (std::size_t i = 0; i < s.body.size(); ++i) {
        const Statement& label = *s.body[i];
        if (label.kind != Statement::Kind::label) continue;
        if (i == 0 || s.body[i - 1]->kind != Statement::Kind::label) starts[i] = out_.new_id();
        std::optional<double> value;
        if (label.values.empty()) {
            targets[1] = starts.rbegin()->second;
        } else {
            value = constant_of(*label.values[0]);
            if (!value) unit_.fail(*label.values[0]->at, "expected a constant");
            targets.insert(targets.end(), {static_cast<std::uint32_t>(static_cast<std::int32_t>(*value)),
                                           starts.rbegin()->second});
        }
        if (!seen.insert(value).second)
            unit_.fail(*label.at, "this switch has that label already; expected another");
        if (seen.size() >= limits::shader_declarations)
            unit_.fail(*label.at,
                       fmt::format("a switch must have fewer than {} labels", limits::shader_declarations));
    }
    out_.at = s.at;
    out_.emit(spv::OpSelectionMerge, 0, {after, spv::SelectionControlMaskNone});
    out_.end_block(spv::OpSwitch, std::move(targets));
    const Id outer = std::exchange(jumps_.on_break, after);
    for (std::size_t i = 0; i < s.body.size(); ++i) {
        if (starts.contains(i)) out_.start_block(starts[i]);
        if (s.body[i]->kind != Statement::Kind::label) statements(std::span(s.body).subspan(i, 1));
    }
    jumps_.on_break = outer;
    out_.start_block(after);
}

void Translator::jump(const Statement& s) {
    if (*s.at == "discard") {
        out_.need_pixel_stage("discard");
        return out_.end_block(spv::OpKill);
    }
    if (*s.at != "return") {
        const bool breaks = *s.at == "break";
        const Id target = breaks ? jumps_.on_break : jumps_.on_continue;
        if (target == 0)
            out_.fail(breaks ? "expected 'break' inside a loop or a switch"
                             : "expected 'continue' inside a loop");
        return out_.end_block(spv::OpBranch, {target});
    }
    const Type& result = *signature(*function_).result;
    returns_ = true;
    if (result.kind == Type::Kind::none) {
        if (!s.values.empty() && evaluate(*s.values[0]).type().kind != Type::Kind::none)
            unit_.fail(*s.at, "expected no value, since this function returns void");
        return out_.end_block(spv::OpReturn);
    }
    if (s.values.empty()) out_.fail(fmt::format("expected {} after 'return'", result.name));
    out_.end_block(spv::OpReturnValue, {packed(out_, value_for(result, *s.values[0]))});
}

}  // namespace gt::hlsl
