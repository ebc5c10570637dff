#version 430 core
in vec3 WorldPos;
in vec3 Normal;
in vec2 UV;
out vec4 Colour;
uniform sampler2D albedoMap;
uniform vec3 camPos;
uniform vec3 sunDirection;
const float PI = 3.14159265359;
float D(float nh, float a) { float d = nh * nh * (a * a - 1.0) + 1.0; return a * a / (PI * d * d); }
float G(float x, float k) { return x / (x * (1.0 - k) + k); }
void main() {
    vec3 albedo = pow(texture(albedoMap, UV * 10.0).rgb, vec3(2.2));
    vec3 N = normalize(Normal), V = normalize(camPos - WorldPos), L = normalize(sunDirection), H = normalize(V + L);
    float rough = 0.6, nl = max(dot(N, L), 0.0), nv = max(dot(N, V), 0.0), k = (rough + 1.0) * (rough + 1.0) / 8.0;
    vec3 F = vec3(0.04) + 0.96 * pow(clamp(1.0 - dot(H, V), 0.0, 1.0), 5.0);
    vec3 spec = D(max(dot(N, H), 0.0), rough * rough) * G(nl, k) * G(nv, k) * F / (4.0 * nl * nv + 0.0001);
    vec3 c = ((1.0 - F) * albedo / PI + spec) * 3.0 * nl + 0.03 * albedo;
    Colour = vec4(pow(c / (c + 1.0), vec3(1.0 / 2.2)), 1.0);
}
