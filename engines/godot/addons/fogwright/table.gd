class_name FogwrightTable
extends RefCounted
## Looks sight up in an export's tables, inflating only the blocks that revealers stand in.

const Pose := FogwrightMap.Pose
const MAX_BLOCK_BYTES := 4 << 20

## The memory for inflated blocks. Past it the oldest go.
var cache_bytes := 64 << 20
var _map: FogwrightMap
var _switched_doors: Dictionary[int, bool] = {}
## By the index of the table and of the block, oldest first.
var _inflated: Dictionary[Vector2i, PackedByteArray] = {}
var _inflated_bytes := 0


func _init(map: FogwrightMap) -> void:
	_map = map


## Why the tables do not fit the map; empty if they do.
func problem() -> String:
	for table: Dictionary in _map.file.tables:
		var side: int = table.block_side
		var window := side + 2 * _root(mini(table.radius_squared, 1 << 30))
		var block_bytes := side * side * ((window >> 3) + 2) * window
		if side < 1 or side > 16 or table.radius_squared < 0 or block_bytes > MAX_BLOCK_BYTES:
			return "a table's block_side %d does not suit its radius" % side
		var blocks := _blocks_along(side)
		if table.blocks.size() != blocks.x * blocks.y:
			return "a table has %d blocks, where the map's size needs %d" % [table.blocks.size(), blocks.x * blocks.y]
	return ""


func is_door_closed(door: int) -> bool:
	return _map.file.doors[door].baked_closed != _switched_doors.has(door)


## While a door is not as it was baked, lookups in range of it fail.
func set_door_closed(door: int, closed: bool) -> void:
	if closed == _map.file.doors[door].baked_closed:
		_switched_doors.erase(door)
	else:
		_switched_doors[door] = true


## Names a door that is not as it was baked, and may change what the pose reveals; or is empty.
func door_problem(pose: PackedInt64Array) -> String:
	for door in _switched_doors:
		if door_affects(door, pose):
			return 'door "%s" is in range, and is not as it was baked' % _map.file.doors[door].name
	return ""


func door_affects(door: int, pose: PackedInt64Array) -> bool:
	var cell := Vector2i(pose[Pose.COLUMN], pose[Pose.ROW])
	var around: Dictionary = _map.file.doors[door].influence
	var first := Vector2i(around.column, around.row)
	var nearest := cell.min(first + Vector2i(around.columns - 1, around.rows - 1)).max(first)
	var is_in_range := cell.distance_squared_to(nearest) <= pose[Pose.RADIUS_SQUARED]
	return is_in_range and around.columns > 0 and pose[Pose.BLOCKED_BY] != 0


## Adds what a pose reveals to a map-wide grid. Returns why the tables cannot say, or an empty string.
func reveal(pose: PackedInt64Array, grid: FogwrightBits) -> String:
	var cells := FogwrightCells.new(_map.size)
	var cause := look_up(pose, cells)
	grid.add_cells(cells)
	return cause


## As [method reveal], into a set of cells.
func look_up(pose: PackedInt64Array, cells: FogwrightCells) -> String:
	var index: int = _map.file.tables.find_custom(_serves.bind(pose))
	if index < 0:
		return "no table serves this radius, eye_height, target_height and blocked_by"
	var cell := Vector2i(pose[Pose.COLUMN], pose[Pose.ROW])
	if not _map.has_cell(cell):
		return ""
	var door := door_problem(pose)
	if door:
		return door

	var table: Dictionary = _map.file.tables[index]
	var side: int = table.block_side
	var whole := Rect2i(Vector2i.ZERO, _map.size)
	var block := cell / side
	var sources := Rect2i(block * side, Vector2i(side, side)).intersection(whole)
	var window := sources.grow(_root(table.radius_squared)).intersection(whole)
	var stride := FogwrightBits.stride_of(window.position.x, window.size.x)
	var problems: Array[String] = []
	var key := Vector2i(index, block.y * _blocks_along(side).x + block.x)
	var records := _records(key, stride, (window.size.y + 7) & ~7, sources.get_area(), problems)
	if problems:
		return problems[0]

	# Odd rows of a block run from east to west.
	var local := cell - sources.position
	var record := local.y * sources.size.x + (sources.size.x - 1 - local.x if local.y & 1 else local.x)
	var row_bytes := stride * sources.get_area()
	var origin := record * stride - window.position.y * row_bytes - (window.position.x >> 3)
	if records[origin + cell.y * row_bytes + (cell.x >> 3)] >> (cell.x & 7) & 1 == 0:
		return "cell %d, %d is solid, and a table holds only open cells" % [cell.x, cell.y]
	var reach := _root(pose[Pose.RADIUS_SQUARED])
	for row in range(maxi(cell.y - reach, 0), mini(cell.y + reach + 1, _map.size.y)):
		for span in _covered_spans(pose, row - cell.y):
			cells.add_span(row, cell.x + span.x, cell.x + span.y, records, origin + row * row_bytes)
	return ""


