use crate::field::compile::{Builder, Term};
use crate::field::guide::{Answer, Question};
use crate::field::{Compile, Shape, SphereDef};
use crate::nav::{Breadth, Metric, Sampling, Traveller};
use crate::param::{Files, Kind, Limits, Param, Value, Within};
use crate::{Anchor, Curve, Problem, choice, params};

params! {
    /// The way across a map to the nearest goal, from everywhere. It is zero at the goal.
    pub struct RouteDef {
        /// The map's name.
        map: String;
        /// The goals. One in a wall or off the map counts as the nearest open place.
        to: Option<Places> = None => "m";
        /// Threats to flee, in place of `to`.
        away_from: Option<Places> = None => "m";
        /// The speed along it.
        speed: Curve = 1.4.into() => "m/s", -1e6..=1e6;
        /// The radius of those who take it, who avoid any gap that is too narrow.
        radius: f32 = 0.0 => "m", 0.0..=1e4;
        /// Pairs of a cost on the map and what that ground costs them instead; 0 bars it.
        costs: Vec<[u32; 2]> = Vec::new() => "", 0.0..=255.0;
        /// Whether ways run at any angle, or in steps to the eight neighbours.
        metric: Metric = Metric::Smooth;
        /// How it is read between the centres of cells.
        sampling: Sampling = Sampling::Blended;
        /// With `cost` it is a scalar: metres to the goal times the ground's cost, or -1 where there is no way.
        gives: RouteValue = RouteValue::Velocity;
    }

    /// One traveller's A* path as a smooth flow, which brings back an agent that is pushed aside.
    pub struct CorridorDef {
        /// The map's name.
        map: String;
        /// Where the path starts.
        from: Anchor => "m";
        /// Where it ends.
        to: Anchor => "m";
        /// The speed along it.
        speed: Curve = 1.4.into() => "m/s", -1e6..=1e6;
        /// The traveller's radius.
        radius: f32 = 0.0 => "m", 0.0..=1e4;
        /// Pairs of a cost on the map and what that ground costs the traveller instead; 0 bars it.
        costs: Vec<[u32; 2]> = Vec::new() => "", 0.0..=255.0;
        /// Farther than this from the path, the field is zero.
        reach: f32 = 4.0 => "m", 0.0..=1e4;
        /// How far along the path an agent aims. More gives wider curves, and a slower return.
        lookahead: f32 = 2.0 => "m", 0.0..=100.0;
        /// Whether the path is pulled straight, or left in steps to the eight neighbours.
        metric: Metric = Metric::Smooth;
        /// How it is read between the centres of cells.
        sampling: Sampling = Sampling::Blended;
    }
}

choice! {
    /// What a route gives at a point.
    pub enum RouteValue {
        /// The velocity to go at.
        Velocity = "velocity",
        /// The cost to the goal.
        Cost = "cost",
    }
}

/// Points and areas. Users write an anchor, a shape, or a list of them.
#[derive(Clone, Debug, Default)]
pub struct Places(pub Vec<Shape>);

fn spot(at: Anchor) -> Shape {
    Shape::Sphere(SphereDef { at, radius: 0.0.into(), ..Default::default() })
}

impl<T: Into<Anchor>> From<T> for Places {
    fn from(at: T) -> Self {
        Self(vec![spot(at.into())])
    }
}

impl Param for Places {
    fn kind() -> Kind {
        Kind::Plain("anchor, shape or list of them")
    }

    fn read(value: &Value, files: &dyn Files) -> Result<Self, Problem> {
        let one = |value: &Value| match value.get("kind") {
            Some(_) => Shape::read(value, files),
            None => Anchor::read(value, files).map(spot),
        };
        // A point starts with a number, and a curve with a pair.
        let is_place = |item: &Value| match item {
            Value::List(parts) => !matches!(parts[..], [Value::Number(_), Value::List(_)]),
            other => !matches!(other, Value::Number(_)),
        };
        match value {
            Value::List(items) if items.first().is_none_or(is_place) => {
                let places = items.iter().enumerate().map(|(index, item)| one(item).within(index));
                places.collect::<Result<_, _>>().map(Self)
            }
            _ => Ok(Self(vec![one(value)?])),
        }
    }

    fn write(&self) -> Option<Value> {
        self.0.write()
    }

    fn check(&self, limits: &Limits) -> Result<(), Problem> {
        self.0.check(limits)
    }
}

fn traveller(radius: f32, costs: &[[u32; 2]]) -> Traveller {
    Traveller { radius, costs: costs.iter().map(|pair| pair.map(|cost| cost as u8)).collect() }
}

impl Compile for RouteDef {
    fn compile(&self, builder: &mut Builder, point: Term) -> Result<Term, Problem> {
        let (key, Places(goals)) = match (&self.to, &self.away_from) {
            (Some(goals), None) => ("to", goals.clone()),
            (None, Some(threats)) => ("away_from", threats.clone()),
            _ => return Err(Problem::new("a route needs exactly one of `to` and `away_from`")),
        };
        if goals.is_empty() {
            return Err(Problem::new("a route needs at least one place").within(key));
        }
        let mut anchors = goals.iter().flat_map(Shape::anchors);
        anchors.try_for_each(|(_, anchor)| builder.check_anchor(key, anchor))?;
        let question = Question {
            map: self.map.clone(),
            goals,
            flees: self.away_from.is_some(),
            traveller: traveller(self.radius, &self.costs),
            metric: self.metric,
            sampling: self.sampling,
            speed: self.speed.clone(),
            answer: if self.gives == RouteValue::Cost { Answer::Cost } else { Answer::Route },
        };
        question.compile(builder, point)
    }
}

impl Compile for CorridorDef {
    fn compile(&self, builder: &mut Builder, point: Term) -> Result<Term, Problem> {
        builder.check_anchor("from", &self.from)?;
        builder.check_anchor("to", &self.to)?;
        let question = Question {
            map: self.map.clone(),
            goals: vec![spot(self.from.clone()), spot(self.to.clone())],
            flees: false,
            traveller: traveller(self.radius, &self.costs),
            metric: self.metric,
            sampling: self.sampling,
            speed: self.speed.clone(),
            answer: Answer::Corridor(Breadth { reach: self.reach, lookahead: self.lookahead }),
        };
        question.compile(builder, point)
    }
}
