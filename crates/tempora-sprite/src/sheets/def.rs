//! Sheets as people and importers describe them.

use std::sync::Arc;

use glam::{UVec2, Vec2};
use tempora_core::Name;
use tempora_core::internal::ColdSort;

use super::{Frame, SheetError, Sheets, SliceDef, TextureId};
use crate::labels::Font;
use crate::{FontDef, PixelRect};

/// Equal cells, numbered along the rows from the top left. Only whole cells count.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Grid {
    /// The size of a cell, in texels.
    pub cell: UVec2,
    /// The texels to the left of the first column and above the first row. 0 by default.
    pub margin: UVec2,
    /// The texels between columns and between rows. 0 by default.
    pub spacing: UVec2,
    /// The pivot of every cell, from 0 to 1. The centre by default.
    pub pivot: Vec2,
}

impl Grid {
    /// Cells of this size that touch each other and the edges of the page.
    pub const fn new(cell_width: u32, cell_height: u32) -> Self {
        let cell = UVec2::new(cell_width, cell_height);
        Self { cell, margin: UVec2::ZERO, spacing: UVec2::ZERO, pivot: Vec2::splat(0.5) }
    }

    /// Sets the margin on both axes.
    #[must_use]
    pub const fn with_margin(self, margin: u32) -> Self {
        Self { margin: UVec2::splat(margin), ..self }
    }

    /// Sets the spacing on both axes.
    #[must_use]
    pub const fn with_spacing(self, spacing: u32) -> Self {
        Self { spacing: UVec2::splat(spacing), ..self }
    }

    /// Sets the pivot.
    #[must_use]
    pub const fn with_pivot(self, pivot: Vec2) -> Self {
        Self { pivot, ..self }
    }

    /// How many columns and rows fit on a page of this size. None do if the cell is empty.
    pub fn count(&self, page_size: UVec2) -> UVec2 {
        let fit = |axis: usize| {
            let cell = self.cell[axis];
            let spare = page_size[axis].checked_sub(self.margin[axis].saturating_add(cell));
            spare
                .filter(|_| cell > 0)
                .map_or(0, |spare| spare / cell.saturating_add(self.spacing[axis]) + 1)
        };
        UVec2::new(fit(0), fit(1))
    }

    /// The texels of one cell on a page of this size, or `None` if it is outside the page.
    pub fn cell_rect(&self, page_size: UVec2, column: u32, row: u32) -> Option<PixelRect> {
        let cell = UVec2::new(column, row);
        cell.cmplt(self.count(page_size)).all().then(|| {
            let corner = self.margin + cell * self.cell + cell * self.spacing;
            PixelRect::new(corner.x, corner.y, self.cell.x, self.cell.y)
        })
    }
}

/// The description of a sheet, which [`Sheets::add_sheet`] checks.
#[derive(Clone, Debug, PartialEq)]
pub struct SheetDef {
    name: Name,
    layout: Layout,
    slices: Vec<SliceDef>,
    font: Option<FontDef>,
}

#[derive(Clone, Debug, PartialEq)]
enum Layout {
    Frames(Vec<Frame>),
    Grid { pages: Vec<TextureId>, grid: Grid },
}

/// A [`SheetDef`] that has been checked, with its grid cut into frames.
pub(super) struct CheckedSheet {
    pub(super) name: Name,
    pub(super) frames: Vec<Frame>,
    /// The index of each row's first cell, if the sheet is a grid.
    pub(super) rows: Vec<usize>,
    /// In order of [`SliceDef::key`].
    pub(super) slices: Arc<[SliceDef]>,
    pub(super) font: Option<Arc<Font>>,
}

impl SheetDef {
    /// A sheet of rectangles, on any number of pages. Frames may share texels and names.
    pub fn frames(name: impl Into<Name>, frames: impl IntoIterator<Item = Frame>) -> Self {
        Self::new(name.into(), Layout::Frames(frames.into_iter().collect()))
    }

