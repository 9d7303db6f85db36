//! The fields that a tween can change, and the motions that it can have.

use glam::{Vec2, vec2};
use tempora::assets::document::{
    ColorDoc, EntityDoc, KeyframeDoc, LabelDoc, PathDoc, Scale, SpringDoc, TweenDoc, Value, Vary,
};
use tempora::{Animations, Spring, Time, Transform, Tween, ms};

use super::references::first;
use super::{default_with, is_drawn};

const USUAL_DURATION: Time = ms(500);

/// One of the built-in fields.
pub(crate) struct TweenField {
    pub(crate) name: &'static str,
    pub(crate) measure: Measure,
    needs: Needs,
}

/// What a field's values are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Measure {
    Point,
    Pixels,
    Degrees,
    Factor,
    /// From 0 to 1.
    Share,
    Color,
    Frame,
}

#[derive(Clone, Copy)]
enum Needs {
    Nothing,
    Sprite,
    Label,
    Camera,
}

pub(crate) const FIELDS: [TweenField; 25] = {
    use Measure::{Color, Degrees, Factor, Frame, Pixels, Point, Share};
    use Needs::{Camera, Label, Nothing, Sprite};
    const fn field(name: &'static str, measure: Measure, needs: Needs) -> TweenField {
        TweenField { name, measure, needs }
    }
    [
        field("position", Point, Nothing),
        field("x", Pixels, Nothing),
        field("y", Pixels, Nothing),
        field("rotation", Degrees, Nothing),
        field("scale", Factor, Nothing),
        field("scale_x", Factor, Nothing),
        field("scale_y", Factor, Nothing),
        field("alpha", Share, Sprite),
        field("shown", Pixels, Label),
        field("tint", Color, Sprite),
        field("rgb", Color, Sprite),
        field("size", Point, Sprite),
        field("depth", Factor, Sprite),
        field("frame", Frame, Sprite),
        field("flash_amount", Share, Sprite),
        field("flash_color", Color, Sprite),
        field("outline_width", Factor, Sprite),
        field("outline_color", Color, Sprite),
        field("dissolve_amount", Share, Sprite),
        field("camera_position", Point, Camera),
        field("camera_zoom", Factor, Camera),
        field("camera_rotation", Degrees, Camera),
        field("visual_position", Point, Nothing),
        field("visual_rotation", Degrees, Nothing),
        field("visual_scale", Factor, Nothing),
    ]
};

impl TweenField {
    /// `None` for a field of a game's own.
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        FIELDS.iter().find(|field| field.name == name)
    }

    pub(crate) fn suits(&self, entity: &EntityDoc) -> bool {
        match self.needs {
            Needs::Nothing => true,
            Needs::Sprite => is_drawn(entity),
            Needs::Label => entity.label.is_some(),
            Needs::Camera => entity.camera.is_some(),
        }
    }

    /// What an entity starts with, or a usual value if its file does not say.
    fn own_value(&self, entity: &EntityDoc) -> Value {
        let position = first(&entity.position).copied().unwrap_or_default();
        let scale = first(&entity.scale).copied().unwrap_or(Scale::Uniform(1.0)).axes();
        let sprite = entity.sprite.clone().unwrap_or_default();
        let tint = first(&sprite.tint).map_or(tempora::Color::WHITE, |ColorDoc(tint)| *tint);
        match (self.name, self.measure) {
            ("position", _) => position.into(),
            ("x", _) => number(position.x),
            ("y", _) => number(position.y),
            ("rotation", _) => number(first(&entity.rotation).copied().unwrap_or_default()),
            ("scale", _) => scale_value(scale),
            ("scale_x", _) => number(scale.x),
            ("scale_y", _) => number(scale.y),
            ("alpha", _) => number(tint.a),
            ("shown", _) => {
                let shown = |label: &LabelDoc| {
                    label.shown.map_or(label.text.chars().count(), |it| it as usize)
                };
                number(entity.label.as_ref().map_or(0, shown) as f32)
            }
            ("size", _) => sprite.size.unwrap_or(Vec2::splat(32.0)).into(),
            ("camera_zoom" | "visual_scale", _) => number(1.0),
            (_, Measure::Point) => Vec2::ZERO.into(),
            (_, Measure::Color) => Value::Text(tint.with_alpha(1.0).to_string().into()),
            (_, Measure::Frame) => {
                sprite.frame.as_ref().and_then(first).cloned().map_or(number(0.0), Value::Text)
            }
            _ => number(0.0),
        }
    }

    /// A change that is large enough to be seen.
    fn usual_change(&self) -> Value {
        match self.measure {
            Measure::Point => vec2(40.0, 0.0).into(),
            Measure::Pixels => number(40.0),
            Measure::Degrees => number(45.0),
            Measure::Color => Value::Text("#ff8800".into()),
            Measure::Frame => number(1.0),
            Measure::Factor | Measure::Share => number(0.5),
        }
    }

    /// A value that is plainly not `value`.
    fn away_from(&self, value: &Value) -> Value {
        match (value, self.usual_change()) {
            (&Value::Number(share), _) if self.measure == Measure::Share => {
                (1.0 - share.round()).into()
            }
            (Value::Number(number), Value::Number(change)) => (number + change).into(),
            (Value::Vector(_), change) => {
                point(value).zip(point(&change)).map_or(change, |(a, b)| (a + b).into())
            }
            (_, change) if self.measure == Measure::Color => change,
            _ => value.clone(),
        }
    }
}

