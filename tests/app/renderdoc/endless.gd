# examples/godot, drawn until it is stopped. If its SHADER argument is "stock", the terrain gets Godot's own lit
# material, a sun, and a box that hides a part of it, and the window shows the picture.
extends "res://capture.gd"


func quit(_status := -1):
	pass


func is_stock() -> bool:
	return "stock" in OS.get_cmdline_args()


func camera(lens: Dictionary) -> Camera:
	var node := .camera(lens)
	if is_stock():
		VisualServer.scenario_set_reflection_atlas_size(root.world.scenario, 128, 2)  # Else it is 45 MB.
		var sun := DirectionalLight.new()
		sun.rotation_degrees = Vector3(-40, 60, 0)
		node.add_child(sun)
		var box := MeshInstance.new()
		box.mesh = CubeMesh.new()
		box.transform = Transform(Basis(Vector3(0.3, 0.5, 0)).scaled(Vector3(3, 7, 3)), Vector3(4, 0, -30))
		node.add_child(box)
		var picture := TextureRect.new()
		picture.texture = root.get_child(0).get_texture()
		picture.rect_position = Vector2(-48, -20)
		root.add_child(picture)
	return node


func mesh(name: String) -> ArrayMesh:
	if not is_stock():
		return .mesh(name)
	var surface := SurfaceTool.new()
	surface.create_from(.mesh(name), 0)
	surface.generate_normals()
	surface.generate_tangents()
	return surface.commit()


func material(terrain: Dictionary, shader: String) -> Material:
	if not is_stock():
		return .material(terrain, shader)
	var made = SpatialMaterial.new()
	made.albedo_texture = texture(terrain.layers[1].albedo, Texture.FLAG_REPEAT)
	made.uv1_scale = Vector3(4, 4, 1)
	made.roughness = 0.6
	return made
