//! Showing emitters as they were part of the way through their last step.
//!
//! A particle is a function of its emitter's time, so only that is taken back. Doing so removes the
//! particles that were not born yet, which is why it is done to a copy.

use glam::Vec2;
use hecs::{Entity, World};
use smallvec::SmallVec;
use tempora_core::Time;

use super::emitter::{Emitter, Emitters};
use crate::interpolation::{Recorded, Track, time_between};

/// How one emitter was before the step.
#[derive(Debug)]
struct Before {
    sequence: u64,
    time: Time,
    /// `None` if its entity has jumped since.
    position: Option<Vec2>,
}

#[derive(Debug, Default)]
pub(crate) struct EmitterTrack {
    before: Recorded<SmallVec<[Before; 1]>>,
    /// Whose emitters are in `spare`, in order, while their copies are in the world.
    swapped: Vec<Entity>,
    /// Between frames these are the copies, which are kept for their memory.
    spare: Vec<Emitters>,
}

impl Track for EmitterTrack {
    fn record(&mut self, world: &mut World) {
        let note = |emitter: &Emitter| Before {
            sequence: emitter.inner().sequence,
            time: emitter.time(),
            position: Some(emitter.pose().translation),
        };
        let rows = world.query_mut::<(Entity, &Emitters)>().into_iter();
        self.before.replace(rows.map(|(entity, it)| (entity, it.iter().map(note).collect())));
    }

    /// Its particles have not jumped with it, so their time is still interpolated.
    fn forget(&mut self, entity: Entity) {
        self.before.get_mut(entity).into_iter().flatten().for_each(|it| it.position = None);
    }

    fn apply(&mut self, world: &mut World, alpha: f32) {
        for (entity, emitters) in world.query_mut::<(Entity, &mut Emitters)>() {
            let Some(before) = self.before.get(entity).filter(|_| emitters.may_draw()) else {
                continue;
            };
            match self.spare.get_mut(self.swapped.len()) {
                Some(copy) => copy.clone_from(emitters),
                None => self.spare.push(emitters.clone()),
            }
            std::mem::swap(emitters, &mut self.spare[self.swapped.len()]);
            self.swapped.push(entity);
            for emitter in &mut emitters.0 {
                if let Some(before) =
                    before.iter().find(|it| it.sequence == emitter.inner().sequence)
                {
                    before.take_back(emitter, alpha);
                }
            }
        }
        self.spare.truncate(self.swapped.len());
    }

    fn restore(&mut self, world: &mut World) {
        for (entity, exact) in self.swapped.drain(..).zip(&mut self.spare) {
            if let Ok(copy) = world.query_one_mut::<&mut Emitters>(entity) {
                std::mem::swap(copy, exact);
            }
        }
    }
}

impl Before {
    fn take_back(&self, emitter: &mut Emitter, alpha: f32) {
        let (time, simd) = (time_between(self.time, emitter.time(), alpha), emitter.simd);
        emitter.wake().pool.rewind(time, simd);
        // The head of a ribbon, and the emitter's place among sprites, go by its pose.
        let mut pose = emitter.pose();
        if let Some(position) = self.position {
            pose.translation -= (pose.translation - position) * (1.0 - alpha);
        }
        emitter.set_pose(pose);
    }
}
