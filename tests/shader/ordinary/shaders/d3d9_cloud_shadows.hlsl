sampler GroundSampler;
sampler CloudSampler;
float Time = 12;
float2 Wind = float2(0.004, 0.002);
struct VS_OUTPUT { float3 WorldPos : TEXCOORD0; float3 Normal : TEXCOORD1; };
float4 ps_main(VS_OUTPUT In) : COLOR0
{
    float4 colour = tex2D(GroundSampler, In.WorldPos.xz / 20);
    float cloud = tex2Dlod(CloudSampler, float4(In.WorldPos.xz / 500 + Wind * Time, 0, 2)).r;
    float4 terms = lit(dot(normalize(In.Normal), normalize(float3(1, 2, 1))), 0.5, 8);
    colour.rgb *= 0.3 + terms.y * lerp(1, 0.4, smoothstep(0.3, 0.7, cloud));
    colour.a = 1;
    return colour;
}
