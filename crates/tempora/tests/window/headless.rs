//! What a stage does each frame, seen through the CPU renderer.

use tempfile::TempDir;
use tempora::glam::{Vec2, vec2};
use tempora::window::{BoxError, Button, Key, Options, Report, RunError, Stage};
use tempora::{
    Camera, Color, Image, PixelRect, Rect, Region, Sprite, Text, Texture, Time, Transform, ms,
};

use crate::{BLACK, RED, stage_with_square};

/// Runs on a picture of 8 × 2, and returns its top row: `R` for red, `.` for black, `#` for the rest.
fn try_run(
    stage: &mut Stage,
    frames: u64,
    update: impl FnMut(&mut Stage) -> Result<(), BoxError>,
) -> Result<(Report, String), RunError> {
    let folder = TempDir::new().unwrap();
    let report = stage.run(
        Options::new("Test").size(8, 2).frames(frames).cpu().out(folder.path().join("out.png")),
        update,
    )?;
    let image: Image = tempora_assets::load_image(report.picture.as_ref().unwrap()).unwrap();
    let letter = |pixel: &_| match *pixel {
        RED => 'R',
        BLACK => '.',
        _ => '#',
    };
    Ok((report, image.pixels()[..8].iter().map(letter).collect()))
}

fn run(stage: &mut Stage, frames: u64, mut update: impl FnMut(&mut Stage)) -> (Report, String) {
    let infallible = |stage: &mut Stage| {
        update(stage);
        Ok(())
    };
    try_run(stage, frames, infallible).unwrap()
}

#[test]
fn a_headless_run_takes_fixed_steps_and_saves_its_last_frame() {
    let (mut stage, square) = stage_with_square(2);
    let mut frames = Vec::new();
    let (report, row) = run(&mut stage, 3, |stage| {
        frames.push((stage.frame(), stage.dt));
        stage.world.get::<&mut Transform>(square).unwrap().position.x += 1.0;
    });
    assert_eq!(frames, [0, 1, 2].map(|frame| (frame, Time::frames(1, 60))));
    assert_eq!(row, "......RR");
    assert!(matches!(
        report,
        Report { frames: 3, adapter: None, no_window: None, advice: None, .. }
    ));
}

#[test]
fn a_stage_steps_its_animations_unless_that_is_turned_off() {
    for (auto_step, frames_stepped) in [(true, 3), (false, 0)] {
        let mut stage = Stage::new();
        stage.auto_step = auto_step;
        run(&mut stage, 3, |_| {});
        assert_eq!(stage.animations.clocks().host_now(), Time::frames(frames_stepped, 60));
    }
}

#[test]
fn quitting_ends_the_run_after_that_frame_and_not_the_next_run() {
    let (mut stage, _) = stage_with_square(2);
    let (report, row) = run(&mut stage, 100, Stage::quit);
    assert_eq!((report.frames, &*row), (1, "...RR..."));
    assert_eq!(run(&mut stage, 4, |_| ()).0.frames, 4);
}

#[test]
fn errors_end_the_run_and_name_their_cause() {
    let (mut stage, _) = stage_with_square(2);
    let failed = try_run(&mut stage, 9, |stage| {
        stage.draw_region(&Region::solid(Rect::new(-9., -9., 20., 20.), Color::WHITE));
        Err("out of cheese".into())
    });
    assert_eq!(failed.unwrap_err().to_string(), "out of cheese");
    assert_eq!(run(&mut stage, 1, |_| ()).1, "...RR...", "the failed frame left something behind");

    let backwards = try_run(&mut stage, 9, |stage| {
        stage.dt = ms(-1);
        Ok(())
    });
    assert!(matches!(backwards, Err(RunError::Step(_))));

    let folder = TempDir::new().unwrap();
    let options = Options::new("Test").size(2, 2).frames(1).cpu().out(folder.path());
    let mut try_with = |options| stage.run(options, |_| Ok(())).unwrap_err();
    assert!(
        matches!(try_with(options.clone()), RunError::Save { path, .. } if path == folder.path())
    );
    assert!(matches!(try_with(options.clone().frames(0)), RunError::NoFrames));
    assert!(matches!(try_with(options.clone().size(0, 2)), RunError::Size { .. }));
    assert!(matches!(try_with(options.size(2, u32::MAX)), RunError::Size { .. }));
}

#[test]
fn regions_and_text_last_for_one_frame() {
    let (mut stage, _) = stage_with_square(2);
    let (_, row) = run(&mut stage, 2, |stage| {
        let x = stage.frame() as f32 * 4.0;
        stage.draw_region(&Region::solid(Rect::new(x, 0., 1., 1.), Color::WHITE).on_screen());
    });
    assert_eq!(row, "...R#...");
    let (_, row) = run(&mut stage, 1, |stage| {
        stage.draw_text(&Text::new("unseen", vec2(0., 50.)).on_screen());
        stage.draw_text(&Text::new("T", Vec2::ZERO).with_color(Color::from_rgba8(RED)).on_screen());
    });
    assert_eq!(row, "RRRRR...");
}

