//! One level of detail of a tree, and the bend that it gives each joint of the full skeleton.

use std::sync::Arc;

use glam::Vec3;

use super::segment::{Tracked, streamlined};
use super::{Placed, Sway};
use crate::Problem;
use crate::field::Sampler;
use crate::lanes::V3;
use crate::tree::TreeDef;
use crate::world::Tick;

/// Seconds that a lumped twig takes to answer the wind.
const TWIG_LAG: f32 = 0.15;

/// How a joint of the full skeleton follows a coarse tree.
#[derive(Clone, Copy)]
enum Link {
    /// It takes a share of the bend of the coarse joint that it was merged into.
    Merged { point: u32, share: f32 },
    /// A twig is so quick that it is always about where the wind at its carrier would hold it.
    Lumped {
        point: u32,
        /// Its compliance times the levers of the drag on its wood and on its leaves.
        bare: Vec3,
        leaf: Vec3,
        /// The turn of the whole twig at unit pressure.
        whole_turn: f32,
        /// The length of the whole twig.
        reach: f32,
    },
}

#[derive(Clone)]
pub(super) struct Tier {
    pub sway: Sway,
    /// One for each point, unless the full skeleton is simulated.
    links: Option<Arc<[Link]>>,
    /// The wind that the twigs of each slot have answered so far.
    felt: V3<Vec<f32>>,
}

impl Tier {
    /// Simulates `tree` in about `segments` segments, or whole.
    pub fn new(tree: Placed, segments: Option<usize>, def: &TreeDef) -> Result<Self, Problem> {
        let Some(segments) = segments else {
            return Ok(Self { sway: Sway::new(&[tree], def)?, links: None, felt: V3::zeros(0) });
        };
        let (beams, burdens) = (&tree.timber.0, tree.timber.burdens());
        let coarse = tree.timber.coarsened(segments);
        let lumped = || (1..beams.len()).filter(|&index| coarse.carriers[index].share.is_none());
        let turn = |index: usize| beams[index].compliance * burdens[index].moment();
        let [mut behind, mut ahead, mut reach] = [(); 3].map(|()| vec![0.0_f32; beams.len()]);
        for index in lumped() {
            let parent = beams[index].parent as usize;
            behind[index] = behind[parent] + turn(index);
            reach[index] = reach[parent].max(burdens[index].reach);
        }
        for index in lumped().rev() {
            let parent = beams[index].parent as usize;
            ahead[parent] = ahead[parent].max(ahead[index] + turn(index));
        }
        let links =
            coarse.carriers.iter().enumerate().map(|(index, carrier)| match carrier.share {
                Some(share) => Link::Merged { point: carrier.point, share },
                None => Link::Lumped {
                    point: carrier.point,
                    bare: burdens[index].bare_lever * beams[index].compliance,
                    leaf: burdens[index].leaf_lever * beams[index].compliance,
                    whole_turn: behind[index] + ahead[index],
                    reach: reach[index],
                },
            });
        let sway = Sway::new(&[Placed { timber: &coarse.timber, ..tree }], def)?;
        Ok(Self { felt: V3::zeros(sway.wood.layout.slots), sway, links: Some(links.collect()) })
    }

    pub fn step(&mut self, tick: &Tick, wind: Option<&Sampler>) {
        self.sway.step(tick, wind);
        self.feel(tick.dt / (tick.dt + TWIG_LAG));
    }

    /// Brings what the twigs feel `share` of the way to the wind.
    fn feel(&mut self, share: f32) {
        let (felt, wind) = (&mut self.felt, &self.sway.state.wind);
        for (felt, wind) in [(&mut felt.x, &wind.x), (&mut felt.y, &wind.y), (&mut felt.z, &wind.z)]
        {
            // Rounding to a speed too small to matter keeps a dying wind from going subnormal.
            let blend = |felt: f32, wind: f32| felt * (1.0 - share) + wind * share + 1e-6 - 1e-6;
            felt.iter_mut().zip(wind).for_each(|(felt, &wind)| *felt = blend(*felt, wind));
        }
    }

    pub fn is_full(&self) -> bool {
        self.links.is_none()
    }

    fn link(&self, point: usize) -> Link {
        let itself = Link::Merged { point: point as u32, share: 1.0 };
        self.links.as_ref().map_or(itself, |links| links[point])
    }

    /// The wind that a point of the full skeleton feels.
    pub fn wind(&self, point: usize) -> Vec3 {
        let (Link::Merged { point, .. } | Link::Lumped { point, .. }) = self.link(point);
        // Wood that is lumped into the ground borrows the first segment's.
        self.sway.wind(point.max(1) as usize)
    }

    /// The bend of the joint at the start of a segment of the full skeleton.
    pub fn bend(&self, point: usize) -> Tracked<f32> {
        match self.link(point) {
            Link::Merged { point, share } => {
                let Tracked { now, guess } = self.sway.bend(point as usize);
                Tracked { now: now * share, guess: guess * share }
            }
            Link::Lumped { point: carrier, bare, leaf, whole_turn, reach } => {
                let end = self.sway.end(carrier as usize);
                let flow = self.felt.get(self.sway.slot(carrier.max(1) as usize));
                let flow = Vec3::from(end.rotation.inverse().apply(flow));
                let speed = flow.length();
                let kept = streamlined(speed);
                // As the twig turns into the wind it loses its lever, and so never turns past it.
                // Nor can it outrun the air that has only just reached it.
                let turn = whole_turn * speed * 2.0 * kept;
                let limits = Vec3::new(1.0, turn * speed, turn * reach / (2.0 * TWIG_LAG));
                let eased = speed / limits.min(Vec3::splat(1e18)).length();
                let now = ((bare + leaf * kept).cross(flow) * eased).into();
                Tracked { now, guess: now }
            }
        }
    }

    /// Takes up the pose and the motion of `other`, a tier of the same `points`, as nearly as it can.
    pub fn follow(&mut self, other: &Self, points: usize, dt: f32) {
        self.sway.straighten();
        for full in 1..points {
            if let Link::Merged { point, .. } = self.link(full) {
                self.sway.add_bend(point as usize, other.bend(full), other.wind(full));
            }
        }
        self.sway.settle(dt);
        self.feel(1.0);
    }
}
