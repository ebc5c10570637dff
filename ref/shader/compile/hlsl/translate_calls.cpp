#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "shader/compile/hlsl/translator.hpp"

namespace gt::hlsl {
namespace {

/// The worst kind of misfit, over all arguments, counts first.
Misfit total_misfit(std::span<const Value> arguments, const std::vector<const Type*>& parameters) {
    Misfit total{};
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const Misfit one = misfit(*arguments[i].type, *parameters[i]);
        std::ranges::transform(total, one, total.begin(), std::plus<>());
    }
    return total;
}

bool are_same(const std::vector<const Type*>& a, const std::vector<const Type*>& b) {
    return std::ranges::equal(a, b, [](const Type* x, const Type* y) {
        return is_same(*x, *y) && x->name == y->name &&
               (x->kind != Type::Kind::texture || x->element == y->element);
    });
}

}  // namespace

Translator::Signature& Translator::signature(const Function& function) {
    if (const auto known = signatures_.find(&function); known != signatures_.end()) return known->second;
    if (function.result.type == nullptr) std::rethrow_exception(function.fault);
    const Token* const at = out_.at;
    Signature made{.result = &type_of(function.result)};
    for (const Variable* parameter : function.parameters) {
        made.parameters.push_back(&type_of(*parameter));
        if (made.parameters.back()->kind == Type::Kind::none ||
            (!parameter->sizes.empty() && parameter->sizes[0] == nullptr))
            unit_.fail(*parameter->at, "expected a parameter of a known size");
    }
    out_.at = at;
    return signatures_[&function] = std::move(made);
}

/// Null if there is only a prototype.
const Function* Translator::definition(const Function& declared) {
    const Function* found = nullptr;
    for (const Function* other : *declared.overloads) {
        if (!other->defined || other->parameters.size() != declared.parameters.size() ||
            !are_same(signature(*other).parameters, signature(declared).parameters))
            continue;
        if (found != nullptr) {
            unit_.fail(*other->result.at,
                       fmt::format("'{}' is already defined at {}; expected other parameters or another name",
                                   other->result.name, unit_.place(*found->result.at)));
        }
        found = other;
    }
    return found;
}

void Translator::fail_call(std::span<const Function* const> candidates, std::span<const Value> arguments,
                           std::string_view problem) {
    std::vector<std::string_view> given;
    for (const Value& argument : arguments) given.emplace_back(argument.type->name);
    std::vector<std::string> forms;
    for (const Function* candidate : candidates.first(std::min<std::size_t>(candidates.size(), 8))) {
        std::vector<std::string_view> taken;
        for (const Type* parameter : signature(*candidate).parameters) taken.emplace_back(parameter->name);
        forms.push_back(fmt::format("({})", fmt::join(taken, ", ")));
    }
    out_.fail(fmt::format("{} '{}' takes ({}); expected {}", problem, out_.at->text, fmt::join(given, ", "),
                          fmt::join(forms, " or ")));
}

/// Null if none takes these arguments.
const Function* Translator::best_overload(std::span<const Function* const> candidates,
                                          std::span<const Value> arguments) {
    std::vector<const Function*> best;
    Misfit least{};
    for (const Function* candidate : candidates) {
        const std::vector<const Type*>& parameters = signature(*candidate).parameters;
        bool takes = arguments.size() <= parameters.size();
        for (std::size_t i = 0; takes && i < parameters.size(); ++i) {
            const Variable& parameter = *candidate->parameters[i];
            out_.spend(parameters[i]->weight);
            takes = i >= arguments.size() ? parameter.initial != nullptr
                                          : (!parameter.modifiers.in ||
                                             converts_implicitly(*arguments[i].type, *parameters[i])) &&
                                                (!parameter.modifiers.out ||
                                                 converts_implicitly(*parameters[i], *arguments[i].type));
        }
        if (!takes) continue;
        const Misfit total = total_misfit(arguments, parameters);
        if (!best.empty() && (total > least || are_same(parameters, signature(*best[0]).parameters)))
            continue;
        if (best.empty() || total < least) best.clear();
        best.push_back(candidate);
        least = total;
    }
    if (best.size() > 1) fail_call(best, arguments, "more than one");
    return best.empty() ? nullptr : best[0];
}

