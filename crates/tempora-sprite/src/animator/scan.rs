//! Stepping one batch: finding the few rows that are due, and handling them in short, tight passes.
//!
//! Each pass hands fewer rows on to a dearer one:
//!
//! | Pass | Takes | Does |
//! |---|---|---|
//! | `list_due` | Every row | Compares its wake time with the clock |
//! | `enter_quiet_frames` | Those that are due | Shows the next frame, if that raises no event |
//! | `step_one` | The rest | Shows the next frame with its events, or else runs a whole driver |
//!
//! The cost is mostly cache misses on the sprites of scattered rows, and wrongly guessed branches.
//! So due rows are listed without a branch, and their sprites are loaded ahead. The hot loops
//! are not inlined, which leaves each of them all the registers.

use hecs::Entity;
use prefetch_index::prefetch_index;
use tempora_core::Time;
use tempora_state::internal::{is_animator_due, is_machine_due, try_next_frame, try_quiet_frame};
use tempora_state::{Animator, Fade};

use super::AnimatorEvent;
use super::columns::AnimatorRows;
use super::event::EventRecorder;
use super::row::{AnimatorContext, AnimatorRow, StepStart, show, show_weight};

/// How many rows go through the passes together: few enough to stay in the nearest cache.
const CHUNK_ROWS: usize = 512;

/// How many due rows ahead the load of a sprite is started.
const LOOK_AHEAD: usize = 24;

/// What every batch of a step reads.
#[derive(Clone, Copy)]
pub(super) struct StepInputs<'a> {
    pub(super) context: AnimatorContext<'a>,
    /// Each group's time, and last the default group's again, for groups that the clocks lack.
    pub(super) nows: &'a [Time],
    pub(super) start: StepStart,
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
        let mut list = [0; CHUNK_ROWS];
        let mut entities = [Entity::DANGLING; CHUNK_ROWS];
        for mut rows in rows.chunks(CHUNK_ROWS) {
            let due = list_due(&rows, now, &mut list);
            let eventful = self.enter_quiet_frames(&mut rows, now, due);
            // Looking the entities up in a loop of their own lets those loads overlap.
            for (entity, &row) in entities.iter_mut().zip(eventful) {
                *entity = rows.entities.entity(row.into());
            }
            for (&entity, &row) in entities.iter().zip(eventful) {
                self.step_one(entity, rows.row(row.into()), output);
            }
            show_fades(&mut rows, now);
        }
    }

    /// Deals with the rows that only enter their next frame, in silence, and returns the rest.
    #[inline(never)]
    fn enter_quiet_frames<'d>(
        self,
        rows: &mut AnimatorRows<'_>,
        now: impl Fn(&Animator) -> Time,
        due: &'d mut [u16],
    ) -> &'d [u16] {
        let (clips, mut left) = (self.context.clips, 0);
        let (animators, machines, sprites) =
            (&mut *rows.animators, &*rows.machines, &mut *rows.sprites);
        due.iter().take(LOOK_AHEAD).for_each(|&row| prefetch_index(&*sprites, row.into()));
        for index in 0..due.len() {
            if let Some(&later) = due.get(index + LOOK_AHEAD) {
                prefetch_index(&*sprites, later.into());
            }
            let row = usize::from(due[index]);
            let animator = &mut animators[row];
            if !machines.get(row).is_some_and(is_machine_due)
                && let Some(pose) = try_quiet_frame(animator, clips, now(animator))
            {
                if let Some(sprite) = sprites.get_mut(row) {
                    show(sprite, pose);
                }
            } else {
                // The list is closed up in place: `left` never passes `index`.
                due[left] = due[index];
                left += 1;
            }
        }
        &due[..left]
    }

    /// Steps one animator that may have events.
    #[inline]
    fn step_one(self, entity: Entity, row: AnimatorRow<'_>, output: &mut BatchResults) {
        let AnimatorContext { clips, clocks, .. } = self.context;
        let (group, now) = (row.animator.group(), self.now(row.animator));
        let record = |time, kind| output.events.push(AnimatorEvent { time, entity, kind });
        let mut recorder = EventRecorder::new(clocks, group, record);
        if !row.machine.as_deref().is_some_and(is_machine_due)
            && let Some(pose) = try_next_frame(row.animator, clips, now, &mut recorder)
        {
            if let Some(sprite) = row.sprite {
                show(sprite, pose);
            }
            return;
        }
        let start = self.start.time(clocks, group);
        let ((), first_fade) = row.drive(self.context, start, &mut recorder, |driver| {
            driver.advance_to(now);
            driver.listener().call_time = Some(clocks.host_now());
            driver.decide();
        });
        output.first_fades.extend(first_fade.map(|fade| (entity, fade)));
    }

    #[inline]
    fn now(&self, animator: &Animator) -> Time {
        self.nows[animator.group().index().min(self.nows.len() - 1)]
    }
}

/// Lists the rows that are due. Which those are is as good as random, so there is no branch on it.
#[inline(never)]
fn list_due<'l>(
    rows: &AnimatorRows<'_>,
    now: impl Fn(&Animator) -> Time,
    list: &'l mut [u16; CHUNK_ROWS],
) -> &'l mut [u16] {
    let mut count = 0;
    let mut consider = |row: usize, is_due: bool| {
        // Every row is written, and the next overwrites it unless it was due. The remainder only
        // spares a bounds check.
        list[count % CHUNK_ROWS] = row as u16;
        count += usize::from(is_due);
    };
    let wakes = rows.animators.iter().map(|animator| is_animator_due(animator, now(animator)));
    if rows.machines.is_empty() {
        wakes.enumerate().for_each(|(row, wakes)| consider(row, wakes));
    } else {
        let rows = wakes.zip(&*rows.machines).enumerate();
        rows.for_each(|(row, (wakes, machine))| consider(row, wakes | is_machine_due(machine)));
    }
    &mut list[..count]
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
