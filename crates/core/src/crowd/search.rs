//! Finds a crowd's agents by where they are.

use glam::Vec2;

use super::Crowd;

/// The height of a row, in radii.
const ROW: f32 = 8.0;

/// The living by row and then by x. It is made for the first question after a change.
pub(super) struct Index {
    rows_per_metre: f32,
    entries: Vec<(i32, Vec2, u32)>,
}

impl Index {
    fn new(crowd: &Crowd) -> Self {
        let mut index =
            Self { rows_per_metre: 1.0 / (ROW * crowd.def.radius), entries: Vec::new() };
        let living = (0..).zip(&crowd.walkers).filter(|(_, walker)| walker.status.is_alive());
        index.entries =
            living.map(|(id, walker)| (index.row(walker.position), walker.position, id)).collect();
        index.entries.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.x.total_cmp(&b.1.x)));
        index
    }

    fn row(&self, place: Vec2) -> i32 {
        (place.y * self.rows_per_metre).floor() as i32
    }

    fn visit(&self, low: Vec2, high: Vec2, mut visit: impl FnMut(u32, Vec2)) {
        let mut rest =
            &self.entries[self.entries.partition_point(|entry| entry.0 < self.row(low))..];
        while let Some(&(row, ..)) = rest.first().filter(|entry| entry.0 <= self.row(high)) {
            let entries;
            (entries, rest) = rest.split_at(rest.partition_point(|entry| entry.0 == row));
            let first = entries.partition_point(|entry| entry.1.x < low.x);
            for &(_, at, id) in entries[first..].iter().take_while(|entry| entry.1.x <= high.x) {
                if at.cmpge(low).all() && at.cmple(high).all() {
                    visit(id, at);
                }
            }
        }
    }
}

impl Crowd {
    /// Calls `visit` with the id and place of each living agent in a rectangle, in no order.
    pub fn visit_within(&self, [low, high]: [Vec2; 2], visit: impl FnMut(u32, Vec2)) {
        self.index.get_or_init(|| Index::new(self)).visit(low, high, visit);
    }

    /// The distance to the nearest living agent that `accept` takes, and its id: the lowest, in a tie.
    pub fn nearest(&self, point: Vec2, accept: impl Fn(u32) -> bool) -> Option<(f32, u32)> {
        let mut reaches = std::iter::successors(Some(ROW * self.def.radius), |reach| {
            reach.is_finite().then(|| if *reach < 1e7 { reach * 3.0 } else { f32::INFINITY })
        });
        reaches.find_map(|reach| {
            let mut best = None;
            self.visit_within([point - reach, point + reach], |id, at| {
                let found = (at.distance(point), id);
                if found.0 <= reach && best.is_none_or(|best| found < best) && accept(id) {
                    best = Some(found);
                }
            });
            best
        })
    }
}
