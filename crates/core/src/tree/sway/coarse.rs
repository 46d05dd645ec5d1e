//! Few, long segments that move as a whole tree does.
//!
//! The wood whose motion shows most is kept, and its runs between forks are merged. The rest is lumped
//! into the segment that it grows from, which takes on its mass and drag.

use glam::Vec3;

use super::timber::{Beam, Burden, Timber};

/// The coarse segment that carries a point of the full tree.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Carrier {
    /// The coarse point at that segment's end. It is 0 for wood that stays with the ground.
    pub point: u32,
    /// How far along the segment the point is, or the twig that it is on starts: 0 to 1.
    pub along: f32,
    /// The part of the coarse joint's bend that is the point's own joint's. `None` in a lumped twig.
    pub share: Option<f32>,
}

/// A coarse tree, and how it carries the full one.
#[derive(Clone, Debug)]
pub(crate) struct Coarse {
    pub timber: Timber,
    /// One for each point of the full tree.
    pub carriers: Vec<Carrier>,
}

/// Weighs what is lost by lumping or merging each segment.
struct Pruner<'a> {
    full: &'a Timber,
    /// Each joint's turn in a wind of unit pressure.
    turns: Vec<f32>,
    /// Wood that catches more wind fills more of the picture.
    weights: Vec<f32>,
    /// How much the bending of a segment and all beyond it shows. It never rises toward a tip.
    worth: Vec<f32>,
}

impl<'a> Pruner<'a> {
    fn new(full: &'a Timber, burdens: &[Burden]) -> Self {
        let turns: Vec<f32> = (full.0.iter().zip(burdens))
            .map(|(beam, burden)| beam.compliance.max(1e-24) * burden.moment())
            .collect();
        let weights: Vec<f32> = burdens.iter().map(|burden| burden.drag).collect();
        let mut worth = vec![0.0_f32; turns.len()];
        for (index, beam) in full.0.iter().enumerate().skip(1).rev() {
            // A joint turns no further than into the wind, however limp.
            worth[index] += turns[index].min(0.01) * burdens[index].reach;
            worth[beam.parent as usize] = worth[beam.parent as usize].max(worth[index]);
        }
        worth.iter_mut().zip(&weights).for_each(|(worth, weight)| *worth *= weight);
        Self { full, turns, weights, worth }
    }

    /// For each point, the coarse segment that it is merged into, or 0; and how many there are.
    fn merge(&self, tolerance: f32) -> (Vec<u32>, usize) {
        let beams = &self.full.0;
        let kept = || (1..beams.len()).filter(|&index| self.worth[index] >= tolerance);
        let mut children = vec![0_u32; beams.len()];
        kept().for_each(|index| children[beams[index].parent as usize] += 1);
        // The turn and the length of each coarse segment so far.
        let (mut merged, mut runs) = (vec![0; beams.len()], vec![(0.0, 0.0)]);
        for index in kept() {
            let parent = beams[index].parent as usize;
            let own = (self.turns[index].min(0.01), self.full.span(index).length());
            let run = &mut runs[merged[parent] as usize];
            let longer = (run.0 + own.0, run.1 + own.1);
            let fits = longer.0 * longer.1 * self.weights[index] < tolerance;
            if parent > 0 && children[parent] == 1 && fits {
                (*run, merged[index]) = (longer, merged[parent]);
            } else {
                merged[index] = runs.len() as u32;
                runs.push(own);
            }
        }
        (merged, runs.len() - 1)
    }

    /// The finest merging with at most `segments`, or with the fewest that still move.
    fn merge_to(&self, segments: usize) -> Vec<u32> {
        let most = self.worth[1..].iter().copied().fold(0.0, f32::max);
        // Positive floats are in the order of their bits, so this halves the logarithm.
        let (mut low, mut high) = (0, most.to_bits());
        while high - low > 1 << 17 {
            let middle = low.midpoint(high);
            match self.merge(f32::from_bits(middle)).1 > segments {
                true => low = middle,
                false => high = middle,
            }
        }
        self.merge(f32::from_bits(high)).0
    }
}

impl Timber {
    /// The same tree in about `segments` segments.
    pub fn coarsened(&self, segments: usize) -> Coarse {
        let burdens = self.burdens();
        let pruner = Pruner::new(self, &burdens);
        let merged = pruner.merge_to(segments);

        let mut beams = vec![self.0[0]];
        // Of each coarse segment: its length along the wood, its turn, and its first joint's moment.
        let mut runs = vec![(1.0, 1.0, 1.0)];
        let mut carriers = vec![Carrier::default(); self.0.len()];
        for (index, beam) in self.0.iter().enumerate().skip(1) {
            let (point, parent) = (merged[index] as usize, carriers[beam.parent as usize]);
            if point == 0 {
                carriers[index] = Carrier { share: None, ..parent };
                continue;
            }
            if point == beams.len() {
                beams.push(Beam { parent: parent.point, ..Beam::default() });
                runs.push((0.0, 0.0, burdens[index].moment()));
            }
            let (run, turn) = (&mut runs[point], pruner.turns[index]);
            (run.0, run.1) = (run.0 + self.span(index).length(), run.1 + turn);
            beams[point].position = beam.position;
            // In a steady wind the one joint turns as far as all those that it stands for.
            beams[point].compliance += beam.compliance * burdens[index].moment() / run.2;
            carriers[index] = Carrier { point: point as u32, along: run.0, share: Some(turn) };
        }
        for carrier in &mut carriers {
            let (length, turn, _) = runs[carrier.point as usize];
            carrier.along /= length;
            carrier.share = carrier.share.map(|own| own / turn.max(f32::MIN_POSITIVE));
        }
        let mut coarse = Coarse { timber: Timber(beams), carriers };
        coarse.take_on(self);
        coarse
    }
}

impl Coarse {
    /// Gives each segment the mass and drag of all that it stands for.
    fn take_on(&mut self, full: &Timber) {
        let beams = &mut self.timber.0;
        let mut levers = vec![Vec3::ZERO; beams.len()];
        let mut is_tip = vec![true; beams.len()];
        for (index, (beam, carrier)) in full.0.iter().zip(&self.carriers).enumerate() {
            let point = carrier.point as usize;
            if point == 0 {
                continue;
            }
            let parent = beams[point].parent as usize;
            let offset = beam.position - full.span(index) / 2.0 - beams[parent].position;
            let coarse = &mut beams[point];
            coarse.mass += beam.mass;
            coarse.inertia += beam.inertia + beam.mass * offset.length_squared();
            coarse.leaf_drag += beam.leaf_drag;
            match carrier.share {
                Some(_) => coarse.wood_drag += beam.wood_drag,
                None => coarse.twig_drag += beam.bare_drag(),
            }
            levers[point] += offset * beam.drag();
            is_tip[parent] = false;
        }
        for point in 1..beams.len() {
            let start = beams[beams[point].parent as usize].position;
            let beam = &mut beams[point];
            // Drag acts at a segment's middle, so a tip reaches out to where its twigs catch the wind.
            if is_tip[point] {
                beam.position = start + levers[point] * (2.0 / beam.drag());
            }
            // So far the inertia is about the start.
            let arm_squared = start.distance_squared(beam.position) / 4.0;
            if is_tip[point] {
                beam.mass = beam.mass.min(0.9 * beam.inertia / arm_squared);
            }
            beam.inertia = (beam.inertia - beam.mass * arm_squared).max(0.1 * beam.inertia);
        }
    }
}
