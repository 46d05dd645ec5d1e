//! What the sway needs to know of a tree: the mass, drag and give of each segment.

use std::f32::consts::PI;

use glam::Vec3;

use crate::tree::{Point, Skeleton, TreeDef};

/// Kilograms a cubic metre.
const AIR_DENSITY: f32 = 1.2;
/// Of a leaf's area: it is seldom face on to the wind, and is sheltered by the leaves round it.
const LEAF_DRAG_COEFFICIENT: f32 = 0.3;
/// Kilograms a square metre.
const LEAF_MASS: f32 = 0.12;
/// Wood at a rigidity of 0 keeps this share of its stiffness, which only keeps its joints from winding up.
const LIMPEST: f32 = 1e-7;
/// The stiffness of a living stem away from its base, over that of solid mature wood. A sixth of its
/// radius is bark, which halves it, and young wood has under half the modulus.
const YOUNG_WOOD: f32 = 0.2;
/// The share of a stem's length over which its base's greater stiffness falls by a factor of e.
const COLLAR: f32 = 0.1;
/// The drag of a rod that points any way, over that of one across the wind: the mean of sin³.
const ANY_WAY: f32 = 3.0 * PI / 16.0;

/// One segment, and the joint at its start.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Beam {
    pub parent: u32,
    /// Of its end at rest, from the tree's place.
    pub position: Vec3,
    pub(super) mass: f32,
    /// About its middle.
    pub(super) inertia: f32,
    /// The joint's turn over its torque.
    pub(super) compliance: f32,
    /// Force over speed squared: across its own wood, through its leaves, and through lumped twigs.
    pub(super) wood_drag: f32,
    pub(super) leaf_drag: f32,
    pub(super) twig_drag: f32,
}

impl Beam {
    /// The drag of all its wood, for a wind from any side.
    pub(super) fn bare_drag(&self) -> f32 {
        self.wood_drag * ANY_WAY + self.twig_drag
    }

    /// Its drag in a fresh breeze, in which leaves have half streamlined.
    pub(super) fn drag(&self) -> f32 {
        self.bare_drag() + 0.5 * self.leaf_drag
    }
}

/// A tree's beams, parents first. Beam 0 is the root point, and has no segment.
#[derive(Clone, Debug)]
pub(crate) struct Timber(pub Vec<Beam>);

/// A segment and all that it carries, seen from its joint.
#[derive(Clone, Copy, Default)]
pub(super) struct Burden {
    pub drag: f32,
    /// The sums of drag times offset.
    pub bare_lever: Vec3,
    pub leaf_lever: Vec3,
    /// The longest way along the wood to a tip.
    pub reach: f32,
    mass: f32,
    mass_lever: Vec3,
    inertia: f32,
    /// The square of the time that it takes to swing through a radian, by Dunkerley's sum.
    pub slowness: f32,
}

impl Burden {
    /// Torque over speed squared in a fresh breeze. It is never zero, however well balanced.
    pub fn moment(&self) -> f32 {
        (self.bare_lever + 0.5 * self.leaf_lever).length().max(0.05 * self.drag * self.reach)
    }

    /// The wood, leaf and twig drag that give a lone rod of `length` the same torque.
    pub fn as_one_rod(&self, length: f32) -> [f32; 3] {
        [self.bare_lever.length() / ANY_WAY, self.leaf_lever.length(), 0.0]
            .map(|moment| 2.0 * moment / length)
    }
}

