Texture2D GrassTex;
SamplerState GrassSampler;
float3 CameraPos;
static const float Bayer[16] = { 0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5 };
float4 PS(float4 pixel : SV_Position, float3 worldPos : TEXCOORD0, float2 uv : TEXCOORD1) : SV_Target {
    float3 c = GrassTex.Sample(GrassSampler, uv * 11).rgb;
    int2 p = int2(pixel.xy) % 4;
    float fade = 1 - saturate((length(worldPos - CameraPos) - 220) / 120);
    c *= fade > (Bayer[p.y * 4 + p.x] + 0.5) / 16 ? 1 : 0.6;
    return float4(c * rcp(1 + c) * 1.5, 1);
}
