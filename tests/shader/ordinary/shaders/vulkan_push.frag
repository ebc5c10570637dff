#version 450
layout(set = 0, binding = 0) uniform Frame { vec3 cameraPosition; vec3 sunDirection; } frame;
layout(set = 1, binding = 0) uniform texture2D grassTexture;
layout(set = 1, binding = 1) uniform texture2D rockTexture;
layout(set = 1, binding = 2) uniform sampler linearSampler;
layout(push_constant) uniform Push { float tiling; } push;
layout(constant_id = 0) const bool FOG = true;
layout(location = 0) in vec3 inWorldPos;
layout(location = 1) in vec3 inNormal;
layout(location = 2) in vec2 inUV;
layout(location = 0) out vec4 outFragColor;
void main() {
    vec3 n = normalize(inNormal);
    vec3 c = mix(texture(sampler2D(rockTexture, linearSampler), inUV * push.tiling).rgb,
                 texture(sampler2D(grassTexture, linearSampler), inUV * push.tiling).rgb, smoothstep(0.75, 0.95, n.y));
    c *= max(dot(n, frame.sunDirection), 0.15);
    float d = distance(frame.cameraPosition, inWorldPos) * 0.002;
    if (FOG) c = mix(vec3(0.47, 0.5, 0.67), c, exp(-d * d));
    outFragColor = vec4(c, 1.0);
}
