class_name FogwrightBits
extends RefCounted
## One bit for each cell, in rows from the north. Column x is bit x % 8 of its row's byte x / 8.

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


func add_cells(cells: FogwrightCells) -> void:
	for index in cells.places.size():
		var place := cells.places[index]
		bytes.encode_s64(place, bytes.decode_s64(place) | cells.chunks[index])


## Adds a cached sight, or the answer to a sample query. Returns why it cannot, or an empty string.
func add_stored(map: FogwrightMap, stored: Dictionary) -> String:
	var cells := FogwrightCells.new(size)
	var problem := cells.add_stored(map, stored)
	add_cells(cells)
	return problem
