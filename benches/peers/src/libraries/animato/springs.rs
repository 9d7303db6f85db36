//! `springs`, with a scalar `Spring` for each axis. A `SpringN` would allocate to be read.

use animato::{Spring, SpringConfig, Update};
use tempora::glam::Vec2;
use tempora::hecs::World;
use tempora::{Time, Transform};
use tempora_bench::{Pull, Result, STEP};

use super::DT;
use crate::contender::{Contender, Values};
use crate::expected::modulo;
use crate::libraries::hecs;

/// Into how many parts a step is cut. Euler's method blows up on the most damped springs otherwise.
fn parts_of_step(damping: f32) -> u8 {
    if damping * DT < 1.6 { 1 } else { 2 }
}

/// The steps that bring a spring to `elapsed`: what is left over, and then whole ones.
fn steps_to(elapsed: Time) -> impl Iterator<Item = f32> {
    let whole = std::iter::repeat_n(DT, (elapsed.ticks() / STEP.ticks()) as usize);
    std::iter::once(modulo(elapsed, STEP).as_secs_f32()).chain(whole)
}

/// animato's quicker integrator, semi-implicit Euler, which only approximates the closed form.
pub(super) fn euler_spring(spring: tempora::Spring, elapsed: Time) -> f32 {
    let (stiffness, damping) = (spring.stiffness() as f32, spring.damping() as f32);
    let (mut position, mut velocity, parts) = (0.0, 0.0, parts_of_step(damping));
    for dt in steps_to(elapsed).map(|dt| dt / f32::from(parts)) {
        for _ in 0..parts {
            velocity += (stiffness * (1.0 - position) - damping * velocity) * dt;
            position += velocity * dt;
        }
    }
    position
}

/// A spring that begins again whenever Tempora's does.
struct Pulled {
    axes: [Spring; 2],
    goal: Vec2,
    elapsed: Time,
    settling_time: Time,
}

impl Pulled {
    fn new(Pull { spring, goal, offset, .. }: Pull) -> Self {
        let (stiffness, damping) = (spring.stiffness() as f32, spring.damping() as f32);
        let config = SpringConfig { stiffness, damping, ..SpringConfig::default() };
        let axes = [(); 2].map(|()| Spring::new(config.clone()));
        let mut pulled =
            Self { axes, goal, elapsed: offset, settling_time: spring.settling_time() };
        pulled.restart();
        pulled
    }

    /// Goes back to the origin, and from there up to `elapsed`.
    #[cold]
    fn restart(&mut self) {
        for (axis, goal) in self.axes.iter_mut().zip(self.goal.to_array()) {
            axis.snap_to(0.0);
            axis.set_target(goal);
        }
        steps_to(self.elapsed).for_each(|dt| self.update(dt));
    }

    #[inline(always)]
    fn update(&mut self, dt: f32) {
        let parts = parts_of_step(self.axes[0].config.damping);
        for _ in 0..parts {
            for axis in &mut self.axes {
                axis.update(dt / f32::from(parts));
            }
        }
    }
}

pub(super) struct Springs(World);

impl Springs {
    pub(super) fn new(entities: usize) -> Result<Self> {
        let mut world = World::new();
        for index in 0..entities {
            world.spawn((Transform::IDENTITY, Pulled::new(Pull::of(index)?)));
        }
        Ok(Self(world))
    }
}

impl Contender for Springs {
    fn step(&mut self) -> Result {
        for (transform, pulled) in self.0.query_mut::<(&mut Transform, &mut Pulled)>() {
            pulled.elapsed += STEP;
            if pulled.elapsed < pulled.settling_time {
                pulled.update(DT);
            } else {
                pulled.elapsed = modulo(pulled.elapsed, pulled.settling_time);
                pulled.restart();
            }
            transform.position = pulled.axes.each_ref().map(Spring::position).into();
        }
        Ok(())
    }

    fn values(&self) -> Values {
        hecs::positions(&self.0)
    }
}
