//! The mesh of one leaf, which every leaf of a tree copies.

use std::f32::consts::PI;

use glam::{Vec2, Vec3};

use super::card;
use super::species::Leaves;

/// How far an oval's edges lift from its midrib, over its half-width.
const CUP: f32 = 0.3;

/// One corner of a leaf one metre long, in axes that run across it, along it and out of its face.
pub(super) struct Corner {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
}

/// An oval, or a card that a texture is cut from.
#[derive(Default)]
pub(super) struct Blade {
    pub corners: Vec<Corner>,
    pub triangles: Vec<[u32; 3]>,
    /// Without the texture's holes.
    pub area: f32,
}

impl Blade {
    /// Less `detail` gives fewer corners.
    pub fn new(rule: &Leaves, detail: f32) -> Self {
        let coverage = card::texture(rule).map(|texture| texture.coverage());
        let rows = (rule.corners as f32 * libm::powf(detail, 0.3)).round().max(1.0) as u32;
        let mut blade = Self::default();
        match coverage {
            None => blade.cut_oval(rule, rows + 1),
            Some(_) => blade.cut_card(rule, rows, rule.fold != 0.0 && detail > 0.05),
        }
        let area = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|corner| blade.corners[corner as usize].position);
            (b - a).cross(c - a).length() / 2.0
        };
        blade.area = blade.triangles.iter().map(area).sum::<f32>() * coverage.unwrap_or(1.0);
        blade
    }

    /// Its corners and triangles, if they are so few that one normal will do for all.
    pub fn flat(&self) -> Option<(&[Corner; 4], &[[u32; 3]; 2])> {
        self.corners.as_array().zip(self.triangles.as_array())
    }

    /// Adds the corner `x` from -1 to 1 across and `y` from 0 to 1 along. The midrib is an arc.
    fn add_corner(&mut self, rule: &Leaves, x: f32, y: f32, fold: f32) {
        let curl = rule.curl.to_radians().max(1e-2);
        let (sin, cos) = libm::sincosf(curl * y);
        let (midrib, face) = (Vec3::new(0.0, sin, cos - 1.0) / curl, Vec3::new(0.0, sin, cos));
        self.corners.push(Corner {
            position: midrib + (Vec3::X * x + face * fold * x.abs()) * (rule.width / 2.0),
            normal: (face - Vec3::X * (fold * x)).normalize(),
            uv: Vec2::new(0.5 + 0.5 * x, 1.0 - y),
        });
    }

    fn cut_oval(&mut self, rule: &Leaves, bands: u32) {
        let widest = libm::sinf(PI * (bands / 2) as f32 / bands as f32);
        self.add_corner(rule, 0.0, 0.0, 0.0);
        for band in 1..bands {
            let (sin, cos) = libm::sincosf(PI * band as f32 / bands as f32);
            for side in [1.0, -1.0] {
                self.add_corner(rule, side * sin / widest, 0.5 - 0.42 * cos, CUP);
            }
        }
        self.add_corner(rule, 0.0, 1.0, 0.0);
        let zigzag =
            |n: u32| if n.is_multiple_of(2) { [n, n + 1, n + 2] } else { [n + 1, n, n + 2] };
        self.triangles.extend((0..2 * bands - 2).map(zigzag));
    }

    fn cut_card(&mut self, rule: &Leaves, rows: u32, folded: bool) {
        let (columns, fold) = if folded { (2, rule.fold) } else { (1, 0.0) };
        for row in 0..=rows {
            for column in 0..=columns {
                let here = self.corners.len() as u32;
                self.add_corner(
                    rule,
                    2.0 * column as f32 / columns as f32 - 1.0,
                    row as f32 / rows as f32,
                    fold,
                );
                if row > 0 && column > 0 {
                    let below = here - columns - 1;
                    self.triangles.extend([[below - 1, below, here], [below - 1, here, here - 1]]);
                }
            }
        }
    }
}
