//! Fields: everything that pushes or steers.
//!
//! A [`Field`] is a definition. A world flattens it, once, into a [`Sampler`].

mod compile;
mod expression;
mod kernel;
mod kinds;
mod noise;
mod operators;
mod sampler;

use std::fmt;
use std::ops::{Add, BitOr, Mul, Neg, Sub};
use std::sync::Arc;

pub(crate) use compile::Scope;
pub(crate) use kernel::Moment;
pub use kinds::*;
pub use sampler::Sampler;

use crate::param::{Files, Kind, Limits, Param, Problem, Value, Within};
use compile::{Builder, Term};
use expression::Operator;

/// A vector or a scalar at every point and time. Vectors are velocities.
///
/// ```
/// use wildwind_core::field::{CurlDef, Field};
/// use wildwind_core::{Vec3, World};
///
/// let east = Field::uniform(Vec3::X);
/// let air = 2.0 * east.clone() + 0.5 * Field::from(CurlDef::default());
/// let downwind = World::default().sampler(&(air * east))?.at(Vec3::ZERO);
/// assert!(downwind.x > 0.0);
/// # Ok::<(), wildwind_core::Problem>(())
/// ```
#[derive(Clone, Debug)]
pub struct Field(Arc<Node>);

#[derive(Debug)]
enum Node {
    Source(Box<dyn Source>),
    Number(f32),
    /// An expression, or just a name, as a user wrote it.
    Text(String),
    Binary(Operator, Field, Field),
}

/// One kind of field. To add one, implement this for its definition and list it in `kinds`.
trait Compile {
    /// Adds the operations that give the field's value at `point`.
    fn compile(&self, builder: &mut Builder, point: Term) -> Result<Term, Problem>;
}

/// The definition of any kind of field.
trait Source: Compile + fmt::Debug + Send + Sync {
    fn check_keys(&self) -> Result<(), Problem>;
    fn write_table(&self) -> Option<Value>;
}

impl Field {
    /// The same vector everywhere.
    pub fn uniform(vector: glam::Vec3) -> Self {
        UniformDef { vector: vector.into() }.into()
    }

    /// The name of one of a world's fields, or an expression over such names.
    pub fn expression(text: impl Into<String>) -> Self {
        Self(Arc::new(Node::Text(text.into())))
    }

    fn binary(self, operator: Operator, other: impl Into<Self>) -> Self {
        Self(Arc::new(Node::Binary(operator, self, other.into())))
    }
}

impl Default for Field {
    fn default() -> Self {
        Self::uniform(glam::Vec3::ZERO)
    }
}

impl From<f32> for Field {
    fn from(number: f32) -> Self {
        Self(Arc::new(Node::Number(number)))
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $operator:ident),+) => {$(
        impl<T: Into<Field>> $trait<T> for Field {
            type Output = Field;

            fn $method(self, other: T) -> Field {
                self.binary(Operator::$operator, other)
            }
        }

        impl $trait<Field> for f32 {
            type Output = Field;

            fn $method(self, other: Field) -> Field {
                Field::from(self).binary(Operator::$operator, other)
            }
        }
    )+};
}

operators!(Add add Add, Sub sub Subtract, Mul mul Multiply, BitOr bitor Or);

impl Neg for Field {
    type Output = Self;

    fn neg(self) -> Self {
        -1.0 * self
    }
}

impl Param for Field {
    fn kind() -> Kind {
        Kind::Plain("field")
    }

    fn read(value: &Value, files: &dyn Files) -> Result<Self, Problem> {
        let entries = match value {
            Value::Text(text) => return Ok(Self::expression(text)),
            Value::Number(_) => return f32::read(value, files).map(Self::from),
            Value::Table(entries) => entries,
            _ => return Err(value.mismatch("a table with a `kind`, or an expression in quotes")),
        };
        let names = || KINDS.iter().map(|kind| kind.name);
        let Some(name) = value.get("kind") else {
            let help = format!("the kinds are `{}`", names().collect::<Vec<_>>().join("`, `"));
            return Err(Problem::new("the key `kind` is missing").with_help(help));
        };
        let kind = &KINDS[name.choose(&names().collect::<Vec<_>>()).within("kind")?];
        (kind.read)(
            &Value::Table(entries.iter().filter(|(key, _)| key != "kind").cloned().collect()),
            files,
        )
    }

    fn write(&self) -> Option<Value> {
        match &*self.0 {
            Node::Source(source) => source.write_table(),
            Node::Number(number) => number.write(),
            Node::Text(text) => text.write(),
            Node::Binary(..) => None,
        }
    }

    fn check(&self, limits: &Limits) -> Result<(), Problem> {
        match &*self.0 {
            Node::Source(source) => source.check_keys(),
            Node::Number(number) => number.check(limits),
            // Operands are checked as they are flattened, which visits a shared one only once.
            Node::Text(_) | Node::Binary(..) => Ok(()),
        }
    }
}
