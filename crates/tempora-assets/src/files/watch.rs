//! Tells when the files of the last load have changed.

use std::path::PathBuf;

use tempora_core::{Time, ms};

use crate::{Disk, FileSource, Loader};

/// A [`Loader`] that is asked at every frame whether it is time to load again.
#[derive(Debug)]
pub struct WatchedLoader<S = Disk> {
    loader: Loader<S>,
    since_last_look: Time,
    /// What had changed at the last look.
    unsettled: Vec<(PathBuf, Option<u64>)>,
}

impl WatchedLoader {
    /// How often files are looked at.
    pub const INTERVAL: Time = ms(100);
}

impl<S: FileSource> WatchedLoader<S> {
    /// A loader that watches nothing yet.
    pub fn new(source: S) -> Self {
        Self { loader: Loader::new(source), since_last_look: Time::ZERO, unsettled: Vec::new() }
    }

    /// The loader, for a new attempt. Only that attempt's files are watched from now on: if it
    /// fails, so will any other until one of them changes.
    pub fn begin_load(&mut self) -> &mut Loader<S> {
        self.loader.take_files_read();
        self.unsettled.clear();
        &mut self.loader
    }

    /// The loader, which knows the files of the last attempt.
    pub fn loader_mut(&mut self) -> &mut Loader<S> {
        &mut self.loader
    }

    /// Whether files have changed and then settled, given the real time since the last call.
    ///
    /// An exporter writes an image and then its atlas, and half an atlas can be a valid one. So a
    /// change counts only when two looks in a row find it the same.
    pub fn has_settled(&mut self, elapsed: Time) -> bool {
        self.since_last_look += elapsed.max(Time::ZERO);
        if self.since_last_look < WatchedLoader::INTERVAL {
            return false;
        }
        self.since_last_look = Time::ZERO;
        let before = std::mem::replace(&mut self.unsettled, self.loader.changed_files());
        !before.is_empty() && before == self.unsettled
    }
}
