//! What a user says about particles, and what each kind fills in.

use glam::Vec3;

use crate::field::{BoxDef, Field, Shape, SphereDef};
use crate::param::Color;
use crate::{Curve, MAX_AGENTS, choice, params};

/// The most rows that particles get without a `count`.
const MOST_BY_DEFAULT: f64 = 200_000.0;

params! {
    /// Leaves, snow, sparks or dust, which fall through the air and settle. What is left out suits the `kind`.
    pub struct ParticlesDef {
        /// What they are.
        kind: ParticleKind = ParticleKind::Leaves;
        /// The sphere, box or capsule that they start in.
        from: Option<Shape> = None;
        /// The name of a tree whose leafy twigs they start on, in place of `from`.
        tree: Option<String> = None;
        /// A twig lets go only in a wind at least this fast; elsewhere its share of `rate` is lost.
        tear_speed: f32 = 0.0 => "m/s", 0.0..=1e4;
        /// How many start each second. Without it: none if there is a `burst`.
        rate: Option<Curve> = None => "1/s", 0.0..=1e7;
        /// How many start all at once.
        burst: u32 = 0 => "", 0.0..=MAX_AGENTS as f64;
        /// When the burst comes. Without it: at the start of the warm-up.
        burst_time: Option<f64> = None => "s";
        /// The most that there are at once; a new one then replaces the oldest. Without it: all that start in the run, up to 200,000.
        count: Option<u32> = None => "", 1.0..=MAX_AGENTS as f64;
        /// How long each lasts. Without it, leaves and snow last for ever.
        lifetime: Option<f32> = None => "s", 1e-3..=1e6;
        /// The velocity that they start with.
        launch: Option<Curve<Vec3>> = None => "m/s", -1e4..=1e4;
        /// The most speed that is added to `launch`, in a random direction.
        scatter: Option<f32> = None => "m/s", 0.0..=1e4;
        /// The air that carries them.
        carry: Option<Field> = None;
        /// How fast they fall through still air. The slower they fall, the closer they follow `carry`.
        fall_speed: Option<f32> = None => "m/s", 1e-3..=1e4;
        /// Turns a second, in the air.
        tumble: Option<f32> = None => "1/s", 0.0..=100.0;
        /// How fast they slip from side to side as they tumble.
        flutter: Option<f32> = None => "m/s", 0.0..=100.0;
        /// A scalar field, read at y = 0, that gives the height at which they settle. Without it: 0.
        floor: Option<Field> = None => "m";
        /// What moves those that lie on the floor, such as a river.
        current: Option<Field> = None;
        /// The speed of `carry`, 0.25 m above the floor, that lifts them off it again.
        lift_speed: Option<f32> = None => "m/s", 0.0..=1e9;
        /// Their length.
        size: Option<f32> = None => "m", 1e-4..=1e3;
        /// Each takes a colour from somewhere along this list. Sparks go through it as they age.
        colors: Option<Vec<Color>> = None;
        /// How much of what is behind it one puff of dust hides, at its middle.
        opacity: f32 = 0.25 => "", 0.001..=0.99;
        /// How far each one's size, fall speed, tumble, lift speed and lifetime may be from the mean, as a share.
        variation: f32 = 0.3 => "", 0.0..=0.9;
    }
}

choice! {
    /// What particles are.
    pub enum ParticleKind {
        /// Autumn leaves.
        Leaves = "leaves",
        /// Snowflakes.
        Snow = "snow",
        /// Glowing streaks that cool and go out.
        Sparks = "sparks",
        /// Soft puffs that swell and fade.
        Dust = "dust",
    }
}

/// A definition's keys, with its kind's values for those left out.
pub(super) struct Traits {
    pub from: Shape,
    pub rate: Curve,
    pub lifetime: f32,
    pub launch: Curve<Vec3>,
    pub scatter: f32,
    pub fall_speed: f32,
    pub tumble: f32,
    pub flutter: f32,
    pub lift_speed: f32,
    pub size: f32,
    pub colors: Vec<Color>,
}

impl ParticleKind {
    fn traits(self) -> Traits {
        let ball = |height: f32, radius: f32| {
            let at = (Vec3::Y * height).into();
            Shape::Sphere(SphereDef { at, radius: radius.into(), ..Default::default() })
        };
        let colors = |list: &[u32]| list.iter().copied().map(Color::hex).collect();
        let leaves = Traits {
            from: ball(5.0, 2.0),
            rate: 30.0.into(),
            lifetime: 1e30,
            launch: Vec3::ZERO.into(),
            scatter: 0.3,
            fall_speed: 1.2,
            tumble: 0.9,
            flutter: 1.2,
            lift_speed: 6.0,
            size: 0.16,
            colors: colors(&[0x9c3a1a, 0xd9741e, 0xe8b62e, 0xa8a234]),
        };
        match self {
            Self::Leaves => leaves,
            Self::Snow => Traits {
                from: Shape::Box(BoxDef {
                    at: (Vec3::Y * 7.0).into(),
                    size: Vec3::new(16.0, 2.0, 16.0).into(),
                    ..Default::default()
                }),
                rate: 1500.0.into(),
                fall_speed: 1.0,
                tumble: 0.4,
                flutter: 0.4,
                lift_speed: 8.0,
                size: 0.04,
                colors: colors(&[0xf0f4ff, 0xffffff]),
                ..leaves
            },
            Self::Sparks => Traits {
                from: ball(0.4, 0.1),
                rate: 300.0.into(),
                lifetime: 1.4,
                launch: (Vec3::Y * 7.0).into(),
                scatter: 3.5,
                fall_speed: 7.0,
                tumble: 0.0,
                flutter: 0.0,
                size: 0.2,
                colors: colors(&[0xfff4c0, 0xffb030, 0xff6410, 0xa01c04]),
                ..leaves
            },
            Self::Dust => Traits {
                from: ball(0.6, 0.6),
                rate: 60.0.into(),
                lifetime: 5.0,
                scatter: 2.0,
                fall_speed: 0.1,
                tumble: 0.2,
                flutter: 0.4,
                lift_speed: 1.0,
                size: 0.9,
                colors: colors(&[0x8a7860, 0xbfae92]),
                ..leaves
            },
        }
    }
}

impl ParticlesDef {
    pub(super) fn traits(&self) -> Traits {
        let usual = self.kind.traits();
        let rate = if self.burst > 0 { 0.0.into() } else { usual.rate };
        Traits {
            from: self.from.clone().unwrap_or(usual.from),
            rate: self.rate.clone().unwrap_or(rate),
            lifetime: self.lifetime.unwrap_or(usual.lifetime),
            launch: self.launch.clone().unwrap_or(usual.launch),
            scatter: self.scatter.unwrap_or(usual.scatter),
            fall_speed: self.fall_speed.unwrap_or(usual.fall_speed),
            tumble: self.tumble.unwrap_or(usual.tumble),
            flutter: self.flutter.unwrap_or(usual.flutter),
            lift_speed: self.lift_speed.unwrap_or(usual.lift_speed),
            size: self.size.unwrap_or(usual.size),
            colors: self.colors.clone().unwrap_or(usual.colors),
        }
    }

    /// `count`, or else enough rows for all that can start within `seconds`.
    pub(crate) fn count_for(&self, seconds: f64) -> u32 {
        let peak = self.traits().rate.keys().iter().map(|&(_, rate)| rate).fold(0.0, f32::max);
        let streamed = (f64::from(peak) * seconds).ceil().min(MOST_BY_DEFAULT) as u32;
        self.count.unwrap_or((self.burst + streamed).clamp(1, MAX_AGENTS))
    }
}
