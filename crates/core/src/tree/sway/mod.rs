//! Sways a skeleton in the wind, in time linear in its segments.

mod layout;
mod segment;

use std::f32::consts::PI;
use std::sync::Arc;

use fearless_simd::Simd;
use glam::{Quat, Vec3};

pub(crate) use segment::wgsl;

use super::{Skeleton, TreeDef};
use crate::Problem;
use crate::field::Sampler;
use crate::frame::Joint;
use crate::hash::StateHash;
use crate::lanes::Rotation;
use crate::lanes::{ROW, Table, V3, Wide, dispatch, splat_all, width};
use crate::scratch::Scratch;
use crate::world::Tick;
use layout::{Bundle, Layout};
use segment::{End, Load, Motion, Response, Rod, Step};

/// Kilograms a cubic metre.
const AIR_DENSITY: f32 = 1.2;
/// Of a leaf's area: it is seldom face on to the wind, and is sheltered by the leaves round it.
const LEAF_DRAG_COEFFICIENT: f32 = 0.3;
/// Kilograms a square metre.
const LEAF_MASS: f32 = 0.12;
/// Wood at a rigidity of 0 keeps this share of its stiffness, which only keeps its joints from winding up.
const LIMPEST: f32 = 1e-7;

#[derive(Clone)]
pub(super) struct Sway {
    wood: Arc<Wood>,
    state: State,
    work: Scratch<Work>,
}

/// All that never changes.
struct Wood {
    layout: Layout,
    rods: Table<Rod<f32>>,
    damping: f32,
    rigid: bool,
}

#[derive(Clone)]
struct State {
    motions: Table<Motion<f32>>,
    ends: Table<End<f32>>,
    /// The wind at each segment in the last step.
    wind: V3<Vec<f32>>,
}

#[derive(Default)]
struct Work {
    middles: V3<Vec<f32>>,
    /// What the side branches at each segment's end put on it. A step leaves it all zero.
    loads: Table<Load<f32>>,
    responses: Table<Response<f32>>,
    /// One row: the ends that a bundle's chains grow from.
    parents: Table<End<f32>>,
}

fn at_rest() -> End<f32> {
    End { rotation: Rotation { scalar: 1.0, ..Rotation::default() }, ..End::default() }
}

impl Sway {
    pub fn new(skeleton: &Skeleton, def: &TreeDef) -> Result<Self, Problem> {
        let (layout, points) = (Layout::new(skeleton)?, skeleton.points());
        let odds = def.rigidity / (1.0 - def.rigidity).max(1e-4);
        let modulus = f64::from(def.wood.modulus * (odds * odds).max(LIMPEST));
        // Limp wood would coil and whip like a heavy chain. To stream like a ribbon, it grows lighter and
        // feels the air along its length too.
        let slack = (1.0 - 2.0 * def.rigidity).max(0.0);
        let limpness = slack * slack * slack * slack;
        let span =
            |point: usize| points[point].position - points[points[point].parent as usize].position;
        // Each joint stands for half of its own segment and half of its parent. The ground is rigid.
        let half_compliance = |point: usize| {
            let area_moment =
                std::f64::consts::FRAC_PI_4 * libm::pow(points[point].radius.into(), 4.0);
            if point == 0 {
                0.0
            } else {
                f64::from(span(point).length()) / (2.0 * modulus * area_moment)
            }
        };
        let mut rods = Table::new(layout.slots);
        for ((index, point), &slot) in (1..).zip(&points[1..]).zip(&layout.slot_of_segment) {
            let (length, radius) = (span(index).length(), point.radius);
            let mass = (def.wood.density * PI * radius * radius * length
                + LEAF_MASS * point.leaf_area)
                * (1.0 - 0.97 * limpness);
            let rod = Rod {
                span: span(index).into(),
                middle: (def.at + point.position - span(index) / 2.0).into(),
                length,
                per_length_squared: 1.0 / (length * length),
                mass,
                inertia: mass * (3.0 * radius * radius + length * length) / 12.0,
                stiffness: (1.0 / (half_compliance(index) + half_compliance(point.parent as usize)))
                    .min(1e24) as f32,
                wood_drag: AIR_DENSITY * radius * length,
                leaf_drag: AIR_DENSITY
                    * (0.5 * LEAF_DRAG_COEFFICIENT * point.leaf_area + limpness * radius * length),
            };
            rods.set(slot as usize, &rod);
        }
        let state = State {
            motions: Table::from_fn(layout.slots, |slot| Motion {
                span: rods.get(slot).span,
                ..Motion::default()
            }),
            ends: Table::from_fn(layout.slots, |_| at_rest()),
            wind: V3::zeros(layout.slots),
        };
        let wood = Wood { layout, rods, damping: def.wood.damping, rigid: def.rigidity == 1.0 };
        Ok(Self { wood: Arc::new(wood), state, work: Scratch::default() })
    }

    /// Carries on from how `former`, of the same skeleton, is bent.
    pub fn resume(&mut self, former: &Self) {
        if !self.wood.rigid {
            self.state.clone_from(&former.state);
        }
    }

