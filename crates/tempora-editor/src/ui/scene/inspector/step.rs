//! The selected step of a timeline, or else the timeline itself.

use egui::Ui;
use tempora::assets::document::{EntityDoc, PlaybackDoc, Step, TimelineDoc};
use tempora::{Name, Plays, ms};

use super::{entity, tween};
use crate::model::steps::{self, TargetOffers};
use crate::model::{Definition, Edit, OpenFile, StepEdit, default_with};
use crate::ui::context::PanelContext;
use crate::ui::scene::timeline::OpenGroup;
use crate::ui::scene::{Focus, SceneEditor};
use crate::ui::widgets::form::{self, COUNT, DELAY, DEPTH, MILLISECONDS};
use crate::ui::widgets::{self, differs, plot};

impl SceneEditor {
    pub(super) fn timeline_form(
        &mut self,
        ui: &mut Ui,
        cx: &mut PanelContext<'_>,
        file: &OpenFile,
        group: &OpenGroup<'_>,
    ) {
        let selected = match &self.focus {
            Focus::Steps(steps) => steps.range(..group.steps.len()).copied().collect(),
            _ => Vec::new(),
        };
        match selected[..] {
            [] => timeline(ui, cx, file, group.timeline.name, group.timeline.doc),
            [only] => self.step_form(ui, cx, file, group, only),
            _ => {
                widgets::heading(ui, &format!("{} steps", selected.len()), "");
                form::note(
                    ui,
                    "Drag them as one, or copy, group or remove them from the Steps menu.",
                );
            }
        }
    }

    fn step_form(
        &mut self,
        ui: &mut Ui,
        cx: &mut PanelContext<'_>,
        file: &OpenFile,
        group: &OpenGroup<'_>,
        index: usize,
    ) {
        let (original, scope) = (&group.steps[index], file.scope());
        let mut step = original.clone();
        widgets::heading(ui, kind(original), &steps::describe(original));
        let position = group.level.spans(&group.steps[..=index])[index].position;
        let mut wanted = position;
        form::row(ui, "At", |ui| {
            form::Editable::edit(&mut wanted, ui, "At", &DELAY);
            // A position that counts from something else is worth seeing as it is written.
            if let Some(at) = steps::position(original)
                .filter(|at| !at.starts_with(|it: char| it.is_ascii_digit()))
            {
                ui.add(egui::Label::new(egui::RichText::new(format!("  {at}")).weak()).truncate());
            }
        });
        if wanted != position {
            cx.edit(group.change(StepEdit::Move { steps: [index].into(), by: wanted - position }));
        }
        if let Some(target) = steps::target_mut(&mut step) {
            target_menu(ui, file, target, group.level.target.as_ref());
        }
        let entity = group.target(original).and_then(|name| scope.entity(name));
        let offers = TargetOffers::of(scope, entity);
        match &mut step {
            Step::Tween(doc) => {
                // Whoever plays it may have any part.
                let anyone = default_with(|it: &mut EntityDoc| {
                    (it.sprite, it.camera) = (Some(Default::default()), Some(Default::default()));
                });
                tween::show(ui, doc, entity.unwrap_or(&anyone), Some(&group.level));
            }
            Step::Wait(wait) => form::value(ui, "Duration", &mut wait.duration, DELAY),
            Step::Call(it) | Step::Label(it) => {
                it.name = form::text(ui, "Name", &it.name).unwrap_or(it.name.clone());
            }
            Step::Timeline(it) => {
                let others =
                    scope.names(|it| &it.timelines).filter(|name| *name != group.timeline.name);
                form::one_of(ui, "Timeline", &mut it.name, others);
            }
            Step::Play(play) => {
                form::one_of(ui, "Clip", &mut play.clip, &offers.clips);
                form::checks(ui, "", [(&mut play.backwards, "Backwards")]);
                form::checks(ui, "", [(&mut play.then_resume, "Then back to its machine")]);
            }
            Step::Burst(burst) => {
                form::one_of(ui, "Emitter", &mut burst.emitter, &offers.emitters);
                form::value(ui, "Count", &mut burst.count, COUNT);
            }
            Step::SetParam(set) => {
                let before = set.param.clone();
                form::one_of(
                    ui,
                    "Parameter",
                    &mut set.param,
                    offers.params.iter().map(|(name, _)| name),
                );
                if let Some((_, usual)) =
                    offers.params.iter().find(|(name, _)| *name == set.param && *name != before)
                {
                    set.value = usual.clone();
                }
                form::value(ui, "Value", &mut set.value, DEPTH);
            }
            Step::Trigger(trigger) => {
                form::one_of(ui, "Trigger", &mut trigger.param, &offers.triggers);
            }
            Step::Enter(enter) => form::one_of(ui, "State", &mut enter.state, &offers.states),
            Step::Sequence(inner) | Step::Together(inner) => {
                finite_plays(ui, &mut inner.plays.0);
                repeats_and_defaults(ui, inner, group.level.ease.as_ref());
                if form::button(ui, "Open the group") {
                    self.open_step(index);
                }
            }
            _ => {}
        }
        if differs(&step, original) {
            cx.edit(group.change(StepEdit::Set { step: index, to: step }));
        }
    }
}

