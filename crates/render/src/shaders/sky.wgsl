// The sky behind everything.

// A stereographic map; clouds.wgsl says what it holds.
@group(2) @binding(0) var cloud_map: texture_2d<f32>;

@fragment
fn sky(in: Screen) -> @location(0) vec4f {
    let direction = normalize(globals.forward + in.place.x * globals.right + in.place.y * globals.up);
    let uv = 0.5 + vec2f(0.5, -0.5) * direction.xz / (1.0 + abs(direction.y));
    let cloud = textureSampleLevel(cloud_map, tiling, uv, 0.0) * step(0.0, direction.y);

    let halo = glow(direction, 0.00004);
    let behind = clear_sky(direction) + globals.sunlight * (3.0 * halo + 40.0 * halo * halo * halo);
    let sunlit = globals.sunlight * (0.75 + 1.2 * glow(direction, 0.05));
    let shaded = 0.58 * globals.horizon + 0.3 * globals.zenith;
    let light = behind * (1.0 - cloud.a) + sunlit * cloud.r + shaded * cloud.g;
    // Dither hides the steps of a smooth gradient in eight bits.
    return vec4f(develop(light) + (scatter(in.pixel.xy) - 0.5) / 255.0, 1.0);
}
