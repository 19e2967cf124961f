class_name FogwrightPicture
extends Node
## Fades and softens one team's fog on the GPU, and feeds the materials that include fog.gdshaderinc.

const Layer := FogwrightTableFog.Layer
const BLUR := preload("shaders/blur.gdshader")
const FULL_FADE := 255.0

## The materials to feed.
var materials: Array[ShaderMaterial] = []
var _map: FogwrightMap
var _scale: int
var _cells: Vector2i
var _layers: Array[ImageTexture] = []
var _passes: Array[ShaderMaterial] = []
var _faded: SubViewport
var _softened: SubViewport
## Time that has passed and is less than a step. At first, a whole fade.
var _steps := FULL_FADE
var _seconds := 0.0
var _most_softness := 16.0


func _init(map: FogwrightMap, scale: int) -> void:
	_map = map
	_scale = scale
	_cells = (map.size + Vector2i(scale - 1, scale - 1)) / scale
	var presets: Dictionary = map.file.presets
	if presets.budget in range(presets.budgets.size()):
		_most_softness = {"off": 0.0, "low": 0.8}.get(presets.budgets[presets.budget].softening, _most_softness)
	for layer in Layer.size():
		var blank := Image.create_empty(FogwrightBits.stride_of(0, _cells.x), _cells.y, false, Image.FORMAT_R8)
		_layers.append(ImageTexture.create_from_image(blank))

	# A viewport that is never cleared fades by adding to its lit cells and subtracting from the rest.
	_faded = _stage(null, [preload("shaders/fade_in.gdshader"), preload("shaders/fade_out.gdshader")])
	_faded.render_target_clear_mode = SubViewport.CLEAR_MODE_NEVER
	var by_rows := _stage(_faded, [BLUR])
	var by_columns := _stage(by_rows, [BLUR])
	_passes.back().set_shader_parameter("along", Vector2i(0, 1))
	_softened = _stage(by_columns, [preload("shaders/light_walls.gdshader")])
	_passes.back().set_shader_parameter("faded", _faded.get_texture())
	add_child(_softened)


# The stage before is a child, so that it is drawn first.
func _stage(source: SubViewport, shaders: Array[Shader]) -> SubViewport:
	var viewport := SubViewport.new()
	viewport.size = _cells
	viewport.disable_3d = true
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	for shader in shaders:
		var material := ShaderMaterial.new()
		material.shader = shader
		material.set_shader_parameter("visible_bits", _layers[Layer.VISIBLE])
		material.set_shader_parameter("explored_bits", _layers[Layer.EXPLORED])
		material.set_shader_parameter("solid_bits", _layers[Layer.SOLID])
		if source:
			material.set_shader_parameter("source", source.get_texture())
		var cover := ColorRect.new()
		cover.size = _cells
		cover.material = material
		viewport.add_child(cover)
		_passes.append(material)
	if source:
		viewport.add_child(source)
	return viewport


func upload(layer: Layer, bits: PackedByteArray) -> void:
	_layers[layer].update(Image.create_from_data(_layers[layer].get_width(), _cells.y, false, Image.FORMAT_R8, bits))


## Visible, explored and solid in red, green and blue, with a texel for each fog cell. For a minimap.
func texture() -> Texture2D:
	return _softened.get_texture()


func advance(look: Dictionary, delta: float) -> void:
	var fog: Dictionary = look.fog
	_seconds += delta
	_steps = minf(FULL_FADE, _steps + FULL_FADE * (delta / fog.fade_seconds if fog.fade_seconds > 0.0 else 1.0))
	for material in _passes:
		material.set_shader_parameter("fade", floorf(_steps) / FULL_FADE)
		material.set_shader_parameter("softness", clampf(fog.softness_cells, 0.0, _most_softness))
	_steps = fmod(_steps, 1.0)
	var uniforms := _uniforms(fog, look.noise)
	for material in materials:
		for key: String in uniforms:
			material.set_shader_parameter("fogwright_" + key, uniforms[key])


func _uniforms(fog: Dictionary, noise: Dictionary) -> Dictionary:
	var fog_cell := _map.cell_size * _scale
	var least: Array = _map.file.bounds.min
	var color := Color(fog.color).srgb_to_linear()
	var tint: Color = Color(fog.explored_tint).srgb_to_linear() * fog.explored_brightness
	var edge_start := clampf(fog.edge_start, 0.0, 0.999)
	# The noise texture has four billows a side, and its faster layer repeats after two of its widths.
	var width := 4.0 * maxf(noise.scale, 1e-3)
	var heading := deg_to_rad(noise.direction_degrees)
	var drift: float = noise.speed * _seconds / width
	var drifted := Vector2(fmod(drift * sin(heading), 2.0), fmod(-drift * cos(heading), 2.0))
	return {
		"softened": texture(),
		"noise": preload("noise.png"),
		"grid": Vector4(least[0], least[2], 1.0 / fog_cell, _map.cell_size / 2.0),
		"color": Vector4(color.r, color.g, color.b, fog.opacity),
		"explored": Vector4(tint.r, tint.g, tint.b, fog.explored_saturation),
		"edge": Vector3(edge_start, clampf(fog.edge_end, edge_start + 1e-4, 1.0), float(fog.blend == "multiply")),
		"drift": Vector4(fog_cell / width, drifted.x, drifted.y, noise.strength),
	}
