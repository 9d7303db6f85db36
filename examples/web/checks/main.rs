//! What `scripts/web-check` runs in the browser, apart from the page itself.

mod mixed;
mod sampler;
#[expect(dead_code, reason = "the page calls its `scene_hash`, not its `main`")]
#[path = "../../../crates/tempora/examples/scene_hash.rs"]
mod scene_hash;

use tempora::prelude::*;
use tempora::schedule::{Profile, Rayon, Resources, Schedule};
use tempora::window::{BoxError, Button, Key, Options, Stage, show_errors};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Tells the check what a frame saw, as JSON.
    #[wasm_bindgen(js_name = recordFrame)]
    fn record_frame(json: &str);
}

/// Runs one program.
#[wasm_bindgen]
pub fn start(program: &str) {
    show_errors(|| match program {
        "probe" => probe(),
        "sampler" => sampler::run(),
        _ => Err(format!("there is no program called `{program}`").into()),
    });
}

/// Shows a fetched sheet and records its input. F fails, P panics and Escape quits.
fn probe() -> Result<(), BoxError> {
    let mut stage = Stage::new();
    let art = stage.load_sheet("assets/sprites.json")?;
    let place = Transform::IDENTITY.with_scale(Vec2::splat(4.));
    let rabbit = stage.world.spawn((place, Sprite::new(art.frame("walk_0")?)));
    let turn = Tween::by(rabbit, Transform::ROTATION, std::f32::consts::TAU, secs(7.));
    stage.animations.start(&mut stage.world, turn.forever())?;

    stage.run(Options::new("Probe").size(320, 180), |stage| {
        let input = &stage.input;
        assert!(!input.pressed(Key::P), "the probe was told to panic");
        if input.pressed(Key::F) {
            return Err("the probe was told to <b>fail</b>".into());
        }
        record_frame(&format!(
            r#"{{"size":{},"scale":{},"dt":{},"pointer":{},"wheel":{},"clicked":{},"space":{}}}"#,
            stage.size(),
            stage.scale_factor(),
            stage.dt.as_secs(),
            input.pointer().map_or("null".to_owned(), |at| at.to_string()),
            input.wheel().y,
            input.pressed(Button::Left),
            input.held(Key::Space),
        ));
        if input.pressed(Key::Escape) {
            stage.quit();
        }
        Ok(())
    })?;
    Ok(())
}

/// The name of the instruction set in use.
#[wasm_bindgen]
pub fn simd() -> String {
    tempora::Simd::detect().name().to_owned()
}

/// The milliseconds that a profile gives a busy system, on the default executor.
///
/// # Errors
/// If the schedule fails.
#[wasm_bindgen(js_name = profiledMilliseconds)]
pub fn profiled_milliseconds() -> Result<f64, JsError> {
    fn count() {
        (0..10_000_000).for_each(|number| _ = std::hint::black_box(number));
    }
    let mut schedule = Schedule::new();
    schedule.add(count).start_profile(Profile::new());
    schedule.run(&mut World::new(), &mut Resources::new(), &Rayon::default())?;
    let profile = schedule.take_profile().ok_or_else(|| JsError::new("there is no profile"))?;
    Ok(profile.timings().map(|timing| timing.total().as_secs_f64() * 1e3).sum())
}

fn main() {}
