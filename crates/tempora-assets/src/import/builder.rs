//! A sheet under construction. Readers add to it, and it keeps them within the limits.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempora_core::{Name, Time, UnknownName};
use tempora_sprite::Image;

use super::numbered::{self, Numbering};
use crate::decode::Pictures;
use crate::error::{LoadError, LoadErrorKind, Result, malformed, quoted};
use crate::files::{FileReader, path};
use crate::{
    Format, ImportedClip, ImportedFrame, ImportedSheet, Slice, SliceKey, SliceRect, Warning,
    decode, limits, ron, text,
};

/// The name of a clip that the file gives no name.
pub(super) const DEFAULT_CLIP: &str = "default";
const MOST_WARNINGS: usize = 100;

/// The sheet being read, with the files and images of its load. In a scene, one builder reads every
/// sheet in turn, so that the limits apply to all of them together.
pub(super) struct SheetBuilder<'a> {
    pub(super) files: FileReader<'a>,
    /// The file being read: the sheet's own, or a related pack.
    pub(super) file: PathBuf,
    pub(super) sheet: ImportedSheet,
    pub(super) images: ImageCache,
    /// How the sheet's names are numbered, should it declare no clips.
    pub(super) numbering: Numbering,
    /// The faults that were read past, in a load for a check. Any other load ends at the first.
    pub(super) faults: Option<Vec<LoadError>>,
    /// The canonical paths of the RON files that led here.
    open_documents: Vec<PathBuf>,
    /// This and the next three are totals so far, for the limits.
    text_bytes: usize,
    markers: usize,
    clip_entries: usize,
    clip_text_bytes: usize,
    warnings_left_out: usize,
}

impl<'a> SheetBuilder<'a> {
    /// Runs a reader on an empty sheet, and completes the result.
    pub(super) fn build(
        files: FileReader<'a>,
        file: &Path,
        read: impl FnOnce(&mut Self) -> Result<Format>,
    ) -> Result<ImportedSheet> {
        Self::new(files, file).import(file, read)
    }

    pub(super) fn new(files: FileReader<'a>, file: &Path) -> Self {
        Self {
            files,
            file: file.to_owned(),
            sheet: ImportedSheet::empty(file),
            images: ImageCache::default(),
            numbering: Numbering::Plain,
            faults: None,
            open_documents: Vec::new(),
            text_bytes: 0,
            markers: 0,
            clip_entries: 0,
            clip_text_bytes: 0,
            warnings_left_out: 0,
        }
    }

    /// Like [`build`](Self::build), for one of several sheets that share their images and limits.
    pub(super) fn import(
        &mut self,
        file: &Path,
        read: impl FnOnce(&mut Self) -> Result<Format>,
    ) -> Result<ImportedSheet> {
        self.sheet = ImportedSheet::empty(file);
        self.numbering = Numbering::Plain;
        self.within(file, |builder| read(builder).and_then(|format| builder.finish(format)))
    }

    /// Runs `read` with a document marked as open, so that nothing inside it can name it again.
    pub(super) fn opening<T>(
        &mut self,
        file: &Path,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.open_documents.push(self.files.canonical(file));
        let result = read(self);
        self.open_documents.pop();
        result
    }

    /// Checks that the open documents can lead on to `file`.
    pub(super) fn refuse_cycle(&mut self, file: &Path) -> Result<()> {
        let file = self.files.canonical(file);
        if let Some(start) = self.open_documents.iter().position(|open| *open == file) {
            let cycle = self.open_documents[start..].iter().chain([&file]);
            let names: Vec<_> = cycle.map(|file| path::file_name(file)).collect();
            let names = names.join(" → ");
            return Err(malformed!("these files name each other: {names}"));
        }
        if self.open_documents.len() >= limits::NESTING {
            return Err(LoadError::over_limit("the nesting of files", limits::NESTING));
        }
        Ok(())
    }

    /// Runs `read` with errors, warnings and image names belonging to another file.
    pub(super) fn within<T>(
        &mut self,
        file: &Path,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer = std::mem::replace(&mut self.file, file.to_owned());
        let result = read(self).map_err(|error| error.in_file(file));
        self.file = outer;
        result
    }

    /// In a load for a check, notes a fault and gives `None`, unless it is one too many or a limit.
    pub(super) fn survive<T>(&mut self, result: Result<T>) -> Result<Option<T>> {
        match (result, &mut self.faults) {
            (Err(error), Some(faults))
                if error.kind() != LoadErrorKind::Limit && faults.len() < limits::FAULTS =>
            {
                faults.push(error.in_file(&self.file));
                Ok(None)
            }
            (result, _) => result.map(Some),
        }
    }

