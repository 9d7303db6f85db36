//! Samples a texture and blends it onto a row of pixels.

use glam::{DMat2, DVec2, I64Vec2, IVec2, Vec4};
use tempora_core::Color;

use super::detail::{Detail, whole_texels};
use super::effects::Effects;
use super::quad::{SUBPIXELS, ScreenQuad};
use crate::{Blend, Filter, Image, Instance, PixelRect};

/// Red, green, blue and alpha. On a canvas the alpha is premultiplied.
pub(super) type Pixel = [u8; 4];

/// Places in a texture are stepped in fixed point, with this many bits after the point.
const FRACTION_BITS: u32 = 32;
const ONE_TEXEL: f64 = (1_u64 << FRACTION_BITS) as f64;

/// The pixels of a texture, and how to read them.
#[derive(Clone, Copy)]
pub(super) struct Sampler<'a> {
    pub(super) image: &'a Image,
    pub(super) mipmaps: &'a [Image],
    /// Whether its alpha is straight, as an image's is, and not premultiplied, as a target's is.
    pub(super) has_straight_alpha: bool,
    pub(super) filter: Filter,
}

/// A quad's region in one level of its texture.
struct RegionTexels<'a> {
    /// The level's texels, from the first that is wholly inside the region.
    texels: &'a [Pixel],
    row_len: usize,
    /// The way from that texel to the last such.
    last: I64Vec2,
    level: u32,
    /// Where the first one's centre is, in fixed-point texels of the image from the region's corner.
    first_centre: I64Vec2,
}

/// All that it takes to paint the spans of one quad.
pub(super) struct SpanPainter<'a> {
    sampler: Sampler<'a>,
    region: RegionTexels<'a>,
    /// The next mipmap and its share, for a quad that is drawn between two.
    coarser: Option<(RegionTexels<'a>, f32)>,
    /// From the viewport to fixed-point texels of the region.
    to_texels: DMat2,
    /// Where the region's corner is, less the place in a pixel that is sampled.
    origin: DVec2,
    tint: Vec4,
    blend: Blend,
    /// Whether an opaque texel simply replaces what is behind it.
    copies_opaque: bool,
    effects: Option<Effects>,
}

impl<'a> Sampler<'a> {
    /// `None` if the quad has no area, or its region is no longer inside the texture.
    #[inline]
    pub(super) fn painter(self, instance: &Instance, quad: &ScreenQuad) -> Option<SpanPainter<'a>> {
        let region = instance.source();
        let [origin, right, _, below] = quad.corners;
        let effects = Effects::of(instance, self.filter);
        let (mut origin, mut edges) = (origin, DMat2::from_cols(right - origin, below - origin));
        if let Some(Effects { margin: margin @ 1.., .. }) = effects {
            // An outline's quad is larger than its region, which texels are counted from.
            let size = region.size().as_dvec2();
            let grown = size + 2.0 * f64::from(margin);
            origin += edges * (f64::from(margin) / grown);
            edges *= DMat2::from_diagonal(size / grown);
        }
        let to_unit = edges.try_inverse()?;
        if region.is_empty() || !region.fits_in(self.image.size()) {
            return None;
        }
        // Where a pixel's centre lies on the line between two texels, rounding errors would pick
        // either. Sampling half a grid step further right and down always picks the same one.
        let nudge = if self.filter == Filter::Nearest { 0.5 / f64::from(SUBPIXELS) } else { 0.0 };
        let Detail { level, coarser } =
            if self.mipmaps.is_empty() { Detail::default() } else { Detail::of(region, edges) };
        Some(SpanPainter {
            sampler: self,
            region: self.texels(region, level),
            coarser: (coarser > 0.0).then(|| (self.texels(region, level + 1), coarser)),
            to_texels: DMat2::from_diagonal(region.size().as_dvec2() * ONE_TEXEL) * to_unit,
            origin: origin - (0.5 + nudge),
            tint: premultiply(unpack(instance.color)) / 255.0,
            blend: instance.blend(),
            copies_opaque: instance.blend() == Blend::Alpha && instance.color == [u8::MAX; 4],
            effects,
        })
    }

    #[inline]
    fn texels(self, region: PixelRect, level: u32) -> RegionTexels<'a> {
        let image = level.checked_sub(1).map_or(self.image, |index| &self.mipmaps[index as usize]);
        let whole = whole_texels(region, level);
        let left_out = ((whole.position() << level) - region.position()).as_i64vec2();
        RegionTexels {
            texels: &image.pixels()[(whole.y * image.width() + whole.x) as usize..],
            row_len: image.width() as usize,
            last: whole.size().as_i64vec2() - 1,
            level,
            first_centre: (left_out << FRACTION_BITS) + (1 << (FRACTION_BITS - 1 + level)),
        }
    }
}

impl RegionTexels<'_> {
    /// The nearest texel inside the region.
    #[inline(always)]
    fn get(&self, at: I64Vec2) -> Pixel {
        let at = at.max(I64Vec2::ZERO).min(self.last);
        self.texels[at.y as usize * self.row_len + at.x as usize]
    }
}

