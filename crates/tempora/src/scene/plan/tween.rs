//! A tween whose field is known only by name, and whose values may vary.

use glam::{DVec2, DVec3, Quat, Vec2, Vec3, Vec4};
use tempora_assets::document::{OriginDoc, PathDoc, SpringDoc, StaggerDoc, TurnDoc, TweenDoc};
use tempora_core::{Color, ColorSpace, Ease, Name, Plays, Time};
use tempora_tween::{
    AnyField, Field, Keyframe, Path, Spring, Stagger, StaggerOrigin, Turn, Tween, ValueKind,
};

use super::scope::Scope;
use super::values::{self, FromNumbers};
use crate::scene::error::{ErrorContext, Result, SceneError, all, each, require};
use crate::scene::variation::{Numbers, VariationSeed, Varied};

/// A checked tween with no target. Each copy of an entry gets its own, with its own variation.
#[derive(Clone, PartialEq)]
pub(in crate::scene) struct TweenPlan {
    field: AnyField,
    motion: MotionPlan,
    duration: Option<Varied<Time>>,
    ease: Option<Varied<Ease>>,
    delay: Varied<Time>,
    offset: Varied<Time>,
    repeat_delay: Varied<Time>,
    speed: Varied<f64>,
    pub(super) stagger: Option<Stagger>,
    plays: Plays,
    frequency: Option<f32>,
    turn: Turn,
    color_space: ColorSpace,
    yoyo: bool,
    same_curve: bool,
    accumulate: bool,
    additive: bool,
    holds_start: bool,
}

#[derive(Clone, PartialEq)]
enum MotionPlan {
    To(Varied<Numbers>),
    From(Varied<Numbers>),
    FromTo(Varied<Numbers>, Varied<Numbers>),
    By(Varied<Numbers>),
    Shake(Varied<Numbers>),
    Punch(Varied<Numbers>),
    Spring(Varied<Numbers>, Spring),
    Keys(Vec<(Varied<Numbers>, Time, Ease)>),
    Along(Field<Vec2>, Path, Option<Field<f32>>),
}

impl TweenPlan {
    pub(super) fn new(doc: &TweenDoc, scope: &Scope<'_>) -> Result<Self> {
        let named_ease = |name: &Name| Ok(scope.registry.ease(name)?);
        let ease = doc.ease.as_ref().map(|ease| Varied::new(ease, named_ease));
        all! {
            change = field_and_motion(doc, scope);
            duration = doc.duration.as_ref().map(values::time).transpose().in_field("duration");
            ease = ease.transpose().in_field("ease");
            delay = values::time(&doc.delay).in_field("delay");
            offset = values::time(&doc.offset).in_field("offset");
            repeat_delay = values::time(&doc.repeat_delay).in_field("repeat_delay");
            speed = values::speed(&doc.speed).in_field("speed");
            stagger = doc.stagger.as_ref().map(stagger).transpose().in_field("stagger");
        }
        let (field, motion) = change;
        Ok(Self {
            field,
            motion,
            duration,
            ease,
            delay,
            offset,
            repeat_delay,
            speed,
            stagger,
            plays: doc.plays.0,
            frequency: doc.frequency,
            turn: match doc.turn {
                Some(TurnDoc::Shortest) => Turn::Shortest,
                Some(TurnDoc::Clockwise) => Turn::Clockwise,
                Some(TurnDoc::Anticlockwise) => Turn::Anticlockwise,
                _ => Turn::Plain,
            },
            color_space: doc.color_space,
            yoyo: doc.yoyo,
            same_curve: doc.yoyo_same_curve,
            accumulate: doc.accumulate,
            additive: doc.additive,
            holds_start: doc.hold_start,
        })
    }

    /// The fields that it writes.
    pub(super) fn fields(&self) -> impl Iterator<Item = AnyField> {
        let facing = if let MotionPlan::Along(_, _, facing) = self.motion { facing } else { None };
        [self.field].into_iter().chain(facing.map(AnyField::from))
    }

    /// How much it counts for against the limits.
    pub(super) fn size(&self) -> usize {
        if let MotionPlan::Keys(keys) = &self.motion { keys.len() } else { 1 }
    }

    /// Its shortest and its longest version. If both can play, so can any.
    pub(super) fn extremes(&self) -> [Self; 2] {
        std::array::from_fn(|end| Self {
            duration: self.duration.as_ref().map(|time| Varied::One(time.bounds()[end])),
            repeat_delay: Varied::One(self.repeat_delay.bounds()[end]),
            ..self.clone()
        })
    }

