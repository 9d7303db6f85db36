//! How much of the world a tree of sprites covers.

use glam::Affine2;
use hecs::{Entity, World};

use super::context::Space;
use super::style::Style;
use crate::components::hierarchy::{
    ChildSearch, LinkSource, Links, TreeMember, WorldPlace, locate, tree_members,
};
use crate::{Instance, Label, NineSlice, Outline, Rect, ScreenSpace, Sheets, Sprite};

/// The bounds in the world of the sprites on `root` and its descendants as they are drawn now, or
/// `None` if none is drawn. A [`VisualOffset`](crate::VisualOffset) does not count.
pub fn tree_bounds(world: &World, sheets: &Sheets, root: Entity) -> Option<Rect> {
    tree_bounds_with(world, sheets, root, &mut ChildSearch::default())
}

/// [`tree_bounds`], for one of many trees that share a `search`.
pub(crate) fn tree_bounds_with(
    world: &World,
    sheets: &Sheets,
    root: Entity,
    search: &mut ChildSearch,
) -> Option<Rect> {
    let links = Links::new(world);
    let sprites = world.view::<(&Sprite, Option<&Outline>, Option<&NineSlice>, Option<&Label>)>();
    let root_place = locate(root, &links, None).ok()?;
    let members = tree_members(world, [root], search);
    // Parents come before their children, so each place follows from one that is known.
    let mut places: Vec<Option<WorldPlace>> = Vec::with_capacity(members.len());
    for &TreeMember { entity, parent } in &members {
        let below = |parent: usize| places[parent]?.of_child(links.link(entity)?.local, 0, None);
        places.push(parent.map_or(Some(root_place), below));
    }
    let is_shown = |entity| links.ancestors.as_ref().is_none_or(|it| it.inherited(entity).visible);
    let placed = members.iter().zip(places).filter(|(member, _)| is_shown(member.entity));
    let space = Space::of(world.get::<&ScreenSpace>(root).ok().as_deref());
    let upright = Affine2::from_scale(sheets.upright(space));
    let mut bounds: Option<Rect> = None;
    for ((sprite, outline, nine_slice, label), matrix) in
        placed.filter_map(|(member, place)| Some((sprites.get(member.entity)?, place?.matrix)))
    {
        let style = Style { outline, nine_slice, label, ..Style::default() };
        style.for_each_quad(sprite, sheets, None, &(matrix * upright), |quad| {
            let quad = quad.map(|it| it.untinted).filter(Instance::is_finite);
            bounds = bounds.into_iter().chain(quad.map(|it| it.bounds())).reduce(Rect::union);
        });
    }
    bounds
}