impl Timber {
    /// The wood that `def` states. If it has `grown`, it is stiffest at the base of each stem.
    pub fn new(skeleton: &Skeleton, def: &TreeDef, grown: bool) -> Self {
        let points = skeleton.points();
        let maturity = if grown { maturity(points) } else { vec![1.0; points.len()] };
        let mut beams = vec![Beam { position: points[0].position, ..Beam::default() }];
        // Each joint stands for half of its own segment and half of its parent. The ground is rigid.
        let mut halves = vec![0.0];
        for (point, maturity) in points.iter().zip(maturity).skip(1) {
            let rigidity = def.rigidity.at(point.level as usize);
            let odds = rigidity / (1.0 - rigidity).max(1e-4);
            let modulus = f64::from(def.wood.modulus * (maturity * odds * odds).max(LIMPEST));
            // Limp wood would coil and whip like a heavy chain. To stream like a ribbon, it grows
            // lighter and feels the air along its length too.
            let slack = (1.0 - 2.0 * rigidity).max(0.0);
            let limpness = slack * slack * slack * slack;
            let (length, radius) = (length_of(point, points), point.radius);
            let mass = (def.wood.density * PI * radius * radius * length
                + LEAF_MASS * point.leaf_area)
                * (1.0 - 0.97 * limpness);
            let area_moment = std::f64::consts::FRAC_PI_4 * libm::pow(radius.into(), 4.0);
            let half = f64::from(length) / (2.0 * modulus * area_moment);
            let compliance =
                if rigidity < 1.0 { half + halves[point.parent as usize] } else { 0.0 };
            halves.push(half);
            beams.push(Beam {
                parent: point.parent,
                position: point.position,
                mass,
                inertia: mass * (3.0 * radius * radius + length * length) / 12.0,
                compliance: compliance.min(1e18) as f32,
                wood_drag: AIR_DENSITY * radius * length,
                leaf_drag: AIR_DENSITY
                    * (0.5 * LEAF_DRAG_COEFFICIENT * point.leaf_area + limpness * radius * length),
                twig_drag: 0.0,
            });
        }
        Self(beams)
    }

    /// From the start of a beam to its end.
    pub(super) fn span(&self, beam: usize) -> Vec3 {
        self.0[beam].position - self.0[self.0[beam].parent as usize].position
    }

    pub(super) fn burdens(&self) -> Vec<Burden> {
        let mut burdens = vec![Burden::default(); self.0.len()];
        let mut drags = vec![(0.0, 0.0); self.0.len()];
        for (index, beam) in self.0.iter().enumerate().skip(1).rev() {
            let (span, onward, (bare, leaf)) = (self.span(index), burdens[index], drags[index]);
            let inertia = onward.inertia
                + beam.inertia
                + 2.0 * span.dot(onward.mass_lever)
                + span.length_squared() * (onward.mass + beam.mass / 4.0);
            let own = Burden {
                drag: onward.drag + beam.drag(),
                bare_lever: onward.bare_lever + span * (bare + beam.bare_drag() / 2.0),
                leaf_lever: onward.leaf_lever + span * (leaf + beam.leaf_drag / 2.0),
                reach: onward.reach + span.length(),
                mass: onward.mass + beam.mass,
                mass_lever: onward.mass_lever + span * (onward.mass + beam.mass / 2.0),
                inertia,
                slowness: onward.slowness + inertia.max(0.0) * beam.compliance,
            };
            burdens[index] = own;
            let parent = beam.parent as usize;
            drags[parent].0 += bare + beam.bare_drag();
            drags[parent].1 += leaf + beam.leaf_drag;
            let sum = &mut burdens[parent];
            sum.drag += own.drag;
            sum.bare_lever += own.bare_lever;
            sum.leaf_lever += own.leaf_lever;
            sum.reach = sum.reach.max(own.reach);
            sum.mass += own.mass;
            sum.mass_lever += own.mass_lever;
            sum.inertia += own.inertia;
            sum.slowness = sum.slowness.max(own.slowness);
        }
        burdens
    }
}

fn length_of(point: &Point, points: &[Point]) -> f32 {
    point.position.distance(points[point.parent as usize].position)
}

/// For each segment, its share of the stated stiffness: 1 at the root and at a parent branch.
fn maturity(points: &[Point]) -> Vec<f32> {
    let continues =
        |point: &Point| point.parent > 0 && point.level == points[point.parent as usize].level;
    let [mut behind, mut ahead] = [(); 2].map(|()| vec![0.0_f32; points.len()]);
    for (index, point) in points.iter().enumerate().skip(1).rev().filter(|(_, p)| continues(p)) {
        let parent = point.parent as usize;
        ahead[parent] = ahead[parent].max(ahead[index] + length_of(point, points));
    }
    let mut maturity = vec![1.0; points.len()];
    for (index, point) in points.iter().enumerate().skip(1) {
        let length = length_of(point, points);
        behind[index] = length + if continues(point) { behind[point.parent as usize] } else { 0.0 };
        let along = (behind[index] - length / 2.0) / (behind[index] + ahead[index]);
        maturity[index] = YOUNG_WOOD + (1.0 - YOUNG_WOOD) * libm::expf(-along / COLLAR);
    }
    maturity
}
