//! Finding descendants, when only children know their parents.

use hecs::{Entity, World};

use super::Parent;

/// The end of a chain of [`ChildLink`]s. No world has this many entities.
const END: u32 = u32::MAX;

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
) -> Vec<TreeMember> {
    let mut roots: Vec<_> = roots.into_iter().filter(|&root| world.contains(root)).collect();
    if roots.is_empty() {
        return Vec::new();
    }
    roots.sort_unstable();
    roots.dedup();
    let children = ChildIndex::new(world);
    let mut members: Vec<_> =
        roots.iter().map(|&entity| TreeMember { entity, parent: None }).collect();
    // Breadth first, with `members` as its own queue.
    let mut next = 0;
    while let Some(&TreeMember { entity, .. }) = members.get(next) {
        let first_child = members.len();
        // With the roots' own links left out, no cycle can be reached and nothing is reached twice.
        let found = children.of(entity).filter(|child| roots.binary_search(child).is_err());
        members.extend(found.map(|entity| TreeMember { entity, parent: Some(next) }));
        members[first_child..].sort_unstable_by_key(|child| child.entity);
        next += 1;
    }
    members
}

/// Every [`Parent`] of a world, in a hash table by the parent's id.
///
/// It is made afresh for each call. Hosts insert and edit the component by hand, and hecs reports
/// neither, so an index that was kept could be stale.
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
