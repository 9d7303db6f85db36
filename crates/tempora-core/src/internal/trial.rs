//! Changes to a registry that can be taken back, at a cost that follows the changes.

/// A registry that can try changes out.
pub trait Trial {
    /// Starts to note what changes.
    fn begin_trial(&mut self);

    /// Lets the changes stand.
    fn keep_trial(&mut self);

    /// Takes the changes back.
    fn undo_trial(&mut self);
}

/// What a [`Trial`] has done to one list, which may grow and have items replaced.
#[derive(Clone, Debug)]
pub struct Journal<T> {
    /// The length of the list as the trial began, if one is under way.
    len: Option<usize>,
    replaced: Vec<(usize, T)>,
}

impl<T> Journal<T> {
    /// Starts a trial on `list`.
    pub fn of(list: &[T]) -> Self {
        Self { len: Some(list.len()), replaced: Vec::new() }
    }

    /// Replaces an item of `list`.
    pub fn replace(&mut self, list: &mut [T], index: usize, item: T) {
        let old = std::mem::replace(&mut list[index], item);
        if self.len.is_some_and(|len| index < len) {
            self.replaced.push((index, old));
        }
    }

    /// Ends the trial, and makes `list` what it was.
    pub fn undo(&mut self, list: &mut Vec<T>) {
        let Self { len, replaced } = std::mem::take(self);
        list.truncate(len.unwrap_or(list.len()));
        replaced.into_iter().rev().for_each(|(index, old)| list[index] = old);
    }
}

/// With no trial under way.
impl<T> Default for Journal<T> {
    fn default() -> Self {
        Self { len: None, replaced: Vec::new() }
    }
}