Value Translator::call(const Expression& expression) {
    const bool method = expression.kind == Expression::Kind::method;
    std::vector<Operand> operands;
    std::vector<Value> arguments;
    for (const Expression* operand : expression.operands) {
        const Operand& added = operands.emplace_back(evaluate(*operand));
        if (!method || operands.size() > 1) arguments.push_back(value_of(added));
    }
    out_.at = expression.at;
    const std::string& name = expression.at->text;
    const std::span<const Operand> targets = std::span(operands).subspan(method ? 1 : 0);
    std::span<const Function* const> candidates;
    if (method && operands[0].type().kind != Type::Kind::structure) {
        const Value object = value_of(operands[0]);
        return call_built_in(&object, targets, std::move(arguments));
    }
    if (method) {
        const Structure* owner = operands[0].type().structure;
        while (owner != nullptr && !owner->methods.contains(name)) owner = owner->base;
        if (owner == nullptr)
            out_.fail(fmt::format("'{}' is no method of {}", name, operands[0].type().name));
        candidates = *owner->methods.at(name);
    } else if (expression.functions != nullptr) {
        candidates = std::span(*expression.functions).first(expression.visible);
    }
    const Function* chosen = best_overload(candidates, arguments);
    // A function of an intrinsic's name adds to its forms, and the intrinsic has one for each shape.
    if (chosen != nullptr && !method && intrinsic_takes(name, arguments)) {
        const auto same_size = [](const Value& given, const Type* taken) {
            return given.type->count == taken->count;
        };
        if (!std::equal(arguments.begin(), arguments.end(), signature(*chosen).parameters.begin(), same_size))
            chosen = nullptr;
    }
    if (chosen != nullptr)
        return call_function(*chosen, method ? operands.data() : nullptr, targets, std::move(arguments));
    if (!candidates.empty() &&
        (method || !(intrinsic_takes(name, arguments) || (is_intrinsic(name) && name.starts_with("tex")))))
        fail_call(candidates, arguments, "no");
    return call_built_in(nullptr, targets, std::move(arguments));
}

Value Translator::call_built_in(const Value* object, std::span<const Operand> targets,
                                std::vector<Value> arguments) {
    Call made{out_, out_.at->text, std::move(arguments)};
    const Type::Kind kind = object != nullptr ? object->type->kind : Type::Kind::none;
    if (object != nullptr && kind != Type::Kind::texture && kind != Type::Kind::buffer)
        out_.fail(fmt::format("expected a texture, a buffer or a struct before '.{}(', and found {}",
                              made.name, object->type->name));
    Value result = object == nullptr             ? call_intrinsic(made)
                   : kind == Type::Kind::texture ? call_texture_method(*object, made)
                                                 : call_buffer_method(*object, made);
    for (auto& [index, value] : made.written) assign(targets[index], std::move(value));
    return result;
}

/// Arguments are copied in and out, as HLSL defines it.
Value Translator::call_function(const Function& declared, const Operand* object,
                                std::span<const Operand> targets, std::vector<Value> arguments) {
    const Token* const at = out_.at;
    const Function* function = definition(declared);
    if (function == nullptr)
        out_.fail(fmt::format("'{}' is declared at {}; expected a body for it too", declared.result.name,
                              unit_.place(*declared.result.at)));
    Words words{function_id(*function)};
    std::vector<std::pair<Operand, Location>> copied_out;
    const auto pass = [&](const Type& type, std::optional<Value> given, const Operand* target) {
        if (type.kind == Type::Kind::buffer) {
            if (target != nullptr) out_.refuse("a buffer as an `out` argument");
            return words.push_back(given->parts[0].id());
        }
        const Location copy = new_variable(out_, type, spv::StorageClassFunction, "");
        if (given) store(out_, copy, converted(out_, std::move(*given), type));
        if (target != nullptr) copied_out.emplace_back(*target, copy);
        words.push_back(copy.pointer);
    };
    if (function->owner != nullptr) {
        const Operand self = cast_operand(*object, structure_type(*function->owner));
        const bool writable = self.location && self.location->read_only.empty() &&
                              self.location->storage != spv::StorageClassStorageBuffer;
        pass(self.type(), value_of(self), writable ? &self : nullptr);
    }
    const Signature& types = signature(*function);
    for (std::size_t i = 0; i < types.parameters.size(); ++i) {
        const Modifiers& modifiers = function->parameters[i]->modifiers;
        const Type& type = *types.parameters[i];
        if (i >= arguments.size()) arguments.push_back(value_for(type, *declared.parameters[i]->initial));
        out_.at = at;
        if (arguments[i].type != &type) note_whole_use(*arguments[i].type);
        pass(type, modifiers.in ? std::optional(std::move(arguments[i])) : std::nullopt,
             modifiers.out && i < targets.size() ? &targets[i] : nullptr);
    }
    Value result = unpacked(out_, out_.emit(spv::OpFunctionCall, out_.type(*types.result), std::move(words)),
                            *types.result);
    for (const auto& [target, copy] : copied_out) assign(target, load(out_, copy));
    return result;
}

