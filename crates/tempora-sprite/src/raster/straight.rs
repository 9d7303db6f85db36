//! From the premultiplied alpha that renderers blend in to the straight alpha that files hold.

use crate::Image;

impl Image {
    /// Turns pixels that a renderer wrote with premultiplied alpha into the straight alpha of an image.
    ///
    /// Light that was added to a transparent background has more colour than alpha, which straight
    /// alpha cannot hold. It gets the least alpha that keeps its colour.
    pub fn unpremultiply(&mut self) {
        for pixel in self.pixels_mut().iter_mut().filter(|pixel| pixel[3] != u8::MAX) {
            let alpha = pixel.iter().copied().fold(0, u8::max);
            let divisor = u32::from(alpha.max(1));
            *pixel =
                pixel.map(|channel| ((u32::from(channel) * 255 + divisor / 2) / divisor) as u8);
            pixel[3] = alpha;
        }
    }
}
