//! An `.esanim` that is being edited as a document of one clip.
//!
//! The file's frames become a sheet, in their order. So a frame of the clip always names the JSON
//! that it came from, however it is moved or copied, and that JSON is what is written back.

use std::collections::BTreeSet;

use tempora_core::Name;

use super::model::{CLIP_KEYS, EVENT_KEYS, EsClip, EsEvent, FRAME_KEYS};
use super::object::Object;
use crate::document::frames::FrameRange;
use crate::document::{ClipDoc, ClipFrameDoc, Document, PlaysDoc};
use crate::files::path;
use crate::import::json::Json;
use crate::{Format, ImportedSheet, text};

/// An `.esanim` as it was read, with all that a document cannot say.
#[derive(Debug)]
pub struct Esanim {
    /// What the importer made of it, with one frame for each of `frames`.
    pub(super) sheet: ImportedSheet,
    pub(super) root: Object,
    pub(super) frames: Vec<Object>,
    pub(super) events: Vec<(EsEvent, Object)>,
}

impl Esanim {
    /// Takes the `sheet` that was imported from `bytes`.
    ///
    /// # Errors
    /// Why writing the file back could lose something.
    pub fn new(sheet: ImportedSheet, bytes: &[u8]) -> Result<Self, String> {
        const NOT_A_CLIP: &str = "it is not a clip whose frames and events are objects";
        let text = text::decode(bytes).ok().filter(|text| !text.guessed);
        let text = text.ok_or("it is not UTF-8 or UTF-16")?;
        let json = Json::new(&text.content).map_err(|error| error.message().to_owned())?;
        let root: Object = json.parse().map_err(|error| error.message().to_owned())?;
        let clip: EsClip = json.parse().map_err(|_| NOT_A_CLIP)?;

        let frames: Vec<Object> = root.get("frames").unwrap_or_default();
        let objects: Vec<Object> = root.get("events").unwrap_or_default();
        let events = clip.events.unwrap_or_default();
        let is_paired = frames.len() == sheet.frames.len() && objects.len() == events.len();
        if sheet.format != Format::Esanim || sheet.clips.len() != 1 || !is_paired {
            return Err(NOT_A_CLIP.into());
        }
        let events = events.into_iter().zip(objects).collect();
        Ok(Self { sheet, root, frames, events })
    }

    /// The file as a document of one sheet and one clip.
    pub fn to_document(&self) -> Document {
        let (sheet, own) = (&self.sheet, self.sheet_name());
        let mut document = sheet.to_document(|page| self.link(page));
        for (name, doc) in &mut document.sheets.0 {
            *name = own.clone();
            doc.clips.0.clear();
            for frame in &mut doc.frames {
                frame.name = None;
                frame.duration = None;
                frame.markers = Vec::new();
            }
        }
        let frames = sheet.frames.iter().enumerate().map(|(index, frame)| ClipFrameDoc {
            frame: format!("{own}#{index}").into(),
            duration: frame.duration,
            markers: frame.markers.clone(),
            ..ClipFrameDoc::default()
        });
        let clip = ClipDoc {
            frames: frames.collect(),
            fps: sheet.clips[0].fps,
            plays: PlaysDoc(sheet.clips[0].plays),
            ..ClipDoc::default()
        };
        document.clips.insert(path::name_stem(&sheet.file), clip);
        document
    }

    /// Names the fields that RON has no place for, if there are any.
    pub fn foreign_fields(&self) -> Option<String> {
        let of_root = self.root.keys_except(CLIP_KEYS);
        let of_frames = self.frames.iter().flat_map(|frame| frame.keys_except(FRAME_KEYS));
        let of_events = self.events.iter().flat_map(|(_, event)| event.keys_except(EVENT_KEYS));
        let keys: BTreeSet<_> = of_root.chain(of_frames).chain(of_events).collect();
        let keys: Vec<_> = keys.into_iter().map(|key| format!("{key:?}")).collect();
        (!keys.is_empty()).then(|| format!("the .esanim's own fields {}", keys.join(", ")))
    }

    /// How its document names a page's image.
    fn link(&self, page: usize) -> String {
        let page = &self.sheet.pages[page];
        page.file.as_ref().map_or(page.name.clone(), |file| path::link(&self.sheet.file, file))
    }

    /// The image that an `edited` document has for one of the file's frames, if that is another.
    pub(super) fn new_link<'d>(&self, edited: &'d Document, frame: usize) -> Option<&'d str> {
        let page = self.sheet.frames[frame].page;
        let image = &edited.sheets.get(&self.sheet_name())?.pages.get(page)?.image;
        (*image != self.link(page)).then_some(image)
    }

    fn sheet_name(&self) -> Name {
        format!("{}.esanim", path::name_stem(&self.sheet.file)).into()
    }

    /// Which of the file's frames a clip's frame came from.
    pub(super) fn index_of(&self, frame: &str) -> Option<usize> {
        let (sheet, range) = FrameRange::split(frame)?;
        Some(range.first).filter(|&index| self.sheet_name() == sheet && index < self.frames.len())
    }
}
