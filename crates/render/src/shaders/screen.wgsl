// One triangle that covers the target, infinitely far away.

struct Screen {
    @builtin(position) pixel: vec4f,
    // From -1 to 1, rightward and upward.
    @location(0) place: vec2f,
}

@vertex
fn screen(@builtin(vertex_index) corner: u32) -> Screen {
    let place = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 4.0 - 1.0;
    return Screen(vec4f(place, 0.0, 1.0), place);
}
