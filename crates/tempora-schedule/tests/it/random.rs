//! Random schedules, checked against a loop that calls the same logic with no scheduler.

use std::time::Duration;

use fastrand::Rng;
use hecs::{CommandBuffer, Entity, With, Without, World};
use tempora_schedule::{
    BatchOutput, Commands, EventReader, EventWriter, Events, Executor, IntoSystem, Local, Query,
    Resources, Schedule, System, View, pinned,
};

use crate::support::{HEAVY, executors};

const RUNS: usize = 4;
const STAGES: [&str; 2] = ["early", "late"];

/// One of three component types.
struct Part<const N: usize>(u64);
struct Tag;
/// One of three resource types.
struct Total<const N: usize>(u64);
/// One of three event types.
struct Note<const N: usize>(u64);

/// Changes `value` in a way that shows any change of order.
fn mix(value: &mut u64, with: u64) {
    *value = (value.rotate_left(17) ^ with).wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(1);
}

fn record<const N: usize>(commands: &mut CommandBuffer, entity: Entity, value: u64) {
    match value >> 59 {
        0 => commands.despawn(entity),
        1 => commands.spawn((Part::<N>(value),)),
        2 => commands.insert(entity, (Part::<N>(value), Tag)),
        3 => commands.remove_one::<Part<N>>(entity),
        _ => {}
    }
}

/// The host's state, when there is no scheduler.
struct Plain {
    world: World,
    totals: [u64; 3],
    notes: [Vec<u64>; 3],
}

/// What a system keeps between runs, when there is no scheduler.
#[derive(Default)]
struct Own {
    commands: CommandBuffer,
    notes_seen: [usize; 3],
    calls: u64,
}

/// The same logic twice: as a system, and as a plain function.
#[derive(Clone, Copy)]
struct Logic {
    system: fn(u64) -> System,
    plain: fn(u64, &mut Plain, &mut Own),
    records: bool,
    exclusive: bool,
}

fn logic(system: fn(u64) -> System, plain: fn(u64, &mut Plain, &mut Own)) -> Logic {
    Logic { system, plain, records: false, exclusive: false }
}

/// Systems that read types numbered `A` and write types numbered `B`.
fn catalogue<const A: usize, const B: usize>() -> Vec<Logic> {
    let rows = logic(
        |salt| {
            (move |mut rows: Query<(&Part<A>, &mut Part<B>)>| {
                rows.batch_rows(5).par_for_each(|(a, b)| mix(&mut b.0, a.0 ^ salt));
            })
            .into_system()
        },
        |salt, plain, _| {
            for (a, b) in plain.world.query_mut::<(&Part<A>, &mut Part<B>)>() {
                mix(&mut b.0, a.0 ^ salt);
            }
        },
    );
    let tagged_slices = logic(
        |_| {
            (|mut rows: Query<With<&mut Part<B>, &Tag>>, total: &Total<A>| {
                rows.batch_rows(3).par_for_each_slice(|parts| {
                    parts.iter_mut().for_each(|part| mix(&mut part.0, total.0));
                });
            })
            .into_system()
        },
        |_, plain, _| {
            for part in plain.world.query_mut::<With<&mut Part<B>, &Tag>>() {
                mix(&mut part.0, plain.totals[A]);
            }
        },
    );
    let untagged = logic(
        |_| {
            (|mut rows: Query<Without<&mut Part<B>, &Tag>>, mut calls: Local<u64>| {
                *calls += 1;
                rows.iter().for_each(|part| mix(&mut part.0, *calls));
            })
            .into_system()
        },
        |_, plain, own| {
            own.calls += 1;
            for part in plain.world.query_mut::<Without<&mut Part<B>, &Tag>>() {
                mix(&mut part.0, own.calls);
            }
        },
    );
    let look_up = logic(
        |_| {
            pinned(|mut all: Query<Entity>, parts: View<&Part<A>>, total: &mut Total<B>| {
                let found = all.iter().filter_map(|entity| parts.get(entity));
                found.for_each(|part| mix(&mut total.0, part.0));
            })
        },
        |_, plain, _| {
            for part in plain.world.query_mut::<&Part<A>>() {
                mix(&mut plain.totals[B], part.0);
            }
        },
    );
    let send = logic(
        |salt| {
            (move |mut rows: Query<&Part<A>>,
                   mut found: Local<BatchOutput<Note<B>>>,
                   mut notes: EventWriter<Note<B>>| {
                rows.batch_rows(4).par_collect(&mut found, |a, out| out.push(Note(a.0 ^ salt)));
                notes.extend(found.drain());
            })
            .into_system()
        },
        |salt, plain, _| {
            let parts = plain.world.query_mut::<&Part<A>>().into_iter();
            plain.notes[B].extend(parts.map(|a| a.0 ^ salt));
        },
    );
    let receive = logic(
        |_| {
            (|notes: EventReader<Note<A>>, total: &mut Total<B>| {
                notes.iter().for_each(|note| mix(&mut total.0, note.0));
            })
            .into_system()
        },
        |_, plain, own| {
            for &note in &plain.notes[A][own.notes_seen[A]..] {
                mix(&mut plain.totals[B], note);
            }
        },
    );
    let restructure = logic(
        |salt| {
            (move |mut rows: Query<(Entity, &Part<A>)>, mut commands: Commands| {
                rows.iter().for_each(|(entity, a)| record::<B>(&mut commands, entity, a.0 ^ salt));
            })
            .into_system()
        },
        |salt, plain, own| {
            for (entity, a) in plain.world.query_mut::<(Entity, &Part<A>)>() {
                record::<B>(&mut own.commands, entity, a.0 ^ salt);
            }
        },
    );
    let restructure = Logic { records: true, ..restructure };
    let exclusive = logic(
        |salt| {
            (move |world: &mut World, total: &Total<A>, mut commands: Commands| {
                let entity = world.spawn((Part::<B>(total.0 ^ u64::from(world.len())),));
                commands.insert_one(entity, Part::<A>(salt));
            })
            .into_system()
        },
        |salt, Plain { world, totals, .. }, own| {
            let entity = world.spawn((Part::<B>(totals[A] ^ u64::from(world.len())),));
            own.commands.insert_one(entity, Part::<A>(salt));
        },
    );
    let exclusive = Logic { records: true, exclusive: true, ..exclusive };
    vec![rows, tagged_slices, untagged, look_up, send, receive, restructure, restructure, exclusive]
}