    /// How much later each of `count` copies starts. Empty if they start together.
    pub(in crate::scene) fn stagger_delays(&self, count: usize) -> Result<Vec<Time>> {
        self.stagger.map_or(Ok(Vec::new()), |stagger| stagger.delays(count)).in_field("stagger")
    }

    /// The tween for one target, without its stagger.
    pub(in crate::scene) fn on<T>(
        &self,
        target: T,
        seed: VariationSeed,
        extra_delay: Time,
    ) -> Tween<T> {
        let bare_tween = match self.field.kind() {
            ValueKind::Vec2 => Self::bare_tween::<Vec2, T>,
            ValueKind::Vec3 => Self::bare_tween::<Vec3, T>,
            ValueKind::Vec4 => Self::bare_tween::<Vec4, T>,
            ValueKind::Color => Self::bare_tween::<Color, T>,
            ValueKind::Quat => Self::bare_tween::<Quat, T>,
            ValueKind::F64 => Self::bare_tween::<f64, T>,
            ValueKind::DVec2 => Self::bare_tween::<DVec2, T>,
            ValueKind::DVec3 => Self::bare_tween::<DVec3, T>,
            ValueKind::Integer => Self::bare_tween::<i64, T>,
            _ => Self::bare_tween::<f32, T>,
        };
        let mut tween = bare_tween(self, target, seed)
            .delay(self.delay.sample(seed, "delay") + extra_delay)
            .offset(self.offset.sample(seed, "offset"))
            .repeat_delay(self.repeat_delay.sample(seed, "repeat_delay"))
            .speed(self.speed.sample(seed, "speed"))
            .plays(self.plays)
            .turn(self.turn)
            .color_space(self.color_space);
        if let Some(ease) = &self.ease {
            tween = tween.ease(ease.sample(seed, "ease"));
        }
        if let Some(hertz) = self.frequency {
            tween = tween.frequency(hertz);
        }
        let tween = if self.yoyo { tween.yoyo() } else { tween };
        let tween = if self.same_curve { tween.yoyo_same_curve() } else { tween };
        let tween = if self.accumulate { tween.accumulate() } else { tween };
        let tween = if self.holds_start { tween.hold_start() } else { tween };
        if self.additive { tween.additive() } else { tween }
    }

    /// The motion alone, for a field whose values are of type `V`.
    fn bare_tween<V: FromNumbers, T>(&self, target: T, seed: VariationSeed) -> Tween<T> {
        let field = self.field.typed::<V>().expect("the type was chosen by the field's kind");
        let value =
            |varied: &Varied<Numbers>, name| V::from_numbers(varied.sample(seed, name).values);
        let duration = self.duration.as_ref().map(|time| time.sample(seed, "duration"));
        match &self.motion {
            MotionPlan::To(to) => Tween::to(target, field, value(to, "to"), duration),
            MotionPlan::From(from) => Tween::from(target, field, value(from, "from"), duration),
            MotionPlan::FromTo(from, to) => {
                Tween::from_to(target, field, value(from, "from"), value(to, "to"), duration)
            }
            MotionPlan::By(by) => Tween::by(target, field, value(by, "by"), duration),
            MotionPlan::Shake(size) => {
                Tween::shake(target, field, value(size, "shake"), duration).seed(seed.0)
            }
            MotionPlan::Punch(size) => Tween::punch(target, field, value(size, "punch"), duration),
            MotionPlan::Spring(to, spring) => {
                Tween::spring(target, field, value(to, "to"), *spring)
            }
            MotionPlan::Keys(keys) => {
                let keys = keys.iter().enumerate().map(|(index, (to, time, ease))| {
                    Keyframe::new(V::from_numbers(to.sample(seed.nth(index), "to").values), *time)
                        .ease(*ease)
                });
                Tween::keyframes(target, field, keys)
            }
            MotionPlan::Along(field, path, facing) => facing
                .iter()
                .copied()
                .fold(Tween::along(target, *field, path, duration), Tween::facing),
        }
    }
}

fn field_and_motion(doc: &TweenDoc, scope: &Scope<'_>) -> Result<(AnyField, MotionPlan)> {
    let explain = || {
        let ours = match doc.field.as_str() {
            "opacity" => "\"alpha\", and goes from 0 to 1",
            "color" | "colour" => "\"tint\"",
            "angle" => "\"rotation\"",
            _ => return None,
        };
        Some(format!("there is no field {:?}; it is called {ours}", doc.field))
    };
    let field = scope.registry.field(&doc.field);
    let field =
        field.map_err(|error| SceneError::from(error).explained(explain)).in_field("field")?;
    let motion = MotionPlan::new(doc, field, scope)?;
    let has_one_duration =
        doc.duration.is_none() || !matches!(motion, MotionPlan::Keys(_) | MotionPlan::Spring(..));
    require(has_one_duration, "keyframes and springs set their own duration")
        .in_field("duration")?;
    let can_turn = doc.turn.is_none() || scope.options.is_angle(field);
    require(can_turn, format_args!("the field {:?} is not an angle", doc.field))
        .in_field("turn")?;
    Ok((field, motion))
}

