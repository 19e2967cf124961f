// A lit wall is one cell deep, and the blur alone would put it out. It is as bright as the ground before it.
shader_type canvas_item;
render_mode blend_disabled, unshaded;
#include "cells.gdshaderinc"

uniform sampler2D faded : filter_nearest;

void fragment() {
	ivec2 cell = ivec2(FRAGCOORD.xy);
	float is_solid = bit(solid_bits, cell);
	vec2 own = texelFetch(faded, cell, 0).xy;
	vec2 brightest = texelFetch(source, cell, 0).xy;
	if (is_solid > 0.0 && softness > 0.0) {
		for (int index = 0; index < 9; index++) {
			ivec2 neighbour = cell + ivec2(index % 3 - 1, index / 3 - 1);
			if (on_map(neighbour) && bit(solid_bits, neighbour) == 0.0) {
				brightest = max(brightest, min(own, texelFetch(source, neighbour, 0).xy));
			}
		}
	}
	COLOR = vec4(brightest, is_solid, 1.0);
}