struct Spec {
    logic: Logic,
    salt: u64,
    stage: usize,
    after: Option<usize>,
    conditional: bool,
    enabled: bool,
    cost: Duration,
}

/// Systems in the order added. With `reorder`, some are stated to follow one added later.
fn random_specs(rng: &mut Rng, reorder: bool) -> Vec<Spec> {
    let catalogue = [catalogue::<0, 1>(), catalogue::<1, 2>(), catalogue::<2, 0>()].concat();
    let mut specs: Vec<_> = (0..rng.usize(2..24))
        .map(|_| Spec {
            logic: catalogue[rng.usize(..catalogue.len())],
            salt: rng.u64(..),
            stage: rng.usize(..STAGES.len()),
            after: None,
            conditional: rng.u8(..5) == 0,
            enabled: rng.u8(..10) != 0,
            cost: if rng.u8(..4) == 0 { Duration::ZERO } else { HEAVY },
        })
        .collect();
    let mut possible_order: Vec<_> = (0..specs.len()).collect();
    if reorder {
        rng.shuffle(&mut possible_order);
    }
    possible_order.sort_by_key(|&index| specs[index].stage);
    for position in 1..specs.len() {
        let earlier = possible_order[rng.usize(..position)];
        specs[possible_order[position]].after = (rng.u8(..4) == 0).then_some(earlier);
    }
    specs
}

fn random_world(seed: u64) -> World {
    let (mut rng, mut world) = (Rng::with_seed(seed), World::new());
    for _ in 0..40 {
        let (a, b, c) = (Part::<0>(rng.u64(..)), Part::<1>(rng.u64(..)), Part::<2>(rng.u64(..)));
        match rng.u8(..4) {
            0 => world.spawn((a, b, c)),
            1 => world.spawn((a, b, Tag)),
            2 => world.spawn((b, c)),
            _ => world.spawn((a, c, Tag)),
        };
    }
    world
}

fn condition(total: u64) -> bool {
    total >> 63 == 0
}

fn build(specs: &[Spec]) -> Schedule {
    let mut schedule = Schedule::new();
    STAGES.iter().for_each(|&stage| _ = schedule.add_stage(stage));
    for (index, spec) in specs.iter().enumerate() {
        let mut system = (spec.logic.system)(spec.salt)
            .named(index.to_string())
            .in_stage(STAGES[spec.stage])
            .cost(spec.cost)
            .cost_per_row(spec.cost / 200);
        if let Some(earlier) = spec.after {
            system = system.after(earlier.to_string());
        }
        if spec.conditional {
            system = system.run_if(|total: &Total<0>| condition(total.0));
        }
        schedule.add(system).set_enabled(index.to_string(), spec.enabled).unwrap();
    }
    schedule
}

#[derive(Debug, PartialEq)]
struct Outcome {
    rows: Vec<(Entity, [Option<u64>; 3], bool)>,
    totals: [u64; 3],
    notes: [Vec<u64>; 3],
}

