//! Who a crowd's agents are, and where they come in.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::area::{scatter, somewhere};
use super::contact::SKIN;
use super::def::MOST_BY_DEFAULT;
use super::guide::too_many_routes;
use super::party::{Party, Purpose};
use super::walker::{Status, Walker};
use super::{Crowd, CrowdDef, FARTHEST};
use crate::field::{Moment, Shape, SphereDef};
use crate::nav::{Floor, Footprint};
use crate::param::{Array, File, Within};
use crate::{Anchor, MAX_AGENTS, Problem};

const DEFAULT_COUNT: usize = 100;
/// The places that a newcomer tries in one step.
const TRIES: u64 = 12;

fn points(array: &Option<File<Array>>) -> Result<Option<&[[f32; 3]]>, Problem> {
    let Some(array) = array else { return Ok(None) };
    let (rows, _) = array.values.as_chunks::<3>();
    let message = if array.shape != [rows.len(), 3] {
        format!("expected an array of shape (count, 3), found {:?}", array.shape)
    } else if rows.len() > MAX_AGENTS as usize {
        format!("{} rows are more than the limit of {MAX_AGENTS} agents", rows.len())
    } else if let Some(row) = rows.iter().position(|row| !row.iter().all(|v| v.abs() <= FARTHEST)) {
        format!("row {row} has a value that is not between -1e6 and 1e6")
    } else {
        return Ok(Some(rows));
    };
    Err(Problem::new(message))
}

/// The number of agents, which every key that implies one must agree on.
fn count(def: &CrowdDef, [start, goals]: [Option<usize>; 2]) -> Result<usize, Problem> {
    let given =
        [("start", start), ("goals", goals), ("count", def.count.map(|count| count as usize))];
    let mut given = given.into_iter().filter_map(|(key, count)| Some((key, count?)));
    let Some((first, count)) = given.next() else {
        return Ok(if def.rate.is_some() { MOST_BY_DEFAULT as usize } else { DEFAULT_COUNT });
    };
    given.find(|&(_, other)| other != count).map_or(Ok(count), |(key, other)| {
        let message = format!("`{key}` is for {other} agents, but `{first}` has {count} rows");
        Err(Problem::new(message).within(key))
    })
}

fn check(def: &CrowdDef, now: &Moment) -> Result<(), Problem> {
    let clashes = [
        ("from", "start", def.from.is_some() && def.start.is_some()),
        ("goal", "goals", def.goal.is_some() && def.goals.is_some()),
    ];
    if let Some((key, other, _)) = clashes.into_iter().find(|clash| clash.2) {
        return Err(
            Problem::new(format!("a crowd takes `{key}` or `{other}`, not both")).within(key)
        );
    }
    let anchors = |shape: &Shape| {
        let mut anchors = shape.anchors().into_iter();
        anchors.try_for_each(|(key, anchor)| now.things.find(anchor).map(drop).within(key))
    };
    def.from.iter().try_for_each(anchors).within("from")?;
    def.exits
        .iter()
        .enumerate()
        .try_for_each(|(nth, exit)| anchors(exit).within(nth))
        .within("exits")?;
    Anchor::check_all([("goal", def.goal.as_ref())], now.things)
}

/// Whether a disc is clear of the walls.
fn fits(floor: Option<&Floor>, at: Vec2, radius: f32) -> bool {
    floor.is_none_or(|floor| floor.is_open(at) && floor.push_out(at, radius) == at)
}

impl Crowd {
    /// The agent `id` as its definition makes it, before it comes in.
    pub(super) fn newcomer(&self, id: usize) -> Walker {
        let (def, [size, speed, ..]) =
            (&self.def, self.random.named("build").nth(id as u64).four_units());
        Walker {
            radius: def.radius * (1.0 - def.radius_variation * size),
            top_speed: def.max_speed * (1.0 - def.speed_variation * speed),
            priority: def.priority,
            pushable: def.pushable,
            half_turn: Vec2::X,
            stride: self.random.named("stride").nth(id as u64).unit(),
            ..Walker::default()
        }
    }

    /// The party of agents who have no goal of their own.
    pub(super) fn common_party(&self) -> Party {
        match &self.def.goal {
            Some(goal) => self.party_after(goal),
            None if self.def.exits.is_empty() => Party::default(),
            None => Party::new(Purpose::Leave, Vec2::ZERO),
        }
    }

    pub(super) fn party_after(&self, goal: &Anchor) -> Party {
        match goal {
            Anchor::Point(point) if point.keys().len() == 1 => {
                Party::new(Purpose::Reach, point.at(0.0).xz())
            }
            // Whatever is followed may take up room itself.
            _ => Party {
                near: 4.0 * self.def.radius,
                ..Party::new(Purpose::Follow(Arc::new(goal.clone())), Vec2::ZERO)
            },
        }
    }

