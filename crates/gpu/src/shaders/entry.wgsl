// The first thread of this dispatch, in x.
@group(0) @binding(0) var<uniform> dispatch: vec4<u32>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    run_all(dispatch.x + id.x, lane);
}
