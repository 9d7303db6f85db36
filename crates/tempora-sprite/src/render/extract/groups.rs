//! How things other than plain sprites join the order.
//!
//! An emitter or a tiled layer is a *quad group*: one item to sort, with any number of instances.
//! Its [`QuadSource`] is asked twice. [`collect`](QuadSource::collect) culls, and says where each
//! group goes and how long it is. Once everything has its place, [`fill`](QuadSource::fill) writes
//! the instances straight into the list, a slice at a time and on any thread.
//!
//! A layer that is a tree of sprites needs no filling: [`QuadGroups::push_tree`] takes those
//! sprites out of the scene, shifts them, and draws them together in their own order.
//!
//! [`Extractor::run`](super::Extractor::run) lists the sources.

use glam::Vec2;
use hecs::Entity;
use tempora_core::internal::sort_roughly;

use super::context::ExtractContext;
use super::key::SortKey;
use super::{TextureSummary, release_excess};
use crate::{DrawOrder, Instance};

/// The most instances that all groups together may add to a list. A source can ask for any number.
const MAX_GROUP_QUADS: usize = 1 << 25;
/// Fewer groups than this are sorted by comparing them.
const FEW_GROUPS: usize = 16;

/// Something that draws groups of instances.
///
/// It may hold shared borrows of the world's components throughout, except of
/// [`Sprite`](crate::Sprite), which it may read only within its methods.
pub(crate) trait QuadSource: Sync {
    /// Pushes each group and tree that the view may see. Groups that tie in every way are drawn in
    /// that order, and it has no other effect.
    fn collect(&self, context: &ExtractContext<'_>, groups: &mut QuadGroups);

    /// Asks memory for what filling the group will read.
    fn prefetch(&self, _group: QuadGroupId) {}

    /// Writes every element of `out`: the group's instances from number `first` on. Returns
    /// what they show.
    fn fill(
        &self,
        context: &ExtractContext<'_>,
        group: QuadGroupId,
        first: usize,
        out: &mut [Instance],
    ) -> TextureSummary;
}

/// Tells a source's groups apart. It means nothing to extraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct QuadGroupId(pub(crate) u64);

/// The coarsest level of the order. Sprites are in [`Tier::Scene`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tier {
    Behind,
    Scene,
    InFront,
}

/// Where a group goes: by tier, then depth, then `y` if that depth of the scene is sorted by it.
/// It is above the sprites that it ties with, and `sequence` settles ties between groups. Copies
/// of one component tie in that too, and go by `entity_id`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OrderPlace {
    pub(crate) tier: Tier,
    pub(crate) depth: f32,
    pub(crate) y: f32,
    pub(crate) sequence: u64,
    pub(crate) entity_id: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum GroupContent {
    /// `len` instances, which the source with this index fills.
    Filled { source: usize, len: usize },
    /// The sprites of this layer.
    Tree { layer: usize },
}

/// Instances that are drawn together, and so are one item to sort.
#[derive(Clone, Copy, Debug)]
pub(super) struct QuadGroup {
    pub(super) place: OrderPlace,
    source: usize,
    pub(super) key: SortKey,
    pub(super) id: QuadGroupId,
    pub(super) content: GroupContent,
}

/// A word that never disagrees with a group's place in the order, and the group's index.
type RankedGroup = (u64, usize);

/// The groups and trees of one extraction.
#[derive(Clone, Debug, Default)]
pub(crate) struct QuadGroups {
    /// In the order pushed.
    list: Vec<QuadGroup>,
    /// The same groups, back to front.
    sorted: Vec<QuadGroup>,
    /// Of each group in `list`.
    order: Vec<RankedGroup>,
    /// Room to sort `order` in.
    spare: Vec<RankedGroup>,
    /// The root and the layer of each tree, by root once sorted. Layer 0 is the scene.
    roots: Vec<(Entity, u32)>,
    /// A bit for each root's id modulo 64, which spares most sprites the search.
    root_bits: u64,
    /// How far each tree is moved, or `None` if it is culled. By layer, from layer 1.
    shifts: Vec<Option<Vec2>>,
    /// The index of the source that is pushing now.
    source: usize,
    /// How many instances the groups have asked for so far.
    quads: usize,
    pub(super) culled: usize,
    pub(super) skipped: usize,
}

impl QuadGroups {
    /// Adds a group of `len` instances.
    pub(crate) fn push(&mut self, id: QuadGroupId, place: OrderPlace, len: usize) {
        if place.depth.is_nan() || len > MAX_GROUP_QUADS - self.quads {
            self.skipped = self.skipped.saturating_add(len);
        } else if len > 0 {
            self.quads += len;
            self.add(id, place, GroupContent::Filled { source: self.source, len });
        }
    }

