class_name FogwrightBits
extends RefCounted
## One bit for each cell, in rows from the north. Column x is bit x % 8 of its row's byte x / 8.

## Spans are merged seven bytes at a time, which keeps clear of an int's sign.
const CHUNK_BITS := 56
## Spare bytes at the end of an array, so that a whole int can be read at any byte.
const PADDING := 8

var size: Vector2i
var stride: int
var bytes := PackedByteArray()


func _init(cells: Vector2i) -> void:
	size = cells
	stride = stride_of(0, size.x)
	bytes.resize(stride * size.y + PADDING)


## The bytes that hold some columns of a row.
static func stride_of(column: int, columns: int) -> int:
	return ((column + columns + 7) >> 3) - (column >> 3)


## False off the grid.
func has(cell: Vector2i) -> bool:
	return Rect2i(Vector2i.ZERO, size).has_point(cell) and bytes[cell.y * stride + (cell.x >> 3)] >> (cell.x & 7) & 1


func add_cell(column: int, row: int) -> void:
	bytes[row * stride + (column >> 3)] |= 1 << (column & 7)


func add_runs(runs: Array) -> void:
	for run in range(0, runs.size(), 3):
		for step: int in runs[run + 2]:
			add_cell(runs[run + 1] + step, runs[run])


func add(other: FogwrightBits) -> void:
	var added := other.bytes.slice(0, bytes.size() & ~7).to_int64_array()
	for index in added.size():
		if added[index] != 0:
			bytes.encode_s64(8 * index, bytes.decode_s64(8 * index) | added[index])


## Adds the columns from first to last of a row, from padded bytes in which column 0 would be at origin.
func add_span(row: int, first: int, last: int, source: PackedByteArray, origin: int) -> void:
	first = maxi(first, 0)
	last = mini(last, size.x - 1)
	while first <= last:
		var byte := first >> 3
		var end := mini(last + 1 - 8 * byte, CHUNK_BITS)
		var added := source.decode_s64(origin + byte) & ((1 << end) - (1 << (first & 7)))
		bytes.encode_s64(row * stride + byte, bytes.decode_s64(row * stride + byte) | added)
		first = 8 * byte + CHUNK_BITS


## Adds a cached sight, or the answer to a sample query. Returns why it cannot, or an empty string.
func add_stored(map: FogwrightMap, stored: Dictionary) -> String:
	if not map.encloses(stored):
		return "a stored mask is not all on the map"
	var problems: Array[String] = []
	var source_stride := stride_of(stored.column, stored.columns)
	if not stored.has("inflated"):
		var inflated := FogwrightMap.inflate("a stored mask", stored.bits, source_stride * stored.rows, problems)
		if not problems.is_empty():
			return problems[0]
		inflated.resize(inflated.size() + PADDING)
		stored.inflated = inflated
	for row: int in stored.rows:
		var origin: int = row * source_stride - (stored.column >> 3)
		add_span(stored.row + row, stored.column, stored.column + stored.columns - 1, stored.inflated, origin)
	return ""
