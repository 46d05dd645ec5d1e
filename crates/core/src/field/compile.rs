//! Flattens a field's definition into a list of operations, checking names and types.

use std::collections::HashMap;
use std::sync::Arc;

use super::expression::{Operator, Step, parse};
use super::kernel::{Kernel, OPERANDS};
use super::operators::{Difference, Dot, Number, Override, Scaled, Sum};
use super::{Field, Node, Sampler};
use crate::anchor::Locate;
use crate::param::{ANY, Named, Param, Problem};
use crate::{Anchor, Random, Simd};

/// The most operations that one field may come to.
const MAX_OPERATIONS: usize = 10_000;
/// The deepest that fields may be made of other fields.
const MAX_DEPTH: usize = 200;

/// What a field's names and random numbers come from.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub fields: &'a Named<Field>,
    pub scene: Random,
    /// The name of the thing that takes the field.
    pub user: &'a str,
    pub simd: Simd,
    /// What anchors must name, once every thing has been added.
    pub things: Option<&'a dyn Locate>,
}

/// A value in a field being built. Number 0 is the point asked about, and `n` is operation `n - 1`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Term {
    pub number: usize,
    pub scalar: bool,
}

pub(super) struct Operation {
    pub kernel: Arc<dyn Kernel>,
    pub operands: [usize; OPERANDS],
}

pub(super) struct Builder<'a> {
    scope: Scope<'a>,
    operations: Vec<Operation>,
    /// What each definition came to at each point, so that a field used twice is computed once.
    built: HashMap<(*const Node, Term), Term>,
    /// The names being built, outermost first.
    naming: Vec<&'a str>,
    depth: usize,
}

impl Scope<'_> {
    /// Flattens a field of either type.
    pub fn sampler(self, field: &Field) -> Result<Sampler, Problem> {
        let mut builder = Builder {
            scope: self,
            operations: Vec::new(),
            built: HashMap::new(),
            naming: Vec::new(),
            depth: 0,
        };
        let result = builder.field(field, Term { number: 0, scalar: false })?;
        Ok(Sampler::new(builder.operations, result, self.simd))
    }

    /// Checks every named field.
    pub fn check_all(self) -> Result<(), Problem> {
        self.fields.names().try_for_each(|name| self.sampler(&Field::expression(name)).map(drop))
    }

    /// Flattens a field, if there is one, that must be a velocity.
    pub fn velocity(self, field: &Option<Field>) -> Result<Option<Sampler>, Problem> {
        match field.as_ref().map(|field| self.sampler(field)).transpose()? {
            Some(sampler) if sampler.is_scalar() => {
                Err(Problem::new("expected a vector field, found a scalar one"))
            }
            sampler => Ok(sampler),
        }
    }
}

