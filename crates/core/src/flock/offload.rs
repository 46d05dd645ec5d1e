//! A flock for another device to step.

use super::Flock;
use super::rule::{Boid, Flow, Neighbour, Rule, Sums};
use super::view::Glance;
use crate::field::Sampler;
use crate::lanes::{Pack, Real, Recorded, V3, record_with};
use crate::offload::{Motion, Offload, Shader};
use crate::world::Tick;

/// The uniforms that come before those of the flock's fields.
type Own<F> = (Rule<F>, Glance<F>);

impl Flock {
    pub fn write_uniforms(&self, tick: &Tick, fields: &[Option<Sampler>], uniforms: &mut Vec<f32>) {
        (Rule::new(&self.def, tick.time, tick.dt), self.glance(tick)).write(uniforms);
        fields.iter().flatten().for_each(|field| uniforms.extend(field.uniforms()));
    }

    pub fn offload(&self, tick: &Tick, fields: &[Option<Sampler>]) -> Offload {
        let mut uniforms = Vec::new();
        self.write_uniforms(tick, fields, &mut uniforms);
        let tables = fields.iter().flatten().flat_map(Sampler::tables).collect();
        let records = |axes: &V3<Vec<f32>>| {
            let record = |(place, &id): (usize, &u32)| {
                glam::Vec3::from(axes.get(place)).extend(id as f32).to_array()
            };
            self.state.ids.iter().enumerate().flat_map(record).collect()
        };
        Offload {
            count: self.count(),
            shader: Shader { wgsl: self.wgsl(fields), uniforms, tables },
            motion: Motion::Flocking {
                radius: self.def.radius,
                size: self.def.bounds.as_ref().map(|bounds| bounds.size),
            },
            state: [&self.state.position, &self.state.velocity, &self.state.former_velocity]
                .map(records)
                .into(),
            look_width: <(Boid<f32>, [f32; 2])>::LEN,
        }
    }

    pub fn load(&mut self, arrays: &[Vec<f32>]) {
        let state = &mut self.state;
        state
            .ids
            .iter_mut()
            .zip(arrays[0].as_chunks::<4>().0)
            .for_each(|(id, record)| *id = record[3] as u32);
        for (axes, array) in [&mut state.position, &mut state.velocity, &mut state.former_velocity]
            .into_iter()
            .zip(arrays)
        {
            array
                .as_chunks()
                .0
                .iter()
                .enumerate()
                .for_each(|(place, &[x, y, z, _])| axes.set(place, V3 { x, y, z }));
        }
    }

    fn wgsl(&self, fields: &[Option<Sampler>]) -> String {
        let own = || Recorded::uniforms::<Own<Recorded>>(0);
        let meet = record_with("flock_meet", |arguments| {
            let (boid, heading, other, sums): (Boid<_>, _, Boid<_>, _) =
                (arguments.take(), arguments.take(), arguments.take(), arguments.take());
            let (rule, _) = own();
            let other = Neighbour { position: other.position, lure: rule.lure(other) };
            match self.def.sees_all_round() {
                true => rule.meet::<true>(boid.position, heading, other, sums),
                false => rule.meet::<false>(boid.position, heading, other, sums),
            }
        });
        let advance = record_with("flock_advance", |arguments| {
            let (boid, sums): (Boid<_>, _) = (arguments.take(), arguments.take());
            let mut next = [Own::<f32>::LEN, 0];
            let [steer, carry] = [0, 1].map(|field| match &fields[field] {
                Some(field) => field.record(boid.position, boid.velocity, &mut next),
                None => V3::all(boid.position.x.zero()),
            });
            own().0.advance(boid, sums, Flow { steer, carry })
        });
        let heading =
            record_with("flock_heading", |arguments| arguments.take::<Boid<_>>().heading());
        let look = record_with("look", |arguments| {
            own().1.look(arguments.take(), arguments.take(), arguments.take())
        });
        format!("alias Sums = array<f32, {}>;\n{heading}{meet}{advance}{look}", Sums::<f32>::LEN)
    }
}
