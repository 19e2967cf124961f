class_name FogwrightWorld
extends Node3D
## Runs the fog of an export, and draws it over the 3D scene. A scene has one.

## After each tick, when queries and hiders are up to date.
signal ticked

enum Sight { TABLE, EXTENSION }

const Layer := FogwrightTableFog.Layer
const UNITS := &"fogwright_units"

## A .fog.json file, exported for Godot's axes.
@export_file("*.json") var export_path := ""
## The table needs only GDScript. The extension also follows doors, and serves any revealer.
@export var sight := Sight.TABLE
## Whose view is shown. Empty for the first team.
@export var team := ""
## Empty for the look that the map has chosen.
@export var look := ""
## Adds the export's revealers that have no patrol.
@export var add_still_revealers := true
## Off, only the materials given to [method add_material] show fog.
@export var cover_screen := true
@export_range(1.0, 120.0) var ticks_per_second := 30.0

var map: FogwrightMap
## A FogwrightTableFog or a FogwrightDynamicFog; null if the export did not load.
var fog: RefCounted
var picture: FogwrightPicture
var _until_tick := 0.0
var _quiet_until_msec := 0


func _ready() -> void:
	var problem := _open()
	if problem:
		fog = null
		push_error("Fogwright cannot load %s: %s" % [export_path, problem])
		set_process(false)
		return
	for placed: Dictionary in map.file.revealers if add_still_revealers else []:
		if FogwrightMap.is_there_at_start(placed) and placed.patrol.waypoints.is_empty():
			fog.add_revealer(maxi(map.team_index(placed.team), 0), map.pose_of(placed), placed.detector)
	picture = FogwrightPicture.new(map, fog.scale())
	add_child(picture, false, INTERNAL_MODE_BACK)
	if cover_screen:
		_add_cover()
	# After the units have moved.
	process_priority = 1000


func _open() -> String:
	if not FileAccess.file_exists(export_path):
		return "there is no such file"
	var text := FileAccess.get_file_as_string(export_path)
	map = FogwrightMap.new(text)
	if map.error or map.file.bounds.axes != "godot":
		return map.error if map.error else "it is for Unity's axes; export it again for Godot"
	if sight == Sight.TABLE:
		fog = FogwrightTableFog.new()
		return fog.open(map)
	if not ClassDB.class_exists(&"FogwrightDynamicFog"):
		return "dynamic sight needs the GDExtension in addons/fogwright/bin"
	fog = ClassDB.instantiate(&"FogwrightDynamicFog")
	return fog.open(text, -1)


func _add_cover() -> void:
	var material := ShaderMaterial.new()
	material.shader = preload("shaders/screen.gdshader")
	material.render_priority = Material.RENDER_PRIORITY_MIN
	add_material(material)
	var quad := QuadMesh.new()
	quad.size = Vector2(2, 2)
	var cover := MeshInstance3D.new()
	cover.mesh = quad
	cover.material_override = material
	cover.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	cover.custom_aabb = AABB(-1e6 * Vector3.ONE, 2e6 * Vector3.ONE)
	cover.ignore_occlusion_culling = true
	add_child(cover, false, INTERNAL_MODE_BACK)


func _process(delta: float) -> void:
	_until_tick -= delta
	if _until_tick <= 0.0:
		_until_tick = maxf(_until_tick + 1.0 / ticks_per_second, 0.0)
		tick()
	picture.advance(map.look(look), delta)


func tick() -> void:
	var units := get_tree().get_nodes_in_group(UNITS)
	for unit: FogwrightUnit in units:
		_complain(unit.follow(self))
	_complain(fog.tick())
	if map.team_index(team) < 0:
		_complain('there is no team "%s"' % team)
	for layer in Layer.size():
		picture.upload(layer, fog.bits(shown_team(), layer))
	ticked.emit()


func shown_team() -> int:
	return maxi(map.team_index(team), 0)


func sees(point: Vector3) -> bool:
	return fog != null and fog.is_visible(shown_team(), map.cell_at(point.x, point.z))


func has_explored(point: Vector3) -> bool:
	return fog != null and fog.is_explored(shown_team(), map.cell_at(point.x, point.z))


func set_door_closed(door_name: String, closed: bool) -> void:
	var door := FogwrightMap.index_of(map.file.doors, door_name)
	if door < 0:
		push_error('Fogwright: there is no door "%s"' % door_name)
	else:
		fog.set_door_closed(door, closed)


## Keeps the uniforms of fog.gdshaderinc up to date in a material.
func add_material(material: ShaderMaterial) -> void:
	picture.materials.append(material)


func _complain(problem: String) -> void:
	if problem and Time.get_ticks_msec() >= _quiet_until_msec:
		_quiet_until_msec = Time.get_ticks_msec() + 2000
		push_error("Fogwright: " + problem)
