//! The `tempora-editor` program itself.

#![cfg(target_os = "linux")]

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

use crate::folder::{BLINK, BLUE, Folder, GREEN, RED};

fn editor(folder: &Folder) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tempora-editor"));
    command.current_dir(folder.root());
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    command
}

#[test]
fn what_stops_it_from_starting_is_explained() {
    for (argument, cause) in
        [("absent", "absent: it cannot be opened"), (".", "there is no display")]
    {
        let output = editor(&Folder::new()).arg(argument).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && message.contains(cause), "{output:?}");
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and a GPU adapter"]
fn a_real_window_plays_a_scene_through_wgpu_and_saves_it() {
    let folder = Folder::new();
    folder.write("blink.ron", &BLINK.replace("fps: 10", "fps: 2"));
    folder.write("level.ron", r#"(version: 1, include: ["blink.ron"], entities: [(position: (320, 180), scale: 12, animator: "blink")])"#);
    let mut window = Window::open(editor(&folder).arg("level.ron"));

    // The middle of the editing view, and of the view through the camera.
    for place in [(635, 455), (900, 160)] {
        for color in [RED, GREEN, BLUE] {
            wait_until(&format!("{place:?} is {color:?}"), || window.pixel(place) == color);
        }
    }
    window.xdotool("mousemove 635 455 click 1");
    wait_until("the entity has its handle", || {
        ![RED, GREEN, BLUE].contains(&window.pixel((635, 455)))
    });
    window.xdotool("key ctrl+d");
    wait_until("the copy is saved", || {
        window.xdotool("key ctrl+s");
        folder.read("level.ron").matches("animator").count() == 2
    });
    window.xdotool("key ctrl+q");
    wait_until("it quits", || window.editor.try_wait().unwrap().is_some());
    assert!(window.editor.wait().unwrap().success());
}

/// The limit is only there to turn a hang into a failure.
#[track_caller]
fn wait_until(what: &str, mut has_happened: impl FnMut() -> bool) {
    let has_happened = (0..1500).any(|_| {
        std::thread::sleep(Duration::from_millis(50));
        has_happened()
    });
    assert!(has_happened, "gave up waiting until {what}");
}

/// The editor, filling the screen of an X server of its own.
struct Window {
    editor: Child,
    server: Child,
    display: String,
    /// Has the screen's live dump.
    scratch: TempDir,
}

impl Window {
    fn open(editor: &mut Command) -> Self {
        let scratch = TempDir::new().unwrap();
        let mut server = Command::new("Xvfb")
            .args(
                "-displayfd 1 -screen 0 1360x860x24 -nolisten tcp -noreset -nocursor -fbdir"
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
        editor
            .env("DISPLAY", &display)
            .env("WINIT_X11_SCALE_FACTOR", "1")
            .env("XDG_RUNTIME_DIR", scratch.path());
        Self { editor: editor.spawn().unwrap(), server, display, scratch }
    }

    fn xdotool(&self, action: &str) {
        for arguments in ["search --name Tempora$ windowfocus --sync", action] {
            let status = Command::new("xdotool")
                .env("DISPLAY", &self.display)
                .args(arguments.split(' '))
                .status();
            assert!(status.expect("xdotool should be installed").success());
        }
    }

    /// Reads the dump, which is in the XWD format.
    fn pixel(&self, (x, y): (u32, u32)) -> [u8; 4] {
        let dump = fs::read(self.scratch.path().join("Xvfb_screen0")).unwrap();
        let field = |index: usize| u32::from_be_bytes(dump.as_chunks().0[index]);
        let offset = field(0) + field(19) * 12 + y * field(12) + x * 4;
        let [b, g, r, _] = dump[offset as usize..].as_chunks().0[0];
        [r, g, b, 255]
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        _ = (self.editor.kill(), self.editor.wait());
        // `Child::kill` would give the server no chance to remove its socket.
        let asked = Command::new("sh").args(["-c", &format!("kill {}", self.server.id())]).status();
        if !asked.is_ok_and(|status| status.success()) {
            _ = self.server.kill();
        }
        _ = self.server.wait();
    }
}
