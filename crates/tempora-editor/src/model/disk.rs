//! Reads a file that can be edited.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempora::assets::document::Document;
use tempora::assets::internal::{Esanim, Original};
use tempora::assets::{Disk, FileSource, LoadError, Loader, limits};

use super::paths;

/// Why a file cannot be edited.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OpenError {
    /// It cannot be read or parsed.
    #[error(transparent)]
    Load(#[from] LoadError),
    /// It would play, but saving it could lose something.
    #[error("{}: it cannot be edited: {why}", file.display())]
    Unkeepable {
        /// The file.
        file: PathBuf,
        /// What is unusual about it.
        why: String,
    },
}

/// A file's content at one point in its history.
#[derive(Debug, PartialEq)]
pub(super) struct FileVersion {
    pub(super) document: Document,
    pub(super) origin: Option<Arc<Origin>>,
}

/// The file that a document comes from, which has what the document cannot say.
#[derive(Debug)]
pub(super) struct Origin {
    /// Its comments, layout and spellings.
    pub(super) text: Original,
    /// Its own fields, if it is an `.esanim`.
    pub(super) esanim: Option<Esanim>,
}

impl Origin {
    /// This RON file with the edits that lead to `document` written in.
    pub(super) fn patched(&self, document: &Document) -> Option<Self> {
        let bytes = self.text.patch_ron(&document.to_ron().ok()?)?;
        Some(Self { text: Original::new(&bytes).ok()?, esanim: None })
    }
}

impl PartialEq for Origin {
    fn eq(&self, other: &Self) -> bool {
        let is_ron = self.esanim.is_none() && other.esanim.is_none();
        std::ptr::eq(self, other) || is_ron && self.text == other.text
    }
}

/// Stands for a file's bytes. Times are not enough: a tool may write the same bytes again.
pub(super) type Fingerprint = u64;

pub(super) fn fingerprint(bytes: &[u8]) -> Fingerprint {
    let mut hasher = DefaultHasher::new();
    bytes.hash(&mut hasher);
    hasher.finish()
}

/// `None` if there is no such file.
pub(super) fn fingerprint_of(path: &Path) -> Option<Fingerprint> {
    match Disk.read(path, limits::METADATA_BYTES) {
        Ok(bytes) => Some(fingerprint(&bytes)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(_) => Some(Disk.revision(path).unwrap_or_default()),
    }
}

pub(super) fn is_esanim(path: &Path) -> bool {
    paths::has_extension(path, &["esanim"])
}

/// A file as it is on disk.
pub(super) struct FileOnDisk {
    pub(super) version: FileVersion,
    pub(super) fingerprint: Fingerprint,
}

pub(super) fn read(path: &Path) -> Result<FileOnDisk, OpenError> {
    read_from(ReadOnce { path: path.to_owned(), bytes: None })
}

/// Reads `bytes` as if they were those of the file at `path`.
pub(super) fn parse(path: &Path, bytes: &[u8]) -> Result<FileOnDisk, OpenError> {
    read_from(ReadOnce { path: path.to_owned(), bytes: Some(bytes.to_owned()) })
}

fn read_from(mut source: ReadOnce) -> Result<FileOnDisk, OpenError> {
    let path = &source.path.clone();
    let (document, esanim) = if is_esanim(path) {
        let sheet = Loader::new(&mut source).sheet(path)?;
        let esanim = Esanim::new(sheet, source.bytes.as_deref().unwrap_or_default());
        let esanim = esanim.map_err(|why| OpenError::Unkeepable { file: path.to_owned(), why })?;
        (esanim.to_document(), Some(esanim))
    } else {
        (Loader::new(&mut source).document(path)?.document().clone(), None)
    };
    let bytes = source.bytes.unwrap_or_default();
    let origin = Some(Arc::new(Origin { text: Original::new(&bytes)?, esanim }));
    Ok(FileOnDisk { version: FileVersion { document, origin }, fingerprint: fingerprint(&bytes) })
}

/// The disk, but with one file read only once, so that its fingerprint is that of what was parsed.
struct ReadOnce {
    path: PathBuf,
    bytes: Option<Vec<u8>>,
}

impl FileSource for ReadOnce {
    fn read(&mut self, path: &Path, max_bytes: usize) -> io::Result<Vec<u8>> {
        match &self.bytes {
            _ if path != self.path => Disk.read(path, max_bytes),
            Some(bytes) => Ok(bytes.clone()),
            None => Ok(self.bytes.insert(Disk.read(path, max_bytes)?).clone()),
        }
    }

    fn list(&mut self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        Disk.list(folder)
    }

    fn canonical(&mut self, path: &Path) -> PathBuf {
        Disk.canonical(path)
    }
}
