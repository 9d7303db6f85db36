//! `horde`: a game's whole frame, in a world that has been running for long.
//!
//! The [`rules`] say what happens. [`animated`] plays them with Tempora, and [`plain`] with the
//! loops that a hecs user would write.

mod animated;
mod plain;
mod rules;

pub(crate) use animated::animated;
pub(crate) use plain::plain;

#[cfg(test)]
mod tests {
    use tempora::Animations;

    use super::animated::AnimatedHorde;
    use super::plain::PlainHorde;
    use crate::{Scenario, timed_step};

    #[test]
    fn the_plain_horde_draws_about_the_same_quads() {
        let mut ours = AnimatedHorde::new(Animations::new(), 1000).unwrap();
        let mut theirs = PlainHorde::new(1000).unwrap();
        for _ in 0..60 {
            timed_step(&mut ours).unwrap();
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
