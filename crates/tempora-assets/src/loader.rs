//! The way in: a file source, and what can be loaded from it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use tempora_sprite::{Grid, Image};

use crate::document::Document;
use crate::files::{FileReader, Revisions};
use crate::{
    Disk, DocumentFile, FileSource, ImportedSheet, LoadError, LoadedScene, decode, import, limits,
};

/// Loads scenes, sheets and images from a [`FileSource`], and records which files that took.
///
/// ```
/// use tempora_assets::{Loader, MemoryFiles, encode_png};
/// use tempora_sprite::Image;
///
/// let atlas = r#"<TextureAtlas imagePath="bat.png">
///     <SubTexture name="fly_0" x="0" y="0" width="8" height="8"/>
///     <SubTexture name="fly_1" x="8" y="0" width="8" height="8"/>
/// </TextureAtlas>"#;
/// let page = encode_png(&Image::filled(16, 8, [255; 4])?);
/// let mut loader = Loader::new(MemoryFiles::new().with("bat.xml", atlas).with("bat.png", page));
///
/// let bat = loader.sheet("bat.xml")?;
/// assert_eq!(bat.clips[0].name, "fly");
/// assert_eq!(loader.take_files_read().len(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Loader<S = Disk> {
    source: S,
    files_read: Revisions,
}

impl<S: FileSource> Loader<S> {
    /// A loader that has read nothing yet.
    pub fn new(source: S) -> Self {
        Self { source, files_read: Revisions::new() }
    }

    /// Loads a sheet in any [`Format`](crate::Format), which is recognised by content. A folder
    /// loads the images in and below it. A lone image is a sheet of one frame, or if it is animated,
    /// of its frames and one clip.
    ///
    /// An image that cannot be found is only a [warning](ImportedSheet::warnings).
    ///
    /// # Errors
    ///
    /// If the file is missing, or if it or a file that it names is unreadable, damaged or over one
    /// of the [`limits`].
    pub fn sheet(&mut self, path: impl AsRef<Path>) -> Result<ImportedSheet, LoadError> {
        import::sheet(self.files(), path.as_ref())
    }

    /// Loads a RON file with the files that it includes and the sheets that they name. Anything
    /// else that [`sheet`](Self::sheet) loads gives a scene of that one sheet.
    ///
    /// # Errors
    ///
    /// If any of the files or their images is missing, unreadable or damaged, if files include
    /// each other, or if together they are over one of the [`limits`].
    pub fn scene(&mut self, path: impl AsRef<Path>) -> Result<LoadedScene, LoadError> {
        import::scene(self.files(), path.as_ref())
    }

    /// Loads what a document refers to, as if the document were saved at `path`.
    ///
    /// # Errors
    ///
    /// As for [`scene`](Self::scene).
    pub fn scene_from(
        &mut self,
        document: Document,
        path: impl AsRef<Path>,
    ) -> Result<LoadedScene, LoadError> {
        import::scene_from(self.files(), document, path.as_ref())
    }

    /// Reads one RON file, and nothing that it refers to.
    ///
    /// # Errors
    ///
    /// If it is missing or unreadable, and as for [`Document::from_ron`].
    pub fn document(&mut self, path: impl AsRef<Path>) -> Result<DocumentFile, LoadError> {
        import::document(self.files(), path.as_ref())
    }

    /// Loads an image as a grid of frames. The clip `default` runs through the cells, and if there
    /// are several rows and columns, `row_0`, `row_1` and so on run through each row. Clips leave
    /// out the blank cells at their ends.
    ///
    /// # Errors
    ///
    /// As for [`image`](Self::image), and if no cell fits or there are too many.
    pub fn grid(&mut self, path: impl AsRef<Path>, grid: Grid) -> Result<ImportedSheet, LoadError> {
        import::grid(self.files(), path.as_ref(), grid)
    }

    /// Draws a TrueType or OpenType font as a sheet. [`sheet`](Self::sheet) does so with the default
    /// options, and also loads BMFont files.
    ///
    /// # Errors
    ///
    /// If the file is missing or unreadable, and as for [`ImportedSheet::from_truetype`].
    #[cfg(feature = "truetype")]
    pub fn truetype(
        &mut self,
        path: impl AsRef<Path>,
        options: &crate::FontOptions,
    ) -> Result<ImportedSheet, LoadError> {
        ImportedSheet::from_truetype(&path, &self.files().read(path.as_ref())?, options)
    }

    /// Loads images as the frames of one sheet, in the order given. Numbered names make clips.
    ///
    /// # Errors
    ///
    /// As for [`image`](Self::image), and if there are no paths.
    pub fn images(
        &mut self,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<ImportedSheet, LoadError> {
        let paths: Vec<_> = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        import::images(self.files(), &paths)
    }

    /// Loads a PNG as 8-bit RGBA, or with the feature `image-formats` a JPEG, a GIF or a WebP. An
    /// animation gives its first picture.
    ///
    /// # Errors
    ///
    /// If the file is missing, unreadable, damaged, in another format, or over one of the [`limits`].
    pub fn image(&mut self, path: impl AsRef<Path>) -> Result<Image, LoadError> {
        let path = path.as_ref();
        let bytes = self.files().read(path)?;
        decode::still(&bytes, limits::PIXEL_BYTES).map_err(|error| error.in_file(path))
    }

    /// The paths that loads have depended on since the last call: files that were read, files
    /// that were looked for in vain, and folders that were loaded. Failed loads count too, so
    /// these are the paths to watch before loading again.
    pub fn take_files_read(&mut self) -> BTreeSet<PathBuf> {
        std::mem::take(&mut self.files_read).into_keys().collect()
    }

    /// Those of the same paths that have changed since they were first read, each with its present
    /// [revision](FileSource::revision).
    pub fn changed_files(&mut self) -> Vec<(PathBuf, Option<u64>)> {
        let changed = self.files_read.iter().filter_map(|(path, &then)| {
            let now = self.source.revision(path);
            (now != then).then(|| (path.clone(), now))
        });
        changed.collect()
    }

    /// The source, to add files to it or change them.
    pub fn source_mut(&mut self) -> &mut S {
        &mut self.source
    }

    pub(crate) fn files(&mut self) -> FileReader<'_> {
        FileReader::new(&mut self.source, &mut self.files_read)
    }
}

/// Loads a sheet from disk.
///
/// # Errors
///
/// As for [`Loader::sheet`].
pub fn load_sheet(path: impl AsRef<Path>) -> Result<ImportedSheet, LoadError> {
    Loader::new(Disk).sheet(path)
}

/// Loads an image from disk.
///
/// # Errors
///
/// As for [`Loader::image`].
pub fn load_image(path: impl AsRef<Path>) -> Result<Image, LoadError> {
    Loader::new(Disk).image(path)
}
