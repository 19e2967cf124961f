extends SceneTree
## Holds the table reader and the extension to the exports of scripts/engine-fixtures.

const Layer := FogwrightTableFog.Layer

var _passed := 0
var _failed := 0


func _initialize() -> void:
	var folder := OS.get_cmdline_user_args()[0]
	for file in DirAccess.get_files_at(folder.path_join("good")):
		var text := FileAccess.get_file_as_string(folder.path_join("good").path_join(file))
		var problem := _problem_with_table(text)
		_check(problem.is_empty(), "%s by table: %s" % [file, problem])
		_check_extension(file, text)
		_check_both_agree(file, text)
		_check_crowds_agree(file, text)
	for line in FileAccess.get_file_as_string(folder.path_join("damaged.tsv")).split("\n", false):
		var fields := line.split("\t")
		var text := FileAccess.get_file_as_string(folder.path_join(fields[0]))
		var problem := _problem_with_table(text)
		_check(fields[1] in problem, '%s by table gives "%s"' % [fields[0], problem])
		if not fields[0].begins_with("damaged/block"):
			problem = ClassDB.instantiate(&"FogwrightDynamicFog").open(text, 0)
			_check(fields[1] in problem, '%s by the extension gives "%s"' % [fields[0], problem])
	await process_frame
	for sight: FogwrightWorld.Sight in FogwrightWorld.Sight.values():
		_check_nodes(folder.path_join("good/the-vault.godot.fog.json"), sight)
	print("Godot: %d passed, %d failed" % [_passed, _failed])
	quit(int(_failed > 0 or _passed == 0))


func _check(holds: bool, what: String) -> void:
	if holds:
		_passed += 1
	else:
		_failed += 1
		print("FAILED: ", what)


func _problem_with_table(text: String) -> String:
	var map := FogwrightMap.new(text)
	var table := FogwrightTable.new(map)
	var problem := map.error if map.error else table.problem()
	if problem:
		return problem
	for sample: Dictionary in map.file.samples:
		var pose := map.pose_of(sample)
		for door: int in map.file.doors.size():
			table.set_door_closed(door, map.file.doors[door].baked_closed != (door in sample.switched_doors))
		var grid := FogwrightBits.new(map.size)
		problem = table.reveal(pose, grid)
		if problem and sample.in_table:
			return problem
		var expected := _answer_of(map, sample) if sample.in_table else FogwrightBits.new(map.size)
		if grid.bytes != expected.bytes or problem.is_empty() != sample.in_table or pose != _integers_of(sample):
			return "a sample at %s has another answer" % [sample.position]
	return "" if map.file.samples.size() > 10 else "too few samples"


static func _answer_of(map: FogwrightMap, sample: Dictionary) -> FogwrightBits:
	var grid := FogwrightBits.new(map.size)
	grid.add_stored(map, sample.revealed)
	return grid


static func _integers_of(sample: Dictionary) -> PackedInt64Array:
	var all: Dictionary = sample.integers
	var plain := [all.column, all.row, all.radius_squared, all.near_squared, all.eye, all.target, all.blocked_by]
	return PackedInt64Array(plain + all.cone_left + all.cone_right + [int(all.cone_wide)])


func _check_extension(file: String, text: String) -> void:
	var map := FogwrightMap.new(text)
	var fog: RefCounted = ClassDB.instantiate(&"FogwrightDynamicFog")
	_check(fog.open(text, 0) == "", "%s opens in the extension" % file)
	var idle_team := map.team_index("Testers")
	for sample: Dictionary in map.file.samples:
		for door: int in map.file.doors.size():
			fog.set_door_closed(door, map.file.doors[door].baked_closed != (door in sample.switched_doors))
		var id: int = fog.add_revealer(idle_team, map.pose_of(sample), false)
		fog.tick()
		var expected := _answer_of(map, sample).bytes.slice(0, -FogwrightBits.PADDING)
		_check(fog.bits(idle_team, Layer.VISIBLE) == expected, "%s at %s by the extension" % [file, sample.position])
		fog.remove_revealer(id)


