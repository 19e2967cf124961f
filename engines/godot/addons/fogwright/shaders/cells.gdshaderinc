// What the passes at the fog's own resolution share. Row 0 is in the north.

uniform sampler2D visible_bits : filter_nearest;
uniform sampler2D explored_bits : filter_nearest;
uniform sampler2D solid_bits : filter_nearest;
uniform sampler2D source : filter_nearest;
// How far a value may move in this frame.
uniform float fade;
// The blur's standard deviation, in cells.
uniform float softness;

float bit(sampler2D bits, ivec2 cell) {
	int eight = int(texelFetch(bits, ivec2(cell.x >> 3, cell.y), 0).r * 255.0 + 0.5);
	return float((eight >> (cell.x & 7)) & 1);
}

vec2 lit(ivec2 cell) {
	return vec2(bit(visible_bits, cell), bit(explored_bits, cell));
}

bool on_map(ivec2 cell) {
	return all(greaterThanEqual(cell, ivec2(0))) && all(lessThan(cell, textureSize(source, 0)));
}
