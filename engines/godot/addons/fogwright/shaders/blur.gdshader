// Light moves only among open cells or among solid ones. A walk that meets a wall or the border stays where it is.
shader_type canvas_item;
render_mode blend_disabled, unshaded;
#include "cells.gdshaderinc"

uniform ivec2 along = ivec2(1, 0);

ivec2 walk(ivec2 cell, ivec2 offset, float is_solid) {
	return on_map(cell + offset) && bit(solid_bits, cell + offset) == is_solid ? cell + offset : cell;
}

void fragment() {
	ivec2 ahead = ivec2(FRAGCOORD.xy);
	ivec2 behind = ahead;
	float is_solid = bit(solid_bits, ahead);
	vec2 sum = texelFetch(source, ahead, 0).xy;
	float weights = 1.0;
	for (float away = 1.0; away <= ceil(2.5 * softness); away += 1.0) {
		ahead = walk(ahead, along, is_solid);
		behind = walk(behind, -along, is_solid);
		float weight = exp(-away * away / (2.0 * softness * softness));
		sum += weight * (texelFetch(source, ahead, 0).xy + texelFetch(source, behind, 0).xy);
		weights += 2.0 * weight;
	}
	COLOR = vec4(sum / weights, 0.0, 1.0);
}
