//! Running the state machine: which transition is taken when, and entering its state.
//!
//! | Exit | While the clip plays, it is tried | Once the clip is complete, also |
//! |---|---|---|
//! | None | At the end of a step | |
//! | [`Exit::Finish`] | At the clip's end, or at the end of each play of an endless one | At the end of a step, and at the start of one after a seek or a reload |
//! | [`Exit::At`] | At that time, and again in each later cycle | The same, once that time is past |
//!
//! The end of a step is [`Driver::decide`], which takes at most one transition, and looks only if
//! something has changed. Timed transitions happen on their exact tick, any number to a step.

use tempora_core::Time;

use super::laps::{Departure, LapFinder};
use super::{Driver, FrameEntry, PlayOptions, RunningMachine};
use crate::machine::{Edge, State};
use crate::playback::{DirectedClip, Flags, SubTickTime};
use crate::{
    AnimatorError, AnimatorEventKind, Clip, ClipId, Exit, Fade, Listener, Machines, StateId,
    StateMachine,
};

/// What the timer has just reached.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    /// The clip's end or, if it has none, the end of a play.
    pub(super) finishes: bool,
    /// The end of a frame, and not an exit time within one or beyond the clip.
    pub(super) ends_frame: bool,
}

impl<'a, L: Listener> Driver<'a, L> {
    /// Ends a step: takes the first ordinary transition that holds, or else lets the state choose
    /// its clip again. Does nothing while the animator is paused, stopped or disabled.
    #[inline]
    pub fn decide(&mut self) {
        let frozen = self.is(Flags::FROZEN);
        self.animator.flags.remove(Flags::MOVED);
        let Some(running) = &mut self.machine else { return };
        if !std::mem::take(&mut running.instance.dirty) || frozen {
            return;
        }
        if let Some(edge) = self.first_open_edge() {
            self.take(edge);
        } else if let Some(id) = self.take_resumption() {
            // A seek or a turn has completed the clip, with no instant of a step to resume at.
            self.start_now(id, PlayOptions::new());
        } else {
            self.animator.flags.remove(Flags::SETTLING);
            self.choose_clip();
        }
    }

    /// Starts a step: takes a timed transition whose moment has passed, so that the next clip gets
    /// all of the step. An ordinary one that comes before it still wins, at the step's end.
    #[inline]
    pub(super) fn take_overdue_exit(&mut self) {
        if self.is(Flags::MOVED)
            && self.is(Flags::COMPLETE)
            && !self.is(Flags::FROZEN)
            && let Some(edge) = self.first_open_edge().filter(|edge| edge.exit.is_some())
        {
            self.take(edge);
        }
    }

