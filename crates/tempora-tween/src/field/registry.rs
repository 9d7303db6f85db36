//! Fields and eases by name, for files.

use std::any::TypeId;
use std::collections::BTreeMap;

use tempora_core::{Ease, EaseError, Name, UnknownName};

use super::{AnyField, DeclaredField};

/// The fields and custom eases that files may name.
///
/// A tween written in Rust plays without registering anything. To be saved, it needs its custom
/// ease to be here, and its field too unless that is in a registered component.
#[derive(Clone, Debug, Default)]
pub struct Registry {
    fields: BTreeMap<&'static str, AnyField>,
    eases: BTreeMap<&'static str, Ease>,
    /// The components that saved games hold, by the names that they have there.
    components: BTreeMap<&'static str, TypeId>,
}

/// Lets saved games name the fields of a component, in place of any of the same type or name.
pub fn add_component(registry: &mut Registry, component: TypeId, name: &'static str) {
    registry.components.retain(|_, known| *known != component);
    registry.components.insert(name, component);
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

/// Fields as saved games name them.
impl Registry {
    /// The name that `field` is registered under, or else one within its component, or else its own.
    ///
    /// One place can go by several names, and which of them the engine remembers is an accident.
    pub(crate) fn saved_name(&self, field: AnyField) -> Name {
        if let Some(name) = self.fields().find_map(|it| name_within(it.name(), it, field)) {
            return name.into();
        }
        let names = self.declared().filter_map(|(name, other)| name_within(&name, other, field));
        let is_clear = |name: &String| self.saved_field(name).is_ok_and(|found| found == field);
        match names.filter(is_clear).min() {
            Some(name) => name.into(),
            // A load would write to the field that has this name.
            None if self.saved_field(field.name()).is_ok_and(|other| other != field) => {
                format!("{} (a second one)", field.name()).into()
            }
            None => field.name().into(),
        }
    }

    /// The field that a saved game calls `name`.
    pub(crate) fn saved_field(&self, name: &str) -> Result<AnyField, UnknownName> {
        self.whole_saved_field(name).or_else(|unknown| {
            let Some((whole, axis)) = split_axis(name) else { return Err(unknown) };
            self.whole_saved_field(whole)?.axes().get(axis).copied().ok_or(unknown)
        })
    }

    fn whole_saved_field(&self, name: &str) -> Result<AnyField, UnknownName> {
        self.field(name).or_else(|unknown| {
            // A field goes by its own name in the games that were saved while it was registered.
            let is_meant =
                |(full, field): &(String, AnyField)| full == name || field.name() == name;
            let mut meant = self.declared().filter(is_meant).map(|(_, field)| field);
            meant.next().filter(|&first| meant.all(|other| other == first)).ok_or(unknown)
        })
    }

    /// The declared fields of the components, each with a name within its component.
    fn declared(&self) -> impl Iterator<Item = (String, AnyField)> {
        self.components.iter().flat_map(|(name, &component)| {
            DeclaredField::of(component).map(move |it| (format!("{name}.{}", it.key), it.field))
        })
    }
}

/// What to call `field`, if it is the `whole` that goes by `name`, or an axis of that.
fn name_within(name: &str, whole: AnyField, field: AnyField) -> Option<String> {
    let axis = whole.axes().iter().position(|&axis| axis == field);
    axis.map(|axis| format!("{name}[{axis}]")).or_else(|| (whole == field).then(|| name.into()))
}

/// The two parts of a name such as `Body.position[2]`.
fn split_axis(name: &str) -> Option<(&str, usize)> {
    let (whole, axis) = name.strip_suffix(']')?.rsplit_once('[')?;
    Some((whole, axis.parse().ok()?))
}
