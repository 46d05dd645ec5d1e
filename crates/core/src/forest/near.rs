//! A finer simulation of the trees nearest the focus.
//!
//! It runs beside the coarse one, which never stops, and takes its place in the picture little by little.

use glam::Vec3;
use rayon::prelude::*;

use super::individual::{joints, placed};
use super::{ForestDef, Planting};
use crate::Problem;
use crate::field::Sampler;
use crate::frame::Closeup;
use crate::hash::StateHash;
use crate::lanes::Real;
use crate::scratch::Scratch;
use crate::tree::{Sway, TreeDef};
use crate::world::Tick;

/// Seconds from one simulation to the other. The finer starts at rest, and needs about this long to settle.
const FADE: f32 = 3.0;

/// Room to simulate one copy of one individual.
#[derive(Clone)]
struct Slot {
    model: u32,
    stand: Option<u32>,
    share: f32,
    sway: Sway,
}

#[derive(Clone)]
pub(super) struct Near {
    count: usize,
    slots: Vec<Slot>,
    /// Each tree's squared distance from the focus, as bits, and its number.
    ranking: Scratch<Vec<(u32, u32)>>,
}

impl Near {
    /// Slots for each individual: more than its share, since a species may have a place to itself.
    pub fn slots_each(def: &ForestDef) -> usize {
        (2 * def.near_trees).div_ceil(def.individuals) as usize
    }

    pub fn new(planting: &Planting, def: &ForestDef, wood: &TreeDef) -> Result<Self, Problem> {
        let mut slots = Vec::new();
        for (model, individual) in (0..).zip(&planting.individuals) {
            let copies = planting.stands.iter().filter(|stand| stand.model == model);
            for stand in copies.take(Self::slots_each(def)) {
                let sway = Sway::new(&[placed(&individual.near, stand)], wood)?;
                slots.push(Slot { model, stand: None, share: 0.0, sway });
            }
        }
        let count = planting.stands.len().min(def.near_trees as usize);
        Ok(Self { count, slots, ranking: Scratch::default() })
    }

    /// Carries on from `former`, of the same planting, if it has the same slots.
    pub fn resume(&mut self, former: &Self, planting: &Planting) {
        if self.slots.iter().map(|slot| slot.model).eq(former.slots.iter().map(|slot| slot.model)) {
            for (slot, former) in self.slots.iter_mut().zip(&former.slots) {
                former.stand.inspect(|&stand| slot.take(stand, planting));
                slot.sway.resume(&former.sway);
                slot.share = former.share;
            }
        }
    }

    pub fn step(&mut self, tick: &Tick, wind: Option<&Sampler>, planting: &Planting, focus: Vec3) {
        if self.count == 0 {
            return;
        }
        let rank = |stand: u32| {
            (planting.stands[stand as usize].origin.distance_squared(focus).to_bits(), stand)
        };
        self.ranking.clear();
        self.ranking.extend((0..planting.stands.len() as u32).map(rank));
        let farthest = *self.ranking.select_nth_unstable(self.count - 1).1;
        let nearest = &mut self.ranking[..self.count];
        nearest.sort_unstable();
        for &(_, stand) in &*nearest {
            if self.slots.iter().all(|slot| slot.stand != Some(stand)) {
                let model = planting.stands[stand as usize].model;
                let mut free = self.slots.iter_mut().filter(|slot| slot.stand.is_none());
                if let Some(slot) = free.find(|slot| slot.model == model) {
                    slot.take(stand, planting);
                }
            }
        }
        self.slots.par_iter_mut().for_each(|slot| {
            slot.sway.reserve();
            let Some(stand) = slot.stand else { return };
            slot.sway.step(tick, wind);
            let change = if rank(stand) <= farthest { tick.dt } else { -tick.dt } / FADE;
            slot.share = (slot.share + change).clamp(0.0, 1.0);
            slot.stand = (slot.share > 0.0).then_some(stand);
        });
    }

    fn busy(&self) -> impl Iterator<Item = (u32, &Slot)> {
        self.slots.iter().filter_map(|slot| Some((slot.stand?, slot)))
    }

    pub fn hash(&self, hash: &mut StateHash) {
        for (stand, slot) in self.busy() {
            hash.word(stand.into());
            hash.reals([slot.share]);
            slot.sway.hash(hash);
        }
    }

    pub fn closeups(&self, planting: &Planting) -> Vec<Closeup> {
        let closeup = |(stand, slot): (u32, &Slot)| {
            let timber = &planting.individuals[slot.model as usize].near;
            let pose = joints(&slot.sway, 0, timber, &planting.stands[stand as usize]).collect();
            Closeup { stand, share: slot.share.smoothstep(), pose }
        };
        let mut closeups: Vec<Closeup> = self.busy().map(closeup).collect();
        closeups.sort_by_key(|closeup| closeup.stand);
        closeups
    }
}

impl Slot {
    fn take(&mut self, stand: u32, planting: &Planting) {
        let timber = &planting.individuals[self.model as usize].near;
        self.sway.replant(placed(timber, &planting.stands[stand as usize]));
        self.stand = Some(stand);
    }
}
