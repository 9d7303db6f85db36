//! Seeded random clips and machines: the size of the steps must not matter.

use tempora_core::{FrameId, PlayState, Plays, Rng, Time, ms, secs};
use tempora_state::internal::{is_machine_due, try_quiet_frame};
use tempora_state::{
    Animator, AnimatorEventKind, ClipChoice, ClipDef, ClipDirection, ClipFrame, Clips, Looping,
    MachineDef, Machines, PlayOptions, Player, StateMachine, Transition,
};

const NAMES: [&str; 4] = ["a", "b", "c", "d"];
const DIRECTIONS: [ClipDirection; 4] = [
    ClipDirection::Forward,
    ClipDirection::Reverse,
    ClipDirection::PingPong,
    ClipDirection::PingPongReverse,
];
const SPEEDS: [f64; 7] = [1.0, 1.0, 0.37, 0.5, 1.0 / 3.0, 2.0, 7.77];

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    *rng.pick(items).unwrap()
}

/// Up to `most` ms. Half are round, so that exits, boundaries and steps often coincide.
fn time(rng: &mut Rng, most: u64) -> Time {
    if rng.chance(0.5) {
        ms(50 + 50 * rng.below(most / 50) as i64)
    } else {
        ms(5) + Time::from_ticks(rng.below(ms(most as i64).ticks() as u64) as i64)
    }
}

fn clip(rng: &mut Rng, name: &str) -> ClipDef {
    let count = 1 + rng.below(5);
    let frames = (0..count).map(|_| {
        let mut frame = ClipFrame::new(FrameId(rng.below(1000) as u32));
        frame.duration = rng.chance(0.3).then(|| time(rng, 200));
        frame.markers = (0..rng.below(3)).map(|_| pick(rng, &NAMES).into()).collect();
        frame
    });
    let plays = [Plays::Forever, Plays::Forever, Plays::ONCE, Plays::Times(2), Plays::Times(5)];
    ClipDef::new(name, frames.collect::<Vec<_>>())
        .fps(pick(rng, &[10.0, 11.0, 20.0, 24.0]))
        .direction(pick(rng, &DIRECTIONS))
        .plays(pick(rng, &plays))
}

fn timed_transition(rng: &mut Rng) -> Transition {
    let to = Transition::to(pick(rng, &NAMES));
    let mut transition = if rng.chance(0.5) { to.on_finish() } else { to.at(time(rng, 700)) };
    transition.keep_phase = rng.chance(0.3);
    transition.reenter = rng.chance(0.3);
    transition.fade = if rng.chance(0.4) { time(rng, 300) } else { Time::ZERO };
    match rng.below(6) {
        0 => transition.when("flag"),
        1 => transition.when_triggered("go"),
        _ => transition,
    }
}

#[derive(Clone)]
struct Case {
    clips: Clips,
    machines: Machines,
    player: Player,
    events: Vec<(Time, AnimatorEventKind)>,
}

impl Case {
    fn new(rng: &mut Rng) -> Self {
        let (mut clips, mut machines) = (Clips::new(), Machines::new());
        let ids = clips.insert_all(NAMES.map(|name| clip(rng, name))).unwrap();
        let mut def = MachineDef::new("m").bool("flag").trigger("go").number("n");
        for state in NAMES {
            let choice = [0.0, 0.5].map(|threshold| (threshold, pick(rng, &NAMES)));
            let ways: Vec<_> = (0..rng.below(4)).map(|_| timed_transition(rng)).collect();
            def = def.state(state, ClipChoice::by_number("n", choice), ways);
        }
        def.any_state.extend(rng.chance(0.3).then(|| timed_transition(rng)));
        let id = machines.insert(def, &clips).unwrap();

        let mut animator = Animator::new(ids[0]).with_speed(pick(rng, &SPEEDS)).unwrap();
        animator = animator.with_frame_events(true);
        if rng.chance(0.5) {
            animator = animator.with_random_phase(rng);
        }
        let player = if rng.chance(0.8) {
            Player::with_machine(animator, StateMachine::new(id))
        } else {
            Player::new(animator)
        };
        Self { clips, machines, player, events: Vec::new() }
    }

    fn step(&mut self, dt: Time) {
        self.player.step(&self.clips, &self.machines, dt).unwrap();
        self.events.extend(self.player.events());
    }

    fn step_in_pieces(&mut self, rng: &mut Rng, mut left: Time, longest: u64) {
        while left > Time::ZERO {
            let dt = if rng.chance(0.1) { Time::ZERO } else { time(rng, longest).min(left) };
            self.step(dt);
            left -= dt;
        }
    }

    /// Sets a parameter or uses a control, and lets what that causes settle in empty steps.
    fn meddle(&mut self, mut rng: Rng) {
        let rng = &mut rng;
        let Self { clips, machines, player, .. } = self;
        let (_, machine) = machines.iter().next().unwrap();
        if let Some(instance) = player.machine_mut() {
            instance.set(machine.param("flag").unwrap(), rng.chance(0.5)).unwrap();
            instance.set(machine.param("n").unwrap(), rng.unit()).unwrap();
            instance.trigger(machine.param("go").unwrap()).unwrap();
        }
        let mut options = PlayOptions::new().fade(time(rng, 300));
        options.keep_phase = rng.chance(0.5);
        let mut control = player.control(clips, machines);
        match rng.below(10) {
            0 => control.play(clips.id(pick(rng, &NAMES)).unwrap(), options).unwrap(),
            1 => control.seek_firing(time(rng, 2000)).unwrap(),
            2 => control.set_speed(pick(rng, &SPEEDS)).unwrap(),
            3 => control.set_looping(pick(rng, &[Looping::Always, Looping::Once])),
            4 => control.pause(),
            5 => control.stop(),
            _ => control.resume(),
        }
        self.step(Time::ZERO);
    }

