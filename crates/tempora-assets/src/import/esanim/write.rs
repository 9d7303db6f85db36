//! Writes a clip as an `.esanim`, and says what that leaves out.

use std::collections::BTreeSet;
use std::path::Path;

use glam::Vec2;
use serde::Serialize;
use tempora_core::{Name, Plays};
use tempora_sprite::{PixelRect, Rotation};
use tempora_state::ClipDirection;

use super::model::EsEvent;
use super::object::Object;
use super::original::Esanim;
use super::textures::texture_name;
use crate::ImportedSheet;
use crate::document::{ClipDoc, ClipFrameDoc, Document};
use crate::files::path;

/// Writes one clip as the text of an `.esanim`.
#[derive(Debug)]
pub struct EsanimWriter<'a> {
    path: &'a Path,
    document: &'a Document,
    origin: Option<&'a Esanim>,
    /// What the clip has that the format cannot hold, in words.
    pub losses: BTreeSet<&'static str>,
}

/// A sheet, and the index of one of its frames.
type SheetFrame<'a> = (&'a ImportedSheet, usize);

const CENTRE: Vec2 = Vec2::splat(0.5);

/// A pivot with y up.
#[derive(Serialize)]
struct Pivot {
    x: f32,
    y: f32,
}

impl From<Vec2> for Pivot {
    fn from(Vec2 { x, y }: Vec2) -> Self {
        Self { x, y: 1.0 - y }
    }
}

#[derive(Serialize)]
struct AtlasFrame {
    x: u32,
    y: u32,
    width: u32,
    height: u32,
}

impl<'a> EsanimWriter<'a> {
    /// A writer for the clip of `document`, to `path`. `origin` is the `.esanim` that it began as.
    pub fn new(path: &'a Path, document: &'a Document, origin: Option<&'a Esanim>) -> Self {
        Self { path, document, origin, losses: BTreeSet::new() }
    }

