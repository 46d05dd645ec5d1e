//! Times the median repair of a field, over 100 walls of 8 x 8 cells, beside a rebuild.
//! It takes a map, a goal's column and row, and a metric, and prints lines of JSON for `benches/run.py`.

use std::path::Path;
use std::time::Instant;

use wildwind_core::Random;
use wildwind_core::nav::{Cell, Costs, Metric};

const EDITS: usize = 100;
const SIDE: usize = 8;

fn time_ms(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_secs_f64() * 1e3
}

fn report(name: &str, mut times: Vec<f64>) {
    times.sort_by(f64::total_cmp);
    let (version, ms) = (env!("CARGO_PKG_VERSION"), times[times.len() / 2]);
    println!(r#"{{"peer": "{name}", "version": "{version}", "ms": {ms}}}"#);
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> =
        std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let [map, x, y, metric] = &arguments[..] else {
        eprintln!("usage: cargo bench --bench repair -- MAP X Y smooth|octile");
        return Ok(());
    };
    let mut map = wildwind_io::map::read(Path::new(map))?;
    let metric = if metric == "octile" { Metric::Octile } else { Metric::Smooth };
    let mut costs = Costs::new(&map, metric, &[[x.parse()?, y.parse()?]])?;
    report("rebuild", (0..3).map(|_| time_ms(|| costs.rebuild(&map))).collect());

    let anywhere = |number| {
        let chance = Random::new(1).nth(number);
        [0, 1].map(|axis| (chance.nth(axis as u64).unit() * map.size()[axis] as f32) as usize)
    };
    let places: Vec<Cell> =
        (0..).map(anywhere).filter(|&cell| costs.at(cell).is_finite()).take(EDITS).collect();
    let mut times = Vec::new();
    for low @ [x, y] in places {
        let corners = [low, low.map(|along| along + SIDE - 1)];
        let block = (0..SIDE * SIDE).map(|number| [x + number % SIDE, y + number / SIDE]);
        let former: Vec<_> = block.map(|cell| (cell, map.cost(cell))).collect();
        former.iter().for_each(|&(cell, _)| map.set(cell, 0));
        times.push(time_ms(|| costs.repair(&map, corners, |_| {})));
        former.iter().for_each(|&(cell, cost)| map.set(cell, cost));
        costs.repair(&map, corners, |_| {});
    }
    report("wildwind", times);
    Ok(())
}
