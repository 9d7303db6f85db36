//! The container of a saved game: a signature, a version, a run of CBOR items, and a CRC.
//!
//! CBOR names its fields, so a component can gain one with a default and old saves still open.
//! Unlike JSON, it also holds every float exactly.

use serde::Serialize;
use serde::de::DeserializeOwned;
use tempora_core::internal::saving::Fault;

use super::error::SaveError;

const SIGNATURE: [u8; 8] = *b"Tempora\0";

/// Raise this whenever a program that reads the last version would misread what is written.
pub(super) const VERSION: u32 = 1;

pub(super) struct Writer(Vec<u8>);

impl Writer {
    pub(super) fn new() -> Self {
        Self([SIGNATURE.as_slice(), &VERSION.to_le_bytes()].concat())
    }

    /// Adds one item. `what` names it in an error.
    pub(super) fn write(
        &mut self,
        what: &'static str,
        item: &(impl Serialize + ?Sized),
    ) -> Result<(), SaveError> {
        ciborium::into_writer(item, &mut self.0).map_err(|error| {
            let cause = match error {
                ciborium::ser::Error::Io(cause) => cause.to_string(),
                ciborium::ser::Error::Value(cause) => cause,
            };
            SaveError::Unwritable { what, cause }
        })
    }

    pub(super) fn finish(self) -> Vec<u8> {
        let Self(mut bytes) = self;
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }
}

/// The items that are still to be read.
pub(super) struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    pub(super) fn open(bytes: &'a [u8]) -> Result<Self, SaveError> {
        let rest = bytes.strip_prefix(&SIGNATURE).ok_or(SaveError::NotASave)?;
        let (version, rest) = rest.split_first_chunk().ok_or(SaveError::Damaged)?;
        // A later version may guard its contents in some other way.
        let version = u32::from_le_bytes(*version);
        if version > VERSION {
            return Err(SaveError::Newer { version, supported: VERSION });
        }
        let (items, crc) = rest.split_last_chunk().ok_or(SaveError::Damaged)?;
        let is_intact = crc32fast::hash(&bytes[..bytes.len() - crc.len()]).to_le_bytes() == *crc;
        if is_intact && version > 0 { Ok(Self(items)) } else { Err(SaveError::Damaged) }
    }

    pub(super) fn read<T: DeserializeOwned>(&mut self) -> Result<T, Fault> {
        use ciborium::de::Error;
        ciborium::from_reader(&mut self.0).map_err(|error| match error {
            Error::Io(_) => Fault::invalid("it ends too soon"),
            Error::Syntax(_) => Fault::invalid("it is not CBOR"),
            Error::Semantic(_, cause) => Fault::Invalid(cause),
            Error::RecursionLimitExceeded => Fault::invalid("it is nested too deeply"),
        })
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.0.is_empty()
    }
}
