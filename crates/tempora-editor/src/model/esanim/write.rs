//! Writes a clip as an `.esanim`, and says what that leaves out.

use std::collections::BTreeSet;
use std::path::Path;

use glam::Vec2;
use serde::Serialize;
use tempora::assets::document::{ClipDoc, ClipFrameDoc, Document};
use tempora::assets::{Disk, FileSource, limits};
use tempora::{ClipDirection, PixelRect, Plays, Rotation};

use super::Esanim;
use super::json::{self, Object};
use crate::model::{Art, SaveError, made, paths};

/// The file's text, and what the format cannot hold.
pub(in crate::model) fn write(
    document: &Document,
    art: &Art,
    origin: Option<&Esanim>,
    path: &Path,
) -> Result<(String, Vec<String>), SaveError> {
    let [(_, clip)] = &document.clips.0[..] else {
        return Err(SaveError::NotEsanim("the format holds exactly one clip".into()));
    };
    let frames = art.frames_of(clip);
    if frames.is_empty() {
        return Err(SaveError::NotEsanim("it needs at least one frame".into()));
    }
    let mut writer = Writer { art, origin, path, losses: BTreeSet::new() };
    let rest = made(|it: &mut Document| {
        (it.include, it.sheets) = (document.include.clone(), document.sheets.clone());
        it.clips = document.clips.clone();
    });
    writer.lose(rest != *document, "anything but the clip, such as entities or machines");

    let mut root = writer.root(clip);
    let objects = frames.iter().map(|frame| writer.frame(frame));
    root.set_objects("frames", objects.collect::<Result<_, _>>()?);
    let events = writer.events(&frames);
    if !events.is_empty() || root.has("events") {
        root.set_objects("events", events);
    }
    let text = serde_json::to_string_pretty(&root).map_err(std::io::Error::from)? + "\n";
    Ok((text, writer.losses.into_iter().map(str::to_owned).collect()))
}

struct Writer<'a> {
    art: &'a Art,
    origin: Option<&'a Esanim>,
    path: &'a Path,
    losses: BTreeSet<&'static str>,
}

#[derive(Serialize)]
struct Point {
    x: f32,
    y: f32,
}

#[derive(Serialize)]
struct Part {
    x: u32,
    y: u32,
    width: u32,
    height: u32,
}

impl Writer<'_> {
    fn lose(&mut self, is_lost: bool, what: &'static str) {
        if is_lost {
            self.losses.insert(what);
        }
    }

    /// A value that has not been edited is left as it was written, or left out.
    fn root(&mut self, clip: &ClipDoc) -> Object {
        let plays = clip.plays.0;
        self.lose(clip.direction != ClipDirection::Forward, "a direction other than forward");
        self.lose(
            plays.count().is_some_and(|count| count != 1),
            "a number of plays other than one",
        );
        let new = || {
            made(|root: &mut Object| {
                root.set("version", "1.4");
                root.set("type", "animation-clip");
            })
        };
        let mut root = self.origin.map_or_else(new, |origin| origin.root.clone());
        let old = self.origin.map(|origin| &origin.sheet.clips[0]);
        if old.is_none_or(|old| old.fps != clip.fps) {
            root.set_number("fps", clip.fps);
        }
        if old.is_none_or(|old| old.plays != plays) {
            root.set("loop", plays == Plays::Forever);
        }
        root
    }

    fn frame(&mut self, frame: &ClipFrameDoc) -> Result<Object, SaveError> {
        self.lose(frame.offset != Vec2::ZERO, "the offsets of frames");
        let (mut object, old_duration) = match self.source_of(frame) {
            Some((origin, index)) => {
                (origin.frames[index].clone(), origin.sheet.frames[index].duration)
            }
            None => (self.new_frame(&frame.frame)?, None),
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

    fn new_frame(&mut self, name: &str) -> Result<Object, SaveError> {
        let refuse = |why| SaveError::NotEsanim(format!("the frame {name:?} {why}"));
        let (sheet, index) = self.art.frame(name).ok_or_else(|| refuse("was not found"))?;
        let (frame, page) = (&sheet.frames[index], &sheet.pages[sheet.frames[index].page]);
        let file = page.file.as_ref().filter(|file| paths::has_extension(file, "png"));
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
            object.set("atlasFrame", Part { x, y, width, height });
        }
        // The format has no trimming, but a pivot can put the kept part in the same place.
        let centre = Vec2::splat(0.5);
        let pixel = frame.pivot.unwrap_or(centre) * frame.source_size.as_vec2();
        let pivot = (pixel - frame.trim_offset.as_vec2()) / frame.trimmed_size().as_vec2();
        if pivot != centre || self.origin.is_some_and(|origin| origin.root.has("pivot")) {
            object.set("pivot", Point { x: pivot.x, y: 1.0 - pivot.y });
        }
        Ok(object)
    }

    /// Each event follows its frame, with whatever else it has.
    fn events(&self, frames: &[ClipFrameDoc]) -> Vec<Object> {
        let old = self.origin.map_or(&[][..], |origin| &origin.events);
        let mut events = Vec::new();
        for (index, frame) in frames.iter().enumerate() {
            let source = self.source_of(frame).map(|(_, index)| index);
            let mut own: Vec<_> =
                old.iter().filter(|event| source.is_some() && frame_of(event) == source).collect();
            let mut add = |mut event: Object| {
                event.set("frame", index);
                events.push(event);
            };
            let mut take = |is_it: &dyn Fn(&str) -> bool| {
                Some(own.remove(own.iter().position(|event| is_it(&name_of(event)))?).clone())
            };
            let kept: Vec<_> = frame.markers.iter().map(|it| take(&|name| *it == name)).collect();
            for (marker, kept) in frame.markers.iter().zip(kept) {
                // A new name in the place of one that has gone is taken for a renaming.
                add(kept.unwrap_or_else(|| {
                    let mut event = take(&|name| !name.is_empty()).unwrap_or_default();
                    event.set("frame", index);
                    event.set("name", marker.as_str());
                    event
                }));
            }
            // These are no markers, so they cannot have been removed on purpose.
            own.into_iter().filter(|event| name_of(event).is_empty()).cloned().for_each(add);
        }
        // Nor are those past the end, which stay as far past it.
        let old_count = self.origin.map_or(0, |origin| origin.frames.len());
        for event in old {
            let mut event = event.clone();
            match frame_of(&event).map(|frame| frame.checked_sub(old_count)) {
                Some(None) => continue,
                Some(Some(beyond)) => event.set("frame", frames.len().saturating_add(beyond)),
                None => {}
            }
            events.push(event);
        }
        events
    }
}

/// As the importer does, this takes a number in quotes.
fn frame_of(event: &Object) -> Option<usize> {
    let quoted = || event.get::<String>("frame")?.trim().parse().ok();
    event.get::<f64>("frame").or_else(quoted).map(|frame| frame as usize)
}

fn name_of(event: &Object) -> String {
    let number = || event.get::<f64>("name").map(|number| number.to_string());
    event.get::<String>("name").or_else(number).unwrap_or_default().trim().to_owned()
}

/// The UUID in the image's `.meta` file, which is how the engine finds it, or else its path.
fn texture_name(clip: &Path, image: &Path) -> String {
    let uuid = || {
        let meta = Disk.read(&image.with_added_extension("meta"), limits::METADATA_BYTES).ok()?;
        serde_json::from_str::<Object>(&json::decode(&meta)?).ok()?.get::<String>("uuid")
    };
    uuid().map_or_else(|| paths::written(clip, image), |uuid| format!("@uuid:{uuid}"))
}
