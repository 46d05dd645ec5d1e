// Lays what `place` gives out as an `Instance`: three axes, the origin, and the tint as bytes.

fn run(i: u32) {
    let p = place(now(i), next(i), blend(0u));
    let x = bitcast<vec3<u32>>(vec3(p[3], p[4], p[5]));
    let y = bitcast<vec3<u32>>(vec3(p[6], p[7], p[8]));
    let z = bitcast<vec3<u32>>(vec3(p[9], p[10], p[11]));
    let origin = bitcast<vec3<u32>>(vec3(p[0], p[1], p[2]));
    let tint = pack4x8unorm(vec4(p[12], p[13], p[14], 1.0));
    set_copies(i, array(x.x, x.y, x.z, y.x, y.y, y.z, z.x, z.y, z.z, origin.x, origin.y, origin.z, tint));
}
