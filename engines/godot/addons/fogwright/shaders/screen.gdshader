// The fog over all that is opaque: each pixel finds its place on the map from its depth. The sky stays as it is.
shader_type spatial;
render_mode unshaded, fog_disabled, cull_disabled, depth_test_disabled, depth_draw_never;
#include "fog.gdshaderinc"

uniform sampler2D scene_color : hint_screen_texture, filter_nearest;
uniform sampler2D scene_depth : hint_depth_texture, filter_nearest;

#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
// This renderer's screen texture and albedo are sRGB.
vec3 shade(vec3 color, vec3 world, vec3 normal) {
	vec3 linear = mix(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, lessThan(color, vec3(0.04045)));
	linear = fogwright_shade(linear, world, normal);
	return mix(1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, linear * 12.92, lessThan(linear, vec3(0.0031308)));
}
#else
vec3 shade(vec3 color, vec3 world, vec3 normal) {
	return fogwright_shade(color, world, normal);
}
#endif

void vertex() {
	POSITION = vec4(VERTEX.xy, 0.5, 1.0);
}

void fragment() {
	float depth = texture(scene_depth, SCREEN_UV).x;
	vec4 view = INV_PROJECTION_MATRIX * vec4(SCREEN_UV * 2.0 - 1.0, mix(CLIP_SPACE_FAR, 1.0, depth), 1.0);
	vec3 world = (INV_VIEW_MATRIX * vec4(view.xyz / view.w, 1.0)).xyz;
	vec3 normal = normalize(cross(dFdy(world), dFdx(world)));
	normal *= sign(dot(normal, CAMERA_POSITION_WORLD - world));
	if (depth == 0.0) {
		discard;
	}
	ALBEDO = shade(texture(scene_color, SCREEN_UV).rgb, world, normal);
}
