class_name FogwrightMap
extends RefCounted
## An export that has been checked, with its grids inflated. If [member error] is set, use nothing else.

## The places in a pose: a revealer in the sight rule's integers, as a PackedInt64Array.
enum Pose {
	COLUMN, ROW, RADIUS_SQUARED, NEAR_SQUARED, EYE, TARGET, BLOCKED_BY, LEFT_SIN, LEFT_COS, RIGHT_SIN, RIGHT_COS, WIDE
}

const Shapes := preload("shapes.gd")
const VERSION := 1
const MAX_SIDE_CELLS := 8192
const MAX_RADIUS_CELLS := 2048
const MAX_TEAMS := 64

## Why the export cannot be used; empty if it can.
var error := ""
## The export's JSON.
var file: Dictionary
var size: Vector2i
var cell_size: float
var _ground: PackedByteArray
var _obstacles: PackedByteArray


func _init(text: String) -> void:
	var json := JSON.new()
	if json.parse(text) != OK:
		error = "it is cut off, or is not valid JSON: %s" % json.get_error_message()
		return
	var wrong: Array[String] = []
	file = Shapes.conform(json.data, Shapes.of_export(), "the file", wrong)
	size = Vector2i(clampi(file.bounds.columns, 0, 1 << 30), clampi(file.bounds.rows, 0, 1 << 30))
	cell_size = file.bounds.cell_size
	if file.teams.is_empty():
		file.teams.append({"name": "Blue", "color": "#3d9bff", "shares_vision_with": []})
	error = _problem(wrong)
	var problems: Array[String] = []
	if error.is_empty():
		_ground = inflate("ground", file.occlusion.ground, 2 * size.x * size.y, problems)
		_obstacles = inflate("obstacles", file.occlusion.obstacles, size.x * size.y, problems)
		error = "; ".join(problems)


func _problem(wrong: Array[String]) -> String:
	var is_misplaced := func(unit: Dictionary) -> bool: return unit.position.size() != 3
	var checks := [
		[file.format == "fogwright-export", 'its format is "%s", not "fogwright-export"' % file.format],
		[file.version >= 1, "its version is missing"],
		[file.version <= VERSION, "it is version %d, from a newer Fogwright" % file.version],
		[wrong.is_empty(), "%s has a value of the wrong type" % ", ".join(wrong.slice(0, 3))],
		[file.only == "", "it holds only the %s of an export" % file.only],
		[file.bounds.min.size() == 3 and size.x > 0 and size.y > 0, "its bounds are missing or incomplete"],
		[maxi(size.x, size.y) <= MAX_SIDE_CELLS, "%d x %d cells is past the limit of 8192 x 8192" % [size.x, size.y]],
		[file.bounds.axes in ["godot", "unity"], 'its axes are "%s", not unity or godot' % file.bounds.axes],
		[cell_size > 0.0, "its cell_size must be above 0"],
		[file.occlusion.height_step > 0.0, "its occlusion is missing, or has no height_step"],
		[file.teams.size() <= MAX_TEAMS, "it has more teams than the limit of %d" % MAX_TEAMS],
		[not (file.revealers + file.hiders).any(is_misplaced), "a unit's position is not three numbers"],
		[(file.doors + file.areas).all(_has_valid_runs), "a run of a door or an area is off the map"],
	]
	for check: Array in checks:
		if not check[0]:
			return check[1]
	return ""


func _has_valid_runs(area: Dictionary) -> bool:
	var runs: Array = area.cells
	for run in range(0, runs.size() - 2, 3):
		if not encloses({"row": runs[run], "column": runs[run + 1], "columns": runs[run + 2], "rows": 1}):
			return false
	return runs.size() % 3 == 0


