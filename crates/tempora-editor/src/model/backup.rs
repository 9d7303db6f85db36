//! Keeps unsaved work in a hidden file beside its own, so that it outlasts a crash.
//!
//! The backup of `level.ron` is `.level.ron.unsaved`. Its first line tells what the file on disk was when
//! the work began. The rest is a RON document, which has a version of its own, as a save would write it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use tempora::assets::internal::save_atomically;
use tempora::assets::{Disk, FileSource, limits};

use super::disk::{self, Fingerprint};
use super::history::Undo;
use super::{OpenError, OpenFile};

const EXTENSION: &str = ".unsaved";
const HEADER: &str = "// Unsaved work of tempora-editor, begun from: ";

/// Follows one open file. Dropping it leaves the backup, as a crash would.
#[derive(Debug, Default)]
pub struct Backup {
    /// The backup that there is, and the open file's revision that it holds.
    written: Option<(PathBuf, u64)>,
}

impl Backup {
    /// The file that a backup is of, if `path` is one.
    pub(super) fn subject(path: &Path) -> Option<PathBuf> {
        let name = path.file_name()?.to_str()?.strip_prefix('.')?.strip_suffix(EXTENSION)?;
        (!name.is_empty()).then(|| path.with_file_name(name))
    }

    /// Opens the file that a backup is of, with the unsaved work as a step that can be undone.
    ///
    /// # Errors
    /// If the backup cannot be read. It is left as it is.
    pub fn recover(path: &Path) -> Result<(OpenFile, Self), OpenError> {
        let bytes = Disk.read(path, limits::METADATA_BYTES).unwrap_or_default();
        let (begun_from, work) = match split_header(&bytes) {
            Some((begun_from, rest)) => (begun_from, disk::parse(path, rest)?.version),
            None => (None, disk::read(path)?.version),
        };
        let subject = Self::subject(path).unwrap_or_else(|| path.to_owned());
        let mut file = match OpenFile::open(&subject) {
            Ok(mut file) => {
                file.record(work.document, "recover", Undo::Alone);
                file
            }
            // The backup then has the only copy of the comments.
            Err(_) => OpenFile::new(subject, work),
        };
        // What others have saved since then must not be overwritten unasked.
        if file.is_unsaved()
            && let Some((_, fingerprint)) = &mut file.saved
        {
            *fingerprint = begun_from.unwrap_or_default();
        }
        let written = Some((path.to_owned(), file.revision()));
        Ok((file, Self { written }))
    }

    /// Writes the file's unsaved work if it has changed, or removes the backup if there is none.
    ///
    /// # Errors
    /// If it cannot be written. It is not tried again until the work changes.
    pub fn follow(&mut self, file: &OpenFile) -> io::Result<()> {
        let mut name = OsString::from(".");
        name.extend([file.path().file_name().unwrap_or_default(), EXTENSION.as_ref()]);
        let path = file.path().with_file_name(name);
        if !file.is_unsaved() || self.written.as_ref().is_some_and(|(old, _)| *old != path) {
            self.discard();
        }
        let wanted = Some((path.clone(), file.revision()));
        if !file.is_unsaved() || self.written == wanted {
            return Ok(());
        }
        self.written = wanted;
        let begun_from = file.saved.as_ref().map_or("nothing".into(), |(_, it)| it.to_string());
        let work = file.to_ron().map_err(io::Error::other)?;
        save_atomically(path, &[format!("{HEADER}{begun_from}\n").as_bytes(), &work].concat())
    }

    /// Removes the backup, once the work is saved or given up.
    pub fn discard(&mut self) {
        if let Some((path, _)) = self.written.take() {
            // One that stays behind only offers the work again.
            _ = fs::remove_file(path);
        }
    }
}

/// The fingerprint in a backup's first line, if the work began from a file, and the rest of it.
fn split_header(bytes: &[u8]) -> Option<(Option<Fingerprint>, &[u8])> {
    let rest = bytes.strip_prefix(HEADER.as_bytes())?;
    let (line, rest) = rest.split_at(rest.iter().position(|&byte| byte == b'\n')?);
    Some((str::from_utf8(line).ok().and_then(|line| line.parse().ok()), &rest[1..]))
}
