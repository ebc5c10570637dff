// Where this pixel is. World axes are the scene's; ground axes have z up; the game's have y up.

uniform vec3 origin;
uniform bool y_up;

in vec3 v_offset;
in vec3 v_normal;

vec3 to_ground(vec3 world) { return y_up ? world.xzy : world; }
vec3 to_world(vec3 ground) { return y_up ? ground.xzy : ground; }

vec3 world_position() { return origin + v_offset; }
vec3 ground_position() { return to_ground(world_position()); }
vec3 game_position() { return ground_position().xzy; }
