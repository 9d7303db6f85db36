//! Edits an `.esanim` as a document of one clip, and keeps all that the document does not say.
//!
//! The file's frames become a sheet, in their order. So a frame of the clip always names the JSON
//! that it came from, however it is moved or copied, and that JSON is what is written back.

mod json;
mod write;

use std::collections::BTreeSet;

use tempora::Name;
use tempora::assets::document::{ClipDoc, ClipFrameDoc, Document, FrameRange, PlaysDoc};
use tempora::assets::{Format, ImportedSheet};

use self::json::Object;
pub(super) use self::write::write;
use super::{OpenError, made, paths};

/// An `.esanim` as it was read.
#[derive(Debug)]
pub(super) struct Esanim {
    /// What the importer made of it, with one frame for each of `frames`.
    sheet: ImportedSheet,
    root: Object,
    frames: Vec<Object>,
    events: Vec<Object>,
    has_comments: bool,
}

impl Esanim {
    pub(super) fn new(sheet: ImportedSheet, bytes: &[u8]) -> Result<Self, OpenError> {
        let refuse =
            |why: &str| OpenError::Unkeepable { file: sheet.file.clone(), why: why.into() };
        let text = json::decode(bytes).ok_or_else(|| refuse("it is not UTF-8 or UTF-16"))?;
        let (text, has_comments) = json::strict(&text);
        let root: Object = serde_json::from_str(&text).map_err(|it| refuse(&it.to_string()))?;
        let frames: Vec<Object> = root.get("frames").unwrap_or_default();
        let events = root.get::<Option<Vec<Object>>>("events");
        let is_clip = sheet.format == Format::Esanim && frames.len() == sheet.frames.len();
        if !is_clip || sheet.clips.len() != 1 || root.has("events") && events.is_none() {
            return Err(refuse("it is not a clip whose frames and events are objects"));
        }
        Ok(Self { sheet, root, frames, events: events.flatten().unwrap_or_default(), has_comments })
    }

    pub(super) fn has_comments(&self) -> bool {
        self.has_comments
    }

    pub(super) fn to_document(&self) -> Document {
        let (sheet, own) = (&self.sheet, self.sheet_name());
        let mut document = sheet.to_document(|index| {
            let page = &sheet.pages[index];
            page.file.as_ref().map_or(page.name.clone(), |file| paths::written(&sheet.file, file))
        });
        for (name, doc) in &mut document.sheets.0 {
            *name = own.clone();
            doc.clips.0.clear();
            for frame in &mut doc.frames {
                (frame.name, frame.duration, frame.markers) = (None, None, Vec::new());
            }
        }
        let frames = sheet.frames.iter().enumerate().map(|(index, frame)| {
            made(|it: &mut ClipFrameDoc| {
                it.frame = format!("{own}#{index}").into();
                (it.duration, it.markers) = (frame.duration, frame.markers.clone());
            })
        });
        let clip = made(|it: &mut ClipDoc| {
            it.frames = frames.collect();
            (it.fps, it.plays) = (sheet.clips[0].fps, PlaysDoc(sheet.clips[0].plays));
        });
        document.clips.insert(paths::stem(&sheet.file), clip);
        document
    }

    /// Names the fields that RON has no place for, if there are any.
    pub(super) fn foreign_fields(&self) -> Option<String> {
        let root = ["version", "type", "fps", "loop", "sheet", "pivot", "frames", "events"];
        let frame = ["texture", "cell", "atlasFrame", "duration", "pivot"];
        let of_root = self.root.keys().filter(|key| !root.contains(key));
        let of_frames =
            self.frames.iter().flat_map(Object::keys).filter(|key| !frame.contains(key));
        let of_events = self.events.iter().flat_map(Object::keys);
        let of_events = of_events.filter(|key| !["frame", "name"].contains(key));
        let keys: BTreeSet<_> = of_root.chain(of_frames).chain(of_events).collect();
        let keys: Vec<_> = keys.into_iter().map(|key| format!("{key:?}")).collect();
        (!keys.is_empty()).then(|| format!("the .esanim's own fields {}", keys.join(", ")))
    }

    fn sheet_name(&self) -> Name {
        format!("{}.esanim", paths::stem(&self.sheet.file)).into()
    }

    /// Which of the file's frames a clip's frame came from.
    fn index_of(&self, frame: &str) -> Option<usize> {
        let (sheet, range) = FrameRange::split(frame)?;
        Some(range.first).filter(|&index| self.sheet_name() == sheet && index < self.frames.len())
    }
}
