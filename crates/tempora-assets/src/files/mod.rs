//! Where files come from, and how they are watched and saved.
//!
//! A [`FileSource`] gives bytes: `disk` and `memory` are the two built in, and in a browser `page`
//! stands in for `disk`. Each load goes through a `reader`, which applies the limits and records the
//! paths, so that `watch` can tell when to load again. Every file that Tempora writes goes through
//! `save`.

#[cfg(not(all(target_family = "wasm", target_os = "unknown", feature = "web")))]
mod disk;
mod memory;
#[cfg(all(target_family = "wasm", target_os = "unknown", feature = "web"))]
mod page;
pub(crate) mod path;
mod reader;
pub(crate) mod save;
pub(crate) mod watch;

use std::io;
use std::path::{Path, PathBuf};

pub use memory::MemoryFiles;
pub(crate) use reader::{FileReader, Revisions};

/// The operating system's files. Relative paths start at the current folder.
///
/// In a browser, with the feature `web`, they are those that the page has put in the global
/// `temporaFiles`: a `Map` from paths such as `assets/hero.png` to `Uint8Array`s.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

/// A file system to load from: [`Disk`], [`MemoryFiles`], or a host's own archive.
///
/// Only [`read`](Self::read) is required.
///
/// ```
/// use std::{io, path::Path};
/// use tempora_assets::{FileSource, Loader};
///
/// struct OneAtlas;
///
/// impl FileSource for OneAtlas {
///     fn read(&mut self, path: &Path, _max_bytes: usize) -> io::Result<Vec<u8>> {
///         match path.to_str() {
///             Some("ui.atlas") => Ok(b"ui.png\nsize: 8, 8\nbutton\nbounds: 0, 0, 8, 8".to_vec()),
///             _ => Err(io::ErrorKind::NotFound.into()),
///         }
///     }
/// }
///
/// assert_eq!(Loader::new(OneAtlas).sheet("ui.atlas")?.frames[0].name, "button");
/// # Ok::<(), tempora_assets::LoadError>(())
/// ```
pub trait FileSource {
    /// The whole of a file.
    ///
    /// # Errors
    ///
    /// [`io::ErrorKind::NotFound`] if there is no such file. A source that knows sizes beforehand
    /// should give [`io::ErrorKind::FileTooLarge`] rather than read more than `max_bytes`; a
    /// longer file is refused in either case.
    fn read(&mut self, path: &Path, max_bytes: usize) -> io::Result<Vec<u8>>;

    /// The files and folders directly in `folder`, each joined to it, in any order. The empty path
    /// is the current folder.
    ///
    /// A source without this cannot load folders, find an image by its UUID, or find a file whose
    /// name is in another letter case.
    ///
    /// # Errors
    ///
    /// Any, if `folder` is not a folder.
    fn list(&mut self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let _ = folder;
        Err(io::ErrorKind::Unsupported.into())
    }

    /// The one path by which a file or folder is known, however `path` reaches it. The default
    /// resolves `.` and `..`.
    fn canonical(&mut self, path: &Path) -> PathBuf {
        path::tidy(path)
    }

    /// A number that differs whenever a file's content, or the list of a folder's, does. `None`
    /// for what does not exist. Hot reload asks often, and with the default it sees no changes.
    fn revision(&mut self, path: &Path) -> Option<u64> {
        let _ = path;
        None
    }
}

impl<S: FileSource + ?Sized> FileSource for &mut S {
    fn read(&mut self, path: &Path, max_bytes: usize) -> io::Result<Vec<u8>> {
        (**self).read(path, max_bytes)
    }

    fn list(&mut self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        (**self).list(folder)
    }

    fn canonical(&mut self, path: &Path) -> PathBuf {
        (**self).canonical(path)
    }

    fn revision(&mut self, path: &Path) -> Option<u64> {
        (**self).revision(path)
    }
}
