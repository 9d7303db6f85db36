//! Writes a GIF.
//!
//! Each frame has its own palette, and over an opaque background holds only what changed. So a
//! frame with up to 255 colours among its changed pixels is exact, and still areas never shimmer.

use std::io::Write;

use anyhow::Result;
use gif::{DisposalMethod, Encoder, Frame, Repeat};
use tempora::{Image, PixelRect};

use crate::change::{changed_area, cropped};
use crate::palette::{Palette, Rgb};
use crate::plan::RenderPlan;

/// The highest rate of a GIF. Delays are hundredths of a second, and viewers show 1 as 10.
pub const MOST_GIF_FPS: u16 = 50;

/// Writes the plan's `pictures` as a GIF.
///
/// # Errors
/// If a picture cannot be drawn, or `out` cannot be written.
pub fn write_gif(
    out: impl Write,
    plan: &RenderPlan,
    pictures: impl Iterator<Item = Result<Image>>,
) -> Result<()> {
    let mut encoder = Encoder::new(out, plan.size.x.try_into()?, plan.size.y.try_into()?, &[])?;
    match plan.plays {
        None => encoder.set_repeat(Repeat::Infinite)?,
        Some(1) => {}
        // Viewers count the plays after the first.
        Some(plays) => encoder.set_repeat(Repeat::Finite(plays - 1))?,
    }

    // A frame is written once the next different one comes, since that settles its delay.
    let mut pending: Option<PendingFrame> = None;
    for (number, picture) in (0..).zip(pictures) {
        let picture = picture?;
        let before = pending.as_ref().map(|pending| &pending.picture);
        let whole = PixelRect::of_size(plan.size);
        let Some(area) = before.map_or(Some(whole), |before| changed_area(before, &picture)) else {
            continue;
        };
        let frame = if plan.is_opaque() { patch(before, &picture, area) } else { cutout(&picture) };
        if let Some(last) = pending.replace(PendingFrame { picture, frame, since: number }) {
            last.write(&mut encoder, number, plan.fps)?;
        }
    }
    if let Some(last) = pending {
        last.write(&mut encoder, plan.frames, plan.fps)?;
    }
    encoder.into_inner()?;
    Ok(())
}

/// A compressed frame whose delay is not yet known, with the picture that it shows.
struct PendingFrame {
    picture: Image,
    frame: Frame<'static>,
    /// The number of the plan's frame that it first appeared in.
    since: u32,
}

impl PendingFrame {
    fn write(mut self, encoder: &mut Encoder<impl Write>, until: u32, fps: u16) -> Result<()> {
        // Rounding moments, not delays, keeps the whole GIF within 5 ms of the true time.
        let hundredths = |frame: u32| (frame * 200 / u32::from(fps)).div_ceil(2);
        let mut remaining = hundredths(until) - hundredths(self.since);
        while remaining > 0 {
            self.frame.delay = remaining.try_into().unwrap_or(u16::MAX);
            encoder.write_lzw_pre_encoded_frame(&self.frame)?;
            remaining -= u32::from(self.frame.delay);
        }
        Ok(())
    }
}

/// A frame that turns `before` into `after`, given the area in which they differ.
fn patch(before: Option<&Image>, after: &Image, area: PixelRect) -> Frame<'static> {
    let (old, new) = (before.map(|before| cropped(before, area)), cropped(after, area));
    let has_changed = |index: usize| old.as_ref().is_none_or(|old| old[index] != new[index]);
    let changes: Vec<_> =
        (0..new.len()).map(|index| has_changed(index).then(|| rgb(new[index]))).collect();
    let palette = Palette::of(&changes);

    // An unchanged pixel can show through or be painted again. The first is better round a moving
    // sprite, but breaks up the flat runs of a scrolling background, so both are tried.
    let sparse = palette.indices(&changes);
    let mut repainted = sparse.clone();
    let exact = palette.exact_indices(new.iter().map(|&pixel| rgb(pixel)));
    for (index, exact) in repainted.iter_mut().zip(exact) {
        *index = exact.unwrap_or(*index);
    }
    let [sparse, repainted] = [sparse, repainted]
        .map(|indices| compressed(area, &palette, indices, DisposalMethod::Keep));
    std::cmp::min_by_key(sparse, repainted, |frame| frame.buffer.len())
}

/// A frame with see-through parts. Only clearing makes a pixel transparent again, so it is whole.
fn cutout(picture: &Image) -> Frame<'static> {
    let solid = picture.pixels().iter().map(|&pixel| (pixel[3] >= 128).then(|| rgb(pixel)));
    let solid: Vec<_> = solid.collect();
    let (palette, whole) = (Palette::of(&solid), PixelRect::of_size(picture.size()));
    compressed(whole, &palette, palette.indices(&solid), DisposalMethod::Background)
}

fn compressed(
    area: PixelRect,
    palette: &Palette,
    indices: Vec<u8>,
    dispose: DisposalMethod,
) -> Frame<'static> {
    const { assert!(Image::MAX_SIDE <= u16::MAX as u32) };
    let mut frame = Frame {
        left: area.x as u16,
        top: area.y as u16,
        width: area.width as u16,
        height: area.height as u16,
        dispose,
        transparent: Some(Palette::TRANSPARENT),
        palette: Some(palette.to_bytes()),
        buffer: indices.into(),
        ..Frame::default()
    };
    frame.make_lzw_pre_encoded();
    frame
}

fn rgb([red, green, blue, _]: [u8; 4]) -> Rgb {
    [red, green, blue]
}
