//! The rows of a tween, which are the same in a timeline and on an entity.

use std::sync::Arc;

use egui::Ui;
use tempora::assets::document::{
    EntityDoc, KeyframeDoc, OriginDoc, SpringDoc, StaggerDoc, TurnDoc, TweenDoc, Value, Vary,
};
use tempora::{ColorSpace, Plays, Time, ms};

use super::sections;
use crate::model::curves::{Curve, Joins};
use crate::model::tweens::{self, FIELDS, Measure, Motion, TweenField};
use crate::model::{Level, default_with};
use crate::ui::widgets::form::{
    self, COUNT, DEGREES, DELAY, Editable, MILLISECONDS, PIXELS, PLAIN, RATE, SPEED, Unit,
};
use crate::ui::widgets::{self, plot};

const MOTIONS: [(Motion, &str); 9] = [
    (Motion::To, "To a value"),
    (Motion::From, "From a value"),
    (Motion::FromTo, "From one to another"),
    (Motion::By, "By an amount"),
    (Motion::Spring, "Spring"),
    (Motion::Keyframes, "Keyframes"),
    (Motion::Path, "Along a path"),
    (Motion::Shake, "Shake"),
    (Motion::Punch, "Punch"),
];
/// A longer list of keyframes or points is left to the file.
const MOST_ITEMS: usize = 100;

/// `entity` is what it acts on, and `level` is the timeline or group that it is in, if any.
pub(super) fn show(
    ui: &mut Ui,
    tween: &mut TweenDoc,
    entity: &EntityDoc,
    level: Option<&Level<'_>>,
) {
    form::menu(ui, "Field", &tween.field.clone(), |ui| {
        for field in FIELDS.iter().filter(|field| field.suits(entity)) {
            if ui.selectable_label(tween.field == field.name, field.name).clicked()
                && tween.field != field.name
            {
                tweens::set_field(tween, field, entity);
            }
        }
    });
    let field = TweenField::named(&tween.field);
    if let Some(field) = field {
        let (mut motion, motions) =
            (Motion::of(tween), MOTIONS.into_iter().filter(|(it, _)| it.suits(field)));
        form::choice(ui, "Motion", &mut motion, &motions.collect::<Vec<_>>());
        if motion != Motion::of(tween) {
            tweens::set_motion(tween, field, motion, entity);
        }
    }
    let measure = field.map(|field| field.measure);
    let unit = match measure {
        Some(Measure::Point) => PIXELS.with_axes(),
        Some(Measure::Pixels | Measure::Frame) => PIXELS,
        Some(Measure::Degrees) => DEGREES,
        _ if matches!(tween.field.as_str(), "scale" | "visual_scale") => PLAIN.with_axes(),
        _ => PLAIN,
    };
    for (name, value) in [
        ("From", &mut tween.from),
        ("To", &mut tween.to),
        ("By", &mut tween.by),
        ("Shake by", &mut tween.shake),
        ("Punch by", &mut tween.punch),
    ] {
        value.iter_mut().for_each(|value| form::varying(ui, name, value, unit.clone()));
    }
    if let Some(doc) = &mut tween.spring {
        spring(ui, doc);
    }
    if tweens::has_duration(tween) {
        timing(ui, tween, level);
    }
    form::varying(ui, "Delay", &mut tween.delay, DELAY);
    if tween.from.is_some() && !tween.additive {
        form::checks(ui, "", [(&mut tween.hold_start, "Hold the start until then")]);
    }
    repeats(ui, tween, level);
    path(ui, tween);
    keyframes(ui, &mut tween.keyframes, &unit);
    form::folded_section(ui, "Stagger and mixing", |ui| rare(ui, tween, measure, level));
}

