#include "shader/compile/hlsl/parser.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "shader/compile/hlsl/intrinsics.hpp"

namespace gt::hlsl {
namespace {

bool is_of_model_6(std::string_view word) {
    for (const std::string_view start : {"WaveActive",
                                         "WaveGet",
                                         "WaveIs",
                                         "WavePrefix",
                                         "WaveRead",
                                         "WaveMatch",
                                         "WaveMulti",
                                         "QuadRead",
                                         "QuadAny",
                                         "QuadAll",
                                         "float16_t",
                                         "float64_t",
                                         "int16_t",
                                         "int64_t",
                                         "uint16_t",
                                         "uint64_t",
                                         "int8_t4",
                                         "uint8_t4",
                                         "dot4add_",
                                         "dot2add",
                                         "asfloat16",
                                         "asint16",
                                         "asuint16",
                                         "pack_",
                                         "unpack_s8",
                                         "unpack_u8",
                                         "RayQuery",
                                         "RayDesc",
                                         "RaytracingAcceleration",
                                         "FeedbackTexture",
                                         "IsHelperLane",
                                         "GetAttributeAtVertex"}) {
        if (word.starts_with(start)) return start != "pack_" || word.ends_with('8');
    }
    constexpr auto words =
        std::to_array<std::string_view>({"ResourceDescriptorHeap", "SamplerDescriptorHeap", "template",
                                         "enum", "using", "operator", "sizeof", "select", "and", "or"});
    return std::ranges::count(words, word) > 0;
}

}  // namespace

Parser::Entered::Entered(Parser& parser, Scope& scope) : parser_(parser), outer_(parser.scope_) {
    parser.scope_ = &scope;
}

Parser::Entered::Entered(Parser& parser)
    : Entered(parser, parser.scopes_.emplace_back(Scope{.outer = parser.scope_})) {}

const Token& Parser::token(std::size_t ahead) const {
    return unit_.tokens[std::min(at_ + ahead, unit_.tokens.size() - 1)];
}

const Token& Parser::next() {
    const Token& taken = token();
    at_ = std::min(at_ + 1, unit_.tokens.size() - 1);
    taken_ = 0;
    pragmas();
    return taken;
}

void Parser::pragmas() {
    for (; token() == "#row_major" || token() == "#column_major"; ++at_) row_major_ = token() == "#row_major";
}

bool Parser::accept(std::string_view text) {
    if (peek() != text) return false;
    next();
    return true;
}

const Token& Parser::expect(std::string_view text) {
    if (peek() != text) expected(fmt::format("'{}'", text));
    return next();
}

const Token& Parser::expect_name(std::string_view what) {
    if (!token().is_name()) expected(what);
    return next();
}

bool Parser::accept_closing_angle() {
    if (!peek().starts_with('>')) return false;
    if (++taken_ == token().text.size()) next();
    return true;
}

void Parser::skip_brackets() {
    const std::size_t end = compile::closing(unit_.tokens, at_);
    if (end == unit_.tokens.size()) unit_.fail(token(), fmt::format("this '{}' is never closed", peek()));
    while (at_ <= end) next();
}

void Parser::expected(std::string_view what) const {
    if (is_of_model_6(peek())) unit_.refuse_model_6(token());
    const std::string found = peek().empty() ? "the end of the file" : fmt::format("'{:.60}'", peek());
    const bool foreign = !peek().empty() && (peek()[0] & 0x80) != 0;
    const std::string cause = fmt::format("expected {}, and found {}{}", what, found,
                                          foreign ? ", which is outside ASCII; type it again" : "");
    // What a line lacks at its end is that line's fault.
    const bool at_end = at_ > 0 && what == "';'" && unit_.tokens[at_ - 1].line != token().line;
    unit_.fail(at_end ? unit_.tokens[at_ - 1] : token(), cause);
}

void Parser::undeclared(const Token& name, std::string_view what) const {
    if (is_of_model_6(name.text)) unit_.refuse_model_6(name);
    std::vector<std::string_view> known =
        what == "function" ? intrinsic_names() : std::vector<std::string_view>{};
    for (const Scope* scope = scope_; scope != nullptr; scope = scope->outer) {
        for (const auto& [word, meaning] : scope->names) {
            const bool fits = what == "function" ? meaning.functions != nullptr
                              : what == "type"   ? meaning.type != nullptr
                                                 : meaning.variable != nullptr;
            // A file may have a fault in every function, so the search is kept short.
            if (fits && known.size() < 1000) known.emplace_back(word);
        }
    }
    if (what == "type")
        known.insert(known.end(), {"float", "float2", "float3", "float4", "float4x4", "int", "Texture2D"});
    const std::string_view nearest = nearest_word(name.text, known);
    unit_.fail(name, fmt::format("'{}' is not declared; expected a {}{}", name.text, what,
                                 nearest.empty() ? "" : fmt::format(", such as '{}'", nearest)));
}

/// What the name that starts here means, with any namespaces. `length` gets the number of tokens to its last
/// word.
const Parser::Named* Parser::look_up(std::size_t* length, bool (*wanted)(const Named&)) const {
    const auto find_in = [&](const Scope* scope, const std::string& word) -> const Named* {
        for (; scope != nullptr; scope = scope->base) {
            const auto found = scope->names.find(word);
            if (found != scope->names.end() &&
                (wanted == nullptr || found->second.inner != nullptr || wanted(found->second)))
                return &found->second;
        }
        return nullptr;
    };
    std::size_t i = token() == "::" ? 1 : 0;
    const Named* found = nullptr;
    for (const Scope* scope = i == 0 ? scope_ : &scopes_.front(); scope != nullptr && found == nullptr;
         scope = scope->outer)
        found = find_in(scope, token(i).text);
    for (; found != nullptr && found->inner != nullptr && token(i + 1) == "::"; i += 2)
        found = find_in(found->inner, token(i + 2).text);
    *length = i;
    return found;
}

void Parser::declare(const Token& name, const Named& named) {
    Named& known = scope_->names[name.text];
    const bool taken = named.variable != nullptr ? known.variable != nullptr
                                                 : known.type != nullptr && named.inner != nullptr;
    if (taken && !known.replaceable && !named.replaceable) {
        const Token& first = named.variable != nullptr ? *known.variable->at : *known.type->at;
        unit_.fail(name, fmt::format("'{}' is already declared at {}; expected a new name", name.text,
                                     unit_.place(first)));
    }
    if (named.variable == nullptr) {
        known.type = named.type;
        known.inner = named.inner;
    } else {
        known = {named.variable, known.type, known.functions, known.inner, named.member, named.replaceable};
    }
}

void Parser::file() {
    pragmas();
    declarations(Where::global);
    if (!peek().empty()) expected("a declaration");
}

void parse(Unit& unit) { Parser(unit).file(); }

}  // namespace gt::hlsl
