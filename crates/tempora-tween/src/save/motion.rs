//! The description of how one field moves.

use glam::DVec2;
use serde::{Deserialize, Serialize};
use tempora_core::internal::saving::{Fault, entry, require};
use tempora_core::{ColorSpace, Time};

use super::{Describer, FieldName, Resolver, SavedEase, SavedValue};
use crate::field::ValueKind;
use crate::motion::{
    CHORDS_PER_CURVE, Cubic, FieldMotion, Keyframe, Keys, Mixer, Motion, Path, Shake, ShakeForm,
    Spring, SpringMotion, Turn,
};

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct SavedFieldMotion {
    pub(super) field: FieldName,
    pub(super) motion: SavedMotion,
    turn: Turn,
    color_space: ColorSpace,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum SavedMotion {
    To(SavedValue),
    From(SavedValue),
    FromTo(SavedValue, SavedValue),
    By(SavedValue),
    Keys(Vec<SavedKey>),
    Along { path: u32 },
    Facing { path: u32 },
    Spring { stiffness: f64, damping: f64, goal: SavedValue, velocity: [f32; 4] },
    Shake { size: SavedValue, frequency: f32, seed: Option<u64> },
    Punch { size: SavedValue, frequency: f32 },
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct SavedKey {
    pub(super) value: SavedValue,
    duration: Time,
    ease: SavedEase,
}

/// Paths have no names, and games make them on the spot, so they are described.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct SavedPath {
    /// Cubic Bézier curves.
    segments: Vec<[DVec2; 4]>,
    is_straight: bool,
}

impl SavedFieldMotion {
    pub(super) fn of(described: &FieldMotion, describer: &mut Describer<'_>) -> Self {
        let Mixer { kind, turn, space } = described.mixer;
        let value = |raw| SavedValue::of(kind, raw);
        let mut index = |path: &Path| describer.paths.index_of(&*path.0, || SavedPath::of(path));
        let motion = match described.motion {
            Motion::To(to) => match described.start {
                Some(from) => SavedMotion::FromTo(value(from), value(to)),
                None => SavedMotion::To(value(to)),
            },
            Motion::From(from) => SavedMotion::From(value(from)),
            Motion::By(change) => SavedMotion::By(value(change)),
            Motion::Keys(ref keys) => {
                SavedMotion::Keys(Vec::from_iter(keys.0.iter().map(|(_, key)| SavedKey {
                    value: value(key.value),
                    duration: key.duration,
                    ease: SavedEase::of(key.ease),
                })))
            }
            Motion::Along(ref path) => SavedMotion::Along { path: index(path) },
            Motion::Facing(ref path) => SavedMotion::Facing { path: index(path) },
            Motion::Spring(ref motion) => SavedMotion::Spring {
                stiffness: motion.spring.stiffness(),
                damping: motion.spring.damping(),
                goal: value(motion.goal),
                velocity: motion.velocity,
            },
            Motion::Shake(ref shake) => {
                let (size, frequency) = (value(shake.size), shake.frequency);
                match shake.form {
                    ShakeForm::Noise { seed } => SavedMotion::Shake { size, frequency, seed },
                    ShakeForm::Wave => SavedMotion::Punch { size, frequency },
                }
            }
        };
        Self { field: describer.field(described.field), motion, turn, color_space: space }
    }

    pub(super) fn load(&self, resolver: &mut Resolver<'_>) -> Result<FieldMotion, Fault> {
        let field = resolver.field(&self.field)?;
        let kind = field.kind();
        let path = |index, wanted| {
            require(kind == wanted, "a path does not fit its field")?;
            entry(&resolver.paths, index, "path").cloned()
        };
        let shake = |size: &SavedValue, frequency, form| {
            size.load(kind).map(|size| Motion::Shake(Box::new(Shake { size, frequency, form })))
        };
        let mut start = None;
        let motion = match self.motion {
            SavedMotion::To(ref to) => Motion::To(to.load(kind)?),
            SavedMotion::From(ref from) => Motion::From(from.load(kind)?),
            SavedMotion::FromTo(ref from, ref to) => {
                start = Some(from.load(kind)?);
                Motion::To(to.load(kind)?)
            }
            SavedMotion::By(ref change) => Motion::By(change.load(kind)?),
            SavedMotion::Keys(ref keys) => Motion::Keys(load_keys(keys, kind, resolver)?),
            SavedMotion::Along { path: index } => Motion::Along(path(index, ValueKind::Vec2)?),
            SavedMotion::Facing { path: index } => Motion::Facing(path(index, ValueKind::F32)?),
            SavedMotion::Spring { stiffness, damping, ref goal, velocity } => {
                let spring = Spring::new(stiffness, damping)?;
                Motion::Spring(Box::new(SpringMotion { spring, goal: goal.load(kind)?, velocity }))
            }
            SavedMotion::Shake { ref size, frequency, seed } => {
                shake(size, frequency, ShakeForm::Noise { seed })?
            }
            SavedMotion::Punch { ref size, frequency } => shake(size, frequency, ShakeForm::Wave)?,
        };
        let mixer = Mixer { kind, turn: self.turn, space: self.color_space };
        let loaded = FieldMotion { field, motion, start, mixer };
        loaded.check()?;
        Ok(loaded)
    }
}

fn load_keys(
    keys: &[SavedKey],
    kind: ValueKind,
    resolver: &mut Resolver<'_>,
) -> Result<Keys, Fault> {
    let mut end = Time::ZERO;
    let timed = keys.iter().map(|SavedKey { value, duration, ease }| {
        end += *duration;
        let key = Keyframe::new(value.load(kind)?, *duration).ease(resolver.ease(ease)?);
        Ok((end, key))
    });
    timed.collect::<Result<_, _>>().map(Keys)
}

impl SavedPath {
    fn of(path: &Path) -> Self {
        let segments = path.0.curves.iter().map(|cubic| cubic.0).collect();
        Self { segments, is_straight: path.0.chords_per_curve == 1 }
    }

    pub(super) fn load(&self) -> Result<Path, Fault> {
        // The control points of a spline lie a little beyond the `f32`s that it was given.
        let is_near = |point: &DVec2| point.abs().cmple(DVec2::splat(1e40)).all();
        let points = self.segments.as_flattened();
        require(!points.is_empty() && points.iter().all(is_near), "a path is empty or not finite")?;
        let chords = if self.is_straight { 1 } else { CHORDS_PER_CURVE };
        Ok(Path::measure(self.segments.iter().copied().map(Cubic).collect(), chords))
    }
}
