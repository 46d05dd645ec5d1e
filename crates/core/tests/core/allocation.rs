//! A steady step allocates nothing.

use crate::support::*;
use wildwind_core::Simd;

#[test]
fn a_steady_step_allocates_nothing() {
    // The counter sees only its own thread, so all the work must happen there.
    on_threads(1, || {
        let mut world = busy_scene().world(Simd::default()).unwrap();
        run(&mut world, 2);
        assert_eq!(allocation_counter::measure(|| run(&mut world, 40)).count_total, 0);
    });
}
