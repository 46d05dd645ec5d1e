//! Arbaro's XML, as the table that a species file would hold.

use std::ops::Range;

use roxmltree::{Node, ParsingOptions};
use wildwind_core::Problem;
use wildwind_core::param::{Kind, Param, Value};
use wildwind_core::tree::{StemRule, WeberPenn};

use crate::document::Document;
use crate::{InputError, built_in};

/// Parameters that have no key of the same name, with Arbaro's defaults.
const OTHERS: [(&str, f64); 7] = [
    ("Scale", 10.0),
    ("ScaleV", 0.0),
    ("Flare", 0.5),
    ("LeafScale", 0.2),
    ("LeafScaleX", 0.5),
    ("LeafBend", 0.3),
    ("LeafShape", 0.0),
];

/// Parameters of Arbaro's own meshes and exporters, and of its older versions.
const UNUSED: [&str; 13] = [
    "Lobes",
    "LobeDepth",
    "Smooth",
    "0ScaleV",
    "ZScale",
    "ZScaleV",
    "WoodType",
    "Species",
    "Seed",
    "OutFormat",
    "RenderWidth",
    "RenderHeight",
    "0BaseSplitsV",
];

/// Arbaro's defaults for levels 0 to 3, where they are not those of [`StemRule`].
const LEVEL_DEFAULTS: [(&str, [f64; 4]); 6] = [
    ("length", [1.0, 0.5, 0.5, 0.5]),
    ("curve_res", [3.0, 3.0, 1.0, 1.0]),
    ("down_angle", [0.0, 30.0, 30.0, 30.0]),
    ("rotate", [0.0, 120.0, 120.0, 120.0]),
    ("branches", [1.0, 10.0, 5.0, 5.0]),
    ("branch_dist", [0.0, 1.0, 1.0, 1.0]),
];

/// A plant below this many metres is a herb, with green stems.
const HERB: f64 = 1.5;

struct Parameter {
    /// As Arbaro spells it.
    name: String,
    /// The dotted key that it sets in a species.
    key: Option<String>,
    text: String,
    bytes: Range<usize>,
}

/// The parameters of one species.
pub(crate) struct Arbaro {
    species: String,
    parameters: Vec<Parameter>,
}

fn camel_case(key: &str) -> String {
    key.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

fn keys<T: Param>() -> impl Iterator<Item = &'static str> {
    let Kind::Table(table) = T::kind() else { return Vec::new().into_iter() };
    table.keys.iter().map(|key| key.name).collect::<Vec<_>>().into_iter()
}

/// Every parameter's name, and its key if it has one.
fn vocabulary() -> Vec<(String, Option<String>)> {
    let general = keys::<WeberPenn>().filter_map(|key| {
        let name = match key {
            "stems" | "height_v" => return None,
            "base_splits" => "0BaseSplits".into(),
            "trunk_scale" => "0Scale".into(),
            _ => camel_case(key),
        };
        Some((name, Some(format!("weber_penn.{key}"))))
    });
    let levels = (0..10).flat_map(|level| {
        keys::<StemRule>().map(move |key| {
            (
                format!("{level}{}", camel_case(key)),
                Some(format!("weber_penn.stems[{level}].{key}")),
            )
        })
    });
    let others = OTHERS.iter().map(|other| other.0).chain(UNUSED).map(|name| {
        let key = match name {
            "Scale" => Some("height"),
            "ScaleV" => Some("weber_penn.height_v"),
            "LeafScale" => Some("leaves.length"),
            _ => None,
        };
        (name.into(), key.map(String::from))
    });
    general.chain(levels).chain(others).collect()
}

/// What is left of a name whatever its case and spacing, and with the paper's `BaseSplits` mended.
fn essence(name: &str) -> String {
    let plain = name.replace(['_', ' '], "").to_lowercase();
    if matches!(&*plain, "basesplits" | "nbasesplits") { "0basesplits".into() } else { plain }
}

impl Arbaro {
    pub fn parse(document: &Document) -> Result<Self, InputError> {
        let Document { name: file, text } = document;
        let fault = |problem: Problem, bytes| InputError::from(problem).at(file, text, bytes);
        let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
        let xml = roxmltree::Document::parse_with_options(text, options)
            .map_err(|error| InputError::new(format!("{file} is not valid XML: {error}")))?;
        let named = |node: &Node, tag: &str| node.tag_name().name().eq_ignore_ascii_case(tag);
        let mut all = xml.descendants().filter(|node| named(node, "species"));
        let species = all.next().ok_or_else(|| {
            fault(Problem::new("expected one of Arbaro's files, with a <species> in it"), 0..0)
        })?;
        if let Some(second) = all.next() {
            let start = second.range().start;
            return Err(fault(Problem::new("a file holds one species"), start..start + 1));
        }

        let vocabulary = vocabulary();
        let mut parameters = Vec::new();
        for node in species.descendants().filter(|node| named(node, "param")) {
            let (Some(name), Some(text)) = (node.attribute("name"), node.attribute("value")) else {
                return Err(fault(
                    Problem::new("a <param> needs a `name` and a `value`"),
                    node.range(),
                ));
            };
            let typed = essence(name);
            let Some((name, key)) = vocabulary.iter().find(|known| known.0.to_lowercase() == typed)
            else {
                let known = vocabulary.iter().map(|known| known.0.as_str());
                return Err(fault(Problem::unknown("parameter", name, known), node.range()));
            };
            let text = text.trim();
            let is_number = text.parse().is_ok_and(f64::is_finite);
            if !is_number && name != "LeafShape" && !UNUSED.contains(&name.as_str()) {
                let hint = if text.contains(',') { "; write decimals with a point" } else { "" };
                let message = format!("expected a number for `{name}`, found {text:?}{hint}");
                return Err(fault(Problem::new(message), node.range()));
            }
            let (name, key) = (name.clone(), key.clone());
            parameters.push(Parameter { name, key, text: text.into(), bytes: node.range() });
        }
        Ok(Self {
            species: species.attribute("name").unwrap_or_default().to_lowercase(),
            parameters,
        })
    }

