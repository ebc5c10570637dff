float3 Sun;
texture Decal;
sampler2D DecalSampler = sampler_state { Texture = <Decal>; MinFilter = LINEAR; MagFilter = LINEAR; };

float3 shaded(float3 colour) { return colour * Sun; }
float fade(float2 uv) { return saturate(4 * uv.x); }

float4 GroundPS(float2 uv : TEXCOORD0) : COLOR { return float4(shaded(float3(uv, 0.5)), 1); }

float4 DecalPS(float2 uv : TEXCOORD0) : COLOR {
    float4 decal = tex2D(DecalSampler, uv);
    return float4(shaded(decal.rgb), decal.a * fade(uv));
}

technique Ground { pass P0 { PixelShader = compile ps_2_0 GroundPS(); } }

technique Decals {
    pass P0 {
        AlphaBlendEnable = true;
        SrcBlend = SrcAlpha;
        DestBlend = InvSrcAlpha;
        ColorWriteEnable = 0x07;
        PixelShader = compile ps_2_0 DecalPS();
    }
}