#[test]
fn statistics_add_up_every_camera() {
    let (mut stage, square) = stage_with_square(2);
    let sprite = *stage.world.get::<&Sprite>(square).unwrap();
    stage.world.spawn((Transform::at(vec2(100., 0.)), sprite));
    stage.add_camera(Camera::new(2, 2));
    let (report, _) = run(&mut stage, 3, |_| ());
    for stats in [report.stats, stage.stats(), stage.recent_stats()] {
        assert_eq!((stats.draw_calls, stats.quads_drawn, stats.quads_culled), (2, 2, 2));
        assert!(stats.frame_time >= stats.update_time + stats.step_time + stats.extract_time());
    }
}

#[test]
fn other_cameras_draw_over_the_main_one_with_overlays_of_their_own() {
    let (mut stage, _) = stage_with_square(2);
    stage.fill_window = false;
    stage.camera().viewport = PixelRect::new(0, 0, 4, 2);
    let right = stage.add_camera(Camera::new(0, 0).with_viewport(PixelRect::new(4, 0, 4, 2)));
    let (_, row) = run(&mut stage, 1, |stage| {
        stage.draw_region_for(
            right,
            &Region::solid(Rect::new(0., 0., 1., 1.), Color::WHITE).on_screen(),
        );
    });
    assert_eq!(row, ".RR.#RR.");
    stage.world.despawn(right).unwrap();
    assert_eq!(run(&mut stage, 1, |_| ()).1, ".RR.....");
}

#[test]
fn the_picture_shows_what_an_earlier_frame_left_on_a_target() {
    let (mut stage, _) = stage_with_square(2);
    let photo = stage.sheets.add_image("photo", Texture::external(2, 2).unwrap()).unwrap();
    stage.world.spawn((Transform::at(vec2(3., 0.)), Sprite::new(photo)));
    let camera =
        stage.add_camera(Camera::new(2, 2).with_target(stage.sheets.frame(photo).unwrap().texture));
    let (_, row) = run(&mut stage, 5, |stage| {
        if stage.frame() == 1 {
            stage.world.despawn(camera).unwrap();
        }
    });
    assert_eq!(row, "...RR.RR");
}

#[test]
fn clearing_the_world_brings_a_new_main_camera() {
    let (mut stage, square) = stage_with_square(2);
    let sprite = *stage.world.get::<&Sprite>(square).unwrap();
    let (_, row) = run(&mut stage, 2, |stage| {
        stage.world.clear();
        stage.world.spawn((Transform::at(vec2(-3., 0.)), sprite));
    });
    assert_eq!(row, "RR......");
}

#[test]
fn zooming_to_fit_shows_the_whole_extent() {
    let mut stage = Stage::new();
    for (pixel_perfect, extent, zoom) in [
        (false, vec2(100., 400.), 1.8),
        (true, vec2(100., 400.), 1.0),
        (true, vec2(1600., 1.), 0.5),
    ] {
        stage.camera().pixel_perfect = pixel_perfect;
        stage.zoom_to_fit(extent);
        assert_eq!(stage.camera().view().zoom(), zoom);
    }
}

#[test]
fn presses_releases_and_the_wheel_last_for_one_frame() {
    let mut stage = Stage::new();
    stage.camera().position = vec2(100., 0.);
    stage.input.press(Key::A);
    stage.input.press(Button::Left);
    stage.input.release(Button::Left);
    stage.input.release(Key::B);
    stage.input.scroll(Vec2::Y);
    stage.input.set_pointer(Some(vec2(5., 1.)));
    let mut seen = Vec::new();
    run(&mut stage, 2, |stage| {
        assert_eq!(stage.pointer_in_world(), Some(vec2(101., 0.)));
        let input = &mut stage.input;
        input.press(Key::A);
        assert!(input.held(Key::A) && !input.held(Button::Left) && !input.released(Key::B));
        seen.push([
            input.pressed(Key::A),
            input.pressed(Button::Left),
            input.released(Button::Left),
            input.wheel() == Vec2::Y,
        ]);
    });
    assert_eq!(seen, [[true; 4], [false; 4]]);
}

#[test]
fn a_stage_draws_between_the_steps_that_its_closure_records() {
    let row_after = |distance: f32, alpha: f32| {
        let (mut stage, square) = stage_with_square(2);
        let (_, row) = run(&mut stage, 1, |stage| {
            stage.interpolator.record(&mut stage.world);
            stage.world.get::<&mut Transform>(square).unwrap().position.x += distance;
            stage.camera().position.x -= distance;
            stage.alpha = alpha;
        });
        row
    };
    assert_eq!(row_after(4.0, 0.25), row_after(1.0, 1.0));
    assert_ne!(row_after(4.0, 0.25), row_after(0.0, 1.0));
}

#[test]
fn a_stage_picks_from_the_frame_that_it_last_drew() {
    let (mut stage, square) = stage_with_square(2);
    let (_, row) = run(&mut stage, 1, |_| {});
    let picked = |x: u8| stage.pick(vec2(f32::from(x) + 0.5, 0.5)) == Some(square);
    assert!(row.contains('R'));
    assert_eq!(String::from_iter((0..8).map(|x| if picked(x) { 'R' } else { '.' })), row);
}
