//! The description of an animator: its clip, its position and its settings.
//!
//! The frame that shows and the time of its next wake follow from those, so they are worked out
//! again on loading. That leaves no way for a file to hold a cursor that disagrees with its clip.

use serde::{Deserialize, Serialize};
use tempora_core::internal::Speed;
use tempora_core::internal::saving::{Fault, require};
use tempora_core::{Clocks, Group, Plays, Time};

use super::{Driver, Running};
use crate::playback::{Fine, Flags, Phase};
use crate::saved::SavedClipId;
use crate::{
    Animator, AnimatorEventKind, Clips, Fade, Listener, Looping, Machines, Pose, StateMachine,
};

/// An [`Animator`], with a name for its clip. For the `tempora` crate.
#[derive(Debug, Serialize, Deserialize)]
pub struct SavedAnimator {
    clip: SavedClipId,
    progress: Progress,
    speed: Speed,
    group: Group,
    /// What the last `play` asked for.
    plays: Option<Plays>,
    looping: Looping,
    switches: Vec<Switch>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Progress {
    NotBegun {
        position: Time,
        phase: u32,
    },
    Playing {
        position: Fine,
    },
    /// It stays on this showing of a frame within the clip's cycle.
    Complete {
        position: Fine,
        showing: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Switch {
    Paused,
    Stopped,
    Disabled,
    MarkersOwed,
    FrameEvents,
    ChosenByState,
}

const SWITCHES: [(Switch, Flags); 6] = [
    (Switch::Paused, Flags::PAUSED),
    (Switch::Stopped, Flags::STOPPED),
    (Switch::Disabled, Flags::DISABLED),
    (Switch::MarkersOwed, Flags::MARKERS_OWED),
    (Switch::FrameEvents, Flags::FRAME_EVENTS),
    (Switch::ChosenByState, Flags::STATE_CLIP),
];

impl SavedAnimator {
    /// Describes `animator`, which has been brought up to `clocks`.
    pub fn of(animator: &Animator, clips: &Clips, clocks: &Clocks) -> Self {
        let Animator { cursor, flags, slot, group, .. } = *animator;
        let position = || cursor.position(clocks.now(group));
        let progress = if flags.contains(Flags::NOT_BEGUN) {
            Progress::NotBegun { position: cursor.goal, phase: slot }
        } else if flags.contains(Flags::COMPLETE) {
            Progress::Complete { position: position(), showing: slot }
        } else {
            Progress::Playing { position: position() }
        };
        let plays = match animator.plays {
            0 => flags.contains(Flags::PLAY_FOREVER).then_some(Plays::Forever),
            count => Some(Plays::Times(count)),
        };
        let switches = SWITCHES.into_iter().filter(|&(_, flag)| flags.contains(flag));
        Self {
            clip: SavedClipId::of(animator.clip, clips),
            progress,
            speed: Speed::new(cursor.speed()).unwrap_or_default(),
            group,
            plays,
            looping: animator.looping(),
            switches: switches.map(|(switch, _)| switch).collect(),
        }
    }

    /// The animator that this describes, aimed at its next frame or at an exit time of `machine`.
    ///
    /// # Errors
    /// If its clip is not there, or its position is out of range.
    pub fn load(
        &self,
        machine: Option<&mut StateMachine>,
        clips: &Clips,
        machines: &Machines,
        clocks: &Clocks,
    ) -> Result<Animator, Fault> {
        let mut animator = Animator::new(self.clip.load(clips)?).with_group(self.group);
        animator.cursor.set_speed(self.speed);
        animator.override_plays(self.plays);
        animator.set_looping(self.looping);
        for (switch, flag) in SWITCHES {
            animator.flags.set(flag, self.switches.contains(&switch));
        }
        let position = match self.progress {
            Progress::NotBegun { position, phase } => {
                require(position.check().is_ok() && phase < Phase::WHOLE, OUT_OF_RANGE)?;
                (animator.cursor.goal, animator.slot) = (position, phase);
                return Ok(animator);
            }
            Progress::Playing { position } => position,
            Progress::Complete { position, showing } => {
                animator.flags.insert(Flags::COMPLETE);
                animator.slot = showing;
                position
            }
        };
        require(position.is_possible(), OUT_OF_RANGE)?;
        animator.flags.remove(Flags::NOT_BEGUN);

        let machine = machine.and_then(|instance| {
            let machine = machines.get(instance.machine())?;
            Some(Running { machine, state: machine.get(instance.state()?)?, instance })
        });
        let (now, fade, listener) = (clocks.now(self.group), &mut Fade::default(), &mut Deaf);
        let mut driver =
            Driver { clips, animator: &mut animator, machine, fade, listener, now, began: false };
        match driver.clip() {
            Some(clip) => _ = driver.settle(clip, position),
            None => driver.lose_clip(driver.animator.clip),
        }
        Ok(animator)
    }
}

const OUT_OF_RANGE: &str = "its animator's position is out of range";

struct Deaf;

impl Listener for Deaf {
    fn event(&mut self, _: Time, _: AnimatorEventKind) {}

    fn fade_began(&mut self, _: Pose) {}
}
