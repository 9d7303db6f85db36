//! What the tests that open a window share: an X server, and a process for one test.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

const IS_CHILD: &str = "TEMPORA_TEST_IS_CHILD";
const SCREEN_DUMP: &str = "TEMPORA_TEST_SCREEN_DUMP";

/// Runs the calling test again in a new process, with no display and in an empty folder, where it
/// calls `body`. What `prepare` returns lives until that process has ended.
///
/// The display and the drivers are chosen once in a process, so tests of them cannot share one.
pub fn in_own_process<T>(prepare: impl FnOnce(&mut Command) -> T, body: impl FnOnce()) {
    if std::env::var_os(IS_CHILD).is_some() {
        return body();
    }
    let folder = TempDir::new().unwrap();
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args([std::thread::current().name().unwrap(), "--exact", "--include-ignored"]);
    command.current_dir(&folder).env(IS_CHILD, "1").env("XDG_RUNTIME_DIR", folder.path());
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    let _prepared = prepare(&mut command);
    let output = command.output().unwrap();
    let [stdout, stderr] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(
        output.status.success() && stdout.contains("1 passed"),
        "{}\n{stdout}\n{stderr}",
        output.status
    );
}

/// Waits for something that another process does. The limit only turns a hang into a failure.
#[track_caller]
pub fn wait_until(what: &str, mut has_happened: impl FnMut() -> bool) {
    let has_happened = (0..3000).any(|_| {
        std::thread::sleep(Duration::from_millis(25));
        has_happened()
    });
    assert!(has_happened, "gave up waiting until {what}");
}

/// An X server, stopped when this is dropped.
#[derive(Debug)]
pub struct Xvfb {
    server: Child,
    display: String,
    folder: TempDir,
}

impl Xvfb {
    /// Starts one with a screen of this size.
    pub fn start(width: u32, height: u32) -> Self {
        let folder = TempDir::new().unwrap();
        let mut server = Command::new("Xvfb")
            .args(["-screen", "0", &format!("{width}x{height}x24")])
            .args("-displayfd 1 -nolisten tcp -noreset -nocursor -fbdir".split(' '))
            .arg(folder.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("Xvfb should be installed");
        // It picks a free display, and prints the number once it is ready.
        let mut number = String::new();
        BufReader::new(server.stdout.take().unwrap()).read_line(&mut number).unwrap();
        let display = format!("unix/:{}", number.trim().parse::<u32>().unwrap());
        Self { server, display, folder }
    }

    /// Starts one of 640 × 480 for a test [in its own process](in_own_process), where
    /// [`Screenshot::of_own_display`] reads it.
    pub fn for_child(child: &mut Command) -> Self {
        let xvfb = Self::start(640, 480);
        child.env("DISPLAY", &xvfb.display).env(SCREEN_DUMP, xvfb.dump());
        xvfb
    }

    /// Starts a program on this display, with one screen pixel to a logical one.
    pub fn spawn(&self, program: &mut Command) -> Program {
        program.env("DISPLAY", &self.display).env("WINIT_X11_SCALE_FACTOR", "1");
        Program(program.env("XDG_RUNTIME_DIR", self.folder()).spawn().unwrap())
    }

    /// Runs xdotool with these arguments, which are separated by spaces.
    pub fn xdotool(&self, arguments: &str) {
        let mut xdotool = Command::new("xdotool");
        xdotool.env("DISPLAY", &self.display).args(arguments.split(' '));
        assert!(xdotool.status().expect("xdotool should be installed").success());
    }

    /// What the screen shows now.
    pub fn screenshot(&self) -> Screenshot {
        Screenshot(std::fs::read(self.dump()).unwrap())
    }

    /// A folder that lasts as long as the server.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// The file that the server keeps its screen in.
    fn dump(&self) -> PathBuf {
        self.folder().join("Xvfb_screen0")
    }
}

impl Drop for Xvfb {
    fn drop(&mut self) {
        // `Child::kill` would give it no chance to remove its socket.
        let asked = Command::new("sh").args(["-c", &format!("kill {}", self.server.id())]).status();
        if !asked.is_ok_and(|status| status.success()) {
            _ = self.server.kill();
        }
        _ = self.server.wait();
    }
}

/// A running program, killed when this is dropped.
#[derive(Debug)]
pub struct Program(pub Child);

impl Drop for Program {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// The pixels of a screen, in the XWD format.
#[derive(Debug)]
pub struct Screenshot(Vec<u8>);

impl Screenshot {
    /// What the server from [`Xvfb::for_child`] shows now. Call it in the child.
    pub fn of_own_display() -> Self {
        Self(std::fs::read(std::env::var_os(SCREEN_DUMP).unwrap()).unwrap())
    }

    /// The colour at a place, as RGBA.
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        // The header is big-endian words, and a palette of 12 bytes to a colour follows it.
        let word = |index: usize| u32::from_be_bytes(self.0.as_chunks().0[index]);
        let (header_bytes, row_bytes, colors) = (word(0), word(12), word(19));
        let offset = header_bytes + colors * 12 + y * row_bytes + x * 4;
        let [b, g, r, _] = self.0[offset as usize..].as_chunks().0[0];
        [r, g, b, 255]
    }
}