/// The one way in which a tween moves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Motion {
    To,
    From,
    FromTo,
    By,
    Spring,
    Keyframes,
    Path,
    Shake,
    Punch,
}

impl Motion {
    pub(crate) fn of(tween: &TweenDoc) -> Self {
        match (&tween.from, &tween.to) {
            _ if tween.spring.is_some() => Self::Spring,
            _ if !tween.keyframes.is_empty() => Self::Keyframes,
            _ if tween.path.is_some() => Self::Path,
            _ if tween.by.is_some() => Self::By,
            _ if tween.shake.is_some() => Self::Shake,
            _ if tween.punch.is_some() => Self::Punch,
            (Some(_), Some(_)) => Self::FromTo,
            (Some(_), None) => Self::From,
            (None, _) => Self::To,
        }
    }

    pub(crate) fn suits(self, field: &TweenField) -> bool {
        match self {
            Self::Path => field.measure == Measure::Point,
            Self::By | Self::Shake | Self::Punch => {
                !matches!(field.measure, Measure::Color | Measure::Frame)
            }
            _ => true,
        }
    }
}

/// A tween that is seen to do something to an entity.
pub(crate) fn new(field: &TweenField, motion: Motion, entity: &EntityDoc) -> TweenDoc {
    let mut tween = TweenDoc::default();
    tween.field = field.name.into();
    let motion =
        if field.name == "shown" && motion == Motion::To { Motion::FromTo } else { motion };
    set_motion(&mut tween, field, motion, entity);
    tween
}

/// Aims a tween at another field, with values that suit it and the same timing.
pub(crate) fn set_field(tween: &mut TweenDoc, field: &TweenField, entity: &EntityDoc) {
    let motion = Some(Motion::of(tween)).filter(|it| it.suits(field)).unwrap_or(Motion::To);
    let length = length(tween, None);
    clear_motion(tween);
    tween.field = field.name.into();
    tween.duration = Some(length.into());
    tween.turn = None;
    set_motion(tween, field, motion, entity);
}

/// Gives a tween another motion, which keeps as much of the old one as it can.
pub(crate) fn set_motion(
    tween: &mut TweenDoc,
    field: &TweenField,
    motion: Motion,
    entity: &EntityDoc,
) {
    let own = field.own_value(entity);
    let (own, away) = match (field.name, motion) {
        // A label shows all its text unless it is told otherwise, and is typed out from none of it.
        ("shown", Motion::FromTo | Motion::Keyframes) => (number(0.0), own),
        ("shown", _) => (own, number(0.0)),
        _ => (own.clone(), field.away_from(&own)),
    };
    let start = tween.from.clone().unwrap_or(own.into());
    let last_key = tween.keyframes.last().map(|key| key.to.clone());
    let end = tween.to.clone().or(last_key).unwrap_or(away.into());
    let length = Some(length(tween, None)).filter(|&it| it > Time::ZERO).unwrap_or(USUAL_DURATION);
    clear_motion(tween);
    let change = Some(field.usual_change().into());
    match motion {
        Motion::To => tween.to = Some(end),
        Motion::From => tween.from = Some(end),
        Motion::FromTo => (tween.from, tween.to) = (Some(start), Some(end)),
        Motion::By => tween.by = change,
        Motion::Shake => tween.shake = change,
        Motion::Punch => tween.punch = change,
        Motion::Spring => {
            tween.to = Some(end);
            let spring = tween.spring.insert(SpringDoc::default());
            spring.duration = Some(length);
            spring.bounce = Some(0.4);
        }
        Motion::Keyframes => tween.keyframes = vec![key(start, Time::ZERO), key(end, length)],
        Motion::Path => {
            let [start, end] =
                [start, end].map(|it| first(&it).and_then(point).unwrap_or_default());
            let middle = (start.midpoint(end) - vec2(0.0, 40.0)).round();
            tween.path = Some(PathDoc::CatmullRom(vec![start, middle, end]));
        }
    }
    if has_duration(tween) {
        tween.duration = Some(length.into());
    } else {
        tween.ease = None;
    }
}

