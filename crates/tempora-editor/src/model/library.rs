//! The assets in a folder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use tempora::assets::document::GridDoc;
use tempora::assets::{Disk, FileSource, limits};

use super::{Asset, AssetKind, Backup, OpenFile, asset, paths};

/// The most files and folders that are looked at, since the folder could be a whole disk.
const MOST_ENTRIES: usize = 20_000;

/// The images, sheets, clips and scenes in and below a folder.
///
/// Hidden folders, links to folders and build output are passed over.
#[derive(Debug)]
pub struct Library {
    root: PathBuf,
    assets: Vec<Asset>,
    left_out: Vec<(PathBuf, LeftOut)>,
    backups: Vec<PathBuf>,
    /// How each image was last cut into cells here, whether or not that was saved.
    grids: HashMap<PathBuf, GridDoc>,
    is_cut_short: bool,
}

/// Why a file or a folder is not among the assets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LeftOut {
    /// Its extension is not that of any asset.
    #[error("Not a PNG, JPEG, GIF, WebP, atlas, Aseprite file, font, .esanim or RON")]
    Format,
    /// Its name starts with a dot.
    #[error("Hidden, since its name starts with a dot")]
    Hidden,
    /// It is `target` or `node_modules`.
    #[error("A folder of build output")]
    BuildOutput,
    /// It could lead round in a circle.
    #[error("A link to a folder")]
    Link,
    /// It is too far below the root.
    #[error("Too many folders deep")]
    TooDeep,
    /// The system would not list it.
    #[error("A folder that cannot be read")]
    Unreadable,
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
        let (assets, left_out, backups, grids) = Default::default();
        let mut library = Self { root, assets, left_out, backups, grids, is_cut_short: false };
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

    /// What was passed over, by path.
    pub fn left_out(&self) -> &[(PathBuf, LeftOut)] {
        &self.left_out
    }

    /// The [`Backup`]s of unsaved work that there are, by path.
    pub fn backups(&self) -> &[PathBuf] {
        &self.backups
    }

    /// The other assets that take something from a file, as they were last saved.
    pub fn users_of(&self, file: &Path) -> impl Iterator<Item = &Path> {
        let file = Disk.canonical(file);
        self.assets.iter().filter(move |asset| asset.uses(&file)).map(Asset::path)
    }

    /// How an image was last cut into cells: in this editor, or else by any file in the folder.
    pub fn grid_of(&self, image: &Path) -> Option<&GridDoc> {
        let image = Disk.canonical(image);
        let mut saved = self.assets.iter().flat_map(|asset| &asset.grids);
        self.grids.get(&image).or_else(|| saved.find(|(it, _)| *it == image).map(|(_, grid)| grid))
    }

    /// Remembers how an open file cuts its images.
    pub fn remember_grids(&mut self, file: &OpenFile) {
        self.grids.extend(asset::grids(file.document(), file.path()));
    }

    /// Whether the folder had too many files to list them all.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    /// Lists the folder again, and marks the assets whose files have changed for examining.
    pub fn refresh(&mut self) {
        let (mut files, mut folders, mut entries) = (Vec::new(), vec![(self.root.clone(), 0)], 0);
        self.left_out.clear();
        self.backups.clear();
        while let Some((folder, depth)) = folders.pop() {
            let Ok(listing) = fs::read_dir(&folder) else {
                self.left_out.push((folder, LeftOut::Unreadable));
                continue;
            };
            for entry in listing.flatten().take(MOST_ENTRIES - entries) {
                entries += 1;
                let path = entry.path();
                let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
                match objection(&entry, depth) {
                    _ if !is_folder && Backup::subject(&path).is_some() => self.backups.push(path),
                    Some(why) => self.left_out.push((path, why)),
                    None if is_folder => folders.push((path, depth + 1)),
                    None => files.push(path),
                }
            }
        }
        self.left_out.sort_by(|a, b| a.0.cmp(&b.0));
        self.backups.sort();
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

/// Why something that is `depth` folders down is passed over, if it is.
fn objection(entry: &fs::DirEntry, depth: usize) -> Option<LeftOut> {
    let (name, path, kind) = (entry.file_name(), entry.path(), entry.file_type());
    match kind {
        _ if name.to_string_lossy().starts_with('.') => Some(LeftOut::Hidden),
        Ok(kind) if kind.is_symlink() && path.is_dir() => Some(LeftOut::Link),
        Ok(kind) if kind.is_dir() && (name == "target" || name == "node_modules") => {
            Some(LeftOut::BuildOutput)
        }
        Ok(kind) if kind.is_dir() => (depth >= limits::NESTING).then_some(LeftOut::TooDeep),
        _ => AssetKind::by_extension(&path).is_none().then_some(LeftOut::Format),
    }
}

/// A key that puts `walk_2` before `walk_10`.
fn natural(file: &Path) -> Vec<(u64, Vec<u8>)> {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let number = |run| str::from_utf8(run).ok()?.parse().ok();
    runs.map(|run| number(run).map_or((u64::MAX, run.to_vec()), |it| (it, Vec::new()))).collect()
}
