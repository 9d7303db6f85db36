//! Adding a tween to the engine.

use hecs::Entity;

use super::{Goal, OpenTween, Timing, TweenOptions, TweenState};
use crate::engine::Session;
use crate::error::TweenError;
use crate::event::TweenId;
use crate::storage::{local_id_of, page_of};

/// What is done with a new tween.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Then {
    Start,
    LeaveIdle,
}

/// Checks that `target` has every field of `options`, and reads the goal that it follows.
pub(crate) fn probe(
    session: &mut Session<'_>,
    target: Entity,
    options: &mut TweenOptions,
    then: Then,
) -> Result<(), TweenError> {
    let access = &mut session.access;
    let reads_now = then == Then::Start && options.reads_at_once();
    for motion in options.fields.iter().rev() {
        let field = motion.field.name();
        let read = motion.field.read(access, target);
        let found = read.ok_or(TweenError::NoTarget { entity: target, field })?;
        if reads_now && motion.needs_start() && !motion.mixer.kind.is_usable(found) {
            return Err(TweenError::NoStartValue(field));
        }
    }
    if let Some(&Goal { entity, ref fields }) = options.goal.as_deref() {
        for (field, follower) in fields.iter().zip(&mut options.fields) {
            let goal = field.read(access, entity);
            let goal = goal.ok_or(TweenError::NoTarget { entity, field: field.name() })?;
            field.kind().check(goal, field.name())?;
            follower.motion.set_goal(goal);
        }
    }
    Ok(())
}

/// Adds a tween that has passed its checks, taking the motions out of its `options`.
pub(crate) fn add_tween(
    session: &mut Session<'_>,
    target: Entity,
    options: &mut TweenOptions,
    timing: &Timing,
    then: Then,
) -> Result<TweenId, TweenError> {
    probe(session, target, options, then)?;
    session.admit(target);
    let (serial, local_id) = (session.state.next_serial(), local_id_of(target));
    let at = options.beginning(session.clocks);
    let state = TweenState::new(serial, local_id, options, timing, &mut session.state.fields);
    session.page(page_of(target)).on_older_offsets(local_id, state.offset_serial(), |page| {
        let mut tween = OpenTween::add(page, state);
        match then {
            Then::Start => tween.launch(at),
            Then::LeaveIdle => tween.hold_start(),
        }
        let id = tween.id;
        tween.close();
        Ok(id)
    })
}
