use std::fs;

use crate::art::*;
use crate::{failure, run, stdout};

#[test]
fn good_files_pass_with_their_totals() {
    let folder = workshop();
    assert_eq!(
        stdout(&mut run(&folder, "check slide.ron lamp.json fly")),
        "slide.ron: ok: 1 frame, 1 entity\nlamp.json: ok: 3 frames, 2 clips\nfly: ok: 3 frames, 1 clip\n"
    );
    assert!(stdout(&mut run(&folder, "check lamp.png --grid 2x4")).contains("6 frames"));
}

#[test]
fn every_file_is_checked_and_each_fault_is_placed() {
    let folder = workshop();
    write(&folder, "typo.ron", &SLIDE.replace("position", "positon"));
    write(&folder, "name.ron", &SLIDE.replace(r#""x""#, r#""rotaton""#));
    fs::remove_file(folder.path().join("lamp.png")).unwrap();
    let output = run(&folder, "check typo.ron name.ron lamp.json slide.ron").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(output.stdout.starts_with(b"slide.ron: ok"));
    let complaints = String::from_utf8(output.stderr).unwrap();
    for expected in
        ["typo.ron:7:9: ", "position", "name.ron:9:", "rotation", "lamp.png", "3 of 4 files failed"]
    {
        assert!(complaints.contains(expected), "{expected}: {complaints}");
    }
}

#[test]
fn all_of_a_files_faults_and_slips_are_reported_at_once() {
    let folder = workshop();
    let text = "(version: 1, entities: [\n(positon: (0, 0)),\n(animator: \"wlak\"),\n(sprite: (text: \"é\")),\n])";
    write(&folder, "a.ron", text);
    let complaints = failure(&mut run(&folder, "check a.ron"), 1);
    for expected in ["error: a.ron:2:2: ", "error: a.ron:3:12: ", "warning: a.ron:4:17: "] {
        assert!(complaints.contains(expected), "{expected}: {complaints}");
    }
}

#[test]
fn warnings_fail_only_a_strict_check() {
    let folder = workshop();
    write(&folder, "lamp.json", &LAMP.replace("lamp.png", "renamed.png"));
    stdout(&mut run(&folder, "check lamp.json"));
    assert!(
        failure(&mut run(&folder, "check --strict lamp.json"), 1).starts_with("warning: lamp.json")
    );
}

#[test]
fn the_projects_own_scenes_pass_strictly() {
    let report =
        stdout(&mut run(ROOT, "check --strict assets/platformer.ron assets/fireworks.ron"));
    assert_eq!(report.matches(": ok: ").count(), 2);
}
