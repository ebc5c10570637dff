cbuffer cbPerFrame { float4x4 gViewProj; float3 gEyePosW; float3 gDirToSunW; };
Texture2D gLayer0;
Texture2D gLayer1;
SamplerState gTriLinear { Filter = MIN_MAG_MIP_LINEAR; AddressU = Wrap; AddressV = Wrap; };
struct VS_IN { float3 posW : POSITION; float3 normalW : NORMAL; float2 texC : TEXCOORD; };
struct VS_OUT { float4 posH : SV_POSITION; float3 posW : POSITION; float3 normalW : NORMAL; float2 tiled : TEXCOORD; };
VS_OUT VS(VS_IN v) {
    VS_OUT o;
    o.posH = mul(float4(v.posW, 1.0f), gViewProj);
    o.posW = v.posW;
    o.normalW = v.normalW;
    o.tiled = 14.0f * v.texC;
    return o;
}
float4 PS(VS_OUT p) : SV_Target {
    float3 n = normalize(p.normalW);
    float4 c = lerp(gLayer1.Sample(gTriLinear, p.tiled), gLayer0.Sample(gTriLinear, p.tiled), pow(saturate(n.y), 8));
    c.rgb *= saturate(max(dot(n, gDirToSunW), 0.0f) + 0.2f);
    return float4(lerp(c.rgb, float3(0.7f, 0.7f, 0.75f), saturate((distance(gEyePosW, p.posW) - 100) / 600)), 1);
}
technique10 TerrainTech { pass P0 { SetVertexShader(CompileShader(vs_4_0, VS())); SetGeometryShader(NULL); SetPixelShader(CompileShader(ps_4_0, PS())); } }
