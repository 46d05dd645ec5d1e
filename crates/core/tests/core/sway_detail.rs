//! Trees that are simulated in fewer segments, or with local loads.

use wildwind_core::anchor::BranchAnchor;
use wildwind_core::field::{Field, VortexDef, WindDef};
use wildwind_core::tree::{Detail, Loads, Species, TreeDef};
use wildwind_core::*;

use crate::support::*;

fn gale() -> Field {
    WindDef { speed: keyed(&[(0.0, 0.0), (1.5, 18.0)]), ..Default::default() }.into()
}

fn tree() -> TreeDef {
    TreeDef { species: Some(Species::default().into()), wind: Some(gale()), ..Default::default() }
}

fn scene(tree: TreeDef, focus: Option<Anchor>) -> Scene {
    Scene { trees: named([("tree", tree)]), focus, ..Scene::default() }
}

/// Goes from beside the tree to far away and back, through every level.
fn roaming() -> Option<Anchor> {
    let keys = [(2.0, 10.0), (2.1, 70.0), (3.0, 70.0), (3.1, 500.0), (4.0, 500.0), (4.1, 10.0)];
    Some(Anchor::Point(keyed(&keys.map(|(time, z)| (time, Vec3::Z * z)))))
}

fn pose(world: &World) -> Vec<Vec3> {
    thing(world, "tree").pose.iter().map(|joint| joint.position).collect()
}

/// The pose at the start and after each step of five seconds.
fn film(scene: &Scene) -> Vec<Vec<Vec3>> {
    let mut world = scene.world(Simd::default()).unwrap();
    let rest = pose(&world);
    let step = |_| {
        world.step();
        pose(&world)
    };
    [rest].into_iter().chain((0..300).map(step)).collect()
}

fn gaps<'a>(a: &'a [Vec3], b: &'a [Vec3]) -> impl Iterator<Item = f32> + 'a {
    a.iter().zip(b).map(|(a, b)| a.distance(*b))
}

fn mean_gap(a: &[Vec3], b: &[Vec3]) -> f32 {
    gaps(a, b).sum::<f32>() / a.len() as f32
}

#[test]
fn a_coarse_crown_stays_within_a_fiftieth_of_the_height_and_keeps_its_lengths() {
    let full = film(&scene(tree(), None));
    let height = full[0].iter().map(|point| point.y).fold(0.0, f32::max);
    assert!(mean_gap(&full[0], &full[300]) > 0.03 * height);
    let bones = thing(&scene(tree(), None).world(Simd::default()).unwrap(), "tree").model;
    for detail in [Detail::Medium, Detail::Coarse] {
        let coarse = film(&scene(TreeDef { detail: Some(detail), ..tree() }, None));
        let worst = full.iter().zip(&coarse).map(|(a, b)| mean_gap(a, b)).fold(0.0, f32::max);
        assert!(worst > 0.0 && worst < 0.02 * height, "{detail:?}: {worst} m of {height}");
        for (point, bone) in bones.bones.iter().enumerate() {
            let length =
                |pose: &[Vec3]| pose[point].distance(pose[bone.parent.unwrap_or(0) as usize]);
            assert!((length(&coarse[300]) - length(&full[0])).abs() < 1e-4);
        }
    }
}

#[test]
fn a_change_of_level_does_not_pop() {
    // The most by which any point misses the place that its last two lead to.
    let jolt = |film: &[Vec<Vec3>]| {
        let misses = film.windows(3).flat_map(|three| {
            (0..three[0].len()).map(|i| (three[0][i] - 2.0 * three[1][i] + three[2][i]).length())
        });
        misses.fold(0.0, f32::max)
    };
    let (steady, changing) = (film(&scene(tree(), None)), film(&scene(tree(), roaming())));
    assert_eq!(steady[110], changing[110]);
    assert_ne!(steady[170], changing[170]);
    let (steady, changing) = (jolt(&steady), jolt(&changing));
    assert!(changing < 1.5 * steady, "{changing} m, against {steady}");
}

