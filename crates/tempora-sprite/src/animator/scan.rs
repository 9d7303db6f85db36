//! Stepping one batch: finding the few rows that are due, and handling them in short, tight passes.
//!
//! Each pass hands fewer rows on to a dearer one:
//!
//! | Pass | Takes | Does |
//! |---|---|---|
//! | `pose_replaced_sprites` | Every row | Shows the frame on a sprite that the host has replaced |
//! | `sift` | Every row | Compares its wake time with the clock |
//! | `enter_quiet_frames` | Those that are due | Shows the next frame, if that raises no event |
//! | `step_one` | Those that are left | Shows the next frame with its events |
//! | `drive` | The rest | Runs a whole driver |
//!
//! The cost is mostly cache misses on the sprites of scattered rows, and wrongly guessed branches.
//! So due rows are found without a branch, a mask of them at a time, and the next animators load while
//! their sprites are written. The hot loops are not inlined, which leaves each all the registers.

use hecs::Entity;
use smallvec::SmallVec;
use tempora_core::Time;
use tempora_core::internal::{MOST_EVENTS_HELD, SetBits};
use tempora_state::internal::{is_animator_due, is_machine_due, try_next_frame, try_quiet_frame};
use tempora_state::{Animator, Clips, Fade};

use super::AnimatorEvent;
use super::columns::AnimatorRows;
use super::event::EventRecorder;
use super::row::{
    AnimatorContext, AnimatorRow, StepStart, end_lost_fade, is_replaced, show, show_weight,
};
use crate::Sprite;
use crate::masks::{MASK_ROWS, mask_of};

/// How many rows go through the passes together: few enough to stay in the nearest cache.
const CHUNK_ROWS: usize = 512;

/// What every batch of a step reads.
#[derive(Clone, Copy)]
pub(super) struct StepInputs<'a> {
    pub(super) context: AnimatorContext<'a>,
    /// Each group's time, and last the default group's again, for groups that the clocks lack.
    pub(super) nows: &'a [Time],
    pub(super) start: StepStart,
    /// Takes a batch's events off its hands, when a very long step makes them many.
    pub(super) relieve: &'a (dyn Fn(&mut Vec<AnimatorEvent>) + Sync),
}

/// What one batch produces. Aligned, so that threads filling neighbours share no cache line.
#[derive(Clone, Debug, Default)]
#[repr(align(128))]
pub(super) struct BatchResults {
    pub(super) events: Vec<AnimatorEvent>,
    /// Fades that began on entities with no [`Fade`] component yet.
    pub(super) first_fades: Vec<(Entity, Fade)>,
}

