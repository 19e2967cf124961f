class_name FogwrightTableFog
extends RefCounted
## Fog from an export's tables and cached sight, in GDScript alone, at the map's full resolution.
##
## The GDExtension's FogwrightDynamicFog has the same methods. Those that return a String return why
## they failed, or nothing. A change shows from the next tick.

enum Layer { VISIBLE, EXPLORED, SOLID }

const Coverage := preload("coverage.gd")


class Team:
	## What its detectors reveal, and what its other revealers and its areas do.
	var detected: Coverage
	var own: Coverage
	var visible: FogwrightBits
	var explored: FogwrightBits
	## The teams whose sight it has, itself included.
	var sources: Array[int] = []


var _map: FogwrightMap
var _table: FogwrightTable
var _teams: Array[Team] = []
var _cached: Dictionary[PackedInt64Array, Dictionary] = {}
var _revealers: Dictionary[int, Dictionary] = {}
## By id, the revealers that changed or were removed since the last tick.
var _stale: Dictionary[int, Dictionary] = {}
var _hiders: Dictionary[int, Dictionary] = {}
var _painted_solid: FogwrightBits
var _solid: FogwrightBits
var _last_id := 0


func open(map: FogwrightMap) -> String:
	_map = map
	_table = FogwrightTable.new(map)
	var teams: Array = map.file.teams
	for index in teams.size():
		var team := Team.new()
		team.detected = Coverage.new(map.size)
		team.own = Coverage.new(map.size)
		team.visible = FogwrightBits.new(map.size)
		team.explored = FogwrightBits.new(map.size)
		for other in teams.size():
			if other == index or teams[index].name in teams[other].shares_vision_with:
				team.sources.append(other)
		for area: Dictionary in map.file.areas:
			if map.team_index(area.team) == index and FogwrightMap.is_there_at_start(area):
				team.own.add(_cells_of(area))
		_teams.append(team)
	for placed: Dictionary in map.file.revealers:
		if placed.cached_sight.bits:
			_cached[map.pose_of(placed)] = placed.cached_sight
	return _table.problem()


## Map cells along the side of a fog cell.
func scale() -> int:
	return 1


func add_revealer(team: int, pose: PackedInt64Array, detector: bool) -> int:
	var coverage := _teams[team].detected if detector else _teams[team].own
	_last_id += 1
	_revealers[_last_id] = {"pose": pose, "coverage": coverage, "counted": FogwrightCells.new(_map.size)}
	_stale[_last_id] = _revealers[_last_id]
	return _last_id


func set_revealer(id: int, pose: PackedInt64Array) -> void:
	if _revealers.has(id) and _revealers[id].pose != pose:
		_revealers[id].pose = pose
		_stale[id] = _revealers[id]


func remove_revealer(id: int) -> void:
	if _revealers.has(id):
		_stale[id] = _revealers[id]
		_revealers.erase(id)


## [param body] has the keys of an export's hider: height, width, stealthy and remembered.
func add_hider(team: int, body: Dictionary, x: float, z: float) -> int:
	_last_id += 1
	_hiders[_last_id] = {"team": team, "body": body, "cell": _map.cell_at(x, z), "known_to": 0}
	return _last_id


func move_hider(id: int, x: float, z: float) -> void:
	if _hiders.has(id):
		_hiders[id].cell = _map.cell_at(x, z)


func remove_hider(id: int) -> void:
	_hiders.erase(id)


## Whether a team sees a hider, or remembers it.
func is_known(hider: int, team: int) -> bool:
	return _hiders.has(hider) and _hiders[hider].known_to & (1 << team) != 0


func set_door_closed(door: int, closed: bool) -> void:
	if _table.is_door_closed(door) != closed:
		_table.set_door_closed(door, closed)
		_solid = null
		for id in _revealers:
			if _table.door_affects(door, _revealers[id].pose):
				_stale[id] = _revealers[id]


