class_name FogwrightRevealer
extends FogwrightUnit
## Reveals the fog from its position. Its cone points along its forward axis, -Z.

## One of the export's revealer types. Empty to use the values below.
@export var type := ""
@export var radius := 16.0
@export var eye_height := 1.8
@export var target_height := 1.8
@export_range(1.0, 360.0) var cone_degrees := 360.0
@export var near_radius := 0.0
## Bit n is layer n, and layer 0 is the ground.
@export var blocked_by := 0x7fffffff
## Sees stealthy hiders.
@export var detector := false

var _named := {}


func _add(to: FogwrightWorld, team_index: int) -> String:
	var index := FogwrightMap.index_of(to.map.file.revealer_types, type)
	if type and index < 0:
		return 'there is no revealer type "%s"' % type
	_named = to.map.file.revealer_types[index] if type else {}
	_id = to.fog.add_revealer(team_index, _pose(to.map), _named.get("detector", detector))
	return ""


func _move() -> void:
	_world.fog.set_revealer(_id, _pose(_world.map))


func _remove() -> void:
	_world.fog.remove_revealer(_id)


func _pose(map: FogwrightMap) -> PackedInt64Array:
	var sight := _named.duplicate()
	for key: String in [] if _named else FogwrightMap.Shapes.SIGHT.keys():
		sight[key] = get(key)
	var backward := global_basis.z
	return map.pose_at(sight, global_position.x, global_position.z, rad_to_deg(atan2(-backward.x, backward.z)))
