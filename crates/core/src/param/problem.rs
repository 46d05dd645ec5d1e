//! What is wrong with a definition, and where.

use std::fmt;
use std::ops::Range;

/// One step of the way from a definition to one of its values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Key {
    /// A key of a table.
    Name(String),
    /// A place in a list, from zero.
    Index(usize),
}

impl From<&str> for Key {
    fn from(name: &str) -> Self {
        Self::Name(name.into())
    }
}

impl From<usize> for Key {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

/// A fault in a definition. Its path lets a scene file's reader point at the line.
#[derive(Clone, Debug, Default, thiserror::Error)]
pub struct Problem {
    /// The way to the faulty value, outermost key first.
    pub path: Vec<Key>,
    /// What is wrong.
    pub message: String,
    /// What to try.
    pub help: Option<String>,
    /// The faulty bytes, where the value is a text.
    pub bytes: Option<Range<usize>>,
    /// Whether the path's last key is itself the fault, and not its value.
    pub blames_key: bool,
    /// Whether the path starts at the scene already, so that outer keys add nothing to it.
    rooted: bool,
}

impl Problem {
    /// A fault in the value at hand.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    /// A `what` called `name` is not among the `known` ones; suggests the nearest.
    pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<&str> = known.into_iter().collect();
        let typed = name.to_lowercase();
        // Jaro-Winkler misses one slip in a short word, such as `fsp` for `fps`.
        let one_slip = |other: &str| typed.len() > 2 && strsim::osa_distance(&typed, other) <= 1;
        let likeness =
            |other: &str| strsim::jaro_winkler(&typed, other) + f64::from(one_slip(other));
        let nearest = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        let help = match nearest {
            Some(nearest) if likeness(nearest) > 0.75 => format!("did you mean `{nearest}`?"),
            Some(_) => format!("the choices are `{}`", known.join("`, `")),
            None => "there are none to choose from".into(),
        };
        Self::new(format!("unknown {what} `{name}`")).with_help(help)
    }

    /// Adds what to try.
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Narrows the fault to part of a text.
    pub fn at_bytes(self, bytes: Option<Range<usize>>) -> Self {
        Self { bytes, ..self }
    }

    /// Places the fault under `key`.
    pub fn within(mut self, key: impl Into<Key>) -> Self {
        if !self.rooted {
            self.path.insert(0, key.into());
        }
        self
    }

    /// Places the fault in the scene's `[group.name]`, whatever was being built when it showed.
    pub fn in_thing(self, group: &str, name: &str) -> Self {
        Self { rooted: true, ..self.within(name).within(group) }
    }

    /// The path as a user would write it, such as `flocks.gulls.bounds.size[1]`.
    pub fn place(&self) -> String {
        let steps = self.path.iter().map(|key| match key {
            Key::Name(name) => format!(".{name}"),
            Key::Index(index) => format!("[{index}]"),
        });
        steps.collect::<String>().trim_start_matches('.').into()
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path.is_empty() {
            true => write!(f, "{}", self.message),
            false => write!(f, "{}: {}", self.place(), self.message),
        }
    }
}

/// [`Problem::within`] for results.
pub trait Within {
    /// Places the fault, if there is one, under `key`.
    fn within(self, key: impl Into<Key>) -> Self;
}

impl<T> Within for Result<T, Problem> {
    fn within(self, key: impl Into<Key>) -> Self {
        self.map_err(|problem| problem.within(key))
    }
}
