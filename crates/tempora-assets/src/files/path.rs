//! Paths, and how documents write them.

use std::borrow::Cow;
use std::path::{Component, Path, PathBuf};

/// Resolves `.` and `..`.
pub(crate) fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if tidied.file_name().is_some() => drop(tidied.pop()),
            other => tidied.push(other),
        }
    }
    tidied
}

/// The folder that holds `file`; empty for the current folder.
pub fn folder(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

pub(crate) fn file_name(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

pub(crate) fn stem(path: &Path) -> Cow<'_, str> {
    path.file_stem().unwrap_or_default().to_string_lossy()
}

/// A file's stem as the name of a sheet or a clip, in which `/` and `#` would mean something else.
pub fn name_stem(path: &Path) -> String {
    stem(path).replace(['/', '#'], "_")
}

/// Whether the path ends in one of these, in any letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|e| found.eq_ignore_ascii_case(e)))
}

/// A path that was written in a file, with either kind of slash.
pub(crate) fn written(text: &str) -> PathBuf {
    let slashed = text.trim().replace('\\', "/");
    // Opening a network share would make Windows log in to whichever host the file names.
    let is_share = slashed.starts_with("//") || slashed.starts_with("/??/");
    if is_share { slashed.trim_start_matches(['/', '?']).into() } else { slashed.into() }
}

/// Where to look for a file that `referrer` names: as written, then by its last part alone, since
/// exporters write paths that were only true on the artist's machine.
pub(crate) fn candidates(referrer: &Path, text: &str) -> Vec<PathBuf> {
    let (folder, path) = (folder(referrer), written(text));
    let Some(name) = path.file_name() else { return Vec::new() };
    let mut paths = vec![folder.join(&path), folder.join(name)];
    paths.dedup();
    paths
}

/// How a file in `folder` would write the path of `file`, if it can. Both are canonical.
pub(crate) fn relative(folder: &Path, file: &Path) -> Option<String> {
    let shared = folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Some(".."));
    let down = file.components().skip(shared).map(|part| part.as_os_str().to_str());
    let path = up.chain(down).collect::<Option<Vec<_>>>()?.join("/");
    // With nothing in common, they are on different drives.
    (shared > 0 && written(&path) == Path::new(&path)).then_some(path)
}

/// How the document at `from` names `file`, both being on disk.
pub fn link(from: &Path, file: &Path) -> String {
    // The file itself may be a symbolic link, whose own name is the one that should last.
    let to = canonical(folder(file)).join(file.file_name().unwrap_or_default());
    relative(&canonical(folder(from)), &to).unwrap_or_else(|| to.to_string_lossy().into_owned())
}

/// The path with symbolic links followed, or only tidied if it is not on disk.
pub(crate) fn canonical(path: &Path) -> PathBuf {
    or_current(path).canonicalize().unwrap_or_else(|_| tidy(path))
}

/// `.` for the empty path, which the system does not take for the current folder.
pub fn or_current(path: &Path) -> &Path {
    if path.as_os_str().is_empty() { Path::new(".") } else { path }
}
