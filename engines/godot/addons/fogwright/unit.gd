class_name FogwrightUnit
extends Node3D
## What revealers and hiders share: they are in the world's fog while they are in the tree.

## Empty for the first team. It is read when the unit joins the fog.
@export var team := ""

var _world: FogwrightWorld
var _id := 0


func _enter_tree() -> void:
	add_to_group(FogwrightWorld.UNITS)


func _exit_tree() -> void:
	if is_instance_valid(_world):
		_remove()
	_world = null


## The world calls this before each tick. Returns why the unit cannot be in the fog, or nothing.
func follow(world: FogwrightWorld) -> String:
	if is_instance_valid(_world) and _world == world:
		_move()
		return ""
	var team_index := world.map.team_index(team)
	var problem := 'there is no team "%s"' % team if team_index < 0 else _add(world, team_index)
	_world = null if problem else world
	return "%s: %s" % [name, problem] if problem else ""


func _add(_to: FogwrightWorld, _team_index: int) -> String:
	return "use a FogwrightRevealer or a FogwrightHider"


func _move() -> void:
	pass


func _remove() -> void:
	pass
