// Where a pixel of a draw is, from the camera; and 0 for the layers that the draw does not write.
uniform float object;

in vec3 v_offset;
layout(location = 0) out vec4 outputs[8];

void main() {
    outputs[0] = vec4(v_offset, object);
    outputs[1] = outputs[2] = outputs[3] = outputs[4] = outputs[5] = outputs[6] = outputs[7] = vec4(0.0);
}
