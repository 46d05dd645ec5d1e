//! The operation that reads a route or a corridor, and keeps it up to date with its map.

use std::sync::{Arc, OnceLock};

use glam::{Vec2, Vec3};

use super::Shape;
use super::compile::{Builder, Term};
use super::kernel::{Block, Kernel, Moment, OPERANDS, Wiring};
use crate::lanes::{Bits, Pack, Real, Recorded, V3, flatten, lane_struct};
use crate::nav::{
    Breadth, Corridor, Footprint, Layout, Metric, Place, Plan, Route, Sampling, Seen, Traveller,
    mean_cost,
};
use crate::param::Within;
use crate::{Curve, Problem};

/// What a field asks of a map.
pub(super) struct Question {
    pub map: String,
    pub goals: Vec<Shape>,
    pub flees: bool,
    pub traveller: Traveller,
    pub metric: Metric,
    pub sampling: Sampling,
    pub speed: Curve,
    pub answer: Answer,
}

#[derive(Clone, Copy)]
pub(super) enum Answer {
    Route,
    Cost,
    Corridor(Breadth),
}

#[derive(Clone)]
enum Guide {
    Route(Arc<Route>),
    Corridor(Arc<Corridor>),
}

struct Guiding {
    question: Arc<Question>,
    /// Fields are set before things are added, so there is none until the map is there.
    guide: Option<Guide>,
    /// A vector for each cell, made only if a device asks.
    table: OnceLock<Vec<[f32; 4]>>,
}

lane_struct! {
    struct Uniforms<F> {
        corner: [F; 2],
        cell: F,
        size: [F; 2],
        speed: F,
    }
}

impl Question {
    pub fn compile(self, builder: &mut Builder, point: Term) -> Result<Term, Problem> {
        builder.check_map(&self.map).within("map")?;
        let scalar = matches!(self.answer, Answer::Cost);
        let kernel = Guiding { question: Arc::new(self), guide: None, table: OnceLock::new() };
        Ok(Term { scalar, ..builder.vector(kernel, &[point]) })
    }

    fn goals(&self, now: &Moment) -> impl Iterator<Item = Footprint> {
        self.goals.iter().map(|goal| Footprint::of(goal, now))
    }

    /// Whether no goal has moved by as much as half a cell since `guide` was made.
    fn has_goals_of(&self, guide: &Guide, now: &Moment) -> bool {
        let (plan, seen) = guide.basis();
        let slack = seen.layout().cell / 2.0;
        self.goals(now).zip(&plan.goals).all(|(goal, former)| goal.shift_from(former) < slack)
    }
}

impl Guide {
    /// What it was made for, and from.
    fn basis(&self) -> (&Plan, &Seen) {
        match self {
            Self::Route(route) => (route.plan(), route.seen()),
            Self::Corridor(corridor) => (&corridor.plan, &corridor.seen),
        }
    }
}

impl Guiding {
    fn layout(&self) -> Layout {
        self.guide.as_ref().map_or_else(Layout::default, |guide| *guide.basis().1.layout())
    }

    fn value(&self, point: Vec2, speed: f32) -> Vec3 {
        let Question { answer, sampling, .. } = *self.question;
        let direction = match (&self.guide, answer) {
            (Some(Guide::Route(route)), Answer::Cost) => {
                return Vec3::splat(
                    Some(route.cost(point)).filter(|c| c.is_finite()).unwrap_or(-1.0),
                );
            }
            (Some(Guide::Route(route)), _) => route.direction_by(point, sampling),
            (Some(Guide::Corridor(corridor)), _) => corridor.direction(point, sampling),
            (None, _) => Vec2::ZERO,
        };
        Vec3::new(direction.x, 0.0, direction.y) * speed
    }
}

impl Kernel for Guiding {
    fn uniform_count(&self) -> usize {
        Uniforms::<f32>::LEN
    }

