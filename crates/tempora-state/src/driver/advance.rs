//! Letting time pass: from one frame boundary or exit time to the next.

use tempora_core::{MAX_CYCLES_PER_STEP, Time};

use super::laps::LapFinder;
use super::states::Arrival;
use super::{Driver, FrameEntry};
use crate::playback::Flags;
use crate::{AnimatorEventKind, Clip, Listener};

/// What one call of [`Driver::advance_to`] has to remember.
struct Advance {
    /// The time that it is heading for.
    until: Time,
    /// How many plays it has ended.
    plays: u64,
    laps: LapFinder,
}

impl<L: Listener> Driver<'_, L> {
    /// Lets time pass until the clock shows `now`: enters frames and takes timed transitions, each
    /// at its exact time, or first of all if it is due already. A time that has passed does nothing.
    ///
    /// Past [`MAX_CYCLES_PER_STEP`] cycles of a clip, or rounds of timed transitions, the rest
    /// become one event with a count.
    pub fn advance_to(&mut self, now: Time) {
        let until = now.clamp(self.now, Time::LIMIT);
        if until > self.now {
            self.take_overdue_exit();
        }
        let mut advance = Advance { until, plays: 0, laps: LapFinder::default() };
        while self.animator.is_due(until) {
            self.now = self.animator.timer.wake;
            match self.clip() {
                Some(clip) => self.arrive(clip, &mut advance),
                None => self.lose_clip(self.animator.clip.id()),
            }
        }
        self.now = until;
    }

    /// Deals with the timer reaching its goal, and gives it another.
    ///
    /// Things that fall on one tick happen in this order: the clip completes, a timed transition
    /// is taken, the clip loops, the next frame is entered. A transition forestalls the last two.
    #[inline]
    fn arrive(&mut self, clip: &Clip, advance: &mut Advance) {
        let position = self.animator.timer.goal;
        let (next, showing) = clip.after(self.animator.showing);
        let ends_frame = !self.is(Flags::MID_FRAME | Flags::COMPLETE);
        let ends_play = ends_frame && clip.ends_play(showing, position);
        let length = if ends_play { self.animator.length(clip) } else { Time::NEVER };
        let completes = position >= length;
        if completes {
            self.animator.flags.insert(Flags::COMPLETE);
            self.wake_machine();
            self.report(AnimatorEventKind::Completed { clip: self.animator.clip.id() });
        }

        let finishes = completes || (ends_play && length == Time::NEVER);
        let arrival = Arrival { finishes, ends_frame };
        if self.try_timed_exit(clip, arrival, advance.until, &mut advance.laps) {
            return;
        }
        if completes && self.resume_at_goal() {
            return;
        }
        if completes || !ends_frame {
            self.relocate(clip);
            return;
        }
        if ends_play {
            let count = self.skip_cycles(clip, length, advance).saturating_add(1);
            self.report(AnimatorEventKind::Looped { clip: self.animator.clip.id(), count });
        }
        self.animator.showing = next;
        self.announce(clip, FrameEntry::AtStart);
        self.aim(clip, self.animator.timer.goal + showing.duration);
    }

    /// At the end of a play, passes over whole cycles if the step has had its fill of them, up to
    /// whatever happens next. Returns how many plays that was.
    #[inline]
    fn skip_cycles(&mut self, clip: &Clip, length: Time, advance: &mut Advance) -> u64 {
        let wide = |time: Time| i128::from(time.ticks());
        let cycle = wide(clip.cycle());
        let mut position = wide(self.animator.timer.goal);
        let mut cycles = 0;

        advance.plays += 1;
        if advance.plays > MAX_CYCLES_PER_STEP * clip.plays_per_cycle() {
            // The skip must stop short of the clip's end and of any exit that would be taken.
            let mut room = self.animator.timer.lead(advance.until);
            let end = length.min(self.next_open_exit_time(clip));
            if end != Time::NEVER {
                room = room.min(wide(end) - 1 - position);
            }
            cycles = room.max(0) / cycle;
            self.animator.timer.skip(cycles * cycle);
            self.now = self.animator.timer.wake;
            position += cycles * cycle;
        }
        // A fast endless clip would outrun the range of a time, and only its phase matters by then.
        if position >= wide(Time::LIMIT) {
            position -= (position - wide(Time::LIMIT) / 2) / cycle * cycle;
        }
        self.animator.timer.goal = Time::from_ticks(position as i64);
        u64::try_from(cycles).unwrap_or(u64::MAX).saturating_mul(clip.plays_per_cycle())
    }
}
