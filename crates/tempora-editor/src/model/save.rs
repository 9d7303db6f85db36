//! Saves an open file, once whatever that would cost has been accepted.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

use tempora::assets::LoadError;
use tempora::assets::document::Document;
use tempora::assets::internal::{Esanim, EsanimWriter, save_atomically};

use super::disk::FileVersion;
use super::history::Undo;
use super::{DiskState, OpenFile, default_with, disk, paths, play, references};

/// Something that a save would lose or break.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hazard {
    /// Someone else has changed the file. The number stands for their version, so accepting this
    /// does not accept a later change.
    ChangedOnDisk(u64),
    /// Another file has the name. The number stands for its content.
    Replaces(u64),
    /// The file has comments, and must be written afresh, as it is in another format.
    Comments,
    /// The edits could not be written into the file's own text.
    Layout,
    /// The format cannot hold this.
    Unsupported(String),
    /// The file would not play, for this reason.
    Unplayable(String),
}

impl fmt::Display for Hazard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ChangedOnDisk(_) => f.write_str(
                "The file has been changed on disk. Those changes would be overwritten.",
            ),
            Self::Replaces(_) => f.write_str("A file of this name exists, and would be replaced."),
            Self::Comments => f.write_str("The file's comments would be dropped."),
            Self::Layout => f.write_str("The whole file would be laid out afresh."),
            Self::Unsupported(what) => write!(f, "This format cannot hold {what}."),
            Self::Unplayable(why) => write!(f, "It will not play until this is mended: {why}"),
        }
    }
}

