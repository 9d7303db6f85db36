//! The controls of one entity's animator.

use std::fmt;

use hecs::{Entity, World};
use tempora_core::{Group, PlayState, Time};
use tempora_state::{
    Animator, AnimatorError, ClipId, ClipSetId, Driver, Looping, Param, ParamType, ParamValue,
    PlayOptions, Pose, StateId, StateMachine, Trigger,
};

use super::event::{EventRecorder, Record};
use super::row::{AnimatorContext, AnimatorRow, RowQuery, StepStart};
use super::{AnimatorEvent, IdOrName};

type Outcome = Result<(), AnimatorError>;

/// The controls of one entity's animator, from [`Animators::control`](super::Animators::control).
///
/// They take effect at once, the sprite included. Their events come with the next step. Clips,
/// states and parameters are given by id or by name. A clip's name is looked up first in the set
/// whose [`ClipSetId`] the entity has.
///
/// ```
/// # use tempora_core::{Clocks, FrameId, ms};
/// # use tempora_sprite::{Animators, Sprite};
/// # use tempora_state::{Animator, ClipDef, PlayOptions};
/// # let (mut world, clocks, mut animators) = (hecs::World::new(), Clocks::new(), Animators::new());
/// let idle = animators.add_clip(ClipDef::new("idle", (0..4).map(FrameId)))?;
/// animators.add_clip(ClipDef::new("run", (4..8).map(FrameId)))?;
/// let hero = world.spawn((Sprite::new(FrameId(0)), Animator::new(idle)));
///
/// let mut control = animators.control(&mut world, &clocks, hero)?;
/// control.play_with("run", PlayOptions::new().fade(ms(120)))?;
/// control.set_speed(1.5)?;
/// assert_eq!(world.get::<&Sprite>(hero)?.frame, FrameId(4));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct AnimatorControl<'a> {
    pub(super) world: &'a mut World,
    /// Has an [`Animator`], for as long as the world is borrowed.
    pub(super) entity: Entity,
    pub(super) context: AnimatorContext<'a>,
    pub(super) start: StepStart,
    pub(super) pending: &'a mut Vec<AnimatorEvent>,
}

