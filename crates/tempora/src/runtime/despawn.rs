//! Despawning an entity when an animation ends, as data that can be saved.

use hecs::{Entity, World};
use serde::{Deserialize, Serialize};
use tempora_core::internal::Room;
use tempora_sprite::{AnimatorEvent, despawn_trees, detach_emitters};
use tempora_state::{AnimatorEventKind, ClipId};
use tempora_tween::{TimelineId, TweenId};

use super::events::Event;
use super::source::{Ending, Source};

/// Despawns its entity at the end of the step in which an animation completes, after the closures.
///
/// Unlike a closure it is a component, so snapshots and saved games have it. Insert it before that
/// step, and remove it to spare the entity. The tween or timeline may animate any entity.
///
/// ```
/// use tempora::DespawnAfter;
/// use tempora::prelude::*;
///
/// let (mut world, mut anim) = (World::new(), Animations::new());
/// let number = world.spawn((Transform::IDENTITY,));
/// let digit = world.spawn((Parent(number),));
/// let rise = anim.start(&mut world, Tween::by(number, Transform::Y, -40.0, ms(300)))?;
/// world.insert_one(number, DespawnAfter::tween(rise).with_descendants())?;
///
/// anim.step(&mut world, ms(300))?;
/// assert!(!world.contains(number) && !world.contains(digit));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DespawnAfter {
    awaited: Awaited,
    descendants: bool,
    if_cancelled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Awaited {
    Tween(TweenId),
    Timeline(TimelineId),
    Clip(ClipId),
}

impl DespawnAfter {
    /// Waits for a tween.
    pub const fn tween(tween: TweenId) -> Self {
        Self::new(Awaited::Tween(tween))
    }

    /// Waits for a playing timeline.
    pub const fn timeline(timeline: TimelineId) -> Self {
        Self::new(Awaited::Timeline(timeline))
    }

    /// Waits until the entity's own animator completes `clip`, which may be played later.
    pub const fn clip(clip: ClipId) -> Self {
        Self::new(Awaited::Clip(clip))
    }

    /// Despawns the entity's whole tree.
    #[must_use]
    pub const fn with_descendants(self) -> Self {
        Self { descendants: true, ..self }
    }

    /// Also despawns it if the tween or timeline is cancelled, for any reason.
    #[must_use]
    pub const fn even_if_cancelled(self) -> Self {
        Self { if_cancelled: true, ..self }
    }

    const fn new(awaited: Awaited) -> Self {
        Self { awaited, descendants: false, if_cancelled: false }
    }

    /// Whether it waits for one of `endings`, which are in order of source.
    fn is_among(&self, endings: &[(Source, Ending)]) -> bool {
        let source = match self.awaited {
            Awaited::Tween(id) => Source::Tween(id),
            Awaited::Timeline(id) => Source::Timeline(id),
            Awaited::Clip(_) => return false,
        };
        let from_first = &endings[endings.partition_point(|&(other, _)| other < source)..];
        let mut own = from_first.iter().take_while(|&&(other, _)| other == source);
        own.any(|&(_, ending)| self.if_cancelled || ending == Ending::Completed)
    }
}

/// The entities whose [`DespawnAfter`] has come due.
#[derive(Default)]
pub(super) struct DueDespawns {
    due: Vec<(Entity, DespawnAfter)>,
    /// Working space.
    endings: Vec<(Source, Ending)>,
}

impl DueDespawns {
    /// Adds those that these events are the end for, and returns how much room that needed.
    pub(super) fn collect(
        &mut self,
        world: &mut World,
        of_tweens: impl Iterator<Item = Event>,
        of_animators: &[AnimatorEvent],
    ) -> usize {
        if world.query_mut::<&DespawnAfter>().into_iter().len() == 0 {
            return self.due.len();
        }
        self.endings.clear();
        self.endings.extend(of_tweens.filter_map(|it| Some((Source::of(&it), Ending::of(&it)?))));
        if !self.endings.is_empty() {
            self.endings.sort_unstable_by_key(|&(source, _)| source);
            let waiting = world.query_mut::<(Entity, &DespawnAfter)>().into_iter();
            let due = waiting.filter(|(_, despawn)| despawn.is_among(&self.endings));
            self.due.extend(due.map(|(entity, &despawn)| (entity, despawn)));
        }
        for event in of_animators {
            if let AnimatorEventKind::Completed { clip, .. } = event.kind
                && let Ok(&despawn) = world.query_one_mut::<&DespawnAfter>(event.entity)
                && despawn.awaited == Awaited::Clip(clip)
            {
                self.due.push((event.entity, despawn));
            }
        }
        self.due.len().max(self.endings.len())
    }

    /// Despawns them, unless a closure has spared them since.
    pub(super) fn carry_out(&mut self, world: &mut World) {
        if self.due.is_empty() {
            return;
        }
        self.due.retain(|(entity, due)| world.query_one_mut::<&DespawnAfter>(*entity) == Ok(due));
        // The order decides which handles hecs issues next, and so must not be that of its rows.
        self.due.sort_unstable_by_key(|&(entity, _)| entity);
        let roots = self.due.iter().filter(|(_, due)| due.descendants);
        despawn_trees(world, roots.map(|&(entity, _)| entity));
        // Those that have gone with a tree are dead by now.
        for (entity, _) in self.due.drain(..) {
            detach_emitters(world, entity);
            _ = world.despawn(entity);
        }
    }

    pub(super) fn clear(&mut self) {
        self.due.clear();
    }

    pub(super) fn trim(&mut self, room: Room) {
        self.endings.clear();
        room.trim(&mut self.endings);
        room.trim(&mut self.due);
    }
}
