// Space is cut into cells, which wrap round a table of SHAPE. An agent's `place` is its position and id.

fn wrapped_cell(position: vec3<f32>) -> vec3<u32> {
    let cell = clamp(floor(position * CELLS_PER_METRE), vec3(-1e9), vec3(1e9));
    // Signed remainders differ between drivers, so a whole number of tables first makes the cell positive.
    return (vec3<u32>(vec3<i32>(cell) + 1000000000) + SHAPE - 1000000000u % SHAPE) % SHAPE;
}

fn row_start(y: u32, z: u32) -> u32 {
    return (z * SHAPE.y + y) * SHAPE.x;
}

fn cell_of(place: vec4<f32>) -> u32 {
    let cell = wrapped_cell(place.xyz);
    return row_start(cell.y, cell.z) + cell.x;
}
