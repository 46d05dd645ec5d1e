//! The crowds of a world: their phase of a step, and what a game does with their agents.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::things::Live;
use super::{Handle, Tick, World};
use crate::anchor::{AgentAnchor, Locate};
use crate::crowd::{Agent, AgentState, Build, Crowd, Event, Order};
use crate::field::Moment;
use crate::param::{ANY, Param};
use crate::{Anchor, Problem};

fn as_crowd((_, thing): &mut (String, Live)) -> Option<&mut Crowd> {
    if let Live::Crowd(crowd) = thing { Some(crowd) } else { None }
}

fn no_crowd() -> Problem {
    Problem::new("the handle is not that of one of this world's crowds")
}

impl World {
    /// All crowds move together, after the things that they may follow.
    pub(super) fn move_crowds(&mut self, tick: &Tick) {
        for index in 0..self.things.0.len() {
            let Some(mut senses) = as_crowd(&mut self.things.0[index]).map(Crowd::lend_senses)
            else {
                continue;
            };
            let now = Moment { time: tick.time, things: &self.things };
            self.crowd(Handle(index)).into_iter().for_each(|crowd| crowd.sense(&now, &mut senses));
            if let Some(crowd) = as_crowd(&mut self.things.0[index]) {
                crowd.take_in(senses);
            }
        }
        self.throng.step(tick, &mut self.things.0, as_crowd, &self.samplers);
    }

    fn crowd(&self, Handle(index): Handle) -> Option<&Crowd> {
        if let (_, Live::Crowd(crowd)) = self.things.0.get(index)? { Some(crowd) } else { None }
    }

    fn crowd_mut(&mut self, Handle(index): Handle) -> Result<&mut Crowd, Problem> {
        self.things.0.get_mut(index).and_then(as_crowd).ok_or_else(no_crowd)
    }

    fn crowds(&self) -> impl Iterator<Item = (Handle, &Crowd)> {
        self.handles().filter_map(|handle| Some((handle, self.crowd(handle)?)))
    }

    /// Adds an agent to a crowd. It stands there until it has an order.
    ///
    /// ```
    /// use wildwind_core::{CrowdDef, Event, Order, Vec3, World};
    ///
    /// let mut world = World::default();
    /// let army = world.add("army", CrowdDef { count: Some(0), ..Default::default() })?;
    /// let scout = world.add_agent(army, Vec3::ZERO)?;
    /// world.command(&[scout], Order::Go(Vec3::new(10.0, 0.0, 0.0)))?;
    /// while !world.events().any(|event| event == (scout, Event::Arrived)) {
    ///     world.step();
    /// }
    /// assert_eq!(world.agents_within(Vec3::new(10.0, 0.0, 0.0), 0.5), [scout]);
    /// # Ok::<(), wildwind_core::Problem>(())
    /// ```
    pub fn add_agent(&mut self, crowd: Handle, at: Vec3) -> Result<Agent, Problem> {
        Ok(Agent { crowd, id: self.crowd_mut(crowd)?.add(at)? })
    }

    /// Takes an agent out for good. Returns whether it was still to be had.
    pub fn remove_agent(&mut self, Agent { crowd, id }: Agent) -> bool {
        self.crowd_mut(crowd).is_ok_and(|crowd| crowd.remove(id as usize))
    }

    /// An agent as it is now, or as it was when it went.
    pub fn agent(&self, Agent { crowd, id }: Agent) -> Option<AgentState> {
        self.crowd(crowd)?.state(id)
    }

    /// Gives a living agent a size, speed and priority of its own.
    pub fn set_build(&mut self, Agent { crowd, id }: Agent, build: &Build) -> Result<(), Problem> {
        self.crowd_mut(crowd)?.set_build(id, build)
    }

    /// Puts a living agent somewhere else at once. Its order stands.
    pub fn place_agent(&mut self, Agent { crowd, id }: Agent, at: Vec3) -> Result<(), Problem> {
        self.crowd_mut(crowd)?.place(id, at)
    }

    /// Gives an order to agents of any crowds. Those who are not alive are passed over.
    pub fn command(&mut self, agents: &[Agent], order: Order) -> Result<(), Problem> {
        let order = match order {
            Order::Follow(Agent { crowd, id }) => {
                let group = self.names().nth(crowd.0).ok_or_else(no_crowd)?.into();
                Order::Track(Anchor::Agent(AgentAnchor {
                    group,
                    agent: Some(id),
                    ..Default::default()
                }))
            }
            order => order,
        };
        if let Order::Track(anchor) = &order {
            anchor.check(&ANY).and_then(|()| Locate::find(&self.things, anchor))?;
        }
        agents
            .iter()
            .try_for_each(|agent| self.crowd(agent.crowd).map(drop).ok_or_else(no_crowd))?;
        for handle in self.handles() {
            let mut ids = agents
                .iter()
                .filter(|agent| agent.crowd == handle)
                .map(|agent| agent.id)
                .peekable();
            if ids.peek().is_some() {
                self.crowd_mut(handle)?.command(ids, &order)?;
            }
        }
        Ok(())
    }

    /// How many routes a crowd keeps: one for each place that its agents were bound for in the last step.
    pub fn routes_kept(&self, crowd: Handle) -> usize {
        self.crowd(crowd).map_or(0, Crowd::routes)
    }

    /// What happened in the last step, by crowd, then by id, then in the order of [`Event`]'s variants.
    pub fn events(&self) -> impl Iterator<Item = (Agent, Event)> {
        self.crowds().flat_map(|(handle, crowd)| {
            crowd.events().map(move |(id, event)| (Agent { crowd: handle, id }, event))
        })
    }

    fn agents_where(&self, corners: [Vec2; 2], wanted: impl Fn(Vec2) -> bool) -> Vec<Agent> {
        let mut found = Vec::new();
        for (handle, crowd) in self.crowds() {
            crowd.visit_within(corners, |id, at| {
                found.extend(wanted(at).then_some(Agent { crowd: handle, id }))
            });
        }
        found.sort_unstable();
        found
    }

    /// The living agents whose centres are within `radius` of `center` on the ground, by crowd and id.
    pub fn agents_within(&self, center: Vec3, radius: f32) -> Vec<Agent> {
        let center = center.xz();
        self.agents_where([center - radius, center + radius], |at| at.distance(center) <= radius)
    }

    /// The living agents whose centres are between two opposite corners on the ground, by crowd and id.
    pub fn agents_in_box(&self, corner: Vec3, opposite: Vec3) -> Vec<Agent> {
        self.agents_where([corner.min(opposite).xz(), corner.max(opposite).xz()], |_| true)
    }

    /// The living agent nearest to `point` on the ground, of those that `accept` takes.
    pub fn nearest_agent(&self, point: Vec3, accept: impl Fn(Agent) -> bool) -> Option<Agent> {
        let nearest = self.crowds().filter_map(|(handle, crowd)| {
            let (distance, id) =
                crowd.nearest(point.xz(), |id| accept(Agent { crowd: handle, id }))?;
            Some((distance, Agent { crowd: handle, id }))
        });
        nearest.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, agent)| agent)
    }
}