## A revealer that cannot be answered reveals nothing. The rest of the tick is done all the same.
func tick() -> String:
	var problem := ""
	for id in _stale:
		var revealer := _stale[id]
		revealer.coverage.remove(revealer.counted)
		revealer.counted = FogwrightCells.new(_map.size)
		var cause := _look_up(revealer.pose, revealer.counted) if _revealers.has(id) else ""
		revealer.coverage.add(revealer.counted)
		problem = problem if problem else cause
	_stale.clear()
	for team in _teams:
		_gather(team)
	for team in _teams:
		team.own.changed.clear()
		team.detected.changed.clear()
	for hider: Dictionary in _hiders.values():
		_follow(hider)
	return problem


## Rows of bits in fog cells, laid out as in FogwrightBits.
func bits(team: int, layer: Layer) -> PackedByteArray:
	var grid := _teams[team].visible if layer == Layer.VISIBLE else _teams[team].explored
	if layer == Layer.SOLID:
		grid = _solids()
	return grid.bytes.slice(0, -FogwrightBits.PADDING)


func is_visible(team: int, cell: Vector2i) -> bool:
	return _teams[team].visible.has(cell)


func is_explored(team: int, cell: Vector2i) -> bool:
	return _teams[team].explored.has(cell)


func _cells_of(area: Dictionary) -> FogwrightCells:
	var cells := FogwrightCells.new(_map.size)
	cells.add_runs(area.cells)
	return cells


func _look_up(pose: PackedInt64Array, cells: FogwrightCells) -> String:
	if not _cached.has(pose):
		return _table.look_up(pose, cells)
	var door := _table.door_problem(pose)
	return door if door else cells.add_stored(_map, _cached[pose])


func _gather(team: Team) -> void:
	var planes: Array[PackedByteArray] = []
	var changed: Array[int] = []
	for source in team.sources:
		for coverage: Coverage in [_teams[source].own, _teams[source].detected]:
			planes.append_array(coverage.plane_bytes())
			changed.append_array(coverage.changed.keys())
	var visible := team.visible.bytes
	var explored := team.explored.bytes
	for place in changed:
		var seen := 0
		for plane in planes:
			seen |= plane.decode_s64(place)
		visible.encode_s64(place, seen)
		explored.encode_s64(place, explored.decode_s64(place) | seen)


# A table knows one target height, so a hider is seen where its cells are, whatever its own height.
func _follow(hider: Dictionary) -> void:
	if not hider.body.remembered:
		hider.known_to = 0
	for viewer in _teams.size():
		for source in _teams[viewer].sources:
			var is_spotted: bool = source == hider.team or _touches(hider, _teams[source].detected)
			if is_spotted or (not hider.body.stealthy and _touches(hider, _teams[source].own)):
				hider.known_to |= 1 << viewer


func _touches(hider: Dictionary, coverage: Coverage) -> bool:
	var reach := int(clampf(hider.body.width / _map.cell_size, 0.0, FogwrightMap.MAX_SIDE_CELLS) / 2.0)
	for dy in range(-reach, reach + 1):
		for dx in range(-reach, reach + 1):
			if coverage.has(hider.cell + Vector2i(dx, dy)):
				return true
	return false


func _solids() -> FogwrightBits:
	if _solid:
		return _solid
	var is_solid: Dictionary[int, bool] = {}
	for material: Dictionary in _map.file.occlusion.materials:
		if material.kind == "solid":
			is_solid[material.id] = true
	if not _painted_solid:
		_painted_solid = FogwrightBits.new(_map.size)
		for row in _map.size.y:
			for column in _map.size.x:
				if is_solid.has(_map.material_at(Vector2i(column, row))):
					_painted_solid.add_cell(column, row)
	_solid = FogwrightBits.new(_map.size)
	_solid.bytes = _painted_solid.bytes.duplicate()
	for door: int in _map.file.doors.size():
		if _table.is_door_closed(door) and is_solid.has(_map.file.doors[door].material):
			_solid.add_cells(_cells_of(_map.file.doors[door]))
	return _solid
