//! Sprite clips, markers and state machines as plain logic. Nothing here knows of an ECS.
//!
//! | | Edited as | Shared as | Played by |
//! |---|---|---|---|
//! | Clips | [`ClipDef`] | [`Clip`], in [`Clips`] | an [`Animator`] |
//! | State machines | [`MachineDef`] | [`Machine`], in [`Machines`] | a [`StateMachine`] |
//!
//! What plays is a few words of plain data, and a [`Driver`] works on it wherever it is stored.
//! [`Player`] holds it all in one value, for a host with no storage of its own.
//!
//! ```
//! use tempora_core::{FrameId, Plays, ms};
//! use tempora_state::{
//!     Animator, ClipDef, Clips, MachineDef, Machines, Player, StateMachine, Transition,
//! };
//!
//! let mut clips = Clips::new();
//! clips.insert(ClipDef::new("attack", (0..3).map(FrameId)).fps(10.0).plays(Plays::ONCE))?;
//! clips.insert(ClipDef::new("idle", (3..7).map(FrameId)).fps(10.0))?;
//!
//! let mut machines = Machines::new();
//! let def = MachineDef::new("hero")
//!     .state("attack", "attack", [Transition::to("idle").on_finish()])
//!     .state("idle", "idle", []);
//! let hero = machines.insert(def, &clips)?;
//!
//! let mut player = Player::with_machine(Animator::default(), StateMachine::new(hero));
//! player.step(&clips, &machines, ms(450))?;
//! assert_eq!(player.animator().pose(&clips).map(|pose| pose.frame), Some(FrameId(4)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod clip;
mod driver;
mod error;
mod event;
#[doc(hidden)]
pub mod internal;
mod machine;
mod name_table;
mod playback;
mod player;

pub use clip::{
    Clip, ClipDef, ClipDirection, ClipError, ClipFault, ClipFrame, ClipId, ClipSet, ClipSetId,
    Clips, MarkerId, Pose,
};
pub use driver::{Driver, Parts, PlayOptions};
pub use error::AnimatorError;
pub use event::{AnimatorEventKind, Listener};
pub use machine::{
    ClipChoice, Compare, Condition, Exit, Machine, MachineDef, MachineError, MachineFault,
    MachineId, Machines, Param, ParamDef, ParamKind, ParamType, ParamValue, StateDef, StateId,
    StateMachine, Transition, Trigger,
};
pub use playback::{Animator, Fade, Looping};
pub use player::Player;
