//! What a game tells a crowd's agents, and what it hears back.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::party::{Party, Purpose};
use super::walker::{News, Status, Walker};
use super::{Crowd, FARTHEST};
use crate::param::{ANY, Param};
use crate::{Anchor, Handle, MAX_AGENTS, Problem, params};

/// One agent of a crowd. Ids count from 0, and are never used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Agent {
    /// Its crowd.
    pub crowd: Handle,
    /// Its index in that crowd's instances.
    pub id: u32,
}

params! {
    /// What sets one agent apart from the rest of its crowd.
    pub struct Build {
        /// The radius of the disc that it takes up.
        radius: f32 = 0.3 => "m", 1e-3..=100.0;
        /// Its highest speed.
        max_speed: f32 = 1.4 => "m/s", 1e-4..=1e3;
        /// As for a crowd.
        priority: f32 = 0.0 => "", -8.0..=8.0;
        /// Whether other agents can move it.
        pushable: bool = true;
    }
}

/// An agent as it is now.
#[derive(Clone, Debug)]
pub struct AgentState {
    /// Metres.
    pub position: Vec3,
    /// Metres a second, without `carry`.
    pub velocity: Vec3,
    /// The unit vector that it faces along.
    pub facing: Vec3,
    /// Where it is in its life.
    pub status: Status,
    /// Whether it has made no headway for its crowd's `patience`.
    pub blocked: bool,
    /// Its size, speed and priority.
    pub build: Build,
}

/// What agents are told to do. It holds until their next order.
#[derive(Clone, Debug)]
pub enum Order {
    /// Go to a point, and settle round it.
    Go(Vec3),
    /// Stand here, and make way for others.
    Stop,
    /// Keep near an agent of any crowd.
    Follow(Agent),
    /// Keep near an anchor, such as an actor.
    Track(Anchor),
    /// Move at this velocity, whatever is in the way. Others avoid it, and are pushed aside.
    Drive(Vec3),
    /// Do as the crowd's `goal`, `exits` and `steer` say.
    Resume,
}

/// Something that happened to an agent in the last step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// Its crowd's `rate` let it in.
    Entered,
    /// It touched this agent, after touching nobody.
    Bumped(Agent),
    /// It has made no headway for its crowd's `patience`.
    Blocked,
    /// It reached its goal, or the group that has settled round it.
    Arrived,
    /// It went through an exit.
    Left,
}

/// Refuses a vector that an agent cannot work with.
fn level(what: &str, vector: Vec3) -> Result<Vec2, Problem> {
    match vector.abs().cmple(Vec3::splat(FARTHEST)).all() {
        true => Ok(vector.xz()),
        false => Err(Problem::new(format!("the {what} {vector} is not between -1e6 and 1e6"))),
    }
}

fn living(walkers: &mut [Walker], id: u32) -> Option<&mut Walker> {
    walkers.get_mut(id as usize).filter(|walker| walker.status.is_alive())
}

impl Crowd {
    /// Adds a standing agent.
    pub(super) fn enlist(&mut self, at: Vec3) -> usize {
        let (id, party) =
            (self.walkers.len(), self.parties.found(Party::new(Purpose::Stand, at.xz())));
        let walker = Walker {
            position: at.xz(),
            height: at.y,
            party,
            status: Status::Arrived,
            ..self.newcomer(id)
        };
        self.parties.join(party, walker.radius);
        self.walkers.push(walker);
        self.note_change();
        id
    }

    fn note_change(&mut self) {
        self.roll_changed = true;
        self.index.take();
    }

    pub fn add(&mut self, at: Vec3) -> Result<u32, Problem> {
        level("position", at)?;
        if self.walkers.len() >= MAX_AGENTS as usize {
            return Err(Problem::new(format!("a crowd has at most {MAX_AGENTS} ids")));
        }
        Ok(self.enlist(at) as u32)
    }

