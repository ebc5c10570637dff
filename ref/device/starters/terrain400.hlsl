// Terrain400, 401 and 402 and their T forms, as two Direct3D 9 pixel shaders. For scenes with space = "faf".
// Change it, then run: groundtruth check SCENE --shader THIS_FILE

sampler2D layer_albedo[8];  // Height in alpha. The lower layer comes first.
sampler2D layer_normal[8];  // Height in alpha.
sampler2D masks[2];
sampler2D map_normal;
sampler2D atlas;

float3 origin;
float2 extent;
int layer_count;
float layer_scale[8];
float layer_green[8];
float transition;  // SpecularColor.r
int macrotexture_mode;
bool projected;
float biplanar_sharpness;

// Takes the heights, and leaves weights that sum to 1.
void HeightSplat(float4 mask0, float4 mask1, float h[8], out float w[8])
{
    float m[8] = { 0, mask0.r, mask0.g, mask0.b, mask0.a, mask1.r, mask1.g, mask1.b };
    float sum = 0;
    for (int a = 1; a < 8; a++) {
        m[a] = a < layer_count ? m[a] : 0;
        sum += m[a];
    }

    float s[8];
    w[0] = saturate(1 - sum);
    s[0] = 0.5 * w[0];
    float best = s[0];
    for (int b = 1; b < 8; b++) {
        w[b] = m[b] / max(sum, 1);
        s[b] = h[b] * w[b];
        best = max(best, s[b]);
    }

    float t = max(transition, 0.001);
    float total = 0;
    for (int c = 0; c < 8; c++) {
        w[c] = (max(s[c] + t - best, 0) + 0.01 * t) * w[c];
        total += w[c];
    }
    for (int d = 0; d < 8; d++) w[d] /= total;
}

// Two projections of the position: the stronger in xy, the other in zw.
struct Biplanar
{
    float4 at;
    float4 dx;
    float4 dy;
    float share;  // Of the second.
};

float2 Along(int axis, float3 v) { return axis == 0 ? v.zy : axis == 1 ? v.xz : v.xy; }

Biplanar ChooseProjections(float3 position)
{
    float2 xz = 2 * tex2Dbias(map_normal, float4(position.xz / extent, 0, 2)).ag - 1;
    float3 n = abs(float3(xz.x, sqrt(saturate(1 - dot(xz, xz))), xz.y));
    int major = n.x > n.y && n.x > n.z ? 0 : n.y > n.z ? 1 : 2;
    int minor = n.x < n.y && n.x < n.z ? 0 : n.y < n.z ? 1 : 2;
    int median = major == minor ? 0 : 3 - major - minor;
    float2 w = pow(saturate((float2(n[major], n[median]) - 0.5773) / (1 - 0.5773)), biplanar_sharpness / 8);
    if (!projected) {
        major = 1;
        w = float2(1, 0);
    }

    Biplanar b;
    b.at = float4(Along(major, position), Along(median, position));
    b.dx = float4(Along(major, ddx(position)), Along(median, ddx(position)));
    b.dy = float4(Along(major, ddy(position)), Along(median, ddy(position)));
    b.share = w.y > 0 ? w.y / (w.x + w.y) : 0;
    return b;
}

float4 Major(sampler2D map, float scale, Biplanar b)
{
    return tex2Dgrad(map, b.at.xy / scale, b.dx.xy / scale, b.dy.xy / scale);
}

float4 Median(sampler2D map, float scale, Biplanar b)
{
    return tex2Dgrad(map, b.at.zw / scale, b.dx.zw / scale, b.dy.zw / scale);
}

float4 Decode(int j, float4 texel)
{
    return float4(normalize(2 * texel.rgb - 1) * float3(1, layer_green[j], 1), texel.a);
}

float Roughness(int j, float2 at)
{
    float2 uv = 0.5 * float2(j % 2, j / 2 % 2) + 0.125 + frac(at / layer_scale[j]) / 4;
    float4 texel = tex2Dbias(atlas, float4(uv, 0, -16));
    return j < 4 ? texel.r : texel.b;
}

#define TOP(maps, j) tex2D(maps[j], position.xz / layer_scale[j])
#define TOP_NORMAL(j) Decode(j, TOP(layer_normal, j))
#define BIPLANAR_NORMAL(j) lerp(Decode(j, Major(layer_normal[j], layer_scale[j], b)), \
                                Decode(j, Median(layer_normal[j], layer_scale[j], b)), b.share)
#define BIPLANAR_ALBEDO(j) lerp(Major(layer_albedo[j], layer_scale[j], b), \
                                Median(layer_albedo[j], layer_scale[j], b), b.share)

// The layers' unit normal in tangent space.
float4 terrain_normals(float3 offset : TEXCOORD0) : COLOR
{
    float3 position = origin + offset;
    Biplanar b = ChooseProjections(position);
    float4 layer[8] = { TOP_NORMAL(0), TOP_NORMAL(1), TOP_NORMAL(2), BIPLANAR_NORMAL(3),
                        BIPLANAR_NORMAL(4), TOP_NORMAL(5), TOP_NORMAL(6), TOP_NORMAL(7) };

    float h[8];
    float w[8];
    for (int i = 0; i < 8; i++) h[i] = layer[i].a;
    HeightSplat(tex2D(masks[0], position.xz / extent), tex2D(masks[1], position.xz / extent), h, w);

    float3 normal = 0;
    for (int j = 0; j < 8; j++) normal += w[j] * layer[j].xyz;
    return float4(normalize(normal), 0);
}

// Colour and roughness.
float4 terrain_albedo(float3 offset : TEXCOORD0) : COLOR
{
    float3 position = origin + offset;
    Biplanar b = ChooseProjections(position);
    float4 layer[8] = { TOP(layer_albedo, 0), TOP(layer_albedo, 1), TOP(layer_albedo, 2), BIPLANAR_ALBEDO(3),
                        BIPLANAR_ALBEDO(4), TOP(layer_albedo, 5), TOP(layer_albedo, 6), TOP(layer_albedo, 7) };
    float4 mask1 = tex2D(masks[1], position.xz / extent);

    float h[8];
    float r[8];
    float w[8];
    for (int i = 0; i < 8; i++) {
        h[i] = layer[i].a;
        r[i] = i == 3 || i == 4 ? lerp(Roughness(i, b.at.xy), Roughness(i, b.at.zw), b.share)
                                : Roughness(i, position.xz);
    }
    HeightSplat(tex2D(masks[0], position.xz / extent), mask1, h, w);

    float4 blend = 0;
    for (int j = 0; j < 8; j++) blend += w[j] * float4(layer[j].rgb, r[j]);

    float4 macro = layer[0];
    if (macrotexture_mode == 1) blend.rgb = lerp(blend.rgb, macro.rgb, macro.a);
    if (macrotexture_mode == 2) blend.rgb = lerp(blend.rgb, 2 * macro.rgb * blend.rgb, macro.a);
    return float4(blend.rgb, saturate(2 * mask1.a * blend.a + 0.01));
}
