//! Prints the manual's table of keys from the declarations that the reader uses.

use wildwind_core::field::KINDS;
use wildwind_core::param::{ANY, KeyInfo, Kind, Param, Value};
use wildwind_core::tree::Species;
use wildwind_core::{Anchor, Scene};

const PREFACE: &str = "# Scene reference

Every key of a scene file and of a species file. [Scene files](scenes.md) explains curves, anchors and
paths. A key in bold must be given. A number with no range lies within ±1e9.

This page is printed from the code: `WILDWIND_BLESS=1 ./wildwind.sh test` rewrites it.
";

/// The scene reference, as Markdown.
pub fn reference() -> String {
    let mut page = PREFACE.to_string();
    section(&mut page, "Scene", "", &Scene::kind());
    for kind in KINDS {
        section(&mut page, &format!("Field `kind = \"{}\"`", kind.name), kind.name, &(kind.keys)());
    }
    for (key, kind) in Anchor::tables() {
        section(&mut page, &format!("Anchor with `{key}`"), key, &kind);
    }
    section(&mut page, "Species file", "species", &Species::kind());
    page
}

/// Prints the table `kind`, and then each table inside it.
fn section(page: &mut String, title: &str, path: &str, kind: &Kind) {
    let table = match kind {
        Kind::Table(table) => table,
        Kind::Named(inner) => {
            return section(page, &format!("`{path}.NAME`"), &format!("{path}.NAME"), inner);
        }
        Kind::List(inner) => return section(page, &format!("Each of `{path}`"), path, inner),
        Kind::Plain(_) | Kind::Choice(_) => return,
    };
    *page += &format!(
        "\n## {title}\n\n{}\n\n| Key | Type | Default | Unit | Range | Meaning |\n",
        table.doc
    );
    *page += "| --- | --- | --- | --- | --- | --- |\n";
    page.extend(table.keys.iter().map(row));
    for key in &table.keys {
        let path = if path.is_empty() { key.name.into() } else { format!("{path}.{}", key.name) };
        section(page, &format!("`{path}`"), &path, &key.kind);
    }
}

fn row(key: &KeyInfo) -> String {
    let name =
        if key.essential { format!("**`{}`**", key.name) } else { format!("`{}`", key.name) };
    let default = match &key.default {
        Some(Value::Table(_)) if matches!(key.kind, Kind::Table(_) | Kind::Named(_)) => {
            String::new()
        }
        Some(Value::List(items)) if matches!(items.first(), Some(Value::Table(_))) => {
            format!("a list of {}", items.len())
        }
        Some(value) if !key.essential => format!("`{value}`"),
        _ => String::new(),
    };
    let [low, high] = [key.limits.start(), key.limits.end()].map(|limit| Value::Number(*limit));
    let range = if key.limits == ANY { String::new() } else { format!("{low} to {high}") };
    format!(
        "| {name} | {} | {default} | {} | {range} | {} |\n",
        type_name(&key.kind),
        key.unit,
        key.doc.replace('|', "\\|")
    )
}

fn type_name(kind: &Kind) -> String {
    match kind {
        Kind::Plain(name) => (*name).into(),
        Kind::Choice(words) => format!("`\"{}\"`", words.join("\"`, `\"")),
        Kind::List(inner) => format!("list, each a {}", type_name(inner)),
        Kind::Named(inner) => format!("a {} under each name", type_name(inner)),
        Kind::Table(_) => "table".into(),
    }
}
