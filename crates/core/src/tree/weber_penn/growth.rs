//! Grows a Weber-Penn tree one level at a time, so that a level's size is known before it is grown.

use glam::{FloatExt, Quat, Vec3};

use super::WeberPenn;
use super::course::{Link, pitch, spin};
use super::profile::{ENVELOPE, taper};
use crate::param::Within;
use crate::tree::{Shape, Sketch, Species};
use crate::{Problem, Random};

const MAX_SEGMENTS: usize = 500_000;
/// The last level is thinned to about this many segments, and the leaves to this many.
const TWIG_BUDGET: f32 = 100_000.0;
const LEAF_BUDGET: f32 = 200_000.0;
/// A last level that would have to be thinned more than this is refused.
const MOST_THINNING: f32 = 50.0;
/// The leaves that are left grow to fill the crown, but no more than this.
const MOST_LEAF_GROWTH: f32 = 2.0;

/// A stem, before it is pruned and after.
#[derive(Clone, Copy)]
struct Stem {
    /// The point that it grows from.
    base: u32,
    attitude: Quat,
    length: f32,
    radius: f32,
    /// The share of its length that bears nothing.
    bare: f32,
    /// The stems or leaves that it bears.
    children: f32,
    random: Random,
}

/// A grown segment, which is cut into several where it bears stems.
struct Span {
    stem: usize,
    link: Link,
    /// Its start, and its last cut's end. The cuts' points are the `cuts` up to `end`.
    start: u32,
    end: u32,
    cuts: u32,
    children: f32,
}

/// One level, grown.
#[derive(Default)]
struct Tier {
    stems: Vec<Stem>,
    spans: Vec<Span>,
}

/// Where a stem or a leaf sets out from its parent.
struct Site<'a> {
    parent: &'a Stem,
    span: &'a Span,
    /// How far along the span, and along the whole parent, as shares.
    within: f32,
    along: f32,
    attitude: Quat,
    random: Random,
}

struct Growth<'a> {
    rules: &'a WeberPenn,
    height: f32,
    sketch: Sketch,
}

fn too_many(rules: &WeberPenn, level: u32) -> Problem {
    Problem::new(format!("by level {level} the tree would have more than {MAX_SEGMENTS} segments"))
        .with_help("lower the branches, the splits or the curve's resolution at this level or an earlier one")
        .within((level as usize).min(rules.stems.len() - 1))
        .within("stems")
}

/// `mean` give or take `variation`, but never so small that nothing is left.
fn varied(mean: f32, variation: f32, random: Random) -> f32 {
    random.around(mean, variation.min(0.6 * mean))
}

impl WeberPenn {
    /// One tree, with the size and look of `species`.
    pub(in crate::tree) fn grow(
        &self,
        species: &Species,
        random: Random,
    ) -> Result<Shape, Problem> {
        if self.stems.is_empty() {
            return Err(Problem::new("the trunk's rules are missing").within("stems"));
        }
        let height = species.height * varied(1.0, self.height_v, random.named("height"));
        let mut growth =
            Growth { rules: self, height, sketch: Sketch::new(random.named("leaves")) };
        let trunks = growth.trunks(random)?;
        let mut tier = growth.tier(0, trunks)?;
        let mut thinning = 1.0;
        for level in 1..self.levels {
            let wanted: f32 = tier.spans.iter().map(|span| span.children).sum();
            let segments = wanted * self.rule(level).curve_res as f32;
            if level + 1 == self.levels {
                thinning = (segments / TWIG_BUDGET).clamp(1.0, MOST_THINNING);
            }
            if segments / thinning > MAX_SEGMENTS as f32 {
                return Err(too_many(self, level));
            }
            let mut stems = Vec::new();
            tier.visit(self, level, 1.0 / thinning, |site| stems.push(growth.branch(level, &site)));
            tier = growth.tier(level, stems)?;
        }
        growth.foliate(&tier, species.leaves.length, thinning);
        growth.sketch.finish(species).within("stems")
    }

    /// The leaves on a stem that grows `along` its parent.
    fn leaves_at(&self, along: f32) -> f32 {
        self.leaves.abs() * self.outline(self.leaf_distrib, along)
    }
}