/// Playback.
impl AnimatorControl<'_> {
    /// Plays a clip from its first frame. The current clip is resumed if paused or stopped, and
    /// otherwise left be, so this can be called every step.
    ///
    /// # Errors
    /// If there is no such clip.
    pub fn play<'k>(&mut self, clip: impl Into<IdOrName<'k, ClipId>>) -> Outcome {
        self.play_with(clip, PlayOptions::new())
    }

    /// Like [`play`](Self::play), with a restart, fade, kept phase, number of plays or direction.
    ///
    /// # Errors
    /// If there is no such clip, or the options cannot be used.
    pub fn play_with<'k>(
        &mut self,
        clip: impl Into<IdOrName<'k, ClipId>>,
        options: PlayOptions,
    ) -> Outcome {
        let (clip, options) = (self.clip_id(clip.into())?, options.check()?);
        self.act(|driver| driver.play(clip, options))
    }

    /// Like [`play_with`](Self::play_with), as of a host time within the clocks' last step. An
    /// earlier time counts as that step's start.
    ///
    /// Between [`Clocks::advance`](tempora_core::Clocks::advance) and
    /// [`Animators::step`](super::Animators::step), the old clip plays up to `time` and the step
    /// carries on from there; make such calls in order of time. After the step, as in answer to an
    /// event, the new clip is as far in as if it had begun at `time`, and what the old one has
    /// reported since stands.
    ///
    /// # Errors
    /// If there is no such clip, the options cannot be used, or `time` is NaN, negative or to come.
    pub fn play_at<'k>(
        &mut self,
        clip: impl Into<IdOrName<'k, ClipId>>,
        options: PlayOptions,
        time: Time,
    ) -> Outcome {
        let (clip, options) = (self.clip_id(clip.into())?, options.check()?);
        self.act_at(time, |driver| driver.play(clip, options))
    }

    /// Runs the current clip backwards from where it is, until [`play`](Self::play) turns it round
    /// again. See [`Driver::reverse`].
    pub fn reverse(&mut self) {
        self.act(|driver| driver.reverse());
    }

    /// Plays the current clip forwards from its first frame.
    pub fn restart(&mut self) {
        self.act(|driver| driver.restart());
    }

    /// Holds the clip, its fade and the state machine.
    pub fn pause(&mut self) {
        self.act(|driver| driver.pause());
    }

    /// Goes on after a pause, or from the start after a stop.
    pub fn resume(&mut self) {
        self.act(|driver| driver.resume());
    }

    /// Rewinds to the first frame and holds there, ending any fade.
    pub fn stop(&mut self) {
        self.act(|driver| driver.stop());
    }

    /// Jumps, in silence, to `position` in the clip's own time. See [`Driver::seek`].
    ///
    /// # Errors
    /// If `position` is NaN, negative or huge.
    pub fn seek(&mut self, position: Time) -> Outcome {
        self.act(|driver| driver.seek(position))
    }

    /// Like [`seek`](Self::seek), but fires the markers crossed. See [`Driver::seek_firing`].
    ///
    /// # Errors
    /// If `position` is NaN, negative or huge.
    pub fn seek_firing(&mut self, position: Time) -> Outcome {
        self.act(|driver| driver.seek_firing(position))
    }

    /// Sets the speed, which scales per-frame durations but not fades. Zero holds the frame.
    ///
    /// # Errors
    /// If `speed` is not from 0 to 5,000.
    pub fn set_speed(&mut self, speed: f64) -> Outcome {
        self.act(|driver| driver.set_speed(speed))
    }

    /// Disables the animator, so that it stands and leaves its sprite alone, or enables it.
    pub fn set_enabled(&mut self, enabled: bool) {
        self.act(|driver| driver.set_enabled(enabled));
    }

    /// Sets how often its clips play. A play that is under way is finished first.
    pub fn set_looping(&mut self, looping: Looping) {
        self.act(|driver| driver.set_looping(looping));
    }

    /// Turns the reporting of each frame on or off.
    pub fn set_frame_events(&mut self, wanted: bool) {
        self.act(|driver| driver.set_frame_events(wanted));
    }

    /// Moves the animator, as it is, to the clock of `group`.
    pub fn set_group(&mut self, group: Group) {
        let now = self.context.clocks.now(group);
        self.act(|driver| driver.set_group(group, now));
    }

    /// Gives the entity another clip set, and goes on in the clip of the same name, at the same phase.
    ///
    /// # Errors
    /// If there is no such set.
    pub fn set_clip_set<'k>(&mut self, set: impl Into<IdOrName<'k, ClipSetId>>) -> Outcome {
        let set = set.into().resolve(|name| self.context.clips.clip_set_id(name))?;
        self.act(|driver| driver.set_clip_set(set))?;
        self.world.insert_one(self.entity, set).expect(HAS_ANIMATOR);
        Ok(())
    }

    /// The entity's clip set, if it has one.
    pub fn clip_set(&self) -> Option<ClipSetId> {
        self.world.get::<&ClipSetId>(self.entity).ok().map(|set| *set)
    }

    /// A copy of the animator, which knows its clip and settings.
    pub fn animator(&self) -> Animator {
        *self.world.get::<&Animator>(self.entity).expect(HAS_ANIMATOR)
    }

    /// What it is doing.
    pub fn state(&self) -> PlayState {
        self.animator().state()
    }

    /// How fast its clip's time runs.
    pub fn speed(&self) -> f64 {
        self.animator().speed()
    }

    /// What it shows, or `None` if it has no clip or has not begun.
    pub fn pose(&self) -> Option<Pose> {
        self.animator().pose(self.context.clips)
    }

    /// The clip's own time, counted over all its plays.
    pub fn time(&self) -> Time {
        let animator = self.animator();
        animator.time(self.context.clocks.now(animator.group()))
    }
}

