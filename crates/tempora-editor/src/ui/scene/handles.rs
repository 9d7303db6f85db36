//! Moves, turns and scales the selection, or sets keyframes by doing so.

use egui::{
    Color32, CursorIcon, Key, Modifiers, Pos2, Rect, Response, Shape, Stroke, StrokeKind, Ui, vec2,
};
use glam::{Affine2, Mat2, Vec2};
use tempora::{Name, Time, Transform};

use super::SceneEditor;
use super::preview::MOST_OUTLINES;
use crate::model::{self, Edit, OpenFile, Placement, roots};
use crate::ui::context::PanelContext;
use crate::ui::widgets::{self, ViewMapping, theme};

/// How far the handles stand off from the sprites, and the least that they reach, in points.
const MARGIN: f32 = 7.0;
const LEAST_REACH: f32 = 20.0;

/// What a drag does.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Handle {
    Move,
    Turn,
    Scale,
    /// Scales a lone entity along one of its own axes.
    Stretch(usize),
}

/// The selection, as it was when a drag took hold of it.
pub(super) struct EntityDrag {
    handle: Handle,
    /// Where in the world it was taken, and where the pointer last was.
    start: Vec2,
    last: Vec2,
    /// What it turns and scales about.
    pivot: Vec2,
    /// The way of a lone entity's x.
    across: Vec2,
    /// How far it has been turned in radians, which may be several times round.
    turned: f32,
    /// Each entity, with its parent's space and its own transform.
    members: Vec<(usize, Affine2, Transform)>,
    /// The timeline and the moment that take the change, if it sets keyframes.
    key: Option<(Name, Time)>,
}

impl EntityDrag {
    /// The edit that takes the selection from where it was to follow the pointer.
    fn edit(&mut self, pointer: Vec2, modifiers: Modifiers) -> Edit {
        let (from, to) = (self.start - self.pivot, pointer - self.pivot);
        self.turned += Some((self.last - self.pivot).angle_to(to))
            .filter(|it| it.is_finite())
            .unwrap_or_default();
        self.last = pointer;
        let rounded = |value: f32, step: f32| (value / step).round() * step;
        let factor = |way: Vec2| {
            let factor =
                rounded(to.dot(way) / from.dot(way), if modifiers.shift { 0.25 } else { 0.01 });
            if factor.is_finite() { factor.max(0.01) } else { 1.0 }
        };
        let (mut turn, mut scale) = (0.0, Vec2::ONE);
        match self.handle {
            Handle::Move => {}
            Handle::Turn => {
                turn = rounded(self.turned.to_degrees(), if modifiers.shift { 15.0 } else { 1.0 });
            }
            Handle::Scale => scale = Vec2::splat(factor(from)),
            Handle::Stretch(axis) => scale[axis] = factor([self.across, self.across.perp()][axis]),
        }
        let linear = Affine2::from_mat2(Mat2::from_scale_angle(scale, turn.to_radians()));
        let about_pivot =
            Affine2::from_translation(self.pivot) * linear * Affine2::from_translation(-self.pivot);
        self.changing(|parent| match self.handle {
            Handle::Move => {
                Placement::moving(parent.inverse().transform_vector2(pointer - self.start).round())
            }
            _ => Placement {
                points: if self.members.len() > 1 {
                    parent.inverse() * about_pivot * parent
                } else {
                    Affine2::IDENTITY
                },
                // Under a mirrored parent, clockwise is the other way.
                turn: turn * parent.matrix2.determinant().signum(),
                scale,
            },
        })
    }

    /// The edit that makes a `change`, in the space of its parent, to each entity.
    fn changing(&self, change: impl Fn(Affine2) -> Placement) -> Edit {
        let changes =
            self.members.iter().map(|&(entity, parent, from)| (entity, from, change(parent)));
        // A parent that is scaled to nothing leaves no way to follow the pointer.
        let edits = changes.filter(|(.., change)| change.points.is_finite()).map(
            |(entity, from, change)| match self.key.clone() {
                Some((timeline, time)) => {
                    Edit::Key(model::Key { timeline, entity, time, from, to: change.of(from) })
                }
                None => Edit::PlaceEntity { entity, change },
            },
        );
        Edit::Several(edits.collect())
    }
}

impl SceneEditor {
    /// Takes hold of the selection at a point in the world.
    pub(super) fn take_hold(&mut self, file: &OpenFile, handle: Handle, start: Vec2) -> EntityDrag {
        let key = self.begin_key(file);
        let member = |entity| {
            Some((entity, self.scene.parent_space(entity)?, self.scene.transform(entity)?))
        };
        let members: Vec<_> =
            roots(file.document(), &self.selected).into_iter().filter_map(member).collect();
        let places = members.iter().map(|(_, parent, own)| parent.transform_point2(own.position));
        let pivot = places.sum::<Vec2>() / members.len().max(1) as f32;
        EntityDrag {
            handle,
            start,
            last: start,
            pivot,
            across: self.across(),
            turned: 0.0,
            members,
            key,
        }
    }

