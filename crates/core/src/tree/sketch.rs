//! A tree from any generator: stems and leaves, added one by one.

use std::ops::Range;

use glam::Vec3;

use super::leaf::{self, Leaf};
use super::{Point, Shape, Skeleton, Species};
use crate::{Problem, Random};

/// Stems and leaves on their way to being a [`Shape`]. It starts as the root: point 0, at the origin.
///
/// ```
/// use wildwind_core::tree::{Sketch, Species};
/// use wildwind_core::{Random, Vec3};
///
/// let mut sketch = Sketch::new(Random::new(1));
/// let trunk = sketch.add_stem(0, 0, [(Vec3::Y, 0.05), (Vec3::Y * 2.0, 0.03)]);
/// let limb = sketch.add_stem(trunk.start, 1, [(Vec3::new(1.0, 1.5, 0.0), 0.01)]);
/// sketch.add_leaf(limb.start, Vec3::new(1.0, 1.5, 0.0), Vec3::X, 0.2);
/// assert_eq!(sketch.finish(&Species::default())?.leaf_count(), 1);
/// # Ok::<(), wildwind_core::Problem>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sketch {
    points: Vec<Point>,
    leaves: Vec<Leaf>,
    random: Random,
}

impl Sketch {
    /// Only the root. `random` picks each leaf's shade and tilt.
    pub fn new(random: Random) -> Self {
        Self { points: vec![Point::default()], leaves: Vec::new(), random }
    }

    /// The points so far.
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    /// Adds a stem that grows from the point `parent`, as the far end and radius of each segment.
    /// Gives the indices of its points.
    pub fn add_stem(
        &mut self,
        mut parent: u32,
        level: u32,
        segments: impl IntoIterator<Item = (Vec3, f32)>,
    ) -> Range<u32> {
        let first = self.points.len() as u32;
        for (position, radius) in segments {
            self.points.push(Point { parent, position, radius, level, leaf_area: 0.0 });
            parent = self.points.len() as u32 - 1;
        }
        first..self.points.len() as u32
    }

    /// Adds one segment and gives its point, which is `parent` itself if it is too short to have one.
    pub fn add_segment(&mut self, parent: u32, level: u32, segment: (Vec3, f32)) -> u32 {
        match segment.0.distance(self.points[parent as usize].position) < 2e-5 {
            true => parent,
            false => self.add_stem(parent, level, [segment]).start,
        }
    }

    /// Adds a leaf `length` metres long, which starts at `base` and moves with the segment of `point`.
    pub fn add_leaf(&mut self, point: u32, base: Vec3, direction: Vec3, length: f32) {
        let random = self.random.nth(self.leaves.len() as u64);
        let youth = 0.5 * (self.random.named("age").nth(point.into()).unit() + random.unit());
        let midrib = direction.normalize_or(Vec3::Y) * length;
        self.leaves.push(Leaf { point, base, midrib, youth, random });
    }

    /// The tree, with the `bark`, `flare` and look of `leaves` of `look`. Its growth rules go unused.
    pub fn finish(mut self, look: &Species) -> Result<Shape, Problem> {
        let is_sound = |leaf: &Leaf| {
            (leaf.point as usize) < self.points.len()
                && leaf.base.abs().cmplt(Vec3::splat(1e5)).all()
                && (1e-6..1e3).contains(&leaf.midrib.length())
        };
        if let Some(index) = self.leaves.iter().position(|leaf| !is_sound(leaf)) {
            return Err(Problem::new(format!(
                "leaf {index} needs a point that exists, a finite place and a length below 1 km"
            )));
        }
        leaf::load_points(&self.leaves, &look.leaves, &mut self.points);
        let skeleton = Skeleton::new(self.points)
            .map_err(|(index, message)| Problem::new(format!("point {index}: {message}")))?;
        Ok(Shape::grown(skeleton, self.leaves, look))
    }
}
