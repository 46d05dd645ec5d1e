// Bends a mesh by its thing's pose.

struct Instance {
    @builtin(instance_index) first_texel: u32,
}

fn place(vertex: Vertex, instance: Instance) -> Placed {
    let phase = vertex.flutter.y;
    let shiver = 0.65 * wave(2.3, phase) + 0.35 * wave(5.17, 3.0 * phase);
    return bend(vertex, vertex.position, instance.first_texel + 2u * vertex.bones, vertex.flutter.x * shiver);
}
