// A landscape's page writer and the mesh material that fades into its pages, as Direct3D 9 pixel shaders.
// For LandscapeLayerBlend scenes with space = "unreal".
// Change it, then run: groundtruth check SCENE --shader THIS_FILE

float3 origin;

float3 DecodeNormal(float4 texel, float green)
{
    float2 xy = (2 * texel.rg - 1) * float2(1, green);
    return float3(xy, sqrt(saturate(1 - dot(xy, xy))));
}

sampler2D layer_albedo[8];
sampler2D layer_normal[8];
sampler2D layer_roughness[8];
sampler2D layer_weight[8];
float layer_scale[8];
float layer_green[8];
int layer_blend[8];  // 0 weight, 1 height, 2 alpha.
float2 extent;

struct Layer
{
    float4 albedo;
    float3 normal;
    float factor;
};

Layer ReadLayer(int j, float2 at, sampler2D albedo, sampler2D normal, sampler2D roughness, sampler2D weight)
{
    float2 uv = at / layer_scale[j];
    float4 texel = tex2D(albedo, uv);
    float w = tex2D(weight, at / extent).r;

    Layer layer;
    layer.albedo = float4(texel.rgb, tex2D(roughness, uv).r);
    layer.normal = DecodeNormal(tex2D(normal, uv), layer_green[j]);
    layer.factor = layer_blend[j] == 1 ? clamp(2 * w - 1 + texel.a, 1e-4, 1) : w;
    return layer;
}

#define LAYER(j) ReadLayer(j, position.xy, layer_albedo[j], layer_normal[j], layer_roughness[j], layer_weight[j])

struct Page
{
    float4 albedo : COLOR0;  // Linear colour and roughness.
    float4 normal : COLOR1;  // World normal and height.
};

Page page_writer(float3 offset : TEXCOORD0, float3 vertexNormal : TEXCOORD1)
{
    float3 position = origin + offset;
    Layer layer[8] = { LAYER(0), LAYER(1), LAYER(2), LAYER(3), LAYER(4), LAYER(5), LAYER(6), LAYER(7) };
    float4 albedo = 0;
    float3 t = 0;
    float total = 0;
    bool byHeight = false;
    for (int i = 0; i < 8; i++) {
        float a = layer_blend[i] == 2 ? 0 : layer[i].factor;
        albedo += a * layer[i].albedo;
        t += a * layer[i].normal;
        total += a;
        byHeight = byHeight || layer_blend[i] == 1;
    }
    if (byHeight) {
        albedo /= total;
        t /= total;
    }
    for (int j = 0; j < 8; j++) {
        float a = layer_blend[j] == 2 ? layer[j].factor : 0;
        albedo = lerp(albedo, layer[j].albedo, a);
        t = lerp(t, layer[j].normal, a);
    }
    if (length(t) < 1e-6) t = float3(0, 0, 1);

    // Tangent to world. Without it, meshes go dark at their base on a slope.
    float3 n = normalize(vertexNormal);
    float3 tangent = normalize(float3(n.z, 0, -n.x));
    float3 normal = normalize(t.x * tangent + t.y * cross(n, tangent) + t.z * n);

    Page page;
    page.albedo = albedo;
    page.normal = float4(normal, position.z);
    return page;
}

sampler2D base_color;
sampler2D normal_map;
sampler2D orm;
float3 texture_u[3];  // The transforms that a model file gives those three.
float3 texture_v[3];
float normal_green;
float normal_strength;
float roughness_value;
bool use_occlusion;
float fade_start;
float fade_range;
bool fade_smoothstep;
float noise_strength;
float3 tint;
bool tint_ground_only;

// What the Sample and Noise nodes give at each pixel of the screen.
sampler2D ground_albedo;  // Colour and roughness.
sampler2D ground_normal;  // World normal and height.
sampler2D ground_state;   // 1 if the mesh blends and a volume covers the pixel; the noise.
float2 screen_size;

struct MeshPixel
{
    float3 offset : TEXCOORD0;
    float3 normal : TEXCOORD1;
    float3 tangent : TEXCOORD2;
    float3 bitangent : TEXCOORD3;
    float2 uv : TEXCOORD4;
    float2 pixel : VPOS;
};

struct Surface
{
    float4 albedo : COLOR0;  // Linear colour and roughness.
    float4 normal : COLOR1;  // World normal and fade.
    float4 occlusion : COLOR2;
};

float2 UvOf(int map, float2 uv)
{
    return float2(dot(texture_u[map], float3(uv, 1)), dot(texture_v[map], float3(uv, 1)));
}

Surface mesh_material(MeshPixel p)
{
    float2 m = tex2D(orm, UvOf(2, p.uv)).rg;
    float4 albedo = float4(tex2D(base_color, UvOf(0, p.uv)).rgb, roughness_value * m.g);
    float3 t = DecodeNormal(tex2D(normal_map, UvOf(1, p.uv)), normal_green);
    t.xy *= normal_strength;
    float3 normal = normalize(t.x * p.tangent + t.y * p.bitangent + t.z * p.normal);
    float fade = 0;

    float4 screen = float4((p.pixel + 0.5) / screen_size, 0, 0);
    float4 state = tex2Dlod(ground_state, screen);
    if (state.x > 0) {
        float4 ground = tex2Dlod(ground_normal, screen);
        float above = origin.z + p.offset.z - ground.w;
        float mask = 1 - saturate((above - fade_start) / fade_range);
        if (fade_smoothstep) mask = smoothstep(0, 1, mask);
        fade = saturate(mask + noise_strength * state.y * 4 * mask * (1 - mask));

        if (!tint_ground_only) albedo.rgb *= tint;
        albedo = lerp(albedo, tex2Dlod(ground_albedo, screen) * float4(tint, 1), fade);
        normal = lerp(normal, ground.xyz, fade);
        normal = length(normal) < 1e-6 ? ground.xyz : normalize(normal);
    }

    Surface surface;
    surface.albedo = albedo;
    surface.normal = float4(normal, fade);
    surface.occlusion = use_occlusion ? m.r : 1;
    return surface;
}