    fn assert_same_state(&self, other: &Self, seed: u64) {
        let state = |case: &Self| {
            let (player, animator) = (&case.player, case.player.animator());
            let place = (animator.pose(&case.clips), animator.time(player.now()));
            (animator.clip(), place, animator.state(), player.fade(), player.machine().cloned())
        };
        assert_eq!(state(self), state(other), "seed {seed}");
    }

    fn changes_of_state(&self) -> u64 {
        let count = |&(_, kind): &(Time, AnimatorEventKind)| match kind {
            AnimatorEventKind::StateChanged { .. } => 1,
            AnimatorEventKind::StatesSkipped { count, .. } => count,
            _ => 0,
        };
        self.events.iter().map(count).sum()
    }

    fn loops(&self) -> u64 {
        let count = |&(_, kind): &(Time, AnimatorEventKind)| match kind {
            AnimatorEventKind::Looped { count, .. } => count,
            _ => 0,
        };
        self.events.iter().map(count).sum()
    }
}

#[test]
fn one_long_step_equals_many_short_ones() {
    let mut changes_of_state = 0;
    for seed in 0..1000 {
        let rng = &mut Rng::new(seed);
        let mut long = Case::new(rng);
        let mut short = long.clone();
        for round in 0..5 {
            let span = time(rng, 3000);
            long.step(span);
            short.step_in_pieces(rng, span, 100);
            assert_eq!(long.events, short.events, "seed {seed}");
            long.assert_same_state(&short, seed);
            long.meddle(Rng::keyed(seed, round));
            short.meddle(Rng::keyed(seed, round));
        }
        changes_of_state += long.changes_of_state();
    }
    assert!(changes_of_state > 5000, "the machines barely moved");
}

#[test]
fn a_step_that_skips_cycles_ends_where_shorter_ones_do() {
    let (mut skipped_states, mut skipped_loops) = (0, 0);
    for seed in 0..60 {
        let rng = &mut Rng::new(seed);
        let mut long = Case::new(rng);
        let mut short = long.clone();
        let span = secs(1500.0 / long.player.animator().speed()) + time(rng, 1000);
        long.step(span);
        short.step_in_pieces(rng, span, 1000);

        long.assert_same_state(&short, seed);
        assert_eq!(long.changes_of_state(), short.changes_of_state(), "seed {seed}");
        let skips = |kind: &_| matches!(kind, AnimatorEventKind::StatesSkipped { .. });
        if long.events.iter().any(|(_, kind)| skips(kind)) {
            skipped_states += 1;
        } else if long.events.len() < short.events.len() {
            assert_eq!(long.loops(), short.loops(), "seed {seed}");
            skipped_loops += 1;
        }
    }
    assert!(skipped_states >= 5 && skipped_loops >= 5, "{skipped_states} and {skipped_loops}");
}

#[test]
fn playing_shows_what_the_clip_has_at_that_time() {
    for seed in 0..300 {
        let rng = &mut Rng::new(seed);
        let (mut clips, machines) = (Clips::new(), Machines::new());
        let id = clips.insert(clip(rng, "a")).unwrap();
        let (clip, hundredths) = (clips.get(id).unwrap(), 1 + rng.below(400) as i64);
        let mut player =
            Player::new(Animator::new(id).with_speed(hundredths as f64 / 100.0).unwrap());
        for _ in 0..50 {
            player.step(&clips, &machines, time(rng, 100)).unwrap();
            let position = Time::from_ticks(player.now().ticks() * hundredths / 100);
            assert_eq!(player.animator().pose(&clips), Some(clip.pose_at(position)), "seed {seed}");
            let is_over = clip.total_duration().is_some_and(|duration| position >= duration);
            assert_eq!(player.animator().state() == PlayState::Complete, is_over, "seed {seed}");
        }
    }
}

#[test]
fn the_quiet_shortcut_agrees_with_a_driver_or_changes_nothing() {
    let mut taken = 0;
    for seed in 0..300 {
        let rng = &mut Rng::new(seed);
        let mut case = Case::new(rng);
        case.player.control(&case.clips, &case.machines).set_frame_events(false);
        for round in 0..20 {
            case.meddle(Rng::keyed(seed, round));
            let (before, dt) = (*case.player.animator(), time(rng, 100));
            let mut shortcut = before;
            assert_eq!(try_quiet_frame(&mut shortcut, &case.clips, Time::NEVER), None);
            let pose = try_quiet_frame(&mut shortcut, &case.clips, case.player.now() + dt);
            let machine_is_due = case.player.machine().is_some_and(is_machine_due);
            case.step(dt);
            if pose.is_none() {
                assert_eq!(shortcut, before, "seed {seed}");
            } else if !machine_is_due {
                assert_eq!((&shortcut, pose), (case.player.animator(), shortcut.pose(&case.clips)));
                assert_eq!(case.player.events(), [], "seed {seed}");
                taken += 1;
            }
        }
    }
    assert!(taken > 50, "{taken}");
}