fn outcome(Plain { mut world, totals, notes }: Plain) -> Outcome {
    type Row<'a> =
        (Entity, Option<&'a Part<0>>, Option<&'a Part<1>>, Option<&'a Part<2>>, Option<&'a Tag>);
    let rows = world.query_mut::<Row>().into_iter().map(|(entity, a, b, c, tag)| {
        (entity, [a.map(|a| a.0), b.map(|b| b.0), c.map(|c| c.0)], tag.is_some())
    });
    Outcome { rows: rows.collect(), totals, notes }
}

fn run_plainly(specs: &[Spec], order: &[usize], world: World) -> Outcome {
    let mut plain = Plain { world, totals: [0; 3], notes: Default::default() };
    let mut own: Vec<_> = specs.iter().map(|_| Own::default()).collect();
    let stages = order.chunk_by(|&a, &b| specs[a].stage == specs[b].stage);
    for stage in (0..RUNS).flat_map(|_| stages.clone()) {
        let mut waiting = Vec::<usize>::new();
        let apply = |waiting: &mut Vec<usize>, own: &mut [Own], world: &mut World| {
            waiting.drain(..).for_each(|index| own[index].commands.run_on(world));
        };
        for &index in stage {
            let spec = &specs[index];
            if spec.logic.exclusive || spec.after.is_some_and(|other| waiting.contains(&other)) {
                apply(&mut waiting, &mut own, &mut plain.world);
            }
            if spec.enabled && (!spec.conditional || condition(plain.totals[0])) {
                (spec.logic.plain)(spec.salt, &mut plain, &mut own[index]);
            }
            own[index].notes_seen = plain.notes.each_ref().map(Vec::len);
            waiting.extend(spec.logic.records.then_some(index));
            if spec.logic.exclusive {
                apply(&mut waiting, &mut own, &mut plain.world);
            }
        }
        apply(&mut waiting, &mut own, &mut plain.world);
    }
    outcome(plain)
}

/// Follows a queue from its start, and returns a function that lists all that was sent.
fn listen<const N: usize>(
    resources: &mut Resources,
) -> impl FnOnce(&Resources) -> Vec<u64> + use<N> {
    let mut cursor = Default::default();
    resources.get_or_default::<Events<Note<N>>>().read(&mut cursor);
    move |resources| {
        let notes = resources.get::<Events<Note<N>>>().unwrap().read(&mut cursor);
        notes.iter().map(|note| note.0).collect()
    }
}

fn run_scheduled(mut schedule: Schedule, mut world: World, executor: &dyn Executor) -> Outcome {
    let mut resources = Resources::new();
    let heard =
        (listen::<0>(&mut resources), listen::<1>(&mut resources), listen::<2>(&mut resources));
    resources.insert(Total::<0>(0));
    let (mut second, mut third) = (Total::<1>(0), Total::<2>(0));
    for _ in 0..RUNS {
        let loans = resources.lend_mut(&mut second).lend_mut(&mut third);
        schedule.run(&mut world, loans, executor).unwrap();
    }
    let totals = [resources.get::<Total<0>>().unwrap().0, second.0, third.0];
    let notes = [heard.0(&resources), heard.1(&resources), heard.2(&resources)];
    outcome(Plain { world, totals, notes })
}

#[test]
fn random_schedules_match_plain_serial_execution_on_any_thread_count() {
    let executors: Vec<_> = [1, 2, 3, 8].into_iter().flat_map(executors).collect();
    let (mut shared_waves, mut early_waves) = (0, 0);
    for seed in 0..48 {
        let reorder = seed % 2 == 1;
        let specs = random_specs(&mut Rng::with_seed(seed), reorder);
        let mut schedule = build(&specs);
        let plan = schedule.plan().unwrap();
        shared_waves += plan.waves().filter(|wave| wave.len() > 1).count();

        let mut order: Vec<_> = (0..specs.len()).collect();
        order.sort_by_key(|&index| specs[index].stage);
        if reorder {
            order = plan.order().map(|name| name.parse().unwrap()).collect();
            assert_eq!(order.len(), specs.len());
            for (position, &index) in order.iter().enumerate() {
                assert!(specs[index].after.is_none_or(|other| order[..position].contains(&other)));
            }
        }

        let expected = run_plainly(&specs, &order, random_world(seed));
        for (executor, overlap) in executors.iter().flat_map(|it| [(it, false), (it, true)]) {
            let mut schedule = build(&specs);
            schedule.set_overlap(overlap);
            let plan = schedule.plan().unwrap().to_string();
            early_waves += plan.matches("starts early").count();
            let actual = run_scheduled(schedule, random_world(seed), executor);
            assert!(actual == expected, "seed {seed}, {} threads\n{plan}", executor.threads());
        }
    }
    assert!(shared_waves > 80, "only {shared_waves} waves could show a fault");
    assert!(early_waves > 10 * executors.len(), "only {early_waves} waves started early");
}
