//! Taking a tween out to change it, and deciding afterwards what will wake it.

use std::borrow::Cow;

use tempora_core::Time;

use super::records::Body;
use super::run::{Phase, Run, Wake};
use super::{PageMut, cell_of};
use crate::event::{ChainNews, TweenId};
use crate::lanes::{Lane, Leg};

impl PageMut<'_> {
    /// The tween `id` in its full form, if it lives.
    pub(crate) fn view(&self, id: TweenId) -> Option<Cow<'_, Run>> {
        match &self.page.records.find(id.slot, id.serial)?.body {
            Body::Packed(packed) => Some(Cow::Owned(self.unpack(id.slot, *packed))),
            Body::Full { run, .. } => Some(Cow::Borrowed(run)),
            Body::Free | Body::Open { .. } => None,
        }
    }

    /// Changes the tween in `slot`, if there is one. It is freed if it has then ended, unless kept.
    pub(crate) fn edit<R>(
        &mut self,
        slot: u32,
        change: impl FnOnce(&mut Self, &mut Run) -> R,
    ) -> Option<R> {
        let mut run = self.open(slot)?;
        let result = change(self, &mut run);
        self.close(run);
        Some(result)
    }

    /// Adds an idle tween.
    pub(super) fn add(&mut self, run: Run) {
        let (serial, cell) = (run.id.serial, cell_of(run.target));
        let run = self.boxed(run);
        let body = self.page.records.full_body(cell, run);
        self.page.records.insert(serial, cell, body, false);
    }

    fn boxed(&mut self, run: Run) -> Box<Run> {
        self.page.runs += 1;
        match self.page.spare_runs.0.pop() {
            Some(mut spare) => {
                *spare = run;
                spare
            }
            None => Box::new(run),
        }
    }

    fn open(&mut self, slot: u32) -> Option<Box<Run>> {
        let body = &mut self.page.records[slot].body;
        let cell = body.cell()?;
        let mut run = match std::mem::replace(body, Body::Open { cell }) {
            Body::Full { run, .. } => run,
            Body::Packed(packed) => self.boxed(self.unpack(slot, packed)),
            Body::Free | Body::Open { .. } => return None,
        };
        match run.wake {
            Wake::Lanes => self.drop_lanes(&mut run),
            Wake::EveryStep(index) => self.leave_every_step(index),
            Wake::Never | Wake::Alarm(_) => {}
        }
        Some(run)
    }

    fn close(&mut self, mut run: Box<Run>) {
        let (slot, cell) = (run.id.slot, cell_of(run.target));
        if run.has_ended() && !run.kept {
            self.page.records.remove(slot, cell);
            self.page.runs -= 1;
            return self.page.spare_runs.0.push(run);
        }
        run.wake = self.next_wake(&mut run);
        self.announce_end(&mut run);
        self.page.records.relink(slot, cell, run.owns_scalars());
        self.page.records[slot].body = self.page.records.full_body(cell, run);
    }

    fn next_wake(&mut self, run: &mut Run) -> Wake {
        if !run.is_moving() {
            return Wake::Never;
        }
        if run.phase == Phase::Waiting {
            return self.alarm(run, run.offset);
        }
        let position = run.position(self.clocks.now(run.group));
        let point = run.cycles.locate(position);
        let has_news =
            point.play != run.play || position == run.destination() || run.reports_updates;
        if !has_news && point.elapsed < run.cycles.length && self.take_lanes(run).is_some() {
            return Wake::Lanes;
        }
        let play_end = run.cycles.start_of(point.play) + run.cycles.length;
        if !has_news && position > play_end && run.cycles.locate(run.posed) == point {
            let backwards = run.playhead.is_backwards();
            return self.alarm(
                run,
                if backwards { play_end } else { run.cycles.start_of(point.play + 1) },
            );
        }
        self.page.every_step.push(run.id.slot);
        Wake::EveryStep(self.page.every_step.len() as u32 - 1)
    }

    fn alarm(&mut self, run: &Run, position: Time) -> Wake {
        let time = run.playhead.reaches(position);
        if run.wake != Wake::Alarm(time) {
            self.page.alarms.set(run.group, time, run.id);
        }
        Wake::Alarm(time)
    }

    /// Gives every strand a lane for the current play, or none of them.
    fn take_lanes(&mut self, run: &mut Run) -> Option<()> {
        let start = run.cycles.start_of(run.play);
        let point = run.cycles.locate(start);
        let mut ends = (start, start + run.cycles.length);
        if point.mirrored && !run.shape.same_curve {
            ends = (ends.1, ends.0);
        }
        let leg = Leg::between(&run.playhead, ends.0, ends.1)?;
        let taken = run
            .strands
            .iter_mut()
            .filter(|strand| strand.owned != 0 || run.shape.additive)
            .try_for_each(|strand| {
                let field = strand.part.field;
                let (from, to) = strand
                    .part
                    .line(&run.shape, strand.found, point)
                    .filter(|_| strand.owned == field.full())?;
                let lane = Lane {
                    ease: run.shape.ease,
                    group: run.group,
                    leg,
                    from,
                    to,
                    owner: run.id.slot,
                };
                strand.track = Some(self.lanes.tweens.insert(field, cell_of(run.target), &lane)?);
                Some(())
            });
        if taken.is_none() {
            self.drop_lanes(run);
        }
        taken
    }

    fn drop_lanes(&mut self, run: &mut Run) {
        for track in run.strands.iter_mut().filter_map(|strand| strand.track.take()) {
            self.lanes.tweens[track].remove(cell_of(run.target));
        }
    }

    fn leave_every_step(&mut self, index: u32) {
        self.page.every_step.swap_remove(index as usize);
        if let Some(&moved) = self.page.every_step.get(index as usize)
            && let Body::Full { run, .. } = &mut self.page.records[moved].body
        {
            run.wake = Wake::EveryStep(index);
        }
    }

    fn announce_end(&mut self, run: &mut Run) {
        let will_end =
            !run.followers.is_empty() && run.is_moving() && run.destination() != Time::NEVER;
        let time = if will_end {
            run.playhead.reaches(run.destination().max(run.offset))
        } else {
            Time::NEVER
        };
        if std::mem::replace(&mut run.expected_end, time) != time && will_end {
            self.output.chain_news.push(ChainNews::Expected {
                leader: run.id,
                group: run.group,
                time,
            });
        }
    }
}
