Texture2D colorTexture;
Texture2D normalTexture;
SamplerState SampleType;
cbuffer LightBuffer { float3 lightDirection; };
struct PixelInputType { float4 position : SV_POSITION; float2 tex : TEXCOORD0; float3 normal : NORMAL; float3 tangent : TANGENT; float3 binormal : BINORMAL; };
float4 TerrainPixelShader(PixelInputType input) : SV_TARGET
{
    float2 uv = input.tex * 8.0f;
    float3 bump;
    bump.xy = normalTexture.Sample(SampleType, uv).xy * 2.0f - 1.0f;
    bump.z = sqrt(saturate(1.0f - dot(bump.xy, bump.xy)));
    float3x3 tbn = float3x3(input.tangent, input.binormal, input.normal);
    float3 n = normalize(mul(bump, tbn));
    return saturate(colorTexture.Sample(SampleType, uv) * (0.2f + saturate(dot(n, lightDirection))));
}
