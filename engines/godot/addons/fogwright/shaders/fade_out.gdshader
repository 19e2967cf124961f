shader_type canvas_item;
render_mode blend_sub, unshaded;
#include "cells.gdshaderinc"

void fragment() {
	COLOR = vec4(fade * (1.0 - lit(ivec2(FRAGCOORD.xy))), 0.0, 1.0);
}