    /// Makes every agent, and lets in those who are there from the start.
    pub(super) fn populate(&mut self, now: &Moment) -> Result<(), Problem> {
        let def = self.def.clone();
        check(&def, now)?;
        let (start, goals) =
            (points(&def.start).within("start")?, points(&def.goals).within("goals")?);
        let count = count(&def, [start, goals].map(|rows| rows.map(<[_]>::len)))?;
        let at_once = if def.rate.is_some() { 0 } else { count };
        self.entrance = Arc::new(def.from.clone().unwrap_or_else(|| {
            let radius = def.radius * (2.2 * (at_once as f32).sqrt() + 4.0);
            Shape::Sphere(SphereDef { radius: radius.into(), ..SphereDef::default() })
        }));

        self.walkers = (0..count).map(|id| self.newcomer(id)).collect();
        let mut parties = HashMap::new();
        for id in 0..count {
            let goal = goals.map(|goals| Vec3::from(goals[id]).xz() + 0.0);
            let party = *parties
                .entry(goal.map(|goal| goal.to_array().map(f32::to_bits)))
                .or_insert_with(|| {
                    let party = goal.map_or_else(
                        || self.common_party(),
                        |goal| Party::new(Purpose::Reach, goal),
                    );
                    self.parties.found(party)
                });
            self.walkers[id].party = party;
            self.parties.join(party, self.walkers[id].radius);
        }

        let area = Footprint::of(&self.entrance, now);
        let floor = def.map.as_ref().map(|map| now.things.floor(map)).transpose().within("map")?;
        let places = match start {
            Some(rows) => rows.iter().map(|&row| Vec3::from(row)).collect(),
            None => {
                let gap = 2.0 * def.radius * SKIN;
                let places = scatter(&area, at_once, gap, self.random.named("place"), |at| {
                    fits(floor, at, def.radius)
                });
                let places =
                    places.within("from")?.into_iter().chain(std::iter::repeat(area.center()));
                places
                    .take(count)
                    .map(|at| Vec3::new(at.x, floor.map_or(0.0, |floor| floor.def().at.y), at.y))
                    .collect::<Vec<_>>()
            }
        };
        for (walker, place) in self.walkers.iter_mut().zip(places) {
            (walker.position, walker.height) = (place.xz(), place.y);
            if let Some(floor) = floor {
                walker.position = floor.push_out(walker.position, walker.radius);
            }
        }
        let mut senses = std::mem::take(&mut *self.senses);
        self.sense(now, &mut senses);
        self.take_in(senses);
        if let Some(floor) = floor {
            let routed = self.guides.update(&mut self.parties.all, floor, &self.senses.exits);
            routed.map_err(too_many_routes).within("goals")?;
            self.guides.build(floor);
        }
        (0..at_once).for_each(|id| self.enter(id));
        self.senses.floor = None;
        self.arrivals = at_once..count;
        Ok(())
    }

    /// Lets an agent in where it stands, facing the way that it will go.
    pub(super) fn enter(&mut self, id: usize) {
        let way = self.course(&self.walkers[id], self.walkers[id].position).way;
        let walker = &mut self.walkers[id];
        walker.face(way);
        (walker.status, walker.news.entered, self.roll_changed) = (Status::Walking, true, true);
    }

    /// Adds to what the `rate` owes, and says whether anyone is due.
    pub(super) fn owes_arrivals(&mut self, time: f64, dt: f32) -> bool {
        let rate = self.def.rate.as_ref().map_or(0.0, |rate| rate.at(time));
        // Those kept out by a full entrance do not all pour in once it clears.
        self.due = (self.due + rate * dt).min(rate.max(rate * dt) + 1.0);
        self.due >= 1.0 - 1e-4 && !self.arrivals.is_empty()
    }

    /// Those of `others`, each a place and a radius, who may be in a newcomer's way.
    pub(super) fn near_entrance(&self) -> impl Fn(&(Vec2, f32)) -> bool + use<> {
        let (area, own) =
            (self.senses.entrance.filter(|_| self.def.start.is_none()), self.def.radius);
        move |&(at, radius)| area.is_none_or(|area| area.distance(at) <= (own + radius) * SKIN)
    }

    /// Lets in those who are due, as far as there is room among `others`.
    pub(super) fn admit(&mut self, moment: u64, others: &mut Vec<(Vec2, f32)>) {
        while self.due >= 1.0 - 1e-4 && !self.arrivals.is_empty() {
            let (id, area) = (self.arrivals.start, self.senses.entrance);
            let Walker { position, radius, status, .. } = self.walkers[id];
            if status == Status::Waiting {
                let random = self.random.named("entry").nth(id as u64).nth(moment);
                let mut tries = (0..TRIES).filter_map(|nth| match self.def.start {
                    Some(_) => (nth == 0).then_some(position),
                    None => somewhere(area.as_ref()?, random.nth(nth))
                        .filter(|&at| fits(self.senses.floor.as_ref(), at, radius)),
                });
                let clear = |at: &Vec2| {
                    others.iter().all(|(other, size)| at.distance(*other) >= (radius + size) * SKIN)
                };
                let Some(place) = tries.find(clear) else { return };
                others.push((place, radius));
                self.walkers[id].position = place;
                self.enter(id);
                self.due -= 1.0;
            }
            self.arrivals.start += 1;
        }
    }
}
