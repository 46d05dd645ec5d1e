//! Which open cells have a way between them.

use super::Map;

/// A map's connected parts. With no corner cutting, those are the parts that join side to side.
pub(super) struct Connected {
    /// Where each run of open cells in a row starts and ends, in the map's costs.
    runs: Vec<[u32; 2]>,
    /// The first run of each run's part.
    parts: Vec<u32>,
}

impl Connected {
    pub fn new(map: &Map) -> Self {
        let (mut runs, mut parts) = (Vec::<[u32; 2]>::new(), Vec::new());
        let (stride, mut end, mut above) = (map.stride() as u32, 0, 0);
        while let Some(gap) = map.costs[end..].iter().position(|&cost| cost != 0) {
            let start = end + gap;
            end = start + map.costs[start..].iter().take_while(|&&cost| cost != 0).count();
            let own = runs.len();
            runs.push([start as u32, end as u32]);
            parts.push(own as u32);
            while runs[above][1] + stride <= start as u32 {
                above += 1;
            }
            for touching in (above..own).take_while(|&run| runs[run][0] + stride < end as u32) {
                let [a, b] = [touching, own].map(|run| root(&mut parts, run));
                parts[a.max(b)] = a.min(b) as u32;
            }
        }
        for run in 0..parts.len() {
            parts[run] = parts[parts[run] as usize];
        }
        Self { runs, parts }
    }

    /// Some thousands of cells beside walls, all over the largest part.
    pub fn shore(&self) -> Vec<usize> {
        let mut sizes = vec![0; self.runs.len()];
        let runs = || self.runs.iter().zip(&self.parts);
        runs().for_each(|(run, &part)| sizes[part as usize] += run[1] - run[0]);
        let largest = (0..sizes.len()).max_by_key(|&part| sizes[part]);
        let own = runs().filter(|&(_, &part)| Some(part as usize) == largest);
        let some = own.step_by(self.runs.len() / 2048 + 1);
        some.flat_map(|(run, _)| [run[0] as usize, run[1] as usize - 1]).collect()
    }

    /// The part that holds an open cell, given by its place in the map's costs.
    pub fn part(&self, cell: usize) -> u32 {
        self.parts[self.runs.partition_point(|run| run[1] as usize <= cell)]
    }
}

fn root(parts: &mut [u32], mut run: usize) -> usize {
    while parts[run] as usize != run {
        parts[run] = parts[parts[run] as usize];
        run = parts[run] as usize;
    }
    run
}
