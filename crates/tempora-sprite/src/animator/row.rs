//! Driving one entity's animator and showing the result on its sprite.

use tempora_core::{Clocks, Group, Time};
use tempora_state::internal::pose_key;
use tempora_state::{
    Animator, ClipSetId, Clips, Driver, Fade, Machines, Parts, Pose, StateMachine,
};

use super::event::{EventRecorder, Record};
use crate::components::sprite::Posed;
use crate::{CrossFade, Sprite};

/// What every animator shares.
#[derive(Clone, Copy)]
pub(super) struct AnimatorContext<'a> {
    pub(super) clips: &'a Clips,
    pub(super) machines: &'a Machines,
    pub(super) clocks: &'a Clocks,
}

/// Where the animators stand in the clocks' last step.
#[derive(Clone, Copy)]
pub(super) struct StepStart {
    /// Whether the clocks have advanced since the engine last stepped, which leaves the animators
    /// at the start of that step. Otherwise they are at its end.
    pub(super) is_behind: bool,
}

impl StepStart {
    /// The time that the animators of `group` have been brought up to.
    #[inline]
    pub(super) fn time(self, clocks: &Clocks, group: Group) -> Time {
        clocks.now(group) - if self.is_behind { clocks.dt(group) } else { Time::ZERO }
    }
}

/// The query that gives a [`AnimatorRow`].
pub(super) type RowQuery<'a> = (
    &'a mut Animator,
    Option<&'a mut StateMachine>,
    Option<&'a mut Fade>,
    Option<&'a ClipSetId>,
    Option<&'a mut Sprite>,
);

/// One entity's components.
pub(super) struct AnimatorRow<'a> {
    pub(super) animator: &'a mut Animator,
    pub(super) machine: Option<&'a mut StateMachine>,
    pub(super) fade: Option<&'a mut Fade>,
    pub(super) clip_set: Option<&'a ClipSetId>,
    pub(super) sprite: Option<&'a mut Sprite>,
}

impl<'a> From<RowQuery<'a>> for AnimatorRow<'a> {
    fn from((animator, machine, fade, clip_set, sprite): RowQuery<'a>) -> Self {
        Self { animator, machine, fade, clip_set, sprite }
    }
}

impl AnimatorRow<'_> {
    /// Hands `act` a driver at `start`, and then writes the sprite.
    ///
    /// Also returns a fade that has begun on an entity with no component to keep it in.
    #[inline]
    pub(super) fn drive<'r, F: Record, R>(
        self,
        context: AnimatorContext<'_>,
        start: Time,
        recorder: &mut EventRecorder<'r, F>,
        act: impl FnOnce(&mut Driver<'_, EventRecorder<'r, F>>) -> R,
    ) -> (R, Option<Fade>) {
        let Self { animator, machine, fade, clip_set, sprite } = self;
        let mut first_fade = Fade::NONE;
        let has_fade = fade.is_some();
        let fade = fade.unwrap_or(&mut first_fade);
        if let Some(sprite) = sprite.as_deref().filter(|sprite| is_replaced(sprite, animator)) {
            end_lost_fade(sprite, animator, fade);
        }

        let parts = Parts::new(animator, machine, fade).with_clip_set(clip_set.copied());
        let result = act(&mut Driver::new(context.clips, context.machines, parts, start, recorder));

        if let Some(sprite) = sprite {
            if let Some(Pose { frame, offset, .. }) = recorder.outgoing {
                sprite.fade = CrossFade { frame, offset, ..sprite.fade };
            }
            if animator.is_enabled() {
                if let Some(pose) = animator.pose(context.clips) {
                    show(sprite, pose, animator);
                }
                if has_fade || recorder.outgoing.is_some() {
                    show_weight(sprite, fade.weight(context.clocks.now(animator.group())));
                }
            }
        }
        (result, (first_fade != Fade::NONE).then_some(first_fade))
    }
}

#[inline]
pub(super) fn show(sprite: &mut Sprite, pose: Pose, animator: &Animator) {
    sprite.frame = pose.frame;
    sprite.offset = pose.offset;
    sprite.posed = Posed(pose_key(animator));
}

/// Whether `sprite` is another than the one that `animator` last showed its pose on.
#[inline]
pub(super) fn is_replaced(sprite: &Sprite, animator: &Animator) -> bool {
    sprite.posed.0 != pose_key(animator)
}

/// Ends a fade whose outgoing frame went with the sprite that `sprite` has replaced.
#[inline]
pub(super) fn end_lost_fade(sprite: &Sprite, animator: &Animator, fade: &mut Fade) {
    if animator.is_enabled() && !sprite.fade.is_running() {
        *fade = Fade::NONE;
    }
}

#[inline]
pub(super) fn show_weight(sprite: &mut Sprite, weight: Option<f32>) {
    sprite.fade = weight.map_or(CrossFade::NONE, |weight| CrossFade { weight, ..sprite.fade });
}
