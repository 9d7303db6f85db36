//! Runs of quads that one draw call can serve.

use std::ops::Range;

use crate::{Instance, TextureId};

/// Consecutive instances that share a texture and a blend state: one draw call.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Batch {
    /// The texture to bind.
    pub texture: TextureId,
    /// Whether to blend by multiplying. Otherwise blend premultiplied alpha, which also adds.
    pub multiply: bool,
    /// The part of [`DrawList::instances`](crate::DrawList::instances) to draw. Never empty.
    pub instances: Range<u32>,
}

impl Batch {
    /// Splits `instances`, the first of which is number `first` in its list, into batches.
    pub(crate) fn split(instances: &[Instance], first: usize) -> impl Iterator<Item = Self> {
        let state = |quad: &Instance| (quad.texture, quad.flags & Instance::MULTIPLY != 0);
        let mut end = first as u32;
        instances.chunk_by(move |a, b| state(a) == state(b)).map(move |run| {
            let (texture, multiply) = state(&run[0]);
            let start = end;
            end += run.len() as u32;
            Self { texture, multiply, instances: start..end }
        })
    }

    /// Takes over `next` if one draw call can serve both, and says whether it did.
    pub(super) fn absorb(&mut self, next: &Self) -> bool {
        let joins = self.texture == next.texture
            && self.multiply == next.multiply
            && self.instances.end == next.instances.start;
        if joins {
            self.instances.end = next.instances.end;
        }
        joins
    }
}
