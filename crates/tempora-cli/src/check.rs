//! `tempora check`: loads files, and says what is wrong with them.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use tempora::Animations;
use tempora::assets::{Disk, Loader};
use tempora::scene::{Diagnosis, SceneOptions, Summary};

use crate::input::GridArgs;
use crate::messages::{complain, is_closed_pipe, warn_of};
use crate::phrases::{counted, totals};

/// Check scenes and sheets, with every file that they refer to.
///
/// Every fault is reported with its file, line and column, and values that are surely mistakes get
/// warnings. All the files are checked, and the exit code is 1 if any of them failed.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// RON files, sprite sheets in any format, images, or folders of numbered images.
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
            Some(summary) => match writeln!(out, "{}: ok: {}", file.display(), totals(summary)) {
                Err(error) if !is_closed_pipe(&error) => return Err(error.into()),
                // The exit code must speak for every file, even once nobody is reading.
                _ => {}
            },
            None => failures += 1,
        }
    }
    ensure!(failures == 0, "{failures} of {} failed", counted(args.files.len(), "file"));
    Ok(())
}

/// Reports what is wrong with a file, and gives its totals if it passes.
fn check(args: &Args, file: &Path) -> Option<Summary> {
    let (mut loader, animations, options) =
        (Loader::new(Disk), Animations::new(), SceneOptions::new());
    let found = if args.grid.is_given() {
        let loaded = args.grid.load(&mut loader, file).map_err(|error| complain("error", &error));
        Diagnosis::of(&loaded.ok()?, &animations, &options)
    } else {
        Diagnosis::of_file(&mut loader, file, &animations, &options)
    };
    warn_of(&found.warnings);
    found.errors.iter().for_each(|error| complain("error", error));
    let summary = found.summary?;
    if args.strict && !found.warnings.is_empty() {
        let (file, warnings) = (file.display(), counted(found.warnings.len(), "warning"));
        complain("error", &format_args!("{file}: it has {warnings}, which --strict refuses"));
        return None;
    }
    Some(summary)
}