    fn write_uniforms(&self, now: &Moment, uniforms: &mut [f32]) {
        let (Layout { corner, cell, size }, speed) =
            (self.layout(), self.question.speed.at(now.time));
        let size = size.map(|side| side as f32);
        flatten(&Uniforms { corner: corner.into(), cell, size, speed }, uniforms);
    }

    fn copy_if_behind(&self, now: &Moment) -> Option<Box<dyn Kernel>> {
        let floor = now.things.floor(&self.question.map).ok()?;
        let is_current =
            |guide: &Guide| floor.is_as(guide.basis().1) && self.question.has_goals_of(guide, now);
        (!self.guide.as_ref().is_some_and(is_current)).then(|| {
            let (question, guide) = (self.question.clone(), self.guide.clone());
            Box::new(Self { question, guide, table: OnceLock::new() }) as _
        })
    }

    fn catch_up(&mut self, now: &Moment) {
        let question = &*self.question;
        let Ok(floor) = now.things.floor(&question.map) else { return };
        let plan = || Plan {
            goals: question.goals(now).collect(),
            flees: question.flees,
            traveller: question.traveller.clone(),
            metric: question.metric,
        };
        let former = self.guide.take().filter(|guide| question.has_goals_of(guide, now));
        self.guide = Some(match (former, question.answer) {
            (Some(Guide::Route(mut route)), _) => {
                Arc::make_mut(&mut route).catch_up(floor);
                Guide::Route(route)
            }
            (_, Answer::Corridor(breadth)) => {
                Guide::Corridor(Corridor::new(floor, plan(), breadth).into())
            }
            _ => Guide::Route(Route::new(floor, plan()).into()),
        });
    }

    fn table_may_change(&self, now: &Moment) -> bool {
        let is_fixed = now.things.floor(&self.question.map).is_ok_and(|floor| floor.is_fixed());
        !(is_fixed && self.guide.is_some() && self.question.goals.iter().all(Shape::is_fixed))
    }

    fn run(&self, block: &mut Block, wiring: &Wiring) {
        let speed =
            Uniforms::<f32>::read(&mut block.uniforms[wiring.uniforms.clone()].iter()).speed;
        for at in 0..block.len {
            let point = block.registers[wiring.operands[0]].get(at);
            let value = self.value(Vec2::new(point.x, point.z), speed);
            block.registers[wiring.result].set(at, value.into());
        }
    }

    fn record(
        &self,
        [point, ..]: [V3<Recorded>; OPERANDS],
        first_uniform: usize,
        first_vector: usize,
    ) -> V3<Recorded> {
        if self.guide.is_none() {
            return V3::all(point.x.zero());
        }
        let Uniforms::<Recorded> { corner, cell, size, speed } = Recorded::uniforms(first_uniform);
        let place = Place::new([(point.x - corner[0]) / cell, (point.z - corner[1]) / cell], size);
        let width = self.layout().size[0] as u32;
        let vectors = place
            .corners()
            .map(|[x, y]| Recorded::look_up(x.whole().plus(y.whole().times(width)), first_vector));
        match self.question.answer {
            Answer::Cost => V3::all(mean_cost(&place, vectors.map(|vector| vector.x))),
            _ => place.direction(vectors, self.question.sampling) * speed,
        }
    }

    fn table(&self) -> &[[f32; 4]] {
        let Some(guide) = &self.guide else { return &[] };
        let vector = |cell| match (guide, self.question.answer) {
            (Guide::Route(route), Answer::Cost) => V3::all(route.cost_at(cell)),
            (Guide::Route(route), _) => route.way(cell, true),
            (Guide::Corridor(corridor), _) => corridor.way(cell),
        };
        self.table.get_or_init(|| {
            let [width, height] = self.layout().size;
            let vectors = (0..width * height).map(|index| vector([index % width, index / width]));
            vectors.map(|V3 { x, y, z }| [x, y, z, 0.0]).collect()
        })
    }
}
