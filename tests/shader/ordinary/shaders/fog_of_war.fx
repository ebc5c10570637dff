float4x4 WorldViewProj;
texture Ground;
texture Visibility;
sampler2D GroundSampler = sampler_state { Texture = (Ground); MinFilter = Linear; MagFilter = Linear; MipFilter = Linear; };
sampler2D VisibilitySampler = sampler_state { Texture = (Visibility); MinFilter = Linear; MagFilter = Linear; MipFilter = None; AddressU = Clamp; AddressV = Clamp; };
void VS(float4 pos : POSITION, inout float2 uv : TEXCOORD0, out float4 clipPos : POSITION) { clipPos = mul(pos, WorldViewProj); }
float4 PS(float2 uv : TEXCOORD0, uniform bool blur) : COLOR {
    float seen = tex2D(VisibilitySampler, uv).r;
    if (blur) {
        for (int i = 0; i < 4; i++) {
            float2 d;
            sincos(i * 1.5708, d.y, d.x);
            seen += tex2D(VisibilitySampler, uv + d / 128).r;
        }
        seen /= 5;
    }
    float3 c = tex2D(GroundSampler, uv * 12);
    return float4(lerp(dot(c, 0.33) * 0.4, c, seen), 1);
}
technique Soft { pass { ZEnable = true; VertexShader = compile vs_3_0 VS(); PixelShader = compile ps_3_0 PS(true); } }
