// Parts that are ground or water. It builds on surface.wgsl and terrain.wgsl.

// The noise, cast along whichever axes the surface faces, so that it does not streak down a cliff.
fn solid_noise(point: vec3f, normal: vec3f) -> vec4f {
    let squares = normal * normal;
    let shares = squares * squares / dot(squares, squares);
    return shares.x * textureSample(noise, tiling, point.zy) + shares.y * textureSample(noise, tiling, point.xz)
        + shares.z * textureSample(noise, tiling, point.xy);
}

@fragment
fn ground_surface(in: Solid) -> @location(0) vec4f {
    let stone = solid_noise(in.position / 5.0, in.normal);
    let grit = solid_noise(in.position / 1.6, in.normal);
    let shingle = (0.45 + 0.75 * grit.a) * (0.6 + 0.8 * stone.g);
    let crag = (0.55 + 0.55 * stone.a) * (0.3 + 0.7 * stone.b + 0.7 * grit.b);
    let moss = smoothstep(0.52, 0.7, stone.r) * in.uv.y * saturate(in.normal.y);
    let color = in.color.rgb * mix(shingle, crag, in.uv.y) * mix(vec3f(1.0), vec3f(0.6, 0.75, 0.25), moss);
    let normal = normalize(in.normal + 1.6 * (stone.bgg - 0.5) * vec3f(1.0, 0.0, 1.0) * in.uv.y);

    let sun = soft_sun(in.position, in.normal, in.pixel.xy);
    let bare = color * (1.2 * ambient(normal.y) + globals.sunlight * sun * saturate(dot(normal, globals.sun)));
    let grassy = smoothstep(0.35, 0.65, in.uv.x + 0.6 * (stone.b - 0.5));
    let light = mix(bare, meadow_light(in.position, in.normal, sun), grassy);
    return vec4f(develop_through(air_before(in.position), light), 1.0);
}

struct Water {
    @builtin(position) pixel: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) color: vec3f,
    // The velocity, then optical depth and foam.
    @location(3) state: vec4f,
}

@vertex
fn water(vertex: Vertex, instance: Instance) -> Water {
    let placed = place(vertex, instance);
    let state = vec4f(vertex.uv, vertex.flutter);
    return Water(project(placed.position), placed.position, placed.normal, linear(placed.srgb), state);
}

// The slope of the ripples along x and z, and the pattern of foam.
fn ripples(place: vec2f) -> vec3f {
    let swell = textureSample(noise, tiling, place / 6.0);
    let chop = textureSample(noise, tiling, mat2x2f(0.8, 0.6, -0.6, 0.8) * place / 2.3);
    return vec3f(swell.rg + 0.7 * chop.gr - 0.85, 0.5 * (chop.b - 0.5) + 0.5 * (swell.g - 0.5) + 0.35 * (0.65 - chop.a));
}

// The sky with soft clouds, over a dark line of banks and trees.
fn mirrored(direction: vec3f) -> vec3f {
    let rise = max(direction.y, 0.0);
    let patches = textureSampleLevel(noise, tiling, direction.xz / (rise + 0.25) / 9.0, 1.0);
    let cloud = smoothstep(-0.1, 0.15, patches.g - mix(0.8, 0.25, globals.clouds));
    let sky = mix(clear_sky(direction), 0.6 * globals.horizon + 0.3 * globals.sunlight, cloud);
    return mix(0.5 * globals.bounce + 0.15 * sky, sky, smoothstep(0.0, 0.2, rise));
}

@fragment
fn water_surface(in: Water) -> @location(0) vec4f {
    let flow = in.state.xy;
    let murk = max(in.state.z, 0.0);
    // Two copies of the pattern drift with the flow, and each starts afresh while the other shows
    // (Vlachos 2010). Noise staggers the phase, so that the river does not pulse.
    let stagger = textureSample(noise, tiling, in.position.xz / 23.0).r;
    let phase = fract(80.0 * globals.cycle + 3.0 * stagger + vec2f(0.0, 0.5)) - 0.5;
    let share = 1.0 - 2.0 * abs(phase);
    let pattern = (share.x * ripples(in.position.xz - 1.25 * phase.x * flow)
        + share.y * ripples(in.position.xz - 1.25 * phase.y * flow + 2.7)) / length(share);
    let tilt = pattern.xy * (0.12 + 0.14 * min(length(flow), 2.0) + 0.3 * in.state.w);
    let normal = normalize(in.normal + vec3f(tilt.x, 0.0, tilt.y));
    let sight = normalize(in.position - globals.eye);
    let sun = globals.sunlight * soft_sun(in.position, in.normal, in.pixel.xy);
    let daylight = globals.skylight + sun * saturate(globals.sun.y);

    // The bed's stones waver through the ripples, which also gather the sun into bright threads.
    let stones = textureSample(noise, tiling, (in.position.xz + (0.3 * sight.xz + 0.5 * tilt) * murk) / 2.6);
    let caustic = 1.0 - smoothstep(0.0, 0.07, abs(pattern.x));
    let bed = (0.35 + 0.9 * stones.a) * (0.6 + 0.8 * stones.r) + 0.5 * caustic * min(murk, 1.0);
    let body = in.color * mix(1.0, bed, exp(-0.8 * murk)) * daylight;

    let grazing = 1.0 - saturate(-dot(normal, sight));
    let fresnel = (0.04 + 0.9 * grazing * grazing * grazing * grazing) * smoothstep(0.0, 0.12, murk);
    let clear = mix(body, mirrored(reflect(sight, normal)), fresnel) + 0.5 * sun * highlight(normal, sight);
    let foam = smoothstep(0.0, 0.36, pattern.z + 0.42 * sqrt(saturate(in.state.w)) - 0.23) * saturate(8.0 * in.state.w);
    let light = mix(clear, 0.8 * daylight + 0.25 * globals.skylight, 0.9 * foam);
    return vec4f(develop_through(air_before(in.position), light), 1.0);
}
