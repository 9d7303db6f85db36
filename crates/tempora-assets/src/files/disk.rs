//! The operating system's files.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::path::{self, or_current};
use super::{Disk, FileSource};

impl FileSource for Disk {
    fn read(&mut self, path: &Path, max_bytes: usize) -> io::Result<Vec<u8>> {
        // Asked before opening, because opening a pipe waits for a writer.
        let metadata = fs::metadata(path)?;
        if metadata.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        if metadata.len() > max_bytes as u64 {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize);
        fs::File::open(path)?.take((max_bytes as u64).saturating_add(1)).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn list(&mut self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        fs::read_dir(or_current(folder))?.map(|entry| Ok(folder.join(entry?.file_name()))).collect()
    }

    fn canonical(&mut self, path: &Path) -> PathBuf {
        path::canonical(path)
    }

    fn revision(&mut self, path: &Path) -> Option<u64> {
        let metadata = fs::metadata(or_current(path)).ok()?;
        let mut hasher = DefaultHasher::new();
        (metadata.len(), metadata.modified().ok()).hash(&mut hasher);
        // These tell a replacement that kept the old size and time, as `cp -p` and `rsync` can.
        #[cfg(unix)]
        {
            use std::os::unix::fs::MetadataExt;
            (metadata.ino(), metadata.ctime(), metadata.ctime_nsec()).hash(&mut hasher);
        }
        Some(hasher.finish())
    }
}
