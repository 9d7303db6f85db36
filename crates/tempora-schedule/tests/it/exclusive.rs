//! What may run beside a system that has the whole world.

use hecs::World;
use tempora_schedule::{
    Commands, IntoSystem, PartialWorld, Query, Resources, Schedule, Spawner, System, pinned,
};

use crate::support::{Meeting, Position, Velocity, executors};

#[test]
fn only_systems_that_touch_no_component_share_a_wave_with_an_exclusive_one() {
    let shares_a_wave = |other: System| {
        let mut schedule = Schedule::new();
        schedule.add(|_: &mut World, _: &mut u8| {}).add(other);
        schedule.plan().unwrap().waves().count() == 1
    };
    assert!(shares_a_wave((|_: &mut u32| {}).into_system()));
    assert!(!shares_a_wave((|_: &u8| {}).into_system()));
    assert!(!shares_a_wave((|_: Query<&Position>| {}).into_system()));
    assert!(!shares_a_wave((|_: PartialWorld<()>| {}).into_system()));
    assert!(!shares_a_wave((|_: Commands| {}).into_system()));
    assert!(!shares_a_wave((|_: Spawner| {}).into_system()));
    assert!(!shares_a_wave((|_: &World| {}).into_system()));
    assert!(!shares_a_wave((|| {}).run_if(|_: Query<&Position>| true)));
    assert!(!shares_a_wave(pinned(|| {})));
    assert!(!shares_a_wave(Schedule::new().nested("nested")));
}

#[test]
fn exclusive_systems_and_commands_do_not_come_between_two_others() {
    let attend = |meeting: &Meeting| meeting.attend();
    for executor in executors(2) {
        let mut schedule = Schedule::new();
        schedule.add(attend).add(|mut commands: Commands| commands.spawn(()));
        schedule.add(|world: &mut World| assert_eq!(world.len(), 1)).add(attend);
        schedule.run(&mut World::new(), Resources::new().lend(&Meeting::of(2)), &executor).unwrap();
    }
}

#[cfg(feature = "rayon")]
#[test]
fn a_system_runs_beside_an_exclusive_one_which_stays_on_the_calling_thread() {
    let here = std::thread::current().id();
    let exclusive = move |world: &mut World, meeting: &Meeting| {
        assert_eq!(std::thread::current().id(), here);
        world.spawn(());
        meeting.attend();
    };
    for threads in [2, 3, 8] {
        let executor = tempora_schedule::Rayon::with_threads(threads).unwrap();
        for (earlier, overlap) in [(0, false), (1, false), (2, true)] {
            let (mut world, mut schedule) = (World::new(), Schedule::new());
            schedule.add(|meeting: &Meeting| meeting.attend()).set_overlap(overlap);
            (0..earlier).for_each(|_| _ = schedule.add(|_: Query<&mut Position>| {}));
            schedule.add(exclusive).add(|_: Query<&Position>| {});
            schedule.run(&mut world, Resources::new().lend(&Meeting::of(2)), &executor).unwrap();
            assert_eq!(world.len(), 1);
        }
    }
}

#[test]
fn a_failure_that_touches_no_component_stops_all_but_the_exclusive_systems_beside_it() {
    for executor in [1, 2, 8].into_iter().flat_map(executors) {
        let (mut world, mut schedule) = (World::new(), Schedule::new());
        let spawn = |world: &mut World| _ = world.spawn(());
        schedule.add((|| Err("no")).named("refuse")).add(spawn).add(spawn);
        schedule.add(|mut commands: Commands| commands.spawn(())).add(spawn);
        let error = schedule.run(&mut world, &mut Resources::new(), &executor).unwrap_err();
        assert_eq!((error.system(), world.len()), (Some("refuse"), 2));
    }
}

#[test]
fn a_partial_world_conflicts_as_each_of_its_components_would() {
    let mut schedule = Schedule::new();
    let filtered = |_: PartialWorld<hecs::Without<&mut Position, &Velocity>>| {};
    schedule.add(filtered.named("partial")).add((|_: Query<&mut Velocity>| {}).named("other"));
    schedule.add((|_: Query<(&Position, &Velocity)>| {}).named("same"));
    assert!(schedule.plan().unwrap().waves().eq([&["partial", "other"][..], &["same"]]));
    schedule.remove("other").unwrap();
    assert_eq!(schedule.plan().unwrap().waves().count(), 2);
}
