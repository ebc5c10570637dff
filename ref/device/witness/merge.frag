// Puts what a user's shader drew into the frame, where it is nearest: its place, or one of its outputs.

uniform sampler2D places;
uniform sampler2D values;
uniform bool upright;  // Their row 0 is the bottom one.
uniform float object;  // 0 for an output.
uniform vec3 origin;
uniform vec3 forward;
uniform mat4 offset_to_clip;

layout(location = 0) out vec4 frame[4];  // As in frame.glsl.

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    if (upright) pixel.y = textureSize(places, 0).y - 1 - pixel.y;
    vec4 place = texelFetch(places, pixel, 0);
    if (place.w == 0.0) discard;

    vec4 clip = offset_to_clip * place;
    gl_FragDepth = clamp(clip.z / clip.w, 0.0, 1.0);
    frame[0] = object == 0.0 ? texelFetch(values, pixel, 0) : vec4(0.0, 0.0, 0.0, object);
    frame[1] = frame[2] = vec4(0.0);
    frame[3] = vec4(origin + place.xyz, dot(place.xyz, forward));
}
