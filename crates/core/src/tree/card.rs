//! Generated textures of leaves, twigs and fronds. They are nearly grey, and the leaves' colour tints them.

use std::f32::consts::PI;
use std::sync::{Arc, OnceLock};

use glam::{FloatExt, Vec2, Vec3, Vec4};

use super::species::{Card, Leaves, Outline};
use crate::Random;
use crate::frame::Texture;

const SIDE: usize = 256;
/// Brown, once it is tinted green.
const WOOD: Vec3 = Vec3::new(0.95, 0.55, 0.6);

/// The user's picture, or else a generated one, which is made once. A single oval needs none.
pub(super) fn texture(rule: &Leaves) -> Option<Arc<Texture>> {
    static MADE: [[OnceLock<Arc<Texture>>; 7]; 4] = [const { [const { OnceLock::new() }; 7] }; 4];
    let made = &MADE[rule.card as usize][rule.outline as usize];
    match (&rule.texture, rule.card, rule.outline) {
        (Some(file), ..) => Some(file.data.clone()),
        (None, Card::Leaf, Outline::Oval) => None,
        (None, card, outline) => Some(made.get_or_init(|| Arc::new(paint(card, outline))).clone()),
    }
}

impl Outline {
    /// A leaf's width over its length.
    fn breadth(self) -> f32 {
        match self {
            Self::Oval | Self::Lobed => 0.62,
            Self::Palmate => 1.1,
            Self::Toothed => 0.72,
            Self::Round => 0.9,
            Self::Lance => 0.2,
            Self::Needle => 0.05,
        }
    }

    /// Whether a leaf holds the place that is `x` from -1 to 1 across it, and `y` from 0 to 1 along.
    fn holds(self, Vec2 { x, y }: Vec2) -> bool {
        let swell = |skew: f32| libm::sinf(PI * libm::powf(y, skew));
        let half_width = match self {
            Self::Oval => swell(0.9),
            Self::Lobed => {
                swell(1.35).sqrt() * (0.5 + 0.5 * libm::sinf(4.5 * PI * y - 0.8 * x.abs()).abs())
            }
            Self::Toothed => swell(0.6) * (1.0 - 0.14 * (9.0 * y).fract()),
            Self::Round => swell(0.8).sqrt(),
            Self::Lance => swell(0.7),
            Self::Needle => (3.0 * (1.0 - y)).min(1.0),
            Self::Palmate => {
                let spoke = Vec2::new(0.55 * x, y - 0.3);
                let angle = libm::atan2f(spoke.x.abs(), spoke.y);
                let off_lobe = 2.0 * (angle / 0.9 - (angle / 0.9).round()).abs();
                return spoke.length() < (0.7 - 0.14 * angle) * (1.0 - 0.42 * off_lobe);
            }
        };
        x.abs() < half_width
    }
}

/// A square from -0.5 to 0.5 across and 0 to 1 up, with the stalk at the origin.
struct Canvas {
    texels: Vec<Vec4>,
    outline: Outline,
    random: Random,
}

/// The unit direction this many degrees from straight up.
fn heading(degrees: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(degrees.to_radians());
    Vec2::new(sin, cos)
}

impl Canvas {
    /// Paints a strip from `base` to `base + axis`, wherever `color` of its own coordinates gives one.
    fn strip(&mut self, base: Vec2, axis: Vec2, width: f32, color: impl Fn(Vec2) -> Option<Vec3>) {
        // Anything thinner would fall between the texels.
        let half = (width / 2.0).max(0.9 / SIDE as f32);
        let texel = |at: Vec2| {
            ((at + Vec2::X * 0.5) * SIDE as f32).clamp(Vec2::ONE, Vec2::splat(SIDE as f32 - 2.0))
        };
        let (low, high) =
            (texel(base.min(base + axis) - half), texel(base.max(base + axis) + half));
        let (direction, length) = axis.normalize_and_length();
        for row in low.y as usize..=high.y as usize {
            for column in low.x as usize..=high.x as usize {
                let at = (Vec2::new(column as f32, row as f32) + 0.5) / SIDE as f32
                    - Vec2::X * 0.5
                    - base;
                let at = Vec2::new(at.perp_dot(direction) / half, at.dot(direction) / length);
                if at.x.abs() < 1.0
                    && (0.0..1.0).contains(&at.y)
                    && let Some(color) = color(at)
                {
                    self.texels[row * SIDE + column] = color.extend(1.0);
                }
            }
        }
    }

