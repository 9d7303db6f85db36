//! Machines that lack a display, a GPU driver or both.

use std::process::Command;

use tempora::window::{Options, Report};
use tempora_assets::load_image;
use tempora_testing::{Xvfb, in_own_process};

use crate::{BLACK, RED, stage_with_square};

fn hide_drivers(child: &mut Command) {
    child
        .env("VK_DRIVER_FILES", "no-driver.json")
        .env("VK_ICD_FILENAMES", "no-driver.json")
        .env("WGPU_BACKEND", "vulkan");
}

/// Asks for a window, and checks that three seconds ran and left a picture named after the title.
fn run_and_fall_back() -> Report {
    let (mut stage, _) = stage_with_square(2);
    let report = stage.run(Options::new("My game: two!").size(4, 2), |stage| {
        assert!(stage.is_headless());
        Ok(())
    });
    let report = report.unwrap();
    assert_eq!((report.frames, report.picture.as_deref()), (180, Some("my-game-two.png".as_ref())));
    assert_eq!(load_image("my-game-two.png").unwrap().pixels(), [BLACK, RED, RED, BLACK].repeat(2));
    assert!(report.no_window.is_some());
    report
}

#[test]
fn a_bare_machine_gets_its_picture_and_advice() {
    in_own_process(hide_drivers, || {
        let report = run_and_fall_back();
        assert_eq!(report.adapter, None);
        let text = report.to_string();
        for part in [
            "DISPLAY",
            "my-game-two.png",
            "the CPU renderer",
            "quads a second",
            "mesa-vulkan-drivers",
        ] {
            assert!(text.contains(part), "{part} is not in:\n{text}");
        }
    });
}

#[test]
fn a_display_that_is_not_there_is_the_same_as_none_in_every_run() {
    let prepare =
        |child: &mut Command| hide_drivers(child.env("WAYLAND_DISPLAY", "no-such-socket"));
    in_own_process(prepare, || {
        assert_eq!(run_and_fall_back().no_window, run_and_fall_back().no_window);
    });
}

#[test]
fn a_malformed_x_display_is_the_same_as_none() {
    in_own_process(
        |child| hide_drivers(child.env("DISPLAY", "nonsense")),
        || assert!(!run_and_fall_back().no_window.unwrap().contains(".rs")),
    );
}

#[test]
#[ignore = "needs a GPU adapter"]
fn with_no_display_the_gpu_draws_the_picture() {
    in_own_process(
        |_| (),
        || assert!(matches!(run_and_fall_back(), Report { adapter: Some(_), advice: None, .. })),
    );
}

#[test]
#[ignore = "needs Xvfb"]
fn with_a_display_but_no_adapter_the_cpu_draws_the_picture() {
    let prepare = |child: &mut Command| {
        hide_drivers(child);
        Xvfb::for_child(child)
    };
    in_own_process(prepare, || {
        let report = run_and_fall_back();
        assert!(matches!(report, Report { adapter: None, advice: Some(_), .. }));
        assert!(report.no_window.unwrap().contains("adapter"));
    });
}

/// The loader stops at an empty file of a library's name, as it would if there were none.
fn hide_library(child: &mut Command, name: &str) {
    let folder = child.get_current_dir().unwrap().to_owned();
    for file in [name, name.trim_end_matches(|c: char| c == '.' || c.is_ascii_digit())] {
        std::fs::write(folder.join(file), "").unwrap();
    }
    child.env("LD_LIBRARY_PATH", folder);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_missing_system_library_is_no_reason_to_panic() {
    for library in ["libxcb.so.1", "libxkbcommon.so.0", "libxkbcommon-x11.so.0", "libvulkan.so.1"] {
        let prepare = |child: &mut Command| {
            hide_library(child, library);
            Xvfb::for_child(child)
        };
        in_own_process(prepare, || assert_eq!(run_and_fall_back().frames, 180));
    }
}
