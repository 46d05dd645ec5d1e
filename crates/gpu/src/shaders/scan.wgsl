// Replaces each of the LEN `counts` by the sum of those before it in its block, and puts each block's
// total in `totals`. A block is a workgroup's worth of threads, with EACH counts to a thread.

var<workgroup> sums: array<u32, WORKGROUP>;

fn run_all(i: u32, lane: u32) {
    let end = min((i + 1u) * EACH, LEN);
    var own = 0u;
    for (var at = i * EACH; at < end; at++) {
        own += counts(at);
    }
    var through = own;
    for (var reach = 1u; reach < WORKGROUP; reach *= 2u) {
        sums[lane] = through;
        workgroupBarrier();
        if lane >= reach {
            through += sums[lane - reach];
        }
        workgroupBarrier();
    }
    var before = through - own;
    for (var at = i * EACH; at < end; at++) {
        let count = counts(at);
        set_counts(at, before);
        before += count;
    }
    if lane == WORKGROUP - 1u {
        set_totals(i / WORKGROUP, through);
    }
}
