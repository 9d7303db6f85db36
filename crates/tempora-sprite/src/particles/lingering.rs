//! Particles that have no entity of the host's: one-shot bursts, and what a dead entity leaves.
//!
//! Each such emitter gets an entity to itself. Snapshots, saves and extraction then treat it as any
//! other.

use glam::{Affine2, vec2};
use hecs::{Component, Entity, With, World};
use serde::{Deserialize, Serialize};
use smallvec::smallvec;
use tempora_core::Time;

use super::emitter::{Emitter, Emitters};
use crate::{CameraMask, ScreenSpace, Transform};

/// Marks an entity that exists only for the particles of its one emitter.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Lingering {
    /// When it is despawned, on the emitter's own clock. Waiting for an empty pool would make the
    /// world's entities depend on particles, which a snapshot may leave out.
    until: Time,
}

/// Stops those of an entity's emitters that [`linger`](crate::EmitterDef::linger), and moves them
/// off it, so that their particles finish where they are.
///
/// Call it before [`World::despawn`], which gives no notice. [`despawn_tree`](crate::despawn_tree)
/// and `DespawnAfter` call it themselves. An emitter whose own clock stands still would never
/// finish, and stays.
pub fn detach_emitters(world: &mut World, entity: Entity) {
    while let Ok(Emitters(emitters)) = world.query_one_mut::<&mut Emitters>(entity)
        && let Some(index) =
            emitters.iter().position(|it| it.def().linger && it.inner().playhead.is_moving())
    {
        let mut emitter = emitters.remove(index);
        let (time, state) = (emitter.time(), emitter.wake());
        state.playing = false;
        state.stream.set_rate(time, 0.0);
        let lingering = spawn_lingering(world, emitter);
        copy::<CameraMask>(world, entity, lingering);
        copy::<ScreenSpace>(world, entity, lingering);
    }
}

fn copy<C: Component + Copy>(world: &mut World, from: Entity, to: Entity) {
    if let Ok(&component) = world.query_one_mut::<&C>(from) {
        _ = world.insert_one(to, component);
    }
}

/// Gives a stopped emitter an entity where it is, for as long as a particle can live.
pub(super) fn spawn_lingering(world: &mut World, emitter: Emitter) -> Entity {
    let until = (emitter.time() + emitter.def().lifetime.max).min(Time::LIMIT);
    world.spawn((unsheared(emitter.pose()), Emitters(smallvec![emitter]), Lingering { until }))
}

/// Despawns the lingering entities whose time is up.
pub(super) fn despawn_finished(world: &mut World) {
    let lingering = world.query_mut::<(Entity, &Lingering, &Emitters)>().into_iter();
    let finished =
        lingering.filter(|(_, it, emitters)| emitters.iter().all(|e| e.time() >= it.until));
    let finished = finished.map(|(entity, ..)| entity).collect();
    despawn_in_order(world, finished);
}

/// Despawns the lingering entities that `is_unwanted` picks.
pub fn despawn_lingering(world: &mut World, is_unwanted: impl Fn(Entity) -> bool) {
    let lingering = world.query_mut::<With<Entity, &Lingering>>().into_iter();
    let unwanted = lingering.filter(|&entity| is_unwanted(entity)).collect();
    despawn_in_order(world, unwanted);
}

/// The order decides which handles hecs issues next, and so must not be that of its rows.
fn despawn_in_order(world: &mut World, mut entities: Vec<Entity>) {
    entities.sort_unstable();
    entities.into_iter().for_each(|entity| _ = world.despawn(entity));
}

/// The transform that has the position, x axis and area of `pose`.
fn unsheared(pose: Affine2) -> Transform {
    let (right, area) = (pose.matrix2.x_axis, pose.matrix2.determinant());
    Transform::at(pose.translation)
        .with_rotation(libm::atan2f(right.y, right.x))
        .with_scale(vec2(right.length(), area / right.length()))
}
