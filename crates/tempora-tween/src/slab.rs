//! Records in numbered slots, with a list of those on each entity.

use std::ops::{Index, IndexMut};

use educe::Educe;

use crate::prefetch::prefetch_whole;

const NONE: u32 = u32::MAX;

/// How many consecutive slots share a version.
const SLOTS_PER_VERSION: usize = 8;

#[derive(Debug, Educe)]
#[educe(Clone(bound(T: Clone)))]
struct Entry<T, A> {
    /// `None` in a free slot, and while the record is out being changed.
    record: Option<T>,
    previous: u32,
    /// The next record on the entity, or the next free slot.
    next: u32,
    #[educe(Clone(method(no_items)))]
    _alignment: [A; 0],
}

fn no_items<A>(_: &[A; 0]) -> [A; 0] {
    []
}

/// Aligns a slab's entries so that each lies in as few cache lines as it can.
#[derive(Debug)]
#[repr(align(64))]
pub(crate) struct CacheLine;

/// An end of an entity's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Front,
    Back,
}

/// Records of type `T`, aligned as `A` is. Those on one entity form a ring, found by its local id.
#[derive(Debug)]
pub(crate) struct Slab<T, A = ()> {
    entries: Vec<Entry<T, A>>,
    /// For each local id, the first slot of its ring.
    heads: Vec<u32>,
    first_free: u32,
    len: usize,
    /// For each run of slots, a number that changes with them and is never used again, even after
    /// a rollback. A snapshot copies only the runs whose numbers differ from its own.
    versions: Vec<u64>,
    last_version: u64,
}

impl<T, A> Default for Slab<T, A> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            heads: Vec::new(),
            first_free: NONE,
            len: 0,
            versions: Vec::new(),
            last_version: 0,
        }
    }
}

impl<T, A> Slab<T, A> {
    /// The bytes of one slot.
    pub(crate) const SLOT_SIZE: usize = size_of::<Entry<T, A>>();

    /// The number of slots in use.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// One more than the highest slot.
    #[inline]
    pub(crate) fn extent(&self) -> u32 {
        self.entries.len() as u32
    }

    #[inline]
    pub(crate) fn get(&self, slot: u32) -> Option<&T> {
        self.entries.get(slot as usize)?.record.as_ref()
    }

    #[inline(always)]
    pub(crate) fn get_mut(&mut self, slot: u32) -> Option<&mut T> {
        self.entry_mut(slot).record.as_mut()
    }

