//! Undo and redo, by keeping whole versions. No edit can then be undone wrongly.

use std::collections::VecDeque;
use std::mem;

/// The most steps that can be undone.
const DEPTH: usize = 1000;

/// Whether a run of steps with one name is undone as one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Undo {
    Alone,
    /// As for the moves of a drag, or the letters of a name.
    WithGesture,
}

#[derive(Debug)]
pub(super) struct History<T> {
    present: T,
    /// Each version, with the name of the step that left it.
    past: VecDeque<(T, &'static str)>,
    future: Vec<(T, &'static str)>,
    /// Whether the last step can take in another of the same name.
    is_open: bool,
}

impl<T: PartialEq> History<T> {
    pub(super) fn new(present: T) -> Self {
        Self { present, past: VecDeque::new(), future: Vec::new(), is_open: false }
    }

    pub(super) fn present(&self) -> &T {
        &self.present
    }

    /// Moves on to `next`. Steps that merge are dropped if they end where they began.
    pub(super) fn record(&mut self, next: T, name: &'static str, undo: Undo) {
        let gradual = undo == Undo::WithGesture;
        if next == self.present {
            return;
        }
        let before = mem::replace(&mut self.present, next);
        self.future.clear();
        let was_open = mem::replace(&mut self.is_open, gradual);
        match self.past.back().filter(|(_, last)| was_open && gradual && *last == name) {
            Some((start, _)) if *start == self.present => {
                self.past.pop_back();
                self.is_open = false;
            }
            Some(_) => {}
            None => self.past.push_back((before, name)),
        }
        if self.past.len() > DEPTH {
            self.past.pop_front();
        }
    }

    /// The version that a step with this name would be undone to, if it were recorded now.
    pub(super) fn start_of_step(&self, name: &str) -> &T {
        let open = self.past.back().filter(|(_, last)| self.is_open && *last == name);
        open.map_or(&self.present, |(start, _)| start)
    }

    pub(super) fn close_step(&mut self) {
        self.is_open = false;
    }

    pub(super) fn next_undo(&self) -> Option<&'static str> {
        self.past.back().map(|&(_, name)| name)
    }

    pub(super) fn next_redo(&self) -> Option<&'static str> {
        self.future.last().map(|&(_, name)| name)
    }

    pub(super) fn undo(&mut self) {
        self.close_step();
        if let Some((version, name)) = self.past.pop_back() {
            self.future.push((mem::replace(&mut self.present, version), name));
        }
    }

    pub(super) fn redo(&mut self) {
        self.close_step();
        if let Some((version, name)) = self.future.pop() {
            self.past.push_back((mem::replace(&mut self.present, version), name));
        }
    }
}
