//! Where particles start.

use glam::Vec3;

use super::ParticlesDef;
use crate::anchor::Locate;
use crate::field::{Moment, Shape};
use crate::lanes::V3;
use crate::param::Within;
use crate::tree::Tree;
use crate::{Anchor, Problem, Random};

/// The things of a world, as particles need them.
pub(crate) trait Grove: Locate {
    /// The tree called `name`.
    fn tree(&self, name: &str) -> Result<&Tree, Problem>;
}

pub(super) enum Source {
    Shape(Box<Shape>),
    Twigs {
        tree: String,
        /// Points of its skeleton, each with the leaf area up to and including its own.
        twigs: Vec<(usize, f32)>,
        tear_speed: f32,
    },
}

impl Source {
    pub fn new(def: &ParticlesDef, shape: &Shape, things: &impl Grove) -> Result<Self, Problem> {
        let Some(tree) = &def.tree else {
            for (key, anchor) in shape.anchors() {
                Anchor::check_all([(key, Some(anchor))], things).within("from")?;
            }
            return Ok(Self::Shape(Box::new(shape.clone())));
        };
        if def.from.is_some() {
            let message = "particles start `from` a shape or on a `tree`, not both";
            return Err(Problem::new(message).within("tree"));
        }
        let points = things.tree(tree).within("tree")?.skeleton().points();
        // Bare wood sheds from all of its points alike.
        let bare = points.iter().all(|point| point.leaf_area == 0.0);
        let areas = points.iter().map(|point| if bare { 1.0 } else { point.leaf_area });
        let leafy = areas.enumerate().skip(1).filter(|&(_, area)| area > 0.0);
        let twigs = leafy.scan(0.0, |sum, (point, area)| {
            *sum += area;
            Some((point, *sum))
        });
        Ok(Self::Twigs { tree: tree.clone(), twigs: twigs.collect(), tear_speed: def.tear_speed })
    }

    /// Calls `start` with a function from a key to the place where its particle starts, if it does.
    pub fn with_places(
        &self,
        time: f64,
        things: &impl Grove,
        start: impl FnOnce(&dyn Fn(Random) -> Option<Vec3>),
    ) {
        match self {
            Self::Shape(shape) => {
                let solid = shape.solid(&Moment { time, things });
                let reach = Vec3::from(solid.half_size) + solid.radius;
                let place = |key: Random, attempt| {
                    let local = V3::from(key.nth(attempt).in_cube() * reach);
                    solid.axes.origin + solid.axes.outward(local)
                };
                let inside = |&point: &V3<f32>| {
                    solid.radius == 0.0 || solid.beyond(point).length() <= solid.radius
                };
                // Over half of the box round a shape is inside it, so this all but never runs out.
                start(&|key| {
                    let found = (0..32).map(|attempt| place(key, attempt)).find(inside);
                    Some(found.unwrap_or(solid.axes.origin).into())
                });
            }
            Self::Twigs { tree, twigs, tear_speed } => {
                let (Ok(tree), Some(&(_, area))) = (things.tree(tree), twigs.last()) else {
                    return;
                };
                start(&|key| {
                    let drawn = key.unit() * area;
                    let (point, _) = twigs[twigs.partition_point(|&(_, sum)| sum < drawn)];
                    // The tree may since have been replaced by a smaller one.
                    let joint = tree.joint(point % tree.skeleton().points().len());
                    (joint.wind >= *tear_speed).then_some(joint.position)
                });
            }
        }
    }

    /// The corners of a box round the source and the ground under it.
    pub fn extent(&self, time: f64, things: &impl Grove) -> [Vec3; 2] {
        let (mut low, mut high) = (Vec3::MAX, Vec3::MIN);
        self.with_places(time, things, |place| {
            for point in (0..64).filter_map(|key| place(Random::new(key))) {
                (low, high) = (low.min(point.with_y(point.y.min(0.0))), high.max(point));
            }
        });
        match self {
            Self::Twigs { tree, .. } => things.tree(tree).map_or([Vec3::ZERO; 2], Tree::extent),
            Self::Shape(_) => [low - Vec3::new(1.5, 0.0, 1.5), high + 1.5],
        }
    }
}
