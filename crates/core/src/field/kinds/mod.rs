//! The kinds of field that a scene can name.

mod curl;
mod grid;
mod uniform;
mod vortex;
mod wind;

use std::sync::Arc;

pub use curl::CurlDef;
pub use grid::GridDef;
pub use uniform::UniformDef;
pub use vortex::VortexDef;
pub use wind::WindDef;

use super::{Field, Node, Source};
use crate::param::{ANY, Files, Kind, Param, Problem, Value};

/// One kind of field, as a scene file and the reference page see it.
pub struct FieldKind {
    /// The value of `kind`.
    pub name: &'static str,
    /// Describes its other keys.
    pub keys: fn() -> Kind,
    pub(super) read: fn(&Value, &dyn Files) -> Result<Field, Problem>,
}

macro_rules! kinds {
    ($($name:literal => $def:ty,)+) => {
        /// Every kind of field.
        pub const KINDS: &[FieldKind] = &[$(FieldKind {
            name: $name,
            keys: <$def>::kind,
            read: |value, files| <$def>::read(value, files).map(Field::from),
        },)+];

        $(impl From<$def> for Field {
            fn from(def: $def) -> Self {
                Self(Arc::new(Node::Source(Box::new(def))))
            }
        }

        impl Source for $def {
            fn check_keys(&self) -> Result<(), Problem> {
                self.check(&ANY)
            }

            fn write_table(&self) -> Option<Value> {
                let kind = ("kind".into(), Value::Text($name.into()));
                Some(Value::Table([&[kind], self.write()?.entries().ok()?].concat()))
            }
        })+
    };
}

kinds! {
    "uniform" => UniformDef,
    "wind" => WindDef,
    "curl" => CurlDef,
    "vortex" => VortexDef,
    "grid" => GridDef,
}
