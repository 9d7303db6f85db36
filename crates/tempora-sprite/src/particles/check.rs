//! Refusing emitters that cannot run, and saying why.

use std::fmt::Debug;

use hecs::Entity;
use tempora_core::{Color, Name, SpeedError, Time, TimeError, UnknownName, secs};

use super::def::{Between, Burst, EmitterDef, EmitterShape};

pub(super) const LONGEST_LIFETIME: Time = secs(86_400.0);
/// Keeps births several ticks apart, and a century of them within 64 bits.
const HIGHEST_RATE: f64 = 1e8;
const HIGHEST_FPS: f64 = 1e4;
/// The largest size, speed, angle or spin. A day of any of them is far from overflowing.
pub(super) const LARGEST: f32 = 1e9;

/// Why an emitter could not be added, found or changed. Nothing has changed when one is returned.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum EmitterError {
    /// The entity is not in the world.
    #[error("entity {0:?} does not exist")]
    NoEntity(Entity),
    /// The entity has no emitter of that name.
    #[error(transparent)]
    UnknownName(#[from] UnknownName),
    /// The entity already has an emitter of that name.
    #[error("the entity already has an emitter {0:?}")]
    Duplicate(Name),
    /// A field of an [`EmitterDef`] or a [`Burst`] cannot be used.
    #[error("an emitter's `{field}` must be {expected}, not {found}")]
    #[non_exhaustive]
    Field {
        /// The field's name.
        field: &'static str,
        /// What it may hold.
        expected: &'static str,
        /// What it held.
        found: String,
    },
    /// A time to seek to, prewarm by or burst at cannot be used.
    #[error(transparent)]
    Time(#[from] TimeError),
    /// A speed cannot be used.
    #[error(transparent)]
    Speed(#[from] SpeedError),
}

impl EmitterDef {
    /// Checks that an emitter can run with these values.
    ///
    /// # Errors
    /// [`EmitterError::Field`], for the first field that is out of range.
    pub fn check(&self) -> Result<(), EmitterError> {
        check_field("frames", &self.frames, !self.frames.is_empty(), "at least one frame")?;
        let playable = (0.0..=HIGHEST_FPS).contains(&self.fps);
        check_field("fps", self.fps, playable, "from 0 to 10,000")?;
        let fits = (1..=Self::MAX_CAPACITY).contains(&self.capacity);
        check_field("capacity", self.capacity, fits, "from 1 to 16,777,216")?;
        let countable = (0.0..=HIGHEST_RATE).contains(&self.rate);
        check_field("rate", self.rate, countable, "from 0 to 100,000,000")?;
        let Between { min, max } = self.lifetime;
        let lives = Time::ZERO < min && min <= max && max <= LONGEST_LIFETIME;
        check_field("lifetime", min..=max, lives, "a rising range over zero and up to a day")?;
        let warms = self.prewarm.check().is_ok();
        check_field("prewarm", self.prewarm, warms, "from zero to 100 years")?;

        let measures = match self.shape {
            EmitterShape::Point => [0.0; 2],
            EmitterShape::Circle { radius } => [radius; 2],
            EmitterShape::Box { size } => size.to_array(),
            EmitterShape::Cone { radius, angle } => [radius, angle],
        };
        check_field("shape", self.shape, measures.into_iter().all(is_length), LENGTH)?;
        for (field, value) in [("spread", self.spread), ("drag", self.drag)] {
            check_field(field, value, is_length(value), LENGTH)?;
        }
        for (field, value) in [("direction", self.direction), ("depth", self.depth)] {
            check_field(field, value, value.is_finite(), FINITE)?;
        }
        for (field, value) in [("offset", self.offset), ("acceleration", self.acceleration)] {
            check_field(field, value, value.is_finite(), FINITE)?;
        }
        let end_color = self.end_color.unwrap_or_default();
        for (field, color) in [("start_color", self.start_color), ("end_color", end_color)] {
            check_field(field, color, is_color(color), FINITE)?;
        }
        let motions = [("speed", self.speed), ("rotation", self.rotation), ("spin", self.spin)];
        for (field, Between { min, max }) in motions {
            let valid = -LARGEST <= min && min <= max && max <= LARGEST;
            check_field(field, min..=max, valid, "a rising range within ±1e9")?;
        }
        let end_size = self.end_size.unwrap_or_default();
        for (field, Between { min, max }) in
            [("start_size", self.start_size), ("end_size", end_size)]
        {
            let valid = 0.0 <= min && min <= max && max <= LARGEST;
            check_field(field, min..=max, valid, "a rising range from 0 to 1e9")?;
        }
        let is_factor = |factor: f32| (0.0..=LARGEST).contains(&factor);
        check_stops("size_curve", &self.size_curve, is_factor, "made of factors from 0 to 1e9")?;
        check_stops("color_gradient", &self.color_gradient, is_color, FINITE)?;
        self.on_marker.iter().try_for_each(|binding| binding.burst.check())
    }
}

impl Burst {
    pub(super) fn check(&self) -> Result<(), EmitterError> {
        let position = self.position.unwrap_or_default();
        check_field("burst.position", position, position.is_finite(), FINITE)?;
        let direction = self.direction.unwrap_or_default();
        check_field("burst.direction", direction, direction.is_finite(), FINITE)
    }
}

const FINITE: &str = "finite";
const LENGTH: &str = "finite and not negative";

fn is_length(value: f32) -> bool {
    value.is_finite() && value >= 0.0
}

fn is_color(color: Color) -> bool {
    color.to_array().into_iter().all(f32::is_finite)
}

fn check_stops<T: Copy + Debug>(
    field: &'static str,
    stops: &[(f32, T)],
    is_valid: impl Fn(T) -> bool,
    expected: &'static str,
) -> Result<(), EmitterError> {
    check_field(field, stops.len(), stops.len() <= EmitterDef::MAX_STOPS, "at most 32 stops")?;
    let shares = [0.0].into_iter().chain(stops.iter().map(|&(share, _)| share)).chain([1.0]);
    check_field(field, stops, shares.is_sorted(), "in order, at shares of life from 0 to 1")?;
    check_field(field, stops, stops.iter().all(|&(_, value)| is_valid(value)), expected)
}

pub(super) fn check_tint(tint: Color) -> Result<(), EmitterError> {
    check_field("tint", tint, is_color(tint), FINITE)
}

fn check_field(
    field: &'static str,
    value: impl Debug,
    valid: bool,
    expected: &'static str,
) -> Result<(), EmitterError> {
    if valid {
        return Ok(());
    }
    Err(EmitterError::Field { field, expected, found: format!("{value:?}") })
}
