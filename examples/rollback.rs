//! Two players in a scene from a file, under the sync test of the rollback library ggrs.
//!
//! On every frame, ggrs rolls the game back, replays it, and fails if any checksum comes out
//! differently. A game that passes can be played over the network with the same three requests.
//!
//! ```text
//! cargo run --release -p tempora-examples --example rollback
//! ```

use std::collections::BTreeSet;
use std::error::Error;

use ggrs::{Config, GgrsRequest, InputStatus, PredictRepeatLast, SessionBuilder};
use serde::{Deserialize, Serialize};
use tempora::assets::{Loader, MemoryFiles};
use tempora::prelude::*;
use tempora::scene::{Host, Scene, SceneOptions};
use tempora::{DrawOrder, EventId, Restore, Snapshot, TweenEvent};

const FPS: u32 = 60;
const FRAMES: u32 = 600;
/// How many frames each rollback goes back.
const DISTANCE: usize = 8;
/// In pixels a frame.
const PACE: f32 = 2.0;

const ARENA: &str = r#"(
    version: 1,
    sheets: {"art": "sprites.json"},
    machines: {
        "rabbit": (
            params: {"walking": Bool, "strike": Trigger},
            states: {
                "idle": (transitions: [(to: "walk", when: ["walking"])]),
                "walk": (transitions: [(to: "idle", when: ["not walking"], fade: "80ms")]),
                "attack": (transitions: [(to: "idle", on_finish: true)]),
            },
            any_state: [(to: "attack", when: ["strike"])],
        ),
    },
    emitters: {
        "dust": (clip: "dust", speed: (min: 10, max: 36), spread: 40, on_marker: [(marker: "step", count: 3)]),
    },
    timelines: {
        "bob": (plays: "forever", yoyo: true, steps: [Tween(field: "y", by: -8, duration: "700ms"), Call("peak")]),
    },
    entities: [
        (name: "left", position: (200, 300), animator: (machine: "rabbit"), emitters: ["dust"]),
        (name: "right", position: (440, 300), animator: (machine: "rabbit"), emitters: ["dust"]),
        (position: (320, 200), animator: "star", play: ["bob"]),
    ],
)"#;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Buttons {
    heading: i8,
    strike: bool,
}

/// The game's own state, which is rolled back because it is registered.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Score(u32);

struct Game {
    world: World,
    anim: Animations,
    scene: Scene,
    players: [Entity; 2],
    /// The markers that have had their sound. Sounds cannot be taken back, so neither is this.
    heard: BTreeSet<EventId>,
    markers: usize,
}

impl Config for Game {
    type Input = Buttons;
    type InputPredictor = PredictRepeatLast;
    type State = Snapshot;
    type Address = ();
}

impl Game {
    fn new() -> Result<Self, Box<dyn Error>> {
        let files = MemoryFiles::new()
            .with("arena.ron", ARENA)
            .with("sprites.json", include_bytes!("../assets/sprites.json"))
            .with("sprites.png", include_bytes!("../assets/sprites.png"));
        let (mut world, mut anim) = (World::new(), Animations::new());
        let (mut sheets, mut order) = (Sheets::new(), DrawOrder::new());
        let host = Host::new(&mut world, &mut anim, &mut sheets, &mut order);
        let scene =
            Scene::spawn(host, &Loader::new(files).scene("arena.ron")?, SceneOptions::new())?;

        anim.register_component::<Score>("score");
        let players = [scene.entity("left")?, scene.entity("right")?];
        for player in players {
            world.insert_one(player, Score::default())?;
        }
        Ok(Self { world, anim, scene, players, heard: BTreeSet::new(), markers: 0 })
    }

    fn handle(&mut self, request: GgrsRequest<Self>) -> Result<(), Box<dyn Error>> {
        let Self { world, anim, .. } = self;
        match request {
            GgrsRequest::SaveGameState { cell, frame } => {
                // Overwriting the cell's old snapshot reuses its memory.
                let old = cell.data().map(|mut old| std::mem::take(old.as_mut_dangerous()));
                let mut snapshot = old.unwrap_or_default();
                anim.snapshot(world, &mut snapshot);
                cell.save(frame, Some(snapshot), Some(anim.checksum(world).into()));
            }
            GgrsRequest::LoadGameState { cell, .. } => {
                let snapshot = cell.data().ok_or("ggrs asked for a frame that was never saved")?;
                anim.restore(world, &snapshot, Restore::World);
            }
            GgrsRequest::AdvanceFrame { inputs } => self.advance(&inputs)?,
        }
        Ok(())
    }

