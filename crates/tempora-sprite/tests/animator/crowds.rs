//! Many animators at once.

use hecs::{Entity, World};
use tempora_core::{Clocks, FrameId, Plays, Rng, Time, ms};
use tempora_schedule::{Executor, Rayon, Serial};
use tempora_sprite::{AnimatorEvent, Animators, Sprite};
use tempora_state::{
    Animator, Fade, MachineDef, MachineId, Param, Player, StateMachine, Transition, Trigger,
};

use crate::stage::{marked, strip};

const DT: Time = Time::frames(1, 60);

struct Crowd {
    world: World,
    clocks: Clocks,
    animators: Animators,
    machine: MachineId,
    speed: Param<f32>,
    strike: Param<Trigger>,
    entities: Vec<Entity>,
}

impl Crowd {
    fn new(count: u64) -> Self {
        let mut animators = Animators::new();
        let clips = [
            strip("idle", 0, 2),
            marked(strip("walk", 10, 3).fps(24.0), &[(1, "step")]),
            marked(strip("attack", 20, 2).plays(Plays::ONCE), &[(1, "hit")]),
        ];
        animators.clips_mut().insert_all(clips).unwrap();
        let to = Transition::to;
        let def = MachineDef::new("m")
            .number("speed")
            .trigger("strike")
            .state("idle", "idle", [to("walk").when_gt("speed", 0.5).fade(ms(50))])
            .state("walk", "walk", [to("idle").on_finish().when_lte("speed", 0.5)])
            .state("attack", "attack", [to("idle").at(ms(170))])
            .any_state(to("attack").when_triggered("strike"));
        let machine = animators.add_machine(def).unwrap();
        let speed = animators.machines().param(machine, "speed").unwrap();
        let strike = animators.machines().param(machine, "strike").unwrap();

        let mut world = World::new();
        let parts = |index| (Sprite::new(FrameId(0)), animator(index), StateMachine::new(machine));
        let entities = world.spawn_batch((0..count).map(parts)).collect();
        Self { world, clocks: Clocks::new(), animators, machine, speed, strike, entities }
    }

    /// Sets parameters by the entity and the time alone.
    fn steer(&self, entity: Entity, machine: &mut StateMachine) {
        let mut rng = Rng::keyed(self.clocks.host_now().ticks() as u64, entity.id().into());
        if rng.chance(0.1) {
            machine.set(self.speed, rng.unit()).unwrap();
        }
        if rng.chance(0.02) {
            machine.trigger(self.strike).unwrap();
        }
    }

    fn step(&mut self, executor: &dyn Executor) -> &[AnimatorEvent] {
        for (entity, machine) in &mut self.world.query::<(Entity, &mut StateMachine)>() {
            self.steer(entity, machine);
        }
        self.clocks.advance(DT).unwrap();
        self.animators.step(&mut self.world, &self.clocks, executor);
        self.animators.events()
    }

    fn sprite(&self, entity: Entity) -> Sprite {
        *self.world.get::<&Sprite>(entity).unwrap()
    }
}

/// Every third animator is in step with the others, so that events tie.
fn animator(index: u64) -> Animator {
    let mut rng = Rng::keyed(1, index);
    match index % 3 {
        0 => Animator::default(),
        1 => Animator::default().with_random_phase(&mut rng),
        _ => Animator::default().with_speed(rng.between(0.2, 9.0).into()).unwrap(),
    }
}

#[test]
fn an_animator_with_a_machine_and_a_fade_takes_96_bytes() {
    assert_eq!(size_of::<Animator>() + size_of::<StateMachine>() + size_of::<Fade>(), 96);
}

#[test]
fn each_of_a_crowd_does_what_a_lone_player_does() {
    let mut crowd = Crowd::new(300);
    let player = |index| Player::with_machine(animator(index), StateMachine::new(crowd.machine));
    let mut players: Vec<_> = (0..300).map(player).collect();
    for _ in 0..90 {
        let mut expected = Vec::new();
        for (player, &entity) in players.iter_mut().zip(&crowd.entities) {
            crowd.steer(entity, player.machine_mut().unwrap());
            player.step(crowd.animators.clips(), crowd.animators.machines(), DT).unwrap();
            expected.extend(player.events().iter().map(|&(time, kind)| (time, entity, kind)));
        }
        expected.sort_by_key(|&(time, entity, _)| (time, entity));
        let events = crowd.step(&Serial).iter().map(|event| (event.time, event.entity, event.kind));
        assert_eq!(events.collect::<Vec<_>>(), expected);

        for (player, &entity) in players.iter().zip(&crowd.entities) {
            let Sprite { frame, fade, .. } = crowd.sprite(entity);
            assert_eq!(frame, player.animator().pose(crowd.animators.clips()).unwrap().frame);
            let fade = fade.is_running().then_some((fade.frame, fade.weight));
            assert_eq!(fade, player.fade().map(|(pose, weight)| (pose.frame, weight)));
        }
    }
}

#[test]
fn results_depend_on_neither_threads_nor_rows() {
    let (mut plain, mut shuffled) = (Crowd::new(30_000), Crowd::new(30_000));
    let (pool, mut rng) = (Rayon::with_threads(3).unwrap(), Rng::new(5));
    for _ in 0..12 {
        for _ in 0..1000 {
            let entity = *rng.pick(&shuffled.entities).unwrap();
            match rng.below(3) {
                0 => shuffled.world.insert_one(entity, 0u8).unwrap(),
                1 => shuffled.world.insert_one(entity, 0u16).unwrap(),
                _ => drop(shuffled.world.remove_one::<u8>(entity)),
            }
        }
        let expected = plain.step(&Serial);
        assert!(expected.len() > 1000);
        assert!(shuffled.step(&pool) == expected);
    }
    assert!(plain.entities.iter().all(|&entity| plain.sprite(entity) == shuffled.sprite(entity)));
}

#[test]
fn a_warm_step_allocates_nothing() {
    let mut crowd = Crowd::new(5000);
    for &entity in &crowd.entities {
        crowd.world.insert_one(entity, Fade::NONE).unwrap();
    }
    let mut allocations = |steps| {
        allocation_counter::measure(|| (0..steps).for_each(|_| _ = crowd.step(&Serial))).count_total
    };
    assert!(allocations(40) > 0, "the counter must see the buffers being made");
    assert_eq!(allocations(10), 0);
}