    /// A sheet of the cells of `grid`. The rows of each page follow those of the page before.
    pub fn grid(
        name: impl Into<Name>,
        pages: impl IntoIterator<Item = TextureId>,
        grid: Grid,
    ) -> Self {
        Self::new(name.into(), Layout::Grid { pages: pages.into_iter().collect(), grid })
    }

    /// Adds named areas, for [`world_slice`](crate::world_slice) and [`Socket`](crate::Socket).
    #[must_use]
    pub fn with_slices(mut self, slices: impl IntoIterator<Item = SliceDef>) -> Self {
        self.slices.extend(slices);
        self
    }

    /// Makes the frames the glyphs of a font, for [`Label`](crate::Label)s.
    #[must_use]
    pub fn with_font(self, font: FontDef) -> Self {
        Self { font: Some(font), ..self }
    }

    fn new(name: Name, layout: Layout) -> Self {
        Self { name, layout, slices: Vec::new(), font: None }
    }

    pub(super) fn check(self, sheets: &Sheets) -> Result<CheckedSheet, SheetError> {
        let Self { name, layout, mut slices, font } = self;
        let (frames, rows) = match layout {
            Layout::Frames(frames) => (frames, Vec::new()),
            Layout::Grid { pages, grid } => cut_grid(&name, &pages, &grid, sheets)?,
        };
        check_count(&name, frames.len())?;
        for (index, frame) in frames.iter().enumerate() {
            check_frame(&name, index, frame, sheets)?;
        }
        if let Some(slice) = slices.iter().find(|slice| !slice.is_finite()) {
            return Err(SheetError::InvalidSlice { sheet: name, slice: slice.name.clone() });
        }
        slices.cold_sort_by(|a, b| a.key().cmp(&b.key()));
        let font = font.map(|def| Font::new(def, &frames).map(Arc::new)).transpose();
        let font =
            font.map_err(|reason| SheetError::InvalidFont { sheet: name.clone(), reason })?;
        Ok(CheckedSheet { name, frames, rows, slices: slices.into(), font })
    }
}

/// Returns the cells, and the index of each row's first.
fn cut_grid(
    name: &Name,
    pages: &[TextureId],
    grid: &Grid,
    sheets: &Sheets,
) -> Result<(Vec<Frame>, Vec<usize>), SheetError> {
    let (mut frames, mut rows) = (Vec::new(), Vec::new());
    for &page in pages {
        let page_size = sheets.texture_size(page)?;
        let count = grid.count(page_size);
        if count.min_element() == 0 {
            return Err(SheetError::NoCells { sheet: name.clone(), cell: grid.cell, page_size });
        }
        check_count(name, frames.len() + count.element_product() as usize)?;
        for row in 0..count.y {
            rows.push(frames.len());
            let cells = (0..count.x).filter_map(|column| grid.cell_rect(page_size, column, row));
            frames.extend(cells.map(|rect| Frame::new(page, rect).with_pivot(grid.pivot)));
        }
    }
    Ok((frames, rows))
}

fn check_count(sheet: &Name, frames: usize) -> Result<(), SheetError> {
    if frames > Sheets::MAX_FRAMES_PER_SHEET {
        return Err(SheetError::TooManyFrames { sheet: sheet.clone(), frames });
    }
    Ok(())
}

fn check_frame(
    sheet: &Name,
    index: usize,
    frame: &Frame,
    sheets: &Sheets,
) -> Result<(), SheetError> {
    let page_size = sheets.texture_size(frame.texture)?;
    let invalid =
        |reason| Err(SheetError::InvalidFrame { sheet: sheet.clone(), frame: index, reason });
    let rect = frame.rect;
    if !rect.is_empty() && !rect.fits_in(page_size) {
        Err(SheetError::OutsidePage { sheet: sheet.clone(), frame: index, rect, page_size })
    } else if !frame.pivot.is_finite() {
        invalid("its pivot is not a finite number")
    } else if !(frame.density.is_normal() && frame.density > 0.0) {
        invalid("its density is not a finite number above 0")
    } else if frame.source_size.min_element() == 0 && !rect.is_empty() {
        invalid("it has texels, but its source size is 0")
    } else {
        Ok(())
    }
}
