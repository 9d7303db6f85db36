//! Carrying out what timelines ask of animators and emitters.

use hecs::{Entity, World};
use tempora_core::Time;
use tempora_sprite::{AnimatorControl, EmitterError};
use tempora_state::{AnimatorError, PlayOptions};
use tempora_tween::{Cue, CueValue, TimelineEventKind, TimelineId};

use super::Animations;

/// A timeline's cue that its living target could not carry out.
#[derive(Clone, Debug, thiserror::Error)]
#[error("a cue of {timeline:?} for entity {entity:?} failed at {time}: {cause}")]
#[non_exhaustive]
pub struct FailedCue {
    /// When, in host time.
    pub time: Time,
    /// Whose cue.
    pub timeline: TimelineId,
    /// Its target.
    pub entity: Entity,
    /// What went wrong.
    pub cause: CueError,
}

/// Why a cue failed.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CueError {
    /// The animator or its state machine refused.
    #[error(transparent)]
    Animator(#[from] AnimatorError),
    /// The burst could not be made.
    #[error(transparent)]
    Emitter(#[from] EmitterError),
}

/// Carries out the cues that are unread. Call it before stepping animators and emitters, which could
/// otherwise have gone past a cue's time.
pub(crate) fn apply(anim: &mut Animations, world: &mut World) {
    let Animations { clocks, tweens, animators, particles, failed_cues, delivery, .. } = anim;
    if !std::mem::take(&mut delivery.unread.cues) {
        return;
    }
    for event in tweens.timeline_events() {
        let TimelineEventKind::Cue(entity, ref cue) = event.kind else { continue };
        let time = event.time;
        let outcome = match cue {
            _ if !world.contains(entity) => Ok(()),
            Cue::Burst { emitter, count, .. } => particles
                .burst_at(world, clocks, entity, emitter, time, *count)
                .map_err(CueError::from),
            _ => animators
                .control(world, clocks, entity)
                .and_then(|animator| cue_animator(animator, cue, time))
                .map_err(CueError::from),
        };
        failed_cues.extend(outcome.err().map(|cause| FailedCue {
            time,
            timeline: event.timeline,
            entity,
            cause,
        }));
    }
}

fn cue_animator(
    mut animator: AnimatorControl<'_>,
    cue: &Cue,
    time: Time,
) -> Result<(), AnimatorError> {
    match *cue {
        Cue::PlayClip { ref clip, options, .. } => animator.play_at(clip, options.restart(), time),
        Cue::SetParam { ref param, value, .. } => match value {
            CueValue::Bool(value) => animator.set_at(param, value, time),
            CueValue::Number(value) => animator.set_at(param, value, time),
            CueValue::Direction(value) => animator.set_at(param, value, time),
            _ => Ok(()),
        },
        Cue::Trigger { ref trigger, .. } => animator.trigger_at(trigger, time),
        Cue::Enter { ref state, .. } => animator.enter_at(state, PlayOptions::new(), time),
        _ => Ok(()),
    }
}
