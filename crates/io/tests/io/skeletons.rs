//! Skeletons as scripts and spreadsheets save them.

use wildwind_core::Vec3;
use wildwind_io::{InputError, SceneFile};

use crate::{fault, load_in};

const PLAIN: &str = "parent,x,y,z,radius\n-1,0,0,0,0.2\n0,0,1.5,0,0.2\n1,0.5,2,-1,0.1\n";

fn read(csv: &str) -> Result<SceneFile, InputError> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("tree.csv"), csv).unwrap();
    load_in(folder.path(), "trees.one.skeleton = 'tree.csv'", &[])
}

#[test]
fn each_way_of_saving_gives_the_same_points() {
    for csv in [
        PLAIN.into(),
        format!("\u{feff}{}", PLAIN.replace('\n', "\r\n")),
        format!("sep=;\n{}", PLAIN.replace(',', ";")),
        PLAIN.replace(',', "\t"),
        PLAIN.replace(',', " , ").replace('\n', "\n\n# a note\n"),
        format!("An elm,,,,\n,,,,\n{PLAIN},,,,\n"),
        format!("# {}", PLAIN.replace("\n1,", "\n1.000e+00,")),
        "Radius,Z,Y,X,Note,Parent\n.2,0,0,0,\"a, b\",-1\n.2,0,1.5,0,,0\n.1,-1,2,.5,,1".into(),
    ] {
        let scene = read(&csv).unwrap_or_else(|error| panic!("{csv}: {error}")).scene;
        let skeleton = scene.trees.get("one").unwrap().skeleton.as_ref().unwrap();
        let [_, _, tip] = skeleton.points() else { panic!("{csv}") };
        assert_eq!((tip.parent, tip.position, tip.radius), (1, Vec3::new(0.5, 2.0, -1.0), 0.1));
    }
}

#[test]
fn a_fault_gives_its_line_and_its_cause() {
    let with_row = |row: &str| format!("{PLAIN}\n# a note\n{row}\n");
    for (csv, expected) in [
        (with_row("2,0,nan,0,0.1"), "line 7: expected a number for `y`"),
        (with_row("2,0,3,0"), "line 7: expected a number for `radius`"),
        (with_row("2,0,3,5,0,0,1"), "line 7: the row has 7 values"),
        (with_row("9,0,3,0,0.1"), "line 7: the parent must be an earlier row (row 3)"),
        (with_row("4,0,3,0,0.1\n3,0,4,0,0.1"), "line 7: it is its own ancestor, in a cycle"),
        (
            with_row("2,0.5,2,-1,0.1"),
            "line 7: the segment has no length: its point is at its parent's (row 3)",
        ),
        (with_row("2,0,3,0,-0.1"), "line 7: the radius is negative (row 3)"),
        (with_row("1.5,0,3,0,0.1").replace('\n', "\r\n"), "line 7: the parent must be"),
        (with_row("2,0,3,0,0"), "line 7: the radius must be"),
        (PLAIN.replace(',', ";").replace('.', ","), "write decimals with a point"),
        (PLAIN.replace("\n-1,", "\n0,"), "line 2: the first row is the root"),
        (PLAIN.replace("radius", "x"), "line 1: expected a row that names the columns"),
        (String::new(), "line 1: expected a row that names the columns"),
    ] {
        let message = fault(read(&csv)).to_string();
        assert!(message.contains(expected), "{message}");
    }
}
