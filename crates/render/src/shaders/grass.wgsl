// Grows blades and flowers from their tile and rank, and lights them at their corners.
// grass.rs chooses the tiles and how many ranks of each to draw.

const TILE = 2.0;

// The height of the ground and its share of grass, eight texels to the metre; cover.rs draws it.
@group(2) @binding(0) var cover: texture_2d<f32>;

// Four numbers from 0 to 1, and the state for four more.
fn draw_lots(state: ptr<function, u32>) -> vec4f {
    var bits = *state * 0x9e3779b1u + 0x7f4a7c15u;
    bits = (bits ^ (bits >> 15u)) * 0x85ebca6bu;
    bits = (bits ^ (bits >> 13u)) * 0xc2b2ae35u;
    *state = bits ^ (bits >> 16u);
    return unpack4x8unorm(*state);
}

struct Plant {
    foot: vec3f,
    // Toward the right of the picture, as seen from the eye.
    side: vec3f,
    range: f32,
    // 1 for most, and less for one that is about to be dropped.
    presence: f32,
    patches: vec4f,
    // Random numbers from 0 to 1.
    shape: vec4f,
    look: vec4f,
    // How far the wind leans it, as a share of its height.
    lean: vec2f,
}

// Gusts travel downwind. A wave along each axis is weighed by the breeze, so none slides when it veers.
fn wind_lean(place: vec2f, ripple: f32, own: f32) -> vec2f {
    let breeze = globals.breeze.xz;
    let downwind = place * sign(breeze);
    let squares = breeze * breeze;
    let waves = vec2f(wave(0.55, 2.5 * ripple - downwind.x / 7.0), wave(0.55, 2.5 * ripple - downwind.y / 7.0));
    let gust = dot(waves, squares) / (squares.x + squares.y + 1e-6);
    return breeze * inverseSqrt(40.0 + squares.x + squares.y) * (0.6 + 0.35 * gust + 0.16 * wave(1.9, own));
}

// The plant of this `rank` among `count`. Every `tuft` plants in a row share a root.
fn sprout(tile: vec2f, rank: u32, count: f32, half_distance: f32, tuft: u32) -> Plant {
    let tile_key = bitcast<u32>(i32(tile.x)) * 0x2c1b3c6du + bitcast<u32>(i32(tile.y)) * 0x297a2d39u + u32(count);
    var state = tile_key ^ ((rank / tuft) * 0x01000193u);
    let root = draw_lots(&state);
    state += rank;
    var plant: Plant;
    plant.shape = draw_lots(&state);
    plant.look = draw_lots(&state);
    plant.shape.z = mix(plant.shape.z, root.z, 0.55);
    plant.look.x = mix(plant.look.x, root.w, 0.55);

    let place = (tile + root.xy) * TILE;
    let ground = textureLoad(cover, vec2i(floor(8.0 * place)) & (vec2i(textureDimensions(cover)) - 1), 0);
    plant.range = distance(vec3f(place.x, ground.x, place.y), globals.eye);
    plant.foot = vec3f(place.x, ground.x, place.y) + 0.07 * vec3f(plant.shape.x - 0.5, 0.0, plant.shape.y - 0.5);
    let offset = plant.foot - globals.eye;
    plant.side = normalize(vec3f(-offset.z, 0.0, offset.x) + globals.right * (abs(offset.y) + 1e-4));
    let drawn = count / (1.0 + plant.range * plant.range / (half_distance * half_distance));
    plant.presence = saturate(3.0 * (1.0 - f32(rank) / drawn)) * saturate(2.5 * (1.0 - plant.range / REACH));
    plant.presence *= step(0.3 + 0.6 * plant.shape.w, ground.y);
    plant.patches = textureSampleLevel(noise, tiling, meadow_uv(place), 0.0);
    plant.lean = wind_lean(place, plant.patches.g, plant.look.w);
    return plant;
}

// The point `along` of the way up a stalk that curves over by `lean` of its height.
fn up_stalk(plant: Plant, height: f32, lean: vec2f, along: f32) -> vec3f {
    let over = lean * along;
    return plant.foot + height * along * vec3f(over.x, 1.0, over.y) * inverseSqrt(1.0 + dot(over, over));
}

struct PlantCorner {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(perspective, centroid) display: vec3f,
}

