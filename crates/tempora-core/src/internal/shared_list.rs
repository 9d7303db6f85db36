//! A list that can be copied, and then added to, at no cost in its length.

use std::fmt;
use std::sync::Arc;

/// A list whose clones share the items that they have in common.
pub struct SharedList<T>(Option<Arc<Node<T>>>);

struct Node<T> {
    item: T,
    earlier: SharedList<T>,
}

impl<T> SharedList<T> {
    /// Adds an item, which no clone sees.
    pub fn push(&mut self, item: T) {
        self.0 = Some(Arc::new(Node { item, earlier: Self(self.0.take()) }));
    }

    /// The items, from the one that was added last.
    pub fn newest_first(&self) -> impl Iterator<Item = &T> {
        let nodes = std::iter::successors(self.0.as_deref(), |node| node.earlier.0.as_deref());
        nodes.map(|node| &node.item)
    }
}

impl<T> FromIterator<T> for SharedList<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut list = Self::default();
        items.into_iter().for_each(|item| list.push(item));
        list
    }
}

impl<T> Default for SharedList<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Clone for SharedList<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Drop for SharedList<T> {
    /// A loop, since nodes that dropped each other would overflow the stack.
    fn drop(&mut self) {
        while let Some(mut node) = self.0.take().and_then(Arc::into_inner) {
            self.0 = node.earlier.0.take();
        }
    }
}

impl<T: fmt::Debug> fmt::Debug for SharedList<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.newest_first()).finish()
    }
}
