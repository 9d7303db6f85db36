//! Pause, speed and stepping: how the keys move the playhead.

use tempora::window::{Input, Key};
use tempora::{Time, ms, secs};

pub(super) const SLOWEST: f64 = 1.0 / 64.0;
pub(super) const FASTEST: f64 = 64.0;

const STEP: Time = Time::frames(1, 60);
const LONG_STEP: Time = secs(1.0);
/// How long an arrow is held before it steps at every frame.
const REPEAT_DELAY: Time = ms(400);

pub(super) struct Controls {
    speed: f64,
    paused: bool,
    arrow_held_for: Time,
}

impl Controls {
    pub(super) fn new(speed: f64, paused: bool) -> Self {
        Self { speed, paused, arrow_held_for: Time::ZERO }
    }

    /// Follows the keys, and returns where the playhead belongs after `elapsed` of real time.
    pub(super) fn advance(&mut self, input: &Input, now: Time, elapsed: Time) -> Time {
        self.paused ^= input.pressed(Key::Space);
        if input.pressed(Key::Up) {
            self.speed = (self.speed * 2.0).min(FASTEST);
        }
        if input.pressed(Key::Down) {
            self.speed = (self.speed / 2.0).max(SLOWEST);
        }
        if input.pressed(Key::Digit1) {
            self.speed = 1.0;
        }
        let steps = self.steps(input, elapsed);
        self.paused |= steps != 0;

        let later = if input.pressed(Key::Home) {
            Time::ZERO
        } else if self.paused {
            // Shift may have gone down and up again within this frame.
            let is_long = input.held(Key::Shift) || input.released(Key::Shift);
            now + if is_long { LONG_STEP } else { STEP } * steps
        } else {
            now + secs(elapsed.as_secs() * self.speed)
        };
        later.clamp(Time::ZERO, Time::LIMIT)
    }

    pub(super) fn is_paused(&self) -> bool {
        self.paused
    }

    /// `1.250 s  x2  paused`.
    pub(super) fn status(&self, now: Time) -> String {
        let speed = if self.speed == 1.0 { String::new() } else { format!("  x{}", self.speed) };
        format!("{:.3} s{speed}{}", now.as_secs(), if self.paused { "  paused" } else { "" })
    }

    /// How many steps the arrows ask for in this frame: -1, 0 or 1.
    fn steps(&mut self, input: &Input, elapsed: Time) -> i64 {
        let held = input.axis(Key::Left, Key::Right) as i64;
        self.arrow_held_for = if held == 0 { Time::ZERO } else { self.arrow_held_for + elapsed };
        if self.arrow_held_for > REPEAT_DELAY {
            return held;
        }
        i64::from(input.pressed(Key::Right)) - i64::from(input.pressed(Key::Left))
    }
}