/// Removes a tween's motion, and the settings that only some motions take.
pub(super) fn clear_motion(tween: &mut TweenDoc) {
    for value in [&mut tween.from, &mut tween.to, &mut tween.by, &mut tween.shake, &mut tween.punch]
    {
        *value = None;
    }
    tween.keyframes.clear();
    tween.path = None;
    tween.spring = None;
    tween.facing = None;
    tween.frequency = None;
    tween.duration = None;
    tween.hold_start = false;
    tween.accumulate = false;
}

pub(crate) fn key(to: Vary<Value>, duration: Time) -> KeyframeDoc {
    default_with(|it: &mut KeyframeDoc| (it.to, it.duration) = (to, duration))
}

/// Whether its `duration` counts. Keyframes and springs set their own.
pub(crate) fn has_duration(tween: &TweenDoc) -> bool {
    !matches!(Motion::of(tween), Motion::Keyframes | Motion::Spring)
}

/// Whether its values are places for the field to be, and not changes to it.
pub(super) fn is_absolute(tween: &TweenDoc) -> bool {
    !tween.additive && !matches!(Motion::of(tween), Motion::By | Motion::Shake | Motion::Punch)
}

/// The length of one play, in a timeline that has this default.
pub(crate) fn length(tween: &TweenDoc, default: Option<Time>) -> Time {
    match &tween.spring {
        Some(doc) => spring(doc).map_or(Time::ZERO, Spring::settling_time),
        None if !tween.keyframes.is_empty() => tween.keyframes.iter().map(|key| key.duration).sum(),
        None => tween.duration.as_ref().and_then(first).copied().or(default).unwrap_or_default(),
    }
}

/// `None` if a scene would refuse it.
pub(crate) fn spring(doc: &SpringDoc) -> Option<Spring> {
    match doc.duration {
        Some(duration) => Spring::with_bounce(duration, doc.bounce.unwrap_or(0.0)).ok(),
        None => Spring::new(doc.stiffness?, doc.damping?).ok(),
    }
}

/// A spring's way from 0 to 1 as the runtime plays it, at even steps until it has settled.
pub(crate) fn response(spring: Spring, steps: i64) -> Option<Vec<f32>> {
    let (mut world, mut animations) = (hecs::World::new(), Animations::new());
    let weight = world.spawn((Transform::IDENTITY,));
    animations.start(&mut world, Tween::spring(weight, Transform::X, 1.0, spring)).ok()?;
    let step = Time::from_ticks(spring.settling_time().ticks() / steps);
    let later = (0..steps).map(|_| {
        animations.step(&mut world, step).ok()?;
        Some(world.get::<&Transform>(weight).ok()?.position.x)
    });
    [Some(0.0)].into_iter().chain(later).collect()
}

/// The points of a path, and `None` for a kind that the editor does not know.
pub(crate) fn path_points(path: &mut PathDoc) -> Option<&mut Vec<Vec2>> {
    match path {
        PathDoc::Polyline(points) | PathDoc::Bezier(points) | PathDoc::CatmullRom(points) => {
            Some(points)
        }
        _ => None,
    }
}

/// A number as it is worth writing, without the noise that arithmetic leaves.
pub(crate) fn number(value: f32) -> Value {
    Value::Number((f64::from(value) * 1000.0).round() / 1000.0)
}

pub(super) fn scale_value(scale: Vec2) -> Value {
    if scale.x == scale.y { number(scale.x) } else { scale.into() }
}

/// A value as a field of (x, y) takes it.
pub(crate) fn point(value: &Value) -> Option<Vec2> {
    match value {
        Value::Number(both) => Some(Vec2::splat(*both as f32)),
        Value::Vector(axes) if axes.len() == 2 => Some(Vec2::from_slice(axes)),
        _ => None,
    }
}
