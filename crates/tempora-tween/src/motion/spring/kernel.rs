//! The closed form of a spring, in time that runs from 0 to 1 as it settles.
//!
//! Its parameters are columns, so unlike springs share a block:
//!
//! | Columns | Hold |
//! |---|---|
//! | A value | Where it starts |
//! | A value | Its goal |
//! | A float for each axis | Its velocity at the start, per second |
//! | 1, 1, 2 | Its settling time in seconds, and its [`Rates`](super::Rates) over that time |
//! | The rest | What [`aim`](crate::motion::aim) needs to give it a new goal |

use std::f32::consts::TAU;

use tempora_core::math::{cos_turns, exp, sin_turns};

use super::Spring;
use crate::field::{Raw, ValueKind};
use crate::motion::columns::{Column, InUse, Params, Value, Vector, float, narrow, wide, widen};
use crate::motion::{Kernel, Mixer, Program, Turn};

/// Beyond this a rate changes nothing that a float could show, and its square still fits an `f64`.
const HIGHEST_RATE: f64 = 1e30;

/// A spring under way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SpringMotion {
    pub(crate) spring: Spring,
    pub(crate) goal: Raw,
    /// At its start, per second.
    pub(crate) velocity: [f32; 4],
}

impl SpringMotion {
    pub(crate) fn at_rest(spring: Spring, goal: Raw) -> Self {
        Self { spring, goal, velocity: [0.0; 4] }
    }

    /// Adds its parameters, and returns the kernel for its damping.
    #[inline]
    pub(in crate::motion) fn prepare(
        &self,
        kind: ValueKind,
        from: Raw,
        params: &mut Params,
    ) -> Kernel {
        let (rates, seconds) = (self.spring.rates(), self.spring.settling_time().as_secs());
        params.push_value(kind, from);
        params.push_value(kind, self.goal);
        self.velocity[..kind.axes()].iter().for_each(|&speed| params.push_float(speed));
        params.push_float(seconds as f32);
        params.push_float((rates.decay * seconds) as f32);
        params.push_wide((rates.rate * seconds).min(HIGHEST_RATE));
        if rates.swings { Kernel::Swing } else { Kernel::Settle }
    }
}

/// How many parameters [`SpringMotion::prepare`] adds.
#[inline(always)]
pub(in crate::motion) const fn columns(kind: ValueKind) -> usize {
    2 * kind.words() + kind.axes() + 4
}

/// How much of a spring's first displacement and velocity is left in each, at one time.
struct Response<const N: usize> {
    displacement_kept: [f32; N],
    /// The displacement that a velocity of 1 has caused.
    impulse: [f32; N],
    velocity_kept: [f32; N],
}

impl<const N: usize> Response<N> {
    #[inline(always)]
    fn solve(
        &mut self,
        lanes: InUse<N>,
        kernel: Kernel,
        t: &[f64; N],
        decays: &Column<N>,
        rates: &[Column<N>],
    ) {
        let rates = &rates[..2];
        if kernel == Kernel::Swing {
            for lane in lanes {
                let rate = wide(rates, lane);
                // A lightly damped spring swings thousands of times, so whole turns go before rounding.
                let turns = t[lane] * rate * (1.0 / std::f64::consts::TAU);
                let phase = (turns - turns.round_ties_even()) as f32;
                let envelope = exp(-float(decays, lane) * t[lane] as f32);
                let real = envelope * cos_turns(phase);
                let impulse = envelope * sin_turns(phase) / (rate as f32).max(1e-20 * TAU);
                self.set(lane, t[lane], float(decays, lane), [real, real], impulse);
            }
        } else {
            for lane in lanes {
                let (time, rate) = (t[lane] as f32, wide(rates, lane) as f32);
                let gap = 2.0 * rate * time;
                // Beyond 40 nothing is left, and a product could be subnormal, which is slow.
                let left = exp(if gap < 40.0 { -gap } else { -40.0 });
                let slow = exp(-float(decays, lane) * time);
                // Near critical damping `1 - left` cancels to nothing, and its series does not.
                let tail = 1.0 / 24.0 - gap * (1.0 / 120.0 - gap * (1.0 / 720.0));
                let series = 1.0 - gap * (1.0 / 2.0 - gap * (1.0 / 6.0 - gap * tail));
                let impulse = slow * time * if gap < 0.3 { series } else { (1.0 - left) / gap };
                self.set(lane, t[lane], float(decays, lane), [slow, slow * left], impulse);
            }
        }
    }

    /// `slow` and `fast` are the two solutions or, for a spring that swings, their real parts.
    #[inline(always)]
    fn set(&mut self, lane: usize, t: f64, decay: f32, [slow, fast]: [f32; 2], impulse: f32) {
        // At the end it is exactly on its goal, and at rest.
        let alive = if t < 1.0 { 1.0 } else { 0.0 };
        self.displacement_kept[lane] = (slow + decay * impulse) * alive;
        self.velocity_kept[lane] = (fast - decay * impulse) * alive;
        self.impulse[lane] = impulse * alive;
    }
}

/// `N` springs at one time each.
pub(in crate::motion) struct SpringState<'a, const N: usize> {
    lanes: InUse<N>,
    program: &'a Program,
    from: &'a [Column<N>],
    goal: &'a [Column<N>],
    velocities: &'a [Column<N>],
    /// The settling time, the decay and the rate.
    constants: &'a [Column<N>],
    response: Response<N>,
}

