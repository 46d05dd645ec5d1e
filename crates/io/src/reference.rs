//! Prints the manual's table of keys from the declarations that the reader uses.

use wildwind_core::field::KINDS;
use wildwind_core::param::{ANY, KeyInfo, Kind, Param, Table, Value};
use wildwind_core::tree::Species;
use wildwind_core::{Anchor, Scene};

const PREFACE: &str = r##"# Scene reference

Every key of a [scene file](#scene-file), its [fields](#fields) and [anchors](#anchors), and a
[species file](#species-file). A key in bold must be given. A number with no range lies within ±1e9.
[Scene files](scenes.md) shows how the parts fit together.

| Type | Written as |
| --- | --- |
| curve | `[[time, value], ...]`, or `{ keys = [[time, value], ...], blend = "smooth" }` with `"linear"`, `"smooth"` or `"stepped"` |
| colour | `"#ffcc00"` or `[1, 0.8, 0]`, in sRGB |
| field | a table with a [`kind`](#fields), or an expression such as `"breeze + 0.5 * eddies"` |
| anchor | `[x, y, z]`, a curve of points, or a table that [follows something](#anchors) |
| file | a path in quotes, relative to the scene file |

This page is printed from the code: `WILDWIND_BLESS=1 ./wildwind.sh test` rewrites it.
"##;

const COLUMNS: &str = "| Key | Type | Default | Unit | Range | Meaning |
| --- | --- | --- | --- | --- | --- |
";

/// The scene reference, as Markdown.
pub fn reference() -> String {
    let mut page = PREFACE.to_string();
    page += &section("## Scene file", "", &Scene::kind());
    page += "\n## Fields\n";
    for kind in KINDS {
        page += &section(&format!("### `kind = \"{}\"`", kind.name), kind.name, &(kind.keys)());
    }
    page += "\n## Anchors\n";
    for (key, kind) in Anchor::tables() {
        page += &section(&format!("### With `{key}`"), key, &kind);
    }
    page + &section("## Species file", "", &Species::kind())
}

/// The keys of the table at `path`, and then those of each table inside it.
fn section(heading: &str, path: &str, kind: &Kind) -> String {
    let Some(table) = table_in(kind) else { return String::new() };
    let (mut rows, mut inner_sections) = (String::new(), String::new());
    for key in &table.keys {
        let each = if matches!(key.kind, Kind::Named(_)) { ".NAME" } else { "" };
        let path = format!("{path}.{}{each}", key.name);
        let path = path.trim_start_matches('.');
        let header = if matches!(key.kind, Kind::List(_)) {
            format!("`[[{path}]]`")
        } else {
            format!("`[{path}]`")
        };
        let link = format!("[{header}](#{})", path.replace('.', "").to_lowercase());
        rows += &row(key, &if table_in(&key.kind).is_some() { link } else { type_name(&key.kind) });
        inner_sections += &section(&format!("### {header}"), path, &key.kind);
    }
    format!("\n{heading}\n\n{}\n\n{COLUMNS}{rows}{inner_sections}", table.doc)
}

/// The table that `kind` is, or is a collection of.
fn table_in(kind: &Kind) -> Option<&Table> {
    match kind {
        Kind::Table(table) => Some(table),
        Kind::Named(inner) | Kind::List(inner) => table_in(inner),
        Kind::Plain(_) | Kind::Choice(_) => None,
    }
}

fn row(key: &KeyInfo, type_name: &str) -> String {
    let bold = if key.essential { "**" } else { "" };
    let default = match (&key.default, &key.kind) {
        (Some(value), Kind::Plain(_) | Kind::Choice(_)) if !key.essential => format!("`{value}`"),
        (Some(Value::List(items)), _) if !key.essential && !items.is_empty() => {
            format!("a list of {}", items.len())
        }
        _ => String::new(),
    };
    let range = match [key.limits.start(), key.limits.end()].map(|&limit| short(limit)) {
        _ if key.limits == ANY => String::new(),
        [low, high] if low == high => low,
        [low, high] => format!("{low} to {high}"),
    };
    let (name, unit, meaning) = (key.name, key.unit, key.doc.replace('|', "\\|"));
    format!("| {bold}`{name}`{bold} | {type_name} | {default} | {unit} | {range} | {meaning} |\n")
}

/// 1e6 rather than 1000000, whose zeros would have to be counted.
fn short(number: f64) -> String {
    let (plain, scientific) = (number.to_string(), format!("{number:e}"));
    if plain.len() > scientific.len() + 2 { scientific } else { plain }
}

fn type_name(kind: &Kind) -> String {
    match kind {
        Kind::Plain(name) => (*name).into(),
        Kind::Choice(words) => format!("`\"{}\"`", words.join("\"` or `\"")),
        Kind::List(inner) => format!("list, each a {}", type_name(inner)),
        Kind::Named(inner) => format!("a {} under each name", type_name(inner)),
        Kind::Table(_) => "table".into(),
    }
}
