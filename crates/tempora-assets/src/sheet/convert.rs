//! Turns a sheet of any format into RON.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use tempora_core::Name;
use tempora_sprite::PixelRect;

use super::{ImportedClip, ImportedFrame, ImportedPage, ImportedSheet, Slice, SliceRect};
use crate::document::frames::FrameRange;
use crate::document::{
    Document, PageDoc, PlaysDoc, SheetClipDoc, SheetDoc, SheetFrameDoc, SliceDoc, SliceKeyDoc,
};
use crate::files::path;
use crate::files::save::save_atomically;
use crate::{Disk, FileSource, LoadError, encode_png, load_image};

impl ImportedSheet {
    /// A document that spells this sheet out. `image_path` gives the path to write for each page,
    /// by its index; saving the images there is up to the caller. Of a font, it has only the pictures.
    pub fn to_document(&self, mut image_path: impl FnMut(usize) -> String) -> Document {
        let pages = self.pages.iter().enumerate();
        let frames = self.frames.iter().enumerate().rev();
        let by_name = frames.map(|(index, frame)| (&frame.name, index)).collect();
        let clips = self.clips.iter().map(|clip| (&clip.name, self.clip_doc(clip, &by_name)));
        let sheet = SheetDoc {
            pack: self.is_loose(),
            pages: pages
                .map(|(index, page)| PageDoc { image: image_path(index), filter: page.filter })
                .collect(),
            frames: self.frames.iter().map(|frame| self.frame_doc(frame)).collect(),
            clips: clips.collect(),
            slices: self.slices.iter().map(slice_doc).collect(),
            ..SheetDoc::default()
        };
        Document { sheets: [(self.name(), sheet)].into_iter().collect(), ..Document::default() }
    }

    /// Saves this sheet as RON, and returns the files written, `path` last.
    ///
    /// A page that is on disk as it is stays where it is, and the RON refers to it. Any other,
    /// such as an `.aseprite` file's, is saved beside `hero.ron` as `hero.page0.png` and so on.
    ///
    /// # Errors
    ///
    /// If this is a font, an image was not found, or a file cannot be written.
    pub fn save_ron(&self, path: impl AsRef<Path>) -> io::Result<Vec<PathBuf>> {
        let path = path.as_ref();
        if self.font.is_some() {
            let message = "a font has no form in RON: name its own file under `sheets`";
            let error = LoadError::unsupported(message).in_file(&self.file);
            return Err(io::Error::new(io::ErrorKind::Unsupported, error));
        }
        self.check_pages().map_err(|error| io::Error::new(io::ErrorKind::InvalidData, error))?;
        let folder = Disk.canonical(path::folder(path));
        let (mut images, mut written) = (Vec::new(), Vec::new());
        for (index, page) in self.pages.iter().enumerate() {
            let existing =
                file_of(page).and_then(|file| path::relative(&folder, &Disk.canonical(file)));
            let own = format!("{}.page{index}.png", path::stem(path));
            if let (None, Some(image)) = (&existing, &page.image) {
                let file = path.with_file_name(&own);
                save_atomically(&file, &encode_png(image))?;
                written.push(file);
            }
            images.push(existing.unwrap_or(own));
        }
        self.to_document(|index| images[index].clone()).save(path)?;
        written.push(path.to_owned());
        Ok(written)
    }

    fn frame_doc(&self, frame: &ImportedFrame) -> SheetFrameDoc {
        let PixelRect { x, y, width, height } = frame.rect;
        let page = self.pages.get(frame.page).and_then(|page| page.image.as_ref());
        let is_whole = page.is_some_and(|page| frame.rect == PixelRect::of_size(page.size()));
        SheetFrameDoc {
            name: Some(frame.name.clone()).filter(|name| !name.is_empty()),
            page: frame.page,
            rect: (!is_whole).then_some([x, y, width, height]),
            rotation: frame.rotation,
            flip_x: frame.flip.x,
            flip_y: frame.flip.y,
            trim_offset: frame.trim_offset,
            source_size: Some(frame.source_size).filter(|&size| size != frame.trimmed_size()),
            pivot: frame.pivot,
            density: frame.density,
            duration: frame.duration,
            markers: frame.markers.clone(),
        }
    }

    /// Frames go by name where that is unambiguous, since names outlast an edit of the list.
    fn clip_doc(&self, clip: &ImportedClip, by_name: &HashMap<&Name, usize>) -> SheetClipDoc {
        let name_of = |&index: &usize| {
            let name = &self.frames.get(index)?.name;
            let is_usable =
                !name.is_empty() && by_name[name] == index && FrameRange::split(name).is_none();
            is_usable.then(|| name.clone())
        };
        let ranges = || {
            let runs = clip.frames.chunk_by(|&a, &b| a.checked_add(1) == Some(b));
            runs.map(|run| {
                FrameRange { first: run[0], last: run[run.len() - 1] }.to_string().into()
            })
        };
        let names: Option<_> = clip.frames.iter().map(name_of).collect();
        SheetClipDoc {
            frames: names.unwrap_or_else(|| ranges().collect()),
            fps: clip.fps,
            direction: clip.direction,
            plays: PlaysDoc(clip.plays),
            data: clip.data.clone(),
        }
    }
}

/// The page's file, if that holds the very same pixels.
fn file_of(page: &ImportedPage) -> Option<&Path> {
    page.file.as_deref().filter(|file| load_image(file).ok().as_ref() == page.image.as_deref())
}

fn slice_doc(slice: &Slice) -> SliceDoc {
    let keys = slice.keys.iter().map(|key| SliceKeyDoc {
        frame: key.frame,
        bounds: key.bounds.to_tuple(),
        center: key.center.map(SliceRect::to_tuple),
        pivot: key.pivot,
    });
    SliceDoc { name: slice.name.clone(), data: slice.data.clone(), keys: keys.collect() }
}
