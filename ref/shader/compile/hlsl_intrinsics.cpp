#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "shader/compile/folding.hpp"
#include "shader/compile/hlsl_meaning.hpp"

namespace gt::compile {
namespace {

struct Intrinsic {
    std::string_view name;
    std::string_view definition;  // With {0} for the size, if it has a form for each.
};

constexpr auto own_intrinsics = std::to_array<Intrinsic>({
    // Inside a function these two cannot be folded, which glslang does by GLSL's rules.
    {"fmod", "float{0} gt_fmod(float{0} x, float{0} y) {{ return fmod(x, y); }}"},
    {"round", "float{0} gt_round(float{0} x) {{ return round(x); }}"},
    {"sign", "int{0} gt_sign(float{0} x) {{ return (int{0})(x > 0.0) - (int{0})(x < 0.0); }}"},
    {"ldexp", "float{0} gt_ldexp(float{0} x, float{0} e) {{ return x * exp2(e); }}"},
    {"faceforward",
     "float{0} gt_faceforward(float{0} n, float{0} i, float{0} g) {{ return -n * sign(dot(i, g)); }}"},
    {"lit",
     "float4 gt_lit(float l, float h, float m) { float s = 0.0; if (l >= 0.0 && h > 0.0) s = pow(h, m); "
     "return float4(1.0, max(l, 0.0), s, 1.0); }"},
    // Direct3D 9 has no textures of one dimension, so these take any 2D sampler.
    {"tex1D",
     "float4 gt_tex1D(sampler2D s, float t) { return tex2D(s, float2(t, 0.5)); } "
     "float4 gt_tex1D(sampler2D s, float t, float x, float y) { return tex2Dgrad(s, float2(t, 0.5), "
     "float2(x, 0.0), float2(y, 0.0)); }"},
    {"tex1Dgrad",
     "float4 gt_tex1Dgrad(sampler2D s, float t, float x, float y) { return tex2Dgrad(s, float2(t, 0.5), "
     "float2(x, 0.0), float2(y, 0.0)); }"},
    {"tex1Dlod",
     "float4 gt_tex1Dlod(sampler2D s, float4 t) { return tex2Dlod(s, float4(t.x, 0.5, 0.0, t.w)); }"},
    {"tex1Dbias",
     "float4 gt_tex1Dbias(sampler2D s, float4 t) { return tex2Dbias(s, float4(t.x, 0.5, 0.0, t.w)); }"},
    {"tex1Dproj", "float4 gt_tex1Dproj(sampler2D s, float4 t) { return tex2D(s, float2(t.x / t.w, 0.5)); }"},
    // SPIR-V divides by the component that follows the coordinates, and HLSL by the last.
    {"tex2Dproj", "float4 gt_tex2Dproj(sampler2D s, float4 t) { return tex2D(s, t.xy / t.w); }"},
    {"texCUBEproj", "float4 gt_texCUBEproj(samplerCUBE s, float4 t) { return texCUBE(s, t.xyz / t.w); }"},
    // A factor that keeps a constant from being folded.
    {"", "int gt_one() { return 1; }"},
});

/// `sampler` stands for any of Direct3D 9's samplers and for Direct3D 10's SamplerState. Its use tells which.
void type_samplers(Tokens& tokens) {
    std::map<std::string, std::string> types;
    bool old_reads = false;
    bool new_reads = false;
    for (std::size_t i = 1; i + 2 < tokens.size(); ++i) {
        if (tokens[i + 1] != "(") continue;
        const std::string& call = tokens[i].text;
        const bool method =
            tokens[i - 1] == "." &&
            (call.starts_with("Sample") || call.starts_with("Gather") || call.starts_with("CalculateLevel"));
        for (const char* shape : {"1D", "2D", "3D", "CUBE"}) {
            if (!call.starts_with(std::string("tex") + shape)) continue;
            types[tokens[i + 2].text] = std::string("sampler") + shape;
            old_reads = true;
        }
        if (method) types[tokens[i + 2].text] = "SamplerState";
        new_reads = new_reads || method;
    }
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
        std::string& word = tokens[i].text;
        if (word == "sampler")
            word =
                types.try_emplace(tokens[i + 1].text, new_reads && !old_reads ? "SamplerState" : "sampler2D")
                    .first->second;
        if (word == "sampler1D") word = "sampler2D";
    }
}

/// "(float2x2)1" as "float2x2(1, 1, 1, 1)": glslang would not give every component the number.
Tokens with_matrix_casts_written_out(TokenSpan tokens) {
    Tokens code;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const bool cast = i + 3 < tokens.size() && tokens[i] == "(" && tokens[i + 2] == ")" &&
                          tokens[i + 3].text.find_first_of("0123456789.") == 0;
        const std::string type = cast && tokens[i + 3] != "." ? tokens[i + 1].text : "";
        const std::string size = type.substr(type.size() - std::min<std::size_t>(type.size(), 3));
        const bool numeric = type.starts_with("float") || type.starts_with("half");
        if (!numeric || size[1] != 'x' || size.find_first_not_of("1234x") != std::string::npos) {
            code.push_back(tokens[i]);
            continue;
        }
        std::string list = tokens[i + 3].text;
        for (int k = 1; k < std::min((size[0] - '0') * (size[2] - '0'), 16); ++k)
            list += "," + tokens[i + 3].text;
        append(code, tokens_at(tokens[i], fmt::format("{}({})", type, list)));
        i += 3;
    }
    return code;
}

}  // namespace

Tokens with_microsofts_intrinsics(TokenSpan tokens, const std::set<std::string>& defined, Api api) {
    Tokens typed =
        with_matrix_casts_written_out(with_assignments_written_out(with_inexact_folds_prevented(tokens)));
    type_samplers(typed);
    const std::set<std::size_t> unfolded = folded_against_hlsl(typed);
    std::set<const Intrinsic*> needed;
    Tokens code;
    for (std::size_t i = 0; i < typed.size(); ++i) {
        Token token = typed[i];
        const auto* const own = std::ranges::find(own_intrinsics, token.text, &Intrinsic::name);
        const bool called =
            i > 0 && i + 1 < typed.size() && typed[i + 1] == "(" && typed[i - 1] != "." && token.is_name();
        if (unfolded.contains(i)) {
            append(code, tokens_at(token, "* gt_one()"));
            needed.insert(&own_intrinsics.back());
        } else if (own != own_intrinsics.end() && called && !defined.contains(token.text)) {
            token.text.insert(0, "gt_");
            needed.insert(own);
        }
        // From Direct3D 10 on, half is float. Before, it asks for partial precision.
        const bool half = token == "half" || token == "half2" || token == "half3" || token == "half4";
        if (half && api == Api::direct3d9) token.text.replace(0, 4, "min16float");
        code.push_back(std::move(token));
    }

    std::string definitions;
    for (const Intrinsic* own : needed) {
        if (own->definition.find("{0}") == std::string_view::npos) {
            definitions += own->definition;
            continue;
        }
        for (const char* size : {"", "2", "3", "4"})
            definitions += fmt::format(fmt::runtime(own->definition), size);
    }
    Tokens all = tokens.empty() ? Tokens{} : tokens_at(tokens[0], definitions);
    append(all, code);
    return all;
}

}  // namespace gt::compile
