//! What a quad's silhouette, outline and dissolve flags make of its samples.
//!
//! [`Instance`] states the rules, and `quad.wgsl` follows them too.

use glam::{IVec2, Vec2, Vec4};

use crate::{Filter, Instance, PixelRect};

/// The effects of one quad.
#[derive(Clone, Copy)]
pub(super) struct Effects {
    is_silhouette: bool,
    /// In texels.
    outline_width: f32,
    /// How many texels the quad reaches beyond its region.
    pub(super) margin: i32,
    dissolve_level: u32,
    pub(super) region: PixelRect,
    filter: Filter,
}

impl Effects {
    /// `None` for a quad that has none.
    #[inline]
    pub(super) fn of(quad: &Instance, filter: Filter) -> Option<Self> {
        const ANY: u16 = Instance::SILHOUETTE | Instance::OUTLINE | Instance::DISSOLVE;
        (quad.flags & ANY != 0).then(|| Self {
            is_silhouette: quad.flags & Instance::SILHOUETTE != 0,
            outline_width: f32::from(quad.bits(Instance::OUTLINE)) / 4.0,
            margin: quad.margin().into(),
            dissolve_level: quad.bits(Instance::DISSOLVE).into(),
            region: quad.source(),
            filter,
        })
    }

    /// Changes the `sample` that was taken `fraction` of the way across `texel`. `alpha_of` reads
    /// the region's texels. Both are from 0 to 255.
    pub(super) fn apply(
        &self,
        sample: Vec4,
        texel: IVec2,
        fraction: Vec2,
        alpha_of: impl Fn(IVec2) -> f32,
    ) -> Vec4 {
        if dissolve_rank(texel) < self.dissolve_level {
            Vec4::ZERO
        } else if self.margin > 0 {
            let is_inside =
                texel.cmpge(IVec2::ZERO).all() && texel.cmplt(self.region.size().as_ivec2()).all();
            let own = if is_inside { sample.w } else { 0.0 };
            let near = self.dilated(texel, fraction, alpha_of);
            Vec4::splat(255.0 * (near - own).max(0.0) / (255.0 - own).max(1.0))
        } else if self.is_silhouette {
            Vec4::splat(sample.w)
        } else {
            sample
        }
    }

    /// The alpha at a point, once the shape has grown by the outline's width.
    fn dilated(&self, texel: IVec2, fraction: Vec2, alpha_of: impl Fn(IVec2) -> f32) -> f32 {
        let reach = IVec2::splat(self.margin);
        let first = texel.saturating_sub(reach).max(IVec2::ZERO);
        let last = texel.saturating_add(reach).min(self.region.size().as_ivec2() - 1);
        let mut near = 0.0_f32;
        for y in first.y..=last.y {
            for x in first.x..=last.x {
                let apart = (IVec2::new(x, y) - texel).as_vec2();
                let distance = match self.filter {
                    Filter::Nearest => apart.abs().max_element(),
                    Filter::Linear | Filter::Mipmapped => (apart + 0.5 - fraction).length(),
                };
                let weight = (self.outline_width + 1.0 - distance).min(1.0);
                near = near.max(weight * alpha_of(IVec2::new(x, y)));
            }
        }
        near
    }
}

/// When a texel dissolves, from 0 to 127.
fn dissolve_rank(texel: IVec2) -> u32 {
    let [x, y] = texel.as_uvec2().to_array();
    let hash = x.wrapping_mul(0x9e37_79b1) ^ y.wrapping_mul(0x85eb_ca77);
    (hash ^ hash >> 15).wrapping_mul(0x2c1b_3c6d) >> 25
}
