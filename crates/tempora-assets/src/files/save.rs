//! Replaces a file so that no reader, and no crash, ever finds half of it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use super::path;

/// Writes a file beside `path`, and renames it into place once it is safely on disk.
///
/// A symbolic link is written through, and a file that exists keeps its permissions.
///
/// # Errors
///
/// If the file cannot be written, or is read-only. The message names it, and any old file stays.
pub fn save_atomically(path: impl AsRef<Path>, bytes: &[u8]) -> io::Result<()> {
    let path = path.as_ref();
    replace(&fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()), bytes).map_err(|error| {
        io::Error::new(error.kind(), format!("{}: it cannot be written: {error}", path.display()))
    })
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::other("it is not a regular file"));
    }
    // Renaming asks only the folder's permission.
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    // Made by hand, since a temporary file is by default private to its owner.
    let mut new =
        tempfile::Builder::new().make_in(path::folder(path), |path| File::create_new(path))?;
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
    }
    new.write_all(bytes)?;
    new.as_file().sync_all()?;
    new.persist(path).map(drop).map_err(|failure| failure.error)
}
