//! The file that a command works on, and how it is loaded.

use std::path::{Path, PathBuf};

use tempora::Grid;
use tempora::assets::{LoadError, LoadedScene, Loader};
use tempora::glam::UVec2;

use crate::values;

#[derive(clap::Args)]
pub(crate) struct InputArgs {
    /// A RON file, a sprite sheet in any format, an image, or a folder of numbered images.
    pub(crate) file: PathBuf,
    #[command(flatten)]
    pub(crate) grid: GridArgs,
}

impl InputArgs {
    pub(crate) fn load(&self, loader: &mut Loader) -> Result<LoadedScene, LoadError> {
        self.grid.load(loader, &self.file)
    }
}

#[derive(clap::Args)]
pub(crate) struct GridArgs {
    /// Cut an image into cells of this size.
    #[arg(long, value_name = "WxH", value_parser = values::size, help_heading = Self::HEADING)]
    grid: Option<UVec2>,
    /// The pixels before the first column and row.
    #[arg(long, value_name = "PX", value_parser = values::gap, requires = "grid", help_heading = Self::HEADING)]
    margin: Option<UVec2>,
    /// The pixels between columns and between rows.
    #[arg(long, value_name = "PX", value_parser = values::gap, requires = "grid", help_heading = Self::HEADING)]
    spacing: Option<UVec2>,
}

impl GridArgs {
    const HEADING: &str = "Grids";

    pub(crate) fn is_given(&self) -> bool {
        self.grid.is_some()
    }

    /// Loads `file` as this grid, or by its content if no grid was asked for.
    pub(crate) fn load(&self, loader: &mut Loader, file: &Path) -> Result<LoadedScene, LoadError> {
        let Some(cell) = self.grid else { return loader.scene(file) };
        let mut grid = Grid::new(cell.x, cell.y);
        grid.margin = self.margin.unwrap_or_default();
        grid.spacing = self.spacing.unwrap_or_default();
        loader.grid(file, grid).map(Into::into)
    }
}
