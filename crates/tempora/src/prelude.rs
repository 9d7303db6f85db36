//! What most programs need: `use tempora::prelude::*;`.

pub use glam::{Vec2, vec2};
pub use hecs::{Entity, World};

pub use crate::{
    Animations, Animator, AnimatorEventKind, At, Blend, Camera, Child, ClipDef, Color, Ease,
    EmitterDef, Event, FrameId, Group, Keyframe, LayerDef, MachineDef, Parent, PlayOptions,
    PlayState, Plays, Rng, Sheets, Slot, Spring, Sprite, Stagger, StateMachine, Text, Time,
    Timeline, TimelineDef, TimelineEventKind, Transform, Transition, Tween, TweenEventKind, field,
    ms, secs,
};