/// The state machine. For a crowd, set parameters on [`StateMachine`] in a query of your own.
impl AnimatorControl<'_> {
    /// Sets a bool, number or direction, which the next step reads.
    ///
    /// # Errors
    /// If there is no machine, it has no such parameter of this type, or `value` is not finite.
    pub fn set<'k, T: ParamValue>(
        &mut self,
        param: impl Into<IdOrName<'k, Param<T>>>,
        value: T,
    ) -> Outcome {
        self.with_param(param.into(), |machine, param| machine.set(param, value))
    }

    /// Sets a trigger, until a transition takes it or it is reset.
    ///
    /// # Errors
    /// If there is no machine, or it has no such trigger.
    pub fn trigger<'k>(&mut self, trigger: impl Into<IdOrName<'k, Param<Trigger>>>) -> Outcome {
        self.with_param(trigger.into(), StateMachine::trigger)
    }

    /// Withdraws a trigger.
    ///
    /// # Errors
    /// If there is no machine, or it has no such trigger.
    pub fn reset_trigger<'k>(
        &mut self,
        trigger: impl Into<IdOrName<'k, Param<Trigger>>>,
    ) -> Outcome {
        self.with_param(trigger.into(), StateMachine::reset_trigger)
    }

    /// Enters a state directly, even the current one, and plays its clip from the first frame.
    ///
    /// # Errors
    /// If there is no machine, or it has no such state.
    pub fn enter<'k>(&mut self, state: impl Into<IdOrName<'k, StateId>>) -> Outcome {
        self.enter_with(state, PlayOptions::new())
    }

    /// Like [`enter`](Self::enter), with a fade, kept phase or number of plays.
    ///
    /// # Errors
    /// If there is no machine, it has no such state, or the options cannot be used.
    pub fn enter_with<'k>(
        &mut self,
        state: impl Into<IdOrName<'k, StateId>>,
        options: PlayOptions,
    ) -> Outcome {
        let (machines, machine) = (self.context.machines, self.machine()?.machine());
        let state = state.into().resolve(|name| machines.state(machine, name))?;
        self.act(|driver| driver.enter(state, options))
    }

    /// Like [`set`](Self::set), as of a host time as for [`play_at`](Self::play_at). The machine
    /// tries its transitions at that time, and not only at the end of the step.
    ///
    /// # Errors
    /// As for `set`, or if `time` is NaN, negative or to come.
    pub fn set_at<'k, T: ParamValue>(
        &mut self,
        param: impl Into<IdOrName<'k, Param<T>>>,
        value: T,
        time: Time,
    ) -> Outcome {
        self.with_param_at(param.into(), time, |machine, param| machine.set(param, value))
    }

    /// Like [`set_at`](Self::set_at), for a trigger.
    ///
    /// # Errors
    /// As for [`trigger`](Self::trigger), or if `time` is NaN, negative or to come.
    pub fn trigger_at<'k>(
        &mut self,
        trigger: impl Into<IdOrName<'k, Param<Trigger>>>,
        time: Time,
    ) -> Outcome {
        self.with_param_at(trigger.into(), time, StateMachine::trigger)
    }

    /// Like [`enter_with`](Self::enter_with), as of a host time as for [`play_at`](Self::play_at).
    ///
    /// # Errors
    /// As for `enter_with`, or if `time` is NaN, negative or to come.
    pub fn enter_at<'k>(
        &mut self,
        state: impl Into<IdOrName<'k, StateId>>,
        options: PlayOptions,
        time: Time,
    ) -> Outcome {
        let (machines, machine) = (self.context.machines, self.machine()?.machine());
        let state = state.into().resolve(|name| machines.state(machine, name))?;
        self.act_at(time, |driver| driver.enter(state, options))
    }

    /// The state that the machine is in, or `None` if there is no machine or it has not begun.
    pub fn machine_state(&self) -> Option<StateId> {
        self.world.get::<&StateMachine>(self.entity).ok()?.state()
    }
}

const HAS_ANIMATOR: &str = "`Animators::control` found an animator";

type EntityDriver<'d, 'r> = Driver<'d, EventRecorder<'r, &'r mut dyn Record>>;

