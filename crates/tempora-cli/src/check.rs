//! `tempora check`: loads files, and says what is wrong with them.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use tempora::Animations;
use tempora::assets::{Disk, Loader};
use tempora::scene::{Scene, SceneOptions, Summary};

use crate::input::GridArgs;
use crate::messages::{complain, is_closed_pipe, warn_of};
use crate::phrases::{counted, totals};

/// Check scenes and sheets, with every file that they refer to.
///
/// A fault is reported with its file, line and column. All the files are checked, and the exit code
/// is 1 if any of them failed.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// RON files, sprite sheets in any format, PNGs, or folders of numbered PNGs.
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Fail on warnings too.
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    grid: GridArgs,
}

pub(crate) fn run(args: &Args, out: &mut impl Write) -> Result<()> {
    let mut failures = 0;
    for file in &args.files {
        match check(args, file) {
            Ok(summary) => match writeln!(out, "{}: ok: {}", file.display(), totals(summary)) {
                Err(error) if !is_closed_pipe(&error) => return Err(error.into()),
                // The exit code must speak for every file, even once nobody is reading.
                _ => {}
            },
            Err(error) => {
                complain("error", &error);
                failures += 1;
            }
        }
    }
    ensure!(failures == 0, "{failures} of {} failed", counted(args.files.len(), "file"));
    Ok(())
}

fn check(args: &Args, file: &Path) -> Result<Summary> {
    let loaded = args.grid.load(&mut Loader::new(Disk), file)?;
    let warnings = loaded.warnings();
    warn_of(warnings);
    let mut summary = Scene::check(&loaded, &Animations::new(), &SceneOptions::new())?;
    if loaded.as_sheet().is_some() {
        // A sheet is checked as a gallery, whose entities are not the file's.
        summary.entities = 0;
    }
    ensure!(
        !args.strict || warnings.is_empty(),
        "{}: it has {}, which --strict refuses",
        file.display(),
        counted(warnings.len(), "warning")
    );
    Ok(summary)
}
