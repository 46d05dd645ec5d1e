//! Decides where a forest's trees stand, and which they are.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use super::ForestDef;
use crate::field::{Field, Sampler};
use crate::frame::Stand;
use crate::param::Within;
use crate::{Problem, Random, TerrainDef};

/// The most squares of side `spacing` in a forest's box.
const MAX_SQUARES: f32 = 2e6;
/// Tries for each such square. About 0.6 of them end up with a tree.
const DARTS: f32 = 8.0;
/// Half the side of the box of a forest that states none.
const REACH: f32 = 40.0;
/// A tree is never scaled beyond these; one that would be smaller is left out.
const SCALES: [f32; 2] = [0.02, 50.0];

/// A place for a tree, with the key to all that is random about it.
#[derive(Clone, Copy)]
struct Site {
    foot: Vec3,
    random: Random,
}

/// Throws darts at a box, and keeps each that is `spacing` from all before it. Any first few are spread
/// evenly too.
fn poisson(low: Vec2, size: Vec2, spacing: f32, random: Random) -> Vec<Site> {
    // A cell is too small for two sites.
    let cell_of = |place: Vec2| (place * (1.4143 / spacing)).to_array().map(|at| at as usize + 2);
    let [columns, rows] = cell_of(size).map(|last| last + 3);
    let mut cells = vec![Vec2::INFINITY; columns * rows];
    let mut sites = Vec::new();
    for dart in 0..(DARTS * squares(size, spacing)) as u64 {
        let random = random.nth(dart);
        let place = Vec2::new(random.nth(0).unit(), random.nth(1).unit()) * size;
        let [x, z] = cell_of(place);
        let mut around = (z - 2..=z + 2).flat_map(|row| &cells[row * columns + x - 2..][..5]);
        if around.all(|other| other.distance_squared(place) >= spacing * spacing) {
            cells[z * columns + x] = place;
            sites.push(Site { foot: Vec3::new(low.x + place.x, 0.0, low.y + place.y), random });
        }
    }
    sites
}

fn squares(size: Vec2, spacing: f32) -> f32 {
    (size / spacing).max(Vec2::ONE).element_product()
}

fn sites(
    def: &ForestDef,
    terrain: Option<&TerrainDef>,
    random: Random,
) -> Result<Vec<Site>, Problem> {
    let low = def.min.or(terrain.map(|land| land.min)).map_or(Vec2::splat(-REACH), Vec3::xz);
    let high = def.max.or(terrain.map(|land| land.max)).map_or(Vec2::splat(REACH), Vec3::xz);
    let size = high - low;
    if size.min_element() < 0.0 {
        let key = if def.max.is_some() { "max" } else { "min" };
        return Err(Problem::new("`max` must not be below `min` along x or z").within(key));
    }
    if squares(size, def.spacing) > MAX_SQUARES {
        let message = format!(
            "{} by {} m holds over a million trees that are {} m apart",
            size.x, size.y, def.spacing
        );
        return Err(Problem::new(message)
            .with_help("widen `spacing`, or shrink the box")
            .within("spacing"));
    }
    Ok(poisson(low, size, def.spacing, random))
}

/// The trees of a forest. Tree `n` of species `s` is model `s * individuals + n`.
///
/// The masks only choose among the sites, so a change to one moves no tree that stays.
pub(super) fn scatter(
    def: &ForestDef,
    terrain: Option<&TerrainDef>,
    random: Random,
    scalar: impl Fn(&Field) -> Result<Sampler, Problem>,
) -> Result<Vec<Stand>, Problem> {
    let read = |field: &Field, sites: &[Site]| {
        let feet: Vec<Vec3> = sites.iter().map(|site| site.foot).collect();
        let mut values = vec![Vec3::ZERO; feet.len()];
        scalar(field)?.sample(&feet, &mut values);
        match values.iter().position(|value| !(-1e9..=1e9).contains(&value.x)) {
            Some(at) => Err(Problem::new(format!("the field is {} at {}", values[at].x, feet[at]))),
            None => Ok(values.iter().map(|value| value.x).collect::<Vec<f32>>()),
        }
    };
    let mut sites = sites(def, terrain, random)?;
    let water = terrain.and_then(|land| land.water.as_ref());
    let levels = water.map(|water| read(&water.level, &sites)).transpose().within("terrain")?;
    if let Some(height) = def.height.as_ref().or(terrain.map(|land| &land.height)) {
        let heights = read(height, &sites).within("height")?;
        sites.iter_mut().zip(heights).for_each(|(site, height)| site.foot.y = height);
    }
    let densities = read(&def.density, &sites).within("density")?;
    let sizes = read(&def.size, &sites).within("size")?;
    let share = |(index, field)| read(field, &sites).within(index).within("shares");
    let shares: Vec<_> = def.shares.iter().enumerate().map(share).collect::<Result<_, _>>()?;

    let plant = |(index, &Site { foot, random }): (usize, &Site)| {
        let share = |species: usize| shares.get(species).map_or(1.0, |all| all[index].max(0.0));
        let mut left =
            random.named("species").unit() * (0..def.species.len()).map(share).sum::<f32>();
        let species = (0..def.species.len()).find(|&species| {
            left -= share(species);
            left < 0.0
        })?;
        let individual = (random.named("individual").unit() * def.individuals as f32) as u32;
        let scale = sizes[index] * random.named("size").around(1.0, def.size_variation);
        let heading = random.named("heading").around(0.0, def.heading_variation);
        let (sin, cos) = libm::sincosf(heading.to_radians() / 2.0);
        let is_dry = water
            .zip(levels.as_ref())
            .is_none_or(|(water, levels)| foot.y > levels[index] + water.shore);
        (is_dry && scale >= SCALES[0] && random.named("density").unit() < densities[index])
            .then_some(Stand {
                model: species as u32 * def.individuals + individual,
                first_joint: 0,
                origin: foot,
                turn: Quat::from_xyzw(0.0, sin, 0.0, cos),
                scale: scale.min(SCALES[1]),
            })
    };
    let most = def.count.map_or(usize::MAX, |count| count as usize);
    let stands: Vec<Stand> = sites.iter().enumerate().filter_map(plant).take(most).collect();
    if def.count.is_some() && stands.len() < most {
        let problem = Problem::new(format!("there is room for only {} trees", stands.len()));
        return Err(problem
            .with_help("narrow `spacing`, or widen the box or `density`")
            .within("count"));
    }
    Ok(stands)
}