    /// Returns whether there was such an agent.
    pub fn remove(&mut self, id: usize) -> bool {
        let Some(walker) = self.walkers.get_mut(id).filter(|walker| walker.status != Status::Gone)
        else {
            return false;
        };
        (walker.status, walker.motion) = (Status::Gone, Vec2::ZERO);
        self.parties.quit(walker.party, walker.radius);
        self.note_change();
        true
    }

    pub fn state(&self, id: u32) -> Option<AgentState> {
        let walker = self.walkers.get(id as usize)?;
        let Walker { radius, top_speed, priority, pushable, status, blocked, .. } = *walker;
        let [velocity, facing] = [walker.motion, walker.facing()].map(|v| Vec3::new(v.x, 0.0, v.y));
        let build = Build { radius, max_speed: top_speed, priority, pushable };
        Some(AgentState { position: walker.place(), velocity, facing, status, blocked, build })
    }

    fn living_mut(&mut self, id: u32) -> Result<&mut Walker, Problem> {
        self.note_change();
        living(&mut self.walkers, id)
            .ok_or_else(|| Problem::new(format!("the crowd has no living agent {id}")))
    }

    pub fn set_build(&mut self, id: u32, build: &Build) -> Result<(), Problem> {
        build.check(&ANY)?;
        let walker = self.living_mut(id)?;
        let (party, former) = (walker.party, std::mem::replace(&mut walker.radius, build.radius));
        (walker.top_speed, walker.priority, walker.pushable) =
            (build.max_speed, build.priority, build.pushable);
        self.parties.join(party, build.radius);
        self.parties.quit(party, former);
        Ok(())
    }

    pub fn place(&mut self, id: u32, at: Vec3) -> Result<(), Problem> {
        let position = level("position", at)?;
        let walker = self.living_mut(id)?;
        (walker.position, walker.height) = (position, at.y);
        Ok(())
    }

    /// Gives `order` to the living among `ids`. The world has turned a `Follow` into a `Track`.
    pub fn command(
        &mut self,
        ids: impl Iterator<Item = u32>,
        order: &Order,
    ) -> Result<(), Problem> {
        let (mut shared, mut velocity) = (None, None);
        let party = match order {
            Order::Go(goal) => Party::new(Purpose::Reach, level("goal", *goal)?),
            Order::Track(anchor) => self.party_after(anchor),
            Order::Resume => self.common_party(),
            Order::Drive(given) => {
                velocity = Some(level("velocity", *given)?);
                Party::default()
            }
            Order::Stop | Order::Follow(_) => Party::default(),
        };
        for id in ids {
            let Some(walker) = living(&mut self.walkers, id) else { continue };
            let (joined, status) = match order {
                Order::Stop => (
                    self.parties.found(Party::new(Purpose::Stand, walker.position)),
                    Status::Arrived,
                ),
                _ => (
                    *shared.get_or_insert_with(|| self.parties.found(party.clone())),
                    velocity.map_or(Status::Walking, |_| Status::Driven),
                ),
            };
            self.parties.join(joined, walker.radius);
            self.parties.quit(walker.party, walker.radius);
            (walker.party, walker.status, walker.velocity) =
                (joined, status, velocity.unwrap_or(walker.velocity));
            (walker.settled_at, walker.stalled, walker.blocked) = (0.0, 0.0, false);
        }
        Ok(())
    }

    /// How many routes it keeps.
    pub fn routes(&self) -> usize {
        self.guides.count()
    }

    /// The last step's events, by id, and for one agent in the order of [`Event`]'s variants.
    pub fn events(&self) -> impl Iterator<Item = (u32, Event)> {
        (0..).zip(&self.walkers).flat_map(|(id, walker)| {
            let News { entered, arrived, blocked, left, bumped } = walker.news;
            let events = [
                entered.then_some(Event::Entered),
                bumped.map(|other| Event::Bumped(other.into())),
                blocked.then_some(Event::Blocked),
                arrived.then_some(Event::Arrived),
                left.then_some(Event::Left),
            ];
            events.into_iter().flatten().map(move |event| (id, event))
        })
    }
}
