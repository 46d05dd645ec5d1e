//! Evenly spaced streamlines, after Jobard and Lefer: each line seeds its neighbours, and stops near another.

use std::collections::VecDeque;

use glam::Vec2;

use super::Raster;

/// Steps along a line to one spacing between lines.
pub(super) const STEPS_TO_SPACING: usize = 10;
/// A line stops at this share of the spacing from another.
const CLOSEST: f32 = 0.5;

/// Lines along the flow, about `spacing` pixels apart. Each is a list of pixels, in the flow's order.
pub fn streamlines(raster: &Raster, spacing: f32) -> Vec<Vec<Vec2>> {
    let (size, spacing) = (raster.view.size(), spacing.max(2.0));
    let columns = (size.x / spacing) as usize + 3;
    let cells = vec![Vec::new(); columns * ((size.y / spacing) as usize + 3)];
    let mut taken = Taken { spacing, columns, cells };
    // The lattice reaches islands of flow, however thin, that no neighbour leads to.
    let lattice = (0..raster.flows.len()).step_by(7).map(|index| {
        Vec2::new((index % raster.view.width) as f32, (index / raster.view.width) as f32) + 0.5
    });
    let mut lattice = [size * 0.5 + spacing * Vec2::new(0.3, 0.5)].into_iter().chain(lattice);
    let (mut lines, mut seeds) = (Vec::new(), VecDeque::new());
    while let Some(seed) = seeds.pop_front().or_else(|| lattice.next()) {
        if raster.heading(seed).is_none() || taken.near(seed, 0.97 * spacing, |_| true) {
            continue;
        }
        let mut line = trace(raster, &mut taken, seed, (lines.len(), -1));
        line.reverse();
        line.push(seed);
        line.extend(trace(raster, &mut taken, seed, (lines.len(), 1)));
        taken.add(seed, (lines.len(), 0));
        close_loop(&mut line, spacing);
        for pair in line.windows(2).step_by(3) {
            let aside = (pair[1] - pair[0]).normalize_or_zero().perp() * spacing;
            seeds.extend([pair[0] + aside, pair[0] - aside]);
        }
        lines.push(line);
    }
    lines.retain(|line| line.len() > STEPS_TO_SPACING);
    lines
}

/// Joins a line that stopped just short of its own start.
fn close_loop(line: &mut Vec<Vec2>, spacing: f32) {
    if let [first, _, .., before, last] = line[..] {
        let gap = first - last;
        let ahead = gap.normalize_or_zero().dot((last - before).normalize_or_zero()) > 0.8;
        line.extend((ahead && gap.length() < spacing).then_some(first));
    }
}

/// A line's number, and a count of steps along it from its seed.
type Mark = (usize, isize);

/// Follows the flow from `seed`, forward or backward as the sign of `way` says.
fn trace(raster: &Raster, taken: &mut Taken, seed: Vec2, (line, way): Mark) -> Vec<Vec2> {
    let step = way as f32 * taken.spacing / STEPS_TO_SPACING as f32;
    let next = |from: Vec2| {
        let first = raster.heading(from)?;
        let middle = raster.heading(from + 0.5 * step * first)?;
        let to = from + step * middle;
        // A sharp turn is a sink, or the seam between two flows.
        (raster.heading(to)?.dot(first) > 0.5).then_some(to)
    };
    let mut points = Vec::new();
    while let Some(point) = next(*points.last().unwrap_or(&seed)) {
        let count = way * (points.len() as isize + 1);
        let apart = |(owner, at): Mark| owner != line || at.abs_diff(count) > STEPS_TO_SPACING;
        if taken.near(point, CLOSEST * taken.spacing, apart) {
            break;
        }
        taken.add(point, (line, count));
        points.push(point);
    }
    points
}

/// The points of the lines so far, in square cells with a border of empty ones.
struct Taken {
    spacing: f32,
    columns: usize,
    cells: Vec<Vec<(Vec2, Mark)>>,
}

impl Taken {
    fn cell(&self, point: Vec2) -> usize {
        let cell = point / self.spacing;
        (cell.y as usize + 1) * self.columns + cell.x as usize + 1
    }

    fn add(&mut self, point: Vec2, mark: Mark) {
        let cell = self.cell(point);
        self.cells[cell].push((point, mark));
    }

    fn near(&self, point: Vec2, distance: f32, counts: impl Fn(Mark) -> bool) -> bool {
        let cell = self.cell(point);
        let rows = [cell - self.columns, cell, cell + self.columns];
        let mut around =
            rows.into_iter().flat_map(|cell| &self.cells[cell - 1..=cell + 1]).flatten();
        around.any(|&(other, mark)| {
            other.distance_squared(point) < distance * distance && counts(mark)
        })
    }
}
