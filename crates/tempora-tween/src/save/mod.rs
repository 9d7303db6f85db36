//! Saved games: descriptions of what is playing, with no trace of how it is stored.
//!
//! `engine` describes the whole, out of each `tween`, each `player` and its `timeline`, and each
//! field's `motion`. Loading checks all that a running engine would have. The names of these types'
//! fields and variants are the file format. `frames` finds the ids of frames among the values. This
//! file has what they share: names, eases and values.

mod engine;
mod frames;
mod handles;
mod motion;
mod player;
mod timeline;
mod tween;

use std::collections::BTreeMap;

pub use engine::SavedTweens;
pub(crate) use handles::Directory;
use motion::SavedPath;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use tempora_core::internal::saving::{Fault, Table, require};
use tempora_core::{Ease, Name};

use crate::error::TweenError;
use crate::field::{AnyField, Raw, Registry, ValueKind};
use crate::motion::Path;

/// The name of a field.
type FieldName = Name;

/// What describing an engine's state needs along the way.
struct Describer<'a> {
    registry: &'a Registry,
    names: Vec<(AnyField, FieldName)>,
    paths: Table<SavedPath>,
}

impl<'a> Describer<'a> {
    fn new(registry: &'a Registry) -> Self {
        Self { registry, names: Vec::new(), paths: Table::default() }
    }

    fn field(&mut self, field: AnyField) -> FieldName {
        if let Some((_, name)) = self.names.iter().find(|(known, _)| *known == field) {
            return name.clone();
        }
        let name = self.registry.saved_name(field);
        self.names.push((field, name.clone()));
        name
    }
}

/// What turning descriptions back into state needs along the way.
struct Resolver<'a> {
    registry: &'a Registry,
    paths: Vec<Path>,
    /// Finding a field within a component takes a search.
    fields: BTreeMap<FieldName, AnyField>,
    /// Parsing an ease is slow beside the rest of loading a tween.
    eases: BTreeMap<SavedEase, Ease>,
}

impl<'a> Resolver<'a> {
    fn new(registry: &'a Registry, paths: &[SavedPath]) -> Result<Self, Fault> {
        let paths = paths.iter().map(SavedPath::load).collect::<Result<_, _>>()?;
        Ok(Self { registry, paths, fields: BTreeMap::new(), eases: BTreeMap::new() })
    }

    fn field(&mut self, name: &FieldName) -> Result<AnyField, Fault> {
        if let Some(&field) = self.fields.get(name) {
            return Ok(field);
        }
        let field = self.registry.saved_field(name)?;
        // A game holds the axes of a vector of `f64`s, so this one had another type when it was saved.
        require(field.axes().is_empty(), "a value does not fit its field")?;
        self.fields.insert(name.clone(), field);
        Ok(field)
    }

    fn ease(&mut self, saved: &SavedEase) -> Result<Ease, Fault> {
        if let Some(&ease) = self.eases.get(saved) {
            return Ok(ease);
        }
        saved.load(self.registry).inspect(|&ease| _ = self.eases.insert(saved.clone(), ease))
    }
}

/// An ease, as text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum SavedEase {
    /// One that [`Ease`] parses.
    Standard(String),
    /// One from the registry.
    Custom(String),
}

impl SavedEase {
    /// Describes `ease`.
    pub fn of(ease: Ease) -> Self {
        match ease {
            Ease::Custom(_) => Self::Custom(ease.to_string()),
            _ => Self::Standard(ease.to_string()),
        }
    }

    /// The ease that this describes.
    ///
    /// # Errors
    /// If it does not parse, or is not in `registry`.
    pub fn load(&self, registry: &Registry) -> Result<Ease, Fault> {
        let ease = match self {
            Self::Standard(text) => text.parse(),
            Self::Custom(name) => registry.ease(name),
        };
        ease.map_err(|error| match error {
            tempora_core::EaseError::UnknownName(unknown) => unknown.into(),
            malformed => Fault::invalid(malformed),
        })
    }
}

/// The scalars of a value.
#[derive(Debug, Serialize, Deserialize)]
struct SavedValue(SmallVec<[f64; 4]>);

impl SavedValue {
    fn of(kind: ValueKind, value: Raw) -> Self {
        if kind.is_wide() {
            return Self(SmallVec::from_slice(&[value.wide()]));
        }
        Self(value.floats().into_iter().take(kind.width()).map(f64::from).collect())
    }

    fn load(&self, kind: ValueKind) -> Result<Raw, Fault> {
        require(self.0.len() == kind.width(), "a value does not fit its field")?;
        if kind.is_wide() {
            return Ok(Raw::from_wide(self.0[0]));
        }
        Ok(Raw::from_floats(&[0, 1, 2, 3].map(|axis| self.0.get(axis).map_or(0.0, |&x| x as f32))))
    }
}

impl From<TweenError> for Fault {
    fn from(error: TweenError) -> Self {
        Self::invalid(error)
    }
}
