use std::time::Duration;

use fastrand::Rng;
use tempora_schedule::{FixedSteps, StepError};

#[test]
fn an_hour_of_uneven_frames_is_exactly_216_000_steps_at_60_hz() {
    let (mut rng, mut clock) = (Rng::with_seed(1), FixedSteps::per_second(60).unwrap());
    let (mut left, mut steps) = (Duration::from_secs(3600), 0);
    while !left.is_zero() {
        let frame = Duration::from_nanos(rng.u64(..120_000_000)).min(left);
        left -= frame;
        steps += clock.advance(frame).unwrap();
    }
    assert_eq!((steps, clock.alpha(), clock.dropped()), (216_000, 0.0, 0));
}

#[test]
fn steps_and_alpha_match_wide_arithmetic_for_any_rate() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..500 {
        let period = (rng.i64(1..) >> rng.u32(..50)).max(1);
        let rate = (rng.u32(..) >> rng.u32(..32)).max(1);
        let mut clock = FixedSteps::with_rate(rate, period).unwrap();
        let (mut scaled_time, mut steps) = (0_u128, 0_u128);
        for _ in 0..10 {
            let elapsed = rng.i64(0..=period.saturating_mul(1000));
            scaled_time += elapsed as u128 * u128::from(rate);
            steps += u128::from(clock.advance(elapsed).unwrap());
        }
        let period = period as u128;
        assert_eq!(steps + u128::from(clock.dropped()), scaled_time / period);
        assert_eq!(clock.alpha(), (((scaled_time % period) << 24) / period) as f32 / 16_777_216.0);
    }
}

#[test]
fn catching_up_is_capped_and_keeps_the_part_step() {
    let mut clock = FixedSteps::new(Duration::from_millis(10)).unwrap().max_steps(3);
    assert_eq!(clock.advance(Duration::from_micros(102_500)), Ok(3));
    assert_eq!((clock.dropped(), clock.alpha()), (7, 0.25));
    assert_eq!(clock.advance(Duration::ZERO), Ok(0));

    let mut finest = FixedSteps::new(Duration::from_nanos(1)).unwrap();
    assert_eq!(finest.advance(Duration::MAX), Ok(8));
}

#[test]
fn alpha_never_reaches_one() {
    let mut clock = FixedSteps::new(u64::MAX).unwrap();
    assert_eq!(clock.advance(u64::MAX - 1), Ok(0));
    assert!(clock.alpha() < 1.0);
    assert_eq!(clock.advance(u64::MAX), Ok(1));
}

#[test]
fn empty_steps_and_negative_time_are_refused() {
    assert_eq!(FixedSteps::per_second(0), Err(StepError::NotPositive));
    assert_eq!(FixedSteps::new(Duration::ZERO), Err(StepError::NotPositive));
    assert_eq!(FixedSteps::new(-5), Err(StepError::NotPositive));
    let mut clock = FixedSteps::new(4).unwrap();
    clock.advance(1).unwrap();
    assert_eq!((clock.advance(-1), clock.alpha()), (Err(StepError::Backwards), 0.25));
}
