shader_type canvas_item;
render_mode blend_add, unshaded;
#include "cells.gdshaderinc"

void fragment() {
	COLOR = vec4(fade * lit(ivec2(FRAGCOORD.xy)), 0.0, 1.0);
}
