//! Reads little-endian fields, and says where the data ran out.

use tempora_core::Name;

use crate::error::{LoadError, Result};
use crate::{Place, text};

#[derive(Clone, Copy)]
pub(super) struct Bytes<'a> {
    rest: &'a [u8],
    /// Where `rest` starts in the file.
    offset: usize,
}

impl<'a> Bytes<'a> {
    pub(super) fn new(file: &'a [u8]) -> Self {
        Self { rest: file, offset: 0 }
    }

    pub(super) fn place(&self) -> Place {
        Place::Byte(self.offset)
    }

    pub(super) fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// Splits off the next `length` bytes.
    pub(super) fn take(&mut self, length: usize) -> Result<Self> {
        let (taken, rest) = self.rest.split_at_checked(length).ok_or_else(|| self.cut_short())?;
        let taken = Self { rest: taken, offset: self.offset };
        *self = Self { rest, offset: self.offset + length };
        Ok(taken)
    }

    /// Splits off a block that starts with its own length, and returns what follows the length.
    pub(super) fn block(&mut self) -> Result<Self> {
        let start = self.place();
        let length = (self.u32()? as usize).checked_sub(4);
        self.take(length.ok_or_else(|| LoadError::malformed("a block has no length").at(start))?)
    }

    pub(super) fn skip(&mut self, length: usize) -> Result<()> {
        self.take(length).map(drop)
    }

    pub(super) fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let array = *self.rest.first_chunk().ok_or_else(|| self.cut_short())?;
        self.skip(N)?;
        Ok(array)
    }

    pub(super) fn u8(&mut self) -> Result<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub(super) fn u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub(super) fn i16(&mut self) -> Result<i16> {
        self.array().map(i16::from_le_bytes)
    }

    pub(super) fn u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub(super) fn i32(&mut self) -> Result<i32> {
        self.array().map(i32::from_le_bytes)
    }

    pub(super) fn string(&mut self) -> Result<Name> {
        let length = self.u16()?;
        Ok(text::name(&String::from_utf8_lossy(self.take(length.into())?.rest)))
    }

    fn cut_short(&self) -> LoadError {
        LoadError::malformed("the data is cut short").at(self.place())
    }
}
