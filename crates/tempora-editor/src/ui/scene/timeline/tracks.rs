//! A timeline's steps in rows, one for each target, where they are selected, dragged and stretched.

use std::collections::BTreeSet;

use egui::{
    Align2, Color32, CursorIcon, Painter, Pos2, Rangef, Rect, Response, ScrollArea, Stroke, Ui,
    pos2, vec2,
};
use tempora::assets::document::Step;
use tempora::{Name, Time, ms};

use super::OpenGroup;
use super::bars::{Bar, LABEL, diamond, paint_label, paint_step};
use crate::model::{Definition, Edit, OpenFile, Span, StepEdit, steps};
use crate::ui::context::PanelContext;
use crate::ui::scene::{Focus, SceneEditor};
use crate::ui::widgets::{self, Font, Ruler, theme};

const NAMES_WIDTH: f32 = 92.0;
const LINE_HEIGHT: f32 = 21.0;
const LONGEST_LABEL: f32 = 130.0;
/// How near a drag must come to something to snap to it, and the least width of the grid, in points.
const SNAP_REACH: f32 = 7.0;
/// No more steps are shown, and no more keyframes of one.
const MOST_STEPS: usize = 2000;
const MOST_KEYS: usize = 200;
/// How many times the ruler can be doubled in width.
const MOST_ZOOM: f32 = 6.0;

/// What the rows of one frame share.
struct Tracks<'a> {
    group: &'a OpenGroup<'a>,
    spans: Vec<Span>,
    ruler: Ruler,
    /// What times are rounded to.
    grid: Time,
    snaps: bool,
    playhead: Option<Time>,
    /// The part of the screen's width that the ruler is seen in.
    window: Rangef,
}

/// What a drag began with.
#[derive(Clone)]
struct Held {
    steps: BTreeSet<usize>,
    span: Span,
    /// The times that it snaps to.
    stops: Vec<Time>,
}

impl Tracks<'_> {
    /// The playhead, and the ends of all but the `moving` steps.
    fn stops(&self, moving: &BTreeSet<usize>) -> Vec<Time> {
        let still = self.spans.iter().enumerate().filter(|(index, _)| !moving.contains(index));
        let mut stops: Vec<_> = self.playhead.into_iter().collect();
        for (index, span) in still {
            stops.extend([span.start, span.end].into_iter().chain(self.key_times(index)));
        }
        stops
    }

    /// How far to move some `edges` that are dragged `by` a time: to a stop, or the first to the grid.
    fn snapped(&self, edges: &[Time], by: Time, stops: &[Time]) -> Time {
        let distance = |to: &Time| (*to - by).ticks().abs();
        let reach = self.ruler.time(self.ruler.span.min + SNAP_REACH).ticks();
        let to_stops = edges.iter().flat_map(|&edge| stops.iter().map(move |&stop| stop - edge));
        let nearest =
            to_stops.min_by_key(distance).filter(|it| self.snaps && distance(it) <= reach);
        let grid = self.grid * ((edges[0] + by).as_ms() / self.grid.as_ms()).round() as i64;
        nearest.unwrap_or(grid - edges[0])
    }

    /// When each keyframe of a step is reached, if it has them and they keep to the timeline's time.
    fn key_times(&self, step: usize) -> Vec<Time> {
        let Step::Tween(tween) = &self.group.steps[step] else { return Vec::new() };
        let keys = tween.keyframes.iter().take(MOST_KEYS).filter(|_| tween.speed == 1.0.into());
        let times = keys.scan(self.spans[step].start, |time, key| {
            *time += key.duration;
            Some(*time)
        });
        times.collect()
    }

    /// One target's steps. Each field has lines of its own, and so do those that would overlap.
    fn bars(&self, painter: &Painter, mut indices: Vec<usize>) -> Vec<Bar> {
        let field = |index: usize| match &self.group.steps[index] {
            Step::Tween(tween) => Some(&tween.field),
            _ => None,
        };
        indices.sort_by_key(|&index| (field(index), self.spans[index].start));
        let mut lines: Vec<(Option<&Name>, f32)> = Vec::new();
        let place = |index: usize| {
            let (Span { start, end, .. }, label) =
                (self.spans[index], steps::describe(&self.group.steps[index]));
            let time =
                Rangef::new(self.ruler.x(start), self.ruler.x(end).max(self.ruler.x(start) + 3.0));
            // A short bar has its label after it, if there is room.
            let width = LABEL.width(painter, &label).min(LONGEST_LABEL) + 16.0;
            let is_outside = time.span() < width && time.max + width < self.ruler.span.max;
            let whole = Rangef::new(time.min, time.max + if is_outside { width } else { 0.0 });
            let has_room =
                |&(of, end): &(Option<&Name>, f32)| of == field(index) && end <= whole.min + 0.5;
            let line = lines.iter().position(has_room).unwrap_or(lines.len());
            lines.resize(lines.len().max(line + 1), (field(index), 0.0));
            lines[line].1 = whole.max;
            Bar { index, label, time, whole, line }
        };
        indices.into_iter().map(place).collect()
    }
}

