// Small inputs for the browser tests.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export function write(file, contents) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, contents);
}

/** An uncompressed 24-bit TGA, top row first. `colourAt(x, y)` gives [r, g, b]. */
export function tga([width, height], colourAt) {
  const header = Buffer.alloc(18);
  header[2] = 2;
  header.writeUInt16LE(width, 12);
  header.writeUInt16LE(height, 14);
  header.set([24, 0x20], 16);
  const pixels = Array.from({ length: width * height }, (_, i) => colourAt(i % width, Math.floor(i / width)));
  return Buffer.concat([header, Buffer.from(pixels.flatMap(([r, g, b]) => [b, g, r]))]);
}

export const sceneSize = [96, 54];

/** Pixels of rockScene. */
export const onGround = [12, 44];
export const onRockFoot = [48, 33];

/** One rock fading into a slope of two layers. */
export function rockScene({ fadeRange = 200, size = sceneSize } = {}) {
  return `format = 1
space = "unreal"

[camera]
size = [${size}]
position = [1100, 2400, 1050]
look_at = [1450, 1500, 760]
fov_horizontal = 55

[sun]
direction = [-0.65, 0.45, 0.6]

[terrain]
technique = "LandscapeLayerBlend"
heightmap = { generate = "slope", seed = 1, size = 17, features = 1, bumps = 0.06, tilt = [0, -0.5] }
extent = [3200, 3200]
height_range = [0, 1300]

[[terrain.layer]]
albedo = [0.5, 0.4, 0.2]

[[terrain.layer]]
albedo = [0.1, 0.3, 0.05]
weight = 0.25
blend = "alpha"

[[volume]]
origin = [0, 0, -100]
size = [3200, 3200, 1600]
tile_count = 8
tile_size = 32

[[mesh]]
file = { generate = "rock", seed = 1, size = [5.5, 3.6, 5] }
position = [1450, 1500]
base_color = [0.3, 0.3, 0.35]

[mesh.blend]
fade_range = ${fadeRange}
`;
}

/** A level terrain seen from above, where pixel (x, y) is at (x + 0.5, y + 0.5). */
export const shaderScene = `format = 1

[camera]
size = [${sceneSize}]
top_down = true

[terrain]
heightmap = 0
extent = [${sceneSize}]

[terrain.shader]
file = "ramp.frag"
inputs = { world = "position" }

[terrain.shader.uniforms]
gain = 0.5
turn = [[1, 0], [0, 1]]
`;

/** Line 7 is the one to vary. */
export function rampShader(line7 = 'float across = world.x / 128.0;') {
  return `#version 330
uniform float gain;  // <img src=x onerror=1>
uniform mat2 turn;
in vec3 world;
out vec4 colour;
void main() {
    ${line7}
    across *= gain;
    colour = vec4(across, turn * vec2(0.25, 0.125), 1.0);
}
`;
}

/** One triangle over the whole target, as `import` would write it. */
export function writeDrawScene(file, uniforms) {
  const beside = (name, contents) => write(join(dirname(file), name), contents);
  beside('vertices.bin', new Float32Array([-1, -1, 0.5, 1, 3, -1, 0.5, 1, -1, 3, 0.5, 1]));
  beside('triangles.bin', new Uint32Array([0, 1, 2]));
  beside('grey.frag', '#version 330\nuniform float gain;\nout vec4 colour;\nvoid main() { colour = vec4(gain); }\n');
  write(file, `format = 1
target = { size = [${sceneSize}] }

[[draw]]
name = "draw 1"
vertices = "vertices.bin"
triangles = "triangles.bin"

[draw.shader]
file = "grey.frag"

${uniforms}
`);
}

/** Level ground with these weights, where Stratum2 is biplanar. */
export function strataScene(mask) {
  return `camera = { size = [${sceneSize}], top_down = true }
[terrain]
technique = "Terrain400T"
heightmap = 0
extent = [${sceneSize}]
masks = [[${mask}], 0]
layer = [{}, {}, {}, {}, {}]`;
}
