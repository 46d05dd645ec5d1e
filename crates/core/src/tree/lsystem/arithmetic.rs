//! The arithmetic of parametric rules, as postfix steps.

use crate::Random;

type Unary = fn(f64) -> f64;
type Binary = fn(f64, f64) -> f64;

/// One step of a formula. Each leaves one number on the stack.
#[derive(Clone, Copy)]
pub(super) enum Step {
    Number(f64),
    /// The parameter in this place of the module being rewritten.
    Parameter(usize),
    Unary(Unary),
    Binary(Binary),
    /// Uniform between the two numbers before it.
    Random,
}

fn truth(holds: bool) -> f64 {
    u8::from(holds).into()
}

/// How tightly `^` binds: more than a sign does, and from the right.
pub(super) const POWER: u8 = 6;

/// Each operator, longest spelling first, with how tightly it binds.
pub(super) const OPERATORS: [(&str, u8, Binary); 19] = [
    ("||", 1, |a, b| truth(a != 0.0 || b != 0.0)),
    ("|", 1, |a, b| truth(a != 0.0 || b != 0.0)),
    ("&&", 2, |a, b| truth(a != 0.0 && b != 0.0)),
    ("&", 2, |a, b| truth(a != 0.0 && b != 0.0)),
    ("==", 3, |a, b| truth(a == b)),
    ("=", 3, |a, b| truth(a == b)),
    ("!=", 3, |a, b| truth(a != b)),
    ("<=", 3, |a, b| truth(a <= b)),
    ("≤", 3, |a, b| truth(a <= b)),
    (">=", 3, |a, b| truth(a >= b)),
    ("≥", 3, |a, b| truth(a >= b)),
    ("<", 3, |a, b| truth(a < b)),
    (">", 3, |a, b| truth(a > b)),
    ("+", 4, |a, b| a + b),
    ("-", 4, |a, b| a - b),
    ("*", 5, |a, b| a * b),
    ("/", 5, |a, b| a / b),
    ("%", 5, libm::fmod),
    ("^", POWER, libm::pow),
];

pub(super) const NEGATE: Step = Step::Unary(|a| -a);
pub(super) const NOT: Step = Step::Unary(|a| truth(a == 0.0));

pub(super) const FUNCTIONS: [(&str, Step); 12] = [
    ("sin", Step::Unary(|degrees| libm::sin(degrees.to_radians()))),
    ("cos", Step::Unary(|degrees| libm::cos(degrees.to_radians()))),
    ("tan", Step::Unary(|degrees| libm::tan(degrees.to_radians()))),
    ("sqrt", Step::Unary(f64::sqrt)),
    ("exp", Step::Unary(libm::exp)),
    ("log", Step::Unary(libm::log)),
    ("abs", Step::Unary(f64::abs)),
    ("floor", Step::Unary(f64::floor)),
    ("ceil", Step::Unary(f64::ceil)),
    ("min", Step::Binary(f64::min)),
    ("max", Step::Binary(f64::max)),
    ("random", Step::Random),
];

/// The value of `steps`. `stack` is working memory.
pub(super) fn evaluate(
    steps: &[Step],
    parameters: &[f64],
    random: Random,
    stack: &mut Vec<f64>,
) -> f64 {
    // The top of the stack is kept apart. The parser leaves no step short of operands.
    let mut top = 0.0;
    stack.clear();
    for (index, &step) in steps.iter().enumerate() {
        if matches!(step, Step::Number(_) | Step::Parameter(_)) {
            stack.push(top);
        }
        top = match step {
            Step::Number(number) => number,
            Step::Parameter(place) => parameters[place],
            Step::Unary(function) => function(top),
            Step::Binary(function) => function(stack.pop().unwrap_or_default(), top),
            Step::Random => {
                let low = stack.pop().unwrap_or_default();
                low + (top - low) * f64::from(random.nth(index as u64).unit())
            }
        };
    }
    top
}
