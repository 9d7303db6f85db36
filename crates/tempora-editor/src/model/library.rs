//! The assets in a folder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use tempora::assets::{Disk, FileSource, limits};

use super::{Asset, AssetKind, paths};

/// The most files and folders that are looked at, since the folder could be a whole disk.
const MOST_ENTRIES: usize = 20_000;

/// The images, sheets, clips and scenes in and below a folder.
///
/// Hidden folders, links to folders and build output are passed over.
#[derive(Debug)]
pub struct Library {
    root: PathBuf,
    assets: Vec<Asset>,
    is_cut_short: bool,
}

/// Why a name cannot be given to a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NameError {
    /// There is no name.
    #[error("Give it a name.")]
    Empty,
    /// Some systems refuse this character, or references use it.
    #[error("A name cannot have {0:?} in it.")]
    Character(char),
    /// The file would be hidden.
    #[error("A name cannot start with a dot.")]
    Hidden,
}

impl Library {
    /// Lists a folder. No asset is read until it is [examined](Self::examine_next).
    ///
    /// # Errors
    /// If it is not a folder that can be read.
    pub fn open(root: impl AsRef<Path>) -> io::Result<Self> {
        fs::read_dir(&root)?;
        let root = Disk.canonical(root.as_ref());
        let mut library = Self { root, assets: Vec::new(), is_cut_short: false };
        library.refresh();
        Ok(library)
    }

    /// The folder.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// By folder, and then by name with numbers in their order.
    pub fn assets(&self) -> &[Asset] {
        &self.assets
    }

    /// The asset at `path`.
    pub fn get(&self, path: &Path) -> Option<&Asset> {
        self.assets.iter().find(|asset| asset.path() == path)
    }

    /// Whether the folder had too many files to list them all.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    /// Lists the folder again, and marks the assets whose files have changed for examining.
    pub fn refresh(&mut self) {
        let (mut files, mut folders, mut entries) = (Vec::new(), vec![(self.root.clone(), 0)], 0);
        while let Some((folder, depth)) = folders.pop() {
            let listing = fs::read_dir(folder).into_iter().flatten().flatten();
            for entry in listing.take(MOST_ENTRIES - entries) {
                entries += 1;
                let (name, path) = (entry.file_name(), entry.path());
                if name.to_string_lossy().starts_with('.') {
                    continue;
                }
                if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    files.extend(AssetKind::by_extension(&path).map(|_| path));
                } else if depth < limits::NESTING && name != "target" && name != "node_modules" {
                    folders.push((path, depth + 1));
                }
            }
        }
        self.is_cut_short = entries == MOST_ENTRIES;
        files.sort_by_cached_key(|file| {
            (paths::folder(file).to_owned(), natural(file), file.clone())
        });

        let old = self.assets.drain(..).map(|asset| (asset.path().to_owned(), asset));
        let mut old: HashMap<_, _> = old.collect();
        let assets =
            files.into_iter().map(|file| old.remove(&file).unwrap_or_else(|| Asset::new(file)));
        self.assets = assets.collect();
        self.assets.iter_mut().for_each(Asset::look_for_changes);
    }

    /// Reads one asset that is new or has changed. Returns whether there was one.
    pub fn examine_next(&mut self) -> bool {
        self.assets.iter_mut().find(|asset| asset.is_stale()).map(Asset::examine).is_some()
    }

    /// The path in `folder` for a name that someone typed, with or without its `extension`.
    ///
    /// # Errors
    /// If the name would not be that of a visible file on every system.
    pub fn path_for(folder: &Path, name: &str, extension: &str) -> Result<PathBuf, NameError> {
        let name = name.trim();
        let name = name.strip_suffix(&format!(".{extension}")).unwrap_or(name);
        match name.chars().find(|&it| it.is_control() || r#"/\:*?"<>|#"#.contains(it)) {
            Some(character) => Err(NameError::Character(character)),
            None if name.is_empty() => Err(NameError::Empty),
            None if name.starts_with('.') => Err(NameError::Hidden),
            None => Ok(folder.join(format!("{name}.{extension}"))),
        }
    }
}

/// A key that puts `walk_2` before `walk_10`.
fn natural(file: &Path) -> Vec<(u64, Vec<u8>)> {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let number = |run| str::from_utf8(run).ok()?.parse().ok();
    runs.map(|run| number(run).map_or((u64::MAX, run.to_vec()), |it| (it, Vec::new()))).collect()
}