    /// Has the drag in hand follow the pointer, for as long as `response` is dragged.
    pub(super) fn follow_pointer(
        &mut self,
        response: &Response,
        cx: &mut PanelContext<'_>,
        mapping: ViewMapping,
    ) {
        let (pointer, modifiers) =
            response.ctx.input(|input| (input.pointer.latest_pos(), input.modifiers));
        if let (Some(drag), Some(pointer)) =
            (&mut self.drag, pointer.map(|it| mapping.to_world(it)))
            && (response.dragged() || response.drag_stopped())
            && pointer != drag.last
        {
            cx.edit(Edit::Drag(Box::new(drag.edit(pointer, modifiers))));
        }
    }

    pub(super) fn nudge(&mut self, ui: &Ui, cx: &mut PanelContext<'_>, file: &OpenFile) {
        let ways = [
            (Key::ArrowLeft, Vec2::NEG_X),
            (Key::ArrowRight, Vec2::X),
            (Key::ArrowUp, Vec2::NEG_Y),
            (Key::ArrowDown, Vec2::Y),
        ];
        for (modifiers, distance) in [(Modifiers::SHIFT, 10.0), (Modifiers::NONE, 1.0)] {
            for (key, way) in ways {
                if !self.selected.is_empty() && cx.pressed(ui, modifiers, key) {
                    cx.edit(
                        self.take_hold(file, Handle::Move, Vec2::ZERO)
                            .changing(|_| Placement::moving(way * distance)),
                    );
                }
            }
        }
    }

    /// The way of a lone entity's x in the world, or else of the world's own.
    fn across(&self) -> Vec2 {
        let own = if let [only] = self.selected[..] { self.scene.space(only) } else { None };
        own.map_or(Vec2::X, |space| space.matrix2.x_axis.normalize_or(Vec2::X))
    }

    /// The box round the selection, with a handle at each corner and one to turn it by.
    pub(super) fn handles(
        &mut self,
        ui: &Ui,
        cx: &mut PanelContext<'_>,
        file: &OpenFile,
        mapping: ViewMapping,
    ) {
        let across = self.across();
        let rotation = egui::emath::Rot2::from_angle(across.to_angle());
        let upright =
            |point: Vec2| (rotation.inverse() * mapping.to_screen(point).to_vec2()).to_pos2();
        let outlines = self
            .selected
            .iter()
            .flat_map(|&it| self.scene.outlines(it).take(MOST_OUTLINES))
            .flatten();
        let points = outlines.chain(self.selected.iter().filter_map(|&it| self.scene.position(it)));
        let bounds = Rect::from_points(&points.map(upright).collect::<Vec<_>>());
        if !bounds.is_finite() {
            return;
        }
        let bounds = bounds
            .expand(MARGIN)
            .union(Rect::from_center_size(bounds.center(), egui::Vec2::splat(2.0 * LEAST_REACH)));
        let turned = |point: Pos2| (rotation * point.to_vec2()).to_pos2();
        let color = if self.is_keying() { theme::ERROR } else { Color32::WHITE };
        let corners =
            [bounds.left_top(), bounds.right_top(), bounds.right_bottom(), bounds.left_bottom()]
                .map(turned);
        let knob = turned(bounds.center_top() - vec2(0.0, 18.0));
        let line = Stroke::new(1.0, color.gamma_multiply(0.6));
        ui.painter().add(Shape::closed_line(corners.into(), line));
        ui.painter().line_segment([turned(bounds.center_top()), knob], line);

        let mut squares: Vec<_> = (1..)
            .zip(corners)
            .map(|(nth, at)| (Handle::Scale, format!("Scale handle {nth}"), at))
            .collect();
        if self.selected.len() == 1 {
            squares.push((
                Handle::Stretch(0),
                "Width handle".into(),
                turned(bounds.right_center()),
            ));
            // A sprite that stands on its pivot has no height below that to pull on.
            let pivot = self
                .chosen()
                .and_then(|it| self.scene.position(it))
                .map_or(bounds.center(), upright);
            let far = if pivot.y > bounds.center().y + 1.0 {
                bounds.center_top()
            } else {
                bounds.center_bottom()
            };
            squares.push((Handle::Stretch(1), "Height handle".into(), turned(far)));
        }
        let squares = squares.into_iter().map(|(handle, name, at)| {
            let square = Rect::from_center_size(at, egui::Vec2::splat(7.0));
            ui.painter().rect(
                square,
                1.0,
                color,
                Stroke::new(1.0, theme::WELL),
                StrokeKind::Outside,
            );
            (handle, widgets::grip(ui, square.expand(2.0), &name, CursorIcon::Crosshair))
        });
        for (handle, response) in
            squares.chain([(Handle::Turn, widgets::knob(ui, knob, "Turn handle", color))])
        {
            if let Some(start) =
                ui.input(|input| input.pointer.press_origin()).filter(|_| response.drag_started())
            {
                self.drag = Some(self.take_hold(file, handle, mapping.to_world(start)));
            }
            self.follow_pointer(&response, cx, mapping);
        }
    }
}
