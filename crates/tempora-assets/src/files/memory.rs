//! Files held as bytes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fmt, io};

use super::FileSource;
use super::path::tidy;

/// Files held in memory, for art that is built into a program or fetched by the host.
///
/// A folder exists when a file's path runs through it.
#[derive(Clone, Default)]
pub struct MemoryFiles {
    /// Each with the count of insertions before it.
    files: BTreeMap<PathBuf, (Vec<u8>, u64)>,
    insertions: u64,
}

impl MemoryFiles {
    /// No files.
    pub fn new() -> Self {
        Self::default()
    }

    /// These files and one more.
    #[must_use]
    pub fn with(mut self, path: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) -> Self {
        self.insert(path, bytes);
        self
    }

    /// Adds a file, or replaces the one at that path.
    pub fn insert(&mut self, path: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) {
        self.files.insert(tidy(path.as_ref()), (bytes.into(), self.insertions));
        self.insertions += 1;
    }
}

impl FileSource for MemoryFiles {
    fn read(&mut self, path: &Path, max_bytes: usize) -> io::Result<Vec<u8>> {
        match self.files.get(&tidy(path)) {
            Some((bytes, _)) if bytes.len() > max_bytes => Err(io::ErrorKind::FileTooLarge.into()),
            Some((bytes, _)) => Ok(bytes.clone()),
            None => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn list(&mut self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let key = tidy(folder);
        // Paths sort by component, so everything under a folder is one run.
        let mut entries: Vec<_> = (self.files.range(key.clone()..))
            .map_while(|(path, _)| path.strip_prefix(&key).ok())
            .filter_map(|below| Some(folder.join(below.components().next()?)))
            .collect();
        entries.dedup();
        if entries.is_empty() { Err(io::ErrorKind::NotFound.into()) } else { Ok(entries) }
    }

    fn revision(&mut self, path: &Path) -> Option<u64> {
        let key = tidy(path);
        let within = self.files.range(key.clone()..).take_while(|(path, _)| path.starts_with(&key));
        within.map(|(_, &(_, revision))| revision).max()
    }
}

impl fmt::Debug for MemoryFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.files.keys()).finish()
    }
}