impl MotionPlan {
    fn new(doc: &TweenDoc, field: AnyField, scope: &Scope<'_>) -> Result<Self> {
        let value = |name, vary: &Option<_>| {
            let varied = vary.as_ref().map(|vary| values::of_field(field, vary, scope));
            varied.transpose().in_field(name)
        };
        let ends = match (value("from", &doc.from)?, value("to", &doc.to)?, &doc.spring) {
            (None, Some(to), Some(doc)) => Some(Self::Spring(to, spring(doc).in_field("spring")?)),
            (_, _, Some(_)) => {
                return Err(SceneError::new("a spring needs a `to`, and no `from`"))
                    .in_field("spring");
            }
            (Some(from), Some(to), None) => Some(Self::FromTo(from, to)),
            (from, to, None) => from.map(Self::From).or(to.map(Self::To)),
        };
        let keys = each("keyframes", &doc.keyframes, |key| {
            let ease =
                scope.registry.ease(key.ease.as_deref().unwrap_or("linear")).in_field("ease")?;
            let to = values::of_field(field, &key.to, scope).in_field("to")?;
            Ok((to, key.duration.check().in_field("duration")?, ease))
        })?;
        require(doc.path.is_some() || doc.facing.is_none(), "only a path can be faced along")
            .in_field("facing")?;
        let motions = [
            ends,
            value("by", &doc.by)?.map(Self::By),
            value("shake", &doc.shake)?.map(Self::Shake),
            value("punch", &doc.punch)?.map(Self::Punch),
            (!keys.is_empty()).then_some(Self::Keys(keys)),
            doc.path.as_ref().map(|path| Self::along(path, doc, field, scope)).transpose()?,
        ];
        let mut given = motions.into_iter().flatten();
        given.next().filter(|_| given.next().is_none()).ok_or_else(|| {
            SceneError::new("a tween needs just one of: `to` and/or `from`, `by`, `keyframes`, `path`, `shake`, `punch`")
        })
    }

    fn along(path: &PathDoc, doc: &TweenDoc, field: AnyField, scope: &Scope<'_>) -> Result<Self> {
        let not_a_point = || SceneError::new("a path moves a field of (x, y)");
        let field = field.typed().ok_or_else(not_a_point).in_field("field")?;
        let path = match path {
            PathDoc::Polyline(points) => Path::polyline(points),
            PathDoc::Bezier(points) => Path::bezier(points),
            PathDoc::CatmullRom(points) => Path::catmull_rom(points),
            _ => Path::polyline(&[]),
        };
        let facing = doc.facing.as_ref().map(|name| {
            let field = scope.registry.field(name)?;
            field.typed().ok_or_else(|| SceneError::new("this field is not an angle"))
        });
        Ok(Self::Along(field, path.in_field("path")?, facing.transpose().in_field("facing")?))
    }
}

fn spring(doc: &SpringDoc) -> Result<Spring> {
    match (doc.duration, doc.bounce, doc.stiffness, doc.damping) {
        (Some(duration), bounce, None, None) => {
            Ok(Spring::with_bounce(duration, bounce.unwrap_or(0.0))?)
        }
        (None, None, Some(stiffness), Some(damping)) => Ok(Spring::new(stiffness, damping)?),
        _ => Err(SceneError::new(
            "give a `duration` and perhaps a `bounce`, or a `stiffness` and a `damping`",
        )),
    }
}

fn stagger(doc: &StaggerDoc) -> Result<Stagger> {
    doc.each.check()?;
    Ok(stagger_of(doc))
}

/// The stagger that a file describes, unchecked.
pub fn stagger_of(doc: &StaggerDoc) -> Stagger {
    let origin = match doc.origin {
        OriginDoc::Last => StaggerOrigin::Last,
        OriginDoc::Center => StaggerOrigin::Center,
        OriginDoc::Index(index) => StaggerOrigin::Index(index),
        OriginDoc::Random(seed) => StaggerOrigin::Random(seed),
        _ => StaggerOrigin::First,
    };
    Stagger::new(doc.each).origin(origin).columns(doc.columns.unwrap_or(0) as usize)
}
