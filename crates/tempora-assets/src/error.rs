//! What goes wrong in a load, and where.

use std::fmt;
use std::path::{Path, PathBuf};

pub(crate) type Result<T, E = LoadError> = std::result::Result<T, E>;

/// A [`LoadErrorKind::Malformed`] error, with a formatted message.
macro_rules! malformed {
    ($($message:tt)*) => { $crate::LoadError::malformed(format_args!($($message)*)) };
}
pub(crate) use malformed;

/// Why a file could not be loaded. It prints as `file:line:column: cause`, or as much of that as
/// is known.
///
/// ```
/// use tempora_assets::{LoadErrorKind, Loader, MemoryFiles};
///
/// let files = MemoryFiles::new().with("hero.json", br#"{ "frames": 7 }"#);
/// let error = Loader::new(files).sheet("hero.json").unwrap_err();
/// assert_eq!(error.kind(), LoadErrorKind::Malformed);
/// assert!(error.to_string().starts_with("hero.json:1:13: "));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoadError(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: LoadErrorKind,
    file: Option<PathBuf>,
    place: Option<Place>,
    message: String,
}

/// The class of a [`LoadError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LoadErrorKind {
    /// A file or image does not exist.
    NotFound,
    /// A file exists but could not be read.
    Io,
    /// The content is in no format that can be loaded.
    Unsupported,
    /// The content breaks the rules of its format, or contradicts itself.
    Malformed,
    /// The content is over one of the [`limits`](crate::limits).
    Limit,
    /// A name that the file would register is already in use.
    NameTaken,
}

/// Where in a file a fault lies.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// A position in text.
    #[non_exhaustive]
    Text {
        /// Counted from 1.
        line: usize,
        /// Characters from the start of the line, counted from 1.
        column: usize,
    },
    /// An offset into a binary file.
    Byte(usize),
    /// An entry that the file describes, such as `frame 3 ("walk_3")`.
    Entry(String),
}

impl Place {
    /// The position of a byte offset in `text`. This reads all that comes before it.
    pub(crate) fn in_text(text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let line_start = before.rfind('\n').map_or(0, |end| end + 1);
        Self::Text {
            line: before.matches('\n').count() + 1,
            column: before[line_start..].chars().count() + 1,
        }
    }

    pub(crate) fn entry(kind: &str, index: usize, name: &str) -> Self {
        Self::Entry(match name {
            "" => format!("{kind} {index}"),
            name => format!("{kind} {index} ({})", quoted(name)),
        })
    }
}

impl LoadError {
    pub(crate) fn new(kind: LoadErrorKind, message: impl fmt::Display) -> Self {
        Self(Box::new(Details { kind, file: None, place: None, message: message.to_string() }))
    }

    pub(crate) fn malformed(message: impl fmt::Display) -> Self {
        Self::new(LoadErrorKind::Malformed, message)
    }

    pub(crate) fn unsupported(message: impl fmt::Display) -> Self {
        Self::new(LoadErrorKind::Unsupported, message)
    }

    pub(crate) fn over_limit(what: impl fmt::Display, limit: impl fmt::Display) -> Self {
        Self::new(LoadErrorKind::Limit, format_args!("{what} is over the limit of {limit}"))
    }

    pub(crate) fn too_many_pixels() -> Self {
        Self::over_limit("the size of the decoded pixels", "1 GiB")
    }

    /// Sets the place, unless a closer one is known or the fault lies in another file.
    pub(crate) fn at(mut self, place: Place) -> Self {
        if self.0.file.is_none() {
            self.0.place.get_or_insert(place);
        }
        self
    }

    /// Sets the file, unless the fault lies in another.
    pub(crate) fn in_file(mut self, file: &Path) -> Self {
        self.0.file.get_or_insert_with(|| file.to_owned());
        self
    }

    /// The class of fault.
    pub fn kind(&self) -> LoadErrorKind {
        self.0.kind
    }

    /// The file at fault, which may be one that the requested file refers to.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// Where in that file, if the fault has one place.
    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    /// The cause, without the file and place.
    pub fn message(&self) -> &str {
        &self.0.message
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_location(f, self.file(), self.place())?;
        f.write_str(self.message())
    }
}

fn write_location(
    f: &mut fmt::Formatter<'_>,
    file: Option<&Path>,
    place: Option<&Place>,
) -> fmt::Result {
    if let Some(file) = file {
        let gap = if matches!(place, Some(Place::Text { .. })) { "" } else { " " };
        write!(f, "{}:{gap}", file.display())?;
    }
    match place {
        Some(Place::Text { line, column }) => write!(f, "{line}:{column}: "),
        Some(Place::Byte(offset)) => write!(f, "byte {offset}: "),
        Some(Place::Entry(entry)) => write!(f, "{entry}: "),
        None => Ok(()),
    }
}

impl std::error::Error for LoadError {}

/// Something that was worked round. The load succeeded, but the result may not be what was meant.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// The file concerned.
    pub file: PathBuf,
    /// Where in that file, if it is about one value.
    pub place: Option<Place>,
    /// What was found, and what was done about it.
    pub message: String,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_location(f, Some(&self.file), self.place.as_ref())?;
        f.write_str(&self.message)
    }
}

/// Quotes a file's own text for a message: control characters escaped, and cut short if long.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 200;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}
