//! Adds, removes and connects a scene's entities.

use std::collections::{BTreeSet, HashMap};

use glam::{Vec2, vec2};
use tempora::assets::document::{
    AnimatorDoc, ColorDoc, Document, EmitterDoc, EntityDoc, LabelDoc, LayerDoc, Named, Step, Vary,
};
use tempora::{Color, Name, ms};

use super::{EditError, EntityPart, Linker, Result, Source, checked_name, follow, timeline};
use crate::model::{NameScope, default_with, paths, steps};

pub(super) fn entity(document: &mut Document, index: usize) -> Result<&mut EntityDoc> {
    document.entities.get_mut(index).ok_or_else(|| EditError::Missing(format!("entity {index}")))
}

/// An entity's name, which it is given if it has none.
pub(super) fn name_of(document: &mut Document, index: usize, scope: &NameScope) -> Result<Name> {
    let unused = unused_name(document, "entity", scope);
    Ok(entity(document, index)?.name.get_or_insert(unused).clone())
}

pub(super) fn emitter<'a>(document: &'a mut Document, name: &str) -> Result<&'a mut EmitterDoc> {
    document.emitters.get_mut(name).ok_or_else(|| EditError::Missing(format!("emitter {name:?}")))
}

pub(super) fn add(
    document: &mut Document,
    source: Option<&Source>,
    position: Vec2,
    linker: Linker<'_>,
) -> Result {
    let name = unused_name(document, &source.map_or("entity".into(), Source::name), linker.scope);
    let index = document.entities.len();
    let new = default_with(|it: &mut EntityDoc| {
        it.name = Some(name);
        it.position = position.into();
    });
    document.entities.push(new);
    source.map_or(Ok(()), |source| assign(document, index, &EntityPart::Sprite, source, linker))
}

pub(super) fn remove(document: &mut Document, index: usize, scope: &NameScope) -> Result {
    entity(document, index)?;
    let subtree = subtree(document, index);
    let gone = subtree.iter().rev().filter_map(|&index| document.entities.remove(index).name);
    let gone: Vec<_> = gone.collect();
    timeline::prune(document, scope, &mut |step, target| {
        let acts_on_nobody = matches!(step, Step::Wait(_) | Step::Call(_) | Step::Label(_));
        // A group stays for those of its steps that name another entity.
        let is_needed = steps::group(step).is_some_and(|group| {
            group.steps.iter().any(|it| steps::target(it).is_some() || steps::group(it).is_some())
        });
        let stays = acts_on_nobody || is_needed || target.is_none_or(|name| !gone.contains(name));
        if let Some(target) = steps::target_mut(step) {
            target.take_if(|name| gone.contains(name));
        }
        stays
    });
    for (_, timeline) in &mut document.timelines.0 {
        // The timeline itself stays, since other things may play it.
        timeline.target.take_if(|name| gone.contains(name));
    }
    Ok(())
}

pub(super) fn duplicate(document: &mut Document, index: usize, scope: &NameScope) -> Result {
    entity(document, index)?;
    let (first, mut renamed) = (document.entities.len(), HashMap::new());
    let descendants = subtree(document, index).into_iter().filter(|&member| member != index);
    for member in [index].into_iter().chain(descendants) {
        let mut copy = document.entities[member].clone();
        if let Some(old) = copy.name.take() {
            let new = unused_name(document, &old, scope);
            copy.name = Some(new.clone());
            renamed.insert(old, new);
        }
        document.entities.push(copy);
    }
    for parent in document.entities[first..].iter_mut().flat_map(|copy| &mut copy.parent) {
        *parent = renamed.get(parent).unwrap_or(parent).clone();
    }
    Ok(())
}

pub(super) fn rename(
    document: &mut Document,
    index: usize,
    new: Name,
    scope: &NameScope,
) -> Result {
    let is_taken =
        document.entity_index(&new) != Some(index) && scope.is_entity_taken(document, &new);
    checked_name(&new, is_taken, "entity")?;
    let Some(old) = entity(document, index)?.name.replace(new.clone()) else { return Ok(()) };
    let follow =
        |name: &mut Option<Name>| name.iter_mut().all(|name| follow(name, &old, Some(&new)));
    document.entities.iter_mut().for_each(|entity| _ = follow(&mut entity.parent));
    document.timelines.0.iter_mut().for_each(|(_, timeline)| _ = follow(&mut timeline.target));
    steps::retain(document, &mut |step, _| steps::target_mut(step).is_none_or(follow));
    Ok(())
}

