//! Runs of quads that share one texture, for renderers that bind one at a time.

use std::ops::Range;
use std::sync::{Mutex, OnceLock, PoisonError};

use crate::{Instance, TextureId};

/// Consecutive instances that share a texture and a blend state: one draw call, for a renderer that
/// binds one texture at a time.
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

/// The batches of a list, which are worked out when they are first asked for.
#[derive(Debug, Default)]
pub(super) struct LazyBatches {
    batches: OnceLock<Vec<Batch>>,
    /// The memory of the batches that were last forgotten, so that asking does not allocate.
    spare: Mutex<Vec<Batch>>,
}

impl LazyBatches {
    /// The batches of `instances`, without the quads that show `target`.
    pub(super) fn get(&self, instances: &[Instance], target: Option<TextureId>) -> &[Batch] {
        self.batches.get_or_init(|| {
            let mut spare = self.spare.lock().unwrap_or_else(PoisonError::into_inner);
            let mut batches = std::mem::take(&mut *spare);
            let mut end = 0;
            let state = |quad: &Instance| (quad.texture, quad.multiplies());
            for run in instances.chunk_by(|a, b| state(a) == state(b)) {
                let ((texture, multiply), start) = (state(&run[0]), end);
                end += run.len() as u32;
                if Some(texture) != target {
                    batches.push(Batch { texture, multiply, instances: start..end });
                }
            }
            batches
        })
    }

    /// Takes note that the instances have changed.
    pub(super) fn forget(&mut self) {
        if let Some(mut batches) = self.batches.take() {
            batches.clear();
            self.spare = Mutex::new(batches);
        }
    }
}

/// A copy works its batches out again.
impl Clone for LazyBatches {
    fn clone(&self) -> Self {
        Self::default()
    }
}
