# Draws the terrain of a `groundtruth export` folder with a Godot 3 shader, and saves its albedo.
# Arguments, after Godot's own: EXPORT SHADER CAPTURE. CAPTURE ends in .png, or in .exr if this is the editor.
extends SceneTree

var folder: String


func _init():
	var arguments := Array(OS.get_cmdline_args())
	var capture: String = arguments.pop_back()
	var shader: String = arguments.pop_back()
	folder = arguments.pop_back()
	var scene: Dictionary = parse_json(read(folder.plus_file("scene.json")).get_string_from_utf8())

	var viewport := Viewport.new()
	viewport.size = Vector2(scene.camera.size[0], scene.camera.size[1])
	viewport.render_target_update_mode = Viewport.UPDATE_ALWAYS
	viewport.render_target_v_flip = true  # Else the picture is upside down.
	viewport.keep_3d_linear = true  # Else it gets the sRGB curve.
	viewport.transparent_bg = true  # Else the sky is grey; ours is 0.
	root.add_child(viewport)
	viewport.add_child(camera(scene.camera))

	var terrain := MeshInstance.new()
	terrain.mesh = mesh(scene.terrain.mesh)
	terrain.material_override = material(scene.terrain, shader)
	viewport.add_child(terrain)

	yield(self, "idle_frame")
	yield(VisualServer, "frame_post_draw")
	var image := viewport.get_texture().get_data()
	quit(image.save_exr(capture) if capture.ends_with(".exr") else image.save_png(capture))


func read(path: String) -> PoolByteArray:
	var file := File.new()
	if file.open(path, File.READ) != OK:
		printerr("cannot read ", path)
		quit(1)
	return file.get_buffer(file.get_len())


func camera(lens: Dictionary) -> Camera:
	var axes := []
	for row in lens.view:
		axes.append(Vector3(row[0], row[1], row[2]))
	var node := Camera.new()
	node.transform = Transform(axes[0], axes[1], -axes[2], Vector3(lens.position[0], lens.position[1], lens.position[2]))
	node.keep_aspect = Camera.KEEP_WIDTH
	node.set_perspective(lens.fov_horizontal, lens.near, 10000)
	return node


# A running game cannot import glTF, but the export's accessors are plain arrays.
func mesh(name: String) -> ArrayMesh:
	var gltf: Dictionary = parse_json(read(folder.plus_file(name)).get_string_from_utf8())
	var primitive: Dictionary = gltf.meshes[0].primitives[0]
	var data := StreamPeerBuffer.new()
	data.data_array = read(folder.plus_file(gltf.buffers[0].uri))
	var positions := PoolVector3Array()
	var uvs := PoolVector2Array()
	var indices := PoolIntArray()
	for _i in seek(data, gltf, primitive.attributes.POSITION):
		positions.append(Vector3(data.get_float(), data.get_float(), data.get_float()))
	for _i in seek(data, gltf, primitive.attributes.TEXCOORD_0):
		uvs.append(Vector2(data.get_float(), data.get_float()))
	for _i in seek(data, gltf, primitive.indices):
		indices.append(data.get_u32())
	indices.invert()  # Godot's front faces are clockwise.

	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = positions
	arrays[Mesh.ARRAY_TEX_UV] = uvs
	arrays[Mesh.ARRAY_INDEX] = indices
	var built := ArrayMesh.new()
	built.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays, [], 0)  # The default makes UVs half floats.
	return built


# Goes to an accessor's first element, and returns how many it has.
func seek(data: StreamPeerBuffer, gltf: Dictionary, index: int) -> int:
	var accessor: Dictionary = gltf.accessors[index]
	data.seek(gltf.bufferViews[accessor.bufferView].byteOffset)
	return accessor.count


func material(terrain: Dictionary, shader: String) -> Material:
	var made := ShaderMaterial.new()
	made.shader = Shader.new()
	made.shader.code = read(shader).get_string_from_utf8()
	var scales := []
	for layer in terrain.layers:
		made.set_shader_param("albedo%d" % scales.size(), texture(layer.albedo, Texture.FLAG_REPEAT))
		scales.append(layer.scale)
	made.set_shader_param("scale", Plane(scales[0], scales[1], scales[2], scales[3]))
	made.set_shader_param("mask", texture(terrain.masks[0], 0))
	made.set_shader_param("transition", terrain.transition)
	return made


# The DDS has the very mips that the reference reads. From the PNG, Godot would make its own.
func texture(entry: Dictionary, flags: int) -> Texture:
	var loaded: Texture = load(folder.plus_file(entry.dds))
	loaded.flags = Texture.FLAG_FILTER | Texture.FLAG_MIPMAPS | flags
	return loaded
