//! The algebra's operators and functions: their names, their types, and the operations that they add.

use super::compile::{Builder, Term};
use super::operators::*;
use crate::param::Problem;

/// The distance either side of a point over which `gradient` measures, unless it is given one.
pub(super) const GRADIENT_STEP: f32 = 0.01;

/// Something that an expression does to its operands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Function {
    Or,
    Add,
    Subtract,
    Multiply,
    Normalize,
    Length,
    Limit,
    Blend,
    Gradient,
    Min,
    Max,
}

/// The functions that are called by name, each with how it is called.
const NAMED: [(&str, Function, &str); 7] = [
    ("normalize", Function::Normalize, "normalize(vector)"),
    ("length", Function::Length, "length(vector)"),
    ("limit", Function::Limit, "limit(vector, scalar)"),
    ("blend", Function::Blend, "blend(vector, vector, scalar) or blend(scalar, scalar, scalar)"),
    ("gradient", Function::Gradient, "gradient(scalar) or gradient(scalar, scalar)"),
    ("min", Function::Min, "min(scalar, scalar)"),
    ("max", Function::Max, "max(scalar, scalar)"),
];

impl Function {
    pub fn named(name: &str) -> Result<Self, Problem> {
        let found =
            NAMED.iter().find(|(known, ..)| *known == name).map(|&(_, function, _)| function);
        found.ok_or_else(|| Problem::unknown("function", name, NAMED.map(|(known, ..)| known)))
    }

    /// Adds the operations that give this function of `operands`, which were all built at `point`.
    pub fn apply(
        self,
        builder: &mut Builder,
        operands: &[Term],
        point: Term,
    ) -> Result<Term, Problem> {
        const S: bool = true;
        const V: bool = false;
        let types: Vec<bool> = operands.iter().map(|term| term.scalar).collect();
        let term = match (self, &types[..]) {
            (Self::Multiply, [V, V]) => return Ok(builder.scalar(Dot, operands)),
            (Self::Multiply, [S, V]) => {
                return Ok(builder.vector(Scaled, &[operands[1], operands[0]]));
            }
            (Self::Length, [V]) => return Ok(builder.scalar(Length, operands)),
            (Self::Gradient, [S] | [S, S]) => {
                let step = operands
                    .get(1)
                    .copied()
                    .unwrap_or_else(|| builder.scalar(Number(GRADIENT_STEP), &[]));
                return gradient(builder, operands[0], step, point);
            }
            (Self::Multiply, [_, S]) => builder.vector(Scaled, operands),
            (Self::Add, [S, S] | [V, V]) => builder.vector(Sum, operands),
            (Self::Subtract, [S, S] | [V, V]) => builder.vector(Difference, operands),
            (Self::Or, [S, S] | [V, V]) => builder.vector(Override, operands),
            (Self::Normalize, [V]) => builder.vector(Normalized, operands),
            (Self::Limit, [V, S]) => builder.vector(Limited, operands),
            (Self::Blend, [S, S, S] | [V, V, S]) => builder.vector(Blended, operands),
            (Self::Min, [S, S]) => builder.vector(Least, operands),
            (Self::Max, [S, S]) => builder.vector(Greatest, operands),
            _ => return Err(self.mismatch(&types)),
        };
        Ok(Term { scalar: types[0], ..term })
    }

    fn mismatch(self, scalars: &[bool]) -> Problem {
        let found: Vec<&str> =
            scalars.iter().map(|&scalar| if scalar { "scalar" } else { "vector" }).collect();
        match NAMED.iter().find(|(_, function, _)| *function == self) {
            Some((name, _, usage)) => {
                Problem::new(format!("expected {usage}, found {name}({})", found.join(", ")))
            }
            None => Problem::new(format!(
                "this needs two vectors or two scalars, not a {}",
                found.join(" and a ")
            ))
            .with_help("`*` scales a vector by a scalar"),
        }
    }
}

/// The gradient of `scalar`, which was built at `point`, by central differences over `step` either side.
pub(super) fn gradient(
    builder: &mut Builder,
    scalar: Term,
    step: Term,
    point: Term,
) -> Result<Term, Problem> {
    let mut slopes = Vec::new();
    for axis in glam::Vec3::AXES {
        let [ahead, behind] =
            [axis, -axis].map(|toward| builder.vector(Nudged(toward), &[point, step]));
        let values = [builder.again(scalar, point, ahead)?, builder.again(scalar, point, behind)?];
        slopes.push(builder.scalar(Slope, &[values[0], values[1], step]));
    }
    Ok(builder.vector(Assembled, &slopes))
}
