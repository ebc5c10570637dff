// Terrain400's albedo, for a lower layer and three more. Each texture has its height in alpha.
shader_type spatial;
render_mode unshaded;

// No hint_albedo: these are read with no sRGB decoding.
uniform sampler2D albedo0;
uniform sampler2D albedo1;
uniform sampler2D albedo2;
uniform sampler2D albedo3;
uniform sampler2D mask;
uniform vec4 scale;
uniform float transition;

varying vec2 ground;

void vertex() {
	ground = VERTEX.xz;
}

void fragment() {
	vec4 a0 = texture(albedo0, ground / scale.x);
	vec4 a1 = texture(albedo1, ground / scale.y);
	vec4 a2 = texture(albedo2, ground / scale.z);
	vec4 a3 = texture(albedo3, ground / scale.w);

	vec3 painted = texture(mask, UV).rgb;
	float sum = painted.r + painted.g + painted.b;
	vec4 weight = vec4(max(1.0 - sum, 0.0), painted / max(sum, 1.0));
	vec4 score = weight * vec4(0.5, a1.a, a2.a, a3.a);
	float best = max(max(score.x, score.y), max(score.z, score.w));
	float t = max(transition, 0.001);
	weight *= max(score + t - best, 0.0) + 0.01 * t;

	ALBEDO = (mat4(a0, a1, a2, a3) * weight).rgb / dot(weight, vec4(1.0));
}
