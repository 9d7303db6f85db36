//! The playback controls.

use tempora_core::internal::Speed;
use tempora_core::{Group, Time};

use super::{Driver, FrameEntry, PlayOptions};
use crate::playback::{Flags, SubTickTime};
use crate::{Animator, AnimatorError, ClipId, ClipSetId, Fade, Listener, Looping};

impl<L: Listener> Driver<'_, L> {
    /// Plays a clip from its first frame, or as `options` say.
    ///
    /// Unless they ask for a restart, the current clip is resumed if paused or stopped, and
    /// turned round if it runs the other way than they say. A state machine stays in its state, and
    /// its transitions go on.
    ///
    /// # Errors
    /// If the clip is from another registry, or the options cannot be used.
    pub fn play(&mut self, clip: ClipId, options: PlayOptions) -> Result<(), AnimatorError> {
        let options = options.check()?;
        self.clips.get(clip).ok_or(AnimatorError::UnknownClip(clip))?;
        let turns = options.backwards != self.animator.is_reversed();
        if clip != self.animator.clip.id() {
            let by_state = self
                .machine
                .as_ref()
                .is_some_and(|running| running.state.clip(running.instance, self.clip_set) == clip);
            self.animator.flags.set(Flags::STATE_CLIP, by_state);
            self.start_now(clip, options);
            self.resume_machine_after(options);
        } else if options.restart || turns && self.is(Flags::STOPPED) {
            self.start_now(clip, PlayOptions { keep_phase: false, ..options });
            self.resume_machine_after(options);
        } else {
            if self.is(Flags::STOPPED) {
                self.animator.override_plays(options.plays);
            }
            if self.is(Flags::STOPPED) || options.then_resume {
                self.resume_machine_after(options);
            }
            self.resume();
            if turns {
                self.turn_round();
            }
        }
        Ok(())
    }

    /// Plays the current clip forwards from its first frame, as often as it was last asked to.
    pub fn restart(&mut self) {
        self.face_forwards();
        if let Some(clip) = self.clip() {
            self.animator.timer.place(self.now, SubTickTime::ZERO);
            self.start(self.animator.clip, clip, Time::ZERO, Time::ZERO);
            self.announce(clip, FrameEntry::AtStart);
        }
    }

    /// Holds the clip, its fade and the state machine.
    pub fn pause(&mut self) {
        if !self.is(Flags::PAUSED | Flags::STOPPED) {
            self.change(|animator| animator.flags.insert(Flags::PAUSED));
        }
    }

    /// Goes on after a pause, or from the start after a stop.
    pub fn resume(&mut self) {
        if self.is(Flags::PAUSED | Flags::STOPPED) {
            self.change(|animator| animator.flags.remove(Flags::PAUSED | Flags::STOPPED));
        }
    }

    /// Rewinds to the first frame and holds there, ending any fade. That frame's markers fire when
    /// it plays again.
    pub fn stop(&mut self) {
        self.face_forwards();
        if let Some(clip) = self.clip().filter(|_| !self.is(Flags::STOPPED)) {
            *self.fade = Fade::NONE;
            self.animator.flags.remove(Flags::PAUSED);
            self.animator.flags.insert(Flags::STOPPED);
            self.jump(clip, Time::ZERO);
            self.announce(clip, FrameEntry::AtStart);
        }
    }

    /// Sets the speed, which scales per-frame durations too. Zero holds the frame.
    ///
    /// # Errors
    /// If `speed` is not from 0 to 5,000.
    pub fn set_speed(&mut self, speed: f64) -> Result<(), AnimatorError> {
        let speed = Speed::new(speed)?;
        self.change(|animator| animator.timer.set_speed(speed));
        Ok(())
    }

    /// Disables the animator, which holds it without changing its state, or enables it.
    pub fn set_enabled(&mut self, enabled: bool) {
        self.change(|animator| animator.flags.set(Flags::DISABLED, !enabled));
    }

    /// Sets how often its clips play. A play that is under way is finished first, and a clip that
    /// is complete stays so.
    pub fn set_looping(&mut self, looping: Looping) {
        self.animator.set_looping(looping);
    }

    /// Turns the reporting of each frame on or off.
    pub fn set_frame_events(&mut self, wanted: bool) {
        self.animator.flags.set(Flags::FRAME_EVENTS, wanted);
    }

    /// Goes on in the clip of the same name in another set, at the same phase, and fires nothing.
    /// Lend that set with the [`Parts`](crate::Parts) from now on.
    ///
    /// # Errors
    /// If the set is from another registry.
    pub fn set_clip_set(&mut self, id: ClipSetId) -> Result<(), AnimatorError> {
        let set = self.clips.clip_set(id).ok_or(AnimatorError::UnknownClipSet(id))?;
        let earlier = self.clip_set.replace(set);
        let Some(old) = self.clip() else { return Ok(()) };
        let new = match self.machine.as_ref().filter(|_| self.is(Flags::STATE_CLIP)) {
            Some(running) => Some(running.state.clip(running.instance, self.clip_set)),
            None => {
                // A clip that was played by its id may be from any set.
                let sets = earlier.into_iter().chain(self.clips.sets.iter().map(|(_, set)| set));
                let mut entries = sets.flat_map(|set| set.iter());
                let entry = entries.find(|&(_, clip)| Some(clip) == self.animator.clip());
                entry.and_then(|(name, _)| set.get(name)).or_else(|| set.get(old.name()))
            }
        };
        if let Some(new) = new {
            self.swap_clip(new, old);
            self.wake_machine();
        }
        Ok(())
    }

    /// Moves the animator, as it is, to the clock of `group`, which shows `now`.
    pub fn set_group(&mut self, group: Group, now: Time) {
        let position = self.position();
        self.fade.hold(self.now);
        self.animator.group = group;
        self.now = now.clamp(Time::ZERO, Time::LIMIT);
        self.carry_on(position);
    }

    /// Starts clip `id` at the driver's time.
    pub(super) fn start_now(&mut self, id: ClipId, options: PlayOptions) {
        let Some(clip) = self.clips.get(id) else { return self.lose_clip(id) };
        self.animator.override_plays(options.plays);
        let (id, clip) = self.animator.direct(id, clip, options.backwards);
        let kept = if options.keep_phase { self.same_phase(clip, self.position()) } else { None };
        // With its phase kept, a frame has had its markers in the old clip, unless they are owed.
        let may_fire = kept.is_none() || self.is(Flags::MARKERS_OWED);
        let from = kept.unwrap_or(SubTickTime::ZERO);
        self.animator.timer.place(self.now, from);
        let entry = self.start(id, clip, from.whole, options.fade);
        self.announce(clip, if may_fire { entry } else { FrameEntry::PartWay });
    }

    /// Notes whether the clip that has just been played by hand hands back to the machine.
    fn resume_machine_after(&mut self, options: PlayOptions) {
        let resumes = options.then_resume && !self.is(Flags::STATE_CLIP);
        if let Some(running) = &mut self.machine {
            running.instance.resumes = resumes;
        }
    }

    /// Changes a setting that bears on how the timer moves.
    fn change(&mut self, change: impl FnOnce(&mut Animator)) {
        let position = self.position();
        self.fade.hold(self.now);
        change(self.animator);
        self.carry_on(position);
    }

    /// Goes on from `position`, with a fade that is being held, as the settings now allow.
    fn carry_on(&mut self, position: SubTickTime) {
        let Some(clip) = self.clip() else { return };
        self.settle(clip, position);
        if self.is(Flags::FROZEN) {
            return;
        }
        self.fade.release(self.now);
        if self.is(Flags::MARKERS_OWED) {
            self.animator.flags.remove(Flags::MARKERS_OWED);
            let showing = clip.showing(self.animator.showing);
            self.animator.report_markers(clip, showing, self.now, self.listener);
        }
        self.wake_machine();
    }
}
