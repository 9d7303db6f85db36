//! The `tempora-editor` program itself.

#![cfg(target_os = "linux")]

use std::process::Command;

use tempora_testing::{Xvfb, wait_until};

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
    let xvfb = Xvfb::start(1360, 860);
    let mut program = xvfb.spawn(editor(&folder).arg("level.ron"));
    let pixel = |(x, y)| xvfb.screenshot().pixel(x, y);
    let xdotool = |action| {
        xvfb.xdotool("search --name Tempora$ windowfocus --sync");
        xvfb.xdotool(action);
    };

    // The middle of the editing view, and of the view through the camera.
    for place in [(635, 436), (900, 160)] {
        for color in [RED, GREEN, BLUE] {
            wait_until(&format!("{place:?} is {color:?}"), || pixel(place) == color);
        }
    }
    xdotool("mousemove 635 436 click 1");
    wait_until("the entity has its handle", || ![RED, GREEN, BLUE].contains(&pixel((635, 436))));
    xdotool("key ctrl+d");
    wait_until("the copy is saved", || {
        xdotool("key ctrl+s");
        folder.read("level.ron").matches("animator").count() == 2
    });
    xdotool("key ctrl+q");
    wait_until("it quits", || program.0.try_wait().unwrap().is_some());
    assert!(program.0.wait().unwrap().success());
}
