//! Values that can be used, but are surely not what was meant.

use std::collections::HashSet;
use std::fmt::Display;

use glam::Vec2;
use tempora_assets::document::{
    ColorDoc, Document, EntityDoc, LabelDoc, SheetDoc, Step, TimelineDoc, TweenDoc, Value, Vary,
};
use tempora_assets::internal::{FieldPath, color_of, warning_in};
use tempora_assets::{DocumentFile, LoadedScene, Warning, limits};
use tempora_core::{Color, Name};

/// A tween may aim past 1 to get there early. Nobody aims this far.
const HIGHEST_CHANNEL: f32 = 2.0;

/// Gives the characters of a label that its font lacks.
pub(super) type MissingCharacters<'a> = &'a dyn Fn(&LabelDoc) -> Vec<char>;

/// A warning for each slip in a scene's documents.
pub(super) fn find(loaded: &LoadedScene, missing: MissingCharacters<'_>) -> Vec<Warning> {
    let entities = loaded.files().iter().flat_map(|file| &file.document().entities);
    let frameless = entities.filter(|it| !shows_frames(it)).filter_map(|it| it.name.as_ref());
    let (frameless, mut warnings) = (&frameless.collect(), Vec::new());
    for file in loaded.files() {
        Search { file, missing, frameless, steps: Vec::new(), warnings: &mut warnings }
            .document(file.document());
    }
    warnings
}

fn shows_frames(entity: &EntityDoc) -> bool {
    entity.animator.is_some() || entity.sprite.as_ref().is_some_and(|sprite| sprite.frame.is_some())
}

#[derive(Clone, Copy)]
enum PathStep {
    Field(&'static str),
    Item(usize),
}

struct Search<'a> {
    file: &'a DocumentFile,
    missing: MissingCharacters<'a>,
    /// The entries that show no frame of a sheet, and so have no slices.
    frameless: &'a HashSet<&'a Name>,
    /// From the top of the document to the value in hand.
    steps: Vec<PathStep>,
    warnings: &'a mut Vec<Warning>,
}

