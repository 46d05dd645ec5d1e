//! Bracketed, stochastic and parametric L-systems (Prusinkiewicz and Lindenmayer 1990).

mod arithmetic;
mod derive;
mod syntax;
mod turtle;

use glam::Vec3;

use super::{Shape, Sketch, Species};
use crate::param::{Named, Within};
use crate::{Problem, Random, params};
use turtle::Drawing;

params! {
    /// An [L-system](l-systems.md): a word that rules rewrite and a turtle then draws.
    pub struct LSystem {
        /// The word that it starts from.
        axiom: String;
        /// Each is `A(x) : condition -> successor : weight`; only the symbol and the arrow are needed.
        rules: Vec<String> = Vec::new();
        /// How many times the word is rewritten.
        steps: u32 = 5 => "", 0.0..=1000.0;
        /// Numbers that the axiom and the rules may name.
        constants: Named<f64> = Named::default();
        /// The size of a turn that states none.
        angle: f32 = 25.0 => "degrees", -360.0..=360.0;
        /// How much each turn may differ from its size.
        angle_variation: f32 = 0.0 => "degrees", 0.0..=180.0;
        /// The length of a step that states none.
        length: f32 = 1.0 => "", 1e-6..=1e6;
        /// How much each step may differ from its length, as a share.
        length_variation: f32 = 0.0 => "", 0.0..=0.9;
        /// What `!` multiplies the width by, when it states none.
        narrowing: f32 = 0.7 => "", 0.01..=10.0;
        /// The direction that segments bend toward.
        tropism: Vec3 = Vec3::NEG_Y => "", -100.0..=100.0;
        /// After each segment, the turtle turns by this times the length of heading × `tropism`.
        susceptibility: f32 = 0.0 => "radians", -10.0..=10.0;
        /// The symbols that draw a segment.
        draw: String = "FG".into();
        /// The symbols that add a leaf.
        leaf: String = "L".into();
        /// Scales the drawing to the species' `height` and `girth`. Without it, it is in metres.
        fit: bool = true;
    }
}

/// The thinnest wood that the pipe model gives, as a share of the trunk's radius.
const THINNEST: f32 = 0.02;

impl LSystem {
    /// Reads the axiom and the rules, without running them.
    pub fn check_syntax(&self) -> Result<(), Problem> {
        derive::parse(self).map(drop)
    }

    /// One plant, with the size and look of `species`.
    pub(super) fn grow(&self, species: &Species, random: Random) -> Result<Shape, Problem> {
        let word = derive::derive(self, random.named("rules")).within("lsystem")?;
        let drawing = turtle::draw(self, &word, random.named("turtle")).within("lsystem")?;
        let (top, reach) =
            drawing.strokes.iter().fold((0.0_f32, 0.0_f32), |(top, reach), stroke| {
                (top.max(stroke.end.y), reach.max(stroke.end.length()))
            });
        // A plant that creeps or hangs has no height to speak of.
        let scale = if self.fit { species.height / top.max(0.2 * reach) } else { 1.0 };
        let radii = self.radii(&drawing, species);

        let mut sketch = Sketch::new(random.named("leaves"));
        let mut points = vec![0; drawing.strokes.len()];
        for (index, stroke) in drawing.strokes.iter().enumerate().skip(1) {
            let segment = (stroke.end * scale, radii[index]);
            points[index] = sketch.add_segment(points[stroke.parent], stroke.level, segment);
        }
        for (index, leaf) in (0..).zip(&drawing.leaves) {
            let variation = species.leaves.size_variation;
            let length =
                leaf.size * species.leaves.length * random.nth(index).around(1.0, variation);
            if length > 1e-5 {
                sketch.add_leaf(points[leaf.stroke], leaf.base * scale, leaf.direction, length);
            }
        }
        sketch.finish(species).within("lsystem")
    }

    /// The radius of each stroke: as the word states it, or else by the pipe model.
    fn radii(&self, drawing: &Drawing, species: &Species) -> Vec<f32> {
        let strokes = &drawing.strokes;
        let mut sizes: Vec<f32> = strokes.iter().map(|stroke| stroke.width / 2.0).collect();
        if !drawing.has_widths {
            // Each stroke has a pipe for each unit of length that it bears.
            sizes.fill(0.0);
            for (index, stroke) in strokes.iter().enumerate().skip(1).rev() {
                let pipes = sizes[index] + stroke.end.distance(strokes[stroke.parent].end);
                sizes[stroke.parent] += pipes;
                sizes[index] = libm::powf(pipes, 1.0 / species.pipe_exponent);
            }
        }
        let thickest = sizes[1..].iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        let trunk = species.girth * species.height;
        let radius = |size: f32| match (drawing.has_widths, self.fit) {
            (true, false) => size,
            (true, true) => trunk * (size / thickest),
            (false, _) => trunk * (size / thickest).max(THINNEST),
        };
        sizes.into_iter().map(|size| radius(size).max(1e-5)).collect()
    }
}
