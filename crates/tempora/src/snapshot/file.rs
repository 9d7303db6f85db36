//! The container of a saved game: a signature, a version, a run of CBOR items, and a CRC.
//!
//! CBOR names its fields, so a component can gain one with a default and old saves still open.
//! Unlike JSON, it also holds every float exactly. The names repeat for every entity, so from
//! version 2 on the items are deflated.

use std::borrow::Cow;

use miniz_oxide::inflate::TINFLStatus;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempora_core::internal::saving::Fault;

use super::error::SaveError;

const SIGNATURE: [u8; 8] = *b"Tempora\0";

/// Raise this whenever a program that reads the last version would misread what is written.
const VERSION: u32 = 2;

/// The most bytes that the items may take once inflated: a few million entities' worth.
const MOST_BYTES: usize = i32::MAX as usize;

/// The fastest, which is enough to be rid of the names.
const DEFLATE_LEVEL: u8 = 1;

/// The items that have been written.
#[derive(Default)]
pub(super) struct Writer(Vec<u8>);

impl Writer {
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

    /// Adds one item, and returns a reader of it.
    pub(super) fn write_to_check(
        &mut self,
        what: &'static str,
        item: &(impl Serialize + ?Sized),
    ) -> Result<Reader<'_>, SaveError> {
        let start = self.0.len();
        self.write(what, item).map(|()| Reader(&self.0[start..]))
    }

    /// The file that has these items, after those of `head`.
    pub(super) fn finish(self, head: Self) -> Result<Vec<u8>, SaveError> {
        let Self(mut items) = self;
        items.splice(..0, head.0);
        if items.len() > MOST_BYTES {
            return Err(SaveError::TooLarge);
        }
        let packed = miniz_oxide::deflate::compress_to_vec(&items, DEFLATE_LEVEL);
        let mut bytes = [SIGNATURE.as_slice(), &VERSION.to_le_bytes(), &packed].concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Ok(bytes)
    }
}

/// What a file holds.
pub(super) struct Contents<'a> {
    pub(super) version: u32,
    items: Cow<'a, [u8]>,
}

impl<'a> Contents<'a> {
    pub(super) fn of(bytes: &'a [u8]) -> Result<Self, SaveError> {
        let rest = bytes.strip_prefix(&SIGNATURE).ok_or(SaveError::NotASave)?;
        let (version, rest) = rest.split_first_chunk().ok_or(SaveError::Damaged)?;
        // A later version may guard its contents in some other way.
        let version = u32::from_le_bytes(*version);
        if version > VERSION {
            return Err(SaveError::Newer { version, supported: VERSION });
        }
        let (body, crc) = rest.split_last_chunk().ok_or(SaveError::Damaged)?;
        if version == 0 || crc32fast::hash(&bytes[..bytes.len() - crc.len()]).to_le_bytes() != *crc
        {
            return Err(SaveError::Damaged);
        }
        let items = if version == 1 { body.into() } else { inflate(body)?.into() };
        Ok(Self { version, items })
    }

    pub(super) fn reader(&self) -> Reader<'_> {
        Reader(&self.items)
    }
}

fn inflate(packed: &[u8]) -> Result<Vec<u8>, SaveError> {
    let items = miniz_oxide::inflate::decompress_to_vec_with_limit(packed, MOST_BYTES);
    items.map_err(|error| match error.status {
        TINFLStatus::HasMoreOutput => SaveError::TooLarge,
        _ => Fault::invalid("it cannot be inflated").into(),
    })
}

/// The items that are still to be read.
#[derive(Clone)]
pub(super) struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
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
