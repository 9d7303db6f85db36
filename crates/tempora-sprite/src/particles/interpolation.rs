//! Showing emitters as they were part of the way through their last step.
//!
//! A particle is a function of its emitter's time, so only that is taken back. Doing so removes the
//! particles that were not born yet, which is why it is done to a copy.

use glam::Vec2;
use hecs::{Entity, Satisfies, World};
use smallvec::SmallVec;
use tempora_core::Time;

use super::emitter::{Emitter, Emitters};
use super::lingering::Lingering;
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
    /// The time of each emitter that may move to a [`Lingering`] entity, by its sequence. `None` until
    /// something is recorded.
    may_linger: Option<Vec<(u64, Time)>>,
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

        let may_linger = self.may_linger.get_or_insert_default();
        may_linger.clear();
        let emitters = world.query_mut::<&Emitters>().into_iter().flat_map(Emitters::iter);
        let lingering = emitters.filter(|it| it.def().linger);
        may_linger.extend(lingering.map(|it| (it.inner().sequence, it.time())));
        may_linger.sort_unstable();
    }

    /// Its particles have not jumped with it, so their time is still interpolated.
    fn forget(&mut self, entity: Entity) {
        self.before.get_mut(entity).into_iter().flatten().for_each(|it| it.position = None);
    }

    fn apply(&mut self, world: &mut World, alpha: f32) {
        let rows = world.query_mut::<(Entity, &mut Emitters, Satisfies<&Lingering>)>();
        for (entity, emitters, is_lingering) in rows {
            if !emitters.may_draw() {
                continue;
            }
            let before = match (self.before.get(entity), &self.may_linger) {
                (Some(before), _) => before,
                (None, Some(times)) if is_lingering => {
                    &emitters.iter().map(|it| Before::of_new_lingering(it, times)).collect()
                }
                (None, _) => continue,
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
    /// For an emitter that has left its dead entity in this step, or else is a burst that began in it.
    fn of_new_lingering(emitter: &Emitter, times: &[(u64, Time)]) -> Self {
        let sequence = emitter.inner().sequence;
        let known = times.binary_search_by_key(&sequence, |&(sequence, _)| sequence);
        Self { sequence, time: known.map_or(Time::ZERO, |index| times[index].1), position: None }
    }

    fn take_back(&self, emitter: &mut Emitter, alpha: f32) {
        let (time, simd) = (time_between(self.time, emitter.time(), alpha), emitter.simd);
        emitter.wake().pool.rewind(time, simd);
        // The head of a ribbon, and the emitter's place among sprites, go by its pose.
        let mut pose = emitter.pose();
        // A ribbon that has been cut has jumped, even if only an ancestor was marked.
        let is_cut = emitter.inner().cuts.last() >= Some(&self.time);
        if let Some(position) = self.position.filter(|_| !is_cut) {
            pose.translation -= (pose.translation - position) * (1.0 - alpha);
        }
        emitter.set_pose(pose);
    }
}
