use hecs::{Without, World};
use tempora_schedule::{BatchOutput, Executor, IntoSystem, Query, Resources, Schedule};

use crate::support::{HEAVY, Meeting, NeverForks, Player, Position, Velocity, executors};

/// Positions 0 to 24, in archetypes of 10, 10 and 5 rows.
fn world() -> World {
    let mut world = World::new();
    world.extend((0..10).map(|n| (Position(n),)));
    world.extend((10..20).map(|n| (Position(n), Velocity(100))));
    world.extend((20..25).map(|n| (Position(n), Player)));
    world
}

fn output_of<M>(system: impl IntoSystem<M>, executor: &dyn Executor) -> Vec<i64> {
    let (mut output, mut resources) = (BatchOutput::<i64>::new(), Resources::new());
    let loans = resources.lend_mut(&mut output);
    Schedule::new().add(system).run(&mut world(), loans, executor).unwrap();
    output.drain().collect()
}

#[test]
fn rows_are_visited_once_and_collected_in_order_at_any_batch_size() {
    for executor in [1, 2, 3, 8].into_iter().flat_map(executors) {
        for size in [0, 3, 10, u32::MAX] {
            let system = move |mut rows: Query<&mut Position>, output: &mut BatchOutput<i64>| {
                rows.iter().for_each(|position| position.0 += 1);
                rows.batch_rows(size).par_for_each(|position| position.0 += 1);
                rows.iter().for_each(|position| position.0 += 1);
                rows.par_for_each_slice(|all| all.iter_mut().for_each(|position| position.0 += 1));
                rows.par_collect(output, |position, output| output.push(position.0));
            };
            assert_eq!(output_of(system.cost_per_row(HEAVY), &executor), Vec::from_iter(4..29));
        }
    }
}

#[test]
fn slices_line_up_and_never_cross_archetypes() {
    type Bodies<'a> = Without<(&'a Position, Option<&'a mut Velocity>), &'a Player>;
    fn sums(mut rows: Query<Bodies>, output: &mut BatchOutput<i64>) {
        rows.batch_rows(4).par_collect_slices(output, |(positions, velocities), output| {
            let velocities = velocities.into_iter().flatten().map(|velocity| velocity.0);
            output.push(positions.iter().map(|position| position.0).chain(velocities).sum());
        });
    }
    for executor in [1, 3].into_iter().flat_map(executors) {
        assert_eq!(output_of(sums.cost_per_row(HEAVY), &executor), [6, 22, 17, 446, 462, 237]);
    }
}

#[test]
fn costly_rows_overlap() {
    fn by_row(mut rows: Query<&Player>) {
        let meeting = Meeting::of(5);
        rows.par_for_each(|_| meeting.attend());
    }
    fn by_slice(mut rows: Query<&Player>) {
        let meeting = Meeting::of(5);
        rows.par_for_each_slice(|_| meeting.attend());
    }
    for executor in executors(5) {
        let mut schedule = Schedule::new();
        schedule.add(by_row.cost_per_row(HEAVY)).add(by_slice.cost_per_row(HEAVY).after(by_row));
        schedule.run(&mut world(), &mut Resources::new(), &executor).unwrap();
    }
}

#[test]
fn a_few_cheap_rows_run_inline() {
    fn system(mut rows: Query<&mut Position>, output: &mut BatchOutput<i64>) {
        rows.batch_rows(1).par_for_each(|position| position.0 += 1);
        rows.par_for_each_slice(|positions| positions[0].0 += 1);
        rows.par_collect(output, |position, output| output.push(position.0));
    }
    assert_eq!(output_of(system, &NeverForks), Vec::from_iter(2..27));
}

#[test]
fn loops_and_batches_alternate_beside_another_query() {
    fn system(
        mut velocities: Query<&Velocity>,
        mut rows: Query<&mut Position>,
        output: &mut BatchOutput<i64>,
    ) {
        for velocity in &mut velocities {
            assert_eq!(rows.iter().len(), 25);
            for position in &mut rows {
                position.0 += velocity.0;
            }
            rows.iter().for_each(|position| position.0 += 1);
            rows.par_collect(output, |position, output| output.push(position.0));
        }
    }
    for executor in [1, 3].into_iter().flat_map(executors) {
        assert_eq!(output_of(system.cost_per_row(HEAVY), &executor), Vec::from_iter(1010..1035));
    }
}
