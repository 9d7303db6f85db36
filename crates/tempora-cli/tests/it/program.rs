//! What holds for every command.

use std::io::pipe;

use crate::art::*;
use crate::{failure, run, stdout};

const COMMANDS: [&str; 7] = ["play", "render", "inspect", "check", "convert", "swarm", "bench"];

#[test]
fn the_manual_has_every_command_and_option_that_the_help_has() {
    let manual = std::fs::read_to_string(format!("{ROOT}/docs/command-line.md")).unwrap();
    let overview = stdout(&mut run(ROOT, "--help"));
    for command in COMMANDS {
        assert!(overview.contains(command) && manual.contains(&format!("## `{command}`")));
        let help = stdout(&mut run(ROOT, &format!("{command} --help")));
        let words = help.split(|c: char| !c.is_ascii_alphabetic() && c != '-');
        for option in words.filter(|word| word.starts_with("--")) {
            assert!(manual.contains(&format!("`{option}")), "{command} {option}");
        }
    }
}

#[test]
fn a_mistake_in_the_command_line_gives_2_and_a_hint() {
    assert!(failure(&mut run(ROOT, "rendr"), 2).contains("'render'"));
    assert!(failure(&mut run(ROOT, "render a.ron"), 2).contains("--out"));
    assert!(failure(&mut run(ROOT, "check"), 2).contains("<FILE>"));
}

#[test]
fn closed_pipes_change_no_exit_code() {
    let folder = workshop();
    for (arguments, code) in [
        ("--help", 0),
        ("inspect lamp.json", 0),
        ("inspect slide.ron --json", 0),
        ("inspect lamp.png --grid 1 --json", 0),
        ("render slide.ron -o a.gif", 0),
        ("convert lamp.json", 0),
        ("play slide.ron --cpu --frames 1 --size 8", 0),
        ("check lamp.json", 0),
        ("check lamp.json absent.json", 1),
        ("render slide.ron -o a.mp4", 2),
        ("nonsense", 2),
    ] {
        let closed = || pipe().unwrap().1;
        let status = run(&folder, arguments).stdout(closed()).stderr(closed()).status().unwrap();
        assert_eq!(status.code(), Some(code), "{arguments}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_cannot_be_written_is_an_error() {
    for arguments in ["inspect lamp.json", "inspect lamp.json --json", "check lamp.json"] {
        let full = std::fs::OpenOptions::new().write(true).open("/dev/full").unwrap();
        assert!(
            failure(run(workshop().path(), arguments).stdout(full), 1).contains("No space left")
        );
    }
}

#[test]
fn no_value_of_any_option_causes_a_panic() {
    let values = [
        "",
        "0",
        "-1",
        "NaN",
        "inf",
        "1e-300",
        "1e300",
        "18446744073709551616",
        "x",
        "1f@0",
        "é×é",
        "#",
    ];
    let folder = workshop();
    for (command, options) in [
        (
            "render slide.ron -o a.gif --fps 2",
            "--from --to --plays --size --scale --background --clip",
        ),
        ("render slide.ron -o a.png", "--at --fps --format"),
        ("play slide.ron --cpu --frames 1 --size 1", "--at --speed"),
        ("inspect lamp.png", "--grid"),
        ("inspect lamp.png --grid 4", "--margin --spacing"),
        ("render slide.ron --format png", "--out"),
        ("convert lamp.json", "--out"),
    ] {
        for (option, value) in
            options.split(' ').flat_map(|option| values.map(|value| (option, value)))
        {
            let output = run(&folder, command).arg(format!("{option}={value}")).output().unwrap();
            assert!(
                matches!(output.status.code(), Some(0..=2)),
                "{command} {option}={value}: {output:?}"
            );
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn file_names_need_not_be_unicode() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let folder = workshop();
    let [sheet, film] = [&b"l\xe4mp.json"[..], b"l\xe4mp.gif"].map(OsStr::from_bytes);
    std::fs::write(folder.path().join(sheet), LAMP).unwrap();
    for command in
        ["inspect", "inspect --json", "check", "convert", "play --cpu --frames 1 --size 8"]
    {
        stdout(run(&folder, command).arg(sheet));
    }
    stdout(run(&folder, "render --fps 2 --out").arg(film).arg(sheet));
    assert!(folder.path().join(film).exists());
}

#[test]
fn no_command_replaces_what_it_reads_even_by_force() {
    let folder = workshop();
    let atlas = bytes(&folder, "lamp.png");
    for command in
        ["render", "play --cpu --frames 1", "swarm --entities 1 --frames 1 --cpu --sheet"]
    {
        let complaint =
            failure(&mut run(&folder, &format!("{command} lamp.json --out ./lamp.png -f")), 1);
        assert!(complaint.contains("one of the files being read"), "{complaint}");
    }
    // With no `--out`, this is the name that the picture gets.
    std::fs::write(folder.path().join("tempora-swarm.png"), &atlas).unwrap();
    failure(&mut run(&folder, "swarm --entities 1 --frames 1 --cpu --sheet tempora-swarm.png"), 1);
    assert!(["lamp.png", "tempora-swarm.png"].iter().all(|file| bytes(&folder, file) == atlas));
}

#[test]
fn the_page_of_an_atlas_that_was_not_read_is_replaced_only_by_force() {
    for command in
        ["render fly", "play fly --cpu --frames 1 --size 8", "swarm --entities 1 --frames 1 --cpu"]
    {
        let folder = workshop();
        std::fs::rename(folder.path().join("lamp.json"), folder.path().join("atlas.json")).unwrap();
        let atlas = bytes(&folder, "lamp.png");
        let complaint = failure(&mut run(&folder, &format!("{command} --out lamp.png")), 1);
        assert!(complaint.contains("atlas.json") && complaint.contains("--force"), "{complaint}");
        assert_eq!(bytes(&folder, "lamp.png"), atlas);
        stdout(&mut run(&folder, &format!("{command} --out lamp.png --force")));
        assert_ne!(bytes(&folder, "lamp.png"), atlas);
    }
}

#[test]
fn an_earlier_picture_that_no_atlas_uses_is_replaced_without_asking() {
    let folder = workshop();
    for moment in ["0", "0.5"] {
        stdout(&mut run(&folder, &format!("render slide.ron --at {moment} --out slide.png")));
    }
    assert_eq!(left_edge(&picture(&folder, "slide.png")), Some(30));
}
