// Bends a mesh by its thing's pose.

// Two texels a bone: its rotation; then its shift, and the speed of the air.
@group(3) @binding(0) var bones: texture_2d<f32>;

struct Instance {
    @builtin(instance_index) first_bone: u32,
}

fn bone_texel(bone: u32, which: u32) -> vec4f {
    let index = 2u * bone + which;
    return textureLoad(bones, vec2u(index & 2047u, index >> 11u), 0);
}

fn rotate(turn: vec4f, vector: vec3f) -> vec3f {
    return vector + 2.0 * cross(turn.xyz, cross(turn.xyz, vector) + turn.w * vector);
}

fn place(vertex: Vertex, instance: Instance) -> Placed {
    let pair = vertex.bones + instance.first_bone;
    let turn_a = bone_texel(pair.x, 0u);
    let turn_b = bone_texel(pair.y, 0u);
    let shift = mix(bone_texel(pair.x, 1u), bone_texel(pair.y, 1u), vertex.weight);
    let turned = mix(rotate(turn_a, vertex.position), rotate(turn_b, vertex.position), vertex.weight);
    let normal = mix(rotate(turn_a, vertex.normal), rotate(turn_b, vertex.normal), vertex.weight);

    let phase = vertex.flutter.y;
    let shiver = 0.65 * wave(2.3, phase) + 0.35 * wave(5.17, 3.0 * phase);
    let strength = shift.w * inverseSqrt(30.0 + shift.w * shift.w);
    return Placed(turned + shift.xyz + normal * vertex.flutter.x * strength * shiver, normal, vertex.color.rgb);
}
