//! One tree's motion at a level of detail that may change, seen as its full skeleton.
//!
//! Every level gives each joint of the full skeleton a bend, so segments keep their length and curves
//! stay smooth. A new level takes over the bends and their rates, and runs beside the old one while it fades in.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::tier::Tier;
use super::{Placed, Timber};
use crate::field::Sampler;
use crate::frame::Joint;
use crate::hash::StateHash;
use crate::lanes::{Rotation, V3};
use crate::tree::{Point, TreeDef};
use crate::world::Tick;
use crate::{Problem, choice};

choice! {
    /// How finely a tree is simulated.
    pub enum Detail {
        /// By its size as seen from the scene's `focus`.
        Auto = "auto",
        /// Every segment.
        Full = "full",
        /// About one segment in six.
        Medium = "medium",
        /// About one segment in 24.
        Coarse = "coarse",
    }
}

/// The shares of the picture's height below which a tree is medium, and coarse.
const SMALL: [f32; 2] = [0.3, 0.12];
/// A tree goes back to a finer level only when it is this much larger, so that it does not dither.
const MARGIN: f32 = 1.15;
/// Seconds over which one level fades into another.
const FADE: f32 = 0.75;
/// Fewer segments than this would save nothing.
const FEWEST: usize = 32;

#[derive(Clone)]
pub(crate) struct Swaying {
    /// The finest first.
    tiers: Vec<Tier>,
    current: usize,
    /// The level before the last change.
    former: usize,
    /// Falls from 1 at that change to 0.
    fading: f32,
    /// Of the last step, or 0 before the first.
    dt: f32,
    /// Each point's parent, and the way from there to it at rest.
    spans: Arc<[(u32, Vec3)]>,
}

impl Swaying {
    pub fn new(timber: &Timber, def: &TreeDef, detail: Detail) -> Result<Self, Problem> {
        let points = timber.0.len();
        // Stems that rise from the ground have no parent to be lumped into.
        let trunks = timber.0[1..].iter().filter(|beam| beam.parent == 0).count();
        let fewest = FEWEST.max(4 * trunks);
        let [medium, coarse] = [6, 24].map(|fewer| Some((points / fewer).max(fewest)));
        let sizes: &[_] = match detail {
            Detail::Auto if points > 4 * fewest => &[None, medium, coarse],
            Detail::Auto | Detail::Full => &[None],
            Detail::Medium => &[medium],
            Detail::Coarse => &[coarse],
        };
        let tree = Placed { timber, at: def.at, turn: Quat::IDENTITY, scale: 1.0 };
        let tiers = sizes.iter().map(|&segments| Tier::new(tree, segments, def));
        Ok(Self {
            tiers: tiers.collect::<Result<_, _>>()?,
            current: 0,
            former: 0,
            fading: 0.0,
            dt: 0.0,
            spans: (0..points).map(|index| (timber.0[index].parent, timber.span(index))).collect(),
        })
    }

    fn tier(&self) -> &Tier {
        &self.tiers[self.current]
    }

    /// Whether the simulated joints are just those that are seen.
    fn is_plain(&self) -> bool {
        self.tier().is_full() && self.fading == 0.0
    }

    /// Carries on from how `former`, of the same skeleton, is bent.
    pub fn resume(&mut self, former: &Self) {
        (self.current, self.dt) = (former.current.min(self.tiers.len() - 1), former.dt);
        let tier = &mut self.tiers[self.current];
        if tier.is_full() && former.is_plain() {
            tier.sway.resume(&former.tier().sway);
        } else if !tier.sway.wood.rigid && former.dt > 0.0 {
            tier.follow(former.tier(), self.spans.len(), former.dt);
        }
    }

    /// Takes a step at the level for a tree that fills `size` of the picture's height.
    pub fn step(&mut self, tick: &Tick, wind: Option<&Sampler>, size: f32) {
        self.tiers.iter_mut().for_each(|tier| tier.sway.reserve());
        let level = |size: f32| {
            SMALL.iter().filter(|&&small| size < small).count().min(self.tiers.len() - 1)
        };
        let wanted = self.current.clamp(level(size), level(size / MARGIN));
        if self.fading == 0.0
            && let Ok([former, next]) = self.tiers.get_disjoint_mut([self.current, wanted])
        {
            next.follow(former, self.spans.len(), tick.dt);
            (self.former, self.current) = (self.current, wanted);
            self.fading = if self.dt > 0.0 { 1.0 } else { 0.0 };
        }
        (self.fading, self.dt) = ((self.fading - tick.dt / FADE).max(0.0), tick.dt);
        self.tiers[self.current].step(tick, wind);
        if self.fading > 0.0 {
            self.tiers[self.former].step(tick, wind);
        }
    }

    /// The bend that is seen at the start of the segment that ends at `point`.
    fn bend(&self, point: usize) -> V3<f32> {
        let (bend, t) = (self.tier().bend(point).now, self.fading);
        match t > 0.0 {
            true => {
                bend + (self.tiers[self.former].bend(point).now - bend) * (t * t * (3.0 - 2.0 * t))
            }
            false => bend,
        }
    }

    /// The joint of point number `point`, in a tree that stands at `at`.
    pub fn joint(&self, point: usize, points: &[Point], at: Vec3) -> Joint {
        let rest = at + points[point].position;
        if self.is_plain() || point == 0 {
            return self.tier().sway.joint(point, rest);
        }
        let (mut rotation, mut offset) = (Rotation::from_bend(V3::default()), V3::default());
        let mut next = point;
        while next > 0 {
            let (turn, (parent, span)) = (Rotation::from_bend(self.bend(next)), self.spans[next]);
            (rotation, offset) = (turn * rotation, turn.apply(offset + V3::from(span)));
            next = parent as usize;
        }
        Joint {
            position: at + points[0].position + Vec3::from(offset),
            rotation: super::quat(rotation),
            wind: self.tier().wind(point).length(),
        }
    }

    /// Every joint of a tree that stands at `at`.
    pub fn pose(&self, points: &[Point], at: Vec3) -> Vec<Joint> {
        if self.is_plain() {
            return (0..points.len()).map(|point| self.joint(point, points, at)).collect();
        }
        // Each end's turn and displacement.
        let mut ends = vec![(Rotation::from_bend(V3::default()), Vec3::ZERO); points.len()];
        let mut pose = Vec::with_capacity(points.len());
        pose.push(self.joint(0, points, at));
        for (point, &(parent, span)) in self.spans.iter().enumerate().skip(1) {
            let (rotation, moved) = ends[parent as usize];
            let rotation = rotation * Rotation::from_bend(self.bend(point));
            ends[point] = (rotation, moved + Vec3::from(rotation.shift(span.into())));
            pose.push(Joint {
                position: at + points[point].position + ends[point].1,
                rotation: super::quat(rotation),
                wind: self.tier().wind(point).length(),
            });
        }
        pose
    }

    pub fn hash(&self, hash: &mut StateHash) {
        self.tier().sway.hash(hash);
        if self.fading > 0.0 {
            self.tiers[self.former].sway.hash(hash);
        }
    }
}
