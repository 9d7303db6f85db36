//! Animation that says which components it borrows, so that the host's systems can run beside it.

use tempora_schedule::{Executor, IntoSystem, PartialWorld, QueryAccess, Schedule};
use tempora_tween::internal::{needs_whole_world, step_shared};

use super::{add_around, note_tween_step, tweens};
use crate::{
    Animations, AnyField, CameraMask, Dissolve, Emitters, Flash, Inherit, Label, NineSlice,
    Outline, ParallaxLayer, Parent, ScreenSpace, Sprite, Transform, VisualOffset,
};

/// The components that extraction borrows. Sprites are written, to number the new ones, and labels to
/// lay them out. A later release may add to them, so use this name and not the tuple.
///
/// ```
/// use tempora::prelude::*;
/// use tempora::schedule::{Executor, PartialWorld};
/// use tempora::{DrawList, DrawOrder, systems::Drawn};
///
/// fn extract(
///     world: PartialWorld<Drawn>,
///     (list, order): (&mut DrawList, &mut DrawOrder),
///     (sheets, camera): (&Sheets, &Camera),
///     executor: &dyn Executor,
/// ) {
///     list.extract_shared(&world, order, sheets, camera, executor);
/// }
/// # tempora::schedule::Schedule::new().add(extract).plan().unwrap();
/// ```
pub type Drawn = (
    (&'static mut Sprite, &'static mut Label),
    (&'static Transform, &'static VisualOffset, &'static Parent, &'static Inherit),
    (&'static Flash, &'static Outline, &'static Dissolve, &'static NineSlice),
    (&'static CameraMask, &'static ScreenSpace),
    (&'static Emitters, &'static ParallaxLayer),
);

/// A tween or a timeline has used a component that [`add_declared`] was not given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} is animated or followed, but `add_declared` has no `&mut` of its component", .field.name())]
#[non_exhaustive]
pub struct UndeclaredField {
    /// The field.
    pub field: AnyField,
}

/// Like [`add_to`](super::add_to), for a host whose tweens and timelines write or follow only the
/// components in `Q`, each given as `&mut`.
///
/// [`tweens`] then runs beside the systems that borrow none of them, if those are added first or go
/// `before(systems::animators)`. Where commands are applied before the step, as those of
/// [`Animate`](super::Animate) are, they also go `after(systems::clocks)`. The later three stay
/// exclusive, since they add components and despawn. This also turns on [`Schedule::set_overlap`].
///
/// Once any other component has been animated, [`tweens`] fails with [`UndeclaredField`] and writes
/// nothing, until [`Animations::leave_world`] is called.
///
/// After a run that failed half way, or once Tempora's own entity is gone, the tweens need the whole
/// world for one step. They take that step at the start of [`animators`](super::animators).
///
/// ```
/// use tempora::prelude::*;
/// use tempora::schedule::{Query, Schedule};
/// use tempora::systems;
///
/// # struct Brain;
/// fn think(_: Query<&mut Brain>) {}
///
/// let mut schedule = Schedule::new();
/// systems::add_declared::<(&mut Transform, &mut Sprite)>(schedule.add(think));
/// assert!(schedule.plan()?.to_string().contains("tweens: waits for clocks (Animations)\n"));
/// # Ok::<(), tempora::schedule::BuildError>(())
/// ```
pub fn add_declared<Q: QueryAccess + 'static>(schedule: &mut Schedule) -> &mut Schedule {
    schedule.set_overlap(true);
    add_around(schedule, declared_tweens::<Q>.into_system().in_place_of(tweens))
}

fn declared_tweens<Q>(
    anim: &mut Animations,
    world: PartialWorld<Q>,
    executor: &dyn Executor,
) -> Result<(), UndeclaredField> {
    anim.delivery.tweens_are_due = true;
    if anim.delivery.unread.any() || needs_whole_world(&anim.tweens, &world) {
        return Ok(());
    }
    anim.failed_cues.clear();
    step_shared(&mut anim.tweens, &world, &anim.clocks, executor, |it| world.may_write(it))
        .map_err(|field| UndeclaredField { field })?;
    note_tween_step(anim);
    Ok(())
}