    fn advance(&mut self, inputs: &[(Buttons, InputStatus)]) -> Result<(), Box<dyn Error>> {
        let Self { world, anim, .. } = self;
        for (&player, (buttons, _)) in self.players.iter().zip(inputs) {
            world.get::<&mut Transform>(player)?.position.x += f32::from(buttons.heading) * PACE;
            let mut animator = anim.animator(world, player)?;
            animator.set("walking", buttons.heading != 0)?;
            if buttons.strike {
                animator.trigger("strike")?;
            }
        }
        anim.step(world, Time::frames(1, FPS))?;
        Vec::from_iter(anim.events()).iter().try_for_each(|event| self.react(event))
    }

    /// A blow scores and throws up a coin, which goes when its tween ends.
    fn react(&mut self, event: &Event) -> Result<(), Box<dyn Error>> {
        let Self { world, anim, .. } = self;
        match event {
            Event::Animator(raised) => {
                let AnimatorEventKind::Marker { marker, .. } = raised.kind else { return Ok(()) };
                self.markers += 1;
                // A game would play the sound if the id is new, and forget ids too old to replay.
                self.heard.insert(event.id());
                if marker == anim.clips().marker("hit")? {
                    world.get::<&mut Score>(raised.entity)?.0 += 1;
                    let place = *world.get::<&Transform>(raised.entity)?;
                    let spin = Animator::new(self.scene.clip("coin")?);
                    let coin = world.spawn((place, Sprite::new(FrameId(0)), spin));
                    let toss = Tween::by(coin, Transform::Y, -60.0, ms(400)).ease(Ease::QuadOut);
                    anim.start(world, toss.begin_at(raised.time))?;
                }
            }
            Event::Tween(TweenEvent { target, kind: TweenEventKind::Completed, .. }) => {
                world.despawn(*target)?;
            }
            _ => {}
        }
        Ok(())
    }
}

/// Plays with random buttons, and fails at the first replay that differs.
fn sync_test(game: &mut Game) -> Result<(), Box<dyn Error>> {
    let builder = SessionBuilder::<Game>::new().with_max_prediction_window(DISTANCE + 1);
    let mut session = builder.with_check_distance(DISTANCE).start_synctest_session()?;
    let (mut rng, mut held) = (Rng::new(1), [Buttons::default(); 2]);
    for _ in 0..FRAMES {
        for (player, buttons) in held.iter_mut().enumerate() {
            if rng.chance(0.03) {
                buttons.heading = rng.below(3) as i8 - 1;
            }
            buttons.strike = rng.chance(0.015);
            session.add_local_input(player, *buttons)?;
        }
        session.advance_frame()?.into_iter().try_for_each(|request| game.handle(request))?;
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut game = Game::new()?;
    sync_test(&mut game)?;

    let Game { world, anim, players: [left, right], heard, markers, .. } = &game;
    let score = |player| world.get::<&Score>(player).map(|score| score.0);
    println!("{FRAMES} frames stayed in sync, each replayed {DISTANCE} times.");
    println!("The score is {} to {}.", score(*left)?, score(*right)?);
    println!("Markers fired {markers} times, replays included, for {} sounds.", heard.len());
    println!("The last checksum is {:016x}.", anim.checksum(world));
    Ok(())
}

#[test]
fn the_sync_test_catches_state_that_is_not_rolled_back() {
    use std::sync::atomic::{AtomicU32, Ordering};

    let mut game = Game::new().unwrap();
    let calls = AtomicU32::new(0);
    game.anim.add_condition("is_due", move |_, _| calls.fetch_add(1, Ordering::Relaxed) == 100);
    game.anim.add_clip(ClipDef::new("still", [FrameId(0)])).unwrap();
    let leaky = MachineDef::new("leaky")
        .state("wait", "still", [Transition::to("go").when_fn("is_due")])
        .state("go", "still", []);
    game.world.spawn((StateMachine::new(game.anim.add_machine(leaky).unwrap()),));

    let error = sync_test(&mut game).unwrap_err();
    assert!(matches!(error.downcast_ref(), Some(ggrs::GgrsError::MismatchedChecksum { .. })));
}
