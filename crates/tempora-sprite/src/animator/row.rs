//! Driving one entity's animator and showing the result on its sprite.

use tempora_core::{Clocks, Time};
use tempora_state::{Animator, Clips, Driver, Fade, Machines, Parts, Pose, StateMachine};

use super::event::{Record, Recorder};
use crate::{CrossFade, Sprite};

/// What every animator shares.
#[derive(Clone, Copy)]
pub(super) struct Shared<'a> {
    pub(super) clips: &'a Clips,
    pub(super) machines: &'a Machines,
    pub(super) clocks: &'a Clocks,
}

/// The query that gives a [`Row`].
pub(super) type RowQuery<'a> =
    (&'a mut Animator, Option<&'a mut StateMachine>, Option<&'a mut Fade>, Option<&'a mut Sprite>);

/// One entity's components.
pub(super) struct Row<'a> {
    pub(super) animator: &'a mut Animator,
    pub(super) machine: Option<&'a mut StateMachine>,
    pub(super) fade: Option<&'a mut Fade>,
    pub(super) sprite: Option<&'a mut Sprite>,
}

impl<'a> From<RowQuery<'a>> for Row<'a> {
    fn from((animator, machine, fade, sprite): RowQuery<'a>) -> Self {
        Self { animator, machine, fade, sprite }
    }
}

impl Row<'_> {
    /// Hands `act` a driver at `start`, and then writes the sprite.
    ///
    /// Also returns a fade that has begun on an entity with no component to keep it in.
    #[inline]
    pub(super) fn drive<'r, F: Record, R>(
        self,
        shared: Shared<'_>,
        start: Time,
        recorder: &mut Recorder<'r, F>,
        act: impl FnOnce(&mut Driver<'_, Recorder<'r, F>>) -> R,
    ) -> (R, Option<Fade>) {
        let Self { animator, machine, fade, sprite } = self;
        let mut homeless = Fade::NONE;
        let keeps_fades = fade.is_some();
        let fade = fade.unwrap_or(&mut homeless);

        let parts = Parts::new(animator, machine, fade);
        let result = act(&mut Driver::new(shared.clips, shared.machines, parts, start, recorder));

        if let Some(sprite) = sprite {
            if let Some(Pose { frame, offset, .. }) = recorder.outgoing {
                sprite.fade = CrossFade { frame, offset, ..sprite.fade };
            }
            if animator.is_enabled() {
                if let Some(pose) = animator.pose(shared.clips) {
                    show(sprite, pose);
                }
                if keeps_fades || recorder.outgoing.is_some() {
                    show_weight(sprite, fade.weight(shared.clocks.now(animator.group())));
                }
            }
        }
        (result, (homeless != Fade::NONE).then_some(homeless))
    }
}

#[inline]
pub(super) fn show(sprite: &mut Sprite, pose: Pose) {
    (sprite.frame, sprite.offset) = (pose.frame, pose.offset);
}

#[inline]
pub(super) fn show_weight(sprite: &mut Sprite, weight: Option<f32>) {
    sprite.fade = weight.map_or(CrossFade::NONE, |weight| CrossFade { weight, ..sprite.fade });
}
