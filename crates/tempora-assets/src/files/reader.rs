//! The files of one load: read within the limits, found despite their spelling, and recorded.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use tempora_core::internal::ColdSort;

use super::FileSource;
use super::path::{file_name, has_extension};
use crate::error::{LoadError, LoadErrorKind, Result};
use crate::{decode, limits, text};

/// The most for one load. A sheet could otherwise name one large file under endless spellings.
const MOST_BYTES_READ: u64 = 4 * limits::PIXEL_BYTES as u64;

/// A folder's entries by their folded names.
type Spellings = HashMap<String, PathBuf>;

/// The paths that were asked for, each with its [`FileSource::revision`] just before.
pub(crate) type Revisions = BTreeMap<PathBuf, Option<u64>>;

/// A [`FileSource`], for the length of one load.
pub(crate) struct FileReader<'a> {
    source: &'a mut dyn FileSource,
    revisions: &'a mut Revisions,
    spellings: HashMap<PathBuf, Rc<Spellings>>,
    bytes_read: u64,
}

impl<'a> FileReader<'a> {
    pub(crate) fn new(source: &'a mut dyn FileSource, revisions: &'a mut Revisions) -> Self {
        Self { source, revisions, spellings: HashMap::new(), bytes_read: 0 }
    }

    /// The whole of a file. Its name sets the size limit, because its content is not yet known.
    pub(crate) fn read(&mut self, path: &Path) -> Result<Vec<u8>> {
        let is_image = has_extension(path, decode::EXTENSIONS);
        let (max_bytes, limit) = match is_image || has_extension(path, &["ase", "aseprite"]) {
            true => (limits::PIXEL_BYTES, "1 GiB"),
            false => (limits::METADATA_BYTES, "64 MiB"),
        };
        if self.bytes_read > MOST_BYTES_READ {
            return Err(LoadError::over_limit("the size of all the sheet's files", "4 GiB"));
        }
        // Failures are recorded too: a watcher must notice a missing image when it appears.
        self.record(path);
        let error = match self.source.read(path, max_bytes) {
            Ok(bytes) if bytes.len() <= max_bytes => {
                self.bytes_read += bytes.len() as u64;
                return Ok(bytes);
            }
            Ok(_) => io::ErrorKind::FileTooLarge.into(),
            Err(error) => error,
        };
        let error = match error.kind() {
            io::ErrorKind::FileTooLarge => LoadError::over_limit("the file's size", limit),
            io::ErrorKind::IsADirectory => {
                LoadError::new(LoadErrorKind::NotFound, "this is a folder, not a file")
            }
            // A path from another system may not even be a legal one here.
            io::ErrorKind::NotFound
            | io::ErrorKind::NotADirectory
            | io::ErrorKind::InvalidFilename
            | io::ErrorKind::InvalidInput => {
                LoadError::new(LoadErrorKind::NotFound, "there is no such file")
            }
            _ => LoadError::new(LoadErrorKind::Io, format_args!("it cannot be read: {error}")),
        };
        Err(error.in_file(path))
    }

    /// Like [`read`](Self::read), but a file whose name differs only in letter case or the form of
    /// its accents will do, as it would have on Windows or macOS. `None` if there is neither.
    pub(crate) fn find(&mut self, path: &Path) -> Result<Option<(PathBuf, Vec<u8>)>> {
        if let Some(bytes) = self.read_if_present(path)? {
            return Ok(Some((path.to_owned(), bytes)));
        }
        match self.respell(path).filter(|respelt| respelt != path) {
            Some(respelt) => Ok(self.read_if_present(&respelt)?.map(|bytes| (respelt, bytes))),
            None => Ok(None),
        }
    }

    /// A folder's entries in order, or `None` if it is not a folder.
    pub(crate) fn list(&mut self, folder: &Path) -> Option<Vec<PathBuf>> {
        let mut entries = self.source.list(folder).ok()?;
        entries.cold_sort();
        Some(entries)
    }

    /// Whether `path` is a folder. If so it is recorded, since a new file in it changes the load.
    pub(crate) fn enter(&mut self, path: &Path) -> bool {
        let is_folder = self.source.list(path).is_ok();
        if is_folder {
            self.record(path);
        }
        is_folder
    }

    /// The files with these extensions in `root`, and in folders up to `depth` levels below it.
    /// Hidden entries are left out, and a folder that links lead back to is visited once.
    pub(crate) fn walk(
        &mut self,
        root: &Path,
        depth: usize,
        extensions: &[&str],
    ) -> Result<Vec<PathBuf>> {
        let (mut found, mut visited, mut seen) = (Vec::new(), HashSet::new(), 0);
        let mut folders = VecDeque::from([(root.to_owned(), 0)]);
        while let Some((folder, level)) = folders.pop_front() {
            let Some(entries) = self.list(&folder) else { continue };
            if !visited.insert(self.canonical(&folder)) {
                continue;
            }
            seen += entries.len();
            if seen > limits::FRAMES {
                return Err(
                    LoadError::over_limit("the number of files", limits::FRAMES).in_file(root)
                );
            }
            for entry in entries.into_iter().filter(|entry| !file_name(entry).starts_with('.')) {
                if has_extension(&entry, extensions) {
                    found.push(entry);
                } else if level < depth {
                    folders.push_back((entry, level + 1));
                }
            }
        }
        Ok(found)
    }

    pub(crate) fn canonical(&mut self, path: &Path) -> PathBuf {
        self.source.canonical(path)
    }

    /// Notes that the load depends on `path`. Its first revision stands, so that a change during the
    /// load is seen as one after it.
    fn record(&mut self, path: &Path) {
        self.revisions.entry(path.to_owned()).or_insert_with(|| self.source.revision(path));
    }

    fn read_if_present(&mut self, path: &Path) -> Result<Option<Vec<u8>>> {
        match self.read(path) {
            Err(error) if error.kind() == LoadErrorKind::NotFound => Ok(None),
            read => read.map(Some),
        }
    }

    /// The path with each part spelt as its folder lists it.
    fn respell(&mut self, path: &Path) -> Option<PathBuf> {
        if path.components().count() > limits::NESTING {
            return None;
        }
        let mut respelt = PathBuf::new();
        for component in path.components() {
            let Component::Normal(part) = component else {
                respelt.push(component);
                continue;
            };
            let as_written = respelt.join(part);
            if path != as_written && !self.spellings_in(&as_written).is_empty() {
                respelt = as_written;
            } else {
                let folded = text::folded(&part.to_string_lossy());
                respelt = self.spellings_in(&respelt).get(&folded).cloned().unwrap_or(as_written);
            }
        }
        Some(respelt)
    }

    /// Cached, so that many missing images cost one listing.
    fn spellings_in(&mut self, folder: &Path) -> Rc<Spellings> {
        if let Some(known) = self.spellings.get(folder) {
            return known.clone();
        }
        let entries = self.list(folder).into_iter().flatten();
        let spellings: Rc<Spellings> =
            Rc::new(entries.map(|entry| (text::folded(&file_name(&entry)), entry)).collect());
        self.spellings.insert(folder.to_owned(), spellings.clone());
        spellings
    }
}
