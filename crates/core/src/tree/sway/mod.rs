//! Sways trees in the wind, in time linear in its segments.

mod bends;
pub(crate) mod coarse;
mod detail;
mod layout;
mod replant;
mod rigidity;
mod segment;
mod tier;
mod timber;

use std::sync::Arc;

use fearless_simd::Simd;
use glam::{Quat, Vec3};

pub use detail::Detail;
pub(crate) use detail::Swaying;
pub use rigidity::Rigidity;
pub(crate) use segment::wgsl;
pub(crate) use timber::Timber;

use super::TreeDef;
use crate::field::Sampler;
use crate::frame::Joint;
use crate::hash::StateHash;
use crate::lanes::Rotation;
use crate::lanes::{ROW, Table, V3, Wide, dispatch, splat_all, width};
use crate::scratch::Scratch;
use crate::world::Tick;
use crate::{Problem, choice};
use layout::{Bundle, Layout};
use segment::{End, Load, Motion, Response, Rod, Step};

choice! {
    /// Which wind bends a segment.
    pub enum Loads {
        /// The wind on all that it carries.
        Carried = "carried",
        /// Only its own, as if all that it carries caught the same. It is cheaper.
        Local = "local",
    }
}

/// A tree, scaled and turned about its place.
#[derive(Clone, Copy)]
pub(crate) struct Placed<'a> {
    pub timber: &'a Timber,
    pub at: Vec3,
    pub turn: Quat,
    pub scale: f32,
}

/// The motion of one tree or many. Their segments are numbered from 1, one tree after another, so
/// those of a lone tree have the numbers of its points. Point 0 is the ground.
#[derive(Clone)]
pub(crate) struct Sway {
    wood: Arc<Wood>,
    state: State,
    work: Scratch<Work>,
}

/// All that never changes.
#[derive(Clone)]
struct Wood {
    layout: Layout,
    rods: Table<Rod<f32>>,
    damping: f32,
    loads: Loads,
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
    /// One row: what those chains put on them.
    chains: Table<Load<f32>>,
}

fn at_rest() -> End<f32> {
    End { rotation: Rotation { scalar: 1.0, ..Rotation::default() }, ..End::default() }
}

fn quat(Rotation { vector, scalar }: Rotation<f32>) -> Quat {
    Quat::from_xyzw(vector.x, vector.y, vector.z, scalar)
}

impl Placed<'_> {
    fn rods(self, loads: Loads) -> impl Iterator<Item = Rod<f32>> {
        let Self { timber, at, turn, scale } = self;
        let (area, volume) = (scale * scale, scale * scale * scale);
        let burdens = (loads == Loads::Local).then(|| timber.burdens());
        timber.0.iter().enumerate().skip(1).map(move |(index, beam)| {
            let span = turn * timber.span(index) * scale;
            let length = span.length().max(1e-7);
            let stiffness = volume / beam.compliance.max(1e-24);
            let burden = burdens.as_ref().map(|burdens| burdens[index]);
            let [wood_drag, leaf_drag, twig_drag] = match burden {
                Some(burden) => burden.as_one_rod(length / scale),
                None => [beam.wood_drag, beam.leaf_drag, beam.twig_drag],
            }
            .map(|drag| drag * area);
            Rod {
                span: span.into(),
                middle: (at + turn * beam.position * scale - span / 2.0).into(),
                length,
                per_length_squared: 1.0 / (length * length),
                mass: beam.mass * volume,
                inertia: area * burden.map_or(beam.inertia * volume, |b| b.slowness * stiffness),
                stiffness,
                wood_drag,
                leaf_drag,
                twig_drag,
                reach: burden.map_or(0.0, |burden| burden.reach * scale),
            }
        })
    }
}

