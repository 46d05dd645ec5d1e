//! Operations that loop over a list whose length is known at load.

use super::kernel::{Block, Kernel, Moment, OPERANDS, Wiring};
use crate::lanes::{Pack, Real, Recorded, V3, Wide, dispatch, flatten, splat_from, width};

/// A formula with a loop. [`Looped`] makes it an operation.
pub(super) trait Series: Send + Sync {
    /// The uniforms that all items share.
    type Shared<F: Real>: Pack<F>;
    /// The uniforms of one item.
    type Item<F: Real>: Pack<F>;
    /// What the loop carries.
    type Sum<F: Real>;

    fn count(&self) -> usize;
    fn shared(&self, now: &Moment) -> Self::Shared<f32>;
    fn item(&self, index: usize, now: &Moment) -> Self::Item<f32>;

    fn start<F: Real>(shared: &Self::Shared<F>, operands: [V3<F>; OPERANDS]) -> Self::Sum<F>;
    fn add<F: Real>(
        shared: &Self::Shared<F>,
        item: Self::Item<F>,
        operands: [V3<F>; OPERANDS],
        sum: Self::Sum<F>,
    ) -> Self::Sum<F>;
    fn finish<F: Real>(
        shared: &Self::Shared<F>,
        operands: [V3<F>; OPERANDS],
        sum: Self::Sum<F>,
    ) -> V3<F>;
}

pub(super) struct Looped<T>(pub T);

impl<T: Series> Looped<T> {
    const SHARED: usize = T::Shared::<f32>::LEN;
    const ITEM: usize = T::Item::<f32>::LEN;

    #[inline(always)]
    fn run_wide<S: fearless_simd::Simd>(simd: S, block: &mut Block, wiring: &Wiring) {
        let (shared, items) = block.uniforms[wiring.uniforms.clone()].split_at(Self::SHARED);
        let shared: T::Shared<Wide<S>> = splat_from(simd, shared);
        for at in (0..block.len).step_by(width::<S>()) {
            let operands = block.operands(simd, wiring, at);
            let mut sum = T::start(&shared, operands);
            for item in items.chunks_exact(Self::ITEM) {
                sum = T::add(&shared, splat_from(simd, item), operands, sum);
            }
            T::finish(&shared, operands, sum).store(&mut block.registers[wiring.result], at);
        }
    }
}

impl<T: Series> Kernel for Looped<T> {
    fn uniform_count(&self) -> usize {
        Self::SHARED + self.0.count() * Self::ITEM
    }

    fn write_uniforms(&self, now: &Moment, uniforms: &mut [f32]) {
        flatten(&self.0.shared(now), uniforms);
        let items = uniforms[Self::SHARED..].chunks_exact_mut(Self::ITEM);
        items.enumerate().for_each(|(index, uniforms)| flatten(&self.0.item(index, now), uniforms));
    }

    fn run(&self, block: &mut Block, wiring: &Wiring) {
        dispatch!(block.simd, simd => Self::run_wide(simd, block, wiring));
    }

    fn record(
        &self,
        operands: [V3<Recorded>; OPERANDS],
        first_uniform: usize,
        _: usize,
    ) -> V3<Recorded> {
        let shared = Recorded::uniforms(first_uniform);
        let items = (0..self.0.count())
            .map(|index| Recorded::uniforms(first_uniform + Self::SHARED + index * Self::ITEM));
        let sum = items
            .fold(T::start(&shared, operands), |sum, item| T::add(&shared, item, operands, sum));
        T::finish(&shared, operands, sum)
    }
}
