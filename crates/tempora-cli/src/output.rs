//! Writes files so that a failure leaves none of them behind, and never over their own sources.

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File};
use std::io::{BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempora::assets::internal::{PendingFile, folder, or_current};
use tempora::assets::{Disk, Loader, limits};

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

    fn contains(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|path| self.0.contains(&path))
    }

    /// Fails if `path` was read.
    pub(crate) fn spare(&self, path: &Path) -> Result<()> {
        let obstacle = "it is one of the files being read; choose another name";
        ensure!(!self.contains(path), "{}: {obstacle}", cannot_write(path));
        Ok(())
    }

    /// Fails unless `path` is new, or is an ordinary, writable file that was not read.
    pub(crate) fn allow_writing(&self, path: &Path) -> Result<()> {
        let Ok(metadata) = path.metadata() else { return Ok(()) };
        self.spare(path)?;
        let obstacle = if !metadata.is_file() {
            "it is not a regular file"
        } else if metadata.permissions().readonly() {
            "it is read-only"
        } else {
            return Ok(());
        };
        bail!("{}: {obstacle}", cannot_write(path))
    }
}

/// The endings of the files that name images.
const ATLAS_EXTENSIONS: [&str; 7] = ["atlas", "esanim", "fnt", "json", "ron", "txt", "xml"];

/// Fails if an atlas or a scene uses one of `pictures`, and lies beside it or beside `input`.
///
/// `hero.aseprite` does not read the `hero.png` that was exported from it, but `hero.json` does.
pub(crate) fn spare_atlas_pages(
    pictures: impl IntoIterator<Item = PathBuf>,
    input: Option<&Path>,
) -> Result<()> {
    let pictures = Vec::from_iter(pictures.into_iter().filter(|picture| picture.is_file()));
    let Some(first) = pictures.first() else { return Ok(()) };
    // The files of a sequence differ only in their numbers.
    let stem = first.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let clue = stem.split(|c: char| !c.is_ascii_alphabetic()).max_by_key(|word| word.len());
    let folders = BTreeSet::from_iter(input.into_iter().chain([first.as_path()]).map(folder_of));
    let neighbours = folders.into_iter().flat_map(fs::read_dir).flatten().flatten();
    for atlas in BTreeSet::from_iter(neighbours.map(|entry| entry.path())) {
        if !may_name(&atlas, clue.unwrap_or_default()) {
            continue;
        }
        let mut loader = Loader::new(Disk);
        // A faulty atlas still has a claim on what it read before the fault.
        _ = loader.scene(&atlas);
        let pages = FilesRead::of(&loader);
        if let Some(page) = pictures.iter().find(|picture| pages.contains(picture)) {
            let (obstacle, atlas) = (cannot_write(page), atlas.display());
            bail!(
                "{obstacle}: {atlas} takes its frames from it; choose another name, or add --force"
            );
        }
    }
    Ok(())
}

/// Whether `file` may be an atlas with `word` in the name of a page. Loading every atlas in a
/// folder, with its images, would take far longer than looking.
fn may_name(file: &Path, word: &str) -> bool {
    let has_word = |text: &str| text.to_lowercase().contains(word);
    // Leaving out the zero bytes makes UTF-16 as good as ASCII.
    let text =
        |bytes: Vec<u8>| String::from_iter(bytes.into_iter().filter(|&it| it != 0).map(char::from));
    file.extension().is_some_and(|end| ATLAS_EXTENSIONS.iter().any(|it| end.eq_ignore_ascii_case(it)))
        && file.metadata().is_ok_and(|it| it.is_file() && it.len() <= limits::METADATA_BYTES as u64)
        // An atlas that names no image, or one that is not there, takes the one of its own name.
        && (has_word(&file.to_string_lossy()) || fs::read(file).is_ok_and(|it| has_word(&text(it))))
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
