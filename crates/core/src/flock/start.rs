//! Where a flock's agents begin.

use glam::Vec3;

use super::{Axes, FlockDef, MAX_AGENTS, State};
use crate::lanes::ROW;
use crate::param::{Array, Within};
use crate::{Problem, Random};

const DEFAULT_COUNT: u32 = 200;
/// A flock with no bounds starts in a cube where each agent has about this many neighbours.
const NEIGHBOURS: f32 = 12.0;

pub(super) fn state(def: &FlockDef, random: Random) -> Result<State, Problem> {
    let Some(start) = &def.start else { return Ok(scattered(def, random)) };
    let rows = rows(start).within("start")?;
    if let Some(count) = def.count.filter(|&count| count as usize != rows.len()) {
        let message = format!("`count` is {count}, but `start` has {} rows", rows.len());
        return Err(Problem::new(message).with_help("give only one of the two").within("count"));
    }
    Ok(collect(rows.len(), |id| [0, 3].map(|column| Vec3::from_slice(&rows[id][column..]))))
}

fn rows(start: &Array) -> Result<&[[f32; 6]], Problem> {
    let (rows, _) = start.values.as_chunks::<6>();
    if start.shape != [rows.len(), 6] {
        return Err(Problem::new(format!(
            "expected an array of shape (count, 6), found {:?}",
            start.shape
        )));
    }
    if rows.len() > MAX_AGENTS as usize {
        return Err(Problem::new(format!(
            "{} rows are more than the limit of {MAX_AGENTS} agents",
            rows.len()
        )));
    }
    match rows.iter().position(|row| !row.iter().all(|value| value.abs() <= 1e9)) {
        Some(row) => {
            Err(Problem::new(format!("row {row} has a value that is not between -1e9 and 1e9")))
        }
        None => Ok(rows),
    }
}

fn scattered(def: &FlockDef, random: Random) -> State {
    let count = def.count.unwrap_or(DEFAULT_COUNT);
    let side =
        def.radius * libm::cbrtf(count as f32 * 4.0 / 3.0 * std::f32::consts::PI / NEIGHBOURS);
    let (center, size) = def
        .bounds
        .as_ref()
        .map_or((def.at, Vec3::splat(side)), |bounds| (bounds.center, bounds.size));
    let (place, heading, speed) =
        (random.named("place"), random.named("heading"), (def.min_speed() + def.max_speed) / 2.0);
    collect(count as usize, |id| {
        [
            center + place.nth(id as u64).in_cube() * size / 2.0,
            heading.nth(id as u64).direction() * speed,
        ]
    })
}

fn collect(count: usize, position_and_velocity: impl Fn(usize) -> [Vec3; 2]) -> State {
    let (mut position, mut velocity) = (Axes::zeros(count + ROW), Axes::zeros(count + ROW));
    for id in 0..count {
        let [p, v] = position_and_velocity(id);
        position.set(id, p.into());
        velocity.set(id, v.into());
    }
    State {
        ids: (0..count as u32).collect(),
        position,
        former_velocity: velocity.clone(),
        velocity,
    }
}