Id Translator::function_id(const Function& function) {
    if (function_ != nullptr) signature(*function_).callees.insert(&function);
    Id& id = signature(function).id;
    if (id == 0) {
        id = out_.new_id();
        called_.push_back(&function);
    }
    return id;
}

/// A list and not a recursion, since calls may chain without limit.
void Translator::translate_called() {
    Writer::Body interrupted = std::move(out_.body);
    while (translated_ < called_.size()) translate_function(*called_[translated_++]);
    function_ = nullptr;
    self_.reset();
    locals_.clear();
    out_.body = std::move(interrupted);
}

void Translator::translate_function(const Function& function) {
    if (function.fault) std::rethrow_exception(function.fault);
    const Signature& types = signature(function);
    function_ = &function;
    out_.at = function.result.at;
    if (types.result->kind == Type::Kind::buffer) out_.refuse("a function that returns a buffer");
    std::vector<const Type*> taken = types.parameters;
    if (function.owner != nullptr) taken.insert(taken.begin(), &structure_type(*function.owner));
    Words pointers;
    for (const Type* type : taken)
        pointers.push_back(out_.pointer_type(
            type->kind == Type::Kind::buffer ? spv::StorageClassStorageBuffer : spv::StorageClassFunction,
            *type));
    const Words ids = out_.start_function(types.id, *types.result, pointers);
    out_.name(types.id, function.result.name);

    locals_ = {};
    self_.reset();
    jumps_ = {};
    returns_ = false;
    for (std::size_t i = 0; i < ids.size(); ++i) {
        Location location{.type = taken[i], .pointer = ids[i], .held = taken[i]};
        if (function.owner != nullptr && i == 0) {
            self_ = location;
            out_.name(ids[i], "this");
            continue;
        }
        const Variable* parameter = function.parameters[i - (function.owner != nullptr ? 1 : 0)];
        if (parameter->modifiers.constant) location.read_only = "a constant";
        if (taken[i]->kind == Type::Kind::buffer) {
            location.known = keep({{&out_, Base::real, ids[i]}});
            location.storage = spv::StorageClassStorageBuffer;
        } else {
            out_.name(ids[i], parameter->name);
        }
        locals_[parameter] = location;
    }
    statement(*function.body);
    if (types.result->kind == Type::Kind::none) {
        out_.end_block(spv::OpReturn);
    } else if (out_.body.open) {
        if (!returns_)
            unit_.fail(*function.result.at,
                       fmt::format("expected '{}' to return {}", function.result.name, types.result->name));
        out_.end_block(spv::OpReturnValue, {out_.emit(spv::OpUndef, out_.type(*types.result), {})});
    }
    out_.end_function();
}

/// Takes away the functions that nothing left calls. Any that remain are in a cycle, or below one.
void Translator::refuse_recursion() {
    std::map<const Function*, std::size_t> callers;
    for (const Function* function : called_) {
        for (const Function* callee : signature(*function).callees) ++callers[callee];
    }
    std::vector<const Function*> free;
    std::ranges::copy_if(called_, std::back_inserter(free),
                         [&](const Function* f) { return !callers.contains(f); });
    for (std::size_t i = 0; i < free.size(); ++i) {
        for (const Function* callee : signature(*free[i]).callees) {
            if (--callers[callee] == 0) free.push_back(callee);
        }
    }
    for (const Function* function : called_) {
        if (callers[function] > 0)
            unit_.fail(*function->result.at,
                       fmt::format("'{}' is reached from a function that calls itself; expected no recursion",
                                   function->result.name));
    }
}

std::vector<std::string> Translator::faults() {
    std::vector<std::string> found;
    std::set<std::string> seen;
    const auto check = [&](const std::function<void()>& step) {
        try {
            step();
        } catch (const Refusal&) {
            return;
        } catch (const InputError& error) {
            if (seen.insert(error.what()).second) found.emplace_back(error.what());
        }
    };
    compile::Stage unused;
    stage_ = &unused;
    out_.start_function(out_.new_id(), out_.types.none(), {});
    check([&] { declare_globals(); });
    if (!found.empty()) return found;
    for (const Function& function : unit_.functions) {
        if (!function.defined) continue;
        check([&] {
            function_id(function);
            definition(function);
            translate_function(function);
        });
        function_ = nullptr;
    }
    check([&] { refuse_recursion(); });
    return found;
}

}  // namespace gt::hlsl
