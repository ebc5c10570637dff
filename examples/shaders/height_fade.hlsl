// A rock that fades into the ground under it. docs/rvt-blend.md has the formulas. Z is up, in centimetres.

#ifndef FADE
#define FADE 1
#endif

cbuffer Material {
    float FadeStart;
    float FadeRange;
    float NoiseTile;
    float NoiseStrength;
    float3 Tint;
};

cbuffer View {
    float3 CameraPosition;
    float3 SunDirection;
    float3 SunIrradiance;
    float3 Ambient;
};

Texture2D BaseColorMap;
Texture2D NormalMap;
Texture2D OrmMap;
SamplerState Tiling;

// What the runtime virtual texture holds under each pixel.
Texture2D GroundAlbedo;  // Roughness in A.
Texture2D GroundNormal;  // Height in A.
Texture2D GroundState;   // R is 1 inside a volume.

struct Pixel {
    float4 screen : SV_Position;
    float3 world : TEXCOORD1;
    float3 normal : NORMAL0;
    float3 tangent : TANGENT0;
    float3 bitangent : BINORMAL0;
    float2 uv : TEXCOORD0;
};

struct Targets {
    float3 lit : SV_Target0;
    float3 albedo : SV_Target1;
    float3 normal : SV_Target2;
    float roughness : SV_Target3;
    float fade : SV_Target4;
};

static const float Pi = 3.14159265;

// PCG3D, of Jarzynski and Olano.
uint3 Hash(uint3 v) {
    v = v * 1664525u + 1013904223u;
    for (int round = 0; round < 2; round++) {
        if (round == 1) v ^= v >> 16u;
        v.x += v.y * v.z;
        v.y += v.z * v.x;
        v.z += v.x * v.y;
    }
    return v;
}

float Slope(float3 cell, float3 offset, float3 corner) {
    float3 gradient = float3(Hash(uint3(int3(cell + corner))) >> 16u) / 32767.5 - 1.0;
    return dot(gradient, offset - corner);
}

float GradientNoise(float3 p) {
    float3 cell = floor(p);
    float3 f = p - cell;
    float3 s = f * f * f * (f * (f * 6.0 - 15.0) + 10.0);
    float levels[2];
    for (int z = 0; z < 2; z++) {
        levels[z] = lerp(lerp(Slope(cell, f, float3(0, 0, z)), Slope(cell, f, float3(1, 0, z)), s.x),
                         lerp(Slope(cell, f, float3(0, 1, z)), Slope(cell, f, float3(1, 1, z)), s.x), s.y);
    }
    return clamp(lerp(levels[0], levels[1], s.z), -1.0, 1.0);
}

float3 DefaultLit(float3 albedo, float3 n, float roughness, float3 v) {
    float3 h = normalize(v + SunDirection);
    float NoL = saturate(dot(n, SunDirection));
    float NoV = saturate(dot(n, v));
    float NoH = saturate(dot(n, h));
    float VoH = saturate(dot(v, h));

    float a2 = roughness * roughness * roughness * roughness;
    float lobe = NoH * NoH * (a2 - 1.0) + 1.0;
    float D = a2 / (Pi * lobe * lobe);
    float k = (roughness + 1.0) * (roughness + 1.0) / 8.0;
    float V = 0.25 / (lerp(NoL, 1.0, k) * lerp(NoV, 1.0, k));
    float F = 0.04 + 0.96 * exp2((-5.55473 * VoH - 6.98316) * VoH);
    return (albedo / Pi + D * V * F) * SunIrradiance * NoL + albedo * Ambient;
}

Targets main(Pixel pixel) {
    float2 bump = NormalMap.Sample(Tiling, pixel.uv).rg * 2.0 - 1.0;
    Targets o;
    o.albedo = BaseColorMap.Sample(Tiling, pixel.uv).rgb;
    o.roughness = OrmMap.Sample(Tiling, pixel.uv).g;
    o.normal = normalize(bump.x * pixel.tangent + bump.y * pixel.bitangent +
                         sqrt(saturate(1.0 - dot(bump, bump))) * pixel.normal);
    o.fade = 0.0;

#if FADE
    int3 here = int3(pixel.screen.xy, 0);
    if (GroundState.Load(here).r > 0.5) {
        float4 ground_albedo = GroundAlbedo.Load(here);
        float4 ground_normal = GroundNormal.Load(here);
        float mask = 1.0 - saturate((pixel.world.z - ground_normal.a - FadeStart) / FadeRange);
        float gate = 4.0 * mask * (1.0 - mask);
        o.fade = saturate(mask + NoiseStrength * GradientNoise(pixel.world * NoiseTile) * gate);
        o.albedo = Tint * lerp(o.albedo, ground_albedo.rgb, o.fade);
        o.roughness = lerp(o.roughness, ground_albedo.a, o.fade);
        o.normal = normalize(lerp(o.normal, ground_normal.xyz, o.fade));
    }
#endif

    o.lit = DefaultLit(saturate(o.albedo), o.normal, clamp(o.roughness, 0.04, 1.0),
                       normalize(CameraPosition - pixel.world));
    return o;
}
