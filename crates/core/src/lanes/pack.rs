//! Structs of lanes that can be read from and written to a flat run of numbers.
//!
//! This is how one struct serves as a row of state, as uniforms, and as a shader's arguments.

use fearless_simd::Simd;

use super::{Real, Wide};

/// Hands out lanes, one after another. These are traits and not closures so that they always inline.
pub(crate) trait Source<F> {
    fn take(&mut self) -> F;
}

/// Receives lanes, one after another.
pub(crate) trait Sink<F> {
    fn put(&mut self, value: F);
}

/// A fixed number of `F`.
pub(crate) trait Pack<F>: Copy {
    const LEN: usize;

    fn read(source: &mut impl Source<F>) -> Self;
    fn write(&self, sink: &mut impl Sink<F>);
}

impl<F: Real> Pack<F> for F {
    const LEN: usize = 1;

    #[inline(always)]
    fn read(source: &mut impl Source<F>) -> Self {
        source.take()
    }

    #[inline(always)]
    fn write(&self, sink: &mut impl Sink<F>) {
        sink.put(*self);
    }
}

impl<F: Real, T: Pack<F>, const N: usize> Pack<F> for [T; N] {
    const LEN: usize = N * T::LEN;

    #[inline(always)]
    fn read(source: &mut impl Source<F>) -> Self {
        let mut items = [T::read(source); N];
        for item in &mut items[1..] {
            *item = T::read(source);
        }
        items
    }

    #[inline(always)]
    fn write(&self, sink: &mut impl Sink<F>) {
        for item in self {
            item.write(sink);
        }
    }
}

macro_rules! tuple {
    ($($item:ident $index:tt),*) => {
        impl<F: Real, $($item: Pack<F>),*> Pack<F> for ($($item,)*) {
            const LEN: usize = 0 $(+ $item::LEN)*;

            #[inline(always)]
            fn read(_source: &mut impl Source<F>) -> Self {
                #[allow(clippy::unused_unit, reason = "the empty tuple")]
                ($($item::read(_source),)*)
            }

            #[inline(always)]
            fn write(&self, _sink: &mut impl Sink<F>) {
                $(self.$index.write(_sink);)*
            }
        }
    };
}

tuple!();
tuple!(A 0, B 1);
tuple!(A 0, B 1, C 2);
tuple!(A 0, B 1, C 2, D 3);

/// Declares structs that are generic over their lanes `F`, and are a [`Pack`] of them.
macro_rules! lane_struct {
    ($($(#[$meta:meta])* $vis:vis struct $name:ident<F> { $($(#[$field_meta:meta])* $field:ident: $type:ty,)+ })+) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default)]
        $vis struct $name<F> { $($(#[$field_meta])* pub $field: $type,)+ }

        impl<F: $crate::lanes::Real> $crate::lanes::Pack<F> for $name<F> {
            const LEN: usize = 0 $(+ <$type as $crate::lanes::Pack<F>>::LEN)+;

            #[inline(always)]
            fn read(source: &mut impl $crate::lanes::Source<F>) -> Self {
                Self { $($field: $crate::lanes::Pack::read(source),)+ }
            }

            #[inline(always)]
            fn write(&self, sink: &mut impl $crate::lanes::Sink<F>) {
                $($crate::lanes::Pack::write(&self.$field, sink);)+
            }
        }
    )+};
}
pub(crate) use lane_struct;

impl<F> Sink<F> for Vec<F> {
    fn put(&mut self, value: F) {
        self.push(value);
    }
}

impl Source<f32> for std::slice::Iter<'_, f32> {
    fn take(&mut self) -> f32 {
        *self.next().expect("numbers for the whole pack")
    }
}

impl Sink<f32> for std::slice::IterMut<'_, f32> {
    #[inline(always)]
    fn put(&mut self, value: f32) {
        *self.next().expect("room for the whole pack") = value;
    }
}

/// Writes `pack` to the start of `numbers`.
#[inline(always)]
pub(crate) fn flatten(pack: &impl Pack<f32>, numbers: &mut [f32]) {
    pack.write(&mut numbers.iter_mut());
}

struct Splats<'a, S>(S, &'a [f32]);

impl<S: Simd> Source<Wide<S>> for Splats<'_, S> {
    #[inline(always)]
    fn take(&mut self) -> Wide<S> {
        let value = Wide::splat(self.0, self.1[0]);
        self.1 = &self.1[1..];
        value
    }
}

/// The pack at the start of `numbers`, the same in every lane.
#[inline(always)]
pub(crate) fn splat_from<S: Simd, P: Pack<Wide<S>>>(simd: S, numbers: &[f32]) -> P {
    P::read(&mut Splats(simd, &numbers[..P::LEN]))
}

/// `pack` in every lane.
#[inline(always)]
pub(crate) fn splat_all<S: Simd, One: Pack<f32>, All: Pack<Wide<S>>>(simd: S, pack: &One) -> All {
    const { assert!(One::LEN == All::LEN) };
    let mut numbers = [0.0; 64];
    flatten(pack, &mut numbers);
    splat_from(simd, &numbers)
}
