//! The turtle that draws a word. It starts at the origin, heading up, with +z at its back.

use glam::{Mat3, Quat, Vec3};

use super::LSystem;
use super::derive::Word;
use crate::{Problem, Random};

const MAX_SEGMENTS: usize = 500_000;
const MAX_LEAVES: usize = 500_000;

/// A segment, in the word's own units.
#[derive(Default)]
pub(super) struct Stroke {
    pub parent: usize,
    pub end: Vec3,
    pub width: f32,
    /// How many brackets it is inside.
    pub level: u32,
}

pub(super) struct Leaf {
    pub stroke: usize,
    pub base: Vec3,
    pub direction: Vec3,
    /// Over the length of the species' leaves.
    pub size: f32,
}

pub(super) struct Drawing {
    /// The first is the root, which has no length.
    pub strokes: Vec<Stroke>,
    pub leaves: Vec<Leaf>,
    /// Whether the word says how wide it is.
    pub has_widths: bool,
}

#[derive(Clone, Copy)]
struct Turtle {
    position: Vec3,
    /// Takes +y to its heading, -x to its left and +z to its up.
    attitude: Quat,
    width: f32,
    /// The last that it drew.
    stroke: usize,
}

impl Turtle {
    fn heading(&self) -> Vec3 {
        self.attitude * Vec3::Y
    }

    fn turn(&mut self, axis: Vec3, degrees: f32) {
        self.attitude =
            (self.attitude * Quat::from_axis_angle(axis, degrees.to_radians())).normalize();
    }

    fn bend(&mut self, pull: Vec3) {
        self.attitude =
            (Quat::from_scaled_axis(self.heading().cross(pull)) * self.attitude).normalize();
    }

    /// Rolls until its left is level.
    fn right_itself(&mut self) {
        let heading = self.heading();
        if let Some(right) = heading.cross(Vec3::Y).try_normalize() {
            self.attitude = Quat::from_mat3(&Mat3::from_cols(right, heading, right.cross(heading)));
        }
    }
}

/// The turtle's own axis that `symbol` turns it about.
fn axis_of(symbol: char) -> Option<Vec3> {
    Some(match symbol {
        '+' => Vec3::Z,
        '-' => Vec3::NEG_Z,
        '^' => Vec3::X,
        '&' => Vec3::NEG_X,
        '/' => Vec3::Y,
        '\\' => Vec3::NEG_Y,
        _ => return None,
    })
}

fn check_size(system: &LSystem, word: &Word) -> Result<(), Problem> {
    let leaf = format!("{}{{", system.leaf);
    for (symbols, most, what) in
        [(&system.draw, MAX_SEGMENTS, "segments"), (&leaf, MAX_LEAVES, "leaves")]
    {
        let counted = |symbol| symbols.contains(symbol);
        let count = word.iter().filter(|&(symbol, _)| counted(symbol)).count();
        if count > most {
            let fault = format!("the plant has {count} {what}, past the limit of {most}");
            return Err(word.too_large(&fault, counted));
        }
    }
    Ok(())
}

pub(super) fn draw(system: &LSystem, word: &Word, random: Random) -> Result<Drawing, Problem> {
    check_size(system, word)?;
    let (mut strokes, mut leaves, mut has_widths) = (vec![Stroke::default()], Vec::new(), false);
    let mut turtle =
        Turtle { position: Vec3::ZERO, attitude: Quat::IDENTITY, width: 1.0, stroke: 0 };
    let mut stack = Vec::new();
    let mut modules = word.iter().zip(0..);
    while let Some(((symbol, parameters), index)) = modules.next() {
        let (given, random) = (parameters.first().map(|&number| number as f32), random.nth(index));
        let draws = system.draw.contains(symbol);
        match symbol {
            _ if draws || symbol == 'f' => {
                let length = given.unwrap_or(system.length);
                turtle.position +=
                    turtle.heading() * length * random.around(1.0, system.length_variation);
                if draws {
                    let Turtle { position: end, width, stroke: parent, .. } = turtle;
                    turtle.stroke = strokes.len();
                    strokes.push(Stroke { parent, end, width, level: stack.len() as u32 });
                    turtle.bend(system.tropism * system.susceptibility);
                }
            }
            _ if symbol == '{' || system.leaf.contains(symbol) => {
                let Turtle { stroke, position: base, .. } = turtle;
                let size = given.unwrap_or(1.0);
                leaves.push(Leaf { stroke, base, direction: turtle.heading(), size });
                if symbol == '{' {
                    skip_to_close(&mut modules, ['{', '}']);
                }
            }
            '[' => stack.push(turtle),
            ']' => turtle = stack.pop().unwrap_or(turtle),
            '%' => {
                skip_to_close(&mut modules, ['[', ']']);
                turtle = stack.pop().unwrap_or(turtle);
            }
            '!' => {
                turtle.width = given.unwrap_or(turtle.width * system.narrowing);
                has_widths = true;
            }
            '|' => turtle.turn(Vec3::Z, 180.0),
            '$' => turtle.right_itself(),
            _ => {
                if let Some(axis) = axis_of(symbol) {
                    turtle.turn(
                        axis,
                        random.around(given.unwrap_or(system.angle), system.angle_variation),
                    );
                }
            }
        }
    }
    if strokes.iter().all(|stroke| stroke.end == Vec3::ZERO) {
        let help = format!(
            "a segment is drawn by one of `{}`; add a rule or a step that writes one",
            system.draw
        );
        return Err(Problem::new("the word draws nothing").with_help(help).within("axiom"));
    }
    Ok(Drawing { strokes, leaves, has_widths })
}

/// Skips to just after the end of the bracket that is open.
fn skip_to_close<'a>(
    modules: &mut impl Iterator<Item = ((char, &'a [f64]), u64)>,
    [opener, closer]: [char; 2],
) {
    let mut depth = 1;
    modules.find(|&((symbol, _), _)| {
        depth += i32::from(symbol == opener) - i32::from(symbol == closer);
        depth == 0
    });
}
