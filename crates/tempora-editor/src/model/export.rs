//! Writes a scene or a clip as a GIF, on a thread of its own.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::thread::{self, JoinHandle};

use anyhow::{Context, ensure};
use glam::UVec2;
use tempora::assets::LoadedScene;
use tempora::assets::internal::save_atomically;
use tempora::{Name, Time, secs};
use tempora_export::{MOST_GIF_FPS, RenderPlan, Subject, write_gif};

use super::play::stand_in_for_conditions;

/// The longest side of a GIF, which is held in memory until it is whole.
const LONGEST_SIDE: u32 = 4096;

/// What to draw, and how.
#[derive(Clone, Debug)]
pub struct Gif {
    loaded: LoadedScene,
    clip: Option<Name>,
    own_size: UVec2,
    /// How much of it is drawn, from its start.
    pub length: Time,
    /// Frames a second.
    pub fps: u32,
    /// Multiplies its size.
    pub scale: f32,
}

impl Gif {
    /// The highest rate that viewers keep to.
    pub const MOST_FPS: u32 = MOST_GIF_FPS as u32;

    /// A scene through its cameras, or one of its clips by itself.
    ///
    /// # Errors
    /// If it does not play.
    pub fn of(loaded: &LoadedScene, clip: Option<Name>) -> anyhow::Result<Self> {
        let subject = subject(loaded, clip.as_ref())?;
        let length = subject.duration.unwrap_or(secs(3.0));
        Ok(Self {
            loaded: loaded.clone(),
            clip,
            own_size: subject.size,
            length,
            fps: 25,
            scale: 1.0,
        })
    }

    /// In pixels.
    pub fn size(&self) -> UVec2 {
        (self.own_size.as_vec2() * self.scale).round().as_uvec2().max(UVec2::ONE)
    }

    /// Starts to write it. Nothing is at `path` until it is whole.
    ///
    /// # Errors
    /// If it would be too large or too long.
    pub fn export(self, path: PathBuf) -> anyhow::Result<Export> {
        let (size, fps) = (self.size(), self.fps.clamp(1, Self::MOST_FPS) as u16);
        ensure!(
            size.max_element() <= LONGEST_SIDE,
            "a GIF can be {LONGEST_SIDE} pixels a side at most"
        );
        let frames =
            RenderPlan::frames_in(self.length, fps).context("that is too long for a GIF")?;
        let progress = Arc::new(Progress::default());
        let shared = progress.clone();
        let thread = thread::Builder::new().name("export".into()).spawn(move || {
            let mut subject = subject(&self.loaded, self.clip.as_ref())?;
            let background = subject.background;
            let plan = RenderPlan { size, background, start: Time::ZERO, frames, fps, plays: None };
            let pictures = subject.frames(&plan)?.map(|picture| {
                ensure!(!shared.is_cancelled.load(Ordering::Relaxed), "it was cancelled");
                shared.drawn.fetch_add(1, Ordering::Relaxed);
                picture
            });
            let mut bytes = Vec::new();
            write_gif(&mut bytes, &plan, pictures)?;
            save_atomically(&path, &bytes)?;
            Ok(path)
        })?;
        Ok(Export { frames, progress, thread: Some(thread) })
    }
}

fn subject(loaded: &LoadedScene, clip: Option<&Name>) -> anyhow::Result<Subject> {
    match clip {
        Some(clip) => Subject::clip(loaded, clip, stand_in_for_conditions),
        None => Subject::scene(loaded, stand_in_for_conditions),
    }
}

#[derive(Debug, Default)]
struct Progress {
    drawn: AtomicU32,
    is_cancelled: AtomicBool,
}

/// A GIF that is being written. Dropping it cancels that.
#[derive(Debug)]
pub struct Export {
    frames: u32,
    progress: Arc<Progress>,
    thread: Option<JoinHandle<anyhow::Result<PathBuf>>>,
}

impl Export {
    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        self.progress.drawn.load(Ordering::Relaxed) as f32 / self.frames as f32
    }

    /// The file, or why there is none. It is given once, when the work has ended.
    pub fn outcome(&mut self) -> Option<anyhow::Result<PathBuf>> {
        let thread = self.thread.take_if(|thread| thread.is_finished())?;
        Some(thread.join().unwrap_or_else(|_| Err(anyhow::anyhow!("drawing it failed"))))
    }
}

impl Drop for Export {
    fn drop(&mut self) {
        self.progress.is_cancelled.store(true, Ordering::Relaxed);
    }
}
