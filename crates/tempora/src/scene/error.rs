//! What is wrong with a scene, and the way to it from the top of its document.

use std::fmt::Display;

use tempora_assets::internal::{FieldPath, error_in};
use tempora_assets::{LoadError, LoadErrorKind, LoadedScene};

pub(super) type Result<T> = std::result::Result<T, SceneError>;

/// An error on its way up, gathering its path as it goes.
#[derive(Debug)]
pub(super) struct SceneError {
    kind: LoadErrorKind,
    message: String,
    path: FieldPath,
    /// Its index among the scene's files. Once that is known, the path is complete.
    file: Option<usize>,
}

impl SceneError {
    pub(super) fn new(message: impl Display) -> Self {
        let message = message.to_string();
        Self { kind: LoadErrorKind::Malformed, message, path: FieldPath::default(), file: None }
    }

    pub(super) fn over_limit(what: &str, limit: usize) -> Self {
        Self {
            kind: LoadErrorKind::Limit,
            ..Self::new(format_args!("{what} is over the limit of {limit}"))
        }
    }

    /// Finds the line and column that the path leads to.
    pub(super) fn locate(self, loaded: &LoadedScene) -> LoadError {
        let file = self.file.map_or(loaded.root(), |index| &loaded.files()[index]);
        error_in(file, self.kind, &self.path, self.message)
    }

    // Not generic, since `ErrorContext` is compiled afresh for each of a hundred types of result.
    fn in_field(self, field: &'static str) -> Self {
        if self.file.is_some() { self } else { Self { path: self.path.in_field(field), ..self } }
    }

    fn in_item(self, index: usize) -> Self {
        if self.file.is_some() { self } else { Self { path: self.path.in_item(index), ..self } }
    }
}

impl<E: std::error::Error> From<E> for SceneError {
    fn from(error: E) -> Self {
        Self::new(error)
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

    /// Completes the path. An error that has one already, such as a nested timeline's, keeps it.
    fn at(self, origin: Origin) -> Result<T> {
        let result = self.in_item(origin.index).in_field(origin.section);
        result.map_err(|error| SceneError { file: error.file.or(Some(origin.file)), ..error })
    }
}

impl<T, E: Into<SceneError>> ErrorContext<T> for std::result::Result<T, E> {
    fn in_field(self, field: &'static str) -> Result<T> {
        self.map_err(|error| error.into().in_field(field))
    }

    fn in_item(self, index: usize) -> Result<T> {
        self.map_err(|error| error.into().in_item(index))
    }
}

/// Converts each item of the list in `field`.
pub(super) fn each<I, T>(
    field: &'static str,
    items: impl IntoIterator<Item = I>,
    mut convert: impl FnMut(I) -> Result<T>,
) -> Result<Vec<T>> {
    let converted = items.into_iter().enumerate().map(|(index, item)| convert(item).in_item(index));
    converted.collect::<Result<_>>().in_field(field)
}

pub(super) fn require(holds: bool, otherwise: impl Display) -> Result<()> {
    if holds { Ok(()) } else { Err(SceneError::new(otherwise)) }
}
