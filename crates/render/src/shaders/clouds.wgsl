// Marches through a layer of cumulus, for each direction of a stereographic map of the sky.
// Lengths are in kilometres.

@group(1) @binding(0) var billows: texture_3d<f32>;

const BASE = 1.2;
const THICKNESS = 0.8;
const MOST_STEPS = 200;

// Above 0 inside a cloud: flat below, and heaped where the cover is thickest.
fn cloud_body(at: vec3f) -> f32 {
    let height = (at.y - BASE) / THICKNESS;
    let patches = textureSampleLevel(noise, tiling, at.xz / 21.0 + globals.sky_seed * vec2f(17.0, 43.0), 0.0);
    let cover = 0.25 * patches.r + 0.75 * patches.g - mix(0.72, 0.25, globals.clouds) - step(globals.clouds, 0.0);
    let lumps = textureSampleLevel(billows, tiling, at / 3.6, 0.0).r;
    return min(cover - 0.2 * height * height - 0.11 * (lumps - 0.45), 0.7 * height + 0.02 * lumps - 0.015);
}

// Sunlit cloud in r, skylit cloud in g, and opacity in a.
@fragment
fn clouds(in: Screen) -> @location(0) vec4f {
    let out = dot(in.place, in.place);
    let direction = vec3f(2.0 * in.place.x, 1.0 - out, 2.0 * in.place.y) / (1.0 + out);
    // The layer curves with the earth, so it meets the horizon at a finite distance.
    let ray = vec3f(direction.x, max(direction.y, 0.0) + 0.035, direction.z);
    var at = ray * BASE / ray.y;
    let stride = 0.012 + 0.003 * length(at);
    var light = vec2f(0.0);
    var clarity = 1.0;
    for (var taken = 0; taken < MOST_STEPS && out < 1.0 && at.y < BASE + THICKNESS && clarity > 0.01; taken++) {
        let body = cloud_body(at) - 0.06 * textureSampleLevel(billows, tiling, at / 1.1, 0.0).r + 0.01;
        let opacity = 1.0 - exp(-stride * 200.0 * max(body, 0.0));
        let screened = max(cloud_body(at + 0.16 * globals.sun) + 0.005, 0.0) + 0.5 * max(body, 0.0);
        let height = (at.y - BASE) / THICKNESS;
        let sun = exp(-22.0 * screened) * min(0.3 + 2.2 * height, 1.0);
        light += clarity * opacity * vec2f(sun, 0.72 + 0.28 * height);
        clarity *= 1.0 - opacity;
        // Clear air is crossed in longer steps. A cloud is then met at its edge, which leaves no bands.
        at += ray * max(stride, -2.0 * (body + 0.01));
    }
    let through_haze = smoothstep(0.0, 0.2, direction.y) * 0.97;
    return vec4f(light, 0.0, 1.0 - clarity) * through_haze;
}
