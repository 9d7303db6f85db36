//! The `tempora-editor` program.

#![forbid(unsafe_code)]

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, anyhow};
use clap::Parser;
use tempora::internal::check_display;
use tempora_editor::model::Library;
use tempora_editor::ui::Editor;

/// Edits the clips and scenes in a folder, with a live preview.
#[derive(Parser)]
#[command(version)]
struct Args {
    /// The folder of images, sheets, clips and scenes. A file opens, along with its folder.
    #[arg(default_value = ".")]
    folder: PathBuf,
}

fn main() -> ExitCode {
    match run(&Args::parse().folder) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            _ = writeln!(io::stderr(), "error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(path: &Path) -> anyhow::Result<()> {
    let file = path.file_name().filter(|_| path.is_file());
    let folder = match (file, path.parent()) {
        (Some(_), Some(parent)) if parent != Path::new("") => parent,
        (Some(_), _) => Path::new("."),
        (None, _) => path,
    };
    let library = Library::open(folder)
        .with_context(|| format!("{}: it cannot be opened", folder.display()))?;
    let file = file.map(|name| library.root().join(name));

    check_display().map_err(|why| anyhow!("there is no display to open a window on: {why}"))?;
    let viewport = egui::ViewportBuilder::default()
        .with_title(Editor::title(&library))
        .with_inner_size([1360.0, 860.0])
        .with_min_inner_size([1000.0, 560.0]);
    // Dithering would speckle the preview's flat colours.
    let options = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    let start: eframe::AppCreator<'_> = Box::new(|creation| {
        let mut editor = Editor::new(library);
        editor.draw_with(creation.wgpu_render_state.as_ref().ok_or("wgpu has not started")?)?;
        file.inspect(|file| editor.open(file));
        Ok(Box::new(editor))
    });
    let outcome = eframe::run_native("tempora-editor", options, start);
    outcome.map_err(|error| match error {
        eframe::Error::Wgpu(cause) => {
            anyhow!("the editor needs a GPU driver, such as Debian's mesa-vulkan-drivers: {cause}")
        }
        other => anyhow!("the window cannot be opened: {other}"),
    })
}
