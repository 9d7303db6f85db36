//! What is wrong with a scene, and the way to it from the top of its document.

use std::fmt::{Debug, Display};

use glam::Vec2;
use tempora_assets::{FieldPath, LoadError, LoadErrorKind, LoadedScene};
use tempora_core::Color;

pub(super) type Result<T> = std::result::Result<T, Fault>;

/// An error on its way up, gathering its path as it goes.
#[derive(Debug)]
pub(super) struct Fault {
    kind: LoadErrorKind,
    message: String,
    path: FieldPath,
    /// Its index among the scene's files. Once that is known, the path is complete.
    file: Option<usize>,
}

impl Fault {
    pub(super) fn new(message: impl Display) -> Self {
        let (kind, path) = (LoadErrorKind::Malformed, FieldPath::default());
        Self { kind, message: message.to_string(), path, file: None }
    }

    pub(super) fn over_limit(what: &str, limit: usize) -> Self {
        Self {
            kind: LoadErrorKind::Limit,
            ..Self::new(format_args!("{what} is over the limit of {limit}"))
        }
    }

    pub(super) fn locate(self, loaded: &LoadedScene) -> LoadError {
        let file = self.file.map_or(loaded.root(), |index| &loaded.files()[index]);
        file.error(self.kind, &self.path, self.message)
    }

    fn within(self, outer: impl FnOnce(FieldPath) -> FieldPath) -> Self {
        if self.file.is_some() { self } else { Self { path: outer(self.path), ..self } }
    }
}

impl<E: std::error::Error> From<E> for Fault {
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

/// Says where an error happened.
pub(super) trait Blame<T>: Sized {
    fn in_field(self, field: &'static str) -> Result<T>;
    fn in_item(self, index: usize) -> Result<T>;

    fn at(self, origin: Origin) -> Result<T> {
        let result = self.in_item(origin.index).in_field(origin.section);
        result.map_err(|fault| Fault { file: fault.file.or(Some(origin.file)), ..fault })
    }
}

impl<T, E: Into<Fault>> Blame<T> for std::result::Result<T, E> {
    fn in_field(self, field: &'static str) -> Result<T> {
        self.map_err(|error| error.into().within(|path| path.in_field(field)))
    }

    fn in_item(self, index: usize) -> Result<T> {
        self.map_err(|error| error.into().within(|path| path.in_item(index)))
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
    if holds { Ok(()) } else { Err(Fault::new(otherwise)) }
}

/// A value made of floats.
pub(super) trait Finite: Copy + Debug {
    fn is_finite(self) -> bool;
}

impl Finite for f32 {
    fn is_finite(self) -> bool {
        self.is_finite()
    }
}

impl Finite for Vec2 {
    fn is_finite(self) -> bool {
        self.is_finite()
    }
}

impl Finite for Color {
    fn is_finite(self) -> bool {
        self.to_array().into_iter().all(f32::is_finite)
    }
}

pub(super) fn finite<T: Finite>(&value: &T) -> Result<T> {
    require(value.is_finite(), "this must be finite, and within the range of 32-bit floats")?;
    Ok(value)
}

/// A running total that must stay within a limit.
pub(super) struct Budget {
    what: &'static str,
    limit: usize,
    pub(super) spent: usize,
}

impl Budget {
    pub(super) fn new(what: &'static str, limit: usize) -> Self {
        Self { what, limit, spent: 0 }
    }

    /// Counts `count` things of one `size`.
    pub(super) fn spend(&mut self, count: usize, size: usize) -> Result<()> {
        self.spent = self.spent.saturating_add(count.saturating_mul(size));
        if self.spent > self.limit { Err(Fault::over_limit(self.what, self.limit)) } else { Ok(()) }
    }
}
