//! Straight jumps over a map of one cost, 64 cells at a time (Harabor and Grastien 2014).

use super::Map;

/// Sixty-four cells of a row or a column.
#[derive(Clone, Copy, Default)]
struct Word {
    open: u64,
    /// Where a jump ends, backward and forward: at a wall, or just past the end of one beside the line.
    stops: [u64; 2],
}

/// All the rows, or all the columns, with the wall that goes round the map.
pub(super) struct Lines {
    words: Vec<Word>,
    per_line: usize,
}

impl Lines {
    /// A map's rows, and its columns.
    pub fn of(map: &Map) -> [Self; 2] {
        let [width, height] = map.size().map(|side| side + 2);
        let (mut rows, mut columns) = (Self::closed(height, width), Self::closed(width, height));
        let mut band = vec![0; width];
        for (number, costs) in map.costs.chunks(64 * width).enumerate() {
            band.fill(0);
            for (bit, row) in costs.chunks(width).enumerate() {
                let words = &mut rows.words[(64 * number + bit) * rows.per_line..];
                for (word, cells) in words.iter_mut().zip(row.chunks(64)) {
                    word.open =
                        cells.iter().rfold(0, |bits, &cost| bits << 1 | u64::from(cost != 0));
                }
                band.iter_mut()
                    .zip(row)
                    .for_each(|(bits, &cost)| *bits |= u64::from(cost != 0) << bit);
            }
            for (column, &bits) in columns.words.chunks_mut(columns.per_line).zip(&band) {
                column[number].open = bits;
            }
        }
        [rows, columns].map(Self::with_stops)
    }

    fn closed(lines: usize, length: usize) -> Self {
        let per_line = length.div_ceil(64);
        Self { words: vec![Word::default(); lines * per_line], per_line }
    }

    fn with_stops(mut self) -> Self {
        for own in self.per_line..self.words.len() - self.per_line {
            let open = |word: usize| self.words.get(word).map_or(0, |word| word.open);
            let mut stops = [!open(own); 2];
            for beside in [own - self.per_line, own + self.per_line] {
                stops[0] |= open(beside) & !(open(beside) >> 1 | open(beside + 1) << 63);
                stops[1] |=
                    open(beside) & !(open(beside) << 1 | open(beside.wrapping_sub(1)) >> 63);
            }
            self.words[own].stops = stops;
        }
        self
    }

    /// Where a jump along `line` from the open cell at `from` ends, and whether that cell is open.
    #[inline(always)]
    pub fn jump(&self, line: usize, from: usize, forward: bool) -> (usize, bool) {
        let (first, next) = (line * self.per_line, if forward { from + 1 } else { from - 1 });
        let mut index = first + next / 64;
        let mut ahead = if forward { !0 << (next % 64) } else { !0 >> (63 - next % 64) };
        loop {
            let word = &self.words[index];
            let stops = word.stops[usize::from(forward)] & ahead;
            if stops != 0 {
                let bit = if forward { stops.trailing_zeros() } else { stops.ilog2() };
                return ((index - first) * 64 + bit as usize, word.open >> bit & 1 == 1);
            }
            (index, ahead) = (if forward { index + 1 } else { index - 1 }, !0);
        }
    }
}
