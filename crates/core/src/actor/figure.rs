//! The actor's body and clothes, modelled on the rig at rest.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Quat, Vec2, Vec3};

use super::ActorDef;
use super::rig::{self, CHEST, HEAD, JAW, PELVIS, SIDES, Side};
use crate::bodies::build::{Slice, smoothstep};
use crate::frame::{Bone, Material, Mesh, Model, Part, Rig, Vertex};
use crate::param::Color;

/// A level slice as `[y, half its width, half its depth, z]`.
type Row = [f32; 4];

const WHITE: Color = Color::hex(0xf2efe8);
const DARK: Color = Color::hex(0x1c1410);

/// The whole figure, standing at the origin.
pub(super) fn model(def: &ActorDef) -> Model {
    let mut figure = Figure { def, mesh: Mesh::default() };
    figure.add_torso();
    figure.add_head();
    figure.add_hair();
    for side in SIDES {
        figure.add_half_face(side);
        figure.add_arm(side);
        figure.add_leg(side);
        figure.add_shoe(side);
    }
    let mut mesh = figure.mesh;
    mesh.vertices.iter_mut().for_each(|vertex| vertex.position *= def.scale());
    let material = Material { roughness: 0.75, ..Material::default() };
    Model {
        bones: rig::bones().map(|(parent, rest)| Bone { parent, rest: rest * def.scale() }).into(),
        parts: vec![Part { name: "figure", mesh, material, rig: Rig::Skinned }],
    }
}

/// Paint that passes from the `lower` bone to the `upper` between two heights.
fn jointed(color: Color, [lower, upper]: [u32; 2], [from, to]: [f32; 2]) -> impl Fn(f32) -> Vertex {
    move |y| Vertex::paint(color, lower).shared_with(upper, smoothstep(from, to, y))
}

fn slices(rows: &[Row], paint: impl Fn(f32) -> Vertex) -> Vec<Slice> {
    let slice = |&[y, width, depth, z]: &Row| Slice {
        middle: paint(y).at(Vec3::new(0.0, y, z)),
        radii: Vec2::new(width, depth),
    };
    rows.iter().map(slice).collect()
}

struct Figure<'a> {
    def: &'a ActorDef,
    mesh: Mesh,
}

