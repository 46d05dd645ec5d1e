//! The rules that a kind of tree grows by.

use super::{LSystem, WeberPenn};
use crate::frame::Texture;
use crate::param::{Color, File, Files, Loadable, Problem};
use crate::{FORMAT_VERSION, choice, params};

params! {
    /// A kind of tree.
    pub struct Species {
        /// The version of the format that the file is written in.
        version: u32 = 1 => "", 1.0..=FORMAT_VERSION as f64;
        /// Height of a grown tree, roughly. Lengths in `levels` and `crown` are shares of it.
        height: f32 = 9.0 => "m", 0.05..=150.0;
        /// The trunk's radius above its flare, as a share of `height`.
        girth: f32 = 0.02 => "", 0.001..=0.2;
        /// How much wider than that the trunk is at the ground.
        flare: f32 = 0.5 => "", 0.0..=3.0;
        /// Trunks start up to this far from the tree's place, as a share of `height`.
        spread: f32 = 0.0 => "", 0.0..=5.0;
        /// Where wood divides, its radii to this power add up. Higher gives thicker twigs.
        pipe_exponent: f32 = 2.0 => "", 1.5..=3.5;
        /// The outline that branches are pruned to.
        crown: Crown = Crown::default();
        /// The rules of the trunk, then of its limbs, and so on out to the twigs.
        levels: Vec<Level> = default_levels();
        /// Grows it in place of `levels` and `crown`.
        lsystem: Option<LSystem> = None;
        /// Grows it in place of `levels`, `crown` and `girth`.
        weber_penn: Option<WeberPenn> = None;
        /// The look of the wood.
        bark: Bark = Bark::default();
        /// The look of the leaves. Each level says how many it bears.
        leaves: Leaves = Leaves::default();
    }

    /// The outline that a tree's branches are pruned to, which is as tall as the tree.
    pub struct Crown {
        /// Its form.
        shape: Envelope = Envelope::Round;
        /// Its width, as a share of the tree's height.
        width: f32 = 0.9 => "", 0.02..=10.0;
        /// Where it is widest, as a share of the tree's height.
        widest: f32 = 0.5 => "", 0.0..=0.95;
        /// How far short of the outline a limb and all that it bears may stop, as a share.
        raggedness: f32 = 0.2 => "", 0.0..=0.9;
        /// Branches level out before they sink below this share of the tree's height.
        clearance: f32 = 0.2 => "", 0.0..=1.0;
    }

    /// The rules of one level of branching. A pair of numbers runs from a base to a tip.
    pub struct Level {
        /// Stems on a parent of full length; a shorter one bears fewer. At the first level, trunks.
        count: u32 = 1 => "", 1.0..=10_000.0;
        /// The stretch of the parent that bears them, as shares of its length.
        span: [f32; 2] = [0.3, 1.0] => "", 0.0..=1.0;
        /// Length of the first and last stems in that stretch, as shares of the tree's height.
        length: [f32; 2] = [0.3, 0.2] => "", 0.002..=2.0;
        /// How much a stem's length may differ from that, as a share.
        length_variation: f32 = 0.2 => "", 0.0..=0.9;
        /// Angle of the first and last stems from their parent, or of trunks from upright.
        angle: [f32; 2] = [60.0, 35.0] => "degrees", 0.0..=180.0;
        /// How much a stem's angle, and its turn round the parent, may differ from the rule.
        angle_variation: f32 = 10.0 => "degrees", 0.0..=180.0;
        /// Turn round the parent from one stem to the next.
        spiral: f32 = 137.5 => "degrees", -360.0..=360.0;
        /// Stems that leave the parent together, evenly spaced round it.
        whorl: u32 = 1 => "", 1.0..=100.0;
        /// How far new stems are pressed into a level spray, as on a fir's bough.
        flatten: f32 = 0.0 => "", 0.0..=1.0;
        /// Conic segments in a stem of full length.
        segments: u32 = 4 => "", 1.0..=100.0;
        /// How far each segment may stray from the stem's course.
        crookedness: f32 = 12.0 => "degrees", 0.0..=90.0;
        /// Bend toward the sky over a stem's length, at its base and its tip. Below zero it droops.
        rise: [f32; 2] = [0.0, 20.0] => "degrees", -1440.0..=1440.0;
        /// How strongly a new stem turns away from the middle of the crown, toward the light.
        outward: f32 = 0.0 => "", 0.0..=2.0;
        /// How many times a stem forks on the way to any one tip, on average.
        forks: f32 = 0.0 => "", 0.0..=20.0;
        /// Angle between the two arms of a fork.
        fork_angle: f32 = 45.0 => "degrees", 0.0..=180.0;
        /// The share of a stem, from its base, that never forks.
        fork_start: f32 = 0.25 => "", 0.0..=1.0;
        /// Leaves on each stem.
        leaves: u32 = 0 => "", 0.0..=10_000.0;
    }

    /// The look of a tree's wood.
    pub struct Bark {
        /// Its colour.
        color: Color = Color::hex(0x6f5f4d);
        /// The colour of the thinnest wood, if that differs.
        young_color: Option<Color> = None;
        /// Wood turns to that colour below this share of the trunk's radius.
        young_below: f32 = 0.4 => "", 0.01..=1.0;
        /// The generated texture.
        pattern: Pattern = Pattern::Furrowed;
        /// A picture that tiles, in place of the pattern and the colours.
        texture: Option<File<Texture>> = None;
        /// About how wide one tile of the texture is on thick wood.
        tile: f32 = 0.7 => "m", 0.01..=100.0;
        /// How deep the texture's dark parts look.
        furrows: f32 = 0.7 => "", 0.0..=1.0;
    }

    /// The look of a tree's leaves. Where they are on cards, each card counts as one leaf.
    pub struct Leaves {
        /// The shape of one leaf.
        outline: Outline = Outline::Oval;
        /// What each card shows.
        card: Card = Card::Leaf;
        /// A picture with its stalk at the bottom, in place of the outline, the card and the colours.
        texture: Option<File<Texture>> = None;
        /// Length of a leaf.
        length: f32 = 0.15 => "m", 0.001..=5.0;
        /// Its width, as a share of its length.
        width: f32 = 0.62 => "", 0.01..=2.0;
        /// How much its size may differ, as a share.
        size_variation: f32 = 0.25 => "", 0.0..=0.9;
        /// Corners along each edge of an oval, or strips along a card. Each costs two triangles a leaf.
        corners: u32 = 2 => "", 1.0..=8.0;
        /// The stretch of a stem that bears leaves, as shares of its length.
        span: [f32; 2] = [0.15, 1.0] => "", 0.0..=1.0;
        /// Angle from the stem.
        angle: f32 = 60.0 => "degrees", 0.0..=180.0;
        /// Turn round the stem from one leaf to the next.
        spiral: f32 = 137.5 => "degrees", -360.0..=360.0;
        /// How far the light brings a leaf toward level.
        level: f32 = 0.4 => "", 0.0..=1.0;
        /// How strongly its weight pulls it down; at 1 a level leaf hangs at 45 degrees.
        hang: f32 = 0.15 => "", 0.0..=10.0;
        /// How far its face turns from the sky, outward and by chance.
        tilt: f32 = 0.6 => "", 0.0..=5.0;
        /// How far it arches between stalk and tip.
        curl: f32 = 17.0 => "degrees", 0.0..=180.0;
        /// How far a card's edges lift, over its half-width; below zero they hang. It doubles the triangles.
        fold: f32 = 0.0 => "", -2.0..=2.0;
        /// The colour of the darkest leaves.
        color: Color = Color::hex(0x386524);
        /// The colour of the youngest. Each twig and each leaf falls somewhere between the two.
        young_color: Color = Color::hex(0x7c9e3a);
        /// How far the tip flutters in a strong wind, as a share of the length.
        flutter: f32 = 0.3 => "", 0.0..=1.0;
    }
}

