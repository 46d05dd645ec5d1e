//! Lays a skeleton out for SIMD across branches.
//!
//! The tree is cut into chains, each following its longest child. Chains that are equally many forks
//! from the root do not depend on each other, so 16 of them make a bundle, one to a lane. Along a chain
//! the solve stays in registers; only a chain's first segment touches another lane.

use std::cmp::Reverse;

use crate::Problem;
use crate::lanes::ROW;

/// The most slots, padding included. Only a skeleton with a few very long chains comes near it.
const MAX_SLOTS: usize = 4_000_000;

/// Chains side by side, the longest first. Segment `n` of each is in the bundle's row `n`.
#[derive(Clone)]
pub(super) struct Bundle {
    pub first_slot: usize,
    /// Segments in each lane; zero in an unused one.
    pub lengths: [u32; ROW],
    /// The slot that each chain grows from, unless it grows from the ground.
    pub parents: [Option<u32>; ROW],
}

#[derive(Clone)]
pub(super) struct Layout {
    /// Parents come before their children.
    pub bundles: Vec<Bundle>,
    /// The slot of the segment that ends at each point but the root.
    pub slot_of_segment: Vec<u32>,
    /// For each row, whether any chain grows from it.
    pub forked: Vec<bool>,
    pub slots: usize,
}

impl Layout {
    /// Lays out points with these parents. Point 0 is the ground, which may bear many trees.
    pub fn new(points: &[u32]) -> Result<Self, Problem> {
        let parent = |point: usize| points[point] as usize;
        // The segments in the longest chain from each point on, and the next point of that chain.
        let (mut length, mut next) = (vec![1; points.len()], vec![0; points.len()]);
        for point in (1..points.len()).rev() {
            if length[point] + 1 >= length[parent(point)] {
                (length[parent(point)], next[parent(point)]) = (length[point] + 1, point);
            }
        }
        let (mut forks, mut heads) = (vec![0; points.len()], Vec::new());
        for point in 1..points.len() {
            let starts_chain = parent(point) == 0 || next[parent(point)] != point;
            forks[point] = forks[parent(point)] + u32::from(starts_chain);
            heads.extend(starts_chain.then_some(point));
        }
        heads.sort_by_key(|&head| (forks[head], Reverse(length[head])));

        let mut layout = Self {
            bundles: Vec::new(),
            slot_of_segment: vec![0; points.len() - 1],
            forked: Vec::new(),
            slots: 0,
        };
        for heads in heads
            .chunk_by(|&a, &b| forks[a] == forks[b])
            .flat_map(|generation| generation.chunks(ROW))
        {
            let mut bundle =
                Bundle { first_slot: layout.slots, lengths: [0; ROW], parents: [None; ROW] };
            for (lane, &head) in heads.iter().enumerate() {
                bundle.lengths[lane] = length[head];
                bundle.parents[lane] =
                    parent(head).checked_sub(1).map(|segment| layout.slot_of_segment[segment]);
                let chain = std::iter::successors(Some(head), |&point| {
                    Some(next[point]).filter(|&next| next > 0)
                });
                for (row, point) in chain.enumerate() {
                    layout.slot_of_segment[point - 1] = (layout.slots + row * ROW + lane) as u32;
                }
            }
            layout.slots += bundle.lengths[0] as usize * ROW;
            layout.bundles.push(bundle);
        }
        layout.forked = vec![false; layout.slots / ROW];
        for parent in layout.bundles.iter().flat_map(|bundle| bundle.parents).flatten() {
            layout.forked[parent as usize / ROW] = true;
        }
        match layout.slots <= MAX_SLOTS {
            true => Ok(layout),
            false => Err(Problem::new(format!(
                "the branches are too long: one has {} segments",
                length[0] - 1
            ))),
        }
    }
}
