//! L-systems, against the counts and the geometry of "The Algorithmic Beauty of Plants".

use wildwind_core::Vec3;
use wildwind_core::tree::Shape;
use wildwind_io::InputError;

use crate::{grown, underlined};

fn plant(axiom: &str, rules: &[&str], more: &str, seed: u32) -> Result<Shape, InputError> {
    let rules = rules.iter().map(|rule| format!("'{rule}',\n")).collect::<String>();
    grown("plant.toml", &format!("[lsystem]\naxiom = '{axiom}'\nrules = [\n{rules}]\n{more}"), seed)
}

fn segments(shape: Result<Shape, InputError>) -> usize {
    shape.unwrap().skeleton().points().len() - 1
}

fn tip(axiom: &str, more: &str) -> Vec3 {
    let shape = plant(axiom, &[], &format!("fit = false\nangle = 90\n{more}"), 1).unwrap();
    shape.skeleton().points().last().unwrap().position
}

#[test]
fn the_books_figures_have_their_counts() {
    assert_eq!(segments(plant("F", &["F -> F[+F]F[-F]F"], "steps = 5", 1)), 3125);
    assert_eq!(segments(plant("X", &["X → F−[[X]+X]+F[+FX]−X", "F → FF"], "steps = 5", 1)), 1488);
    let bush = [
        "A -> [&FL!A]/////’[&FL!A]///////’[&FL!A]",
        "F -> S ///// F",
        "S -> F L",
        "L -> [’’’∧∧{-f+f+f-|-f+f+f}]",
    ];
    assert_eq!(segments(plant("A", &bush, "steps = 7\nangle = 22.5", 1)), 3891);
}

#[test]
fn the_turtle_goes_where_it_is_told() {
    for (word, expected) in [
        ("F+F", [-1.0, 1.0, 0.0]),
        ("F-(30)F(2)", [1.0, 1.0 + 3_f32.sqrt(), 0.0]),
        ("F^F", [0.0, 1.0, 1.0]),
        ("F/&F", [-1.0, 1.0, 0.0]),
        ("F(3)[+F]|F", [0.0, 2.0, 0.0]),
        ("F[+F%F]f(2)F", [0.0, 4.0, 0.0]),
        ("F&/(40)$^F", [0.0, 2.0, 0.0]),
        ("F(-2^2 + 2^3^2 / 64 - 1 - max(1, 2 * sin(90)))", [0.0, 1.0, 0.0]),
    ] {
        assert!(tip(word, "").abs_diff_eq(expected.into(), 1e-4), "{word}: {}", tip(word, ""));
    }
    // A level heading turns down by the whole susceptibility.
    let drooped = Vec3::new(1.0 + 0.2_f32.cos(), -(0.2_f32.sin()), 0.0);
    assert!(tip("-FF", "susceptibility = 0.2").abs_diff_eq(drooped, 1e-4));
}

#[test]
fn conditions_constants_widths_and_leaves_are_obeyed() {
    let rules = ["A(s) : s >= 1 -> !(s / 10) F(s) [+A(s * r)] [-A(s * r)]", "A(s) -> L"];
    let shape = plant("A(8)", &rules, "steps = 20\nfit = false\nconstants.r = 0.5", 1).unwrap();
    let points = shape.skeleton().points();
    assert_eq!((points.len() - 1, shape.leaf_count()), (15, 16));
    assert_eq!((points[1].radius, points[4].radius, points[4].level), (0.4, 0.05, 3));
}

#[test]
fn weighted_rules_are_picked_in_proportion_and_by_seed() {
    let rules = ["A(n) : n > 0 -> A(n - 1) A(n - 1)", "A(n) -> F : 3", "A(n) -> : 1"];
    let count = |seed| segments(plant("A(12)", &rules, "steps = 13", seed));
    // Four standard deviations of 4,096 draws.
    assert!(count(1).abs_diff(3072) < 111, "{}", count(1));
    assert_eq!(count(1), count(1));
    assert_ne!(count(1), count(2));
}

#[test]
fn a_fault_points_into_its_rule() {
    for (rule, expected, place) in [
        ("A(x) -> F[+A(x)", "has no `]`", "["),
        ("A(x) -> F]", "closes no bracket", "]"),
        ("A(x) -> F(size)", "unknown parameter or constant `size`", "size"),
        ("A(x) -> F(1 / (x - 1))", "comes to inf", "1 / (x - 1)"),
        ("B < A -> F", "expected `->`", "<"),
    ] {
        let error = plant("A(1)", &["F -> F", rule], "", 1).unwrap_err();
        let message = error.to_string();
        assert!(message.contains("rules[1]") && message.contains(expected), "{message}");
        assert_eq!((error.line().unwrap().1, &*underlined(&error)), (5, place));
    }
}

#[test]
fn an_explosion_names_its_rule() {
    for steps in [9, 40] {
        let rules = ["A -> AF", "F -> F[+F]F[-F]F"];
        let error = plant("AF", &rules, &format!("steps = {steps}"), 1).unwrap_err();
        assert!(underlined(&error).contains(rules[1]), "{error}");
    }
}
