//! Fast, exact 2D animation for [hecs].
//!
//! [`Animations`] steps the tweens, timelines, sprite clips, state machines, particles and parallax
//! layers of a world that you own. A [`DrawList`] gathers what a [`Camera`] sees, for any renderer.
//!
//! ```
//! use tempora::prelude::*;
//!
//! let (mut world, mut anim) = (World::new(), Animations::new());
//! let hero = world.spawn((Transform::IDENTITY,));
//!
//! let slide = Tween::to(hero, Transform::POSITION, vec2(300.0, 90.0), ms(400)).ease(Ease::CubicOut);
//! anim.start(&mut world, slide)?;
//!
//! anim.step(&mut world, secs(1.0))?;
//! assert_eq!(world.get::<&Transform>(hero)?.position, vec2(300.0, 90.0));
//! assert_eq!(anim.events().last().map(|event| event.time()), Some(ms(400)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | Feature (all on by default) | Adds |
//! |---|---|
//! | `rayon` | Batches on rayon's threads |
//! | `assets` | Sprite sheet importers and scene files |
//! | `wgpu` | The GPU renderer |
//! | `window` | A ready window and loop, with `assets` and `wgpu` |

#![forbid(unsafe_code)]

mod animations;
mod cues;
mod events;
mod listeners;
pub mod prelude;
#[cfg(feature = "assets")]
pub mod scene;
mod snapshot;
pub mod systems;
#[cfg(feature = "window")]
pub mod window;

pub use animations::Animations;
pub use cues::{CueError, FailedCue};
pub use events::Event;
pub use listeners::{Ending, EventSource, Finished, Finishes};
pub use snapshot::{EventId, Restore, SaveError, Snapshot};
#[cfg(feature = "assets")]
pub use tempora_assets as assets;
pub use tempora_core::{
    Clocks, Color, ColorSpace, CubicBezier, CustomEase, Ease, EaseError, FrameId, Group, Jump,
    MAX_CYCLES_PER_STEP, Name, ParseColorError, ParseTimeError, PlayState, Plays, Rng, Simd,
    SpeedError, Steps, Time, TimeError, UnknownName, math, ms, secs,
};
pub use tempora_schedule as schedule;
pub use tempora_sprite::{
    AnimatorControl, AnimatorEvent, Animators, AxisPlacement, AxisView, Batch, Between, Blend,
    Burst, Camera, CameraView, CpuRenderError, CpuRenderer, CrossFade, DrawList, DrawOrder,
    DrawStats, Emitter, EmitterControl, EmitterDef, EmitterError, EmitterShape, Emitters, Filter,
    Frame, Grid, HierarchyError, IdOrName, Image, ImageError, Instance, LayerContent, LayerControl,
    LayerDef, LayerError, LayerSet, MarkerBurst, ParallaxAxis, ParallaxLayer, Parent, Particle,
    ParticleSpace, PixelRect, Rect, Region, Rotation, Sheet, SheetDef, SheetError, SheetId, Sheets,
    Sprite, Text, Texture, TextureId, Transform, bring_to_front, despawn_tree, despawn_trees,
    set_parent, tree_bounds, world_transform,
};
pub use tempora_state::{
    Animator, AnimatorError, AnimatorEventKind, Clip, ClipChoice, ClipDef, ClipDirection,
    ClipError, ClipFault, ClipFrame, ClipId, Clips, Compare, Condition, Exit, Fade, Looping,
    Machine, MachineDef, MachineError, MachineFault, MachineId, Machines, MarkerId, Param,
    ParamDef, ParamKind, ParamType, ParamValue, PlayOptions, Pose, StateDef, StateId, StateMachine,
    Transition, Trigger,
};
pub use tempora_tween::{
    Anchor, AnyField, At, CancelReason, Child, Cue, Field, IntoAt, Keyframe, Path, Playback,
    Registry, Slot, Spring, Stagger, StaggerOrigin, Target, Targets, Timeline, TimelineControl,
    TimelineDef, TimelineError, TimelineEvent, TimelineEventKind, TimelineId, Turn, Tween,
    TweenControl, TweenError, TweenEvent, TweenEventKind, TweenId, Tweenable, Tweens, ValueKind,
    field,
};
#[cfg(feature = "wgpu")]
pub use tempora_wgpu as gpu;
pub use {glam, hecs};
