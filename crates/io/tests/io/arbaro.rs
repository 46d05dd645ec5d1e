//! Arbaro's files, against the formulas of Weber and Penn.

use wildwind_core::tree::{Point, Shape};
use wildwind_io::InputError;

use crate::grown;

/// A file with each `name=value` of `parameters` on a line of its own, from line 2.
fn xml(parameters: &str) -> String {
    let line = |pair: &str| format!("<param name='{}'/>\n", pair.replace('=', "' value='"));
    let lines: String = parameters.split_whitespace().map(line).collect();
    format!("<arbaro><species name='test'>\n{lines}</species></arbaro>")
}

fn tree(parameters: &str) -> Result<Shape, InputError> {
    grown("tree.xml", &xml(parameters), 1)
}

/// The points of `level` that its own level does not carry on from.
fn tips(shape: &Shape, level: u32) -> Vec<Point> {
    let points = shape.skeleton().points();
    let is_tip = |index: u32| !points.iter().any(|p| p.parent == index && p.level == level);
    (0..)
        .zip(points)
        .filter(|&(index, p)| p.level == level && is_tip(index))
        .map(|(_, p)| *p)
        .collect()
}

#[test]
fn branches_have_the_stated_count_length_angle_and_radius() {
    let shape = tree(
        "Levels=2 Shape=3 Scale=20 0Length=0.5 Ratio=0.02 RatioPower=2 0Taper=0 BaseSize=0.5 \
         1Branches=12 1Length=0.3 1DownAngle=60 1CurveRes=1 1Taper=0 Leaves=5 LeafDistrib=3",
    )
    .unwrap();
    assert!((tips(&shape, 0)[0].position.y - 10.0).abs() < 1e-4);
    let branches = tips(&shape, 1);
    assert_eq!((branches.len(), shape.leaf_count()), (12, 60));
    for tip in branches {
        let base = shape.skeleton().points()[tip.parent as usize].position;
        assert!(base.y > 4.9 && (tip.position.distance(base) - 3.0).abs() < 1e-4);
        assert!((tip.position.y - base.y - 1.5).abs() < 1e-4);
        assert!((tip.radius - 0.2 * 0.09).abs() < 1e-6);
    }
}

#[test]
fn trunks_split_and_fans_open() {
    let shape =
        tree("Levels=1 0CurveRes=3 0BaseSplits=2 0SegSplits=1 0SplitAngle=20 Leaves=-7").unwrap();
    assert_eq!((tips(&shape, 0).len(), shape.leaf_count()), (6, 42));
}

#[test]
fn pruning_keeps_branches_in_the_envelope() {
    let beyond = |prune: u32| {
        let shape = tree(&format!(
            "Levels=2 Shape=3 BaseSize=0 1Branches=40 1DownAngle=80 PruneRatio={prune} \
             PruneWidth=0.2 PrunePowerLow=1 PrunePowerHigh=1"
        ));
        let outside = |tip: &Point| {
            tip.position.with_y(0.0).length() - 0.4 * (5.0 - (tip.position.y - 5.0).abs())
        };
        tips(&shape.unwrap(), 1).iter().map(outside).reduce(f32::max).unwrap()
    };
    assert!(beyond(0) > 2.0 && (-0.3..1e-3).contains(&beyond(1)), "{}", beyond(1));
}

#[test]
fn each_way_of_writing_gives_the_same_tree() {
    let plain = xml("Levels=5 0BaseSplits=1 1CurveV=40");
    let expected = grown("tree.xml", &plain, 1).unwrap();
    assert!(expected.skeleton().points().iter().any(|point| point.level == 4));
    for text in [
        format!("\u{feff}<?xml version='1.0' ?>\n{plain}")
            .replace('\n', "\r\n")
            .replace('\'', "\""),
        xml("levels=5.0 BaseSplits=1 1curve_v=40 ZScale=1 WoodType=Oak Scale=10 3Branches=5"),
    ] {
        assert_eq!(grown("tree.XML", &text, 1).unwrap().skeleton(), expected.skeleton());
    }
}

#[test]
fn a_huge_count_of_leaves_is_thinned() {
    assert!(tree("Leaves=100000000").unwrap().leaf_count().abs_diff(200_000) < 1000);
}

#[test]
fn a_fault_gives_its_line_and_its_parameter() {
    for (parameter, expected) in [
        ("1Lenght=1", "unknown parameter `1Lenght`"),
        ("Ratio=0,1", "write decimals with a point"),
        ("1Taper=7", "1Taper: 7 is out of range"),
        ("2Branches=900000000", "2Branches: by level 2"),
    ] {
        let error = tree(&format!("Shape=1 {parameter}")).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
        assert_eq!(error.line().unwrap().1, 3);
    }
    assert!(tree("1SegSplits=3 1CurveRes=40").unwrap_err().to_string().contains("by level 1"));
}
