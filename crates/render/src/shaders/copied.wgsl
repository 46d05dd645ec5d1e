// Bends one level of a shared model by the pose of each copy.

struct Instance {
    // Of its bones, and of its sets of sheets, which have a texel each.
    @location(7) first_texels: vec2u,
    @location(8) scale: f32,
    @location(9) presence: f32,
    // These three are the vertex's `Piece`.
    @location(10) middle: vec3f,
    @location(11) sheet_set: u32,
    @location(12) bones: vec2u,
}

fn place(vertex: Vertex, instance: Instance) -> Placed {
    // The sheets of two levels cover a steady area between them. A solid is whole until the other level's is.
    let size = select(min(2.0 * instance.presence, 1.0), sqrt(instance.presence * (1.3 - 0.3 * instance.presence)), material.translucency > 0.0);
    let position = mix(instance.middle, vertex.position, size) * instance.scale;
    let swing = pose_texel(instance.first_texels.y + instance.sheet_set).x * vertex.flutter.x * size * instance.scale;
    return bend(vertex, position, instance.first_texels.x + 2u * instance.bones, swing);
}
