extends RefCounted
## How many sets of cells cover each cell, so that one can be taken away without a look at the others.

## The places of the chunks that were added or removed. Whoever reads them clears it.
var changed: Dictionary[int, bool] = {}
var _size: Vector2i
## Plane n holds bit n of each count, so one operation counts a whole chunk.
var _planes: Array[FogwrightBits] = []


func _init(map_size: Vector2i) -> void:
	_size = map_size


func add(cells: FogwrightCells) -> void:
	_count(cells, 0)


func remove(cells: FogwrightCells) -> void:
	_count(cells, -1)


# Counting up carries past a one, and counting down borrows past a zero.
func _count(cells: FogwrightCells, down: int) -> void:
	var chunks := cells.chunks
	var index := 0
	for place in cells.places:
		var carry := chunks[index]
		index += 1
		var bit := 0
		while carry != 0:
			if bit == _planes.size():
				_planes.append(FogwrightBits.new(_size))
			var plane := _planes[bit].bytes
			var before := plane.decode_s64(place)
			plane.encode_s64(place, before ^ carry)
			carry &= before ^ down
			bit += 1
		changed[place] = true


## A cell is covered if its bit is set in any of these, which are laid out as in FogwrightBits.
func plane_bytes() -> Array:
	return _planes.map(func(plane: FogwrightBits) -> PackedByteArray: return plane.bytes)


func has(cell: Vector2i) -> bool:
	for plane in _planes:
		if plane.has(cell):
			return true
	return false
