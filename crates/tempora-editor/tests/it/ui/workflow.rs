use std::path::{Path, PathBuf};
use std::process::Command;

use egui::{Key, Modifiers, vec2};
use tempora::assets::load_image;

use super::User;
use crate::folder::{BLUE, Folder, GREEN, RED};

/// The `tempora` program. `cargo test --workspace` has built it, and otherwise it is built now.
fn tempora() -> PathBuf {
    let editor = Path::new(env!("CARGO_BIN_EXE_tempora-editor"));
    let program = editor.with_file_name("tempora").with_extension(std::env::consts::EXE_EXTENSION);
    if !program.exists() {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(["build", "--package", "tempora-cli"])
            .args((!cfg!(debug_assertions)).then_some("--release"));
        assert!(cargo.status().unwrap().success());
    }
    program
}

#[test]
fn a_few_images_become_a_saved_scene_that_tempora_render_animates() {
    let folder = Folder::new();
    let mut user = User::of(&folder);

    user.right_click("The folder");
    user.click("New clip…");
    user.fill("File name", "blink");
    user.clicks(&[
        "Add frames…",
        "red (picture)",
        "blue (picture)",
        "green (picture)",
        "Add 3 frames",
    ]);
    user.click("Frame 3");
    user.drag(user.point("Frame 3", 0.5), user.point("Frame 2", 0.1));
    user.fill("Rate", "10");
    user.press(Modifiers::COMMAND, Key::S);

    user.right_click("The folder");
    user.click("New scene…");
    user.fill("File name", "level");
    user.clicks(&[
        "Add",
        "An empty entity",
        "Add a part",
        "Animator",
        "blink (clip)",
        "Actual size",
    ]);
    let middle = user.point("Editing view", 0.5);
    user.drag(middle, middle + vec2(100.0, -50.0));
    user.click("Save");

    let arguments = "render level.ron --out #.png --fps 10 --to 400ms".split(' ');
    let output =
        Command::new(tempora()).args(arguments).current_dir(folder.root()).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let frames =
        [0, 1, 2, 3].map(|index| load_image(folder.path(&format!("{index}.png"))).unwrap());
    assert_eq!(
        frames.each_ref().map(|it| it.pixel(320 + 100, 180 - 50).unwrap()),
        [RED, GREEN, BLUE, RED]
    );
    assert_eq!(frames[0].pixel(320, 180), frames[1].pixel(320, 180));
}