    /// Adds items that do not depend on each other. A load for a check tries them all before it fails.
    pub(super) fn add_each<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut add: impl FnMut(&mut Self, usize, T) -> Result<()>,
    ) -> Result<()> {
        let noted = self.faults.as_ref().map_or(0, Vec::len);
        for (index, item) in items.into_iter().enumerate() {
            let added = add(self, index, item);
            self.survive(added)?;
        }
        let last = self.faults.as_mut().filter(|faults| faults.len() > noted).and_then(Vec::pop);
        last.map_or(Ok(()), Err)
    }

    pub(super) fn warn(&mut self, message: impl Display) {
        if self.sheet.warnings.len() < MOST_WARNINGS {
            self.sheet.warnings.push(Warning {
                file: self.file.clone(),
                place: None,
                message: message.to_string(),
            });
        } else {
            self.warnings_left_out += 1;
        }
    }

    pub(super) fn decode_text<'b>(&mut self, bytes: &'b [u8]) -> Result<Cow<'b, str>> {
        self.text_bytes += bytes.len();
        if self.text_bytes > limits::METADATA_BYTES {
            return Err(LoadError::over_limit("the size of the sheet's text", "64 MiB"));
        }
        let text = text::decode(bytes)?;
        if text.guessed {
            self.warn("the text is not UTF-8, so it was read as Windows-1252; save it as UTF-8");
        }
        Ok(text.content)
    }

    /// Checks that there is room for `count` more frames.
    pub(super) fn expect_frames(&self, count: usize) -> Result<()> {
        if self.sheet.frames.len() + count > limits::FRAMES {
            return Err(LoadError::over_limit("the number of frames", limits::FRAMES));
        }
        Ok(())
    }

    /// Adds a frame of a page that is already there, and returns its index.
    pub(super) fn add_frame(&mut self, mut frame: ImportedFrame) -> Result<usize> {
        self.expect_frames(1)?;
        self.sheet.check_rect(&frame)?;
        if frame.source_size.min_element() == 0 && !frame.rect.is_empty() {
            return Err(LoadError::malformed("it has pixels, but its untrimmed size is 0"));
        }
        let index = self.sheet.frames.len();
        match frame.duration.map(Time::check) {
            Some(Ok(Time::ZERO)) => {
                self.warn(format_args!(
                    "frame {index} has a duration of 0, so its clip's rate applies"
                ));
                frame.duration = None;
            }
            Some(Err(error)) => {
                return Err(malformed!("its duration: {error}"));
            }
            _ => {}
        }
        self.sheet.frames.push(frame);
        Ok(index)
    }

    /// Adds markers to a frame. This comes before adding the clips that show it.
    pub(super) fn add_markers(&mut self, frame: usize, markers: &[Name]) -> Result<()> {
        self.markers += markers.len();
        if self.markers > limits::CLIP_ENTRIES {
            return Err(too_many_markers());
        }
        self.sheet.frames[frame].markers.extend_from_slice(markers);
        Ok(())
    }

    /// Adds a clip of frames that are already there.
    pub(super) fn add_clip(&mut self, mut clip: ImportedClip) -> Result<()> {
        let entries = clip.frames.iter().map(|&frame| 1 + self.sheet.frames[frame].markers.len());
        self.clip_entries = entries.fold(self.clip_entries, usize::saturating_add);
        if self.clip_entries > limits::CLIP_ENTRIES {
            return Err(too_many_clip_entries());
        }
        // One tag makes a clip for every layer, which multiplies its text.
        self.clip_text_bytes += clip.name.len() + clip.data.as_deref().map_or(0, str::len);
        if self.clip_text_bytes > limits::METADATA_BYTES {
            return Err(LoadError::over_limit("the size of the clips' names", "64 MiB"));
        }
        if clip.name.is_empty() {
            clip.name = DEFAULT_CLIP.into();
        }
        self.sheet.clips.push(clip);
        Ok(())
    }

    /// Adds a slice that covers one frame and no other.
    pub(super) fn add_nine_slice(&mut self, name: Name, frame: usize, center: SliceRect) {
        let bounds =
            SliceRect { size: self.sheet.frames[frame].source_size, ..SliceRect::default() };
        let keys = [SliceKey::new(frame, bounds).with_center(center), SliceKey::hidden(frame + 1)];
        self.sheet.slices.push(Slice::new(name, keys));
    }

    /// Takes the sheet out. If it has no clips, it gets those that its frames' names imply.
    fn finish(&mut self, format: Format) -> Result<ImportedSheet> {
        self.sheet.format = format;
        let frames = self.sheet.frames.len();
        if frames == 0 {
            return Err(LoadError::malformed("there are no frames in it"));
        }
        if self.sheet.clips.is_empty() && self.sheet.font.is_none() {
            for sequence in numbered::sequences(&self.sheet.frames, self.numbering)
                .iter()
                .filter(|sequence| sequence.frames.len() > 1)
            {
                self.add_clip(ImportedClip::new(sequence.name.clone(), sequence.indices()))?;
            }
        }
        if self.sheet.clips.is_empty() && format == Format::AsepriteJson && frames > 1 {
            self.add_clip(ImportedClip::new(DEFAULT_CLIP, 0..frames))?;
        }
        self.rename_repeated_clips();
        if let left_out @ 1.. = std::mem::take(&mut self.warnings_left_out) {
            let message = format!("{left_out} more warnings are not shown");
            self.sheet.warnings.push(Warning { file: self.file.clone(), place: None, message });
        }
        Ok(std::mem::replace(&mut self.sheet, ImportedSheet::empty(&self.file)))
    }

    fn rename_repeated_clips(&mut self) {
        let mut clips = std::mem::take(&mut self.sheet.clips);
        let taken: HashSet<Name> = clips.iter().map(|clip| clip.name.clone()).collect();
        let mut last_suffix = HashMap::new();
        for clip in &mut clips {
            let suffix = last_suffix.entry(clip.name.clone()).or_insert(0);
            *suffix += 1;
            if *suffix > 1 {
                while taken.contains(format!("{}_{suffix}", clip.name).as_str()) {
                    *suffix += 1;
                }
                let renamed = format!("{}_{suffix}", clip.name);
                let (old, new) = (quoted(&clip.name), quoted(&renamed));
                self.warn(format_args!("several clips are named {old}, so one is now {new}"));
                clip.name = renamed.into();
            }
        }
        self.sheet.clips = clips;
    }
}

