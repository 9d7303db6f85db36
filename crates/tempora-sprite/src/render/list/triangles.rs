//! A draw list as indexed triangles, for renderers that cannot draw instances.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Vec2, vec2};

use crate::render::cpu::SUBPIXELS;
use crate::sheets::premultiply;
use crate::{Dissolve, DrawList, Filter, Instance, Sheets, Texture, TextureId};

/// One corner of a quad. Its fields are arrays, so that it suits any maths library.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// In pixels from the top left of the camera's viewport.
    pub position: [f32; 2],
    /// From 0 to 1 of the texture, from its top left.
    pub uv: [f32; 2],
    /// The least `u` and `v`, and the greatest. A shader that clamps to these keeps neighbouring
    /// frames from bleeding in.
    pub uv_bounds: [f32; 4],
    /// The tint in sRGB, premultiplied. The alpha of a quad that adds light is 0.
    pub color: [u8; 4],
}

/// Triangles that one draw call can take. Either winding occurs, so do not cull faces.
///
/// Multiply a [premultiplied](crate::Image::to_premultiplied_bytes) texel by the vertices' colour, and blend
/// with `source + destination * (1 - source alpha)`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TriangleBatch<'a> {
    /// The texture to bind.
    pub texture: TextureId,
    /// Whether to blend with `source * destination + destination * (1 - source alpha)` instead.
    pub multiply: bool,
    /// Whether a texel's alpha stands for its red, green and blue too, as in a flash or an outline.
    pub silhouette: bool,
    /// Four for each quad.
    pub vertices: &'a [Vertex],
    /// Six for each quad.
    pub indices: &'a [u16],
}

/// Turns draw lists into [`TriangleBatch`]es of a bounded size. Keep one, since it reuses its memory.
///
/// Two looks need a shader that reads [`Instance::flags`], and are only approximated here: a
/// dissolve becomes a fade, and an outline becomes eight shifted silhouettes, which show through a
/// sprite that is translucent.
///
/// ```
/// use tempora_core::Color;
/// use tempora_sprite::{Camera, DrawList, Rect, Region, Sheets, Triangles};
///
/// let (sheets, mut list) = (Sheets::new(), DrawList::new());
/// list.begin(&Camera::top_left(64, 64));
/// for x in [0., 10., 20.] {
///     list.draw_region(&sheets, &Region::solid(Rect::new(x, 0., 8., 8.), Color::WHITE));
/// }
///
/// let mut sizes = Vec::new();
/// Triangles::new(2).for_each_batch(&list, &sheets, |batch| sizes.push(batch.indices.len()));
/// assert_eq!(sizes, [12, 6]);
/// ```
#[derive(Clone, Debug)]
pub struct Triangles {
    vertices: Vec<Vertex>,
    /// Those of the largest batch, of which every other has the first few.
    indices: Vec<u16>,
}

impl Triangles {
    /// The most quads that 16-bit indices can reach.
    pub const MAX_QUADS: usize = 1 << 14;

    /// Makes batches of up to `max_quads`, which is brought to between 1 and [`Self::MAX_QUADS`].
    pub fn new(max_quads: usize) -> Self {
        let firsts = (0..=u16::MAX).step_by(4).take(max_quads.max(1));
        let indices = firsts.flat_map(|first| [0, 1, 2, 0, 2, 3].map(|it| first + it)).collect();
        Self { vertices: Vec::new(), indices }
    }

