class_name FogwrightHider
extends FogwrightUnit
## Is visible, with the nodes under it, only while the shown team knows of it.

@export var height := 1.8
## The side of its square footprint.
@export var width := 1.0
## Only a detector sees it.
@export var stealthy := false
## Stays once it has been seen, like a building.
@export var remembered := false


func _add(to: FogwrightWorld, team_index: int) -> String:
	var body := {"height": height, "width": width, "stealthy": stealthy, "remembered": remembered}
	_id = to.fog.add_hider(team_index, body, global_position.x, global_position.z)
	to.ticked.connect(_show_if_known)
	return ""


func _move() -> void:
	_world.fog.move_hider(_id, global_position.x, global_position.z)


func _remove() -> void:
	_world.ticked.disconnect(_show_if_known)
	_world.fog.remove_hider(_id)


func _show_if_known() -> void:
	visible = _world.fog.is_known(_id, _world.shown_team())
