Texture2D Sandstone;
SamplerState WrapSampler;
static const float3 Bands[4] = { float3(0.7, 0.4, 0.25), float3(0.8, 0.6, 0.4), float3(0.55, 0.3, 0.2), float3(0.85, 0.75, 0.6) };
float4 main(float4 position : SV_Position, float3 worldPos : WORLDPOS) : SV_Target {
    float h = max(worldPos.y, 0) * 0.35 + 0.25;
    uint band = (uint)h;
    float3 tint = lerp(Bands[band % 4], Bands[(band + 1) & 3], smoothstep(0.6, 1.0, frac(h)));
    float grain = Sandstone.SampleLevel(WrapSampler, worldPos.xz * 0.01, 1).r;
    return float4(tint * mad(grain, 0.6, 0.6), 1);
}
