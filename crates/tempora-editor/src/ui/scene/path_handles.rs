//! The path of a tween in the scene, with a handle on each of its points.

use egui::{Color32, Shape, Stroke, Ui};
use glam::{Affine2, Vec2};
use tempora::assets::document::{Step, TweenDoc};

use super::{Focus, SceneEditor};
use crate::model::curves::Curve;
use crate::model::{Edit, OpenFile, StepEdit};
use crate::ui::context::PanelContext;
use crate::ui::widgets::{self, Font, ViewMapping, theme};

const SAMPLES: u16 = 128;
/// A longer path is drawn, but has no handles.
const MOST_POINTS: usize = 200;

impl SceneEditor {
    /// The path of the selected step, or else those of the selected entity's own tweens.
    pub(super) fn path_handles(
        &self,
        ui: &mut Ui,
        cx: &mut PanelContext<'_>,
        file: &OpenFile,
        mapping: ViewMapping,
    ) {
        let space = self.chosen().and_then(|it| self.scene.parent_space(it)).unwrap_or_default();
        match (&self.focus, &self.selected[..]) {
            (Focus::Steps(steps), _) if steps.len() == 1 => {
                let group =
                    self.open_group(file).filter(|group| group.timeline.elsewhere.is_none());
                let Some((group, &step)) = group.zip(steps.first()) else { return };
                let Some(Step::Tween(tween)) = group.steps.get(step) else { return };
                if let Some(tween) = path(ui, tween, space, mapping) {
                    cx.edit(group.change(StepEdit::Set { step, to: Step::Tween(Box::new(tween)) }));
                }
            }
            (Focus::Entities, &[entity]) => {
                let doc = &file.document().entities[entity];
                for (index, tween) in doc.tweens.iter().enumerate() {
                    let ui = &mut ui.new_child(egui::UiBuilder::new().id_salt(index));
                    if let Some(tween) = path(ui, tween, space, mapping) {
                        let mut to = Box::new(doc.clone());
                        to.tweens[index] = tween;
                        cx.edit(Edit::SetEntity { entity, to });
                    }
                }
            }
            _ => {}
        }
    }
}

/// `space` takes the path to the world. Gives the tween if its path has been changed.
fn path(ui: &Ui, tween: &TweenDoc, space: Affine2, mapping: ViewMapping) -> Option<TweenDoc> {
    let is_in_the_scene = tween.field == "position" && !tween.additive;
    let curve = Curve::of(tween.path.as_ref().filter(|_| is_in_the_scene)?)?;
    let on_screen = |point: Vec2| mapping.to_screen(space.transform_point2(point));
    let path = curve.path()?;
    let samples: Vec<_> =
        (0..=SAMPLES).map(|nth| path.point(f32::from(nth) / f32::from(SAMPLES))).collect();
    let line: Vec<_> =
        samples.iter().map(|&it| on_screen(it)).filter(|it| it.is_finite()).collect();
    ui.painter().add(Shape::line(line.clone(), Stroke::new(4.0, Color32::from_black_alpha(90))));
    ui.painter().add(Shape::line(line, Stroke::new(2.0, theme::MARKER)));
    if curve.points.len() > MOST_POINTS {
        return None;
    }

    let mut edited = curve.clone();
    let stops: Vec<_> = (0..curve.points.len())
        .filter(|&it| curve.owner(it).is_none())
        .map(|it| curve.points[it])
        .collect();
    for (nth, pair) in stops
        .windows(2)
        .enumerate()
        .filter(|(_, it)| on_screen(it[0]).distance(on_screen(it[1])) > 48.0)
    {
        let off_middle = |it: &&Vec2| it.distance_squared(pair[0].midpoint(pair[1]));
        let &middle = samples.iter().min_by(|a, b| off_middle(a).total_cmp(&off_middle(b)))?;
        let plus = widgets::knob(
            ui,
            on_screen(middle),
            &format!("Add a point after point {}", nth + 1),
            theme::WELL,
        );
        Font::NOTE.colored(theme::TEXT).center(ui.painter(), plus.rect, "+");
        if plus.on_hover_text("Add a point").clicked() {
            edited.insert(middle.round());
        }
    }
    for (index, &point) in curve.points.iter().enumerate() {
        let owner = curve.owner(index).map(|owner| on_screen(curve.points[owner]));
        owner.map(|owner| {
            ui.painter().line_segment([owner, on_screen(point)], Stroke::new(1.0, Color32::WHITE))
        });
        let color = if owner.is_some() { Color32::WHITE } else { theme::MARKER };
        let knob =
            widgets::knob(ui, on_screen(point), &format!("Path handle {}", index + 1), color);
        let dragged_to = widgets::drag(&knob, || ())
            .map(|it| space.inverse().transform_point2(mapping.to_world(it.to)));
        if let Some(to) = dragged_to.filter(|it| it.is_finite()) {
            edited.move_point(index, to.round() + 0.0);
        } else if knob.secondary_clicked() {
            edited.remove(index);
        }
    }
    (edited != curve).then(|| {
        let mut tween = tween.clone();
        tween.path = Some(edited.into_doc());
        tween
    })
}
