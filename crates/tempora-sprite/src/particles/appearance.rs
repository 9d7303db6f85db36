//! How particles look through one camera.

use std::ops::Range;

use glam::Affine2;

use super::cull::ViewportTest;
use super::def::EmitterDef;
use super::evaluate::Evaluator;
use super::quads::{Picture, QuadWriter};
use crate::Instance;
use crate::render::extract::{ExtractContext, TextureSummary};

/// How many of the latest [`Appearance`]s are searched for one that an emitter can share.
const RECENT: usize = 16;

/// What all the particles of an emitter have in common. Emitters in world space share their
/// description's.
#[derive(Clone, Debug)]
pub(super) struct Appearance {
    /// Where the description is in memory. The world is borrowed, so that identifies it.
    def_address: usize,
    /// Its part of [`Appearances::pictures`].
    pictures: Range<usize>,
    pub(super) textures: TextureSummary,
    pub(super) viewport: ViewportTest,
    /// For particles in local space.
    to_world: Option<Affine2>,
}

/// The appearances of one frame, by index.
#[derive(Clone, Debug, Default)]
pub(super) struct Appearances {
    list: Vec<Appearance>,
    pictures: Vec<Picture>,
}

impl Appearances {
    pub(super) fn clear(&mut self) {
        self.list.clear();
        self.pictures.clear();
    }

    #[inline]
    pub(super) fn get(&self, index: u32) -> &Appearance {
        &self.list[index as usize]
    }

    /// Finds or makes an appearance. `None` if its particles cannot be drawn.
    #[inline]
    pub(super) fn index_of(
        &mut self,
        context: &ExtractContext<'_>,
        def: &EmitterDef,
        to_world: Option<Affine2>,
    ) -> Option<u32> {
        let def_address = std::ptr::from_ref(def).addr();
        let mut recent = self.list.iter().enumerate().rev().take(RECENT);
        if to_world.is_none()
            && let Some((index, _)) = recent.find(|(_, known)| known.def_address == def_address)
        {
            return Some(index as u32);
        }
        let (first, pose) = (self.pictures.len(), to_world.unwrap_or_default());
        let radius = Picture::extend(&mut self.pictures, def, context, pose.matrix2)?;
        self.list.push(Appearance {
            def_address,
            pictures: first..self.pictures.len(),
            textures: Picture::textures(&self.pictures[first..]),
            viewport: ViewportTest::new(context.view, &pose, radius)?,
            to_world,
        });
        Some(self.list.len() as u32 - 1)
    }

    /// A writer to `out`, of particles that have the appearance at `index`.
    #[inline]
    pub(super) fn writer<'a>(
        &'a self,
        index: u32,
        evaluator: Evaluator<'a>,
        out: &'a mut [Instance],
    ) -> QuadWriter<'a> {
        let Appearance { pictures, to_world, .. } = self.get(index);
        QuadWriter::new(evaluator, &self.pictures[pictures.clone()], *to_world, out)
    }
}