// `exposed` is the share of the sun that other plants let by.
fn light_plant(plant: Plant, position: vec3f, color: vec3f, exposed: f32) -> PlantCorner {
    let place = to_sun_space(position);
    // Each plant looks a little to one side, which softens a shadow's edge across the sward.
    let sun = sun_tap(cascade_at(place, plant.look.z), place, vec3f(5.0 * (plant.look.zw - 0.5), 1.0));
    let sunlight = sward_sunlight(color, vec3f(0.0, 1.0, 0.0), normalize(position - globals.eye));
    let light = color * globals.skylight + sun * exposed * sunlight;
    return PlantCorner(project(position), develop_through(air_before(position), light));
}

@vertex
fn blade(@builtin(vertex_index) index: u32, @location(0) tile: vec2f) -> PlantCorner {
    let plant = sprout(tile, index / 5u, 3200.0, 4.2, 4u);
    let corner = index % 5u;
    let along = min(0.58 * f32(corner / 2u), 1.0);
    let vigour = (0.35 + 1.1 * plant.shape.z * plant.shape.z) * (0.45 + 1.5 * plant.patches.b);
    let height = globals.grass_height * vigour * min(0.3 + plant.presence, 1.0);
    let lean = 1.7 * (plant.shape.xy - 0.5) + plant.lean;
    let half_width = (0.002 + 0.0008 * plant.range) * (0.7 + 0.6 * plant.shape.w) * plant.presence;
    let aside = select(f32(corner & 1u) * 2.0 - 1.0, 0.0, corner == 4u);
    let position = up_stalk(plant, height, lean, along) + plant.side * aside * half_width;

    // Far off, a blade stands for many, and comes to match the ground.
    let contrast = 1.0 - 0.75 * smoothstep(0.0, REACH, plant.range);
    let straw = smoothstep(0.62, 0.9, plant.look.x);
    let tint = mix(vec3f(0.55, 0.7, 0.7) + 0.9 * plant.look.x * vec3f(1.0, 0.7, 0.5), vec3f(2.2, 1.35, 2.2), straw);
    let depth = mix(0.38, 1.3, along);
    let color = meadow_color(plant.patches) * mix(vec3f(1.0), tint * depth, contrast);
    return light_plant(plant, position, color, 1.0 + contrast * (plant.look.y - 0.5) * 1.1);
}

@vertex
fn flower(@builtin(vertex_index) index: u32, @location(0) tile: vec2f) -> PlantCorner {
    let plant = sprout(tile, index / 10u, 48.0, 9.0, 1u);
    let corner = index % 10u;
    let drift = smoothstep(0.4, 0.7, plant.patches.g) + 0.08;
    let presence = plant.presence * step(plant.look.y + 0.002, 1.5 * drift * globals.flowers);
    let radius = (0.011 + 0.0007 * plant.range) * (0.7 + 0.6 * plant.shape.w) * presence;
    let lean = 0.5 * (plant.shape.xy - 0.5) + 0.6 * plant.lean;
    let head = up_stalk(plant, globals.grass_height * (0.9 + 0.8 * plant.shape.z), lean, 1.0);

    // The head tips toward the eye, so that it is never only an edge.
    let back = normalize(cross(vec3f(0.0, 1.0, 0.0), plant.side) + vec3f(0.0, 0.4 + plant.look.z, 0.0));
    let angle = TAU * (f32(corner) / 6.0 + plant.look.w);
    let rim = head + radius * (plant.side * cos(angle) + back * sin(angle));
    let root = plant.foot + plant.side * 0.2 * radius * (f32(corner) * 2.0 - 1.0);
    let position = select(select(root, head, corner >= 2u), rim, corner >= 4u);

    let kind = plant.look.x + 1.2 * (plant.patches.r - 0.5);
    let petals = select(select(vec3f(0.85), vec3f(0.9, 0.62, 0.03), kind > 0.62), vec3f(0.42, 0.3, 0.8), kind < 0.24);
    let bloom = select(petals, vec3f(0.9, 0.55, 0.02), corner == 3u);
    return light_plant(plant, position, select(0.7 * globals.grass, bloom, corner >= 3u), 1.0);
}

@fragment
fn plant_surface(in: PlantCorner) -> @location(0) vec4f {
    return vec4f(in.display, 1.0);
}
