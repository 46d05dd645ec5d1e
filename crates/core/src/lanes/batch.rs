//! Runs a formula over things that are not kept in lanes, by gathering a batch of them at a time.

use super::{Pack, Real, Simd, Sink, Source, Wide, dispatch, width};

/// Enough for several vectors to be under way at once, and few enough to stay in the nearest cache.
const BATCH: usize = 64;
/// The most numbers that go into a formula, or come out.
const COLUMNS: usize = 20;

type Columns = [[f32; BATCH]; COLUMNS];

/// A formula, with whatever is the same for all that it is applied to.
pub(crate) trait Formula: Sized {
    type In<F: Real>: Pack<F>;
    type Out<F: Real>: Pack<F>;

    fn apply<F: Real>(&self, input: Self::In<F>) -> Self::Out<F>;

    /// Applies it to the input of each item, and hands the items to `finish` in order with their results.
    #[inline(always)]
    fn for_each<Item>(
        &self,
        items: impl Iterator<Item = (Item, Self::In<f32>)>,
        mut finish: impl FnMut(Item, Self::Out<f32>),
    ) {
        const { assert!(Self::In::<f32>::LEN <= COLUMNS && Self::Out::<f32>::LEN <= COLUMNS) };
        let mut batch = Batch {
            simd: Simd::default(),
            waiting: Vec::with_capacity(BATCH),
            inputs: [[0.0; BATCH]; COLUMNS],
            results: [[0.0; BATCH]; COLUMNS],
        };
        items.for_each(
            #[inline(always)]
            |(item, input)| {
                input.write(&mut Cursor::new((), &mut batch.inputs, batch.waiting.len()));
                batch.waiting.push(item);
                if batch.waiting.len() == BATCH {
                    batch.flush(self, &mut finish);
                }
            },
        );
        batch.flush(self, &mut finish);
    }
}

struct Batch<Item> {
    simd: Simd,
    waiting: Vec<Item>,
    inputs: Columns,
    results: Columns,
}

impl<Item> Batch<Item> {
    /// Kept out of line, so that the loop that gathers stays small enough to inline.
    #[inline(never)]
    fn flush<T: Formula>(&mut self, formula: &T, finish: &mut impl FnMut(Item, T::Out<f32>)) {
        let Self { simd, waiting, inputs, results } = self;
        dispatch!(simd, simd => apply_wide(formula, simd, waiting.len(), inputs, results));
        for (at, item) in (0..BATCH).zip(waiting.drain(..)) {
            finish(item, Pack::read(&mut Cursor::new((), results, at)));
        }
    }
}

#[inline(always)]
fn apply_wide<S: fearless_simd::Simd>(
    formula: &impl Formula,
    simd: S,
    len: usize,
    inputs: &mut Columns,
    results: &mut Columns,
) {
    for at in (0..len.min(BATCH)).step_by(width::<S>()) {
        let result = formula.apply::<Wide<S>>(Pack::read(&mut Cursor::new(simd, inputs, at)));
        result.write(&mut Cursor::new(simd, results, at));
    }
}

/// Steps across the columns at one place: by whole vectors, or by single numbers where `S` is `()`.
struct Cursor<'a, S> {
    simd: S,
    columns: &'a mut Columns,
    passed: usize,
    at: usize,
}

impl<'a, S> Cursor<'a, S> {
    #[inline(always)]
    fn new(simd: S, columns: &'a mut Columns, at: usize) -> Self {
        Self { simd, columns, passed: 0, at }
    }

    #[inline(always)]
    fn column(&mut self) -> &mut [f32; BATCH] {
        self.passed += 1;
        &mut self.columns[self.passed - 1]
    }
}

impl Source<f32> for Cursor<'_, ()> {
    #[inline(always)]
    fn take(&mut self) -> f32 {
        let at = self.at;
        self.column()[at]
    }
}

impl Sink<f32> for Cursor<'_, ()> {
    #[inline(always)]
    fn put(&mut self, value: f32) {
        let at = self.at;
        self.column()[at] = value;
    }
}

impl<S: fearless_simd::Simd> Source<Wide<S>> for Cursor<'_, S> {
    #[inline(always)]
    fn take(&mut self) -> Wide<S> {
        let (simd, at) = (self.simd, self.at);
        Wide::load(simd, self.column(), at)
    }
}

impl<S: fearless_simd::Simd> Sink<Wide<S>> for Cursor<'_, S> {
    #[inline(always)]
    fn put(&mut self, value: Wide<S>) {
        let at = self.at;
        value.store(self.column(), at);
    }
}
