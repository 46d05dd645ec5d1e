//! Picks items by tests that are hard to predict, with no branch for each.

/// Items to a word of bits.
pub(super) const WORD: usize = 64;

/// The places of the set bits, lowest first.
#[inline(always)]
pub(super) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// The indices of those that pass `test`, among at most a [`WORD`] of `items`.
#[inline(always)]
pub(super) fn passing<T: Copy, Test: Fn(T) -> bool>(
    items: &[T],
    test: Test,
) -> impl Iterator<Item = usize> + use<T, Test> {
    let mut bits = 0;
    for &item in items.iter().rev() {
        bits = bits << 1 | u64::from(test(item));
    }
    ones(bits)
}
