//! Places for agents on the floor of a shape.

use glam::{Vec2, Vec3Swizzles};

use crate::nav::Footprint;
use crate::{Problem, Random};

/// A random point of `area`, unless the try misses it.
pub(super) fn somewhere(area: &Footprint, random: Random) -> Option<Vec2> {
    Some(area.center() + (random.in_cube() * area.reach()).xz())
        .filter(|&at| area.distance(at) <= 0.0)
}

/// `count` places that are `open` and at least `gap` apart, spread evenly but in no pattern.
pub(super) fn scatter(
    area: &Footprint,
    count: usize,
    gap: f32,
    random: Random,
    open: impl Fn(Vec2) -> bool,
) -> Result<Vec<Vec2>, Problem> {
    let size = area.reach().xz() * 2.0;
    let even = (size.element_product() / count.max(1) as f32).sqrt();
    let mut pitch = even.max(size.max_element() / count.max(1) as f32).max(gap);
    loop {
        let cells = (size / pitch).floor().max(Vec2::ONE);
        let (columns, rows) = (cells.x as u64, cells.y as u64);
        let place = |cell: u64| {
            let middle = Vec2::new((cell % columns) as f32, (cell / columns) as f32) + 0.5;
            let jitter = random.nth(cell).in_cube().xz() * ((pitch - gap) / 2.0);
            area.center() + (middle - cells / 2.0) * pitch + jitter.clamp(-size / 2.0, size / 2.0)
        };
        let places = (0..columns * rows).map(place);
        let found: Vec<Vec2> = places.filter(|&at| area.distance(at) <= 0.0 && open(at)).collect();
        if found.len() >= count {
            return Ok((0..count).map(|nth| found[nth * found.len() / count]).collect());
        }
        if pitch == gap || columns * rows > 64 * count as u64 + 4096 {
            let message = format!("there is room for only {} of {count} agents", found.len());
            return Err(Problem::new(message)
                .with_help("make the shape larger, or let them in at a `rate`"));
        }
        pitch = (pitch * 0.93).max(gap);
    }
}
