class_name FogwrightCells
extends RefCounted
## Some cells of the map, as those chunks of a map-wide FogwrightBits that hold any.

## A chunk is seven bytes of a row, which keeps clear of an int's sign.
const CHUNK_BITS := 56

## The byte at which each chunk starts. A place may be there more than once.
var places := PackedInt32Array()
var chunks := PackedInt64Array()
var _columns: int
var _stride: int


func _init(map_size: Vector2i) -> void:
	_columns = map_size.x
	_stride = FogwrightBits.stride_of(0, _columns)


## Row, first column and length, again and again.
func add_runs(runs: Array) -> void:
	var full := PackedByteArray()
	full.resize(_stride + FogwrightBits.PADDING)
	full.fill(0xff)
	for run in range(0, runs.size(), 3):
		add_span(runs[run], runs[run + 1], runs[run + 1] + runs[run + 2] - 1, full, 0)


## Adds the columns from first to last of a row, from padded bytes in which column 0 would be at origin.
func add_span(row: int, first: int, last: int, source: PackedByteArray, origin: int) -> void:
	first = maxi(first, 0)
	last = mini(last, _columns - 1)
	while first <= last:
		var byte := first >> 3
		var end := mini(last + 1 - 8 * byte, CHUNK_BITS)
		var chunk := source.decode_s64(origin + byte) & ((1 << end) - (1 << (first & 7)))
		if chunk != 0:
			places.append(row * _stride + byte)
			chunks.append(chunk)
		first = 8 * byte + CHUNK_BITS


## Adds a cached sight, or the answer to a sample query. Returns why it cannot, or an empty string.
func add_stored(map: FogwrightMap, stored: Dictionary) -> String:
	if not map.encloses(stored):
		return "a stored mask is not all on the map"
	var problems: Array[String] = []
	var source_stride := FogwrightBits.stride_of(stored.column, stored.columns)
	var inflated := FogwrightMap.inflate("a stored mask", stored.bits, source_stride * stored.rows, problems)
	if not problems.is_empty():
		return problems[0]
	inflated.resize(inflated.size() + FogwrightBits.PADDING)
	for row: int in stored.rows:
		var origin: int = row * source_stride - (stored.column >> 3)
		add_span(stored.row + row, stored.column, stored.column + stored.columns - 1, inflated, origin)
	return ""
