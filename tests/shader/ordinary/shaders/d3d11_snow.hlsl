Texture2D<float4> RockAlbedo;
SamplerState Sampler;
static const float3 SnowColour = { 0.92, 0.95, 1.0 };
struct Surface { float3 albedo; float roughness; };
struct Targets { float4 colour : SV_Target0; float4 material : SV_Target1; };
float InverseLerp(float a, float b, float v) { return saturate((v - a) / (b - a)); }
void AddSnow(inout Surface s, float height, float up, float line_ = 10) {
    float amount = InverseLerp(line_, line_ + 8, height) * InverseLerp(0.7, 0.9, up);
    s.albedo = lerp(s.albedo, SnowColour, amount);
    s.roughness = lerp(s.roughness, 0.3, amount);
}
Targets PSMain(float4 svPos : SV_Position, float3 worldPos : POSITION, float3 normal : NORMAL) {
    Surface s = (Surface)0;
    s.albedo = RockAlbedo.SampleBias(Sampler, worldPos.xz / 25, 0.5).rgb;
    s.roughness = 0.8;
    AddSnow(s, worldPos.y, normalize(normal).y);
    Targets o;
    o.colour = float4(s.albedo, 1);
    o.material = float4(s.roughness.xx, 0, 1);
    return o;
}
