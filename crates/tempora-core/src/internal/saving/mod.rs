//! What Tempora's crates share in order to describe their state.
//!
//! A *saved* type describes some state with no trace of how it is stored. It serves twice: written
//! out it is a saved game, and hashed it is a checksum.

mod checksum;
pub mod ids;

use std::collections::BTreeMap;
use std::fmt::Display;

pub use checksum::checksum;
use serde::{Deserialize, Serialize, Serializer};

use crate::{Name, UnknownName};

/// Why a description cannot become state again.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// It names something that this program does not have.
    #[error(transparent)]
    Missing(#[from] UnknownName),
    /// No running program could have been in that state.
    #[error("{0}")]
    Invalid(String),
    /// It holds a frame by a number alone, and this sheet shows that the numbering has changed.
    #[error("the frames of sheet {0:?} have moved")]
    SheetMoved(Name),
}

impl Fault {
    /// The fault that `cause` words.
    pub fn invalid(cause: impl Display) -> Self {
        Self::Invalid(cause.to_string())
    }

    /// Says where the fault is, ahead of any place that it has already.
    #[must_use]
    pub fn within(self, place: impl Display) -> Self {
        match self {
            Self::Invalid(cause) => Self::Invalid(format!("{place}: {cause}")),
            other => other,
        }
    }
}

/// Passes if `holds`.
///
/// # Errors
/// Otherwise, with `complaint`.
pub fn require(holds: bool, complaint: &str) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(Fault::invalid(complaint)) }
}

/// Passes a count that can go on rising for good.
///
/// # Errors
/// If it is anywhere near overflowing.
pub fn counter(count: u64) -> Result<u64, Fault> {
    require(count < 1 << 62, "a counter is out of range").map(|()| count)
}

/// A value that is saved like any other, and that a `checksum` passes over.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename = "TemporaIncidental")]
pub struct Incidental<T>(pub T);

/// For `#[serde(default, serialize_with)]` on a field that a description has gained, so that the
/// checksums of games that do not use it stay as they were. Skipping the field would change them.
///
/// # Errors
/// If `value` cannot be serialised.
pub fn incidental_if_default<T, S>(value: &T, to: S) -> Result<S::Ok, S::Error>
where
    T: Default + PartialEq + Serialize,
    S: Serializer,
{
    if *value == T::default() { Incidental(value).serialize(to) } else { value.serialize(to) }
}

/// The name by which the checksum knows an [`Incidental`].
const INCIDENTAL: &str = "TemporaIncidental";

/// Descriptions of shared things, each listed once.
///
/// Things that are alike have one entry whether or not they share an allocation, which a loaded
/// game's would not.
#[derive(Debug)]
pub struct Table<T> {
    entries: Vec<T>,
    by_address: BTreeMap<usize, u32>,
    by_checksum: BTreeMap<u64, u32>,
}

impl<T: Serialize> Table<T> {
    /// The index of `shared`, which is described only the first time. It must outlive the table.
    pub fn index_of<S>(&mut self, shared: &S, describe: impl FnOnce() -> T) -> u32 {
        *self.by_address.entry(std::ptr::from_ref(shared).addr()).or_insert_with(|| {
            let entry = describe();
            *self.by_checksum.entry(checksum(&entry)).or_insert_with(|| {
                self.entries.push(entry);
                self.entries.len() as u32 - 1
            })
        })
    }

    /// The entries, in order of index.
    pub fn into_entries(self) -> Vec<T> {
        self.entries
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), by_address: BTreeMap::new(), by_checksum: BTreeMap::new() }
    }
}

/// The entry of a loaded [`Table`] at `index`.
///
/// # Errors
/// If there is none. `kind` words that.
pub fn entry<'a, T>(entries: &'a [T], index: u32, kind: &str) -> Result<&'a T, Fault> {
    entries.get(index as usize).ok_or_else(|| Fault::Invalid(format!("there is no {kind} {index}")))
}
