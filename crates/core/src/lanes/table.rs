//! State laid out for any SIMD width: rows of 16 elements, each a struct of arrays.

use std::marker::PhantomData;

use fearless_simd::Simd;
use rayon::prelude::*;

use super::{Pack, Sink, Source, Wide};

/// Elements to a row: the lanes of the widest vector.
pub(crate) const ROW: usize = 16;

/// One number of each element in a row.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(crate) struct Slab([f32; ROW]);

/// A cursor over the slabs of a row, at one lane or one vector of lanes.
struct Cursor<Slabs, Token> {
    slabs: Slabs,
    next: usize,
    lane: usize,
    token: Token,
}

impl<Slabs, Token> Cursor<Slabs, Token> {
    #[inline(always)]
    fn new(slabs: Slabs, lane: usize, token: Token) -> Self {
        Self { slabs, next: 0, lane, token }
    }

    #[inline(always)]
    fn advance(&mut self) -> usize {
        self.next += 1;
        self.next - 1
    }
}

impl<S: Simd> Source<Wide<S>> for Cursor<&[Slab], S> {
    #[inline(always)]
    fn take(&mut self) -> Wide<S> {
        Wide::load(self.token, &self.slabs[self.advance()].0, self.lane)
    }
}

impl Source<f32> for Cursor<&[Slab], ()> {
    #[inline(always)]
    fn take(&mut self) -> f32 {
        self.slabs[self.advance()].0[self.lane]
    }
}

impl<S: Simd> Sink<Wide<S>> for Cursor<&mut [Slab], ()> {
    #[inline(always)]
    fn put(&mut self, value: Wide<S>) {
        let slab = self.advance();
        value.store(&mut self.slabs[slab].0, self.lane);
    }
}

impl Sink<f32> for Cursor<&mut [Slab], ()> {
    #[inline(always)]
    fn put(&mut self, value: f32) {
        let slab = self.advance();
        self.slabs[slab].0[self.lane] = value;
    }
}

/// Elements of type `P`, addressed by slot: the row times [`ROW`], plus the lane.
#[derive(Debug)]
pub(crate) struct Rows<Slabs, P> {
    slabs: Slabs,
    element: PhantomData<P>,
}

/// Rows that own their memory.
pub(crate) type Table<P> = Rows<Vec<Slab>, P>;

/// Some whole rows of a [`Table`], whose slots count from the first of them.
pub(crate) type Row<'a, P> = Rows<&'a mut [Slab], P>;

/// Elements to a [`Tray`].
pub(crate) const TRAY: usize = 4 * ROW;

/// A few rows on the stack, which bring lanes to things that are kept one by one. An element has at
/// most 16 numbers.
pub(crate) type Tray<P> = Rows<[Slab; TRAY / ROW * 16], P>;

impl<P: Pack<f32>> Default for Tray<P> {
    fn default() -> Self {
        const { assert!(P::LEN <= 16) };
        Self { slabs: [Slab::default(); _], element: PhantomData }
    }
}

impl<P> Default for Table<P> {
    fn default() -> Self {
        Self { slabs: Vec::new(), element: PhantomData }
    }
}

impl<P> Clone for Table<P> {
    fn clone(&self) -> Self {
        Self { slabs: self.slabs.clone(), element: PhantomData }
    }
}

impl<P: Pack<f32> + Send> Table<P> {
    /// At least `slots` elements, all zero.
    pub fn new(slots: usize) -> Self {
        Self { slabs: vec![Slab::default(); slots.div_ceil(ROW) * P::LEN], element: PhantomData }
    }

    /// A table of `element(slot)` for each of at least `slots`.
    pub fn from_fn(slots: usize, element: impl Fn(usize) -> P) -> Self {
        let mut table = Self::new(slots);
        (0..slots.next_multiple_of(ROW)).for_each(|slot| table.set(slot, &element(slot)));
        table
    }

    /// Runs of `slots` elements, a multiple of [`ROW`], for tasks to share out.
    pub fn par_chunks(&mut self, slots: usize) -> impl IndexedParallelIterator<Item = Row<'_, P>> {
        self.slabs
            .par_chunks_mut(slots / ROW * P::LEN)
            .map(|slabs| Rows { slabs, element: PhantomData })
    }
}

impl<Slabs: AsRef<[Slab]>, P: Pack<f32>> Rows<Slabs, P> {
    /// The number of elements: a multiple of [`ROW`].
    pub fn slots(&self) -> usize {
        self.slabs.as_ref().len() / P::LEN * ROW
    }

    #[inline(always)]
    fn row(&self, slot: usize) -> &[Slab] {
        &self.slabs.as_ref()[slot / ROW * P::LEN..][..P::LEN]
    }

    #[inline(always)]
    pub fn get(&self, slot: usize) -> P {
        P::read(&mut Cursor::new(self.row(slot), slot % ROW, ()))
    }

    /// The vector of elements from `slot` on. `All` is `P` with wide lanes.
    #[inline(always)]
    pub fn load<S: Simd, All: Pack<Wide<S>>>(&self, simd: S, slot: usize) -> All {
        const { assert!(P::LEN == All::LEN) };
        All::read(&mut Cursor::new(self.row(slot), slot % ROW, simd))
    }

    /// The numbers of one element.
    pub fn numbers(&self, slot: usize) -> impl Iterator<Item = f32> {
        self.row(slot).iter().map(move |slab| slab.0[slot % ROW])
    }
}

impl<Slabs: AsMut<[Slab]>, P: Pack<f32>> Rows<Slabs, P> {
    #[inline(always)]
    fn row_mut(&mut self, slot: usize) -> &mut [Slab] {
        &mut self.slabs.as_mut()[slot / ROW * P::LEN..][..P::LEN]
    }

    #[inline(always)]
    pub fn set(&mut self, slot: usize, element: &P) {
        element.write(&mut Cursor::new(self.row_mut(slot), slot % ROW, ()));
    }

    #[inline(always)]
    pub fn store<S: Simd, All: Pack<Wide<S>>>(&mut self, _: S, slot: usize, elements: &All) {
        const { assert!(P::LEN == All::LEN) };
        elements.write(&mut Cursor::new(self.row_mut(slot), slot % ROW, ()));
    }
}