pub(super) fn assign(
    document: &mut Document,
    index: usize,
    part: &EntityPart,
    source: &Source,
    mut linker: Linker<'_>,
) -> Result {
    let name = linker.source(document, source)?;
    let entity = entity(document, index)?;
    match (part, source) {
        (EntityPart::Sprite, Source::Picture(_)) => {
            let sprite = entity.sprite.get_or_insert_default();
            sprite.frame = Some(name.into());
            sprite.text = None;
        }
        (EntityPart::Sprite, Source::Font(_)) => {
            entity.label.get_or_insert_with(new_label).font = Some(name);
        }
        (EntityPart::Sprite, Source::Emitter { .. }) => entity.emitters.push(name),
        (EntityPart::Sprite, Source::Machine { .. }) => {
            set_machine(entity.animator.get_or_insert_default(), name);
        }
        (EntityPart::Sprite, _) => set_clip(entity.animator.get_or_insert_default(), name),
        (EntityPart::Layer, Source::Picture(_)) => {
            let new = || {
                default_with(|it: &mut LayerDoc| {
                    it.factor = 0.5;
                    it.repeat_x = true;
                })
            };
            entity.layer.get_or_insert_with(new).frame = Some(name);
        }
        (EntityPart::Layer, _) => return Err(EditError::WrongSource("a picture")),
    }
    Ok(())
}

pub(super) fn add_emitter(
    document: &mut Document,
    index: usize,
    source: &Source,
    mut linker: Linker<'_>,
) -> Result {
    // A small fountain, so that there is something to see and to tune.
    let mut new = default_with(|it: &mut EmitterDoc| {
        it.rate = 20.0;
        it.direction = -90.0;
        it.spread = 50.0;
        it.speed = Vary::Between(60.0, 110.0);
        it.lifetime = Vary::Between(ms(700), ms(1200));
        it.acceleration = vec2(0.0, 120.0);
        it.end_color = Some(ColorDoc(Color::WHITE.with_alpha(0.0)));
    });
    set_particle_art(&mut new, source, linker.source(document, source)?)?;
    let is_taken = |name: &str| linker.scope.is_taken(document, |it| &it.emitters, name);
    let name = paths::unused("particles", is_taken);
    entity(document, index)?.emitters.push(name.clone());
    document.emitters.insert(name, new);
    Ok(())
}

pub(crate) fn new_label() -> LabelDoc {
    default_with(|it: &mut LabelDoc| it.text = "Text".into())
}

/// Makes an animator play a clip, in place of any machine.
pub(crate) fn set_clip(animator: &mut AnimatorDoc, clip: Name) {
    animator.clip = Some(clip.into());
    animator.machine = None;
    animator.params = Named::new();
}

/// Makes an animator run a machine, with that machine's own first values.
pub(crate) fn set_machine(animator: &mut AnimatorDoc, machine: Name) {
    animator.clip = None;
    animator.machine = Some(machine);
    animator.params = Named::new();
}

pub(super) fn set_particle_art(emitter: &mut EmitterDoc, source: &Source, name: Name) -> Result {
    if !source.is_clip() && !matches!(source, Source::Picture(_)) {
        return Err(EditError::WrongSource("a picture or a clip"));
    }
    let is_picture = matches!(source, Source::Picture(_));
    emitter.frames = if is_picture { vec![name.clone()] } else { Vec::new() };
    emitter.clip = (!is_picture).then_some(name);
    Ok(())
}

fn unused_name(document: &Document, wanted: &str, scope: &NameScope) -> Name {
    paths::unused(wanted, |name| scope.is_entity_taken(document, name))
}

/// An entity and its descendants.
pub(crate) fn subtree(document: &Document, index: usize) -> BTreeSet<usize> {
    let (mut subtree, mut unvisited) = (BTreeSet::from([index]), vec![index]);
    while let Some(parent) = unvisited.pop() {
        let name = &document.entities[parent].name;
        let entities = document.entities.iter().enumerate();
        let children = entities.filter(|(_, entity)| name.is_some() && entity.parent == *name);
        unvisited.extend(children.map(|(child, _)| child).filter(|&child| subtree.insert(child)));
    }
    subtree
}

/// Those of the `chosen` entities that are not descendants of others among them.
pub(crate) fn roots(document: &Document, chosen: &[usize]) -> Vec<usize> {
    let below =
        |&index: &usize| subtree(document, index).into_iter().filter(move |&it| it != index);
    let descendants: BTreeSet<_> = chosen.iter().flat_map(below).collect();
    chosen.iter().copied().filter(|index| !descendants.contains(index)).collect()
}

/// Whether an entity has a sprite, or something that brings one.
pub(crate) fn is_drawn(entity: &EntityDoc) -> bool {
    entity.sprite.is_some() || entity.animator.is_some() || entity.label.is_some()
}
