use wildwind_core::{Blend, Curve, Random};

#[test]
fn each_blend_passes_through_its_keys_and_is_level_beyond_them() {
    for (blend, half_way) in [(Blend::Linear, 4.0), (Blend::Smooth, 4.0), (Blend::Stepped, 2.0)] {
        let curve = Curve::new(vec![(1.0, 2.0), (3.0, 6.0)], blend).unwrap();
        assert_eq!(
            [-5.0, 1.0, 2.0, 3.0, 50.0].map(|time| curve.at(time)),
            [2.0, 2.0, half_way, 6.0, 6.0]
        );
    }
}

#[test]
fn a_smooth_curve_has_no_corner_and_no_overshoot() {
    for case in (0..50).map(|case| Random::new(3).nth(case)) {
        let key = |index: u64| {
            (index as f64 + f64::from(case.nth(index).unit()) / 2.0, case.nth(index + 9).unit())
        };
        let keys: Vec<(f64, f32)> = (0..6).map(key).collect();
        let curve = Curve::new(keys.clone(), Blend::Smooth).unwrap();
        for &[(start, from), (end, to)] in keys.array_windows() {
            let bend = curve.at(start + 1e-3) - 2.0 * curve.at(start) + curve.at(start - 1e-3);
            assert!(bend.abs() < 5e-5, "a corner of {bend}");
            for value in
                (0..20).map(|step| curve.at(start + (end - start) * f64::from(step) / 20.0))
            {
                assert!((from.min(to) - 1e-6..from.max(to) + 1e-6).contains(&value));
            }
        }
    }
}

#[test]
fn keys_must_rise_in_time() {
    assert_eq!(Curve::new(vec![(1.0, 0.0), (1.0, 2.0)], Blend::Linear).unwrap_err().place(), "[1]");
    assert!(Curve::<f32>::new(Vec::new(), Blend::Linear).is_err());
}