impl Tier {
    /// Visits the sites of `share` of its children, which are placed by the rules of `level`.
    fn visit(&self, rules: &WeberPenn, level: u32, share: f32, mut visit: impl FnMut(Site)) {
        let rule = rules.rule(level);
        let links = rules.rule(level - 1).curve_res as f32;
        for spans in self.spans.chunk_by(|a, b| a.stem == b.stem) {
            let parent = &self.stems[spans[0].stem];
            let family = parent.random.named("children");
            let (mut due, mut index) = (family.unit(), 0_u64);
            let mut turn = family.named("turn").between(0.0, 360.0);
            for span in spans {
                due += span.children * share;
                let count = due as u32;
                due = due.fract();
                let first = (parent.bare * links - span.link.index as f32).clamp(0.0, 1.0);
                for child in 0..count {
                    let random = family.nth(index);
                    let place = random.nth(1).around(child as f32 + 0.5, 0.25) / count as f32;
                    let within = first.lerp(1.0, place * rule.branch_dist.min(1.0));
                    let along = (span.link.index as f32 + within) / links;
                    let down = match rule.down_angle_v {
                        ..0.0 => rule.down_angle_v * (1.0 - 2.0 * parent.depth(along)),
                        variation => random.nth(2).around(0.0, variation),
                    };
                    let rotate = random.nth(3).around(rule.rotate, rule.rotate_v);
                    turn = match (rule.rotate < 0.0, index % 2) {
                        (false, _) => (turn + rotate) % 360.0,
                        (true, 0) => 180.0 + rotate,
                        (true, _) => -180.0 - rotate,
                    };
                    let attitude = span.link.attitude * spin(turn) * pitch(rule.down_angle + down);
                    visit(Site { parent, span, within, along, attitude, random: random.nth(0) });
                    index += 1;
                }
            }
        }
    }
}

impl Stem {
    /// How far the share `along` is from its tip, over the stretch that bears children.
    fn depth(&self, along: f32) -> f32 {
        ((1.0 - along) / (1.0 - self.bare).max(1e-6)).min(1.0)
    }
}

impl Span {
    /// The point after `cuts` of its cuts.
    fn point(&self, cuts: u32) -> u32 {
        if cuts == 0 {
            self.start
        } else {
            self.end.saturating_sub(self.cuts - cuts).max(self.start)
        }
    }
}

