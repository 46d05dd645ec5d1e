//! The choice of instructions, made at run time.

use fearless_simd::Level;

/// A set of vector instructions that this processor has. Every set gives the same bits.
#[derive(Clone, Copy, Debug)]
pub struct Simd {
    pub(crate) level: Level,
    name: &'static str,
}

impl Default for Simd {
    /// The widest set.
    fn default() -> Self {
        Self::available()[0]
    }
}

impl Simd {
    /// Each set that this processor has, the widest first.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let sets = [
            (best.as_avx512().map(Level::Avx512), "avx512"),
            (best.as_avx2().map(Level::Avx2), "avx2"),
            (best.as_sse4_2().map(Level::Sse4_2), "sse4.2"),
            (Some(Level::baseline()), "baseline"),
        ];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let sets = [(Some(best), if cfg!(target_arch = "aarch64") { "neon" } else { "baseline" })];
        sets.into_iter().filter_map(|(level, name)| Some(Self { level: level?, name })).collect()
    }

    /// Its usual name, such as `avx2`.
    pub fn name(self) -> &'static str {
        self.name
    }
}

/// Runs `$work` compiled for the [`Simd`] given. Call it inside each rayon task, never round one.
macro_rules! dispatch {
    ($simd:expr, $token:pat => $work:expr) => {
        fearless_simd::dispatch!($simd.level, $token => $work)
    };
}
pub(crate) use dispatch;
