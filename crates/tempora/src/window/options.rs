//! How a stage is run, and the command-line flags that say so.

use std::ffi::OsString;
use std::path::PathBuf;

use glam::{UVec2, uvec2};

use super::{RunError, platform};

/// How [`Stage::run`](super::Stage::run) shows its stage.
///
/// By default it opens a window, and runs headless only where it cannot.
///
/// ```
/// use tempora::window::Options;
///
/// let options = Options::new("Swarm").size(640, 360).args(["--frames", "90", "--out=swarm.png"])?;
/// assert_eq!(options, Options::new("Swarm").size(640, 360).frames(90).out("swarm.png").headless());
/// # Ok::<(), tempora::window::RunError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
#[non_exhaustive]
pub struct Options {
    /// The window's title.
    pub title: String,
    /// The size of the picture in pixels, or the window's first size before the display's scaling.
    pub size: UVec2,
    /// The number of frames to stop after, if any.
    pub frames: Option<u64>,
    /// Where a headless run saves its picture; see [`picture_path`](Self::picture_path).
    pub out: Option<PathBuf>,
    /// Whether to run without a window even where there is a display.
    pub headless: bool,
    /// Whether a headless run uses the CPU renderer even where there is a GPU.
    pub cpu: bool,
    /// Whether a window waits for the display between frames.
    pub vsync: bool,
}

impl Options {
    /// A window of 1,280 × 720 with this title, open until it is closed.
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            size: uvec2(1280, 720),
            frames: None,
            out: None,
            headless: false,
            cpu: false,
            vsync: true,
        }
    }

    /// Sets the size. Each side can be from 1 to 16,384.
    pub fn size(mut self, width: u32, height: u32) -> Self {
        self.size = uvec2(width, height);
        self
    }

    /// Stops after this many frames, at least 1. Without it, a headless run has 180 (three seconds).
    pub fn frames(mut self, frames: u64) -> Self {
        self.frames = Some(frames);
        self
    }

    /// Sets where a headless run saves its last frame as a PNG.
    pub fn out(mut self, path: impl Into<PathBuf>) -> Self {
        self.out = Some(path.into());
        self
    }

    /// Runs without a window even where there is a display.
    pub fn headless(mut self) -> Self {
        self.headless = true;
        self
    }

    /// Runs headless on the CPU renderer even where there is a GPU. The picture then has the same
    /// bytes on every machine.
    pub fn cpu(mut self) -> Self {
        self.cpu = true;
        self.headless()
    }

    /// Whether a window waits for the display between frames, as it does by default.
    pub fn vsync(mut self, vsync: bool) -> Self {
        self.vsync = vsync;
        self
    }

    /// Applies the program's own command line; see [`args`](Self::args). In a browser, that is the
    /// attribute `data-args` of the canvas.
    ///
    /// # Errors
    ///
    /// As for `args`.
    pub fn command_line(self) -> Result<Self, RunError> {
        self.args(platform::args())
    }

    /// Applies command-line flags. A value follows its flag after a space or `=`.
    ///
    /// | Flag | Same as |
    /// |---|---|
    /// | `--frames N` | [`frames`](Self::frames) |
    /// | `--out FILE.png` | [`out`](Self::out) and [`headless`](Self::headless) |
    /// | `--size WxH` | [`size`](Self::size) |
    /// | `--headless` | [`headless`](Self::headless) |
    /// | `--cpu` | [`cpu`](Self::cpu) |
    ///
    /// # Errors
    ///
    /// [`RunError::Argument`] for an unknown flag, or a value that is missing or malformed.
    pub fn args(mut self, args: impl IntoIterator<Item: Into<OsString>>) -> Result<Self, RunError> {
        let mut args = args.into_iter().map(Into::into);
        while let Some(arg) = args.next() {
            let text = arg.to_string_lossy();
            let (flag, attached) = match arg.to_str().and_then(|arg| arg.split_once('=')) {
                Some((flag, value)) => (flag, Some(OsString::from(value))),
                None => (&*text, None),
            };
            let error = |expected| RunError::Argument { flag: flag.to_owned(), expected };
            let mut value = || attached.clone().or_else(|| args.next());
            self = match flag {
                "--frames" => {
                    let frames = value().and_then(|value| value.to_str()?.parse().ok());
                    self.frames(frames.ok_or_else(|| error("a whole number after it"))?)
                }
                "--size" => {
                    let size = value().and_then(|value| parse_size(value.to_str()?));
                    let size = size.ok_or_else(|| error("a size such as 1280x720 after it"))?;
                    self.size(size.x, size.y)
                }
                "--out" => {
                    let path = value().filter(|path| !path.is_empty() && !is_flag(path));
                    self.out(path.ok_or_else(|| error("the path of a PNG after it"))?).headless()
                }
                "--headless" | "--cpu" if attached.is_some() => return Err(error("no value")),
                "--headless" => self.headless(),
                "--cpu" => self.cpu(),
                _ => {
                    return Err(error(
                        "--frames N, --out FILE.png, --size WxH, --headless or --cpu",
                    ));
                }
            };
        }
        Ok(self)
    }

    /// Where a headless run saves its picture. Unless it was set, that is in the current folder and
    /// named after the title: `my-game.png` for "My game".
    pub fn picture_path(&self) -> PathBuf {
        self.out.clone().unwrap_or_else(|| {
            let title = self.title.to_lowercase();
            let words = title.split(|c: char| !c.is_alphanumeric());
            let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
            let stem = if words.is_empty() { "tempora".to_owned() } else { words.join("-") };
            format!("{stem}.png").into()
        })
    }
}

fn is_flag(arg: &OsString) -> bool {
    arg.as_encoded_bytes().starts_with(b"--")
}

fn parse_size(text: &str) -> Option<UVec2> {
    let (width, height) = text.split_once(['x', 'X', '×'])?;
    Some(uvec2(width.parse().ok()?, height.parse().ok()?))
}
