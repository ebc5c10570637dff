#include "random_statements.hpp"

#include <fmt/core.h>

#include <map>
#include <string_view>

namespace gt::trials {
namespace {

// In a form, $ and a letter stands for an expression: f a float; 2, 3 and 4 vectors; m a matrix; i, u and b
// an int, a uint and a bool; c a constant near 1; k a digit from 1 to 4; n one from 0 to 3. The forms keep
// values near 1. A mark in front says that one is GLSL's alone (@), takes derivatives (~) or may be undefined
// (!).
using Forms = std::map<char, std::vector<std::string_view>>;

const Forms& leaf_forms() {
    static const Forms forms{{'f',
                              {"f0", "f1", "f2", "v2.x", "v2.y", "v3.x", "v3.z", "v4.y", "v4.w", "$c", "-$c",
                               "gain", "uv.x", "n.y", "a[$n]", "s.w", "0.0", "1.0"}},
                             {'2', {"v2", "v3.xz", "v4.wy", "uv", "(p.xz * 0.125)", "s.v"}},
                             {'3', {"v3", "v4.zyx", "n", "(p * 0.125)", "table[$n].xyz"}},
                             {'4', {"v4", "table[$n]", "vec4(v2, uv)"}},
                             {'m', {"m", "turn"}},
                             {'i', {"i0", "i1", "$k", "-$k", "count", "int(FRAG.x)", "int(FRAG.y)"}},
                             {'u', {"u0", "$ku", "2654435769u", "uint(i0)"}},
                             {'b', {"b0", "flag", "(f0 < $c)", "(v2.x > uv.y)", "((i0 & 1) == 0)"}}};
    return forms;
}

const Forms inner_forms{
    {'f',
     {"($f + $f)",
      "($f - $f)",
      "($f * $f)",
      "($f * $c + $f)",
      "($f / (abs($f) + $c))",
      "!($f / $f)",
      "(f0 / (abs(f2) + 0.5) * $f + $f * (f1 / (abs(f2) + 0.5)))",
      "abs($f)",
      "sign($f)",
      "min($f, $f)",
      "max($f, $f)",
      "clamp($f, -$c, $c)",
      "clamp($f, 0.0, 1.0)",
      "mix($f, $f, clamp($f, 0.0, 1.0))",
      "mix($f, $f, $f)",
      "step($f, $f)",
      "smoothstep(-$c, $c, $f)",
      "!smoothstep($f, $f, $f)",
      "floor($f * 3.0)",
      "ceil($f)",
      "fract($f)",
      "trunc($f * 2.0)",
      "round($f * 2.0)",
      "@roundEven($f)",
      "mod($f, $c)",
      "sqrt(abs($f))",
      "!sqrt($f)",
      "inversesqrt(abs($f) + $c)",
      "pow(abs($f) + 0.1, $c)",
      "pow(clamp($f, 0.0, 1.0), $k.0)",
      "!pow($f, $f)",
      "exp(-abs($f))",
      "exp2(min($f, 2.0))",
      "log(abs($f) + $c)",
      "log2(abs($f) + $c)",
      "!log2($f)",
      "sin($f * $k.0)",
      "cos($f * $k.0)",
      "tan(clamp($f, -1.2, 1.2))",
      "sin($f * 100.0)",
      "asin(clamp($f, -1.0, 1.0))",
      "acos(clamp($f, -1.0, 1.0))",
      "!acos($f)",
      "atan($f)",
      "ATAN2($f, $f + $c)",
      "sinh(clamp($f, -2.0, 2.0))",
      "cosh(clamp($f, -2.0, 2.0))",
      "tanh($f)",
      "@asinh($f)",
      "radians($f * 30.0)",
      "@fma($f, $f, $f)",
      "@ldexp($f, $i & 1)",
      "dot($2, $2)",
      "dot($3, $3)",
      "length($3)",
      "distance($2, $2)",
      "determinant($m)",
      "($b ? $f : $f)",
      "float($b)",
      "(float($i & 15) / 15.0)",
      "(float($u >> 8u) / 16777216.0)",
      "a[$i & 3]",
      "$3[$i & 1]",
      "$4.z",
      "@unpackHalf2x16(packHalf2x16($2)).y",
      "@uintBitsToFloat(($u >> 9u) | 0x3f800000u)",
      "($c * $c / $c)",
      "(float(int($c * 100.0)) / 128.0)",
      ("((f0 * pow(abs(f1), 8.0) + f2 * pow(abs(v2.x), 8.0)) / max(pow(abs(f1), 8.0) + pow(abs(v2.x), 8.0), "
       "0.001))"),
      "smoothstep($c + 1.5, -$c, $f)",
      "shaped($f, $f)",
      "~(dFdx($f) * 4.0)",
      "~(dFdy($f) * 4.0)",
      "~fwidth($f)",
      "~dFdxFine($f)",
      "~dFdyCoarse($f)",
      "(FRAG.y / 24.0)",
      "@FRAG.z",
      "@(FRAG.w * 8.0)"}},
    {'2',
     {"vec2($f, $f)", "($2 + $2)", "($2 * $f)", "($2 - $2 * $2)", "fract($2)", "abs($2)", "$4.xw",
      "mix($2, $2, $c)", "sin($2)", "@(mat2($c, $f, -$c, $c) * $2)", "@unpackSnorm2x16(packSnorm2x16($2))"}},
    {'3',
     {"vec3($2, $f)", "($3 + $3)", "($3 * $3)", "($3 * $f)", "cross($3, $3)", "!normalize($3)",
      "normalize(abs($3) + $c)", "reflect($3, normalize(n))", "refract(normalize(n.yzx), normalize(n), $c)",
      "faceforward($3, $3, $3)", "MUL($m, $3)", "MUL($3, $m)", "$4.zxw", "max($3, $3)", "$m[$i & 1]",
      "@mix($3, $3, lessThan($3, $3))", "~(dFdx(p) + dFdy($3))"}},
    {'4',
     {"vec4($3, $f)",
      "($4 * $4)",
      "($4 - $4)",
      "mix($4, $4, $c)",
      "table[$i & 3]",
      "@unpackUnorm4x8(packUnorm4x8($4))",
      "~READ(map0, $2)",
      "~READ(map1, uv * $k.0)",
      "~READ(map0, uv + READ(map1, uv).xy * 0.25)",
      "~BIAS(map0, $2, $c)",
      "LEVEL(map0, $2, $c)",
      "LEVEL(map1, $2, $k.0 * 0.5)",
      "GRAD(map0, $2, vec2($c, 0.0) * 0.1, vec2(0.02, $c * 0.1))",
      "FETCH(map1, ivec2($i, $i) & 7, 1)",
      "~READ(layers, vec3($2, float($i & 1)))",
      "~READ(volume, $3)",
      "LEVEL(cube, n + $3 * 0.25, 0.0)",
      "~@textureProj(map0, vec3($2, abs($f) + 1.0))",
      "~@textureOffset(map0, $2, ivec2($k, -$k))",
      "@textureGather(map1, $2, $n)",
      "@vec4(vec2(textureSize(map0, 1)) / 16.0, $2)"}},
    {'m',
     {"mat3($3, $3, $3)", "transpose($m)", "MUL($m, $m)", "($m * $f)", "@outerProduct($3, $3)",
      "@inverse(mat3(2.0) + $m * 0.125)", "@matrixCompMult($m, $m)"}},
    {'i',
     {"($i + $i)",
      "($i - $i)",
      "($i * $i)",
      "(($i & 1023) / $k)",
      "(($i & 1023) % $k)",
      "($i & $i)",
      "($i | $i)",
      "($i ^ $i)",
      "(~$i)",
      "($i << $k)",
      "($i >> $k)",
      "min($i, $i)",
      "max($i, $i)",
      "abs($i)",
      "clamp($i, -$k, $k)",
      "int(clamp($f, -8.0, 8.0) * $k.0)",
      "int($u >> 20u)",
      "($b ? $i : $i)",
      "@bitCount($u)",
      "@findMSB($i)",
      "@findLSB($u)",
      "@bitfieldExtract($i, $k, $k)",
      "!($i / $i)"}},
    {'u',
     {"($u + $u)", "($u * 747796405u)", "($u ^ ($u >> 15u))", "($u << $ku)", "($u / $ku)", "($u % 7u)",
      "uint($i)", "uint(clamp($f, 0.0, 4.0) * 4.0)", "min($u, $u)", "@bitfieldReverse($u)",
      "@bitfieldInsert($u, $u, $k, $k)", "@floatBitsToUint(float($i & 255))"}},
    {'b',
     {"($f < $f)", "($f >= $f)", "($f == $f)", "($i < $i)", "($i != $i)", "($u > $u)", "($b && $b)",
      "($b || $b)", "(!$b)", "@any(greaterThan($3, $3))", "@all(lessThanEqual($2, $2))"}}};

const std::vector<std::string_view>& assignments() {
    static const std::vector<std::string_view> forms{"f0 = $f;",
                                                     "f0 += 0.5 * $f;",
                                                     "f1 = mix(f1, $f, 0.5);",
                                                     "f2 = $f;",
                                                     "f2 -= 0.25 * $f;",
                                                     "v2 = $2;",
                                                     "v3 = 0.5 * (v3 + $3);",
                                                     "v3.zx = $2;",
                                                     "v4 = $4;",
                                                     "v4 = mix(v4, $4, 0.5);",
                                                     "v4[$i & 3] = $f;",
                                                     "m = $m;",
                                                     "i0 = $i;",
                                                     "i1 += $i;",
                                                     "u0 = $u;",
                                                     "b0 = $b;",
                                                     "a[$i & 3] = $f;",
                                                     "s.v = $2;",
                                                     "s.w *= $f;",
                                                     "trade(f0, f1, $f);",
                                                     "@f1 = modf($f, f2);",
                                                     "@f1 = frexp($f, i1);",
                                                     "@u0 = packHalf2x16($2);",
                                                     "@v2 = unpackHalf2x16($u & 0x3bff3bffu);"};
    return forms;
}

class StatementWriter {
public:
    StatementWriter(Dice& dice, bool portable)
        : dice_(dice), portable_(portable), reckless_(dice.chance(0.15)) {}

