//! A hive's bees for another device to step. The hive itself stays here.

use super::Hive;
use super::flight::{Bee, Chaser, Flight, Hunt, Pursuit};
use super::view::{Glance, Look};
use crate::lanes::{Pack, Recorded, record_with};
use crate::offload::{Motion, Offload, Shader};
use crate::world::Tick;

/// Every bee is given a chaser's numbers. Those of one that never chases are zero, and change nothing.
type Traits<F> = (Bee<F>, Chaser<F>, [F; 3]);
type State<F> = (Flight<F>, Pursuit<F>);
type Uniforms<F> = (Glance<F>, Hunt<F>);

impl Hive {
    pub fn write_uniforms(&self, tick: &Tick, uniforms: &mut Vec<f32>) {
        (self.glance(tick), self.state.hunt).write(uniforms);
    }

    pub fn offload(&self, tick: &Tick) -> Offload {
        let (born, [mut uniforms, mut traits, mut state]) =
            (&*self.born, [const { Vec::new() }; 3]);
        self.write_uniforms(tick, &mut uniforms);
        for id in 0..self.count() {
            let chase = (id < born.chasers.slots())
                .then(|| (born.chasers.get(id), self.state.pursuits.get(id)));
            let (chaser, pursuit) = chase.unwrap_or_default();
            (born.bees.get(id), chaser, born.part_radii[id]).write(&mut traits);
            (self.state.flights.get(id), pursuit).write(&mut state);
        }
        Offload {
            count: self.count(),
            shader: Shader { wgsl: wgsl(), uniforms, tables: Vec::new() },
            motion: Motion::Alone { traits },
            state: vec![state],
            look_width: Look::<f32>::LEN,
        }
    }

    pub fn load(&mut self, state: &[f32]) {
        for (id, numbers) in state.chunks_exact(State::<f32>::LEN).enumerate() {
            let (flight, pursuit): State<f32> = Pack::read(&mut numbers.iter());
            self.state.flights.set(id, &flight);
            if id < self.state.pursuits.slots() {
                self.state.pursuits.set(id, &pursuit);
            }
        }
    }
}

fn wgsl() -> String {
    let advance = record_with("advance", |arguments| {
        let ((bee, chaser, _), (flight, pursuit)): (Traits<_>, State<_>) =
            (arguments.take(), arguments.take());
        let (Glance { swarm, .. }, hunt): Uniforms<_> = Recorded::uniforms(0);
        bee.chase(&swarm, &(hunt, chaser), &(bee.fly(&swarm, &flight), pursuit))
    });
    let look = record_with("look", |arguments| {
        let ((bee, _, part_radii), (flight, _)): (Traits<_>, State<_>) =
            (arguments.take(), arguments.take());
        Recorded::uniforms::<Glance<_>>(0).look(&bee, part_radii, &flight)
    });
    advance + &look
}
