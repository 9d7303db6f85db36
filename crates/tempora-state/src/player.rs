//! An animator with everything that it needs, for a host with no storage of its own.

use tempora_core::{Time, TimeError};

use crate::{
    Animator, AnimatorEventKind, ClipSetId, Clips, Driver, Fade, Listener, Machines, Parts, Pose,
    StateMachine,
};

/// An [`Animator`] with its own clock, fade, events and optional [`StateMachine`].
///
/// ```
/// use tempora_core::{FrameId, ms};
/// use tempora_state::{Animator, ClipDef, Clips, Machines, Player};
///
/// let (mut clips, machines) = (Clips::new(), Machines::new());
/// let walk = clips.insert(ClipDef::new("walk", (0..4).map(FrameId)).fps(10.0))?;
///
/// let mut player = Player::new(Animator::new(walk));
/// player.control(&clips, &machines).set_speed(2.0)?;
/// player.step(&clips, &machines, ms(250))?;
/// assert_eq!(player.animator().pose(&clips).map(|pose| pose.index), Some(1));
/// assert_eq!(player.events()[0].0, ms(200));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Player {
    animator: Animator,
    machine: Option<StateMachine>,
    fade: Fade,
    clip_set: Option<ClipSetId>,
    now: Time,
    pending: Reports,
    events: Vec<(Time, AnimatorEventKind)>,
}

/// What drivers have reported: events for the next step to publish, and the last fade's pose.
#[derive(Clone, Debug, Default)]
struct Reports {
    events: Vec<(Time, AnimatorEventKind)>,
    outgoing: Option<Pose>,
}

impl Listener for Reports {
    fn event(&mut self, time: Time, kind: AnimatorEventKind) {
        self.events.push((time, kind));
    }

    fn fade_began(&mut self, outgoing: Pose) {
        self.outgoing = Some(outgoing);
    }
}

impl Player {
    /// A player whose clock is at zero.
    pub fn new(animator: Animator) -> Self {
        Self { animator, ..Self::default() }
    }

    /// A player whose `animator`, usually the default one, is steered by `machine`.
    pub fn with_machine(animator: Animator, machine: StateMachine) -> Self {
        Self { animator, machine: Some(machine), ..Self::default() }
    }

    /// Has its machine look clips up in `set` first.
    #[must_use]
    pub fn with_clip_set(self, set: ClipSetId) -> Self {
        Self { clip_set: Some(set), ..self }
    }

    /// Moves on by `dt`.
    ///
    /// # Errors
    /// If `dt` is NaN or negative, or the clock would pass [`Time::LIMIT`]. Nothing moves then.
    pub fn step(&mut self, clips: &Clips, machines: &Machines, dt: Time) -> Result<(), TimeError> {
        let now = (self.now + dt.check()?).check()?;
        let mut driver = self.control(clips, machines);
        driver.advance_to(now);
        driver.decide();
        self.now = now;
        self.events.clear();
        self.events.append(&mut self.pending.events);
        Ok(())
    }

    /// The playback controls. Leave the passing of time to [`step`](Self::step).
    pub fn control<'a>(
        &'a mut self,
        clips: &'a Clips,
        machines: &'a Machines,
    ) -> Driver<'a, impl Listener> {
        let Self { animator, machine, fade, clip_set, now, pending, .. } = self;
        let parts = Parts { animator, machine: machine.as_mut(), fade, clip_set: *clip_set };
        Driver::new(clips, machines, parts, *now, pending)
    }

    /// The events of the last step, after those of calls before it, each with its time.
    pub fn events(&self) -> &[(Time, AnimatorEventKind)] {
        &self.events
    }

    /// The sum of all steps.
    pub fn now(&self) -> Time {
        self.now
    }

    /// The animator, which knows the clip and the pose.
    pub fn animator(&self) -> &Animator {
        &self.animator
    }

    /// The state machine, if there is one.
    pub fn machine(&self) -> Option<&StateMachine> {
        self.machine.as_ref()
    }

    /// The state machine, for setting its parameters.
    pub fn machine_mut(&mut self) -> Option<&mut StateMachine> {
        self.machine.as_mut()
    }

    /// While a cross-fade runs, the outgoing pose and the share of the incoming one.
    pub fn fade(&self) -> Option<(Pose, f32)> {
        self.pending.outgoing.zip(self.fade.weight(self.now))
    }
}
