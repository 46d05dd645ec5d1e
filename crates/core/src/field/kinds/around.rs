use crate::field::compile::{Builder, Term};
use crate::field::kernel::{Moment, OPERANDS};
use crate::field::series::{Looped, Series};
use crate::field::shape::Solid;
use crate::field::{Compile, Field, Shape};
use crate::lanes::{Real, V3};
use crate::param::Within;
use crate::{Problem, params};

/// Nearer to a solid than this, in metres, a point counts as inside it.
const SKIN: f32 = 1e-6;

params! {
    /// A flow that parts round solid shapes, quickens past their sides, and is zero inside them.
    pub struct AroundDef {
        /// The flow as it would be without them.
        field: Field;
        /// Tables of the kinds `sphere`, `box` and `capsule`. Their `falloff` plays no part.
        solids: Vec<Shape>;
    }
}

struct Solids(Vec<Shape>);

impl Compile for AroundDef {
    fn compile(&self, builder: &mut Builder, point: Term) -> Result<Term, Problem> {
        let flow = builder.vector_field(&self.field, point).within("field")?;
        let check = |(index, solid): (usize, &Shape)| solid.check_anchors(builder).within(index);
        self.solids.iter().enumerate().try_for_each(check).within("solids")?;
        Ok(builder.vector(Looped(Solids(self.solids.clone())), &[point, flow]))
    }
}

/// Each solid bends the flow as a sphere of its girth does in potential flow. The bends are averaged by
/// inverse squared distance, so at any surface only that solid's counts, and nothing flows through it.
impl Series for Solids {
    type Shared<F: Real> = ();
    /// A solid and its girth.
    type Item<F: Real> = (Solid<F>, F);
    /// The weighted bends, and their weights.
    type Sum<F: Real> = (V3<F>, F);

    fn count(&self) -> usize {
        self.0.len()
    }

    fn shared(&self, _: &Moment) {}

    fn item(&self, index: usize, now: &Moment) -> (Solid<f32>, f32) {
        let solid = self.0[index].solid(now);
        let mut sides = glam::Vec3::from(solid.half_size).to_array();
        sides.sort_by(f32::total_cmp);
        // The middle side is what the flow must clear: a pole's width, or a wall's height.
        (solid, solid.radius + sides[1])
    }

    #[inline(always)]
    fn start<F: Real>((): &(), [point, ..]: [V3<F>; OPERANDS]) -> (V3<F>, F) {
        (V3::all(point.x.zero()), point.x.constant(1e-30))
    }

    #[inline(always)]
    fn add<F: Real>(
        (): &(),
        (solid, girth): (Solid<F>, F),
        [point, flow, _]: [V3<F>; OPERANDS],
        sum: (V3<F>, F),
    ) -> (V3<F>, F) {
        let beyond = solid.beyond(point);
        let distance = (beyond.length() - solid.radius).at_least(SKIN / 2.0);
        let normal = solid.axes.outward(beyond).normalized();
        let (nearness, weight) = (girth / (girth + distance), girth.one() / (distance * distance));
        let bend =
            (flow - normal * (flow.dot(normal) * 3.0)) * (nearness * nearness * nearness * 0.5);
        (sum.0 + bend * weight, sum.1 + weight)
    }

    #[inline(always)]
    fn finish<F: Real>(
        (): &(),
        [_, flow, _]: [V3<F>; OPERANDS],
        (bends, weights): (V3<F>, F),
    ) -> V3<F> {
        (flow + bends * (weights.one() / weights)).only(weights.below(1.0 / (SKIN * SKIN)))
    }
}