    fn leaf(&mut self, base: Vec2, axis: Vec2, width: f32) {
        self.random = self.random.nth(0);
        let (outline, shade) = (self.outline, self.random.between(0.7, 1.0));
        let tint = Vec3::new(self.random.nth(1).between(0.88, 1.0), 1.0, 0.92) * shade;
        self.strip(base, axis, width, |at| {
            let on_vein =
                at.x.abs() < 0.04 || (6.0 * at.y - 1.5 * at.x.abs()).rem_euclid(1.0) < 0.1;
            let half = if at.x < 0.0 { 0.84 } else { 0.93 };
            outline.holds(at).then(|| tint * if on_vein { 1.0 } else { half + 0.07 * at.y })
        });
    }

    /// A shoot with `count` leaves, left and right in turn, which close up toward its tip.
    fn shoot(
        &mut self,
        base: Vec2,
        degrees: f32,
        reach: f32,
        count: u32,
        length: f32,
        spread: f32,
    ) {
        let axis = heading(degrees) * reach;
        self.strip(base, axis, 0.012, |_| Some(WOOD));
        for index in 1..=count {
            let (place, side) =
                (index as f32 / count as f32, if index % 2 == 0 { 1.0 } else { -1.0 });
            let closing = 1.0 - libm::powf(place, 8.0);
            let angle = degrees + side * spread * closing * self.random.nth(2).around(1.0, 0.3);
            let length = length * self.random.nth(3).around(1.0, 0.15);
            self.leaf(
                base + axis * place,
                heading(angle) * length,
                length * self.outline.breadth(),
            );
        }
    }
}

fn paint(card: Card, outline: Outline) -> Texture {
    let mut canvas =
        Canvas { texels: vec![Vec4::ZERO; SIDE * SIDE], outline, random: Random::new(1) };
    let up = |y: f32| Vec2::Y * y;
    match (card, outline) {
        (Card::Leaf, _) => canvas.leaf(Vec2::ZERO, Vec2::Y, 1.0),
        (Card::Twig, Outline::Needle) => {
            for index in 0..8 {
                let (place, side) = (index as f32 / 7.0, if index % 2 == 0 { 1.0 } else { -1.0 });
                let reach = 0.56_f32.lerp(0.17, place);
                canvas.shoot(
                    up(0.04 + 0.66 * place),
                    side * 48.0,
                    reach,
                    (reach * 130.0) as u32,
                    0.05,
                    48.0,
                );
            }
            canvas.shoot(Vec2::ZERO, 0.0, 0.92, 120, 0.05, 48.0);
        }
        (Card::Twig, _) => {
            // Gaps between the leaves keep a far card from reading as one large leaf.
            let (count, length, spread) = match outline {
                Outline::Lance => (7, 0.2, 36.0),
                Outline::Palmate | Outline::Round => (3, 0.15, 70.0),
                _ => (4, 0.17, 65.0),
            };
            canvas.shoot(up(0.05), -52.0, 0.38, count, length, spread);
            canvas.shoot(up(0.2), 48.0, 0.4, count, length, spread);
            canvas.shoot(up(0.45), -38.0, 0.4, count, length, spread);
            canvas.shoot(up(0.6), 46.0, 0.3, count - 1, length, spread);
            canvas.shoot(Vec2::ZERO, 0.0, 0.8, count, length, spread);
        }
        (Card::Tuft, _) => {
            let count = (1.3 / outline.breadth()) as u32;
            canvas.shoot(up(0.02), -44.0, 0.42, count, 0.19, 55.0);
            canvas.shoot(up(0.14), 42.0, 0.44, count, 0.19, 55.0);
            canvas.shoot(Vec2::ZERO, 0.0, 0.78, count * 3 / 2, 0.19, 55.0);
        }
        (Card::Frond, _) => {
            // It is drawn on a card about a third as wide as it is long.
            let count = (4.4 / outline.breadth()).min(36.0) as u32;
            for index in 0..count {
                let place = index as f32 / count as f32;
                let reach = 0.5 * libm::sinf(PI * (0.14 + 0.8 * place)).sqrt();
                for side in [-1.0, 1.0] {
                    let axis = Vec2::new(side * reach, 0.1 + 0.04 * place);
                    canvas.leaf(up(0.04 + 0.85 * place), axis, 0.62 / count as f32);
                }
            }
            canvas.strip(Vec2::ZERO, up(0.95), 0.025, |_| Some(Vec3::ONE));
        }
    }
    Texture::resampled(SIDE, SIDE, |column, row| canvas.texels[(SIDE - 1 - row) * SIDE + column])
}
