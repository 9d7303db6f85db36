//! Notices when the files that a scene came from have changed.

use std::path::PathBuf;

use tempora::Time;
use tempora::assets::{Disk, LoadError, LoadedScene, Loader};
use tempora::scene::LiveScene;

use crate::source::Source;
use crate::warn_of;

/// The watching half of a [`LiveScene`], which itself can neither cut a grid nor go back in time.
pub(super) struct Watch<'a> {
    source: &'a Source,
    loader: Loader,
    since_last_look: Time,
    /// What had changed at the last look.
    unsettled: Vec<(PathBuf, Option<u64>)>,
}

impl<'a> Watch<'a> {
    pub(super) fn new(source: &'a Source) -> Self {
        Self {
            source,
            loader: Loader::new(Disk),
            since_last_look: Time::ZERO,
            unsettled: Vec::new(),
        }
    }

    /// Reads the files afresh, and from now on watches those that this attempt needed.
    pub(super) fn load(&mut self) -> Result<LoadedScene, LoadError> {
        *self = Self::new(self.source);
        self.source.load(&mut self.loader).inspect(|loaded| warn_of(loaded.warnings()))
    }

    pub(super) fn loader(&self) -> &Loader {
        &self.loader
    }

    /// Whether files have changed and then stayed the same for two looks, since an exporter writes
    /// several in turn.
    pub(super) fn is_due(&mut self, elapsed: Time) -> bool {
        self.since_last_look += elapsed;
        if self.since_last_look < LiveScene::INTERVAL {
            return false;
        }
        self.since_last_look = Time::ZERO;
        let before = std::mem::replace(&mut self.unsettled, self.loader.changed_files());
        !before.is_empty() && before == self.unsettled
    }
}