impl Sway {
    /// Lays `trees` out together, so that their trunks fill the lanes. `def` gives their damping and loads.
    pub fn new(trees: &[Placed], def: &TreeDef) -> Result<Self, Problem> {
        let mut parents = vec![0];
        for tree in trees {
            let before = parents.len() as u32 - 1;
            let own = tree.timber.0[1..].iter().map(|beam| beam.parent);
            parents.extend(own.map(|parent| if parent == 0 { 0 } else { before + parent }));
        }
        let layout = Layout::new(&parents)?;
        let mut rods = Table::new(layout.slots);
        let all = trees.iter().flat_map(|tree| tree.rods(def.loads));
        all.zip(&layout.slot_of_segment).for_each(|(rod, &slot)| rods.set(slot as usize, &rod));
        let rigid = trees.iter().flat_map(|tree| &tree.timber.0).all(|beam| beam.compliance == 0.0);
        let state = State {
            motions: Table::from_fn(layout.slots, |slot| Motion {
                span: rods.get(slot).span,
                ..Motion::default()
            }),
            ends: Table::from_fn(layout.slots, |_| at_rest()),
            wind: V3::zeros(layout.slots),
        };
        let wood = Wood { layout, rods, damping: def.wood.damping, loads: def.loads, rigid };
        Ok(Self { wood: Arc::new(wood), state, work: Scratch::default() })
    }

    /// Carries on from how `former`, of the same skeleton, is bent.
    pub fn resume(&mut self, former: &Self) {
        if !self.wood.rigid {
            self.state.clone_from(&former.state);
        }
    }

    /// Makes room for a step, so that the step itself allocates nothing.
    pub fn reserve(&mut self) {
        let slots = self.wood.layout.slots;
        if self.work.middles.x.len() != slots {
            let carried = if self.wood.loads == Loads::Carried { slots } else { 0 };
            let (loads, responses, parents) =
                (Table::new(carried), Table::new(carried), Table::new(ROW));
            *self.work = Work {
                middles: V3::zeros(slots),
                loads,
                responses,
                parents,
                chains: Table::new(ROW),
            };
        }
    }

    pub fn step(&mut self, tick: &Tick, wind: Option<&Sampler>) {
        self.reserve();
        let (wood, state, work) = (&*self.wood, &mut self.state, &mut *self.work);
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
            if wood.loads == Loads::Local {
                dispatch!(tick.simd, simd => wood.spread::<_, true>(simd, &step, state, work));
            } else {
                dispatch!(tick.simd, simd => wood.gather(simd, &step, state, work));
                dispatch!(tick.simd, simd => wood.spread::<_, false>(simd, &step, state, work));
            }
        }
    }

    /// The joint of point number `point`, which rests at `rest`.
    pub fn joint(&self, point: usize, rest: Vec3) -> Joint {
        if point == 0 {
            return Joint { position: rest, ..Joint::default() };
        }
        let End { rotation, displacement, .. } = self.end(point);
        Joint {
            position: rest + Vec3::from(displacement),
            rotation: quat(rotation),
            wind: self.wind(point).length(),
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
                    if self.layout.forked[slot / ROW] {
                        carried = carried.plus(&work.loads.load(simd, slot));
                        work.loads.store(simd, slot, &nothing);
                    }
                    let (felt, response) = rod.gather(&step, &own, &carried);
                    work.responses.store(simd, slot, &response);
                    carried = felt;
                }
                work.chains.store(simd, lane, &carried);
            }
            for (lane, parent) in bundle.parents.iter().enumerate() {
                let Some(parent) = parent.map(|slot| slot as usize) else { continue };
                work.loads.set(parent, &work.loads.get(parent).plus(&work.chains.get(lane)));
            }
        }
    }

    /// From the root to the tips.
    #[inline(always)]
    fn spread<S: Simd, const LOCAL: bool>(
        &self,
        simd: S,
        step: &Step<f32>,
        state: &mut State,
        work: &mut Work,
    ) {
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
                    let (motion, end) =
                        (state.motions.load(simd, slot), state.ends.load(simd, slot));
                    let (motion, end) = if LOCAL {
                        let wind = V3::load(simd, &state.wind, slot);
                        rod.bend_alone(&step, &(motion, end, wind), &parent)
                    } else {
                        rod.spread(&step, &(motion, end, work.responses.load(simd, slot)), &parent)
                    };
                    state.motions.store(simd, slot, &motion);
                    state.ends.store(simd, slot, &end);
                    parent = end;
                }
            }
        }
    }
}