impl Growth<'_> {
    fn position(&self, point: u32) -> Vec3 {
        self.sketch.points()[point as usize].position
    }

    fn trunks(&mut self, random: Random) -> Result<Vec<Stem>, Problem> {
        let (rules, rule) = (self.rules, self.rules.rule(0));
        if rule.branches as usize > MAX_SEGMENTS {
            return Err(too_many(rules, 0));
        }
        let branches = rules.levels > 1;
        let trunk = |index: u32| {
            let random = random.nth(index.into());
            let length = self.height * varied(rule.length, rule.length_v, random.named("length"));
            let radius = length * rules.ratio;
            let turn = spin(random.named("turn").between(0.0, 360.0));
            let lean = random.named("lean").unit().sqrt();
            let mut base = 0;
            if rule.branches > 1 {
                // A stout runner along the ground joins each trunk of a clump to the one root.
                let foot = turn * Vec3::Z * rule.branch_dist * lean;
                base = self.sketch.add_segment(0, 0, (foot, (2.0 * radius).max(1e-5)));
            }
            Stem {
                base,
                attitude: turn * pitch(rule.down_angle + lean * rule.down_angle_v.abs()),
                length,
                radius,
                bare: rules.base_size.min(0.999),
                children: if branches { rules.rule(1).branches as f32 } else { rules.leaves.abs() },
                random,
            }
        };
        Ok((0..rule.branches.max(1)).map(trunk).collect())
    }

    fn branch(&self, level: u32, site: &Site) -> Stem {
        let &Site { parent, span, within, along, attitude, random } = site;
        let (rules, rule) = (self.rules, self.rules.rule(level));
        let vigour = match level {
            1 => rules.outline(rules.shape, parent.depth(along)),
            _ => 1.0 - 0.6 * along,
        };
        let share = vigour * varied(rule.length, rule.length_v, random.named("length"));
        let most = rules.rule(level + 1).branches as f32;
        let room = parent.radius * self.girth(level - 1, parent, along);
        Stem {
            // Nothing is jointed to the root itself, which never moves.
            base: span.point(
                ((within * span.cuts as f32).round() as u32).max(u32::from(span.start == 0)),
            ),
            attitude,
            length: parent.length * share,
            radius: (parent.radius * libm::powf(share, rules.ratio_power)).min(room),
            bare: 0.0,
            children: match level {
                _ if level + 1 == rules.levels => rules.leaves_at(along),
                1 => most * (0.2 + 0.8 * vigour),
                _ => most * (1.0 - 0.5 * along),
            },
            random,
        }
    }

    /// The radius `along` a stem, over its own `radius`.
    fn girth(&self, level: u32, stem: &Stem, along: f32) -> f32 {
        let scale = if level == 0 { self.rules.trunk_scale } else { 1.0 };
        scale * taper(self.rules.rule(level).taper, along.min(1.0), stem.length, stem.radius)
    }

    /// The share of its length that pruning leaves a stem.
    fn pruned(&self, stem: &Stem, links: &[Link]) -> f32 {
        let (rules, base) = (self.rules, self.position(stem.base));
        let inside = |place: Vec3| {
            let depth = (1.0 - place.y / self.height) / (1.0 - rules.base_size);
            place.with_y(0.0).length()
                < self.height * rules.prune_width * rules.outline(ENVELOPE, depth)
        };
        let fits =
            |share: &f32| links.iter().all(|link| inside(base + link.end * stem.length * share));
        let fit = (1..=20).rev().map(|twentieths| twentieths as f32 / 20.0).find(fits);
        1.0.lerp(fit.unwrap_or(0.0), rules.prune_ratio)
    }

    fn tier(&mut self, level: u32, stems: Vec<Stem>) -> Result<Tier, Problem> {
        let (mut tier, mut links, mut plotted) = (Tier::default(), Vec::new(), 0);
        for mut stem in stems {
            self.rules.plot(level, stem.attitude, stem.random, MAX_SEGMENTS, &mut links);
            plotted += links.len();
            if plotted.max(self.sketch.points().len()) > MAX_SEGMENTS {
                return Err(too_many(self.rules, level));
            }
            if level > 0 && self.rules.prune_ratio > 0.0 {
                let share = self.pruned(&stem, &links);
                stem.length *= share;
                stem.radius *= share.sqrt();
                if !self.is_fan(level) {
                    stem.children *= share;
                }
            }
            if stem.length > 1e-4 * self.height {
                self.add(level, stem, &links, &mut tier);
            }
        }
        Ok(tier)
    }

    fn is_fan(&self, level: u32) -> bool {
        level + 1 == self.rules.levels && self.rules.leaves < 0.0
    }

    fn add(&mut self, level: u32, stem: Stem, links: &[Link], tier: &mut Tier) {
        let (rule, first) = (self.rules.rule(level), tier.spans.len());
        let (count, base) = (rule.curve_res as f32, self.position(stem.base));
        let step = stem.length / count;
        // Branches need points to grow from, and beads and round ends need points to show.
        let sites = if level + 1 < self.rules.levels {
            [48.0, 16.0, 5.0][level.min(2) as usize]
        } else {
            0.0
        };
        let beads =
            if rule.taper > 2.0 { (2.0 * step / stem.radius).min(200.0 / count) } else { 1.0 };
        for &link in links {
            let bearing = (link.index as f32 + 1.0 - stem.bare * count).clamp(0.0, 1.0);
            let share = 1.0 / (count * (1.0 - stem.bare));
            // The arms of a split crowd one another, so each bears fewer.
            let children = stem.children * share * bearing / link.arms.sqrt();
            let wanted = (children.min(sites * share)).min(step / stem.radius).max(beads);
            let cuts =
                if level == 0 { wanted.max(6.0 / count) } else { wanted }.round().max(1.0) as u32;

            let start = link.before.map_or(stem.base, |before| tier.spans[first + before].end);
            let (from, to) = (self.position(start), base + link.end * stem.length);
            let mut end = start;
            for cut in 1..=cuts {
                let along = (link.index as f32 + (cut as f32 - 0.5) / cuts as f32) / count;
                // Wood that was any thinner could not carry its own leaves.
                let radius =
                    (stem.radius * self.girth(level, &stem, along)).max(6e-4 * stem.length);
                let segment = (from.lerp(to, cut as f32 / cuts as f32), radius.max(1e-5));
                end = self.sketch.add_segment(end, level, segment);
            }
            tier.spans.push(Span { stem: tier.stems.len(), link, start, end, cuts, children });
        }
        tier.stems.push(stem);
    }

    /// Puts leaves on the last level, whose stems are fewer than the rules say by `thinning`.
    fn foliate(&mut self, tier: &Tier, length: f32, thinning: f32) {
        let (rules, rule) = (self.rules, self.rules.rule(self.rules.levels));
        let last = rules.rule(rules.levels - 1).curve_res - 1;
        let tips = || tier.spans.iter().filter(|span| span.link.index == last);
        let is_fan = self.is_fan(rules.levels - 1);
        let wanted: f32 = match is_fan {
            true => tips().map(|span| tier.stems[span.stem].children).sum(),
            false => tier.spans.iter().map(|span| span.children).sum(),
        };
        let share = (rules.leaf_quality * thinning.sqrt()).min(LEAF_BUDGET / wanted);
        let growth = (thinning * rules.leaf_quality / share).sqrt().min(MOST_LEAF_GROWTH);
        let length = length * growth / rules.leaf_quality.sqrt();
        let mut add = |span: &Span, within: f32, attitude: Quat, random: Random| {
            let (direction, length) = (attitude * Vec3::Y, length * random.around(1.0, 0.12));
            let stalk = self.position(span.start).lerp(self.position(span.end), within);
            let point = span.point((within * span.cuts as f32).ceil().max(1.0) as u32);
            let base = stalk + direction * length * rules.leaf_stem_len;
            self.sketch.add_leaf(point, base, direction, length);
        };
        if !is_fan {
            return tier.visit(rules, rules.levels, share, |site| {
                add(site.span, site.within, site.attitude, site.random);
            });
        }
        for span in tips() {
            let stem = &tier.stems[span.stem];
            let count = (stem.children * share).round().max(1.0);
            for index in 0..count as u64 {
                let random = stem.random.named("fan").nth(index);
                let place = random.nth(1).around(index as f32 + 0.5, rule.rotate_v / 360.0) / count;
                let spread = Quat::from_rotation_z((rule.rotate * (place - 0.5)).to_radians());
                let down = pitch(random.nth(2).around(rule.down_angle, rule.down_angle_v));
                add(span, 1.0, span.link.attitude * spread * down, random);
            }
        }
    }
}