## Exactly [param length] bytes, or none and a line in [param problems]. It never inflates further.
static func inflate(name: String, text: String, length: int, problems: Array[String]) -> PackedByteArray:
	var gzipped := Marshalls.base64_to_raw(text) if text.length() % 4 == 0 else PackedByteArray()
	if gzipped.size() < 18:
		problems.append("%s is not valid base64 or gzip" % name)
		return PackedByteArray()
	# Gzip ends with the length that it inflates to.
	var stated := gzipped.decode_u32(gzipped.size() - 4)
	var bytes := PackedByteArray()
	if stated == length and length > 0:
		bytes = gzipped.decompress(length, FileAccess.COMPRESSION_GZIP)
	if bytes.size() != length:
		problems.append("%s is not valid gzip, or has the wrong length: its size needs %d bytes" % [name, length])
	return bytes


func has_cell(cell: Vector2i) -> bool:
	return Rect2i(Vector2i.ZERO, size).has_point(cell)


func encloses(window: Dictionary) -> bool:
	var least: int = [window.column, window.row, window.columns, window.rows].min()
	return least >= 0 and window.columns <= size.x - window.column and window.rows <= size.y - window.row


## The cell that holds a world position. It may be off the map.
func cell_at(x: float, z: float) -> Vector2i:
	var along_z := _cells_in(z - file.bounds.min[2])
	return Vector2i(_cells_in(x - file.bounds.min[0]), along_z if file.bounds.axes == "godot" else size.y - 1 - along_z)


func _cells_in(distance: float) -> int:
	return int(clampf(floorf(distance / cell_size), -(1 << 28), 1 << 28))


## The world height of a cell on the map.
func height_at(cell: Vector2i) -> float:
	return file.bounds.min[1] + _ground.decode_u16(2 * (cell.y * size.x + cell.x)) * file.occlusion.height_step


## The id of the material painted on a cell of the map; 0 for none. Doors are apart.
func material_at(cell: Vector2i) -> int:
	return _obstacles[cell.y * size.x + cell.x]


## The place of a name in a list of the export, such as [code]file.teams[/code]; -1 if it is not there.
static func index_of(list: Array, name: String) -> int:
	return list.find_custom(func(item: Dictionary) -> bool: return item.name == name)


## No name means the first team.
func team_index(name: String) -> int:
	return 0 if name.is_empty() else index_of(file.teams, name)


## No name means the look that the map has chosen. An unknown name gives the default look.
func look(name: String) -> Dictionary:
	var looks: Array = file.presets.looks
	var index: int = file.presets.look if name.is_empty() else index_of(looks, name)
	return looks[index] if index >= 0 and index < looks.size() else Shapes.LOOK


static func is_there_at_start(object: Dictionary) -> bool:
	var timing: Dictionary = object.timing
	var lasts: bool = timing.duration_seconds <= 0.0 or timing.start_seconds + timing.duration_seconds > 0.0
	return timing.start_seconds <= 0.0 and lasts


func pose_of(placed: Dictionary) -> PackedInt64Array:
	return pose_at(placed, placed.position[0], placed.position[2], placed.facing_degrees)


## Converts world units to the rule's integers. [param sight] has the keys of a revealer type, and
## the facing is clockwise from north.
func pose_at(sight: Dictionary, x: float, z: float, facing_degrees: float) -> PackedInt64Array:
	var cell := cell_at(x, z)
	var pose := PackedInt64Array([cell.x, cell.y])
	for radius: float in [sight.radius, sight.near_radius]:
		var sixteenths := clampi(_round(16.0 * radius / cell_size), 0, 16 * MAX_RADIUS_CELLS)
		pose.append(sixteenths * sixteenths >> 8)
	for height: float in [sight.eye_height, sight.target_height]:
		pose.append(clampi(_round(height / file.occlusion.height_step), 0, 65535))
	pose.append(sight.blocked_by)
	var width: float = sight.cone_degrees
	var length := 16384.0 if width < 360.0 else 0.0
	for edge: float in [deg_to_rad(facing_degrees - width / 2.0), deg_to_rad(facing_degrees + width / 2.0)]:
		pose.append_array([_round(length * sin(edge)), _round(length * cos(edge))])
	pose.append(int(width > 180.0 and width < 360.0))
	return pose


static func _round(value: float) -> int:
	return floori(value + 0.5)