#[test]
fn levels_change_with_the_same_bits_and_no_allocation() {
    for loads in [Loads::Carried, Loads::Local] {
        let scene = scene(TreeDef { loads, ..tree() }, roaming());
        let mut world = scene.world(Simd::default()).unwrap();
        on_threads(1, || {
            run(&mut world, 2);
            assert_eq!(allocation_counter::measure(|| run(&mut world, 198)).count_total, 0);
        });
        let fading = world.snapshot();
        run(&mut world, 70);
        let expected = (world.hash(), pose(&world));
        world.restore(&fading);
        run(&mut world, 70);
        assert_eq!((world.hash(), pose(&world)), expected);
        for simd in Simd::available() {
            let mut world = scene.world(simd).unwrap();
            on_threads(3, || run(&mut world, 270));
            assert_eq!((world.hash(), pose(&world)), expected, "{}", simd.name());
        }
    }
}

#[test]
fn the_camera_is_the_focus_unless_the_tree_carries_something() {
    let last_pose = |scene: Scene| {
        let mut world = scene.world(Simd::default()).unwrap();
        run(&mut world, 60);
        pose(&world)
    };
    let camera = CameraDef { at: Some((Vec3::Z * 500.0).into()), ..Default::default() };
    let far = Scene { camera, ..scene(tree(), None) };
    let full = last_pose(scene(tree(), None));
    assert_ne!(last_pose(far.clone()), full);
    assert_eq!(last_pose(Scene { focus: Some(Vec3::ZERO.into()), ..far.clone() }), full);
    let branch = BranchAnchor { tree: "tree".into(), near: Vec3::Y * 4.0, ..Default::default() };
    let whirl = Field::from(VortexDef { at: Anchor::Branch(branch.clone()), ..Default::default() });
    let flock = FlockDef { count: Some(1), carry: Some(2.0 * whirl), ..Default::default() };
    assert_eq!(last_pose(Scene { flocks: named([("flock", flock)]), ..far.clone() }), full);
    let hive = HiveDef { at: Anchor::Branch(branch), count: 1, ..Default::default() };
    assert_eq!(last_pose(Scene { hives: named([("hive", hive)]), ..far }), full);
}

#[test]
fn an_anchor_on_a_coarse_tree_is_where_its_branch_is_drawn() {
    let mut world = World::default();
    world.add("tree", TreeDef { detail: Some(Detail::Coarse), ..tree() }).unwrap();
    let near = *pose(&world).last().unwrap();
    let at = Anchor::Branch(BranchAnchor { tree: "tree".into(), near, ..Default::default() });
    world.set_camera(CameraDef { at: Some(at), ..Default::default() }).unwrap();
    run(&mut world, 120);
    let drawn = *pose(&world).last().unwrap();
    assert!(drawn.distance(near) > 0.1 && drawn.distance(world.view().eye) < 1e-4);
}

#[test]
fn local_loads_bend_a_tree_about_as_far() {
    let [carried, local] = [Loads::Carried, Loads::Local].map(|loads| {
        let film = film(&scene(TreeDef { loads, ..tree() }, None));
        film[120..].iter().map(|pose| mean_gap(pose, &film[0])).sum::<f32>()
    });
    assert!((0.6..1.6).contains(&(local / carried)), "{local} against {carried}");
}

#[test]
fn a_rigid_level_stays_still_under_limp_ones() {
    let rigidity = tree::Rigidity(vec![1.0, 0.3]);
    let film = film(&scene(TreeDef { rigidity, seed: Some(3), ..tree() }, None));
    let shape = tree::grow(&Species::default(), Random::new(3)).unwrap();
    for (point, moved) in shape.skeleton().points().iter().zip(gaps(&film[0], &film[300])) {
        assert_eq!(moved < 1e-6, point.level == 0, "{moved} m at level {}", point.level);
    }
}
