//! Visits the places where one part of a document names another.

use std::collections::HashMap;

use tempora::Name;
use tempora::assets::document::{Document, Step, TweenDoc, Value, Vary};

use super::steps;

/// What a name that may come from a sheet refers to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reference {
    Frame,
    Clip,
}

/// Every value that a choice can be made from.
pub(super) fn values<T>(vary: &mut Vary<T>) -> Vec<&mut T> {
    match vary {
        Vary::One(value) => vec![value],
        Vary::Between(min, max) => vec![min, max],
        Vary::Pick(values) => values.iter_mut().collect(),
        _ => Vec::new(),
    }
}

/// The first of those.
pub(crate) fn first<T>(vary: &Vary<T>) -> Option<&T> {
    match vary {
        Vary::One(value) | Vary::Between(value, _) => Some(value),
        Vary::Pick(values) => values.first(),
        _ => None,
    }
}

/// Is given a name, and the sheet whose clip set is the first place where that is looked for.
type Visit<'a> = dyn FnMut(Reference, &mut Name, Option<&Name>) + 'a;

/// Visits every name of a frame or a clip.
pub(super) fn each_name(document: &mut Document, visit: &mut Visit<'_>) {
    use Reference::{Clip, Frame};

    for (_, clip) in &mut document.clips.0 {
        clip.frames.iter_mut().for_each(|frame| visit(Frame, &mut frame.frame, None));
    }
    for (_, machine) in &mut document.machines.0 {
        let set = machine.clip_set.as_ref();
        for (name, state) in &mut machine.states.0 {
            state.clips.iter_mut().for_each(|(_, clip)| visit(Clip, clip, set));
            if let Some(clip) = &mut state.clip {
                visit(Clip, clip, set);
            } else if state.by.is_none() {
                // It plays the clip that has its own name.
                let mut clip = name.clone();
                visit(Clip, &mut clip, set);
                state.clip = (clip != *name).then_some(clip);
            }
        }
    }
    for (_, emitter) in &mut document.emitters.0 {
        emitter.frames.iter_mut().for_each(|frame| visit(Frame, frame, None));
        emitter.clip.iter_mut().for_each(|clip| visit(Clip, clip, None));
    }
    let mut sets = HashMap::new();
    for entity in &mut document.entities {
        let frames = entity.sprite.iter_mut().flat_map(|sprite| &mut sprite.frame).flat_map(values);
        let layers = entity.layer.iter_mut().flat_map(|layer| &mut layer.frame);
        frames.chain(layers).for_each(|frame| visit(Frame, frame, None));
        if let Some(animator) = &mut entity.animator {
            let set = animator.clip_set.as_ref();
            animator.clip.iter_mut().flat_map(values).for_each(|clip| visit(Clip, clip, set));
            let of_machine =
                || document.machines.get(animator.machine.as_ref()?)?.clip_set.as_ref();
            sets.extend(entity.name.clone().zip(set.or_else(of_machine).cloned()));
        }
        entity.tweens.iter_mut().for_each(|tween| each_frame(tween, visit));
    }
    steps::retain(document, &mut |step, target| {
        match step {
            Step::Play(play) => visit(Clip, &mut play.clip, target.and_then(|it| sets.get(it))),
            Step::Tween(tween) => each_frame(tween, visit),
            _ => {}
        }
        true
    });
}

/// Renames the clip `old`, and the sheets that are named after it.
pub(super) fn rename_clip_file(document: &mut Document, old: &str, new: &str) {
    let prefix = format!("{old}.");
    let ours = document.sheets.iter().map(|(name, _)| name.clone());
    let ours: Vec<_> = ours.filter(|name| name.starts_with(&prefix)).collect();
    let rename = |name: &mut Name| *name = format!("{new}{}", &name[old.len()..]).into();
    each_name(document, &mut |kind, name, _| {
        let is_of_sheet = ours.iter().any(|sheet| name.split(['/', '#']).next() == Some(sheet));
        if is_of_sheet || kind == Reference::Clip && *name == old {
            rename(name);
        }
    });
    let sheets = document.sheets.0.iter_mut().map(|(name, _)| name).filter(|it| ours.contains(it));
    let clips = document.clips.0.iter_mut().map(|(name, _)| name).filter(|it| **it == old);
    sheets.chain(clips).for_each(rename);
}

fn each_frame(tween: &mut TweenDoc, visit: &mut Visit<'_>) {
    let keys = tween.keyframes.iter_mut().map(|key| &mut key.to);
    for value in tween.from.iter_mut().chain(&mut tween.to).chain(keys).flat_map(values) {
        // Text in any other field is a colour, and `#123` would be taken for a frame.
        if let Value::Text(name) = value
            && tween.field.ends_with("frame")
        {
            visit(Reference::Frame, name, None);
        }
    }
}
