//! `wildwind route`, against published lengths and SciPy's Dijkstra.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use npyz::NpyFile;

use crate::npz::Array;
use crate::studio::{Outcome, Studio};

const YARD: &str = "type octile\nheight 3\nwidth 6\nmap\n....@.\n.T..@.\n....@.\n";
const PROBLEMS: &str =
    "version 1\n0\tyard.map\t6\t3\t0\t0\t3\t2\t4.41\n0 my yard.map 6 3 0 0 5 0 0\n";

fn yard() -> Studio {
    let studio = Studio::new();
    studio.write("yard.map", YARD);
    studio.write("yard.scen", PROBLEMS);
    studio
}

fn costs(studio: &Studio, name: &str) -> (Vec<u64>, Vec<f64>) {
    let bytes = studio.read(name);
    let file = NpyFile::new(&bytes[..]).unwrap();
    (file.shape().to_vec(), file.into_vec().unwrap())
}

#[track_caller]
fn assert_same_costs(studio: &Studio, names: [&str; 2]) {
    let [(shape, ours), (other_shape, theirs)] = names.map(|name| costs(studio, name));
    assert_eq!(shape, other_shape);
    assert!(ours.iter().zip(&theirs).all(|(a, b)| a == b || (a - b).abs() < 1e-7));
}

/// The number that ends each line but the first.
fn lengths(table: &[u8]) -> Vec<f64> {
    let last = |line: &str| line.rsplit([',', '\t', ' ']).next().unwrap().parse().unwrap();
    str::from_utf8(table).unwrap().trim().lines().skip(1).map(last).collect()
}

#[test]
fn octile_costs_on_a_grey_picture_are_scipys() {
    let studio = Studio::new();
    studio.run("route hills.png --goal 20,12 --metric octile -o costs.npy").succeeds();
    assert_same_costs(&studio, ["costs.npy", "hills-costs.npy"]);
}

/// The maps are not ours to ship, so this does nothing without them. Whole fields are compared once
/// `benches/run.py routes` has installed SciPy.
#[test]
fn moving_ai_problems_have_their_published_lengths() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let python =
        std::env::home_dir().unwrap_or_default().join(".cache/motion-peers/nav/venv/bin/python");
    let files = root.join("../shared/data/movingai").read_dir().into_iter().flatten();
    let paths: Vec<PathBuf> = files.map(|entry| entry.unwrap().path()).collect();
    for scen in paths.iter().filter(|path| path.extension() == Some("scen".as_ref())) {
        let (studio, problems) = (Studio::new(), fs::read_to_string(scen).unwrap());
        studio.write("a.map", fs::read(scen.with_extension("")).unwrap());
        studio.write("a.scen", &problems);
        studio.run("route a.map --scen a.scen --metric octile -o a.csv").succeeds();
        let (found, published) = (lengths(&studio.read("a.csv")), lengths(problems.as_bytes()));
        assert_eq!(found.len(), published.len());
        assert!(found.iter().zip(published).all(|(a, b)| (a - b).abs() <= 0.006), "{scen:?}");

        if python.exists() {
            let words: Vec<&str> = problems.split_whitespace().collect();
            let goal = words[words.len() - 3..][..2].join(",");
            studio.run(&format!("route a.map --goal {goal} --metric octile -o a.npy")).succeeds();
            let mut scipy = Command::new(&python);
            scipy.arg("-B").arg(root.join("benches/peers/nav/field_scipy.py"));
            scipy.args(["--map", "a.map", "--goal", &goal, "--repeats", "1", "--save", "b.npy"]);
            Outcome::of(scipy.current_dir(studio.path(""))).succeeds();
            assert_same_costs(&studio, ["a.npy", "b.npy"]);
        }
    }
}

