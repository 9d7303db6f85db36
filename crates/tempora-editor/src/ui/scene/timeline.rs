//! A timeline's steps in rows, one for each target, under a scrubber.

use egui::{Align2, Color32, Rangef, Rect, ScrollArea, Sense, Shape, Stroke, Ui, pos2, vec2};
use tempora::{Name, Time};

use super::SceneEditor;
use crate::model::{StepKind, TimelineStep};
use crate::ui::context::{PanelContext, Request};
use crate::ui::widgets::{Font, Ruler, theme};

const NAMES_WIDTH: f32 = 92.0;
const LINE_HEIGHT: f32 = 19.0;
const LABEL: Font = Font::NOTE.colored(theme::TEXT);
const LONGEST_LABEL: f32 = 130.0;
/// No more steps are shown.
const MOST_STEPS: usize = 2000;

impl SceneEditor {
    pub(super) fn timeline_panel(&mut self, ui: &mut Ui, cx: &mut PanelContext<'_>, name: &str) {
        let Some(timeline) = self.scene.timeline(name) else { return };
        let area = ui.available_rect_before_wrap();
        let span = Rangef::new(area.left() + NAMES_WIDTH, area.right() - 14.0);
        let ruler = Ruler { span, length: timeline.length };
        let scrubbed =
            ruler.scrub(ui, Rect::from_x_y_ranges(span, area.y_range()), "Timeline scrubber");
        if let Some(time) = scrubbed {
            self.is_paused = true;
            // The very end of one play is the start of the next.
            let time = time.min(timeline.length - Time::TICK).max(Time::ZERO);
            if let Err(error) = self.scene.scrub(name, self.selected, time) {
                cx.ask(Request::Complain(format!(
                    "Select an entity that can play {name}: {error}"
                )));
            }
        }

        let playhead = scrubbed.or(timeline.playhead);
        let (_, head) = ui.allocate_space(vec2(area.width(), Ruler::HEIGHT));
        ruler.paint(ui.painter(), head.top());
        let clock =
            playhead.map_or("Not playing".into(), |time| format!("{:.2} s", time.as_secs()));
        let color = if playhead.is_some() { theme::LIVE } else { theme::FAINT };
        Font::CAPTION.colored(color).write(ui.painter(), head, Align2::LEFT_CENTER, &clock);

        let mut rows: Vec<(Option<&Name>, Vec<&TimelineStep>)> = Vec::new();
        for step in timeline.steps.iter().take(MOST_STEPS) {
            match rows.iter_mut().find(|(target, _)| *target == step.target.as_ref()) {
                Some((_, steps)) => steps.push(step),
                None => rows.push((step.target.as_ref(), vec![step])),
            }
        }
        rows.sort_by_key(|(target, _)| target.is_some());
        ScrollArea::vertical().id_salt(name).auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for (target, steps) in rows {
                row(ui, ruler, target.map_or(name, Name::as_str), steps);
            }
        });
        if let Some(time) = playhead {
            ruler.paint_playhead(ui.painter(), time, area.y_range());
        }
    }
}

/// One target's steps. Those that would overlap go on lines, one under another.
fn row(ui: &mut Ui, ruler: Ruler, target: &str, mut steps: Vec<&TimelineStep>) {
    steps.sort_by_key(|step| step.start);
    let mut line_ends: Vec<f32> = Vec::new();
    let placed = steps.into_iter().map(|step| {
        let bar =
            Rangef::new(ruler.x(step.start), ruler.x(step.end).max(ruler.x(step.start) + 3.0));
        // A short bar has its label after it, if there is room.
        let width = LABEL.width(ui.painter(), &step.label).min(LONGEST_LABEL) + 12.0;
        let is_outside = bar.span() < width && bar.max + width < ruler.span.max;
        let span = Rangef::new(bar.min, bar.max + if is_outside { width } else { 0.0 });
        let line =
            line_ends.iter().position(|&end| end <= span.min + 0.5).unwrap_or(line_ends.len());
        line_ends.resize(line_ends.len().max(line + 1), 0.0);
        line_ends[line] = span.max;
        (step, bar, span, line)
    });
    let placed: Vec<_> = placed.collect();

    let (_, area) =
        ui.allocate_space(vec2(ui.available_width(), line_ends.len() as f32 * LINE_HEIGHT + 2.0));
    ui.painter().rect_filled(area, 3.0, theme::WELL);
    let name =
        Rect::from_min_size(area.min + vec2(6.0, 1.0), vec2(NAMES_WIDTH - 14.0, LINE_HEIGHT));
    Font::CAPTION.write(ui.painter(), name, Align2::LEFT_CENTER, target);
    for (nth, (step, bar, span, line)) in placed.into_iter().enumerate() {
        let top = area.top() + 2.0 + line as f32 * LINE_HEIGHT;
        let place = Rect::from_x_y_ranges(span, top..=top + LINE_HEIGHT - 2.0);
        paint_step(ui, place.with_max_x(bar.max), step);
        let text = if span == bar { place } else { place.with_min_x(bar.max) };
        if text.width() > 18.0 {
            let text = text.with_min_x(text.left() + 5.0);
            LABEL.write(ui.painter(), text, Align2::LEFT_CENTER, &step.label);
        }
        let (start, end) = (step.start.as_secs(), step.end.as_secs());
        let when = if start == end {
            format!("At {start:.2} s")
        } else {
            format!("From {start:.2} to {end:.2} s")
        };
        let id = ui.make_persistent_id((area.top().to_bits(), nth));
        ui.interact(place, id, Sense::hover()).on_hover_text(format!("{}\n{when}", step.label));
    }
}

fn paint_step(ui: &Ui, place: Rect, step: &TimelineStep) {
    let (painter, start) = (ui.painter(), place.left_center());
    let color = match step.kind {
        StepKind::Tween => theme::SELECTED,
        StepKind::Group => Color32::from_rgb(0x7a, 0x52, 0xb8),
        StepKind::Cue => theme::MARKER,
        StepKind::Mark if step.start == step.end => theme::FAINT,
        StepKind::Mark => theme::RAISED,
    };
    if step.start == step.end {
        let corners = [(-4.5, 0.0), (0.0, -4.5), (4.5, 0.0), (0.0, 4.5)]
            .map(|(x, y)| pos2(start.x + x, start.y + y));
        painter.add(Shape::convex_polygon(corners.into(), color, Stroke::NONE));
    } else {
        painter.rect_filled(place.with_max_x(place.right() - 1.0), 3.0, color);
    }
}