impl SceneEditor {
    pub(super) fn tracks(
        &mut self,
        ui: &mut Ui,
        cx: &mut PanelContext<'_>,
        file: &OpenFile,
        group: &OpenGroup<'_>,
    ) {
        let (name, area) = (group.timeline.name, ui.available_rect_before_wrap());
        let window = Rangef::new(
            area.left() + NAMES_WIDTH,
            (area.right() - 14.0).max(area.left() + NAMES_WIDTH + 1.0),
        );
        let spans = group.level.spans(&group.steps[..group.steps.len().min(MOST_STEPS)]);
        let end = spans.iter().map(|span| span.end).max().unwrap_or(group.level.origin);
        let ruler = self.ruler(ui, area, window, end);
        let snaps = !self.timeline.ignores_grid;
        let grid = if snaps { ruler.round_step(SNAP_REACH) } else { ms(1) };
        let mut tracks = Tracks { group, spans, ruler, grid, snaps, playhead: None, window };
        if let Some(time) =
            ruler.scrub(ui, Rect::from_x_y_ranges(window, area.y_range()), "Timeline scrubber")
        {
            let time = tracks.snapped(&[Time::ZERO], time, &tracks.stops(&BTreeSet::new()));
            self.scrub(cx, name, time);
        }
        let playhead = self.playhead(name);
        tracks.playhead = playhead.filter(|_| self.timeline.cursor.is_some());

        let (_, head) = ui.allocate_space(vec2(area.width(), Ruler::HEIGHT));
        let painter = ui.painter_at(Rect::from_x_y_ranges(window.expand(6.0), area.y_range()));
        ruler.paint(&painter, head.top());
        let clock =
            playhead.map_or("Not playing".into(), |time| format!("{:.2} s", time.as_secs()));
        let color = if playhead.is_some() { theme::LIVE } else { theme::FAINT };
        Font::CAPTION.colored(color).write(ui.painter(), head, Align2::LEFT_CENTER, &clock);

        let mut rows: Vec<(Option<&Name>, Vec<usize>)> = Vec::new();
        for (index, step) in group.steps.iter().enumerate().take(MOST_STEPS) {
            match rows.iter_mut().find(|(target, _)| *target == group.target(step)) {
                Some((_, steps)) => steps.push(index),
                None => rows.push((group.target(step), vec![index])),
            }
        }
        rows.sort_by_key(|(target, _)| target.is_some());
        if rows.is_empty() {
            let text = "Select an entity and add a step, or turn Key on and move it.";
            Font::CAPTION.colored(theme::FAINT).center(
                ui.painter(),
                area.with_min_y(head.bottom()),
                text,
            );
        }
        ScrollArea::vertical().id_salt((self.subject, &group.path)).auto_shrink(false).show(
            ui,
            |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                for (target, indices) in rows {
                    let bars = tracks.bars(ui.painter(), indices);
                    let lines = bars.iter().map(|bar| bar.line + 1).max().unwrap_or(1);
                    let (_, row) = ui.allocate_space(vec2(
                        ui.available_width(),
                        lines as f32 * LINE_HEIGHT + 2.0,
                    ));
                    ui.painter().rect_filled(row, 3.0, theme::WELL);
                    let words = Rect::from_min_size(
                        row.min + vec2(6.0, 1.0),
                        vec2(NAMES_WIDTH - 16.0, LINE_HEIGHT),
                    );
                    let is_chosen = target.is_some()
                        && self.chosen().and_then(|it| file.document().entities[it].name.as_ref())
                            == target;
                    let font =
                        Font::CAPTION.colored(if is_chosen { theme::LIVE } else { theme::TEXT });
                    font.write(ui.painter(), words, Align2::LEFT_CENTER, target.unwrap_or(name));
                    let clip = ui.clip_rect();
                    ui.set_clip_rect(clip.with_min_x(tracks.window.min - 7.0));
                    for bar in bars {
                        let top = row.top() + 2.0 + bar.line as f32 * LINE_HEIGHT;
                        self.step(
                            ui,
                            cx,
                            file,
                            &tracks,
                            &bar,
                            Rangef::new(top, top + LINE_HEIGHT - 2.0),
                        );
                    }
                    ui.set_clip_rect(clip);
                }
            },
        );
        if let Some(time) = playhead {
            ruler.paint_playhead(&painter, time, area.y_range());
        }
    }

    /// The scale of time, with room after the `end`. The wheel zooms and scrolls it.
    fn ruler(&mut self, ui: &Ui, area: Rect, window: Rangef, end: Time) -> Ruler {
        let view = &mut self.timeline;
        if ui.ctx().dragged_id().is_none() || view.length == Time::ZERO {
            view.length = ms(1000) * (end.as_secs() * 1.1 + 0.5).ceil().max(3.0) as i64;
        }
        let width = |zoom: f32| window.span() * tempora::math::exp2(zoom);
        if let Some(pointer) =
            ui.ctx().pointer_latest_pos().filter(|_| ui.rect_contains_pointer(area))
        {
            let (factor, sideways) =
                ui.input(|input| (input.zoom_delta(), input.smooth_scroll_delta().x));
            let (within, before) = (pointer.x - window.min, width(view.zoom));
            view.zoom = (view.zoom + (factor - 1.0) * 1.5).clamp(0.0, MOST_ZOOM);
            view.scroll = (view.scroll + within) * width(view.zoom) / before - within - sideways;
        }
        view.scroll = view.scroll.min(width(view.zoom) - window.span()).max(0.0);
        let start = window.min - view.scroll;
        Ruler { span: Rangef::new(start, start + width(view.zoom)), length: view.length }
    }

    fn step(
        &mut self,
        ui: &Ui,
        cx: &mut PanelContext<'_>,
        file: &OpenFile,
        tracks: &Tracks<'_>,
        bar: &Bar,
        height: Rangef,
    ) {
        let (index, group) = (bar.index, tracks.group);
        let (step, span) = (&group.steps[index], tracks.spans[index]);
        let name = format!("Step {}", index + 1);
        let left = if span.start == span.end { bar.whole.min - 5.0 } else { bar.whole.min };
        let body = widgets::grip(
            ui,
            Rect::from_x_y_ranges(left..=bar.whole.max, height),
            &name,
            CursorIcon::Default,
        );
        let is_selected = matches!(&self.focus, Focus::Steps(steps) if steps.contains(&index));
        paint_step(ui.painter(), step, span, bar, height, is_selected);
        let keys = tracks.key_times(index);
        let diamonds: Vec<_> =
            keys.iter().map(|&time| pos2(tracks.ruler.x(time), height.center())).collect();
        paint_label(ui.painter(), bar, height, &diamonds);
        diamonds.iter().for_each(|&center| {
            diamond(ui.painter(), center, Color32::WHITE, Stroke::new(1.0, theme::WELL));
        });
        self.select_step(&body, file, group, index);
        let (start, end) = (span.start.as_secs(), span.end.as_secs());
        let when = if start == end {
            format!("At {start:.2} s")
        } else {
            format!("From {start:.2} to {end:.2} s")
        };
        let body = body.on_hover_text(format!("{}\n{when}", bar.label));
        if group.timeline.elsewhere.is_some() {
            return;
        }
        let mut command = None;
        body.context_menu(|ui| command = self.commands(ui, group));
        command.into_iter().for_each(|command| self.obey(ui, cx, group, command));

        let hold = |steps: BTreeSet<usize>| Held { stops: tracks.stops(&steps), steps, span };
        let mut edit = |edit| cx.edit(Edit::Drag(Box::new(group.change(edit))));
        let by = |from: Pos2, to: Pos2| tracks.ruler.time(to.x) - tracks.ruler.time(from.x);
        if let Some(drag) = widgets::drag(&body, || hold(self.selected_steps(group))) {
            let Held { steps, span, stops } = drag.held;
            edit(StepEdit::Move {
                steps,
                by: tracks.snapped(&[span.start, span.end], by(drag.from, drag.to), &stops),
            });
        }
        // The ends of keyframes are gripped just beyond the first and the last.
        let reach = if keys.is_empty() { -3.0 } else { 5.0 };
        let stretches = span.start < span.end && steps::can_stretch(step);
        for (side, x, outwards) in [("Start", bar.time.min, -1.0), ("End", bar.time.max, 1.0)]
            .into_iter()
            .filter(|_| stretches)
        {
            let inner = x + reach * outwards;
            let area = Rect::from_two_pos(
                pos2(inner, height.min),
                pos2(inner + 7.0 * outwards, height.max),
            );
            let grip = widgets::grip(
                ui,
                area,
                &format!("{side} of step {}", index + 1),
                CursorIcon::ResizeColumn,
            );
            self.select_step(&grip, file, group, index);
            if let Some(drag) = widgets::drag(&grip, || hold([index].into())) {
                let Held { span: Span { mut start, mut end, .. }, stops, .. } = drag.held;
                let (latest, earliest) = (end - tracks.grid, start + tracks.grid);
                let moved =
                    |edge: Time| edge + tracks.snapped(&[edge], by(drag.from, drag.to), &stops);
                match outwards < 0.0 {
                    true => start = moved(start).min(latest),
                    false => end = moved(end).max(earliest),
                }
                edit(StepEdit::Stretch { step: index, start, end });
            }
        }
        for (key, (&time, &center)) in keys.iter().zip(&diamonds).enumerate() {
            let area = Rect::from_center_size(center, vec2(10.0, height.span()));
            let grip = widgets::grip(
                ui,
                area,
                &format!("Key {} of step {}", key + 1, index + 1),
                CursorIcon::Grab,
            );
            self.select_step(&grip, file, group, index);
            if grip.clicked() {
                self.is_paused = true;
                self.timeline.cursor = Some((group.timeline.name.clone(), time));
                self.return_to_cursor();
            }
            if let Some(drag) = widgets::drag(&grip, || (time, hold([index].into()).stops)) {
                let (time, stops) = drag.held;
                edit(StepEdit::MoveKey {
                    step: index,
                    key,
                    to: time + tracks.snapped(&[time], by(drag.from, drag.to), &stops),
                });
            }
        }
    }

    /// Follows a press on a part of a step. Its entity is selected too, and a double click opens it.
    fn select_step(
        &mut self,
        response: &Response,
        file: &OpenFile,
        group: &OpenGroup<'_>,
        index: usize,
    ) {
        let (step, mut selected) = (&group.steps[index], self.selected_steps(group));
        let takes =
            (response.drag_started() || response.secondary_clicked()) && !selected.contains(&index);
        if response.clicked() || takes {
            if response.ctx.input(|input| input.modifiers.shift || input.modifiers.command) {
                _ = selected.remove(&index) || selected.insert(index);
            } else {
                selected = [index].into();
            }
            if let Some(entity) =
                group.target(step).and_then(|name| file.document().entity_index(name))
            {
                self.select(vec![entity]);
            }
            self.focus = Focus::Steps(selected);
        }
        match step {
            _ if !response.double_clicked() => {}
            Step::Timeline(named) => self.reveal(&Definition::Timeline(named.name.clone()), file),
            Step::Sequence(_) | Step::Together(_) => self.open_step(index),
            _ => {}
        }
    }

    /// Shows the steps inside a group.
    pub(in crate::ui::scene) fn open_step(&mut self, index: usize) {
        self.timeline.path.push(index);
        self.focus = Focus::Subject;
    }
}