    std::vector<std::string> write() {
        block(4 + dice_.below(8), 0, false);
        return lines_;
    }

private:
    std::string_view pick(const std::vector<std::string_view>& forms) {
        for (;;) {
            const std::string_view form =
                forms[static_cast<std::size_t>(dice_.below(static_cast<int>(forms.size())))];
            const std::string_view marks = form.substr(0, form.find_first_not_of("@~!"));
            const auto has = [&](char mark) { return marks.find(mark) != std::string_view::npos; };
            const bool undefined = has('!') || (has('~') && diverged_);
            if ((has('@') && portable_) || (undefined && !reckless_)) continue;
            return form.substr(marks.size());
        }
    }

    std::string expand(std::string_view form, int depth) {
        std::string text;
        const bool was_diverged = diverged_;
        // These leave an operand unevaluated in some pixels.
        if (form.find('?') != std::string_view::npos || form.starts_with("($b ")) diverged_ = true;
        for (std::size_t i = 0; i < form.size(); ++i) {
            if (form[i] != '$') {
                text += form[i];
            } else if (const char kind = form[++i]; kind == 'c') {
                text += fmt::format("{:.3f}", dice_.between(0.1, 1.5));
            } else if (kind == 'k' || kind == 'n') {
                text += std::to_string(dice_.below(4) + (kind == 'k' ? 1 : 0));
            } else {
                const bool leaf = depth <= 0 || (depth < 3 && dice_.chance(0.4));
                text += expand(pick((leaf ? leaf_forms() : inner_forms).at(kind)), depth - 1);
            }
        }
        diverged_ = was_diverged;
        return text;
    }

