#include "shader/compile/folding.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>

namespace gt::compile {
namespace {

constexpr auto inexact_functions = std::to_array<std::string_view>(
    {"sin",   "cos",   "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh",        "asinh",
     "acosh", "atanh", "exp", "exp2", "log",  "log2", "log10", "pow",  "sqrt", "inversesqrt", "rsqrt"});

enum class Shape { scalar, vector, matrix };

Shape shape_of_type(std::string_view word) {
    const bool sized = word.size() > 3 && word.back() >= '2' && word.back() <= '4' &&
                       (word.starts_with("float") || word.starts_with("half") || word.starts_with("int") ||
                        word.starts_with("uint"));
    return !sized ? Shape::scalar : word[word.size() - 2] == 'x' ? Shape::matrix : Shape::vector;
}

bool is_fraction(const Token& token) { return token.text.find('.') != std::string::npos; }

/// Follows a walk through the tokens, to know which names are constants and where one is required.
class ConstantNames {
public:
    explicit ConstantNames(TokenSpan tokens) : tokens_(tokens) {}

    /// For each token but the first and last, in order.
    void pass(std::size_t i) {
        const Token& token = tokens_[i];
        if (token == ";" || token == "{") type_ = nullptr;
        if (tokens_[i - 1] == "const") type_ = &token;
        whole_ = type_ != nullptr ? *type_ == "int" || *type_ == "uint"
                                  : token == "case" || (whole_ && token != ":" && token != ";");
        in_index_ += token == "[" ? 1 : token == "]" ? -1 : 0;
        if (type_ != nullptr && token.is_name() && (tokens_[i + 1] == "=" || tokens_[i + 1] == "["))
            shapes_[token.text] = shape_of_type(type_->text);
    }

    bool in_declaration() const { return type_ != nullptr; }
    bool in_whole_constant() const { return whole_; }
    bool in_index() const { return in_index_ != 0; }

    /// The largest shape in the operand that ends before `end`; none unless it may be a constant.
    std::optional<Shape> before(std::size_t end) const {
        constexpr std::size_t longest = 256;
        int depth = 0;
        Shape shape = Shape::scalar;
        for (std::size_t i = end; i-- > 1 && end - i < longest;) {
            const Token& token = tokens_[i];
            depth += token == ")" || token == "]" ? 1 : token == "(" || token == "[" ? -1 : 0;
            if (depth < 0 || token == "return" ||
                (depth == 0 && token.text.find_first_of(",;{}=?:<>&|") == 0))
                break;
            if (!token.is_name() || tokens_[i - 1] == ".") continue;

            const auto known = shapes_.find(token.text);
            if (known == shapes_.end() && tokens_[i + 1] != "(") return std::nullopt;
            shape = std::max(shape, known != shapes_.end() ? known->second : shape_of_type(token.text));
        }
        return shape;
    }

private:
    TokenSpan tokens_;
    std::map<std::string, Shape> shapes_;
    const Token* type_ = nullptr;  // Of the constants being declared.
    bool whole_ = false;           // In a statement that must stay a constant integer expression.
    int in_index_ = 0;
};

}  // namespace

std::set<std::size_t> folded_against_hlsl(TokenSpan tokens) {
    std::set<std::size_t> found;
    ConstantNames constants(tokens);
    for (std::size_t i = 1; i + 1 < tokens.size(); ++i) {
        constants.pass(i);
        if (constants.in_whole_constant()) continue;
        const Token& token = tokens[i];
        if ((token == "any" || token == "all") && tokens[i + 1] == "(") {
            const std::size_t end = closing(tokens, i + 1);
            if (end < tokens.size() && constants.before(end) >= Shape::vector) found.insert(end);
        }
        const bool compares =
            token == "<" || token == ">" || token == "<=" || token == ">=" || token == "==" || token == "!=";
        if (constants.in_index() || !(compares || token == "%" || token == "*")) continue;
        if (constants.before(i) >= (compares ? Shape::vector : token == "*" ? Shape::matrix : Shape::scalar))
            found.insert(i);
    }
    return found;
}

Tokens with_inexact_folds_prevented(TokenSpan tokens) {
    std::map<std::size_t, std::string> insertions;  // Before the token of that index.
    const auto behind_comma = [&](std::size_t first, std::size_t end) {
        insertions[first] += "(0,";
        insertions[end] += ")";
    };
    ConstantNames constants(tokens);
    int depth = 0;
    for (std::size_t i = 1; i + 2 < tokens.size(); ++i) {
        constants.pass(i);
        const Token& token = tokens[i];
        depth += token == "{" ? 1 : token == "}" ? -1 : 0;
        if (depth == 0 || constants.in_declaration() || constants.in_whole_constant() || constants.in_index())
            continue;
        if (std::ranges::count(inexact_functions, token.text) > 0 && tokens[i + 1] == "(") {
            const std::size_t end = find_outside(inside(tokens, i + 1), ",") + i + 2;
            if (end >= tokens.size() || !constants.before(end)) continue;
            behind_comma(i + 2, end);
            // The function may magnify the rounding of its argument's own arithmetic.
            for (std::size_t k = i + 2; k < end; ++k) {
                if (is_fraction(tokens[k]) && tokens[k] != "." && !insertions.contains(k + 1))
                    behind_comma(k, k + 1);
            }
        } else if (token == "/" || token == "%") {
            const std::size_t open = tokens[i + 1].is_name() ? i + 2 : i + 1;
            const std::size_t end = (tokens[open] == "(" ? closing(tokens, open) : i + 1) + 1;
            if (end >= tokens.size() || (tokens[open] != "(" && tokens[i + 1] != "0")) continue;
            if (std::none_of(&tokens[i], &tokens[end], is_fraction) && constants.before(end))
                behind_comma(i + 1, end);
        }
    }
    Tokens code;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (insertions.contains(i)) append(code, tokens_at(tokens[i], insertions[i]));
        code.push_back(tokens[i]);
    }
    return code;
}

}  // namespace gt::compile
