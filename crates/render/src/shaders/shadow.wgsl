// Writing and reading the shadow maps. shadow.rs lays them out.

@group(1) @binding(0) var shadow_maps: texture_depth_2d_array;
@group(1) @binding(1) var shadow_sampler: sampler_comparison;

const SHADOW_TEXELS = 2048.0;
const FINEST_SIDE = 32.0;
// Metres along the sun's rays that the maps span.
const SHADOW_DEPTH = 2048.0;

fn to_sun_space(position: vec3f) -> vec3f {
    return (globals.sun_space * vec4f(position, 1.0)).xyz;
}

fn shadow_depth(place: vec3f) -> f32 {
    return saturate(0.5 + place.z / SHADOW_DEPTH);
}

struct Cascade {
    layer: i32,
    side: f32,
    // 1 beyond the last map, where there are no shadows.
    outside: f32,
}

// The finest map that holds `place`. A `dither` from 0 to 1 blurs the border between two maps.
fn cascade_at(place: vec3f, dither: f32) -> Cascade {
    let needed = max(abs(place.x), abs(place.y)) / mix(0.445, 0.495, dither);
    let beyond = step(FINEST_SIDE * vec3f(1.0, 4.0, 16.0), vec3f(needed));
    return Cascade(i32(beyond.x + beyond.y), FINEST_SIDE * (1.0 + dot(beyond.xy, vec2f(3.0, 12.0))), beyond.z);
}

// The share of sunlight at `place`, moved by `texels` in sun space.
fn sun_tap(cascade: Cascade, place: vec3f, texels: vec3f) -> f32 {
    let moved = place + texels * (cascade.side / SHADOW_TEXELS);
    let uv = 0.5 + vec2f(moved.x, -moved.y) / cascade.side;
    let lit = textureSampleCompareLevel(shadow_maps, shadow_sampler, uv, cascade.layer, shadow_depth(moved));
    return max(lit, cascade.outside);
}

// The share of sunlight on a solid, with a soft edge. Looking from just off the surface keeps it
// from shading itself.
fn soft_sun(position: vec3f, normal: vec3f, pixel: vec2f) -> f32 {
    let place = to_sun_space(position);
    let cascade = cascade_at(place, scatter(pixel));
    let lift = 2.0 * (globals.sun_space * vec4f(normal, 0.0)).xyz + vec3f(0.0, 0.0, 1.0);
    return 0.25 * (sun_tap(cascade, place, lift + vec3f(1.1, 0.45, 0.0))
        + sun_tap(cascade, place, lift + vec3f(-0.45, 1.1, 0.0))
        + sun_tap(cascade, place, lift + vec3f(-1.1, -0.45, 0.0))
        + sun_tap(cascade, place, lift + vec3f(0.45, -1.1, 0.0)));
}
