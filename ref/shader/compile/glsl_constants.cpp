#include "shader/compile/glsl_constants.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace gt::compile {
namespace {

using Names = std::set<std::string, std::less<>>;

bool is_number(const Token& token) {
    const std::size_t digit = token.text.starts_with('.') ? 1 : 0;
    return token.text.size() > digit && token.text[digit] >= '0' && token.text[digit] <= '9';
}

bool is_real_number(const Token& token) {
    return is_number(token) && token.text.find_first_of("xX") == std::string::npos &&
           token.text.find_first_of(".eE") != std::string::npos;
}

bool is_real_type(const Token& token) {
    return token == "float" ||
           (token.text.size() <= 6 && (token.text.starts_with("vec") || token.text.starts_with("mat")) &&
            token.text.find_first_of("234") == 3);
}

/// It makes a real number even of integers.
bool gives_real(const Token& token) {
    constexpr auto functions = std::to_array<std::string_view>(
        {"sin",  "cos",   "tan",         "asin",    "acos",    "atan", "sinh", "cosh",
         "tanh", "asinh", "acosh",       "atanh",   "exp",     "exp2", "log",  "log2",
         "pow",  "sqrt",  "inversesqrt", "radians", "degrees", "mod",  "mix",  "smoothstep"});
    return is_real_type(token) || std::ranges::count(functions, token.text) > 0;
}

/// From one semicolon, brace of a block or case label to the next.
struct Clause {
    TokenSpan tokens;
    const Token* constant = nullptr;  // Its `const`, if it declares constants.
    bool whole = false;               // They are integers or flags.
    Names declared;
    bool stays = false;
};

Clause clause_of(TokenSpan tokens) {
    Clause clause{tokens};
    const TokenSpan head = tokens.first(find_outside(tokens, "="));
    for (std::size_t i = 0; i < head.size(); ++i) {
        const std::string& word = head[i].text;
        clause.stays = clause.stays || word == "layout" || word == "uniform" || word == "case";
        clause.whole =
            clause.whole || word == "int" || word == "uint" || word == "bool" || word.find("vec") == 1;
        if (word == "const" && head.size() < tokens.size()) clause.constant = &head[i];
        if (word == "(" || word == "[") i = closing(head, i);
    }
    for (const TokenSpan declarator :
         clause.constant == nullptr ? std::vector<TokenSpan>{} : split(tokens, ",")) {
        std::string name;
        for (std::size_t i = 0; i < declarator.size() && declarator[i] != "="; ++i) {
            if (declarator[i].is_name()) name = declarator[i].text;
            if (declarator[i] == "[") i = closing(declarator, i);
        }
        clause.declared.insert(name);
    }
    return clause;
}

std::vector<Clause> clauses_of(TokenSpan tokens) {
    std::vector<Clause> clauses;
    std::size_t first = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const Token& token = tokens[i];
        if (token == "(" || (token == "{" && i > 0 && tokens[i - 1] == "=")) {
            i = closing(tokens, i);
        } else if (token == ";" || token == "{" || token == "}" || token.text[0] == '#' ||
                   (token == ":" && tokens[first] == "case")) {
            clauses.push_back(clause_of(tokens.subspan(first, i + 1 - first)));
            first = i + 1;
        }
    }
    clauses.push_back(clause_of(tokens.subspan(first)));
    return clauses;
}

/// An array of plain numbers, which is far cheaper as a constant.
bool is_table(TokenSpan tokens) {
    const TokenSpan value = tokens.subspan(find_outside(tokens, "="));
    for (std::size_t i = 1; i < value.size(); ++i) {
        const bool sign =
            value[i] == "-" && (value[i - 1] == "(" || value[i - 1] == "," || value[i - 1] == "{");
        if (!sign && !is_number(value[i]) && !is_real_type(value[i]) &&
            value[i].text.find_first_of("()[]{},;") != 0)
            return false;
    }
    return std::ranges::find(tokens, "[", &Token::text) != tokens.end();
}

/// Marks the clauses where the language needs a constant, and those that declare what they use.
void keep_what_is_needed(std::vector<Clause>& clauses, bool cautious) {
    Names needed;
    for (std::size_t i = clauses.size(); i-- > 0;) {
        Clause& clause = clauses[i];
        if (clause.constant != nullptr) {
            clause.stays = clause.stays || (cautious && clause.whole) || is_table(clause.tokens) ||
                           std::ranges::any_of(clause.declared, [&](const std::string& name) {
                               return needed.contains(name);
                           });
        }
        int brackets = 0;
        for (const Token& token : clause.tokens) {
            brackets += token == "[" ? 1 : token == "]" ? -1 : 0;
            if (token.is_name() && (clause.stays || (cautious && brackets > 0))) needed.insert(token.text);
        }
    }
}

class Loosener {
public:
    explicit Loosener(bool cautious) : cautious_(cautious) {}

    void add(const Clause& clause) {
        const auto is_inexact = [&](const Token& token) {
            return is_real_number(token) || gives_real(token) || loose_.contains(token.text);
        };
        if (clause.stays ||
            (clause.constant != nullptr && clause.whole && std::ranges::none_of(clause.tokens, is_inexact))) {
            if (clause.whole) integers_.insert(clause.declared.begin(), clause.declared.end());
            return append(code, clause.tokens);
        }
        loose_.insert(clause.declared.begin(), clause.declared.end());
        std::vector<bool> loosens_integers{false};  // For each open bracket.
        int indices = 0;
        const Token* before = clause.tokens.data();
        for (const Token& token : clause.tokens) {
            // A division of integers by 0 is undefined, and glslang would give it a value.
            const bool divisor = !cautious_ && indices == 0 && (*before == "/" || *before == "%");
            if (token == "(")
                loosens_integers.push_back(before->is_name() ? gives_real(*before)
                                                             : divisor || loosens_integers.back());
            if (token == "[") loosens_integers.push_back(false);
            if ((token == ")" || token == "]") && loosens_integers.size() > 1) loosens_integers.pop_back();
            indices += token == "[" ? 1 : token == "]" ? -1 : 0;
            const bool integer =
                is_number(token) || (integers_.contains(token.text) &&
                                     (&token)[1].text.find_first_of(",)*/+-") == 0 && *before != ".");
            const bool loosens =
                is_real_number(token) || (integer && loosens_integers.back()) || (divisor && token == "0");
            if (loosens && !(cautious_ && indices > 0)) {
                append(code, tokens_at(token, "(0, " + token.text + ")"));
            } else if (&token != clause.constant) {
                code.push_back(token);
            }
            before = &token;
        }
    }

    Tokens code;

private:
    bool cautious_;
    Names loose_, integers_;  // Constants that were loosened, and integers that were not.
};

}  // namespace

Tokens with_constants_loosened(TokenSpan tokens, bool cautious) {
    std::vector<Clause> clauses = clauses_of(tokens);
    keep_what_is_needed(clauses, cautious);
    Loosener loosener(cautious);
    for (const Clause& clause : clauses) loosener.add(clause);
    return std::move(loosener.code);
}

std::size_t arithmetic_in(const SpirvCode& code) {
    return static_cast<std::size_t>(std::ranges::count_if(code.functions, [](const Instruction& in) {
        return in.op == spv::OpExtInst || in.op == spv::OpConvertFToS || in.op == spv::OpConvertFToU ||
               (in.op >= spv::OpIAdd && in.op <= spv::OpDot) ||
               (in.op >= spv::OpFOrdEqual && in.op <= spv::OpFUnordGreaterThanEqual);
    }));
}

}  // namespace gt::compile
