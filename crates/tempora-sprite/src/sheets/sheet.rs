//! A checked sheet, and finding its frames.

use std::ops::Range;
use std::sync::Arc;

use tempora_core::internal::NameIndex;
use tempora_core::{FrameId, Name, UnknownName};

use super::SliceDef;
use super::def::CheckedSheet;
use crate::FontId;
use crate::labels::Font;

/// The handle of a [`Sheet`] in its [`Sheets`](crate::Sheets).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SheetId(pub(super) usize);

impl SheetId {
    /// The sheet's place in the order added.
    pub const fn index(self) -> usize {
        self.0
    }
}

/// Frames that belong together. Their ids are consecutive.
#[derive(Clone, Debug)]
pub struct Sheet {
    name: Name,
    len: usize,
    /// The index of each row's first cell, if the sheet is a grid.
    rows: Vec<usize>,
    by_name: NameIndex,
    slices: Arc<[SliceDef]>,
    pub(super) font: Option<Arc<Font>>,
    /// Every range of ids that the sheet has been given, the current one last. A sheet that
    /// outgrows its range moves to a new one, and the old ids go on showing the same places in it.
    pub(super) id_ranges: Vec<Range<usize>>,
}

impl Sheet {
    pub(super) fn new(checked: &CheckedSheet, id_ranges: Vec<Range<usize>>) -> Self {
        let named = checked.frames.iter().enumerate();
        let by_name = named.filter_map(|(index, it)| Some((index, it.name.as_ref()?))).collect();
        Self {
            name: checked.name.clone(),
            len: checked.frames.len(),
            rows: checked.rows.clone(),
            slices: checked.slices.clone(),
            font: checked.font.clone(),
            by_name,
            id_ranges,
        }
    }

    /// The name that it was described with.
    pub fn name(&self) -> &Name {
        &self.name
    }

    /// The number of frames.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it has no frames.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Every frame, in order.
    pub fn frames(
        &self,
    ) -> impl ExactSizeIterator<Item = FrameId> + DoubleEndedIterator + Clone + use<> {
        let first = self.id_ranges.last().map_or(0, |ids| ids.start);
        (first..first + self.len).map(|index| FrameId(index as u32))
    }

    /// The frame at `index`, or `None` past the end.
    pub fn frame(&self, index: usize) -> Option<FrameId> {
        let first = self.id_ranges.last()?.start;
        (index < self.len).then(|| FrameId((first + index) as u32))
    }

    /// The frame in this column and row. `None` outside the grid, or if the sheet is no grid.
    pub fn cell(&self, column: usize, row: usize) -> Option<FrameId> {
        let start = *self.rows.get(row)?;
        let end = self.rows.get(row + 1).map_or(self.len, |&next| next);
        self.frame((start..end).nth(column)?)
    }

    /// Its font, if its frames are [glyphs](crate::SheetDef::with_font). The id outlasts a replacement.
    pub fn font(&self) -> Option<FontId> {
        let first = self.id_ranges.iter().find(|ids| !ids.is_empty())?.start;
        self.font.as_ref().map(|_| FontId(FrameId(first as u32)))
    }

    /// Its named areas, in order of name and then of first frame.
    pub fn slices(&self) -> &[SliceDef] {
        &self.slices
    }

    /// The area `name` of one of its frames. Of several, the one that begins last counts.
    pub(super) fn slice(&self, frame: FrameId, name: &str) -> Option<&SliceDef> {
        let id = frame.0 as usize;
        let index = id - self.id_ranges.iter().find(|ids| ids.contains(&id))?.start;
        let begun = &self.slices[..self.slices.partition_point(|it| it.key() <= (name, index))];
        begun.iter().rev().take_while(|it| it.name == name).find(|it| it.frames.contains(&index))
    }

    /// The first frame with this name.
    ///
    /// # Errors
    /// If there is none. The error suggests the nearest name.
    pub fn named(&self, name: &str) -> Result<FrameId, UnknownName> {
        let index = self.by_name.find("frame", name)?;
        Ok(self.frame(index).expect("only its own frames have names"))
    }
}
