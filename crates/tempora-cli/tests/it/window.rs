//! `tempora play` in a real window, on an X server of its own.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tempfile::{TempDir, tempdir};
use tempora::Image;

use crate::art::*;
use crate::run;

const ERROR_PANEL: [u8; 4] = [0x9e, 0x1b, 0x32, 255];
/// Screen pixels for each of the scene's.
const ZOOM: u32 = 10;

/// The limit is only there to turn a hang into a failure.
#[track_caller]
pub(crate) fn wait_until(what: &str, mut has_happened: impl FnMut() -> bool) {
    let has_happened = (0..3000).any(|_| {
        std::thread::sleep(Duration::from_millis(20));
        has_happened()
    });
    assert!(has_happened, "gave up waiting until {what}");
}

/// The program, filling a screen of 640 × 160.
struct Desk {
    player: Child,
    server: Child,
    display: String,
    /// Has the screen's live dump, and the program's standard error.
    scratch: TempDir,
}

impl Desk {
    fn play(folder: &TempDir, arguments: &str) -> Self {
        let scratch = tempdir().unwrap();
        let mut server = Command::new("Xvfb")
            .args(
                "-displayfd 1 -screen 0 640x160x24 -nolisten tcp -noreset -nocursor -fbdir"
                    .split(' '),
            )
            .arg(scratch.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("Xvfb should be installed");
        let mut number = String::new();
        BufReader::new(server.stdout.take().unwrap()).read_line(&mut number).unwrap();
        let display = format!("unix/:{}", number.trim().parse::<u32>().unwrap());
        let player = run(folder, &format!("play --size 640x160 {arguments}"))
            .env("DISPLAY", &display)
            .env("WINIT_X11_SCALE_FACTOR", "1")
            .env("XDG_RUNTIME_DIR", scratch.path())
            .stderr(File::create(scratch.path().join("log")).unwrap())
            .spawn()
            .unwrap();
        Self { player, server, display, scratch }
    }

    fn press(&self, key: &str) {
        let focus = "search --sync --name ^Tempora windowfocus --sync key --window 0";
        let mut xdotool = Command::new("xdotool");
        xdotool.env("DISPLAY", &self.display).args(focus.split(' ')).arg(key);
        assert!(xdotool.status().unwrap().success());
    }

    /// Reads the dump, which is in the XWD format.
    fn screen(&self) -> Image {
        let dump = bytes(&self.scratch, "Xvfb_screen0");
        let field = |index: usize| u32::from_be_bytes(dump.as_chunks().0[index]);
        let (start, stride) = (field(0) + field(19) * 12, field(12));
        let pixel = |x: u32, y: u32| {
            let [b, g, r, _] = dump[(start + y * stride + x * 4) as usize..].as_chunks().0[0];
            [r, g, b, 255]
        };
        Image::from_fn(field(4), field(5), pixel).unwrap()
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
        fs::read_to_string(self.scratch.path().join("log")).unwrap()
    }
}

impl Drop for Desk {
    fn drop(&mut self) {
        _ = (self.player.kill(), self.player.wait());
        // `Child::kill` would give the server no chance to remove its socket.
        let asked = Command::new("sh").args(["-c", &format!("kill {}", self.server.id())]).status();
        if !asked.is_ok_and(|status| status.success()) {
            _ = self.server.kill();
        }
        _ = self.server.wait();
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and a GPU adapter"]
fn keys_step_both_ways_resume_change_speed_and_quit() {
    let folder = workshop();
    let mut desk = Desk::play(&folder, "slide.ron --paused --at 0.5");
    desk.wait_for_square_at(30);
    for (key, edge) in
        [("Right", 31), ("Left", 30), ("Left", 29), ("Home", 0), ("shift+Right", 60), ("Home", 0)]
    {
        desk.press(key);
        desk.wait_for_square_at(edge);
    }
    let at_normal_speed = desk.screen();
    for change in ["Up", "Down", "h", "Tab"] {
        desk.press(change);
        wait_until("the HUD shows the change", || desk.screen() != at_normal_speed);
        desk.press(if matches!(change, "Up" | "Down") { "1" } else { change });
        wait_until("it is undone", || desk.screen() == at_normal_speed);
    }
    desk.press("r");
    wait_until("it has reloaded", || desk.log().contains("reloaded: slide.ron"));
    desk.press("space");
    desk.wait_for_square_at(60);
    desk.press("Escape");
    assert!(desk.player.wait().unwrap().success());
}

#[test]
#[ignore = "needs Xvfb, xdotool and a GPU adapter"]
fn edits_show_at_once_and_a_broken_one_leaves_the_last_good_version_playing() {
    let (folder, corner) = (workshop(), (639, 0));
    let desk = Desk::play(&folder, "slide.ron --paused --at 0.5");
    desk.wait_for_square_at(30);

    let shorter = SLIDE.replace("to: 62", "to: 42");
    write(&folder, "slide.ron", &shorter);
    desk.wait_for_square_at(20);

    write(&folder, "slide.ron", &shorter[..100]);
    desk.wait_for_pixel(corner, ERROR_PANEL);
    assert!(desk.log().contains("error: slide.ron:4:"), "{}", desk.log());
    desk.press("Home");
    desk.wait_for_square_at(0);
    desk.press("space");
    desk.wait_for_square_at(40);
    assert_eq!(desk.screen().pixel(corner.0, corner.1), Some(ERROR_PANEL));

    write(&folder, "slide.ron", &shorter.replace("#0000ff", "#00ff00"));
    desk.wait_for_pixel(corner, GREEN);
    paint(&folder, "dot.png", (4, 4), |_, _| RED);
    desk.wait_for_pixel((42 * ZOOM, 8 * ZOOM), RED);
}

#[test]
#[ignore = "needs Xvfb and a GPU adapter"]
fn a_grid_and_a_folder_are_followed_too() {
    let (folder, middle) = (workshop(), (320, 70));
    for (source, file) in [("lamp.png --grid 4", "lamp.png"), ("fly", "fly/wing_0.png")] {
        let desk = Desk::play(&folder, &format!("{source} --paused"));
        desk.wait_for_pixel(middle, RED);
        paint(&folder, file, (4, 4), |_, _| GREEN);
        desk.wait_for_pixel(middle, GREEN);
    }
}
