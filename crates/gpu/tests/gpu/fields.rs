use wildwind_core::Simd;

use crate::every_field::{every_field, stage};
use crate::support::points;
use crate::{GPU, farthest_apart};

#[test]
fn every_kind_of_field_agrees_with_the_cpu() {
    let points = points(1000, 4.0);
    for (kind, field) in every_field() {
        let sampler = stage(Simd::default()).sampler_at(&field, 2.5).unwrap();
        let mut expected = points.clone();
        sampler.sample(&points, &mut expected);
        let apart =
            farthest_apart(&wildwind_gpu::sample(&GPU, &sampler, &points).unwrap(), &expected);
        assert!(apart < 1e-3, "{kind} is {apart} off");
    }
}