impl StepInputs<'_> {
    pub(super) fn run(self, rows: AnimatorRows<'_>, output: &mut BatchResults) {
        // With one group, every animator's time is the same, and need not be looked up.
        match *self.nows {
            [now, _] => self.run_with(|_| now, rows, output),
            _ => self.run_with(|animator| self.now(animator), rows, output),
        }
    }

    fn run_with(
        self,
        now: impl Fn(&Animator) -> Time + Copy,
        rows: AnimatorRows<'_>,
        output: &mut BatchResults,
    ) {
        let mut eventful = SmallVec::<[_; CHUNK_ROWS]>::new();
        for mut rows in rows.chunks(CHUNK_ROWS) {
            pose_replaced_sprites(&mut rows, self.context.clips);
            let left = self.sift(&mut rows, now);
            // Looking the entities up in a loop of their own lets those loads overlap.
            eventful.clear();
            for (left, first) in left.into_iter().zip((0..).step_by(MASK_ROWS)) {
                for row in SetBits::<MASK_ROWS>(left).map(|bit| first + bit) {
                    eventful.push((row, rows.entities.entity(row)));
                }
            }
            for &(row, entity) in &eventful {
                self.step_one(entity, rows.row(row), now, output);
            }
            show_fades(&mut rows, now);
        }
    }

    /// Deals with the rows that only enter their next frame, in silence, and returns masks of the
    /// others that are due.
    #[inline(never)]
    fn sift(
        self,
        rows: &mut AnimatorRows<'_>,
        now: impl Fn(&Animator) -> Time + Copy,
    ) -> [u64; CHUNK_ROWS / MASK_ROWS] {
        let mut left = [0; _];
        for (left, machines) in left.iter_mut().zip(rows.machines.chunks(MASK_ROWS)) {
            *left = mask_of(machines, is_machine_due);
        }
        let mut sprites = rows.sprites.chunks_mut(MASK_ROWS);
        for (left, animators) in left.iter_mut().zip(rows.animators.chunks_mut(MASK_ROWS)) {
            let due = mask_of(animators, |animator| is_animator_due(animator, now(animator)));
            let sprites = sprites.next().unwrap_or_default();
            *left |= enter_quiet_frames(due & !*left, animators, sprites, self.context.clips, now);
        }
        left
    }

    /// Steps one animator that may have events.
    #[inline(always)]
    fn step_one(
        self,
        entity: Entity,
        row: AnimatorRow<'_>,
        now: impl Fn(&Animator) -> Time,
        output: &mut BatchResults,
    ) {
        let AnimatorContext { clips, clocks, .. } = self.context;
        let (group, now) = (row.animator.group(), now(row.animator));
        let record = |time, kind| output.events.push(AnimatorEvent { time, entity, kind });
        let mut recorder = EventRecorder::new(clocks, group, record);
        if row.machine.as_deref().is_some_and(is_machine_due) {
            return self.drive(entity, row, output);
        }
        match (try_next_frame(row.animator, clips, now, &mut recorder), row) {
            (Some(pose), AnimatorRow { animator, sprite: Some(sprite), .. }) => {
                show(sprite, pose, animator);
            }
            (Some(_), _) => {}
            (None, row) => self.drive(entity, row, output),
        }
    }

    /// Steps one animator with the full logic.
    #[inline(never)]
    fn drive(self, entity: Entity, row: AnimatorRow<'_>, output: &mut BatchResults) {
        let (clocks, group, now) =
            (self.context.clocks, row.animator.group(), self.now(row.animator));
        let record = |time, kind| output.events.push(AnimatorEvent { time, entity, kind });
        let mut recorder = EventRecorder::new(clocks, group, record);
        let start = self.start.time(clocks, group);
        let ((), first_fade) = row.drive(self.context, start, &mut recorder, |driver| {
            driver.advance_to(now);
            // The machine stays awake, and so decides once its group resumes.
            if !clocks.is_paused(group) {
                driver.listener().call_time = Some(clocks.host_now());
                driver.decide();
            }
        });
        output.first_fades.extend(first_fade.map(|fade| (entity, fade)));
        if output.events.len() > MOST_EVENTS_HELD {
            (self.relieve)(&mut output.events);
        }
    }

    #[inline]
    fn now(&self, animator: &Animator) -> Time {
        self.nows[animator.group().index().min(self.nows.len() - 1)]
    }
}

/// Shows each animator's pose on a sprite that is not the one that it last showed that on.
#[inline(never)]
fn pose_replaced_sprites(rows: &mut AnimatorRows<'_>, clips: &Clips) {
    for (row, (sprite, animator)) in rows.sprites.iter_mut().zip(&*rows.animators).enumerate() {
        if is_replaced(sprite, animator)
            && animator.is_enabled()
            && let Some(pose) = animator.pose(clips)
        {
            if let Some(fade) = rows.fades.get_mut(row) {
                end_lost_fade(sprite, animator, fade);
            }
            show(sprite, pose, animator);
        }
    }
}

/// Enters the next frame of each row in `due` where that raises no event, and returns the others.
#[inline(never)]
fn enter_quiet_frames(
    due: u64,
    animators: &mut [Animator],
    sprites: &mut [Sprite],
    clips: &Clips,
    now: impl Fn(&Animator) -> Time,
) -> u64 {
    let mut left = 0;
    for row in SetBits::<MASK_ROWS>(due) {
        let animator = &mut animators[row];
        match (try_quiet_frame(animator, clips, now(animator)), sprites.get_mut(row)) {
            (Some(pose), Some(sprite)) => show(sprite, pose, animator),
            (Some(_), None) => {}
            (None, _) => left |= 1 << row,
        }
    }
    left
}

/// Writes the weight of each running fade, which changes in every step, due or not.
fn show_fades(rows: &mut AnimatorRows<'_>, now: impl Fn(&Animator) -> Time) {
    for (row, (fade, animator)) in rows.fades.iter_mut().zip(&*rows.animators).enumerate() {
        if *fade == Fade::NONE || !animator.is_enabled() {
            continue;
        }
        let weight = fade.weight(now(animator));
        if weight.is_none() {
            *fade = Fade::NONE;
        }
        if let Some(sprite) = rows.sprites.get_mut(row) {
            show_weight(sprite, weight);
        }
    }
}