/// Why an open file was not saved. The file is as it was.
#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    /// Not all of these were accepted. Save again with them to go ahead.
    #[error("{}", .0.iter().map(Hazard::to_string).collect::<Vec<_>>().join(" "))]
    Hazards(Vec<Hazard>),
    /// The format has no way to say what the open file is.
    #[error("it cannot be saved as .esanim: {0}")]
    NotEsanim(String),
    /// The paths in the open file are relative to its folder.
    #[error("{} is not in the same folder", .0.display())]
    OtherFolder(PathBuf),
    /// The document would not read back.
    #[error(transparent)]
    Invalid(#[from] LoadError),
    /// The file cannot be written.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl OpenFile {
    /// Saves it atomically, if every [`Hazard`] of doing so is among those `accepted`.
    ///
    /// # Errors
    /// If one is not, or it cannot be written.
    pub fn save(&mut self, accepted: &[Hazard]) -> Result<(), SaveError> {
        self.save_as(&self.path.clone(), accepted)
    }

    /// Saves it under another name in its folder, as an `.esanim` or else as RON, and goes on
    /// editing that file. Whatever the format dropped is dropped here too, and undo brings it back.
    ///
    /// # Errors
    /// As for [`save`](Self::save).
    pub fn save_as(&mut self, path: &Path, accepted: &[Hazard]) -> Result<(), SaveError> {
        if paths::folder(path) != paths::folder(&self.path) {
            return Err(SaveError::OtherFolder(path.to_owned()));
        }
        let renamed = self.renamed_for(path);
        let document = renamed.as_ref().unwrap_or(self.document());
        let (bytes, mut hazards) = self.to_bytes(document, path)?;
        let is_lossy = !hazards.is_empty();
        let checked = self.loaded().map_err(LoadError::clone).and_then(play::check);
        hazards.extend(checked.err().map(|error| Hazard::Unplayable(error.message().into())));
        // The disk is looked at last, to leave others the least time to write before we do.
        hazards.splice(0..0, self.hazard_on_disk(path));
        if !hazards.iter().all(|hazard| accepted.contains(hazard)) {
            return Err(SaveError::Hazards(hazards));
        }

        save_atomically(path, &bytes)?;
        self.path = path.to_owned();
        if let Some(document) = renamed {
            let origin = self.history.present().origin.clone().filter(|it| it.esanim.is_none());
            let version = Arc::new(FileVersion { document, origin });
            self.history.record(version, "rename clip", Undo::Alone);
        }
        self.follow_edit();
        self.saved = Some((self.history.present().clone(), disk::fingerprint(&bytes)));
        self.disk = DiskState::Unchanged;
        self.end_gesture();
        if is_lossy && let Err(error) = self.reload() {
            self.disk = DiskState::Broken(error);
        }
        Ok(())
    }

    /// A clip's file under a new name, if it needs changes for a scene to include both.
    fn renamed_for(&self, path: &Path) -> Option<Document> {
        let (old, new) = (paths::name_stem(&self.path), paths::name_stem(path));
        let is_clip_file = self.document().entities.is_empty() && !disk::is_esanim(path);
        let is_free = self.document().clips.get(&new).is_none();
        (is_clip_file && is_free && self.document().clips.get(&old).is_some()).then(|| {
            let mut document = self.document().clone();
            references::rename_clip_file(&mut document, &old, &new);
            document
        })
    }

    /// Its document as RON, with the comments and the layout of the file that it came from.
    pub(super) fn to_ron(&self) -> Result<Vec<u8>, SaveError> {
        Ok(self.to_bytes(self.document(), &self.path.with_extension("ron"))?.0)
    }

    /// The file's bytes, and what would be lost by them. Where its format stays the same, they are
    /// those that were read, with only the edits changed.
    fn to_bytes(
        &self,
        document: &Document,
        path: &Path,
    ) -> Result<(Vec<u8>, Vec<Hazard>), SaveError> {
        let origin = self.history.present().origin.as_deref();
        let esanim = origin.and_then(|origin| origin.esanim.as_ref());
        let same_format = origin.filter(|_| esanim.is_some() == disk::is_esanim(path));
        let (text, losses, patched) = if disk::is_esanim(path) {
            let (text, losses) =
                self.to_esanim(document, EsanimWriter::new(path, document, esanim))?;
            let is_edited = esanim.is_none_or(|esanim| esanim.to_document() != *document);
            // The writer would put the events of a file that has no edits in order.
            let patched = same_format.and_then(|origin| match is_edited {
                true => origin.text.patch_json(&text),
                false => Some(origin.text.to_bytes()),
            });
            (text, losses, patched)
        } else {
            let text = document.to_ron()?;
            let foreign = esanim.filter(|_| disk::is_esanim(&self.path));
            let patched = same_format.and_then(|origin| origin.text.patch_ron(&text));
            (text, foreign.and_then(Esanim::foreign_fields).into_iter().collect(), patched)
        };
        let drops_comments = patched.is_none() && origin.is_some_and(|it| it.text.has_comments());
        let losses = losses.into_iter().map(Hazard::Unsupported);
        let layout = (patched.is_none() && same_format.is_some()).then_some(Hazard::Layout);
        let hazards =
            drops_comments.then_some(Hazard::Comments).or(layout).into_iter().chain(losses);
        Ok((patched.unwrap_or_else(|| text.into_bytes()), hazards.collect()))
    }

    fn to_esanim(
        &self,
        document: &Document,
        mut writer: EsanimWriter<'_>,
    ) -> Result<(String, Vec<String>), SaveError> {
        let [(_, clip)] = &document.clips.0[..] else {
            return Err(SaveError::NotEsanim("the format holds exactly one clip".into()));
        };
        let clip_alone = default_with(|it: &mut Document| {
            it.include = document.include.clone();
            it.sheets = document.sheets.clone();
            it.clips = document.clips.clone();
        });
        let sheets = || document.sheets.iter().map(|(_, sheet)| sheet);
        if clip_alone != *document || sheets().any(|sheet| !sheet.clips.0.is_empty()) {
            writer.losses.insert("anything but the clip, such as entities or machines");
        }
        if sheets().any(|it| it.slices.iter().any(|own| Some(&own.name) != it.pivot_slice.as_ref()))
        {
            writer.losses.insert("hit boxes and sockets");
        }
        let mut clip = clip.clone();
        clip.frames = self.scope().frames_of(&clip);
        let text =
            writer.write(&clip, |name| self.scope().frame(name)).map_err(SaveError::NotEsanim)?;
        Ok((text, writer.losses.into_iter().map(str::to_owned).collect()))
    }

    fn hazard_on_disk(&self, path: &Path) -> Option<Hazard> {
        let known = self.saved.as_ref().filter(|_| path == self.path).map(|&(_, known)| known);
        match (disk::fingerprint_of(path), known) {
            (Some(found), Some(known)) if found != known => Some(Hazard::ChangedOnDisk(found)),
            (Some(found), None) => Some(Hazard::Replaces(found)),
            _ => None,
        }
    }
}
