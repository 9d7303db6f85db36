//! Fields and eases by name, for files.

use std::collections::BTreeMap;

use tempora_core::{Ease, EaseError, UnknownName};

use super::AnyField;

/// The fields and custom eases that files may name. Tweens written in Rust need no registering.
#[derive(Clone, Debug, Default)]
pub struct Registry {
    fields: BTreeMap<&'static str, AnyField>,
    eases: BTreeMap<&'static str, Ease>,
}

impl Registry {
    /// A registry with no fields, which knows only the built-in and CSS eases.
    pub fn new() -> Self {
        Self::default()
    }

    /// Registers a field under its name, in place of any other with that name.
    pub fn add_field(&mut self, field: impl Into<AnyField>) -> &mut Self {
        let field = field.into();
        self.fields.insert(field.name(), field);
        self
    }

    /// Registers a function as the ease called `name`, and returns that ease.
    pub fn add_ease(&mut self, name: &'static str, function: fn(f32) -> f32) -> Ease {
        let ease = Ease::custom(name, function);
        self.eases.insert(name, ease);
        ease
    }

    /// The field called `name`.
    ///
    /// # Errors
    /// If none is registered.
    pub fn field(&self, name: &str) -> Result<AnyField, UnknownName> {
        let found = self.fields.get(name).copied();
        found.ok_or_else(|| UnknownName::new("field", name, self.fields.keys()))
    }

    /// Every registered field, in order of name.
    pub fn fields(&self) -> impl Iterator<Item = AnyField> {
        self.fields.values().copied()
    }

    /// The ease that `text` names: a registered one, or else any that [`Ease`] parses.
    ///
    /// # Errors
    /// If it is neither.
    pub fn ease(&self, text: &str) -> Result<Ease, EaseError> {
        self.eases.get(text).map_or_else(|| text.parse(), |&ease| Ok(ease)).map_err(|error| {
            match error {
                EaseError::UnknownName(_) => {
                    let known = Ease::ALL.iter().chain(self.eases.values()).map(Ease::to_string);
                    UnknownName::new("ease", text, known).into()
                }
                malformed => malformed,
            }
        })
    }
}
