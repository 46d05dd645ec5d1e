//! A TOML text: its values, and where each is written.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use wildwind_core::Problem;
use wildwind_core::param::{Key, Value};

use crate::InputError;

/// A TOML text, under the name that messages call it by.
pub(crate) struct Document {
    pub name: String,
    pub text: String,
}

impl Document {
    fn parse(&self) -> Result<Spanned<DeValue<'_>>, InputError> {
        let table = DeTable::parse(&self.text).map_err(|error| {
            let message = format!("this is not valid TOML: {}", error.message());
            InputError::new(message).at(&self.name, &self.text, error.span().unwrap_or(0..0))
        })?;
        Ok(Spanned::new(0..0, DeValue::Table(table.into_inner())))
    }

    /// The table that the text holds.
    pub fn value(&self) -> Result<Value, InputError> {
        Ok(value_of(self.parse()?.get_ref()))
    }

    /// The bytes that `problem` is about, and whether the text has its whole path.
    /// If not, they are those of the nearest table or list that it does have.
    pub fn find(&self, problem: &Problem) -> (Range<usize>, bool) {
        let Ok(root) = self.parse() else { return (0..0, false) };
        let (mut value, mut key_bytes) = (&root, 0..0);
        for key in &problem.path {
            let found = match (key, value.get_ref()) {
                (Key::Name(name), DeValue::Table(table)) => table
                    .iter()
                    .find(|(key, _)| key.get_ref() == name)
                    .map(|(key, value)| (key.span(), value)),
                (Key::Index(index), DeValue::Array(items)) => {
                    items.get(*index).map(|item| (item.span(), item))
                }
                _ => None,
            };
            let Some(found) = found else { return (key_bytes, false) };
            (key_bytes, value) = found;
        }
        let bytes = match (value.get_ref(), &problem.bytes) {
            _ if problem.blames_key => key_bytes,
            (DeValue::Table(_), _) => key_bytes,
            // A text with escapes in it is not written as it reads, so all of it is shown.
            (DeValue::String(text), Some(part)) => match self.text[value.span()].find(&**text) {
                Some(quotes) => {
                    value.span().start + quotes + part.start..value.span().start + quotes + part.end
                }
                None => value.span(),
            },
            _ => value.span(),
        };
        (bytes, true)
    }

    /// `problem`, pointing at its line.
    pub fn blame(&self, problem: Problem) -> InputError {
        let (bytes, _) = self.find(&problem);
        InputError::from(problem).at(&self.name, &self.text, bytes)
    }
}

pub(crate) fn value_of(value: &DeValue) -> Value {
    match value {
        DeValue::Boolean(flag) => Value::Flag(*flag),
        DeValue::Integer(whole) => Value::Number(
            i128::from_str_radix(whole.as_str(), whole.radix()).map_or(f64::INFINITY, |n| n as f64),
        ),
        DeValue::Float(real) => Value::Number(real.as_str().parse().unwrap_or(f64::NAN)),
        DeValue::String(text) => Value::Text(text.to_string()),
        DeValue::Datetime(date) => Value::Text(date.to_string()),
        DeValue::Array(items) => {
            Value::List(items.iter().map(|item| value_of(item.get_ref())).collect())
        }
        DeValue::Table(table) => Value::Table(
            table
                .iter()
                .map(|(key, value)| (key.get_ref().to_string(), value_of(value.get_ref())))
                .collect(),
        ),
    }
}
