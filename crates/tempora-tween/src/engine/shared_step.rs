//! A step on a world that other systems are using too.

use std::any::TypeId;

use hecs::World;
use tempora_core::Clocks;
use tempora_schedule::Executor;

use super::step::{remove_spent_channels, step_pages};
use super::{Session, State, Tweens, marker_of};
use crate::event::CancelReason;
use crate::field::{Access, AnyField, Columns, component_of};
use crate::storage::When;
use crate::tween::Chains;

/// Whether the next step has to be [`Tweens::step`], because the marker is not as it was left.
pub fn needs_whole_world(tweens: &Tweens, world: &World) -> bool {
    tweens.loss.is_some() || marker_of(tweens, world).is_none()
}

/// [`Tweens::step`], unless that [`needs_whole_world`]. Follow it with [`raise_marker`].
///
/// It borrows, mutably, the component of every field that the engine has animated or followed.
///
/// # Errors
/// Such a field, if `may_write` refuses its component. Nothing has changed.
pub fn step_shared(
    tweens: &mut Tweens,
    world: &World,
    clocks: &Clocks,
    executor: &dyn Executor,
    may_write: impl Fn(TypeId) -> bool,
) -> Result<(), AnyField> {
    if let Some(field) = tweens.state.fields.iter().find(|&field| !may_write(component_of(field))) {
        return Err(field);
    }
    let (scratch, state) = (std::mem::take(&mut tweens.scratch), &mut tweens.state);
    tweens.loss = Some(CancelReason::TargetGone);
    on_one_thread(state, world, clocks, When::StepEnd, Chains::step);
    // The pages borrow the components for themselves, so this session must hold none.
    let mut none = Columns::new(world, std::iter::empty());
    let access = Access::Range(none.whole());
    let session = &mut Session { state, access, clocks, when: When::StepEnd };
    step_pages(session, tweens.simd, &scratch, executor);
    on_one_thread(state, world, clocks, When::BetweenSteps, |session| {
        remove_spent_channels(session);
        Chains::read_news(session);
    });
    tweens.loss = None;
    tweens.end_step(scratch, clocks);
    Ok(())
}

/// Gives the marker its high generation, if it is in `world`.
pub fn raise_marker(tweens: &mut Tweens, world: &mut World) {
    if let Some(marker) = tweens.marker.as_mut().filter(|marker| marker.is_in_unique(world)) {
        marker.raise_generation(world);
    }
}

fn on_one_thread(
    state: &mut State,
    world: &World,
    clocks: &Clocks,
    when: When,
    work: impl FnOnce(&mut Session<'_>),
) {
    let borrowers = state.fields.components().map(|field| (field.accessor().column_borrower(), 0));
    let mut columns = Columns::new(world, borrowers);
    work(&mut Session { state, access: Access::Range(columns.whole()), clocks, when });
}
