//! What can be wrong with a texture or a sheet.

use glam::UVec2;
use tempora_core::Name;

use super::{SheetId, Sheets, TextureId};
use crate::PixelRect;

/// Why [`Sheets`] refused a change. Nothing has been changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SheetError {
    /// The texture's id came from other [`Sheets`].
    #[error("texture {} is not in these sheets", .0.index())]
    UnknownTexture(TextureId),
    /// The sheet's id came from other [`Sheets`].
    #[error("sheet {} is not in these sheets", .0.index())]
    UnknownSheet(SheetId),
    /// Every [`TextureId`] or [`FrameId`](tempora_core::FrameId) is in use.
    #[error("there is no room for more {what}: the limit is {limit}")]
    #[non_exhaustive]
    Full {
        /// "textures" or "frames".
        what: &'static str,
        /// How many there can be.
        limit: usize,
    },
    /// The sheet has over [`Sheets::MAX_FRAMES_PER_SHEET`] frames.
    #[error(
        "sheet `{sheet}` has {frames} frames, but the limit is {}",
        Sheets::MAX_FRAMES_PER_SHEET
    )]
    #[non_exhaustive]
    TooManyFrames {
        /// The sheet's name.
        sheet: Name,
        /// How many it has, at least.
        frames: usize,
    },
    /// A grid's cell is empty, or does not fit on one of its pages.
    #[error(
        "sheet `{sheet}`: no cell of {} × {} fits on a page of {} × {}",
        cell.x, cell.y, page_size.x, page_size.y
    )]
    #[non_exhaustive]
    NoCells {
        /// The sheet's name.
        sheet: Name,
        /// The size of a cell.
        cell: UVec2,
        /// The size of the page.
        page_size: UVec2,
    },
    /// A frame reaches outside its page.
    #[error("sheet `{sheet}`, frame {frame}: {rect} is outside its page of {} × {}", page_size.x, page_size.y)]
    #[non_exhaustive]
    OutsidePage {
        /// The sheet's name.
        sheet: Name,
        /// The frame's index in the sheet.
        frame: usize,
        /// The frame's texels.
        rect: PixelRect,
        /// The size of the page.
        page_size: UVec2,
    },
    /// A frame has a pivot, density or source size that cannot be drawn.
    #[error("sheet `{sheet}`, frame {frame}: {reason}")]
    #[non_exhaustive]
    InvalidFrame {
        /// The sheet's name.
        sheet: Name,
        /// The frame's index in the sheet.
        frame: usize,
        /// What is wrong with it.
        reason: &'static str,
    },
    /// A slice's bounds, centre or pivot are NaN or infinite.
    #[error("sheet `{sheet}`, slice `{slice}`: its bounds, centre or pivot are not finite")]
    #[non_exhaustive]
    InvalidSlice {
        /// The sheet's name.
        sheet: Name,
        /// The slice's name.
        slice: Name,
    },
    /// A sheet's [font](crate::FontDef) cannot be used.
    #[error("font `{sheet}`: {reason}")]
    #[non_exhaustive]
    InvalidFont {
        /// The sheet's name.
        sheet: Name,
        /// What is wrong with it.
        reason: &'static str,
    },
}
