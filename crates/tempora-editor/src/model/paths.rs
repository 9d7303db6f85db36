//! Paths and names as documents write them.

use std::path::{Path, PathBuf};

use tempora::Name;
use tempora::assets::{Disk, FileSource};

pub(super) fn folder(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

/// A file's name without its extension, and without the characters that references use.
pub(super) fn stem(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().replace(['/', '#'], "_")
}

pub(super) fn has_extension(file: &Path, extension: &str) -> bool {
    file.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// How the document at `from` names `file`.
pub(super) fn written(from: &Path, file: &Path) -> String {
    // The file itself may be a link, whose own name is the one that should last.
    let to = Disk.canonical(folder(file)).join(file.file_name().unwrap_or_default());
    let from = Disk.canonical(folder(from));
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| "..".into());
    let down = to.components().skip(shared).map(|part| part.as_os_str().to_string_lossy());
    match shared {
        0 => to.to_string_lossy().into_owned(),
        _ => up.chain(down).collect::<Vec<_>>().join("/"),
    }
}

/// Whether `written`, in the document at `from`, leads to `file`.
pub(super) fn leads_to(from: &Path, written: &str, file: &Path) -> bool {
    let found: PathBuf = folder(from).join(written);
    Disk.canonical(&found) == Disk.canonical(file)
}

/// `wanted`, or else the first of `wanted_2`, `wanted_3` and so on that is free.
pub(super) fn unused(wanted: &str, is_taken: impl Fn(&str) -> bool) -> Name {
    let mut name = wanted.to_owned();
    let mut number = 1;
    while is_taken(&name) {
        number += 1;
        name = format!("{wanted}_{number}");
    }
    name.into()
}
