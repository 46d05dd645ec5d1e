//! The keys of a forest.

use glam::Vec3;

use crate::field::Field;
use crate::param::File;
use crate::params;
use crate::tree::{Rigidity, Species, WoodDef};

params! {
    /// Trees scattered over the ground. They share a few meshes, and each sways in its own wind.
    pub struct ForestDef {
        /// What grows in it: built-in names such as `"oak"`, or species files.
        species: Vec<File<Species>>;
        /// How common each species is: a number or a scalar field for each. Without it, all alike.
        shares: Vec<Field> = Vec::new();
        /// How many different trees are grown of each species.
        individuals: u32 = 3 => "", 1.0..=32.0;
        /// The terrain that it stands on. No tree stands in its water.
        terrain: Option<String> = None;
        /// A scalar field, read at y = 0, that gives the height of the ground. Without it: the terrain's, or 0.
        height: Option<Field> = None => "m";
        /// The lowest corner; its y is ignored. Without it: the terrain's, or `[-40, 0, -40]`.
        min: Option<Vec3> = None => "m", -1e5..=1e5;
        /// The highest corner. Without it: the terrain's, or `[40, 0, 40]`.
        max: Option<Vec3> = None => "m", -1e5..=1e5;
        /// No two trunks are nearer than this.
        spacing: f32 = 6.0 => "m", 0.01..=1e4;
        /// A scalar mask, read on the ground at time 0: the share of the places that get a tree.
        density: Field = 1.0.into();
        /// How many trees there are. Without it, as many as `spacing` and `density` give.
        count: Option<u32> = None => "", 1.0..=1e6;
        /// A scalar field that multiplies each tree's size.
        size: Field = 1.0.into();
        /// How much a tree's size may differ from that, as a share.
        size_variation: f32 = 0.25 => "", 0.0..=0.9;
        /// How far a tree may be turned, either way.
        heading_variation: f32 = 180.0 => "degrees", 0.0..=180.0;
        /// Picks the places and the trees. Without it, the scene's seed and the forest's name do.
        seed: Option<u32> = None => "", 0.0..=4294967295.0;
        /// The air that moves it.
        wind: Option<Field> = None;
        /// 0 lies along the wind, 0.5 is the wood as stated, and 1 never bends. A list gives one for each level.
        rigidity: Rigidity = 0.5.into() => "", 0.0..=1.0;
        /// What its trees are made of.
        wood: WoodDef = WoodDef::default();
        /// The segments that every tree is simulated with.
        segments: u32 = 12 => "", 1.0..=10_000.0;
        /// How many of the trees nearest the scene's focus are simulated in more detail.
        near_trees: u32 = 24 => "", 0.0..=1000.0;
        /// The segments that each of those is simulated with.
        near_segments: u32 = 200 => "", 1.0..=10_000.0;
    }
}
