//! Replaces a file so that no reader, and no crash, ever finds half of it.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::path;

/// Replaces a file in one step, through a [`PendingFile`].
///
/// # Errors
/// If the file cannot be written, or is read-only. The message names it, and any old file stays.
pub fn save_atomically(path: impl AsRef<Path>, bytes: &[u8]) -> io::Result<()> {
    let path = path.as_ref();
    let saved = PendingFile::write(path, bytes).and_then(PendingFile::commit);
    saved.map_err(|error| naming(path, &error))
}

/// As [`save_atomically`], but `path` may also be a device or a pipe, such as `/dev/stdout`.
///
/// # Errors
/// As for that.
pub fn save_or_stream(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if fs::metadata(path).is_ok_and(|old| !old.is_file()) {
        return fs::write(path, bytes).map_err(|error| naming(path, &error));
    }
    save_atomically(path, bytes)
}

fn naming(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: it cannot be written: {error}", path.display()))
}

/// A file's new content, safely on disk beside it. Dropping this leaves the old file as it was.
#[derive(Debug)]
pub struct PendingFile {
    content: TempPath,
    target: PathBuf,
}

impl PendingFile {
    /// Writes `content` beside `path`. A symbolic link is followed, and permissions are kept.
    ///
    /// # Errors
    /// If the folder cannot be written to, or `path` is read-only or not a regular file.
    pub fn write(path: &Path, mut content: impl Read) -> io::Result<Self> {
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let old = fs::metadata(&target).ok();
        if target.file_name().is_none() || old.as_ref().is_some_and(|old| !old.is_file()) {
            return Err(io::Error::other("it is not a regular file"));
        }
        // A rename needs only the folder's permission, so it would replace a read-only file.
        if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        // `tempfile` would create it private to its owner.
        let create = |path: &Path| File::create_new(path);
        let mut new = tempfile::Builder::new().make_in(path::folder(&target), create)?;
        if let Some(old) = old {
            new.as_file().set_permissions(old.permissions())?;
        }
        io::copy(&mut content, new.as_file_mut())?;
        new.as_file().sync_all()?;
        Ok(Self { content: new.into_temp_path(), target })
    }

    /// Renames the content into place.
    ///
    /// # Errors
    /// If the system refuses.
    pub fn commit(self) -> io::Result<()> {
        self.content.persist(&self.target).map_err(|failure| failure.error)
    }
}