fn timing(ui: &mut Ui, tween: &mut TweenDoc, level: Option<&Level<'_>>) {
    let before = tween
        .duration
        .clone()
        .unwrap_or(level.and_then(|it| it.duration).unwrap_or_default().into());
    let mut after = before.clone();
    form::varying(ui, "Duration", &mut after, MILLISECONDS);
    if after != before {
        tween.duration = Some(after);
    }
    if matches!(Motion::of(tween), Motion::Shake | Motion::Punch) {
        form::optional(ui, "Frequency", &mut tween.frequency, 10.0, RATE.at_least(0.1));
    }
    // An ease that varies is shown by its first choice.
    let before = tween.ease.as_ref().and_then(crate::model::first).cloned();
    let mut after = before.clone();
    plot::ease(ui, "Ease", &mut after, level.and_then(|it| it.ease.as_ref()));
    if after != before {
        tween.ease = after.map(Vary::One);
    }
}

fn repeats(ui: &mut Ui, tween: &mut TweenDoc, level: Option<&Level<'_>>) {
    match level {
        Some(_) => super::step::finite_plays(ui, &mut tween.plays.0),
        None => form::plays(ui, &mut tween.plays),
    }
    if tween.plays.0 != Plays::ONCE {
        form::checks(
            ui,
            "",
            [(&mut tween.yoyo, "Yoyo"), (&mut tween.yoyo_same_curve, "Same curve back")],
        );
        form::varying(ui, "Rest between", &mut tween.repeat_delay, DELAY);
        if tween.by.is_some() {
            form::value(ui, "Accumulates", &mut tween.accumulate, PLAIN);
        }
    }
}

fn spring(ui: &mut Ui, doc: &mut SpringDoc) {
    let (was_physical, spring) = (doc.duration.is_none(), tweens::spring(doc));
    let mut is_physical = was_physical;
    form::choice(
        ui,
        "Given by",
        &mut is_physical,
        &[(false, "Duration and bounce"), (true, "Stiffness and damping")],
    );
    if is_physical != was_physical {
        *doc = default_with(|it: &mut SpringDoc| match spring.filter(|_| is_physical) {
            Some(spring) => {
                (it.stiffness, it.damping) =
                    (Some(spring.stiffness().ceil()), Some(spring.damping().ceil()));
            }
            None => (it.duration, it.bounce) = (Some(ms(500)), Some(0.4)),
        });
    }
    if let Some(duration) = &mut doc.duration {
        form::value(ui, "Duration", duration, MILLISECONDS);
        let mut bounce = doc.bounce.unwrap_or_default();
        form::value(ui, "Bounce", &mut bounce, PLAIN.at_least(-0.95).at_most(0.95));
        doc.bounce = Some(bounce).filter(|&bounce| doc.bounce.is_some() || bounce != 0.0);
    }
    for (name, value) in [("Stiffness", &mut doc.stiffness), ("Damping", &mut doc.damping)] {
        value
            .iter_mut()
            .for_each(|value| form::value(ui, name, value, Unit::new("", 0.5).at_least(0.1)));
    }
    let Some(spring) = tweens::spring(doc) else { return };
    // Playing it is dear enough to keep the last one.
    let (id, key) = (ui.make_persistent_id("response"), (spring.stiffness(), spring.damping()));
    let kept =
        ui.data(|data| data.get_temp::<((f64, f64), Arc<[f32]>)>(id)).filter(|(of, _)| *of == key);
    let values = kept.map_or_else(
        || tweens::response(spring, 96).unwrap_or_default().into(),
        |(_, values)| values,
    );
    plot::response(ui, &values);
    ui.data_mut(|data| data.insert_temp(id, (key, values)));
    form::row(ui, "", |ui| {
        ui.weak(format!("It settles in {:.2} s.", spring.settling_time().as_secs()))
    });
}