impl<'a, const N: usize> SpringState<'a, N> {
    /// Springs whose time has yet to be [set](Self::set_time).
    #[inline(always)]
    pub(in crate::motion) fn new(
        lanes: InUse<N>,
        program: &'a Program,
        params: &'a [Column<N>],
    ) -> Self {
        let kind = program.mixer.kind;
        let (from, rest) = params.split_at(kind.words());
        let (goal, rest) = rest.split_at(kind.words());
        let (velocities, rest) = rest.split_at(kind.axes());
        let response =
            Response { displacement_kept: [0.0; N], impulse: [0.0; N], velocity_kept: [0.0; N] };
        Self { lanes, program, from, goal, velocities, constants: &rest[..4], response }
    }

    #[inline(always)]
    pub(in crate::motion) fn set_time(&mut self, t: &[f64; N]) -> &Self {
        let Self { lanes, program, constants, .. } = *self;
        self.response.solve(lanes, program.kernel, t, &constants[1], &constants[2..]);
        self
    }

    #[inline(always)]
    pub(in crate::motion) fn value(&self, value: &mut Value<N>) {
        if !self.is_plain() {
            return self.wide_value(value);
        }
        let axes = self.from.iter().zip(self.goal).zip(self.velocities).zip(value);
        for (((from, goal), velocity), value) in axes {
            for lane in self.lanes {
                let (from, goal) = (float(from, lane), float(goal, lane));
                let kept = self.response.displacement_kept[lane];
                // Measuring from the nearer end keeps both ends exact.
                let (base, share) = if kept > 0.5 { (from, kept - 1.0) } else { (goal, kept) };
                let pulled = half_distance(from, goal) * (2.0 * share);
                value[lane] = (base + (pulled + self.carried(velocity, lane))).to_bits();
            }
        }
    }

    /// Per second, for each axis, as the bits of `f32`s.
    #[inline(always)]
    pub(in crate::motion) fn velocity(&self, speeds: &mut Value<N>) {
        // First each holds half its displacement at the start.
        if self.is_plain() {
            for ((from, goal), half) in self.from.iter().zip(self.goal).zip(&mut *speeds) {
                for lane in self.lanes {
                    half[lane] = half_distance(float(from, lane), float(goal, lane)).to_bits();
                }
            }
        } else {
            self.wide_half_distances(speeds);
        }
        let mut pull = [0.0; N];
        for lane in self.lanes {
            let seconds = float(&self.constants[0], lane).max(f32::MIN_POSITIVE);
            let (decay, impulse) = (float(&self.constants[1], lane), self.response.impulse[lane]);
            let rate = wide(&self.constants[2..], lane) as f32;
            let factor = if self.program.kernel == Kernel::Swing { rate } else { 2.0 * decay };
            // This is the stiffness times the impulse, in an order that cannot overflow.
            pull[lane] = (decay * (decay * impulse) + factor * (rate * impulse)) / seconds;
        }
        for (velocity, speeds) in self.velocities.iter().zip(speeds) {
            for lane in self.lanes {
                let kept = float(velocity, lane) * self.response.velocity_kept[lane];
                speeds[lane] = (kept - float(speeds, lane) * (2.0 * pull[lane])).to_bits();
            }
        }
    }

    /// Whether each word is an axis that moves as it stands.
    #[inline(always)]
    fn is_plain(&self) -> bool {
        let Mixer { kind, turn, .. } = self.program.mixer;
        !kind.is_wide() && kind != ValueKind::Quat && turn == Turn::Plain
    }

    /// How far the velocity at the start has carried a lane.
    #[inline(always)]
    fn carried(&self, velocity: &Column<N>, lane: usize) -> f32 {
        float(velocity, lane) * (self.response.impulse[lane] * float(&self.constants[0], lane))
    }

    /// [`value`](Self::value) in double precision, for angles, rotations and 64-bit numbers.
    #[inline(never)]
    fn wide_value(&self, value: &mut Value<N>) {
        let [mut vector, goal] = self.wide_ends();
        for ((axis, goal), velocity) in vector.iter_mut().zip(&goal).zip(self.velocities) {
            for lane in self.lanes {
                let (from, goal) = (axis[lane], goal[lane]);
                let kept = f64::from(self.response.displacement_kept[lane]);
                let (base, share) = if kept > 0.5 { (from, kept - 1.0) } else { (goal, kept) };
                let pulled = (0.5 * from - 0.5 * goal) * (2.0 * share);
                axis[lane] = base + (pulled + f64::from(self.carried(velocity, lane)));
            }
        }
        narrow(self.lanes, self.program.mixer.kind, &mut vector, value);
    }

    #[inline(never)]
    fn wide_half_distances(&self, halves: &mut Value<N>) {
        let [from, goal] = self.wide_ends();
        for ((from, goal), half) in from.iter().zip(&goal).zip(halves) {
            for lane in self.lanes {
                half[lane] = ((0.5 * (from[lane] - goal[lane])) as f32).to_bits();
            }
        }
    }

    #[inline(always)]
    fn wide_ends(&self) -> [Vector<N>; 2] {
        let Mixer { kind, turn, .. } = self.program.mixer;
        let mut ends = [[[0.0; N]; 4]; 2];
        let [from, goal] = &mut ends;
        widen(self.lanes, kind, self.from, from);
        widen(self.lanes, kind, self.goal, goal);
        if turn != Turn::Plain {
            for lane in self.lanes {
                from[0][lane] = turn.start(from[0][lane], goal[0][lane]);
            }
        }
        ends
    }
}

/// Half of `from - goal`, which is finite whenever they are.
#[inline(always)]
fn half_distance(from: f32, goal: f32) -> f32 {
    0.5 * from - 0.5 * goal
}
