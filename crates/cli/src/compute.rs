//! What every command that computes shares: threads, interrupts and `--stats`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};
use wildwind_core::Simd;
use wildwind_io::Staged;

use crate::args::ComputeArgs;
use crate::failure::{Failure, Writing};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Fails once the user has asked to stop, so that unfinished files are removed on the way out.
pub fn carry_on() -> Result<(), Failure> {
    match INTERRUPTED.load(Ordering::Relaxed) {
        true => Err(Failure::Other("interrupted; no file was replaced".into())),
        false => Ok(()),
    }
}

/// Refuses an output that would replace one of `inputs`.
pub fn spare_inputs(out: &Path, inputs: &[PathBuf]) -> Result<(), Failure> {
    let Ok(real) = out.canonicalize() else { return Ok(()) };
    match inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == real)) {
        true => Err(Failure::input(format!(
            "{} is one of the inputs, so it cannot be an output",
            out.display()
        ))),
        false => Ok(()),
    }
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(0.0)
}

impl ComputeArgs {
    /// Starts the threads, and gives the instructions to use.
    pub fn start(&self) -> Result<Simd, Failure> {
        let stop = || {
            // A second interrupt does not wait.
            if INTERRUPTED.swap(true, Ordering::Relaxed) {
                std::process::exit(1);
            }
        };
        ctrlc::set_handler(stop)
            .map_err(|error| Failure::Other(format!("cannot catch interrupts: {error}")))?;
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.map_or(0, |count| count.get().into()));
        pool.use_current_thread()
            .build_global()
            .map_err(|error| Failure::Other(format!("cannot start threads: {error}")))?;
        Ok(self.simd.unwrap_or_default())
    }

    /// Opens the `--stats` file ahead of the work, so that a bad path is found at once.
    pub fn open_stats(&self, inputs: &[PathBuf]) -> Result<Option<Stats>, Failure> {
        let Some(path) = &self.stats else { return Ok(None) };
        spare_inputs(path, inputs)?;
        let staged =
            (path != Path::new("-")).then(|| Staged::new(path)).transpose().writing(path)?;
        Ok(Some(Stats { path: path.clone(), staged, simd: self.simd.unwrap_or_default() }))
    }
}

pub struct Stats {
    path: PathBuf,
    /// Standard output has none.
    staged: Option<Staged>,
    simd: Simd,
}

impl Stats {
    /// Writes the object `figures`, with the keys that every command has.
    pub fn write(self, mut figures: Value) -> Result<(), Failure> {
        figures["threads"] = json!(rayon::current_num_threads());
        figures["simd"] = json!(self.simd.name());
        figures["device"] = json!("cpu");
        let written = match self.staged {
            None => writeln!(std::io::stdout(), "{figures}"),
            Some(staged) => staged
                .file()
                .and_then(|mut file| writeln!(file, "{figures}"))
                .and_then(|()| staged.finish()?.commit()),
        };
        written.writing(&self.path)
    }
}
