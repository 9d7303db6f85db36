//! Handles that outlive the storage that issued them.
//!
//! A handle is a serial number and a hint of where to look. Loading lays everything out afresh, so
//! it leaves a [`Directory`] for the handles whose hints have gone wrong.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use tempora_core::internal::saving::Incidental;

use crate::event::{TimelineId, TweenId};

/// A page and a slot.
type Place = (u32, u32);

/// Where the last load put each tween and timeline, in order of serial.
#[derive(Clone, Debug, Default)]
pub(crate) struct Directory(Arc<[(u64, Place)]>);

impl Directory {
    /// `None` if two places have one serial.
    pub(crate) fn new(mut places: Vec<(u64, Place)>) -> Option<Self> {
        places.sort_unstable();
        places.is_sorted_by(|a, b| a.0 < b.0).then(|| Self(places.into()))
    }

    fn find(&self, serial: u64) -> Option<Place> {
        self.0.binary_search_by_key(&serial, |entry| entry.0).ok().map(|index| self.0[index].1)
    }
}

macro_rules! portable_handles {
    ($($handle:ident),*) => {$(
        impl $handle {
            /// The handle with this serial, and a hint that leads nowhere.
            pub(crate) const fn unplaced(serial: u64) -> Self {
                Self { serial, page: u32::MAX, slot: 0 }
            }

            /// This handle with the hint that `directory` has for it, if any.
            pub(crate) fn redirected(self, directory: &Directory) -> Self {
                directory.find(self.serial).map_or(self, |(page, slot)| Self { page, slot, ..self })
            }
        }

        /// A handle that is saved along with its animations works again once they are loaded.
        impl Serialize for $handle {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                (self.serial, Incidental((self.page, self.slot))).serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for $handle {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let (serial, Incidental((page, slot))) = Deserialize::deserialize(deserializer)?;
                Ok(Self { serial, page, slot })
            }
        }
    )*};
}

portable_handles!(TweenId, TimelineId);
