// What a virtual texture's layers hold, by its content type.
//
//   type       colour layer       normal layer                        specular layer
//   roughness  R G B              roughness, n.y, 0, n.x
//   specular   R G B n.x          specular, roughness, n.z > 0, n.y
//   YCoCg      Co Cg 0 Y          n.x n.y                             specular, roughness, n.z > 0

const int content_roughness = 0;
const int content_specular = 1;
const int content_ycocg = 2;

uniform int page_content;
uniform float normal_zero;  // The code of a component that is 0.

const vec3 ycocg_offset = vec3(0.0, 128.0, 128.0) / 255.0;
