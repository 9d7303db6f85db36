//! Cuts an image into cells: the rows that say how, and the grid over the picture.

use egui::{Align2, Color32, Painter, Rect, Stroke, StrokeKind, Ui, vec2};
use glam::UVec2;
use tempora::Grid;
use tempora::assets::document::GridDoc;

use super::widgets::form::{self, COUNT};
use super::widgets::{Font, theme};
use crate::model::default_with;

/// No more cells are outlined.
const MOST_CELLS: usize = 4096;

/// `image` is the size of what is cut.
pub(super) fn rows(ui: &mut Ui, grid: &mut Option<GridDoc>, image: UVec2) {
    let mut is_cut = grid.is_some();
    if ui.checkbox(&mut is_cut, "Cut into cells").changed() {
        // Strips of squares are the commonest kind.
        let cell = UVec2::splat(image.min_element());
        *grid = is_cut.then(|| default_with(|grid: &mut GridDoc| grid.cell = cell));
    }
    let Some(grid) = grid else { return };
    let (before, counted) = (grid.clone(), count(grid, image));
    let mut wanted = counted;
    form::value(ui, "Columns", &mut wanted.x, COUNT);
    form::value(ui, "Rows", &mut wanted.y, COUNT);
    form::value(ui, "Cell", &mut grid.cell, COUNT);
    form::value(ui, "Margin", &mut grid.margin, COUNT.at_least(0.0));
    form::value(ui, "Spacing", &mut grid.spacing, COUNT.at_least(0.0));
    if (&*grid, wanted) != (&before, counted) {
        // At least one cell must fit.
        grid.margin = grid.margin.min(image.saturating_sub(UVec2::ONE));
        let room = image - grid.margin;
        let shared = (room.saturating_add(grid.spacing) / wanted.max(UVec2::ONE))
            .saturating_sub(grid.spacing);
        grid.cell =
            UVec2::select(wanted.cmpne(counted), shared, grid.cell).min(room).max(UVec2::ONE);
    }
}

/// The cells' places, along the rows, when an image of this size is shown in `area`.
pub(super) fn cells(doc: &GridDoc, image: UVec2, area: Rect) -> impl Iterator<Item = Rect> {
    let (count, grid, zoom) = (count(doc, image), grid(doc), area.width() / image.x as f32);
    let places = (0..count.y).flat_map(move |row| (0..count.x).map(move |column| (column, row)));
    places.take(MOST_CELLS).filter_map(move |(column, row)| {
        let cell = grid.cell_rect(image, column, row)?;
        let corner = area.min + vec2(cell.x as f32, cell.y as f32) * zoom;
        Some(Rect::from_min_size(corner, vec2(cell.width as f32, cell.height as f32) * zoom))
    })
}

/// Outlines a cell, and writes its index in it if there is room.
pub(super) fn paint_cell(painter: &Painter, cell: Rect, index: usize, is_selected: bool) {
    if is_selected {
        painter.rect_filled(cell, 0.0, theme::SELECTED.gamma_multiply(0.35));
    }
    let color = if is_selected { Color32::WHITE } else { theme::LIVE.gamma_multiply(0.8) };
    painter.rect_stroke(cell, 0.0, Stroke::new(1.0, color), StrokeKind::Middle);
    if cell.size().min_elem() >= 30.0 {
        Font::NOTE.colored(theme::LIVE).write(
            painter,
            cell.shrink(3.0),
            Align2::LEFT_TOP,
            &index.to_string(),
        );
    }
}

fn count(doc: &GridDoc, image: UVec2) -> UVec2 {
    grid(doc).count(image)
}

fn grid(doc: &GridDoc) -> Grid {
    let mut grid = Grid::new(doc.cell.x, doc.cell.y);
    grid.margin = doc.margin;
    grid.spacing = doc.spacing;
    grid
}