    /// The first transition that holds, among the ordinary ones and those whose moment has passed.
    #[inline]
    fn first_open_edge(&self) -> Option<&'a Edge> {
        let complete = self.is(Flags::COMPLETE);
        self.machine.as_ref()?.first_edge(|edge| match edge.exit {
            None => true,
            Some(Exit::Finish) => complete,
            Some(Exit::At(time)) => complete && time <= self.animator.time(self.now),
        })
    }

    /// Takes a transition at the driver's time.
    fn take(&mut self, edge: &Edge) {
        let Some(running) = &mut self.machine else { return };
        // A trigger is something that happens, such as a hit, and its clip must play from the start.
        let is_settling = !edge.consume_triggers(running.instance) && self.is(Flags::SETTLING);
        let keep_phase = edge.keep_phase || is_settling;
        self.enter_now(edge.to, PlayOptions { fade: edge.fade, keep_phase, ..PlayOptions::new() });
        self.animator.flags.set(Flags::SETTLING, is_settling);
    }

    /// Enters a state at once, even the current one, and plays its clip.
    ///
    /// # Errors
    /// If there is no machine, the state is not one of its own, or the options cannot be used.
    pub fn enter(&mut self, state: StateId, options: PlayOptions) -> Result<(), AnimatorError> {
        let running = self.machine.as_ref().ok_or(AnimatorError::NoMachine)?;
        running.machine.get(state).ok_or(AnimatorError::UnknownState)?;
        self.enter_now(state, options.check()?);
        Ok(())
    }

    /// Looks the machine up, and puts it in its initial state if it is in none that exists.
    #[inline]
    pub(super) fn attach(&mut self, machines: &'a Machines, instance: &'a mut StateMachine) {
        let Some(machine) = machines.get(instance.machine()) else {
            if std::mem::take(&mut instance.dirty) {
                self.report(AnimatorEventKind::UnknownMachine { machine: instance.machine() });
            }
            return;
        };
        let before = instance.state();
        if let Some(state) = before.and_then(|state| machine.get(state)) {
            self.machine = Some(RunningMachine { machine, state, instance });
        } else if let Some(state) = machine.get(machine.initial()) {
            instance.set_state(state.id);
            self.machine = Some(RunningMachine { machine, state, instance });
            self.begin_machine(before, state.id);
        }
    }

    /// Has the animator begin the initial state's clip, with its settings as they are.
    #[cold]
    fn begin_machine(&mut self, removed: Option<StateId>, initial: StateId) {
        if let Some(from) = removed {
            self.report(AnimatorEventKind::StateChanged { from, to: initial });
        }
        *self.animator = self.animator.rewound();
        self.animator.override_plays(None);
    }

    /// Takes the first timed transition whose time this is and whose conditions hold, if any.
    #[inline]
    pub(super) fn try_timed_exit(
        &mut self,
        clip: &Clip,
        arrival: Arrival,
        until: Time,
        laps: &mut LapFinder,
    ) -> bool {
        let (position, complete) = (self.animator.timer.goal, self.is(Flags::COMPLETE));
        let Some(running) = &mut self.machine else { return false };
        let state = running.state;
        if !(state.exits_at_time || state.exits_on_finish && arrival.finishes) {
            return false;
        }
        let is_tried = |edge: &Edge| match edge.exit {
            None => false,
            Some(Exit::Finish) => arrival.finishes,
            Some(Exit::At(time)) if position < time => false,
            Some(Exit::At(time)) => {
                complete || (position - time).ticks() % clip.cycle().ticks() == 0
            }
        };
        let Some(edge) = running.first_edge(is_tried) else { return false };

        let timer = &mut self.animator.timer;
        let departure = Departure { state: state.id, clip: self.animator.clip, position };
        let skipped = laps.count(departure, || timer.lead(until));
        // A trigger can be taken only once, so a way that uses one up is no part of a lap.
        if edge.consume_triggers(running.instance) {
            laps.forget();
        } else if let Some(skipped) = skipped {
            timer.skip(skipped.ticks);
            self.now = timer.wake;
            self.report(AnimatorEventKind::StatesSkipped { count: skipped.transitions });
        }
        self.enter_at_goal(edge, arrival);
        true
    }

    /// The next position after the timer's goal at which an [`Exit::At`] is tried, among the
    /// transitions that `matter`.
    pub(super) fn next_exit_time(&self, clip: &Clip, matter: impl Fn(&Edge) -> bool) -> Time {
        let Some(running) = &self.machine else { return Time::NEVER };
        let (position, cycle) = (self.animator.timer.goal, clip.cycle());
        let next = |edge: &Edge| match edge.exit {
            Some(Exit::At(time)) if time > position => time,
            Some(Exit::At(time)) if !self.is(Flags::COMPLETE) => {
                time + cycle * ((position - time).ticks() / cycle.ticks() + 1)
            }
            _ => Time::NEVER,
        };
        let edges = running.machine.edges(running.state).filter(|edge| matter(edge));
        edges.map(next).min().unwrap_or(Time::NEVER)
    }

    /// Like [`Self::next_exit_time`], among the transitions whose conditions hold.
    pub(super) fn next_open_exit_time(&self, clip: &Clip) -> Time {
        let instance = self.machine.as_ref().map(|running| &*running.instance);
        self.next_exit_time(clip, |edge| instance.is_some_and(|instance| edge.holds(instance)))
    }

    /// Has the transitions tried at the end of the next step.
    pub(super) fn wake_machine(&mut self) {
        if let Some(running) = &mut self.machine {
            running.instance.dirty = true;
            self.animator.flags.insert(Flags::MOVED);
        }
    }

    fn enter_now(&mut self, state: StateId, options: PlayOptions) {
        if let Some(id) = self.change_state(state) {
            self.start_now(id, options);
        }
    }

    /// Enters a state without placing the timer, so that not even a part of a tick is lost.
    fn enter_at_goal(&mut self, edge: &Edge, arrival: Arrival) {
        let Some(id) = self.change_state(edge.to) else { return };
        let Some(clip) = self.clips.get(id) else { return self.lose_clip(id) };
        self.animator.override_plays(None);
        let position = SubTickTime::at(self.animator.timer.goal);
        let kept = if edge.keep_phase { self.same_phase(clip, position) } else { None };
        let entry = self.start(
            DirectedClip::forwards(id),
            clip,
            kept.unwrap_or(SubTickTime::ZERO).whole,
            edge.fade,
        );
        let entry = match kept {
            None => FrameEntry::AtStart,
            // A frame that the old clip was about to enter has not had its markers yet.
            Some(_) if arrival.ends_frame => entry,
            Some(_) => FrameEntry::PartWay,
        };
        self.announce(clip, entry);
    }

    /// Starts the state's clip again if the one that has just completed hands back, and says if so.
    pub(super) fn resume_at_goal(&mut self) -> bool {
        let resumed = self.take_resumption().and_then(|id| Some((id, self.clips.get(id)?)));
        let Some((id, clip)) = resumed else { return false };
        self.animator.override_plays(None);
        self.start(DirectedClip::forwards(id), clip, Time::ZERO, Time::ZERO);
        self.announce(clip, FrameEntry::AtStart);
        true
    }

    /// The state's clip, once, if the current one is complete and hands back to it.
    fn take_resumption(&mut self) -> Option<ClipId> {
        let is_complete = self.is(Flags::COMPLETE);
        let running = self.machine.as_mut().filter(|it| is_complete && it.instance.resumes)?;
        running.instance.resumes = false;
        self.animator.flags.insert(Flags::STATE_CLIP);
        Some(running.state.clip(running.instance, self.clip_set))
    }

    /// Records and reports the change, and returns the clip that the new state chooses.
    fn change_state(&mut self, to: StateId) -> Option<ClipId> {
        let running = self.machine.as_mut()?;
        let from = std::mem::replace(&mut running.state, running.machine.get(to)?).id;
        running.instance.set_state(to);
        let clip = running.state.clip(running.instance, self.clip_set);
        self.animator.flags.insert(Flags::STATE_CLIP);
        self.report(AnimatorEventKind::StateChanged { from, to });
        Some(clip)
    }

    /// Follows the state's choice of clip, unless one was played by hand.
    fn choose_clip(&mut self) {
        let Some(running) = &self.machine else { return };
        let chosen = running.state.clip(running.instance, self.clip_set);
        if chosen != self.animator.clip.id()
            && self.is(Flags::STATE_CLIP)
            && let Some(old) = self.clip().filter(|_| self.clips.get(chosen).is_some())
        {
            *self.fade = Fade::NONE;
            self.swap_clip(chosen, old);
            self.announce(self.clip().unwrap_or(old), FrameEntry::PartWay);
        }
    }
}

impl<'a> RunningMachine<'a> {
    /// The first way out that `is_tried` and whose conditions hold.
    #[inline]
    fn first_edge(&self, is_tried: impl Fn(&Edge) -> bool) -> Option<&'a Edge> {
        let state: &'a State = self.state;
        self.machine.edges(state).find(|edge| is_tried(edge) && edge.holds(self.instance))
    }
}
