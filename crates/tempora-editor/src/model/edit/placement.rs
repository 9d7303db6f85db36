//! Moves, turns and scales an entity along with its whole motion.
//!
//! While a tween takes a field to a value of its own, a change to the entity's alone is not seen.
//! So the values of its tweens change too, and the entity follows the pointer at any moment.

use std::collections::BTreeSet;

use glam::{Affine2, Mat2, Vec2};
use tempora::assets::document::{Document, EntityDoc, Scale, Step, TweenDoc, Value};
use tempora::{Name, Transform};

use super::scene::{entity, name_of, subtree};
use super::{EditError, Result};
use crate::model::references::{first, values};
use crate::model::tweens::{self, number, point, scale_value};
use crate::model::{NameScope, steps};

/// A change of an entity's transform, in its parent's space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// Takes each position to its new place.
    pub points: Affine2,
    /// Is added to the rotation, in degrees.
    pub turn: f32,
    /// Multiplies the scale.
    pub scale: Vec2,
}

impl Placement {
    /// Only a move.
    pub fn moving(by: Vec2) -> Self {
        Self { points: Affine2::from_translation(by), turn: 0.0, scale: Vec2::ONE }
    }

    /// What it makes of a transform.
    pub fn of(self, transform: Transform) -> Transform {
        let keeps_scale = self.scale.cmpeq(Vec2::ONE);
        Transform::at(self.point(transform.position))
            .with_rotation(transform.rotation + self.turn.to_radians())
            .with_scale(Vec2::select(
                keeps_scale,
                transform.scale,
                tidy(transform.scale * self.scale),
            ))
    }

    fn point(self, point: Vec2) -> Vec2 {
        let moved = self.points.transform_point2(point);
        Vec2::select(moved.cmpeq(point), point, tidy(moved))
    }

    fn changes(self, field: &str) -> bool {
        let is_shift = self.points.matrix2 == Mat2::IDENTITY;
        match field {
            "position" => self.points != Affine2::IDENTITY,
            "x" => !is_shift || self.points.translation.x != 0.0,
            "y" => !is_shift || self.points.translation.y != 0.0,
            "rotation" => self.turn != 0.0,
            "scale" | "scale_x" | "scale_y" => self.scale != Vec2::ONE,
            _ => false,
        }
    }

    /// Whether each axis of a position depends on the other one too.
    fn mixes_axes(self) -> bool {
        let axes = self.points.matrix2;
        axes.x_axis.y.abs().max(axes.y_axis.x.abs()) > 1e-5
    }

    /// What it makes of distances, which no shift or added angle changes.
    fn of_offsets(self) -> Self {
        Self { points: Affine2::from_mat2(self.points.matrix2), turn: 0.0, ..self }
    }

    /// A tween of one axis that is turned becomes one of position. That takes the other axis from
    /// `home`, which is `None` if other tweens move the entity along it.
    fn change_tween(self, tween: &mut TweenDoc, home: Option<Vec2>) -> Result {
        let change = if tweens::is_absolute(tween) { self } else { self.of_offsets() };
        if !change.changes(&tween.field) {
            return Ok(());
        }
        let is_turned = change.mixes_axes() && matches!(tween.field.as_str(), "x" | "y");
        let home = match home {
            None if is_turned => {
                let why = "its tweens of x and y cannot follow a turn. Make them one of position";
                return Err(EditError::Refused(why.into()));
            }
            home => home.filter(|_| tweens::is_absolute(tween)).unwrap_or_default(),
        };
        let TweenDoc { from, to, by, shake, punch, keyframes, .. } = tween;
        let keys = keyframes.iter_mut().map(|key| &mut key.to);
        for value in [from, to, by, shake, punch].into_iter().flatten().chain(keys).flat_map(values)
        {
            let Some(old) = point(value) else { continue };
            *value = match tween.field.as_str() {
                "position" => Value::from(change.point(old)),
                "x" if is_turned => Value::from(change.point(home.with_x(old.x))),
                "y" if is_turned => Value::from(change.point(home.with_y(old.y))),
                "x" => number(change.point(old.with_y(0.0)).x),
                "y" => number(change.point(old.with_x(0.0)).y),
                "rotation" => number(old.x + change.turn),
                "scale_x" => number(old.x * change.scale.x),
                "scale_y" => number(old.y * change.scale.y),
                _ => scale_value(tidy(old * change.scale)),
            };
        }
        for point in tween.path.iter_mut().filter_map(tweens::path_points).flatten() {
            *point = change.point(*point);
        }
        if is_turned {
            tween.field = "position".into();
        }
        Ok(())
    }

