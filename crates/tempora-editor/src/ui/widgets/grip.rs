//! Things that are taken hold of and dragged.

use egui::{Color32, CursorIcon, Pos2, Rect, Response, Role, Sense, Stroke, Ui, Vec2, WidgetInfo};

use super::theme;

/// A drag that has just moved.
#[derive(Clone)]
pub(crate) struct Drag<T> {
    /// Where the pointer was pressed.
    pub(crate) from: Pos2,
    pub(crate) to: Pos2,
    /// What was noted as it began.
    pub(crate) held: T,
}

/// An area that can be clicked and dragged. `name` tells it from the others in `ui`.
pub(crate) fn grip(ui: &Ui, area: Rect, name: &str, cursor: CursorIcon) -> Response {
    // A file can hold NaN, which is nowhere.
    let area = if area.is_finite() { area } else { Rect::ZERO };
    let response = ui.interact(area, ui.make_persistent_id(name), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    response.on_hover_and_drag_cursor(cursor)
}

/// A [`grip`] that is drawn as a dot.
pub(crate) fn knob(ui: &Ui, center: Pos2, name: &str, color: Color32) -> Response {
    let response =
        grip(ui, Rect::from_center_size(center, Vec2::splat(12.0)), name, CursorIcon::Grab);
    let radius = if response.hovered() || response.dragged() { 5.5 } else { 4.5 };
    if center.is_finite() {
        ui.painter().circle(center, radius, color, Stroke::new(1.0, theme::WELL));
    }
    response
}

/// The drag of a widget, in the frames in which it moves. `hold` is called as it begins.
pub(crate) fn drag<T: Clone + Send + Sync + 'static>(
    response: &Response,
    hold: impl FnOnce() -> T,
) -> Option<Drag<T>> {
    let (ctx, id) = (&response.ctx, response.id);
    let (pressed_at, to) =
        ctx.input(|input| (input.pointer.press_origin(), input.pointer.latest_pos()));
    let last = match response.drag_started() {
        true => pressed_at.map(|from| Drag { from, to: from, held: hold() }),
        false if response.dragged() || response.drag_stopped() => {
            ctx.data(|data| data.get_temp(id))
        }
        false => None,
    }?;
    let (has_moved, drag) = (Some(last.to) != to, Drag { to: to?, ..last });
    ctx.data_mut(|data| match response.dragged() {
        true => _ = data.insert_temp(id, drag.clone()),
        false => data.remove::<Drag<T>>(id),
    });
    has_moved.then_some(drag)
}
