//! The two parametric eases of CSS.

use super::EaseError;

/// The control points of a CSS `cubic-bezier`. Made by [`Ease::cubic_bezier`](super::Ease::cubic_bezier).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CubicBezier([f32; 4]);

impl CubicBezier {
    /// Enough halvings to pin the parameter down beyond `f32` precision, should Newton's steps fail.
    const MOST_ITERATIONS: usize = 48;
    const TOLERANCE: f64 = 1e-9;

    pub(super) fn new(points: [f32; 4]) -> Result<Self, EaseError> {
        let [x1, y1, x2, y2] = points;
        let valid =
            [x1, x2].iter().all(|x| (0.0..=1.0).contains(x)) && y1.is_finite() && y2.is_finite();
        if valid { Ok(Self(points)) } else { Err(EaseError::ControlPoints) }
    }

    /// The control points, as `[x1, y1, x2, y2]`.
    pub fn points(self) -> [f32; 4] {
        self.0
    }

    pub(super) fn at(self, t: f32) -> f32 {
        let [x1, y1, x2, y2] = self.0.map(f64::from);
        let (x, y) = (Polynomial::new(x1, x2), Polynomial::new(y1, y2));
        let wanted = f64::from(t);
        // Newton's method, kept inside a bracket that falls back on bisection where x is flat.
        let (mut low, mut high, mut parameter) = (0.0, 1.0, wanted);
        for _ in 0..Self::MOST_ITERATIONS {
            let error = x.at(parameter) - wanted;
            let step = error / x.slope(parameter);
            if error == 0.0 || step.abs() < Self::TOLERANCE {
                break;
            }
            *(if error < 0.0 { &mut low } else { &mut high }) = parameter;
            let next = parameter - step;
            parameter = if low < next && next < high { next } else { 0.5 * (low + high) };
        }
        y.at(parameter) as f32
    }
}

/// One coordinate of a Bézier curve from 0 to 1, as the coefficients of its powers.
struct Polynomial([f64; 3]);

impl Polynomial {
    fn new(first: f64, second: f64) -> Self {
        Self([3.0 * first, 3.0 * (second - 2.0 * first), 1.0 + 3.0 * (first - second)])
    }

    fn at(&self, s: f64) -> f64 {
        s * (self.0[0] + s * (self.0[1] + s * self.0[2]))
    }

    fn slope(&self, s: f64) -> f64 {
        self.0[0] + s * (2.0 * self.0[1] + s * 3.0 * self.0[2])
    }
}

/// At which ends a CSS `steps` ease jumps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Jump {
    /// As soon as it has started.
    Start,
    /// As it ends.
    #[default]
    End,
    /// At both.
    Both,
    /// At neither: 0 and 1 are each held for a step.
    None,
}

impl Jump {
    pub(super) const NAMES: [(&str, Self); 4] =
        [("start", Self::Start), ("end", Self::End), ("both", Self::Both), ("none", Self::None)];
}

/// The shape of a CSS `steps` ease. Made by [`Ease::steps`](super::Ease::steps).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Steps {
    count: u32,
    jump: Jump,
}

impl Steps {
    /// Progress is a rounded quotient. Allowing for that makes a step begin exactly on its boundary.
    const ROUNDING_ALLOWANCE: f64 = 1.0 + 2.0 * f32::EPSILON as f64;

    pub(super) fn new(count: u32, jump: Jump) -> Result<Self, EaseError> {
        let fewest = if jump == Jump::None { 2 } else { 1 };
        if count >= fewest { Ok(Self { count, jump }) } else { Err(EaseError::TooFewSteps) }
    }

    /// The number of equal intervals.
    pub fn count(self) -> u32 {
        self.count
    }

    /// At which ends it jumps.
    pub fn jump(self) -> Jump {
        self.jump
    }

    pub(super) fn at(self, t: f32) -> f32 {
        let count = f64::from(self.count);
        let step = (f64::from(t) * count * Self::ROUNDING_ALLOWANCE).floor().min(count - 1.0);
        let level = match self.jump {
            Jump::Start => (step + 1.0) / count,
            Jump::End => step / count,
            Jump::Both => (step + 1.0) / (count + 1.0),
            Jump::None => step / (count - 1.0),
        };
        level as f32
    }
}
