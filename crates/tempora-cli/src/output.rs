//! Writes files so that a failure leaves none of them behind, and never over their own sources.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tempora::assets::Loader;
use tempora::assets::internal::{PendingFile, folder, or_current};

/// The files that a command has read.
///
/// An atlas and its image often share a name, so `render hero.json --out hero.png` is an easy way
/// to destroy someone's art.
pub(crate) struct FilesRead(HashSet<PathBuf>);

impl FilesRead {
    pub(crate) fn of(loader: &Loader) -> Self {
        let read = loader.clone().take_files_read();
        Self(read.iter().filter_map(|file| file.canonicalize().ok()).collect())
    }

    /// Fails unless `path` is new, or is an ordinary, writable file that was not read.
    pub(crate) fn allow_writing(&self, path: &Path) -> Result<()> {
        let Ok(metadata) = path.metadata() else { return Ok(()) };
        let obstacle = if !metadata.is_file() {
            "it is not a regular file"
        } else if self.0.contains(&path.canonicalize()?) {
            "it is one of the files being read; choose another name"
        } else if metadata.permissions().readonly() {
            "it is read-only"
        } else {
            return Ok(());
        };
        bail!("{}: {obstacle}", cannot_write(path))
    }
}

/// Holds the bytes of any number of files until all are complete.
///
/// They wait in a file with no name, which the system reclaims however the program ends. So even
/// an interrupted run leaves nothing to clear up.
pub(crate) struct Spool {
    bytes: BufWriter<File>,
    /// The finished files, each with the offset that it ends at.
    files: Vec<(PathBuf, u64)>,
}

impl Spool {
    /// A spool on the disk where `path` will be. This finds an unwritable folder before any work.
    pub(crate) fn near(path: &Path) -> Result<Self> {
        let folder = folder_of(path).ancestors().find(|folder| folder.exists());
        let bytes = tempfile::tempfile_in(folder.unwrap_or(Path::new(".")));
        let bytes = BufWriter::new(bytes.with_context(|| cannot_write(path))?);
        Ok(Self { bytes, files: Vec::new() })
    }

    /// Adds a file, whose bytes are what `write` writes.
    pub(crate) fn add(
        &mut self,
        path: PathBuf,
        write: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        let end = write(&mut self.bytes).and_then(|()| Ok(self.bytes.stream_position()?));
        let end = end.with_context(|| cannot_write(&path))?;
        self.files.push((path, end));
        Ok(())
    }

    /// Puts the files in place, making folders as needed. None is replaced until all are on disk.
    pub(crate) fn publish(self) -> Result<()> {
        let mut bytes = self.bytes.into_inner()?;
        bytes.rewind()?;
        let (mut pending, mut start) = (Vec::new(), 0);
        for (path, end) in &self.files {
            let file = fs::create_dir_all(folder_of(path))
                .and_then(|()| PendingFile::write(path, (&bytes).take(end - start)));
            pending.push((file.with_context(|| cannot_write(path))?, path));
            start = *end;
        }
        pending.into_iter().try_for_each(|(file, path)| file.commit().context(cannot_write(path)))
    }
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    or_current(folder(path))
}

pub(crate) fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
