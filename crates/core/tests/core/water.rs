//! Currents solved from terrain, their foam, and the terrain's meshes.

use wildwind_core::field::*;
use wildwind_core::{TerrainDef, Vec3, WaterDef, World};

use crate::support::{named, thing};

const CORNER: Vec3 = Vec3::new(20.0, 0.0, 10.0);

/// Water at level 0, flowing along +x at 2 m/s through a box of 40 by 20 m.
pub fn channel(height: Field, resolution: [u32; 2]) -> CurrentDef {
    let resolution = Some(resolution);
    CurrentDef { height, min: -CORNER, max: CORNER, resolution, speed: 2.0, ..Default::default() }
}

fn sampler(field: impl Into<Field>) -> Sampler {
    World::default().sampler(&field.into()).unwrap()
}

fn block(at: Vec3, size: Vec3) -> Field {
    BoxDef { at: at.into(), size: size.into(), falloff: 0.0.into(), ..Default::default() }.into()
}

/// A bed one metre down, with a pillar of radius 1 at the origin.
fn pillar() -> Field {
    2.0 * Field::from(SphereDef { falloff: 0.0.into(), ..Default::default() }) - 1.0
}

#[test]
fn a_current_quickens_in_step_with_narrows_and_shallows() {
    // From x = 0 on, a quarter as wide, or a quarter as deep.
    let bank = block(Vec3::new(15.0, 0.0, 7.5), Vec3::new(30.0, 1.0, 25.0));
    let shelf = block(Vec3::X * 15.0, Vec3::splat(30.0));
    for height in [2.0 * bank - 1.0, 0.75 * shelf - 1.0] {
        let current = sampler(channel(height, [160, 40]));
        let velocity = current.at(Vec3::new(15.0, 0.0, -7.0));
        assert!(velocity.abs_diff_eq(8.0 * Vec3::X, 0.02), "{velocity}");
    }
}

#[test]
fn a_current_goes_round_a_cylinder_as_potential_flow_does() {
    let current = sampler(channel(pillar(), [640, 320]));
    assert_eq!(current.at(Vec3::X * 0.5), Vec3::ZERO);
    for (radius, step) in [1.3, 2.0, 4.0].into_iter().flat_map(|r| (0..16).map(move |at| (r, at))) {
        let angle = step as f32 * 0.4;
        let along = |angle: f32| Vec3::new(angle.cos(), 0.0, angle.sin());
        let exact = 2.0 * (Vec3::X - along(2.0 * angle) / (radius * radius));
        let solved = current.at(radius * along(angle));
        // The formula has neither the channel's walls nor the steps of the cells.
        assert!(solved.distance(exact) < 0.12, "{solved} for {exact}");
    }
}

#[test]
fn as_much_water_passes_each_section_of_a_rough_bed() {
    let height = Field::from(NoiseDef::default()) - 0.4;
    let (bed, def) = (sampler(height.clone()), channel(height, [160, 80]));
    let current = sampler(def);
    let discharge = |column: u8| {
        let at =
            |row: u8| (Vec3::new(column.into(), 0.0, row.into()) + 0.5).with_y(0.0) / 4.0 - CORNER;
        (0..80).map(at).map(|point| -bed.at(point).x * current.at(point).x).sum::<f32>()
    };
    assert!(discharge(0) > 10.0);
    assert!((0..160).all(|column| (discharge(column) / discharge(0) - 1.0).abs() < 1e-3));
}

#[test]
fn water_flows_only_between_points_that_are_its_mouths() {
    let [inlet, outlet] = [10.0, -10.0].map(|x| Mouth::At(Vec3::X * x));
    let current = sampler(CurrentDef { inlet, outlet, ..channel((-1.0).into(), [80, 40]) });
    assert!(current.at(Vec3::ZERO).abs_diff_eq(-2.0 * Vec3::X, 1e-4));
    assert!(current.at(Vec3::X * 15.0).length() < 1e-4);
}

#[test]
fn a_current_that_cannot_flow_says_why() {
    let dam = 2.0 * block(Vec3::ZERO, Vec3::new(2.0, 1.0, 30.0)) - 1.0;
    let from = |inlet| CurrentDef { inlet, ..channel(pillar(), [40, 20]) };
    for (def, words) in [
        (channel(0.5.into(), [40, 20]), "inlet: it is dry"),
        (from(Mouth::At(Vec3::ZERO)), "inlet: it is dry"),
        (from(Mouth::At(Vec3::X * 30.0)), "outside the box"),
        (from(Mouth::HighX), "where the inlet is"),
        (channel(dam, [40, 20]), "outlet: dry land cuts"),
        (channel(pillar(), [16384; 2]), "past the limit"),
    ] {
        let message = World::default().sampler(&def.into()).err().unwrap().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn foam_forms_at_a_rock_and_trails_downstream() {
    let foam = sampler(FoamDef { of: channel(pillar(), [320, 160]).into(), ..Default::default() });
    let across =
        |x| (-20..20_i8).map(|z| foam.at(Vec3::new(x, 0.0, f32::from(z) / 10.0)).x).sum::<f32>();
    assert!(foam.is_scalar() && across(-1.2) > 1.0 && across(1.3) > 0.1);
    assert_eq!([across(-2.0), across(8.0), foam.at(Vec3::ZERO).x], [0.0; 3]);
}

#[test]
fn a_terrain_lies_on_its_height_field_and_follows_a_change_to_it() {
    let mut world = World::default();
    world.set_fields(named([("land", pillar())])).unwrap();
    let (height, water) = (Field::expression("land"), Some(WaterDef::default()));
    let def = TerrainDef { height, min: -CORNER, max: CORNER, water, ..Default::default() };
    world.add("valley", def).unwrap();
    let (model, height) = (thing(&world, "valley").model, sampler(pillar()));
    let mut land = model.parts[0].mesh.vertices.iter().map(|vertex| vertex.position);
    assert!(land.all(|point| point.y == height.at(point.with_y(0.0)).x));
    assert!(model.parts[1].mesh.triangles.len() < model.parts[0].mesh.triangles.len());

    world.set_fields(named([("land", 3.0.into())])).unwrap();
    assert_eq!(thing(&world, "valley").model.parts.len(), 1, "the water is all under ground");
}