choice! {
    /// The form of a crown.
    pub enum Envelope {
        /// An ellipsoid.
        Round = "round",
        /// Narrowing evenly to a point.
        Cone = "cone",
        /// Straight sides and a blunt top.
        Column = "column",
        /// Widening upward, to a dome.
        Vase = "vase",
    }
}

choice! {
    /// A generated texture of bark.
    pub enum Pattern {
        /// Long ridges, as on an oak.
        Furrowed = "furrowed",
        /// Plates between cracks, as on a pine.
        Plated = "plated",
        /// Dark scars and dashes, as on a birch.
        Papery = "papery",
        /// The scars of fallen fronds, as on a palm.
        Ringed = "ringed",
        /// Mottled, with a few eyes, as on an aspen.
        Smooth = "smooth",
    }
}

choice! {
    /// The shape of one leaf.
    pub enum Outline {
        /// Pointed at both ends.
        Oval = "oval",
        /// As an oak's.
        Lobed = "lobed",
        /// As a maple's.
        Palmate = "palmate",
        /// As a birch's.
        Toothed = "toothed",
        /// As an aspen's.
        Round = "round",
        /// As a willow's.
        Lance = "lance",
        /// As a conifer's.
        Needle = "needle",
    }
}

choice! {
    /// What one card of foliage shows.
    pub enum Card {
        /// One leaf.
        Leaf = "leaf",
        /// A flat, branching twig in leaf.
        Twig = "twig",
        /// Three brushes, as on a pine.
        Tuft = "tuft",
        /// A rib with a row of leaflets on each side.
        Frond = "frond",
    }
}

/// A round-headed broadleaf with one leading trunk.
fn default_levels() -> Vec<Level> {
    let level = |count, length, segments| Level { count, length, segments, ..Level::default() };
    vec![
        Level {
            angle: [0.0; 2],
            angle_variation: 3.0,
            length_variation: 0.05,
            crookedness: 6.0,
            ..level(1, [0.75; 2], 16)
        },
        Level { angle: [75.0, 30.0], rise: [5.0, 25.0], forks: 1.0, ..level(20, [0.4, 0.24], 8) },
        Level { outward: 0.3, crookedness: 16.0, leaves: 6, ..level(10, [0.16, 0.11], 4) },
        Level { outward: 0.3, span: [0.2, 1.0], leaves: 18, ..level(10, [0.07, 0.05], 2) },
    ]
}

impl Loadable for Species {
    const KIND: &'static str = "species";

    fn load(name: &str, files: &dyn Files) -> Result<Self, Problem> {
        files.species(name)
    }
}