    /// Gives `draw` all of `list`, back to front. Quads whose texture is not in `sheets` are left out.
    pub fn for_each_batch(
        &mut self,
        list: &DrawList,
        sheets: &Sheets,
        mut draw: impl FnMut(TriangleBatch<'_>),
    ) {
        let Self { vertices, indices } = self;
        let world_to_viewport = list.view().world_to_viewport();
        for batch in list.batches() {
            let Some(texture) = sheets.texture(batch.texture) else { continue };
            let Range { start, end } = batch.instances;
            let quads = &list.instances()[start as usize..end as usize];
            for run in quads.chunk_by(|a, b| is_silhouette(a) == is_silhouette(b)) {
                let mut flush = |vertices: &mut Vec<Vertex>| {
                    draw(TriangleBatch {
                        texture: batch.texture,
                        multiply: batch.multiply,
                        silhouette: is_silhouette(&run[0]),
                        vertices,
                        indices: &indices[..vertices.len() / 4 * 6],
                    });
                    vertices.clear();
                };
                let mut push = |quad: &Instance| {
                    if vertices.len() / 4 == indices.len() / 6 {
                        flush(vertices);
                    }
                    vertices.extend(corners(quad, &world_to_viewport, texture));
                };
                for quad in run {
                    match quad.margin() {
                        0 => push(quad),
                        _ => shifted_copies(quad).iter().for_each(&mut push),
                    }
                }
                flush(vertices);
            }
        }
    }
}

fn is_silhouette(quad: &Instance) -> bool {
    quad.flags & (Instance::SILHOUETTE | Instance::OUTLINE) != 0
}

/// The frame that an outline's quad is around, moved by its width in each of eight directions.
fn shifted_copies(outline: &Instance) -> [Instance; 8] {
    let (size, margin) = (outline.source().size().as_vec2(), f32::from(outline.margin()));
    let right = outline.x_axis / (size.x + 2.0 * margin);
    let down = outline.y_axis / (size.y + 2.0 * margin);
    let width = f32::from(outline.bits(Instance::OUTLINE)) / 4.0;
    [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)].map(|(x, y)| {
        let shift = margin + vec2(x as f32, y as f32) * width;
        let origin = outline.origin + right * shift.x + down * shift.y;
        Instance { origin, x_axis: right * size.x, y_axis: down * size.y, ..*outline }
    })
}

#[inline]
fn corners(quad: &Instance, world_to_viewport: &Affine2, texture: &Texture) -> [Vertex; 4] {
    let on_screen = quad.flags & Instance::SCREEN != 0;
    let to_viewport = if on_screen { &Affine2::IDENTITY } else { world_to_viewport };
    let (first, size) = (quad.source().position().as_vec2(), quad.source().size().as_vec2());
    let texel = texture.size().as_vec2().recip();
    let (least, greatest) = ((first + 0.5) * texel, (first + size - 0.5) * texel);
    let nudge = match texture.filter() {
        Filter::Nearest => {
            nudge(to_viewport.matrix2 * quad.x_axis, to_viewport.matrix2 * quad.y_axis)
        }
        Filter::Linear | Filter::Mipmapped => Vec2::ZERO,
    };
    let (points, color) = (quad.corners(), premultiplied_color(quad));
    let units = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
    std::array::from_fn(|corner| Vertex {
        position: to_viewport.transform_point2(points[corner]).into(),
        uv: ((first + (units[corner] + nudge) * size) * texel).into(),
        uv_bounds: [least.x, least.y, greatest.x, greatest.y],
        color,
    })
}

/// A hair to the right and down on the screen, as a share of a quad with these edges. A pixel whose
/// centre lies between two texels then gets the one that Tempora's own renderers give it.
#[inline]
fn nudge(across: Vec2, down: Vec2) -> Vec2 {
    let nudge =
        vec2(down.y - down.x, across.x - across.y) / (across.perp_dot(down) * 2.0 * SUBPIXELS);
    if nudge.is_finite() { nudge } else { Vec2::ZERO }
}

#[inline]
fn premultiplied_color(quad: &Instance) -> [u8; 4] {
    let [red, green, blue, alpha] = quad.color;
    let left = Dissolve::LEVELS - quad.bits(Instance::DISSOLVE);
    let alpha = (u16::from(alpha) * left / Dissolve::LEVELS) as u8;
    let [red, green, blue, alpha] = premultiply([red, green, blue, alpha]);
    [red, green, blue, if quad.flags & Instance::ADD == 0 { alpha } else { 0 }]
}
