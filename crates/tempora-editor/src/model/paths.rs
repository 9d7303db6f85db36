//! Paths and names as documents write them.

use std::path::{Path, PathBuf};

use tempora::Name;
pub(super) use tempora::assets::internal::{folder, has_extension, link, name_stem};
use tempora::assets::{Disk, FileSource};

/// Whether `written`, in the document at `from`, leads to `file`.
pub(super) fn leads_to(from: &Path, written: &str, file: &Path) -> bool {
    let found: PathBuf = folder(from).join(written);
    Disk.canonical(&found) == Disk.canonical(file)
}

/// `wanted`, or else the first of `wanted_2`, `wanted_3` and so on that is free.
pub(crate) fn unused(wanted: &str, is_taken: impl Fn(&str) -> bool) -> Name {
    let mut name = wanted.to_owned();
    let mut number = 1;
    while is_taken(&name) {
        number += 1;
        name = format!("{wanted}_{number}");
    }
    name.into()
}