    /// As in Arbaro, the last of a name is the one that counts.
    fn find(&self, wanted: impl Fn(&Parameter) -> bool) -> Option<&Parameter> {
        self.parameters.iter().rev().find(|parameter| wanted(parameter))
    }

    fn number(&self, name: &str) -> f64 {
        let given = self.find(|parameter| parameter.name == name).and_then(|p| p.text.parse().ok());
        given.or(OTHERS.iter().find(|other| other.0 == name).map(|other| other.1)).unwrap_or(0.0)
    }

    fn at_key(&self, key: &str) -> Option<f64> {
        self.find(|parameter| parameter.key.as_deref() == Some(key))?.text.parse().ok()
    }

    /// The rules of `level`. Past level 3, what is not given is as on the level before.
    fn stem(&self, level: usize) -> Value {
        Value::table(keys::<StemRule>().map(|key| {
            let mut levels = (level.min(3)..=level).rev();
            let given =
                levels.find_map(|level| self.at_key(&format!("weber_penn.stems[{level}].{key}")));
            let default =
                LEVEL_DEFAULTS.iter().find(|row| row.0 == key).map(|row| row.1[level.min(3)]);
            (key, given.or(default).map(Value::Number))
        }))
    }

    /// The `bark` and `leaves` of the built-in species that this one is named after.
    fn namesake(&self) -> Option<Value> {
        let mut words = self.species.split(|c: char| !c.is_alphabetic());
        let found = words
            .find_map(|word| built_in::SPECIES.iter().find(|known| word.ends_with(known.name)))?;
        Document { name: found.name.into(), text: found.text.into() }.value().ok()
    }

    pub fn value(&self) -> Value {
        let number = |number: f64| Some(Value::Number(number));
        let text = |text: &str| Some(Value::Text(text.into()));
        let height = self.number("Scale");
        let general = keys::<WeberPenn>().map(|key| match key {
            "stems" => (key, Some(Value::List((0..10).map(|level| self.stem(level)).collect()))),
            "height_v" => (key, number(self.number("ScaleV") / height)),
            _ => (key, self.at_key(&format!("weber_penn.{key}")).and_then(number)),
        });

        let namesake = self.namesake().unwrap_or(Value::Table(Vec::new()));
        let borrowed = |key| namesake.get("leaves")?.get(key).cloned();
        let herb = || {
            Value::table([
                ("pattern", text("smooth")),
                ("color", text("#8fa650")),
                ("furrows", number(0.0)),
            ])
        };
        let shape =
            self.find(|parameter| parameter.name == "LeafShape").map(|p| p.text.to_lowercase());
        let shape = shape.unwrap_or_default();
        let triangles = shape.strip_prefix("disc").and_then(|count| count.parse::<f64>().ok());
        let is_grain = height < HERB && shape == "sphere";
        let width = self.number("LeafScaleX");
        let outline = borrowed("outline").filter(|_| width > 0.4 && shape != "sphere");
        let corners = if outline.is_some() {
            1.0
        } else {
            triangles.map_or(2.0, |count| (count / 2.0).ceil())
        };
        let leaves = Value::table([
            ("length", number(self.number("LeafScale"))),
            ("width", number(width.clamp(0.01, 2.0))),
            ("corners", number(corners.clamp(1.0, 8.0))),
            ("tilt", number((0.3 + self.number("LeafBend")).clamp(0.0, 5.0))),
            ("outline", outline),
            ("color", borrowed("color").or(text("#c8a850").filter(|_| is_grain))),
            ("young_color", borrowed("young_color").or(text("#e6cf80").filter(|_| is_grain))),
        ]);
        Value::table([
            ("height", number(height)),
            ("flare", number(self.number("Flare").clamp(0.0, 3.0))),
            ("bark", namesake.get("bark").cloned().or_else(|| (height < HERB).then(herb))),
            ("leaves", Some(leaves)),
            ("weber_penn", Some(Value::table(general))),
        ])
    }

    /// `problem`, in Arbaro's words and pointing at its parameter.
    pub fn blame(&self, document: &Document, mut problem: Problem) -> InputError {
        let place = problem.place();
        let keys = [place.clone(), place + ".branches"];
        let found =
            self.find(|parameter| parameter.key.as_ref().is_some_and(|key| keys.contains(key)));
        problem.path = found.iter().map(|parameter| parameter.name.as_str().into()).collect();
        let bytes = found.map_or(0..0, |parameter| parameter.bytes.clone());
        InputError::from(problem).at(&document.name, &document.text, bytes)
    }
}
