#version 330 core
in vec3 v_position;
out vec4 o_color;
uniform vec3 u_lightDir;
void main() {
    vec3 n = normalize(cross(dFdx(v_position), dFdy(v_position)));
    float light = abs(dot(n, normalize(u_lightDir)));
    o_color = vec4(vec3(0.45, 0.6, 0.3) * (0.4 + 0.6 * light), 1.0);
}
