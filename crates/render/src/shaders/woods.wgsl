// Distant trees, as cards that turn to face the eye.

// A normal's x and y, openness to the sky, and coverage.
@group(2) @binding(0) var crowns: texture_2d<f32>;

struct Card {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
    // The way to the sun along the card's own axes, dimmed by clouds.
    @location(1) @interpolate(flat) sun: vec3f,
    // Its colour through the air, and the air's own light.
    @location(2) @interpolate(flat) color: vec3f,
    @location(3) @interpolate(flat) veil: vec3f,
}

@vertex
fn card(@location(0) foot: vec3f, @location(1) offset: vec2f, @location(2) uv: vec2f, @location(3) tone: f32) -> Card {
    let front = normalize(globals.eye - foot);
    let side = normalize(vec3f(front.z, 0.0, -front.x) + 1e-4 * globals.right);
    let axes = mat3x3f(side, cross(front, side), front);
    let air = air_before(foot);
    let color = globals.grass * mix(vec3f(0.3, 0.42, 0.55), vec3f(0.85, 0.76, 0.55), tone);
    let sun = globals.sun * axes * between_clouds(foot);
    return Card(project(foot + axes * vec3f(offset, 0.0)), uv, sun, color * air.clarity, air.veil);
}

@fragment
fn card_surface(in: Card) -> @location(0) vec4f {
    let crown = textureSample(crowns, tiling, in.uv);
    let tilt = 2.0 * crown.xy - 1.0;
    let normal = vec3f(tilt, sqrt(saturate(1.0 - dot(tilt, tilt))));
    let sun = globals.sunlight * (0.1 + saturate(dot(normal, in.sun)));
    let light = in.color * (sun + 1.3 * globals.skylight) * crown.z * 1.25;
    return vec4f(develop(light + in.veil), crown.a);
}
