//! What `--out` asks for: the format, and the name of each file.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use crate::messages::UsageError;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum OutputFormat {
    /// One picture, or one for each frame if the name has # in it.
    Png,
    /// Up to 255 new colours in each frame, and no partial transparency.
    Gif,
    /// An animated PNG, with every pixel exact.
    Apng,
}

pub(super) struct Destination {
    pub(super) format: OutputFormat,
    path: PathBuf,
    numbering: Option<Numbering>,
}

/// A file name, split round its last run of `#`.
struct Numbering {
    before: String,
    digits: usize,
    after: String,
}

impl Destination {
    pub(super) fn new(path: &Path, format: Option<OutputFormat>) -> Result<Self, UsageError> {
        let ignore_case = true;
        let by_name = || OutputFormat::from_str(path.extension()?.to_str()?, ignore_case).ok();
        let format = format.or_else(by_name).ok_or_else(|| {
            UsageError(format!(
                "cannot tell what to write to {}: end its name in .png, .gif or .apng, or give \
                 --format. For a sequence, mark the number as in frames/####.png",
                path.display()
            ))
        })?;
        let name = path.file_name().and_then(|name| name.to_str());
        let numbering = name.filter(|_| format == OutputFormat::Png).and_then(Numbering::of);
        Ok(Self { format, path: path.to_owned(), numbering })
    }

    /// Whether it takes only one picture.
    pub(super) fn is_still(&self) -> bool {
        self.format == OutputFormat::Png && self.numbering.is_none()
    }

    /// Every file that a render of this many frames is written to.
    pub(super) fn files(&self, frames: u32) -> impl Iterator<Item = PathBuf> {
        let count = if self.numbering.is_some() { frames } else { 1 };
        (0..count).map(|frame| self.numbered(frame).unwrap_or_else(|| self.path.clone()))
    }

    /// The file of one frame, if this is a sequence.
    pub(super) fn numbered(&self, frame: u32) -> Option<PathBuf> {
        let Numbering { before, digits, after } = self.numbering.as_ref()?;
        let number = frame.to_string();
        let zeros = "0".repeat(digits.saturating_sub(number.len()));
        Some(self.path.with_file_name(format!("{before}{zeros}{number}{after}")))
    }
}

impl Numbering {
    fn of(name: &str) -> Option<Self> {
        let (head, after) = name.rsplit_once('#')?;
        let before = head.trim_end_matches('#');
        Some(Self {
            before: before.into(),
            digits: head.len() - before.len() + 1,
            after: after.into(),
        })
    }
}