impl Builder<'_> {
    /// The random key of the field being built: that of the nearest name round it, or else of its user.
    pub fn random(&self) -> Random {
        self.scope.scene.named("fields").named(self.naming.last().unwrap_or(&self.scope.user))
    }

    /// Checks that the anchor under `key` names something.
    pub fn check_anchor(&self, key: &str, anchor: &Anchor) -> Result<(), Problem> {
        self.scope.things.map_or(Ok(()), |things| Anchor::check_all([(key, Some(anchor))], things))
    }

    /// Adds an operation that gives a vector.
    pub fn vector(&mut self, kernel: impl Kernel + 'static, operands: &[Term]) -> Term {
        let operands =
            std::array::from_fn(|place| operands.get(place).map_or(0, |term| term.number));
        self.operations.push(Operation { kernel: Arc::new(kernel), operands });
        Term { number: self.operations.len(), scalar: false }
    }

    /// Adds an operation that gives a scalar.
    pub fn scalar(&mut self, kernel: impl Kernel + 'static, operands: &[Term]) -> Term {
        Term { scalar: true, ..self.vector(kernel, operands) }
    }

    /// Adds the operations that give `field` at `point`.
    pub fn field(&mut self, field: &Field, point: Term) -> Result<Term, Problem> {
        let key = (Arc::as_ptr(&field.0), point);
        if let Some(&term) = self.built.get(&key) {
            return Ok(term);
        }
        if self.depth == MAX_DEPTH {
            return Err(Problem::new(format!(
                "fields are made of other fields more than {MAX_DEPTH} deep"
            )));
        }
        field.check(&ANY)?;
        self.depth += 1;
        let term = match &*field.0 {
            Node::Source(source) => source.compile(self, point)?,
            Node::Number(number) => self.scalar(Number(*number), &[]),
            // A name may hold spaces or dashes when it stands alone.
            Node::Text(text) if self.scope.fields.get(text).is_some() => self.named(text, point)?,
            Node::Text(text) => self.expression(text, point)?,
            Node::Binary(operator, left, right) => {
                let operands = [self.field(left, point)?, self.field(right, point)?];
                self.binary(*operator, operands)?
            }
        };
        self.depth -= 1;
        if self.operations.len() > MAX_OPERATIONS {
            return Err(Problem::new(format!(
                "the field comes to more than {MAX_OPERATIONS} operations"
            )));
        }
        self.built.insert(key, term);
        Ok(term)
    }

    fn named(&mut self, name: &str, point: Term) -> Result<Term, Problem> {
        let fields = self.scope.fields;
        let Some((name, field)) = fields.iter().find(|(known, _)| *known == name) else {
            return Err(
                match fields.names().find(|known| known.split(['-', ' ']).any(|word| word == name))
                {
                    Some(known) => Problem::unknown("field", name, []).with_help(format!(
                        "in an expression, write the name {known} between backticks"
                    )),
                    None => Problem::unknown("field", name, fields.names()),
                },
            );
        };
        if let Some(first) = self.naming.iter().position(|outer| *outer == name) {
            let circle = self.naming[first..].join(" -> ");
            return Err(Problem::new(format!(
                "the field `{name}` is made of itself: {circle} -> {name}"
            )));
        }
        self.naming.push(name);
        let term = self.field(field, point).map_err(|problem| problem.in_thing("fields", name));
        self.naming.pop();
        term
    }

    fn expression(&mut self, text: &str, point: Term) -> Result<Term, Problem> {
        let mut stack = Vec::new();
        for (step, bytes) in parse(text)? {
            let term = match step {
                Step::Number(number) => Ok(self.scalar(Number(number), &[])),
                Step::Name(name) => self.named(name, point),
                Step::Binary(operator) => {
                    let operands = stack.split_off(stack.len() - 2);
                    self.binary(operator, [operands[0], operands[1]])
                }
            };
            // A fault with a path lies in another field, and has its own place there.
            stack.push(term.map_err(|fault| {
                if fault.path.is_empty() { fault.at_bytes(Some(bytes)) } else { fault }
            })?);
        }
        Ok(stack[0])
    }

    fn binary(
        &mut self,
        operator: Operator,
        operands @ [a, b]: [Term; 2],
    ) -> Result<Term, Problem> {
        let term = match (operator, a.scalar, b.scalar) {
            (Operator::Multiply, false, false) => return Ok(self.scalar(Dot, &operands)),
            (Operator::Multiply, _, true) => self.vector(Scaled, &operands),
            (Operator::Multiply, true, false) => return Ok(self.vector(Scaled, &[b, a])),
            (_, true, false) | (_, false, true) => {
                let [left, right] =
                    operands.map(|term| if term.scalar { "scalar" } else { "vector" });
                let message =
                    format!("this needs two vectors or two scalars, not a {left} and a {right}");
                return Err(Problem::new(message).with_help("`*` scales a vector by a scalar"));
            }
            (Operator::Add, ..) => self.vector(Sum, &operands),
            (Operator::Subtract, ..) => self.vector(Difference, &operands),
            (Operator::Or, ..) => self.vector(Override, &operands),
        };
        Ok(Term { scalar: a.scalar, ..term })
    }
}
