// Puts a copy of a mesh on each agent.

struct Instance {
    @location(7) x: vec3f,
    @location(8) y: vec3f,
    @location(9) z: vec3f,
    @location(10) origin: vec3f,
    @location(11) tint: vec4f,
}

fn place(vertex: Vertex, instance: Instance) -> Placed {
    let axes = mat3x3f(instance.x, instance.y, instance.z);
    let position = instance.origin + axes * vertex.position;
    return Placed(position, normalize(axes * vertex.normal), vertex.color.rgb * instance.tint.rgb);
}
