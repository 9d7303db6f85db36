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
pub use tempora_core::*;
pub use tempora_schedule as schedule;
pub use tempora_sprite::*;
pub use tempora_state::*;
pub use tempora_tween::*;
#[cfg(feature = "wgpu")]
pub use tempora_wgpu as gpu;
pub use {glam, hecs};