static func _serves(table: Dictionary, pose: PackedInt64Array) -> bool:
	var baked := [table.eye, table.target, table.blocked_by]
	var wanted := [pose[Pose.EYE], pose[Pose.TARGET], pose[Pose.BLOCKED_BY]]
	return baked == wanted and table.radius_squared >= pose[Pose.RADIUS_SQUARED]


func _blocks_along(side: int) -> Vector2i:
	return (_map.size + Vector2i(side - 1, side - 1)) / side


## A block's records with the XOR undone, side by side: row 0 of each, then row 1 of each, and so on.
func _records(key: Vector2i, strips: int, strip_bytes: int, count: int, problems: Array[String]) -> PackedByteArray:
	if _inflated.has(key):
		return _inflated[key]
	var record_bytes := strips * strip_bytes
	var name := "block %d of table %d" % [key.y, key.x]
	var bytes := FogwrightMap.inflate(name, _map.file.tables[key.x].blocks[key.y], record_bytes * count, problems)
	if problems:
		return bytes
	var words := bytes.to_int64_array()
	var record_words := record_bytes >> 3
	for index in range(record_words, words.size()):
		words[index] ^= words[index - record_words]
	# Strips run south. An image turns them into rows far faster than a script can.
	var image := Image.create_from_data(strip_bytes, strips * count, false, Image.FORMAT_R8, words.to_byte_array())
	image.rotate_90(COUNTERCLOCKWISE)
	image.flip_y()
	bytes = image.get_data()
	bytes.resize(bytes.size() + FogwrightBits.PADDING)
	_inflated_bytes += bytes.size()
	while _inflated_bytes > cache_bytes and not _inflated.is_empty():
		var oldest: Vector2i = _inflated.keys()[0]
		_inflated_bytes -= _inflated[oldest].size()
		_inflated.erase(oldest)
	_inflated[key] = bytes
	return bytes


## The first and last column offsets that the radius and the cone hold in a row. They may overlap.
static func _covered_spans(pose: PackedInt64Array, dy: int) -> Array[Vector2i]:
	var half := _root(pose[Pose.RADIUS_SQUARED] - dy * dy)
	if pose[Pose.LEFT_SIN] == 0 and pose[Pose.LEFT_COS] == 0:
		return [Vector2i(-half, half)]
	var near := mini(_root(pose[Pose.NEAR_SQUARED] - dy * dy), half)
	var left := _inside(pose[Pose.LEFT_COS], pose[Pose.LEFT_SIN] * dy, half)
	var right := _inside(-pose[Pose.RIGHT_COS], -pose[Pose.RIGHT_SIN] * dy, half)
	if pose[Pose.WIDE]:
		return [Vector2i(-near, near), left, right]
	return [Vector2i(-near, near), Vector2i(maxi(left.x, right.x), mini(left.y, right.y))]


## The offsets dx, at most half from 0, for which per_column * dx + at_zero is not negative.
static func _inside(per_column: int, at_zero: int, half: int) -> Vector2i:
	if per_column == 0:
		return Vector2i(-half, half) if at_zero >= 0 else Vector2i(0, -1)
	var slack := floori(float(at_zero) / absi(per_column))
	return Vector2i(maxi(-slack, -half), half) if per_column > 0 else Vector2i(-half, mini(slack, half))


## The square root, rounded down; -1 of a negative number.
static func _root(square: int) -> int:
	return -1 if square < 0 else int(sqrt(square))
