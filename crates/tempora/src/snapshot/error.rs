//! Why a game could not be saved or loaded.

use tempora_core::internal::saving::Fault;
use tempora_core::{Name, UnknownName};

/// Why a game could not be saved or loaded. Nothing has changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// The bytes do not begin as a saved game does.
    #[error("this is not a game saved by Tempora")]
    NotASave,
    /// A later version of Tempora wrote it.
    #[error("the saved game has format {version}, and this program reads up to {supported}")]
    #[non_exhaustive]
    Newer {
        /// The version of its format.
        version: u32,
        /// The highest that this program reads.
        supported: u32,
    },
    /// It has been cut short or altered.
    #[error("the saved game is damaged: its bytes do not match their CRC")]
    Damaged,
    /// It is intact, but holds something that no running program could. The text says what and where.
    #[error("the saved game is not valid: {0}")]
    Invalid(String),
    /// Its items take over 2 GiB before they are compressed.
    #[error("the saved game is over the limit of 2 GiB before compression")]
    TooLarge,
    /// It needs a clip, marker, machine, state, parameter, sheet, frame, texture, field, ease or
    /// component that has not been added or registered.
    #[error("the saved game needs something that is missing: {}{}", .0, cure(.0))]
    Missing(UnknownName),
    /// It is of version 1, and holds a frame of a sheet that was not showing. That version does not
    /// say which, and the frames of this sheet have other ids than they had.
    #[error("the frames of sheet {0:?} are not numbered as they were when the game was saved")]
    SheetMoved(Name),
    /// A component's own `Serialize` failed.
    #[error("{what} could not be written: {cause}")]
    #[non_exhaustive]
    Unwritable {
        /// The name that the component is registered under.
        what: &'static str,
        /// What it reported.
        cause: String,
    },
}

/// What to do about a missing thing that no file brings.
fn cure(missing: &UnknownName) -> &'static str {
    match missing.kind() {
        "field" => {
            " (give the field to `registry_mut().add_field`; or give its component to \
             `register_component`, and write that type in `field!` as a plain path)"
        }
        "ease" => " (give its function to `registry_mut().add_ease`)",
        "component" => " (give its type to `register_component`, under that name)",
        _ => "",
    }
}

#[doc(hidden)]
impl From<Fault> for SaveError {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Missing(name) => Self::Missing(name),
            Fault::Invalid(cause) => Self::Invalid(cause),
            Fault::SheetMoved(sheet) => Self::SheetMoved(sheet),
        }
    }
}
