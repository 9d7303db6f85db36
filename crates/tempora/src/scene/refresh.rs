//! Moves a playing scene to a new plan, without starting it again.

use hecs::{Component, Entity, World};
use tempora_sprite::{Camera, Label, Sprite, Transform, follow_sockets};

use super::host::Host;
use super::plan::{Entry, ScenePlan};
use super::spawn::Spawned;

/// Whether `new` differs only in what [`apply`] can change.
pub(super) fn is_enough(old: &ScenePlan, new: &ScenePlan) -> bool {
    fn same<O, T: PartialEq>(old: &[(O, T)], new: &[(O, T)]) -> bool {
        old.iter().map(|(_, item)| item).eq(new.iter().map(|(_, item)| item))
    }
    let can_become = |(old, new): (&Entry, &Entry)| {
        // Tweens have read their start values, and would write over the new ones.
        let keeps_its_start = || old.live.tweenable() == new.live.tweenable();
        old.fixed == new.fixed
            && old.live.parts().eq(new.live.parts())
            && (!new.is_tweened || keeps_its_start())
    };
    old.seed == new.seed
        && same(&old.timelines, &new.timelines)
        && same(&old.playbacks, &new.playbacks)
        && old.entries.len() == new.entries.len()
        && old.entries.iter().zip(&new.entries).all(can_become)
}

/// Writes only what differs, so that the host's own changes outlast a reload. Entities and
/// components that the host has removed stay removed.
pub(super) fn apply(host: &mut Host<'_>, spawned: &Spawned, old: &ScenePlan, new: &ScenePlan) {
    for ((old, new), entities) in old.entries.iter().zip(&new.entries).zip(&spawned.entities) {
        if old.live != new.live {
            for (copy, &entity) in entities.iter().enumerate() {
                update_entity(host, entity, copy, old, new);
            }
        }
    }
    follow_sockets(host.world, host.sheets);
    // A layer is culled by the bounds of its sprites, whose frames may have changed size.
    let entries = new.entries.iter().zip(&spawned.entities);
    let layers = entries.filter(|(entry, _)| entry.live.layer.is_some());
    host.animations.measure_layers(host.world, host.sheets, layers.flat_map(|(_, it)| it).copied());
}

/// Sets each of these fields of `target` that differs between two versions.
macro_rules! patch {
    ($target:ident, $old:ident, $new:ident: $($field:ident),*) => {{$(
        if $old.$field != $new.$field {
            $target.$field = $new.$field;
        }
    )*}};
}

/// Updates one copy. The plan is checked, so a control fails only for what the host has removed.
fn update_entity(host: &mut Host<'_>, entity: Entity, copy: usize, old: &Entry, new: &Entry) {
    let transforms = Some((old.transform(copy), new.transform(copy)));
    edit(host.world, entity, transforms, |target: &mut Transform, old, new| {
        patch!(target, old, new: position, rotation, scale);
    });
    let is_animated = new.fixed.animator.as_ref().is_some_and(|animator| animator.sets_frame());
    let sprites = old.sprite(copy).zip(new.sprite(copy));
    edit(host.world, entity, sprites, |target: &mut Sprite, old, new| {
        patch!(target, old, new: tint, size, pivot, depth, blend, flip_x, flip_y, visible);
        if !is_animated {
            patch!(target, old, new: frame);
        }
    });
    let labels = old.live.label.clone().zip(new.live.label.clone());
    edit(host.world, entity, labels, |target: &mut Label, old, new| {
        patch!(target, old, new: font, shown);
        if old.text() != new.text() {
            target.set_text(new.text());
        }
        if old.align() != new.align() {
            target.set_align(new.align());
        }
        if old.wrap() != new.wrap() {
            target.set_wrap(new.wrap());
        }
    });
    let cameras = old.live.camera.zip(new.live.camera);
    edit(host.world, entity, cameras, |target: &mut Camera, old, new| {
        patch!(target, old, new: zoom, rotation, viewport, pixel_perfect, mask);
    });
    if let Some(def) = new.live.layer.filter(|_| old.live.layer != new.live.layer) {
        _ = host.animations.layer(host.world, entity).and_then(|mut layer| layer.set_def(def));
    }
    for ((name, def), _) in
        new.emitters(copy).zip(old.emitters(copy)).filter(|(new, old)| new != old)
    {
        let emitter = host.animations.emitter(host.world, entity, name);
        _ = emitter.and_then(|mut emitter| emitter.set_def(def));
    }
}

fn edit<C: Component>(
    world: &mut World,
    entity: Entity,
    versions: Option<(C, C)>,
    change: impl FnOnce(&mut C, C, C),
) {
    if let (Ok(target), Some((old, new))) = (world.query_one_mut::<&mut C>(entity), versions) {
        change(target, old, new);
    }
}
