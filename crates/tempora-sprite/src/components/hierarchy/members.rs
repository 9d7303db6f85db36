//! Finding descendants, when only children know their parents.
//!
//! Hosts insert and edit [`Parent`] by hand, and hecs reports neither, so an index that was kept could
//! be stale. Most trees are shallow, and a quick scan of the links finds each of their levels. Deeper
//! ones, and many at once, get an index that is made for the call, so that the cost stays linear.

use hecs::{Entity, World};

use super::Parent;
use crate::row_entities::RowEntities;

/// How many levels are found by scanning. An index costs about as much as these scans together.
const SCANNED_LEVELS: usize = 16;
/// The end of a chain of [`ChildLink`]s. No world has this many entities.
const END: u32 = u32::MAX;

/// What finding children has cost so far, in a world that has not changed since.
#[derive(Default)]
pub(crate) struct ChildSearch {
    scans: usize,
    index: Option<ChildIndex>,
}

/// An entity of a tree.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TreeMember {
    pub(crate) entity: Entity,
    /// The index of its parent among the members, which is lower than its own. `None` for a root.
    pub(crate) parent: Option<usize>,
}

/// The living `roots` and their descendants, once each, in an order that does not depend on rows.
pub(crate) fn tree_members(
    world: &World,
    roots: impl IntoIterator<Item = Entity>,
    search: &mut ChildSearch,
) -> Vec<TreeMember> {
    let mut roots: Vec<_> = roots.into_iter().filter(|&root| world.contains(root)).collect();
    if roots.is_empty() {
        return Vec::new();
    }
    roots.sort_unstable();
    roots.dedup();
    let mut members: Vec<_> =
        roots.iter().map(|&entity| TreeMember { entity, parent: None }).collect();
    let mut level = 0..members.len();
    let mut children = Vec::new();
    while !level.is_empty() {
        let parents = level.clone().map(|index| (members[index].entity, index));
        let mut add = |entity, parent| {
            // With the roots' own links left out, no cycle can be reached and nothing is reached twice.
            if roots.binary_search(&entity).is_err() {
                children.push(TreeMember { entity, parent: Some(parent) });
            }
        };
        if search.scans < SCANNED_LEVELS {
            search.scans += 1;
            scan_for_children(world, parents.collect(), add);
        } else {
            let index = search.index.get_or_insert_with(|| ChildIndex::new(world));
            parents.for_each(|(parent, at)| index.of(parent).for_each(|child| add(child, at)));
        }
        children.sort_unstable_by_key(|child| (child.parent, child.entity));
        level = members.len()..members.len() + children.len();
        members.append(&mut children);
    }
    members
}

/// Reads every [`Parent`], and reports each child of `parents` with that one's number.
fn scan_for_children(
    world: &World,
    mut parents: Vec<(Entity, usize)>,
    mut report: impl FnMut(Entity, usize),
) {
    parents.sort_unstable();
    // A bit for each parent's id, in so many that few other ids share one. It spares the search.
    let mut filter = vec![0_u64; (4 * parents.len()).next_power_of_two()];
    let last_word = filter.len() - 1;
    let place =
        |entity: Entity| ((entity.id() / u64::BITS) as usize & last_word, entity.id() % u64::BITS);
    for (word, bit) in parents.iter().map(|&(parent, _)| place(parent)) {
        filter[word] |= 1 << bit;
    }
    for (archetype, entities) in RowEntities::by_archetype(world) {
        let Some(links) = archetype.get::<&Parent>() else { continue };
        for (row, &Parent(parent)) in links.iter().enumerate() {
            let (word, bit) = place(parent);
            if filter[word] >> bit & 1 != 0
                && let Ok(found) = parents.binary_search_by_key(&parent, |&(entity, _)| entity)
            {
                report(entities.entity(row), parents[found].1);
            }
        }
    }
}

/// Every [`Parent`] of a world, in a hash table by the parent's id.
struct ChildIndex {
    /// The first link of each chain. Their number is a power of two.
    chains: Vec<u32>,
    links: Vec<ChildLink>,
}

struct ChildLink {
    parent: Entity,
    child: Entity,
    next: u32,
}

impl ChildIndex {
    fn new(world: &World) -> Self {
        let mut query = world.query::<(Entity, &Parent)>();
        let rows = query.iter();
        let mut chains = vec![END; rows.len().next_power_of_two()];
        let mut links = Vec::with_capacity(rows.len());
        let mask = chains.len() - 1;
        for (child, &Parent(parent)) in rows {
            let first = &mut chains[parent.id() as usize & mask];
            let next = std::mem::replace(first, links.len() as u32);
            links.push(ChildLink { parent, child, next });
        }
        Self { chains, links }
    }

    fn of(&self, parent: Entity) -> impl Iterator<Item = Entity> {
        let link = |index: u32| self.links.get(index as usize);
        let first = self.chains[parent.id() as usize & (self.chains.len() - 1)];
        let chain = std::iter::successors(link(first), move |before| link(before.next));
        chain.filter(move |link| link.parent == parent).map(|link| link.child)
    }
}
