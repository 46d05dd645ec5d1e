//! Reduces pictures to 256 colours without flicker.
//!
//! A palette is kept for as long as it fits, and the dither is ordered, so a pixel that does not
//! change keeps its colour.

use glam::Vec3;

use crate::Picture;

const COLORS: usize = 256;
/// Colours are binned at six bits a channel.
const BINS: usize = 1 << 18;
/// How much its error may grow before a palette is replaced.
const TOLERANCE: f32 = 1.5;
const BAYER: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];

#[derive(Default)]
pub struct Palette {
    colors: Vec<Vec3>,
    /// The error on the picture that the colours were chosen for.
    first_error: f32,
    /// For each bin met so far, four entries whose mean is near it, darkest first.
    mixes: Vec<Option<[u8; 4]>>,
}

/// A colour that a picture uses.
#[derive(Clone, Copy)]
struct Swatch {
    bin: usize,
    weight: f32,
}

fn bin_of(rgb: [u8; 3]) -> usize {
    rgb.iter().fold(0, |bin, &part| bin << 6 | usize::from(part >> 2))
}

fn color_of(bin: usize) -> Vec3 {
    Vec3::from_array([12, 6, 0].map(|shift| (bin >> shift & 63) as f32 * (255.0 / 63.0)))
}

fn swatches(picture: &Picture) -> Vec<Swatch> {
    let mut counts = vec![0u32; BINS];
    for &[r, g, b, _] in picture.pixels() {
        counts[bin_of([r, g, b])] += 1;
    }
    let used = counts.into_iter().enumerate().filter(|&(_, count)| count > 0);
    // The root gives a few bright bees a say against a whole meadow.
    used.map(|(bin, count)| Swatch { bin, weight: (count as f32).sqrt() }).collect()
}

/// Swatches that will share one entry.
struct Cluster {
    swatches: Vec<Swatch>,
    mean: Vec3,
    /// The weighted sum of squared distances from the mean, along each axis.
    spread: Vec3,
}

impl Cluster {
    fn new(swatches: Vec<Swatch>) -> Self {
        let weighted = || swatches.iter().map(|swatch| (color_of(swatch.bin), swatch.weight));
        let total: f32 = weighted().map(|(_, weight)| weight).sum();
        let mean = weighted().map(|(color, weight)| color * weight).sum::<Vec3>() / total;
        let spread =
            weighted().map(|(color, weight)| (color - mean) * (color - mean) * weight).sum();
        Self { swatches, mean, spread }
    }

    fn split(self) -> [Self; 2] {
        let axis = self.spread.max_position();
        let is_low = |swatch: &Swatch| color_of(swatch.bin)[axis] < self.mean[axis];
        <[_; 2]>::from(self.swatches.iter().copied().partition(is_low)).map(Self::new)
    }
}

/// Splits the most varied cluster at its mean until there are enough.
fn choose_colors(swatches: Vec<Swatch>) -> Vec<Vec3> {
    let mut clusters = vec![Cluster::new(swatches)];
    while clusters.len() < COLORS {
        let spread = |&index: &usize| clusters[index].spread.max_element();
        let divisible = (0..clusters.len()).filter(|&index| clusters[index].swatches.len() > 1);
        let Some(widest) = divisible.max_by(|a, b| spread(a).total_cmp(&spread(b))) else { break };
        let halves = clusters.swap_remove(widest).split();
        clusters.extend(halves);
    }
    let mut colors: Vec<Vec3> = clusters.iter().map(|cluster| cluster.mean.round()).collect();
    colors.sort_by(|a, b| a.element_sum().total_cmp(&b.element_sum()));
    colors
}

impl Palette {
    /// Chooses new colours if the present ones no longer suit `picture`.
    pub fn adapt(&mut self, picture: &Picture) {
        let swatches = swatches(picture);
        if self.colors.is_empty() || self.error(&swatches) > TOLERANCE * self.first_error + 1.0 {
            self.colors = choose_colors(swatches.clone());
            self.mixes = vec![None; BINS];
            self.first_error = self.error(&swatches);
        }
    }

    /// The entry for each pixel.
    pub fn dither(&mut self, picture: &Picture) -> Vec<u8> {
        let mut entries = Vec::with_capacity(picture.pixels().len());
        for (y, row) in picture.pixels().chunks(picture.width as usize).enumerate() {
            entries.extend(row.iter().enumerate().map(|(x, &[r, g, b, _])| {
                // The threshold's low bits hide the steps between bins; its high bits pick from the mix.
                let threshold = BAYER[y % 4][x % 4];
                let bin =
                    bin_of([r, g, b].map(|part| part.saturating_add(threshold % 4).max(1) - 1));
                self.mix(bin)[usize::from(threshold / 4)]
            }));
        }
        entries
    }

    /// Red, green and blue for each entry.
    pub fn bytes(&self) -> Vec<u8> {
        self.colors.iter().flat_map(|color| color.to_array().map(|part| part as u8)).collect()
    }

    /// The mean squared distance from a swatch to the mix that stands for it.
    fn error(&mut self, swatches: &[Swatch]) -> f32 {
        let mut sum = 0.0;
        for swatch in swatches {
            let mix = self.mix(swatch.bin).map(|entry| self.colors[usize::from(entry)]);
            let mean = mix.iter().sum::<Vec3>() / 4.0;
            sum += swatch.weight * mean.distance_squared(color_of(swatch.bin));
        }
        sum / swatches.iter().map(|swatch| swatch.weight).sum::<f32>()
    }

    /// Each entry of a mix makes up for the error of those before it.
    fn mix(&mut self, bin: usize) -> [u8; 4] {
        *self.mixes[bin].get_or_insert_with(|| {
            let mut owed = Vec3::ZERO;
            let mut mix = [(); 4].map(|()| {
                let wanted = color_of(bin) + owed;
                let distance = |&entry: &usize| self.colors[entry].distance_squared(wanted) as u32;
                let nearest = (0..self.colors.len()).min_by_key(distance).unwrap_or(0);
                owed = wanted - self.colors[nearest];
                nearest as u8
            });
            mix.sort_unstable();
            mix
        })
    }
}
