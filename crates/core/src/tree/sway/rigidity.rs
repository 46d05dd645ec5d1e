//! How stiff a tree is, as a whole or level by level.

use crate::param::{Files, Kind, Limits, Param, Problem, Value};

/// One number for a whole tree, or one for each level from the trunk out. The last serves all beyond.
#[derive(Clone, Debug, PartialEq)]
pub struct Rigidity(pub Vec<f32>);

impl Rigidity {
    pub(super) fn at(&self, level: usize) -> f32 {
        self.0[level.min(self.0.len() - 1)]
    }
}

impl From<f32> for Rigidity {
    fn from(all: f32) -> Self {
        Self(vec![all])
    }
}

impl Param for Rigidity {
    fn kind() -> Kind {
        Kind::Plain("number or list")
    }

    fn read(value: &Value, files: &dyn Files) -> Result<Self, Problem> {
        match value {
            Value::List(_) => Vec::read(value, files).map(Self),
            Value::Number(_) => f32::read(value, files).map(Self::from),
            _ => Err(value.mismatch("a number, or a list with one for each level")),
        }
    }

    fn write(&self) -> Option<Value> {
        if let [all] = self.0[..] { all.write() } else { self.0.write() }
    }

    fn check(&self, limits: &Limits) -> Result<(), Problem> {
        match self.0[..] {
            [] => Err(Problem::new("the list needs a number for the trunk at least")),
            [all] => all.check(limits),
            _ => self.0.check(limits),
        }
    }
}
