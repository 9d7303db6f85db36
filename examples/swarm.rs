//! The galaxy of `tempora swarm`, with a slider for its size. Each sprite has a clip and two tweens.

#[path = "../crates/tempora-cli/src/swarm/galaxy.rs"]
mod galaxy;

use tempora::prelude::*;
use tempora::window::{BoxError, Button, Key, Stage};
use tempora_examples::palette::{CARD, GOLD, GREY, PANEL, PAPER};
use tempora_examples::{Demo, VIEW, atlas, hud};

/// The slider's stops, in sprites.
const SIZES: [u32; 9] = [1_000, 2_000, 5_000, 10_000, 20_000, 50_000, 100_000, 200_000, 500_000];
const LAST_STOP: usize = SIZES.len() - 1;
const CARD_AREA: Rect = Rect { min: vec2(-314., -174.), max: vec2(-134., -118.) };
const TRACK: Rect = Rect { min: vec2(-304., -146.), max: vec2(-144., -142.) };

struct Slider {
    stop: usize,
    is_dragged: bool,
}

impl Slider {
    fn follow_input(&mut self, stage: &mut Stage) {
        let pointer = hud::pointer(stage);
        let input = &stage.input;
        let is_on_card = pointer.is_some_and(|at| at == at.clamp(CARD_AREA.min, CARD_AREA.max));
        self.is_dragged |= is_on_card && input.pressed(Button::Left);
        if self.is_dragged
            && let Some(pointer) = pointer
        {
            let share = ((pointer.x - TRACK.min.x) / TRACK.size().x).clamp(0., 1.);
            self.stop = (share * LAST_STOP as f32).round() as usize;
        }
        self.is_dragged &= input.held(Button::Left);
        let keys = isize::from(input.pressed(Key::Right)) - isize::from(input.pressed(Key::Left));
        self.stop = self.stop.saturating_add_signed(keys).min(LAST_STOP);
    }

    fn draw(&self, stage: &mut Stage, sprites: u32) {
        let stats = stage.recent_stats();
        let cost =
            (stats.step_time + stats.extract_time()).as_secs_f64() * 1e9 / f64::from(sprites);
        let knob =
            vec2(TRACK.min.x + TRACK.size().x * self.stop as f32 / LAST_STOP as f32, TRACK.max.y);
        hud::panel(stage, CARD_AREA, CARD);
        hud::centered(
            stage,
            &format!("{} sprites", SIZES[self.stop]),
            vec2(-224., -160.),
            1.5,
            PAPER,
        );
        hud::panel(stage, TRACK, PANEL);
        hud::panel(stage, Rect { max: knob, ..TRACK }, GOLD);
        hud::panel(stage, Rect::around(knob - vec2(0., 2.), vec2(6., 12.)), PAPER);
        hud::centered(
            stage,
            &format!("{cost:.0} ns a sprite and frame"),
            vec2(-224., -127.),
            1.,
            GREY,
        );
    }
}

pub(crate) fn main() -> Result<(), BoxError> {
    let mut stage = Stage::new();
    stage.background = galaxy::BACKGROUND;
    let art = atlas()?.install(&mut stage.sheets, stage.animations.clips_mut(), "")?;
    let clips = galaxy::built_in_clips(&art)?;

    let (mut slider, mut sprites) = (Slider { stop: 4, is_dragged: false }, 0);
    let demo = Demo::new("Swarm", "Drag the slider, or press Left and Right");
    demo.run(&mut stage, |stage| {
        slider.follow_input(stage);
        if sprites != SIZES[slider.stop] && !slider.is_dragged {
            sprites = SIZES[slider.stop];
            let camera = *stage.camera();
            stage.world.clear();
            stage.main_camera = stage.world.spawn((camera,));
            galaxy::spawn(stage, &clips, sprites)?;
        }
        stage.camera().zoom *= VIEW.x / galaxy::VIEW.x;
        slider.draw(stage, sprites.max(1));
        hud::statistics(stage, &format!("tweens {:>11}", 2 * sprites));
        Ok(())
    })
}
