//! What most programs need: `use tempora::prelude::*;`.

pub use glam::{Vec2, vec2};
pub use hecs::{Entity, World};

pub use crate::{
    Animations, Animator, AnimatorEventKind, At, Blend, Burst, Camera, Child, ClipDef, Color, Ease,
    EmitterDef, Event, Field, FrameId, Group, Keyframe, LayerDef, MachineDef, MarkerBurst, Parent,
    PlayOptions, PlayState, Plays, Rect, Rng, Sheets, Slot, Spring, Sprite, Stagger, StateMachine,
    Text, Time, Timeline, TimelineDef, TimelineEventKind, TimelineId, Transform, Transition, Tween,
    TweenEventKind, TweenId, field, ms, secs,
};
