//! `tempora convert`: spells a sheet out as RON.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempora::assets::{Disk, ImportedSheet, Loader};

use crate::input::InputArgs;
use crate::messages::{UsageError, warn_of};
use crate::output::{FilesRead, cannot_write, folder_of};

/// Convert a sheet of any format to RON, for editing by hand.
///
/// The RON file refers to the sheet's images where they are. Pixels that are in no image, such as an
/// .aseprite file's, are saved beside it as NAME.page0.png and so on.
#[derive(clap::Args)]
#[command(mut_arg("file", |file| file.help("A sprite sheet in any format, an image, or a folder of numbered images")))]
pub(crate) struct Args {
    /// Where to save it [default: beside FILE, with the extension .ron].
    #[arg(short, long, value_name = "FILE.ron")]
    out: Option<PathBuf>,
    /// Replace files that exist.
    #[arg(short, long)]
    force: bool,
    #[command(flatten)]
    input: InputArgs,
}

pub(crate) fn run(args: &Args, out: &mut impl Write) -> Result<()> {
    let file = &args.input.file;
    let is_ron = |path: &Path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("ron"));
    if let Some(path) = args.out.as_ref().filter(|path| !is_ron(path)) {
        bail!(UsageError(format!("--out {} must end in .ron", path.display())));
    }
    let mut loader = Loader::new(Disk);
    let loaded = args.input.load(&mut loader)?;
    warn_of(loaded.warnings());
    let sheet =
        loaded.as_sheet().with_context(|| format!("{}: it is RON already", file.display()))?;
    let path = args.out.clone().map_or_else(|| beside(file), Ok)?;

    let files_read = FilesRead::of(&loader);
    let mut new_files = Vec::new();
    for target in possible_outputs(sheet, &path) {
        files_read.allow_writing(&target)?;
        match target.symlink_metadata() {
            Ok(_) => ensure!(args.force, "{} exists; add --force to replace it", target.display()),
            Err(_) => new_files.push(target),
        }
    }
    fs::create_dir_all(folder_of(&path)).with_context(|| cannot_write(&path))?;
    let written = sheet.save_ron(&path).inspect_err(|_| {
        // Pages are saved first, and are of no use alone.
        new_files.iter().for_each(|file| _ = fs::remove_file(file));
    })?;
    Ok(written.iter().try_for_each(|file| writeln!(out, "Saved {}.", file.display()))?)
}

/// `hero.ron` for `hero.json`, and `walk.ron` for the folder `walk` or for `.` inside it.
fn beside(file: &Path) -> Result<PathBuf> {
    let named = if file.file_name().is_some() { file.to_owned() } else { file.canonicalize()? };
    let name = if named.is_dir() { named.file_name() } else { named.file_stem() };
    let mut name = name.context("name the file to write with --out")?.to_owned();
    name.push(".ron");
    Ok(named.with_file_name(name))
}

/// Every file that [`ImportedSheet::save_ron`] might write.
fn possible_outputs(sheet: &ImportedSheet, path: &Path) -> impl Iterator<Item = PathBuf> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let page = move |index| path.with_file_name(format!("{stem}.page{index}.png"));
    std::iter::once(path.to_owned()).chain((0..sheet.pages.len()).map(page))
}
