//! Readable names for types and systems.

use std::any::{TypeId, type_name};
use std::panic::Location;

/// A type's identity, with its name for messages.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TypeInfo {
    pub(crate) id: TypeId,
    path: &'static str,
}

impl TypeInfo {
    pub(crate) fn of<T: 'static>() -> Self {
        Self { id: TypeId::of::<T>(), path: type_name::<T>() }
    }

    pub(crate) fn name(self) -> String {
        without_modules(self.path)
    }

    /// Whether this type of function can be any function: a pointer, or a `dyn` behind one.
    pub(crate) fn is_indirect_function(self) -> bool {
        let pointee = self.path.trim_start_matches('&').trim_start_matches("mut ");
        let pointee = pointee.strip_prefix("alloc::boxed::Box<").unwrap_or(pointee);
        ["fn(", "for<", "dyn "].iter().any(|start| pointee.starts_with(start))
    }

    /// The name of a function. A closure or a pointer has none, so it is known by where it was added.
    #[track_caller]
    pub(crate) fn function_name(self) -> String {
        let kind = match self.path {
            _ if self.is_indirect_function() => "function",
            path if path.ends_with("{{closure}}") => "closure",
            _ => return self.name(),
        };
        let place = Location::caller();
        let file = place.file().rsplit(['/', '\\']).next().unwrap_or_default();
        format!("{kind} at {file}:{}", place.line())
    }
}

/// Turns `game::Queue<game::Hit>::flush` into `Queue<Hit>::flush`.
fn without_modules(path: &str) -> String {
    let mut name = String::new();
    let mut pieces = path.split("::").peekable();
    while let Some(piece) = pieces.next() {
        let before_word = piece.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
        let is_module = piece[before_word.len()..].starts_with(|c: char| !c.is_uppercase());
        match pieces.peek() {
            None => name.push_str(piece),
            Some(_) if is_module => name.push_str(before_word),
            Some(_) => name.extend([piece, "::"]),
        }
    }
    name
}

/// The known name that `name` is most likely a misspelling of.
pub(crate) fn nearest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<String> {
    known
        .map(|candidate| (strsim::damerau_levenshtein(name, candidate), candidate))
        .filter(|&(distance, _)| distance <= name.len().div_ceil(3))
        .min()
        .map(|(_, candidate)| candidate.to_owned())
}