fn path(ui: &mut Ui, tween: &mut TweenDoc) {
    let Some(before) = tween.path.as_ref().and_then(Curve::of) else { return };
    let mut curve = before.clone();
    form::section(ui, "Path", |ui| {
        let mut joins = curve.joins;
        form::choice(
            ui,
            "Joins",
            &mut joins,
            &[(Joins::Straight, "Straight"), (Joins::Smooth, "Smooth"), (Joins::Bezier, "Bézier")],
        );
        form::present(ui, "Faces along", &mut tween.facing, "rotation".into());
        let mut removed = None;
        for index in 0..curve.points.len().min(MOST_ITEMS) {
            let name = format!(
                "{} {}",
                if curve.owner(index).is_some() { "Control" } else { "Point" },
                index + 1
            );
            form::row(ui, &name, |ui| {
                curve.points[index].edit(ui, &name, &PIXELS);
                if curve.can_remove(index)
                    && widgets::before_cross(ui, &format!("Remove {name}"), |_| {})
                {
                    removed = Some(index);
                }
            });
        }
        removed.into_iter().for_each(|index| curve.remove(index));
        if form::button(ui, "Add a point") {
            curve.extend();
        }
        if joins != curve.joins {
            curve.set_joins(joins);
        }
    });
    if curve != before {
        tween.path = Some(curve.into_doc());
    }
}

fn keyframes(ui: &mut Ui, keys: &mut Vec<KeyframeDoc>, unit: &Unit) {
    let Some(last) = keys.last().cloned().filter(|_| keys.len() <= MOST_ITEMS) else { return };
    let before = keys.clone();
    sections(
        ui,
        keys,
        |number, _| format!("Keyframe {number}"),
        |ui, key| {
            form::varying::<Value>(ui, "Value", &mut key.to, unit.clone());
            form::value(ui, "Takes", &mut key.duration, DELAY);
            if key.duration > Time::ZERO {
                plot::ease(ui, "Ease", &mut key.ease, None);
            }
        },
    );
    if keys.len() < before.len() {
        // The key after the one that has gone stays at its time.
        let gone = keys.iter().zip(&before).take_while(|(new, old)| new == old).count();
        keys.get_mut(gone).into_iter().for_each(|next| next.duration += before[gone].duration);
    }
    // With none, it would have no motion.
    keys.extend(keys.is_empty().then(|| last.clone()));
    if form::button(ui, "Add a keyframe") {
        keys.push(tweens::key(last.to, ms(500)));
    }
}

fn rare(ui: &mut Ui, tween: &mut TweenDoc, measure: Option<Measure>, level: Option<&Level<'_>>) {
    if let Some(stagger) = form::present(
        ui,
        "Stagger",
        &mut tween.stagger,
        default_with(|it: &mut StaggerDoc| it.each = ms(50)),
    ) {
        form::value(ui, "Each copy", &mut stagger.each, DELAY);
        let random = if let OriginDoc::Random(_) = stagger.origin {
            stagger.origin
        } else {
            OriginDoc::Random(1)
        };
        let origins = [
            (OriginDoc::First, "The first"),
            (OriginDoc::Last, "The last"),
            (OriginDoc::Center, "The middle"),
            (random, "Anywhere"),
        ];
        form::choice(ui, "Starts from", &mut stagger.origin, &origins);
        form::optional(ui, "Columns", &mut stagger.columns, 4, COUNT);
    }
    form::varying(ui, "Time scale", &mut tween.speed, SPEED.at_least(0.01));
    if level.is_none() {
        form::varying(ui, "Begins at", &mut tween.offset, DELAY);
    }
    if !tween.hold_start {
        form::value(ui, "Additive", &mut tween.additive, PLAIN);
    }
    if measure == Some(Measure::Degrees) {
        let turns = [
            (None, "As a number"),
            (Some(TurnDoc::Shortest), "The shorter way"),
            (Some(TurnDoc::Clockwise), "Clockwise"),
            (Some(TurnDoc::Anticlockwise), "Anticlockwise"),
        ];
        form::choice(ui, "Turns", &mut tween.turn, &turns);
    } else if measure == Some(Measure::Color) {
        let spaces = [
            (ColorSpace::Srgb, "sRGB"),
            (ColorSpace::Linear, "Linear"),
            (ColorSpace::Oklab, "Oklab"),
        ];
        form::choice(ui, "Mixed in", &mut tween.color_space, &spaces);
    }
}
