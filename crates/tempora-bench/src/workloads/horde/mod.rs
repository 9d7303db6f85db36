//! `horde`: a game's whole frame, in a world that has been running for long.
//!
//! The [`rules`] say what happens. [`animated`] plays them with Tempora, in a [`basic`] or a
//! [`styled`] look, and [`plain`] with the loops that a hecs user would write.

mod animated;
mod basic;
mod plain;
mod rules;
mod styled;

use tempora::Animations;

use self::animated::AnimatedHorde;
pub(crate) use self::plain::plain;
use crate::{Result, Scenario};

pub(crate) fn basic(anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    Ok(Box::new(AnimatedHorde::<basic::Basic>::new(anim, count)?))
}

pub(crate) fn styled(anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    Ok(Box::new(AnimatedHorde::<styled::Styled>::new(anim, count)?))
}

#[cfg(test)]
mod tests {
    use tempora::Animations;

    use super::plain::PlainHorde;
    use crate::timed_step;

    #[test]
    fn the_plain_horde_draws_about_the_same_quads() {
        let mut ours = super::basic(Animations::new(), 1000).unwrap();
        let mut theirs = PlainHorde::new(1000).unwrap();
        for _ in 0..60 {
            timed_step(&mut *ours).unwrap();
            timed_step(&mut theirs).unwrap();
        }
        let (ours, theirs) = (ours.drawing().unwrap().0.instances(), theirs.instances.as_slice());
        assert!(ours.len().abs_diff(theirs.len()) < ours.len() / 20, "{}", theirs.len());
        // Shadows come first, and only the host and the punches move them.
        for (ours, theirs) in ours.iter().zip(theirs).take(250) {
            assert!((ours.origin.y - theirs.origin.y).abs() < 12.0 && ours.region == theirs.region);
        }
    }
}
