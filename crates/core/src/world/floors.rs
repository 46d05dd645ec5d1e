//! The maps of a world.

use std::sync::Arc;

use super::things::{Live, ThingDef};
use super::{Tick, World};
use crate::Problem;
use crate::anchor::Locate;
use crate::field::Moment;
use crate::nav::{Floor, ObstacleDef};
use crate::param::{ANY, Param, Within};

impl World {
    /// The map called `name`, as it is now.
    pub fn floor(&self, name: &str) -> Result<&Floor, Problem> {
        self.things.floor(name)
    }

    /// Adds, replaces or removes one of a map's obstacles. Routes are repaired in the next step.
    pub fn set_obstacle(
        &mut self,
        map: &str,
        name: &str,
        obstacle: Option<ObstacleDef>,
    ) -> Result<(), Problem> {
        let mut floor = self.floor(map)?.clone();
        let mut def = floor.def().clone();
        let obstacles = &mut def.obstacles.0;
        match (obstacles.iter().position(|(known, _)| known == name), obstacle) {
            (Some(index), Some(obstacle)) => obstacles[index].1 = obstacle,
            (Some(index), None) => drop(obstacles.remove(index)),
            (None, Some(obstacle)) => obstacles.push((name.into(), obstacle)),
            (None, None) => return Err(Problem::unknown("obstacle", name, def.obstacles.names())),
        }
        let now = Moment { time: self.time(), things: &self.things };
        (def.obstacles.check(&ANY).within("obstacles"))
            .and_then(|()| floor.set_obstacles(def.clone(), &now))
            .map_err(|problem| problem.in_thing("maps", map))?;
        if let Some(super::Handle(index)) = self.handle(map) {
            self.defs[index] = Arc::new(ThingDef::from(def));
            self.things.0[index].1 = Live::Floor(Box::new(floor));
        }
        Ok(())
    }

    /// Obstacles move first, so that routes are up to date for all who take them.
    pub(super) fn move_obstacles(&mut self, tick: &Tick) {
        for index in 0..self.things.0.len() {
            let Live::Floor(floor) = &self.things.0[index].1 else { continue };
            floor.sense(&Moment { time: tick.time, things: &self.things }, &mut self.obstacles);
            if let Live::Floor(floor) = &mut self.things.0[index].1 {
                floor.step(&self.obstacles);
            }
        }
    }
}
