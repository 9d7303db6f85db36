//! A process and an X server for one test. The display and the drivers are chosen once per process.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

const IS_CHILD: &str = "TEMPORA_TEST_IS_CHILD";

/// Runs the calling test again in a new process, with no display and in an empty folder, where it
/// calls `body`. What `prepare` returns lives until that process has ended.
pub(crate) fn in_own_process<T>(prepare: impl FnOnce(&mut Command) -> T, body: impl FnOnce()) {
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

/// An X server with a screen of 640 × 480, stopped when this is dropped.
pub(crate) struct Xvfb {
    server: Child,
    screen: TempDir,
}

impl Xvfb {
    /// Starts one, and names it in the child's `DISPLAY`. `XVFB_SCREEN` names the live dump of its screen.
    pub(crate) fn for_child(child: &mut Command) -> Self {
        let screen = TempDir::new().unwrap();
        let mut server = Command::new("Xvfb")
            .args([
                "-displayfd",
                "1",
                "-screen",
                "0",
                "640x480x24",
                "-nolisten",
                "tcp",
                "-noreset",
                "-nocursor",
                "-fbdir",
            ])
            .arg(screen.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("Xvfb should be installed");
        let mut number = String::new();
        BufReader::new(server.stdout.take().unwrap()).read_line(&mut number).unwrap();
        let xvfb = Self { server, screen };
        child.env("DISPLAY", format!("unix/:{}", number.trim().parse::<u32>().unwrap()));
        child.env("XVFB_SCREEN", xvfb.screen.path().join("Xvfb_screen0"));
        xvfb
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