impl Search<'_> {
    fn document(&mut self, doc: &Document) {
        self.field("view", Some(&doc.view), |this, view| {
            this.field("background", Some(&view.background), Self::color);
        });
        self.list("sheets", doc.sheets.iter().map(|(_, sheet)| sheet), Self::sheet);
        self.list("emitters", doc.emitters.iter(), |this, (_, emitter)| {
            this.field("start_color", Some(&emitter.start_color), Self::color);
            this.field("end_color", emitter.end_color.as_ref(), Self::color);
            this.list("color_gradient", &emitter.color_gradient, |this, (_, it)| this.color(it));
        });
        self.list("timelines", doc.timelines.iter().map(|(_, timeline)| timeline), Self::timeline);
        self.list("entities", &doc.entities, Self::entity);
    }

    fn sheet(&mut self, sheet: &SheetDoc) {
        self.field("pivot", sheet.pivot, Self::pivot);
        self.list("frames", &sheet.frames, |this, frame| {
            this.field("pivot", frame.pivot, Self::pivot);
        });
    }

    fn entity(&mut self, entity: &EntityDoc) {
        self.field("socket", entity.socket.as_ref().and(Some(entity)), Self::socket);
        self.field("sprite", entity.sprite.as_ref(), |this, sprite| {
            this.field("text", sprite.text.as_deref(), Self::text);
            this.varied("tint", Some(&sprite.tint), Self::color);
            this.field("pivot", sprite.pivot, Self::pivot);
            this.field("flash", sprite.flash.as_ref(), |this, flash| {
                this.field("color", Some(&flash.color), Self::color);
            });
            this.field("outline", sprite.outline.as_ref(), |this, outline| {
                this.field("color", Some(&outline.color), Self::color);
            });
        });
        self.field("label", entity.label.as_ref(), Self::label);
        self.field("layer", entity.layer.as_ref(), |this, layer| {
            this.field("tint", Some(&layer.tint), Self::color);
        });
        self.list("tweens", &entity.tweens, Self::tween);
    }

    fn socket(&mut self, entity: &EntityDoc) {
        if let Some(parent) = entity.parent.as_ref().filter(|name| self.frameless.contains(name)) {
            self.warn(format_args!("its parent {parent:?} shows no frame, and so has no slices"));
        }
        if entity.position != Vary::One(Vec2::ZERO) || entity.copies.spacing != Vec2::ZERO {
            self.warn(
                "a socket overrides `position` and `spacing`: put them on a child of this entity",
            );
        }
    }

    fn timeline(&mut self, timeline: &TimelineDoc) {
        self.list("steps", &timeline.steps, |this, step| match step {
            Step::Tween(tween) => this.tween(tween),
            Step::Sequence(group) | Step::Together(group) => this.timeline(group),
            _ => {}
        });
    }

    fn tween(&mut self, tween: &TweenDoc) {
        let check = |this: &mut Self, value: &Value| match (tween.field.as_str(), value) {
            ("alpha", &Value::Number(alpha)) => this.alpha(alpha as f32),
            ("tint" | "rgb" | "flash_color" | "outline_color", _) => {
                color_of(value).into_iter().for_each(|it| this.color(&ColorDoc(it)));
            }
            _ => {}
        };
        for (name, value) in [("from", &tween.from), ("to", &tween.to), ("by", &tween.by)] {
            self.varied(name, value.as_ref(), check);
        }
        self.list("keyframes", &tween.keyframes, |this, key| {
            this.varied("to", Some(&key.to), check);
        });
    }

    fn color(&mut self, color: &ColorDoc) {
        let [red, green, blue, alpha] = color.0.to_array();
        if red.max(green).max(blue) > HIGHEST_CHANNEL {
            let alpha = if alpha > 1.0 { alpha / 255.0 } else { alpha };
            let meant = Color::rgba(red / 255.0, green / 255.0, blue / 255.0, alpha);
            self.warn(format_args!(
                "a colour's channels are from 0 to 1, not to 255: write \"{meant}\""
            ));
        } else {
            self.alpha(alpha);
        }
    }

    fn alpha(&mut self, alpha: f32) {
        if alpha.abs() > HIGHEST_CHANNEL {
            self.warn(format_args!("alpha is from 0 (clear) to 1 (solid), not {alpha}"));
        }
    }

    fn pivot(&mut self, pivot: Vec2) {
        // A pivot may lie outside its picture, to swing it round a point nearby.
        let reach = pivot.abs().max_element();
        if reach >= 8.0 || reach > 2.0 && pivot == pivot.round() {
            let Vec2 { x, y } = pivot;
            self.warn(format_args!(
                "a pivot is from 0 to 1 of the picture's size, but ({x}, {y}) looks like pixels: \
                 (0.5, 1) is the middle of the bottom edge"
            ));
        }
    }

    fn text(&mut self, text: &str) {
        let lacking =
            a_few_of(text.chars().filter(|c| !c.is_ascii_graphic() && !c.is_whitespace()));
        if !lacking.is_empty() {
            self.warn(format_args!(
                "the font has only ASCII, so each of {lacking:?} shows as a box"
            ));
        }
    }

    fn label(&mut self, label: &LabelDoc) {
        let lacking = a_few_of((self.missing)(label));
        if !lacking.is_empty() {
            self.warn(format_args!("the font lacks {lacking:?}, so each shows as a box"));
        }
    }

    fn warn(&mut self, message: impl Display) {
        if self.warnings.len() < limits::FAULTS {
            let path =
                self.steps.iter().rev().fold(FieldPath::default(), |path, &step| match step {
                    PathStep::Field(name) => path.in_field(name),
                    PathStep::Item(index) => path.in_item(index),
                });
            self.warnings.push(warning_in(self.file, &path, message));
        }
    }

    fn field<T>(&mut self, name: &'static str, value: Option<T>, check: impl FnOnce(&mut Self, T)) {
        if let Some(value) = value {
            self.steps.push(PathStep::Field(name));
            check(self, value);
            self.steps.pop();
        }
    }

    fn list<T>(
        &mut self,
        name: &'static str,
        items: impl IntoIterator<Item = T>,
        check: impl Fn(&mut Self, T),
    ) {
        self.field(name, Some(items), |this, items| {
            for (index, item) in items.into_iter().enumerate() {
                this.steps.push(PathStep::Item(index));
                check(this, item);
                this.steps.pop();
            }
        });
    }

    fn varied<T>(
        &mut self,
        name: &'static str,
        vary: Option<&Vary<T>>,
        check: impl Fn(&mut Self, &T),
    ) {
        self.field(name, vary, |this, vary| match vary {
            Vary::One(value) => check(this, value),
            Vary::Between(min, max) => {
                this.field("min", Some(min), &check);
                this.field("max", Some(max), &check);
            }
            Vary::Pick(values) => this.list("pick", values, &check),
            _ => {}
        });
    }
}

/// The first few different characters.
fn a_few_of(characters: impl IntoIterator<Item = char>) -> String {
    const MOST_SHOWN: usize = 20;
    let mut seen = HashSet::new();
    characters.into_iter().filter(|&character| seen.insert(character)).take(MOST_SHOWN).collect()
}