    /// Every record, with its slot.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        (0..self.extent()).filter_map(|slot| Some((slot, self.get(slot)?)))
    }

    /// Each record that is the only one on its entity.
    #[inline(always)]
    pub(crate) fn loners_mut(&mut self) -> impl Iterator<Item = &mut T> {
        let loners = self.all_mut().iter_mut().zip(0..).filter(|(entry, slot)| entry.next == *slot);
        loners.filter_map(|(entry, _)| entry.record.as_mut())
    }

    /// Changes the records in `slots`, which are likely to be most of them.
    #[inline(always)]
    pub(crate) fn change_many(
        &mut self,
        slots: impl Iterator<Item = usize>,
        change: impl Fn(usize, &mut T),
    ) {
        let entries = self.all_mut();
        slots.for_each(|slot| {
            entries[slot].record.iter_mut().for_each(|record| change(slot, record));
        });
    }

    #[inline]
    pub(crate) fn prefetch(&self, slot: u32) {
        prefetch_whole(&self.entries[slot as usize]);
        prefetch_whole(&self.versions[slot as usize / SLOTS_PER_VERSION]);
    }

    /// Starts loading what adding a record to an entity will touch.
    #[inline(always)]
    pub(crate) fn prefetch_vacancy(&self, local_id: u16) {
        self.heads.get(usize::from(local_id)).map(prefetch_whole);
        if self.first_free != NONE {
            self.prefetch(self.first_free);
        }
    }

    /// Takes a slot at one end of an entity's ring, for a record to be [`put`](Self::put) in.
    #[inline(always)]
    pub(crate) fn reserve(&mut self, local_id: u16, end: End) -> u32 {
        let slot = self.allocate(local_id);
        self.link(slot, local_id, end);
        slot
    }

    /// Adds a record to an entity's ring, which stays in order of `key`.
    pub(crate) fn insert_sorted<K: Ord>(
        &mut self,
        local_id: u16,
        record: T,
        key: impl Fn(&T) -> K,
    ) -> u32 {
        // It is nearly always the newest, so the search starts at the back.
        let is_earlier = |&slot: &u32| self.get(slot).is_none_or(|other| key(other) < key(&record));
        let earlier = self.ring_backwards(local_id).find(is_earlier);
        let slot = self.allocate(local_id);
        match earlier {
            Some(earlier) => self.link_after(slot, earlier),
            None => self.link(slot, local_id, End::Front),
        }
        self.put(slot, record);
        slot
    }

    /// Takes a record out to be changed. Its slot stays in use.
    #[inline]
    pub(crate) fn take(&mut self, slot: u32) -> Option<T> {
        self.entry_mut(slot).record.take()
    }

    #[inline(always)]
    pub(crate) fn put(&mut self, slot: u32, record: T) -> &mut T {
        self.entry_mut(slot).record.insert(record)
    }

    /// Frees a slot, and drops its record if that is in it.
    #[inline]
    pub(crate) fn remove(&mut self, slot: u32, local_id: u16) {
        self.unlink(slot, local_id);
        let next = std::mem::replace(&mut self.first_free, slot);
        let entry = self.entry_mut(slot);
        entry.record = None;
        entry.next = next;
        self.len -= 1;
    }

    /// Moves a record to one end of its ring.
    #[inline]
    pub(crate) fn move_to(&mut self, slot: u32, local_id: u16, end: End) {
        self.unlink(slot, local_id);
        self.link(slot, local_id, end);
    }

    /// The first slot of an entity's ring.
    #[inline]
    pub(crate) fn first(&self, local_id: u16) -> Option<u32> {
        self.heads.get(usize::from(local_id)).copied().filter(|&first| first != NONE)
    }

    /// The slots before and after `slot` in its ring.
    #[inline]
    pub(crate) fn neighbours(&self, slot: u32) -> (u32, u32) {
        let entry = &self.entries[slot as usize];
        (entry.previous, entry.next)
    }

    /// The slots of an entity's records.
    #[inline]
    pub(crate) fn ring(&self, local_id: u16) -> impl Iterator<Item = u32> {
        let first = self.first(local_id);
        let next =
            move |&slot: &u32| Some(self.neighbours(slot).1).filter(|&next| Some(next) != first);
        std::iter::successors(first, next)
    }

    /// The same, from the last.
    #[inline]
    pub(crate) fn ring_backwards(&self, local_id: u16) -> impl Iterator<Item = u32> {
        let first = self.first(local_id);
        let previous = move |&slot: &u32| (Some(slot) != first).then(|| self.neighbours(slot).0);
        std::iter::successors(first.map(|first| self.neighbours(first).0), previous)
    }

    /// Drops the free slots at the end if most of its room is unused, and says whether it did.
    ///
    /// A handle holds its record's slot, so records cannot move. No record may be out.
    pub(crate) fn trim(&mut self) -> bool {
        /// So many free slots are kept, or a handful of short tweens would allocate again and again.
        const SPARE: usize = 64;
        let is_free = |entry: &Entry<T, A>| entry.record.is_none();
        if self.entries.len() <= 4 * self.len + SPARE || !self.entries.last().is_some_and(is_free) {
            return false;
        }
        let extent = self.entries.iter().rposition(|entry| !is_free(entry)).map_or(0, |it| it + 1);
        self.entries.truncate(extent);
        self.entries.shrink_to_fit();
        self.versions.truncate(extent.div_ceil(SLOTS_PER_VERSION));
        self.versions.shrink_to_fit();
        if extent == 0 {
            self.heads = Vec::new();
        }
        // The lowest slots are used first from now on, so that the highest drain.
        self.first_free = NONE;
        for slot in (0..self.extent()).rev() {
            if self.get(slot).is_none() {
                self.entry_mut(slot).next = std::mem::replace(&mut self.first_free, slot);
            }
        }
        true
    }

    /// Becomes like `source`. Either this is new, or one of the two was once copied from the other.
    pub(crate) fn copy_from(&mut self, source: &Self)
    where
        T: Clone,
    {
        self.entries.truncate(source.entries.len());
        let (shared, new) = source.entries.split_at(self.entries.len());
        let runs = self.entries.chunks_mut(SLOTS_PER_VERSION).zip(shared.chunks(SLOTS_PER_VERSION));
        for ((ours, theirs), versions) in runs.zip(self.versions.iter().zip(&source.versions)) {
            if versions.0 != versions.1 {
                ours.clone_from_slice(theirs);
            }
        }
        self.entries.extend_from_slice(new);
        self.heads.clone_from(&source.heads);
        self.first_free = source.first_free;
        self.len = source.len;
        self.versions.clone_from(&source.versions);
        self.last_version = self.last_version.max(source.last_version);
    }

    fn all_mut(&mut self) -> &mut [Entry<T, A>] {
        self.last_version += 1;
        self.versions.fill(self.last_version);
        &mut self.entries
    }

    #[inline]
    fn entry_mut(&mut self, slot: u32) -> &mut Entry<T, A> {
        self.last_version += 1;
        self.versions[slot as usize / SLOTS_PER_VERSION] = self.last_version;
        &mut self.entries[slot as usize]
    }

    #[inline(always)]
    fn allocate(&mut self, local_id: u16) -> u32 {
        if self.heads.len() <= usize::from(local_id) || self.first_free == NONE {
            self.grow(local_id);
        }
        self.len += 1;
        let next_free = self.neighbours(self.first_free).1;
        std::mem::replace(&mut self.first_free, next_free)
    }

    /// Makes sure that there is a free slot, and a ring for `local_id`.
    #[inline(never)]
    fn grow(&mut self, local_id: u16) {
        self.heads.resize(self.heads.len().max(usize::from(local_id) + 1), NONE);
        if self.first_free == NONE {
            self.first_free = self.extent();
            self.entries.push(Entry { record: None, previous: NONE, next: NONE, _alignment: [] });
            self.versions.resize(self.entries.len().div_ceil(SLOTS_PER_VERSION), 0);
        }
    }

    #[inline(always)]
    fn link(&mut self, slot: u32, local_id: u16, end: End) {
        let first = self.first(local_id);
        match first {
            Some(first) => self.link_after(slot, self.neighbours(first).0),
            None => {
                let entry = self.entry_mut(slot);
                entry.previous = slot;
                entry.next = slot;
            }
        }
        if end == End::Front || first.is_none() {
            self.heads[usize::from(local_id)] = slot;
        }
    }

    fn link_after(&mut self, slot: u32, previous: u32) {
        let next = std::mem::replace(&mut self.entry_mut(previous).next, slot);
        self.entry_mut(next).previous = slot;
        let entry = self.entry_mut(slot);
        entry.previous = previous;
        entry.next = next;
    }

    #[inline]
    fn unlink(&mut self, slot: u32, local_id: u16) {
        let (previous, next) = self.neighbours(slot);
        let first = &mut self.heads[usize::from(local_id)];
        if next == slot {
            *first = NONE;
            return;
        }
        if *first == slot {
            *first = next;
        }
        self.entry_mut(previous).next = next;
        self.entry_mut(next).previous = previous;
    }
}

impl<T, A> Index<u32> for Slab<T, A> {
    type Output = T;

    #[inline]
    fn index(&self, slot: u32) -> &T {
        self.get(slot).expect("the slot holds a record")
    }
}

impl<T, A> IndexMut<u32> for Slab<T, A> {
    #[inline]
    fn index_mut(&mut self, slot: u32) -> &mut T {
        self.get_mut(slot).expect("the slot holds a record")
    }
}
