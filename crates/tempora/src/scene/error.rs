//! What is wrong with a scene, and the way to it from the top of its document.

use std::any::Any;
use std::fmt::Display;

use tempora_assets::internal::{FieldPath, error_in};
use tempora_assets::{LoadError, LoadErrorKind, LoadedScene};
use tempora_core::UnknownName;

pub(super) type Result<T> = std::result::Result<T, SceneError>;

/// A list is left after this many faults. Each may have searched every name for the nearest.
const MOST_FAULTS_IN_LIST: usize = 20;

/// One or more faults on their way up, gathering their paths as they go.
#[derive(Debug)]
pub(super) struct SceneError(pub(super) Vec<Fault>);

#[derive(Debug)]
pub(super) struct Fault {
    pub(super) kind: LoadErrorKind,
    message: String,
    /// The name that was not found, if that is the fault.
    pub(super) unknown: Option<UnknownName>,
    path: FieldPath,
    /// The item that it is in. Once that is known, the path is complete.
    pub(super) origin: Option<Origin>,
}

impl Fault {
    /// Finds the line and column that the path leads to.
    pub(super) fn locate(&self, loaded: &LoadedScene) -> LoadError {
        let file = self.origin.map_or(loaded.root(), |origin| &loaded.files()[origin.file]);
        error_in(file, self.kind, &self.path, &self.message)
    }
}

impl SceneError {
    pub(super) fn new(message: impl Display) -> Self {
        Self::of(LoadErrorKind::Malformed, message.to_string(), None)
    }

    pub(super) fn over_limit(what: &str, limit: usize) -> Self {
        Self::of(LoadErrorKind::Limit, format!("{what} is over the limit of {limit}"), None)
    }

    fn of(kind: LoadErrorKind, message: String, unknown: Option<UnknownName>) -> Self {
        Self(vec![Fault { kind, message, unknown, path: FieldPath::default(), origin: None }])
    }

    /// Gives an unknown name a better message, if there is one. Other faults keep theirs.
    pub(super) fn explained(mut self, explain: impl FnOnce() -> Option<String>) -> Self {
        if let [fault @ Fault { unknown: Some(_), .. }] = &mut self.0[..]
            && let Some(message) = explain()
        {
            fault.message = message;
        }
        self
    }

    /// The first fault, with its line and column.
    pub(super) fn locate(self, loaded: &LoadedScene) -> LoadError {
        self.0[0].locate(loaded)
    }

    /// The value, or else `None` with the faults added to these.
    pub(super) fn gather<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.0.extend(error.0)).ok()
    }

    /// Whether it is too dear or of no use to look for more.
    fn is_enough(&self) -> bool {
        self.0.len() >= MOST_FAULTS_IN_LIST
            || self.0.iter().any(|fault| fault.kind == LoadErrorKind::Limit)
    }

    // Not generic, since `ErrorContext` is compiled afresh for each of a hundred types of result.
    fn extended(mut self, extend: &dyn Fn(FieldPath) -> FieldPath, origin: Option<Origin>) -> Self {
        for fault in self.0.iter_mut().filter(|fault| fault.origin.is_none()) {
            fault.path = extend(std::mem::take(&mut fault.path));
            fault.origin = origin;
        }
        self
    }

    fn in_field(self, field: &'static str) -> Self {
        self.extended(&|path| path.in_field(field), None)
    }

    fn in_item(self, index: usize) -> Self {
        self.extended(&|path| path.in_item(index), None)
    }

    fn at(self, origin: Origin) -> Self {
        self.extended(&|path| path.in_item(origin.index).in_field(origin.section), Some(origin))
    }
}

impl<E: std::error::Error + 'static> From<E> for SceneError {
    fn from(error: E) -> Self {
        let unknown = (&error as &dyn Any).downcast_ref().cloned();
        Self::of(LoadErrorKind::Malformed, error.to_string(), unknown)
    }
}

/// One item of one section of one file.
#[derive(Clone, Copy, Debug)]
pub(super) struct Origin {
    pub(super) file: usize,
    pub(super) section: &'static str,
    pub(super) index: usize,
}

/// Adds to an error's path, from the inside out: `.in_field("frame").in_field("sprite").at(origin)`.
pub(super) trait ErrorContext<T>: Sized {
    fn in_field(self, field: &'static str) -> Result<T>;
    fn in_item(self, index: usize) -> Result<T>;

    /// Completes the path. A fault that has one already, such as a nested timeline's, keeps it.
    fn at(self, origin: Origin) -> Result<T>;
}

impl<T, E: Into<SceneError>> ErrorContext<T> for std::result::Result<T, E> {
    fn in_field(self, field: &'static str) -> Result<T> {
        self.map_err(|error| error.into().in_field(field))
    }

    fn in_item(self, index: usize) -> Result<T> {
        self.map_err(|error| error.into().in_item(index))
    }

    fn at(self, origin: Origin) -> Result<T> {
        self.map_err(|error| error.into().at(origin))
    }
}

/// Binds the value of each result to its name, or returns the faults of all that failed. It is for
/// checks that do not depend on each other, where `?` would hide all but the first.
macro_rules! all {
    ($($name:ident = $result:expr;)+) => {
        let mut failure = $crate::scene::error::SceneError(Vec::new());
        $(let $name = failure.gather($result);)+
        let ($(Some($name),)+) = ($($name,)+) else { return Err(failure) };
    };
}
pub(super) use all;

/// Converts each item of the list in `field`, or returns the faults of all that failed.
pub(super) fn each<I, T>(
    field: &'static str,
    items: impl IntoIterator<Item = I>,
    mut convert: impl FnMut(I) -> Result<T>,
) -> Result<Vec<T>> {
    let (mut converted, mut failure) = (Vec::new(), SceneError(Vec::new()));
    for (index, item) in items.into_iter().enumerate() {
        converted.extend(failure.gather(convert(item).in_item(index)));
        if failure.is_enough() {
            break;
        }
    }
    if failure.0.is_empty() { Ok(converted) } else { Err(failure.in_field(field)) }
}

pub(super) fn require(holds: bool, otherwise: impl Display) -> Result<()> {
    if holds { Ok(()) } else { Err(SceneError::new(otherwise)) }
}
