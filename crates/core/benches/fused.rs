//! Times an expression of ten analytic fields beside the same sum fused by hand into one SIMD loop.
//! It prints a line of JSON for each, for `benches/run.py`.

use std::hint::black_box;
use std::time::Instant;

use fearless_simd::{Level, dispatch, prelude::*};
use wildwind_core::field::{AttractorDef, Field, SphereDef, VortexDef};
use wildwind_core::{Random, Vec3, World};

const POINTS: u64 = 1_000_000;
const BLOCK: usize = 64;

/// Where a source is, its axis, its size and its strength.
#[derive(Clone, Copy)]
struct Source(Vec3, Vec3, f32, f32);

/// `mask * (four vortices) + four attractors + uniform`.
fn expression(sources: &[Source; 10]) -> Field {
    let vortex = |&Source(at, axis, size, speed): &Source| {
        Field::from(VortexDef {
            at: at.into(),
            axis: axis.into(),
            radius: size.into(),
            speed: speed.into(),
            inflow: 0.5.into(),
            lift: 0.25.into(),
        })
    };
    let attractor = |&Source(at, _, size, speed): &Source| {
        Field::from(AttractorDef {
            at: at.into(),
            speed: speed.into(),
            core: size.into(),
            reach: Some(16.0.into()),
        })
    };
    let mask =
        SphereDef { at: sources[8].0.into(), radius: sources[8].2.into(), falloff: 8.0.into() };
    let whirls = sources[1..4].iter().map(vortex).fold(vortex(&sources[0]), |sum, next| sum + next);
    sources[4..8].iter().map(attractor).fold(whirls * mask, |sum, next| sum + next)
        + Field::uniform(sources[9].1)
}

#[inline(always)]
fn fade<S: Simd>(share: S::f32s) -> S::f32s {
    let t = (-share + 1.0).max(0.0).min(1.0);
    t * t * (t * -2.0 + 3.0)
}

#[inline(always)]
fn fused_at<S: Simd>(simd: S, sources: &[Source; 10], [x, y, z]: [S::f32s; 3]) -> [S::f32s; 3] {
    let [mut u, mut v, mut w] = [S::f32s::splat(simd, 0.0); 3];
    for &Source(at, n, radius, speed) in &sources[..4] {
        let [a, b, c] =
            [(x - at.x) * radius.recip(), (y - at.y) * radius.recip(), (z - at.z) * radius.recip()];
        let along = a * n.x + b * n.y + c * n.z;
        let [a, b, c] = [a - along * n.x, b - along * n.y, c - along * n.z];
        let weight = S::f32s::splat(simd, 1.0) / (a * a + b * b + c * c + 1.0);
        let (spin, lift) = (n * 2.0 * speed, n * 0.25);
        u += (c * spin.y - b * spin.z - a + lift.x) * weight;
        v += (a * spin.z - c * spin.x - b + lift.y) * weight;
        w += (b * spin.x - a * spin.y - c + lift.z) * weight;
    }
    let Source(at, _, radius, _) = sources[8];
    let [a, b, c] = [x - at.x, y - at.y, z - at.z];
    let mask = fade::<S>(((a * a + b * b + c * c).sqrt() - radius) * 0.125);
    [u, v, w] = [u * mask, v * mask, w * mask];
    for &Source(at, _, core, speed) in &sources[4..8] {
        let [a, b, c] = [x - at.x, y - at.y, z - at.z];
        let distance = (a * a + b * b + c * c).sqrt();
        let push = fade::<S>(distance * 0.0625) * speed / distance.max(core);
        [u, v, w] = [u - a * push, v - b * push, w - c * push];
    }
    [u + sources[9].1.x, v + sources[9].1.y, w + sources[9].1.z]
}

#[inline(always)]
fn fused<S: Simd>(simd: S, sources: &[Source; 10], points: &[Vec3], values: &mut [Vec3]) {
    let [mut xs, mut ys, mut zs] = [[0.0; BLOCK]; 3];
    for (points, values) in
        points.as_chunks::<BLOCK>().0.iter().zip(values.as_chunks_mut::<BLOCK>().0)
    {
        for (i, point) in points.iter().enumerate() {
            (xs[i], ys[i], zs[i]) = (point.x, point.y, point.z);
        }
        for at in (0..BLOCK).step_by(S::f32s::LEN) {
            let [x, y, z] = [
                &mut xs[at..][..S::f32s::LEN],
                &mut ys[at..][..S::f32s::LEN],
                &mut zs[at..][..S::f32s::LEN],
            ];
            let point = [
                S::f32s::from_slice(simd, x),
                S::f32s::from_slice(simd, y),
                S::f32s::from_slice(simd, z),
            ];
            let [u, v, w] = fused_at(simd, sources, point);
            u.store_slice(x);
            v.store_slice(y);
            w.store_slice(z);
        }
        for (i, value) in values.iter_mut().enumerate() {
            *value = Vec3::new(xs[i], ys[i], zs[i]);
        }
    }
}

fn report(name: &str, mut work: impl FnMut()) {
    let mut times = [(); 15].map(|()| {
        let began = Instant::now();
        work();
        began.elapsed()
    });
    times.sort();
    println!(
        r#"{{"peer": "{name}", "version": "kernel", "ms": {}}}"#,
        times[7].as_secs_f64() * 1e3
    );
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    let random = Random::new(1);
    let points: Vec<Vec3> = (0..POINTS).map(|index| random.nth(index).in_cube() * 8.0).collect();
    let sources = black_box(std::array::from_fn(|index| {
        let source = random.named("sources").nth(index as u64);
        Source(
            source.in_cube() * 5.0,
            source.nth(9).direction(),
            source.between(1.0, 3.0),
            source.nth(8).between(1.0, 3.0),
        )
    }));
    let sampler = World::default().sampler(&expression(&sources))?;
    let (mut ours, mut theirs) = (points.clone(), points.clone());
    report("wildwind", || sampler.sample(&points, &mut ours));
    report(
        "hand-fused",
        || dispatch!(Level::new(), simd => fused(simd, &sources, &points, &mut theirs)),
    );
    assert!(
        ours.iter().zip(theirs).all(|(ours, theirs)| ours.abs_diff_eq(theirs, 1e-4)),
        "the two differ"
    );
    Ok(())
}