/// The paths that documents give.
impl SheetBuilder<'_> {
    pub(super) fn beside(&self, written: &str) -> PathBuf {
        path::folder(&self.file).join(path::written(written))
    }

    /// The error for a path that leads nowhere, with the nearest name in its folder as a hint.
    pub(super) fn not_found(&mut self, written: &str) -> LoadError {
        if written.contains(char::is_control) {
            let message = format_args!(
                "{} was not found: its backslash starts an escape; {}",
                quoted(written),
                ron::BACKSLASH_ADVICE
            );
            return LoadError::new(LoadErrorKind::NotFound, message);
        }
        let wanted = self.beside(written);
        let siblings = self.files.list(path::folder(&wanted)).unwrap_or_default();
        let names = siblings.iter().map(|sibling| path::file_name(sibling));
        let hint = match UnknownName::new("file", &path::file_name(&wanted), names).nearest() {
            Some(nearest) if nearest != path::file_name(&wanted) => {
                format!("; did you mean {nearest:?}?")
            }
            _ => String::new(),
        };
        let message =
            format_args!("{} was not found, or cannot be used here{hint}", quoted(written));
        LoadError::new(LoadErrorKind::NotFound, message)
    }
}

/// The images decoded so far, so that one named many times is decoded once.
#[derive(Default)]
pub(super) struct ImageCache {
    /// By canonical path. `None` for a file in a format that is not read.
    pub(super) decoded: HashMap<PathBuf, Option<FoundImage>>,
    pixel_bytes: usize,
}

/// An image and the path that led to it.
pub(super) type FoundImage = (PathBuf, Arc<Image>);

impl ImageCache {
    /// Decodes an image, or an animation's first picture, if there is room for it.
    pub(super) fn decode(&mut self, file: &Path, bytes: &[u8]) -> Result<Arc<Image>> {
        let image = decode::still(bytes, self.room()).map_err(|error| error.in_file(file))?;
        self.count_bytes(image.as_bytes().len())?;
        Ok(Arc::new(image))
    }

    /// Decodes every picture of an image, if there is room for them all.
    pub(super) fn decode_all(&mut self, file: &Path, bytes: &[u8]) -> Result<Pictures> {
        let all = decode::all(bytes, self.room()).map_err(|error| error.in_file(file))?;
        self.count_bytes(all.pictures.iter().map(|(image, _)| image.as_bytes().len()).sum())?;
        Ok(all)
    }

    /// How many more bytes of pixels the load may have.
    fn room(&self) -> usize {
        limits::PIXEL_BYTES - self.pixel_bytes
    }

    pub(super) fn count_bytes(&mut self, bytes: usize) -> Result<()> {
        if bytes > self.room() {
            return Err(LoadError::too_many_pixels());
        }
        self.pixel_bytes += bytes;
        Ok(())
    }
}

pub(super) fn too_many_markers() -> LoadError {
    LoadError::over_limit("the number of markers", limits::CLIP_ENTRIES)
}

pub(super) fn too_many_clip_entries() -> LoadError {
    LoadError::over_limit("the number of frames and markers in clips", limits::CLIP_ENTRIES)
}
