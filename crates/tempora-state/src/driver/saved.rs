//! The description of an animator: its clip, its position and its settings.
//!
//! The frame that shows and the time of its next wake follow from those, so they are worked out
//! again on loading. That leaves no way for a file to hold a timer that disagrees with its clip.

use serde::{Deserialize, Serialize};
use tempora_core::internal::Speed;
use tempora_core::internal::saving::{Fault, require};
use tempora_core::{Clocks, Group, Plays, Time};

use super::{Driver, RunningMachine};
use crate::clip::SavedClipId;
use crate::playback::{Flags, Phase, SubTickTime};
use crate::{
    Animator, AnimatorEventKind, Clip, ClipSetId, Clips, Fade, Listener, Looping, Machines, Pose,
    StateMachine,
};

/// An [`Animator`], with a name for its clip.
#[derive(Debug, Serialize, Deserialize)]
pub struct SavedAnimator {
    clip: SavedClipId,
    /// How long the clip's cycle was, so that a new version of it goes on at the same phase.
    #[serde(default)]
    cycle: Option<Time>,
    progress: Progress,
    speed: Speed,
    group: Group,
    /// What the last `play` asked for.
    plays: Option<Plays>,
    looping: Looping,
    switches: Vec<SavedFlag>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Progress {
    NotBegun {
        position: Time,
        phase: u32,
    },
    Playing {
        position: SubTickTime,
    },
    /// It stays on this showing of a frame within the clip's cycle.
    Complete {
        position: SubTickTime,
        showing: u32,
    },
}

/// The [`Flags`] that nothing else in a description implies.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum SavedFlag {
    Paused,
    Stopped,
    Disabled,
    MarkersOwed,
    FrameEvents,
    ChosenByState,
    Settling,
    Moved,
    /// These two are kept with the clip.
    Backwards,
    Opposite,
}

const SAVED_FLAGS: [(SavedFlag, Flags); 8] = [
    (SavedFlag::Paused, Flags::PAUSED),
    (SavedFlag::Stopped, Flags::STOPPED),
    (SavedFlag::Disabled, Flags::DISABLED),
    (SavedFlag::MarkersOwed, Flags::MARKERS_OWED),
    (SavedFlag::FrameEvents, Flags::FRAME_EVENTS),
    (SavedFlag::ChosenByState, Flags::STATE_CLIP),
    (SavedFlag::Settling, Flags::SETTLING),
    (SavedFlag::Moved, Flags::MOVED),
];

impl SavedAnimator {
    /// Describes `animator`, which has been brought up to `clocks`.
    pub fn of(animator: &Animator, clips: &Clips, clocks: &Clocks) -> Self {
        let Animator { timer, flags, showing, group, .. } = *animator;
        let position = || timer.position(clocks.now(group));
        let progress = if flags.contains(Flags::NOT_BEGUN) {
            Progress::NotBegun { position: timer.goal, phase: showing }
        } else if flags.contains(Flags::COMPLETE) {
            Progress::Complete { position: position(), showing }
        } else {
            Progress::Playing { position: position() }
        };
        let plays = match animator.plays {
            0 => flags.contains(Flags::PLAY_FOREVER).then_some(Plays::Forever),
            count => Some(Plays::Times(count)),
        };
        let switches = SAVED_FLAGS.into_iter().filter(|&(_, flag)| flags.contains(flag));
        let direction = [
            animator.clip.is_backwards().then_some(SavedFlag::Backwards),
            animator.clip.is_opposite().then_some(SavedFlag::Opposite),
        ];
        Self {
            clip: SavedClipId::of(animator.clip.id(), clips),
            cycle: clips.get(animator.clip.id()).map(Clip::cycle),
            progress,
            speed: Speed::new(timer.speed()).unwrap_or_default(),
            group,
            plays,
            looping: animator.looping(),
            switches: switches
                .map(|(saved, _)| saved)
                .chain(direction.into_iter().flatten())
                .collect(),
        }
    }

    /// The animator that this describes, aimed at its next frame or at an exit time of `machine`.
    ///
    /// # Errors
    /// If its clip is not there, or its position is out of range.
    pub fn load(
        &self,
        machine: Option<&mut StateMachine>,
        clip_set: Option<ClipSetId>,
        clips: &Clips,
        machines: &Machines,
        clocks: &Clocks,
    ) -> Result<Animator, Fault> {
        let mut animator = Animator::new(self.clip.load(clips)?).with_group(self.group);
        animator.timer.set_speed(self.speed);
        animator.override_plays(self.plays);
        animator.set_looping(self.looping);
        for (saved, flag) in SAVED_FLAGS {
            animator.flags.set(flag, self.switches.contains(&saved));
        }
        if self.switches.contains(&SavedFlag::Opposite) {
            animator.clip = animator.clip.opposite();
        } else if self.switches.contains(&SavedFlag::Backwards) {
            animator.clip = animator.clip.backwards();
        }
        let position = match self.progress {
            Progress::NotBegun { position, phase } => {
                require(position.check().is_ok() && phase < Phase::WHOLE, OUT_OF_RANGE)?;
                animator.timer.goal = position;
                animator.showing = phase;
                return Ok(animator);
            }
            Progress::Playing { position } => position,
            Progress::Complete { position, showing } => {
                animator.flags.insert(Flags::COMPLETE);
                animator.showing = showing;
                position
            }
        };
        let has_cycle = self.cycle.is_none_or(|cycle| cycle > Time::ZERO);
        require(position.is_possible() && has_cycle, OUT_OF_RANGE)?;
        animator.flags.remove(Flags::NOT_BEGUN);

        let machine = machine.and_then(|instance| {
            let machine = machines.get(instance.machine())?;
            Some(RunningMachine { machine, state: machine.get(instance.state()?)?, instance })
        });
        let now = clocks.now(self.group);
        let clip_set = clip_set.and_then(|set| clips.clip_set(set));
        let fade = &mut Fade::default();
        let listener = &mut IgnoreEvents;
        let mut driver = Driver {
            clips,
            clip_set,
            animator: &mut animator,
            machine,
            fade,
            listener,
            now,
            began: false,
        };
        match driver.clip() {
            Some(clip) => driver.resume_saved(clip, self.cycle.unwrap_or(clip.cycle()), position),
            None => driver.lose_clip(driver.animator.clip.id()),
        }
        Ok(animator)
    }
}

impl Driver<'_, IgnoreEvents> {
    /// Goes on from `position`, which was saved when the cycle of `clip` lasted `cycle`.
    fn resume_saved(&mut self, clip: &Clip, cycle: Time, position: SubTickTime) {
        let length = self.animator.length(clip);
        if !self.is(Flags::COMPLETE) {
            self.settle(clip, position.stretched(cycle, clip.cycle()));
        } else if cycle == clip.cycle() || length == Time::NEVER {
            self.settle(clip, position);
        } else {
            self.jump(clip, length);
        }
        // A new version of the machine may give its state another clip.
        let follows_state = self.is(Flags::STATE_CLIP) && !self.is(Flags::FROZEN);
        if let Some(running) = self.machine.as_mut().filter(|_| follows_state) {
            running.instance.dirty |=
                running.state.clip(running.instance, self.clip_set) != self.animator.clip.id();
        }
    }
}

const OUT_OF_RANGE: &str = "its animator's position is out of range";

struct IgnoreEvents;

impl Listener for IgnoreEvents {
    fn event(&mut self, _: Time, _: AnimatorEventKind) {}

    fn fade_began(&mut self, _: Pose) {}
}
