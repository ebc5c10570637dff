float4x4 World;
float4x4 View;
float4x4 Projection;
float3 LightDirection;
texture SandTexture;
texture GrassTexture;
sampler SandSampler = sampler_state { Texture = <SandTexture>; MagFilter = LINEAR; MinFilter = LINEAR; MipFilter = LINEAR; AddressU = mirror; AddressV = mirror; };
sampler GrassSampler = sampler_state { Texture = <GrassTexture>; MagFilter = LINEAR; MinFilter = LINEAR; MipFilter = LINEAR; AddressU = wrap; AddressV = wrap; };
struct ToPixel { float4 Position : POSITION; float2 UV : TEXCOORD0; float Height : TEXCOORD1; float Light : TEXCOORD2; };
ToPixel TerrainVS(float4 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD0)
{
    ToPixel o = (ToPixel)0;
    o.Position = mul(mul(mul(position, World), View), Projection);
    o.UV = uv * 8;
    o.Height = position.y;
    o.Light = saturate(dot(normalize(mul(normal, (float3x3)World)), LightDirection)) + 0.3;
    return o;
}
float4 TerrainPS(ToPixel i) : COLOR0
{
    float w = saturate((i.Height - 5) / 8);
    return float4(lerp(tex2D(SandSampler, i.UV), tex2D(GrassSampler, i.UV), w).rgb * i.Light * 0.7, 1);
}
technique MultiTextured { pass Pass0 { VertexShader = compile vs_2_0 TerrainVS(); PixelShader = compile ps_2_0 TerrainPS(); } }
