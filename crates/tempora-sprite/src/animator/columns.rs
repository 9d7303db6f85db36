//! An archetype's animators as plain slices.

use hecs::{Archetype, ArchetypeColumn, ArchetypeColumnMut};
use tempora_state::{Animator, ClipSetId, Fade, StateMachine};

use super::row::AnimatorRow;
use crate::Sprite;
use crate::row_entities::RowEntities;

/// The borrowed columns of one archetype of animators.
pub(super) struct AnimatorColumns<'w> {
    entities: RowEntities<'w>,
    animators: ArchetypeColumnMut<'w, Animator>,
    machines: Option<ArchetypeColumnMut<'w, StateMachine>>,
    fades: Option<ArchetypeColumnMut<'w, Fade>>,
    clip_sets: Option<ArchetypeColumn<'w, ClipSetId>>,
    sprites: Option<ArchetypeColumnMut<'w, Sprite>>,
}

impl<'w> AnimatorColumns<'w> {
    /// `None` if the archetype has no animators.
    pub(super) fn borrow((archetype, entities): (&'w Archetype, RowEntities<'w>)) -> Option<Self> {
        if archetype.is_empty() {
            return None;
        }
        Some(Self {
            entities,
            animators: archetype.get::<&mut Animator>()?,
            machines: archetype.get::<&mut StateMachine>(),
            fades: archetype.get::<&mut Fade>(),
            clip_sets: archetype.get::<&ClipSetId>(),
            sprites: archetype.get::<&mut Sprite>(),
        })
    }

    pub(super) fn rows(&mut self) -> AnimatorRows<'_> {
        AnimatorRows {
            entities: self.entities,
            animators: &mut self.animators,
            machines: self.machines.as_deref_mut().unwrap_or_default(),
            fades: self.fades.as_deref_mut().unwrap_or_default(),
            clip_sets: self.clip_sets.as_deref().unwrap_or_default(),
            sprites: self.sprites.as_deref_mut().unwrap_or_default(),
        }
    }
}

/// A run of rows of one archetype. A column that it lacks is empty.
pub(super) struct AnimatorRows<'a> {
    pub(super) entities: RowEntities<'a>,
    pub(super) animators: &'a mut [Animator],
    pub(super) machines: &'a mut [StateMachine],
    pub(super) fades: &'a mut [Fade],
    clip_sets: &'a [ClipSetId],
    pub(super) sprites: &'a mut [Sprite],
}

impl AnimatorRows<'_> {
    /// Cuts the rows into chunks of `length` rows, and a shorter one for what is left.
    pub(super) fn chunks(mut self, length: usize) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let count = self.animators.len().min(length);
            (count > 0).then(|| Self {
                entities: self.entities.split_off(count),
                animators: self.animators.split_off_mut(..count).unwrap_or_default(),
                machines: self.machines.split_off_mut(..count).unwrap_or_default(),
                fades: self.fades.split_off_mut(..count).unwrap_or_default(),
                clip_sets: self.clip_sets.split_off(..count).unwrap_or_default(),
                sprites: self.sprites.split_off_mut(..count).unwrap_or_default(),
            })
        })
    }

    #[inline]
    pub(super) fn row(&mut self, row: usize) -> AnimatorRow<'_> {
        AnimatorRow {
            animator: &mut self.animators[row],
            machine: self.machines.get_mut(row),
            fade: self.fades.get_mut(row),
            clip_set: self.clip_sets.get(row),
            sprite: self.sprites.get_mut(row),
        }
    }
}