    pub(super) fn apply(self, document: &mut Document, index: usize, scope: &NameScope) -> Result {
        let home = home_of(document, index);
        let entity = entity(document, index)?;
        if self.changes("position") {
            refuse_if_in_socket(entity)?;
        }
        let original = entity.clone();
        let copies = &mut entity.copies;
        if self.mixes_axes() && copies.columns.is_some() && copies.spacing != Vec2::ZERO {
            return Err(EditError::Refused("its grid of copies cannot follow a turn".into()));
        }
        copies.spacing = self.of_offsets().point(copies.spacing);
        values(&mut entity.position).into_iter().for_each(|it| *it = self.point(*it));
        if self.changes("rotation") {
            values(&mut entity.rotation)
                .into_iter()
                .for_each(|it| *it = tidy(Vec2::splat(*it + self.turn)).x);
        }
        for scale in values(&mut entity.scale).into_iter().filter(|_| self.changes("scale")) {
            let axes = tidy(scale.axes() * self.scale);
            *scale = if axes.x == axes.y { Scale::Uniform(axes.x) } else { Scale::Axes(axes) };
        }
        entity.tweens.iter_mut().try_for_each(|tween| self.change_tween(tween, home))?;
        if let Some(timeline) = self.held_by(document, &original, scope) {
            return Err(EditError::Refused(format!(
                "the timeline {timeline:?} places it, and is shared or in another file. Change it there"
            )));
        }
        let mut outcome = Ok(());
        steps::retain(document, &mut |step, target| {
            if let Step::Tween(tween) = step
                && outcome.is_ok()
                && target.is_some_and(|target| Some(target) == original.name.as_ref())
            {
                outcome = self.change_tween(tween, home);
            }
            true
        });
        outcome
    }

    /// A timeline that would hide this change to an entity, and that cannot follow it because its
    /// steps are for whoever plays them, or are in another file.
    fn held_by(self, document: &Document, entity: &EntityDoc, scope: &NameScope) -> Option<Name> {
        let all = scope.names(|it| &it.timelines);
        let all: Vec<_> =
            all.filter_map(|name| Some((name, scope.find(|it| &it.timelines, name)?.1))).collect();
        let mut lent: BTreeSet<_> = entity.play.iter().map(|it| &it.timeline).collect();
        loop {
            let (known, mut holder) = (lent.len(), None);
            for &(name, timeline) in &all {
                let (is_lent, is_foreign) =
                    (lent.contains(name), document.timelines.get(name).is_none());
                steps::each(timeline, None, &mut |step, target| {
                    let is_named = target.is_some() && target == entity.name.as_ref();
                    let is_borrowed = target.is_none() && is_lent;
                    match step {
                        Step::Timeline(inner) if is_named || is_borrowed => {
                            _ = lent.insert(&inner.name);
                        }
                        Step::Tween(tween)
                            if (is_borrowed || is_named && is_foreign)
                                && self.changes(&tween.field)
                                && tweens::is_absolute(tween) =>
                        {
                            holder = Some(name.clone());
                        }
                        _ => {}
                    }
                });
            }
            if holder.is_some() || lent.len() == known {
                return holder;
            }
        }
    }
}

pub(super) fn refuse_if_in_socket(entity: &EntityDoc) -> Result {
    let refusal = |socket| EditError::Refused(format!("the socket {socket:?} places it"));
    entity.socket.as_ref().map(refusal).map_or(Ok(()), Err)
}

/// An entity's own position, if its tweens leave one axis of that alone.
fn home_of(document: &Document, index: usize) -> Option<Vec2> {
    let entity = document.entities.get(index)?;
    let mut fields = BTreeSet::from_iter(entity.tweens.iter().map(|tween| tween.field.as_str()));
    for (_, timeline) in document.timelines.iter() {
        steps::each(timeline, None, &mut |step, target| {
            if let Step::Tween(tween) = step
                && target.is_some_and(|target| Some(target) == entity.name.as_ref())
            {
                fields.insert(&tween.field);
            }
        });
    }
    let moves_both = fields.contains("position") || fields.contains("x") && fields.contains("y");
    first(&entity.position).copied().filter(|_| !moves_both)
}

/// Gives an entity another parent. `change` takes the old parent's space to the new one's.
pub(super) fn set_parent(
    document: &mut Document,
    index: usize,
    parent: Option<usize>,
    change: Affine2,
    scope: &NameScope,
) -> Result {
    entity(document, index)?;
    if parent.is_some_and(|parent| subtree(document, index).contains(&parent)) {
        return Err(EditError::Refused("an entity cannot be inside itself".into()));
    }
    let parent = parent.map(|parent| name_of(document, parent, scope)).transpose()?;
    let child = entity(document, index)?;
    if child.parent == parent {
        return Ok(());
    }
    child.socket = None;
    child.inherit.retain(|_| parent.is_some());
    child.parent = parent;
    // A parent that is scaled to nothing has no place to keep.
    if !change.is_finite() || change.matrix2.determinant() == 0.0 {
        return Ok(());
    }
    let rotation = first(&child.rotation).copied().unwrap_or_default().to_radians();
    let (scale, angle, _) = (change * Affine2::from_angle(rotation)).to_scale_angle_translation();
    let turn = Vec2::from_angle(rotation).angle_to(Vec2::from_angle(angle)).to_degrees();
    let placement = Placement {
        points: change,
        turn: tidy(Vec2::splat(turn)).x,
        scale: (scale * 1e5).round() / 1e5,
    };
    placement.apply(document, index, scope)
}

/// Drops the noise that arithmetic leaves, and the sign of a zero.
fn tidy(value: Vec2) -> Vec2 {
    ((value.as_dvec2() * 1000.0).round() / 1000.0 + 0.0).as_vec2()
}