    /// The text for a clip whose frames are listed one by one. `find` looks a frame's name up.
    ///
    /// # Errors
    /// Why the format has no way to say what the clip shows.
    pub fn write<'s>(
        &mut self,
        clip: &ClipDoc,
        find: impl Fn(&str) -> Option<SheetFrame<'s>>,
    ) -> Result<String, String> {
        if clip.frames.is_empty() {
            return Err("it needs at least one frame".into());
        }
        let mut root = self.root(clip);
        let frames = clip.frames.iter().map(|frame| self.frame(frame, find(&frame.frame)));
        root.set_objects("frames", frames.collect::<Result<_, _>>()?);
        let events = self.events(&clip.frames);
        if !events.is_empty() || root.has("events") {
            root.set_objects("events", events);
        }
        Ok(serde_json::to_string_pretty(&root).expect("objects are always JSON") + "\n")
    }

    fn lose(&mut self, is_lost: bool, what: &'static str) {
        if is_lost {
            self.losses.insert(what);
        }
    }

    /// A value that has not been edited is left as it was written, or left out.
    fn root(&mut self, clip: &ClipDoc) -> Object {
        let plays = clip.plays.0;
        self.lose(clip.direction != ClipDirection::Forward, "a direction other than forward");
        let is_counted = plays.count().is_some_and(|count| count != 1);
        self.lose(is_counted, "a number of plays other than one");
        let mut root = self.origin.map(|origin| origin.root.clone()).unwrap_or_default();
        if self.origin.is_none() {
            root.set("version", "1.4");
            root.set("type", "animation-clip");
        }
        let old = self.origin.map(|origin| &origin.sheet.clips[0]);
        if old.is_none_or(|old| old.fps != clip.fps) {
            root.set_number("fps", clip.fps);
        }
        if old.is_none_or(|old| old.plays != plays) {
            root.set("loop", plays == Plays::Forever);
        }
        root
    }

    fn frame(
        &mut self,
        frame: &ClipFrameDoc,
        found: Option<SheetFrame<'_>>,
    ) -> Result<Object, String> {
        self.lose(frame.offset != Vec2::ZERO, "the offsets of frames");
        let (mut object, old_duration) = match self.source_of(frame) {
            Some((origin, index)) => {
                (self.old_frame(origin, index, found), origin.sheet.frames[index].duration)
            }
            None => (self.new_frame(&frame.frame, found)?, None),
        };
        match frame.duration {
            same if same == old_duration => {}
            Some(duration) => object.set_number("duration", duration.as_secs()),
            None => object.remove("duration"),
        }
        Ok(object)
    }

    fn source_of(&self, frame: &ClipFrameDoc) -> Option<(&Esanim, usize)> {
        self.origin.and_then(|origin| Some((origin, origin.index_of(&frame.frame)?)))
    }

    /// A frame as it was written, unless it has been given another image or pivot.
    fn old_frame(&self, origin: &Esanim, index: usize, found: Option<SheetFrame<'_>>) -> Object {
        let mut object = origin.frames[index].clone();
        if let Some(link) = origin.new_link(self.document, index) {
            let file = path::folder(self.path).join(path::written(link));
            object.set("texture", texture_name(self.path, &file));
        }
        let pivot = |(sheet, index): SheetFrame<'_>| sheet.frames[index].pivot.unwrap_or(CENTRE);
        if let Some(new) = found.map(pivot).filter(|&new| new != pivot((&origin.sheet, index))) {
            object.set("pivot", Pivot::from(new));
        }
        object
    }

    fn new_frame(&mut self, name: &str, found: Option<SheetFrame<'_>>) -> Result<Object, String> {
        let refuse = |why| format!("the frame {name:?} {why}");
        let (sheet, index) = found.ok_or_else(|| refuse("was not found"))?;
        let (frame, page) = (&sheet.frames[index], &sheet.pages[sheet.frames[index].page]);
        let file = page.file.as_ref().filter(|file| path::has_extension(file, &["png"]));
        let file = file.ok_or_else(|| refuse("is not part of a PNG"))?;
        if frame.rect.is_empty() {
            return Err(refuse("is blank"));
        }
        let is_turned = frame.rotation != Rotation::None || frame.flip.any();
        self.lose(is_turned, "frames that an atlas stores turned or mirrored");
        self.lose(frame.density != 1.0, "the scale of an atlas");

        let mut object = Object::default();
        object.set("texture", texture_name(self.path, file));
        let PixelRect { x, y, width, height } = frame.rect;
        if page.image.as_ref().is_none_or(|image| frame.rect != PixelRect::of_size(image.size())) {
            object.set("atlasFrame", AtlasFrame { x, y, width, height });
        }
        // The format has no trimming, but a pivot can put the kept part in the same place.
        let pixel = frame.pivot.unwrap_or(CENTRE) * frame.source_size.as_vec2();
        let pivot = (pixel - frame.trim_offset.as_vec2()) / frame.trimmed_size().as_vec2();
        if pivot != CENTRE || self.origin.is_some_and(|origin| origin.root.has("pivot")) {
            object.set("pivot", Pivot::from(pivot));
        }
        Ok(object)
    }

    /// The events for these frames. An event of the original follows its frame, with all its fields.
    fn events(&self, frames: &[ClipFrameDoc]) -> Vec<Object> {
        let old = self.origin.map_or(&[][..], |origin| &origin.events);
        let frame_of = |event: &EsEvent| event.frame.0 as usize;
        let mut events = Vec::new();
        let mut add = |mut event: Object, frame: usize| {
            event.set("frame", frame);
            events.push(event);
        };
        for (index, frame) in frames.iter().enumerate() {
            let source = self.source_of(frame).map(|(_, index)| index);
            let own = old.iter().filter(|(event, _)| Some(frame_of(event)) == source);
            let own = own.map(|(event, object)| (event.marker(), object.clone())).collect();
            events_of_frame(&frame.markers, own).into_iter().for_each(|event| add(event, index));
        }
        // Events past the last frame were never shown as markers, so they stay as far past it.
        let old_count = self.origin.map_or(0, |origin| origin.frames.len());
        for (event, object) in old {
            if let Some(beyond) = frame_of(event).checked_sub(old_count) {
                add(object.clone(), frames.len().saturating_add(beyond));
            }
        }
        events
    }
}

/// An event for each of a frame's markers, given the frame's `old` events with their names.
fn events_of_frame(markers: &[Name], mut old: Vec<(Name, Object)>) -> Vec<Object> {
    let mut take = |is_wanted: &dyn Fn(&Name) -> bool| {
        Some(old.remove(old.iter().position(|(name, _)| is_wanted(name))?).1)
    };
    let kept: Vec<_> = markers.iter().map(|marker| take(&|name| name == marker)).collect();
    let mut events = Vec::new();
    for (marker, kept) in markers.iter().zip(kept) {
        // A new name in the place of one that has gone is taken for a renaming.
        events.push(kept.unwrap_or_else(|| {
            let mut event = take(&|name| !name.is_empty()).unwrap_or_default();
            // The caller sets the frame. Setting it here puts it first in a new event.
            event.set("frame", 0);
            event.set("name", marker.as_str());
            event
        }));
    }
    // Events with no name were never shown as markers, so nobody removed them on purpose.
    events.extend(old.into_iter().filter(|(name, _)| name.is_empty()).map(|(_, event)| event));
    events
}