static func _both_fogs(map: FogwrightMap, text: String) -> Array[RefCounted]:
	var fogs: Array[RefCounted] = [FogwrightTableFog.new(), ClassDB.instantiate(&"FogwrightDynamicFog")]
	fogs[0].open(map)
	fogs[1].open(text, 0)
	return fogs


## Teams, areas, cached sight, explored and hiders, as a revealer moves from sample to sample.
func _check_both_agree(file: String, text: String) -> void:
	var map := FogwrightMap.new(text)
	var stops: Array = map.file.samples.filter(func(sample: Dictionary) -> bool: return sample.in_table)
	var histories := []
	for fog in _both_fogs(map, text):
		for placed: Dictionary in map.file.revealers:
			if placed.cached_sight.bits:
				fog.add_revealer(map.team_index(placed.team), map.pose_of(placed), placed.detector)
		var tester := map.team_index("Testers")
		var scout: int = fog.add_revealer(tester, map.pose_of(stops[0]), false)
		var body := {"height": 1.8, "width": 0.0, "stealthy": false, "remembered": false}
		var hider: int = fog.add_hider(0, body, stops[0].position[0], stops[0].position[2])
		var history := []
		var known: Array[bool] = []
		for stop: Dictionary in stops.slice(0, 7):
			fog.set_revealer(scout, map.pose_of(stop))
			history.append(fog.tick())
			known.append(fog.is_known(hider, tester))
			for team: int in map.file.teams.size():
				history.append_array(Layer.values().map(func(layer: int) -> Variant: return fog.bits(team, layer)))
		_check(known[0] and known.has(false), "%s: a hider comes and goes" % file)
		histories.append([history, known])
	_check(histories[0] == histories[1], "%s: the table's fog is the extension's" % file)


## Revealers that overlap come, move and go, and the doors go back to how they were baked.
func _check_crowds_agree(file: String, text: String) -> void:
	var map := FogwrightMap.new(text)
	var stops: Array = map.file.samples.filter(func(sample: Dictionary) -> bool: return sample.in_table)
	var histories := []
	for fog in _both_fogs(map, text):
		seed(1)
		var ids := {}
		var history := []
		for tick in 60:
			for change in 5:
				var unit := randi() % 40
				var pose := map.pose_of(stops[randi() % stops.size()])
				fog.set_revealer(ids.get(unit, 0), pose)
				if randi() % 3 > 0:
					fog.remove_revealer(ids.get(unit, 0))
					ids[unit] = fog.add_revealer(unit % map.file.teams.size(), pose, unit % 5 == 0) if tick < 40 else 0
			for door: int in map.file.doors.size():
				fog.set_door_closed(door, map.file.doors[door].baked_closed != (tick == 30))
			var problem: String = fog.tick()
			for team: int in 0 if tick == 30 else map.file.teams.size():
				history.append([problem, fog.bits(team, Layer.VISIBLE)])
		histories.append(history)
	_check(histories[0] == histories[1], "%s: the table's crowd is the extension's" % file)


## A revealer's cone points along its forward axis, and a hider shows only inside it.
func _check_nodes(path: String, sight: FogwrightWorld.Sight) -> void:
	var world := FogwrightWorld.new()
	world.export_path = path
	world.sight = sight
	world.team = "Testers"
	root.add_child(world)
	var at: Array = world.map.file.samples[0].position
	var revealer := FogwrightRevealer.new()
	revealer.team = "Testers"
	revealer.radius = 5.0
	revealer.cone_degrees = 40.0
	revealer.position = Vector3(at[0], 0, at[2])
	var hider := FogwrightHider.new()
	hider.width = 0.0
	hider.position = revealer.position + Vector3.RIGHT * world.map.cell_size
	world.add_child(revealer)
	world.add_child(hider)
	for heading: Vector3 in [Vector3.LEFT, Vector3.RIGHT, Vector3.FORWARD, Vector3.BACK]:
		revealer.look_at(revealer.position + heading)
		world.tick()
		var step := heading * world.map.cell_size
		_check(world.sees(revealer.position + step) and not world.sees(revealer.position - step), "facing %s" % heading)
		_check(hider.visible == (heading == Vector3.RIGHT), "a hider, facing %s" % heading)
	world.free()
