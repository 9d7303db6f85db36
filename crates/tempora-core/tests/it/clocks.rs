use tempora_core::{Clocks, Group, Time, TimeError, ms, secs};

#[test]
fn the_global_speed_multiplies_each_groups_own() {
    let mut clocks = Clocks::new();
    let (slow, still) = (clocks.add_group("slow"), clocks.add_group("still"));
    clocks.set_speed(2.0).unwrap();
    clocks.set_group_speed(slow, 0.1).unwrap();
    clocks.pause(still);
    clocks.advance(ms(500)).unwrap();
    assert_eq!([Group::DEFAULT, slow, still].map(|g| clocks.now(g)), [ms(1000), ms(100), ms(0)]);
    clocks.resume(still);
    clocks.advance(ms(5)).unwrap();
    assert_eq!((clocks.now(still), clocks.dt(still), clocks.host_now()), (ms(10), ms(10), ms(505)));
}

#[test]
fn a_moment_has_one_host_time_whatever_the_steps() {
    let goal = Time::from_ticks(1234);
    let stamp = |step: i64| {
        let mut clocks = Clocks::new();
        clocks.set_speed(0.37).unwrap();
        clocks.set_group_speed(Group::DEFAULT, 1.0 / 3.0).unwrap();
        while clocks.now(Group::DEFAULT) < goal {
            clocks.advance(Time::from_ticks(step)).unwrap();
        }
        let host = clocks.host_time(Group::DEFAULT, goal);
        assert_eq!(clocks.group_time(Group::DEFAULT, host), goal);
        host
    };
    assert_eq!([stamp(1), stamp(77), stamp(1_000_000)], [Time::from_ticks(10_006); 3]);
}

#[test]
fn a_bad_step_is_refused_and_moves_nothing() {
    let mut clocks = Clocks::new();
    let fast = clocks.add_group("fast");
    clocks.set_group_speed(fast, 5000.0).unwrap();
    let before = clocks.clone();
    assert_eq!(clocks.advance(ms(-1)), Err(TimeError::Negative));
    assert_eq!(clocks.advance(secs(f64::NAN)), Err(TimeError::NotANumber));
    assert_eq!(clocks.advance(secs(4e7)), Err(TimeError::TooLong));
    assert_eq!(clocks, before);
}

#[test]
fn groups_are_found_by_name() {
    let mut clocks = Clocks::new();
    let ui = clocks.add_group("menu");
    assert_eq!((clocks.add_group("menu"), clocks.group("menu")), (ui, Ok(ui)));
    assert_eq!(clocks.group("mneu").unwrap_err().nearest(), Some("menu"));
}
