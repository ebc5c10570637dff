#version 100
#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#else
precision mediump float;
#endif
varying vec2 v_texCoord;
uniform sampler2D u_mask;
uniform sampler2D u_grass;
uniform sampler2D u_dirt;
void main() {
    lowp vec4 m = texture2D(u_mask, v_texCoord);
    lowp vec3 g = texture2D(u_grass, v_texCoord * 12.0).rgb;
    lowp vec3 d = texture2D(u_dirt, v_texCoord * 12.0).rgb;
    gl_FragColor = vec4(mix(d, g, m.r), 1.0);
}
