//! How a run went.

use std::fmt;
use std::path::PathBuf;

use super::Stats;

/// How a run went. It displays as a few lines for the terminal.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The number of frames that ran.
    pub frames: u64,
    /// The mean times of those frames, and the counts of the last.
    pub stats: Stats,
    /// The PNG that a headless run saved; `None` after a window.
    pub picture: Option<PathBuf>,
    /// The name of the GPU adapter that drew; `None` if the CPU renderer did.
    pub adapter: Option<String>,
    /// Why there was no window, if one was wanted.
    pub no_window: Option<String>,
    /// What to install, if a GPU was wanted and none could be used.
    pub advice: Option<String>,
}

impl Report {
    /// The quads, drawn or culled, that stepping and extraction got through in a second.
    pub fn quads_per_second(&self) -> f64 {
        let seconds = (self.stats.step_time + self.stats.extract_time()).as_secs_f64();
        let quads = self.stats.quads_drawn + self.stats.quads_culled;
        if seconds > 0.0 { quads as f64 / seconds } else { 0.0 }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(reason) = &self.no_window {
            writeln!(f, "Ran without a window: {reason}.")?;
        }
        let plural = if self.frames == 1 { "" } else { "s" };
        let millions = self.quads_per_second() / 1e6;
        let speed = format_args!("animating and extracting {millions:.2} million quads a second");
        writeln!(f, "{} frame{plural}, {speed}.", self.frames)?;
        writeln!(f, "Mean {}.", self.stats.to_string().replace('\n', "; "))?;
        let renderer = self.adapter.as_deref().unwrap_or("the CPU renderer");
        match &self.picture {
            Some(path) => write!(f, "Saved {}, drawn by {renderer}.", path.display())?,
            None => write!(f, "Drawn by {renderer}.")?,
        }
        self.advice.iter().try_for_each(|advice| write!(f, "\n{advice}"))
    }
}
