//! Recursive branching, one level at a time.
//!
//! A stem's random key is its path from the root, and nothing flows back from a later level to the
//! course of an earlier one. So a change to the twigs leaves the limbs as they were.

use std::ops::Range;

use super::blade::Blade;
use super::bud::{self, Bud};
use super::shape::Shape;
use super::shoot::{Shoots, fork_rate};
use super::species::Species;
use super::{Point, Skeleton, leaf, pipes};
use crate::param::{ANY, Param, Within};
use crate::{Problem, Random};

const MAX_LEVELS: usize = 12;
const MAX_SEGMENTS: usize = 500_000;
const MAX_LEAF_TRIANGLES: usize = 4_000_000;

/// A grown stem, or one arm of a fork.
pub(super) struct Stem {
    /// Its place in the species' levels.
    pub level: u32,
    /// The points at the ends of its segments.
    pub points: Range<u32>,
    /// The segments that lie behind it, where it is the arm of a fork.
    pub skipped: u32,
    /// Its length over the longest that its level names, at most 1.
    pub vigour: f32,
    pub bud: Bud,
}

impl Stem {
    /// How many segments from its base lies `share` of the way along the whole stem. An arm of a
    /// fork has no place for what lies behind the fork.
    pub fn locate(&self, share: f32) -> Option<f32> {
        let segments = self.skipped + self.points.end - self.points.start;
        let along = share * segments as f32 - self.skipped as f32;
        (along >= 0.0).then_some(along)
    }

    /// The point at the end of one of its segments, or of the last if it has too few.
    pub fn point(&self, segment: u32) -> u32 {
        (self.points.start + segment).min(self.points.end - 1)
    }
}

/// Grows one tree of a species. The same species and key always give the same tree.
///
/// ```
/// use wildwind_core::Random;
/// use wildwind_core::tree::{Species, grow};
///
/// let tree = grow(&Species::default(), Random::new(1))?;
/// assert!(tree.skeleton().points().len() > 1000);
/// # Ok::<(), wildwind_core::Problem>(())
/// ```
pub fn grow(species: &Species, random: Random) -> Result<Shape, Problem> {
    species.check(&ANY)?;
    match (&species.lsystem, &species.weber_penn) {
        (Some(system), None) => return system.grow(species, random),
        (None, Some(rules)) => return rules.grow(species, random).within("weber_penn"),
        (None, None) => check_size(species)?,
        _ => return Err(Problem::new("a species has an `lsystem` or a `weber_penn`, not both")),
    }
    let (mut points, mut stems, mut parents) = (vec![Point::default()], Vec::new(), 0);
    for level in 0..species.levels.len() {
        // Luck in forking can outrun the estimate in `check_size`.
        let limit = (2 * MAX_SEGMENTS).saturating_sub(points.len());
        let buds = match level {
            0 => bud::trunks(species, random, &mut points),
            _ => bud::branches(species, level, &stems[parents..], &points, limit + 1),
        };
        parents = stems.len();
        Shoots::grow(species, level, &buds, &points, limit)
            .ok_or_else(|| too_many("segments", MAX_SEGMENTS, level))?
            .add_to(&mut points, &mut stems);
    }
    pipes::set_radii(species, &stems, &mut points);
    let leaves = leaf::sprout(species, &stems, &points);
    leaf::load_points(&leaves, &species.leaves, &mut points);
    let skeleton = Skeleton::new(points).map_err(|(_, message)| Problem::new(message))?;
    Ok(Shape::grown(skeleton, leaves, species))
}

fn too_many(what: &str, limit: usize, level: usize) -> Problem {
    Problem::new(format!("by level {level} the tree would have more than {limit} {what}"))
        .with_help("lower `count`, `segments`, `forks` or `leaves` at this level or an earlier one")
        .within(level)
        .within("levels")
}

/// Refuses, before any work, a species whose tree would be too large with every stem at full length.
fn check_size(species: &Species) -> Result<(), Problem> {
    if !(1..=MAX_LEVELS).contains(&species.levels.len()) {
        let found = species.levels.len();
        let message = format!("a species has from 1 to {MAX_LEVELS} levels, not {found}");
        return Err(Problem::new(message).within("levels"));
    }
    let leaf_triangles = Blade::new(&species.leaves, 1.0).triangles.len();
    let (mut stems, mut segments, mut leaves) = (1.0, 0.0, 0.0);
    for (index, level) in species.levels.iter().enumerate() {
        let (mut arms, mut forked_segments) = (1.0, 0.0);
        for segment in 0..level.segments {
            arms *= 1.0 + f64::from(fork_rate(level, segment, level.segments));
            forked_segments += arms;
        }
        stems *= f64::from(level.count) * forked_segments / f64::from(level.segments);
        segments += stems * f64::from(level.segments);
        leaves += stems * f64::from(level.leaves);
        if segments > MAX_SEGMENTS as f64 {
            return Err(too_many("segments", MAX_SEGMENTS, index));
        }
        let max_leaves = MAX_LEAF_TRIANGLES / leaf_triangles;
        if leaves > max_leaves as f64 {
            return Err(too_many("leaves", max_leaves, index));
        }
    }
    Ok(())
}
