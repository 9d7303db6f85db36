//! Tweens, springs and timelines for fields of any hecs component.
//!
//! Describe a [`Tween`] or a [`Timeline`], give it to [`Tweens`], and step that with your clocks.
//!
//! ```
//! use hecs::World;
//! use tempora_core::{Clocks, Ease, ms};
//! use tempora_schedule::Serial;
//! use tempora_tween::{Tween, Tweens, field};
//!
//! struct Light {
//!     radius: f32,
//! }
//!
//! let (mut world, mut clocks, mut tweens) = (World::new(), Clocks::new(), Tweens::new());
//! let lamp = world.spawn((Light { radius: 0.0 },));
//! let glow = Tween::to(lamp, field!(Light, radius), 8.0, ms(400)).ease(Ease::QuadIn);
//! tweens.start(&mut world, &clocks, glow)?;
//!
//! clocks.advance(ms(200))?;
//! tweens.step(&mut world, &clocks, &Serial);
//! assert_eq!(world.get::<&Light>(lamp)?.radius, 2.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod engine;
mod error;
mod event;
mod field;
mod motion;
mod output;
mod prefetch;
mod save;
mod slab;
mod storage;
mod time_range;
mod timeline;
mod tween;

pub use engine::Tweens;
pub use error::{TimelineError, TweenError};
pub use event::{
    CancelReason, Cue, TimelineEvent, TimelineEventKind, TimelineId, TweenEvent, TweenEventKind,
    TweenId,
};
pub use field::{AnyField, Field, Mapping, Registry, Tweenable, ValueKind};
pub use motion::{Keyframe, Path, Spring, Turn};
pub use timeline::{
    Anchor, At, Child, CueValue, IntoAt, Playback, Slot, Target, Targets, Timeline,
    TimelineControl, TimelineDef,
};
pub use tween::{Stagger, StaggerOrigin, Tween, TweenControl};

/// What serves only Tempora's other crates, and what [`field!`] expands to. Not part of the API.
#[doc(hidden)]
pub mod internal {
    pub use inventory::submit;

    pub use crate::engine::{
        TweenSnapshot, marker_of, needs_whole_world, raise_marker, reserve_timeline, reserve_tween,
        start_reserved_timeline, step_shared, with_reserved_tween,
    };
    pub use crate::field::{
        DeclaredField, Getters, Lens, Place, add_component, component_of, holds,
    };
    pub use crate::save::{SavedEase, SavedTweens};
}
