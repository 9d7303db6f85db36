//! `tempora inspect`: says what is in a `sheet` or a `scene`, as JSON or in `table`s.

mod scene;
mod sheet;
mod table;

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use serde::Serialize;
use tempora::assets::document::Document;
use tempora::assets::{Disk, ImportedSheet, LoadedScene, Loader};

use self::scene::SceneReport;
use crate::input::InputArgs;
use crate::messages::warn_of;

/// List the pages, clips and frames of a sheet, or the parts of a scene.
///
/// A sheet whose images are missing is listed all the same, with a warning.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Print JSON, with every field and a checksum of each frame's pixels.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: InputArgs,
}

pub(crate) fn run(args: &Args, out: &mut impl Write) -> Result<()> {
    let (out, mut loader) = (&mut BufWriter::new(out), Loader::new(Disk));
    let loaded = args.input.load(&mut loader).or_else(|error| {
        without_images(&mut loader, &args.input).map(LoadedScene::from).ok_or(error)
    })?;
    warn_of(loaded.warnings());
    match (only_sheet(&loaded), args.json) {
        (Some(sheet), true) => write_json(out, &sheet.report())?,
        (Some(sheet), false) => sheet::write(out, &args.input.file, sheet)?,
        (None, true) => write_json(out, &SceneReport::of(&loaded)?)?,
        (None, false) => SceneReport::of(&loaded)?.write(out, &args.input.file)?,
    }
    Ok(out.flush()?)
}

/// The file as a sheet, if all that kept it from loading was a missing image.
fn without_images(loader: &mut Loader, input: &InputArgs) -> Option<ImportedSheet> {
    let sheet = loader.sheet(&input.file).ok()?;
    let is_ron = loader.document(&input.file).is_ok();
    (!is_ron && sheet.pages.iter().any(|page| page.image.is_none())).then_some(sheet)
}

/// The sheet, if the file is one, or is RON that has one and nothing else.
fn only_sheet(loaded: &LoadedScene) -> Option<&ImportedSheet> {
    let (root, mut bare) = (loaded.root(), Document::default());
    bare.sheets = root.document().sheets.clone();
    root.sheets().next().filter(|_| root.sheets().len() == 1 && *root.document() == bare)
}

fn write_json(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}