impl Figure<'_> {
    /// Adds an upright shape, `x` to his left.
    fn add_rows(&mut self, x: f32, sides: usize, paint: impl Fn(f32) -> Vertex, rows: &[Row]) {
        self.mesh.add_loft(Affine3A::from_translation(Vec3::X * x), sides, &slices(rows, paint));
    }

    /// Adds an ellipsoid, turned by the vector `turn`.
    fn add_blob(
        &mut self,
        at: [f32; 3],
        radii: [f32; 3],
        turn: [f32; 3],
        sides: usize,
        paint: Vertex,
    ) {
        let turn = Quat::from_scaled_axis(turn.into());
        let place = Affine3A::from_scale_rotation_translation(radii.into(), turn, at.into());
        self.mesh.add_sphere(place, sides, paint);
    }

    fn add_torso(&mut self) {
        let ActorDef { shirt, trousers, skin, .. } = *self.def;
        let seat = [
            [0.825, 0.0, 0.0, -0.005],
            [0.85, 0.09, 0.07, -0.01],
            [0.9, 0.155, 0.105, -0.014],
            [0.96, 0.16, 0.106, -0.01],
            [1.04, 0.135, 0.09, 0.0],
            [1.05, 0.0, 0.0, 0.0],
        ];
        self.add_rows(0.0, 16, |_| Vertex::paint(trousers, PELVIS), &seat);
        let trunk = [
            [0.99, 0.0, 0.0, 0.0],
            [0.945, 0.174, 0.122, -0.008],
            [0.955, 0.177, 0.124, -0.008],
            [1.05, 0.159, 0.111, 0.0],
            [1.13, 0.154, 0.107, 0.004],
            [1.22, 0.166, 0.116, 0.008],
            [1.31, 0.175, 0.12, 0.008],
            [1.385, 0.2, 0.108, 0.0],
            [1.425, 0.215, 0.088, -0.003],
            [1.452, 0.195, 0.074, -0.005],
            [1.48, 0.12, 0.064, -0.007],
            [1.5, 0.06, 0.055, -0.006],
            [1.5, 0.0, 0.0, -0.006],
        ];
        self.add_rows(0.0, 18, jointed(shirt, [PELVIS, CHEST], [0.98, 1.25]), &trunk);
        self.add_blob(
            [0.0, 1.496, -0.002],
            [0.078, 0.022, 0.074],
            [0.15, 0.0, 0.0],
            10,
            Vertex::paint(WHITE, CHEST),
        );
        let neck = [
            [1.46, 0.0, 0.0, -0.005],
            [1.48, 0.054, 0.054, -0.003],
            [1.53, 0.047, 0.049, 0.0],
            [1.6, 0.05, 0.052, 0.0],
            [1.61, 0.0, 0.0, 0.0],
        ];
        self.add_rows(0.0, 10, jointed(skin, [CHEST, HEAD], [1.48, 1.58]), &neck);
    }

    fn add_head(&mut self) {
        let skin = Vertex::paint(self.def.skin, HEAD);
        let skull = [
            [1.527, 0.0, 0.0, 0.06],
            [1.535, 0.035, 0.035, 0.058],
            [1.56, 0.066, 0.068, 0.038],
            [1.595, 0.084, 0.091, 0.022],
            [1.635, 0.093, 0.103, 0.014],
            [1.68, 0.095, 0.106, 0.01],
            [1.725, 0.087, 0.098, 0.009],
            [1.76, 0.06, 0.07, 0.008],
            [1.778, 0.0, 0.0, 0.008],
        ];
        self.add_rows(0.0, 16, |_| skin, &skull);
        let flushed = Vertex::paint(Color(self.def.skin.0 * Vec3::new(1.0, 0.9, 0.88)), HEAD);
        self.add_blob([0.0, 1.636, 0.116], [0.016, 0.028, 0.018], [-0.45, 0.0, 0.0], 8, flushed);

        // The lower lip is on the jaw, so that the mouth opens.
        let mouth = [
            [1.583, 0.0, 0.0, 0.104],
            [1.585, 0.019, 0.012, 0.103],
            [1.589, 0.028, 0.015, 0.1],
            [1.593, 0.024, 0.013, 0.101],
            [1.594, 0.0, 0.0, 0.103],
        ];
        self.add_rows(0.0, 8, jointed(Color::hex(0x5a1d1a), [JAW, HEAD], [1.583, 1.593]), &mouth);
    }

    fn add_half_face(&mut self, Side { sign, .. }: Side) {
        let [skin, hair, white, dark] =
            [self.def.skin, self.def.hair, WHITE, DARK].map(|color| Vertex::paint(color, HEAD));
        let outward = [0.0, 0.35 * sign, 0.0];
        self.add_blob([0.038 * sign, 1.665, 0.102], [0.019, 0.017, 0.011], outward, 8, white);
        self.add_blob([0.038 * sign, 1.665, 0.11], [0.01, 0.012, 0.006], outward, 8, dark);
        self.add_blob(
            [0.04 * sign, 1.695, 0.104],
            [0.025, 0.006, 0.008],
            [0.0, 0.4 * sign, -0.15 * sign],
            6,
            hair,
        );
        self.add_blob(
            [0.095 * sign, 1.645, 0.005],
            [0.011, 0.027, 0.018],
            [0.0, -0.4 * sign, 0.0],
            6,
            skin,
        );
        self.add_blob([0.087 * sign, 1.685, 0.028], [0.011, 0.04, 0.016], [0.0; 3], 6, hair);
    }

    fn add_hair(&mut self) {
        let hair = Vertex::paint(self.def.hair, HEAD);
        // A cap tipped back bares the brow and covers the nape. Locks sweep over from a parting.
        self.add_blob([0.0, 1.705, -0.002], [0.102, 0.085, 0.114], [-0.6, 0.0, 0.0], 14, hair);
        self.add_blob([0.0, 1.66, -0.032], [0.088, 0.085, 0.076], [0.0; 3], 12, hair);
        self.add_blob([0.015, 1.762, 0.065], [0.066, 0.033, 0.06], [-0.25, 0.2, -0.2], 10, hair);
        self.add_blob([-0.045, 1.752, 0.055], [0.04, 0.028, 0.055], [0.0, -0.2, 0.55], 8, hair);
        self.add_blob([0.03, 1.775, 0.095], [0.035, 0.018, 0.04], [-0.6, 0.4, -0.1], 8, hair);
    }

    fn add_arm(&mut self, side: Side) {
        let ActorDef { shirt, skin, .. } = *self.def;
        let x = rig::SHOULDER_WIDTH * side.sign;
        let sleeve = [
            [1.27, 0.0, 0.0, 0.0],
            [1.25, 0.053, 0.057, 0.0],
            [1.26, 0.056, 0.06, 0.0],
            [1.35, 0.059, 0.064, 0.0],
            [1.4, 0.056, 0.062, 0.0],
            [1.432, 0.04, 0.046, 0.0],
            [1.448, 0.0, 0.0, 0.0],
        ];
        self.add_rows(x, 12, |_| Vertex::paint(shirt, side.arm), &sleeve);
        let arm = [
            [0.85, 0.0, 0.0, 0.0],
            [0.87, 0.024, 0.028, 0.0],
            [0.93, 0.028, 0.032, 0.0],
            [1.04, 0.041, 0.044, 0.0],
            [1.09, 0.04, 0.043, 0.0],
            [1.12, 0.039, 0.046, -0.003],
            [1.15, 0.04, 0.043, 0.0],
            [1.23, 0.045, 0.05, 0.002],
            [1.3, 0.044, 0.048, 0.0],
            [1.31, 0.0, 0.0, 0.0],
        ];
        self.add_rows(x, 10, jointed(skin, [side.forearm, side.arm], [1.07, 1.17]), &arm);
        let hand = Vertex::paint(skin, side.hand);
        let inward = -side.sign;
        self.add_blob([x, 0.825, 0.0], [0.024, 0.058, 0.043], [0.0; 3], 8, hand);
        self.add_blob(
            [x + 0.012 * inward, 0.775, 0.0],
            [0.019, 0.042, 0.04],
            [0.0, 0.0, 0.6 * inward],
            8,
            hand,
        );
        self.add_blob(
            [x + 0.012 * inward, 0.82, 0.043],
            [0.013, 0.036, 0.014],
            [-0.55, 0.0, 0.0],
            6,
            hand,
        );
    }

    fn add_leg(&mut self, side: Side) {
        let leg = [
            [0.11, 0.0, 0.0, 0.0],
            [0.1, 0.043, 0.047, 0.0],
            [0.12, 0.046, 0.05, 0.0],
            [0.22, 0.049, 0.054, -0.002],
            [0.36, 0.06, 0.068, -0.01],
            [0.45, 0.058, 0.063, -0.002],
            [0.485, 0.058, 0.067, 0.004],
            [0.525, 0.06, 0.069, 0.005],
            [0.56, 0.063, 0.068, 0.002],
            [0.7, 0.077, 0.085, 0.004],
            [0.84, 0.084, 0.095, 0.0],
            [0.93, 0.078, 0.092, -0.004],
            [0.985, 0.05, 0.06, -0.004],
            [1.0, 0.0, 0.0, -0.004],
        ];
        let x = rig::HIP_WIDTH * side.sign;
        self.add_rows(
            x,
            12,
            jointed(self.def.trousers, [side.shin, side.thigh], [0.44, 0.57]),
            &leg,
        );
        self.add_blob(
            [x, 0.095, 0.0],
            [0.036, 0.05, 0.04],
            [0.0; 3],
            8,
            Vertex::paint(WHITE, side.foot),
        );
    }

    fn add_shoe(&mut self, side: Side) {
        // From heel to toe: `[z, half its width, its top]`.
        const LAST: [[f32; 3]; 8] = [
            [rig::HEEL, 0.0, 0.06],
            [-0.06, 0.032, 0.088],
            [-0.02, 0.044, 0.1],
            [0.04, 0.047, 0.098],
            [0.1, 0.052, 0.07],
            [0.145, 0.051, 0.056],
            [0.19, 0.036, 0.047],
            [0.205, 0.0, 0.036],
        ];
        let forward = Affine3A::from_translation(Vec3::X * rig::HIP_WIDTH * side.sign)
            * Affine3A::from_rotation_x(FRAC_PI_2);
        for (color, wider, bottom, highest) in
            [(self.def.shoes, 1.0, 0.004, 1.0), (WHITE, 1.08, 0.0, 0.034)]
        {
            let rows = LAST.map(|[z, width, top]| {
                let half_height = (top.min(highest) - bottom) / 2.0;
                [
                    z,
                    width * wider,
                    if width > 0.0 { half_height } else { 0.0 },
                    -bottom - half_height,
                ]
            });
            let paint =
                jointed(color, [side.foot, side.toes], [rig::BALL - 0.03, rig::BALL + 0.015]);
            self.mesh.add_loft(forward, 10, &slices(&rows, paint));
        }
    }
}
