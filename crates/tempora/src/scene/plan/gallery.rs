//! A scene that shows a set of clips side by side.

use std::collections::HashSet;

use glam::{UVec2, Vec2, uvec2, vec2};
use tempora_assets::document::{ColorDoc, Document, EntityDoc, Scale};
use tempora_core::internal::ColdSort;
use tempora_core::{Color, Name};
use tempora_sprite::{Rect, Sheets};
use tempora_state::{ClipFrame, Looping};

use super::assets::SceneAssets;
use crate::scene::host::StagedAssets;

const MOST_CELLS: usize = 1024;
const CELL_SIZE: UVec2 = uvec2(132, 132);
/// The side of the square that a picture fits in.
const PICTURE: f32 = 100.0;
const PICTURE_CENTER: Vec2 = vec2(66.0, 58.0);
const LABEL_CENTER: Vec2 = vec2(66.0, 120.0);
const LONGEST_LABEL: usize = 21;
const LARGEST_SCALE: f32 = 6.0;

struct Cell {
    /// What a document would call the clip or frame.
    reference: Name,
    label: String,
    is_clip: bool,
    /// Of all its frames, around their pivots.
    bounds: Rect,
}

pub(super) fn of(assets: &SceneAssets, staged: &StagedAssets) -> Document {
    let cells = cells(assets, staged);
    let columns =
        ((cells.len() as f32 * 1.5).sqrt().ceil() as u32).clamp(1, cells.len().max(1) as u32);
    let rows = (cells.len() as u32).div_ceil(columns).max(1);

    let mut gallery = Document::default();
    gallery.view.size = CELL_SIZE * uvec2(columns, rows);
    gallery.view.background = ColorDoc(Color::hex(0x2b2f3a));
    let clips = assets.clips().iter().filter_map(|clip| staged.animators.clips().get(clip.id));
    gallery.view.duration = clips.map(|clip| clip.cycle()).max();

    // One whole scale suits the typical picture and keeps sizes comparable. Larger ones get less.
    let fit = |cell: &Cell| match PICTURE / cell.bounds.size().max_element().max(1.0) {
        scale @ 1.0.. => scale.floor(),
        scale => scale,
    };
    let mut fits: Vec<_> = cells.iter().map(fit).collect();
    fits.cold_sort_by(f32::total_cmp);
    let usual = fits.get(fits.len() / 2).map_or(1.0, |fit| fit.clamp(1.0, LARGEST_SCALE));

    let mut names = HashSet::new();
    for (index, cell) in (0..).zip(&cells) {
        let corner = (CELL_SIZE * uvec2(index % columns, index / columns)).as_vec2();
        let scale = fit(cell).min(usual);
        let mut picture = EntityDoc::default();
        picture.name = names.insert(&cell.label).then(|| cell.label.as_str().into());
        picture.position = (corner + PICTURE_CENTER - cell.bounds.center() * scale).round().into();
        picture.scale = Scale::Uniform(scale).into();
        let shown = Some(cell.reference.clone().into());
        if cell.is_clip {
            let animator = picture.animator.get_or_insert_default();
            animator.clip = shown;
            animator.looping = Looping::Always;
        } else {
            picture.sprite.get_or_insert_default().frame = shown;
        }
        let mut label = EntityDoc::default();
        label.position = (corner + LABEL_CENTER).into();
        label.sprite.get_or_insert_default().text = Some(shortened(&cell.label).into());
        gallery.entities.extend([picture, label]);
    }
    gallery
}

/// Every clip, and then every frame that is in none.
fn cells(assets: &SceneAssets, staged: &StagedAssets) -> Vec<Cell> {
    let only_sheet =
        if let [(name, _)] = &assets.sheets[..] { format!("{name}/") } else { String::new() };
    let clips = assets.clips().iter().map(|clip| {
        let reference = &clip.registered[assets.prefix.len()..];

        Cell {
            reference: reference.into(),
            label: reference.strip_prefix(&only_sheet).unwrap_or(reference).to_owned(),
            is_clip: true,
            bounds: bounds_of(staged.frames_of(clip.id), &staged.sheets).unwrap_or_default(),
        }
    });

    let in_clips = assets.clips().iter().flat_map(|clip| staged.frames_of(clip.id));
    let in_clips: HashSet<_> = in_clips.map(|frame| frame.frame).collect();
    let frames = assets.sheets.iter().flat_map(|(sheet, frames)| {
        frames.iter().enumerate().map(move |(index, &frame)| (sheet, index, frame))
    });
    let stills =
        frames.filter(|(_, _, frame)| !in_clips.contains(frame)).map(|(sheet, index, frame)| {
            let reference = format!("{sheet}#{index}");
            let name = staged.sheets.frame(frame).and_then(|frame| frame.name.as_deref());
            Cell {
                label: name.unwrap_or(&reference).to_owned(),
                reference: reference.into(),
                is_clip: false,
                bounds: bounds_of([&ClipFrame::new(frame)], &staged.sheets).unwrap_or_default(),
            }
        });
    clips.chain(stills).take(MOST_CELLS).collect()
}

/// The area that a clip's frames cover, around their pivots. `None` if `sheets` has none of them.
pub fn bounds_of<'a>(
    frames: impl IntoIterator<Item = &'a ClipFrame>,
    sheets: &Sheets,
) -> Option<Rect> {
    let areas = frames.into_iter().filter_map(|shown| {
        let frame = sheets.frame(shown.frame)?;
        Some(Rect::around(shown.offset + (0.5 - frame.pivot) * frame.size(), frame.size()))
    });
    areas.reduce(Rect::union)
}

/// Shortens a label to fit its cell. It keeps the end, which is where names differ.
fn shortened(label: &str) -> String {
    match label.chars().count() {
        ..=LONGEST_LABEL => label.to_owned(),
        count => "..".chars().chain(label.chars().skip(count - (LONGEST_LABEL - 2))).collect(),
    }
}
