//! `tempora play` in a real window, on an X server of its own.

use std::fs::{self, File};

use tempfile::TempDir;
use tempora::Image;
use tempora_testing::{Program, Xvfb, wait_until};

use crate::art::*;
use crate::run;

const ERROR_PANEL: [u8; 4] = [0x9e, 0x1b, 0x32, 255];
/// Screen pixels for each of the scene's.
const ZOOM: u32 = 10;

/// The program, filling a screen of 640 × 160.
struct Window {
    program: Program,
    xvfb: Xvfb,
}

impl Window {
    fn play(folder: &TempDir, arguments: &str) -> Self {
        let xvfb = Xvfb::start(640, 160);
        let log = File::create(xvfb.folder().join("log")).unwrap();
        let program =
            xvfb.spawn(run(folder, &format!("play --size 640x160 {arguments}")).stderr(log));
        Self { program, xvfb }
    }

    fn press(&self, key: &str) {
        let focus = "search --sync --name ^Tempora windowfocus --sync";
        self.xvfb.xdotool(&format!("{focus} key --window 0 {key}"));
    }

    fn screen(&self) -> Image {
        let screenshot = self.xvfb.screenshot();
        Image::from_fn(640, 160, |x, y| screenshot.pixel(x, y)).unwrap()
    }

    #[track_caller]
    fn wait_for_square_at(&self, edge: u32) {
        wait_until(&format!("the square is at {edge}"), || {
            left_edge(&self.screen()) == Some(edge * ZOOM)
        });
    }

    #[track_caller]
    fn wait_for_pixel(&self, (x, y): (u32, u32), color: [u8; 4]) {
        wait_until(&format!("{x}, {y} is {color:?}"), || self.screen().pixel(x, y) == Some(color));
    }

    fn log(&self) -> String {
        fs::read_to_string(self.xvfb.folder().join("log")).unwrap()
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and a GPU adapter"]
fn keys_step_both_ways_resume_change_speed_and_quit() {
    let folder = workshop();
    let mut window = Window::play(&folder, "slide.ron --paused --at 0.5");
    window.wait_for_square_at(30);
    for (key, edge) in
        [("Right", 31), ("Left", 30), ("Left", 29), ("Home", 0), ("shift+Right", 60), ("Home", 0)]
    {
        window.press(key);
        window.wait_for_square_at(edge);
    }
    let at_normal_speed = window.screen();
    for change in ["Up", "Down", "h", "Tab"] {
        window.press(change);
        wait_until("the HUD shows the change", || window.screen() != at_normal_speed);
        window.press(if matches!(change, "Up" | "Down") { "1" } else { change });
        wait_until("it is undone", || window.screen() == at_normal_speed);
    }
    window.press("r");
    wait_until("it has reloaded", || window.log().contains("reloaded: slide.ron"));
    window.press("space");
    window.wait_for_square_at(60);
    window.press("Escape");
    assert!(window.program.0.wait().unwrap().success());
}

#[test]
#[ignore = "needs Xvfb, xdotool and a GPU adapter"]
fn edits_show_at_once_and_a_broken_one_leaves_the_last_good_version_playing() {
    let (folder, corner) = (workshop(), (639, 0));
    let window = Window::play(&folder, "slide.ron --paused --at 0.5");
    window.wait_for_square_at(30);

    let shorter = SLIDE.replace("to: 62", "to: 42");
    write(&folder, "slide.ron", &shorter);
    window.wait_for_square_at(20);

    write(&folder, "slide.ron", &shorter[..100]);
    window.wait_for_pixel(corner, ERROR_PANEL);
    assert!(window.log().contains("error: slide.ron:4:"), "{}", window.log());
    window.press("Home");
    window.wait_for_square_at(0);
    window.press("space");
    window.wait_for_square_at(40);
    assert_eq!(window.screen().pixel(corner.0, corner.1), Some(ERROR_PANEL));

    write(&folder, "slide.ron", &shorter.replace("#0000ff", "#00ff00"));
    window.wait_for_pixel(corner, GREEN);
    paint(&folder, "dot.png", (4, 4), |_, _| RED);
    window.wait_for_pixel((42 * ZOOM, 8 * ZOOM), RED);
}

#[test]
#[ignore = "needs Xvfb and a GPU adapter"]
fn a_grid_and_a_folder_are_followed_too() {
    let (folder, middle) = (workshop(), (320, 70));
    for (source, file) in [("lamp.png --grid 4", "lamp.png"), ("fly", "fly/wing_0.png")] {
        let window = Window::play(&folder, &format!("{source} --paused"));
        window.wait_for_pixel(middle, RED);
        paint(&folder, file, (4, 4), |_, _| GREEN);
        window.wait_for_pixel(middle, GREEN);
    }
}
