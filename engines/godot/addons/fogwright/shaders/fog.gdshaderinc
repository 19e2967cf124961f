// Fogwright's fog, as the editor draws it. FogwrightWorld.add_material keeps these uniforms up to date.

// Visible, explored and solid.
uniform sampler2D fogwright_softened : filter_nearest;
uniform sampler2D fogwright_noise : filter_linear, repeat_enable;
// xy: world x and z of the north-west corner. z: fog cells for each world unit. w: half a map cell.
uniform vec4 fogwright_grid;
// Linear. a: opacity.
uniform vec4 fogwright_color;
// Linear tint, times brightness. a: saturation.
uniform vec4 fogwright_explored;
// xy: where the edge starts and ends. z: 1 to multiply by the fog's colour.
uniform vec3 fogwright_edge;
// x: repeats of the noise for each fog cell. yz: how far it has drifted. w: strength.
uniform vec4 fogwright_drift;

vec3 fogwright_texel(ivec2 cell) {
	return texelFetch(fogwright_softened, clamp(cell, ivec2(0), textureSize(fogwright_softened, 0) - ivec2(1)), 0).xyz;
}

// Bilinear, but walls and open ground take nothing from each other, nor ground from beyond the corner of a wall.
vec2 fogwright_softened_at(vec2 place) {
	ivec2 cell = ivec2(floor(place));
	vec2 from_centre = fract(place) - 0.5;
	ivec2 toward = ivec2(from_centre.x > 0.0 ? 1 : -1, from_centre.y > 0.0 ? 1 : -1);
	vec3 own = fogwright_texel(cell);
	vec3 across = fogwright_texel(cell + ivec2(toward.x, 0));
	vec3 along = fogwright_texel(cell + ivec2(0, toward.y));
	vec3 beyond = fogwright_texel(cell + toward);
	vec3 open = 1.0 - vec3(across.z, along.z, max(beyond.z, across.z * along.z));
	vec2 part = abs(from_centre);
	vec3 weights = vec3(part.x * (1.0 - part.y), part.y * (1.0 - part.x), part.x * part.y);
	weights *= mix(open, vec3(across.z, along.z, beyond.z), own.z);
	float own_weight = (1.0 - part.x) * (1.0 - part.y);
	vec2 sum = own.xy * own_weight + across.xy * weights.x + along.xy * weights.y + beyond.xy * weights.z;
	return sum / (own_weight + weights.x + weights.y + weights.z);
}

// Fogs the linear colour of a surface. A wall's face lies on a cell's border, so it takes the cell before it.
vec3 fogwright_shade(vec3 color, vec3 world, vec3 normal) {
	vec2 place = (world.xz - fogwright_grid.xy) * fogwright_grid.z;
	vec2 nudge = abs(normal.y) < 0.2 ? normal.xz * fogwright_grid.w * fogwright_grid.z : vec2(0.0);
	vec2 lit = fogwright_softened_at(place + nudge);

	vec2 at = place * fogwright_drift.x;
	float slow = textureLod(fogwright_noise, at - fogwright_drift.yz, 0.0).x;
	float fast = textureLod(fogwright_noise, (at - 1.5 * fogwright_drift.yz) * 2.0, 0.0).y;
	float billow = (slow * 1.4 + fast * 0.6 - 1.0) * fogwright_drift.w;
	lit = clamp(lit + 2.0 * billow * lit * (1.0 - lit), 0.0, 1.0);

	vec2 known = smoothstep(fogwright_edge.xx, fogwright_edge.yy, lit);
	float luma = dot(color, vec3(0.2126, 0.7152, 0.0722));
	float paleness = dot(fogwright_color.rgb, vec3(0.333));
	vec3 fog = fogwright_color.rgb * exp2(billow * mix(3.0, 0.0, sqrt(min(paleness * 1.3, 1.0))));
	vec3 explored = mix(vec3(luma), color, fogwright_explored.a) * fogwright_explored.rgb * (1.0 + 0.4 * billow);
	vec3 unexplored = mix(color, mix(fog, fog * color, fogwright_edge.z), fogwright_color.a);
	return mix(mix(unexplored, explored, known.y), color, known.x);
}