#[test]
fn problems_keep_their_order_on_any_threads() {
    let studio = yard();
    for threads in [1, 3] {
        studio
            .run(&format!(
                "route yard.map --scen yard.scen --metric octile --threads {threads} -o l.csv"
            ))
            .succeeds();
        assert_eq!(lengths(&studio.read("l.csv")), [4.41421356, f64::INFINITY]);
    }
    let stats = studio.stats("route yard.map --scen yard.scen");
    assert!(stats["queries"] == 2 && stats["query_us"].is_f64() && stats["prepare_ms"].is_f64());
    assert!(studio.stats("route yard.map --goal 0,0")["build_ms"].is_f64());
}

#[test]
fn one_run_writes_costs_a_path_a_picture_and_directions() {
    let studio = yard();
    let outs = "-o c.npy -o p.csv -o p.png --size 320x200 -o d.flo";
    studio.run(&format!("route yard.map --goal 0,0 --goal 5,2 --from 3,0 {outs}")).succeeds();
    let (shape, values) = costs(&studio, "c.npy");
    assert_eq!(
        (&shape[..], &values[..6]),
        (&[3, 6][..], &[0.0, 1.0, 2.0, 3.0, f64::INFINITY, 2.0][..])
    );
    assert_eq!(studio.read("p.csv"), b"x,y\n3,0\n0,0\n");
    let picture =
        png::Decoder::new(std::io::Cursor::new(studio.read("p.png"))).read_info().unwrap();
    assert_eq!(picture.info().size(), (320, 200));

    studio.write(
        "at.npy",
        wildwind_io::npy::to_bytes(&[2, 3], [2.5, 0.0, 0.5, 5.5, 0.0, 0.5]).unwrap(),
    );
    studio.run("field sample d.flo --at at.npy -o ways.npy").succeeds();
    assert_eq!(Array::read(&studio.read("ways.npy")[..]).values, [-1.0, 0.0, 0.0, 0.0, 0.0, 1.0]);
}

#[test]
fn a_map_reads_the_same_as_windows_saves_it() {
    let studio = yard();
    studio.write("WIN.MAP", format!("\u{feff}{}\r\n", YARD.replace('\n', " \r\n")));
    studio.run("route yard.map --goal 0,0 -o a.npy").succeeds();
    studio.run("route WIN.MAP --goal 0,0 -o b.npy").succeeds();
    assert_same_costs(&studio, ["a.npy", "b.npy"]);
}

#[test]
fn a_faulty_map_or_problem_is_named_by_its_line() {
    let studio = yard();
    for (old, new, phrases) in [
        (".T..@.", ".T..@", ["line 6", "5 cells"]),
        (".T", ".é", ["line 6", "column 2"]),
        ("height 3", "height 2", ["line 7", "more rows"]),
        ("height 3", "height 4000000", ["line 7", "after 3 rows"]),
        ("height 3", "height 4000000000", ["line 4", "268435456"]),
        ("width 6", "width -6", ["line 3", "whole number"]),
        ("map\n", "", ["line 4", "`map`"]),
    ] {
        studio.write("bad.map", YARD.replace(old, new));
        studio.run("route bad.map --goal 0,0 -o a.npy").fails(2, &phrases);
    }
    for (new, phrase) in [("6 3 1 1", "in a wall"), ("7 3 0 0", "7 x 3"), ("6 3 0 x", "whole")] {
        studio.write("bad.scen", PROBLEMS.replace("6 3 0 0", new));
        studio.run("route yard.map --scen bad.scen -o a.csv").fails(2, &["line 3", phrase]);
    }
}

#[test]
fn an_impossible_request_says_why() {
    let studio = yard();
    for (words, phrase) in [
        ("--goal 1,1 -o a.npy", "in a wall"),
        ("--goal 6,0 -o a.npy", "off the map"),
        ("--goal -1,0 -o a.npy", "off the map"),
        ("--goal 0,0 --from 5,0 -o a.png", "no way"),
        ("--goal 0,0 -o a.csv", "--from"),
        ("--goal 0,0 -o a.txt", "must end in"),
        ("--scen yard.scen -o a.npy", ".csv"),
    ] {
        studio.run(&format!("route yard.map {words}")).fails(2, &[phrase]);
    }
}
