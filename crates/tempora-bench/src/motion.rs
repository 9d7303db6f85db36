//! The seeded motions that workloads, plain loops and other libraries all play.

use tempora::glam::{Vec2, vec2};
use tempora::hecs::Entity;
use tempora::{Ease, Rng, Spring, Time, Transform, Tween, TweenError, secs};

/// The size of the area that everything moves in, from the origin.
pub(crate) const AREA: Vec2 = vec2(1920.0, 1080.0);

/// An endless yoyo of a position.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Motion {
    /// Where the first leg starts.
    pub from: Vec2,
    /// Where the first leg ends.
    pub to: Vec2,
    /// The length of one leg.
    pub duration: Time,
    /// How far into the first two legs it begins.
    pub offset: Time,
    /// One of the 31 built-in eases.
    pub ease: Ease,
}

impl Motion {
    /// The motion of entity number `index` in `uniform`: quad in-out, 0.5 to 2 s a leg.
    pub fn uniform(index: usize) -> Self {
        Self { ease: Ease::QuadInOut, ..Self::mixed(index) }
    }

    /// The motion of entity number `index` in `mixed`: the same, with an ease at random.
    pub fn mixed(index: usize) -> Self {
        let rng = &mut Rng::keyed(1, index as u64);
        let seconds = f64::from(rng.between(0.5, 2.0));
        Self {
            from: point(rng),
            to: point(rng),
            duration: secs(seconds),
            offset: secs(2.0 * seconds * f64::from(rng.unit())),
            ease: any_ease(rng),
        }
    }

    /// The motion of entity number `index` in `grouped`: the same, with an ease for each thousand.
    pub fn grouped(index: usize) -> Self {
        Self { ease: Ease::ALL[index / 1000 % Ease::ALL.len()], ..Self::mixed(index) }
    }

    /// The position after `elapsed`, in closed form.
    pub fn position(&self, elapsed: Time) -> Vec2 {
        let legs = (self.offset + elapsed).as_secs() / self.duration.as_secs() % 2.0;
        self.from.lerp(self.to, self.ease.apply(legs.min(2.0 - legs) as f32))
    }

    #[inline]
    pub(crate) fn tween(&self, entity: Entity) -> Tween {
        self.repeat(Tween::from_to(entity, Transform::POSITION, self.from, self.to, self.duration))
    }

    /// Makes `tween` an endless yoyo with this motion's ease and phase.
    #[inline]
    pub(crate) fn repeat(&self, tween: Tween) -> Tween {
        tween.ease(self.ease).yoyo().forever().offset(self.offset)
    }
}

/// A loop of a position through four keys, from the origin.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Keys {
    /// Each key's value, and the length and ease of the way to it.
    pub keys: [(Vec2, Time, Ease); 4],
    /// How far into the loop it begins.
    pub offset: Time,
}

impl Keys {
    /// The keys of entity number `index`, which are 0.25 to 1 s apart.
    pub fn of(index: usize) -> Self {
        let rng = &mut Rng::keyed(9, index as u64);
        let keys =
            [(); 4].map(|()| (point(rng), secs(rng.between(0.25, 1.0).into()), any_ease(rng)));
        let length: Time = keys.iter().map(|&(_, duration, _)| duration).sum();
        Self { keys, offset: secs(length.as_secs() * f64::from(rng.unit())) }
    }
}

/// A spring that pulls a position from the origin.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Pull {
    /// It begins again each time that this has settled.
    pub spring: Spring,
    /// Where it settles.
    pub goal: Vec2,
    /// How far into its settling it begins.
    pub offset: Time,
}

impl Pull {
    /// The spring of entity number `index`. A third each are under-, critically and over-damped.
    ///
    /// # Errors
    /// If the library refuses the spring.
    pub fn of(index: usize) -> Result<Self, TweenError> {
        let rng = &mut Rng::keyed(10, index as u64);
        let stiffness = f64::from(rng.between(30.0, 400.0));
        let ratio = [rng.between(0.2, 0.9), 1.0, rng.between(1.1, 3.0)][rng.below(3) as usize];
        let spring = Spring::new(stiffness, 2.0 * f64::from(ratio) * stiffness.sqrt())?;
        let offset = secs(spring.settling_time().as_secs() * f64::from(rng.unit()));
        Ok(Self { spring, goal: point(rng), offset })
    }
}

/// A one-shot tween of a position, quad in-out, from wherever its entity is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hop {
    /// Where it ends.
    pub to: Vec2,
    /// Its length.
    pub duration: Time,
}

impl Hop {
    /// The hop of entity number `index` in `start`.
    pub fn lone(index: usize) -> Self {
        // Long enough to be still running when memory is measured.
        Self { to: Motion::mixed(index).to, duration: secs(10.0) }
    }

    /// The first hop of entity number `index` in `churn`, and how far into it the entity begins.
    pub fn first(index: usize) -> (Self, Time) {
        let hop = Self::after(index, Time::ZERO);
        let phase = Rng::keyed(5, index as u64).unit();
        (hop, secs(hop.duration.as_secs() * f64::from(phase)))
    }

    /// The hop of 0.25 to 0.75 s that follows one that ended at `time`. It does not depend on the
    /// order in which completions are handled, so every library can play the same hops.
    #[inline]
    pub fn after(index: usize, time: Time) -> Self {
        let rng = &mut Rng::keyed(time.ticks().cast_unsigned(), index as u64);
        Self { to: point(rng), duration: secs(rng.between(0.25, 0.75).into()) }
    }

    #[inline]
    pub(crate) fn tween(self, entity: Entity) -> Tween {
        Tween::to(entity, Transform::POSITION, self.to, self.duration).ease(Ease::QuadInOut)
    }
}

/// How far through its loop of frames entity number `index` begins, from 0 to 1.
pub fn clip_phase(index: usize) -> f32 {
    Rng::keyed(2, index as u64).unit()
}

fn any_ease(rng: &mut Rng) -> Ease {
    Ease::ALL[rng.below(Ease::ALL.len() as u64) as usize]
}

#[inline]
pub(crate) fn point(rng: &mut Rng) -> Vec2 {
    vec2(rng.unit(), rng.unit()) * AREA
}
