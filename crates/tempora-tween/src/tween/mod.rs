//! Tweens: their description, their record, and the rules of their lives.
//!
//! The `builder` fills in `options`, and `start` makes of those a `state` in the target's page. To
//! change a tween, `life` takes that record out, and `schedule` then gives it its lanes and its next
//! wake. `shortcuts` take the commonest boundaries in place. `control` is the host's way in. `delays` and `chains` begin tweens at their exact times
//! within a step.

mod alarms;
mod builder;
mod chains;
mod control;
mod delays;
mod life;
mod options;
mod schedule;
mod shortcuts;
mod stagger;
mod start;
mod state;

pub use builder::Tween;
pub(crate) use chains::Chains;
pub use control::TweenControl;
pub(crate) use delays::{Delays, begin_due, catch_up};
use life::has_target;
pub(crate) use life::{OpenTween, check_target, edit};
pub(crate) use options::{Goal, Timing, TweenOptions, check_cycles, cycles_ending_at};
pub(crate) use schedule::{
    SWEEP_STEPS, aim_axes_together, aim_spring, current, has_arrived, is_following,
};
pub(crate) use shortcuts::{complete_line, locate, run_on, start_line, visit_tracks};
pub use stagger::{Stagger, StaggerOrigin};
pub(crate) use start::{Then, add_tween, probe};
pub(crate) use state::{FieldState, Flags, Phase, TweenState};
