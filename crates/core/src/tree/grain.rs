//! Generated textures of bark. They are grey, and the bark's colour tints them.

use std::sync::{Arc, OnceLock};

use glam::{FloatExt, Vec2};

use super::species::{Bark, Pattern};
use crate::Random;
use crate::bodies::build::smoothstep;
use crate::frame::Texture;

const SIDE: usize = 256;

/// The user's picture, or else the pattern's, which is made once.
pub(super) fn texture(bark: &Bark) -> Arc<Texture> {
    static MADE: [OnceLock<Arc<Texture>>; 5] = [const { OnceLock::new() }; 5];
    let make = || Arc::new(Texture::grey(SIDE, |uv| shade(bark.pattern, uv)));
    match &bark.texture {
        Some(file) => file.data.clone(),
        None => MADE[bark.pattern as usize].get_or_init(make).clone(),
    }
}

/// The key of one cell of a grid that repeats.
fn key(seed: u32, cell: Vec2, cells: Vec2) -> Random {
    let cell = cell.rem_euclid(cells);
    Random::new(seed).nth((cell.x + cell.y * cells.x) as u64)
}

/// Value noise from 0 to 1, with this many cells round the wood and along it.
fn noise(seed: u32, uv: Vec2, cells: [f32; 2]) -> f32 {
    let at = uv * Vec2::from(cells);
    let (cell, t) = (at.floor(), (at - at.floor()).map(|t| smoothstep(0.0, 1.0, t)));
    let [a, b, c, d] = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE]
        .map(|corner| key(seed, cell + corner, cells.into()).unit());
    a.lerp(b, t.x).lerp(c.lerp(d, t.x), t.y)
}

/// Plates with cracks between: how far inside its plate a place is, and that plate's own number.
fn plates(uv: Vec2, cells: [f32; 2]) -> (f32, f32) {
    let at = uv * Vec2::from(cells);
    let (mut nearest, mut second, mut own) = (f32::MAX, f32::MAX, 0.0);
    for step in 0..9 {
        let cell = at.floor() + Vec2::new((step % 3) as f32, (step / 3) as f32) - 1.0;
        let random = key(0, cell, cells.into());
        let distance = at.distance(cell + 0.5 + 0.45 * random.in_cube().truncate());
        second = second.min(distance.max(nearest));
        if distance < nearest {
            (nearest, own) = (distance, random.unit());
        }
    }
    (second - nearest, own)
}

fn shade(pattern: Pattern, uv: Vec2) -> f32 {
    let fine = noise(1, uv, [64.0, 48.0]);
    let warped = uv + Vec2::new(noise(2, uv, [12.0; 2]), noise(3, uv, [16.0; 2])) * 0.03;
    let dashes = || smoothstep(0.8, 0.92, noise(4, uv, [9.0, 72.0]));
    match pattern {
        Pattern::Furrowed => {
            let (inside, own) = plates(warped, [16.0, 2.0]);
            let fibres = noise(11, warped, [56.0, 6.0]);
            0.5_f32.lerp(0.85 + 0.15 * own, smoothstep(0.0, 0.3, inside))
                * (0.62 + 0.24 * fibres + 0.14 * fine)
        }
        Pattern::Plated => {
            let (inside, own) = plates(warped, [9.0, 4.0]);
            0.35_f32.lerp(0.7 + 0.3 * own, smoothstep(0.0, 0.2, inside)) * (0.82 + 0.18 * fine)
        }
        Pattern::Papery => {
            let scars = 0.8 * noise(5, warped, [3.0, 9.0]) + 0.2 * noise(6, uv, [14.0, 50.0]);
            (1.0 - 0.85 * smoothstep(0.64, 0.72, scars))
                * (1.0 - 0.55 * dashes())
                * (0.93 + 0.07 * fine)
        }
        Pattern::Ringed => {
            let ring = (uv.y * 6.0 + 0.3 * noise(7, uv, [4.0, 6.0])).fract();
            0.5_f32.lerp(1.0 - 0.2 * ring, smoothstep(0.0, 0.25, ring))
                * (0.8 + 0.2 * noise(8, uv, [80.0, 8.0]))
        }
        Pattern::Smooth => {
            let eyes = smoothstep(0.86, 0.93, noise(9, warped, [5.0, 10.0]));
            (0.86 + 0.14 * noise(10, warped, [6.0; 2]))
                * (1.0 - 0.25 * dashes())
                * (1.0 - 0.7 * eyes)
        }
    }
}
