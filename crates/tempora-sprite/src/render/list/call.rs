//! Runs of quads that one draw call serves, when it can bind many textures.

use std::ops::Range;

use super::TextureSummary;
use crate::{Instance, TextureId};

/// Consecutive instances that share a blend state and show few enough textures to bind at once.
///
/// Each quad names its own [`texture`](Instance::texture). A renderer that binds one texture at a
/// time wants [`Batch`](crate::Batch)es instead.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DrawCall {
    /// Whether to blend by multiplying. Otherwise blend premultiplied alpha, which also adds.
    pub multiply: bool,
    /// The part of [`DrawList::instances`](crate::DrawList::instances) to draw. Never empty.
    pub instances: Range<u32>,
    textures: TextureSet,
}

impl DrawCall {
    /// The most textures in one call, which is as many as WebGL2 is sure to bind.
    pub const MAX_TEXTURES: usize = 16;

    /// The textures to bind, in order of id. Each is shown by some quad of the call.
    pub fn textures(&self) -> &[TextureId] {
        self.textures.as_slice()
    }

    /// The one call that draws all of `quads`, if there is one. The first is number `first` in its
    /// list. They are read only if `shown` does not tell.
    pub(crate) fn covering(
        quads: &[Instance],
        first: usize,
        shown: TextureSummary,
    ) -> Option<Self> {
        let mut call = Self::before(quads.first()?, first);
        let Some(mut ids) = shown.ids() else {
            return (call.take_leading(quads, None) == quads.len()).then_some(call);
        };
        call.instances.end += quads.len() as u32;
        ids.all(|id| call.textures.insert(id)).then_some(call)
    }

    /// A call that has no quads yet, and is ready for `quad` as number `index`.
    fn before(quad: &Instance, index: usize) -> Self {
        let instances = index as u32..index as u32;
        Self { multiply: quad.multiplies(), instances, textures: TextureSet::EMPTY }
    }

    /// Takes as many as it can of `quads`, which come next in the list, and returns how many.
    fn take_leading(&mut self, quads: &[Instance], target: Option<TextureId>) -> usize {
        // What quads have been taken, by a few bits of the texture's id. This spares nearly every
        // quad the search of the set.
        let mut taken = [usize::MAX; 2 * Self::MAX_TEXTURES];
        let mut take = |quad: &Instance| {
            let state = quad.texture.index() | usize::from(quad.flags) << u16::BITS;
            let seen = &mut taken[quad.texture.index() % (2 * Self::MAX_TEXTURES)];
            *seen == state || {
                *seen = state;
                quad.multiplies() == self.multiply
                    && Some(quad.texture) != target
                    && self.textures.insert(quad.texture)
            }
        };
        let len = quads.iter().position(|quad| !take(quad)).unwrap_or(quads.len());
        self.instances.end += len as u32;
        len
    }

    /// Takes over all of `next` if one call can serve both, and says whether it did.
    fn absorb(&mut self, next: &Self) -> bool {
        let mut textures = self.textures;
        let joins = self.multiply == next.multiply
            && self.instances.end == next.instances.start
            && next.textures().iter().all(|&texture| textures.insert(texture));
        if joins {
            self.textures = textures;
            self.instances.end = next.instances.end;
        }
        joins
    }
}

/// The calls of a list that is being filled. Each is as long as it can be, so they do not depend on
/// the pieces that the quads came in.
#[derive(Clone, Debug, Default)]
pub(super) struct DrawCalls {
    pub(super) list: Vec<DrawCall>,
    /// The camera's target. No GPU can read a texture while drawing on it, so no call shows it.
    target: Option<TextureId>,
}

impl DrawCalls {
    pub(super) fn reset(&mut self, target: Option<TextureId>) {
        self.list.clear();
        self.target = target;
    }

    /// Adds `quads`, the first of which is number `first`, and returns how many are left out.
    ///
    /// With the call [`covering`](DrawCall::covering) them, they seldom need to be read.
    pub(super) fn add(
        &mut self,
        quads: &[Instance],
        first: usize,
        covering: Option<&DrawCall>,
    ) -> usize {
        let shows_target =
            |call: &&DrawCall| self.target.is_some_and(|id| call.textures().contains(&id));
        if let Some(covering) = covering.filter(|call| !shows_target(call)) {
            let Some(last) = self.list.last_mut() else {
                self.list.push(covering.clone());
                return 0;
            };
            if last.absorb(covering) {
                return 0;
            }
        }
        let (mut done, mut left_out) = (0, 0);
        loop {
            let next = (first + done) as u32;
            if let Some(open) = self.list.last_mut().filter(|last| last.instances.end == next) {
                done += open.take_leading(&quads[done..], self.target);
            }
            match quads.get(done) {
                None => return left_out,
                Some(quad) if Some(quad.texture) == self.target => {
                    left_out += 1;
                    done += 1;
                }
                Some(quad) => self.list.push(DrawCall::before(quad, first + done)),
            }
        }
    }
}

/// Up to [`DrawCall::MAX_TEXTURES`] ids, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct TextureSet {
    ids: [TextureId; DrawCall::MAX_TEXTURES],
    len: u8,
}

impl TextureSet {
    const EMPTY: Self = Self { ids: [TextureId::FONT; _], len: 0 };

    fn as_slice(&self) -> &[TextureId] {
        &self.ids[..self.len.into()]
    }

    /// Returns whether the set has `id` now, which it has not if it was full.
    fn insert(&mut self, id: TextureId) -> bool {
        let len = usize::from(self.len);
        match self.as_slice().binary_search(&id) {
            Ok(_) => true,
            Err(_) if len == self.ids.len() => false,
            Err(index) => {
                self.ids.copy_within(index..len, index + 1);
                self.ids[index] = id;
                self.len += 1;
                true
            }
        }
    }
}