impl SpanPainter<'_> {
    /// Paints `span`, whose first pixel is in column `x` and row `y` of the viewport.
    #[inline]
    pub(super) fn paint(&self, x: usize, y: usize, span: &mut [Pixel]) {
        let start = self.to_texels * (DVec2::new(x as f64, y as f64) - self.origin);
        let step = self.to_texels.x_axis.as_i64vec2();
        let places =
            std::iter::successors(Some(start.as_i64vec2()), |at| Some(at.wrapping_add(step)));
        if let Some(effects) = &self.effects {
            return self.paint_effects(effects, span, places);
        }
        match self.sampler.filter {
            Filter::Nearest => {
                for (pixel, at) in span.iter_mut().zip(places) {
                    match self.region.get(at >> FRACTION_BITS) {
                        texel @ [.., u8::MAX] if self.copies_opaque => *pixel = texel,
                        [.., 0] if self.sampler.has_straight_alpha => {}
                        texel => self.blend(pixel, self.color(texel)),
                    }
                }
            }
            Filter::Linear | Filter::Mipmapped => {
                for (pixel, at) in span.iter_mut().zip(places) {
                    self.blend(pixel, self.filtered(at));
                }
            }
        }
    }

    #[inline(never)]
    fn paint_effects(
        &self,
        effects: &Effects,
        span: &mut [Pixel],
        places: impl Iterator<Item = I64Vec2>,
    ) {
        let unshrunk = self.sampler.texels(effects.region, 0);
        let alpha_of = |texel: IVec2| f32::from(unshrunk.get(texel.as_i64vec2())[3]);
        for (pixel, at) in span.iter_mut().zip(places) {
            let texel = at >> FRACTION_BITS;
            let sample = match self.sampler.filter {
                Filter::Nearest => self.color(self.region.get(texel)),
                Filter::Linear | Filter::Mipmapped => self.filtered(at),
            };
            let fraction = at.as_uvec2().as_vec2() / ONE_TEXEL as f32;
            self.blend(pixel, effects.apply(sample, texel.as_ivec2(), fraction, alpha_of));
        }
    }

    /// The smooth sample at a place, premultiplied, from 0 to 255.
    #[inline(always)]
    fn filtered(&self, at: I64Vec2) -> Vec4 {
        let sample = self.mix_four(&self.region, at);
        match &self.coarser {
            Some((coarser, share)) => mix(sample, self.mix_four(coarser, at), *share),
            None => sample,
        }
    }

    /// A texel, premultiplied, from 0 to 255.
    #[inline(always)]
    fn color(&self, texel: Pixel) -> Vec4 {
        if self.sampler.has_straight_alpha { premultiply(unpack(texel)) } else { unpack(texel) }
    }

    #[inline(always)]
    fn mix_four(&self, region: &RegionTexels<'_>, at: I64Vec2) -> Vec4 {
        let at = at.wrapping_sub(region.first_centre) >> region.level;
        let first = at >> FRACTION_BITS;
        let weight = at.as_uvec2().as_vec2() / ONE_TEXEL as f32;
        let color = |x, y| self.color(region.get(first + I64Vec2::new(x, y)));
        mix(
            mix(color(0, 0), color(1, 0), weight.x),
            mix(color(0, 1), color(1, 1), weight.x),
            weight.y,
        )
    }

    #[inline(always)]
    fn blend(&self, pixel: &mut Pixel, sample: Vec4) {
        let (source, behind) = (sample * self.tint, unpack(*pixel));
        let uncovered = behind * (1.0 - source.w * (1.0 / 255.0));
        *pixel = pack(match self.blend {
            Blend::Alpha => source + uncovered,
            Blend::Add => source * Vec4::ONE.with_w(0.0) + behind,
            Blend::Multiply => (source * behind * (1.0 / 255.0) + uncovered).with_w(behind.w),
        });
    }
}

/// A colour as a canvas holds it.
pub(super) fn premultiplied(color: Color) -> Pixel {
    pack(premultiply(unpack(color.to_rgba8())))
}

/// Not glam's `lerp`, which is free to fuse its operations on some platforms.
#[inline(always)]
fn mix(from: Vec4, to: Vec4, weight: f32) -> Vec4 {
    from + (to - from) * weight
}

#[inline(always)]
fn premultiply(color: Vec4) -> Vec4 {
    color * Vec4::splat(color.w * (1.0 / 255.0)).with_w(1.0)
}

#[inline(always)]
fn unpack([r, g, b, a]: Pixel) -> Vec4 {
    Vec4::new(r.into(), g.into(), b.into(), a.into())
}

#[inline(always)]
fn pack(color: Vec4) -> Pixel {
    // Adding 2^23 leaves the rounded number in the low bits, with no slow saturating cast.
    let rounded = color.clamp(Vec4::ZERO, Vec4::splat(255.0)) + 8_388_608.0;
    [rounded.x, rounded.y, rounded.z, rounded.w].map(|channel| channel.to_bits() as u8)
}