impl AnimatorControl<'_> {
    /// Does something as of the clocks' now.
    fn act<R>(&mut self, act: impl FnOnce(&mut EntityDriver<'_, '_>) -> R) -> R {
        let clocks = self.context.clocks;
        self.drive(clocks.host_now(), |driver| {
            catch_up(driver, clocks.now(driver.animator().group()), clocks.host_now());
            act(driver)
        })
    }

    /// Does something as of a host time. See [`play_at`](Self::play_at).
    fn act_at(
        &mut self,
        time: Time,
        act: impl FnOnce(&mut EntityDriver<'_, '_>) -> Outcome,
    ) -> Outcome {
        let (clocks, is_behind) = (self.context.clocks, self.start.is_behind);
        if time.check()? > clocks.host_now() {
            return Err(AnimatorError::NotYet { time, now: clocks.host_now() });
        }
        let step_start = clocks.host_now() - clocks.host_dt();
        let time = time.max(step_start);
        let group = self.animator().group();
        self.drive(if is_behind { step_start } else { time }, |driver| {
            catch_up(driver, clocks.group_time(group, time), time);
            let outcome = act(driver);
            if !is_behind {
                catch_up(driver, clocks.now(group), clocks.host_now());
            }
            outcome
        })
    }

    /// Changes a parameter as of a host time, and has the machine try its transitions then.
    fn with_param_at<T: ParamType>(
        &mut self,
        param: IdOrName<'_, Param<T>>,
        time: Time,
        change: impl FnOnce(&mut StateMachine, Param<T>) -> Outcome,
    ) -> Outcome {
        let (machines, machine) = (self.context.machines, self.machine()?.machine());
        let param = param.resolve(|name| machines.param(machine, name))?;
        let is_paused = self.context.clocks.is_paused(self.animator().group());
        self.act_at(time, |driver| {
            change(driver.machine_mut().ok_or(AnimatorError::NoMachine)?, param)?;
            if !is_paused {
                driver.decide();
            }
            Ok(())
        })
    }

    /// Hands `act` a driver at a host time within the clocks' last step.
    fn drive<R>(&mut self, time: Time, act: impl FnOnce(&mut EntityDriver<'_, '_>) -> R) -> R {
        let (entity, clocks) = (self.entity, self.context.clocks);
        let row = AnimatorRow::from(
            self.world.query_one_mut::<RowQuery<'_>>(entity).expect(HAS_ANIMATOR),
        );
        let group = row.animator.group();
        let mut record = |time, kind| self.pending.push(AnimatorEvent { time, entity, kind });
        let mut recorder = EventRecorder::new(clocks, group, &mut record as &mut dyn Record);
        recorder.call_time = Some(time);
        let start = if time == clocks.host_now() {
            clocks.now(group)
        } else {
            clocks.group_time(group, time)
        };
        let (result, first_fade) = row.drive(self.context, start, &mut recorder, act);
        if let Some(fade) = first_fade {
            self.world.insert_one(entity, fade).expect(HAS_ANIMATOR);
        }
        result
    }

    fn clip_id(&self, clip: IdOrName<'_, ClipId>) -> Result<ClipId, AnimatorError> {
        let clips = self.context.clips;
        let id = clip.resolve(|name| clips.id_in(self.clip_set(), name))?;
        clips.get(id).map(|_| id).ok_or(AnimatorError::UnknownClip(id))
    }

    fn machine(&mut self) -> Result<&mut StateMachine, AnimatorError> {
        let machine = self.world.query_one_mut::<&mut StateMachine>(self.entity);
        machine.map_err(|_| AnimatorError::NoMachine)
    }

    fn with_param<T: ParamType>(
        &mut self,
        param: IdOrName<'_, Param<T>>,
        change: impl FnOnce(&mut StateMachine, Param<T>) -> Outcome,
    ) -> Outcome {
        let machines = self.context.machines;
        let machine = self.machine()?;
        let param = param.resolve(|name| machines.param(machine.machine(), name))?;
        change(machine, param)
    }
}

/// Lets time pass until `time` on the animator's clock, which is `host_time` for the host.
fn catch_up(driver: &mut EntityDriver<'_, '_>, time: Time, host_time: Time) {
    driver.listener().call_time = None;
    driver.advance_to(time);
    driver.listener().call_time = Some(host_time);
}

impl fmt::Debug for AnimatorControl<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AnimatorControl").field("entity", &self.entity).finish_non_exhaustive()
    }
}
