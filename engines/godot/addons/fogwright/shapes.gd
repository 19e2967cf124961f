extends RefCounted
## The keys of an export that the addon reads, with their defaults. A list holds one example of its items.

const WINDOW := {"column": 0, "row": 0, "columns": 0, "rows": 0, "bits": ""}
const SIGHT := {
	"radius": 16.0,
	"eye_height": 1.8,
	"target_height": 1.8,
	"blocked_by": 0x7fffffff,
	"cone_degrees": 360.0,
	"near_radius": 0.0,
}
const PLACEMENT := {
	"name": "",
	"team": "",
	"position": [0.0],
	"facing_degrees": 0.0,
	"timing": {"start_seconds": 0.0, "duration_seconds": 0.0},
	"patrol": {"waypoints": [{}]},
}
const LOOK := {
	"name": "",
	"fog":
	{
		"color": "#111a2c",
		"opacity": 0.94,
		"blend": "mix",
		"explored_brightness": 0.4,
		"explored_saturation": 0.55,
		"explored_tint": "#cfdcff",
		"softness_cells": 1.3,
		"edge_start": 0.2,
		"edge_end": 0.8,
		"fade_seconds": 0.25,
	},
	"noise": {"strength": 0.3, "scale": 14.0, "speed": 1.2, "direction_degrees": 70.0},
}


static func of_export() -> Dictionary:
	var type := SIGHT.merged({"name": "", "detector": false})
	var area := PLACEMENT.merged({"cells": [0]})
	var material := {"id": 0, "kind": "", "height": 0, "color": "#b9b4ab"}
	var table := {"radius_squared": 0, "eye": 0, "target": 0, "blocked_by": 0, "block_side": 0, "blocks": [""]}
	return {
		"format": "",
		"version": 0,
		"only": "",
		"bounds": {"axes": "", "min": [0.0], "columns": 0, "rows": 0, "cell_size": 0.0},
		"occlusion": {"height_step": 0.0, "materials": [material], "ground": "", "obstacles": ""},
		"teams": [{"name": "", "color": "#3d9bff", "shares_vision_with": [""]}],
		"revealer_types": [type],
		"revealers": [type.merged(PLACEMENT).merged({"cached_sight": WINDOW})],
		"hiders": [PLACEMENT.merged({"height": 0.0, "width": 0.0, "stealthy": false, "remembered": false})],
		"doors": [area.merged({"material": 0, "baked_closed": false, "influence": WINDOW})],
		"areas": [area],
		"presets": {"look": 0, "looks": [LOOK], "budget": 0, "budgets": [{"softening": "full"}]},
		"samples": [SIGHT.merged({"switched_doors": [0], "revealed": WINDOW})],
		"tables": [table],
	}


## The value with its missing keys filled in and its whole numbers as ints. The keys whose values
## have the wrong type are added to [param wrong].
static func conform(value: Variant, shape: Variant, key: String, wrong: Array[String]) -> Variant:
	if shape is int and value is float:
		return int(value)
	if value != null and typeof(value) != typeof(shape):
		wrong.append(key)
		value = null
	if shape is Array:
		var items: Array = [] if value == null else value
		for index in items.size():
			items[index] = conform(items[index], shape[0], key, wrong)
		return items
	if shape is Dictionary:
		var keys: Dictionary = {} if value == null else value
		for inner: String in shape:
			keys[inner] = conform(keys.get(inner), shape[inner], inner, wrong)
		return keys
	return shape if value == null else value
