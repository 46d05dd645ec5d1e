//! The meshes of a terrain: a vertex at the centre of each cell, and a rim on the edge of the box.

use glam::{Vec2, Vec3};

use super::{Survey, Water};
use crate::field::Grid;
use crate::frame::{Finish, Material, Mesh, Model, Part, Rig, Vertex};
use crate::lanes::Real;
use crate::param::Color;
use crate::stage::GroundDef;

/// Over this many degrees, and this share of its greatest height, grass thins out to rock.
const SLOPE_FADE: f32 = 12.0;
const HEIGHT_FADE: f32 = 0.1;

fn value(grid: &Grid, [x, z]: [usize; 2]) -> Vec3 {
    grid.values()[grid.index([x, 0, z])]
}

impl Survey {
    pub fn model(&self) -> Model {
        let part = |name, mesh, roughness, finish| Part {
            name,
            mesh,
            material: Material { roughness, finish, ..Material::default() },
            rig: Rig::Skinned,
        };
        let grass = GroundDef::default().color;
        let land = self.sheet(|cell, on_rim| {
            let vertex = self.land(cell, grass);
            // The rim comes down to the meadow, so that raised land has sides.
            let y = if on_rim { vertex.position.y.min(0.0) } else { vertex.position.y };
            Vertex { position: Vec3::Y * y, ..vertex }
        });
        let mut parts = vec![part("land", land, 0.9, Finish::Ground)];
        if let Some(water) = &self.water {
            let mut mesh = self.sheet(|cell, _| self.surface(water, cell));
            let is_wet = |&corner: &u32| mesh.vertices[corner as usize].flutter.x > 0.0;
            mesh.triangles.retain(|corners| corners.iter().any(is_wet));
            if !mesh.triangles.is_empty() {
                parts.push(part("water", mesh, 0.1, Finish::Water));
            }
        }
        Model { bones: Vec::new(), parts }
    }

    /// A mesh over the whole box. `vertex` gives all but the x and z of a cell's vertex, or its rim's.
    fn sheet(&self, vertex: impl Fn([usize; 2], bool) -> Vertex) -> Mesh {
        let (grid, [nx, _, nz]) = (&self.height, self.height.resolution());
        let corners =
            |extra| (0..nz + extra).flat_map(move |z| (0..nx + extra).map(move |x| [x, z]));
        let place = |[x, z]: [usize; 2]| {
            let cell = [x.clamp(1, nx) - 1, z.clamp(1, nz) - 1];
            let vertex = vertex(cell, [x, z] != cell.map(|at| at + 1));
            let at = grid.min + (Vec3::new(x as f32, 0.0, z as f32) - 0.5) * grid.cell_size();
            Vertex { position: at.clamp(grid.min, grid.max).with_y(vertex.position.y), ..vertex }
        };
        let quad = |[x, z]: [usize; 2]| {
            let (near, far) = ((x + (nx + 2) * z) as u32, (x + (nx + 2) * (z + 1)) as u32);
            [[near, far, near + 1], [near + 1, far, far + 1]]
        };
        Mesh {
            vertices: corners(2).map(place).collect(),
            triangles: corners(1).flat_map(quad).collect(),
        }
    }

    fn normal(heights: &Grid, [x, z]: [usize; 2]) -> Vec3 {
        let [nx, _, nz] = heights.resolution();
        let point = |[x, z]: [usize; 2]| {
            (Vec3::new(x as f32, 0.0, z as f32) * heights.cell_size())
                .with_y(value(heights, [x, z]).x)
        };
        let along_x = point([(x + 1).min(nx - 1), z]) - point([x.saturating_sub(1), z]);
        let along_z = point([x, (z + 1).min(nz - 1)]) - point([x, z.saturating_sub(1)]);
        along_z.cross(along_x).normalize_or(Vec3::Y)
    }

    fn land(&self, cell: [usize; 2], grass: Color) -> Vertex {
        let (def, height) = (&self.def, value(&self.height, cell).x);
        let normal = Self::normal(&self.height, cell);
        let steep = (libm::acosf(normal.y.min(1.0)).to_degrees() - def.steepest_grass) / SLOPE_FADE;
        let high = def
            .highest_grass
            .map_or(0.0, |most| (height - most) / (HEIGHT_FADE * most.abs()).max(1e-3) + 0.5);
        let rock = (steep + 0.5).max(high).max(value(&self.rock, cell).x).smoothstep();
        // In widths of the shore, above the water.
        let ashore = self
            .water
            .as_ref()
            .map_or(f32::MAX, |water| (height - value(&water.level, cell).x) / water.def.shore);
        let grassy = (1.0 - rock) * (ashore - 0.5).smoothstep();
        let wetted = 0.58 + 0.42 * (1.6 * ashore - 0.3).smoothstep();
        let bare = def.sand_color.0.lerp(def.rock_color.0, rock) * wetted;
        Vertex {
            position: Vec3::Y * height,
            normal,
            uv: Vec2::new(grassy, rock),
            color: Color(bare.lerp(grass.0, grassy)).bytes(),
            ..Vertex::default()
        }
    }

    fn surface(&self, water: &Water, cell: [usize; 2]) -> Vertex {
        let (level, flow) = (value(&water.level, cell).x, value(&water.flow, cell));
        let murk = (level - value(&self.height, cell).x) / water.def.clarity;
        let bed = 0.8 * self.def.sand_color.0;
        // Red is lost first, so shallows turn green before they turn blue.
        let seen = [1.3, 0.8, 1.0].map(|rate| libm::expf(-rate * murk.max(0.0)));
        let deep = water.def.color.0;
        Vertex {
            position: Vec3::Y * level,
            normal: Self::normal(&water.level, cell),
            uv: Vec2::new(flow.x, flow.z),
            color: Color(deep + (bed - deep) * Vec3::from(seen)).bytes(),
            flutter: Vec2::new(murk.clamp(-8.0, 8.0), value(&water.foam, cell).x.saturate()),
            ..Vertex::default()
        }
    }
}