    pub fn step(&mut self, tick: &Tick, wind: Option<&Sampler>) {
        let (wood, state, work) = (&*self.wood, &mut self.state, &mut *self.work);
        let slots = wood.layout.slots;
        if work.loads.slots() != slots {
            let (loads, responses, parents) =
                (Table::new(slots), Table::new(slots), Table::new(ROW));
            *work = Work { middles: V3::zeros(slots), loads, responses, parents };
        }
        match wind {
            Some(wind) => {
                dispatch!(tick.simd, simd => wood.find_middles(simd, state, work));
                wind.sample_axes(work.middles.slices(), state.wind.slices_mut());
            }
            None => [&mut state.wind.x, &mut state.wind.y, &mut state.wind.z]
                .into_iter()
                .for_each(|axis| axis.fill(0.0)),
        }
        if !wood.rigid {
            let step = Step { dt: tick.dt * (2.0 / 3.0), damping: wood.damping };
            dispatch!(tick.simd, simd => wood.gather(simd, &step, state, work));
            dispatch!(tick.simd, simd => wood.spread(simd, &step, state, work));
        }
    }

    /// The joint of the skeleton's point number `point`, which rests at `rest`.
    pub fn joint(&self, point: usize, rest: Vec3) -> Joint {
        let Some(segment) = point.checked_sub(1) else {
            return Joint { position: rest, ..Joint::default() };
        };
        let slot = self.wood.layout.slot_of_segment[segment] as usize;
        let End { rotation: Rotation { vector, scalar }, displacement, .. } =
            self.state.ends.get(slot);
        Joint {
            position: rest + Vec3::from(displacement),
            rotation: Quat::from_xyzw(vector.x, vector.y, vector.z, scalar),
            wind: self.state.wind.get(slot).length(),
        }
    }

    pub fn hash(&self, hash: &mut StateHash) {
        // Padding is left out: narrow vectors skip more of it than wide ones.
        for slot in self.wood.layout.slot_of_segment.iter().map(|&slot| slot as usize) {
            hash.reals(self.state.motions.numbers(slot).chain(self.state.ends.numbers(slot)));
        }
    }
}

impl Bundle {
    /// The slots, from the chains' starts to their tips, of the vector whose first lane is `lane`.
    #[inline(always)]
    fn slots(&self, lane: usize) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.lengths[lane] as usize).map(move |row| self.first_slot + row * ROW + lane)
    }
}

impl Wood {
    #[inline(always)]
    fn find_middles<S: Simd>(&self, simd: S, state: &State, work: &mut Work) {
        for slot in (0..self.layout.slots).step_by(width::<S>()) {
            let rod: Rod<Wide<S>> = self.rods.load(simd, slot);
            rod.middle(&state.motions.load(simd, slot), &state.ends.load(simd, slot))
                .store(&mut work.middles, slot);
        }
    }

    /// From the tips to the root.
    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, step: &Step<f32>, state: &State, work: &mut Work) {
        let (step, nothing): (Step<Wide<S>>, Load<Wide<S>>) =
            splat_all(simd, &(*step, Load::default()));
        for bundle in self.layout.bundles.iter().rev() {
            for lane in (0..ROW).step_by(width::<S>()) {
                let mut carried = nothing;
                for slot in bundle.slots(lane).rev() {
                    let (rod, end): (Rod<Wide<S>>, End<Wide<S>>) =
                        (self.rods.load(simd, slot), state.ends.load(simd, slot));
                    let own = (
                        state.motions.load(simd, slot),
                        end.rotation,
                        V3::load(simd, &state.wind, slot),
                    );
                    let (felt, response) =
                        rod.gather(&step, &own, &carried.plus(&work.loads.load(simd, slot)));
                    work.responses.store(simd, slot, &response);
                    work.loads.store(simd, slot, &nothing);
                    carried = felt;
                }
                // The first row's own loads are spent, so it can hold the chains' until they are handed on.
                work.loads.store(simd, bundle.first_slot + lane, &carried);
            }
            for (lane, parent) in bundle.parents.iter().enumerate() {
                let Some(parent) = parent.map(|slot| slot as usize) else { continue };
                work.loads.set(
                    parent,
                    &work.loads.get(parent).plus(&work.loads.get(bundle.first_slot + lane)),
                );
            }
            for lane in (0..ROW).step_by(width::<S>()) {
                work.loads.store(simd, bundle.first_slot + lane, &nothing);
            }
        }
    }

    /// From the root to the tips.
    #[inline(always)]
    fn spread<S: Simd>(&self, simd: S, step: &Step<f32>, state: &mut State, work: &mut Work) {
        let step: Step<Wide<S>> = splat_all(simd, step);
        for bundle in &self.layout.bundles {
            for (lane, parent) in bundle.parents.iter().enumerate() {
                work.parents
                    .set(lane, &parent.map_or(at_rest(), |slot| state.ends.get(slot as usize)));
            }
            for lane in (0..ROW).step_by(width::<S>()) {
                let mut parent: End<Wide<S>> = work.parents.load(simd, lane);
                for slot in bundle.slots(lane) {
                    let rod: Rod<Wide<S>> = self.rods.load(simd, slot);
                    let own = (
                        state.motions.load(simd, slot),
                        state.ends.load(simd, slot),
                        work.responses.load(simd, slot),
                    );
                    let (motion, end) = rod.spread(&step, &own, &parent);
                    state.motions.store(simd, slot, &motion);
                    state.ends.store(simd, slot, &end);
                    parent = end;
                }
            }
        }
    }
}
