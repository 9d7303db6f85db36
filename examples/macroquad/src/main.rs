//! Tempora in a macroquad game. U unloads the moon.
//!
//! With `--check FOLDER` it compares two frames with the CPU renderer's, saves them, and exits.

mod renderer;
mod scene;

use std::error::Error;
use std::path::{Path, PathBuf};

use macroquad::prelude as mq;
use tempora::glam::vec2;
use tempora::schedule::Serial;
use tempora::{Camera, CpuRenderer, DrawList, Text, Time, secs};

use crate::renderer::Renderer;
use crate::scene::{SKY, Scene};

const WIDTH: u32 = 640;
const HEIGHT: u32 = 360;

struct Game {
    scene: Scene,
    list: DrawList,
    renderer: Renderer,
}

impl Game {
    fn frame(&mut self, dt: Time) -> Result<(), Box<dyn Error>> {
        let Scene { world, animations, sheets, order, .. } = &mut self.scene;
        animations.step(world, dt)?;

        // The origin is at the bottom left of the window.
        let (width, height) = (mq::screen_width() as u32, mq::screen_height() as u32);
        let camera = Camera::top_left(width, height).with_y_up(true);
        self.list.extract(world, order, sheets, &camera, &Serial);
        self.list.draw_text(&Text::new("U unloads the moon", vec2(8., 8.)).on_screen());

        mq::clear_background(SKY.to_array().into());
        self.renderer.draw(&self.list, sheets);
        Ok(())
    }

    /// Fails if the window does not show what the CPU renderer makes of the same list.
    fn compare(&self, picture: &Path) -> Result<(), Box<dyn Error>> {
        /// Each filtered particle can round a level the other way, and dozens overlap.
        const LEVELS: u8 = 8;
        let screen = mq::get_screen_data();
        screen.export_png(picture.to_str().ok_or("the folder's name is not Unicode")?);
        let expected = CpuRenderer::new(WIDTH, HEIGHT)?.render(
            SKY,
            [&self.list],
            &self.scene.sheets,
            &Serial,
        )?;
        if screen.bytes.len() != expected.as_bytes().len() {
            return Err("the window does not have the size that was asked for".into());
        }
        // OpenGL's rows run from the bottom.
        let found = screen.get_image_data().chunks(WIDTH as usize).rev().flatten();
        let differs = |(a, b): &(&[u8; 4], &[u8; 4])| (0..3).any(|c| a[c].abs_diff(b[c]) > LEVELS);
        let wrong = found.zip(expected.pixels()).filter(differs).count();
        println!("{}: {wrong} pixels differ by more than {LEVELS} levels", picture.display());
        // A turned edge can fall on either side of a pixel's centre.
        if wrong > 10 { Err("the picture is not the CPU renderer's".into()) } else { Ok(()) }
    }

    async fn check(&mut self, folder: &Path) -> Result<(), Box<dyn Error>> {
        for _ in 0..70 {
            self.scene.animations.step(&mut self.scene.world, Time::frames(1, 60))?;
        }
        self.frame(Time::ZERO)?;
        self.compare(&folder.join("macroquad.png"))?;
        mq::next_frame().await;

        let before = self.renderer.texture_count();
        self.scene.sheets.unload(self.scene.moon)?;
        self.frame(secs(0.1))?;
        self.compare(&folder.join("macroquad-unloaded.png"))?;
        let is_freed = self.renderer.texture_count() == before - 1;
        if is_freed { Ok(()) } else { Err("the moon's texture was not freed".into()) }
    }
}

async fn run() -> Result<(), Box<dyn Error>> {
    let mut game = Game { scene: Scene::new()?, list: DrawList::new(), renderer: Renderer::new()? };
    match &std::env::args_os().skip(1).collect::<Vec<_>>()[..] {
        [] => {}
        [flag, folder] if flag == "--check" => return game.check(&PathBuf::from(folder)).await,
        _ => return Err("the only argument is --check FOLDER".into()),
    }
    loop {
        if mq::is_key_pressed(mq::KeyCode::U) {
            game.scene.sheets.unload(game.scene.moon)?;
        }
        game.frame(secs(mq::get_frame_time().min(0.25).into()))?;
        mq::next_frame().await;
    }
}

fn window() -> mq::Conf {
    mq::Conf {
        window_title: "Tempora on macroquad".into(),
        window_width: WIDTH as i32,
        window_height: HEIGHT as i32,
        ..mq::Conf::default()
    }
}

#[macroquad::main(window)]
async fn main() {
    if let Err(error) = run().await {
        eprintln!("error: {error}");
        std::process::exit(1);
    }
}
