extends Node3D
## Builds a level from the export's own grids, and walks a scout over it.

const SPEED := 14.0
const UNLIMITED_HEIGHT := 3.0

var _goal: Vector3
@onready var _fog: FogwrightWorld = $Fog
@onready var _scout: Node3D = $Scout
@onready var _camera: Camera3D = $Camera


func _ready() -> void:
	if not _fog.fog:
		set_process(false)
		return
	var map := _fog.map
	_add_ground(map)
	for material: Dictionary in map.file.occlusion.materials:
		_add_obstacles(map, material)
	for placed: Dictionary in map.file.hiders:
		_add_hider(map, placed)
	var middle := _centre_of(map.size / 2)
	_camera.look_at_from_position(middle + Vector3(0, 1.35, 0.95) * map.size.y * map.cell_size, middle)
	var cell := map.size / 2
	while not _is_walkable(_centre_of(cell)) and cell.y < map.size.y - 1:
		cell.y += 1
	_goal = _centre_of(cell)
	_scout.position = _goal


func _input(event: InputEvent) -> void:
	if event is InputEventMouseMotion:
		var from := _camera.project_ray_origin(event.position)
		var hit: Variant = Plane(Vector3.UP, _scout.position).intersects_ray(
			from, _camera.project_ray_normal(event.position)
		)
		_goal = _goal if hit == null else hit


func _process(delta: float) -> void:
	var stride := minf(SPEED * delta, _fog.map.cell_size)
	var next := _scout.position.move_toward(Vector3(_goal.x, _scout.position.y, _goal.z), stride)
	if _is_walkable(next):
		_scout.position = Vector3(next.x, _fog.map.height_at(_fog.map.cell_at(next.x, next.z)), next.z)


func _is_walkable(point: Vector3) -> bool:
	var cell := _fog.map.cell_at(point.x, point.z)
	var blocks := func(material: Dictionary) -> bool:
		return material.id == _fog.map.material_at(cell) and material.kind == "solid"
	return _fog.map.has_cell(cell) and not _fog.map.file.occlusion.materials.any(blocks)


func _centre_of(cell: Vector2i) -> Vector3:
	var map := _fog.map
	var least: Array = map.file.bounds.min
	var offset := (Vector2(cell) + Vector2(0.5, 0.5)) * map.cell_size
	return Vector3(least[0] + offset.x, map.height_at(cell), least[2] + offset.y)


func _add_ground(map: FogwrightMap) -> void:
	var surface := SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	for row in map.size.y - 1:
		for column in map.size.x - 1:
			for corner: int in [0, 1, 2, 2, 1, 3]:
				surface.add_vertex(_centre_of(Vector2i(column + (corner & 1), row + (corner >> 1))))
	surface.generate_normals()
	add_child(_painted(surface.commit(), Color("64984a")))


func _add_obstacles(map: FogwrightMap, material: Dictionary) -> void:
	var height: float = material.height * map.file.occlusion.height_step
	if height == 0.0:
		height = {"solid": UNLIMITED_HEIGHT, "brush": 1.0}.get(material.kind, 0.1)
	var box := BoxMesh.new()
	box.size = Vector3(map.cell_size, height, map.cell_size)
	var surface := SurfaceTool.new()
	for row in map.size.y:
		for column in map.size.x:
			if map.material_at(Vector2i(column, row)) == material.id:
				var centre := _centre_of(Vector2i(column, row)) + Vector3.UP * height / 2.0
				surface.append_from(box, 0, Transform3D(Basis(), centre))
	add_child(_painted(surface.commit(), Color(material.color)))


func _add_hider(map: FogwrightMap, placed: Dictionary) -> void:
	var hider := FogwrightHider.new()
	for key: String in ["team", "height", "width", "stealthy", "remembered"]:
		hider.set(key, placed[key])
	hider.position = Vector3(placed.position[0], placed.position[1] + placed.height / 2.0, placed.position[2])
	var box := BoxMesh.new()
	box.size = Vector3(placed.width, placed.height, placed.width)
	hider.add_child(_painted(box, Color(map.file.teams[map.team_index(placed.team)].color)))
	add_child(hider)


static func _painted(mesh: Mesh, color: Color) -> MeshInstance3D:
	var paint := StandardMaterial3D.new()
	paint.albedo_color = color
	var instance := MeshInstance3D.new()
	instance.mesh = mesh
	instance.material_override = paint
	return instance
