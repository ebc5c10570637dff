#version 330 core
struct Light { vec3 position; vec3 colour; float radius; };
const Light lights[3] = Light[](Light(vec3(90, 35, 120), vec3(1, 0.6, 0.3), 90.0), Light(vec3(170, 40, 150), vec3(0.3, 0.5, 1), 110.0),
                                Light(vec3(128, 45, 60), vec3(0.8), 120.0));
in VS_OUT { vec3 position; vec3 normal; vec2 uv; } fs_in;
out vec4 FragColor;
uniform sampler2D grass;
void main() {
    vec3 n = normalize(fs_in.normal), sum = vec3(0.1);
    for (int i = 0; i < lights.length(); i++) {
        vec3 l = lights[i].position - fs_in.position;
        float d = length(l);
        if (d > lights[i].radius) continue;
        float a = 1.0 - d / lights[i].radius;
        sum += lights[i].colour * a * a * max(dot(n, l / d), 0.0);
    }
    FragColor = vec4(sum * texture(grass, fs_in.uv * 10.0).rgb, 1.0);
}
