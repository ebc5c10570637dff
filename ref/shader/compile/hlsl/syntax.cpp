#include "shader/compile/hlsl/syntax.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "shader/compile/hlsl/lexer.hpp"

namespace gt::hlsl {
namespace {

/// The preprocessor keeps no columns, so a line's tokens are matched with those written, from both ends.
/// What a macro gave stands where the two part.
std::size_t column_of(const compile::Tokens& tokens, const Token& at, std::string_view line) {
    const auto on_line = [&](const Token& token) {
        return token.line == at.line && token.file == at.file && !token.text.empty();
    };
    const std::vector<std::string_view> written = split_tokens(line);
    if (written.empty()) return 0;
    const auto column = [&](std::size_t i) {
        return static_cast<std::size_t>(written[i].data() - line.data());
    };
    if (at.text.empty()) return column(written.size() - 1) + written.back().size();
    const auto index = static_cast<std::size_t>(&at - tokens.data());
    std::size_t first = index;
    std::size_t end = index;
    while (first > 0 && on_line(tokens[first - 1])) --first;
    while (on_line(tokens[end])) ++end;

    std::size_t same = 0;
    while (first + same < index && same + 1 < written.size() && tokens[first + same] == written[same]) ++same;
    if (first + same == index && at == written[same]) return column(same);
    for (std::size_t back = 1; back <= written.size() && tokens[end - back] == written[written.size() - back];
         ++back) {
        if (end - back == index) return column(written.size() - back);
    }
    const auto rest =
        std::ranges::find(written.begin() + static_cast<std::ptrdiff_t>(same), written.end(), at.text);
    return column(rest == written.end() ? same : static_cast<std::size_t>(rest - written.begin()));
}

}  // namespace

Unit::Unit(ShaderSource given, const std::filesystem::path& file, const Defines& defines)
    : source(std::move(given)), sources(source, file, defines) {}

std::string Unit::place(const Token& at) const {
    return fmt::format("{}:{}", sources.with_names(at.file), at.line);
}

std::string Unit::message(const Token& at, std::string_view cause) const {
    const std::string_view line = sources.written_line(at.file, at.line);
    return sources.message(at.file, at.line, column_of(tokens, at, line), cause);
}

void Unit::fail(const Token& at, std::string_view cause) const { throw InputError(message(at, cause)); }

void Unit::refuse(const Token& at, std::string_view what) const {
    throw Refusal(message(at, fmt::format("we do not evaluate {}", what)));
}

void Unit::refuse_model_6(const Token& at) const {
    throw Refusal(message(at, fmt::format("we do not read shader model 6, which '{}' belongs to; compile the "
                                          "shader with DXC or Slang, and pass its SPIR-V",
                                          at.text)));
}

Nesting::Nesting(std::size_t& depth, const Unit& unit, const Token& at) : depth_(depth) {
    // A bracket may bring a level for itself and one for each kind of operator around it.
    constexpr std::size_t deepest = 4 * limits::shader_nesting;
    if (depth_ >= deepest)
        unit.fail(at, fmt::format("statements, operators and types are nested more than {} deep", deepest));
    ++depth_;
}

}  // namespace gt::hlsl
