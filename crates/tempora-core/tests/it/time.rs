use std::time::Duration;

use tempora_core::internal::{Cycles, Playhead, Speed};
use tempora_core::{Plays, Rng, Time, TimeError, ms, secs};

#[test]
fn frames_at_common_rates_add_up_to_exactly_a_second() {
    for rate in [12, 24, 25, 30, 60, 90, 120, 144, 1000] {
        assert_eq!(Time::frames(1, rate) * i64::from(rate), secs(1.0));
        assert_eq!(secs(1.0 / f64::from(rate)), Time::frames(1, rate));
    }
    assert_eq!((0..216_000).map(|_| Time::frames(1, 60)).sum::<Time>(), secs(3600.0));
}

#[test]
fn durations_round_to_the_nearest_tick() {
    assert_eq!(Time::from(Duration::from_millis(16)), ms(16));
    assert_eq!(Time::from(Duration::from_nanos(1)), Time::TICK);
    assert_eq!(ms(1500).to_duration(), Duration::from_millis(1500));
    assert_eq!(Time::from(Duration::MAX).check(), Err(TimeError::TooLong));
}

#[test]
fn bad_times_stay_bad_and_say_why() {
    assert_eq!(secs(f64::NAN).check(), Err(TimeError::NotANumber));
    assert_eq!((-secs(f64::NAN) * 3).check_offset(), Err(TimeError::NotANumber));
    assert_eq!(Time::frames(1, 0).check(), Err(TimeError::NotANumber));
    assert!((secs(f64::NAN) + ms(5)).check_offset().is_err());
    assert!((ms(5) - secs(f64::NAN)).check_offset().is_err());
    assert_eq!(secs(f64::NEG_INFINITY).check(), Err(TimeError::Negative));
    assert_eq!(ms(-1).check(), Err(TimeError::Negative));
    assert_eq!(ms(-1).check_offset(), Ok(ms(-1)));
    assert_eq!(secs(f64::INFINITY).check(), Err(TimeError::TooLong));
}

#[test]
fn times_parse_what_they_print() {
    let mut rng = Rng::new(1);
    let random = (0..200).map(|_| Time::from_ticks(rng.next_u64() as i64 >> rng.below(63)));
    for time in [secs(2.0), ms(-250), Time::frames(7, 60), Time::TICK].into_iter().chain(random) {
        assert_eq!(time.to_string().parse(), Ok(time));
    }
    assert_eq!(" 1.5 s".parse(), Ok(ms(1500)));
    for bad in ["", "1", "ms", "NaNs", "infs", "1f@0", "1 minute"] {
        assert!(bad.parse::<Time>().is_err(), "{bad}");
    }
}

#[test]
fn speeds_carry_their_remainder() {
    let third = Speed::new(1.0 / 3.0).unwrap();
    let (mut total, mut carry) = (Time::ZERO, 0);
    for _ in 0..3000 {
        let (covered, left) = third.scale(Time::TICK, carry);
        (total, carry) = (total + covered, left);
    }
    assert_eq!(total.ticks(), 1000);
    assert_eq!(Speed::new(0.1).unwrap().scale(secs(1.0), 0), (ms(100), 0));
    for bad in [f64::NAN, -0.5, 5001.0] {
        assert!(Speed::new(bad).is_err());
    }
}

#[test]
fn a_playhead_reaches_a_position_on_the_tick_that_it_says() {
    let mut rng = Rng::new(2);
    for _ in 0..1000 {
        let mut playhead = Playhead::new(ms(3), secs(100.0));
        playhead.set_speed(ms(3), Speed::new(rng.between(0.01, 9.0).into()).unwrap());
        playhead.set_backwards(ms(3), rng.chance(0.5));
        playhead.set_paused(ms(4) + Time::from_ticks(rng.below(999) as i64), false);
        let sign = if playhead.is_backwards() { -1 } else { 1 };
        let goal = playhead.at(ms(10)) + Time::from_ticks(rng.below(1 << 30) as i64) * sign;
        let when = playhead.reaches(goal);
        assert!(playhead.at(when) * sign >= goal * sign);
        assert!(playhead.at(when - Time::TICK) * sign < goal * sign);
    }
}

#[test]
fn a_boundary_belongs_to_the_next_play_and_a_gap_holds_the_pose() {
    let cycles = Cycles { length: ms(100), gap: ms(50), plays: Plays::Times(3), yoyo: true };
    let shown = |at| (cycles.locate(ms(at)).play, cycles.local(cycles.locate(ms(at))));
    assert_eq!(cycles.total(), ms(400));
    assert_eq!(shown(120), (0, ms(100)));
    assert_eq!(shown(150), (1, ms(100)));
    assert_eq!(shown(175), (1, ms(75)));
    assert_eq!(shown(9999), (2, ms(100)));
}
