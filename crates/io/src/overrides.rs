//! `--set KEY=VALUE`.

use toml::de::DeValue;
use wildwind_core::Problem;
use wildwind_core::param::{Key, Value};

use crate::InputError;
use crate::document::{Document, value_of};

pub(crate) struct Override {
    text: String,
    /// Where the `=` is.
    equals: usize,
    path: Vec<String>,
    value: Value,
}

impl Override {
    pub fn parse(text: &str) -> Result<Self, InputError> {
        let fault = |message: &str, bytes| InputError::new(message).at("--set", text, bytes);
        // A quoted key may hold an `=` of its own.
        let split = text
            .match_indices('=')
            .find_map(|(equals, _)| Some((equals, key_path(&text[..equals])?)));
        let (equals, path) = split.ok_or_else(|| {
            fault("expected KEY=VALUE, such as flocks.gulls.count=500", 0..text.len())
        })?;
        let written = text[equals + 1..].trim();
        if written.is_empty() {
            return Err(fault("expected a value after the `=`", 0..text.len()));
        }
        let value = match DeValue::parse(written) {
            Ok(value) => value_of(value.get_ref()),
            Err(error) if written.starts_with(['[', '{', '"', '\'']) => {
                return Err(fault(
                    &format!("this is not a TOML value: {}", error.message()),
                    equals + 1..text.len(),
                ));
            }
            // Shells strip the quotes from `--set wind="air"`.
            Err(_) => Value::Text(written.into()),
        };
        Ok(Self { text: text.into(), equals, path, value })
    }

    pub fn apply(&self, root: &mut Value) -> Result<(), InputError> {
        let mut place = root;
        for (depth, key) in self.path.iter().enumerate() {
            let found = match place {
                Value::Table(entries) => {
                    let index =
                        entries.iter().position(|(name, _)| name == key).unwrap_or_else(|| {
                            entries.push((key.clone(), Value::Table(Vec::new())));
                            entries.len() - 1
                        });
                    Some(&mut entries[index].1)
                }
                Value::List(items) => {
                    key.parse().ok().and_then(|index: usize| items.get_mut(index))
                }
                _ => None,
            };
            place = found.ok_or_else(|| {
                let message = format!("`{}` has no `{key}` to set", self.path[..depth].join("."));
                InputError::new(message).at("--set", &self.text, 0..self.equals)
            })?;
        }
        *place = self.value.clone();
        Ok(())
    }

    /// `problem`, pointing at this argument, if this is what set the faulty value.
    /// `in_file` says whether the scene file has that value too.
    pub fn blame(&self, problem: &Problem, in_file: bool) -> Option<InputError> {
        let same = |(key, own): (&Key, &String)| match key {
            Key::Name(name) => name == own,
            Key::Index(index) => index.to_string() == *own,
        };
        let (depth, own_depth) = (problem.path.len(), self.path.len());
        // A fault in a table round the value is this argument's only if the argument made that table.
        if !problem.path.iter().zip(&self.path).all(same) || (depth < own_depth && in_file) {
            return None;
        }
        let in_key = depth < own_depth || (depth == own_depth && problem.blames_key);
        let bytes = if in_key { 0..self.equals } else { self.equals + 1..self.text.len() };
        Some(InputError::from(problem.clone()).at("--set", &self.text, bytes))
    }
}

/// A place in a list may be written `at.1`, or `at[1]` as messages write it.
fn key_path(text: &str) -> Option<Vec<String>> {
    dotted_key(text).or_else(|| dotted_key(&text.replace('[', ".").replace(']', "")))
}

fn dotted_key(text: &str) -> Option<Vec<String>> {
    let root = Document { name: String::new(), text: format!("{text} = 0") }.value().ok()?;
    let mut path = Vec::new();
    let mut place = &root;
    while let Ok([(key, inner)]) = place.entries() {
        path.push(key.clone());
        place = inner;
    }
    (!path.is_empty()).then_some(path)
}
