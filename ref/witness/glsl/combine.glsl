// The game's matrix, from the x and y of the layers' normal and the x and z of the map normal.
// Its middle row has the signs of the inverse, so it is not a rotation.
vec3 combine_normals(vec2 detail, vec2 base) {
    vec3 d = hemisphere(detail).xzy;
    vec3 b = hemisphere(base).xzy;
    vec3 e = normalize(b + vec3(0.0, 1.0, 0.0));
    vec3 row_x = vec3(1.0, 0.0, 0.0) + 2.0 * e.x * vec3(-e.x, e.y, -e.z);
    vec3 row_z = vec3(0.0, 0.0, 1.0) + 2.0 * e.z * vec3(-e.x, e.y, -e.z);
    return vec3(dot(row_x, d), dot(b, d), dot(row_z, d));
}
