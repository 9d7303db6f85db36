//! Visits the places where one part of a document names another.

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

/// Visits every name of a frame or a clip.
pub(super) fn each_name(document: &mut Document, visit: &mut dyn FnMut(Reference, &mut Name)) {
    use Reference::{Clip, Frame};

    for (_, clip) in &mut document.clips.0 {
        clip.frames.iter_mut().for_each(|frame| visit(Frame, &mut frame.frame));
    }
    let states = document.machines.0.iter_mut().flat_map(|(_, machine)| &mut machine.states.0);
    for (name, state) in states {
        state.clips.iter_mut().for_each(|(_, clip)| visit(Clip, clip));
        if let Some(clip) = &mut state.clip {
            visit(Clip, clip);
        } else if state.by.is_none() {
            // It plays the clip that has its own name.
            let mut clip = name.clone();
            visit(Clip, &mut clip);
            state.clip = (clip != *name).then_some(clip);
        }
    }
    for (_, emitter) in &mut document.emitters.0 {
        emitter.frames.iter_mut().for_each(|frame| visit(Frame, frame));
        emitter.clip.iter_mut().for_each(|clip| visit(Clip, clip));
    }
    for entity in &mut document.entities {
        let frames = entity.sprite.iter_mut().flat_map(|sprite| &mut sprite.frame).flat_map(values);
        let layers = entity.layer.iter_mut().flat_map(|layer| &mut layer.frame);
        frames.chain(layers).for_each(|frame| visit(Frame, frame));
        let clips = entity.animator.iter_mut().flat_map(|animator| &mut animator.clip);
        clips.flat_map(values).for_each(|clip| visit(Clip, clip));
        entity.tweens.iter_mut().for_each(|tween| each_frame(tween, visit));
    }
    steps::retain(document, &mut |step, _| {
        match step {
            Step::Play(play) => visit(Clip, &mut play.clip),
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
    each_name(document, &mut |kind, name| {
        let is_of_sheet = ours.iter().any(|sheet| name.split(['/', '#']).next() == Some(sheet));
        if is_of_sheet || kind == Reference::Clip && *name == old {
            rename(name);
        }
    });
    let sheets = document.sheets.0.iter_mut().map(|(name, _)| name).filter(|it| ours.contains(it));
    let clips = document.clips.0.iter_mut().map(|(name, _)| name).filter(|it| **it == old);
    sheets.chain(clips).for_each(rename);
}

fn each_frame(tween: &mut TweenDoc, visit: &mut dyn FnMut(Reference, &mut Name)) {
    let keys = tween.keyframes.iter_mut().map(|key| &mut key.to);
    for value in tween.from.iter_mut().chain(&mut tween.to).chain(keys).flat_map(values) {
        // Text in any other field is a colour, and `#123` would be taken for a frame.
        if let Value::Text(name) = value
            && tween.field.ends_with("frame")
        {
            visit(Reference::Frame, name);
        }
    }
}