    void line(std::string_view form, int depth = 3) { lines_.push_back(expand(form, depth)); }

    void inner_block(int nesting, bool in_loop) {
        const bool was_diverged = diverged_;
        diverged_ = true;
        block(1 + dice_.below(3), nesting + 1, in_loop);
        diverged_ = was_diverged || has_left_;
    }

    void loop(int nesting) {
        const std::string j = fmt::format("j{}", nesting);
        const bool counted = dice_.chance(0.5);
        line(fmt::format("for (int {0} = 0; {0} < {1}; {0}++) {{", j,
                         counted ? "$k" : "(i0 & 3) && " + j + " < 4"));
        line(fmt::format("f1 += 0.125 * a[{} & 3];", j));
        inner_block(nesting, true);
        line("}");
    }

    void cases(int nesting) {
        line("switch ($i & 3) {", 2);
        for (const char* label : {"case 0: {", "case 2: {", "default: {"}) {
            line(label);
            inner_block(nesting, false);
            line(portable_ || dice_.chance(0.7) ? "break; }" : "}");
        }
        line("}");
    }

    void block(int statements, int nesting, bool in_loop) {
        for (int n = 0; n < statements; ++n) {
            const double kind = nesting < 2 ? dice_.between(0, 1) : 1;
            if (kind < 0.12) {
                line("if ($b) {", 2);
                inner_block(nesting, in_loop);
                line("} else {");
                inner_block(nesting, in_loop);
                line("}");
            } else if (kind < 0.19) {
                loop(nesting);
            } else if (kind < 0.23) {
                cases(nesting);
            } else if (kind < 0.26) {
                line(dice_.one_of({"if ($b && uv.x < 0.4) discard;", "if ($b && uv.y < 0.5) FINISH;"}), 1);
                has_left_ = diverged_ = true;
            } else if (in_loop && dice_.chance(0.25)) {
                line(dice_.one_of({"if ($b) break;", "if ($b) continue;"}), 2);
            } else {
                line(pick(assignments()));
            }
        }
    }

    Dice& dice_;
    bool portable_;
    bool reckless_;          // It may do what its language leaves undefined.
    bool diverged_ = false;  // Some of a quad's pixels may not be running.
    bool has_left_ = false;
    std::vector<std::string> lines_;
};

}  // namespace

std::vector<std::string> random_statements(Dice& dice, bool portable) {
    return StatementWriter(dice, portable).write();
}

}  // namespace gt::trials
