// The meadow and the hills.

// Blades grow within this many metres of the eye.
const REACH = 48.0;

// Where the meadow's noise is read for a place on the ground. It is turned, to hide its rows.
fn meadow_uv(place: vec2f) -> vec2f {
    return mat2x2f(0.8, 0.6, -0.6, 0.8) * place / 37.0;
}

// Lush in some patches and dry in others.
fn meadow_color(patches: vec4f) -> vec3f {
    let lush = globals.grass * vec3f(0.68, 0.8, 0.8);
    let dry = globals.grass * vec3f(1.45, 1.13, 1.25);
    let dryness = smoothstep(0.3, 0.75, 0.6 * patches.r + 0.4 * patches.g);
    return mix(lush, dry, dryness) * (0.72 + 0.56 * patches.b);
}

// Sunlight on a sward. Blades stand up, so they catch a low sun that level ground would miss.
fn sward_sunlight(color: vec3f, normal: vec3f, sight: vec3f) -> vec3f {
    let caught = saturate(0.13 + 0.72 * dot(normal, globals.sun));
    return color * globals.sunlight * caught + 0.13 * shine_through(color, sight);
}

// The share of sunlight between the shadows of clouds, which keep off the clearing.
fn between_clouds(position: vec3f) -> f32 {
    let cloud = textureSampleLevel(noise, tiling, position.xz / 5000.0, 2.0).g;
    let away = smoothstep(1.5, 3.0, length(position.xz) / globals.clearing);
    return 1.0 - 0.75 * away * smoothstep(-0.06, 0.06, cloud - mix(0.9, 0.1, globals.clouds));
}

struct Terrain {
    @builtin(position) pixel: vec4f,
    @location(0) position: vec3f,
    // The normal, then the share of sunlight between clouds.
    @location(1) slope: vec4f,
}

@vertex
fn terrain(@location(0) position: vec3f, @location(1) normal: vec3f) -> Terrain {
    var clip = project(position);
    // Level ground is given a far greater depth than its own, so it hides nothing that is under it.
    clip.z *= select(1.0, 0.01, position.y < 0.001);
    return Terrain(clip, position, vec4f(normal, between_clouds(position)));
}

// The light that leaves grassy ground, which gets this share of the `sun`.
fn meadow_light(position: vec3f, normal: vec3f, sun: f32) -> vec3f {
    let offset = position - globals.eye;
    let range = length(offset);
    let uv = meadow_uv(position.xz);
    // Near by, a finer copy of the noise is the litter between blades; far off, a coarser one is
    // fields. Both fade out where they meet, so one look-up serves.
    let other = textureSampleBias(noise, tiling, uv * select(1.0 / 29.0, 23.0, range < REACH), -0.8);
    let near = saturate(1.0 - range / REACH);
    let far = smoothstep(REACH, 6.0 * REACH, range);
    let under_blades = 1.0 - 0.62 * near * near * saturate(10.0 * globals.grass_height);
    let litter = mix(1.0, 0.4 + 1.2 * other.b, near) * under_blades;
    let fields = 1.0 + far * (smoothstep(0.42, 0.58, other.g) - 0.45) * vec3f(0.85, 0.4, 0.5);
    // The patches fade before their repeats can be seen.
    let patches = mix(textureSampleBias(noise, tiling, uv, -0.5), vec4f(0.5), 0.7 * far);
    let color = meadow_color(patches) * litter * fields;
    return color * globals.skylight + sun * sward_sunlight(color, normal, offset / range);
}

@fragment
fn terrain_surface(in: Terrain) -> @location(0) vec4f {
    let sun = soft_sun(in.position, in.slope.xyz, in.pixel.xy) * in.slope.w;
    let light = meadow_light(in.position, in.slope.xyz, sun);
    return vec4f(develop_through(air_before(in.position), light), 1.0);
}
