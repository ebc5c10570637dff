sampler2D SplatMap : register(s0);
sampler2D Grass : register(s1);
sampler2D Rock : register(s2);
float3 SunDirection;
half4 main(float2 uv : TEXCOORD0, half3 normal : TEXCOORD1) : COLOR
{
    half mask = tex2D(SplatMap, uv).r;
    half3 c = lerp(tex2D(Grass, uv * 10).rgb, tex2D(Rock, uv * 6).rgb, mask);
    half wrap = dot(normalize(normal), SunDirection) * 0.5 + 0.5;
    return half4(c * wrap * wrap * 1.3, 1);
}
