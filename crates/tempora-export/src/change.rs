//! What differs between one frame and the next, which is all that an animation need store.

use tempora::assets::internal::rows;
use tempora::{Image, PixelRect};

/// The smallest rectangle outside which two pictures of one size are equal, or `None` if they are.
pub(crate) fn changed_area(before: &Image, after: &Image) -> Option<PixelRect> {
    let whole = PixelRect::of_size(after.size());
    let rows = (0..).zip(rows(before, whole).zip(rows(after, whole)));
    let spans = rows.filter(|(_, (old, new))| old != new).filter_map(|(y, (old, new))| {
        let differs = |(old, new)| old != new;
        let first = old.iter().zip(new).position(differs)? as u32;
        let last = old.iter().zip(new).rposition(differs)? as u32;
        Some([first, y, last, y])
    });
    let [left, top, right, bottom] =
        spans.reduce(|all, row| [all[0].min(row[0]), all[1], all[2].max(row[2]), row[3]])?;
    Some(PixelRect::new(left, top, right - left + 1, bottom - top + 1))
}

/// The pixels of an area inside the picture, in rows from the top.
pub(crate) fn cropped(picture: &Image, area: PixelRect) -> Vec<[u8; 4]> {
    rows(picture, area).collect::<Vec<_>>().concat()
}
