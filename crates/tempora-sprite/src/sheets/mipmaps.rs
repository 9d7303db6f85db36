//! The smaller copies of a texture, for drawing it shrunk.

use super::Image;

/// Halves `image` again and again, rounding down, while both sides are over one texel.
///
/// A texel of level `n` is the mean of an aligned square of `2^n` texels, whichever frames those
/// belong to. Renderers keep frames apart by reading only the squares that lie wholly in one.
pub(super) fn mipmaps(image: &Image) -> impl Iterator<Item = Image> + use<> {
    std::iter::successors(halved(image), halved)
}

fn halved(image: &Image) -> Option<Image> {
    let (pixels, width) = (image.pixels(), image.width() as usize);
    let mean_at = |x: u32, y: u32| {
        let first = 2 * (y as usize * width + x as usize);
        mean([0, 1, width, width + 1].map(|offset| pixels[first + offset]))
    };
    Image::from_fn(image.width() / 2, image.height() / 2, mean_at).ok()
}

/// Colours count by their alpha, or those of invisible texels would leave a fringe.
fn mean(texels: [[u8; 4]; 4]) -> [u8; 4] {
    let alpha: u32 = texels.iter().map(|texel| u32::from(texel[3])).sum();
    let color = |channel: usize| {
        let weighted = texels.iter().map(|texel| u32::from(texel[channel]) * u32::from(texel[3]));
        (weighted.sum::<u32>() + alpha / 2) / alpha.max(1)
    };
    [color(0), color(1), color(2), (alpha + 2) / 4].map(|level| level as u8)
}
