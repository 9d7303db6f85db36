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
//! | To | See |
//! |---|---|
//! | Move, fade or spring any field | [`tweens`], [`timelines`] |
//! | Show pictures and play their frames | [`sprites`], [`clips`] |
//! | Show text | [`labels`] |
//! | Add particles and scrolling backgrounds | [`effects`] |
//! | Pause, slow down and react | [`timing`], [`events`] |
//! | Draw what a camera sees | [`drawing`] |
//! | Roll back, save and load | [`saving`] |
//!
//! Each name in those modules is also at the root, so `tempora::Tween` is `tempora::tweens::Tween`.
//!
//! | Feature (`truetype`, `mint` and `tracing` are off by default) | Adds |
//! |---|---|
//! | `rayon` | Batches on rayon's threads |
//! | `assets` | Sprite sheet importers and scene files |
//! | `image-formats` | JPEG, GIF and WebP for those, as well as PNG |
//! | `truetype` | TrueType and OpenType fonts for those, as well as BMFont |
//! | `wgpu` | The GPU renderer |
//! | `web` | In a browser, its clock and the page's files |
//! | `window` | A ready window or canvas and its loop, with `assets`, `web` and `wgpu` |
//! | `mint` | Tweens of mint's vectors, points and quaternion |
//! | `tracing` | A span around each call of a system in a schedule |

#![forbid(unsafe_code)]

pub mod prelude;
mod runtime;
#[cfg(feature = "assets")]
pub mod scene;
mod snapshot;
pub mod systems;
#[cfg(feature = "window")]
pub mod window;

pub use glam;
pub use hecs;
pub use runtime::Animations;
#[cfg(feature = "assets")]
pub use tempora_assets as assets;
pub use tempora_core::{Name, Rng, Simd, UnknownName, math};
pub use tempora_schedule as schedule;
#[cfg(feature = "wgpu")]
pub use tempora_wgpu as gpu;

#[doc(no_inline)]
pub use self::{
    clips::*, drawing::*, effects::*, events::*, labels::*, saving::*, sprites::*, timelines::*,
    timing::*, tweens::*,
};

/// Exact time, the clocks that groups follow, and how often things play.
pub mod timing {
    pub use tempora_core::{
        Clocks, Group, MAX_CYCLES_PER_STEP, MAX_EVENTS_PER_STEP, ParseTimeError, PlayState, Plays,
        SpeedError, Time, TimeError, ms, secs,
    };
}

/// Tweens and springs, the eases that shape them, and the fields that they write.
pub mod tweens {
    pub use tempora_core::{CubicBezier, CustomEase, Ease, EaseError, Jump, Steps};
    pub use tempora_tween::{
        AnyField, Field, Keyframe, Mapping, Path, Registry, Spring, Stagger, StaggerOrigin, Turn,
        Tween, TweenControl, TweenError, TweenId, Tweenable, Tweens, ValueKind, field,
    };
}

/// Tweens, calls and cues laid out in time, to play, seek and reverse as one.
pub mod timelines {
    pub use tempora_tween::{
        Anchor, At, Child, Cue, CueValue, IntoAt, Playback, Slot, Target, Targets, Timeline,
        TimelineControl, TimelineDef, TimelineError, TimelineId,
    };

    pub use crate::runtime::cues::{CueError, FailedCue};
}

/// Sprites, their transforms and parents, and the sheets that hold their pictures.
pub mod sprites {
    pub use tempora_core::{Color, ColorSpace, FrameId, ParseColorError};
    pub use tempora_sprite::{
        Blend, Dissolve, Filter, Flash, Frame, Grid, HierarchyError, Image, ImageError, Inherit,
        NineSlice, Outline, Parent, PixelRect, Rect, Rotation, Sheet, SheetDef, SheetError,
        SheetId, Sheets, SliceDef, Socket, Sprite, Texture, TextureId, Transform, VisualOffset,
        WorldSlice, despawn_tree, despawn_trees, follow_sockets, set_parent, tree_bounds,
        world_slice, world_transform,
    };
}

/// Text as an entity, and the fonts that it is set in.
pub mod labels {
    pub use tempora_sprite::{Align, FontDef, FontId, Glyph, Label};
}

/// Clips of frames, the animators that play them, and the state machines that choose them.
pub mod clips {
    pub use tempora_sprite::{AnimatorControl, Animators, CrossFade, IdOrName, SolidFade};
    pub use tempora_state::{
        Animator, AnimatorError, Clip, ClipChoice, ClipDef, ClipDirection, ClipError, ClipFault,
        ClipFrame, ClipId, ClipSet, ClipSetId, Clips, Compare, Condition, Exit, Fade, Looping,
        Machine, MachineDef, MachineError, MachineFault, MachineId, Machines, MarkerId, Param,
        ParamDef, ParamKind, ParamType, ParamValue, PlayOptions, Pose, StateDef, StateId,
        StateMachine, Transition, Trigger,
    };
}

/// Particle emitters and parallax layers.
pub mod effects {
    pub use tempora_sprite::{
        AxisPlacement, AxisView, Between, Burst, Emitter, EmitterControl, EmitterDef, EmitterError,
        EmitterShape, Emitters, LayerContent, LayerControl, LayerDef, LayerError, LayerSet,
        MarkerBurst, Parallax, ParallaxAxis, ParallaxLayer, Particle, ParticleSpace, Particles,
        detach_emitters,
    };
}

/// Cameras, the draw lists that gather what they see, and the CPU renderer.
pub mod drawing {
    pub use tempora_sprite::{
        Batch, Camera, CameraMask, CameraView, CpuRenderError, CpuRenderer, DrawCall, DrawList,
        DrawOrder, DrawStats, Instance, Interpolated, Interpolator, Region, ScreenSpace, Text,
        TriangleBatch, Triangles, Vertex, bring_to_front,
    };
}

/// What a step reports, and the closures, futures and despawns that can wait for it.
pub mod events {
    pub use tempora_sprite::AnimatorEvent;
    pub use tempora_state::AnimatorEventKind;
    pub use tempora_tween::{
        CancelReason, TimelineEvent, TimelineEventKind, TweenEvent, TweenEventKind,
    };

    pub use crate::runtime::despawn::DespawnAfter;
    pub use crate::runtime::events::Event;
    pub use crate::runtime::listeners::Finished;
    pub use crate::runtime::source::{Ending, EventSource, Finishes};
}

/// Snapshots for rollback, and saved games.
pub mod saving {
    pub use crate::snapshot::{EventId, Restore, SaveError, Snapshot};
}

/// What only Tempora's own programs use. Any release may change it.
#[doc(hidden)]
#[cfg(feature = "assets")]
pub mod internal {
    pub use crate::scene::plan::gallery::bounds_of;
    pub use crate::scene::plan::tween::stagger_of;
    pub use crate::scene::player::ScenePlayer;
    #[cfg(all(feature = "window", not(target_family = "wasm")))]
    pub use crate::window::desktop::display::check_display;
}