fn kind(step: &Step) -> &'static str {
    match step {
        Step::Tween(_) => "Tween",
        Step::Label(_) => "Label",
        Step::Timeline(_) => "Timeline",
        Step::Sequence(_) | Step::Together(_) => "Group",
        _ => "Step",
    }
}

fn timeline(
    ui: &mut Ui,
    cx: &mut PanelContext<'_>,
    file: &OpenFile,
    name: &Name,
    original: &TimelineDoc,
) {
    widgets::heading(ui, "Timeline", "");
    if let Some(to) = form::text(ui, "Name", name) {
        cx.edit(Edit::RenameTimeline { timeline: name.clone(), to });
    }
    let mut edited = original.clone();
    target_menu(ui, file, &mut edited.target, None);
    form::plays(ui, &mut edited.plays);
    repeats_and_defaults(ui, &mut edited, None);
    if differs(&edited, original) {
        cx.edit(Edit::SetTimeline { timeline: name.clone(), to: edited });
    }
    form::section(ui, "In this scene", |ui| {
        let mut play = file.document().play.clone();
        let known = play.iter().position(|it| it.timeline == *name);
        let mut starts = known.is_some();
        form::checks(ui, "", [(&mut starts, "Starts with the scene")]);
        match known {
            Some(index) if starts => entity::playback(ui, &mut play[index]),
            None if starts => {
                play.push(default_with(|it: &mut PlaybackDoc| it.timeline = name.clone()));
            }
            _ => play.retain(|it| it.timeline != *name),
        }
        if differs(&play, &file.document().play) {
            cx.edit(Edit::SetPlaying(play));
        }
    });
    ui.separator();
    if form::button(ui, "Remove the timeline") {
        cx.edit(Edit::RemoveDefinition(Definition::Timeline(name.clone())));
    }
}

/// `outer` is the target of the group around it.
fn target_menu(ui: &mut Ui, file: &OpenFile, target: &mut Option<Name>, outer: Option<&Name>) {
    let none = outer.map_or("Whoever plays it".into(), |outer| format!("As the group: {outer}"));
    form::one_or_none(
        ui,
        "Target",
        target,
        &none,
        file.document().entities.iter().flat_map(|it| &it.name),
    );
}

/// What is inside a timeline cannot be endless.
pub(super) fn finite_plays(ui: &mut Ui, plays: &mut Plays) {
    let before = plays.count().unwrap_or(1);
    let mut after = before;
    form::value(ui, "Plays", &mut after, COUNT);
    if after != before {
        *plays = Plays::Times(after);
    }
}

fn repeats_and_defaults(ui: &mut Ui, doc: &mut TimelineDoc, outer_ease: Option<&Name>) {
    if doc.plays.0 != Plays::ONCE {
        form::checks(ui, "", [(&mut doc.yoyo, "Yoyo")]);
        form::value(ui, "Rest between", &mut doc.repeat_delay, DELAY);
    }
    form::section(ui, "For tweens that do not say", |ui| {
        form::optional(ui, "Duration", &mut doc.default_duration, ms(500), MILLISECONDS);
        plot::ease(ui, "Ease", &mut doc.default_ease, outer_ease);
    });
}
