extends SceneTree
## Draws a white plane under black fog, from above, and holds the picture to the editor's own.
## Arguments: an export, the editor's picture of its fog, and 0 or 1 for the table or the extension.

## Out of 255. The passes round to 8 or 10 bits in other places than the editor's do.
const MOST_MEAN_DIFFERENCE := 0.1
const MOST_DIFFERENCE := 8.0


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	var expected := Image.load_from_file(arguments[1])
	var viewport := SubViewport.new()
	viewport.size = expected.get_size()
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	root.add_child(viewport)
	await process_frame
	var world := FogwrightWorld.new()
	world.export_path = arguments[0]
	world.sight = int(arguments[2]) as FogwrightWorld.Sight
	viewport.add_child(world)
	world.map.look("").fog.merge({"color": "#000000", "opacity": 1.0, "explored_brightness": 0.0}, true)
	world.map.look("").noise.strength = 0.0
	_add_plane_and_camera(viewport, world.map)

	# A revealer that comes and goes must leave nothing behind once it has faded.
	var passer := FogwrightRevealer.new()
	passer.radius = 5.0
	passer.position = Vector3(world.map.file.samples[0].position[0], 0, world.map.file.samples[0].position[2])
	viewport.add_child(passer)
	await _frames(5)
	var was_seen := world.sees(passer.position)
	passer.free()
	await _frames(25)

	var drawn := viewport.get_texture().get_image()
	var sum := 0.0
	var most := 0.0
	for y in expected.get_height():
		for x in expected.get_width():
			var shown := drawn.get_pixel(x, y).srgb_to_linear().r
			var difference := 255.0 * absf(shown - expected.get_pixel(x, y).r)
			sum += difference
			most = maxf(most, difference)
	var mean := sum / (expected.get_width() * expected.get_height())
	print(
		"%s: mean difference %.3f, largest %.1f of 255" % [RenderingServer.get_current_rendering_method(), mean, most]
	)
	drawn.save_png(arguments[1].get_basename() + ".godot.png")
	quit(int(not was_seen or mean > MOST_MEAN_DIFFERENCE or most > MOST_DIFFERENCE))


func _frames(count: int) -> void:
	for frame in count:
		await RenderingServer.frame_post_draw


static func _add_plane_and_camera(viewport: Viewport, map: FogwrightMap) -> void:
	var extent := Vector2(map.size) * map.cell_size
	var middle := Vector3(map.file.bounds.min[0] + extent.x / 2.0, 0, map.file.bounds.min[2] + extent.y / 2.0)
	var white := StandardMaterial3D.new()
	white.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	var plane := MeshInstance3D.new()
	plane.mesh = PlaneMesh.new()
	plane.material_override = white
	plane.transform = Transform3D(Basis.from_scale(Vector3(extent.x, 1, extent.y)), middle)
	viewport.add_child(plane)
	var camera := Camera3D.new()
	camera.set_orthogonal(extent.y, 1.0, 100.0)
	camera.transform = Transform3D(Basis(Vector3.RIGHT, -PI / 2.0), middle + 50.0 * Vector3.UP)
	viewport.add_child(camera)