    /// Draws the sprites on `root` and its descendants as one group, moved by `shift` in the world
    /// and then culled one by one. With no shift they are all culled. A tree must be pushed even
    /// then, or its sprites are drawn as part of the scene. Of nested trees the innermost applies.
    pub(crate) fn push_tree(&mut self, root: Entity, place: OrderPlace, shift: Option<Vec2>) {
        self.shifts.push(shift);
        let layer = self.shifts.len();
        self.roots.push((root, layer as u32));
        self.root_bits |= root_bit(root.id());
        self.add(QuadGroupId(0), place, GroupContent::Tree { layer });
    }

    /// Counts quads that a source has left out for being outside the view.
    pub(crate) fn count_culled(&mut self, quads: usize) {
        self.culled = self.culled.saturating_add(quads);
    }

    /// Counts quads that a source has left out because they cannot be drawn.
    pub(crate) fn count_skipped(&mut self, quads: usize) {
        self.skipped = self.skipped.saturating_add(quads);
    }

    /// Replaces the contents with the groups of `sources`, back to front.
    pub(super) fn collect(
        &mut self,
        context: &ExtractContext<'_>,
        order: &DrawOrder,
        sources: &[&dyn QuadSource],
    ) {
        self.list.clear();
        self.roots.clear();
        self.shifts.clear();
        self.root_bits = 0;
        self.quads = 0;
        self.culled = 0;
        self.skipped = 0;
        for (index, source) in sources.iter().enumerate() {
            self.source = index;
            source.collect(context, self);
        }
        self.roots.sort_unstable();
        for QuadGroup { place, key, .. } in &mut self.list {
            let by_y = place.tier == Tier::Scene && order.is_sorted_by_y(place.depth);
            // The sign of a NaN differs between platforms, so it must not reach the key.
            *key = SortKey::above(
                place.depth.max(f32::NEG_INFINITY),
                by_y.then_some((place.y * context.view.down()).max(f32::MIN)),
            );
        }
        self.order.clear();
        self.order.extend(self.list.iter().zip(0..).map(|(group, index)| match group.place.tier {
            Tier::Behind => (0, index),
            Tier::Scene => (group.key.major, index),
            Tier::InFront => (u64::MAX, index),
        }));
        self.spare.resize(self.order.len(), RankedGroup::default());
        sort_groups(&mut self.order, &mut self.spare, &self.list);
        // A loop that only copies lets these scattered loads overlap.
        self.sorted.clear();
        self.sorted.extend(self.order.iter().map(|&(_, index)| self.list[index]));
        release_excess(&mut self.list);
        release_excess(&mut self.sorted);
        release_excess(&mut self.order);
        release_excess(&mut self.spare);
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &QuadGroup> {
        self.sorted.iter()
    }

    /// The number of trees, and one for the scene.
    pub(super) fn layer_count(&self) -> usize {
        self.shifts.len() + 1
    }

    /// The layer that the entity with this id is the root of, or 0.
    #[inline(always)]
    pub(super) fn layer_of(&self, id: u32) -> u32 {
        if self.root_bits & root_bit(id) == 0 {
            return 0;
        }
        let found = self.roots.binary_search_by_key(&id, |(root, _)| root.id());
        found.map_or(0, |index| self.roots[index].1)
    }

    /// How far a layer's sprites are moved, or `None` if it is culled.
    #[inline(always)]
    pub(super) fn shift_of(&self, layer: u32) -> Option<Vec2> {
        layer.checked_sub(1).map_or(Some(Vec2::ZERO), |tree| self.shifts[tree as usize])
    }

    fn add(&mut self, id: QuadGroupId, place: OrderPlace, content: GroupContent) {
        // The key needs the draw order, and is set once every group is in.
        let key = SortKey::default();
        self.list.push(QuadGroup { place, source: self.source, key, id, content });
    }
}

/// Sorts groups of `list` by their words, and compares only those whose words do not tell.
fn sort_groups(groups: &mut [RankedGroup], spare: &mut [RankedGroup], list: &[QuadGroup]) {
    let len = groups.len();
    let place = |index: usize| {
        let QuadGroup { place, key, source, .. } = list[index];
        (place.tier, key, source, place.sequence, place.entity_id, index)
    };
    let sort_ties = |tied: &mut [RankedGroup], spare: &mut [RankedGroup]| {
        // A stretch of the range tells more of its words apart than the whole did.
        if (FEW_GROUPS..len).contains(&tied.len()) {
            return sort_groups(tied, spare, list);
        }
        tied.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| place(a.1).cmp(&place(b.1))));
    };
    sort_roughly(groups, spare, |&(word, _)| word, sort_ties);
}

#[inline(always)]
fn root_bit(id: u32) -> u64 {
    1 << (id % u64::BITS)
}
